//! The marks of some rounds, as a table and as the course site's gradebook.

use std::collections::BTreeMap;

use anyhow::Result;
use judge_class::marks::{Attendance, Marks, StudentMarks};
use judge_class::roster::owners::StudentFlag;
use judge_class::view;
use judge_class::view::gradebook::{Gradebook, GradebookWarning, SeveralColumns};
use judge_history::submission::PastSubmission;
use judge_model::{Report, Verdict};

use super::{Classroom, Denial, Round, Scoreboard, ScoreboardCell, Submissions, Visitor};

pub struct RoundMarks {
    /// A problem that is in several rounds has the round's name in front.
    columns: Vec<String>,
    /// NaN if a problem cannot be read.
    most: f64,
    /// In the roster's order, and then those who have left it.
    rows: Vec<MarksRow>,
    unreadable: Vec<String>,
}

struct MarksRow {
    key: String,
    name: String,
    id: String,
    is_enrolled: bool,
    has_late_work: bool,
    /// By column.
    reports: BTreeMap<usize, Report>,
}

impl RoundMarks {
    pub fn of(who: &Visitor, class: &Classroom, rounds: &[&Round], submissions: &Submissions) -> Result<Self> {
        who.require_owner()?;
        let new_row = |key: &str, name: &str, id: &str, is_enrolled| {
            let (key, name, id) = (key.into(), name.into(), id.into());
            MarksRow { key, name, id, is_enrolled, has_late_work: false, reports: BTreeMap::new() }
        };
        let rows = Vec::from_iter(class.enrolled().iter().map(|own| new_row(own.key(), &own.name, &own.id, true)));
        let mut places: BTreeMap<String, usize> = rows.iter().map(|own| own.key.clone()).zip(0..).collect();
        let mut marks = Self { columns: Vec::new(), most: 0.0, rows, unreadable: Vec::new() };
        for round in rounds {
            let Scoreboard { rows, unreadable } = Scoreboard::of(who, class, round, submissions)?;
            for row in rows {
                let place = *places.entry(row.key.clone()).or_insert_with(|| {
                    marks.rows.push(new_row(&row.key, &row.name, &row.id, false));
                    marks.rows.len() - 1
                });
                marks.rows[place].has_late_work |= row.cells.iter().any(|cell| cell.late.is_some());
                for (column, cell) in (marks.columns.len()..).zip(&row.cells) {
                    marks.rows[place].reports.extend(report(cell, submissions)?.map(|own| (column, own)));
                }
            }
            for problem in &round.problems {
                let is_repeated = rounds.iter().filter(|other| other.has(problem)).count() > 1;
                marks.columns.push(if is_repeated { format!("{}: {problem}", round.name) } else { problem.clone() });
                marks.most +=
                    submissions.problems.package(who, problem).map_or(f64::NAN, |own| own.problem.scoring.max_score());
            }
            marks.unreadable.extend(unreadable);
        }
        Ok(marks)
    }

    pub fn late_students(&self) -> Vec<&str> {
        self.rows.iter().filter(|row| row.has_late_work).map(|row| &*row.name).collect()
    }

    /// The same table as `grade --marks` writes.
    pub fn table(&self) -> Result<Vec<u8>> {
        view::csv::marks(&self.as_marks())
    }

    /// The roster's file with the marks filled in, and what to know before it is uploaded.
    pub fn gradebook(&self, class: &Classroom, column: Option<&str>) -> Result<(Vec<u8>, Vec<GradebookWarning>)> {
        let keys = self.rows.iter().filter(|row| row.is_enrolled).map(|row| &*row.key);
        let filled = Gradebook::new(class.roster_sheet(keys)?, &class.file.with_extension("csv"), column)
            .and_then(|book| book.filled(&self.as_marks()));
        let denial = |error: anyhow::Error| match error.downcast::<SeveralColumns>() {
            Ok(several) => Denial::WhichColumn(several.columns),
            Err(other) => Denial::NoGradebook(other),
        };
        Ok(filled.map_err(denial)?)
    }

    fn as_marks(&self) -> Marks<'_> {
        let students = self.rows.iter().map(|row| StudentMarks {
            name: &row.name,
            id: &row.id,
            attendance: match row.is_enrolled {
                _ if row.reports.is_empty() => Attendance::Absent,
                true => Attendance::Present,
                false => Attendance::Unknown,
            },
            counted: (0..self.columns.len()).map(|column| row.reports.get(&column)).collect(),
            reports: row.reports.values().collect(),
            has_late_work: row.has_late_work,
            flags: self.unreadable.iter().cloned().map(StudentFlag::UnreadableProblem).collect(),
        });
        Marks {
            problems: self.columns.iter().map(String::as_str).collect(),
            most: self.most,
            students: students.collect(),
        }
    }
}

/// The report that gives a cell's mark. While a result is awaited, this is a judge error that says so.
fn report(cell: &ScoreboardCell, submissions: &Submissions) -> Result<Option<Report>> {
    let Some(standing) = &cell.standing else { return Ok(None) };
    let past @ PastSubmission { id, is_waiting, .. } = cell.unsettled.as_ref().unwrap_or(&standing.best);
    let report = submissions.history.with(|history| history.report(*id))?.filter(|_| !is_waiting);
    let reason = if past.is_stale() {
        format!("the result of submission {id} is stale, and it is being judged again")
    } else {
        format!("submission {id} is still to be judged")
    };
    Ok(report
        .or_else(|| Some(Report::bare(String::new(), Verdict::Je, reason, submissions.problems.engine.host.sandbox))))
}
