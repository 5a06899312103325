//! The plan for one input that is generated from `input.format`: its seed, its size and its shape.

use serde::{Deserialize, Serialize};

/// With the format, it decides every byte of one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputPlan {
    pub seed: u64,
    /// How far above its lower bound a length may be. With `2 <= N` and a size of 5, N is at most 7.
    pub size: u64,
    /// The same, for the number of cases in a file.
    pub cases: u64,
    pub shape: Shape,
    /// If the file has only one case, its lengths are as great as `size` allows. Otherwise they vary at random.
    #[serde(rename = "full", default, skip_serializing_if = "std::ops::Not::not")]
    pub fills_case: bool,
    /// The subtask whose rules it obeys too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtask: Option<String>,
}

impl InputPlan {
    /// A size that only the format limits.
    pub const ANY: u64 = u32::MAX as u64;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Random,
    /// Values near zero, so that many are equal.
    Ties,
    /// Each value at its lower bound, at its upper bound, or at either.
    Least,
    Most,
    Ends,
    Equal,
    /// Values in order. With either of these, a tree is a path.
    Rising,
    Falling,
    /// The first value on a line is low and the next high, so that ranges are long.
    Wide,
    /// All values of a list but one are at their lower bound, so that a comparison fails late.
    Spike,
    /// Each value and each length has a shape of its own.
    Mixed,

    // Each of these has several variants, among which the seed chooses. They look the same at any size.
    /// Long runs of one value, and phases of one command.
    Runs,
    /// A few different values, of any size.
    Few,
    /// Values and characters that repeat, or nearly do.
    Periodic,
    /// Values whose sums or products just pass 32 or 64 bits.
    Overflow,
    /// The last values of a list add up to an earlier value, or are equal to it, so that a search succeeds late.
    Planted,
    /// A grid is a maze, a spiral or one winding corridor.
    Maze,
    /// Trees are balanced, or have many long branches.
    Bushy,
    /// Indexes are all among the first few, and the amounts beside them fall. So edges are parallel, and ever lighter.
    Crowded,
    /// The indexes on a line are close to each other. So a graph is long and narrow, and ranges are short.
    Local,
    /// Numbers that collide in the standard hash tables of C++ and Python.
    Colliding,
    /// Each list is like that of some other shape, and is as long as it can be.
    Composed,
}
