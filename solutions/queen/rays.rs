// Walks every ray for every pair of directions: O(64 N M K max(N, M)), 53 points.

use std::io::{read_to_string, stdin};

const MODULUS: u64 = 998_244_353;

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let number = |index: usize| words[index].parse::<usize>().unwrap();
    let (rows, cols, moves) = (number(0), number(1), number(2));

    // Cells are numbered row by row, with a frame of obstacles that saves every bounds check.
    let width = cols + 2;
    let size = (rows + 2) * width;
    let mut free = vec![false; size];
    for row in 1..=rows {
        for (col, symbol) in (1..).zip(words[2 + row].chars()) {
            free[row * width + col] = symbol == '.';
        }
    }
    let start = number(rows + 3) * width + number(rows + 4);
    let end = number(rows + 5) * width + number(rows + 6);
    let down = width as isize;
    let steps = [1, down + 1, down, down - 1, -1, -down - 1, -down, -down + 1];

    // ways[cell][dir] counts the routes to `cell` whose last move went along `dir`.
    // A ninth direction, which differs from all the real ones, stands for "not moved yet".
    let mut ways = vec![[0_u64; 9]; size];
    ways[start][8] = 1;

    for _ in 0..moves {
        let mut next = vec![[0_u64; 9]; size];
        for from in (0..size).filter(|&cell| free[cell]) {
            for (last, &count) in ways[from].iter().enumerate() {
                for (dir, &step) in steps.iter().enumerate() {
                    if dir == last {
                        continue;
                    }
                    let mut to = from.wrapping_add_signed(step);
                    while free[to] {
                        next[to][dir] = (next[to][dir] + count) % MODULUS;
                        to = to.wrapping_add_signed(step);
                    }
                }
            }
        }
        ways = next;
    }
    println!("{}", ways[end].iter().sum::<u64>() % MODULUS);
}
