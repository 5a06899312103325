//! Builds the programs that are offered as evidence, and keeps those that agree with the samples.

use std::sync::Arc;

use anyhow::{Result, ensure};
use judge_engine::Engine;
use judge_engine::build::{self, Executable};
use judge_engine::explain::checked_build;
use judge_engine::host::Host;
use judge_engine::task::{ExecutionOptions, PreparedProblem};
use judge_model::{Phase, Problem, Standing, Test, TestResult, Verdict};
use judge_problems::prepare::borrowed;
use judge_storage::{encoding, files};

use crate::checks::known::{answered_samples, samples};
use crate::checks::validators::Validators;
use crate::evidence::exhibit::{Exhibit, UnusedReason};
use crate::evidence::materials::Materials;
use crate::evidence::panel::Panelist;

/// Three are enough for a majority. Each more takes as long, and finds less. Those that the user names all count.
const ENOUGH_WITNESSES: usize = 3;

/// How a program is built.
#[derive(Clone, Copy, PartialEq)]
enum BuildKind {
    Tool,
    Solution,
    Checked,
}

/// Leaves out the tools that do not build, and has the problem use the validator and the checker. The likeliest
/// witnesses are built at the same time, since compiling is most of the wait.
pub fn build_tools(host: &Host, problem: &mut Problem, materials: &mut Materials) -> Result<()> {
    let Materials { solutions, generators, single_generators, validator, checker, unused, .. } = materials;
    let tools = generators.iter().chain(&*single_generators).chain(&*validator).chain(&*checker);
    let mut builds =
        Vec::from_iter(solutions.first().filter(|_| solutions.len() == 1).map(|own| (own, BuildKind::Checked)));
    builds.extend(tools.map(|own| (own, BuildKind::Tool)));
    builds.extend(solutions.iter().take(ENOUGH_WITNESSES).map(|own| (own, BuildKind::Solution)));
    let _phase = host.begin(Phase::Building, Some(builds.len()));
    let failures = host.map(host.config.compile_limits.memory, &builds, |&(exhibit, kind)| {
        let error = match kind {
            BuildKind::Tool => build::jury(host, problem, &exhibit.program).err(),
            BuildKind::Solution => build::solution(host, problem, &exhibit.program).err(),
            BuildKind::Checked => checked_build(host, problem, &exhibit.program).err(),
        };
        Ok(error.filter(|_| kind == BuildKind::Tool).map(|error| exhibit.unused(UnusedReason::Failed(error))))
    })?;
    host.cancellation.check()?;
    unused.extend(failures.into_iter().flatten());
    let is_unused = |tool: &Exhibit| unused.iter().any(|own| own.name == tool.name);
    generators.retain(|tool| !is_unused(tool));
    single_generators.retain(|tool| !is_unused(tool));
    validator.take_if(|tool| is_unused(tool));
    checker.take_if(|tool| is_unused(tool));

    problem.grounds.validator = validator.as_ref().map(|own| own.program.clone());
    // A model's checker has no say in the tests: if it made witnesses agree, a failure could become firm.
    let trusted_checker = checker.as_ref().filter(|own| own.standing != Standing::Model);
    (problem.grounds.checker, problem.grounds.model_checker) = (trusted_checker.map(|own| own.program.clone()), None);
    borrowed::adopt(problem);
    if validator.is_some() && !accepts_a_sample(host, problem)? {
        unused.extend(validator.take().map(|own| own.unused(UnusedReason::RejectsSamples)));
        problem.declared.validators.clear();
    }
    Ok(())
}

/// A validator that rejects every sample is for another problem. Sites leave stray blanks in samples, so those go first.
fn accepts_a_sample(host: &Host, problem: &Problem) -> Result<bool> {
    let (validators, folder) = (Validators::build(host, problem)?, host.cache.temporary()?);
    let tidy = Test::like_last_of(problem, folder.path().join("input"), folder.path().join("answer"));
    for sample in samples(problem) {
        let text = encoding::read(&sample.input)?;
        files::write(&tidy.input, String::from_iter(text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"])))?;
        if validators.ask_programs(&tidy, None)?.is_none() || validators.ask_programs(sample, None)?.is_none() {
            return Ok(true);
        }
    }
    Ok(samples(problem).next().is_none())
}

/// Cuts `materials.solutions` down to independent programs that pass the samples, and returns them built.
pub fn choose(engine: &Engine, prepared: &PreparedProblem, materials: &mut Materials) -> Result<Vec<Panelist>> {
    let _phase = engine.host.begin(Phase::Building, None);
    let (mut chosen, mut members): (Vec<Exhibit>, _) = (Vec::new(), Vec::new());
    for exhibit in std::mem::take(&mut materials.solutions) {
        if chosen.len() >= ENOUGH_WITNESSES && !exhibit.is_required() {
            continue;
        }
        // A copy that the user gives may hold a fix, so it is heard where it differs.
        if let Some(original) =
            chosen.iter().find(|known| known.likeness.is_copy_of(&exhibit.likeness) && !exhibit.is_required())
        {
            materials.unused.push(exhibit.unused(UnusedReason::Copy(original.name.clone())));
            continue;
        }
        match pass_samples(engine, prepared, &exhibit) {
            Ok(built) => {
                members.push(Panelist::new(exhibit.clone(), built));
                chosen.push(exhibit);
            }
            Err(error) if exhibit.is_required() => {
                return Err(error.context(format!("{} cannot be trusted", exhibit.name)));
            }
            Err(error) => materials.unused.push(exhibit.unused(UnusedReason::Failed(error))),
        }
        engine.host.cancellation.check()?;
    }
    materials.solutions = chosen;
    Ok(members)
}

fn pass_samples(engine: &Engine, prepared: &PreparedProblem, exhibit: &Exhibit) -> Result<Arc<Executable>> {
    let problem = &*prepared.problem;
    let built = build::solution(&engine.host, problem, &exhibit.program)?;
    // Without its checker, a problem cannot tell another right answer from a wrong one.
    let may_differ = problem.lacks_checker();
    for test in answered_samples(problem) {
        let TestResult { verdict, message, .. } =
            engine.judge_one(prepared, &built, test, ExecutionOptions::default())?;
        let has_passed = verdict == Verdict::Ac || (verdict == Verdict::Wa && may_differ);
        ensure!(has_passed, "it gets {verdict} on test {}: {message}", test.name);
    }
    Ok(built)
}
