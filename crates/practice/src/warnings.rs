//! What goes wrong in `run` or `try` without stopping it.

use thiserror::Error;

#[derive(Debug, Error)]
pub enum PracticeWarning {
    #[error("cannot shrink the failing test: {0:#}")]
    CannotShrink(anyhow::Error),
    #[error("cannot explain: {0:#}")]
    CannotExplain(anyhow::Error),
    /// `try` then runs the program without a problem.
    #[error("{0:#}")]
    ProblemInDoubt(anyhow::Error),
}
