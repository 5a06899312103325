//! One row for each submission, in the form that spreadsheets open correctly.

use anyhow::Result;
use csv::{Terminator, WriterBuilder};

use super::grade::{by_problem, summary};
use crate::model::Report;
use crate::{encoding, paths};

pub fn table(reports: &[Report]) -> Result<Vec<u8>> {
    let problems = by_problem(reports);
    let columns: Vec<(&Report, usize)> =
        problems.iter().flat_map(|group| (0..group[0].subtasks.len()).map(|subtask| (group[0], subtask))).collect();
    let heading = |&(first, subtask): &(&Report, usize)| {
        // With a word in front, no name turns into a date.
        let prefix = if problems.len() > 1 { &first.problem.name } else { "subtask" };
        as_text(&format!("{prefix} {}", first.subtasks[subtask].name))
    };

    // Without the mark, Excel reads the file in the system's own code page.
    let mut writer = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(encoding::BOM.to_vec());
    let leading = ["submission", "student", "problem", "language", "verdict"].map(String::from);
    writer.write_record(
        leading.into_iter().chain(columns.iter().map(heading)).chain(["total", "max", "message"].map(String::from)),
    )?;
    for report in reports {
        let student = report.student.clone().unwrap_or_else(|| paths::stem(report.submission.as_ref()));
        let leading =
            [&report.submission, &student, &report.problem.name, &report.language, &report.verdict.to_string()]
                .map(|text| as_text(text));
        let scores = columns.iter().map(|&(first, subtask)| {
            if std::sync::Arc::ptr_eq(&first.problem, &report.problem) {
                report.subtasks[subtask].score.to_string()
            } else {
                String::new()
            }
        });
        let most = Some(report.max_score()).filter(|most| most.is_finite()).map(|most| most.to_string());
        writer.write_record(leading.into_iter().chain(scores).chain([
            report.score.to_string(),
            most.unwrap_or_default(),
            as_text(&summary(report)),
        ]))?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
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
