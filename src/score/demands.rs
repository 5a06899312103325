//! Holds a report against what its solution is declared to earn.

use crate::model::{Demand, Report, Scope, Verdict};

/// Whether checking takes the result of every test, and not only of those that change the score.
pub fn need_every_test(demands: &[Demand]) -> bool {
    demands.iter().any(|demand| match demand {
        Demand::Every(scope, verdicts) => {
            !scope.label.is_empty() || verdicts.iter().any(|verdict| verdict.is_failure())
        }
        Demand::Some(..) | Demand::Message(..) => true,
        Demand::Verdict(_) | Demand::Ruling(_) | Demand::Score { .. } => false,
    })
}

/// A sentence for each demand that the report does not meet.
pub fn unmet(report: &Report, demands: &[Demand]) -> Vec<String> {
    let allows_ce = |demand: &Demand| matches!(demand, Demand::Verdict(wanted) if wanted.contains(&Verdict::Ce));
    if report.verdict == Verdict::Ce && !demands.iter().any(allows_ce) {
        return vec!["does not compile".into()];
    }
    demands.iter().filter_map(|demand| complaint(report, demand)).collect()
}

fn complaint(report: &Report, demand: &Demand) -> Option<String> {
    let scoring = &report.problem.scoring;
    let unless_among = |wanted: &[Verdict], got: Verdict| {
        (!wanted.contains(&got)).then(|| format!("expected {}, got {got}", either(wanted)))
    };
    match demand {
        Demand::Verdict(wanted) => unless_among(wanted, report.verdict),
        Demand::Ruling(wanted) => unless_among(wanted, report.grades[scoring.root].verdict),
        &Demand::Score { group, least, most } => {
            let score = report.grades[group].score;
            let wanted = if least == most { format!("of {least}") } else { format!("from {least} to {most}") };
            let place = place(if group == scoring.root { "" } else { &scoring.groups[group].name });
            (score < least - 1e-6 || score > most + 1e-6)
                .then(|| format!("expected a score {wanted}{place}, got {score}"))
        }
        Demand::Every(Scope { tests, .. }, wanted) => {
            let mut run = report.results_of(tests).filter(|(_, result)| result.verdict != Verdict::Skip);
            run.find_map(|(test, result)| {
                Some(format!("{} on test {}", unless_among(wanted, result.verdict)?, test.name))
            })
        }
        Demand::Some(Scope { label, tests }, wanted) => {
            let is_met = report.results_of(tests).any(|(_, result)| wanted.contains(&result.verdict));
            (!is_met).then(|| format!("expected {} on some test{}", either(wanted), place(label)))
        }
        Demand::Message(Scope { label, tests }, text) => {
            let is_met = report.results_of(tests).any(|(_, result)| result.message.contains(text));
            (!is_met).then(|| format!("expected the message \"{text}\" on some test{}", place(label)))
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
}

fn place(label: &str) -> String {
    if label.is_empty() { String::new() } else { format!(" in {label}") }
}
