//! What is said while a problem is got ready to judge.

use judge_base::units::Bytes;
use judge_model::Note;
use thiserror::Error;

#[derive(Debug, Error)]
pub enum ProblemWarning<'a> {
    #[error("{problem}: {note}")]
    Noted { problem: &'a str, note: &'a Note },
    #[error("{problem}: its checker is not used, since you asked for a comparison")]
    CheckerNotUsed { problem: &'a str },
    #[error("{problem}: {solution} could not be timed, so the time limit may be too low")]
    NotTimed { problem: &'a str, solution: &'a str },
    #[error("{problem}: {reference} cannot be built here, so missing answers come from {other}")]
    OtherReference { problem: &'a str, reference: &'a str, other: &'a str },
    #[error("your shell's hard limit (ulimit -Hs) keeps the stack to {0}, so deep recursion may crash")]
    SmallStack(Bytes),
}
