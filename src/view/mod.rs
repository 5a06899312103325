//! Everything that the user sees, as functions of the model. No other part of the judge prints.

pub mod csv;
mod diff;
pub mod doctor;
mod evidence;
pub mod findings;
pub mod grade;
pub mod history;
pub mod html;
pub mod import;
pub mod json;
pub mod latex;
pub mod listing;
mod markdown;
pub mod progress;
pub mod run;
pub mod statement;
pub mod style;
mod table;
pub mod trial;
pub mod verification;

use std::collections::BTreeSet;
use std::io;
use std::io::Write;

use anyhow::{Context, Result};

use self::style::{BAD, NEAR, paint, safe_lines};
use crate::model::{Basis, Report, Verdict};

/// What stands for the name of a problem above the files that have none.
const UNMATCHED: &str = "Unmatched files";

pub const ONLY_SAMPLES: &str = "it has only samples: passing them is not full marks";

/// Results go to standard output. It is not an error if the reader has gone, as `head` does.
pub fn print(text: &str) -> Result<()> {
    unless_closed(anstream::stdout().write_all(text.as_bytes()))
}

/// Prints a line of results that may hold untrusted text.
pub fn say(text: &str) -> Result<()> {
    print(&(safe_lines(text) + "\n"))
}

pub fn warn(message: &str) {
    let _ = writeln!(anstream::stderr(), "{} {}", paint(NEAR, "warning:"), safe_lines(message));
}

pub fn error(message: &str) {
    let _ = writeln!(anstream::stderr(), "{} {}", paint(BAD, "error:"), safe_lines(message));
}

/// The faults of the judge or the problem that some reports hold, each once.
pub fn judge_errors<'a>(reports: impl IntoIterator<Item = &'a Report>) -> BTreeSet<String> {
    let fault = |report: &Report| match report.results().find(|(_, result)| result.verdict == Verdict::Je) {
        Some((test, result)) => {
            Some(format!("{}: test {}: {}", report.problem_name().unwrap_or(UNMATCHED), test.name, result.message))
        }
        None => report.error.clone().filter(|_| report.verdict == Verdict::Je),
    };
    reports.into_iter().filter_map(fault).collect()
}

/// Tells the user something that is not a result, on standard error.
pub fn remark(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", paint(style::FAINT, &safe_lines(message)));
}

/// Prints a view on standard error, where standard output belongs to the user's program.
pub fn eprint(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn clear_screen() {
    if io::IsTerminal::is_terminal(&io::stdout()) {
        let _ = write!(io::stdout(), "\x1b[H\x1b[2J").and_then(|()| io::stdout().flush());
    }
}

fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the results"),
    }
}

/// A problem's notes for where they are listed. Programs were written against the one on samples before there was a basis.
fn notes(notes: &[String], basis: Basis) -> Vec<String> {
    notes.iter().cloned().chain((basis == Basis::Samples).then(|| ONLY_SAMPLES.into())).collect()
}

fn notes_of(report: &Report) -> Vec<String> {
    report.problem.as_ref().map_or(Vec::new(), |problem| notes(&problem.notes, problem.basis))
}

/// What to say beside a score, if the tests are not a setter's.
pub fn caveat(report: &Report) -> Option<&'static str> {
    let has = |is_sample: bool| report.tests.iter().any(|test| test.is_sample == is_sample);
    match report.problem.as_ref()?.basis {
        Basis::Samples if has(true) && has(false) => Some("on the samples only, and tests of your own"),
        Basis::Samples => Some("on the samples only"),
        Basis::Generated => Some("on generated tests"),
        Basis::Authored => None,
    }
}

/// A score as people write it: `18`, `12.5`.
pub fn points(value: f64) -> String {
    if value.is_finite() { format!("{}", (value * 100.0).round() / 100.0 + 0.0) } else { "∞".into() }
}

fn out_of(score: f64, most: f64) -> String {
    // Rounding must not turn a near miss into full marks.
    let shown = if score < most && points(score) == points(most) { score.to_string() } else { points(score) };
    format!("{shown}/{}", points(most))
}
