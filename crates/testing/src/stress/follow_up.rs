//! Looks into the test that a run has failed on: shrinks a generated one, and leaves a question if the failure is unsure.

use std::time::Duration;

use anyhow::Result;
use judge_base::paths;
use judge_engine::Engine;
use judge_engine::task::PreparedProblem;
use judge_format::InputFormat;
use judge_model::{
    Doubt, GeneratedFailure, NamedSupport, Program, Report, SmallestFailure, Test, TestReport, TestResult, Verdict,
};
use judge_problems::format_file;
use judge_storage::files;

use super::input::StressInput;
use super::runner::StressTest;
use super::shrink;
use super::sources::InputSource;
use crate::settle;

/// The user only asked for a run, so shrinking must not keep them waiting.
const BRIEF_SHRINKING: Duration = Duration::from_secs(2);

/// An unsure failure becomes firm if it also shows on a smaller input that is beyond doubt.
pub fn look_into_failure(
    engine: &Engine,
    prepared: &PreparedProblem,
    program: &Program,
    report: &mut Report,
) -> Result<()> {
    let (host, problem) = (&engine.host, &*prepared.problem);
    let in_problem = |(failed, result): (&TestReport, &TestResult)| {
        Some((problem.tests.iter().find(|test| test.name == failed.name)?, result.clone()))
    };
    let mut smallest = None;
    if let Some((test, result)) = report.first_failure().and_then(in_problem).filter(|(test, _)| test.support.is_some())
    {
        smallest = look_into_generated(engine, prepared, program, (test, &result), report)?;
    }
    if let Some((test, result)) = report.first_unsure().and_then(in_problem).filter(|_| report.is_unsure()) {
        let smallest = smallest.as_ref().filter(|own| own.result.verdict == Verdict::Unsure);
        let shown = smallest.map_or((test, &result), |own| (&own.test, &own.result));
        let unsure = Vec::from_iter(settle::unsure_tests(problem, report));
        report.follow_up.question = settle::ask(host, problem, shown, &unsure)?;
    }
    Ok(())
}

/// Adds the smallest failing input and its evidence to the report. Returns that input, if it is not the test itself.
fn look_into_generated(
    engine: &Engine,
    prepared: &PreparedProblem,
    program: &Program,
    (test, result): settle::TestWithResult<'_>,
    report: &mut Report,
) -> Result<Option<StressInput>> {
    let problem = &*prepared.problem;
    let format = problem.making.input_format.as_deref().map(format_file::read).transpose()?;
    let mut failure = GeneratedFailure {
        test: test.name.clone(),
        inferred_format: format.as_ref().filter(|format| format.is_inferred).map(|format| format.file.clone()),
        smallest: None,
        rests_on: None,
    };
    let (mut shrunk, mut doubts) = (shrunk(engine, prepared, program, format, test, result)?, result.doubts().to_vec());
    if let Some(shrunk) = &mut shrunk {
        let input_file = paths::shown(&shrunk.keep(&engine.host)?);
        let TestResult { message, evidence, .. } = shrunk.result.clone();
        failure.smallest = Some(SmallestFailure { input_file, message, evidence });
        // The shrinker does not know whose program it runs.
        doubts.retain(|doubt| matches!(doubt, Doubt::OwnAnswer(_)) || shrunk.result.doubts().contains(doubt));
        shrunk.result.set_doubts(doubts.clone());
    }
    failure.rests_on = shrunk.as_ref().map_or(test, |own| &own.test).support.as_deref().map(|support| {
        let [agree, differ] = [&support.agree, &support.differ].map(|witnesses| problem.grounds.names(witnesses));
        NamedSupport { input: support.input, agree, differ }
    });
    report.set_doubts(&test.name, doubts);
    report.follow_up.generated_failure = Some(Box::new(failure));
    Ok(shrunk)
}

/// A smaller input with the same wrong answer or crash, if one is found.
fn shrunk(
    engine: &Engine,
    prepared: &PreparedProblem,
    program: &Program,
    format: Option<InputFormat>,
    test: &Test,
    result: &TestResult,
) -> Result<Option<StressInput>> {
    let (host, problem) = (&engine.host, &*prepared.problem);
    let (Some(reference), Verdict::Wa | Verdict::Re) = (&problem.making.reference, result.apparent_verdict()) else {
        return Ok(None);
    };
    let mut stress = StressTest::build(engine, prepared, program, Some(reference))?;
    stress.hear_witnesses()?;
    stress.sources = if format.is_some() { InputSource::growing() } else { Vec::new() };
    stress.format = format;
    let mut failing = StressInput::new(host, problem)?;
    files::copy(&test.input, &failing.test.input)?;
    failing.result = result.clone();
    let shrunk = shrink::shrink(&stress, failing, stress.sources.len(), BRIEF_SHRINKING);
    Ok((shrunk.size().0 < files::size(&test.input)).then_some(shrunk))
}
