//! The history, shared between the site's threads.
//!
//! If its file fails, a site for one person goes on with a history in memory. A class does not, since its marks
//! would be lost.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use judge_base::sync::locked;
use judge_engine::host::Host;
use judge_history::store::History;
use judge_problems::workspace::{Workspace, scaffold};

use super::warnings::SiteWarning;

pub struct SharedHistory {
    host: Host,
    is_for_class: bool,
    history: Mutex<History>,
    /// Set once the history is only in memory.
    warning: Mutex<Option<String>>,
}

impl SharedHistory {
    pub fn open(host: &Host, is_for_class: bool) -> Result<Self> {
        let (history, warning) = match open_file(&host.config.root) {
            Err(error) if !is_for_class => (History::in_memory()?, Some(warn_of_memory(host, &error))),
            opened => (opened.context("a class needs a history that can be written")?, None),
        };
        Ok(Self { host: host.clone(), is_for_class, history: history.into(), warning: warning.into() })
    }

    pub fn warning(&self) -> Option<String> {
        locked(&self.warning).clone()
    }

    pub(super) fn with<T>(&self, work: impl Fn(&History) -> Result<T>) -> Result<T> {
        let mut history = locked(&self.history);
        match work(&history) {
            Err(error) if !self.is_for_class && History::is_lasting(&error) && !history.is_in_memory() => {
                *history = History::in_memory()?;
                *locked(&self.warning) = Some(warn_of_memory(&self.host, &error));
                work(&history)
            }
            outcome => outcome,
        }
    }
}

fn open_file(root: &Path) -> Result<History> {
    let workspace = Workspace::new(root);
    if !workspace.exists() {
        // Nothing is ever written into a problem.
        ensure!(workspace.locations().is_empty(), "this folder is a problem, and not a workspace");
        scaffold::mark_workspace(root)?;
    }
    History::open(root)
}

fn warn_of_memory(host: &Host, cause: &anyhow::Error) -> String {
    let warning = SiteWarning::HistoryInMemory(cause);
    host.warn(&warning);
    warning.to_string()
}
