//! Checks a report against what its solution is declared to earn.

use judge_model::{Expectation, GroupResult, Report, Scoring, TestScope, Verdict};

/// Whether checking needs the result of every test, and not only of those that change the score.
pub fn need_every_test(expectations: &[Expectation]) -> bool {
    expectations.iter().any(|expectation| match expectation {
        Expectation::Every(scope, verdicts) => {
            scope.label.is_some() || verdicts.iter().any(|verdict| verdict.is_failure())
        }
        Expectation::Some(..) | Expectation::Message(..) => true,
        Expectation::Verdict(_)
        | Expectation::Rejection(_)
        | Expectation::GroupVerdict(..)
        | Expectation::Score { .. } => false,
    })
}

/// A sentence for each expectation that the report does not meet.
pub(crate) fn unmet(
    report: &Report,
    scoring: &Scoring,
    groups: &[GroupResult],
    expectations: &[Expectation],
) -> Vec<String> {
    // A fault of the judge or the problem says nothing about the solution.
    if report.has_judge_error() {
        return Vec::new();
    }
    let allows_ce = |expectation: &Expectation| matches!(expectation, Expectation::Verdict(wanted) if wanted.contains(&Verdict::Ce));
    if report.verdict == Verdict::Ce && !expectations.iter().any(allows_ce) {
        return vec!["does not compile".into()];
    }
    expectations.iter().filter_map(|expectation| complaint(report, scoring, groups, expectation)).collect()
}

fn complaint(report: &Report, scoring: &Scoring, groups: &[GroupResult], expectation: &Expectation) -> Option<String> {
    let unless_among = |wanted: &[Verdict], got: Verdict| {
        (!wanted.contains(&got) || got == Verdict::Unsure).then(|| format!("expected {}, got {got}", either(wanted)))
    };
    let place_of = |group: usize| place((group != scoring.root).then(|| &scoring.groups[group].name));
    match expectation {
        Expectation::Verdict(wanted) => unless_among(wanted, report.verdict),
        Expectation::Rejection(wanted) => {
            let is_likely = report.verdict == Verdict::Unsure
                && report.results().any(|(_, result)| wanted.contains(&result.apparent_verdict()));
            unless_among(wanted, report.verdict).filter(|_| !is_likely)
        }
        Expectation::GroupVerdict(group, wanted) => {
            let GroupResult { verdict, is_perfect, .. } = groups[*group];
            let got = match verdict {
                Verdict::Ac if !is_perfect => Verdict::Pc,
                // A firm failure outranks an unsure one that came before it.
                Verdict::Unsure => {
                    let tests = scoring.tests_of(*group);
                    let mut verdicts = report.results_of(&tests).map(|(_, result)| result.verdict);
                    verdicts.find(|own| Verdict::FAULTS.contains(own)).unwrap_or(verdict)
                }
                _ => verdict,
            };
            Some(unless_among(wanted, got)? + &place_of(*group))
        }
        &Expectation::Score { group, least, most } => {
            let score = groups[group].score;
            let wanted = if least == most { format!("of {least}") } else { format!("from {least} to {most}") };
            let place = place_of(group);
            // The points that an unsure failure took may be deserved.
            let may_be_more = report.is_unsure() && most < scoring.groups[group].points;
            let remark = if may_be_more { " or more" } else { "" };
            (score < least - 1e-6 || score > most + 1e-6 || may_be_more)
                .then(|| format!("expected a score {wanted}{place}, got {score}{remark}"))
        }
        Expectation::Every(TestScope { tests, .. }, wanted) => {
            let mut run = report.results_of(tests).filter(|(_, result)| result.verdict != Verdict::Skip);
            run.find_map(|(test, result)| {
                Some(format!("{} on test {}", unless_among(wanted, result.verdict)?, test.name))
            })
        }
        Expectation::Some(TestScope { label, tests }, wanted) => {
            let is_met = report.results_of(tests).any(|(_, result)| wanted.contains(&result.verdict));
            (!is_met).then(|| format!("expected {} on some test{}", either(wanted), place(label.as_ref())))
        }
        Expectation::Message(TestScope { label, tests }, text) => {
            let is_met = report.results_of(tests).any(|(_, result)| result.message.contains(text));
            (!is_met).then(|| format!("expected the message \"{text}\" on some test{}", place(label.as_ref())))
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
}

fn place(label: Option<&String>) -> String {
    label.map(|label| format!(" in {label}")).unwrap_or_default()
}
