//! What `regen`, `verify` and `stress` have found, on a terminal.

use std::path::Path;

use super::evidence::{self, Keep, block};
use super::grade::summary;
use super::out_of;
use super::style::{BAD, FAINT, GOOD, STRONG, paint, safe, safe_lines};
use super::table::{Cell, Table};
use crate::model::TestResult;
use crate::setter::regen::Regenerated;
use crate::setter::verify::Verification;
use crate::units::Bytes;
use crate::{files, text};

const MOST_LISTED: usize = 20;

pub fn regenerated(regenerated: &Regenerated, is_written: bool) -> String {
    let Regenerated { problem, changes, unchanged, disputed, .. } = regenerated;
    let [new, old] = if is_written { ["created", "changed"] } else { ["missing", "differs"] };
    let lines = changes
        .iter()
        .map(|change| format!("{} {}", if change.is_new { new } else { old }, files::shown(&change.path)));
    let outcome = match (changes.len(), is_written) {
        (0, _) => format!("{} up to date", text::count(*unchanged, "file")),
        (count, true) => format!("{} written, {unchanged} unchanged", text::count(count, "file")),
        (count, false) => format!("{} out of date, {unchanged} up to date", text::count(count, "file")),
    };
    let lines: Vec<String> = disputed.iter().cloned().chain(lines).collect();
    format!("{}: {outcome}\n{}", paint(STRONG, &safe(problem)), block(&lines.join("\n"), MOST_LISTED, Keep::Start))
}

pub fn verification(verification: &Verification) -> String {
    let mut table = Table::new(["", "Solution", ">Score", "Verdict", ">Time", ""]);
    for (report, unmet) in &verification.solutions {
        let (mark, why) = match unmet.first() {
            _ if report.has_judge_error() => (Cell::new("error", BAD), summary(report)),
            Some(_) if report.verdict.is_failure() => {
                (Cell::new("FAIL", BAD), format!("{} ({})", unmet.join("; "), summary(report)))
            }
            Some(_) => (Cell::new("FAIL", BAD), unmet.join("; ")),
            None => (Cell::new("ok", GOOD), String::new()),
        };
        let [time, _] = super::run::figures(report.results.iter().flatten());
        let score = Cell::plain(out_of(report.score, report.max_score()));
        table.row([
            mark,
            Cell::plain(&report.submission),
            score,
            Cell::verdict(report.verdict),
            time,
            Cell::plain(why),
        ]);
    }
    let inputs = match (verification.validated, verification.invalid.len()) {
        (None, _) => "inputs not validated".into(),
        (Some(count), 0) => format!("{} valid", text::count(count, "input")),
        (Some(_), count) => paint(BAD, &format!("{} failed", text::count(count, "validation"))),
    };
    let solutions = &verification.solutions;
    let agreeing = solutions.iter().filter(|(report, unmet)| unmet.is_empty() && !report.has_judge_error()).count();
    let heading = format!(
        "{}: {inputs}; {agreeing} of {} as declared\n",
        paint(STRONG, &safe(&verification.problem)),
        text::count(solutions.len(), "solution")
    );
    heading
        + &block(&verification.invalid.join("\n"), MOST_LISTED, Keep::Start)
        + &if solutions.is_empty() { String::new() } else { table.to_string() }
}

pub struct Counterexample<'a> {
    pub seed: u64,
    pub result: &'a TestResult,
    pub generated_size: Bytes,
    pub size: Bytes,
    pub input: &'a Path,
    pub saved_as: Option<&'a str>,
}

pub fn counterexample(found: &Counterexample<'_>) -> String {
    let Counterexample { seed, generated_size, size, .. } = *found;
    let shrunk =
        if size < generated_size { format!(", shrunk from {generated_size} to {size}") } else { String::new() };
    let saved = found.saved_as.map_or_else(
        || paint(FAINT, "Add --save to make it one of the problem's tests."),
        |name| format!("Saved as test {}", safe(name)),
    );
    let failure = evidence::failure(&format!("the input of seed {seed}{shrunk}"), found.result, 24);
    format!("{failure}{} {}\n{saved}\n", paint(FAINT, "Input file:"), safe_lines(&files::shown(found.input)))
}
