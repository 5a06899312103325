//! The witnesses of a problem, built and ready. They answer an input, and vote on which answer is right.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use judge_engine::Engine;
use judge_engine::build::Executable;
use judge_engine::task::{ExecutionOptions, PreparedProblem, judge_output};
use judge_model::{Standing, Support, Test, TestResult, Verdict, Voucher};

use super::exhibit::Exhibit;
use crate::checks::reasons::DropReason;

/// If no witness finishes within this share of the time limit, another right solution may well exceed it.
const FAST_ENOUGH: f64 = 0.5;
/// After so many timeouts a witness is no longer asked, if another can answer.
const MOST_TIMEOUTS: usize = 2;

pub struct Panel<'a> {
    pub engine: &'a Engine,
    pub prepared: &'a PreparedProblem,
    /// The most trusted first.
    pub members: Vec<Panelist>,
}

pub struct Panelist {
    pub exhibit: Exhibit,
    pub built: Arc<Executable>,
    timeouts: AtomicUsize,
    is_excused: bool,
}

/// What each witness has said of one input so far, in the panel's order.
#[derive(Clone, Default)]
pub struct Poll(Vec<WitnessReply>);

#[derive(Clone)]
enum WitnessReply {
    Answer {
        is_fast: bool,
    },
    /// It crashed, or the jury rejected it.
    Failure(DropReason),
    /// It passed a limit, which says nothing about the answer.
    Abstention(DropReason),
}

impl Panelist {
    pub fn new(exhibit: Exhibit, built: Arc<Executable>) -> Self {
        Self { exhibit, built, timeouts: AtomicUsize::new(0), is_excused: false }
    }
}

impl Poll {
    /// The most trusted witness that has answered, or else why the most trusted has not.
    pub fn first_answer(&self) -> Result<usize, DropReason> {
        let answered = self.0.iter().position(|reply| matches!(reply, WitnessReply::Answer { .. }));
        let crashed = || self.0.iter().find(|reply| matches!(reply, WitnessReply::Failure(_)));
        answered.ok_or_else(|| match crashed().or(self.0.last()) {
            Some(WitnessReply::Failure(reason) | WitnessReply::Abstention(reason)) => reason.clone(),
            _ => unreachable!("a witness has been asked, and has not answered"),
        })
    }
}

/// Where a witness's output on a test is saved.
pub fn output_of(test: &Test, witness: usize) -> PathBuf {
    test.input.with_extension(format!("{witness}.out"))
}

/// The test with a witness's output as its answer.
pub fn answered_by(test: &Test, witness: usize) -> Test {
    Test { answer: output_of(test, witness), ..test.clone() }
}

impl<'a> Panel<'a> {
    pub fn new(engine: &'a Engine, prepared: &'a PreparedProblem, members: Vec<Panelist>) -> Self {
        Self { engine, prepared, members }
    }

    /// Asks one witness after another until one answers. That is enough to tell whether an input is worth keeping.
    pub fn ask_for_answer(&self, test: &Test) -> Result<Poll> {
        let mut poll = Poll::default();
        while poll.0.len() < self.members.len() && !matches!(poll.0.last(), Some(WitnessReply::Answer { .. })) {
            poll.0.push(self.ask(test, poll.0.len())?);
        }
        Ok(poll)
    }

    /// Asks the witnesses that `poll` lacks. Returns who is for and against the answer that most give.
    pub fn vote(&self, test: &Test, mut poll: Poll, input: Voucher) -> Result<Result<Support, DropReason>> {
        for witness in poll.0.len()..self.members.len() {
            poll.0.push(self.ask(test, witness)?);
        }
        let mut camps = self.camps(test, &poll);
        // The sort is stable, so of two equal camps the more trusted wins.
        camps.sort_by_key(|camp| Reverse(camp.len()));
        let Some((agree, others)) = camps.split_first() else { return Ok(Err(poll.first_answer().unwrap_err())) };

        // A crash suggests that the input is forbidden. If a validator allows it, the crash is only the witness's bug,
        // unless that witness is known to be right: a collection's validator may miss a rule.
        let has_failed = |&witness: &usize| matches!(poll.0[witness], WitnessReply::Failure(_));
        let standing = |witness: usize| self.members[witness].exhibit.standing;
        let is_borrowed = self.prepared.problem.grounds.validator.is_some();
        let counts =
            |&witness: &usize| input != Voucher::Validator || (is_borrowed && standing(witness).is_known_right());
        let failed = Vec::from_iter((0..poll.0.len()).filter(has_failed).filter(counts));
        // A witness that is less trusted must not remove the tests that show its bugs.
        let may_veto = |&&witness: &&usize| standing(witness).is_known_right() || !standing(agree[0]).is_known_right();
        if input <= Voucher::Format && failed.iter().filter(may_veto).count() >= agree.len() {
            return Ok(Err(self.dissent(&poll, failed[0])));
        }
        let mut differ = [others.concat(), failed].concat();
        differ.sort_unstable();
        // A setter's tests are not put to the vote. The setter is told of the input, and can settle it.
        if let Some(&witness) = differ.iter().rfind(may_veto).filter(|_| standing(0) == Standing::Reference) {
            return Ok(Err(self.dissent(&poll, witness)));
        }
        let is_fast = |&witness: &usize| matches!(poll.0[witness], WitnessReply::Answer { is_fast: true });
        Ok(Ok(Support { input, is_slow: !agree.iter().any(is_fast), agree: agree.clone(), differ }))
    }

    /// Why a witness is not among those that agree.
    pub fn dissent(&self, poll: &Poll, witness: usize) -> DropReason {
        match poll.0.get(witness) {
            Some(WitnessReply::Failure(reason) | WitnessReply::Abstention(reason)) => reason.clone(),
            _ => DropReason::Disagreement(self.members[witness].exhibit.name.clone()),
        }
    }

    /// Call it between batches of inputs, so that who is asked does not depend on the order in which runs end.
    pub fn excuse_slow_witnesses(&mut self) {
        let is_slow = |member: &Panelist| member.timeouts.load(Ordering::Relaxed) >= MOST_TIMEOUTS;
        if !self.members.iter().all(|member| member.is_excused || is_slow(member)) {
            let others = self.members.iter_mut().filter(|member| member.exhibit.standing != Standing::Reference);
            others.for_each(|member| member.is_excused = is_slow(member));
        }
    }

    fn ask(&self, test: &Test, witness: usize) -> Result<WitnessReply> {
        let (problem, member) = (&*self.prepared.problem, &self.members[witness]);
        let name = member.exhibit.name.clone();
        if member.is_excused {
            return Ok(WitnessReply::Abstention(DropReason::TooSlow(name)));
        }
        let (test, writes_answer) = (answered_by(test, witness), problem.task.needs_answers());
        let options = ExecutionOptions { writes_answer, ..ExecutionOptions::default() };
        let result = self.engine.judge_one(self.prepared, &member.built, &test, options)?;
        let fast = member.built.language().limits_for(problem).time.mul_f64(FAST_ENOUGH);
        Ok(match result.verdict {
            // A checker may reject the only answer that there is, as it does on an input that has no solution.
            Verdict::Ac if writes_answer && problem.task.has_jury() && !self.accepts(&test, witness) => {
                WitnessReply::Failure(DropReason::RejectedAnswer(name))
            }
            Verdict::Ac => WitnessReply::Answer { is_fast: result.cpu() <= Some(fast) },
            Verdict::Tle => {
                member.timeouts.fetch_add(1, Ordering::Relaxed);
                WitnessReply::Abstention(DropReason::TooSlow(name))
            }
            Verdict::Mle => WitnessReply::Abstention(DropReason::OutOfMemory(name)),
            Verdict::Ole => WitnessReply::Abstention(DropReason::TooMuchOutput(name)),
            Verdict::Re => WitnessReply::Failure(DropReason::Crash(name)),
            _ => WitnessReply::Failure(DropReason::RejectedAnswer(name)),
        })
    }

    /// The witnesses that have answered, grouped by their answer. A copy adds nothing to its original's camp.
    fn camps(&self, test: &Test, poll: &Poll) -> Vec<Vec<usize>> {
        let exhibit = |witness: usize| &self.members[witness].exhibit;
        let mut camps: Vec<Vec<usize>> = Vec::new();
        for witness in (0..poll.0.len()).filter(|&witness| matches!(poll.0[witness], WitnessReply::Answer { .. })) {
            match camps.iter_mut().find(|camp| self.accepts(&answered_by(test, camp[0]), witness)) {
                Some(camp) if camp.iter().any(|&other| exhibit(other).is_copy_of(exhibit(witness))) => {}
                Some(camp) => camp.push(witness),
                None => camps.push(vec![witness]),
            }
        }
        camps
    }

    /// Whether a witness's output passes a test. A checker fails if the output is better than the answer, and then too
    /// the two do not agree.
    pub fn accepts(&self, test: &Test, witness: usize) -> bool {
        let has_passed = |result: Option<TestResult>| result.is_none_or(|result| result.verdict == Verdict::Ac);
        judge_output(&self.engine.host, self.prepared, test, &output_of(test, witness)).is_ok_and(has_passed)
    }
}
