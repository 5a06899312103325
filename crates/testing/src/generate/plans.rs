//! The inputs that are worth trying, the most useful first. A plan is a seed, a shape, a size and a number of cases.

use std::path::Path;

use anyhow::Result;
use judge_base::caps;
use judge_base::units::Bytes;
use judge_format::{Constraints, GenerationEnd, InputFormat};
use judge_model::InputPlan;
use judge_model::Shape::{self, *};
use judge_problems::generators::{within_room, write_input};
use judge_storage::files;

/// What an input is scaled down to, if it cannot be made at its full size.
const SCALED_SIZE: Bytes = Bytes::from_mib(8);
/// A seed chooses a variant by its remainder, and this is a multiple of every number of variants.
const SEEDS_PER_SHAPE: u64 = 12;
const ANY: u64 = InputPlan::ANY;

/// Edge cases first, and then an endless mix of shapes and sizes.
pub fn small(subtask: Option<&str>) -> impl Iterator<Item = InputPlan> {
    const EDGES: [(Shape, u64); 12] = [
        (Least, 0),
        (Most, 0),
        (Random, 0),
        (Ends, 0),
        (Least, 1),
        (Most, 1),
        (Least, 5),
        (Most, 5),
        (Equal, 4),
        (Rising, 6),
        (Falling, 6),
        (Ends, 4),
    ];
    const SHAPES: [Shape; 11] = [Mixed, Ties, Mixed, Random, Mixed, Mixed, Ties, Composed, Mixed, Overflow, Composed];
    const SIZES: [u64; 13] = [3, 6, 12, 2, 5, 9, 20, 4, 7, 15, 1, 30, 60];
    const CASES: [u64; 3] = [2, 0, 40];
    let varied = SHAPES.into_iter().cycle().zip(SIZES.into_iter().cycle()).zip(CASES.into_iter().cycle());
    let rows = EDGES.map(|edge| (edge, 0)).into_iter().chain(varied);
    numbered(rows.map(|((shape, size), cases)| (shape, size, cases)), 0, subtask)
}

/// Inputs that any right solution answers at once, with counts that differ from each other.
pub fn tiny() -> impl Iterator<Item = InputPlan> {
    numbered([3, 6, 9].into_iter().cycle().map(|size| (Ties, size, 2)), 40_000, None)
}

/// Small inputs with one case each, so that each breaks few promises.
pub fn probes() -> impl Iterator<Item = InputPlan> {
    let rows = [Ties, Mixed, Random].into_iter().cycle().zip([3, 6, 2, 12].into_iter().cycle());
    numbered(rows.map(|(shape, size)| (shape, size, 0)), 50_000, None)
}

/// An input whose lists are as short as they can be.
pub fn least() -> InputPlan {
    InputPlan { seed: 1, size: 0, cases: 0, shape: Ties, fills_case: false, subtask: None }
}

pub fn medium() -> impl Iterator<Item = InputPlan> {
    let sizes = [100, 1000, 300].into_iter().cycle().zip([Random, Mixed, Ties, Mixed].into_iter().cycle());
    numbered(sizes.map(|(size, shape)| (shape, size, 2)), 10_000, None)
}

/// The shapes that suit a format, the most telling first. An input has either many cases or a large case, since statements
/// seldom mean both bounds to be reached at once.
pub fn large(format: &InputFormat, subtask: Option<&str>) -> Vec<InputPlan> {
    const SHAPES: [Shape; 19] = [
        Random, Most, Runs, Ties, Rising, Crowded, Wide, Maze, Falling, Planted, Spike, Local, Least, Periodic, Bushy,
        Overflow, Ends, Equal, Few,
    ];
    let Ok(constraints) = format.constraints(subtask) else { return Vec::new() };
    let mut all = Vec::from_iter(SHAPES.into_iter().flat_map(|shape| variants(&constraints, shape, subtask)));
    // Each shape has two variants in before any has a third.
    all.sort_by_key(|plan| plan.seed % SEEDS_PER_SHAPE >= 2);
    // There may be room for only two at their full size, and a structure is full only after a phase of one command.
    if constraints.has_commands() {
        all.swap(1, 2);
    }
    let mixed = |rows: &[(Shape, u64, u64)], after| Vec::from_iter(numbered(rows.iter().copied(), after, subtask));
    let early = all.len().min(8);
    all.splice(early..early, mixed(&[(Random, 8, ANY), (Mixed, ANY, 4)], 20_000));
    all.extend(mixed(&[(Random, ANY, 9), (Mixed, ANY, 0), (Composed, ANY, 0)], 21_000));
    all
}

/// One input against each kind of hash table, if the format has room for such keys.
pub fn colliding(format: &InputFormat) -> Vec<InputPlan> {
    format.constraints(None).map(|constraints| variants(&constraints, Colliding, None)).unwrap_or_default()
}

/// The largest input in each variant of a shape that a format has.
fn variants(constraints: &Constraints<'_>, shape: Shape, subtask: Option<&str>) -> Vec<InputPlan> {
    let first = (2_000 + shape as u64) * SEEDS_PER_SHAPE;
    (0..constraints.variants(shape)).map(|variant| planned(shape, first + variant, ANY, 0, subtask)).collect()
}

/// Largest inputs in which each list has a shape of its own.
pub fn composed() -> impl Iterator<Item = InputPlan> {
    numbered(std::iter::repeat((Composed, ANY, 0)), 60_000, None)
}

/// For a search: a plan of one size, whose shape follows from the seed.
pub fn sized(size: u64, seed: u64) -> InputPlan {
    const SHAPES: [Shape; 11] = [Mixed, Ties, Mixed, Mixed, Random, Composed, Mixed, Ties, Planted, Composed, Overflow];
    let (shape, is_large) = (SHAPES[(seed % 11) as usize], size > 100);
    InputPlan { fills_case: is_large, ..planned(shape, seed, size, if is_large { 0 } else { size / 3 }, None) }
}

/// A plan's input, scaled down to `room` if need be. `None` if it cannot be made.
pub fn in_memory(constraints: &Constraints<'_>, plan: &InputPlan, room: Bytes) -> Option<Vec<u8>> {
    within_room(constraints, plan, room, || Ok(Vec::new())).ok().map(|(_, input)| input)
}

/// Writes an input as large as its plan and its format say. Returns false if it would pass `most`.
pub fn write_whole(format: &InputFormat, plan: &InputPlan, most: Bytes, to: &Path) -> Result<bool> {
    let end = format.constraints(plan.subtask.as_deref())?.generate(plan, most, || files::create(to))?;
    Ok(matches!(end, GenerationEnd::Done(_)))
}

/// Writes an input with one case at its full size. Bounds that give a huge input are seldom meant to be reached all at
/// once, so that one is scaled down, and so is one with many cases.
pub fn write_largest(format: &InputFormat, plan: &InputPlan, to: &Path) -> Result<()> {
    let is_whole = plan.cases == 0 && write_whole(format, plan, caps::PLANNED_SIZE, to)?;
    if is_whole { Ok(()) } else { write_input(format, plan, SCALED_SIZE, to).map(drop) }
}

fn planned(shape: Shape, seed: u64, size: u64, cases: u64, subtask: Option<&str>) -> InputPlan {
    InputPlan { seed, size, cases, shape, fills_case: size == ANY, subtask: subtask.map(String::from) }
}

/// Makes a plan of each row of shape, size and cases. The seeds count up from `after + 1`.
fn numbered(
    rows: impl Iterator<Item = (Shape, u64, u64)>,
    after: u64,
    subtask: Option<&str>,
) -> impl Iterator<Item = InputPlan> {
    rows.zip(after + 1..).map(move |((shape, size, cases), seed)| planned(shape, seed, size, cases, subtask))
}
