//! Which tests can still change a score, given the results so far.

use crate::model::{AfterFailure, Fold, Group, Member, Scoring, TestResult, Verdict};

/// A group, and a position among its members.
type Seat = (u32, u32);

pub struct Relevance<'a> {
    scoring: &'a Scoring,
    test_seats: Vec<Vec<Seat>>,
    group_seats: Vec<Option<Seat>>,
    /// For each group, the groups that require it.
    dependents: Vec<Vec<usize>>,
    /// For each group, how many of its first members can still matter.
    open: Vec<u32>,
    is_imperfect: Vec<bool>,
}

impl<'a> Relevance<'a> {
    pub fn new(scoring: &'a Scoring, tests: usize) -> Self {
        let groups = scoring.groups.len();
        let mut relevance = Self {
            scoring,
            test_seats: vec![Vec::new(); tests],
            group_seats: vec![None; groups],
            dependents: vec![Vec::new(); groups],
            open: vec![u32::MAX; groups],
            is_imperfect: vec![false; groups],
        };
        for (index, group) in (0..).zip(&scoring.groups) {
            for (position, member) in (0..).zip(&group.members) {
                match *member {
                    Member::Test { test, .. } => relevance.test_seats[test].push((index, position)),
                    Member::Group(child) => relevance.group_seats[child] = Some((index, position)),
                }
            }
            group.requires.iter().for_each(|&required| relevance.dependents[required].push(index as usize));
        }
        relevance
    }

    /// A test in no group always matters: it is there to be shown.
    pub fn matters(&self, test: usize) -> bool {
        let seats = &self.test_seats[test];
        seats.is_empty() || seats.iter().any(|&seat| self.is_open(seat))
    }

    pub fn record(&mut self, test: usize, result: &TestResult) {
        for seat in self.test_seats[test].clone() {
            if result.verdict != Verdict::Ac {
                self.spoil(seat.0 as usize);
            }
            if result.verdict.is_failure() {
                self.fail(seat);
            }
        }
    }

    fn is_open(&self, (group, position): Seat) -> bool {
        position < self.open[group as usize] && self.group_seats[group as usize].is_none_or(|seat| self.is_open(seat))
    }

    /// A group that cannot be perfect takes with it those that require it.
    fn spoil(&mut self, group: usize) {
        if std::mem::replace(&mut self.is_imperfect[group], true) {
            return;
        }
        if let Some((parent, _)) = self.group_seats[group] {
            self.spoil(parent as usize);
        }
        for dependent in self.dependents[group].clone() {
            self.open[dependent] = 0;
            self.spoil(dependent);
        }
    }

    fn fail(&mut self, (index, position): Seat) {
        let group = &self.scoring.groups[index as usize];
        let open = &mut self.open[index as usize];
        match group.after_failure {
            AfterFailure::Stop => *open = (*open).min(position + 1),
            AfterFailure::Skip if is_sunk_by(group, position) => *open = 0,
            AfterFailure::Skip | AfterFailure::Continue => {}
        }
        let may_forgive =
            group.ruling.accepts_always || group.ruling.accepts_if_any || matches!(group.fold, Fold::Program(..));
        if let Some(seat) = self.group_seats[index as usize].filter(|_| !may_forgive) {
            self.fail(seat);
        }
    }
}

/// Whether the failure of this member leaves the group with nothing.
fn is_sunk_by(group: &Group, position: u32) -> bool {
    let scores_nothing = matches!(group.members[position as usize], Member::Test { consolation: 0.0, .. });
    match group.fold {
        Fold::AllOrNothing => true,
        Fold::Min | Fold::Product | Fold::Threshold(_) => scores_nothing,
        Fold::Sum | Fold::Max | Fold::Mean | Fold::Program(..) => false,
    }
}
