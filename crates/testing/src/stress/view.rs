//! What `stress` has found, on a terminal and as JSON.

use anyhow::Result;
use judge_base::units::Time;
use judge_base::{paths, text};
use judge_model::stored::{SCHEMA, UnsureJson};
use judge_model::{Usage, Verdict};
use judge_view::evidence;
use judge_view::json::print;
use judge_view::style::{FAINT, paint, safe};
use serde_json::json;

use super::outcome::{Counterexample, StressOutcome};

/// A broken run prints nothing here, since it is an error.
pub fn terminal(outcome: &StressOutcome) -> String {
    let Counterexample { seed, generated_size, size, result, input_file, saved_as, question } = match outcome {
        StressOutcome::Passed { runs, speed: None } => {
            return format!("No failure in {}.\n", text::count(*runs, "run"));
        }
        StressOutcome::Passed { runs, speed: Some(Usage { cpu, memory, .. }) } => {
            let caveat = "No output was checked, since there is no solution to trust; pass one with --against FILE.";
            let runs = text::count(*runs, "large input");
            return format!("Fast enough on {runs}: at most {} and {memory}.\n{}\n", Time(*cpu), paint(FAINT, caveat));
        }
        StressOutcome::Broken { .. } => return String::new(),
        StressOutcome::Failed(counterexample) => counterexample,
    };
    let shrunk =
        if size < generated_size { format!(", shrunk from {generated_size} to {size}") } else { String::new() };
    let failure = evidence::test(&format!("the input of seed {seed}{shrunk}"), result, false);
    let next = match (saved_as, question) {
        (Some(name), None) => format!("Saved as test {}\n", safe(name)),
        (Some(name), Some(_)) => {
            format!("Saved as test {}. Delete it if it is wrong, since a run trusts it.\n", safe(name))
        }
        (None, Some(question)) => evidence::how_to_settle(result, question),
        (None, None) => paint(FAINT, "Add --save to make it one of the problem's tests.") + "\n",
    };
    format!("{failure}{} {}\n{next}", paint(FAINT, "Input file:"), safe(&paths::shown(input_file)))
}

pub fn json(outcome: &StressOutcome) -> Result<()> {
    print(&match outcome {
        StressOutcome::Passed { runs, speed } => json!({
            "schema": SCHEMA, "found": false, "verdict": Verdict::Ac, "seed": null, "input_file": null, "runs": runs,
            "speed_only": speed.is_some(),
        }),
        StressOutcome::Broken { seed, error, input_file } => json!({
            "schema": SCHEMA, "found": false, "verdict": Verdict::Je, "seed": seed,
            "input_file": text::from_os(input_file), "message": error,
        }),
        StressOutcome::Failed(Counterexample { seed, result, input_file, saved_as, question, .. }) => json!({
            "schema": SCHEMA, "found": true, "verdict": result.verdict, "seed": seed,
            "input_file": text::from_os(input_file), "message": result.message, "saved_as": saved_as,
            "unsure": result.unsure.as_deref().map(UnsureJson::from), "question": question,
        }),
    })
}
