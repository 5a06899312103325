//! The inputs that are worth trying, the most useful first. A plan is a seed, a shape, a size and a number of cases.

use judge_model::InputPlan;
use judge_model::Shape::{
    self, Bundle, Ends, Equal, Falling, Ladder, Least, Light, Mixed, Most, Random, Rising, Spike, Ties, Wide,
};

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
    const SHAPES: [Shape; 7] = [Mixed, Ties, Mixed, Random, Mixed, Mixed, Ties];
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

/// An input has either many cases or a large case. Statements seldom mean both bounds to be reached at once.
pub fn large(subtask: Option<&str>) -> impl Iterator<Item = InputPlan> {
    const FIRST: [(Shape, u64, u64); 14] = [
        (Random, ANY, 0),
        (Most, ANY, 0),
        (Ties, ANY, 0),
        (Rising, ANY, 0),
        (Wide, ANY, 0),
        (Light, ANY, 0),
        (Falling, ANY, 0),
        (Spike, ANY, 0),
        (Random, 8, ANY),
        (Least, ANY, 0),
        (Ends, ANY, 0),
        (Mixed, ANY, 4),
        (Equal, ANY, 0),
        (Random, ANY, 9),
    ];
    numbered(FIRST.into_iter().chain(std::iter::repeat((Mixed, ANY, 0))), 20_000, subtask)
}

/// Even a badly written shortest-path search is fast on a random graph, so these are built to be slow for it.
pub fn hard_graphs() -> impl Iterator<Item = InputPlan> {
    numbered([(Ladder, ANY, 0), (Bundle, ANY, 0)].into_iter(), 30_000, None)
}

/// For `stress`: a plan of one size, whose shape follows from the seed.
pub fn sized(size: u64, seed: u64) -> InputPlan {
    let shape = [Mixed, Ties, Mixed, Mixed, Random][(seed % 5) as usize];
    InputPlan { seed, size, cases: size / 3, shape, fills_case: false, subtask: None }
}

/// For `stress`: one of the first 20 large plans, with this seed.
pub fn largest(seed: u64) -> InputPlan {
    let plan = large(None).nth((seed.wrapping_sub(1) % 20) as usize).expect("the large plans never end");
    InputPlan { seed, ..plan }
}

/// Makes a plan of each row of shape, size and cases. The seeds count up from `after + 1`.
fn numbered(
    rows: impl Iterator<Item = (Shape, u64, u64)>,
    after: u64,
    subtask: Option<&str>,
) -> impl Iterator<Item = InputPlan> {
    rows.zip(after + 1..).map(move |((shape, size, cases), seed)| InputPlan {
        seed,
        size,
        cases,
        shape,
        fills_case: size == ANY,
        subtask: subtask.map(String::from),
    })
}
