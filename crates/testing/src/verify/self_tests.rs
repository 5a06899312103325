//! Checks a problem's validators and checker against the inputs and outputs that it declares valid or invalid.

use std::path::Path;

use anyhow::Result;
use judge_base::text;
use judge_engine::host::Host;
use judge_engine::task::{PreparedProblem, judge_output};
use judge_model::{Claim, Problem, SelfTest, Test, WrittenClaim};
use judge_storage::files;

use super::finding::Finding;
use crate::checks::validators::Validators;
use crate::warnings::TestingWarning;

/// Runs every self-test. One that cannot be run gets a warning.
pub fn failures(host: &Host, prepared: &PreparedProblem, validators: &Validators<'_>) -> Result<Vec<Finding>> {
    let (problem, folder) = (&*prepared.problem, host.cache.temporary()?);
    let mut all = problem.declared.self_tests.clone();
    for (index, claim) in problem.declared.written_claims.iter().enumerate() {
        all.push(write_out(problem, claim, &folder.path().join(index.to_string()))?);
    }
    let failures = host.map(problem.task.jury_limits.memory, &all, |case| {
        let failure = failure(host, prepared, validators, case);
        host.cancellation.check()?;
        // One broken case should not hide what the others show.
        Ok(failure.unwrap_or_else(|error| Some(Finding::BrokenSelfTest { name: case.test.name.clone(), error })))
    })?;
    Ok(failures.into_iter().flatten().collect())
}

/// Turns a case whose text stands in problem.toml into one with a file.
fn write_out(
    problem: &Problem,
    WrittenClaim { name, text, as_output }: &WrittenClaim,
    file: &Path,
) -> Result<SelfTest> {
    files::write(file, text)?;
    let (test, claim) = match *as_output {
        None => (Test::new(name, file, file), Claim::InvalidInput),
        Some((test, is_right)) => {
            let claim = if is_right { Claim::ValidOutput } else { Claim::InvalidOutput };
            (Test { name: name.clone(), ..problem.tests[test].clone() }, claim(file.into()))
        }
    };
    let validator_arguments = problem.declared.validators.iter().map(|own| own.default_arguments.clone()).collect();
    Ok(SelfTest { test, validator_arguments, claim })
}

fn failure(
    host: &Host,
    prepared: &PreparedProblem,
    validators: &Validators<'_>,
    case: &SelfTest,
) -> Result<Option<Finding>> {
    let (problem, name) = (&prepared.problem, case.test.name.clone());
    let skip = |warning: TestingWarning<'_>| {
        host.warn(warning);
        None
    };
    let by_programs = validators.ask_programs_with(&case.test, case.validator_arguments.iter())?;
    let rejection = by_programs.or(validators.ask_format(&case.test, None)?);
    Ok(match (case.claim.output(), rejection) {
        (None, Some(_)) => None,
        (None, None) if problem.declared.lacks_a_validator => {
            skip(TestingWarning::SelfTestLacksValidator { problem: &problem.name, test: &name })
        }
        (None, None) => Some(Finding::BadInputAccepted { name }),
        (Some(_), Some(why)) => Some(Finding::GoodInputRejected { name, why }),
        (Some(output), None) => match (judge_output(host, prepared, &case.test, output)?, &case.claim) {
            (None, _) => skip(TestingWarning::SelfTestLacksOutput { problem: &problem.name, test: &name }),
            (Some(result), Claim::InvalidOutput(_)) => {
                result.verdict.is_pass().then_some(Finding::BadOutputAccepted { name })
            }
            (Some(result), _) => result
                .verdict
                .is_failure()
                .then(|| Finding::GoodOutputRejected { name, why: text::first_line(&result.message) }),
        },
    })
}
