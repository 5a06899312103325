//! Which tests catch each wrong solution.

use anyhow::Result;
use judge_engine::task::PreparedProblem;
use judge_engine::{Engine, Request};
use judge_model::{Program, Report, Verdict};

use super::outcome::Catch;

/// A time-out takes the whole time limit. Two are enough to show that more than one test catches the solution.
const MOST_TIME_OUTS: usize = 2;
/// The skipped tests are run in this many batches, between which time-outs are counted.
const BATCHES: usize = 16;

/// `reports` are those of the problem's solutions, in order.
pub fn catches(engine: &Engine, prepared: &PreparedProblem, reports: &[Report]) -> Result<Vec<Catch>> {
    let is_wrong = |verdict: Verdict| verdict == Verdict::Pc || Verdict::FAULTS.contains(&verdict);
    let wrong = prepared.problem.declared.solutions.iter().zip(reports).filter(|(_, report)| is_wrong(report.verdict));
    let catch = |program: &Program, report: &Report| {
        let (scoring, verdicts) = (&prepared.problem.scoring, all_verdicts(engine, prepared, program, report)?);
        let catching = |group: usize| {
            let failed = scoring.tests_of(group).into_iter().filter(|&test| is_wrong(verdicts[test]));
            Vec::from_iter(failed.map(|test| report.tests[test].name.clone()))
        };
        let is_run = |group: usize| scoring.tests_of(group).into_iter().all(|test| verdicts[test] != Verdict::Skip);
        let by_one_test = scoring.subtasks().filter(|&(index, _)| is_run(index)).filter_map(|(index, group)| {
            let [only] = <[String; 1]>::try_from(catching(index)).ok()?;
            Some((group.name.clone(), only))
        });
        Ok(Catch {
            submission: report.submission.name.clone(),
            tests: catching(scoring.root),
            is_complete: is_run(scoring.root),
            by_one_test: by_one_test.collect(),
        })
    };
    wrong.map(|(solution, report)| catch(&solution.program, report)).collect()
}

/// The solution's verdict on each test. The tests that its report skipped are run now.
fn all_verdicts(
    engine: &Engine,
    prepared: &PreparedProblem,
    program: &Program,
    report: &Report,
) -> Result<Vec<Verdict>> {
    let verdict_in =
        |report: &Report, test: usize| report.tests[test].result.as_ref().map_or(Verdict::Skip, |own| own.verdict);
    let mut verdicts = Vec::from_iter((0..report.tests.len()).map(|test| verdict_in(report, test)));
    let skipped = Vec::from_iter((0..verdicts.len()).filter(|&test| verdicts[test] == Verdict::Skip));
    let time_outs_in =
        |report: &Report| report.results().filter(|(_, result)| result.apparent_verdict() == Verdict::Tle).count();
    let mut time_outs = time_outs_in(report);
    for batch in skipped.chunks(skipped.len().div_ceil(BATCHES).max(2)) {
        if time_outs >= MOST_TIME_OUTS {
            break;
        }
        let request = Request { tests: batch.into(), runs_all: true, ..Request::new(prepared, program.clone()) };
        let more = engine.submit(request).wait()?;
        time_outs += time_outs_in(&more);
        batch.iter().for_each(|&test| verdicts[test] = verdict_in(&more, test));
    }
    Ok(verdicts)
}
