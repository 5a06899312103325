//! Holds a problem to what it declares about its inputs and its solutions.

use anyhow::Result;

use super::validate::Validators;
use crate::engine::{
    Request, {self},
};
use crate::host::Host;
use crate::model::{Report, Verdict};
use crate::score::expectations;
use crate::task::PreparedProblem;
use crate::units::Time;

/// A result within this factor of the time limit could fall on the other side on another machine.
const MARGIN: f64 = 1.5;

#[derive(Default)]
pub struct Verification {
    pub problem: String,
    /// How many inputs the validators saw, if there are any.
    pub validated: Option<usize>,
    pub invalid: Vec<String>,
    /// Each solution's report, with the expectations that it does not meet.
    pub solutions: Vec<(Report, Vec<String>)>,
    /// What could not be checked.
    pub errors: Vec<String>,
}

impl Verification {
    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty() || self.solutions.iter().any(|(report, _)| report.has_judge_error())
    }

    pub fn has_mismatch(&self) -> bool {
        !self.invalid.is_empty() || self.solutions.iter().any(|(_, unmet)| !unmet.is_empty())
    }
}

pub fn verify(host: &Host, prepared: &PreparedProblem, runs_all: bool) -> Result<Verification> {
    let problem = &*prepared.problem;
    let mut verification =
        Verification { problem: problem.name.clone(), errors: problem.missing.clone(), ..Verification::default() };
    let warn = |message: &str| host.warn(format!("{}: {message}", problem.name));
    problem.unchecked.iter().for_each(|unchecked| warn(unchecked));
    match Validators::build(host, problem).and_then(|validators| validators.check(&problem.tests, true)) {
        Ok(findings) => {
            findings.unlisted.iter().for_each(|unlisted| warn(unlisted));
            verification.validated = Some(problem.tests.len()).filter(|_| !problem.validators.is_empty());
            verification.invalid = findings.invalid;
        }
        Err(error) => verification.errors.push(format!("{error:#}")),
    }

    let entries = problem.solutions.iter().map(|solution| Request {
        runs_all: runs_all || expectations::need_every_test(&solution.expectations),
        overtime: MARGIN,
        ..Request::new(prepared, solution.program.clone())
    });
    let reports = engine::judge(host, &format!("Verifying {}", problem.name), &entries.collect::<Vec<_>>())?;
    for (report, solution) in reports.into_iter().zip(&problem.solutions) {
        near_limit_warning(&report).iter().for_each(|near| warn(near));
        let unmet =
            if report.has_judge_error() { Vec::new() } else { expectations::unmet(&report, &solution.expectations) };
        verification.solutions.push((report, unmet));
    }
    Ok(verification)
}

fn near_limit_warning(report: &Report) -> Option<String> {
    let share = |cpu: std::time::Duration| cpu.div_duration_f64(report.limits.time);
    let timed = report.tests().filter(|(_, result)| result.verdict.is_pass() || result.verdict == Verdict::Tle);
    // Within a subtask only the slowest test decides.
    let deciding = report
        .subtasks
        .iter()
        .filter_map(|subtask| report.results_of(&subtask.tests).filter_map(|(_, result)| result.cpu()).max());
    let near: Vec<_> = deciding.filter(|&cpu| (1.0 / MARGIN..MARGIN).contains(&share(cpu))).collect();
    let times = timed.filter_map(|(test, result)| Some((test, result.cpu()?)));
    let (test, cpu) = times.filter(|(_, cpu)| near.contains(cpu)).max_by_key(|&(_, cpu)| cpu)?;
    Some(format!(
        "{} took {} on test {}, too near the time limit of {}",
        report.submission,
        Time(cpu),
        test.name,
        Time(report.limits.time)
    ))
}
