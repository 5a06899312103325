use std::time::Duration;

use serde::Deserialize;

use super::{Limits, Program};
use crate::units::Bytes;

/// How one test is run and decided.
#[derive(Clone, Debug)]
pub struct Task {
    /// Decides when there is no checker or interactor.
    pub comparison: Comparison,
    /// All must accept.
    pub checkers: Vec<Jury>,
    pub interactor: Option<Interactor>,
    /// How many times the jury may have the solution run on one test.
    pub passes: u32,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub allows_processes: bool,
    /// Whether text is turned into UTF-8 with LF before programs read it.
    pub cleans_text: bool,
    /// Whether running out of time with far more written than the answer holds is OLE, not TLE.
    pub detects_runaway_output: bool,
    pub jury_limits: Limits,
}

impl Task {
    /// Whether a program decides, and not a comparison.
    pub fn has_jury(&self) -> bool {
        !self.checkers.is_empty() || self.interactor.is_some()
    }
}

impl Default for Task {
    fn default() -> Self {
        Self {
            comparison: Comparison::default(),
            checkers: Vec::new(),
            interactor: None,
            passes: 1,
            input_file: None,
            output_file: None,
            allows_processes: false,
            cleans_text: true,
            detects_runaway_output: true,
            jury_limits: Limits { time: Duration::from_secs(10), memory: Bytes::from_mib(2048), ..Limits::default() },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Jury {
    pub program: Program,
    pub dialect: Dialect,
}

#[derive(Clone, Debug)]
pub struct Interactor {
    pub jury: Jury,
    pub processes: usize,
    /// The solution is given named pipes as arguments, in place of its standard input and output.
    pub fifos: bool,
}

/// How a checker or interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    #[default]
    Testlib,
    Kattis,
    Cms,
    /// Called as testlib's are, but every exit code other than 0 rejects.
    #[serde(skip)]
    Plain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignores_case: bool,
    /// Whether a byte order mark counts as text.
    pub keeps_bom: bool,
    pub tolerance: Option<Tolerance>,
}

/// How much the white space between tokens matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// All of it but carriage returns, blanks at line ends and empty lines at the end.
    #[default]
    Lines,
    /// None of it.
    Tokens,
    /// Every byte.
    Exact,
    /// Only the line breaks before the last token.
    #[serde(skip)]
    Breaks,
}

/// Meeting either is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}
