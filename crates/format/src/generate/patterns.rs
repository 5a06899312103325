//! Lists whose values follow from their places, in ways that chance never gives.

use std::cell::OnceCell;

use super::{collisions, mazes};
use crate::random::Random;
use crate::{Integer, Span};

/// Where a square, a sum of two or a single value first passes 31, 32, 63 or 64 bits, or what a `double` holds exactly.
const OVERFLOWING: [Integer; 10] =
    [46_341, 1 << 16, 1 << 30, 1 << 31, 3_037_000_500, 1 << 32, 1 << 53, 1 << 62, 1 << 63, 1 << 64];

#[derive(Clone, Copy, PartialEq)]
pub enum ListPattern {
    /// This many runs of equal values. Neighbouring runs differ.
    Runs(usize),
    /// The least value everywhere, and the next at the very end.
    LastDiffers,
    /// The two least values, in Thue and Morse's order. It defeats polynomial hashes that wrap around.
    ThueMorse,
    /// The same in the order of Fibonacci's word, which has the most repeats.
    Fibonacci,
    /// Rises to the middle of the list, and then falls.
    Mountain,
    /// The middle of the range. For a vertex's parent, that gives a balanced tree.
    Middle,
    /// The least value in the first half of the list, and the next in the second. With `true`, each is one more.
    TwoSteps(bool),
    Overflowing,
    /// The last two values add up to the target, differ by it, or the last is equal to it.
    PlantedSum,
    PlantedDifference,
    PlantedValue,
    Colliding(collisions::HashTable),
    /// With `true`, walls have the least value.
    Maze(mazes::MazeKind, bool),
}

/// What a pattern needs to know of its list.
#[derive(Clone, Default)]
pub struct PatternContext {
    /// A grid has more than one.
    pub columns: usize,
    /// An earlier single value of the input, which the list may be searched for.
    pub target: Integer,
    /// The keys that collide, once they have been worked out.
    pub keys: OnceCell<Vec<Integer>>,
}

impl ListPattern {
    /// It may be outside the range.
    pub fn value(
        self,
        list: &PatternContext,
        anchor: u64,
        range: Span,
        [position, count]: [usize; 2],
        random: &mut Random,
    ) -> Integer {
        let (from_end, low) = (count.saturating_sub(position), range.nearest(list.target / 3));
        match self {
            Self::Runs(runs) => {
                let (run, half) = (position * runs / count.max(1), range.width() / 2);
                let halves = [Span::new(range.least + half, range.most), Span::new(range.least, range.most - half)];
                Random::new(anchor.wrapping_add(run as u64)).within(halves[(run + anchor as usize % 2) % 2])
            }
            Self::LastDiffers => range.least + Integer::from(from_end == 1),
            Self::ThueMorse => range.least + Integer::from(position.count_ones() % 2),
            Self::Fibonacci => {
                let golden = |n: Integer| (n + (5 * n * n).isqrt()) / 2;
                range.least + 2 + golden(position as Integer + 1) - golden(position as Integer + 2)
            }
            Self::Mountain => {
                let step = ((range.width() - 1) / (count as Integer / 2).max(1)).max(1);
                range.least + step * position.min(from_end.saturating_sub(1)) as Integer
            }
            Self::Middle => range.least + (range.width() - 1) / 2,
            Self::TwoSteps(is_raised) => range.least + Integer::from(is_raised) + Integer::from(2 * position >= count),
            Self::Overflowing => overflowing(anchor, range, count, random),
            Self::PlantedSum | Self::PlantedDifference if from_end == 2 => low,
            Self::PlantedSum if from_end == 1 => list.target - low,
            Self::PlantedDifference if from_end == 1 => list.target + low,
            Self::PlantedValue if from_end == 1 => list.target,
            Self::PlantedSum | Self::PlantedDifference | Self::PlantedValue => random.within(range),
            Self::Colliding(table) => {
                let keys = list.keys.get_or_init(|| table.keys(range, count));
                table.key_at(keys, position).unwrap_or_else(|| random.within(range))
            }
            Self::Maze(kind, walls_are_least) => {
                let columns = list.columns.max(1);
                let is_wall =
                    kind.has_wall([position / columns, position % columns], [count / columns, columns], anchor);
                if is_wall == walls_are_least { range.least } else { range.most }
            }
        }
    }

    pub fn distinct(self, range: Span, count: usize) -> Option<Vec<Integer>> {
        (self == Self::Colliding(collisions::HashTable::Cpp)).then(|| collisions::distinct_multiples(range, count))?
    }
}

/// Most values of a list are at one mark, or just beside it. One mark makes the whole list add up to 2^31 or 2^63.
fn overflowing(anchor: u64, range: Span, count: usize, random: &mut Random) -> Integer {
    let shares = [31, 63].map(|bits| (1 << bits) / count.max(1) as Integer + 1);
    let marks = || OVERFLOWING.into_iter().chain(shares).filter(|&mark| range.contains(mark)).chain([range.most]);
    let choice = if random.chance(80) { anchor } else { random.bits() };
    let mark = marks().nth(choice as usize % marks().count()).unwrap_or(range.most);
    let value = mark + random.pick(&[0, 0, 0, 0, 1, -1]);
    if range.contains(-value) && random.chance(anchor as usize % 3 * 50) { -value } else { value }
}
