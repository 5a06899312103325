//! All the rounds of a class.

use std::collections::HashSet;

use jiff::Timestamp;
use judge_history::submission::OWNER;
use serde::{Deserialize, Serialize};

use super::{Denial, Period, Round};

/// There is at least one round. They are numbered from 1, and none is ever removed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Course {
    pub rounds: Vec<Round>,
}

impl Default for Course {
    fn default() -> Self {
        Self { rounds: vec![Round::numbered(1)] }
    }
}

impl Course {
    /// A round with its number. Without a number, it is the latest.
    pub fn round(&self, number: Option<usize>) -> Result<(usize, &Round), Denial> {
        let number = number.unwrap_or(self.rounds.len());
        self.numbered().find(|(own, _)| *own == number).ok_or(Denial::Missing("round"))
    }

    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (usize, &Round)> {
        self.rounds.iter().enumerate().map(|(place, round)| (place + 1, round))
    }

    /// The problems of the rounds that have started, from the latest round back. Students may see these.
    pub fn started_problems(&self, now: Timestamp) -> Vec<String> {
        self.problems_of(|round| round.has_started(now))
    }

    pub fn open_problems(&self, student: &str, now: Timestamp) -> Vec<String> {
        self.problems_of(|round| round.period(student, now) == Period::Open)
    }

    fn problems_of(&self, is_wanted: impl Fn(&Round) -> bool) -> Vec<String> {
        let mut seen = HashSet::new();
        let rounds = self.rounds.iter().rev().filter(|round| is_wanted(round));
        rounds.flat_map(|round| &round.problems).filter(|problem| seen.insert(*problem)).cloned().collect()
    }

    /// When students could first work on a problem.
    pub fn first_start(&self, problem: &str) -> Option<Timestamp> {
        self.rounds.iter().filter(|round| round.has(problem)).filter_map(|round| round.start).min()
    }

    /// Whether a student's work at that time comes after a round of its problem, and counts in no other.
    pub fn is_late(&self, student: &str, problem: &str, time: Timestamp) -> bool {
        let mut rounds = self.rounds.iter().filter(|round| round.has(problem)).map(|round| round.period(student, time));
        student != OWNER && rounds.clone().any(|own| own == Period::Over) && !rounds.any(|own| own == Period::Open)
    }

    pub fn open_rounds(&self, student: &str, now: Timestamp) -> Vec<&Round> {
        self.rounds.iter().filter(|round| round.period(student, now) == Period::Open).collect()
    }

    /// What a visitor should keep an eye on: the open rounds, or else the next to start, or else the last to have ended.
    pub fn current(&self, student: &str, now: Timestamp) -> Vec<&Round> {
        let those = |period| self.rounds.iter().filter(move |round| round.period(student, now) == period);
        let next = those(Period::Before).min_by_key(|round| round.start.unwrap_or(Timestamp::MAX));
        let open = self.open_rounds(student, now);
        if open.is_empty() { Vec::from_iter(next.or(those(Period::Over).max_by_key(|round| round.end))) } else { open }
    }
}
