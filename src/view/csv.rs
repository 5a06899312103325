//! One row for each submission, in the form that spreadsheets open correctly.

use anyhow::Result;
use csv::{Terminator, WriterBuilder};

use super::grade::{SOME_TESTS, summary};
use crate::model::{Report, by_problem};
use crate::text;

pub fn table(reports: &[Report]) -> Result<Vec<u8>> {
    let problems = by_problem(reports);
    let columns: Vec<(&Report, usize)> =
        problems.iter().flat_map(|group| (0..group[0].subtasks.len()).map(|subtask| (group[0], subtask))).collect();
    let heading = |&(first, subtask): &(&Report, usize)| {
        // Without a word in front, a spreadsheet would read a subtask called `1-2` as a date.
        let prefix = first.problem_name().filter(|_| problems.len() > 1).unwrap_or("subtask");
        as_text(&format!("{prefix} {}", first.subtasks[subtask].name))
    };

    // Without a byte order mark, Excel reads the file in the system's own code page.
    let mut writer = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(text::BOM.to_vec());
    let leading = ["submission", "student", "problem", "language", "verdict"].map(String::from);
    writer.write_record(
        leading.into_iter().chain(columns.iter().map(heading)).chain(["total", "max", "message"].map(String::from)),
    )?;
    for report in reports {
        let (problem, language) =
            (report.problem_name().unwrap_or_default(), report.language.as_deref().unwrap_or_default());
        let leading =
            [&report.submission, report.student.name(), problem, language, &report.verdict.to_string()].map(as_text);
        let scores = problems.iter().flat_map(|group| {
            if group[0].is_for_same_problem(report) {
                report.subtasks.iter().map(|subtask| score_if(report.covers(subtask), subtask.score)).collect()
            } else {
                vec![String::new(); group[0].subtasks.len()]
            }
        });
        let most = Some(report.max_score).filter(|most| most.is_finite()).map(|most| most.to_string());
        writer.write_record(leading.into_iter().chain(scores).chain([
            score_if(!report.is_partial(), report.score),
            most.unwrap_or_default(),
            as_text(&if report.is_partial() { SOME_TESTS.into() } else { summary(report) }),
        ]))?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}

/// A score that leaves tests out must not reach a spreadsheet as if it were a mark.
fn score_if(is_whole: bool, score: f64) -> String {
    if is_whole { score.to_string() } else { String::new() }
}

/// A leading apostrophe keeps a spreadsheet from running what looks like a formula.
fn as_text(text: &str) -> String {
    let text = super::style::safe(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text
    }
}
