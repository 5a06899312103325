//! A problem that is ready to be judged: its jury programs are built, and its files stay in place.

use std::io::{Seek, Write};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use judge_base::text;
use judge_model::{
    Grounds, GroupResult, ImportDoubts, Problem, ProblemStorage, Program, Rulings, Scoring, Test, Verdict,
};
use judge_sandbox::Role;
use judge_storage::cache::CacheEntry;
use judge_storage::files;
use judge_storage::locks::FolderLock;

use super::package::Package;
use super::{ProblemVersion, blame};
use crate::build::{self, Executable};
use crate::check::grader;
use crate::host::Host;

#[derive(Clone)]
pub struct PreparedProblem {
    pub problem: Arc<Problem>,
    /// `None` unless it was prepared for judging on its own tests.
    pub version: Option<Arc<ProblemVersion>>,
    jury: Arc<Vec<(Program, Executable)>>,
    /// Unpacked or generated files that the tests point to.
    cached_files: Vec<Arc<CacheEntry>>,
    _lock: Option<Arc<FolderLock>>,
}

impl PreparedProblem {
    pub fn new(host: &Host, Package { mut problem, unpacked, lock }: Package) -> Result<Self> {
        if !problem.lacks_checker() {
            problem.grounds.model_checker = None;
        }
        let juries = problem.task.juries().into_iter().map(|jury| &jury.program);
        let mut programs: Vec<&Program> = juries.chain(problem.scoring.programs()).collect();
        programs.extend(&problem.grounds.model_checker);
        programs.dedup();
        let build = |&program: &&Program| Ok((program.clone(), build::jury(host, &problem, program)?));
        let jury = host.map(host.config.compile_limits.memory, &programs, build)?;
        Ok(Self {
            problem: Arc::new(problem),
            version: None,
            jury: Arc::new(jury),
            cached_files: Vec::from_iter(unpacked.map(Arc::new)),
            _lock: lock.map(Arc::new),
        })
    }

    /// Keeps an entry in the cache for as long as this problem lives.
    pub fn hold(&mut self, entry: CacheEntry) {
        self.cached_files.push(Arc::new(entry));
    }

    /// The same problem with one test in place of its own, which scores nothing. A failure on it is `UNSURE` only if the
    /// caller `doubts_output`, and only a checker could tell.
    pub(crate) fn with_only(&self, test: Test, doubts_output: bool) -> Self {
        let Problem { name, limits, language_limits, task, storage, doubts, grounds, .. } = &*self.problem;
        let lacks = doubts.lacks.iter().copied().filter(|lack| doubts_output && lack.is_about_output());
        let rulings = if doubts_output { grounds.rulings.clone() } else { Rulings::default() };
        let problem = Problem {
            name: name.clone(),
            limits: *limits,
            language_limits: language_limits.clone(),
            task: task.clone(),
            storage: ProblemStorage { tests_folder: storage.tests_folder.clone(), ..ProblemStorage::default() },
            doubts: ImportDoubts { lacks: lacks.collect(), ..doubts.clone() },
            grounds: Grounds { model_checker: grounds.model_checker.clone(), rulings, ..Grounds::default() },
            tests: vec![Test { support: None, ..test }],
            scoring: Scoring::sum_of(Vec::new()),
            ..Problem::default()
        };
        Self { problem: Arc::new(problem), version: None, ..self.clone() }
    }

    /// Whether the jury's programs are all still in the cache.
    pub(super) fn is_whole(&self) -> bool {
        self.jury.iter().all(|(_, built)| built.is_whole()) && self.cached_files.iter().all(|entry| entry.path.exists())
    }

    pub(super) fn built(&self, program: &Program) -> Result<&Executable> {
        let found = self.jury.iter().find(|(built, _)| built == program);
        found.map(|(_, executable)| executable).context("a jury program was not built")
    }

    /// Asks a Kattis grader for the result of a group, given those of its members.
    pub(crate) fn run_grader(
        &self,
        host: &Host,
        program: &Program,
        arguments: &[String],
        members: &[GroupResult],
    ) -> Result<(Verdict, f64)> {
        let mut input = tempfile::tempfile_in(host.cache.work()?)?;
        input.write_all(grader::format_input(members).as_bytes())?;
        input.rewind()?;

        let (built, limits, mut runner) = (self.built(program)?, self.problem.task.jury_limits, host.runner()?);
        let mut launch = built.launch(Role::Jury, &runner.scratch(0)?, limits);
        launch.command.extend(arguments.iter().map(Into::into));
        let input = judge_sandbox::read_only_copy(&mut input)?;
        let (stdout, finished) = runner.run(launch.into(), Some(input), |output| files::head(output, 1024))?;
        blame::jury_success(&finished.outcomes[0], built.language(), limits)
            .map_err(|error| anyhow!("the grader {error}"))?;

        grader::parse_reply(&text::from_bytes(&stdout))
    }
}
