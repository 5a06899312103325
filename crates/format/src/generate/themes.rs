//! The shapes that have one idea, such as long runs, and what each means for a list.

use judge_model::Shape;

use super::collisions::HashTable;
use super::manner::Spread;
use super::mazes::MazeKind;
use super::patterns::ListPattern;
use crate::random::Random;

const TABLES: [HashTable; 3] = [HashTable::Cpp, HashTable::PythonDict, HashTable::PythonSet];
const MAZES: [MazeKind; 3] = [MazeKind::Snake, MazeKind::Spiral, MazeKind::Branching];
const RUNS: [usize; 3] = [2, 8, 300];
const PLANTED: [ListPattern; 3] = [ListPattern::PlantedSum, ListPattern::PlantedValue, ListPattern::PlantedDifference];
const PERIODIC: [Spread; 4] = [
    Spread::Pattern(ListPattern::LastDiffers),
    Spread::Periodic,
    Spread::Pattern(ListPattern::ThueMorse),
    Spread::Pattern(ListPattern::Fibonacci),
];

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

pub fn variants(shape: Shape) -> usize {
    match shape {
        Shape::Runs => RUNS.len(),
        Shape::Periodic => PERIODIC.len(),
        Shape::Planted => PLANTED.len(),
        // Either value of a grid may be its wall.
        Shape::Maze => 2 * MAZES.len(),
        Shape::Colliding => TABLES.len(),
        _ => 1,
    }
}

/// `variant` is the plan's own seed, so that plans in a row take the variants in turn.
pub fn spread(shape: Shape, variant: usize, traits: ListTraits, random: &mut Random) -> Spread {
    use ListPattern::*;
    use Spread::Pattern;
    let variant = variant % variants(shape);
    match shape {
        Shape::Composed => composed(traits, random),
        Shape::Bushy if traits.is_index => Pattern(Middle),
        Shape::Crowded if traits.is_index => Pattern(TwoSteps(traits.follows_index)),
        Shape::Crowded => Spread::Falling,
        Shape::Local if traits.is_index && traits.follows_index => Spread::Near,
        _ if traits.is_index => Spread::Uniform,
        Shape::Runs => Pattern(Runs(RUNS[variant])),
        Shape::Few => Spread::Few,
        Shape::Periodic => PERIODIC[variant],
        Shape::Overflow => Pattern(Overflowing),
        Shape::Planted => Pattern(PLANTED[variant]),
        Shape::Maze if traits.is_grid => Pattern(Maze(MAZES[variant / 2], variant % 2 == 1)),
        Shape::Colliding => Pattern(Colliding(TABLES[variant])),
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
