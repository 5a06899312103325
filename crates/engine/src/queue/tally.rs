//! The results of one request.
//!
//! Tests run in parallel, but their results are accepted in order. A test that the earlier ones make
//! pointless counts as skipped even if it ran, so the report is the same for any number of workers.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_model::{Problem, TestResult, Verdict};

use crate::score::Relevance;

/// Past this many, a failure keeps its message but not its evidence.
const FAILURES_IN_DETAIL: usize = 100;
/// The same for unsure failures. They do not end a run, and must leave room for a firm one.
const UNSURE_IN_DETAIL: usize = 5;

/// A *position* is an index into `order`, and a *test* is an index into the problem's tests.
#[derive(Default)]
pub struct Tally {
    problem: Arc<Problem>,
    order: Vec<usize>,
    runs_all: bool,
    /// Whether every result keeps its evidence.
    pub keeps_evidence: bool,
    relevance: Relevance,
    /// For each test of the problem.
    results: Vec<Option<TestResult>>,
    /// Results that wait for earlier ones, by position.
    early: BTreeMap<usize, TestResult>,
    /// How many positions have been handed to workers, and how many have their final result.
    dispatched: usize,
    settled: usize,
    failures: usize,
    unsure: usize,
    has_unsure_timeout: bool,
    has_judge_error: bool,
    has_failed_sample: bool,
    is_refused: bool,
}

impl Tally {
    pub fn new(problem: Arc<Problem>, order: Vec<usize>, runs_all: bool) -> Self {
        let count = problem.tests.len();
        let relevance = Relevance::new(&problem.scoring, count);
        Self { problem, order, runs_all, relevance, results: vec![None; count], ..Self::default() }
    }

    pub fn tests(&self) -> usize {
        self.order.len()
    }

    /// Whether a test's result still matters. Once false, it stays false.
    pub fn wants(&self, position: usize) -> bool {
        let test = self.order[position];
        // A failing sample is the easiest failure to look into, so samples run until one fails.
        let is_wanted_sample = || self.problem.tests[test].is_sample && !self.has_failed_sample;
        let matters = || !self.has_judge_error && (self.relevance.matters(test) || is_wanted_sample());
        !self.is_refused && (self.runs_all || (matters() && !self.would_time_out_unsure(test)))
    }

    /// A second timeout that is unsure would take as long as the first, and say nothing new.
    fn would_time_out_unsure(&self, test: usize) -> bool {
        let Problem { tests, grounds, .. } = &*self.problem;
        self.has_unsure_timeout
            && tests[test]
                .support
                .as_ref()
                .is_some_and(|support| !grounds.doubts(support, &TestResult::new(Verdict::Tle, "")).is_empty())
    }

    /// Whether there is a test to hand to a worker. Those that no longer matter are passed over.
    pub fn has_next(&mut self) -> bool {
        while self.dispatched < self.order.len() && !self.wants(self.dispatched) {
            self.dispatched += 1;
        }
        self.dispatched < self.order.len()
    }

    /// Hands out the test that [`Self::has_next`] found: its position, and its number in the problem.
    pub fn dispatch(&mut self) -> (usize, usize) {
        self.dispatched += 1;
        (self.dispatched - 1, self.order[self.dispatched - 1])
    }

    /// The submission was not built, so all its tests are skipped.
    pub fn refuse(&mut self) {
        self.is_refused = true;
    }

    pub fn receive(&mut self, position: usize, result: TestResult) {
        if position >= self.settled {
            self.early.insert(position, result);
        }
    }

    /// Makes results final, in order, up to the first that is still awaited. Calls `on_settled` with each and its
    /// test's name.
    pub fn settle(&mut self, mut on_settled: impl FnMut(&str, &TestResult)) {
        while let Some(&test) = self.order.get(self.settled) {
            let result = match (self.early.remove(&self.settled), self.wants(self.settled)) {
                (_, false) => TestResult::default(),
                (None, true) => break,
                (Some(result), true) => self.record(test, result),
            };
            self.settled += 1;
            on_settled(&self.problem.tests[test].name, self.results[test].insert(result));
        }
    }

    fn record(&mut self, test: usize, mut result: TestResult) -> TestResult {
        if !result.is_undecided() {
            self.relevance.record(&self.problem.scoring, test, &result);
            self.has_judge_error |= result.verdict == Verdict::Je;
            self.has_failed_sample |= self.problem.tests[test].is_sample && result.verdict.is_failure();
        }
        let is_late_failure = if result.verdict == Verdict::Unsure {
            self.has_unsure_timeout |= result.apparent_verdict() == Verdict::Tle;
            self.unsure += 1;
            self.unsure > UNSURE_IN_DETAIL && !self.problem.tests[test].is_sample
        } else {
            self.failures += usize::from(result.verdict.is_failure());
            self.failures > FAILURES_IN_DETAIL
        };
        let is_late_credit = result.verdict == Verdict::Pc && self.settled > FAILURES_IN_DETAIL;
        if !self.keeps_evidence && (is_late_failure || is_late_credit) {
            result.evidence = None;
        }
        result
    }

    pub fn is_complete(&self) -> bool {
        self.settled == self.order.len()
    }

    /// A result for each test of the problem; `None` for those that were not asked for.
    pub fn into_results(self) -> Vec<Option<TestResult>> {
        self.results
    }
}
