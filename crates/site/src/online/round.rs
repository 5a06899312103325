//! A round: some problems, the times between which work on them counts, and how that work is scored.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use jiff::{SignedDuration, Timestamp};
use judge_history::store::{History, HistoryFilter, HistoryWindow, Whose};
use judge_history::submission::{OWNER, PastSubmission};
use serde::{Deserialize, Serialize};

use super::Denial;

const USUAL_PENALTY: u16 = 20;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    pub name: String,
    pub problems: Vec<String>,
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
    pub rule: ScoringRule,
    /// By ICPC's rules: the minutes for each rejected try at a problem that is solved later.
    pub penalty: u16,
    /// From then on, the students' scoreboard shows no more results.
    pub freeze: Option<Timestamp>,
    /// By student.
    pub extra_minutes: BTreeMap<String, u32>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoringRule {
    Points,
    Icpc,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Before,
    Open,
    Over,
}

/// A stretch of a round's time.
#[derive(Clone, Copy)]
pub enum RoundPart {
    Counted,
    AfterEnd,
}

impl Default for Round {
    fn default() -> Self {
        Self {
            name: String::new(),
            problems: Vec::new(),
            start: None,
            end: None,
            rule: ScoringRule::Points,
            penalty: USUAL_PENALTY,
            freeze: None,
            extra_minutes: BTreeMap::new(),
        }
    }
}

impl Round {
    pub fn numbered(number: usize) -> Self {
        Self { name: format!("Round {number}"), ..Self::default() }
    }

    pub fn check(&self) -> Result<()> {
        let is_in_order = |a: Option<Timestamp>, b: Option<Timestamp>| a.zip(b).is_none_or(|(a, b)| a < b);
        ensure!(!self.name.is_empty(), Denial::NoRoundName);
        ensure!(is_in_order(self.start, self.end), Denial::EndBeforeStart);
        ensure!(is_in_order(self.start, self.freeze) && is_in_order(self.freeze, self.end), Denial::FreezeOutside);
        Ok(())
    }

    pub fn has(&self, problem: &str) -> bool {
        self.problems.iter().any(|own| own == problem)
    }

    pub fn add(&mut self, problem: &str) {
        if !self.has(problem) {
            self.problems.push(problem.into());
        }
    }

    pub fn end_for(&self, student: &str) -> Option<Timestamp> {
        let extra = SignedDuration::from_mins(self.extra_minutes.get(student).map_or(0, |&own| own.into()));
        self.end?.checked_add(extra).ok()
    }

    pub fn period(&self, student: &str, now: Timestamp) -> Period {
        if !self.has_started(now) {
            Period::Before
        } else if self.end_for(student).is_some_and(|end| now >= end) {
            Period::Over
        } else {
            Period::Open
        }
    }

    pub fn has_started(&self, now: Timestamp) -> bool {
        self.start.is_some_and(|start| start <= now)
    }

    /// Marks are private, and a contest's standings are not.
    pub fn has_public_scoreboard(&self, now: Timestamp) -> bool {
        self.rule == ScoringRule::Icpc && self.has_started(now)
    }

    pub fn counts(&self, past: &PastSubmission) -> bool {
        self.has(&past.problem) && past.submitted.is_some_and(|time| self.period(&past.student, time) == Period::Open)
    }

    pub fn freezes(&self, past: &PastSubmission) -> bool {
        self.rule == ScoringRule::Icpc && self.freeze.is_some() && past.submitted >= self.freeze && self.counts(past)
    }

    /// Each student's are listed from the latest back.
    pub fn submissions(&self, part: RoundPart, history: &History) -> Result<Vec<PastSubmission>> {
        self.read(part, |filter| history.list(filter, 0, None), |own| own)
    }

    /// Reads what the students have submitted in a part of the round. Those with more time are read apart.
    pub fn read<T>(
        &self,
        part: RoundPart,
        read: impl Fn(HistoryFilter<'_>) -> Result<Vec<T>>,
        submission_of: fn(&T) -> &PastSubmission,
    ) -> Result<Vec<T>> {
        let filter = |whose, student| HistoryFilter { whose, problem: None, window: Some(self.window(part, student)) };
        let mut all = read(filter(Whose::Students, OWNER))?;
        all.retain(|own| !self.extra_minutes.contains_key(&submission_of(own).student));
        for student in self.extra_minutes.keys() {
            all.extend(read(filter(Whose::Only(student), student))?);
        }
        Ok(all)
    }

    fn window(&self, part: RoundPart, student: &str) -> HistoryWindow<'_> {
        let end = self.end_for(student);
        let (start, end) = match part {
            RoundPart::Counted => (self.start, end),
            // A window without a start is empty, as this one is for a round that never opens or never ends.
            RoundPart::AfterEnd => (self.start.and(end), None),
        };
        HistoryWindow { problems: &self.problems, start, end }
    }
}
