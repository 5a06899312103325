//! What the site tells its owner. A student sees none of it, since it may name hidden tests.

use thiserror::Error;

#[derive(Debug, Error)]
pub enum SiteWarning<'a> {
    #[error("submissions are kept only until the site stops: {0:#}")]
    HistoryInMemory(&'a anyhow::Error),
    #[error("the result of submission {id} waits until it can be stored: {error:#}")]
    ResultNotStored { id: i64, error: anyhow::Error },
    #[error("submission {id} is unsure, and its doubt cannot be put to you: {error:#}")]
    NoQuestion { id: i64, error: anyhow::Error },
    #[error("{0:#}")]
    StudentJobFailed(&'a anyhow::Error),
    /// A warning or a judge error from the judging of a submission, passed on to the terminal.
    #[error("{0}")]
    FromJudging(String),
}
