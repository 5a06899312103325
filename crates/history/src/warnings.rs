//! What goes wrong with the history without stopping the command.

use thiserror::Error;

#[derive(Debug, Error)]
pub enum HistoryWarning {
    #[error("some imported submissions are not shown: {0:#}")]
    ImportsNotShown(anyhow::Error),
    #[error("this run is not kept in the history: {0:#}")]
    RunNotKept(anyhow::Error),
}
