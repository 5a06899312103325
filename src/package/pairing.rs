//! Pairs inputs with their answers, however an archive names them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Search, shared};
use crate::model::{Problem, Test};
use crate::paths::At;
use crate::{files, paths, text};

const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
/// In order of preference, should a test have several.
const ANSWER_WORDS: [&str; 10] = ["out", "ans", "sol", "a", "ok", "output", "outputs", "answer", "expected", "ou"];
pub const TEST_FOLDERS: [&str; 2] = ["tests", "test"];

#[derive(Default)]
pub struct FoundTests {
    /// In natural order. Inputs without an answer are among them.
    pub tests: Vec<Test>,
    pub folder: PathBuf,
    /// Whether they are `X.in` beside `X.out`, as the judge itself would write them.
    pub is_own_style: bool,
    pub unpaired: Vec<PathBuf>,
}

impl FoundTests {
    /// Moves the tests into a problem, with a note of the files that are left over.
    pub fn give_to(self, problem: &mut Problem) {
        problem.notes.extend(shared::unpaired_note(&self.folder, &self.unpaired));
        problem.tests = self.tests;
        problem.tests_folder = self.is_own_style.then_some(self.folder);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NamingStyle {
    /// `1.in`
    Extension,
    /// `in/1.txt`, `input1.txt`, `task.in.1`, `I.1`
    Word,
    /// `01`, beside `01.a`
    Bare,
}

enum FileRole {
    Input,
    /// With its place in [`ANSWER_WORDS`].
    Answer(usize),
}

/// The tests under `tests/` or `test/`, else those in the folder itself.
pub fn find(root: &Path, search: Search) -> Result<FoundTests> {
    for folder in TEST_FOLDERS.map(|name| root.join(name)).into_iter().filter(|folder| folder.is_dir()) {
        let found = pair(&folder, files::descendants(&folder)?)?;
        if !found.tests.is_empty() {
            return Ok(found);
        }
    }
    let mut paths = Vec::new();
    for path in if search == Search::Everywhere { files::descendants(root)? } else { files::children(root)? } {
        if !path.is_dir() {
            paths.push(path);
        } else if role_of(&paths::name(&path)).is_some() || paths::name(&path) == "sample" {
            paths.extend(files::descendants(&path)?);
        }
    }
    let found = pair(root, paths)?;
    Ok(if found.tests.is_empty() {
        FoundTests { folder: root.join(TEST_FOLDERS[0]), is_own_style: true, ..found }
    } else {
        found
    })
}

fn pair(folder: &Path, paths: Vec<PathBuf>) -> Result<FoundTests> {
    let mut inputs: BTreeMap<NamingStyle, Vec<(String, PathBuf)>> = BTreeMap::new();
    let mut answers: HashMap<String, (usize, PathBuf)> = HashMap::new();
    for path in paths {
        match classify(&paths::below(folder, &path)) {
            Some((style, FileRole::Input, name)) => inputs.entry(style).or_default().push((name, path)),
            Some((_, FileRole::Answer(rank), name)) if answers.get(&name).is_none_or(|(best, _)| rank < *best) => {
                drop(answers.insert(name, (rank, path)))
            }
            _ => {}
        }
    }
    // The commonest style makes the tests; an `input.txt` beside `1.in` is somebody's scratch file.
    let is_paired =
        |(name, _): &(String, PathBuf)| answers.contains_key(name) || answers.contains_key(&without_role_folders(name));
    let paired = |inputs: &[(String, PathBuf)]| inputs.iter().filter(|input| is_paired(input)).count();
    let usable = inputs.iter().rev().filter(|(style, inputs)| **style == NamingStyle::Extension || paired(inputs) > 0);
    let chosen = usable
        .max_by_key(|(_, inputs)| inputs.iter().filter(|input| !input.0.is_empty() && is_paired(input)).count())
        .map(|(style, _)| *style);
    let own = chosen.and_then(|style| inputs.remove(&style)).unwrap_or_default();
    shared::check_counts(own.len(), 0).at(folder)?;

    let mut found = FoundTests {
        folder: folder.into(),
        is_own_style: chosen == Some(NamingStyle::Extension),
        ..FoundTests::default()
    };
    found.tests.reserve_exact(own.len());
    for (name, input) in own {
        let name = if answers.contains_key(&without_role_folders(&name)) { without_role_folders(&name) } else { name };
        let answer = answers.remove(&name).map_or_else(|| input.with_extension("out"), |(_, answer)| answer);
        found.tests.push(Test::new(if name.is_empty() { paths::stem(&input) } else { name }, input, answer));
    }
    found.tests.sort_unstable_by(|a, b| text::natural_order(&a.name, &b.name));
    if let Some([a, b]) = found.tests.windows(2).find(|pair| pair[0].name == pair[1].name) {
        bail!("{} and {} are both the test `{}`", paths::shown(&a.input), paths::shown(&b.input), a.name);
    }
    let strays = inputs
        .into_iter()
        .filter(|(style, _)| *style != NamingStyle::Bare)
        .flat_map(|(_, inputs)| inputs)
        .filter(|(name, _)| !name.is_empty())
        .map(|(_, path)| path);
    let leftovers = answers
        .into_iter()
        .filter(|(name, (_, path))| !name.is_empty() && !path.ends_with("a.out"))
        .map(|(_, (_, path))| path);
    found.unpaired = strays.chain(leftovers).collect();
    found.unpaired.sort();
    Ok(found)
}

fn role_of(word: &str) -> Option<FileRole> {
    let is_word = |known: &&str| known.eq_ignore_ascii_case(word);
    INPUT_WORDS
        .iter()
        .any(is_word)
        .then_some(FileRole::Input)
        .or_else(|| ANSWER_WORDS.iter().position(is_word).map(FileRole::Answer))
}

/// The role of a folder or of a word in a name; `a` and `sol` are too common there to mean one.
fn role_of_part(word: &str) -> Option<FileRole> {
    role_of(word).filter(|_| !["a", "ok"].contains(&&*word.to_lowercase()))
}

fn without_role_folders(name: &str) -> String {
    let (folders, file) = name.rsplit_once('/').unwrap_or(("", name));
    folders
        .split('/')
        .filter(|folder| !folder.is_empty() && role_of_part(folder).is_none())
        .chain([file])
        .collect::<Vec<_>>()
        .join("/")
}

/// What a file is, and the name of its test: its path less whatever tells input from answer.
fn classify(path: &str) -> Option<(NamingStyle, FileRole, String)> {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    if let Some(role) = role_of(extension) {
        let name = format!("{folder}{stem}");
        let is_apart = matches!(role, FileRole::Answer(_))
            && !folder.split('/').any(|part| matches!(role_of_part(part), Some(FileRole::Input)));
        return Some((NamingStyle::Extension, role, if is_apart { without_role_folders(&name) } else { name }));
    }
    let is_data = ["txt", "dat"].contains(&&*extension.to_lowercase());
    if !is_data && !extension.is_empty() && !extension.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let file = if is_data { stem } else { file };
    let words = file.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let in_name = match file.split_once('.') {
        Some(("I", number)) => Some((FileRole::Input, number.into())),
        Some(("O", number)) => Some((FileRole::Answer(0), number.into())),
        _ => words.rev().find_map(|word| {
            let start = word.as_ptr().addr() - file.as_ptr().addr();
            let (before, after) = (&file[..start], file[start + word.len()..].trim_start_matches(['.', '_', '-']));
            Some((role_of_part(word)?, format!("{before}{after}").trim_end_matches(['.', '_', '-']).to_owned()))
        }),
    };
    match in_name.or_else(|| Some((folder.rsplit('/').find_map(role_of_part)?, file.into()))) {
        Some((role, name)) => Some((
            NamingStyle::Word,
            role,
            without_role_folders(&format!("{folder}{name}")).trim_end_matches('/').into(),
        )),
        None => extension.is_empty().then(|| (NamingStyle::Bare, FileRole::Input, path.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_every_known_naming() {
        for (input, answer, name) in [
            ("sample-1.in", "sample-1.out", "sample-1"),
            ("a.IN", "a.ans", "a"),
            ("a/1.in", "a/1.out", "a/1"),
            ("in/1.in", "in/1.out", "in/1"),
            ("in/1.in", "out/1.out", "1"),
            ("I.3", "O.3", "3"),
            ("in/02-05.txt", "out/02-05.txt", "02-05"),
            ("task.in.2c", "task.out.2c", "task.2c"),
            ("task.in.2a", "task.out.2a", "task.2a"),
            ("task.dummy.in.1", "task.dummy.out.1", "task.dummy.1"),
            ("task.in3", "task.ou3", "task.3"),
            ("task.g2-1.in", "task.g2-1.sol", "task.g2-1"),
            ("04", "04.a", "04"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("1_in.txt", "1_out.txt", "1"),
            ("input.txt", "output.txt", "input"),
        ] {
            let found = pair(
                Path::new("/t"),
                ["input.cpp", "README.md", answer, input].map(|file| Path::new("/t").join(file)).into(),
            )
            .unwrap();
            let tests: Vec<_> = found
                .tests
                .iter()
                .map(|test| (paths::below(Path::new("/t"), &test.answer), test.name.as_str()))
                .collect();
            assert_eq!((tests, found.unpaired), (vec![(answer.to_owned(), name)], Vec::new()), "{input}");
        }
    }
}
