// Assumes K = 1 and asks whether the start cell can see the end cell: 7 points.

use std::io::{read_to_string, stdin};

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<usize>().unwrap();
    let rows = number(0);
    let board = &words[3..3 + rows];
    let [row, col, end_row, end_col] = [3, 4, 5, 6].map(|i| number(rows + i) as isize - 1);

    let (down, right) = (end_row - row, end_col - col);
    let distance = down.abs().max(right.abs());
    let in_line = down == 0 || right == 0 || down.abs() == right.abs();
    let is_free = |step: isize| {
        let line = board[(row + step * down.signum()) as usize].as_bytes();
        line[(col + step * right.signum()) as usize] == b'.'
    };
    // Staying put is not a move.
    let visible = distance > 0 && in_line && (1..distance).all(is_free);
    println!("{}", u8::from(visible));
}
