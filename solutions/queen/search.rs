// Tries every sequence of moves: exponential in K, 18 points.

use std::io::{read_to_string, stdin};

const MODULUS: u64 = 998_244_353;

struct Board {
    free: Vec<bool>,
    steps: [isize; 8],
    end: usize,
}

impl Board {
    /// Counts the routes from `from` to the end whose first move does not repeat `last_step`.
    fn routes(&self, from: usize, last_step: Option<isize>, moves: usize) -> u64 {
        if moves == 0 {
            return u64::from(from == self.end);
        }
        let mut count = 0;
        for step in self.steps {
            if Some(step) == last_step {
                continue;
            }
            let mut to = from.wrapping_add_signed(step);
            while self.free[to] {
                count += self.routes(to, Some(step), moves - 1);
                to = to.wrapping_add_signed(step);
            }
        }
        count % MODULUS
    }
}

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

    let board = Board { free, steps, end };
    println!("{}", board.routes(start, None, moves));
}
