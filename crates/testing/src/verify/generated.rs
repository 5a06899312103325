//! Whether the stored tests are still those that the generators make.

use std::time::Duration;

use anyhow::{Context, Result};
use judge_engine::host::Host;
use judge_model::{Problem, Recipe};
use judge_problems::generators::Generators;
use judge_storage::files;

use super::finding::Finding;
use crate::origins::inputs::InputOrigins;

/// A generator that is seeded by the clock repeats itself within one second, so wait longer than that.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

/// Makes every input again. One that differs is made a third time: if it differs again, its generator is not repeatable.
pub fn out_of_date(host: &Host, problem: &Problem) -> Result<Vec<Finding>> {
    if problem.storage.tests_folder.is_none() {
        return Ok(Vec::new());
    }
    let generators = Generators::build(host, problem)?;
    let remake = |recipe: &Recipe| {
        let folder = host.cache.temporary()?;
        let (input, name) = (folder.path().join("input"), &problem.tests[recipe.test].name);
        generators.make_input(host, recipe, &input).with_context(|| format!("test {name}"))?;
        files::digest(&input)
    };
    let recipes =
        Vec::from_iter(problem.making.recipes.iter().filter(|own| own.makes_input() && own.deferred.is_none()));
    let changed = host.map(problem.limits.memory, &recipes, |&recipe| {
        let (stored, new) = (files::digest(&problem.tests[recipe.test].input)?, remake(recipe)?);
        Ok((new != stored).then_some((recipe, new)))
    })?;
    let changed = Vec::from_iter(changed.into_iter().flatten());
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    std::thread::sleep(CLOCK_TICK);
    let repeats = host.map(problem.limits.memory, &changed, |&(recipe, digest)| Ok(remake(recipe)? == digest))?;
    let (mut stale, mut varying) = (Vec::new(), Vec::new());
    for ((recipe, _), is_repeated) in changed.into_iter().zip(repeats) {
        let names = if is_repeated { &mut stale } else { &mut varying };
        names.push(problem.tests[recipe.test].name.clone());
    }
    let stale = (!stale.is_empty()).then(|| Finding::Stale { problem: problem.name.clone(), tests: stale });
    Ok(stale.into_iter().chain((!varying.is_empty()).then_some(Finding::NotRepeatable(varying))).collect())
}

/// Tests whose generator line has been deleted.
pub fn left_behind(host: &Host, problem: &Problem) -> Option<Finding> {
    let origins = InputOrigins::of(host, problem);
    let names = problem.tests.iter().map(|test| &test.name).filter(|name| origins.is_left_behind(name));
    let names = Vec::from_iter(names.cloned());
    (!names.is_empty()).then_some(Finding::LeftBehind(names))
}
