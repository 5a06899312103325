// Counts the ways to each cell for each way the pipe can lie: O(N^2).

use std::io::{read_to_string, stdin};

#[derive(Clone, Copy, Default)]
struct Ways {
    horizontal: u64,
    vertical: u64,
    diagonal: u64,
}

impl Ways {
    fn total(self) -> u64 {
        self.horizontal + self.vertical + self.diagonal
    }
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let n: usize = words[0].parse().unwrap();
    // Rows and columns count from 1; row 0 is a margin of walls.
    let free = |row: usize, col: usize| row > 0 && words[(row - 1) * n + col] == "0";

    let mut ways = vec![vec![Ways::default(); n + 1]; n + 1];
    ways[1][2].horizontal = 1;
    for row in 1..=n {
        // The first step cannot go straight down, so every step ends in column 3 or later.
        for col in (3..=n).filter(|&col| free(row, col)) {
            let (left, above) = (ways[row][col - 1], ways[row - 1][col]);
            ways[row][col].horizontal = left.horizontal + left.diagonal;
            ways[row][col].vertical = above.vertical + above.diagonal;
            if free(row - 1, col) && free(row, col - 1) {
                ways[row][col].diagonal = ways[row - 1][col - 1].total();
            }
        }
    }
    println!("{}", ways[n][n].total());
}
