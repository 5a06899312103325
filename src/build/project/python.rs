//! A Python program that is a module of a package, and imports from it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Gathered, Project};
use crate::build::sources::{Source, Sources};
use crate::paths;
use crate::text::pattern;

const STARTER: &str = "__start__.py";

/// The leading dots of an import, its module, and the first name that is taken from that.
/// An indented one is left out, since it is usually tried with another to fall back on.
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^(?:from|import)\s+(\.*)([\w.]*)(?:\s+import\s+(\w+))?"));

pub fn find(program: &Gathered<'_>) -> Option<Project> {
    let packages = program.sources.iter().flat_map(|(file, text)| {
        IMPORT.captures_iter(text).filter_map(|import| package_of(file, &import, program.may_use))
    });
    let outermost = packages.filter(|folder| program.entry.starts_with(folder)).min()?;
    // A dot in a name would read as one between packages.
    let has_dot = paths::below(paths::folder_of(outermost), &program.entry.with_extension("")).contains('.');
    (!has_dot).then(|| Project::Python(outermost.into()))
}

/// The package that a file must be in for an import to work: one with a dot, or by the name of a folder around the file.
fn package_of<'a>(file: &'a Path, import: &Captures<'_>, may_use: &dyn Fn(&Path) -> bool) -> Option<&'a Path> {
    let (module, member) = (PathBuf::from_iter(import[2].split('.')), import.get(3).map_or("", |name| name.as_str()));
    let is_module = |path: PathBuf| may_use(&path.with_extension("py")) || may_use(&path.join("__init__.py"));
    let is_in = |folder: &Path| is_module(folder.join(&module)) || is_module(folder.join(&module).join(member));
    let mut folders = file.ancestors().skip(1);
    match import[1].len().checked_sub(1) {
        Some(levels) => {
            let reached = folders.nth(levels).filter(|folder| is_in(folder))?;
            reached.ancestors().take_while(|folder| may_use(&folder.join("__init__.py"))).last().or(Some(reached))
        }
        // What lies beside the file comes first.
        None if is_in(paths::folder_of(file)) => None,
        None => folders.find(|folder| module.starts_with(paths::name(folder)) && folder.parent().is_some_and(is_in)),
    }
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
