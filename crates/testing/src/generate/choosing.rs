//! Tries small, medium and large inputs on the trusted solutions, and keeps a varied set of the good ones.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::host::Host;
use judge_format::{InputFormat, Strictness};
use judge_model::{InputPlan, Phase, Problem, Test};
use judge_storage::files;

use super::inputs::{InputMaker, MadeTest};
use super::outcome::{DropCounts, DroppedInputs};
use super::plans;
use super::trusted::TrustedSolutions;
use crate::checks::reasons::DropReason;
use crate::checks::validators::Validators;
use crate::warnings::TestingWarning;

/// How many inputs the whole problem gets, or one subtask.
struct InputQuota {
    small_tried: usize,
    small_kept: usize,
    large: usize,
}

const FOR_PROBLEM: InputQuota = InputQuota { small_tried: 480, small_kept: 64, large: 20 };
const FOR_SUBTASK: InputQuota = InputQuota { small_tried: 60, small_kept: 12, large: 4 };
const MEDIUM: usize = 9;

/// Inputs are tried in batches of this many, until the time for their size is up.
const SMALL_BATCH: usize = 12;
const LARGE_BATCH: usize = 2;
const TIME_PER_SIZE: Duration = Duration::from_secs(3);
const TIME_FOR_DEBUG_BUILD: Duration = Duration::from_secs(6);

/// The space for all inputs and answers together. A large input may take only a share of what is left.
const SPACE: Bytes = Bytes::from_mib(19);
const SHARE_OF_SPACE: f64 = 0.4;
const LARGEST_SMALL_INPUT: Bytes = Bytes::from_kib(200);

pub struct Choice {
    /// From the smallest input to the largest.
    pub tests: Vec<MadeTest>,
    pub tried: usize,
    pub dropped: Vec<DroppedInputs>,
}

struct Chooser<'a> {
    host: &'a Host,
    problem: &'a Problem,
    trusted: &'a TrustedSolutions<'a>,
    validators: &'a Validators<'a>,
    inputs: InputMaker<'a>,
    kept: Vec<MadeTest>,
    dropped: DropCounts,
}

/// Makes the tests in `folder`.
pub fn choose(
    host: &Host,
    problem: &Problem,
    format: &InputFormat,
    trusted: &TrustedSolutions<'_>,
    folder: &Path,
) -> Result<Choice> {
    let (validators, inputs) = (&Validators::build(host, problem)?, InputMaker::new(problem, format, folder)?);
    let mut chooser =
        Chooser { host, problem, trusted, validators, inputs, kept: Vec::new(), dropped: DropCounts::default() };
    chooser.add_small(None, &FOR_PROBLEM)?;
    for subtask in format.narrower_subtasks() {
        chooser.add_small(Some(subtask), &FOR_SUBTASK)?;
    }
    let medium = chooser.try_plans(plans::medium().take(MEDIUM).collect(), LARGE_BATCH)?;
    chooser.keep(medium);
    chooser.add_large(format)?;
    chooser.inputs.finish()?;
    chooser.run_debug_build()?;

    let mut tests = chooser.kept;
    tests.sort_by_cached_key(|made| files::size(&made.test.input));
    for MadeTest { test, subtasks, .. } in &mut tests {
        for name in &format.subtasks {
            let rejection = format.constraints(Some(name))?.rejection(files::open(&test.input)?, Strictness::Spaces)?;
            if rejection.is_none() && validators.ask_programs(test, Some(name))?.is_none() {
                subtasks.push(name.clone());
            }
        }
    }
    Ok(Choice { tests, tried: chooser.inputs.tried, dropped: chooser.dropped.into_sorted() })
}

impl Chooser<'_> {
    /// Most random inputs have the same answer, such as `NO`. So one input for each answer is kept first, then a
    /// second for each, and so on.
    fn add_small(&mut self, subtask: Option<&str>, quota: &InputQuota) -> Result<()> {
        let (mut times_seen, mut ranked) = (HashMap::new(), Vec::new());
        for made in self.try_plans(plans::small(subtask).take(quota.small_tried).collect(), SMALL_BATCH)? {
            let times: &mut usize = times_seen.entry(files::digest(&made.test.answer).ok()).or_default();
            *times += 1;
            ranked.push((*times, made));
        }
        ranked.sort_by_key(|(times, _)| *times);
        self.keep(ranked.into_iter().map(|(_, made)| made).take(quota.small_kept));
        Ok(())
    }

    /// The subtasks take turns, so that each has its largest inputs before the space or the time runs out.
    fn add_large(&mut self, format: &InputFormat) -> Result<()> {
        let mut large = Vec::from_iter(plans::large(None).take(FOR_PROBLEM.large).enumerate());
        for subtask in format.narrower_subtasks() {
            large.extend(plans::large(Some(subtask)).take(FOR_SUBTASK.large).enumerate());
        }
        large.extend(plans::hard_graphs().filter(|_| format.has_weighted_edges()).map(|plan| (1, plan)));
        large.sort_by_key(|(turn, _)| *turn);
        let tried_however_slow = 4 + format.narrower_subtasks().count();

        let (started, mut ceiling) = (Instant::now(), u64::MAX);
        let _phase = self.host.begin(Phase::TryingInputs { problem: &self.problem.name }, Some(large.len()));
        for (index, batch) in large.chunks(LARGE_BATCH).enumerate() {
            if started.elapsed() > TIME_PER_SIZE && index * LARGE_BATCH >= tried_however_slow {
                break;
            }
            let mut made = Vec::new();
            for (_, plan) in batch {
                let space = self.space_left().saturating_sub(made.iter().map(MadeTest::size).sum());
                let most = ceiling.min((space as f64 * SHARE_OF_SPACE) as u64);
                made.extend(self.make(plan, most.max(LARGEST_SMALL_INPUT.0))?);
            }
            let (largest, too_large) = (made.iter().map(MadeTest::size).max().unwrap_or(0), self.dropped.too_large());
            let good = self.answer(made)?;
            // The statement's bounds may not be meant to be reached all at once, so go on with smaller inputs.
            if good.is_empty() && self.dropped.too_large() > too_large {
                ceiling = largest / 4;
            }
            self.keep(good);
        }
        Ok(())
    }

    /// Runs the debug build on as many kept tests as there is time for, with a large one in each batch.
    fn run_debug_build(&mut self) -> Result<()> {
        let (trusted, name) = (self.trusted, &self.problem.name);
        let Some(build) = trusted.debug_build()? else { return Ok(()) };
        let (mut waiting, started) = (VecDeque::from(std::mem::take(&mut self.kept)), Instant::now());
        let _phase = self.host.begin(Phase::TryingInputs { problem: name }, Some(waiting.len()));
        while !waiting.is_empty() && started.elapsed() < TIME_FOR_DEBUG_BUILD {
            let batch = [waiting.pop_front(), waiting.pop_back(), waiting.pop_front(), waiting.pop_front()];
            let good = self.filter(batch.into_iter().flatten().collect(), |test| trusted.debug(&build, test))?;
            self.kept.extend(good);
        }
        if !waiting.is_empty() {
            self.host.warn(TestingWarning::CheckedBuildTooSlow { problem: name, unseen: waiting.len() });
        }
        self.kept.extend(waiting);
        Ok(())
    }

    /// Tries as many plans as there is time for, and returns the good inputs.
    fn try_plans(&mut self, plans: Vec<InputPlan>, batch_size: usize) -> Result<Vec<MadeTest>> {
        let (started, mut good) = (Instant::now(), Vec::new());
        let _phase = self.host.begin(Phase::TryingInputs { problem: &self.problem.name }, Some(plans.len()));
        for batch in plans.chunks(batch_size).take_while(|_| started.elapsed() < TIME_PER_SIZE) {
            let made = batch.iter().filter_map(|plan| self.make(plan, LARGEST_SMALL_INPUT.0).transpose());
            let made = made.collect::<Result<_>>()?;
            good.extend(self.answer(made)?);
        }
        Ok(good)
    }

    fn make(&mut self, plan: &InputPlan, most: u64) -> Result<Option<MadeTest>> {
        self.host.cancellation.check()?;
        self.inputs.make(plan, most, &mut self.dropped)
    }

    /// Writes the answers, and returns the inputs that are valid and that the trusted solutions handle.
    fn answer(&mut self, all: Vec<MadeTest>) -> Result<Vec<MadeTest>> {
        let (validators, trusted) = (self.validators, self.trusted);
        self.filter(all, |test| match validators.rejection(test)? {
            Some(_) => Ok(Some(DropReason::Invalid)),
            None => trusted.answer(test),
        })
    }

    /// Runs `check` on the tests in parallel, and drops those for which it gives a reason.
    fn filter(
        &mut self,
        all: Vec<MadeTest>,
        check: impl Fn(&Test) -> Result<Option<DropReason>> + Sync,
    ) -> Result<Vec<MadeTest>> {
        let reasons = self.host.map(self.problem.limits.memory, &all, |made| check(&made.test))?;
        let mut good = Vec::new();
        for (made, reason) in all.into_iter().zip(reasons) {
            match reason {
                Some(reason) => self.dropped.add(reason, Some(&made.test.input)),
                None => good.push(made),
            }
        }
        Ok(good)
    }

    fn keep(&mut self, all: impl IntoIterator<Item = MadeTest>) {
        for made in all {
            if made.size() <= self.space_left() {
                self.kept.push(made);
            } else {
                self.dropped.add(DropReason::SetTooLarge(SPACE), None);
            }
        }
    }

    fn space_left(&self) -> u64 {
        SPACE.0.saturating_sub(self.kept.iter().map(MadeTest::size).sum())
    }
}
