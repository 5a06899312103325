//! Files that a student has uploaded more than once, and that a site has numbered.

use std::path::Path;

use super::student_work::{StudentWork, WorkPiece};
use super::{Workspace, downloads};
use crate::config::Config;
use crate::{caps, encoding, files, paths, text};

/// Leaves each file under the name by which the others know it, where that is possible.
pub fn sort_out(workspace: &Workspace<'_>, config: &Config, work: &mut StudentWork) {
    let firsts = Vec::from_iter(work.pieces.iter().map(|piece| downloads::first_name(&piece.name)));
    // More files than that are refused later.
    let is_worth_reading = firsts.len() <= caps::SOURCE_FILES;
    let is_outdated = |(piece, first): (&WorkPiece, &String)| {
        let versions = Vec::from_iter(work.pieces.iter().zip(&firsts).filter(|(_, own)| *own == first));
        versions.iter().any(|(other, _)| date(other) > date(piece))
            && workspace.named(piece.name.as_ref()).is_none()
            && is_helper(config, piece, &work.pieces)
    };
    let mut outdated = Vec::from_iter(work.pieces.iter().zip(&firsts).map(|own| is_worth_reading && is_outdated(own)));
    outdated.reverse();
    let replaced = work.pieces.extract_if(.., |_| outdated.pop() == Some(true));
    work.hand_in.others.extend(replaced.map(|piece| format!("{} (uploaded again)", piece.name)));
    restore_names(workspace, &mut work.pieces);
}

fn date(piece: &WorkPiece) -> impl Ord {
    let changed = piece.path.metadata().and_then(|own| own.modified()).ok();
    // Where nothing else tells, the numbered name is the longer one.
    (piece.serial, changed, piece.name.len(), &piece.name)
}

/// Whether it has no `main`, and another of the files uses it. Two versions of such a file cannot be built together.
fn is_helper(config: &Config, piece: &WorkPiece, all: &[WorkPiece]) -> bool {
    let stem = |piece: &WorkPiece| paths::stem(downloads::first_name(&piece.name).as_ref());
    let source = |piece: &WorkPiece| {
        let start = files::open(&piece.path).map(|file| files::head(encoding::decoded(file), caps::KEPT_SOURCE.0));
        start.ok().and_then(Result::ok).unwrap_or_default()
    };
    let main = config.language_of(piece.name.as_ref()).and_then(|language| language.main.as_ref());
    if main.is_some_and(|main| main.find(&source(piece)).is_ok_and(|found| found.is_some())) {
        return false;
    }
    let name = stem(piece);
    let uses_it = |line: &str| {
        let words = Vec::from_iter(line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let is_import = ["import", "include", "mod", "require"].iter().any(|word| words.contains(word));
        // A class is used without an import.
        words.contains(&&*name) && (is_import || name.starts_with(char::is_uppercase))
    };
    let is_user = |other: &&WorkPiece| {
        let own = stem(other);
        own != name && !own.to_lowercase().starts_with("test") && config.language_of(other.name.as_ref()).is_some()
    };
    all.iter().filter(is_user).any(|other| text::from_bytes(&source(other)).lines().any(uses_it))
}

/// Takes the numbers of repeated uploads off a student's files, where they mean nothing else, and keeps the names apart.
fn restore_names(workspace: &Workspace<'_>, pieces: &mut [WorkPiece]) {
    let firsts = Vec::from_iter(pieces.iter().map(|piece| downloads::first_name(&piece.name)));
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
