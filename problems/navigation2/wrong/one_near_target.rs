//! Wrong: `l14.rs` with a Bruno who expects at most one target in his window; they may cluster.

const EAST: i32 = 0;
const WEST: i32 = 1;
const SOUTH: i32 = 2;
const NORTH: i32 = 3;
const STAY: i32 = 4;

/// Code `i + 1` puts the target at offset `NEAR[i]` from the cell that holds the code.
const NEAR: [(i32, i32); 9] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)];
/// Code `FAR + step` says that the step is right from anywhere in sight of the cell.
const FAR: i32 = 10;
const MARKER: i32 = 14;

pub fn anna(n: i32, k: usize, r: &[i32], c: &[i32], set_flag: &mut dyn FnMut(i32, i32, i32)) {
    for row in 0..n {
        for column in 0..n {
            let flag = match slot_of(row, column) {
                0 => MARKER,
                slot if slot <= k => encode(r[slot - 1] - row, c[slot - 1] - column),
                _ => 1,
            };
            set_flag(row, column, flag);
        }
    }
}

pub fn bruno(k: usize, value: &[i32]) -> Vec<i32> {
    let mut steps = Vec::new();
    let mut in_sight = None;
    for slot in 1..=k {
        let index = locate(slot, value);
        let code = value[index];
        if code >= FAR {
            steps.push(code - FAR);
            continue;
        }
        let mut offset = offset_from_bruno(code, index);
        if offset.0.abs() <= 1 && offset.1.abs() <= 1 {
            // The mistake: the first target in sight stands in for every later one.
            offset = *in_sight.get_or_insert(offset);
        }
        steps.push(step_towards(offset.0, offset.1));
    }
    steps
}

/// A cell's slot: 0 holds the marker, `i + 1` describes target `i`, and 8 is spare.
fn slot_of(row: i32, column: i32) -> usize {
    (row % 3 * 3 + column % 3) as usize
}

/// The code for a target at offset (`dr`, `dc`) from the cell that describes it.
fn encode(dr: i32, dc: i32) -> i32 {
    // Bruno may be one cell off, so only a distance of two or more settles a direction.
    match (dr, dc) {
        (..=-2, _) => FAR + NORTH,
        (2.., _) => FAR + SOUTH,
        (_, ..=-2) => FAR + WEST,
        (_, 2..) => FAR + EAST,
        near => 1 + NEAR.iter().take_while(|&&offset| offset != near).count() as i32,
    }
}

/// Where a target lies, given its near code at `index` in Bruno's window.
fn offset_from_bruno(code: i32, index: usize) -> (i32, i32) {
    let (dr, dc) = NEAR[code as usize - 1];
    (index as i32 / 3 - 1 + dr, index as i32 % 3 - 1 + dc)
}

/// The index of a slot in Bruno's window. The marker shows him how the tiling lies.
fn locate(slot: usize, window: &[i32]) -> usize {
    let marker = window.iter().take_while(|&&flag| flag != MARKER).count();
    (marker / 3 + slot / 3) % 3 * 3 + (marker + slot) % 3
}

/// A first step towards the cell `dr` rows down and `dc` columns to the right.
fn step_towards(dr: i32, dc: i32) -> i32 {
    match (dr, dc) {
        (..=-1, _) => NORTH,
        (1.., _) => SOUTH,
        (_, ..=-1) => WEST,
        (_, 1..) => EAST,
        (0, 0) => STAY,
    }
}
