//! The shapes that have one idea, such as long runs, and what each means for a list.

use judge_model::Shape;

use super::collisions::HashTable;
use super::manner::Spread;
use super::mazes::MazeKind;
use super::patterns::ListPattern;
use crate::random::Random;

const TABLES: [HashTable; 3] = [HashTable::Cpp, HashTable::PythonDict, HashTable::PythonSet];
const MAZES: [MazeKind; 4] = [MazeKind::Snake, MazeKind::Spiral, MazeKind::Branching, MazeKind::Checkerboard];

/// What a list is like, as far as a theme cares.
#[derive(Clone, Copy, Default)]
pub struct ListTraits {
    /// An earlier value bounds it, as with a vertex or a position.
    pub is_index: bool,
    pub follows_index: bool,
    pub is_grid: bool,
}

pub fn is_theme(shape: Shape) -> bool {
    use Shape::*;
    !matches!(shape, Random | Ties | Least | Most | Ends | Equal | Rising | Falling | Wide | Spike | Mixed)
}

/// `variant` is the plan's own seed, so that plans in a row take the variants in turn.
pub fn spread(shape: Shape, variant: usize, traits: ListTraits, random: &mut Random) -> Spread {
    use ListPattern::*;
    use Spread::Pattern;
    let one_of = |all: &[Spread]| all[variant % all.len()];
    match shape {
        Shape::Composed => composed(traits, random),
        Shape::Bushy if traits.is_index => Pattern(Middle),
        Shape::Crowded if traits.is_index => Pattern(FirstThree),
        Shape::Crowded => Spread::Falling,
        Shape::Local if traits.is_index && traits.follows_index => Spread::Near,
        _ if traits.is_index => Spread::Uniform,
        Shape::Runs => Pattern(Runs([2, 8, 300][variant % 3])),
        Shape::Few => Spread::Few,
        Shape::Periodic => one_of(&[Pattern(LastDiffers), Spread::Periodic, Pattern(ThueMorse), Pattern(Fibonacci)]),
        Shape::Overflow => Pattern(Overflowing),
        Shape::Planted => one_of(&[PlantedSum, PlantedValue, PlantedDifference].map(Pattern)),
        Shape::Maze if traits.is_grid => Pattern(Maze(MAZES[variant / 2 % MAZES.len()], variant % 2 == 1)),
        Shape::Colliding => Pattern(Colliding(TABLES[variant % TABLES.len()])),
        _ => Spread::Uniform,
    }
}

fn composed(traits: ListTraits, random: &mut Random) -> Spread {
    use Spread::*;
    let mut themes = vec![Shape::Runs, Shape::Few, Shape::Periodic, Shape::Overflow];
    if traits.is_index {
        themes = vec![Shape::Bushy, Shape::Crowded, Shape::Local];
    }
    themes.extend(traits.is_grid.then_some(Shape::Maze));
    let plain = [Uniform, Least, Most, Low, High, Ends, Equal, Rising, Falling, MostlyLeast, MostlyMost];
    match random.below(10) {
        0..3 => spread(random.pick(&themes), random.below(24), traits, random),
        3 => Pattern(ListPattern::Mountain),
        _ => random.pick(&plain),
    }
}
