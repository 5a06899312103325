//! Gets a result that can be trusted. It runs a test again if the first result is doubtful, and checks that a failure
//! is not the machine's fault.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use judge_model::{Limits, Test, TestResult, Verdict};
use judge_sandbox::Role;

use super::solution::{OVERTIME, SITE_SPEED, SolutionSetup};
use super::test_run::TestRun;
use super::{ExecutionOptions, PreparedProblem, blame};
use crate::build::{self, Executable};
use crate::config::Language;
use crate::host::Host;

/// A run that takes at least this share of the time limit is repeated alone, since other work may have decided its
/// verdict.
const NEAR: f64 = 0.9;

/// Runs a solution on a test. An error is the fault of the judge, the machine or the problem.
pub fn run_test(
    host: &Host,
    prepared: &PreparedProblem,
    solution: &Executable,
    test: &Test,
    options: ExecutionOptions,
) -> Result<TestResult> {
    let (mark, language) = (host.cache.mark(), solution.language());
    let is_generated = options.is_generated || test.support.is_some();
    let setup = SolutionSetup::new(&prepared.problem, solution, ExecutionOptions { is_generated, ..options });
    let result = repeat_if_unsure(host, prepared, setup, test);
    let verdict = result.as_ref().map_or(Verdict::Je, |result| result.verdict);
    if verdict != Verdict::Ac {
        host.cache.check_kept(mark, solution.is_whole() && prepared.is_whole())?;
    }
    let result = result.map_err(|error| host.with_cause(mark, error))?;
    // A runtime that the shell's limits keep from starting may crash or hang without saying why.
    if verdict.is_failure() && judge_sandbox::tight_limits().is_some() {
        run_sample(host, language, setup.limits).map_err(|error| host.with_cause(mark, error))?;
    }
    Ok(result)
}

/// Fails unless the language's empty program runs under these limits.
pub fn run_sample(host: &Host, language: &Arc<Language>, limits: Limits) -> Result<()> {
    let Some(sample) = build::sample(host, language, &[])? else { return Ok(()) };
    let mut runner = host.runner()?;
    let mut launch = sample.launch(Role::Solution, &runner.scratch(0)?, limits);
    // The sample only has to start, so it gets generous limits. A runtime that needs more than the problem allows is
    // not broken.
    (launch.limits.cpu, launch.limits.memory) = (host.config.compile_limits.time, host.config.compile_limits.memory);
    let ((), finished) = host.beside_others(|| runner.run(launch.into(), None, |_| Ok(())))?;
    blame::jury_success(&finished.outcomes[0], language, limits).map_err(|error| anyhow!("an empty program {error}"))
}

fn repeat_if_unsure(
    host: &Host,
    prepared: &PreparedProblem,
    mut solution: SolutionSetup<'_>,
    test: &Test,
) -> Result<TestResult> {
    let SolutionSetup { executable, limits, options } = solution;
    let (mut runner, _measuring) = (host.runner()?, host.machine.measuring.hold());
    let mut run = |solution| TestRun::new(&mut runner, prepared, test, options.writes_answer)?.judge(solution);

    let mut first = host.beside_others(|| run(solution))?;
    // A heap is smaller than the memory limit, to leave room for the runtime itself. If the heap ran out while the
    // process was still within the limit, a larger heap may fit.
    let reserved = executable.language().runtime_memory;
    if first.verdict == Verdict::Mle && reserved.0 > 0 && first.usage.is_some_and(|used| used.memory <= limits.memory) {
        let mut with_larger_heap = solution;
        with_larger_heap.options.told_memory = Some(limits.memory + reserved);
        let second = host.beside_others(|| run(with_larger_heap))?;
        if second.verdict != Verdict::Mle {
            (first, solution) = (second, with_larger_heap);
        }
    }
    let share = first.cpu().unwrap_or_default().div_duration_f64(limits.time);
    let is_near = |boundary: f64| (NEAR..OVERTIME).contains(&(share / boundary));
    let is_near = is_near(1.0) || (options.is_generated && share >= SITE_SPEED && is_near(SITE_SPEED));
    if !is_near || (options.writes_answer && first.verdict.is_pass()) {
        return Ok(first);
    }
    // Other work can only slow a program down, so the faster of two runs counts.
    let second = host.machine.alone(|| run(solution))?;
    Ok(TestResult { is_near_limit: true, ..if second.cpu() < first.cpu() { second } else { first } })
}
