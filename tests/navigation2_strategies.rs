//! Runs the bundled Navigation 2 strategies at every position of many small grids.
//!
//! The problem's own tests put Bruno on one cell a scenario; these leave no cell out.

#[path = "../solutions/navigation2/faulty_far_codes.rs"]
mod faulty_far_codes;
#[path = "../solutions/navigation2/l13.rs"]
mod l13;
#[path = "../solutions/navigation2/l14.rs"]
mod l14;
#[path = "../solutions/navigation2/reference.rs"]
mod reference;

const TARGETS: usize = 7;
const GRIDS: u64 = 2000;

/// A row and a column.
type Cell = (i32, i32);
type Anna = fn(i32, usize, &[i32], &[i32], &mut dyn FnMut(i32, i32, i32));
type Bruno = fn(usize, &[i32]) -> Vec<i32>;

#[derive(Debug)]
struct Scenario {
    size: i32,
    targets: Vec<Cell>,
}

impl Scenario {
    /// A grid of size 5 to 11. On the smallest, targets cannot help crowding at the border.
    fn from_seed(seed: u64) -> Self {
        let size = 5 + (seed % 7) as i32;
        let mut state = seed;
        let mut free: Vec<Cell> = inner_cells(size).collect();
        let mut draw = || {
            // A linear congruential generator, of which only the high bits are any good.
            state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            free.swap_remove((state >> 33) as usize % free.len())
        };
        let targets = (0..TARGETS).map(|_| draw()).collect();
        Self { size, targets }
    }

    /// Has Anna fill in the grid, holding her to one positive number a cell.
    fn flags(&self, anna: Anna) -> Vec<Vec<i32>> {
        let mut grid = vec![vec![0; self.size as usize]; self.size as usize];
        let (rows, columns): (Vec<i32>, Vec<i32>) = self.targets.iter().copied().unzip();
        let mut set_flag = |row: i32, column: i32, value: i32| {
            let old = std::mem::replace(&mut grid[row as usize][column as usize], value);
            assert_eq!(old, 0, "({row}, {column}) is set twice in {self:?}");
        };
        anna(self.size, TARGETS, &rows, &columns, &mut set_flag);
        assert!(grid.iter().flatten().all(|&flag| flag >= 1), "{self:?}");
        grid
    }
}

fn inner_cells(size: i32) -> impl Iterator<Item = Cell> {
    (1..size - 1).flat_map(move |row| (1..size - 1).map(move |column| (row, column)))
}

fn window(grid: &[Vec<i32>], (row, column): Cell) -> Vec<i32> {
    let (row, column) = (row as usize, column as usize);
    [row - 1, row, row + 1].map(|row| &grid[row][column - 1..=column + 1]).concat()
}

/// Goes by distances, so as to share no reasoning with the solutions or the manager.
fn is_shortest_step(from: Cell, to: Cell, step: i32) -> bool {
    let distance = |(row, column): Cell| (row - to.0).abs() + (column - to.1).abs();
    let (dr, dc) = match step {
        0 => (0, 1),
        1 => (0, -1),
        2 => (1, 0),
        3 => (-1, 0),
        _ => return step == 4 && from == to,
    };
    distance((from.0 + dr, from.1 + dc)) < distance(from)
}

#[derive(Default)]
struct Survey {
    largest_flag: i32,
    positions: usize,
    mistakes: Vec<Mistake>,
}

#[derive(Debug, PartialEq)]
struct Mistake {
    seed: u64,
    bruno: Cell,
    target: Cell,
}

/// Tries every position of every grid, and keeps the first wrong step at each.
fn survey(anna: Anna, bruno: Bruno) -> Survey {
    let mut survey = Survey::default();
    for seed in 0..GRIDS {
        let scenario = Scenario::from_seed(seed);
        let grid = scenario.flags(anna);
        survey.largest_flag = grid.iter().flatten().copied().fold(survey.largest_flag, i32::max);
        for position in inner_cells(scenario.size) {
            let steps = bruno(TARGETS, &window(&grid, position));
            assert_eq!(steps.len(), TARGETS);
            survey.positions += 1;
            let mut answers = scenario.targets.iter().zip(steps);
            let wrong = answers.find(|&(&target, step)| !is_shortest_step(position, target, step));
            survey.mistakes.extend(wrong.map(|(&target, _)| Mistake { seed, bruno: position, target }));
        }
    }
    survey
}

fn assert_right_with_largest_flag(anna: Anna, bruno: Bruno, largest_flag: i32) {
    let survey = survey(anna, bruno);
    assert_eq!(survey.mistakes.first(), None);
    assert_eq!(survey.largest_flag, largest_flag);
}

#[test]
fn plain_tiling_is_right_everywhere_with_14() {
    assert_right_with_largest_flag(l14::anna, l14::bruno, 14);
}

#[test]
fn shifted_tiling_is_right_everywhere_with_13() {
    assert_right_with_largest_flag(l13::anna, l13::bruno, 13);
}

#[test]
fn dropping_an_unused_code_is_right_everywhere_with_12() {
    assert_right_with_largest_flag(reference::anna, reference::bruno, 12);
}

#[test]
fn faulty_far_codes_fail_often_and_only_on_the_row_of_the_target() {
    let survey = survey(faulty_far_codes::anna, faulty_far_codes::bruno);
    let (wrong, all) = (survey.mistakes.len(), survey.positions);
    assert!(wrong * 5 > all, "wrong at only {wrong} of {all} positions");
    for mistake in &survey.mistakes {
        assert_eq!(mistake.bruno.0, mistake.target.0, "{mistake:?}");
    }
}
