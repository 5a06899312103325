//! Verdicts, and the result of one test or one group.

use std::fmt;
use std::time::Duration;

use judge_base::front_end::advice;
use judge_base::units::Bytes;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{Doubt, Frame};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Pc,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    /// The solution fails a test, but the test may be at fault.
    Unsure,
    Ce,
    Je,
    #[default]
    Skip,
}

impl Verdict {
    /// Every way in which a solution can fail a test.
    pub const FAULTS: [Self; 5] = [Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re];

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Pc | Self::Skip)
    }

    pub fn is_pass(self) -> bool {
        matches!(self, Self::Ac | Self::Pc)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Ac => "Accepted",
            Self::Pc => "Partial credit",
            Self::Wa => "Wrong answer",
            Self::Tle => "Time limit exceeded",
            Self::Mle => "Memory limit exceeded",
            Self::Ole => "Output limit exceeded",
            Self::Re => "Runtime error",
            Self::Unsure => "May be wrong",
            Self::Ce => "Compile error",
            Self::Je => "Judge error",
            Self::Skip => "Skipped",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

#[derive(Clone, Debug, Default)]
pub struct TestResult {
    pub verdict: Verdict,
    /// From 0 to 1.
    pub score: f64,
    /// The checker's points, if it has a scale of its own.
    pub points: Option<f64>,
    /// That scale has no maximum, so the points are added up as they are.
    pub is_open: bool,
    /// `None` if the solution did not run.
    pub usage: Option<Usage>,
    /// Close enough to the time limit to have been run again, alone.
    pub is_near_limit: bool,
    /// The solution ran well, but the test has no answer to check it by. The verdict is then `JE`.
    pub lacks_answer: bool,
    /// The solution failed, but the cause may be a damaged sample or something that the import could not bring. The
    /// verdict is then `JE`.
    pub is_doubted: bool,
    /// The failure behind the verdict `UNSURE`.
    pub unsure: Option<Box<UnsureFailure>>,
    /// The first number that differs from the answer is nearly right. This is not stored.
    pub is_near_miss: bool,
    /// On a generated input it passed the time limit, but by less than another machine could make up. This is not stored.
    pub is_barely_slow: bool,
    /// The output differs from the answer, and a checker that a language model wrote accepts it. This is not stored.
    pub is_model_checked: bool,
    /// How the solution crashed, if it did. This is not stored.
    pub crash: Option<Box<Crash>>,
    pub message: String,
    pub evidence: Option<Box<Evidence>>,
}

/// A failure that the evidence does not carry.
#[derive(Clone, Debug)]
pub struct UnsureFailure {
    /// The verdict if the test is right.
    pub verdict: Verdict,
    pub doubts: Vec<Doubt>,
    /// If only a checker could tell whether the output is right: a digest of it and its input. This is not stored.
    pub output: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Crash {
    /// The number of the signal that killed the program, if one did.
    pub signal: Option<i32>,
    /// That signal is `SIGFPE`, as after a division by zero.
    pub is_arithmetic: bool,
    /// In the words of the language's runtime, such as `IndexError: list index out of range`.
    pub cause: Option<String>,
}

impl TestResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let score = if verdict == Verdict::Ac { 1.0 } else { 0.0 };
        Self { verdict, score, message: message.into(), ..Self::default() }
    }

    /// Whether the test cannot tell if the solution is right. The submission then cannot pass, but other tests still
    /// run.
    pub fn is_undecided(&self) -> bool {
        self.lacks_answer || self.is_doubted || self.verdict == Verdict::Unsure
    }

    /// The verdict if the test is right.
    pub fn apparent_verdict(&self) -> Verdict {
        self.unsure.as_ref().map_or(self.verdict, |unsure| unsure.verdict)
    }

    pub fn doubts(&self) -> &[Doubt] {
        self.unsure.as_ref().map_or(&[], |unsure| &unsure.doubts)
    }

    pub fn doubted_output(&self) -> Option<&String> {
        self.unsure.as_ref()?.output.as_ref()
    }

    /// Whether the test itself is beyond doubt, but may have other right answers.
    pub fn is_only_output_in_doubt(&self) -> bool {
        self.verdict == Verdict::Unsure && self.doubts().iter().all(Doubt::needs_checker)
    }

    /// Makes a failure `UNSURE` for these reasons. With none, it is firm.
    pub fn set_doubts(&mut self, doubts: Vec<Doubt>) {
        let (verdict, output) = (self.apparent_verdict(), self.doubted_output().cloned());
        self.verdict = if doubts.is_empty() { verdict } else { Verdict::Unsure };
        self.unsure = (!doubts.is_empty()).then(|| Box::new(UnsureFailure { verdict, doubts, output }));
    }

    pub fn cpu(&self) -> Option<Duration> {
        self.usage.map(|usage| usage.cpu)
    }
}

/// What a solution used on one test.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
}

impl Usage {
    /// The greatest of each figure among some runs.
    pub fn worst(runs: impl IntoIterator<Item = Self>) -> Option<Self> {
        runs.into_iter().reduce(|a, b| Self {
            cpu: a.cpu.max(b.cpu),
            wall: a.wall.max(b.wall),
            memory: a.memory.max(b.memory),
        })
    }
}

/// Excerpts that show why a test failed. With `run -v`, every test has them, and they are whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: String,
    /// Where the input is, if it is too large to be here whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_file: Option<String>,
    pub mismatch: Option<Mismatch>,
    /// The start of an output that a checker rejected, or that has no answer to be compared with.
    pub output: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
    pub stderr: String,
    /// The solution's own line at which it crashed, if its trace names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crashed_at: Option<Frame>,
    pub conversation: Vec<Turn>,
    /// Likely causes, each with what to do about it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// A flag or a command that would help. It is kept apart from the hints, since the site shows stored reports too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terminal_hint: Option<String>,
}

impl Evidence {
    /// The hints that suit whoever reads them now.
    pub fn hints_for_reader(&self) -> impl Iterator<Item = &String> {
        self.hints.iter().chain(advice(self.terminal_hint.as_ref(), None))
    }

    /// Cuts the texts that `run -v` keeps whole.
    pub fn shorten(&mut self) {
        const KEPT: usize = 64 << 10;
        for text in [&mut self.input, &mut self.output, &mut self.answer, &mut self.stderr] {
            if text.len() > KEPT {
                text.replace_range(text.floor_char_boundary(KEPT).., "…");
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mismatch {
    pub expected: Excerpt,
    pub got: Excerpt,
}

/// The lines around a place in a text, cut short.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// The line and column of the place, from 1.
    pub line: u64,
    pub column: u64,
    /// The number of the first of `lines`.
    pub first_line: u64,
    pub lines: Vec<String>,
}

/// One turn of a conversation: what one program said to another before a reply came.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub from: Party,
    pub to: Party,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Party {
    Jury,
    Solution,
    /// One of several processes of the solution, by its index.
    Process(usize),
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Jury => f.write_str("jury"),
            Self::Solution => f.write_str("solution"),
            Self::Process(index) => write!(f, "solution {index}"),
        }
    }
}

impl From<Party> for String {
    fn from(party: Party) -> Self {
        party.to_string()
    }
}

impl TryFrom<String> for Party {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let process = name.strip_prefix("solution ").and_then(|index| index.parse().ok()).map(Self::Process);
        let mut parties = [Self::Jury, Self::Solution].into_iter().chain(process);
        parties.find(|party| party.to_string() == name).ok_or(format!("`{name}` is neither the jury nor the solution"))
    }
}

/// A likely cause of a compile error, which the compiler's own messages do not name.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum CompileNote {
    #[error("{file}: {SOURCE_NOT_UTF8}")]
    NotUtf8 { file: String },
    /// The source has a `main` outside any class.
    #[error("a `main` outside any class needs Java {needed}, and this is Java {installed}")]
    JavaTooOld { needed: u32, installed: u32 },
    /// It uses something like `scanf_s`, `conio.h` or `void main`.
    #[error("`{name}` is Visual Studio's own, and not standard C or C++")]
    VisualStudioOnly { name: String },
}

/// What to tell the user of a source in another encoding.
pub const SOURCE_NOT_UTF8: &str =
    "not UTF-8; save the source as UTF-8, or set legacy_encoding in judge.toml, such as \"cp949\"";

/// How one group of tests did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GroupResult {
    /// By the group's own rule. Partial credit counts as accepted here.
    pub verdict: Verdict,
    pub score: f64,
    /// Every test below it, and in what it requires, was passed in full.
    pub is_perfect: bool,
}
