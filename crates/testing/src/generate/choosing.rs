//! Decides which inputs to try: a collection's, and then small, medium, found and large ones from the format.
//!
//! Every limit here is a count, and none is a time. So the same evidence gives the same tests on a busy machine.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::build::{self, Tracing};
use judge_engine::served::{ForkEnd, ServedProgram};
use judge_format::InputFormat;
use judge_model::{InputPlan, Phase};
use judge_problems::package::SeededRun;
use judge_storage::files;

use super::inputs::{BorrowedInput, InputMaker, LARGEST_SMALL_INPUT, MadeTest};
use super::screening::Screening;
use super::{large, plans};
use crate::evidence::exhibit::Exhibit;
use crate::evidence::materials::Materials;
use crate::search::explore::explore;
use crate::search::guide::{self, Guide};

/// How many inputs the whole problem gets, or one subtask.
struct InputQuota {
    small_tried: usize,
    small_kept: usize,
}

const FOR_PROBLEM: InputQuota = InputQuota { small_tried: 480, small_kept: 64 };
const FOR_SUBTASK: InputQuota = InputQuota { small_tried: 60, small_kept: 12 };
/// An interpreter or a virtual machine takes long to start, so its witness tries no more small inputs than this.
const TRIED_IF_NOT_NATIVE: usize = 144;
const MEDIUM: usize = 9;
/// Of the inputs that lead a witness where no other test does.
const FOUND: usize = 24;
/// For all of a collection's generators together.
const SEEDS: usize = 100;
/// What a collection's inputs may take of the space, so that some is left for the largest of ours.
const BORROWED_SPACE: Bytes = Bytes::from_mib(9);

const SMALL_BATCH: usize = 12;
const MEDIUM_BATCH: usize = 2;
/// A kind of input is given up if none of this many is good.
const MOST_WITHOUT_GOOD: usize = 96;

pub struct Chooser<'a, 's> {
    pub screening: &'s mut Screening<'a>,
    pub inputs: InputMaker<'a>,
}

impl Chooser<'_, '_> {
    pub fn add_borrowed(&mut self, Materials { generators, single_generators, inputs, .. }: &Materials) -> Result<()> {
        let (host, problem) = (self.screening.host, self.screening.problem);
        let build = |all: &[Exhibit]| -> Result<Vec<_>> {
            all.iter().map(|own| build::jury(host, problem, &own.program).map(Arc::new)).collect()
        };
        let mut all = Vec::from_iter(inputs.iter().map(BorrowedInput::File));
        let singles = single_generators.iter().zip(build(single_generators)?);
        all.extend(singles.map(|(own, built)| BorrowedInput::Generated(&own.name, built, None)));
        let built = build(generators)?;
        for (turn, generator) in (0..generators.len()).cycle().take(SEEDS).enumerate() {
            let run = SeededRun { generator, seed: (turn / generators.len() + 1) as u64 };
            all.push(BorrowedInput::Generated(&generators[generator].name, built[generator].clone(), Some(run)));
        }

        let _phase = host.begin(Phase::TryingInputs { problem: &problem.name }, None);
        let (space, too_large) = (self.screening.space_left(), self.screening.dropped.too_large());
        for batch in all.chunks(SMALL_BATCH) {
            let made = self.inputs.borrowed(batch, &mut self.screening.dropped)?;
            let good = self.screening.answer(made)?;
            self.screening.keep(good)?;
            if space - self.screening.space_left() > BORROWED_SPACE.0 || self.screening.has_overstrained(too_large) {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the format's largest input is too large to be made.
    pub fn add_planned(&mut self, format: &InputFormat) -> Result<bool> {
        self.add_small(format, None, &FOR_PROBLEM)?;
        for subtask in format.narrower_subtasks() {
            self.add_small(format, Some(subtask), &FOR_SUBTASK)?;
        }
        let medium = self.try_plans(format, plans::medium().take(MEDIUM).collect(), MEDIUM_BATCH, |_| false)?;
        self.screening.keep(medium)?;
        self.add_found(format)?;
        large::add(self.screening, &mut self.inputs, format)
    }

    /// A case that a right solution treats apart is one that a wrong solution may have missed.
    fn add_found(&mut self, format: &InputFormat) -> Result<()> {
        let Screening { host, problem, validators, panel, kept, .. } = &*self.screening;
        let (witness, phase) = (&panel.members[0], host.begin(Phase::TryingInputs { problem: &problem.name }, None));
        let served = ServedProgram::solution(host, problem, &witness.exhibit.program, Tracing::Branches)?;
        let Some(served) = served.filter(|_| !kept.is_empty()) else { return Ok(()) };
        let mut guide = Guide::new(format, &[witness.built.source_text()])?;
        for input in kept.iter().filter_map(|made| files::read(&made.test.input, Bytes(guide::SMALL as u64)).ok()) {
            let runs = [served.run(&input, None, served.limits.time)];
            if runs[0].end != ForkEnd::Success {
                return Ok(());
            }
            if guide.novelty(&runs).is_some() {
                guide.learn(&input, &runs);
            }
        }
        let (found, mut made) = (explore(host, problem, validators, &served, &mut guide)?, Vec::new());
        drop((served, phase));
        // The last were the hardest to find.
        for (input, _) in found.iter().rev().take(FOUND) {
            made.extend(self.inputs.found(input)?);
        }
        let good = self.screening.answer(made)?;
        self.screening.keep(good)
    }

    /// Most random inputs have the same answer, such as `NO`. So one input for each answer is kept first, then a
    /// second for each, and so on.
    fn add_small(&mut self, format: &InputFormat, subtask: Option<&str>, quota: &InputQuota) -> Result<()> {
        let is_native = self.screening.panel.members[0].built.language().is_native();
        let tried = quota.small_tried.min(if is_native { usize::MAX } else { TRIED_IF_NOT_NATIVE });
        let (mut times_seen, mut ranks) = (HashMap::new(), Vec::new());
        let good = self.try_plans(format, plans::small(subtask).take(tried).collect(), SMALL_BATCH, |new| {
            for made in new {
                let times: &mut usize = times_seen.entry(files::digest(&made.test.answer).ok()).or_default();
                *times += 1;
                ranks.push(*times);
            }
            times_seen.len() >= quota.small_kept
        })?;
        let mut ranked = Vec::from_iter(ranks.into_iter().zip(good));
        ranked.sort_by_key(|(times, _)| *times);
        self.screening.keep(ranked.into_iter().map(|(_, made)| made).take(quota.small_kept).collect())
    }

    /// Returns the good inputs. `is_enough` is shown each batch of them, and can end the search.
    fn try_plans(
        &mut self,
        format: &InputFormat,
        plans: Vec<InputPlan>,
        batch_size: usize,
        mut is_enough: impl FnMut(&[MadeTest]) -> bool,
    ) -> Result<Vec<MadeTest>> {
        let (host, problem) = (self.screening.host, self.screening.problem);
        let _phase = host.begin(Phase::TryingInputs { problem: &problem.name }, Some(plans.len()));
        let (mut good, too_large, tried) = (Vec::new(), self.screening.dropped.too_large(), self.inputs.tried);
        for batch in plans.chunks(batch_size) {
            let mut made = Vec::new();
            for plan in batch {
                made.extend(self.inputs.planned(format, plan, LARGEST_SMALL_INPUT.0, &mut self.screening.dropped)?);
            }
            let new = self.screening.answer(made)?;
            let has_enough = is_enough(&new);
            good.extend(new);
            let is_hopeless = good.is_empty() && self.inputs.tried - tried >= MOST_WITHOUT_GOOD;
            if has_enough || is_hopeless || self.screening.has_overstrained(too_large) {
                break;
            }
        }
        Ok(good)
    }
}
