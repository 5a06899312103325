//! Writing new things into a workspace, never over what is there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge_base::{caps, paths};
use judge_engine::config::{self, Config};
use judge_storage::document::Document;
use judge_storage::transaction::Transaction;
use judge_storage::{draft, files};

use super::Workspace;
use crate::package::NATIVE_FILE;

/// The `judge.toml` of a new workspace.
pub const SETTINGS: &[u8] = include_bytes!("../../../../judge.toml");

/// Files, by their path in a folder.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// Gives a folder a `judge.toml`, so that its problems are found from the folders below it too.
/// Returns false if it had one.
pub fn mark_workspace(root: &Path) -> Result<bool> {
    let path = root.join(config::FILE);
    if path.symlink_metadata().is_ok() { Ok(false) } else { draft::replace(&path, SETTINGS).map(|()| true) }
}

/// The user's templates: the one that `judge.toml` names, or else each `template.*` in the workspace's folder.
pub fn templates(config: &Config) -> Result<Files> {
    let is_template = |path: &PathBuf| paths::stem(path) == "template" && config.language_of(path).is_some();
    let usual = || files::children(&config.root).map(|all| all.into_iter().filter(is_template).collect());
    let paths: Vec<PathBuf> = config.template.clone().map_or_else(usual, |named| Ok(vec![named]))?;
    let read = |path: PathBuf| files::read(&path, caps::SOURCE_SIZE).map(|content| (path, content));
    paths.into_iter().map(read).collect::<Result<_>>().context("cannot read the template")
}

/// Adds `problems/NAME`, whole or not at all, and never in the place of another.
pub fn add_problem(root: &Path, name: &str, content: &Files) -> Result<PathBuf> {
    check_name(name)?;
    let problems = root.join("problems");
    let folder = problems.join(name);
    let transaction = Transaction::begin(&problems)?;
    ensure!(
        folder.symlink_metadata().is_err(),
        "{} exists already, and is left as it is; choose another name",
        paths::shown(&folder)
    );
    content.iter().try_for_each(|(path, bytes)| transaction.write(&Path::new(name).join(path), &bytes[..]))?;
    transaction.commit()?;
    Ok(folder)
}

/// The folder of the problem that a report would call so, or that has this alias or path.
pub fn existing_problem(root: &Path, name: &str) -> Result<Option<PathBuf>> {
    let called = Workspace::new(root).called(name)?.map(|location| location.path);
    let here = std::env::current_dir().ok().filter(|folder| paths::name(folder) == name);
    Ok(called.or_else(|| here.into_iter().chain([name.into()]).find(|folder| folder.join(NATIVE_FILE).exists())))
}

/// Adds a checker's source to a problem, and a table for it to the end of `problem.toml`. Returns the source's path.
pub fn add_checker(folder: &Path, name: &str, source: &str) -> Result<PathBuf> {
    let (settings, checker) = (folder.join(NATIVE_FILE), folder.join(name));
    ensure!(settings.is_file(), "{} has no {NATIVE_FILE} to name a checker in", paths::shown(folder));
    let transaction = Transaction::begin(folder)?;
    let keys: toml::Table = Document::read(&settings)?.parse()?;
    for jury in ["checker", "interactor"] {
        ensure!(!keys.contains_key(jury), "{} names its {jury} already, and is left as it is", paths::shown(&settings));
    }
    ensure!(
        checker.symlink_metadata().is_err(),
        "{} exists already, and is left as it is; to use it, add [checker] with source = \"{name}\" to {NATIVE_FILE}",
        paths::shown(&checker)
    );
    let content = appended(files::read(&settings, caps::CONFIG_SIZE)?, &format!("\n[checker]\nsource = \"{name}\"\n"));
    transaction.write(NATIVE_FILE.as_ref(), &content[..])?;
    transaction.write(name.as_ref(), source.as_bytes())?;
    transaction.commit()?;
    Ok(checker)
}

/// A file with more lines, in its own encoding and with its own line ends.
fn appended(mut file: Vec<u8>, lines: &str) -> Vec<u8> {
    let lines = if file.contains(&b'\r') { lines.replace('\n', "\r\n") } else { lines.into() };
    match file[..] {
        [0xFF, 0xFE, ..] => file.extend(lines.encode_utf16().flat_map(u16::to_le_bytes)),
        [0xFE, 0xFF, ..] => file.extend(lines.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => file.extend(lines.bytes()),
    }
    file
}

pub fn check_name(name: &str) -> Result<()> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name)
        && !paths::is_junk(name.as_ref())
        && !name.contains(['\\', '\n']);
    ensure!(is_plain, "`{name}` cannot name a problem: use one plain folder name, such as `two-sum`");
    Ok(())
}
