//! Prints one valid input for Moving the Queen.

use std::ops::RangeInclusive;
use std::process::ExitCode;

const USAGE: &str = "\
usage: generator SEED [small SIDE [MOVES]]
       generator SEED SHAPE N M K PERCENT [ENDS]

small    N and M up to SIDE (default 5), K up to MOVES (default SIDE), the rest at random
N M K    from 1 to 100, as are SIDE and MOVES
PERCENT  the chance, from 0 to 100, that a cell gets an obstacle before SHAPE applies
SHAPE    random   nothing more
         sight    the line from start to end is clear
         blocked  that line holds exactly one obstacle, if there is room for it
         checker  obstacles on the colour the start is not on, which leaves only diagonals
         split    a wall down the middle column
         caged    obstacles all around the start
ENDS     any (default), same, corners, or the end's bearing: n ne e se s sw w nw";

const LIMIT: usize = 100;

/// A row and a column, counted from 0.
type Cell = (usize, usize);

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

struct Plan<'a> {
    shape: &'a str,
    rows: usize,
    cols: usize,
    moves: usize,
    percent: usize,
    ends: &'a str,
}

impl<'a> Plan<'a> {
    fn parse(args: &[&'a str], random: &mut Random) -> Option<Self> {
        match *args {
            [] => Self::parse(&["small", "5"], random),
            ["small", side] => Self::parse(&["small", side, side], random),
            ["small", side, moves] => {
                let side = number(side, 1..=LIMIT)?;
                Some(Self {
                    shape: "random",
                    rows: random.between(1, side),
                    cols: random.between(1, side),
                    moves: random.between(1, number(moves, 1..=LIMIT)?),
                    percent: random.pick(&[0, 10, 25, 40]),
                    ends: "any",
                })
            }
            [shape, rows, cols, moves, percent] => Self::parse(&[shape, rows, cols, moves, percent, "any"], random),
            [shape, rows, cols, moves, percent, ends] => Some(Self {
                shape,
                rows: number(rows, 1..=LIMIT)?,
                cols: number(cols, 1..=LIMIT)?,
                moves: number(moves, 1..=LIMIT)?,
                percent: number(percent, 0..=100)?,
                ends,
            }),
            _ => None,
        }
    }

    fn start_and_end(&self, random: &mut Random) -> Option<(Cell, Cell)> {
        let mut any_cell = || (random.below(self.rows), random.below(self.cols));
        let (down, right) = match self.ends {
            "any" => return Some((any_cell(), any_cell())),
            "same" => {
                let cell = any_cell();
                return Some((cell, cell));
            }
            "corners" => return Some(((0, 0), (self.rows - 1, self.cols - 1))),
            "n" => (-1, 0),
            "ne" => (-1, 1),
            "e" => (0, 1),
            "se" => (1, 1),
            "s" => (1, 0),
            "sw" => (1, -1),
            "w" => (0, -1),
            "nw" => (-1, -1),
            _ => return None,
        };
        // As far apart as the board allows, to catch rays that stop short.
        let distance = match (down, right) {
            (0, _) => self.cols - 1,
            (_, 0) => self.rows - 1,
            _ => self.rows.min(self.cols) - 1,
        };
        let mut place = |length: usize, sign: i8| {
            let span = if sign == 0 { 0 } else { distance };
            let low = random.below(length - span);
            if sign < 0 {
                (low + span, low)
            } else {
                (low, low + span)
            }
        };
        let (start_row, end_row) = place(self.rows, down);
        let (start_col, end_col) = place(self.cols, right);
        Some(((start_row, start_col), (end_row, end_col)))
    }
}

/// The cells strictly between two others, going diagonally and then, if need be, straight.
fn line_between(start: Cell, end: Cell) -> Vec<Cell> {
    let towards = |from: usize, to: usize| from + usize::from(from < to) - usize::from(from > to);
    let advance = |cell: &Cell| Some((towards(cell.0, end.0), towards(cell.1, end.1)));
    std::iter::successors(advance(&start), advance).take_while(|&cell| cell != end).collect()
}

fn generate(args: &[&str]) -> Option<String> {
    let (seed, args) = args.split_first()?;
    let mut random = Random(seed.parse().ok()?);
    let plan = Plan::parse(args, &mut random)?;
    let (start, end) = plan.start_and_end(&mut random)?;
    let line = line_between(start, end);
    let blocker = (!line.is_empty()).then(|| random.pick(&line));

    let mut input = format!("{} {} {}\n", plan.rows, plan.cols, plan.moves);
    for row in 0..plan.rows {
        for col in 0..plan.cols {
            let cell = (row, col);
            let (down, right) = (row.abs_diff(start.0), col.abs_diff(start.1));
            let scattered = random.below(100) < plan.percent;
            let obstacle = match plan.shape {
                "random" => scattered,
                "sight" => scattered && !line.contains(&cell),
                "blocked" => Some(cell) == blocker || (scattered && !line.contains(&cell)),
                "checker" => scattered || (down + right) % 2 == 1,
                "split" => scattered || col == plan.cols / 2,
                "caged" => scattered || down.max(right) == 1,
                _ => return None,
            };
            let free = !obstacle || cell == start || cell == end;
            input.push(if free { '.' } else { '#' });
        }
        input.push('\n');
    }
    for (row, col) in [start, end] {
        input += &format!("{} {}\n", row + 1, col + 1);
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
