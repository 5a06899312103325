//! Makes a loaded problem ready to judge: its jury built, its tests present, its time limit known.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::generate::{GENERATOR_LIMITS, build_generators, make_answer, make_input};
use crate::build::{
    Executable, {self},
};
use crate::cache::CacheKey;
use crate::engine::{
    Request, {self},
};
use crate::host::Host;
use crate::model::{Expectation, Limits, Problem, Program, Recipe, Test, TimeRule, Verdict};
use crate::paths::At;
use crate::platform::fs::Stamp;
use crate::task::{Contestant, PreparedProblem};
use crate::{files, paths, text};

/// For solutions that are only run to find the time limit.
const UNLIMITED: Duration = Duration::from_secs(60);

pub fn prepare(host: &Host, problem: Problem) -> Result<PreparedProblem> {
    ensure!(!problem.tests.is_empty(), "{}: there are no tests in {}", problem.name, paths::shown(&problem.root));
    let mut prepared = PreparedProblem::new(host, problem)?;
    if prepared.problem.tests_folder.is_some() {
        let problem = &prepared.problem;
        if let Some(test) =
            problem.recipes.iter().map(|recipe| &problem.tests[recipe.test]).find(|test| !test.input.exists())
        {
            bail!("{}: test {} has not been generated; run `judge regen {}`", problem.name, test.name, problem.name);
        }
    } else if !prepared.problem.recipes.is_empty() {
        generate_into_cache(host, &mut prepared)?;
    }
    if let Some(rule) = prepared.problem.time_rule.clone() {
        let limit = derive_time_limit(host, &prepared, &rule)?;
        Arc::make_mut(&mut prepared.problem).limits.time = limit;
    }
    Ok(prepared)
}

/// Makes the tests that a package leaves out, once, and points the problem at them.
fn generate_into_cache(host: &Host, prepared: &mut PreparedProblem) -> Result<()> {
    let problem = &*prepared.problem;
    let recipes: Vec<&Recipe> = problem.recipes.iter().collect();
    let generators = build_generators(host, problem, &recipes)?;
    // An answer that came without its input may belong to what the generator made on another system.
    let is_orphaned = |test: &Test| !test.input.exists() && problem.reference.is_some();
    let needs_answer = |test: &Test| problem.task.needs_answers() && (!test.answer.exists() || is_orphaned(test));
    let reference = match (&problem.reference, problem.tests.iter().find(|test| needs_answer(test))) {
        (Some(program), Some(_)) => Some(build_reference(host, problem, program)?),
        (None, Some(test)) => {
            bail!("{}: test {} has no answer, and there is no solution to make one", problem.name, test.name)
        }
        (_, None) => None,
    };
    let placed = |recipe: &Recipe, folder: &Path| {
        let mut test = problem.tests[recipe.test].clone();
        if needs_answer(&test) {
            test.answer = folder.join(format!("{}.out", recipe.test));
        }
        if recipe.input.is_some() {
            test.input = folder.join(format!("{}.in", recipe.test));
        }
        test
    };

    let ingredients = recipes.iter().map(|recipe| {
        let (test, how) = (&problem.tests[recipe.test], recipe.input.as_ref());
        let how = how.map(|how| {
            let reads: Vec<Stamp> = how.reads.iter().map(|(_, origin)| Stamp::of(origin)).collect();
            (generators[&how.generator].identity(), &how.arguments, how.file.as_deref().map(Path::as_os_str), reads)
        });
        (recipe.test, how, Stamp::of(&test.input), needs_answer(test), &recipe.digests)
    });
    let wiring = (problem.task.named_files(), reference.as_ref().map(Executable::identity));
    let key = CacheKey::new("tests", &(ingredients.collect::<Vec<_>>(), wiring));
    let entry = match host.cache.get(&key) {
        Some(entry) => entry,
        None => {
            let (made, _phase) = (
                host.cache.temporary()?,
                host.begin(format!("Generating the tests of {}", problem.name), Some(recipes.len())),
            );
            host.map(GENERATOR_LIMITS.memory, &recipes, |recipe| {
                let test = placed(recipe, made.path());
                let make = || {
                    make_input(host, &generators, recipe, &test.input)?;
                    if let Some(reference) = reference.as_ref().filter(|_| needs_answer(&problem.tests[recipe.test])) {
                        // A slow machine should still get its tests.
                        let limits =
                            Limits { time: GENERATOR_LIMITS.time.max(problem.limits.time * 4), ..GENERATOR_LIMITS };
                        make_answer(Contestant { limits, ..Contestant::new(host, prepared, reference) }, &test)?;
                    }
                    [&test.input, &test.answer]
                        .into_iter()
                        .zip(&recipe.digests)
                        .try_for_each(|(file, digest)| check_digest(file, digest.as_deref()))
                };
                make().with_context(|| format!("{}: test {}", problem.name, test.name))
            })?;
            host.cache.put(&key, made, Vec::new())?
        }
    };
    let tests: Vec<(usize, Test)> = recipes.iter().map(|recipe| (recipe.test, placed(recipe, &entry.path))).collect();
    let problem = Arc::make_mut(&mut prepared.problem);
    tests.into_iter().for_each(|(index, test)| problem.tests[index] = test);
    host.cache.hold(entry);
    Ok(())
}

/// A reference that was written for another system may not compile here; any accepted solution will do.
fn build_reference(host: &Host, problem: &Problem, reference: &Program) -> Result<Executable> {
    build::solution(host, problem, reference).or_else(|error| {
        let accepted = Expectation::Verdict(vec![Verdict::Ac]);
        let mut others = problem
            .solutions
            .iter()
            .filter(|other| other.expectations.contains(&accepted) && other.program != *reference);
        let (other, built) = others
            .find_map(|other| Some((other, build::solution(host, problem, &other.program).ok()?)))
            .ok_or(error)?;
        let [reference, other] = [reference, &other.program].map(|program| paths::name(program.path()));
        host.warn(format!("{}: {reference} cannot be built here, so missing answers come from {other}", problem.name));
        Ok(built)
    })
}

fn check_digest(path: &Path, declared: Option<&str>) -> Result<()> {
    let Some(declared) = declared else { return Ok(()) };
    let (mut file, mut hasher, mut buffer) = (files::open(path)?, Sha256::new(), vec![0; 64 << 10]);
    while let length @ 1.. = file.read(&mut buffer).at(path)? {
        hasher.update(&buffer[..length]);
    }
    let digest: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(
        digest.eq_ignore_ascii_case(declared),
        "its .{} file came out with another hash than the package declares",
        paths::extension(path)
    );
    Ok(())
}

/// The limit is remembered, so that it does not move with the machine's mood from run to run.
fn derive_time_limit(host: &Host, prepared: &PreparedProblem, rule: &TimeRule) -> Result<Duration> {
    let problem = &prepared.problem;
    let sources = rule.runs.iter().flat_map(|(solution, _)| {
        let path = problem.solutions[*solution].program.path();
        if path.is_dir() { files::descendants(path).unwrap_or_default() } else { vec![path.clone()] }
    });
    let stamps: Vec<Stamp> =
        sources.chain(problem.tests.iter().map(|test| test.input.clone())).map(|path| Stamp::of(&path)).collect();
    let key =
        CacheKey::new("time-limit", &(problem.root.as_os_str(), stamps, &rule.runs, rule.factor, rule.resolution));
    if let Some(limit) = host.cache.recall(&key) {
        return Ok(limit);
    }

    let mut patient = prepared.clone();
    Arc::make_mut(&mut patient.problem).limits.time = UNLIMITED;
    let entries = rule.runs.iter().map(|(solution, tests)| Request {
        tests: tests.clone(),
        ..Request::new(&patient, problem.solutions[*solution].program.clone())
    });
    let reports =
        engine::judge(host, &format!("Finding the time limit of {}", problem.name), &entries.collect::<Vec<_>>())?;
    let times = reports.iter().flat_map(|report| report.tests()).filter_map(|(_, result)| result.cpu());
    let Some(slowest) = times.filter(|&cpu| cpu < UNLIMITED).max() else {
        let why = reports.iter().flat_map(|report| {
            [report.message.as_str()]
                .into_iter()
                .chain(report.deciding_test().map(|(_, result)| result.message.as_str()))
        });
        let why: String = why
            .filter(|message| !message.is_empty())
            .take(1)
            .map(|message| format!(" ({})", text::first_line(message)))
            .collect();
        bail!(
            "{}: it stores no time limit, and no solution of its own runs here to derive one from{why}; pass --time-limit",
            problem.name
        );
    };
    let limit =
        rule.resolution.mul_f64((slowest.div_duration_f64(rule.resolution) * rule.factor).ceil().clamp(1.0, 1e5));
    // With a toolchain installed later, a slower solution may yet raise the limit.
    match reports.iter().find(|report| report.has_judge_error() && !report.language.is_empty()) {
        Some(report) => host.warn(format!(
            "{}: {} could not be timed, so the time limit may be too low",
            problem.name, report.submission
        )),
        None => host.cache.remember(&key, &limit, Vec::new())?,
    }
    Ok(limit)
}
