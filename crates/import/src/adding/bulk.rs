//! Imports a whole folder. A file that cannot be read is reported, and the others are still imported.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judge_base::{caps, paths};
use judge_engine::host::Host;
use judge_model::Phase;
use judge_problems::package;
use judge_storage::transaction::Transaction;

use super::importer::Importer;
use crate::outcome::BulkImport;
use crate::sites::Imported;
use crate::sites::folder::BackupFolder;
use crate::sites::recorded::SavedSubmission;
use crate::warnings::{ImportNote, SampleConflict};

pub fn add_folder(host: &Host, source: &Path) -> Result<BulkImport> {
    let mut outcome = BulkImport::default();
    let (mut problems, submissions) = read(host, source, &mut outcome)?;
    // If a problem comes in several forms, one with samples and limits goes first, and so is the one that is kept.
    problems
        .sort_by_key(|(_, imported)| (imported.samples.is_empty(), imported.time_limit.is_none(), imported.is_sent));

    let _phase = host.begin(Phase::Importing, None);
    let mut importer = Importer::new(&host.config)?;
    let contests = HashSet::<&str>::from_iter(problems.iter().filter_map(|(_, imported)| imported.contest()));
    importer.is_archive = contests.len() > 1;
    let mut folders = HashSet::new();
    for (path, imported) in problems {
        host.cancellation.check()?;
        match importer.add(imported, None) {
            Ok(mut problem) => {
                if problem.contest.is_some() {
                    importer.add_sources(&mut problem);
                }
                if problem.has_other_samples {
                    let conflict = SampleConflict { file: path, folder: problem.folder.clone() };
                    // Two files of this folder that disagree are an error. An earlier import may just have been corrected.
                    if folders.contains(&problem.folder) {
                        outcome.errors.push(conflict.to_string());
                    } else {
                        problem.notes.push(ImportNote::OtherSamples(conflict));
                    }
                }
                folders.insert(problem.folder.clone());
                outcome.problems.push(problem);
            }
            Err(error) if error.downcast_ref::<std::io::Error>().is_some() => return Err(error),
            Err(error) => outcome.errors.push(format!("{}: {error:#}", paths::shown(&path))),
        }
    }
    let solutions = Transaction::begin(&host.config.root.join("solutions"))?;
    for (number, saved) in &submissions {
        host.cancellation.check()?;
        importer.add_submissions(&solutions, number, saved, &mut outcome)?;
    }
    // The sources are committed before their records. If the import stops in between, the next one adds the records.
    solutions.commit()?;
    outcome.has_made_workspace = importer.commit()?;
    Ok(outcome)
}

/// The submissions of each problem, by its number.
type SubmissionsByProblem = BTreeMap<String, Vec<SavedSubmission>>;

fn read(
    host: &Host,
    source: &Path,
    outcome: &mut BulkImport,
) -> Result<(Vec<(PathBuf, Imported)>, SubmissionsByProblem)> {
    let folder = BackupFolder::open(&host.config, source)?;
    let _phase = host.begin(Phase::Importing, Some(folder.candidates.len()));
    let (mut problems, mut submissions) = (Vec::new(), SubmissionsByProblem::new());
    let all = host.map(caps::CONFIG_SIZE, &folder.candidates, |path| Ok(folder.contents(path)))?;
    // A solution often has its problem in a comment, which must not be reported as a page that was left unread.
    let sources =
        HashSet::<PathBuf>::from_iter(all.iter().flat_map(|own| &own.submissions).map(|saved| saved.source.clone()));
    for (path, contents) in folder.candidates.iter().zip(all) {
        outcome.foreign.extend(contents.is_foreign.then(|| paths::shown(path)));
        outcome.sourceless += contents.sourceless;
        outcome.errors.extend(contents.error.filter(|_| !sources.contains(path)));
        problems.extend(contents.problems.into_iter().map(|imported| (path.clone(), imported)));
        for saved in contents.submissions {
            submissions.entry(saved.number.clone()).or_default().push(saved);
        }
    }
    let has_found = !problems.is_empty() || !submissions.is_empty();
    ensure!(
        has_found || !package::is_package(source),
        "{}: it is a problem already, and needs no import; put it in the workspace's problems/",
        paths::shown(source)
    );
    ensure!(
        has_found,
        "{}: holds no saved or pasted page, no Hydro package, no README.md of BaekjoonHub's and no backup's submissions{}",
        paths::shown(source),
        outcome.errors.iter().chain(&outcome.foreign).map(|error| format!("\n{error}")).collect::<String>()
    );
    Ok((problems, submissions))
}
