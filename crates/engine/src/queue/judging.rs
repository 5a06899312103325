//! The steps of one request: its build, each test, and its report.

use std::sync::{Arc, Mutex, OnceLock, mpsc};

use anyhow::{Result, anyhow};
use judge_base::paths;
use judge_base::sync::{catch_panic, locked};
use judge_base::units::Bytes;
use judge_model::{
    Basis, CompileNote, Conditions, Coverage, Event, FollowUp, GroupResult, Imports, JudgedFile, Lack, Problem,
    ProblemSummary, Program, Progress, Report, RequestId, SubmissionSummary, Test, TestReport, TestResult, Verdict,
    Worth,
};

use super::own_witnesses::OwnWitnesses;
use super::pool::Steps;
use super::request::{Request, Submission};
use crate::build::{self, Executable, Sources};
use crate::config::Language;
use crate::host::{Cancellation, Host};
use crate::score::{self, expectations};
use crate::task::{self, HandedInOutputs};
use crate::warnings::EngineWarning;

pub struct Judging {
    id: RequestId,
    host: Host,
    request: Request,
    language: OnceLock<Arc<Language>>,
    /// The program's files, and their digest.
    files: OnceLock<(Vec<JudgedFile>, String)>,
    own_witnesses: OnceLock<OwnWitnesses>,
    solution: OnceLock<Result<ReadySubmission, Unscored>>,
    /// Taken when the request ends, so that it ends only once.
    outcome: Mutex<Option<mpsc::Sender<Report>>>,
}

/// A submission that is ready for its tests.
enum ReadySubmission {
    Program(Arc<Executable>),
    Outputs(HandedInOutputs),
}

/// The verdict of a submission that gets no score, and the reason.
#[derive(Clone)]
struct Unscored {
    verdict: Verdict,
    error: String,
    compile_notes: Vec<CompileNote>,
}

impl Unscored {
    fn new(verdict: Verdict, error: impl std::fmt::Display) -> Self {
        Self { verdict, error: format!("{error:#}"), compile_notes: Vec::new() }
    }
}

impl Judging {
    pub fn new(id: RequestId, host: Host, request: Request, outcome: mpsc::Sender<Report>) -> Self {
        Self {
            id,
            host,
            request,
            language: OnceLock::new(),
            files: OnceLock::new(),
            own_witnesses: OnceLock::new(),
            solution: OnceLock::new(),
            outcome: Mutex::new(Some(outcome)),
        }
    }

    fn problem(&self) -> &Problem {
        &self.request.problem.problem
    }

    fn build_solution(&self) -> Result<ReadySubmission, Unscored> {
        let (host, problem) = (&self.host, self.problem());
        let (program, if_unusable) = match &self.request.submission {
            Submission::Built(solution) => return Ok(ReadySubmission::Program(solution.clone())),
            Submission::Named(program) => (program, Verdict::Je),
            Submission::HandedIn(program) => (program, Verdict::Ce),
            Submission::Refused(verdict, reason) => return Err(Unscored::new(*verdict, reason)),
        };
        let unusable = |error: anyhow::Error| {
            let is_system_failure = error.downcast_ref().is_some_and(judge_sandbox::is_shortage);
            let verdict = if is_system_failure { Verdict::Je } else { if_unusable };
            // A judge error is also printed alone. A compile error is always shown beside the submission's name.
            let has_own_name = verdict == Verdict::Ce && paths::is_about(&error, &self.request.name);
            let causes = error.chain().skip(usize::from(has_own_name)).map(ToString::to_string);
            Unscored::new(verdict, Vec::from_iter(causes).join(": "))
        };
        let sources = Sources::gather(&host.config, &problem.build_context, program);
        if problem.task.is_output_only && (program.imports != Imports::Package || sources.is_err()) {
            return self.gather_outputs(program).map_err(unusable);
        }
        let sources = sources.map_err(unusable)?;
        self.language.get_or_init(|| sources.language.clone());
        self.files.get_or_init(|| (sources.judged_files(program), sources.digest()));
        self.own_witnesses.get_or_init(|| OwnWitnesses::of(&host.config, problem, &sources));
        let others = sources.other_entry_candidates();
        if !others.is_empty() && program.entry.is_none() && problem.build_context.graders.is_empty() {
            let (program, chosen) = (&paths::shown(program.path()), &paths::name(&sources.entry));
            host.warn(EngineWarning::NoMainFile { program, chosen, others: &others });
        }
        let is_handed_in = matches!(self.request.submission, Submission::HandedIn(_));
        let build = if is_handed_in { build::handed_in } else { build::submission };
        let built = build(host, problem, sources).map_err(|error| Unscored::new(Verdict::Je, error))?;
        // Without its grader, a right solution has no `main`.
        let lack = Lack::warning(&[Lack::Grader]).filter(|_| problem.doubts.lacks.contains(&Lack::Grader));
        built.map(|built| ReadySubmission::Program(Arc::new(built))).map_err(|error| match lack {
            Some(lack) => Unscored::new(Verdict::Je, format!("{lack}\n{error}")),
            None => Unscored { verdict: Verdict::Ce, error: error.to_string(), compile_notes: error.notes },
        })
    }

    fn gather_outputs(&self, Program { paths, .. }: &Program) -> Result<ReadySubmission> {
        let outputs = HandedInOutputs::gather(&self.host, &self.problem().tests, paths)?;
        if !outputs.unmatched.is_empty() {
            self.host
                .warn(EngineWarning::UnmatchedOutputs { submission: &self.request.name, files: &outputs.unmatched });
        }
        let digest = outputs.digest()?;
        self.files.get_or_init(|| (outputs.judged_files(), digest));
        Ok(ReadySubmission::Outputs(outputs))
    }

    fn score(&self, results: &[Option<TestResult>]) -> Result<Vec<GroupResult>, Unscored> {
        if let Some(Err(unscored)) = self.solution.get() {
            return Err(unscored.clone());
        }
        if self.request.problem.version.as_ref().is_some_and(|version| !version.is_current()) {
            let error = format!("{}: its tests were changed while they were in use; judge again", self.problem().name);
            return Err(Unscored::new(Verdict::Je, error));
        }
        let scored = score::score_groups(&self.problem().scoring, results, &mut |program, arguments, members| {
            self.request.problem.run_grader(&self.host, program, arguments, members)
        });
        scored.map_err(|error| Unscored::new(Verdict::Je, &error))
    }

    fn report(&self, results: Vec<Option<TestResult>>, scored: Result<Vec<GroupResult>, Unscored>) -> Report {
        let (problem, language) = (self.problem(), self.language.get());
        let (scoring, limits) =
            (&problem.scoring, language.map_or(problem.limits, |language| language.limits_for(problem)));
        let (groups, unscored) = match scored {
            Ok(groups) => (groups, None),
            Err(unscored) => (vec![GroupResult::default(); scoring.groups.len()], Some(unscored)),
        };
        let (score, deciding_test) = (groups[scoring.root].score, score::deciding_test(scoring, &results));
        let verdict = match &unscored {
            Some(unscored) => unscored.verdict,
            None => score::verdict(scoring, &results, deciding_test, &groups),
        };
        let is_whole = results.iter().all(Option::is_some);
        let coverage = if is_whole { Coverage::Whole } else { Coverage::Partial { total: Some(problem.tests.len()) } };
        let row =
            |(test, result): (&Test, _)| TestReport { name: test.name.clone(), is_sample: test.is_sample, result };
        let worth = problem.grounds.worth(&problem.supports(), self.own_witnesses.get().map_or(&[], |own| &own.all));
        let model_checked = results.iter().flatten().filter(|result| result.is_model_checked).count();
        let worth = worth.map(|own| Worth { model_checked: (model_checked > 0).then_some(model_checked), ..own });
        let is_as_weak_as_samples = problem.grounds.stand_in && worth.as_ref().is_some_and(Worth::adds_nothing);
        let mut report = Report {
            problem: Some(ProblemSummary {
                name: problem.name.clone(),
                title: problem.listing.title.clone(),
                namesake: problem.listing.namesake,
                version: self.request.problem.version.as_ref().map(|version| version.digest.clone()),
                basis: if is_as_weak_as_samples { Basis::Samples } else { problem.basis },
                worth: worth.map(Box::new),
                notes: problem.worded_notes(),
            }),
            submission: SubmissionSummary {
                files: self.files.get().map(|(files, _)| files.clone()).unwrap_or_default(),
                source_digest: self.files.get().map(|(_, digest)| digest.clone()),
                language: language.map(|language| language.name.clone()),
                compile_notes: unscored.iter().flat_map(|unscored| unscored.compile_notes.clone()).collect(),
                ..SubmissionSummary::called(self.request.name.clone())
            },
            conditions: Conditions {
                time_limit: limits.time,
                memory_limit: limits.memory,
                stated_limits: Some((problem.limits.time, problem.limits.memory))
                    .filter(|&stated| stated != (limits.time, limits.memory)),
                sandbox: self.host.sandbox,
                coverage,
                judged_at: Some(jiff::Timestamp::now()),
            },
            verdict,
            score,
            max_score: scoring.max_score(),
            error: unscored.map(|unscored| unscored.error),
            warnings: match self.solution.get() {
                Some(Ok(ReadySubmission::Program(built))) => built.warnings(),
                _ => String::new(),
            },
            subtasks: score::subtasks(scoring, &results, &groups),
            tests: problem.tests.iter().zip(results).map(row).collect(),
            deciding_test,
            follow_up: FollowUp::default(),
        };
        let declared = self.request.expectations.as_ref();
        report.follow_up.unmet = declared.map(|declared| expectations::unmet(&report, scoring, &groups, declared));
        report
    }

    /// Ends the request with a report, or as cancelled.
    fn end(&self, report: Option<Report>) {
        let Some(sender) = locked(&self.outcome).take() else { return };
        let progress =
            report.as_ref().map(|report| Progress::Finished { verdict: report.verdict, score: report.score });
        // The report must arrive even if the listener fails.
        let _ = catch_panic(|| self.announce(progress.unwrap_or(Progress::Cancelled)));
        report.into_iter().for_each(|report| drop(sender.send(report)));
    }
}

impl Steps for Judging {
    fn memory(&self) -> Bytes {
        self.request.options.limits.unwrap_or(self.problem().limits).memory
    }

    fn build(&self) -> bool {
        self.solution.get_or_init(|| self.build_solution()).is_ok()
    }

    fn run_test(&self, test: usize, cancellation: Cancellation) -> TestResult {
        let Some(Ok(solution)) = self.solution.get() else { unreachable!("tests run only after a good build") };
        let (host, Request { problem, options, .. }) = (self.host.with_cancellation(cancellation), &self.request);
        let result = match solution {
            ReadySubmission::Program(built) => {
                task::run_test(&host, problem, built, &self.problem().tests[test], *options)
            }
            ReadySubmission::Outputs(outputs) => outputs.judge(&host, problem, test),
        };
        let mut result = result.unwrap_or_else(|error| TestResult::new(Verdict::Je, format!("{error:#}")));
        if let Some(own) = self.own_witnesses.get() {
            own.weigh(self.problem(), &self.problem().tests[test], &mut result);
        }
        result
    }

    fn announce(&self, progress: Progress<'_>) {
        self.host.emit(Event::Request { id: self.id, submission: &self.request.name, progress });
    }

    fn finish(&self, results: Vec<Option<TestResult>>) {
        let scored = self.score(&results);
        self.end((!self.host.cancellation.is_cancelled()).then(|| self.report(results, scored)));
    }

    fn fail(&self, error: &anyhow::Error) {
        let error = &self.host.with_cause(self.host.cache.mark(), anyhow!("{error:#}"));
        let skipped = vec![Some(TestResult::default()); self.problem().tests.len()];
        // The bug may lie in making the report itself.
        let bare = |_| Report::bare(self.request.name.clone(), Verdict::Je, format!("{error:#}"), self.host.sandbox);
        let report = catch_panic(|| self.report(skipped, Err(Unscored::new(Verdict::Je, error))));
        self.end(Some(report.unwrap_or_else(bare)));
    }

    fn cancelled(&self) {
        self.end(None);
    }
}
