//! One submission's report, on a terminal.

use super::evidence::{
    Keep, block, {self},
};
use super::style::{
    FAINT, NEAR, STRONG, fitted, paint, safe, {self},
};
use super::table::{Cell, Table};
use super::{out_of, points};
use crate::model::{Report, TestResult, Usage, Verdict};
use crate::text;
use crate::units::Time;
use crate::workflow::explain::Explanation;

/// Past this many rows, only those that say something new are shown.
const MOST_ROWS: usize = 14;

/// `command` is the one that judged it, without any choice of tests.
pub fn report(report: &Report, command: &str, explanation: Option<&Explanation>) -> String {
    let limits = format!("{}, {}", Time(report.limits.time), report.limits.memory);
    let heading = [report.problem.name.as_str(), &report.submission, &report.language, &limits].map(safe);
    let mut parts =
        vec![format!("{} {}\n", paint(STRONG, &heading[0]), paint(FAINT, &format!("· {}", heading[1..].join(" · "))))];
    if !report.message.is_empty() {
        parts.push(block(&report.message, 30, Keep::Start));
    } else {
        parts.push(subtasks(report).to_string());
        parts.extend(other_failures(report));
    }

    let first_failure = report.deciding_test().filter(|(_, result)| result.verdict.is_failure());
    let broken = report.tests().find(|(_, result)| result.verdict == Verdict::Je);
    if let Some((test, result)) = broken.or(first_failure) {
        let name = globset::escape(&test.name);
        let flag = if name.starts_with('-') { "--test=" } else { "--test " };
        let rerun = safe(&format!("{command} {flag}{}", shlex::try_quote(&name).unwrap_or_default()));
        let mut text = evidence::failure(&format!("test {}", test.name), result, 8)
            + &format!("{} {rerun}\n", paint(FAINT, "Rerun:"));
        if explanation.is_none() && [Verdict::Wa, Verdict::Re, Verdict::Mle].contains(&result.verdict) {
            text += &paint(FAINT, "Add --explain to look for the line at fault.");
            text += "\n";
        }
        parts.push(text);
    }
    parts.extend(explanation.map(evidence::explanation));
    parts.push(total(report));
    parts.join("\n")
}

fn subtasks(report: &Report) -> Table {
    let mut table = Table::new(["Subtask", ">Points", "Verdict", ">Passed", ">Time", ">Memory", ""]);
    let mut is_listed = vec![false; report.results.len()];
    let chosen: Vec<_> = report
        .subtasks
        .iter()
        .filter(|subtask| subtask.tests.is_empty() || report.results_of(&subtask.tests).next().is_some())
        .collect();
    let is_collapsed = |verdict: Verdict| chosen.len() > MOST_ROWS && verdict == Verdict::Ac;
    for subtask in &chosen {
        subtask.tests.iter().for_each(|&test| is_listed[test] = true);
        let is_whole = report.results_of(&subtask.tests).count() == subtask.tests.len();
        let score = if is_whole && subtask.points > 0.0 { out_of(subtask.score, subtask.points) } else { "–".into() };
        let needs = (!subtask.blocked_by.is_empty() && !report.is_partial())
            .then(|| format!("needs {}", subtask.blocked_by.join(", ")));
        if !is_collapsed(subtask.verdict) {
            table.row(row(report, &subtask.name, score, is_whole.then_some(subtask.verdict), &subtask.tests, needs));
        }
    }
    let collapsed: Vec<_> = chosen.iter().filter(|subtask| is_collapsed(subtask.verdict)).collect();
    if !collapsed.is_empty() {
        let mut tests: Vec<usize> = collapsed.iter().flat_map(|subtask| &subtask.tests).copied().collect();
        tests.sort_unstable();
        tests.dedup();
        let score: f64 = collapsed.iter().map(|subtask| subtask.score).sum();
        table.row(row(report, &text::count(collapsed.len(), "subtask"), points(score), None, &tests, None));
    }
    let rest: Vec<usize> =
        (0..is_listed.len()).filter(|&test| !is_listed[test] && report.results[test].is_some()).collect();
    if !rest.is_empty() {
        let name = if rest.iter().all(|&test| report.problem.tests[test].is_sample) { "samples" } else { "unscored" };
        table.row(row(report, name, "–".into(), None, &rest, None));
    }
    table
}

/// Without a verdict, the row gets that of its tests.
fn row(
    report: &Report,
    name: &str,
    score: String,
    verdict: Option<Verdict>,
    tests: &[usize],
    needs: Option<String>,
) -> Vec<Cell> {
    let results: Vec<&TestResult> = report.results_of(tests).map(|(_, result)| result).collect();
    let verdicts = || results.iter().map(|result| result.verdict);
    let own = verdicts().find(|verdict| verdict.is_failure()).or(verdicts().find(|&verdict| verdict != Verdict::Ac));
    let passed = format!("{}/{}", verdicts().filter(|verdict| verdict.is_pass()).count(), results.len());
    let mut cells = vec![
        Cell::plain(name),
        Cell::plain(score),
        Cell::verdict(verdict.or(own).unwrap_or(Verdict::Ac)),
        Cell::plain(passed),
    ];
    cells.extend(figures(results.iter().copied()));
    let is_near = results.iter().any(|result| result.is_near_limit);
    let remarks = needs.into_iter().chain(is_near.then(|| "near the time limit".into())).chain(remark(&results));
    cells.push(Cell::new(fitted(&remarks.collect::<Vec<_>>().join("; "), 50), if is_near { NEAR } else { FAINT }));
    cells
}

/// The worst time and memory among tests.
pub(super) fn figures<'a>(results: impl Iterator<Item = &'a TestResult>) -> [Cell; 2] {
    match Usage::worst(results.filter_map(|result| result.usage)) {
        Some(Usage { cpu, memory, .. }) => [Cell::plain(Time(cpu)), Cell::plain(memory)],
        None => ["–"; 2].map(Cell::plain),
    }
}

/// What the jury said of the test that scored least, when all passed. Among equals, that with the
/// greatest figure in it, since that is the one that the score rests on.
pub(super) fn remark(results: &[&TestResult]) -> Option<String> {
    let least = results.iter().filter(|_| results.iter().all(|result| result.verdict.is_pass()));
    let least =
        least.min_by(|a, b| a.score.total_cmp(&b.score).then_with(|| text::natural_order(&b.message, &a.message)))?;
    Some(text::first_line(&least.message)).filter(|message| !message.is_empty())
}

/// A list of the failed tests, when `--all` or a summed subtask has turned up several.
fn other_failures(report: &Report) -> Option<String> {
    let failed: Vec<_> = report.tests().filter(|(_, result)| result.verdict.is_failure()).collect();
    let is_implied =
        failed.len() <= report.subtasks.len() && report.tests().any(|(_, result)| result.verdict == Verdict::Skip);
    if failed.len() < 2 || is_implied {
        return None;
    }
    let mut table = Table::new(["Test", "Verdict", ""]);
    for (test, result) in failed.iter().take(MOST_ROWS / 2) {
        table.row([
            Cell::plain(&test.name),
            Cell::verdict(result.verdict),
            Cell::new(fitted(&text::first_line(&result.message), 70), FAINT),
        ]);
    }
    let more =
        failed.len().checked_sub(MOST_ROWS / 2).filter(|&more| more > 0).map(|more| format!("… and {more} more\n"));
    Some(table.to_string() + &more.unwrap_or_default())
}

fn total(report: &Report) -> String {
    let verdict = paint(style::of(report.verdict), &format!("{} {}", report.verdict, report.verdict.in_words()));
    let extent = if report.is_partial() {
        format!("{} of {} run, so no score", report.tests().count(), text::count(report.results.len(), "test"))
    } else {
        let caveat = if report.problem.has_only_samples() { " on the samples only" } else { "" };
        paint(STRONG, &out_of(report.score, report.max_score())) + caveat
    };
    format!("{verdict}  {extent}\n")
}
