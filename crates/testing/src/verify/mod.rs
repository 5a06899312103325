//! Checks that a problem's inputs are valid and its solutions earn what they declare, and looks for common mistakes.

pub mod agreement;
mod checker;
mod coverage;
pub mod finding;
mod generated;
mod inputs;
pub mod outcome;
mod self_tests;
mod strength;
mod timing;
mod undeclared;
pub mod view;

use std::path::PathBuf;

use anyhow::Result;
use judge_base::paths;
use judge_engine::host::Host;
use judge_engine::score::expectations;
use judge_engine::task::{ExecutionOptions, PreparedProblem};
use judge_engine::{Engine, Request};
use judge_model::{Phase, Problem, Solution};
use judge_problems::overrides::Overrides;
use judge_problems::prepare;
use judge_problems::workspace::Workspace;

use self::finding::Finding;
use self::outcome::Verification;
use crate::checks::validators::Validators;
use crate::warnings::TestingWarning;

pub struct VerifyOptions<'a> {
    /// Without any, every problem.
    pub problems: &'a [PathBuf],
    pub runs_all: bool,
    pub overrides: Overrides,
}

/// Verifies problems one after another, and gives each result to `on_verified` as soon as it is known.
pub fn verify_all(
    engine: &Engine,
    options: &VerifyOptions<'_>,
    mut on_verified: impl FnMut(&Verification) -> Result<()>,
) -> Result<Vec<Verification>> {
    let mut all = Vec::new();
    for location in Workspace::new(&engine.host.config.root).at_least_one(options.problems)? {
        let mut recorded = Vec::new();
        let verified = prepare::load_locked(&engine.host, &location, &options.overrides).and_then(|package| {
            recorded = agreement::unjudged(&engine.host, &package.problem);
            verify(engine, &prepare::prepare(engine, package)?, options.runs_all)
        });
        engine.host.cancellation.check()?;
        // A problem that cannot even be prepared should not hide the state of the others.
        let mut verification = verified.unwrap_or_else(|error| Verification {
            problem: paths::name(&location.path),
            is_broken: true,
            errors: vec![format!("{error:#}")],
            ..Verification::default()
        });
        recorded.iter_mut().for_each(|pair| pair.take_ours(&verification.solutions));
        verification.recorded = recorded;
        on_verified(&verification)?;
        all.push(verification);
    }
    Ok(all)
}

/// The checks that can fail a problem: its inputs must be valid, and its solutions must earn what they declare.
pub fn check_declared(engine: &Engine, prepared: &PreparedProblem, runs_all: bool) -> Result<Verification> {
    let (host, problem) = (&engine.host, &*prepared.problem);
    let mut verification = Verification {
        problem: problem.name.clone(),
        basis: Some(problem.basis),
        errors: problem.declared.missing.iter().map(ToString::to_string).collect(),
        warnings: problem.declared.unchecked.iter().cloned().map(Finding::Unchecked).collect(),
        ..Verification::default()
    };
    if let Err(error) = validate(host, prepared, &mut verification) {
        verification.errors.push(format!("{error:#}"));
    }

    let usual = ExecutionOptions::default();
    let options =
        if wants_advice(problem, runs_all) { ExecutionOptions { overtime: timing::MARGIN, ..usual } } else { usual };
    let requests = problem.declared.solutions.iter().map(|solution| Request {
        runs_all: runs_all || expectations::need_every_test(&solution.expectations),
        options,
        expectations: Some(solution.expectations.clone()),
        ..Request::new(prepared, solution.program.clone())
    });
    verification.solutions = engine.judge_all(Phase::Verifying { problem: &problem.name }, requests.collect())?;
    Ok(verification)
}

/// Advice is for a setter, and takes most of the time. A problem that has only a backup's submissions has no setter.
fn wants_advice(Problem { declared, grounds, .. }: &Problem, runs_all: bool) -> bool {
    let is_copy =
        |own: &&Solution| grounds.witnesses.iter().any(|witness| witness.program.as_ref() == Some(&own.program));
    let copies = declared.solutions.iter().filter(is_copy).count();
    let is_from_backup = !declared.recorded.is_empty() && declared.recorded.len() + copies == declared.solutions.len();
    runs_all || !is_from_backup
}

fn validate(host: &Host, prepared: &PreparedProblem, verification: &mut Verification) -> Result<()> {
    let tests = &prepared.problem.tests;
    let validators = Validators::build(host, &prepared.problem)?;
    let (invalid, unlisted) = (validators.invalid_tests(tests)?, validators.unlisted_tests()?);
    verification.validated = (!validators.is_empty()).then_some(tests.len());
    let failed_self_tests = self_tests::failures(host, prepared, &validators)?;
    verification.invalid = invalid.into_iter().map(Finding::Invalid).chain(failed_self_tests).collect();
    verification.warnings.extend(unlisted.into_iter().map(|(test, subtask)| Finding::Unlisted { test, subtask }));
    Ok(())
}

fn verify(engine: &Engine, prepared: &PreparedProblem, runs_all: bool) -> Result<Verification> {
    let (host, problem) = (&engine.host, &*prepared.problem);
    let mut verification = check_declared(engine, prepared, runs_all)?;
    if wants_advice(problem, runs_all) {
        advise(engine, prepared, &mut verification)?;
    }
    verification
        .warnings
        .iter()
        .for_each(|finding| host.warn(TestingWarning::Found { problem: &problem.name, finding }));
    Ok(verification)
}

fn advise(engine: &Engine, prepared: &PreparedProblem, verification: &mut Verification) -> Result<()> {
    let (host, problem) = (&engine.host, &*prepared.problem);
    verification.warnings.extend(verification.solutions.iter().filter_map(timing::near_limit));
    let _phase = host.begin(Phase::LookingForMistakes { problem: &problem.name }, None);
    verification.warnings.extend(generated::left_behind(host, problem));
    for (subject, found) in [
        ("the generators", generated::out_of_date(host, problem)),
        ("the tests for twins", inputs::duplicates(problem)),
        ("the bounds", inputs::unreached_bounds(host, problem)),
        ("the checker", checker::flaws(host, prepared)),
        ("which solutions are declared", undeclared::solutions(host, problem)),
    ] {
        // These checks only warn, so an error in one is only a warning too.
        verification
            .warnings
            .extend(found.unwrap_or_else(|error| vec![Finding::CannotCheck { subject: subject.into(), error }]));
    }
    match coverage::of(host, problem) {
        Ok(coverage) => verification.coverage = coverage,
        Err(error) => {
            verification.warnings.push(Finding::CannotCheck { subject: "what the tests reach".into(), error })
        }
    }
    verification.catches = strength::catches(engine, prepared, &verification.solutions)?;
    verification.timing = timing::measure(engine, prepared, &verification.solutions)?;
    if verification.timing.as_ref().is_some_and(|timing| timing.suggested.is_none()) {
        verification.warnings.push(Finding::NoLimitFits);
    }
    Ok(())
}
