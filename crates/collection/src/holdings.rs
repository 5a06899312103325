//! All that the collections hold for one problem.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::{paths, text};
use judge_engine::config::Config;
use judge_engine::host::Host;
use judge_import::sites::recorded;
use judge_model::{Problem, Verdict};
use judge_problems::package::SubmissionRecord;
use judge_storage::files;

use crate::curated::{self, CuratedFolder};
use crate::survey::FoundItem;
use crate::warnings::CollectionWarning;
use crate::{identity, index};

const MOST_SOLUTIONS: usize = 12;
/// A backup has a score in place of a verdict for a problem with subtasks.
const FULL_MARKS: f64 = 100.0;

#[derive(Default)]
pub struct Holdings {
    /// In a fixed order: curated ones first, then fast languages before slow ones, and the clones in turn.
    pub solutions: Vec<FoundSolution>,
    /// Each takes a seed as its argument.
    pub generators: Vec<PathBuf>,
    /// Each prints one input.
    pub single_generators: Vec<PathBuf>,
    /// Fixed inputs, with the samples. A problem that reads nothing has one empty file, which lasts as long as the host.
    pub inputs: Vec<PathBuf>,
    pub validator: Option<PathBuf>,
    /// The rules that the validator's author has marked as guesses.
    pub validator_guesses: Vec<String>,
    pub checker: Option<PathBuf>,
    /// The folder of `testlib.h`, if a collection has one.
    pub include: Vec<PathBuf>,
    /// The folders that these files may import from, with no links in their paths.
    pub roots: Vec<PathBuf>,
}

pub struct FoundSolution {
    pub path: PathBuf,
    /// A short name for messages, such as `Baekjoon/01xxx/01753.cpp`.
    pub name: String,
    /// Its language, if the collection states that.
    pub language: Option<String>,
    /// The collection's keepers have checked it against their tests.
    pub is_curated: bool,
}

pub fn holdings(host: &Host, problem: &Problem) -> Result<Holdings> {
    if host.config.collections.is_empty() {
        return Ok(Holdings::default());
    }
    Ok(Holdings::of(host, &index::find(host, &identity::of_problem(&problem.root, &problem.name))?))
}

impl Holdings {
    pub(crate) fn of(host: &Host, items: &[(PathBuf, FoundItem)]) -> Self {
        let (mut all, mut solutions) = (Self::default(), Vec::new());
        for (collection, item) in items {
            let clone = clone_of(collection, item);
            let found = match item {
                FoundItem::Solution(path) => Ok(Vec::from_iter(personal(&host.config, clone, path))),
                FoundItem::Curated(folder) => all.add_curated(host, collection, clone, folder),
            };
            match found {
                Ok(found) => solutions.extend(found.into_iter().map(|solution| (clone, solution))),
                Err(error) => host.warn(CollectionWarning::Unreadable(error)),
            }
            all.roots.push(collection.clone());
        }
        all.roots.extend(all.include.clone());
        for folders in [&mut all.roots, &mut all.include] {
            folders.dedup();
        }
        Self { solutions: chosen(&host.config, solutions), ..all }
    }

    /// Returns the folder's solutions.
    fn add_curated(
        &mut self,
        host: &Host,
        collection: &Path,
        clone: &Path,
        folder: &CuratedFolder,
    ) -> Result<Vec<FoundSolution>> {
        let metadata = folder.metadata()?;
        if let Some(validator) = folder.validator.as_ref().filter(|_| self.validator.is_none()) {
            self.validator_guesses = curated::guesses(validator)?;
            self.validator = Some(validator.clone());
        }
        if metadata.output_only {
            let empty = host.cache.work()?.join("empty.in");
            files::write(&empty, "")?;
            self.inputs.push(empty);
        }
        self.checker = self.checker.take().or(folder.checker.clone());
        self.generators.extend_from_slice(&folder.generators);
        self.single_generators.extend_from_slice(&folder.single_generators);
        self.inputs.extend_from_slice(&folder.inputs);
        self.include.extend(folder.testlib(collection));
        let solution = |path: &PathBuf| FoundSolution {
            path: path.clone(),
            name: format!("{}/{}", paths::name(clone), paths::name(path)),
            language: metadata.language(path).filter(|language| host.config.language(language).is_ok()),
            is_curated: true,
        };
        Ok(folder.solutions.iter().map(solution).collect())
    }
}

/// The repository that an item came with, since a collection may hold several.
fn clone_of<'a>(collection: &'a Path, item: &'a FoundItem) -> &'a Path {
    let mut above = item.path().ancestors().take_while(|folder| folder.starts_with(collection));
    let by_layout = if let FoundItem::Curated(folder) = item { folder.clone_root() } else { None };
    by_layout.or_else(|| above.find(|folder| folder.join(".git").exists())).unwrap_or(collection)
}

/// Somebody's solution, unless it is in a backup whose records say that the site did not accept it.
fn personal(config: &Config, clone: &Path, path: &Path) -> Option<FoundSolution> {
    let record = recorded::record_of(path);
    let is_accepted =
        |record: &SubmissionRecord| record.verdict == Some(Verdict::Ac) || record.score >= Some(FULL_MARKS);
    record.as_ref().is_none_or(is_accepted).then(|| FoundSolution {
        path: path.into(),
        name: paths::below(paths::folder_of(clone), path),
        language: record.and_then(|record| record.language).filter(|language| config.language(language).is_ok()),
        is_curated: false,
    })
}

/// Takes solutions from the clones in turn, so that one author's many versions do not crowd out another's only one.
fn chosen(config: &Config, mut solutions: Vec<(&Path, FoundSolution)>) -> Vec<FoundSolution> {
    let rank = |solution: &FoundSolution| {
        let language = config.language_of(&solution.path);
        let is_native = language.is_some_and(|language| language.is_native());
        (!solution.is_curated, !is_native, language.is_none_or(|language| language.name != "java"))
    };
    solutions.sort_by_key(|(_, solution)| rank(solution));
    let mut turns = HashMap::<&Path, usize>::new();
    let with_turn = |(clone, solution)| (*turns.entry(clone).and_modify(|turn| *turn += 1).or_default(), solution);
    let mut solutions = Vec::from_iter(solutions.into_iter().map(with_turn));
    solutions.sort_by_key(|&(turn, _)| turn);
    solutions.truncate(MOST_SOLUTIONS);
    solutions.sort_by_key(|(_, solution)| rank(solution));
    let mut names = HashSet::new();
    // Two clones may have the same name, and a solution is withdrawn by its own.
    let with_own_name = |(_, solution): (usize, FoundSolution)| {
        let name = if names.insert(solution.name.clone()) { solution.name } else { text::from_os(&solution.path) };
        FoundSolution { name, ..solution }
    };
    solutions.into_iter().map(with_own_name).collect()
}
