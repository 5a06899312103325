//! Decides which inputs to try: a collection's, and then small, medium and large ones from the format.
//!
//! Every limit here is a count, and none is a time. So the same evidence gives the same tests on a busy machine.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::build;
use judge_format::InputFormat;
use judge_model::{InputPlan, Phase};
use judge_problems::package::SeededRun;
use judge_storage::files;

use super::inputs::{BorrowedInput, InputMaker, MadeTest};
use super::plans;
use super::screening::Screening;
use crate::evidence::exhibit::Exhibit;
use crate::evidence::materials::Materials;

/// How many inputs the whole problem gets, or one subtask.
struct InputQuota {
    small_tried: usize,
    small_kept: usize,
    large: usize,
}

const FOR_PROBLEM: InputQuota = InputQuota { small_tried: 480, small_kept: 64, large: 16 };
const FOR_SUBTASK: InputQuota = InputQuota { small_tried: 60, small_kept: 12, large: 4 };
/// An interpreter or a virtual machine takes long to start, so its witness tries no more small inputs than this.
const TRIED_IF_NOT_NATIVE: usize = 144;
const MEDIUM: usize = 9;
/// For all of a collection's generators together.
const SEEDS: usize = 100;
/// What a collection's inputs may take of the space, so that some is left for the largest of ours.
const BORROWED_SPACE: Bytes = Bytes::from_mib(9);

const SMALL_BATCH: usize = 12;
const LARGE_BATCH: usize = 2;
/// A kind of input is given up once this many have been too much for the witnesses, or if none of this many is good.
const MOST_TOO_LARGE: usize = 4;
const MOST_WITHOUT_GOOD: usize = 96;

/// A large input may take only this share of the space that is left.
const SHARE_OF_SPACE: f64 = 0.4;
pub const LARGEST_SMALL_INPUT: Bytes = Bytes::from_kib(200);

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
            if space - self.screening.space_left() > BORROWED_SPACE.0 || self.has_overstrained(too_large) {
                break;
            }
        }
        Ok(())
    }

    pub fn add_planned(&mut self, format: &InputFormat) -> Result<()> {
        self.add_small(format, None, &FOR_PROBLEM)?;
        for subtask in format.narrower_subtasks() {
            self.add_small(format, Some(subtask), &FOR_SUBTASK)?;
        }
        let medium = self.try_plans(format, plans::medium().take(MEDIUM).collect(), LARGE_BATCH, |_| false)?;
        self.screening.keep(medium)?;
        self.add_large(format)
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

    /// The subtasks take turns, so that each has its largest inputs before the space runs out.
    fn add_large(&mut self, format: &InputFormat) -> Result<()> {
        let mut large = Vec::from_iter(plans::large(None).take(FOR_PROBLEM.large).enumerate());
        for subtask in format.narrower_subtasks() {
            large.extend(plans::large(Some(subtask)).take(FOR_SUBTASK.large).enumerate());
        }
        large.extend(plans::hard_graphs().filter(|_| format.has_weighted_edges()).map(|plan| (1, plan)));
        large.sort_by_key(|(turn, _)| *turn);
        let tried_however_slow = 4 + format.narrower_subtasks().count();

        let (host, problem) = (self.screening.host, self.screening.problem);
        let _phase = host.begin(Phase::TryingInputs { problem: &problem.name }, None);
        let (mut ceiling, at_start) = (u64::MAX, self.screening.dropped.too_large());
        for (index, batch) in large.chunks(LARGE_BATCH).enumerate() {
            if index * LARGE_BATCH >= tried_however_slow && self.has_overstrained(at_start) {
                break;
            }
            let mut made = Vec::new();
            for (_, plan) in batch {
                let space = self.screening.space_left().saturating_sub(made.iter().map(MadeTest::size).sum());
                let most = ceiling.min((space as f64 * SHARE_OF_SPACE) as u64).max(LARGEST_SMALL_INPUT.0);
                made.extend(self.inputs.planned(format, plan, most, &mut self.screening.dropped)?);
            }
            let (largest, too_large) = (made.iter().map(MadeTest::size).max(), self.screening.dropped.too_large());
            let good = self.screening.answer(made)?;
            // The statement's bounds may not be meant to be reached all at once, so go on with smaller inputs.
            if good.is_empty() && self.screening.dropped.too_large() > too_large {
                ceiling = largest.unwrap_or(0) / 4;
            }
            self.screening.keep(good)?;
        }
        Ok(())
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
            if has_enough || is_hopeless || self.has_overstrained(too_large) {
                break;
            }
        }
        Ok(good)
    }

    /// Whether too many inputs have been too much for the witnesses, since there were `before` of those.
    fn has_overstrained(&self, before: usize) -> bool {
        self.screening.dropped.too_large() >= before + MOST_TOO_LARGE
    }
}
