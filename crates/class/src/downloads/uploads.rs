//! Gives uploaded files back the names by which a student's other files know them.

use std::collections::HashSet;
use std::path::Path;

use judge_base::{caps, paths, text};
use judge_engine::config::Config;
use judge_model::Uncounted;
use judge_problems::workspace::Workspace;
use judge_storage::{encoding, files};

use super::names;
use super::student_work::{StudentWork, WorkPiece};

/// Turns `util-2.py` back into `util.py`. If a file that others use was uploaded again, only the latest stays.
pub fn sort_out(workspace: &Workspace<'_>, config: &Config, work: &mut StudentWork) {
    let mut rest = std::mem::take(&mut work.pieces);
    while let Some(attempt) = rest.first().map(|piece| piece.attempt) {
        let mut pieces = Vec::from_iter(rest.extract_if(.., |piece| piece.attempt == attempt));
        // More files than that are refused later.
        if pieces.len() > 1 && pieces.len() <= caps::SOURCE_FILES {
            let replaced = settle_helpers(workspace, config, &mut pieces);
            work.hand_in.others.extend(replaced.iter().map(|piece| Uncounted::UploadedAgain(piece.name.clone())));
        }
        restore_names(workspace, &mut pieces);
        work.pieces.extend(pieces);
    }
}

/// A helper has no `main`, and another file uses it. Two versions of one cannot be built together, so this takes out
/// the earlier ones.
fn settle_helpers(workspace: &Workspace<'_>, config: &Config, pieces: &mut Vec<WorkPiece>) -> Vec<WorkPiece> {
    let stem = |piece: &WorkPiece| paths::stem(names::first_name(&piece.name).as_ref());
    let stems = Vec::from_iter(pieces.iter().map(stem));
    let sources = Vec::from_iter(pieces.iter().map(|piece| UploadedSource::of(config, piece)));
    let mut helpers = Vec::new();
    for (index, piece) in pieces.iter_mut().enumerate().filter(|&(index, _)| !sources[index].has_main) {
        let is_used = |name: &&str| {
            let mut others = stems.iter().zip(&sources).filter(|(other, _)| **other != stems[index]);
            others.any(|(other, source)| !other.to_lowercase().starts_with("test") && source.uses.contains(*name))
        };
        // What all the files have in their names is the stamp.
        let is_own = |part: &&str| piece.keeps_stamp && stems.iter().any(|other| !other.contains(part));
        let mut names = [&*stems[index]].into_iter().chain(ends(&stems[index]).filter(is_own));
        let Some(name) = names.find(is_used) else { continue };
        let known_as = format!("{name}.{}", paths::extension(piece.name.as_ref()));
        if name != stems[index] {
            piece.name.clone_from(&known_as);
        }
        helpers.extend(workspace.named(piece.name.as_ref()).is_none().then_some((index, known_as)));
    }
    let is_outdated = |(index, name): &&(usize, String)| {
        helpers.iter().any(|(other, own)| own == name && date(&pieces[*other]) > date(&pieces[*index]))
    };
    let outdated = Vec::from_iter(helpers.iter().filter(is_outdated).map(|&(index, _)| index));
    let mut indices = 0..;
    pieces.extract_if(.., |_| indices.next().is_some_and(|index| outdated.contains(&index))).collect()
}

/// For `a_b_c`: `b_c`, `c`, `a_b` and `a`.
fn ends(name: &str) -> impl Iterator<Item = &str> {
    let breaks = || name.match_indices(['_', '-', ' ']).map(|(at, _)| at);
    breaks().map(|at| &name[at + 1..]).chain(breaks().rev().map(|at| &name[..at]))
}

fn date(piece: &WorkPiece) -> impl Ord {
    let changed = piece.path.metadata().and_then(|own| own.modified()).ok();
    // If the dates are equal, the longer name is the later: `util-2.py` comes after `util.py`.
    (piece.serial, changed, piece.path.as_os_str().len(), &piece.path)
}

#[derive(Default)]
struct UploadedSource {
    has_main: bool,
    /// The words in it that may name another file.
    uses: HashSet<String>,
}

impl UploadedSource {
    fn of(config: &Config, piece: &WorkPiece) -> Self {
        let Some(language) = config.language_of(piece.name.as_ref()) else { return Self::default() };
        let start = files::open(&piece.path).map(|file| files::head(encoding::decoded(file), caps::KEPT_SOURCE.0));
        let source = start.ok().and_then(Result::ok).unwrap_or_default();
        let mut uses = HashSet::new();
        for line in text::from_bytes(&source).lines() {
            let words = Vec::from_iter(line.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let is_import = ["import", "include", "mod", "require"].iter().any(|word| words.contains(word));
            // A class is used without an import.
            let names = words.into_iter().filter(|word| is_import || word.starts_with(char::is_uppercase));
            uses.extend(names.filter(|word| !word.is_empty()).map(String::from));
        }
        let main = language.main.as_ref();
        Self { has_main: main.is_some_and(|main| main.find(&source).is_ok_and(|found| found.is_some())), uses }
    }
}

/// Takes the numbers of repeated uploads off a student's files, where they mean nothing else, and keeps the names apart.
fn restore_names(workspace: &Workspace<'_>, pieces: &mut [WorkPiece]) {
    let firsts = Vec::from_iter(pieces.iter().map(|piece| names::first_name(&piece.name)));
    let problem = |name: &str| workspace.named(name.as_ref()).and_then(Result::ok).map(|location| location.path);
    for (index, first) in firsts.iter().enumerate() {
        if firsts.iter().filter(|other| *other == first).count() == 1 && problem(first) == problem(&pieces[index].name)
        {
            pieces[index].name.clone_from(first);
        } else if pieces[..index].iter().any(|other| other.name == pieces[index].name) {
            let name = Path::new(&pieces[index].name);
            pieces[index].name = format!("{} ({index}).{}", paths::stem(name), paths::extension(name));
        }
    }
}
