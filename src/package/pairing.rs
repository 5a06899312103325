//! Pairs inputs with their answers, however an archive names them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::naming::{Classified, FileRole, NamingStyle, classify, role_of, without_role_folders};
use super::{Search, shared};
use crate::model::{Problem, Test};
use crate::paths::At;
use crate::{files, paths, text};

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
    pub fn move_into(self, problem: &mut Problem) {
        problem.notes.extend(shared::left_out_note(&self.folder, &self.unpaired, "unpaired file"));
        problem.tests = self.tests;
        problem.tests_folder = self.is_own_style.then_some(self.folder);
    }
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
        let Some(Classified { style, role, test }) = classify(&paths::below(folder, &path)) else { continue };
        match role {
            FileRole::Input => inputs.entry(style).or_default().push((test, path)),
            FileRole::Answer(rank) if answers.get(&test).is_none_or(|(best, _)| rank < *best) => {
                drop(answers.insert(test, (rank, path)))
            }
            FileRole::Answer(_) => {}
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
