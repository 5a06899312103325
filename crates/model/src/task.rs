//! How a solution is run on a test, and who decides whether it passes.

use std::time::Duration;

use encoding_rs::Encoding;
use judge_base::units::Bytes;
use serde::{Deserialize, Serialize};

use crate::{Limits, Program};

/// How one test is run and decided.
#[derive(Clone, Debug)]
pub struct Task {
    pub kind: TaskKind,
    /// Contestants hand in outputs. The problem's own programs still run, to write the answers.
    pub is_output_only: bool,
    /// The most times that the solution is run on one test. Only Kattis's multi-pass problems have more than 1.
    pub passes: u32,
    pub allows_processes: bool,
    /// Whether a program that has several files finds them all in its working folder when it runs.
    pub places_program_files: bool,
    /// Files such as `input.txt` and `output.txt`, which a solution may open or else use its standard streams.
    pub stream_names: Option<[&'static str; 2]>,
    /// Whether text is turned into UTF-8 with LF before programs read it.
    pub cleans_text: bool,
    /// What such text is read as, if it is not Unicode.
    pub legacy_encoding: Option<&'static Encoding>,
    /// Whether a solution that times out after writing far more than the answer gets OLE instead of TLE.
    pub detects_runaway_output: bool,
    /// What its site passed to Java beside `ONLINE_JUDGE`, such as `-DBOJ=1`.
    pub java_property: Option<&'static str>,
    pub jury_limits: Limits,
}

/// How the solution is connected to the test and the jury. Each kind has its file in `task/`.
#[derive(Clone, Debug)]
pub enum TaskKind {
    Batch(Batch),
    Interactive(Interactive),
    Communication(Communication),
}

/// The solution reads an input and writes an output.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Files in the solution's working folder, in place of its standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub check: OutputCheck,
}

#[derive(Clone, Debug)]
pub enum OutputCheck {
    Compare(Comparison),
    /// Every one of them must accept the output.
    Checkers(Vec<Jury>),
}

/// The solution talks with an interactor on its standard input and output.
#[derive(Clone, Debug)]
pub struct Interactive {
    pub interactor: Jury,
    /// Judges the file that a testlib interactor writes.
    pub checker: Option<Jury>,
}

/// A CMS manager talks with one or more processes of the solution.
#[derive(Clone, Debug)]
pub struct Communication {
    pub manager: Jury,
    /// With one, the manager decides nothing, and what it prints is judged as the output.
    pub checker: Option<Jury>,
    pub processes: usize,
    /// The solution is given named pipes as arguments, in place of its standard input and output.
    pub fifos: bool,
}

impl Task {
    /// The programs that decide a test.
    pub fn juries(&self) -> Vec<&Jury> {
        match &self.kind {
            TaskKind::Batch(Batch { check: OutputCheck::Compare(_), .. }) => Vec::new(),
            TaskKind::Batch(Batch { check: OutputCheck::Checkers(checkers), .. }) => checkers.iter().collect(),
            TaskKind::Interactive(Interactive { interactor, checker }) => checker.iter().chain([interactor]).collect(),
            TaskKind::Communication(Communication { manager, checker, .. }) => {
                checker.iter().chain([manager]).collect()
            }
        }
    }

    /// Whether a program decides, and not a comparison.
    pub fn has_jury(&self) -> bool {
        !self.juries().is_empty()
    }

    /// Whether each test has an expected output. It has none if the solution talks with the jury or runs twice.
    pub fn needs_answers(&self) -> bool {
        let has_one_output = match &self.kind {
            TaskKind::Batch(_) => true,
            TaskKind::Interactive(interactive) => interactive.checker.is_some(),
            TaskKind::Communication(communication) => communication.checker.is_some(),
        };
        has_one_output && self.passes <= 1
    }

    /// The names of the solution's input and output files, where it has such.
    pub fn named_files(&self) -> [Option<&String>; 2] {
        match &self.kind {
            TaskKind::Batch(batch) => [batch.input_file.as_ref(), batch.output_file.as_ref()],
            TaskKind::Interactive(_) | TaskKind::Communication(_) => [None, None],
        }
    }
}

impl Default for Task {
    fn default() -> Self {
        Self {
            kind: TaskKind::on_standard_streams(OutputCheck::Compare(Comparison::default())),
            is_output_only: false,
            passes: 1,
            allows_processes: false,
            places_program_files: false,
            stream_names: None,
            cleans_text: true,
            legacy_encoding: None,
            detects_runaway_output: true,
            java_property: None,
            jury_limits: Limits { time: Duration::from_secs(10), memory: Bytes::from_mib(2048), ..Limits::default() },
        }
    }
}

impl TaskKind {
    /// Whether the jury runs at the same time as the solution, and talks with it.
    pub fn is_interactive(&self) -> bool {
        match self {
            Self::Batch(_) => false,
            Self::Interactive(_) | Self::Communication(_) => true,
        }
    }

    /// A batch task without named files.
    pub fn on_standard_streams(check: OutputCheck) -> Self {
        Self::Batch(Batch { input_file: None, output_file: None, check })
    }
}

impl OutputCheck {
    /// By the checkers if there are any, and else by the comparison.
    pub fn new(checkers: impl IntoIterator<Item = Jury>, comparison: Comparison) -> Self {
        let checkers = Vec::from_iter(checkers);
        if checkers.is_empty() { Self::Compare(comparison) } else { Self::Checkers(checkers) }
    }
}

/// A checker, an interactor or a manager.
#[derive(Clone, Debug)]
pub struct Jury {
    pub program: Program,
    pub dialect: Dialect,
    /// Passed after the paths of the test's files.
    pub arguments: Vec<String>,
    /// Replaces the scale of every test.
    pub scale: Option<Scale>,
    /// It expects the output and the answer without blanks at the ends of their lines, or after the last.
    pub needs_trimmed_text: bool,
}

impl Jury {
    pub fn new(program: Program, dialect: Dialect) -> Self {
        Self { program, dialect, arguments: Vec::new(), scale: None, needs_trimmed_text: false }
    }
}

/// How a checker or interactor is called, and how it answers. `problem.toml` calls this its `protocol`.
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
    /// Whether a byte order mark counts as text, and a no-break space differs from a space.
    pub keeps_bom: bool,
    pub tolerance: Option<Tolerance>,
}

/// How much the white space between tokens matters, and whether their order does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spacing {
    /// It must match, except for carriage returns, blanks at line ends and empty lines at the end.
    #[default]
    Lines,
    /// It is ignored.
    Tokens,
    /// Every byte of it must match.
    Exact,
    /// The lines that have tokens may come in any order. The blanks within them are ignored.
    UnorderedLines,
    /// It is ignored, and the tokens may come in any order.
    UnorderedTokens,
    /// Only the line breaks must match, up to the last token.
    #[serde(skip)]
    Breaks,
}

impl Spacing {
    /// Its value for `compare`. Problems' versions are made from this, so it must not change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Tokens => "tokens",
            Self::Exact => "exact",
            Self::UnorderedLines => "unordered-lines",
            Self::UnorderedTokens => "unordered-tokens",
            Self::Breaks => "breaks",
        }
    }

    pub fn is_unordered(self) -> bool {
        matches!(self, Self::UnorderedLines | Self::UnorderedTokens)
    }
}

/// Two numbers agree if either their absolute or their relative error is within this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    /// The same bound on both errors, as most statements have it.
    pub fn either(bound: f64) -> Self {
        Self { absolute: bound, relative: bound }
    }
}

/// What the points that a checker gives are measured against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    OutOf(f64),
    /// There is no maximum. The checker must give points, and they count as they are.
    Open,
    /// The maximum is unknown. Points up to 1 are a share of the test. More points are shown, and pass the test.
    Unstated,
    /// The checker may only accept or reject.
    PassFail,
    /// The checker may give points, but they do not count.
    Ignored,
}
