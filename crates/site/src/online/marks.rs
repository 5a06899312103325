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
    name: String,
    id: String,
    is_enrolled: bool,
    /// By column.
    reports: BTreeMap<usize, Report>,
}

impl RoundMarks {
    pub fn of(who: &Visitor, class: &Classroom, rounds: &[Round], submissions: &Submissions) -> Result<Self> {
        who.require_owner()?;
        let mut marks = Self { columns: Vec::new(), most: 0.0, rows: Vec::new(), unreadable: Vec::new() };
        let mut places = BTreeMap::new();
        for round in rounds {
            let Scoreboard { rows, unreadable } = Scoreboard::of(who, class, round, submissions)?;
            for row in rows {
                let place = *places.entry(row.key).or_insert(marks.rows.len());
                let (name, id, is_enrolled) = (row.name, row.id, row.is_enrolled);
                marks.rows.extend((place == marks.rows.len()).then(|| MarksRow {
                    name,
                    id,
                    is_enrolled,
                    reports: [].into(),
                }));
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

    /// The same table as `grade --marks` writes.
    pub fn table(&self) -> Result<Vec<u8>> {
        view::csv::marks(&self.as_marks())
    }

    /// The roster's file with the marks filled in, and what to know before it is uploaded.
    pub fn gradebook(&self, class: &Classroom, column: Option<&str>) -> Result<(Vec<u8>, Vec<GradebookWarning>)> {
        let filled = Gradebook::new(class.roster_sheet()?, "gradebook.csv".as_ref(), column)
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
