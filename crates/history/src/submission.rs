//! What the history remembers of a submission, without its source and its report.

use jiff::Timestamp;
use judge_model::{Basis, Report, Verdict};
use serde::{Deserialize, Serialize};

/// The `student` of the submissions that the workspace's owner has made.
pub const OWNER: &str = "";

#[derive(Clone, Debug, Default)]
pub struct PastSubmission {
    pub id: i64,
    pub problem: String,
    pub student: String,
    pub via: Via,
    /// A backup may not say.
    pub submitted: Option<Timestamp>,
    pub language: Option<String>,
    /// It waits to be judged. If it was judged before, it keeps the old result until then.
    pub is_waiting: bool,
    pub result: ResultSummary,
}

impl PastSubmission {
    pub fn has_more_points_than(&self, other: &Self) -> bool {
        self.current_result().score > other.current_result().score
    }

    /// Whether it has a result that no longer counts, since it is to be judged again.
    pub fn is_stale(&self) -> bool {
        self.is_waiting && self.result.verdict.is_some()
    }

    /// The result, or an empty one while it waits to be judged.
    pub fn current_result(&self) -> ResultSummary {
        if self.is_waiting { ResultSummary::default() } else { self.result.clone() }
    }
}

/// How a submission came into the history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    #[default]
    Run,
    Site,
    /// Its result is the one that another judge gave.
    Import,
}

/// The main figures of a report. An imported submission may lack any of them.
#[derive(Clone, Debug, Default)]
pub struct ResultSummary {
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    pub basis: Option<Basis>,
    /// Tests were left out or the limits or the check were changed, so it solves nothing.
    pub is_partial: bool,
    /// The score may be too low, since a test may be at fault. A firm failure elsewhere may have given the verdict.
    pub is_unsure: bool,
    pub cpu_ms: Option<f64>,
    pub memory_kib: Option<i64>,
}

/// One person's best submission to one problem, and how many they have made, judge errors aside.
pub struct ProblemStanding {
    pub best: PastSubmission,
    pub tries: i64,
}

impl ResultSummary {
    pub fn of(report: &Report) -> Self {
        let (usage, is_broken) = (report.worst_usage(), report.has_judge_error());
        Self {
            verdict: Some(if is_broken { Verdict::Je } else { report.verdict }),
            score: (report.is_scored() && !is_broken).then_some(report.score),
            max_score: Some(report.max_score).filter(|most| most.is_finite()),
            basis: report.problem.as_ref().map(|problem| problem.basis),
            is_partial: report.is_partial(),
            is_unsure: report.is_unsure() && !is_broken,
            cpu_ms: usage.map(|usage| usage.cpu.as_micros() as f64 / 1e3),
            memory_kib: usage.map(|usage| usage.memory.kib() as i64),
        }
    }

    pub fn is_solved(&self) -> bool {
        self.verdict == Some(Verdict::Ac) && !self.is_partial
    }

    pub fn may_be_right(&self) -> bool {
        self.is_solved() || self.verdict == Some(Verdict::Unsure)
    }

    /// Higher is better: full marks on the strongest tests, and then the score. `None` for what does not count.
    pub fn rank(&self) -> Option<f64> {
        const ABOVE_ANY_SCORE: f64 = 1e15;
        let strength = match self.basis {
            Some(Basis::Samples) => 1.0,
            Some(Basis::Generated) => 2.0,
            Some(Basis::Authored) | None => 3.0,
        };
        // Where there is no maximum, one accepted program is better than another.
        let is_open_ended = self.score.is_some() && self.max_score.is_none();
        match self.verdict? {
            _ if self.is_partial => None,
            Verdict::Je => None,
            Verdict::Ac if !is_open_ended => Some(strength * ABOVE_ANY_SCORE),
            Verdict::Ce => Some(-1.0),
            // Of equal scores, one that may be too low is the better.
            _ if self.is_unsure => Some(self.score.unwrap_or(0.0).next_up()),
            _ => Some(self.score.unwrap_or(0.0)),
        }
    }
}
