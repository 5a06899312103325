//! L up to 5^7 = 78125, for 7 points: each cell holds Bruno's whole reply, as digits in base 5.

const EAST: i32 = 0;
const WEST: i32 = 1;
const SOUTH: i32 = 2;
const NORTH: i32 = 3;
const STAY: i32 = 4;

const BASE: i32 = 5;
/// The index of Bruno's own cell in his window.
const CENTRE: usize = 4;

pub fn anna(n: i32, k: usize, r: &[i32], c: &[i32], set_flag: &mut dyn FnMut(i32, i32, i32)) {
    for row in 0..n {
        for column in 0..n {
            let steps = (0..k).map(|i| step_towards(r[i] - row, c[i] - column));
            let digits = steps.rfold(0, |digits, step| digits * BASE + step);
            set_flag(row, column, digits + 1);
        }
    }
}

pub fn bruno(k: usize, value: &[i32]) -> Vec<i32> {
    let digits = value[CENTRE] - 1;
    (0..k as u32).map(|i| digits / BASE.pow(i) % BASE).collect()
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
