//! Checks a problem's validators and checker against the inputs and outputs that it declares valid or invalid.

use anyhow::Result;

use super::validate::Validators;
use crate::host::Host;
use crate::model::{Claim, SelfTest};
use crate::task::{PreparedProblem, judge_output};
use crate::text;

/// A sentence for each claim that is false. One that cannot be checked gets a warning.
pub fn false_claims(host: &Host, prepared: &PreparedProblem, validators: &Validators<'_>) -> Result<Vec<String>> {
    let problem = &*prepared.problem;
    let complaints = host.map(problem.task.jury_limits.memory, &problem.self_tests, |own| {
        // One broken case should not hide what the others show.
        let complaint = complaint(host, prepared, validators, own).unwrap_or_else(|error| Some(format!("{error:#}")));
        host.cancellation.check()?;
        Ok(complaint.map(|complaint| format!("{}: {complaint}", own.test.name)))
    })?;
    Ok(complaints.into_iter().flatten().collect())
}

fn complaint(
    host: &Host,
    prepared: &PreparedProblem,
    validators: &Validators<'_>,
    own: &SelfTest,
) -> Result<Option<String>> {
    let unchecked = |why: &str| {
        host.warn(format!("{}: {} is not checked, as {why}", prepared.problem.name, own.test.name));
        None
    };
    let rejection = validators.rejection_with(&own.test, own.validator_arguments.iter())?;
    Ok(match (own.claim.output(), rejection) {
        (None, Some(_)) => None,
        (None, None) if prepared.problem.lacks_a_validator => unchecked("a validator that might reject it is not run"),
        (None, None) => Some("no validator rejects this input".into()),
        (Some(_), Some(why)) => Some(format!("the input is invalid: {why}")),
        (Some(output), None) => match (judge_output(host, prepared, &own.test, output)?, &own.claim) {
            (None, _) => unchecked("the task has no single output"),
            (Some(result), Claim::InvalidOutput(_)) => {
                result.verdict.is_pass().then(|| "the output is accepted".into())
            }
            (Some(result), _) => {
                let why = text::first_line(&result.message);
                result
                    .verdict
                    .is_failure()
                    .then(|| format!("the output is rejected: {why}").trim_end_matches([':', ' ']).into())
            }
        },
    })
}
