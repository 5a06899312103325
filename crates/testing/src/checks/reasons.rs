//! Why `generate` or `stress` does not use an input.

use judge_base::units::Bytes;
use thiserror::Error;

#[derive(Clone, Debug, Error, PartialEq)]
pub enum DropReason {
    /// The format could not produce the input. Holds the generator's error.
    #[error("{0}")]
    NotMade(String),
    #[error("{0} fails")]
    FailedGenerator(String),
    /// For `generate`, which counts all invalid inputs together.
    #[error("the validator objects")]
    Invalid,
    #[error("the validator rejects it: {0}")]
    Rejected(String),

    #[error("you have set it aside")]
    SetAside,

    // A solution that is known to be right fails on the input. These hold the name of its file.
    #[error("{0} runs out of time")]
    TooSlow(String),
    #[error("{0} runs out of memory")]
    OutOfMemory(String),
    #[error("{0} writes too much")]
    TooMuchOutput(String),
    #[error("{0} crashes")]
    Crash(String),
    #[error("{0} gives another answer")]
    Disagreement(String),
    #[error("the jury rejects the answer of {0}")]
    RejectedAnswer(String),
    #[error("{0} trips the checks of its debug build")]
    FailedDebugBuild(String),
    /// The same in `stress`, which shows the whole error.
    #[error("{0}")]
    ReferenceFailed(String),

    // The answer suggests that the statement rules the input out.
    #[error("the answer breaks the format's rule on answers")]
    AnswerOutOfRange,
    #[error("the answer is empty")]
    EmptyAnswer,
    #[error("the answer has the word {0}, which the statement does not")]
    UnknownWord(String),
    #[error("the answer has {0}, which may stand for infinity")]
    Infinity(String),

    #[error("the tests would be larger than {0}")]
    SetTooLarge(Bytes),
}

impl DropReason {
    /// Whether it is hard to explain but by a rule that the input breaks.
    pub(crate) fn suggests_forbidden_input(&self) -> bool {
        use DropReason::*;
        matches!(
            self,
            Crash(_) | RejectedAnswer(_) | FailedDebugBuild(_) | AnswerOutOfRange | EmptyAnswer | UnknownWord(_)
        )
    }

    /// Whether a smaller input of the same kind might be fine.
    pub(crate) fn is_about_size(&self) -> bool {
        matches!(self, Self::TooSlow(_) | Self::OutOfMemory(_) | Self::TooMuchOutput(_))
    }
}
