//! Judges one submission.

use std::path::PathBuf;

use anyhow::Result;
use judge_engine::build::Sources;
use judge_engine::explain::explain;
use judge_engine::host::Host;
use judge_engine::task::{ExecutionOptions, PreparedProblem};
use judge_engine::{Engine, Request, Submission};
use judge_history::recording::HistoryEntry;
use judge_model::{Phase, Problem, Program, Report};
use judge_problems::prepare;
use judge_problems::recent::RunTarget;
use judge_storage::files;
use judge_testing::{generate, stress};

use crate::selection::TestSelection;
use crate::warnings::PracticeWarning;

pub struct RunOptions<'a> {
    pub target: &'a RunTarget,
    pub selection: TestSelection,
    pub runs_all: bool,
    /// Whether the report holds all that each test read and wrote.
    pub keeps_evidence: bool,
    pub explains: bool,
}

/// A submission whose problem is ready, and whose tests are chosen.
pub struct Run {
    prepared: PreparedProblem,
    program: Program,
    tests: Vec<usize>,
    runs_all: bool,
    keeps_evidence: bool,
    explains: bool,
    entry: HistoryEntry,
}

impl Run {
    pub fn prepare(engine: &Engine, options: &RunOptions<'_>) -> Result<Self> {
        let &RunOptions { target, ref selection, runs_all, keeps_evidence, explains } = options;
        let RunTarget { paths, problem, overrides, .. } = target;
        // Report a mistyped file name first, as the search for its problem would fail with a less helpful error.
        files::check_exist(paths)?;
        let location = judge_collection::locate_or_add(&engine.host, problem.as_deref(), &paths[0])?;
        target.remember(&engine.host, &location)?;
        let prepared = if selection.is_whole() {
            generate::open_with_tests(engine, &location, overrides, |problem| {
                target.program(problem).map(Submission::Named)
            })?
        } else {
            prepare::open(engine, &location, overrides)?
        };
        let program = target.program(&prepared.problem)?;
        let tests = samples_first(&prepared.problem, selection.tests_of(&prepared.problem)?);
        let entry = HistoryEntry::new(&engine.host, &location, overrides);
        Ok(Self { prepared, program, tests, runs_all, keeps_evidence, explains, entry })
    }

    /// A program on all the tests of a problem.
    pub fn of(prepared: PreparedProblem, program: Program, explains: bool) -> Self {
        let (tests, entry) =
            (samples_first(&prepared.problem, (0..prepared.problem.tests.len()).collect()), HistoryEntry::default());
        Self { prepared, program, tests, runs_all: false, keeps_evidence: false, explains, entry }
    }

    /// Moves a test to the front, if it is among those chosen.
    pub fn start_with(&mut self, name: &str) {
        self.tests.sort_by_key(|&test| self.prepared.problem.tests[test].name != name);
    }

    /// The submission's files and those that it imports, as far as they can be found.
    pub fn source_files(&self, host: &Host) -> Vec<PathBuf> {
        let sources = Sources::gather(&host.config, &self.prepared.problem.build_context, &self.program);
        let origins = sources.into_iter().flat_map(|sources| sources.files.into_values()).map(|source| source.origin);
        origins.filter(|origin| origin.exists()).collect()
    }

    /// Judges it, and adds it to the workspace's history.
    pub fn judge_and_record(self, engine: &Engine) -> Result<Report> {
        let entry = self.entry.clone();
        self.judge(engine).inspect(|report| entry.record(&engine.host, report))
    }

    pub fn judge(self, engine: &Engine) -> Result<Report> {
        let Self { prepared, program, tests, runs_all, keeps_evidence, explains, .. } = self;
        let options = ExecutionOptions { keeps_evidence, ..ExecutionOptions::default() };
        let request = Request { tests, runs_all, options, ..Request::new(&prepared, program.clone()) };
        let mut report = engine.judge_all(Phase::Judging, vec![request])?.remove(0);
        if let Err(error) = stress::look_into_failure(engine, &prepared, &program, &mut report) {
            engine.host.warn(PracticeWarning::CannotShrink(error));
        }
        if explains {
            match explain(engine, &prepared, &program, &report) {
                Ok(explanation) => report.follow_up.explanation = explanation,
                Err(error) => engine.host.warn(PracticeWarning::CannotExplain(error)),
            }
        }
        Ok(report)
    }
}

/// A failing sample should not wait for the tests that only stand in for a setter's.
fn samples_first(problem: &Problem, mut tests: Vec<usize>) -> Vec<usize> {
    if problem.grounds.stand_in {
        tests.sort_by_key(|&test| problem.tests[test].is_generated());
    }
    tests
}
