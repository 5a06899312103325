//! Finds the time limit of a package that stores none, from how long its own solutions take.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use judge_base::front_end::advice;
use judge_base::text;
use judge_engine::task::PreparedProblem;
use judge_engine::{Engine, Request};
use judge_model::{Phase, Problem, Report, TimeRule};
use judge_sandbox::fs::Stamp;
use judge_storage::cache::CacheKey;
use judge_storage::files;

use crate::warnings::ProblemWarning;

/// The time limit for solutions that are only run to be timed.
const GENEROUS: Duration = Duration::from_secs(60);

/// The limit is remembered, so that it does not vary from run to run with the machine's load.
pub fn derive(engine: &Engine, prepared: &PreparedProblem, rule: &TimeRule) -> Result<Duration> {
    let (host, problem) = (&engine.host, &*prepared.problem);
    let key = cache_key(problem, rule);
    if let Some(limit) = host.cache.recall(&key) {
        return Ok(limit);
    }

    let mut generous = prepared.clone();
    Arc::make_mut(&mut generous.problem).limits.time = GENEROUS;
    let requests = rule.runs.iter().map(|(solution, tests)| Request {
        tests: tests.clone(),
        ..Request::new(&generous, problem.declared.solutions[*solution].program.clone())
    });
    let reports = engine.judge_all(Phase::FindingTimeLimit { problem: &problem.name }, requests.collect())?;
    let times = reports.iter().flat_map(Report::results).filter_map(|(_, result)| result.cpu());
    let Some(slowest) = times.filter(|&cpu| cpu < GENEROUS).max() else {
        let why = reports.iter().find_map(failure).map(|message| format!(" ({})", text::first_line(message)));
        bail!(
            "{}: it stores no time limit, and no solution of its own runs here to derive one from{}; {}",
            problem.name,
            why.unwrap_or_default(),
            advice("pass --time-limit", "state one in the package")
        );
    };
    let limit =
        rule.resolution.mul_f64((slowest.div_duration_f64(rule.resolution) * rule.factor).ceil().clamp(1.0, 1e5));
    // If a solution's toolchain is missing, the limit is not remembered: that solution may be the slowest.
    match reports.iter().find(|report| report.has_judge_error() && report.submission.language.is_some()) {
        Some(report) => {
            host.warn(ProblemWarning::NotTimed { problem: &problem.name, solution: &report.submission.name })
        }
        None => host.cache.remember(&key, &limit, Vec::new())?,
    }
    Ok(limit)
}

fn cache_key(problem: &Problem, rule: &TimeRule) -> CacheKey {
    let sources = rule.runs.iter().flat_map(|(solution, _)| {
        let path = problem.declared.solutions[*solution].program.path();
        if path.is_dir() { files::descendants(path).unwrap_or_default() } else { vec![path.clone()] }
    });
    let stamps: Vec<Stamp> =
        sources.chain(problem.tests.iter().map(|test| test.input.clone())).map(|path| Stamp::of(&path)).collect();
    CacheKey::new("time-limit", &(problem.root.as_os_str(), stamps, &rule.runs, rule.factor, rule.resolution))
}

fn failure(report: &Report) -> Option<&String> {
    report.error.as_ref().or(report.deciding_test().map(|(_, result)| &result.message)).filter(|why| !why.is_empty())
}
