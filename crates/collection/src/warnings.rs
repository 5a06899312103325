//! What reading a collection warns of. No command fails because of a collection.

use std::path::PathBuf;

use judge_base::paths;
use thiserror::Error;

#[derive(Debug, Error)]
pub enum CollectionWarning {
    #[error("the collection {} is not there; correct or remove it under `collections` in judge.toml", paths::shown(.0))]
    Missing(PathBuf),
    #[error("{0:#}; it is left out")]
    Unreadable(anyhow::Error),
}
