//! A report as a part of a page. The templates escape all that they are given.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use judge_base::units::Time;
use judge_model::{Evidence, Explanation, GeneratedFailure, Report, TestResult, Usage, Verdict};
use minijinja::Environment;
use serde_json::{Value, json};

use crate::diff;
use crate::evidence::{Keep, WHOLE_LINES, conversation, excerpt, message};
use crate::style::{COLUMNS, safe, safe_lines, wrapped};
use crate::summary::{at_least, grounds, out_of, points, reason, total, worth};

pub const STYLE: &str = include_str!("page.css");
pub const SCRIPT: &str = include_str!("page.js");

/// The most that a page shows of something: for one submission, and for all of them together.
#[derive(Clone, Copy)]
struct PageQuota(usize, usize);

const FAILURES_IN_DETAIL: PageQuota = PageQuota(10, 1_000);
const PASSES_LISTED: PageQuota = PageQuota(200, 8_000);
const FAILURES_LISTED: PageQuota = PageQuota(1_000, 4_000);
const SOURCE_BYTES: PageQuota = PageQuota(usize::MAX, 8 << 20);
/// A program that is off the CPU for this much longer than it is on it has slept or waited.
const IDLE: Duration = Duration::from_millis(200);

/// One with the macros of `parts.html`. The other public functions below make their arguments.
pub fn environment() -> Result<Environment<'static>> {
    let mut environment = Environment::new();
    environment.add_filter("points", points);
    environment.add_template("parts.html", include_str!("parts.html"))?;
    Ok(environment)
}

pub fn outcome(report: &Report) -> Value {
    submission(report, 1, 1)
}

pub fn source(name: &str, text: Option<&str>) -> Value {
    json!({ "name": safe(name), "lines": text.map(safe_lines).as_deref().map(|text| Vec::from_iter(text.lines())) })
}

impl PageQuota {
    fn share(self, reports: usize) -> usize {
        let Self(each, all) = self;
        each.min(all / reports.max(1)).max(1)
    }
}

/// One of the `reports` on a page.
pub fn submission(report: &Report, id: usize, reports: usize) -> Value {
    let subtasks = report.subtasks.iter().map(|subtask| {
            let results = report.results_of(&subtask.tests).map(|(_, result)| result);
            let score = report.covers(subtask).then_some(subtask.score);
            let shown = score.map_or("–".into(), |score| at_least(out_of(score, subtask.points), subtask.is_unsure()));
            json!({ "name": safe(&subtask.name), "verdict": subtask.verdict, "score": score, "shown_score": shown, "usage": usage(results, report) })
        });
    let ran = Vec::from_iter(report.results().filter(|(_, result)| result.verdict != Verdict::Skip));
    let (mut failures, passes): (Vec<usize>, Vec<usize>) =
        (0..ran.len()).partition(|&row| ran[row].1.verdict.is_failure());
    failures.sort_by_key(|&row| ran[row].1.verdict == Verdict::Unsure);
    let listed_passes =
        telling_passes(&passes, |row| ran[row].1.usage.unwrap_or_default(), PASSES_LISTED.share(reports));
    let listed_failures = &failures[..failures.len().min(FAILURES_LISTED.share(reports))];
    let tests = BTreeSet::from_iter(listed_passes.iter().chain(listed_failures)).into_iter().map(|&row| {
            let (test, result) = ran[row];
            let usage = usage([result].into_iter(), report);
            json!({ "name": safe(&test.name), "verdict": result.verdict, "near": result.is_near_limit, "message": safe_lines(&result.message), "usage": usage })
        });
    let generated = report.follow_up.generated_failure.as_deref();
    let first_unsure = report.first_unsure().map(|(test, _)| &test.name);
    let details = |row: &usize| {
        let (test, result) = ran[*row];
        let evidence = result.evidence.as_deref();
        match generated {
            Some(own) if own.test == test.name => Some(generated_failure(own, result, evidence)),
            // Unsure failures do not end a run, so there may be many that say the same.
            _ if result.verdict == Verdict::Unsure && Some(&test.name) != first_unsure => None,
            _ => Some(vec![failure_on_test(&test.name, result, evidence?)]),
        }
    };
    let mut in_order = failures.clone();
    // The test that a question is about must not be among those that there is no room for.
    let asked_about = first_unsure.filter(|_| report.follow_up.question.is_some());
    let leading = [asked_about, generated.map(|own| &own.test)];
    in_order.sort_by_key(|&row| leading.map(|name| name != Some(&ran[row].0.name)));
    let detailed = Vec::from_iter(in_order.iter().filter_map(details).take(FAILURES_IN_DETAIL.share(reports)));
    let mut room = SOURCE_BYTES.share(reports);
    let files = report.submission.files.iter().map(|file| {
        let text = file.text.as_deref().filter(|text| text.len() <= room).inspect(|text| room -= text.len());
        source(&file.name, text)
    });
    json!({
        "id": id,
        "name": safe(report.label()),
        "language": report.submission.language,
        "verdict": report.verdict,
        "in_words": report.verdict.in_words(),
        "score": (!report.is_partial()).then_some(report.score),
        "shown_score": total(report),
        "summary": safe(reason(report).trim_end_matches([':', ' '])),
        "is_late": report.is_late(),
        "doubts": Vec::from_iter(report.flags().iter().map(|flag| safe(&flag.to_string()))),
        "others": report.submission.hand_in.as_ref().map(|own| safe(&own.others_listed())),
        "message": report.error.as_deref().map(safe_lines),
        "warnings": report.first_failure().map(|_| excerpt(&report.warnings, 20, Keep::Start)),
        "limits": format!("{}, {}", Time(report.conditions.time_limit), report.conditions.memory_limit),
        "usage": usage(report.results().map(|(_, result)| result), report),
        "subtasks": Vec::from_iter(subtasks),
        "explanation": report.follow_up.explanation.as_ref().map(explanation),
        "undetailed": failures.len() - detailed.len(),
        "failures": Vec::from_iter(detailed.into_iter().flatten()),
        // An older report does not say what its test rests on.
        "inferred_format": generated.filter(|own| own.rests_on.is_none()).and_then(|own| own.inferred_format.as_deref()).map(safe),
        "asks_about_output": report.first_unsure().is_some_and(|(_, result)| result.is_only_output_in_doubt()),
        "question": report.follow_up.question.as_deref().map(safe),
        "worth": worth(report).map(|sentences| safe(&sentences.join(" "))),
        "is_unsure": report.is_unsure(),
        "tests": Vec::from_iter(tests),
        "skipped": report.results().count() - ran.len(),
        "unlisted_passes": passes.len() - listed_passes.len(),
        "unlisted_failures": failures.len() - listed_failures.len(),
        "files": Vec::from_iter(files),
    })
}

/// A failure on the smallest input that is known, with the evidence if that makes it firm. Then the test as it is.
fn generated_failure(failed: &GeneratedFailure, result: &TestResult, evidence: Option<&Evidence>) -> Vec<Value> {
    let is_firm = result.verdict != Verdict::Unsure;
    let smallest = failed.smallest.as_ref().and_then(|own| {
        let shrunk = TestResult { message: own.message.clone(), ..result.clone() };
        Some(failure(&format!("a smaller input than test {}", failed.test), &shrunk, own.evidence.as_deref()?))
    });
    // Doubts are said once, beside the input that a person is asked about.
    let whole = evidence.filter(|_| is_firm || smallest.is_none());
    let whole = whole.map(|evidence| failure_on_test(&failed.test, result, evidence));
    let mut all = Vec::from_iter(smallest.into_iter().chain(whole));
    if let Some((first, rests_on)) = all.first_mut().zip(failed.rests_on.as_ref()).filter(|_| is_firm) {
        first["grounds"] = safe(&grounds(rests_on)).into();
    }
    all
}

/// At most `most` of some tests: the slowest, those that took most memory, and then the first.
fn telling_passes(passes: &[usize], usage: impl Fn(usize) -> Usage, most: usize) -> BTreeSet<usize> {
    let (mut slowest, mut largest, mut kept) = (passes.to_vec(), passes.to_vec(), BTreeSet::new());
    slowest.sort_by_key(|&row| Reverse(usage(row).cpu));
    largest.sort_by_key(|&row| Reverse(usage(row).memory));
    let extremes = slowest.into_iter().zip(largest).take(most.div_ceil(4)).flat_map(<[usize; 2]>::from);
    for row in extremes.chain(passes.iter().copied()) {
        kept.extend((kept.len() < most).then_some(row));
    }
    kept
}

fn failure_on_test(name: &str, result: &TestResult, evidence: &Evidence) -> Value {
    let mut shown = failure(&format!("test {name}"), result, evidence);
    shown["test"] = name.into();
    shown
}

pub fn failure(subject: &str, result: &TestResult, evidence: &Evidence) -> Value {
    let input = match &evidence.input_file {
        None if evidence.input.lines().count() < WHOLE_LINES => ("Input".into(), copyable(&evidence.input)),
        file => (
            format!("Input (the start of {})", file.as_deref().map_or("it".into(), safe)),
            excerpt(&evidence.input, 12, Keep::Start),
        ),
    };
    let hints = Vec::from_iter(evidence.hints_for_reader().flat_map(|hint| wrapped(&safe(hint), COLUMNS)));
    let blocks = [
        (&*input.0, input.1),
        ("Output", excerpt(&evidence.output, 12, Keep::Start)),
        ("Conversation", excerpt(&conversation(&evidence.conversation), 20, Keep::End)),
        ("Standard error", excerpt(&evidence.stderr, 20, Keep::End)),
        ("Hints", hints.join("\n")),
    ];
    let diff = evidence.mismatch.as_ref().map(diff::rows);
    json!({
        "subject": safe(subject), "verdict": result.verdict, "message": safe_lines(&message(result)), "blocks": blocks,
        "diff": diff, "asks_about_output": result.is_only_output_in_doubt(),
        "has_answer": evidence.conversation.is_empty(),
        "if_right": result.unsure.as_ref().map(|own| own.verdict.in_words().to_lowercase()),
        "doubts": Vec::from_iter(result.doubts().iter().map(|doubt| safe(&doubt.to_string()))),
    })
}

/// An input with every blank, tab and empty line that it has, so that a copy of it is the same input.
fn copyable(input: &str) -> String {
    input
        .split_inclusive(['\t', '\n'])
        .flat_map(|piece| {
            let text = piece.trim_end_matches(['\t', '\n', '\r']);
            [safe(text), piece[text.len()..].into()]
        })
        .collect()
}

pub fn explanation(Explanation { test, cause, detail, frames, .. }: &Explanation) -> Value {
    let frames = frames.iter().map(|frame| safe_lines(&format!("{}:{}  {}", frame.file, frame.line, frame.source)));
    let lines = Vec::from_iter([safe_lines(detail)].into_iter().chain(frames));
    json!({ "test": safe(test), "cause": cause.as_deref().map(safe), "text": lines.join("\n") })
}

/// The worst time and memory, each as text and as a percentage of its limit. If those of some test are hidden, the others
/// would mislead.
fn usage<'a>(results: impl Iterator<Item = &'a TestResult>, report: &Report) -> Value {
    let ran = results.filter(|result| ![Verdict::Skip, Verdict::Je].contains(&result.verdict));
    let all: Option<Vec<Usage>> = ran.map(|result| result.usage).collect();
    let Some(Usage { cpu, wall, memory }) = all.and_then(Usage::worst) else {
        return json!([null, null]);
    };
    let percent = |share: f64| (share * 10_000.0).round() / 100.0;
    let wall = (wall > 2 * cpu + IDLE).then(|| format!("{} wall", Time(wall)));
    json!([
        { "text": Time(cpu).to_string(), "percent": percent(cpu.div_duration_f64(report.conditions.time_limit)), "remark": wall },
        { "text": memory.to_string(), "percent": percent(memory.0 as f64 / report.conditions.memory_limit.0 as f64) },
    ])
}
