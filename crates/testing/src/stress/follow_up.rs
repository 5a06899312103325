//! Looks into the test that a run has failed on: shrinks a generated one, and leaves a question if the failure is unsure.

use std::time::Duration;

use anyhow::Result;
use judge_base::paths;
use judge_engine::Engine;
use judge_engine::task::PreparedProblem;
use judge_format::InputFormat;
use judge_model::{Doubt, GeneratedFailure, NamedSupport, Program, Report, SmallestFailure, Test, TestResult, Verdict};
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
    let Some((failed, result)) = report.first_failure() else { return Ok(()) };
    let Some(test) = problem.tests.iter().find(|test| test.name == failed.name) else { return Ok(()) };
    let unsure = Vec::from_iter(settle::unsure_tests(problem, report));
    let Some(support) = test.support.as_deref() else {
        report.follow_up.question = settle::ask(host, problem, (test, result), &unsure)?;
        return Ok(());
    };
    let format = problem.making.input_format.as_deref().map(format_file::read).transpose()?;
    let mut failure = GeneratedFailure {
        test: test.name.clone(),
        inferred_format: format.as_ref().filter(|format| format.is_inferred).map(|format| format.file.clone()),
        smallest: None,
        rests_on: None,
    };

    let (mut shrunk, mut doubts) = (shrunk(engine, prepared, program, format, test, result)?, result.doubts().to_vec());
    if let Some(shrunk) = &mut shrunk {
        let input_file = paths::shown(&shrunk.keep(host)?);
        let TestResult { message, evidence, .. } = shrunk.result.clone();
        failure.smallest = Some(SmallestFailure { input_file, message, evidence });
        // The shrinker does not know whose program it runs.
        doubts.retain(|doubt| matches!(doubt, Doubt::OwnAnswer(_)) || shrunk.result.doubts().contains(doubt));
    }
    let (shown, shown_result, support) =
        shrunk.as_ref().map_or((test, result, support), |own| (&own.test, &own.result, &own.support));
    let [agree, differ] = [&support.agree, &support.differ].map(|witnesses| problem.grounds.names(witnesses));
    failure.rests_on = Some(NamedSupport { input: support.input, agree, differ });
    let mut shown_result = shown_result.clone();
    shown_result.set_doubts(doubts.clone());
    report.follow_up.question = settle::ask(host, problem, (shown, &shown_result), &unsure)?;
    report.set_doubts(&test.name, doubts);
    report.follow_up.generated_failure = Some(Box::new(failure));
    Ok(())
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
