//! Shrinks the generated test that a run has failed on.

use std::time::Duration;

use anyhow::Result;
use judge_base::paths;
use judge_engine::Engine;
use judge_engine::task::PreparedProblem;
use judge_model::{GeneratedFailure, Program, Report, SmallestFailure, Test, Verdict};
use judge_problems::format_file;
use judge_storage::files;

use super::input::StressInput;
use super::runner::StressTest;
use super::shrink;
use super::sources::InputSource;

/// The user only asked for a run, so shrinking must not keep them waiting.
const BRIEF_SHRINKING: Duration = Duration::from_secs(2);

/// Describes a report's first failure if it is on a generated test. For a wrong answer or a crash, the input is shrunk.
pub fn generated_failure(
    engine: &Engine,
    prepared: &PreparedProblem,
    program: &Program,
    report: &Report,
) -> Result<Option<GeneratedFailure>> {
    let (host, problem) = (&engine.host, &*prepared.problem);
    let failure = report.first_failure().filter(|(test, _)| test.name.starts_with(Test::GENERATED));
    let (Some((failed, result)), Some(file)) = (failure, &problem.making.input_format) else { return Ok(None) };
    let format = format_file::read(file)?;
    let inferred_format = format.is_inferred.then(|| format.file.clone());
    let (mut smallest, test) = (None, problem.tests.iter().find(|test| test.name == failed.name));
    if let (Some(test), Some(reference), Verdict::Wa | Verdict::Re) = (test, &problem.making.reference, result.verdict)
    {
        let mut stress = StressTest::build(engine, prepared, program, Some(reference))?;
        (stress.validators.format, stress.sources) = (Some(format), InputSource::growing());
        let mut failing = StressInput::new(host, problem)?;
        files::copy(&test.input, &failing.test.input)?;
        failing.result = result.clone();
        let mut shrunk = shrink::shrink(&stress, failing, stress.sources.len(), BRIEF_SHRINKING);
        if shrunk.size().0 < files::size(&test.input) {
            let input_file = paths::shown(&shrunk.keep(host)?);
            smallest =
                Some(SmallestFailure { input_file, message: shrunk.result.message, evidence: shrunk.result.evidence });
        }
    }
    Ok(Some(GeneratedFailure { test: failed.name.clone(), inferred_format, smallest, rests_on: None, question: None }))
}
