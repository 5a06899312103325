//! Checks a Navigation 2 test on stdin, down to its spaces and line breaks.
//!
//! Exits 0 if it is valid, or 1 with the cause on stderr. There are no subtasks, so a subtask's
//! name among the arguments is ignored.

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;

const TARGETS: usize = 7;

/// A number's name in the statement, and the values it may take.
type Field = (&'static str, RangeInclusive<usize>);

struct Reader<'a> {
    rest: &'a str,
    line_number: usize,
}

impl Reader<'_> {
    /// Reads a line that holds exactly these fields, one space apart.
    fn line<const COUNT: usize>(&mut self, fields: [Field; COUNT]) -> Result<[usize; COUNT], String> {
        self.line_number += 1;
        let (line, rest) = match self.rest.split_once('\n') {
            Some(parts) => parts,
            None if self.rest.is_empty() => return Err("the input ends too early".to_owned()),
            None => return Err("the line break is missing".to_owned()),
        };
        self.rest = rest;

        let words: Vec<&str> = line.split(' ').collect();
        if words.len() != COUNT {
            let names = fields.map(|(name, _)| name).join(" ");
            return Err(format!("expected `{names}`, found {}", quote(line)));
        }
        let mut numbers = [0; COUNT];
        for ((number, word), field) in numbers.iter_mut().zip(words).zip(fields) {
            *number = parse(word, field)?;
        }
        Ok(numbers)
    }
}

fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(30).collect::<String>())
}

fn parse(word: &str, (name, range): Field) -> Result<usize, String> {
    match word.parse::<usize>() {
        // Printing the number back rules out a plus sign and leading zeros.
        Ok(number) if range.contains(&number) && number.to_string() == word => Ok(number),
        _ => Err(format!(
            "{name} must be a plain integer from {} to {}, found {}",
            range.start(),
            range.end(),
            quote(word),
        )),
    }
}

fn check_scenario(reader: &mut Reader) -> Result<(), String> {
    let [size, _] = reader.line([("N", 5..=100), ("K", TARGETS..=TARGETS)])?;
    let inner = |name| (name, 1..=size - 2);
    let mut targets = Vec::new();
    for _ in 0..TARGETS {
        let [row, column] = reader.line([inner("R"), inner("C")])?;
        if targets.contains(&(row, column)) {
            return Err(format!("two targets lie on ({row}, {column})"));
        }
        targets.push((row, column));
    }
    reader.line([inner("a"), inner("b")])?;
    Ok(())
}

fn check_test(reader: &mut Reader) -> Result<(), String> {
    let [scenarios] = reader.line([("Q", 1..=300)])?;
    for _ in 0..scenarios {
        check_scenario(reader)?;
    }
    if !reader.rest.is_empty() {
        reader.line_number += 1;
        return Err("the input goes on after the last scenario".to_owned());
    }
    Ok(())
}

fn validate() -> Result<(), String> {
    let text = io::read_to_string(io::stdin()).map_err(|error| format!("cannot read the input: {error}"))?;
    let mut reader = Reader { rest: &text, line_number: 0 };
    check_test(&mut reader).map_err(|cause| format!("line {}: {cause}", reader.line_number))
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
