//! Prints a Navigation 2 test.
//!
//! Usage: `generator SEED [SHAPE [Q [N [MAX_N]]]]`. Each of the Q scenarios has a grid of size N,
//! or of a size from N to MAX_N. SHAPE is a name in `LAYOUTS`, or `mixed` to draw one for each
//! scenario. The defaults are `mixed 3 6`.

use std::ops::RangeInclusive;
use std::process::ExitCode;

const TARGETS: usize = 7;

/// A row and a column.
type Cell = (i32, i32);

/// Chooses the targets on a grid whose inner cells have coordinates from 1 to `last`.
type Layout = fn(rng: &mut Rng, last: i32) -> Vec<Cell>;

const LAYOUTS: [(&str, Layout); 6] = [
    ("random", random),
    ("cluster", cluster),
    ("border", border),
    ("line", line),
    ("same-shift", same_shift),
    ("distinct-shifts", distinct_shifts),
];

/// SplitMix64, so that a seed gives the same test everywhere.
struct Rng(u64);

impl Rng {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn cell(&mut self, last: i32) -> Cell {
        (self.between(1, last), self.between(1, last))
    }

    /// Swaps the row and the column half of the time.
    fn turn(&mut self, (row, column): Cell) -> Cell {
        self.pick(&[(row, column), (column, row)])
    }
}

/// Draws until there are seven different cells; `draw` must be able to yield that many.
fn distinct(mut draw: impl FnMut() -> Cell) -> Vec<Cell> {
    let mut cells = Vec::new();
    while cells.len() < TARGETS {
        let cell = draw();
        if !cells.contains(&cell) {
            cells.push(cell);
        }
    }
    cells
}

fn random(rng: &mut Rng, last: i32) -> Vec<Cell> {
    distinct(|| rng.cell(last))
}

/// All in a square of side 3 or 4, which often touches the border: Bruno sees several at once.
fn cluster(rng: &mut Rng, last: i32) -> Vec<Cell> {
    let side = rng.between(3, 4).min(last);
    let mut margin = || {
        let anywhere = rng.between(0, last - side);
        rng.pick(&[0, anywhere, anywhere, last - side])
    };
    let (top, left) = (margin(), margin());
    distinct(|| {
        let (row, column) = rng.cell(side);
        (top + row, left + column)
    })
}

/// All beside the border, so that the cells which describe them may lie on it.
fn border(rng: &mut Rng, last: i32) -> Vec<Cell> {
    distinct(|| {
        let anywhere = rng.between(1, last);
        let along = rng.pick(&[1, anywhere, anywhere, last]);
        let edge = rng.pick(&[1, last]);
        rng.turn((edge, along))
    })
}

/// All in one row or one column; on a grid too small for that, in as few as will hold them.
fn line(rng: &mut Rng, last: i32) -> Vec<Cell> {
    let width = (TARGETS as i32 + last - 1) / last;
    let first = rng.between(1, last - width + 1);
    let vertical = rng.pick(&[false, true]);
    distinct(|| {
        let (across, along) = (rng.between(first, first + width - 1), rng.between(1, last));
        if vertical {
            (along, across)
        } else {
            (across, along)
        }
    })
}

/// Puts target i on a cell that describes it when the 3x3 tiling is moved by the i-th shift.
///
/// This guesses that a solution gives the targets consecutive slots in reading order. Which slot
/// comes first matters only modulo 3, and is drawn at random.
fn on_own_slots(rng: &mut Rng, last: i32, draw_shifts: fn(&mut Rng) -> Vec<Cell>) -> Vec<Cell> {
    // On a small grid two targets may fall on one cell, and the draw starts over.
    loop {
        let mut cells = Vec::new();
        for (slot, (down, right)) in (rng.between(0, 2)..).zip(draw_shifts(rng)) {
            let mut congruent_to = |residue: i32| {
                let first = (residue + 2) % 3 + 1;
                first + 3 * rng.between(0, (last - first) / 3)
            };
            let row = congruent_to(slot / 3 + down);
            let column = congruent_to(slot % 3 + right);
            if !cells.contains(&(row, column)) {
                cells.push((row, column));
            }
        }
        if cells.len() == TARGETS {
            return cells;
        }
    }
}

/// Every target rules out the same shift of the tiling, and all use one near code.
fn same_shift(rng: &mut Rng, last: i32) -> Vec<Cell> {
    on_own_slots(rng, last, |rng| vec![rng.cell(3); TARGETS])
}

/// The targets rule out seven of the nine shifts, and use seven of the eight near codes.
fn distinct_shifts(rng: &mut Rng, last: i32) -> Vec<Cell> {
    on_own_slots(rng, last, |rng| distinct(|| rng.cell(3)))
}

/// A scenario tries only one position, and a uniform one is rarely a hard one on a large grid.
fn place_bruno(rng: &mut Rng, last: i32, targets: &[Cell]) -> Cell {
    let target = rng.pick(targets);
    let (dr, dc) = match rng.below(6) {
        0 => return rng.cell(last),
        // In sight of a target, where near codes are read.
        1 | 2 => (rng.between(-1, 1), rng.between(-1, 1)),
        // Around the distance at which near codes give way to far ones.
        3 => (rng.between(-3, 3), rng.between(-3, 3)),
        // Level with a target or nearly so, where few steps are right.
        _ => {
            let offset = (rng.pick(&[-1, 0, 0, 1]), rng.between(-last / 2, last / 2));
            rng.turn(offset)
        }
    };
    let inside = |coordinate: i32| coordinate.clamp(1, last);
    (inside(target.0 + dr), inside(target.1 + dc))
}

fn layouts_of(shape: &str) -> Result<Vec<Layout>, String> {
    let layouts: Vec<Layout> =
        LAYOUTS.iter().filter(|(name, _)| shape == "mixed" || shape == *name).map(|&(_, layout)| layout).collect();
    if layouts.is_empty() {
        let names = LAYOUTS.map(|(name, _)| name).join(", ");
        return Err(format!("SHAPE must be {names} or mixed"));
    }
    Ok(layouts)
}

fn generate(arguments: &[String]) -> Result<String, String> {
    let seed = match arguments.len() {
        1..=5 => arguments[0].parse().ok(),
        _ => None,
    };
    let mut rng = Rng(seed.ok_or("usage: generator SEED [SHAPE [Q [N [MAX_N]]]]")?);
    let layouts = layouts_of(arguments.get(1).map_or("mixed", String::as_str))?;
    let number = |index: usize, name: &str, range: RangeInclusive<i32>, default: i32| {
        let Some(word) = arguments.get(index) else {
            return Ok(default);
        };
        word.parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| format!("{name} must be from {} to {}", range.start(), range.end()))
    };
    let scenarios = number(2, "Q", 1..=300, 3)?;
    let min_size = number(3, "N", 5..=100, 6)?;
    let max_size = number(4, "MAX_N", min_size..=100, min_size)?;

    let mut test = format!("{scenarios}\n");
    for _ in 0..scenarios {
        let size = rng.between(min_size, max_size);
        let layout = rng.pick(&layouts);
        let targets = layout(&mut rng, size - 2);
        let bruno = place_bruno(&mut rng, size - 2, &targets);
        test += &format!("{size} {TARGETS}\n");
        for (row, column) in targets.into_iter().chain([bruno]) {
            test += &format!("{row} {column}\n");
        }
    }
    Ok(test)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match generate(&arguments) {
        Ok(test) => {
            print!("{test}");
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::from(2)
        }
    }
}
