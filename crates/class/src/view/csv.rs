//! Results in the form that spreadsheets open correctly.

use anyhow::Result;
use csv::{Terminator, Writer, WriterBuilder};
use judge_base::text;
use judge_model::{Report, SubtaskResult, Verdict};
use judge_view::style;
use judge_view::summary::{SOME_TESTS, file_names, summary};

use super::checks::{self, CHECK};
use crate::marks::{Attendance, Marks, by_problem};
use crate::roster::Roster;
use crate::roster::owners::StudentFlag;

/// A row for each submission.
pub fn table(reports: &[Report], roster: Option<&Roster>) -> Result<Vec<u8>> {
    let owners = roster.map(|roster| roster.owners(reports)).unwrap_or_default();
    let problems = by_problem(reports);
    let columns: Vec<(&Report, usize)> =
        problems.iter().flat_map(|group| (0..group[0].subtasks.len()).map(|subtask| (group[0], subtask))).collect();
    let heading = |&(first, subtask): &(&Report, usize)| {
        // Without a word in front, a spreadsheet would read a subtask called `1-2` as a date.
        let prefix = first.problem_name().filter(|_| problems.len() > 1).unwrap_or("subtask");
        as_text(&format!("{prefix} {}", first.subtasks[subtask].name))
    };

    let mut writer = new_writer();
    let leading = ["submission", "student", "problem", "language", "verdict"].map(String::from);
    writer.write_record(
        leading.into_iter().chain(columns.iter().map(heading)).chain(["total", "max", "message"].map(String::from)),
    )?;
    for (index, report) in reports.iter().enumerate() {
        let (problem, language) =
            (report.problem_name().unwrap_or_default(), report.submission.language.as_deref().unwrap_or_default());
        let leading =
            [&report.submission.name, &report.submission.student.name, problem, language, &report.verdict.to_string()]
                .map(as_text);
        let scores = problems.iter().flat_map(|group| {
            if !group[0].is_for_same_problem(report) {
                return vec![String::new(); group[0].subtasks.len()];
            }
            let is_known = |own: &SubtaskResult| report.covers(own) && !own.is_unsure() && !report.is_stale();
            report.subtasks.iter().map(|own| score_if(is_known(own), own.score)).collect()
        });
        let most = Some(report.max_score).filter(|most| most.is_finite()).map(|most| most.to_string());
        writer.write_record(leading.into_iter().chain(scores).chain([
            score_if(!report.is_partial() && !report.is_unsure() && !report.is_stale(), report.score),
            most.unwrap_or_default(),
            as_text(&message(report, owners.get(index).and_then(|owner| owner.flag.as_ref()))),
        ]))?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}

/// A row for each student.
pub fn marks(marks: &Marks<'_>) -> Result<Vec<u8>> {
    let mut writer = new_writer();
    let (first, last) = (["id", "student"], ["total", "max", "status", "late", "check", "files"]);
    let problems = marks.problems.iter().map(|name| {
        let is_taken = first.iter().chain(&last).any(|own| own.eq_ignore_ascii_case(name));
        if is_taken { format!("problem {name}") } else { as_text(name) }
    });
    writer.write_record(first.map(String::from).into_iter().chain(problems).chain(last.map(String::from)))?;
    // Sums of decimals would otherwise show their last binary digit.
    let number =
        |mark: Option<f64>| mark.map(|mark| ((mark * 1e9).round() / 1e9 + 0.0).to_string()).unwrap_or_default();
    for student in &marks.students {
        let counted = || student.counted.iter().flatten();
        let unjudged = || counted().filter(|own| (own.has_judge_error() || own.is_partial()) && !own.is_stale());
        let status = match student.attendance {
            Attendance::Absent => "absent",
            Attendance::Unknown => "unknown",
            _ if unjudged().next().is_some() || counted().any(|report| report.is_stale()) => "not judged",
            _ if student.mark().is_none() => "unsure",
            _ if student.reports.iter().all(|report| report.verdict == Verdict::Skip) => "nothing handed in",
            Attendance::Present => "judged",
        };
        let flags = checks::of_student(student, marks).into_iter().map(|line| line.text);
        let check = Vec::from_iter(flags.chain(unjudged().map(|report| message(report, None)))).join("; ");
        let files =
            Vec::from_iter(counted().map(|report| file_names(report)).filter(|names| !names.is_empty())).join("; ");
        let scores = student.counted.iter().map(|report| number(report.and_then(Report::mark)));
        let sums = [student.mark(), Some(marks.most).filter(|most| most.is_finite())].map(number);
        let words = [status, if student.is_late() { "late" } else { "" }, &check, &files].map(as_text);
        writer
            .write_record([student.id, student.name].map(as_text).into_iter().chain(scores).chain(sums).chain(words))?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}

/// Without a byte order mark, Excel reads a file in the system's own code page.
fn new_writer() -> Writer<Vec<u8>> {
    WriterBuilder::new().terminator(Terminator::CRLF).from_writer(text::BOM.to_vec())
}

fn message(report: &Report, student_flag: Option<&StudentFlag>) -> String {
    let flags = student_flag.map(ToString::to_string).into_iter().chain(report.flags().iter().map(ToString::to_string));
    let mut parts = Vec::from_iter(flags.map(|flag| format!("{CHECK}: {flag}")));
    parts.extend(report.is_late().then(|| "late".into()));
    if report.is_partial() {
        parts.push(SOME_TESTS.into());
    } else if !report.submission.hand_in.as_ref().is_some_and(|own| own.is_refused) {
        parts.extend(Some(summary(report)).filter(|summary| !summary.is_empty()));
    }
    parts.join("; ")
}

/// A score that leaves tests out, or is unsure, must not reach a spreadsheet as if it were a mark.
fn score_if(is_whole: bool, score: f64) -> String {
    if is_whole { score.to_string() } else { String::new() }
}

/// A leading apostrophe keeps a spreadsheet from running what looks like a formula.
pub(super) fn as_text(text: &str) -> String {
    let text = style::safe(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text
    }
}
