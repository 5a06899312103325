//! Looks for the shape of input on which a solution is slowest, and judges it at the largest size.
//!
//! Many shapes are tried small, and only the slowest go on to the next size. The first round counts the solution's steps,
//! which shows a loop before it takes any time. The others take the time, which also shows work within a library.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;
use judge_base::sync::locked;
use judge_base::units::Bytes;
use judge_engine::served::{ForkEnd, ServedProgram};
use judge_format::InputFormat;
use judge_model::{Doubt, InputPlan, Phase, Shape, Usage, Verdict};
use judge_problems::generators::{within_room, write_input};

use super::growth::{self, Growth};
use super::input::StressInput;
use super::runner::StressTest;
use super::trial::Find;
use crate::generate::plans;

/// So many composed shapes have their steps counted on inputs of this size, and so many of them go on.
const COUNTED: (usize, Bytes, usize) = (200, Bytes::from_kib(1), 8);
/// The size of the inputs in each timed round, and how many shapes go on from it.
const ROUNDS: [(Bytes, usize); 2] = [(Bytes::from_kib(96), 6), (Bytes::from_kib(768), 3)];

type SlowFind = (Find, Option<Growth>);

struct SlownessSearch<'a> {
    stress: &'a StressTest<'a>,
    format: &'a InputFormat,
    /// From then on, only the best shape so far goes on.
    deadline: Instant,
}

/// Also returns the most that the solution used on an input that it passed.
pub fn search(
    stress: &StressTest<'_>,
    format: &InputFormat,
    served: Option<&ServedProgram<'_>>,
    deadline: Instant,
) -> Result<(Option<SlowFind>, Option<Usage>)> {
    let (_phase, search) =
        (stress.engine.host.begin(Phase::SeekingSlowness, None), SlownessSearch { stress, format, deadline });
    let (composed, named) = (search.most_steps(served)?, plans::large(format, None));
    let mut shapes = Vec::from_iter(composed.iter().take(2).chain(&named).chain(composed.iter().skip(2)).cloned());
    shapes.extend(plans::colliding(format));
    let mut failed_at = None;
    for (room, kept) in ROUNDS {
        let (slowest, has_failed) = search.slowest(&shapes, room)?;
        // Keys collide only once there are many, so those shapes go on to the next size in any case.
        let colliding = plans::colliding(format).filter(|_| room == ROUNDS[0].0);
        shapes = Vec::from_iter(slowest.into_iter().take(kept));
        shapes.extend(Vec::from_iter(colliding.filter(|plan| !shapes.contains(plan))));
        if has_failed {
            failed_at = Some(room);
            break;
        }
    }
    // If the witnesses cannot answer the largest input, a smaller one that is too much for the solution will do.
    let largest = shapes.iter().take(ROUNDS[1].1).map(|plan| (plan, None));
    let (mut worst, smaller) = (None, shapes.first().zip(failed_at.map(Some)));
    for (index, (plan, room)) in largest.chain(smaller).enumerate() {
        if index > 0 && room.is_none() && Instant::now() > deadline {
            continue;
        }
        match search.judge(plan, room)? {
            Some(input) if input.result.verdict.is_pass() => {
                worst = Usage::worst(worst.into_iter().chain(input.result.usage))
            }
            Some(input) => return Ok((Some(search.describe(plan, input)), worst)),
            None => {}
        }
    }
    Ok((None, worst))
}

impl SlownessSearch<'_> {
    /// The composed shapes on which the solution takes the most steps. Without coverage, they are any.
    fn most_steps(&self, served: Option<&ServedProgram<'_>>) -> Result<Vec<InputPlan>> {
        let ((tried, room, kept), now) = (COUNTED, Instant::now());
        let (constraints, until) =
            (self.format.constraints(None)?, now + self.deadline.saturating_duration_since(now) / 5);
        let steps = |plan: &InputPlan| {
            let served = served.filter(|_| Instant::now() < until)?;
            let (_, input) = within_room(&constraints, plan, room, || Ok(Vec::new())).ok()?;
            let run = served.run(&input, None, until.saturating_duration_since(now).min(served.limits.time) / 2);
            Some((run.end == ForkEnd::OutOfTime, run.edges.iter().map(|edge| u64::from(edge.count)).sum::<u64>()))
        };
        let mut all = Vec::from_iter(plans::composed().take(tried));
        all.sort_by_cached_key(|plan| Reverse(steps(plan)));
        all.truncate(kept);
        Ok(all)
    }

    /// The shapes by the solution's time on them, the slowest first. The round ends early if it fails on one.
    fn slowest(&self, shapes: &[InputPlan], room: Bytes) -> Result<(Vec<InputPlan>, bool)> {
        let (host, problem) = (&self.stress.engine.host, &*self.stress.prepared.problem);
        let times = Mutex::new(vec![None; shapes.len()]);
        let has_failed = host.search(self.stress.workers, shapes.len(), |index| {
            let input = StressInput::new(host, problem)?;
            if Instant::now() > self.deadline {
                return Ok(Some(false));
            }
            let is_made = write_input(self.format, &shapes[index], room, &input.test.input).is_ok();
            if !is_made || self.stress.validators.rejection(&input.test)?.is_some() {
                return Ok(None);
            }
            let result = self.stress.time(&input.test)?;
            locked(&times)[index] = Some((result.verdict.is_failure(), result.cpu()));
            Ok((result.apparent_verdict() == Verdict::Tle).then_some(true))
        })?;
        let mut timed = Vec::from_iter(shapes.iter().zip(locked(&times).clone()));
        timed.sort_by_key(|(_, time)| Reverse(*time));
        Ok((timed.into_iter().map(|(plan, _)| plan.clone()).collect(), has_failed == Some(true)))
    }

    /// `None` if the input is of no use. Without `room`, it is as large as it can be.
    fn judge(&self, plan: &InputPlan, room: Option<Bytes>) -> Result<Option<StressInput>> {
        let mut input = StressInput::new(&self.stress.engine.host, &self.stress.prepared.problem)?;
        let made = match room {
            Some(room) => write_input(self.format, plan, room, &input.test.input).map(drop),
            None => plans::write_largest(self.format, plan, &input.test.input),
        };
        let is_valid = made.is_ok() && self.stress.validators.rejection(&input.test)?.is_none();
        Ok((is_valid && self.stress.judge_largest(&mut input)?.is_none()).then_some(input))
    }

    fn describe(&self, plan: &InputPlan, mut input: StressInput) -> SlowFind {
        let is_slow = input.result.apparent_verdict() == Verdict::Tle;
        if is_slow && plan.shape == Shape::Colliding && self.format.is_inferred {
            input.result.set_doubts([input.result.doubts(), &[Doubt::CollidingKeys]].concat());
        }
        // An interruption costs only this remark, and not the input.
        let growth = is_slow.then(|| growth::measure(self.stress, self.format, plan, &input).ok()).flatten().flatten();
        (Find { seed: None, input }, growth)
    }
}
