//! Each student's best result for each problem of the assignment, as a table and as a file of marks.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use judge_class::marks::{Attendance, Marks, StudentMarks};
use judge_class::roster::owners::StudentFlag;
use judge_class::view;
use judge_history::store::{History, HistoryFilter, Whose};
use judge_history::submission::{PastSubmission, ProblemStanding};
use judge_model::{Report, Verdict};

use super::{Classroom, Submissions, Visitor};

pub struct Scoreboard {
    pub problems: Vec<String>,
    /// In the roster's order, and then those who have left it.
    pub rows: Vec<ScoreboardRow>,
    /// How many of the students' submissions are for other problems or other times.
    pub uncounted: i64,
    /// The problems that cannot be read, so that nobody knows whether their results are stale.
    pub unreadable: Vec<String>,
}

pub struct ScoreboardRow {
    pub key: String,
    pub name: String,
    pub id: String,
    pub is_enrolled: bool,
    pub cells: Vec<Option<ScoreboardCell>>,
}

pub struct ScoreboardCell {
    pub standing: ProblemStanding,
    /// A submission without a firm result yet, which might deserve more than the best.
    pub unsettled: Option<PastSubmission>,
}

impl ScoreboardRow {
    pub fn total(&self) -> f64 {
        let scores = self.cells.iter().flatten().filter_map(|cell| cell.standing.best.current_result().score);
        scores.fold(0.0, |total, score| total + score)
    }
}

impl Scoreboard {
    pub fn of(who: &Visitor, class: &Classroom, submissions: &Submissions) -> Result<Self> {
        who.require_owner()?;
        let assignment = class.assignment();
        let (all, counted) = (HistoryFilter::of(Whose::Students), assignment.counted(None));
        let read = |history: &History| {
            let uncounted = history.count(all)? - history.count(counted)?;
            Ok((history.standings(counted)?, history.unsettled(counted)?, uncounted))
        };
        let ((standings, unsettled, uncounted), unreadable) = submissions.judge.read_current(None, read)?;
        let pair = |past: &PastSubmission| (past.student.clone(), past.problem.clone());
        let mut unsettled: HashMap<_, _> = unsettled.into_iter().map(|past| (pair(&past), past)).collect();
        let mut cells: BTreeMap<String, HashMap<String, ScoreboardCell>> = BTreeMap::new();
        for standing in standings {
            let (best, (student, problem)) = (&standing.best, pair(&standing.best));
            let is_final = best.result.is_solved() && best.result.max_score.is_some() && !best.is_waiting;
            let unsettled = unsettled.remove(&pair(best)).filter(|_| !is_final);
            cells.entry(student).or_default().insert(problem, ScoreboardCell { standing, unsettled });
        }
        let row = |key: &str, [name, id]: [&str; 2], is_enrolled, mut own: HashMap<String, ScoreboardCell>| {
            let cells = assignment.problems.iter().map(|problem| own.remove(problem)).collect();
            ScoreboardRow { key: key.into(), name: name.into(), id: id.into(), is_enrolled, cells }
        };
        let enrolled = class.enrolled();
        let enrolled = enrolled
            .iter()
            .map(|own| row(own.key(), [&own.name, &own.id], true, cells.remove(own.key()).unwrap_or_default()));
        let mut rows = Vec::from_iter(enrolled);
        rows.extend(cells.into_iter().map(|(key, own)| row(&key, [&key, ""], false, own)));
        Ok(Self { problems: assignment.problems, rows, uncounted, unreadable })
    }

    /// The same table as `grade --marks` writes.
    pub fn marks(&self, submissions: &Submissions) -> Result<Vec<u8>> {
        let Self { problems, rows, unreadable, .. } = self;
        let report = |cell: &Option<ScoreboardCell>| cell.as_ref().map(|cell| cell.report(submissions)).transpose();
        let reports = rows.iter().map(|row| row.cells.iter().map(report).collect());
        let reports: Vec<Vec<Option<Report>>> = reports.collect::<Result<_>>()?;
        let students = rows.iter().zip(&reports).map(|(row, own)| StudentMarks {
            name: &row.name,
            id: &row.id,
            attendance: match own.iter().flatten().next() {
                None => Attendance::Absent,
                Some(_) if row.is_enrolled => Attendance::Present,
                Some(_) => Attendance::Unknown,
            },
            counted: own.iter().map(Option::as_ref).collect(),
            reports: own.iter().flatten().collect(),
            flags: unreadable.iter().cloned().map(StudentFlag::UnreadableProblem).collect(),
        });
        // If a problem cannot be read, the file has no maximum.
        let package = |name| submissions.problems.package(&Visitor::owner(), name);
        let maximum = |name| package(name).map_or(f64::NAN, |own| own.problem.scoring.max_score());
        view::csv::marks(&Marks {
            problems: problems.iter().map(String::as_str).collect(),
            most: problems.iter().map(String::as_str).map(maximum).sum(),
            students: students.collect(),
        })
    }
}

impl ScoreboardCell {
    /// The report that gives the mark. While a result is awaited, this is a judge error that says so.
    fn report(&self, submissions: &Submissions) -> Result<Report> {
        let past @ PastSubmission { id, is_waiting, .. } = self.unsettled.as_ref().unwrap_or(&self.standing.best);
        let report = submissions.history.with(|history| history.report(*id))?.filter(|_| !is_waiting);
        let reason = if past.is_stale() {
            format!("the result of submission {id} is stale, and it is being judged again")
        } else {
            format!("submission {id} is still to be judged")
        };
        Ok(report.unwrap_or_else(|| {
            Report::bare(String::new(), Verdict::Je, reason, submissions.problems.engine.host.sandbox)
        }))
    }
}
