//! Makes the largest inputs. One that there is no space to store is deferred: its plan is kept, with its answer.

use anyhow::Result;
use judge_base::caps;
use judge_base::units::Bytes;
use judge_format::InputFormat;
use judge_model::{InputPlan, Phase, Problem};
use judge_storage::files;

use super::inputs::{InputMaker, LARGEST_SMALL_INPUT, MadeTest, WholeInput};
use super::plans;
use super::screening::Screening;

const FOR_SUBTASK: usize = 4;
const BATCH: usize = 2;
/// A stored input may take only this share of the space that is left.
const SHARE_OF_SPACE: f64 = 0.4;
/// The space for deferred inputs. The first batch is made at its full size even if it needs more.
const DEFERRED_SPACE: Bytes = Bytes::from_mib(40);

/// How large the next inputs may be.
struct Room {
    deferred: u64,
    /// It falls once the witnesses fail on large inputs.
    ceiling: u64,
    /// Whether even the first plan was too large to be made whole.
    is_huge: bool,
    /// How large an input may be and still be stored.
    stored: u64,
}

/// Returns whether the format's largest input is too large to be made.
pub fn add(screening: &mut Screening<'_>, inputs: &mut InputMaker<'_>, format: &InputFormat) -> Result<bool> {
    let (host, problem, all) = (screening.host, screening.problem, in_turns(screening.problem, format));
    let _phase = host.begin(Phase::TryingInputs { problem: &problem.name }, None);
    let (tried_however_slow, at_start) = (4 + format.narrower_subtasks().count(), screening.dropped.too_large());
    let mut room = Room { deferred: DEFERRED_SPACE.0, ceiling: u64::MAX, is_huge: false, stored: 0 };
    for (index, batch) in all.chunks(BATCH).enumerate() {
        if index * BATCH >= tried_however_slow && screening.has_overstrained(at_start) {
            break;
        }
        let mut made = Vec::new();
        for plan in batch {
            let space = screening.space_left().saturating_sub(made.iter().map(MadeTest::counted_size).sum());
            room.stored = room.ceiling.min((space as f64 * SHARE_OF_SPACE) as u64).max(LARGEST_SMALL_INPUT.0);
            match room.whole(inputs, format, plan, index == 0)? {
                WholeInput::New(whole) => made.push(*whole),
                WholeInput::Known => {}
                _ => made.extend(inputs.planned(format, plan, room.stored, &mut screening.dropped)?),
            }
        }
        let (largest, too_large) = (made.iter().map(MadeTest::size).max(), screening.dropped.too_large());
        let good = screening.answer(made)?;
        // The statement's bounds may not be meant to be reached all at once, so go on with smaller inputs.
        if good.is_empty() && screening.dropped.too_large() > too_large {
            room.ceiling = largest.unwrap_or(0) / 4;
        }
        // Answers are always stored, so one or two huge ones are enough.
        if good.iter().any(|made| made.record.deferred.is_some() && made.stored_size() > room.stored) {
            room.deferred = 0;
        }
        screening.keep(good)?;
    }
    Ok(room.is_huge)
}

/// The subtasks take turns, so that each has its largest inputs before the space runs out.
fn in_turns(problem: &Problem, format: &InputFormat) -> Vec<InputPlan> {
    let mut all = Vec::from_iter(plans::large(format, None).into_iter().enumerate());
    for subtask in format.narrower_subtasks() {
        all.extend(plans::large(format, Some(subtask)).into_iter().take(FOR_SUBTASK).enumerate());
    }
    // A setter wants such tests, but few sites have them, and a solution that a site has accepted must pass.
    all.extend(
        plans::colliding(format).into_iter().filter(|_| !problem.listing.is_from_site).map(|plan| (FOR_SUBTASK, plan)),
    );
    all.sort_by_key(|(turn, _)| *turn);
    all.into_iter().map(|(_, plan)| plan).collect()
}

impl Room {
    /// Makes an input with one case at its full size, if there is room. It is deferred if it cannot be stored.
    fn whole(
        &mut self,
        inputs: &mut InputMaker<'_>,
        format: &InputFormat,
        plan: &InputPlan,
        is_first: bool,
    ) -> Result<WholeInput> {
        let most = self.ceiling.min(if is_first { caps::PLANNED_SIZE.0 } else { self.deferred });
        if plan.cases > 0 || most <= self.stored || (self.is_huge && plan.subtask.is_none()) {
            return Ok(WholeInput::NotMade);
        }
        let mut whole = inputs.whole(format, plan, Bytes(most))?;
        match &mut whole {
            WholeInput::TooLarge if is_first => self.is_huge = true,
            // Each such attempt costs time, so there are only a few.
            WholeInput::TooLarge => self.deferred /= 2,
            WholeInput::New(made) if made.size() > self.stored => {
                made.record.deferred = Some(files::short_digest(&made.test.input)?);
                self.deferred = self.deferred.saturating_sub(made.size());
            }
            _ => {}
        }
        Ok(whole)
    }
}
