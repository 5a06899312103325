//! Turns test results into scores, and knows which tests can still matter.

mod aggregate;
pub mod expectations;
mod relevance;
#[cfg(test)]
mod tests;

use judge_model::{AfterFailure, Aggregation, GroupResult, Member, Scoring, SubtaskResult, TestResult, Verdict};

pub(crate) use self::aggregate::score_groups;
pub(crate) use self::relevance::Relevance;

pub(crate) fn subtasks(
    scoring: &Scoring,
    results: &[Option<TestResult>],
    group_results: &[GroupResult],
) -> Vec<SubtaskResult> {
    let summaries = scoring.subtasks().map(|(index, group)| {
        let tests = scoring.tests_of(index);
        let verdicts = || tests.iter().map(|&test| verdict_of(results, test));
        let score = group_results[index].score;
        let failed = group.requires.iter().filter(|&&required| !group_results[required].is_perfect);
        let blocked_by: Vec<String> = failed.map(|&required| scoring.groups[required].name.clone()).collect();
        let verdict = match first_failure(scoring, results, index) {
            Some(test) => verdict_of(results, test),
            None if verdicts().any(|verdict| verdict == Verdict::Pc) => Verdict::Pc,
            None if tests.is_empty() || verdicts().any(|verdict| verdict == Verdict::Skip) => Verdict::Skip,
            None if blocked_by.is_empty() && is_short(score, group.points) => Verdict::Pc,
            None => Verdict::Ac,
        };
        let has_unsure_points = verdicts().any(|own| own == Verdict::Unsure) && !needs_every_test(scoring, index);
        let (name, points) = (group.name.clone(), group.points);
        SubtaskResult { name, points, score, verdict, tests, blocked_by, has_unsure_points }
    });
    summaries.collect()
}

/// Whether one failed test takes all of a group's points, so that the other tests change nothing.
fn needs_every_test(scoring: &Scoring, group: usize) -> bool {
    use Aggregation::{AllOrNothing, Min, Product, Threshold};
    let group = &scoring.groups[group];
    let falls_with_it = |member: &Member| match *member {
        Member::Test { .. } => true,
        Member::Group(inner) => needs_every_test(scoring, inner),
    };
    matches!(group.aggregation, Min | Product | Threshold(_) | AllOrNothing) && group.members.iter().all(falls_with_it)
}

/// A submission's verdict, given the test that [`deciding_test`] names.
pub(crate) fn verdict(
    scoring: &Scoring,
    results: &[Option<TestResult>],
    deciding_test: Option<usize>,
    groups: &[GroupResult],
) -> Verdict {
    if let Some(test) = deciding_test {
        return verdict_of(results, test);
    }
    // A grading program may reject what every test accepts.
    if groups[scoring.root].verdict.is_failure() {
        return groups[scoring.root].verdict;
    }
    // If a checker's points have no maximum, every accepted test is `AC`, and only the total shows partial credit.
    let is_open = results.iter().flatten().any(|result| result.is_open);
    let has_run = |group: usize| {
        let needed = scoring.dependencies_of(group).into_iter().chain([group]);
        needed.flat_map(|group| scoring.tests_of(group)).all(|test| results[test].is_some())
    };
    let falls_short = |group: usize| is_short(groups[group].score, scoring.groups[group].points) && has_run(group);
    let is_partial = || {
        if has_run(scoring.root) {
            falls_short(scoring.root)
        } else {
            scoring.subtasks().any(|(group, _)| falls_short(group))
        }
    };
    if is_open && is_partial() { Verdict::Pc } else { Verdict::Ac }
}

fn is_short(score: f64, points: f64) -> bool {
    points.is_finite() && score < points
}

/// The test that gives a submission its verdict: the first scored one that failed, else the one
/// with the least partial credit, else the first unscored one that failed.
/// An undecided test rules out a pass, but hides no failure.
pub(crate) fn deciding_test(scoring: &Scoring, results: &[Option<TestResult>]) -> Option<usize> {
    let has_failed = |test: &usize| verdict_of(results, *test).is_failure() && !is_undecided(results, *test);
    let undecided = (0..results.len()).filter(|&test| is_undecided(results, test));
    // A damaged sample must be mended before anything else means much. A missing answer says the least.
    let undecided = undecided.min_by_key(|&test| results[test].as_ref().map(|own| (!own.is_doubted, own.lacks_answer)));
    let partial = results.iter().enumerate().filter_map(|(test, result)| Some((test, result.as_ref()?)));
    let least =
        partial.filter(|(_, result)| result.verdict == Verdict::Pc).min_by(|a, b| a.1.score.total_cmp(&b.1.score));
    // A group that stops at a failure ignores its later members, even one that has already run for another group.
    let stops = scoring.groups.iter().any(|group| group.after_failure == AfterFailure::Stop);
    let scored = if stops { scoring.tests_as_listed(scoring.root) } else { scoring.tests_of(scoring.root) };
    let least = least.map(|(test, _)| test).filter(|_| undecided.is_none());
    scored.into_iter().find(has_failed).or(least).or_else(|| (0..results.len()).find(has_failed)).or(undecided)
}

fn first_failure(scoring: &Scoring, results: &[Option<TestResult>], group: usize) -> Option<usize> {
    let failed = scoring.tests_as_listed(group).into_iter().filter(|&test| verdict_of(results, test).is_failure());
    failed.min_by_key(|&test| is_undecided(results, test))
}

fn is_undecided(results: &[Option<TestResult>], test: usize) -> bool {
    results[test].as_ref().is_some_and(TestResult::is_undecided)
}

fn verdict_of(results: &[Option<TestResult>], test: usize) -> Verdict {
    results[test].as_ref().map_or(Verdict::Skip, |result| result.verdict)
}
