//! The entry point of a Rust submission: plays Anna if the last argument is 0, Bruno if it is 1.
//!
//! `manager.rs` describes the protocol. It skips unmarked text, so the submission may print.

mod solution;

use std::io::{self, Write};
use std::process::ExitCode;

const MAX_FLAG: i32 = 1_000_000_000;
const UNSET: i32 = 0;

/// The grid as Anna fills it in.
struct Grid {
    size: i32,
    flags: Vec<i32>,
}

impl Grid {
    /// Fails with the report for the manager if the call breaks a rule.
    fn set(&mut self, row: i32, column: i32, value: i32) -> Result<(), String> {
        if !(0..self.size).contains(&row) || !(0..self.size).contains(&column) {
            return Err(format!("off-grid {row} {column}"));
        }
        if !(1..=MAX_FLAG).contains(&value) {
            return Err(format!("bad-value {row} {column} {value}"));
        }
        let flag = &mut self.flags[(row * self.size + column) as usize];
        if *flag != UNSET {
            return Err(format!("set-twice {row} {column}"));
        }
        *flag = value;
        Ok(())
    }
}

fn push_line(reply: &mut Vec<u8>, head: &str, numbers: &[i32]) {
    reply.extend(b"@judge ");
    reply.extend(head.bytes());
    for &number in numbers {
        // A test has up to three million numbers, and `format!` is slow for so many.
        let digit = |place: i32| b'0' + (number / place % 10) as u8;
        match number {
            0..=9 => reply.extend_from_slice(&[b' ', digit(1)]),
            10..=99 => reply.extend_from_slice(&[b' ', digit(10), digit(1)]),
            _ => write!(reply, " {number}").expect("writing to memory cannot fail"),
        }
    }
    reply.push(b'\n');
}

fn play_anna(request: &[i32], reply: &mut Vec<u8>) {
    let (size, k) = (request[0], request[1] as usize);
    let (rows, columns): (Vec<i32>, Vec<i32>) = request[2..].chunks(2).map(|cell| (cell[0], cell[1])).unzip();
    let mut grid = Grid { size, flags: vec![UNSET; (size * size) as usize] };
    let mut first_fault = None;
    solution::anna(size, k, &rows, &columns, &mut |row, column, value| {
        if let Err(fault) = grid.set(row, column, value) {
            first_fault.get_or_insert(fault);
        }
    });

    let cells_set = grid.flags.iter().filter(|&&flag| flag != UNSET).count();
    if let Some(fault) = first_fault {
        push_line(reply, &fault, &[]);
    } else if cells_set != grid.flags.len() {
        push_line(reply, "cells-set", &[cells_set as i32]);
    } else {
        for row in grid.flags.chunks(size as usize) {
            push_line(reply, "row", row);
        }
    }
}

fn play_bruno(request: &[i32], reply: &mut Vec<u8>) {
    let steps = solution::bruno(request[0] as usize, &request[1..]);
    push_line(reply, "steps", &steps);
}

fn main() -> ExitCode {
    let play = match std::env::args().next_back().as_deref() {
        Some("0") => play_anna,
        Some("1") => play_bruno,
        _ => {
            eprintln!("the last argument must be 0 (Anna) or 1 (Bruno)");
            return ExitCode::from(2);
        }
    };
    let mut reply = Vec::new();
    for line in io::stdin().lines().map_while(Result::ok) {
        let request: Vec<i32> =
            line.split_ascii_whitespace().map(|word| word.parse().expect("the manager sends only numbers")).collect();
        reply.clear();
        play(&request, &mut reply);
        let mut stdout = io::stdout();
        // A manager that has stopped listening has its verdict: that is no crash.
        if stdout.write_all(&reply).and_then(|()| stdout.flush()).is_err() {
            break;
        }
    }
    ExitCode::SUCCESS
}
