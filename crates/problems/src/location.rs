//! Where a problem is, and how it was chosen.

use std::path::{Path, PathBuf};

use judge_base::front_end::advice;
use judge_base::paths;
use thiserror::Error;

#[derive(Clone)]
pub struct Location {
    pub path: PathBuf,
    pub search: Search,
    /// The program that led to this folder, if the folder may hold the tests of other programs too.
    pub program: Option<PathBuf>,
    pub unused_tests: Option<UnusedTests>,
}

impl Location {
    /// A folder or an archive that is known to be a problem.
    pub(crate) fn named(path: &Path) -> Self {
        Self { path: path.into(), search: Search::Everywhere, program: None, unused_tests: None }
    }

    /// A folder that the user did not name as a problem, so that only the usual places in it hold tests.
    pub fn unnamed(folder: &Path) -> Self {
        Self { search: Search::UsualPlaces, ..Self::named(folder) }
    }

    /// The only one of the problems that `subject` fits, if any does.
    pub(crate) fn only(subject: &str, mut paths: Vec<&PathBuf>) -> Result<Option<Self>, AmbiguousName> {
        paths.dedup();
        if paths.len() > 1 {
            return Err(AmbiguousName { subject: subject.into(), problems: paths.into_iter().cloned().collect() });
        }
        Ok(paths.first().map(|path| Self::named(path)))
    }

    /// What reports call the problem.
    pub fn name(&self) -> String {
        let path = paths::normalized(&std::path::absolute(&self.path).unwrap_or_default());
        if self.path.is_dir() { paths::name(&path) } else { paths::stem(&path) }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.path == other.path || self.path.canonicalize().ok() == other.path.canonicalize().ok()
    }
}

/// How hard to look for tests in a folder that is no package.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// The user named the folder, so all of it is meant.
    Everywhere,
    /// The folder was guessed and may be anything, even the home folder, so only likely places are searched.
    UsualPlaces,
}

/// Tests beside a submission such as `a.cpp`, which lose to the contest's problem A.
#[derive(Clone, Debug, Error)]
#[error(
    "the tests beside {} are not used, since its name is a letter; pass -p {} for those",
    paths::shown(.submission), paths::shown(.folder)
)]
pub struct UnusedTests {
    pub submission: PathBuf,
    pub folder: PathBuf,
}

/// A name or a file that fits several problems.
#[derive(Clone, Debug, Error)]
#[error("{subject} could be for {}; {}", any_of(.problems), advice("choose one with -p", "type the name of one"))]
pub struct AmbiguousName {
    subject: String,
    problems: Vec<PathBuf>,
}

fn any_of(problems: &[PathBuf]) -> String {
    Vec::from_iter(problems.iter().map(|path| paths::name(path))).join(" or ")
}
