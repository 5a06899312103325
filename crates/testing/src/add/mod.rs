//! Keeps an input of the user's as a test.

pub(crate) mod saving;
pub mod view;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use judge_base::paths;
use judge_engine::host::Host;
use judge_model::{Problem, Test};
use judge_problems::overrides::Overrides;
use judge_problems::prepare;
use judge_problems::recent::RunTarget;
use judge_problems::workspace::Workspace;
use judge_storage::files;
use judge_storage::transaction::Transaction;

use crate::checks::validators::Validators;
use crate::origins::answers::AnswerOrigins;

/// What `add` has done.
pub struct AddedTest {
    problem: String,
    folder: PathBuf,
    test: Test,
    addition: Addition,
    lacks_answer: bool,
}

enum Addition {
    Test,
    /// The input was a test already.
    Answer,
    Nothing,
}

/// The problem that is named. Otherwise the first of: the one that holds the input, the one that holds the current
/// folder, that of the last run, and the current folder itself.
pub fn problem(host: &Host, named: Option<&Path>, input: &Path) -> Result<Problem> {
    let workspace = Workspace::new(&host.config.root);
    let of_last_run = || {
        let RunTarget { paths, problem, .. } = RunTarget::recent(host)?;
        workspace.locate(problem.as_deref(), &paths[0]).ok()
    };
    let location = match named {
        Some(named) => workspace.resolve(named)?,
        None => {
            let around = workspace.around(paths::folder_of(input))?.or(workspace.around(Path::new("."))?);
            let found = around.or_else(of_last_run).or_else(|| workspace.here());
            found.context("cannot tell which problem the test is for; pass -p PROBLEM")?
        }
    };
    Ok(prepare::load(host, &location, &Overrides::default())?.problem)
}

/// Why the problem's validator, or a format that a person has checked, rejects an input.
pub fn rejection(host: &Host, problem: &Problem, input: &Path) -> Result<Option<String>> {
    Validators::build(host, problem)?.rejection(&Test::like_last_of(problem, input.into(), PathBuf::new()))
}

/// Notes that a person has written the answer for this input, so that `regen` never rewrites it.
pub fn note_given_answer(transaction: &Transaction, problem: &Problem, input: &Path) -> Result<()> {
    let note = |folder: &PathBuf| AnswerOrigins::update(folder, transaction, |origins| origins.note_given(input));
    problem.storage.tests_folder.iter().try_for_each(note)
}

/// An input that is already a test is not added again. That test gets the answer, if it has none.
pub fn add(host: &Host, problem: &Problem, input: &Path, answer: Option<&Path>) -> Result<AddedTest> {
    // A generated test may be replaced at any time, so the user's answer must not go there.
    let mut lasting = problem.tests.iter().filter(|test| answer.is_none() || !test.is_generated());
    let same = lasting.find(|test| files::are_equal(&test.input, input));
    // The answer now counts as the user's, even if the test already had it or they still have to edit the file.
    if same.is_some() && answer.is_some() && problem.storage.tests_folder.is_some() {
        let transaction = saving::begin(problem)?;
        note_given_answer(&transaction, problem, input)?;
        transaction.commit()?;
    }
    let (test, addition) = match (same, answer) {
        (None, _) => (saving::add(problem, Test::ADDED, input, answer, true)?, Addition::Test),
        (Some(same), Some(answer)) if same.answer.symlink_metadata().is_err() => {
            let transaction = saving::begin(problem)?;
            transaction.write(same.answer.strip_prefix(transaction.folder())?, files::open(answer)?)?;
            transaction.commit()?;
            (same.clone(), Addition::Answer)
        }
        (Some(same), Some(answer)) if !files::are_equal(&same.answer, answer) => {
            let file = paths::shown(&same.answer);
            bail!("test {} has this input, with another answer; to change that, edit {file}", same.name)
        }
        (Some(same), _) => (same.clone(), Addition::Nothing),
    };
    saving::warn_if_unscored(host, problem);
    let lacks_answer = problem.task.needs_answers() && !test.answer.exists();
    Ok(AddedTest { problem: problem.name.clone(), folder: problem.root.clone(), test, addition, lacks_answer })
}
