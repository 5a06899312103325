//! Makes a problem's hidden tests from its format and from solutions that are known to be right.
//!
//! The data goes through the files in this order:
//!
//! 1. `format` reads or infers the `input.format`, and checks it against the samples.
//! 2. `plans` lists the inputs that are worth trying.
//! 3. `inputs` writes the input of a plan.
//! 4. `trusted` has the solutions answer it, and says if there is a reason to drop it.
//! 5. `choosing` repeats 3 and 4, and keeps a small, varied set. Before that, `overreading` tests a new format.
//! 6. `saving` replaces the earlier generated tests.
//! 7. `view` shows the `outcome`.

mod choosing;
pub(crate) mod format;
mod inputs;
pub mod outcome;
mod overreading;
pub(crate) mod plans;
mod saving;
mod trusted;
pub mod view;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use judge_base::paths;
use judge_base::units::Bytes;
use judge_engine::Engine;
use judge_engine::host::Host;
use judge_engine::task::PreparedProblem;
use judge_engine::task::package::Package;
use judge_model::{Basis, Batch, OutputCheck, Problem, Program, Spacing, TaskKind};
use judge_problems::overrides::Overrides;
use judge_problems::package::{self, GeneratedTests};
use judge_problems::prepare;
use judge_problems::workspace::Workspace;
use judge_storage::files;

use self::outcome::TestGeneration;
use self::trusted::TrustedSolutions;
use crate::checks::known::{accepted_solutions, answered_samples, statement};
use crate::warnings::TestingWarning;

pub struct GenerateOptions<'a> {
    /// If empty: the problem that `with` solves, or else every problem that has only samples.
    pub problems: &'a [PathBuf],
    pub with: &'a [PathBuf],
    /// If false, only the format is written.
    pub makes_tests: bool,
    pub overrides: Overrides,
}

/// Takes the problems one after another, and gives each outcome to `on_done` as soon as it is known.
pub fn generate_all(
    engine: &Engine,
    options: &GenerateOptions<'_>,
    mut on_done: impl FnMut(&TestGeneration) -> Result<()>,
) -> Result<Vec<TestGeneration>> {
    let (host, workspace) = (&engine.host, Workspace::new(&engine.host.config.root));
    files::check_exist(options.with)?;
    let locations = match options.with.first() {
        Some(solution) if options.problems.is_empty() => vec![workspace.infer(solution)?],
        _ => workspace.at_least_one(options.problems)?,
    };
    ensure!(
        options.with.is_empty() || locations.len() == 1,
        "a solution given with --with is for one problem; name only that"
    );
    let may_skip = options.problems.is_empty() && locations.len() > 1;
    let needs_tests = |problem: &Problem| problem.basis == Basis::Samples && !accepted_solutions(problem).is_empty();
    let mut all = Vec::new();
    for location in &locations {
        let (name, loaded) = (paths::name(&location.path), prepare::load(host, location, &options.overrides));
        let is_unreadable = loaded.is_err();
        let made = match loaded {
            Ok(package) if may_skip && !needs_tests(&package.problem) => continue,
            Ok(package) if options.makes_tests => {
                trusted::programs_at(&package.problem, options.with).and_then(|with| generate(engine, package, &with))
            }
            Ok(package) => format::write(host, &package.problem),
            Err(error) => Err(error),
        };
        host.cancellation.check()?;
        let made = made.unwrap_or_else(|error| TestGeneration {
            error_has_name: is_unreadable || paths::is_about(&error, &name),
            problem: name,
            error: Some(format!("{error:#}")),
            ..TestGeneration::default()
        });
        on_done(&made)?;
        all.push(made);
    }
    if all.len() < locations.len() {
        host.warn(TestingWarning::SkippedProblems(locations.len() - all.len()));
    }
    Ok(all)
}

/// Makes one problem's tests. If `with` is empty, the problem's accepted solutions are trusted.
pub fn generate(engine: &Engine, mut package: Package, with: &[Program]) -> Result<TestGeneration> {
    let host = &engine.host;
    check_suitable(host, &package.problem)?;
    let described = format::for_tests(host, &package.problem)?;
    let (format, is_unreviewed) = (&described.format, described.is_unreviewed());

    let earlier = GeneratedTests::read(&package.problem)?;
    let compares_tokens = loosen_comparison(&mut package.problem, &earlier)?;
    let prepared = PreparedProblem::new(host, package)?;
    let problem = &*prepared.problem;
    let trusted = TrustedSolutions::build(engine, &prepared, format, with, &earlier)?;

    let folder = host.cache.temporary()?;
    if is_unreviewed {
        overreading::check(host, problem, format, &trusted, folder.path())?;
    }
    let choice = choosing::choose(host, problem, format, &trusted, folder.path())?;
    if choice.tests.is_empty() {
        let reasons = Vec::from_iter(choice.dropped.iter().map(|dropped| dropped.reason.to_string())).join("; ");
        let shown = is_unreviewed.then(|| format!(". This is what was inferred:\n\n{}", described.text));
        bail!("no input could be trusted: {reasons}. Correct {}{}", format.file, shown.unwrap_or_default());
    }

    saving::save(host, problem, &described, trusted.to_copy(), &choice.tests, compares_tokens)?;
    Ok(TestGeneration {
        trusted: trusted.paths(),
        tests: choice.tests.len(),
        size: Bytes(choice.tests.iter().map(|made| made.size()).sum()),
        largest_input: Bytes(choice.tests.iter().map(|made| files::size(&made.test.input)).max().unwrap_or(0)),
        tried: choice.tried,
        dropped: choice.dropped,
        ..format::outcome(problem, &described)
    })
}

fn check_suitable(host: &Host, problem: &Problem) -> Result<()> {
    let file = package::NATIVE_FILE;
    if !problem.root.join(file).exists() {
        ensure!(
            !package::is_package(&problem.root),
            "a {} package gets no new tests; `judge stress` can still try inputs on it",
            problem.storage.format
        );
        bail!("tests are generated only beside a {file}; an empty one will do");
    }
    ensure!(
        problem.storage.tests_folder.is_some(),
        "its tests are in an archive, or are not named as in 1.in and 1.out, so none can be added"
    );
    // If the format's file exists, a person has read the statement and knows better than our guess.
    let may_need_checker = !problem.task.has_jury()
        && problem.making.input_format.is_none()
        && judge_inference::allows_several_answers(&statement(host, problem)?);
    ensure!(
        !problem.lacks_jury() && !may_need_checker,
        "it needs a checker or another program of the jury's, without which generated tests would reject right solutions; add that to {file}"
    );
    Ok(())
}

/// Online judges treat a line break like a space, so an imported problem is switched to comparing tokens.
/// The exception is output that draws a picture with spaces. Returns whether the problem was switched.
fn loosen_comparison(problem: &mut Problem, earlier: &GeneratedTests) -> Result<bool> {
    let is_drawing = |line: &[u8]| line.starts_with(b" ") || line.trim_ascii().windows(2).any(|pair| pair == b"  ");
    let mut is_loose = !problem.states_spacing && (problem.basis == Basis::Samples || earlier.compares_tokens);
    for sample in answered_samples(problem) {
        let answer = files::head(files::open(&sample.answer)?, 1 << 16)?;
        is_loose &= !answer.split(|&byte| byte == b'\n').any(is_drawing);
    }
    match &mut problem.task.kind {
        TaskKind::Batch(Batch { check: OutputCheck::Compare(comparison), .. }) if is_loose => {
            comparison.spacing = Spacing::Tokens;
            Ok(true)
        }
        _ => Ok(false),
    }
}
