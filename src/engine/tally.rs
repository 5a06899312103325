//! The results of one entry. Tests run in parallel but are settled in order, and one that the
//! earlier ones make moot counts as skipped even if it ran: the report is the same for any `-j`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Request;
use crate::config::Language;
use crate::model::{TestResult, Verdict};
use crate::score::Relevance;

/// Past this many, a failure keeps its message but not its excerpts.
const FAILURES_IN_DETAIL: usize = 100;

pub struct Tally<'a> {
    entry: &'a Request,
    relevance: Relevance<'a>,
    pub language: Option<Arc<Language>>,
    pub refusal: Option<(Verdict, String)>,
    pub results: Vec<Option<TestResult>>,
    /// Results that wait for earlier ones, by position in the entry's order.
    early: BTreeMap<usize, TestResult>,
    dispatched: usize,
    settled: usize,
    failures: usize,
    is_broken: bool,
}

impl<'a> Tally<'a> {
    pub fn new(entry: &'a Request) -> Self {
        let problem = &entry.prepared.problem;
        Self {
            entry,
            relevance: Relevance::new(&problem.scoring, problem.tests.len()),
            language: None,
            refusal: None,
            results: vec![None; problem.tests.len()],
            early: BTreeMap::new(),
            dispatched: 0,
            settled: 0,
            failures: 0,
            is_broken: false,
        }
    }

    /// Once false, it stays false.
    pub fn wants(&self, position: usize) -> bool {
        self.refusal.is_none()
            && (self.entry.runs_all || (!self.is_broken && self.relevance.matters(self.entry.tests[position])))
    }

    pub fn dispatch(&mut self) -> Option<usize> {
        let position = (self.dispatched..self.entry.tests.len()).find(|&position| self.wants(position));
        self.dispatched = position.map_or(self.entry.tests.len(), |position| position + 1);
        position
    }

    pub fn receive(&mut self, position: usize, result: TestResult) {
        if position >= self.settled {
            self.early.insert(position, result);
        }
    }

    /// Settles all that can be, and returns how many tests that is.
    pub fn settle(&mut self) -> usize {
        let before = self.settled;
        while let Some(&test) = self.entry.tests.get(self.settled) {
            let result = match (self.early.remove(&self.settled), self.wants(self.settled)) {
                (_, false) => TestResult::default(),
                (None, true) => break,
                (Some(result), true) => self.record(test, result),
            };
            self.results[test] = Some(result);
            self.settled += 1;
        }
        self.settled - before
    }

    fn record(&mut self, test: usize, mut result: TestResult) -> TestResult {
        self.relevance.record(test, &result);
        self.is_broken |= result.verdict == Verdict::Je;
        self.failures += usize::from(result.verdict.is_failure());
        if self.failures > FAILURES_IN_DETAIL || (result.verdict == Verdict::Pc && self.settled > FAILURES_IN_DETAIL) {
            result.evidence = None;
        }
        result
    }

    pub fn is_complete(&self) -> bool {
        self.settled == self.entry.tests.len()
    }
}
