//! One submission's report, on a terminal.

use judge_base::text;
use judge_base::units::Time;
use judge_model::{Coverage, Doubt, GeneratedFailure, Report, SmallestFailure, TestReport, TestResult, Usage, Verdict};

use crate::evidence::{self, Keep, block};
use crate::style::{self, COLUMNS, FAINT, NEAR, STRONG, fitted, paint, safe, wrapped};
use crate::summary::{self, UNMATCHED, at_least, caveat, exact_points, jury_remark, out_of, points};
use crate::table::{Cell, Table};

/// With more subtasks than this, the accepted ones share one row.
const MOST_ROWS: usize = 14;
const MOST_UNANSWERED: usize = 3;

/// `command` is the command line that judged it, without any choice of tests. If it is given, a failure
/// comes with the command that reruns just that test. If it is verbose, every test is shown whole.
pub fn report(report: &Report, command: Option<&str>, is_verbose: bool) -> String {
    let stated =
        report.conditions.stated_limits.map(|(time, memory)| format!(" (in place of {}, {memory})", Time(time)));
    let limits = format!(
        "{}, {}{}",
        Time(report.conditions.time_limit),
        report.conditions.memory_limit,
        stated.unwrap_or_default()
    );
    let details = match &report.submission.language {
        Some(language) => [&report.submission.name, language, &limits].map(|detail| safe(detail)).join(" · "),
        None => safe(&report.submission.name),
    };
    let problem = safe(report.problem_name().unwrap_or(UNMATCHED));
    let mut parts = vec![format!("{} {}\n", paint(STRONG, &problem), paint(FAINT, &format!("· {details}")))];
    if report.has_other_files() && (is_verbose || report.submission.files[0].name != report.submission.name) {
        let files = wrapped(&safe(&format!("Files: {}", summary::file_names(report))), COLUMNS);
        parts[0] += &(paint(FAINT, &files.join("\n")) + "\n");
    }
    if is_verbose {
        let ran = report.results().filter(|(_, result)| result.verdict != Verdict::Skip);
        parts.extend(ran.map(|(test, result)| evidence::test(&format!("test {}", test.name), result, true)));
    }
    match &report.error {
        Some(error) => parts.push(if is_verbose { evidence::whole(error) } else { block(error, 30, Keep::Start) }),
        None => parts.extend(
            [subtasks(report).to_string()].into_iter().chain(checker_points(report)).chain(other_failures(report)),
        ),
    }
    if !is_verbose {
        parts.extend(tests_in_brief(report, command));
    }
    if !report.warnings.is_empty() && (is_verbose || report.first_failure().is_some()) {
        parts.push(evidence::warnings(&report.warnings, is_verbose));
    }
    parts.extend(report.follow_up.explanation.as_ref().map(evidence::explanation));
    parts.extend(summary::worth(report).map(|all| all.iter().map(|sentence| aside(sentence)).collect()));
    parts.push(total(report));
    parts.join("\n")
}

/// The failure to look at first, then a few tests that have no answer.
fn tests_in_brief(report: &Report, command: Option<&str>) -> Vec<String> {
    let shown =
        |(test, result): (&TestReport, &TestResult)| evidence::test(&format!("test {}", test.name), result, false);
    let unanswered =
        report.results().filter(|(_, result)| result.lacks_answer || result.is_doubted).take(MOST_UNANSWERED);
    let failure = report.first_broken_test().or(report.first_failure()).map(|(test, result)| {
        let has_hint = result.evidence.as_ref().is_some_and(|evidence| !evidence.hints.is_empty());
        let can_explain = report.follow_up.explanation.is_none()
            && report.submission.language.is_some()
            && !has_hint
            && [Verdict::Wa, Verdict::Re, Verdict::Mle].contains(&result.apparent_verdict());
        let generated = report.follow_up.generated_failure.as_ref().filter(|failure| failure.test == test.name);
        let failure = generated.map_or_else(|| shown((test, result)), |failure| generated_failure(failure, result));
        failure
            + &how_to_settle(report, result)
            + &command.map(|command| next_steps(command, &test.name, can_explain)).unwrap_or_default()
    });
    // Beside a firm failure, an unsure one matters only if it may have cost points.
    let unsure =
        report.first_unsure().filter(|_| report.follow_up.question.is_some() && report.verdict != Verdict::Unsure);
    let unsure = unsure.map(|(test, result)| shown((test, result)) + &how_to_settle(report, result));
    failure.into_iter().chain(unsure).chain(unanswered.map(shown)).collect()
}

/// On the smallest input that is known to fail, and with the evidence if that makes it firm.
fn generated_failure(
    GeneratedFailure { test, smallest, rests_on, .. }: &GeneratedFailure,
    result: &TestResult,
) -> String {
    let failure = match smallest.clone() {
        Some(SmallestFailure { input_file, message, evidence }) => {
            let shrunk = TestResult { message, evidence, ..result.clone() };
            let shown = evidence::test(&format!("test {test}, shrunk"), &shrunk, false);
            format!("{shown}{} {}\n", paint(FAINT, "Input file:"), safe(&input_file))
        }
        None => evidence::test(&format!("test {test}"), result, false),
    };
    let evidence =
        rests_on.iter().filter(|_| result.verdict != Verdict::Unsure).map(|own| aside(&summary::grounds(own)));
    failure + &String::from_iter(evidence)
}

/// The commands that settle the doubts about a failure, if it has any.
fn how_to_settle(report: &Report, result: &TestResult) -> String {
    let question = report.follow_up.question.as_ref().filter(|_| result.verdict == Verdict::Unsure);
    let rulings = question.map(|name| evidence::how_to_settle(result, name)).unwrap_or_default();
    if !result.doubts().contains(&Doubt::SeveralAnswers) {
        return rulings;
    }
    let problem = text::quoted(report.problem_name().unwrap_or_default());
    format!("{rulings}{} judge new {} --checker\n", paint(FAINT, "To write a checker:"), safe(&problem))
        + &aside("If only the order may differ, or nothing, set `compare` in problem.toml instead.")
}

fn aside(text: &str) -> String {
    paint(FAINT, &wrapped(&safe(text), COLUMNS).join("\n")) + "\n"
}

fn next_steps(command: &str, test: &str, can_explain: bool) -> String {
    let pattern = globset::escape(test);
    let flag = if pattern.starts_with('-') { "--test=" } else { "--test " };
    let rerun = safe(&format!("{command} {flag}{}", text::quoted(&pattern)));
    let hint = can_explain
        .then(|| paint(FAINT, "Add --explain to look for the line at fault, or -v to see everything.") + "\n");
    format!("{} {rerun}\n{}", paint(FAINT, "Rerun:"), hint.unwrap_or_default())
}

fn subtasks(report: &Report) -> Table {
    let mut table = Table::new(["Subtask", ">Points", "Verdict", ">Passed", ">Time", ">Memory"]);
    let mut is_listed = vec![false; report.tests.len()];
    let chosen: Vec<_> = report
        .subtasks
        .iter()
        .filter(|subtask| {
            (subtask.tests.is_empty() && report.is_scored()) || report.results_of(&subtask.tests).next().is_some()
        })
        .collect();
    let is_collapsed = |verdict: Verdict| chosen.len() > MOST_ROWS && verdict == Verdict::Ac;
    for subtask in &chosen {
        subtask.tests.iter().for_each(|&test| is_listed[test] = true);
        let is_whole = report.covers(subtask);
        let score = if is_whole && subtask.points > 0.0 { out_of(subtask.score, subtask.points) } else { "–".into() };
        let run = report.results_of(&subtask.tests).count();
        let remark = if run < subtask.tests.len() {
            Some(format!("only {run} of its {} tests run", subtask.tests.len()))
        } else {
            (!subtask.blocked_by.is_empty()).then(|| format!("needs {}", subtask.blocked_by.join(", ")))
        };
        if !is_collapsed(subtask.verdict) {
            table.row(row(report, &subtask.name, score, is_whole.then_some(subtask.verdict), &subtask.tests, remark));
        }
    }
    let collapsed: Vec<_> = chosen.iter().filter(|subtask| is_collapsed(subtask.verdict)).collect();
    if !collapsed.is_empty() {
        let mut tests: Vec<usize> = collapsed.iter().flat_map(|subtask| &subtask.tests).copied().collect();
        tests.sort_unstable();
        tests.dedup();
        let score: f64 = collapsed.iter().map(|subtask| subtask.score).sum();
        table.row(row(report, &text::count(collapsed.len(), "subtask"), points(score), None, &tests, None));
    }
    let rest: Vec<usize> =
        (0..is_listed.len()).filter(|&test| !is_listed[test] && report.tests[test].result.is_some()).collect();
    let (samples, others): (Vec<usize>, Vec<usize>) = rest.iter().partition(|&&test| report.tests[test].is_sample);
    for (name, tests) in [("samples", samples), ("unscored", others)].iter().filter(|(_, tests)| !tests.is_empty()) {
        table.row(row(report, name, "–".into(), None, tests, None));
    }
    table
}

/// Without a verdict, the row gets that of its tests.
fn row(
    report: &Report,
    name: &str,
    score: String,
    verdict: Option<Verdict>,
    tests: &[usize],
    remark: Option<String>,
) -> Vec<Cell> {
    let results: Vec<&TestResult> = report.results_of(tests).map(|(_, result)| result).collect();
    let verdicts = || results.iter().map(|result| result.verdict);
    let own = verdicts().find(|verdict| verdict.is_failure()).or(verdicts().find(|&verdict| verdict != Verdict::Ac));
    let passed = format!("{}/{}", verdicts().filter(|verdict| verdict.is_pass()).count(), results.len());
    let mut cells = vec![
        Cell::plain(name),
        Cell::plain(score),
        Cell::verdict(verdict.or(own).unwrap_or(Verdict::Ac)),
        Cell::plain(passed),
    ];
    cells.extend(figures(Usage::worst(results.iter().filter_map(|result| result.usage))));
    let is_near = results.iter().any(|result| result.is_near_limit);
    let remarks = remark
        .into_iter()
        .chain(is_near.then(|| "near the time limit".into()))
        .chain(jury_remark(results.iter().copied()));
    cells.push(Cell::new(fitted(&remarks.collect::<Vec<_>>().join("; "), 150), if is_near { NEAR } else { FAINT }));
    cells
}

/// The cells for time and memory.
pub fn figures(usage: Option<Usage>) -> [Cell; 2] {
    match usage {
        Some(Usage { cpu, memory, .. }) => [Cell::plain(Time(cpu)), Cell::plain(memory)],
        None => ["–"; 2].map(Cell::plain),
    }
}

/// What the checker gave on each test.
fn checker_points(report: &Report) -> Option<String> {
    let sum = report.sum_of_points()?;
    let mut table = Table::new(["Test", "Verdict", ">Checker's points"]);
    for (test, result) in report.results().filter(|(_, result)| result.verdict != Verdict::Skip) {
        let given = result.points.map_or("–".into(), exact_points);
        table.row([Cell::plain(&test.name), Cell::verdict(result.verdict), Cell::plain(given)]);
    }
    table.row([Cell::new("Sum", STRONG), Cell::plain(""), Cell::new(exact_points(sum), STRONG)]);
    Some(table.to_string())
}

/// A list of the failed tests, when `--all` or a summed subtask has turned up several.
fn other_failures(report: &Report) -> Option<String> {
    let mut failed: Vec<_> = report.results().filter(|(_, result)| result.verdict.is_failure()).collect();
    failed.retain(|(_, result)| result.verdict != Verdict::Unsure);
    failed.sort_by_key(|(test, _)| !test.is_sample);
    let is_implied =
        failed.len() <= report.subtasks.len() && report.results().any(|(_, result)| result.verdict == Verdict::Skip);
    if failed.len() < 2 || is_implied {
        return None;
    }
    let mut table = Table::new(["Test", "Verdict"]);
    for (test, result) in failed.iter().take(MOST_ROWS / 2) {
        table.row([
            Cell::plain(&test.name),
            Cell::verdict(result.verdict),
            Cell::new(fitted(&text::first_line(&result.message), 150), FAINT),
        ]);
    }
    let more =
        failed.len().checked_sub(MOST_ROWS / 2).filter(|&more| more > 0).map(|more| format!("… and {more} more\n"));
    Some(table.to_string() + &more.unwrap_or_default())
}

fn total(report: &Report) -> String {
    let verdict = paint(style::of(report.verdict), &format!("{} {}", report.verdict, report.verdict.in_words()));
    let run = report.results().count();
    let count = |is_counted: &dyn Fn(&TestResult) -> bool| report.results().filter(|(_, own)| is_counted(own)).count();
    if report.verdict == Verdict::Unsure {
        let failed = count(&|own| own.verdict == Verdict::Unsure);
        return format!("{verdict}  it fails {failed} of {}, but the test may be at fault\n", text::count(run, "test"));
    }
    if let Some((_, deciding)) = report.deciding_test().filter(|(_, result)| result.is_undecided()) {
        let (heading, passed) =
            (paint(style::of(report.verdict), "JE No verdict"), count(&|own| own.verdict.is_pass()));
        let cause = match deciding.is_doubted {
            true => format!("the problem may be at fault on {}", text::count(count(&|own| own.is_doubted), "test")),
            false => format!("there is no answer for {}", text::count(count(&|own| own.lacks_answer), "test")),
        };
        return format!("{heading}  {passed} of {run} passed, and {cause}\n");
    }
    let extent = match report.conditions.coverage {
        Coverage::Partial { total: Some(total) } => format!("{run} of {} run, so no score", text::count(total, "test")),
        Coverage::Partial { total: None } => format!("only {} run, so no score", text::count(run, "test")),
        Coverage::Whole => {
            let score =
                report.is_scored().then(|| at_least(out_of(report.score, report.max_score), report.is_unsure()));
            let score = score.map(|score| paint(STRONG, &score));
            score.into_iter().chain(caveat(report).map(String::from)).collect::<Vec<_>>().join(" ")
        }
    };
    format!("{verdict}  {extent}\n")
}
