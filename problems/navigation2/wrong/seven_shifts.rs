//! Wrong: `l13.rs` trying only seven shifts, though seven targets can rule out all of them.

const EAST: i32 = 0;
const WEST: i32 = 1;
const SOUTH: i32 = 2;
const NORTH: i32 = 3;
const STAY: i32 = 4;

/// Code `i + 1` puts the target at offset `NEAR[i]` from the cell that holds the code.
const NEAR: [(i32, i32); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
/// Code `FAR + step` says that the step is right from anywhere in sight of the cell.
const FAR: i32 = 9;
const MARKER: i32 = 13;

pub fn anna(n: i32, k: usize, r: &[i32], c: &[i32], set_flag: &mut dyn FnMut(i32, i32, i32)) {
    let shift = choose_shift(k, r, c);
    for row in 0..n {
        for column in 0..n {
            let flag = match slot_of(row, column, shift) {
                0 => MARKER,
                slot if slot <= k => encode(r[slot - 1] - row, c[slot - 1] - column),
                _ => 1,
            };
            set_flag(row, column, flag);
        }
    }
}

pub fn bruno(k: usize, value: &[i32]) -> Vec<i32> {
    (1..=k).map(|slot| locate(slot, value)).map(|index| decode(value[index], index)).collect()
}

/// A cell's slot under one of the nine shifts of the tiling: 0 holds the marker, `i + 1`
/// describes target `i`, and 8 is spare.
fn slot_of(row: i32, column: i32, shift: i32) -> usize {
    ((row + shift / 3) % 3 * 3 + (column + shift) % 3) as usize
}

/// A shift under which no target lies on a cell that describes it.
fn choose_shift(k: usize, r: &[i32], c: &[i32]) -> i32 {
    // The mistake: it takes one more shift than there are targets.
    (0..k as i32).find(|&shift| (0..k).all(|i| slot_of(r[i], c[i], shift) != i + 1)).unwrap_or(0)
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

/// Bruno's step, given the code at `index` in his window.
fn decode(code: i32, index: usize) -> i32 {
    if code >= FAR {
        return code - FAR;
    }
    let (dr, dc) = NEAR[code as usize - 1];
    let (row, column) = (index as i32 / 3 - 1, index as i32 % 3 - 1);
    step_towards(row + dr, column + dc)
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
