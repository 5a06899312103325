//! A Rust submission to start from. Its grid is legal, but its steps are wrong.

pub fn anna(n: i32, _k: usize, _r: &[i32], _c: &[i32], set_flag: &mut dyn FnMut(i32, i32, i32)) {
    for row in 0..n {
        for column in 0..n {
            set_flag(row, column, 1);
        }
    }
}

pub fn bruno(k: usize, _value: &[i32]) -> Vec<i32> {
    vec![0; k]
}
