//! Remakes a problem's generated inputs and expected outputs: all of them, or none.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::generate::{build_generators, make_answer, make_input};
use super::validate::Validators;
use crate::check::compare;
use crate::host::Host;
use crate::model::{Comparison, Problem, Program, Recipe, Spacing, Test};
use crate::paths::At;
use crate::platform::interrupt;
use crate::task::{Contestant, PreparedProblem};
use crate::{build, files};

/// Everything made and checked, with nothing of the problem's touched yet.
pub struct Regenerated {
    pub problem: String,
    pub changes: Vec<Change>,
    pub unchanged: usize,
    /// Samples whose answers the reference does not give.
    pub disputed: Vec<String>,
    _made: TempDir,
}

pub struct Change {
    pub path: PathBuf,
    pub is_new: bool,
    made: PathBuf,
}

pub fn regenerate(host: &Host, problem: Problem, with: Option<&Program>) -> Result<Regenerated> {
    ensure!(
        problem.tests_folder.is_some(),
        "{}: a {} package is never written to; its tests are made in the cache when needed",
        problem.name,
        problem.format
    );
    let prepared = PreparedProblem::new(host, problem)?;
    let (problem, made) = (&*prepared.problem, host.cache.temporary()?);
    let recipes: Vec<&Recipe> = problem.recipes.iter().collect();
    let generators = build_generators(host, problem, &recipes)?;
    let reference = match with.or(problem.reference.as_ref()) {
        Some(program) => Some(build::solution(host, problem, program)?),
        None if !problem.task.needs_answers() => None,
        None => bail!(problem.lacks_reference("--with")),
    };

    let is_fixed = |test: &Test| test.is_sample && test.answer.exists();
    let mut tests = problem.tests.clone();
    for recipe in recipes.iter().filter(|recipe| recipe.input.is_some()) {
        tests[recipe.test].input = made.path().join(format!("{}.in", recipe.test));
    }
    for (index, test) in
        tests.iter_mut().enumerate().filter(|(_, test)| !is_fixed(test) && problem.task.needs_answers())
    {
        test.answer = made.path().join(format!("{index}.out"));
    }
    let named = |test: &Test| format!("{}: test {}", problem.name, test.name);

    let generating = host.begin("Generating", Some(recipes.len()));
    host.map(problem.limits.memory, &recipes, |recipe| {
        let test = &tests[recipe.test];
        make_input(host, &generators, recipe, &test.input).with_context(|| named(test))
    })?;
    drop(generating);
    if let Some(invalid) = Validators::build(host, problem)?.check(&tests, false)?.invalid.first() {
        bail!("{}: {invalid}", problem.name);
    }

    let _answering = host.begin("Answering", Some(tests.len()));
    let disputed = host.map(problem.limits.memory, &tests, |test| {
        let Some(reference) = reference.as_ref().map(|built| Contestant::new(host, &prepared, built)) else {
            return Ok(None);
        };
        if !is_fixed(test) {
            return make_answer(reference, test).map(|()| None).with_context(|| named(test));
        }
        let result = reference.judge(&mut *host.runner()?, test).with_context(|| named(test))?;
        let complaint = format!("{}: the reference got {}: {}", named(test), result.verdict, result.message);
        ensure!(result.verdict.is_pass() || result.verdict == crate::model::Verdict::Wa, complaint);
        Ok(result.verdict.is_failure().then_some(complaint))
    })?;

    let pairs =
        problem.tests.iter().zip(&tests).flat_map(|(old, new)| [(&old.input, &new.input), (&old.answer, &new.answer)]);
    let (mut changes, mut unchanged) = (Vec::new(), 0);
    for (path, made) in pairs.filter(|(path, made)| path != made) {
        let is_new = !path.exists();
        if is_new || !is_identical(path, made)? {
            changes.push(Change { path: path.clone(), is_new, made: made.clone() });
        } else {
            unchanged += 1;
        }
    }
    Ok(Regenerated {
        problem: problem.name.clone(),
        changes,
        unchanged,
        disputed: disputed.into_iter().flatten().collect(),
        _made: made,
    })
}

/// Writes every change beside its place first, so that a full disk stops this before any rename.
pub fn commit(all: &[Regenerated]) -> Result<()> {
    let mut drafts = Vec::new();
    for change in all.iter().flat_map(|regenerated| &regenerated.changes) {
        interrupt::check()?;
        drafts.push((files::draft(&change.path, files::open(&change.made)?)?.into_temp_path(), &change.path));
    }
    drafts.into_iter().try_for_each(|(draft, path)| draft.persist(path).map_err(|failed| failed.error).at(path))
}

fn is_identical(a: &Path, b: &Path) -> Result<bool> {
    let exact = Comparison { spacing: Spacing::Exact, ..Comparison::default() };
    Ok(compare(files::open(a)?, files::open(b)?, exact).at(a)?.is_none())
}
