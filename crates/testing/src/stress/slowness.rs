//! Looks for the shape of input on which a solution is slowest, and judges it at the largest size, and then the others.
//!
//! Many shapes are tried small, and only the slowest go on to the next size. The first round counts the solution's steps,
//! which shows a loop before it takes any time. The others take the time, which also shows work within a library.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::sync::locked;
use judge_base::units::Bytes;
use judge_engine::served::{ForkEnd, ServedProgram};
use judge_format::InputFormat;
use judge_model::{Doubt, InputPlan, Phase, Shape, Usage, Verdict};
use judge_problems::generators::write_input;

use super::growth::{self, Growth};
use super::input::StressInput;
use super::runner::StressTest;
use super::trial::FoundInput;
use crate::generate::plans;

/// So many composed shapes have their steps counted.
const COUNTED: usize = 200;
const COUNTING: SlownessRound = SlownessRound { room: Bytes::from_kib(1), survivors: 8 };
const FIRST_TIMING: SlownessRound = SlownessRound { room: Bytes::from_kib(96), survivors: 6 };
const SECOND_TIMING: SlownessRound = SlownessRound { room: Bytes::from_kib(768), survivors: 3 };

/// The rest of the time is for the largest inputs. After the slowest, so many are judged even if it is up.
const SHARE_FOR_ROUNDS: f64 = 0.5;
const ALWAYS_JUDGED: usize = 2;
/// So many of the most telling shapes get the second timing, however quick they were in the first.
const ALWAYS_TIMED: usize = 2;

struct SlownessRound {
    /// The size of its inputs.
    room: Bytes,
    survivors: usize,
}

pub struct Slowest {
    /// A firm failure, or else the first unsure one.
    pub failure: Option<(FoundInput, Option<Growth>)>,
    /// The most that the solution used on an input that it passed.
    pub usage: Option<Usage>,
}

struct SlownessSearch<'a> {
    stress: &'a StressTest<'a>,
    format: &'a InputFormat,
    /// The rounds end then, with the best shapes so far.
    deadline: Instant,
}

pub fn search(
    stress: &StressTest<'_>,
    format: &InputFormat,
    served: Option<&ServedProgram<'_>>,
    time: Duration,
) -> Result<Slowest> {
    let _phase = stress.engine.host.begin(Phase::SeekingSlowness, None);
    let search = SlownessSearch { stress, format, deadline: Instant::now() + time.mul_f64(SHARE_FOR_ROUNDS) };
    let (composed, named, deadline) = (search.most_steps(served)?, plans::large(format, None), Instant::now() + time);
    let (mut shapes, mut too_much) =
        search.slowest(&[&composed[..2], &named, &composed[2..]].concat(), &FIRST_TIMING)?;
    if too_much.is_none() {
        // A program's start can hide the cost of a small input, and keys collide only once there are many.
        let telling = Vec::from_iter(named.iter().take(ALWAYS_TIMED).filter(|plan| !shapes.contains(plan)).cloned());
        (shapes, too_much) = search.slowest(&[shapes, telling, plans::colliding(format)].concat(), &SECOND_TIMING)?;
    }
    shapes.truncate(SECOND_TIMING.survivors);
    // If the witnesses cannot answer the largest input, a smaller one that is too much for the solution will do.
    let mut finals = vec![(&shapes[0], None)];
    finals.extend(too_much.map(|room| (&shapes[0], Some(room))));
    let sure = finals.len() + ALWAYS_JUDGED;
    // A quick shape may still overflow a number, or the stack.
    finals
        .extend(shapes[1..].iter().chain(named.iter().filter(|plan| !shapes.contains(plan))).map(|plan| (plan, None)));

    let (usage, unsure) = (Mutex::new(None), Mutex::new(None));
    let firm = stress.engine.host.search(stress.workers, finals.len(), |index| {
        let (plan, room) = finals[index];
        let is_due = index < sure || Instant::now() < deadline;
        let Some(input) = is_due.then(|| search.judge(plan, room)).transpose()?.flatten() else { return Ok(None) };
        match input.result.verdict {
            Verdict::Unsure => {
                locked(&unsure).get_or_insert((plan, input));
            }
            verdict if verdict.is_pass() => {
                let mut worst = locked(&usage);
                *worst = Usage::worst(worst.iter().copied().chain(input.result.usage));
            }
            _ => return Ok(Some((plan, input))),
        }
        Ok(None)
    })?;
    let failure = firm.or(locked(&unsure).take()).map(|(plan, input)| {
        // An interruption costs only the remark on growth, and not the input.
        let growth = growth::measure(stress, format, plan, &input).unwrap_or_default();
        (FoundInput { seed: None, input }, growth)
    });
    Ok(Slowest { failure, usage: *locked(&usage) })
}

impl SlownessSearch<'_> {
    /// The composed shapes on which the solution takes the most steps. Without coverage, they are any.
    fn most_steps(&self, served: Option<&ServedProgram<'_>>) -> Result<Vec<InputPlan>> {
        let now = Instant::now();
        let (constraints, until) =
            (self.format.constraints(None)?, now + self.deadline.saturating_duration_since(now) / 5);
        let steps = |plan: &InputPlan| {
            let served = served.filter(|_| Instant::now() < until)?;
            let input = plans::in_memory(&constraints, plan, COUNTING.room)?;
            let run = served.run(&input, None, until.saturating_duration_since(now).min(served.limits.time) / 2);
            Some((run.end == ForkEnd::OutOfTime, run.edges.iter().map(|edge| u64::from(edge.count)).sum::<u64>()))
        };
        let mut all = Vec::from_iter(plans::composed().take(COUNTED));
        all.sort_by_cached_key(|plan| Reverse(steps(plan)));
        all.truncate(COUNTING.survivors);
        Ok(all)
    }

    /// The shapes by the solution's time on them, the slowest first. If one is too much for it, the round ends
    /// early, and returns its size.
    fn slowest(&self, shapes: &[InputPlan], round: &SlownessRound) -> Result<(Vec<InputPlan>, Option<Bytes>)> {
        let (host, problem) = (&self.stress.engine.host, &*self.stress.prepared.problem);
        let times = Mutex::new(vec![None; shapes.len()]);
        let has_failed = host.search(self.stress.workers, shapes.len(), |index| {
            if Instant::now() > self.deadline {
                return Ok(Some(false));
            }
            let input = StressInput::new(host, problem)?;
            let is_made = write_input(self.format, &shapes[index], round.room, &input.test.input).is_ok();
            if !is_made || self.stress.validators.objection(&input.test)?.is_some() {
                return Ok(None);
            }
            let result = self.stress.time(&input.test)?;
            locked(&times)[index] = Some((result.verdict.is_failure(), result.cpu()));
            Ok((result.apparent_verdict() == Verdict::Tle).then_some(true))
        })?;
        let mut timed = Vec::from_iter(shapes.iter().zip(locked(&times).clone()));
        timed.sort_by_key(|(_, time)| Reverse(*time));
        let survivors = timed.into_iter().take(round.survivors).map(|(plan, _)| plan.clone());
        Ok((survivors.collect(), (has_failed == Some(true)).then_some(round.room)))
    }

    /// `None` if the input is of no use. Without `room`, it is as large as it can be.
    fn judge(&self, plan: &InputPlan, room: Option<Bytes>) -> Result<Option<StressInput>> {
        let mut input = StressInput::new(&self.stress.engine.host, &self.stress.prepared.problem)?;
        let made = match room {
            Some(room) => write_input(self.format, plan, room, &input.test.input).map(drop),
            None => plans::write_largest(self.format, plan, &input.test.input),
        };
        let is_valid = made.is_ok() && self.stress.validators.objection(&input.test)?.is_none();
        if !is_valid || self.stress.judge_largest(&mut input)?.is_some() {
            return Ok(None);
        }
        let is_slow = input.result.apparent_verdict() == Verdict::Tle;
        if is_slow && plan.shape == Shape::Colliding && self.stress.prepared.problem.listing.is_from_site {
            input.result.set_doubts([input.result.doubts(), &[Doubt::CollidingKeys]].concat());
        }
        Ok(Some(input))
    }
}
