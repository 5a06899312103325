//! What each free worker should do next.

use std::sync::Arc;

use super::tally::Tally;
use super::{BuildOutcome, Request};
use crate::build::Executable;
use crate::model::TestResult;
use crate::platform::AbortHandle;

pub enum Work {
    Build(usize),
    Test {
        index: usize,
        position: usize,
        solution: Arc<Executable>,
    },
    /// A build that is under way may yet bring more.
    Wait,
    None,
}

pub struct Schedule<'a> {
    tallies: Vec<Tally<'a>>,
    /// The entries before this one are built or being built.
    unbuilt: usize,
    building: usize,
    running: Vec<Running>,
}

struct Running {
    index: usize,
    solution: Arc<Executable>,
    /// By their position in the entry's order.
    in_flight: Vec<(usize, Option<AbortHandle>)>,
}

impl<'a> Schedule<'a> {
    pub fn new(entries: &'a [Request]) -> Self {
        Self { tallies: entries.iter().map(Tally::new).collect(), unbuilt: 0, building: 0, running: Vec::new() }
    }

    /// A second test of one entry may be made moot by the first, so it is the last choice.
    pub fn next(&mut self, abort: Option<AbortHandle>) -> Work {
        let can_build = self.unbuilt < self.tallies.len();
        self.running.sort_by_key(|running| running.in_flight.len());
        for running in self.running.iter_mut().filter(|running| running.in_flight.is_empty() || !can_build) {
            if let Some(position) = self.tallies[running.index].dispatch() {
                running.in_flight.push((position, abort));
                return Work::Test { index: running.index, position, solution: running.solution.clone() };
            }
        }
        if can_build {
            self.unbuilt += 1;
            self.building += 1;
            return Work::Build(self.unbuilt - 1);
        }
        if self.building > 0 { Work::Wait } else { Work::None }
    }

    /// Returns how many tests this settles.
    pub fn built(&mut self, index: usize, preparation: BuildOutcome) -> usize {
        self.building -= 1;
        let tally = &mut self.tallies[index];
        tally.language = preparation.language;
        match preparation.solution {
            Ok(solution) => self.running.push(Running { index, solution: Arc::new(solution), in_flight: Vec::new() }),
            Err(refusal) => tally.refusal = Some(refusal),
        }
        tally.settle()
    }

    /// Returns how many tests this settles. Runs that it makes moot are aborted.
    pub fn tested(&mut self, index: usize, position: usize, result: TestResult) -> usize {
        let tally = &mut self.tallies[index];
        tally.receive(position, result);
        let settled = tally.settle();
        for running in self.running.iter_mut().filter(|running| running.index == index) {
            running.in_flight.retain(|(other, _)| *other != position);
            let moot = running.in_flight.iter().filter(|(other, _)| !tally.wants(*other));
            moot.filter_map(|(_, abort)| abort.as_ref()).for_each(AbortHandle::abort);
        }
        self.running.retain(|running| !running.in_flight.is_empty() || !self.tallies[running.index].is_complete());
        settled
    }

    pub fn into_tallies(self) -> Vec<Tally<'a>> {
        self.tallies
    }
}
