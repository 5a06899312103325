//! A Rust package whose program uses its library as a crate.

use std::path::Path;

use super::{Gathered, Project};
use crate::build::sources::{Source, Sources};
use crate::text::pattern;
use crate::{caps, encoding, files};

/// What the built library is called in the program's build folder.
pub const LIBRARY: &str = "libproject.rlib";

/// The entry is `src/main.rs` or in `src/bin`, or else a site has put all the files into one folder.
pub fn find(Gathered { entry, sources, may_use, .. }: &Gathered<'_>) -> Option<Project> {
    let is_module = |file: &Path| sources.iter().any(|(own, _)| *own == file);
    let mut libraries = entry.ancestors().skip(1).take(2).map(|folder| folder.join("lib.rs"));
    let library = libraries.find(|library| may_use(library) && !is_module(library))?;
    let mut manifests = library.ancestors().skip(1).take(2).map(|folder| folder.join("Cargo.toml"));
    let name = crate_name(&manifests.find(|path| path.is_file())?)?;
    // A package called `sum` is not meant by `.sum::<i64>()`.
    let usage = pattern(&format!(r"\b{0}::[^<]|\b(?:extern crate|use) {0}\b", regex::escape(&name)));
    sources.iter().any(|(_, text)| usage.is_match(text)).then_some(Project::Cargo { library, name })
}

fn crate_name(manifest: &Path) -> Option<String> {
    const LONGEST_NAME: usize = 64;
    let text = encoding::read_from(files::open(manifest).ok()?, "", caps::SOURCE_SIZE).ok()?;
    let tables: toml::Table = text.parse().ok()?;
    let name = ["lib", "package"].iter().find_map(|table| tables.get(*table)?.get("name")?.as_str())?;
    (name.len() <= LONGEST_NAME).then(|| name.replace('-', "_"))
}

/// The library alone, as a program to build first.
pub fn library_of(sources: &Sources, library: &Path) -> Sources {
    let flags = ["--crate-type=rlib", "-Cmetadata=library"].map(String::from);
    Sources { entry: library.into(), flags: [&sources.flags[..], &flags].concat(), project: None, ..sources.clone() }
}

pub fn with_library(mut sources: Sources, name: &str, built: Vec<u8>) -> Sources {
    sources.files.insert(LIBRARY.into(), Source::of_the_judges(LIBRARY, built));
    sources.flags.push(format!("--extern={name}={LIBRARY}"));
    sources
}
