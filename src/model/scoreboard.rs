//! Many reports, arranged by problem and by student.

use std::collections::HashMap;

use super::{Report, Verdict};
use crate::text;

pub struct Scoreboard {
    pub problems: Vec<String>,
    /// From the highest total to the lowest.
    pub standings: Vec<Standing>,
}

pub struct Standing {
    pub student: String,
    /// For each problem, the score and verdict of the student's best submission.
    pub best: Vec<Option<(f64, Verdict)>>,
}

/// The reports of each problem, in the order in which the problems first appear. Unmatched files come last.
pub fn by_problem(reports: &[Report]) -> Vec<Vec<&Report>> {
    let mut groups: Vec<Vec<&Report>> = Vec::new();
    for report in reports {
        match groups.iter_mut().find(|group| group[0].is_for_same_problem(report)) {
            Some(group) => group.push(report),
            None => groups.push(vec![report]),
        }
    }
    groups.sort_by_key(|group| group[0].problem.is_none());
    groups
}

impl Report {
    /// Whether two reports can share a table: their problems have the same name, and are scored alike.
    pub fn is_for_same_problem(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|report| report.subtasks.iter().map(|subtask| (&subtask.name, subtask.points)));
        let [this, that] =
            [self, other].map(|report| report.problem.as_ref().map(|problem| (&problem.name, problem.namesake)));
        this == that && ours.eq(theirs)
    }
}

impl Scoreboard {
    /// `None` unless some reports come from students' folders.
    pub fn new(reports: &[Report]) -> Option<Self> {
        let groups = by_problem(reports).into_iter();
        let mut problems: Vec<_> = groups.filter_map(|group| Some((group[0].problem_name()?, group))).collect();
        problems.sort_by(|(a, _), (b, _)| text::natural_order(a, b));

        let students = reports.iter().filter_map(|report| report.student.folder());
        let mut rows: HashMap<&str, Vec<Option<(f64, Verdict)>>> =
            students.map(|student| (student, vec![None; problems.len()])).collect();
        for (column, (_, group)) in problems.iter().enumerate() {
            for report in group {
                if let Some(row) = report.student.folder().and_then(|student| rows.get_mut(student))
                    && row[column].is_none_or(|(best, _)| report.score >= best)
                {
                    row[column] = Some((report.score, report.verdict));
                }
            }
        }
        let mut standings: Vec<Standing> =
            rows.into_iter().map(|(student, best)| Standing { student: student.into(), best }).collect();
        standings
            .sort_by(|a, b| b.total().total_cmp(&a.total()).then_with(|| text::natural_order(&a.student, &b.student)));
        let problems = problems.into_iter().map(|(name, _)| name.into()).collect();
        (!standings.is_empty()).then_some(Self { problems, standings })
    }
}

impl Standing {
    pub fn total(&self) -> f64 {
        self.best.iter().flatten().fold(0.0, |total, (score, _)| total + score)
    }
}
