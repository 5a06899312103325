//! The solutions that are known to be right. They write the answers, and an input that one fails on is dropped.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use judge_base::paths;
use judge_engine::Engine;
use judge_engine::build::{self, Executable};
use judge_engine::explain::{checked_build, checked_options};
use judge_engine::task::{ExecutionOptions, PreparedProblem};
use judge_format::InputFormat;
use judge_model::{Limits, Phase, Problem, Program, Test, TestResult, Verdict};
use judge_problems::package::GeneratedTests;
use judge_problems::workspace::submissions::program_at;
use judge_storage::files;

use crate::checks::answers::AnswerCheck;
use crate::checks::known::{accepted_solutions, answered_samples};
use crate::checks::reasons::DropReason;
use crate::warnings::TestingWarning;

/// How many of the problem's solutions are used if the user names none. Each more takes as long, and finds less.
const MOST_BY_DEFAULT: usize = 3;
/// A trusted solution must finish within this share of the time limit, since another right one may be slower.
const SHARE_OF_TIME: f64 = 0.6;

struct TrustedSolution {
    program: Program,
    built: Arc<Executable>,
}

pub struct TrustedSolutions<'a> {
    engine: &'a Engine,
    prepared: &'a PreparedProblem,
    format: &'a InputFormat,
    /// The first writes the answers, and the others must agree.
    solutions: Vec<TrustedSolution>,
    /// Whether the first is a reference that the setter chose, as opposed to one that `generate` copies in.
    has_own_reference: bool,
    answers: AnswerCheck,
}

/// The programs that the user named. For one that the problem knows, its record is used: that may say it needs PyPy.
pub fn programs_at(problem: &Problem, paths: &[PathBuf]) -> Result<Vec<Program>> {
    let program = |path: &PathBuf| {
        let is_it = |known: &Program| known.path().canonicalize().ok() == path.canonicalize().ok();
        accepted_solutions(problem).into_iter().find(is_it).map_or_else(|| program_at(problem, &[path.into()]), Ok)
    };
    paths.iter().map(program).collect()
}

impl<'a> TrustedSolutions<'a> {
    /// All of `with` must pass the samples. If it is empty, a few of the problem's own solutions that pass are used.
    pub fn build(
        engine: &'a Engine,
        prepared: &'a PreparedProblem,
        format: &'a InputFormat,
        with: &[Program],
        earlier: &GeneratedTests,
    ) -> Result<Self> {
        let (host, problem) = (&engine.host, &*prepared.problem);
        let _phase = host.begin(Phase::Building, None);
        let copied = earlier.solution(&problem.root);
        let own_reference = problem.making.reference.as_ref().filter(|&reference| Some(reference) != copied.as_ref());
        let solutions = if with.is_empty() {
            some_accepted(engine, prepared)?
        } else {
            // `regen` will have the reference write the answers, so it must write them here too.
            let programs = own_reference.into_iter().chain(with).cloned();
            programs.map(|program| pass_samples(engine, prepared, program)).collect::<Result<_>>()?
        };
        host.cancellation.check()?;
        let first = &solutions[0].program;
        ensure!(own_reference.is_none_or(|reference| reference == first), "its reference does not pass the samples");
        let answers = AnswerCheck::new(host, problem, Some(first))?;
        Ok(Self { engine, prepared, format, solutions, has_own_reference: own_reference.is_some(), answers })
    }

    pub fn paths(&self) -> Vec<String> {
        self.solutions.iter().map(|solution| paths::shown(solution.program.path())).collect()
    }

    /// The file name of the solution that writes the answers.
    pub fn first_name(&self) -> String {
        paths::name(self.solutions[0].program.path())
    }

    /// The solution to copy into the problem, so that `regen` can make the answers again.
    pub fn to_copy(&self) -> Option<&Program> {
        (!self.has_own_reference).then_some(&self.solutions[0].program)
    }

    /// Writes a test's answer, and returns the reason to drop its input if there is one.
    pub fn answer(&self, test: &Test) -> Result<Option<DropReason>> {
        let problem = &*self.prepared.problem;
        for (index, TrustedSolution { program, built }) in self.solutions.iter().enumerate() {
            let usual = built.language().limits_for(problem);
            let options = ExecutionOptions {
                limits: Some(Limits { time: usual.time.mul_f64(SHARE_OF_TIME), ..usual }),
                writes_answer: index == 0 && problem.task.needs_answers(),
                ..ExecutionOptions::default()
            };
            let reason = match self.engine.judge_one(self.prepared, built, test, options)?.verdict {
                Verdict::Ac => continue,
                Verdict::Tle => DropReason::TooSlow,
                Verdict::Mle => DropReason::OutOfMemory,
                Verdict::Ole => DropReason::TooMuchOutput,
                Verdict::Re => DropReason::Crash,
                _ => DropReason::Disagreement,
            };
            return Ok(Some(reason(paths::name(program.path()))));
        }
        self.answers.doubt(test, self.format)
    }

    /// A digest of what the first solution prints on a test, or `None` if it does not finish cleanly.
    pub fn output_digest(&self, test: &Test) -> Result<Option<blake3::Hash>> {
        let options = ExecutionOptions { writes_answer: true, ..ExecutionOptions::default() };
        let verdict = self.engine.judge_one(self.prepared, &self.solutions[0].built, test, options)?.verdict;
        (verdict == Verdict::Ac).then(|| files::digest(&test.answer)).transpose()
    }

    /// The first solution built with sanitizers or the like, if its language has them and it still passes the samples.
    pub fn debug_build(&self) -> Result<Option<Arc<Executable>>> {
        let (host, problem, first) = (&self.engine.host, &*self.prepared.problem, &self.solutions[0]);
        if !first.built.language().has_checked_build() {
            return Ok(None);
        }
        let usable = checked_build(host, problem, &first.program).and_then(|build| {
            for test in answered_samples(problem) {
                ensure!(self.debug(&build, test)?.is_none(), "it fails on test {}", test.name);
            }
            Ok(build)
        });
        host.cancellation.check()?;
        if let Err(error) = &usable {
            host.warn(TestingWarning::CheckedBuildNotUsed {
                problem: &problem.name,
                solution: &self.first_name(),
                error,
            });
        }
        Ok(usable.ok())
    }

    /// Runs the debug build on a test that already has its answer.
    pub fn debug(&self, build: &Arc<Executable>, test: &Test) -> Result<Option<DropReason>> {
        let options = checked_options(build.language().limits_for(&self.prepared.problem));
        let verdict = self.engine.judge_one(self.prepared, build, test, options)?.verdict;
        Ok(matches!(verdict, Verdict::Re | Verdict::Wa).then(|| DropReason::FailedDebugBuild(self.first_name())))
    }
}

/// The first few of the problem's accepted solutions that pass the samples. There is at least one.
fn some_accepted(engine: &Engine, prepared: &PreparedProblem) -> Result<Vec<TrustedSolution>> {
    let (mut passing, mut first_error) = (Vec::new(), None);
    for program in accepted_solutions(&prepared.problem) {
        match pass_samples(engine, prepared, program) {
            Ok(solution) => passing.push(solution),
            Err(error) => first_error = first_error.or(Some(error)),
        }
        if passing.len() == MOST_BY_DEFAULT {
            break;
        }
    }
    engine.host.cancellation.check()?;
    match first_error {
        Some(error) if passing.is_empty() => return Err(error),
        Some(error) => {
            engine.host.warn(TestingWarning::UntrustedSolution { problem: &prepared.problem.name, error: &error })
        }
        None => ensure!(!passing.is_empty(), "there is no solution to trust; pass an accepted one with --with FILE"),
    }
    Ok(passing)
}

/// Builds a program, and fails unless it passes the samples.
fn pass_samples(engine: &Engine, prepared: &PreparedProblem, program: Program) -> Result<TrustedSolution> {
    let (built, shown) = (build::solution(&engine.host, &prepared.problem, &program)?, paths::shown(program.path()));
    for test in answered_samples(&prepared.problem) {
        let TestResult { verdict, message, .. } =
            engine.judge_one(prepared, &built, test, ExecutionOptions::default())?;
        let name = &test.name;
        ensure!(verdict == Verdict::Ac, "{shown} cannot be trusted, since it gets {verdict} on test {name}: {message}");
    }
    Ok(TrustedSolution { program, built })
}
