//! Reads the history for `judge history`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use judge_base::paths;
use judge_engine::host::Host;
use judge_model::Report;
use judge_problems::workspace::Workspace;

use crate::imported::ImportedSubmissions;
use crate::store::{History, HistoryFilter, StoredFile, Whose};
use crate::submission::{OWNER, PastSubmission, ProblemStanding};
use crate::warnings::HistoryWarning;

/// The history of the current workspace, with all that imports have brought.
fn open(host: &Host) -> Result<History> {
    let (root, workspace) = (&host.config.root, Workspace::new(&host.config.root));
    ensure!(workspace.exists(), "this folder is in no workspace, so it has no history; `judge init` makes it one");
    // A workspace that cannot be written still has its imported submissions.
    let history = History::open(root)
        .or_else(|error| if History::path_in(root).exists() { Err(error) } else { History::in_memory() })?;
    for location in workspace.locations() {
        let added = ImportedSubmissions::of(&location).map(|own| own.add_to(&history, host, &location));
        if let Some(Err(error)) = added {
            host.warn(HistoryWarning::ImportsNotShown(error));
        }
    }
    Ok(history)
}

/// The owner's submissions from the latest, and how they stand with each problem.
pub fn read(host: &Host, problem: Option<&PathBuf>) -> Result<(Vec<PastSubmission>, Vec<ProblemStanding>)> {
    let (history, all) = (open(host)?, HistoryFilter::of(Whose::Only(OWNER)));
    let name = |given: &PathBuf| match Workspace::new(&host.config.root).resolve(given) {
        Ok(location) => Ok(location.name()),
        // A problem that has been deleted keeps its history.
        Err(error) => {
            let name = paths::name(given);
            (history.count(HistoryFilter { problem: Some(&name), ..all })? > 0).then_some(name).ok_or(error)
        }
    };
    let name = problem.map(name).transpose()?;
    let filter = HistoryFilter { problem: name.as_deref(), ..all };
    Ok((history.list(filter, 0, None)?, history.standings(filter)?))
}

/// One submission's files, and its report if it was judged here.
pub fn read_one(host: &Host, id: i64) -> Result<(PastSubmission, Vec<StoredFile>, Option<Report>)> {
    let history = open(host)?;
    let past =
        history.find(id)?.with_context(|| format!("there is no submission {id} (`judge history` lists them)"))?;
    Ok((past, history.sources(id)?, history.report(id)?))
}
