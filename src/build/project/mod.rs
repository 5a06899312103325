//! Projects that one run of the compiler on their entry does not build.

pub mod cargo;
pub mod python;

use std::path::{Path, PathBuf};

use crate::{leftovers, paths};

#[derive(Clone)]
pub enum Project {
    /// A program that uses its package's `lib.rs` as a crate of this name.
    Cargo { library: PathBuf, name: String },
    /// A module that imports from the package in this folder, and so must be started from the folder above.
    Python(PathBuf),
}

/// A program as far as its own imports lead.
pub struct Gathered<'a> {
    pub entry: &'a Path,
    /// Each file with its text.
    pub sources: Vec<(&'a Path, String)>,
    /// Whether a file is the program's to import.
    pub may_use: &'a dyn Fn(&Path) -> bool,
}

impl Project {
    pub fn of(program: &Gathered<'_>) -> Option<Self> {
        match &*paths::extension(program.entry) {
            "rs" => cargo::find(program),
            "py" => python::find(program),
            _ => None,
        }
    }

    /// The sources that it adds to the program.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Cargo { library, .. } => vec![library.clone()],
            Self::Python(folder) => {
                let all = leftovers::own_files(folder).unwrap_or_default();
                all.into_iter().filter(|path| paths::extension(path) == "py").collect()
            }
        }
    }

    /// The folder that holds those sources.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Cargo { library, .. } => paths::folder_of(library),
            Self::Python(folder) => folder,
        }
    }

    /// A folder that the build folder must stand for, or lie above.
    pub fn root(&self) -> &Path {
        match self {
            Self::Cargo { library: inside, .. } | Self::Python(inside) => paths::folder_of(inside),
        }
    }

    /// The same, with its path as it is in the build folder.
    pub fn within(self, name: impl Fn(&Path) -> PathBuf) -> Self {
        match self {
            Self::Cargo { library, name: own } => Self::Cargo { library: name(&library), name: own },
            Self::Python(folder) => Self::Python(name(&folder)),
        }
    }
}
