//! Many submissions: a table for each problem, and a scoreboard of students.

use std::sync::Arc;

use serde::Serialize;

use super::run::{figures, remark};
use super::style::{
    FAINT, STRONG, fitted, paint, safe, {self},
};
use super::table::{Cell, Table};
use super::{out_of, points};
use crate::model::{Report, Verdict};
use crate::text;

#[derive(Serialize)]
pub struct Scoreboard {
    pub problems: Vec<String>,
    /// From the highest total to the lowest.
    pub standings: Vec<Standing>,
}

#[derive(Serialize)]
pub struct Standing {
    pub student: String,
    /// For each problem, the score and verdict of the student's best submission.
    pub best: Vec<Option<(f64, Verdict)>>,
    #[serde(serialize_with = "super::json::number")]
    pub total: f64,
}

/// The reports of each problem, in the order in which the problems first appear.
pub fn by_problem(reports: &[Report]) -> Vec<Vec<&Report>> {
    let mut groups: Vec<Vec<&Report>> = Vec::new();
    for report in reports {
        match groups.iter_mut().find(|group| Arc::ptr_eq(&group[0].problem, &report.problem)) {
            Some(group) => group.push(report),
            None => groups.push(vec![report]),
        }
    }
    // Files that belong to no problem come last.
    groups.sort_by_key(|group| group[0].problem.name.is_empty());
    groups
}

pub fn scoreboard(reports: &[Report]) -> Option<Scoreboard> {
    let mut problems = by_problem(reports);
    problems.retain(|group| !group[0].problem.name.is_empty());
    problems.sort_by(|a, b| text::natural_order(&a[0].problem.name, &b[0].problem.name));
    let mut students: Vec<&String> = reports.iter().filter_map(|report| report.student.as_ref()).collect();
    students.sort_by(|a, b| text::natural_order(a, b));
    students.dedup();
    let standing = |student: &String| {
        let best = problems.iter().map(|group| {
            let own = group.iter().filter(|report| report.student.as_ref() == Some(student));
            own.max_by(|a, b| a.score.total_cmp(&b.score)).map(|report| (report.score, report.verdict))
        });
        let best: Vec<_> = best.collect();
        Standing {
            student: student.clone(),
            total: best.iter().flatten().fold(0.0, |total, (score, _)| total + score),
            best,
        }
    };
    let mut standings: Vec<Standing> = students.into_iter().map(standing).collect();
    standings.sort_by(|a, b| b.total.total_cmp(&a.total));
    (!standings.is_empty()).then(|| Scoreboard {
        problems: problems.iter().map(|group| group[0].problem.name.clone()).collect(),
        standings,
    })
}

pub fn tables(reports: &[Report]) -> String {
    let board = scoreboard(reports).map(|board| {
        let mut table = Table::new(
            ["Student".into()]
                .into_iter()
                .chain(board.problems.iter().map(|name| format!(">{name}")))
                .chain([">Total".into()]),
        );
        for standing in board.standings {
            let cells = standing.best.iter().map(|best| {
                best.map_or(Cell::new("–", FAINT), |(score, verdict)| Cell::new(points(score), style::of(verdict)))
            });
            table.row(
                [Cell::plain(&standing.student)]
                    .into_iter()
                    .chain(cells)
                    .chain([Cell::new(points(standing.total), STRONG)]),
            );
        }
        format!("{}\n{table}", paint(STRONG, "Scoreboard"))
    });
    by_problem(reports).iter().map(|group| problem_table(group)).chain(board).collect::<Vec<_>>().join("\n")
}

fn problem_table(reports: &[&Report]) -> String {
    let first = reports[0];
    let subtasks = if first.subtasks.len() > 1 { &first.subtasks[..] } else { &[] };
    let headings = subtasks.iter().map(|subtask| format!(">{}", subtask.name));
    let mut table = Table::new(
        ["Submission".into()]
            .into_iter()
            .chain(headings)
            .chain([">Total", "Verdict", ">Time", ">Memory", ""].map(String::from)),
    );
    for report in reports {
        let mut cells = vec![Cell::plain(&report.submission)];
        cells.extend(report.subtasks.iter().take(subtasks.len()).map(|subtask| {
            let text = if subtask.score > 0.0 {
                points(subtask.score)
            } else if subtask.verdict == Verdict::Skip {
                "–".into()
            } else {
                subtask.verdict.to_string()
            };
            Cell::new(text, style::of(subtask.verdict))
        }));
        cells.extend([Cell::new(out_of(report.score, report.max_score()), STRONG), Cell::verdict(report.verdict)]);
        cells.extend(figures(report.results.iter().flatten()));
        cells.push(Cell::new(fitted(&summary(report), 48), FAINT));
        table.row(cells);
    }
    let name = if first.problem.name.is_empty() { "Unmatched files" } else { &first.problem.name };
    format!("{} {}\n{table}", paint(STRONG, &safe(name)), paint(FAINT, &safe(&first.problem.title)))
        .replacen(" \n", "\n", 1)
}

/// Why a submission got its verdict, in a line.
pub fn summary(report: &Report) -> String {
    let cause = report.message.find("undefined reference").map(|start| &report.message[start..]);
    let error = cause.or(report.message.lines().find(|line| line.to_lowercase().contains("error")));
    let own = report.message.strip_prefix(&format!("{}: ", report.submission));
    match report.deciding_test().filter(|(_, result)| result.verdict.is_failure()) {
        _ if !report.message.is_empty() => text::first_line(own.or(error).unwrap_or(&report.message)),
        Some((test, result)) => format!("{}: {}", test.name, text::first_line(&result.message)),
        None if report.problem.has_only_samples() => "on the samples only".into(),
        None => remark(&report.results.iter().flatten().collect::<Vec<_>>()).unwrap_or_default(),
    }
}
