//! Checks an input for Moving the Pipe 1, byte for byte: `validator < INPUT`.
//! The problem has no subtasks, so an argument is ignored.

use std::io::{read_to_string, stdin, Read};
use std::process::ExitCode;

const MAX_ANSWER: u64 = 1_000_000;

/// Far above any valid input, so that an endless one is refused instead of read.
const MAX_BYTES: u64 = 1 << 20;

struct Reader<'a> {
    rest: &'a str,
    line_number: usize,
}

impl<'a> Reader<'a> {
    fn error(&self, cause: &str) -> String {
        format!("line {}: {cause}", self.line_number)
    }

    fn line(&mut self) -> Result<&'a str, String> {
        self.line_number += 1;
        let (line, rest) = match self.rest.split_once('\n') {
            Some(parts) => parts,
            None if self.rest.is_empty() => return Err(self.error("the input ends too soon")),
            None => return Err(self.error("no final newline")),
        };
        if line.contains('\r') {
            return Err(self.error("carriage return; lines must end in LF alone"));
        }
        self.rest = rest;
        Ok(line)
    }

    /// Reads a line of exactly `count` words.
    fn words(&mut self, count: usize) -> Result<Vec<&'a str>, String> {
        let words: Vec<&str> = self.line()?.split(' ').collect();
        if words.len() != count || words.contains(&"") {
            return Err(self.error(&format!("expected {count} number(s) and no spare spaces")));
        }
        Ok(words)
    }

    fn number(&self, word: &str, name: &str, low: usize, high: usize) -> Result<usize, String> {
        // Printing the value back rules out signs and leading zeros.
        match word.parse::<usize>() {
            Ok(value) if value.to_string() == word && (low..=high).contains(&value) => Ok(value),
            _ => Err(self.error(&format!("{name} must be a plain integer in {low}..={high}"))),
        }
    }

    fn finish(mut self) -> Result<(), String> {
        self.line_number += 1;
        match self.rest {
            "" => Ok(()),
            _ => Err(self.error("expected the end of the input")),
        }
    }
}

/// The answer for a square grid of walls.
fn count_ways(walls: &[Vec<bool>]) -> u64 {
    let n = walls.len();
    let free = |row: usize, col: usize| row < n && col < n && !walls[row][col];
    // For each cell, the ways to get there lying horizontally, vertically and diagonally.
    let mut ways = vec![vec![[0; 3]; n]; n];
    ways[0][1][0] = 1;
    for (row, col) in (0..n * n).map(|index| (index / n, index % n)) {
        let [horizontal, vertical, diagonal] = ways[row][col];
        if free(row, col + 1) {
            ways[row][col + 1][0] += horizontal + diagonal;
        }
        if free(row + 1, col) {
            ways[row + 1][col][1] += vertical + diagonal;
        }
        if free(row, col + 1) && free(row + 1, col) && free(row + 1, col + 1) {
            ways[row + 1][col + 1][2] += horizontal + vertical + diagonal;
        }
    }
    ways[n - 1][n - 1].iter().sum()
}

fn validate() -> Result<(), String> {
    let input = read_to_string(stdin().take(MAX_BYTES)).map_err(|error| format!("cannot read the input: {error}"))?;
    let mut reader = Reader { rest: &input, line_number: 0 };

    let header = reader.words(1)?;
    let n = reader.number(header[0], "N", 3, 16)?;
    let mut walls = Vec::new();
    for row in 0..n {
        let mut line = Vec::new();
        for word in reader.words(n)? {
            line.push(reader.number(word, "a cell", 0, 1)? == 1);
        }
        if row == 0 && (line[0] || line[1]) {
            return Err(reader.error("the pipe starts on a wall"));
        }
        walls.push(line);
    }
    reader.finish()?;

    match count_ways(&walls) {
        0..=MAX_ANSWER => Ok(()),
        answer => Err(format!("the answer is {answer}, above {MAX_ANSWER}")),
    }
}

fn main() -> ExitCode {
    match validate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}
