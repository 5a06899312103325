//! What several pages show.

use judge_history::submission::PastSubmission;
use judge_history::view;
use serde_json::{Value, json};

use crate::online::Activity;
use crate::web::visit::Visit;

/// How many rows a page of a list has.
pub const ROWS: usize = 50;

/// A submission, as lists show it.
pub fn summary(visit: &Visit, past: &PastSubmission) -> Value {
    let result = past.current_result();
    json!({
        "id": past.id, "problem": past.problem, "language": past.language, "is_waiting": past.is_waiting,
        "when": past.submitted.map(view::when), "is_stale": past.is_stale(), "verdict": result.verdict,
        "in_words": result.verdict.map(|own| own.in_words()), "score": view::score(&result),
        "figures": view::figures(&result), "tests": view::tests(past),
        "is_late": past.submitted.is_some_and(|time| visit.is_late(&past.student, &past.problem, time)),
    })
}

/// How far some work has come. Without an activity, it waits.
pub fn progress(activity: Option<&Activity>, queue_length: usize) -> Value {
    /// Only this many of the latest verdicts are drawn.
    const DRAWN: usize = 200;
    match activity {
        Some(own @ Activity { verdicts, .. }) => {
            let drawn = &verdicts[verdicts.len().saturating_sub(DRAWN)..];
            json!({ "title": own.in_words(), "verdicts": drawn })
        }
        None => json!({ "title": format!("Waiting, in a queue of {}…", queue_length.max(1)), "verdicts": [] }),
    }
}
