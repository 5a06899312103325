//! Checks an input for Moving the Queen, byte for byte: `validator [SUBTASK] < INPUT`.

use std::io::{read_to_string, stdin, Read};
use std::process::ExitCode;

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

fn validate() -> Result<(), String> {
    let subtask = std::env::args_os().nth(1).unwrap_or_else(|| "4".into());
    let (max_side, max_moves) = match subtask.to_str() {
        Some("1") => (100, 1),
        Some("2") => (5, 5),
        Some("3") => (30, 30),
        Some("4") => (100, 100),
        _ => return Err(format!("unknown subtask {subtask:?}; expected 1 to 4")),
    };
    let input = read_to_string(stdin().take(MAX_BYTES)).map_err(|error| format!("cannot read the input: {error}"))?;
    let mut reader = Reader { rest: &input, line_number: 0 };

    let header = reader.words(3)?;
    let rows = reader.number(header[0], "N", 1, max_side)?;
    let cols = reader.number(header[1], "M", 1, max_side)?;
    reader.number(header[2], "K", 1, max_moves)?;

    let mut board = Vec::new();
    for _ in 0..rows {
        let line = reader.line()?.as_bytes();
        if line.len() != cols || !line.iter().all(|symbol| b".#".contains(symbol)) {
            return Err(reader.error(&format!("expected {cols} character(s), each '.' or '#'")));
        }
        board.push(line);
    }

    for name in ["start", "end"] {
        let cell = reader.words(2)?;
        let row = reader.number(cell[0], &format!("the {name} row"), 1, rows)?;
        let col = reader.number(cell[1], &format!("the {name} column"), 1, cols)?;
        if board[row - 1][col - 1] == b'#' {
            return Err(reader.error(&format!("the {name} cell holds an obstacle")));
        }
    }
    reader.finish()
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
