//! Adds each `judge run` to the history.

use std::path::Path;

use jiff::Timestamp;
use judge_base::{paths, text};
use judge_engine::host::Host;
use judge_model::Report;
use judge_problems::overrides::Overrides;
use judge_problems::workspace::{Location, Workspace};

use crate::store::{History, StoredFile};
use crate::submission::{PastSubmission, ResultSummary};
use crate::warnings::HistoryWarning;

/// What the history must know of a run, beside its report.
#[derive(Clone, Default)]
pub struct HistoryEntry {
    /// The problem's path, if its name is that of another in the workspace.
    path: Option<String>,
    /// Flags have changed its limits or its check.
    is_trial: bool,
}

impl HistoryEntry {
    pub fn new(host: &Host, location: &Location, Overrides { time, memory, check }: &Overrides) -> Self {
        let namesake = Workspace::new(&host.config.root).exactly(&location.name()).filter(|own| !own.is_same(location));
        let path = namesake.and_then(|_| location.path.canonicalize().ok()).map(text::from_os);
        Self { path, is_trial: time.is_some() || memory.is_some() || check.is_some() }
    }

    /// Adds the run to the history, if it was made in a workspace. A failure is only a warning.
    pub fn record(self, host: &Host, report: &Report) {
        let Some(name) = report.problem_name().filter(|_| Workspace::new(&host.config.root).exists()) else { return };
        // A mistyped command, such as one that names no known language, is no submission.
        if report.error.is_some() && report.submission.language.is_none() {
            return;
        }
        let summary = ResultSummary::of(report);
        let past = PastSubmission {
            problem: self.path.unwrap_or(name.into()),
            submitted: Some(Timestamp::now()),
            language: report.submission.language.clone(),
            result: ResultSummary { is_partial: summary.is_partial || self.is_trial, ..summary },
            ..PastSubmission::default()
        };
        let added = History::open(&host.config.root)
            .and_then(|history| history.add(&past, &sources_of(report), Some(&report.abridged())));
        if let Err(error) = added {
            host.warn(HistoryWarning::RunNotKept(error));
        }
    }
}

/// The files whose text a report has, named from the folder that holds them all.
fn sources_of(report: &Report) -> Vec<StoredFile> {
    let kept = report.submission.files.iter().filter_map(|file| Some((Path::new(&file.name), file.text.as_ref()?)));
    let holds_all = |folder: &&Path| kept.clone().all(|(path, _)| path.starts_with(folder));
    let base = kept.clone().next().and_then(|(entry, _)| entry.ancestors().skip(1).find(holds_all));
    let file = |(path, text): (&Path, &String)| StoredFile {
        name: paths::below(base.unwrap_or("".as_ref()), path),
        content: text.clone().into(),
    };
    kept.clone().map(file).collect()
}
