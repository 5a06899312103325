//! Checks the time limit against the solutions, and suggests one between the right ones and the too slow ones.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use judge_base::units::Time;
use judge_engine::task::{ExecutionOptions, PreparedProblem};
use judge_engine::{Engine, Request};
use judge_model::{Aggregation, Expectation, Group, Limits, Problem, Report, Scoring, Solution, Verdict};

use super::finding::Finding;
use super::outcome::{TimedRun, Timing, is_as_declared};

/// A time within this factor of the limit could fall on the other side of it on another machine.
pub const MARGIN: f64 = 1.5;
/// A contestant's right solution may be this much slower than the setter's.
const HEADROOM: f64 = 2.0;
/// A right solution that runs out of time is timed again, with the limit multiplied by this.
const PATIENCE: u32 = 10;
/// The suggested limit is in whole seconds if that is safe, and otherwise in tenths of a second.
const STEPS: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(100)];

/// Tests on which the setter wants a solution to be fast enough, or wants it to be too slow.
struct TimingGoal<'a> {
    solution: &'a Solution,
    report: &'a Report,
    tests: Vec<usize>,
    is_too_slow: bool,
}

/// Warns of the slowest test that decides a subtask and is too near the limit.
pub fn near_limit(report: &Report) -> Option<Finding> {
    let limit = report.conditions.time_limit;
    let slowest_of = |tests: &[usize]| report.results_of(tests).filter_map(|(_, result)| result.cpu()).max();
    let deciding = report.subtasks.iter().filter_map(|subtask| slowest_of(&subtask.tests));
    let near = Vec::from_iter(deciding.filter(|cpu| (1.0 / MARGIN..MARGIN).contains(&cpu.div_duration_f64(limit))));
    let timed = report.results().filter(|(_, result)| result.verdict.is_pass() || result.verdict == Verdict::Tle);
    let times = timed.filter_map(|(test, result)| Some((test, result.cpu()?)));
    let (test, cpu) = times.filter(|(_, cpu)| near.contains(cpu)).max_by_key(|&(_, cpu)| cpu)?;
    let solution = report.submission.name.clone();
    Some(Finding::NearLimit { solution, test: test.name.clone(), time: Time(cpu), limit: Time(limit) })
}

/// `reports` are those of the problem's solutions, in order. `None` if no right solution was timed.
pub fn measure(engine: &Engine, prepared: &PreparedProblem, reports: &[Report]) -> Result<Option<Timing>> {
    let (problem, limit) = (&*prepared.problem, prepared.problem.limits.time);
    if problem.task.is_output_only {
        return Ok(None);
    }
    let judged = problem.declared.solutions.iter().zip(reports).filter(|(_, report)| !report.has_judge_error());
    let goals = judged.flat_map(|(solution, report)| goals(problem, solution, report));
    let (too_slow, right): (Vec<_>, Vec<_>) = goals.partition(|goal| goal.is_too_slow);
    let timed = |goals: &[TimingGoal<'_>], most: Duration| {
        goals.iter().filter_map(|goal| goal.slowest_run(engine, prepared, most).transpose()).collect::<Result<Vec<_>>>()
    };
    let slowest_right = timed(&right, limit * PATIENCE)?.into_iter().max_by_key(|run| run.time.0);
    let Some(slowest_right) = slowest_right else { return Ok(None) };

    let least = slowest_right.time.0.mul_f64(HEADROOM);
    let choices = STEPS.map(|step| step * (least.div_duration_f64(step).ceil() as u32).max(1));
    let fastest_too_slow =
        timed(&too_slow, choices[0].max(limit).mul_f64(MARGIN))?.into_iter().min_by_key(|run| run.time.0);
    let is_safe =
        |choice: &Duration| *choice >= least && fastest_too_slow.iter().all(|run| choice.mul_f64(MARGIN) <= run.time.0);
    let (suggested, is_limit_safe) = (choices.into_iter().chain([limit]).find(is_safe), is_safe(&limit));
    Ok(Some(Timing {
        limit: Time(limit),
        slowest_right,
        fastest_too_slow,
        suggested: suggested.map(Time),
        is_limit_safe,
    }))
}

/// If a solution does as declared, its verdict on each subtask is what the setter wants. If not, only the declaration says.
fn goals<'a>(problem: &Problem, solution: &'a Solution, report: &'a Report) -> Vec<TimingGoal<'a>> {
    let goal = |tests: Vec<usize>, verdicts: &[Verdict]| {
        let is_too_slow = verdicts == [Verdict::Tle];
        (is_too_slow || verdicts == [Verdict::Ac]).then_some(TimingGoal { solution, report, tests, is_too_slow })
    };
    let scoring = &problem.scoring;
    if is_as_declared(report) {
        let subtasks = scoring.subtasks().zip(&report.subtasks);
        let settled = subtasks.filter(|&((group, _), _)| !may_go_either_way(&solution.expectations, group));
        return settled.filter_map(|(_, subtask)| goal(subtask.tests.clone(), &[subtask.verdict])).collect();
    }
    let declared = solution.expectations.iter().filter_map(|expectation| match expectation {
        Expectation::Verdict(verdicts) | Expectation::Rejection(verdicts) => {
            goal(scoring.tests_of(scoring.root), verdicts)
        }
        Expectation::GroupVerdict(group, verdicts) => goal(scoring.tests_of(*group), verdicts),
        &Expectation::Score { group, least, .. } if least >= scoring.groups[group].points => {
            goal(scoring.tests_of(group), &[Verdict::Ac])
        }
        Expectation::Every(scope, verdicts) | Expectation::Some(scope, verdicts) => goal(scope.tests.clone(), verdicts),
        Expectation::Score { .. } | Expectation::Message(..) => None,
    });
    declared.collect()
}

/// Whether a solution may be too slow in a subtask but need not be, as when it is declared "AC or TLE".
fn may_go_either_way(expectations: &[Expectation], subtask: usize) -> bool {
    let lists = expectations.iter().filter_map(|expectation| match expectation {
        Expectation::GroupVerdict(group, verdicts) => Some(verdicts).filter(|_| *group == subtask),
        Expectation::Verdict(verdicts)
        | Expectation::Rejection(verdicts)
        | Expectation::Every(_, verdicts)
        | Expectation::Some(_, verdicts) => Some(verdicts),
        Expectation::Score { .. } | Expectation::Message(..) => None,
    });
    let fewest = lists.filter(|verdicts| verdicts.contains(&Verdict::Tle)).map(Vec::len).min();
    fewest.is_some_and(|count| count > 1)
}

impl TimingGoal<'_> {
    /// If the time limit stopped the run before `most`, it is run again with `most` as the limit.
    fn slowest_run(&self, engine: &Engine, prepared: &PreparedProblem, most: Duration) -> Result<Option<TimedRun>> {
        // A language with a longer limit is measured against that.
        let allowance = self.report.conditions.time_limit.div_duration_f64(prepared.problem.limits.time);
        let first = self.slowest_in(self.report, allowance);
        if !first.as_ref().is_some_and(|run| run.was_stopped && run.time.0 < most) {
            return Ok(first);
        }
        let mut patient = prepared.clone();
        Arc::make_mut(&mut patient.problem).scoring =
            Scoring::sum_of(vec![Group::subtask("", 1.0, Aggregation::Min, &self.tests)]);
        let limits = Limits {
            time: most.mul_f64(allowance),
            memory: self.report.conditions.memory_limit,
            ..prepared.problem.limits
        };
        let options = ExecutionOptions { limits: Some(limits), ..ExecutionOptions::default() };
        let request =
            Request { tests: self.tests.clone(), options, ..Request::new(&patient, self.solution.program.clone()) };
        let second = self.slowest_in(&engine.submit(request).wait()?, allowance);
        // A program that sleeps is stopped with little CPU time, so count it as having used the whole limit.
        Ok(second
            .map(|run| TimedRun { time: if run.was_stopped { Time(run.time.0.max(most)) } else { run.time }, ..run }))
    }

    fn slowest_in(&self, report: &Report, allowance: f64) -> Option<TimedRun> {
        // An unsure failure may be on a forbidden input, whose time says nothing.
        let runs = report
            .results_of(&self.tests)
            .filter(|(_, own)| own.verdict != Verdict::Unsure)
            .filter_map(|(test, own)| Some((own.verdict == Verdict::Tle, own.cpu()?, test)));
        let (was_stopped, time, test) = runs.max_by_key(|&(was_stopped, time, _)| (was_stopped, time))?;
        Some(TimedRun {
            submission: report.submission.name.clone(),
            test: test.name.clone(),
            time: Time(time.div_f64(allowance)),
            was_stopped,
        })
    }
}
