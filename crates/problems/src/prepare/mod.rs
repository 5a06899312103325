//! From a problem's location to a problem that is ready to judge.

pub mod borrowed;
mod missing_tests;
mod time_limit;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use judge_base::front_end::advice;
use judge_base::{paths, text};
use judge_engine::Engine;
use judge_engine::host::Host;
use judge_engine::task::package::Package;
use judge_engine::task::{PreparedProblem, ProblemVersion};
use judge_model::Phase;

use crate::location::Location;
use crate::overrides::Overrides;
use crate::package;
use crate::warnings::ProblemWarning;

/// Reads the problem's files. It runs nothing, unless a script of the package lists its tests.
pub fn load(host: &Host, location: &Location, overrides: &Overrides) -> Result<Package> {
    load_locked(host, location, overrides).map(|package| Package { lock: None, ..package })
}

/// The same for work that will read the tests. No judge can change them until the package is dropped.
pub fn load_locked(host: &Host, location: &Location, overrides: &Overrides) -> Result<Package> {
    let _phase = host.begin(Phase::Loading, None);
    location.unused_tests.iter().for_each(|unused| host.warn(unused));
    let mut package = package::load(host, location)?;
    borrowed::adopt(&mut package.problem);
    overrides.apply(host, &mut package.problem)?;
    Ok(package)
}

/// Like [`load`], for `generate`, which decides afresh what to borrow from a collection.
pub fn load_without_borrowed(host: &Host, location: &Location, overrides: &Overrides) -> Result<Package> {
    let mut package = package::load(host, location)?;
    overrides.apply(host, &mut package.problem)?;
    Ok(Package { lock: None, ..package })
}

/// Builds the jury, makes the tests that a package leaves out, and finds the time limit if none is stored.
pub fn prepare(engine: &Engine, mut package: Package) -> Result<PreparedProblem> {
    let (host, problem) = (&engine.host, &package.problem);
    let name = &problem.name;
    problem.notes.iter().for_each(|note| host.warn(ProblemWarning::Noted { problem: name, note }));
    if let Some(ceiling) = judge_sandbox::stack_ceiling().filter(|&ceiling| ceiling < problem.limits.memory) {
        host.warn(ProblemWarning::SmallStack(ceiling));
    }
    ensure!(
        !problem.tests.is_empty(),
        "{name}: there are no tests in {}; {}",
        paths::shown(&problem.root),
        advice("`judge add` adds one", "add one under Edit")
    );

    let _phase = host.begin(Phase::Preparing { problem: name }, None);
    let version = ProblemVersion::of(host, problem);
    borrowed::notice_several_answers(host, &mut package.problem)?;
    borrowed::note_model_checker(host, &mut package.problem);
    let mut prepared = PreparedProblem::new(host, package)?;
    prepared.version = Some(Arc::new(version));
    let problem = &*prepared.problem;
    let stored = problem.making.recipes.iter().filter(|recipe| problem.stores(recipe));
    if let Some(test) = stored.map(|recipe| &problem.tests[recipe.test]).find(|test| !test.input.exists()) {
        let (name, button) = (&problem.name, if test.is_generated() { "Make the tests again" } else { "Regenerate" });
        let cure = advice(format!("run `judge regen {}`", text::quoted(name)), format!("press {button} under Edit"));
        bail!("{name}: test {} has not been generated; {cure}", test.name);
    }
    if problem.unstored_recipes().next().is_some() {
        missing_tests::generate_into_cache(engine, &mut prepared)?;
    }
    if let Some(rule) = &prepared.problem.time_rule {
        let limit = time_limit::derive(engine, &prepared, rule)?;
        Arc::make_mut(&mut prepared.problem).limits.time = limit;
    }
    Ok(prepared)
}

/// [`load_locked`], then [`prepare`].
pub fn open(engine: &Engine, location: &Location, overrides: &Overrides) -> Result<PreparedProblem> {
    prepare(engine, load_locked(&engine.host, location, overrides)?)
}
