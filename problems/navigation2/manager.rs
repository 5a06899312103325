//! The manager of Navigation 2, in the CMS dialect.
//!
//! Usage: `manager FROM_ANNA TO_ANNA FROM_BRUNO TO_BRUNO < TEST`. The score, from 0 to 1, goes
//! to stdout and a one-line message to stderr. The status is 0 unless the jury is at fault.
//!
//! Each scenario is this exchange of lines with the graders:
//!
//! ```text
//! to Anna      N K R0 C0 ... R6 C6
//! from Anna    @judge row V0 ... V(N-1)     N times; or one line about a broken rule:
//!              @judge off-grid R C
//!              @judge bad-value R C V
//!              @judge set-twice R C
//!              @judge cells-set COUNT
//! to Bruno     K V0 ... V8
//! from Bruno   @judge steps S0 ... S6
//! ```
//!
//! A grader shares its process with the submission, so nothing it says is trusted: it can own up
//! to a broken rule, but every number that earns points is checked here. Text that does not
//! follow `@judge` is the submission's own printing, and is skipped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

const TARGETS: usize = 7;
const MAX_FLAG: u32 = 1_000_000_000;
const STEP_NAMES: [&str; 5] = ["east", "west", "south", "north", "stay"];

const MARK: &str = "@judge ";
const MAX_LINE_MB: usize = 1;
/// About twice what Anna needs for the largest test when every number has ten digits.
const MAX_OUTPUT_MB: usize = 64;

/// A row and a column.
type Cell = (usize, usize);
type Grid = Vec<Vec<u32>>;

struct Scenario {
    size: usize,
    targets: Vec<Cell>,
    bruno: Cell,
}

/// Why a submission scores nothing.
enum Failure {
    /// It broke the rule that has this number in the statement.
    Rule(u8, String),
    /// Its process did not keep to the protocol.
    Protocol(String),
}

/// The conversation with one of the two processes.
struct Player {
    name: &'static str,
    requests: File,
    replies: BufReader<File>,
    bytes_read: usize,
}

impl Player {
    fn connect(name: &'static str, from: &str, to: &str) -> Result<Self, String> {
        // Opening a FIFO waits for the other end, so both sides must keep this order.
        let requests = File::options().write(true).open(to).map_err(|error| format!("cannot open {to}: {error}"))?;
        let replies = File::open(from).map_err(|error| format!("cannot open {from}: {error}"))?;
        Ok(Self { name, requests, replies: BufReader::with_capacity(1 << 16, replies), bytes_read: 0 })
    }

    fn send<T: ToString>(&mut self, numbers: &[T]) -> Result<(), Failure> {
        let words: Vec<String> = numbers.iter().map(T::to_string).collect();
        let line = words.join(" ") + "\n";
        self.requests.write_all(line.as_bytes()).map_err(|_| self.gone())
    }

    /// Returns what follows the next mark, up to the end of its line.
    fn receive(&mut self) -> Result<String, Failure> {
        let mut line = Vec::new();
        loop {
            line.clear();
            self.bytes_read += (&mut self.replies)
                .take((MAX_LINE_MB << 20) as u64)
                .read_until(b'\n', &mut line)
                .map_err(|_| self.gone())?;
            if self.bytes_read > MAX_OUTPUT_MB << 20 {
                return Err(self.blame(&format!("printed more than {MAX_OUTPUT_MB} MB")));
            }
            if line.len() == MAX_LINE_MB << 20 {
                return Err(self.blame(&format!("printed a line of {MAX_LINE_MB} MB or more")));
            }
            if line.pop() != Some(b'\n') {
                return Err(self.gone());
            }
            // The mark may be in mid-line, after a debug print that had no line break.
            if let Some((_, reply)) = String::from_utf8_lossy(&line).split_once(MARK) {
                return Ok(reply.to_owned());
            }
        }
    }

    /// A race decides whether a write or a read notices an exit, so both give this message.
    fn gone(&self) -> Failure {
        self.blame("ended without answering")
    }

    fn unexpected(&self, reply: &str) -> Failure {
        self.blame(&format!("sent the unexpected line `{}`", excerpt(reply)))
    }

    fn blame(&self, deed: &str) -> Failure {
        Failure::Protocol(format!("{}'s process {deed}", self.name))
    }
}

/// Makes a submission's text short and printable enough for a one-line message.
fn excerpt(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(40).collect();
    let ellipsis = if chars.next().is_some() { "..." } else { "" };
    format!("{}{ellipsis}", start.escape_debug())
}

fn bad_value(row: i128, column: i128, value: &str) -> Failure {
    let value = excerpt(value);
    let detail = format!("Anna wrote {value} on ({row}, {column}); values go from 1 to {MAX_FLAG}");
    Failure::Rule(2, detail)
}

/// Words a grader's report of a broken rule. `None` if the line is no such report.
fn broken_rule(reply: &str, size: usize) -> Option<Failure> {
    let mut words = reply.split_ascii_whitespace();
    let kind = words.next()?;
    let numbers: Vec<i128> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (rule, detail) = match (kind, numbers.as_slice()) {
        ("off-grid", [r, c]) => (1, format!("({r}, {c}), outside the {size} x {size} grid")),
        ("bad-value", &[r, c, value]) => return Some(bad_value(r, c, &value.to_string())),
        ("set-twice", [r, c]) => (3, format!("({r}, {c}) twice")),
        ("cells-set", [count]) => (4, format!("{count} of the {} cells", size * size)),
        _ => return None,
    };
    Some(Failure::Rule(rule, format!("Anna set {detail}")))
}

fn parse_row(anna: &Player, text: &str, row: usize, size: usize) -> Result<Vec<u32>, Failure> {
    let mut flags = Vec::with_capacity(size);
    for (column, word) in text.split_ascii_whitespace().enumerate() {
        match word.parse() {
            Ok(flag @ 1..=MAX_FLAG) => flags.push(flag),
            _ => return Err(bad_value(row as i128, column as i128, word)),
        }
    }
    if flags.len() != size {
        let count = flags.len();
        return Err(anna.blame(&format!("sent {count} numbers for row {row}, not {size}")));
    }
    Ok(flags)
}

fn ask_anna(anna: &mut Player, scenario: &Scenario) -> Result<Grid, Failure> {
    let size = scenario.size;
    let mut request = vec![size, TARGETS];
    request.extend(scenario.targets.iter().flat_map(|&(r, c)| [r, c]));
    anna.send(&request)?;

    // Take in every row before rejecting one, or Anna could die of a broken pipe and be
    // reported as having crashed.
    let mut rows = Vec::with_capacity(size);
    for row in 0..size {
        let reply = anna.receive()?;
        match reply.strip_prefix("row ") {
            Some(text) => rows.push(parse_row(anna, text, row, size)),
            None => return Err(broken_rule(&reply, size).unwrap_or(anna.unexpected(&reply))),
        }
    }
    rows.into_iter().collect()
}

fn ask_bruno(bruno: &mut Player, grid: &Grid, (row, column): Cell) -> Result<Vec<usize>, Failure> {
    let mut request = vec![TARGETS as u32];
    for flags in &grid[row - 1..=row + 1] {
        request.extend(&flags[column - 1..=column + 1]);
    }
    bruno.send(&request)?;

    let reply = bruno.receive()?;
    let words: Vec<&str> = reply.split_ascii_whitespace().collect();
    let ["steps", steps @ ..] = words.as_slice() else {
        return Err(bruno.unexpected(&reply));
    };
    if steps.len() != TARGETS {
        let detail = format!("Bruno's reply has length {}, not {TARGETS}", steps.len());
        return Err(Failure::Rule(5, detail));
    }
    let parse_step = |(target, word): (usize, &&str)| match word.parse() {
        Ok(step @ 0..=4) => Ok(step),
        _ => {
            let step = excerpt(word);
            let detail = format!("Bruno answered {step} for target {target}; steps go from 0 to 4");
            Err(Failure::Rule(6, detail))
        }
    };
    steps.iter().enumerate().map(parse_step).collect()
}

fn right_steps(from: Cell, to: Cell) -> Vec<usize> {
    let is_right = [to.1 > from.1, to.1 < from.1, to.0 > from.0, to.0 < from.0, to == from];
    (0..is_right.len()).filter(|&step| is_right[step]).collect()
}

fn check_steps(scenario: &Scenario, steps: &[usize]) -> Result<(), Failure> {
    let describe = |&step: &usize| format!("{step} ({})", STEP_NAMES[step]);
    for (index, (&target, step)) in scenario.targets.iter().zip(steps).enumerate() {
        let right = right_steps(scenario.bruno, target);
        if !right.contains(step) {
            let expected: Vec<String> = right.iter().map(describe).collect();
            let detail = format!(
                "Bruno at {:?} answered {} for target {index} at {target:?}; expected {}",
                scenario.bruno,
                describe(step),
                expected.join(" or "),
            );
            return Err(Failure::Rule(7, detail));
        }
    }
    Ok(())
}

/// Plays one scenario and returns the largest number that Anna wrote.
fn play(scenario: &Scenario, anna: &mut Player, bruno: &mut Player) -> Result<u32, Failure> {
    let grid = ask_anna(anna, scenario)?;
    let steps = ask_bruno(bruno, &grid, scenario.bruno)?;
    check_steps(scenario, &steps)?;
    Ok(grid.into_iter().flatten().fold(0, u32::max))
}

fn points(largest: u32) -> u32 {
    match largest {
        0..=12 => 100,
        13..=20 => [85, 75, 69, 64, 60, 56, 53, 50][largest as usize - 13],
        // The formula gives exactly 25 at L = 2000: the nudge keeps a rounding error from making
        // that 24, and is too small to lift any other L.
        21..=2000 => (50.0 - 12.5 * (f64::from(largest) / 20.0).log10() + 1e-9) as u32,
        2001..=10_000 => 19,
        10_001..=70_000 => 13,
        _ => 7,
    }
}

/// Returns the points, out of 100, and the message.
fn grade(scenarios: &[Scenario], anna: &mut Player, bruno: &mut Player) -> (u32, String) {
    let mut largest = 0;
    for (number, scenario) in (1..).zip(scenarios) {
        let (title, detail) = match play(scenario, anna, bruno) {
            Ok(flag) => {
                largest = largest.max(flag);
                continue;
            }
            Err(Failure::Rule(rule, detail)) => (format!("Wrong Answer [{rule}]"), detail),
            Err(Failure::Protocol(detail)) => ("Protocol error".to_owned(), detail),
        };
        return (0, format!("{title} in scenario {number}: {detail}"));
    }
    (points(largest), format!("L = {largest}"))
}

/// Checks what the manager relies on; the exact layout is the validator's business.
fn parse_test(text: &str) -> Result<Vec<Scenario>, String> {
    let mut words = text.split_ascii_whitespace();
    let mut next = |name: &str, range: RangeInclusive<usize>| {
        let word = words.next().ok_or(format!("{name} is missing"))?;
        word.parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| format!("{name} is `{}`, outside {range:?}", excerpt(word)))
    };
    let mut scenarios = Vec::new();
    for _ in 0..next("Q", 1..=300)? {
        let size = next("N", 5..=100)?;
        next("K", TARGETS..=TARGETS)?;
        let mut cell = || -> Result<Cell, String> {
            let inner = 1..=size - 2;
            Ok((next("a row", inner.clone())?, next("a column", inner)?))
        };
        scenarios.push(Scenario {
            size,
            targets: (0..TARGETS).map(|_| cell()).collect::<Result<_, _>>()?,
            bruno: cell()?,
        });
    }
    match words.next() {
        Some(word) => Err(format!("`{}` follows the last scenario", excerpt(word))),
        None => Ok(scenarios),
    }
}

fn run() -> Result<(u32, String), String> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [from_anna, to_anna, from_bruno, to_bruno] = arguments.as_slice() else {
        return Err("usage: manager FROM_ANNA TO_ANNA FROM_BRUNO TO_BRUNO < TEST".to_owned());
    };
    let scenarios = io::read_to_string(io::stdin())
        .map_err(|error| error.to_string())
        .and_then(|text| parse_test(&text))
        .map_err(|cause| format!("bad test: {cause}"))?;
    let mut anna = Player::connect("Anna", from_anna, to_anna)?;
    let mut bruno = Player::connect("Bruno", from_bruno, to_bruno)?;
    Ok(grade(&scenarios, &mut anna, &mut bruno))
}

fn main() -> ExitCode {
    match run() {
        Ok((points, message)) => {
            println!("{}", f64::from(points) / 100.0);
            eprintln!("{message}");
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}
