// Mistake: never lands on an obstacle, but slides straight through one.

use std::io::{read_to_string, stdin};

const MODULUS: i64 = 998_244_353;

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

    let forward: Vec<usize> = (1..=rows).flat_map(|row| (1..=cols).map(move |col| row * width + col)).collect();
    let backward: Vec<usize> = forward.iter().rev().copied().collect();

    // ways[cell][dir] counts the routes to `cell` whose last move went along `dir`.
    // total[cell] counts all routes to `cell`, so at first it holds just the empty one.
    let mut ways = vec![[0_i64; 8]; size];
    let mut total = vec![0_i64; size];
    total[start] = 1;

    for _ in 0..moves {
        let mut next = vec![[0_i64; 8]; size];
        for (dir, &step) in steps.iter().enumerate() {
            // Sweep the way the queen travels, so that the cell behind is always done.
            for &cell in if step > 0 { &forward } else { &backward } {
                let behind = cell.wrapping_add_signed(-step);
                // A move that gets here either set off from the cell behind or slid through it.
                let setting_off = total[behind] - ways[behind][dir];
                next[cell][dir] = (setting_off + next[behind][dir]).rem_euclid(MODULUS);
            }
        }
        ways = next;
        for &cell in &forward {
            if !free[cell] {
                ways[cell] = [0; 8];
            }
            total[cell] = ways[cell].iter().sum::<i64>() % MODULUS;
        }
    }
    println!("{}", total[end]);
}
