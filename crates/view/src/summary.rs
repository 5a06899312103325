//! A report in a few words, for tables and headings.

use std::collections::BTreeSet;

use judge_base::text;
use judge_model::{Basis, NamedSupport, Report, Test, TestReport, TestResult, Verdict};

/// What stands for the name of a problem above the files that have none.
pub const UNMATCHED: &str = "Unmatched files";

/// The faults of the judge or the problem that some reports hold, each once.
pub fn judge_errors<'a>(reports: impl IntoIterator<Item = &'a Report>) -> BTreeSet<String> {
    let fault = |report: &Report| match report.results().find(|(_, result)| result.verdict == Verdict::Je) {
        Some((test, result)) => {
            let cure =
                result.evidence.as_ref().filter(|_| result.lacks_answer).and_then(|own| own.terminal_hint.as_ref());
            let (problem, cure) = (report.problem_name().unwrap_or(UNMATCHED), cure.map(|own| format!(". {own}")));
            Some(format!("{problem}: test {}: {}{}", test.name, result.message, cure.unwrap_or_default()))
        }
        None => report.error.clone().filter(|_| report.verdict == Verdict::Je),
    };
    reports.into_iter().filter_map(fault).collect()
}

/// What to say beside a score, if the tests are not a setter's.
pub fn caveat(report: &Report) -> Option<&'static str> {
    // Tests that prove no more than the samples can still be failed.
    let has_failed_generated = report.first_failure().is_some_and(|(test, _)| test.name.starts_with(Test::GENERATED));
    match report.problem.as_ref()?.basis {
        Basis::Samples if has_failed_generated => caveat_on(Basis::Generated, &report.tests),
        basis => caveat_on(basis, &report.tests),
    }
}

pub fn caveat_on(basis: Basis, tests: &[TestReport]) -> Option<&'static str> {
    let given = tests.iter().filter(|test| !test.name.starts_with(Test::GENERATED));
    let has = |is_sample: bool| given.clone().any(|test| test.is_sample == is_sample);
    match basis {
        Basis::Samples if has(true) && has(false) => Some("on the samples and added tests only"),
        Basis::Samples => Some("on the samples only"),
        Basis::Generated => Some("on generated tests"),
        Basis::Authored => None,
    }
}

/// A score as people write it: `18`, `12.5`.
pub fn points(value: f64) -> String {
    if value.is_finite() { format!("{}", (value * 100.0).round() / 100.0 + 0.0) } else { "∞".into() }
}

pub fn out_of(score: f64, most: f64) -> String {
    // Rounding must not turn a near miss into full marks.
    let shown = if score < most && points(score) == points(most) { score.to_string() } else { points(score) };
    format!("{shown}/{}", points(most))
}

/// What stands in place of the score when the user left tests out.
pub const SOME_TESTS: &str = "some tests only";

pub const NO_MARK: &str = "no mark";

pub fn file_names(report: &Report) -> String {
    Vec::from_iter(report.submission.files.iter().map(|file| file.name.as_str())).join(", ")
}

/// The name and the title of the problem of some reports. Older stored reports have no title.
pub fn heading<'a>(reports: &[&'a Report]) -> (&'a str, &'a str) {
    let problem =
        reports.iter().filter_map(|report| report.problem.as_ref()).min_by_key(|problem| problem.title.is_empty());
    problem.map_or((UNMATCHED, ""), |problem| (&problem.name, &problem.title))
}

pub fn total(report: &Report) -> String {
    match report {
        _ if report.is_stale() => "stale".into(),
        _ if report.is_partial() => SOME_TESTS.into(),
        _ if report.has_judge_error() && report.submission.hand_in.is_some() => NO_MARK.into(),
        _ => at_least(out_of(report.score, report.max_score), report.is_unsure()),
    }
}

/// Shows that an unsure score may be too low.
pub fn at_least(score: String, is_unsure: bool) -> String {
    if is_unsure { format!("≥{score}") } else { score }
}

/// What a pass on generated tests proves.
pub(crate) fn worth(report: &Report) -> Option<Vec<String>> {
    let worth = report.problem.as_ref()?.worth.as_ref().filter(|_| report.verdict.is_pass() && !report.is_partial())?;
    Some(worth.sentences())
}

/// The evidence that makes a failure on a generated test firm.
pub(crate) fn grounds(NamedSupport { input, agree, differ }: &NamedSupport) -> String {
    let outvoted = if differ.is_empty() { String::new() } else { format!(" Outvoted: {}.", differ.join(", ")) };
    format!("The input is {}. Answer from {}.{outvoted}", input.in_words(), agree.join(", "))
}

/// A line on a submission for where it stands alone, as in a spreadsheet: what a pass is worth, or else its reason.
pub fn summary(report: &Report) -> String {
    caveat(report).filter(|_| report.verdict.is_pass()).map_or_else(|| reason(report), String::from)
}

/// Why a submission got its verdict, in a line.
pub fn reason(report: &Report) -> String {
    match (&report.error, report.deciding_test().filter(|(_, result)| result.verdict.is_failure())) {
        (Some(error), _) => text::first_line(main_line(error)),
        (None, Some((test, result))) => format!("{}: {}", test.name, text::first_line(&result.message)),
        (None, None) => match report.sum_of_points().filter(|_| report.max_score.is_finite()) {
            Some(sum) => format!("{} of the checker's points in all", exact_points(sum)),
            None => jury_remark(report.results().map(|(_, result)| result)).unwrap_or_default(),
        },
    }
}

/// The part of a compiler's messages that says most, or else the whole error.
fn main_line(error: &str) -> &str {
    let from_linker =
        ["undefined reference", "multiple definition"].iter().find_map(|sign| Some(&error[error.find(sign)?..]));
    let from_compiler = error.lines().find(|line| line.to_lowercase().contains("error") && !line.contains("error(s)"));
    from_linker.or(from_compiler).unwrap_or(error)
}

/// If all the tests passed, the jury's message on the one that scored lowest. Among equal scores it
/// is the message with the greatest number in it, such as the most queries used.
pub(crate) fn jury_remark<'a>(results: impl Iterator<Item = &'a TestResult> + Clone) -> Option<String> {
    if !results.clone().all(|result| result.verdict.is_pass()) {
        return None;
    }
    let lowest =
        results.min_by(|a, b| a.score.total_cmp(&b.score).then_with(|| text::natural_order(&b.message, &a.message)))?;
    Some(text::first_line(&lowest.message)).filter(|message| !message.is_empty())
}

/// Without the last binary digits, which a sum of decimals would show.
pub(crate) fn exact_points(value: f64) -> String {
    format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').into()
}
