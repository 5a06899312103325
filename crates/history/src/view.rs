//! What `history` prints.

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_base::text;
use judge_base::units::Bytes;
use judge_model::Basis;
use judge_model::stored::{Number, SCHEMA};
use judge_view::json::print;
use judge_view::style::{FAINT, paint, safe, safe_lines};
use judge_view::summary::{at_least, out_of, points};
use judge_view::table::{Cell, Table};
use serde_json::{Value, json};

use crate::submission::{PastSubmission, ProblemStanding, ResultSummary, Via};

/// Without a problem, the list stops here.
const LATEST: usize = 20;

pub fn submissions(all: &[PastSubmission], standings: &[ProblemStanding], is_whole: bool) -> String {
    let shown = &all[..if is_whole { all.len() } else { all.len().min(LATEST) }];
    let mut text = table(shown);
    let solved = standings.iter().map(|own| &own.best.result).filter(|best| best.is_solved());
    let weakly = solved.clone().filter(|best| best.basis == Some(Basis::Samples)).count();
    let caveat = if weakly > 0 { format!(" ({weakly} on the samples only)") } else { String::new() };
    let (tried, made) = (text::count(standings.len(), "problem"), text::count(all.len(), "submission"));
    text += &format!("\nSolved {} of {tried}{caveat}, in {made}.\n", solved.count());
    if shown.len() < all.len() {
        text += &paint(FAINT, &format!("These are the latest {LATEST}; name a problem to see all of its own.\n"));
    }
    text
}

pub fn table(all: &[PastSubmission]) -> String {
    let mut table = Table::new([">No.", "When", "Problem", "Language", "Verdict", ">Score", ">Time", "Tests"]);
    for past in all {
        table.row([
            Cell::plain(past.id),
            Cell::plain(past.submitted.map_or("–".into(), when)),
            Cell::plain(&past.problem),
            Cell::plain(past.language.as_deref().unwrap_or("–")),
            past.result.verdict.map_or(Cell::plain(if past.is_waiting { "waiting" } else { "–" }), Cell::verdict),
            Cell::plain(score(&past.result)),
            Cell::plain(figures(&past.result)[0].as_deref().unwrap_or("–")),
            Cell::new(tests(past), FAINT),
        ]);
    }
    table.to_string()
}

pub fn source(name: &str, content: &[u8]) -> String {
    format!("\n{}\n{}\n", paint(FAINT, &safe(name)), safe_lines(&text::from_bytes(content)))
}

/// In the machine's own time zone.
pub fn when(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%F %R").to_string()
}

/// Names the time zone, for readers at other machines.
pub fn with_zone(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %R %Z").to_string()
}

pub fn score(result: &ResultSummary) -> String {
    match (result.score.filter(|_| !result.is_partial), result.max_score) {
        (Some(score), Some(most)) => at_least(out_of(score, most), result.is_unsure),
        (Some(score), None) => at_least(points(score), result.is_unsure),
        (None, _) => "–".into(),
    }
}

/// The most time and memory that a test took.
pub fn figures(result: &ResultSummary) -> [Option<String>; 2] {
    [
        result.cpu_ms.map(|ms| format!("{ms:.0} ms")),
        result.memory_kib.map(|kib| Bytes::from_kib(kib as u64).to_string()),
    ]
}

/// Which tests gave the result, in a word.
pub fn tests(past: &PastSubmission) -> &'static str {
    match past.result.basis {
        _ if past.via == Via::Import => "imported",
        _ if past.result.is_partial => "trial",
        Some(Basis::Samples) => "samples",
        Some(Basis::Generated) => "generated",
        Some(Basis::Authored) => "authored",
        None => "",
    }
}

pub fn history(all: &[PastSubmission], standings: &[ProblemStanding]) -> Result<()> {
    let submission = |past: &PastSubmission| {
        let ResultSummary { verdict, score, max_score, basis, is_partial, is_unsure, cpu_ms, memory_kib } = past.result;
        json!({
            "id": past.id, "problem": past.problem, "via": past.via, "submitted": past.submitted,
            "language": past.language, "waiting": past.is_waiting, "verdict": verdict, "score": score.map(Number),
            "max_score": max_score.map(Number), "basis": basis, "partial": is_partial, "cpu_ms": cpu_ms.map(Number),
            "memory_kib": memory_kib, "unsure": is_unsure,
        })
    };
    let problem = |ProblemStanding { best, tries }: &ProblemStanding| json!({ "problem": best.problem, "solved": best.result.is_solved(), "tries": tries, "best": submission(best) });
    print(&json!({
        "schema": SCHEMA,
        "submissions": Value::from_iter(all.iter().map(submission)),
        "problems": Value::from_iter(standings.iter().map(problem)),
    }))
}
