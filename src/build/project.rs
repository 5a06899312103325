//! Projects that one run of the compiler on their entry does not build: cargo's, with a library, and Python's packages.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::sources::{Source, Sources};
use crate::text::pattern;
use crate::{caps, encoding, files, paths};

const LIBRARY: &str = "libproject.rlib";
const STARTER: &str = "__start__.py";

/// The leading dots of an import, its module, and the first name that is taken from that.
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\s*(?:from|import)\s+(\.*)([\w.]*)(?:\s+import\s+(\w+))?"));

#[derive(Clone)]
pub enum Project {
    /// A program that uses its package's `lib.rs` as a crate of this name.
    Cargo { library: PathBuf, name: String },
    /// A module that imports from the package in this folder, and so must be started from the folder above.
    Package(PathBuf),
}

impl Project {
    /// The project that an entry needs, if any. `may_use` says whether a file is the program's to import.
    pub fn of(entry: &Path, source: &str, may_use: impl Fn(&Path) -> bool) -> Option<Self> {
        match &*paths::extension(entry) {
            "rs" => cargo(entry, source, may_use),
            "py" => package(entry, source, may_use),
            _ => None,
        }
    }

    /// The sources that it adds to the entry's own imports.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Cargo { library, .. } => vec![library.clone()],
            Self::Package(folder) => {
                let all = files::descendants(folder).unwrap_or_default();
                all.into_iter().filter(|path| paths::extension(path) == "py").collect()
            }
        }
    }

    /// The folder that holds those sources.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Cargo { library, .. } => paths::folder_of(library),
            Self::Package(folder) => folder,
        }
    }

    /// A folder that the build folder must stand for, or lie above.
    pub fn root(&self) -> &Path {
        match self {
            Self::Cargo { library: inside, .. } | Self::Package(inside) => paths::folder_of(inside),
        }
    }

    /// The same, with its path as it is in the build folder.
    pub fn within(self, name: impl Fn(&Path) -> PathBuf) -> Self {
        match self {
            Self::Cargo { library, name: own } => Self::Cargo { library: name(&library), name: own },
            Self::Package(folder) => Self::Package(name(&folder)),
        }
    }
}

/// The entry is `src/main.rs` or in `src/bin`, or else a site has put all the files into one folder.
fn cargo(entry: &Path, source: &str, may_use: impl Fn(&Path) -> bool) -> Option<Project> {
    let mut libraries = entry.ancestors().skip(1).take(2).map(|folder| folder.join("lib.rs"));
    let library = libraries.find(|library| library != entry && may_use(library))?;
    let mut manifests = library.ancestors().skip(1).take(2).map(|folder| folder.join("Cargo.toml"));
    let path = manifests.find(|path| path.is_file())?;
    let manifest: toml::Table =
        encoding::read_from(files::open(&path).ok()?, "", caps::SOURCE_SIZE).ok()?.parse().ok()?;
    let name =
        ["lib", "package"].iter().find_map(|table| manifest.get(*table)?.get("name")?.as_str())?.replace('-', "_");
    let is_used = source.contains(&format!("{name}::")) || source.contains(&format!("extern crate {name}"));
    is_used.then_some(Project::Cargo { library, name })
}

/// A module is in a package if it imports with a dot, or by the name of a folder that it is in.
fn package(entry: &Path, source: &str, may_use: impl Fn(&Path) -> bool) -> Option<Project> {
    let folders = || entry.ancestors().skip(1);
    let is_module = |path: PathBuf| may_use(&path.with_extension("py")) || may_use(&path.join("__init__.py"));
    let imported = IMPORT.captures_iter(source).filter_map(|import| {
        let (module, member) =
            (PathBuf::from_iter(import[2].split('.')), import.get(3).map_or("", |name| name.as_str()));
        let is_in = |folder: &Path| is_module(folder.join(&module)) || is_module(folder.join(&module).join(member));
        match import[1].len().checked_sub(1) {
            Some(levels) => {
                let reached = folders().nth(levels).filter(|folder| is_in(folder))?;
                reached.ancestors().take_while(|folder| may_use(&folder.join("__init__.py"))).last().or(Some(reached))
            }
            // What lies beside the entry comes first.
            None if is_in(paths::folder_of(entry)) => None,
            None => {
                folders().find(|folder| module.starts_with(paths::name(folder)) && folder.parent().is_some_and(is_in))
            }
        }
    });
    imported.min_by_key(|folder| folder.components().count()).map(|folder| Project::Package(folder.into()))
}

/// The library alone, as a program to build first.
pub fn library_of(sources: &Sources, library: &Path) -> Sources {
    let flags = ["--crate-type=rlib", "-Cmetadata=library"].map(String::from);
    Sources { entry: library.into(), flags: [&sources.flags[..], &flags].concat(), project: None, ..sources.clone() }
}

pub fn is_library(name: &Path) -> bool {
    name == Path::new(LIBRARY)
}

pub fn with_library(mut sources: Sources, name: &str, built: Vec<u8>) -> Sources {
    sources.files.insert(LIBRARY.into(), Source::of_the_judges(LIBRARY, built));
    sources.flags.push(format!("--extern={name}={LIBRARY}"));
    sources
}

/// Starts the entry as `python -m` would. Its neighbours can still be imported by their bare names.
pub fn with_starter(mut sources: Sources, package: &Path) -> Sources {
    let above = package.parent().unwrap_or(Path::new(""));
    let module = paths::below(above, &sources.entry.with_extension("")).replace('/', ".");
    // A JSON string is a Python string too.
    let [module, own] = [module, paths::below(above, paths::folder_of(&sources.entry))].map(serde_json::Value::from);
    let starter = format!(
        "import os, runpy, sys\nsys.path.insert(1, os.path.join(os.path.dirname(__file__), {own}))\n\
         runpy.run_module({module}, run_name='__main__', alter_sys=True)\n"
    );
    sources.entry = above.join(STARTER);
    sources.files.insert(sources.entry.clone(), Source::of_the_judges(STARTER, starter.into()));
    sources
}
