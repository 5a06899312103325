//! Prints one valid input for Moving the Pipe 1.

use std::ops::RangeInclusive;
use std::process::ExitCode;

const USAGE: &str = "\
usage: generator SEED small SIDE        N up to SIDE and a few walls; the default is small 6
       generator SEED random N PERCENT  each cell is a wall with this chance
       generator SEED open N PERCENT    the same, around one path that is kept clear
       generator SEED heavy N           an answer close to the largest allowed
       generator SEED walls N [R,C]...  walls on these cells, counted from 1

N and SIDE run from 3 to 16. Whatever the shape, the starting cells are cleared, and walls
are added at random while the answer is above 1,000,000.";

const SIDES: RangeInclusive<usize> = 3..=16;
const MAX_ANSWER: u64 = 1_000_000;

/// True where there is a wall.
type Grid = Vec<Vec<bool>>;

/// SplitMix64, so that a seed gives the same bytes on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

fn number(word: &str, range: RangeInclusive<usize>) -> Option<usize> {
    word.parse().ok().filter(|value| range.contains(value))
}

/// The answer for a square grid of walls.
fn count_ways(walls: &[Vec<bool>]) -> u64 {
    let n = walls.len();
    let free = |row: usize, col: usize| row < n && col < n && !walls[row][col];
    // For each cell, the ways to get there lying horizontally, vertically and diagonally.
    let mut ways = vec![vec![[0; 3]; n]; n];
    ways[0][1][0] = 1;
    for (row, col) in (0..n * n).map(|index| (index / n, index % n)) {
        let [horizontal, vertical, diagonal] = ways[row][col];
        if free(row, col + 1) {
            ways[row][col + 1][0] += horizontal + diagonal;
        }
        if free(row + 1, col) {
            ways[row + 1][col][1] += vertical + diagonal;
        }
        if free(row, col + 1) && free(row + 1, col) && free(row + 1, col + 1) {
            ways[row + 1][col + 1][2] += horizontal + vertical + diagonal;
        }
    }
    ways[n - 1][n - 1].iter().sum()
}

fn scatter(n: usize, percent: usize, random: &mut Random) -> Grid {
    (0..n).map(|_| (0..n).map(|_| random.below(100) < percent).collect()).collect()
}

/// Clears a path to the goal, since nearly every crowded grid would have the answer 0.
fn clear_path(walls: &mut Grid, random: &mut Random) {
    let last = walls.len() - 1;
    let (mut row, mut col) = (0, 1);
    let mut step = (0, 1);
    while (row, col) != (last, last) {
        // The edges are reached diagonally, or the pipe could not turn to follow them.
        step = match step {
            _ if row == last => (0, 1),
            _ if col == last => (1, 0),
            _ if row + 1 == last || col + 1 == last => (1, 1),
            (1, 1) => random.pick(&[(0, 1), (1, 0), (1, 1)]),
            straight => random.pick(&[straight, (1, 1)]),
        };
        for line in &mut walls[row..=row + step.0] {
            line[col..=col + step.1].fill(false);
        }
        (row, col) = (row + step.0, col + step.1);
    }
}

fn make_valid(mut walls: Grid, random: &mut Random) -> Grid {
    let n = walls.len();
    walls[0][..2].fill(false);
    while count_ways(&walls) > MAX_ANSWER {
        walls[random.below(n)][random.between(2, n - 1)] = true;
    }
    walls
}

fn generate(args: &[&str]) -> Option<String> {
    let (seed, args) = args.split_first()?;
    let mut random = Random(seed.parse().ok()?);
    let walls = match *args {
        [] => return generate(&[seed, "small", "6"]),
        ["small", side] => {
            let n = random.between(*SIDES.start(), number(side, SIDES)?);
            scatter(n, random.pick(&[0, 5, 10, 20]), &mut random)
        }
        ["random", n, percent] => scatter(number(n, SIDES)?, number(percent, 0..=100)?, &mut random),
        ["open", n, percent] => {
            let mut walls = scatter(number(n, SIDES)?, number(percent, 0..=100)?, &mut random);
            clear_path(&mut walls, &mut random);
            walls
        }
        ["heavy", n] => {
            let n = number(n, SIDES)?;
            (0..500).map(|_| make_valid(vec![vec![false; n]; n], &mut random)).max_by_key(|walls| count_ways(walls))?
        }
        ["walls", n, ref cells @ ..] => {
            let n = number(n, SIDES)?;
            let mut walls = vec![vec![false; n]; n];
            for cell in cells {
                let (row, col) = cell.split_once(',')?;
                walls[number(row, 1..=n)? - 1][number(col, 1..=n)? - 1] = true;
            }
            walls
        }
        _ => return None,
    };

    let mut input = format!("{}\n", walls.len());
    for line in make_valid(walls, &mut random) {
        let words: Vec<&str> = line.iter().map(|&wall| if wall { "1" } else { "0" }).collect();
        input += &words.join(" ");
        input.push('\n');
    }
    Some(input)
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let Some(input) = generate(&args) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    print!("{input}");
    ExitCode::SUCCESS
}
