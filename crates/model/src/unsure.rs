//! The reasons for the verdict `UNSURE`, and their words.

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// Why a test may be at fault, and not the program that fails it.
#[derive(Clone, Debug, Error, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "about", rename_all = "kebab-case")]
pub enum Doubt {
    // The statement may forbid the input.
    #[error("I could not read this sentence: {0}")]
    UnreadSentence(String),
    /// Holds the reason as `input.format` has it in a comment.
    #[error("the input's format may be wrong, since {0}")]
    DoubtfulFormat(String),
    /// Holds what happened to a witness, as in "a.cpp crashes".
    #[error("the format may allow forbidden inputs, since on some of its inputs {0}")]
    TroubledWitness(String),
    #[error("the input's format is a guess, which nobody has checked against the statement")]
    UncheckedFormat,
    #[error("input.format has changed since this test was made")]
    ChangedFormat,
    #[error("no validator has checked the inputs of the collection's generator")]
    NoValidator,
    #[error("the validator guesses at a rule: {0}")]
    ValidatorGuess(String),

    // The answer may be wrong, or one of several.
    #[error("only one solution gave this answer, and it is not known to be right: {0}")]
    OneSolution(String),
    #[error("the numbers differ only slightly, and the one solution that gave this answer may round badly: {0}")]
    Rounding(String),
    #[error("the solutions disagree here: {} against {}", .agree.join(", "), .differ.join(", "))]
    Disagreement { agree: Vec<String>, differ: Vec<String> },
    #[error("only this file gave this answer, in an earlier version: {0}")]
    OwnAnswer(String),
    #[error("the solutions differ on many inputs, so the problem may have several right answers")]
    OpenTies,
    #[error("the problem may have several right answers, and there is no checker to tell")]
    SeveralAnswers,
    #[error("the answer's numbers may allow an error, and problem.toml has no `tolerance`")]
    NoTolerance,

    #[error("every known solution needs more than half of the time limit on this input")]
    SlowForAll,
    #[error("it needs less than twice the time limit, and another machine may be that much faster")]
    NearTimeLimit,
    #[error("these numbers are chosen to collide in a standard hash table, and many sites have no such test")]
    CollidingKeys,
}

impl Doubt {
    /// Whether it is about how outputs are checked. Then it holds for every test.
    pub fn needs_checker(&self) -> bool {
        matches!(self, Self::SeveralAnswers | Self::NoTolerance)
    }
}
