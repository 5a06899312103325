//! Each student's result for each problem of a round, and their rank.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use judge_history::store::History;
use judge_history::submission::{PastSubmission, ProblemStanding};
use serde::Serialize;

use super::icpc::IcpcTries;
use super::round::RoundPart;
use super::{Classroom, Course, Denial, Round, ScoringRule, Submissions, Visitor};

pub struct Scoreboard {
    /// In the roster's order, and then those who have left it.
    pub rows: Vec<ScoreboardRow>,
    /// The problems that cannot be read, so that nobody knows whether their results are stale.
    pub unreadable: Vec<String>,
}

pub struct ScoreboardRow {
    pub key: String,
    pub name: String,
    pub id: String,
    pub is_enrolled: bool,
    /// One for each problem of the round.
    pub cells: Vec<ScoreboardCell>,
}

#[derive(Default)]
pub struct ScoreboardCell {
    pub standing: Option<ProblemStanding>,
    /// A submission without a firm result yet, which might deserve more than the best.
    pub unsettled: Option<PastSubmission>,
    /// The best of those that came too late to count, unless the marks are full without it. Only the teacher gets it.
    pub late: Option<PastSubmission>,
    /// How many tries a student's scoreboard leaves out, because of the freeze.
    pub frozen: i64,
    pub icpc: IcpcTries,
}

/// By student, and then by problem.
type ScoreboardCells = BTreeMap<String, HashMap<String, ScoreboardCell>>;

#[derive(Clone, Copy, Default, Serialize)]
pub struct RoundTotal {
    /// Points, or solved problems.
    score: f64,
    /// In minutes.
    penalty: i64,
}

impl RoundTotal {
    /// The better comes first.
    pub fn order(self, other: Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.penalty.cmp(&other.penalty))
    }
}

impl ScoreboardRow {
    pub fn total(&self, round: &Round) -> RoundTotal {
        let part = |cell: &ScoreboardCell| match round.rule {
            ScoringRule::Points => Some((cell.standing.as_ref()?.best.current_result().score?, 0)),
            ScoringRule::Icpc => Some((1.0, cell.icpc.penalty(round)?)),
        };
        let add = |sum: RoundTotal, (score, penalty): (f64, i64)| RoundTotal {
            score: sum.score + score,
            penalty: sum.penalty + penalty,
        };
        self.cells.iter().filter_map(part).fold(RoundTotal::default(), add)
    }
}

impl Scoreboard {
    pub fn of(who: &Visitor, class: &Classroom, round: &Round, submissions: &Submissions) -> Result<Self> {
        ensure!(who.is_owner() || round.has_public_scoreboard(Timestamp::now()), Denial::NotTheTeacher);
        let (course, cells_of) = (class.course(), if who.is_owner() { teachers_cells } else { students_cells });
        let read = |history: &History| cells_of(history, &course, round);
        let (mut cells, unreadable) = submissions.judge.read_current(&round.problems, read)?;
        let row = |key: &str, [name, id]: [&str; 2], is_enrolled, mut own: HashMap<String, ScoreboardCell>| {
            let cells = round.problems.iter().map(|problem| own.remove(problem).unwrap_or_default()).collect();
            ScoreboardRow { key: key.into(), name: name.into(), id: id.into(), is_enrolled, cells }
        };
        let mut rows = Vec::new();
        for own in class.enrolled() {
            rows.push(row(own.key(), [&own.name, &own.id], true, cells.remove(own.key()).unwrap_or_default()));
        }
        rows.extend(cells.into_iter().filter(|_| who.is_owner()).map(|(key, own)| row(&key, [&key, ""], false, own)));
        Ok(Self { rows, unreadable })
    }
}

/// Rounds can share a submission, so one that any of them has frozen stays hidden.
fn students_cells(history: &History, course: &Course, round: &Round) -> Result<ScoreboardCells> {
    let mut cells = ScoreboardCells::new();
    for past in round.submissions(RoundPart::Counted, history)?.into_iter().rev() {
        let cell = cell_of(&mut cells, &past);
        if course.rounds.iter().any(|own| own.freezes(&past)) {
            cell.frozen += 1;
        } else if past.is_waiting && cell.icpc.solved_in.is_none() {
            cell.unsettled = Some(past);
        } else {
            cell.icpc.note(&past, round);
        }
    }
    Ok(cells)
}

fn teachers_cells(history: &History, course: &Course, round: &Round) -> Result<ScoreboardCells> {
    let mut cells = ScoreboardCells::new();
    for standing in round.read(RoundPart::Counted, |filter| history.standings(filter), |own| &own.best)? {
        let cell = cell_of(&mut cells, &standing.best);
        cell.standing = Some(standing);
    }
    if round.rule == ScoringRule::Icpc {
        for past in round.submissions(RoundPart::Counted, history)?.iter().rev() {
            cell_of(&mut cells, past).icpc.note(past, round);
        }
    }
    for past in round.read(RoundPart::Counted, |filter| history.unsettled(filter), |own| own)? {
        let cell = cell_of(&mut cells, &past);
        cell.unsettled = Some(past).filter(|_| !cell.is_final());
    }
    let is_late =
        |past: &PastSubmission| past.submitted.is_some_and(|time| course.is_late(&past.student, &past.problem, time));
    for past in round.submissions(RoundPart::AfterEnd, history)?.into_iter().filter(is_late) {
        cell_of(&mut cells, &past).note_late(past);
    }
    Ok(cells)
}

fn cell_of<'a>(cells: &'a mut ScoreboardCells, past: &PastSubmission) -> &'a mut ScoreboardCell {
    cells.entry(past.student.clone()).or_default().entry(past.problem.clone()).or_default()
}

impl ScoreboardCell {
    /// Whether no other submission could give more.
    fn is_final(&self) -> bool {
        let best = self.standing.as_ref().map(|own| own.best.current_result());
        best.is_some_and(|best| best.is_solved() && best.max_score.is_some())
    }

    fn note_late(&mut self, past: PastSubmission) {
        let is_best = self.late.as_ref().is_none_or(|best| past.has_more_points_than(best));
        if is_best && !self.is_final() {
            self.late = Some(past);
        }
    }
}
