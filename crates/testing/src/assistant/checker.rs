//! Asks the assistant for a checker, and tries that on the samples.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_engine::host::Host;
use judge_engine::task::package::Package;
use judge_engine::task::{PreparedProblem, judge_output};
use judge_model::{Dialect, Jury, Lack, OutputCheck, Problem, Program, Standing, TaskKind, Verdict};
use judge_storage::files;

use super::dialogue::Assistant;
use crate::checks::known::answered_samples;
use crate::evidence::exhibit::Exhibit;

const TASK: &str = include_str!("checker.md");
const FILE: &str = "model_checker.py";
const HEADING: &str = "# A language model wrote this checker. The judge takes none of its rejections as firm.\n";
/// A checker that accepts this has not looked at it.
const NONSENSE: &str = "-918273645 ?!\n";

/// `None` if the problem needs none. The source is written into `folder`. `withdrawn` are the fingerprints of the
/// programs that the user has ruled out.
pub fn propose(assistant: &Assistant<'_>, folder: &Path, withdrawn: &BTreeSet<String>) -> Result<Option<Exhibit>> {
    let (host, problem) = (assistant.host, assistant.problem);
    if !problem.doubts.lacks.contains(&Lack::Checker) || answered_samples(problem).next().is_none() {
        return Ok(None);
    }
    assistant.ask("checker", TASK, |reply| {
        let program = Program::jury(folder.join(FILE));
        files::write(program.path(), format!("{HEADING}{reply}"))?;
        let exhibit = Exhibit::new(host, problem, FILE.into(), program.clone(), Standing::Model)?;
        ensure!(!withdrawn.contains(&exhibit.likeness.fingerprint()), "the user has withdrawn this checker as wrong");
        try_on_samples(host, problem.clone(), program, &folder.join("nonsense"))?;
        Ok(exhibit)
    })
}

fn try_on_samples(host: &Host, mut problem: Problem, checker: Program, nonsense: &Path) -> Result<()> {
    if let TaskKind::Batch(batch) = &mut problem.task.kind {
        batch.check = OutputCheck::Checkers(vec![Jury::new(checker, Dialect::Testlib)]);
    }
    let prepared = PreparedProblem::new(host, Package { problem, unpacked: None, lock: None })?;
    files::write(nonsense, NONSENSE)?;
    for test in answered_samples(&prepared.problem) {
        let judge = |output| judge_output(host, &prepared, test, output)?.context("the task has no single output");
        let (name, result) = (&test.name, judge(&test.answer)?);
        ensure!(result.verdict == Verdict::Ac, "it rejects the answer of test {name}: {}", result.message);
        let accepts_nonsense = judge(nonsense).is_ok_and(|result| result.verdict == Verdict::Ac);
        ensure!(!accepts_nonsense, "it accepts the output `{}` on test {name}", NONSENSE.trim());
    }
    Ok(())
}
