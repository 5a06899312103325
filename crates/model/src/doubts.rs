//! What an import could not bring, or may have got wrong.
//!
//! If one of these may explain a failure, the solution gets `UNSURE` or a judge error instead of that verdict.

use std::path::{Path, PathBuf};

use judge_base::paths;
use serde::{Deserialize, Serialize};

use crate::{Doubt, Verdict};

#[derive(Clone, Debug, Default)]
pub struct ImportDoubts {
    /// The files of samples that pasting may have damaged, and that nobody has corrected since.
    pub samples: Vec<(PathBuf, SampleDoubt)>,
    /// What an import could not bring, and nobody has supplied since.
    pub lacks: Vec<Lack>,
    /// They come from the keys `pasted` and `warning` of version 0.1, and not from `[doubts]` and `lacks`.
    pub has_old_keys: bool,
}

/// Something that a problem has on its site, and that an import cannot bring.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lack {
    Checker,
    ScoringChecker,
    Grader,
    Interactor,
    Manager,
    InputFile,
    Tolerance,
    TimeLimit,
}

impl Lack {
    fn in_words(self) -> &'static str {
        match self {
            Self::Checker => "a checker",
            Self::ScoringChecker => "a checker that gives partial scores",
            Self::Grader => "a grader",
            Self::Interactor => "an interactor",
            Self::Manager => "a manager for its two runs",
            Self::InputFile => "the name of its input file",
            Self::Tolerance => "a `tolerance` for its real numbers",
            Self::TimeLimit => "a time limit",
        }
    }

    /// The key or table of `problem.toml` that supplies it.
    fn key(self) -> &'static str {
        match self {
            Self::Checker | Self::ScoringChecker => "[checker]",
            Self::Grader => "[grader]",
            Self::Interactor | Self::Manager => "[interactor]",
            Self::InputFile => "`input_file`",
            Self::Tolerance => "`tolerance`",
            Self::TimeLimit => "`time_limit`",
        }
    }

    /// Whether a right solution may get this verdict without it.
    pub fn may_cause(self, verdict: Verdict) -> bool {
        match self {
            Self::Checker | Self::ScoringChecker | Self::Tolerance => verdict == Verdict::Wa,
            Self::TimeLimit => verdict == Verdict::Tle,
            Self::Grader | Self::Interactor | Self::Manager | Self::InputFile => verdict.is_failure(),
        }
    }

    /// What it leaves open about an output that differs from the answer. Without the others, no run means anything.
    pub fn doubt(self) -> Option<Doubt> {
        match self {
            Self::Checker | Self::ScoringChecker => Some(Doubt::SeveralAnswers),
            Self::Tolerance => Some(Doubt::NoTolerance),
            _ => None,
        }
    }

    pub fn is_about_output(self) -> bool {
        self.doubt().is_some()
    }

    /// What to tell the user of a problem that lacks these.
    pub fn warning(lacks: &[Self]) -> Option<String> {
        let [all, keys] =
            [Self::in_words, Self::key].map(|name| Vec::from_iter(lacks.iter().copied().map(name)).join(" and "));
        (!lacks.is_empty())
            .then(|| format!("it needs {all}, which the import could not bring; add {keys} to problem.toml"))
    }
}

/// What pasting may have done to a sample's input or answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SampleDoubt {
    /// Its lines were joined into one.
    Flattened,
    /// It was flattened, and its line breaks were put back by a guess from the statement.
    GuessedLines,
    /// It was copied from a table beside its answer, and where it ends is a guess.
    Boundary,
    DoubleSpaced,
    Markup,
    Empty,
    /// The answer's end is unclear: it may include some of its explanation, or lack its last lines.
    End,
    /// It may have lost empty lines, or the blanks that start its lines. An answer's end may be in doubt too.
    Blanks,
}

impl SampleDoubt {
    /// A file with a slight doubt is seldom wrong, so the user is told only when it may explain a failure.
    pub fn is_slight(self) -> bool {
        matches!(self, Self::End | Self::Blanks)
    }

    /// Describes the doubt, and how to settle it.
    pub fn advice(self, file: &Path) -> String {
        let file = paths::shown(file);
        match self {
            Self::Flattened => {
                format!("pasting seems to have flattened a sample onto one line; restore the line breaks in {file}")
            }
            Self::GuessedLines => {
                format!("pasting had flattened a sample, and its line breaks are put back by a guess; check {file}")
            }
            Self::Boundary => {
                format!(
                    "pasted text does not show where an input ends and its answer starts; check {file} and its answer"
                )
            }
            Self::DoubleSpaced => {
                format!("every second line of a sample is empty, which pasting may have done; correct {file}")
            }
            Self::Markup => format!("copying seems to have left markup or indentation in a sample; correct {file}"),
            Self::Empty => format!("pasting seems to have lost a sample's text; write it into {file}"),
            Self::Blanks => {
                format!("pasting may have changed a sample's empty lines, leading blanks or end; check {file}")
            }
            Self::End => {
                format!("pasted text does not show where an answer ends and its explanation starts; correct {file}")
            }
        }
    }
}
