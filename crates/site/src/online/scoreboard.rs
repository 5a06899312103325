//! Each student's result for each problem of a round, and their rank.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use judge_history::store::History;
use judge_history::submission::{PastSubmission, ProblemStanding};
use judge_model::Verdict;

use super::round::RoundPart;
use super::{Classroom, Denial, Round, ScoringRule, Submissions, Visitor};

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
    /// The best of those that came too late to count. Only the teacher gets it.
    pub late: Option<PastSubmission>,
    /// How many tries a student's scoreboard leaves out, because of the freeze.
    pub frozen: i64,
    /// By ICPC's rules: the minute of the round in which it was first solved, and the rejected tries before that.
    pub solved_in: Option<i64>,
    pub rejected: i64,
}

/// By student, and then by problem.
type Cells = BTreeMap<String, HashMap<String, ScoreboardCell>>;

/// Points or solved problems, and then the penalty in minutes.
#[derive(Clone, Copy)]
pub struct RoundTotal(pub f64, pub i64);

impl RoundTotal {
    /// The better comes first.
    pub fn order(self, other: Self) -> Ordering {
        other.0.total_cmp(&self.0).then(self.1.cmp(&other.1))
    }
}

impl ScoreboardRow {
    pub fn total(&self, round: &Round) -> RoundTotal {
        let part = |cell: &ScoreboardCell| match round.rule {
            ScoringRule::Points => Some((cell.standing.as_ref()?.best.current_result().score?, 0)),
            ScoringRule::Icpc => Some((1.0, cell.solved_in? + cell.rejected * i64::from(round.penalty))),
        };
        self.cells.iter().filter_map(part).fold(RoundTotal(0.0, 0), |sum, own| RoundTotal(sum.0 + own.0, sum.1 + own.1))
    }
}

impl Scoreboard {
    pub fn of(who: &Visitor, class: &Classroom, round: &Round, submissions: &Submissions) -> Result<Self> {
        ensure!(who.is_owner() || round.has_public_scoreboard(Timestamp::now()), Denial::NotTheTeacher);
        let read = |history: &History| cells(history, round, who.is_owner());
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

fn cells(history: &History, round: &Round, is_for_teacher: bool) -> Result<Cells> {
    let standings = |part| round.read(part, |filter| history.standings(filter), |own| &own.best);
    let (part, mut cells) = (if is_for_teacher { RoundPart::Counted } else { RoundPart::BeforeFreeze }, Cells::new());
    for standing in standings(part)? {
        let cell = cell_of(&mut cells, &standing.best);
        cell.standing = Some(standing);
    }
    if round.rule == ScoringRule::Icpc {
        // Each student's are listed from the latest back.
        for past in round.read(part, |filter| history.list(filter, 0, None), |own| own)?.iter().rev() {
            cell_of(&mut cells, past).note_try(past, round);
        }
    }
    if !is_for_teacher {
        standings(RoundPart::Frozen)?.iter().for_each(|own| cell_of(&mut cells, &own.best).frozen = own.tries);
        return Ok(cells);
    }
    for past in round.read(part, |filter| history.unsettled(filter), |own| own)? {
        let cell = cell_of(&mut cells, &past);
        cell.unsettled = Some(past).filter(|_| !cell.is_final());
    }
    for ProblemStanding { best, .. } in standings(RoundPart::Late)? {
        let cell = cell_of(&mut cells, &best);
        cell.late = Some(best);
    }
    Ok(cells)
}

fn cell_of<'a>(cells: &'a mut Cells, past: &PastSubmission) -> &'a mut ScoreboardCell {
    cells.entry(past.student.clone()).or_default().entry(past.problem.clone()).or_default()
}

impl ScoreboardCell {
    /// Whether no other submission could give more.
    fn is_final(&self) -> bool {
        let best = self.standing.as_ref().map(|own| own.best.current_result());
        best.is_some_and(|best| best.is_solved() && best.max_score.is_some())
    }

    /// Only a firm failure of a program that compiles costs a penalty.
    fn note_try(&mut self, past: &PastSubmission, round: &Round) {
        let result = past.current_result();
        match result.verdict {
            _ if self.solved_in.is_some() => {}
            None | Some(Verdict::Ce | Verdict::Je | Verdict::Unsure) => {}
            _ if result.is_solved() => {
                self.solved_in =
                    past.submitted.zip(round.start).map(|(time, start)| time.duration_since(start).as_mins());
            }
            _ => self.rejected += 1,
        }
    }
}
