//! What each free worker should do next. Nothing here waits, or runs a program.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_base::units::Bytes;
use judge_model::{RequestId, TestResult};

use super::tally::Tally;
use crate::host::{Cancellation, Capacity};

/// A piece of work for one worker.
pub struct Step {
    pub id: RequestId,
    pub kind: StepKind,
    memory: Bytes,
}

pub enum StepKind {
    Build,
    /// The cancellation stops the run if its result ceases to matter.
    Test {
        position: usize,
        test: usize,
        cancellation: Cancellation,
    },
}

/// A request in the schedule. `W` is whatever the caller needs to do its steps.
pub struct Scheduled<W> {
    pub work: W,
    pub tally: Tally,
    pub cancellation: Cancellation,
    /// What one of its steps may use.
    memory: Bytes,
    is_built: bool,
    /// The tests that are running, by position.
    in_flight: Vec<(usize, Cancellation)>,
    /// How long its tests have kept workers busy.
    time_taken: Duration,
}

pub struct Schedule<W> {
    capacity: Capacity,
    /// Both are in the order of arrival.
    queued: BTreeMap<RequestId, Scheduled<W>>,
    started: BTreeMap<RequestId, Scheduled<W>>,
    /// What the steps that are under way may use together.
    memory_in_use: Bytes,
}

impl<W> Schedule<W> {
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, queued: BTreeMap::new(), started: BTreeMap::new(), memory_in_use: Bytes(0) }
    }

    pub fn add(&mut self, id: RequestId, work: W, tally: Tally, cancellation: Cancellation, memory: Bytes) {
        let (is_built, in_flight, time_taken) = Default::default();
        self.queued.insert(id, Scheduled { work, tally, cancellation, memory, is_built, in_flight, time_taken });
    }

    /// How many workers the requests that are here could keep busy.
    pub fn useful_workers(&self) -> usize {
        let requests = self.started.values().chain(self.queued.values()).take(self.capacity.workers);
        requests.map(|request| request.tally.tests().max(1)).sum::<usize>().min(self.capacity.workers)
    }

    /// In order of preference: a test of a request that has none running, the next build, and a further
    /// test of the request that has fewest running. That comes last because an earlier test may make it pointless.
    /// With each second that its tests have taken, a request falls behind the quicker ones and the new ones.
    pub fn next(&mut self) -> Option<Step> {
        let ready = self.started.iter_mut().filter_map(|(id, request)| {
            let place = (request.in_flight.len(), request.time_taken.as_secs());
            (request.is_built && request.tally.has_next()).then_some((place, *id))
        });
        let testable = ready.min().filter(|&(place, _)| place == (0, 0) || self.queued.is_empty());
        let (id, request) = match testable {
            Some((_, id)) => (id, self.started.get_mut(&id)?),
            None => self.queued.iter_mut().next().map(|(id, request)| (*id, request))?,
        };

        // If this step does not fit in memory yet, all wait. Were smaller steps to go first, it might never get its
        // turn.
        let memory = request.memory;
        if self.memory_in_use.0 > 0 && self.capacity.memory.is_some_and(|most| self.memory_in_use + memory > most) {
            return None;
        }
        self.memory_in_use.0 += memory.0;
        let kind = if request.is_built {
            let ((position, test), cancellation) = (request.tally.dispatch(), request.cancellation.child());
            request.in_flight.push((position, cancellation.clone()));
            StepKind::Test { position, test, cancellation }
        } else {
            self.started.extend(self.queued.pop_first());
            StepKind::Build
        };
        Some(Step { id, kind, memory })
    }

    /// Frees the memory of a step that has ended, however it ended.
    pub fn release(&mut self, step: &Step) {
        self.memory_in_use.0 -= step.memory.0;
    }

    /// `None` if the request has ended meanwhile.
    pub fn get(&mut self, id: RequestId) -> Option<&mut Scheduled<W>> {
        self.started.get_mut(&id)
    }

    pub fn remove(&mut self, id: RequestId) -> Option<Scheduled<W>> {
        self.started.remove(&id).or_else(|| self.queued.remove(&id))
    }

    pub fn remove_all(&mut self) -> Vec<Scheduled<W>> {
        std::mem::take(&mut self.started).into_values().chain(std::mem::take(&mut self.queued).into_values()).collect()
    }
}

impl<W> Scheduled<W> {
    pub fn built(&mut self, is_good: bool) {
        self.is_built = true;
        if !is_good {
            self.tally.refuse();
        }
    }

    pub fn tested(&mut self, position: usize, result: TestResult) {
        self.in_flight.retain(|(other, _)| *other != position);
        self.time_taken += result.usage.unwrap_or_default().wall;
        self.tally.receive(position, result);
    }

    /// Makes results final where it can, and stops the running tests that no longer matter.
    pub fn settle(&mut self, mut on_settled: impl FnMut(&W, &str, &TestResult)) {
        self.tally.settle(|test, result| on_settled(&self.work, test, result));
        let pointless = self.in_flight.iter().filter(|(position, _)| !self.tally.wants(*position));
        pointless.for_each(|(_, cancellation)| cancellation.cancel());
    }
}
