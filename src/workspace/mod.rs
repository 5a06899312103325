//! Which problem the user means.

pub mod scaffold;
pub mod submissions;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::package::Search;
use crate::{files, package, paths, text, transaction};

/// Where a problem is.
#[derive(Clone)]
pub struct Location {
    pub path: PathBuf,
    pub search: Search,
}

impl Location {
    pub fn is_same(&self, other: &Self) -> bool {
        self.path == other.path || self.path.canonicalize().ok() == other.path.canonicalize().ok()
    }
}

pub struct Workspace<'a> {
    root: &'a Path,
    /// Each problem under `problems/`, with its name and aliases in lower case.
    problems: OnceCell<Vec<(PathBuf, Vec<String>)>>,
}

impl<'a> Workspace<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, problems: OnceCell::new() }
    }

    pub fn solutions(&self) -> PathBuf {
        self.root.join("solutions")
    }

    /// The problems that are named, else all of the workspace's, else the one in the current folder.
    pub fn chosen(&self, names: &[PathBuf]) -> Result<Vec<Location>> {
        if !names.is_empty() {
            let mut chosen = Vec::new();
            for name in names {
                let location = self.resolve(name)?;
                let nested = package::nested(&location.path);
                chosen.extend(if nested.is_empty() {
                    vec![location]
                } else {
                    nested.iter().map(|path| named(path)).collect()
                });
            }
            return Ok(chosen);
        }
        let all: Vec<Location> = self.known().iter().map(|(path, _)| named(path)).collect();
        Ok(if all.is_empty() { Vec::from_iter(tests_in(Path::new("."))) } else { all })
    }

    /// Like [`Self::chosen`], but it is an error if there is none.
    pub fn at_least_one(&self, names: &[PathBuf]) -> Result<Vec<Location>> {
        let locations = self.chosen(names)?;
        ensure!(
            !locations.is_empty(),
            "there are no problems here; add one with `judge new NAME` or `judge init --examples`"
        );
        Ok(locations)
    }

    /// The problem that the user named, or else the one that a submission is for.
    pub fn locate(&self, named: Option<&Path>, submission: &Path) -> Result<Location> {
        named.map_or_else(|| self.infer(submission), |problem| self.resolve(problem))
    }

    /// The problem that a name, an alias or a path stands for.
    pub fn resolve(&self, given: &Path) -> Result<Location> {
        let name = text::from_os(given);
        let found = if name.contains('/') { None } else { self.called(&name)? };
        match found {
            Some(location) => Ok(location),
            None if given.exists() => Ok(named(given)),
            None => {
                let names = self.known().iter().flat_map(|(_, names)| names).map(String::as_str);
                bail!(
                    "there is no problem or path `{name}`{} (`judge list` shows the problems)",
                    text::suggestion(&name, names)
                )
            }
        }
    }

    /// The problem of a submission: by its folders, by its name, or by the tests around it.
    pub fn infer(&self, submission: &Path) -> Result<Location> {
        let inferred = self
            .by_folder(paths::folder_of(submission))?
            .map_or_else(|| self.by_name(submission), |found| Ok(Some(found)))?;
        if let Some(location) = inferred.or_else(|| by_tests(submission)) {
            return Ok(location);
        }
        let names: Vec<String> = self.known().iter().map(|(path, _)| paths::name(path)).collect();
        let hint = if names.is_empty() {
            "put 1.in and 1.out beside it, or pass -p PATH".into()
        } else {
            format!("pass -p with one of {}", names.join(", "))
        };
        bail!("cannot tell which problem {} is for; {hint}", paths::shown(submission))
    }

    /// The problem that a folder, or one above it in the workspace, is called after or is.
    fn by_folder(&self, folder: &Path) -> Result<Option<Location>> {
        let folder = paths::normalized(&std::path::absolute(folder)?);
        for (height, ancestor) in folder.ancestors().enumerate() {
            let is_near = height == 0 || (ancestor.starts_with(self.root) && ancestor != self.root);
            if let Some(location) = self.called(&paths::name(ancestor))?.filter(|_| is_near && ancestor != self.root) {
                return Ok(Some(location));
            }
            if package::is_package(ancestor) && (is_near || height <= 2) {
                return Ok(Some(named(ancestor)));
            }
        }
        Ok(None)
    }

    /// The problem whose name stands as a word in the file's, as in `queen_v2.py` or `p27469.cpp`.
    fn by_name(&self, submission: &Path) -> Result<Option<Location>> {
        let stem = paths::stem(submission).to_lowercase();
        let kind = |c: Option<char>| c.filter(|c| c.is_alphanumeric()).map(char::is_numeric);
        let is_word = |name: &&String| {
            let is_apart =
                |outside: Option<char>, inside: Option<char>| kind(outside).is_none() || kind(outside) != kind(inside);
            let mut places =
                stem.match_indices(name.as_str()).map(|(start, _)| (&stem[..start], &stem[start + name.len()..]));
            places.any(|(before, after)| {
                is_apart(before.chars().last(), name.chars().next())
                    && is_apart(after.chars().next(), name.chars().last())
            })
        };
        let present: Vec<(&PathBuf, &String)> = self
            .known()
            .iter()
            .flat_map(|(path, names)| names.iter().filter(is_word).map(move |name| (path, name)))
            .collect();
        // `sum-2.cpp` is for `sum-2`, even if there is a `sum` too.
        let whole = present.iter().filter(|(_, name)| {
            !present.iter().any(|(_, other)| other.len() > name.len() && other.contains(name.as_str()))
        });
        let whole: Vec<_> = whole.collect();
        match whole.first() {
            Some((_, name)) if whole.iter().all(|(_, other)| other == name) => self.called(name),
            _ => one_of(&paths::shown(submission), whole.iter().map(|(path, _)| *path).collect()),
        }
    }

    fn called(&self, name: &str) -> Result<Option<Location>> {
        let lower = name.to_lowercase();
        // A problem's own name outranks another's alias.
        let having = |most: usize| {
            self.known()
                .iter()
                .filter(|(_, names)| names.iter().take(most).any(|own| *own == lower))
                .map(|(path, _)| path)
                .collect::<Vec<_>>()
        };
        one_of(
            &format!("`{name}`"),
            Some(having(1)).filter(|paths| !paths.is_empty()).unwrap_or_else(|| having(usize::MAX)),
        )
    }

    fn known(&self) -> &[(PathBuf, Vec<String>)] {
        self.problems.get_or_init(|| {
            let folder = self.root.join("problems");
            // An import only adds a folder. One that cannot be finished has changed no problem, and can wait.
            let _ = transaction::recover(&folder, |place| (place == folder).then_some(()).context("it exists already"));
            let paths = files::children(&folder).unwrap_or_default().into_iter();
            let lower = |path: &Path| package::names_of(path).iter().map(|name| name.to_lowercase()).collect();
            paths
                .filter(|path| path.is_dir() || package::is_archive(path))
                .map(|path| (path.clone(), lower(&path)))
                .collect()
        })
    }
}

fn named(path: &Path) -> Location {
    Location { path: path.into(), search: Search::Everywhere }
}

fn tests_in(folder: &Path) -> Option<Location> {
    (package::is_package(folder) || package::has_tests(folder))
        .then(|| Location { path: folder.into(), search: Search::UsualPlaces })
}

/// Tests in a submission that is a folder, beside it, or in the current folder.
fn by_tests(submission: &Path) -> Option<Location> {
    [submission, paths::folder_of(submission), Path::new(".")]
        .into_iter()
        .filter(|folder| folder.is_dir())
        .find_map(tests_in)
}

fn one_of(subject: &str, mut paths: Vec<&PathBuf>) -> Result<Option<Location>> {
    paths.dedup();
    if paths.len() > 1 {
        let names: Vec<String> = paths.iter().map(|path| paths::name(path)).collect();
        bail!("{subject} could be for {}; choose one with -p", names.join(" or "));
    }
    Ok(paths.first().map(|path| named(path)))
}
