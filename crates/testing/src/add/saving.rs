//! Writes a new test into a problem, under a name that is still free.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge_base::front_end::advice;
use judge_base::paths;
use judge_engine::host::Host;
use judge_model::{Basis, Problem, Test};
use judge_problems::package;
use judge_storage::files;
use judge_storage::transaction::Transaction;

use crate::origins::answers::AnswerOrigins;
use crate::warnings::TestingWarning;

/// Copies an input, and its answer if there is one, to a new test such as `added-1`, where `word` is `added`.
/// `is_given` says that the answer comes from the user, and not from the reference.
pub fn add(problem: &Problem, word: &str, input: &Path, answer: Option<&Path>, is_given: bool) -> Result<Test> {
    let transaction = begin(problem)?;
    let numbered = |number: u64| match &problem.storage.tests_folder {
        Some(folder) => {
            let name = format!("{}{word}-{number}", problem.storage.test_prefix);
            Some(Test::new(&name, folder.join(format!("{name}.in")), folder.join(format!("{name}.out"))))
        }
        // In a plain folder, only files with the commonest kind of name count as tests, so copy that kind.
        None => renumbered(problem.tests.last()?, number),
    };
    let is_free = |test: &Test| {
        [&test.input, &test.answer].iter().all(|path| path.symlink_metadata().is_err())
            && problem.tests.iter().all(|other| other.name != test.name)
    };
    let test = (1..).map_while(numbered).find(is_free);
    let test = test.with_context(|| {
        format!("{}: its tests have no numbers to go on from; rename them 1.in, 1.out and so on", problem.name)
    })?;
    transaction.write(test.input.strip_prefix(transaction.folder())?, files::open(input)?)?;
    if let Some(answer) = answer {
        transaction.write(test.answer.strip_prefix(transaction.folder())?, files::open(answer)?)?;
        if let Some(folder) = &problem.storage.tests_folder {
            AnswerOrigins::update(folder, &transaction, |origins| match is_given {
                true => origins.note_given(input),
                false => origins.note_computed(&Test::new(&test.name, input, answer)),
            })?;
        }
    }
    transaction.commit()?;
    Ok(test)
}

/// Starts a transaction in the folder of the problem's tests.
pub fn begin(problem: &Problem) -> Result<Transaction> {
    ensure!(
        package::is_writable(&problem.root) && !problem.storage.is_packed,
        "{}: a zip or another judge's package is never written to; {} runs your own input",
        problem.name,
        advice("`judge try`", "Run")
    );
    Transaction::begin_within(&problem.root, problem.storage.tests_folder.as_ref().unwrap_or(&problem.root))
}

pub fn warn_if_unscored(host: &Host, problem: &Problem) {
    if problem.basis != Basis::Samples && problem.scoring.subtasks().any(|(_, group)| group.name != "all") {
        host.warn(TestingWarning::UnscoredTest);
    }
}

/// Replaces the last number in a test's name and files, keeping the width: `in03.txt` may become `in12.txt`.
fn renumbered(test: &Test, number: u64) -> Option<Test> {
    let replaced = |name: &str| {
        let through_digits = name.trim_end_matches(|c: char| !c.is_ascii_digit());
        let before = through_digits.trim_end_matches(|c: char| c.is_ascii_digit());
        let width = Some(through_digits.len() - before.len()).filter(|&width| width > 0)?;
        Some(format!("{before}{number:0width$}{}", &name[through_digits.len()..]))
    };
    let file = |path: &PathBuf| Some(path.with_file_name(replaced(&paths::name(path))?));
    Some(Test::new(replaced(&test.name)?, file(&test.input)?, file(&test.answer)?))
}
