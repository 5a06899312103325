//! Paths as names: showing them and taking them apart, without looking at the disk.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::sync::locked;
use crate::text;

/// Puts a file's name before an error.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).with_context(|| ErrorSubject(shown(path)))
    }
}

/// The file or problem whose name stands before an error, as its context.
#[derive(Debug)]
pub struct ErrorSubject(pub String);

impl fmt::Display for ErrorSubject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Whether this is the name that was last put before the error.
pub fn is_about(error: &anyhow::Error, name: &str) -> bool {
    error.downcast_ref::<ErrorSubject>().is_some_and(|subject| subject.0 == name)
}

/// A path as the user would type it from the current folder. A copy has the name that [`show_as`] gave it.
pub fn shown(path: &Path) -> String {
    let typed = below(&std::env::current_dir().unwrap_or_default(), original_of(path).as_deref().unwrap_or(path));
    if typed.is_empty() { ".".into() } else { typed }
}

/// For each copied folder, the name from every [`PathAlias`] of it. Two threads may load one archive at once.
static ALIASES: Mutex<BTreeMap<PathBuf, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());

fn original_of(path: &Path) -> Option<PathBuf> {
    let aliases = locked(&ALIASES);
    let (copy, originals) = path.ancestors().find_map(|folder| aliases.get_key_value(folder))?;
    Some(originals.last()?.iter().chain(path.strip_prefix(copy).ok()?).collect())
}

/// Until the result is dropped, [`shown`] names the files in `copy` as if they lay in `original`. So a file that was
/// unpacked from an archive is shown as `sum.zip/problem.yaml`, or as `main.py` if `original` is empty.
///
/// This holds on every thread, so `copy` must be a folder that the judge has made, and none of the user's.
pub fn show_as(copy: &Path, original: &Path) -> PathAlias {
    locked(&ALIASES).entry(copy.into()).or_default().push(original.into());
    PathAlias { copy: copy.into(), original: original.into() }
}

#[must_use]
pub struct PathAlias {
    copy: PathBuf,
    original: PathBuf,
}

impl Drop for PathAlias {
    fn drop(&mut self) {
        let mut aliases = locked(&ALIASES);
        let mut originals = aliases.remove(&self.copy).unwrap_or_default();
        if let Some(own) = originals.iter().position(|original| *original == self.original) {
            originals.remove(own);
        }
        if !originals.is_empty() {
            aliases.insert(self.copy.clone(), originals);
        }
    }
}

pub fn name(path: &Path) -> String {
    text::from_os(path.file_name().unwrap_or_default())
}

pub fn stem(path: &Path) -> String {
    text::from_os(path.file_stem().unwrap_or_default())
}

pub fn extension(path: &Path) -> String {
    text::from_os(path.extension().unwrap_or_default())
}

/// The text of `path` below `base`.
pub fn below(base: &Path, path: &Path) -> String {
    text::from_os(path.strip_prefix(base).unwrap_or(path))
}

/// Resolves `.` and `..` without looking at the disk.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            part => result.push(part),
        }
    }
    result
}

/// Whether a name from outside stays below the folder that it is joined to.
pub fn stays_inside(path: &Path) -> bool {
    let path = normalized(path);
    path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// What systems, editors and build tools leave in folders.
pub fn is_junk(name: &OsStr) -> bool {
    const NAMES: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 6] = ["~", ".bak", ".swp", ".orig", ".tmp", ":Zone.Identifier"];
    let name = text::from_os(name);
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
