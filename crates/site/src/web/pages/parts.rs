//! What several pages show.

use judge_engine::build::mistakes_in;
use judge_history::submission::PastSubmission;
use judge_history::view;
use judge_model::Explanation;
use judge_view::style::safe;
use serde_json::{Value, json};

use crate::online::{Activity, Denial, InputOrAnswer, Upload};
use crate::web::visit::{Page, Visit, download, refused};

/// How many rows a page of a list has.
pub const ROWS: usize = 50;
/// How many of a problem's tests or programs are offered for correcting.
pub const MOST_BUTTONS: usize = 200;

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

/// Why a problem cannot be shown. The owner also gets the links to the parts that they can edit.
pub fn way_to_mend(visit: &Visit, problem: &str, error: anyhow::Error) -> Page {
    if !visit.is_owner() || matches!(error.downcast_ref(), Some(Denial::Missing(_))) {
        return Err(error.into());
    }
    refused(&error, visit.render("edit-base.html", json!({ "name": problem, "error": visit.wording(&error) })))
}

pub fn test_file(side: InputOrAnswer, content: Vec<u8>) -> Page {
    download(if let InputOrAnswer::Input = side { "input.txt" } else { "answer.txt" }, "text/plain", content)
}

/// The lines that the editor is to mark, each with its words.
pub fn compiler_marks(messages: &str) -> Value {
    let typed = mistakes_in(messages).filter(|own| Upload::may_be_typed(&own.file));
    Value::from_iter(typed.map(|own| json!([own.line, safe(&own.message)])))
}

pub fn crash_marks(Explanation { cause, frames, .. }: &Explanation) -> Value {
    let innermost = frames.iter().find(|own| Upload::may_be_typed(&own.file));
    Value::from_iter(innermost.map(|own| json!([own.line, cause])))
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
