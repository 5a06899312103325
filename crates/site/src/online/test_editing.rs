//! Adding, correcting and removing a problem's tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use judge_base::sync::locked;
use judge_base::{caps, text};
use judge_engine::host::Host;
use judge_model::Problem;
use judge_storage::{encoding, files};
use judge_testing::add;
use tempfile::TempDir;

use super::editing::{load, write_if_changed};
use super::{Denial, FilesVersion, ProblemEditor, ProblemPart, Visitor, activity};

/// A temporary file with a typed text.
struct TypedFile {
    path: PathBuf,
    _folder: TempDir,
}

impl TypedFile {
    fn new(host: &Host, typed: &str) -> Result<Self> {
        let folder = host.cache.temporary()?;
        let path = folder.path().join("typed");
        files::write(&path, text::with_whole_lines(typed)).map(|()| Self { path, _folder: folder })
    }
}

/// A right program may fail on an input that the problem forbids.
fn check_input(host: &Host, problem: &Problem, input: &TypedFile) -> Result<()> {
    add::rejection(host, problem, &input.path)?
        .map_or(Ok(()), |why| Err(anyhow!("the problem does not allow this input: {why}")))
}

impl ProblemEditor {
    /// `typed` is its input and its answer. That answer is then a person's, which regenerating never rewrites.
    pub fn save_test(
        &self,
        who: &Visitor,
        name: &str,
        test: &str,
        typed: [&str; 2],
        seen: &FilesVersion,
    ) -> Result<()> {
        let ((host, location), part) = (self.open(who, name)?, ProblemPart::Test(test.into()));
        let (problem, files) = (load(&host, &location)?, part.files(&host, &location)?);
        let (input, answer) = (part.text_of(typed[0])?, part.text_of(typed[1])?);
        let new_input = TypedFile::new(&host, &input)?;
        // A sample is the statement's own word, and it may be the format that is wrong.
        let is_sample = problem.tests.iter().any(|own| own.name == test && own.is_sample);
        if !is_sample {
            check_input(&host, &problem, &new_input).map_err(Denial::NotSaved)?;
        }
        let had_answer = !encoding::read(&files[1]).unwrap_or_default().trim().is_empty();
        ensure!(!answer.trim().is_empty() || !had_answer, Denial::NoAnswer);
        self.change(name, &files, seen, |transaction| {
            let saved_input =
                if write_if_changed(transaction, &files[0], &input)? { &new_input.path } else { &files[0] };
            write_if_changed(transaction, &files[1], &answer)?;
            if is_sample { Ok(()) } else { add::note_given_answer(transaction, &problem, saved_input) }
        })
    }

    /// Its files are kept as backups.
    pub fn remove_test(&self, who: &Visitor, name: &str, test: String, seen: &FilesVersion) -> Result<()> {
        let (host, location) = self.open(who, name)?;
        ensure!(!load(&host, &location)?.makes_input_of(&test), Denial::MadeByGenerator);
        let files = ProblemPart::Test(test).files(&host, &location)?;
        self.change(name, &files, seen, |transaction| {
            files.iter().try_for_each(|file| transaction.remove_with_backup(file.strip_prefix(transaction.folder())?))
        })
    }

    /// Returns what there is to warn of.
    pub fn add_typed_test(&self, who: &Visitor, name: &str, typed: [&str; 2]) -> Result<Vec<String>> {
        let (problem, host) = (self.problem(who, name)?, self.problems.current_host()?);
        ensure!(
            typed.iter().all(|own| own.len() as u64 <= caps::TYPED_INPUT.0),
            Denial::InputTooLarge(caps::TYPED_INPUT)
        );
        let has_answer = !typed[1].trim().is_empty();
        ensure!(has_answer || !problem.task.needs_answers(), Denial::NoAnswer);
        let (input, answer) = (TypedFile::new(&host, typed[0])?, TypedFile::new(&host, typed[1])?);
        check_input(&host, &problem, &input).map_err(Denial::NotSaved)?;
        self.add_test(who, name, &input.path, has_answer.then_some(&answer.path))
    }

    /// Returns what there is to warn of.
    pub fn add_test(&self, who: &Visitor, name: &str, input: &Path, answer: Option<&Path>) -> Result<Vec<String>> {
        self.open(who, name)?;
        let activity = Arc::default();
        let host = &activity::session(&self.problems.engine, &activity)?.host;
        self.problems.changing(name, |location| {
            Ok(add::add(host, &load(host, location)?, input, answer).map_err(Denial::NotSaved)?)
        })?;
        Ok(std::mem::take(&mut locked(&activity).warnings))
    }
}
