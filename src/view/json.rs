//! The JSON documents. Programs are written against these keys: add to them, and never take away.

use std::io::{
    BufWriter, Write, {self},
};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::listing::ToolchainCheck;
use crate::model::{Evidence, Problem, Report, Sandbox, Verdict};
use crate::workflow::explain::Explanation;
use crate::workflow::regen::Regenerated;
use crate::workflow::stress::{Candidate, Conclusion};
use crate::workflow::verify::Verification;
use crate::{paths, text};

const SCHEMA: u32 = 1;

fn print(document: &impl Serialize) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut stdout, document).map_err(io::Error::from);
    super::unless_closed(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()))
}

#[derive(Serialize)]
struct Results<'a> {
    schema: u32,
    results: Vec<ReportView<'a>>,
    /// An object whose keys are added to the document's.
    #[serde(flatten)]
    more: Value,
}

pub fn run(report: &Report, explanation: Option<&Explanation>, sandbox: Sandbox) -> Result<()> {
    print(&ReportView { explanation, ..ReportView::new(report, sandbox) })
}

pub fn grade(reports: &[Report], sandbox: Sandbox) -> Result<()> {
    let more = super::grade::scoreboard(reports).map_or(json!({}), |board| json!({ "scoreboard": board }));
    print(&Results {
        schema: SCHEMA,
        results: reports.iter().map(|report| ReportView::new(report, sandbox)).collect(),
        more,
    })
}

pub fn verify(all: &[Verification], sandbox: Sandbox) -> Result<()> {
    let solutions = all.iter().flat_map(|verification| &verification.solutions);
    let results =
        solutions.map(|(report, unmet)| ReportView { unmet: Some(unmet), ..ReportView::new(report, sandbox) });
    let problems = all.iter().map(|Verification { problem, validated, invalid, errors, .. }| {
        json!({ "problem": problem, "validated": validated, "invalid": invalid, "errors": errors })
    });
    print(&Results {
        schema: SCHEMA,
        results: results.collect(),
        more: json!({ "problems": Value::from_iter(problems) }),
    })
}

pub fn regen(all: &[Regenerated], is_written: bool) -> Result<()> {
    let problems = all.iter().map(|Regenerated { problem, changes, unchanged, disputed, .. }| {
        let [created, changed] = [true, false].map(|is_new| {
            Value::from_iter(changes.iter().filter(|change| change.is_new == is_new).map(|change| paths::shown(&change.path)))
        });
        json!({ "problem": problem, "created": created, "changed": changed, "unchanged": unchanged, "disputed": disputed })
    });
    print(&json!({ "schema": SCHEMA, "written": is_written, "problems": Value::from_iter(problems) }))
}

pub fn stress(conclusion: &Conclusion, input: Option<&Path>, saved_as: Option<&str>) -> Result<()> {
    let mut document = match conclusion {
        Conclusion::Passed { runs } => json!({ "found": false, "verdict": Verdict::Ac, "seed": null, "runs": runs }),
        Conclusion::Broken { seed, error, .. } => {
            json!({ "found": false, "verdict": Verdict::Je, "seed": seed, "message": format!("{error:#}") })
        }
        Conclusion::Failed { seed, smallest: Candidate { result, .. }, .. } => {
            json!({ "found": true, "verdict": result.verdict, "seed": seed, "message": result.message, "saved_as": saved_as })
        }
    };
    (document["schema"], document["input_file"]) = (SCHEMA.into(), input.map(text::from_os).into());
    print(&document)
}

pub fn list(problems: &[Problem]) -> Result<()> {
    print(&json!({ "schema": SCHEMA, "problems": Value::from_iter(problems.iter().map(problem)) }))
}

pub fn doctor(languages: &[ToolchainCheck], sandbox: Sandbox, workers: usize, cache: &Path) -> Result<()> {
    let (sandbox, cache) = (sandbox_json(sandbox), text::from_os(cache));
    print(&json!({ "schema": SCHEMA, "languages": languages, "sandbox": sandbox, "workers": workers, "cache": cache }))
}

#[derive(Serialize)]
struct ReportView<'a> {
    schema: u32,
    problem: &'a str,
    submission: &'a str,
    language: &'a str,
    verdict: Verdict,
    score: Number,
    max_score: Number,
    message: &'a str,
    subtasks: Vec<SubtaskView<'a>>,
    #[serde(serialize_with = "tests")]
    tests: &'a Report,
    time_limit_ms: Number,
    memory_limit_kib: u64,
    partial: bool,
    notes: &'a [String],
    sandbox: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'a Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unmet: Option<&'a [String]>,
}

#[derive(Serialize)]
struct SubtaskView<'a> {
    name: &'a str,
    points: Number,
    score: Number,
    verdict: Verdict,
    tests: Vec<&'a str>,
}

#[derive(Serialize)]
struct TestView<'a> {
    name: &'a str,
    verdict: Verdict,
    score: Number,
    cpu_ms: Number,
    wall_ms: Number,
    memory_kib: u64,
    message: &'a str,
    near_limit: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<&'a Evidence>,
}

impl<'a> ReportView<'a> {
    fn new(report: &'a Report, sandbox: Sandbox) -> Self {
        let subtasks = report.subtasks.iter().map(|subtask| SubtaskView {
            name: &subtask.name,
            points: Number(subtask.points),
            score: Number(subtask.score),
            verdict: subtask.verdict,
            tests: subtask.tests.iter().map(|&test| report.problem.tests[test].name.as_str()).collect(),
        });
        Self {
            schema: SCHEMA,
            problem: &report.problem.name,
            submission: &report.submission,
            language: &report.language,
            verdict: report.verdict,
            score: Number(report.score),
            max_score: Number(report.max_score()),
            message: &report.message,
            subtasks: subtasks.collect(),
            tests: report,
            time_limit_ms: milliseconds(report.limits.time),
            memory_limit_kib: report.limits.memory.kib(),
            partial: report.is_partial(),
            notes: &report.problem.notes,
            sandbox: sandbox_json(sandbox),
            student: report.student.as_deref(),
            explanation: None,
            unmet: None,
        }
    }
}

/// Written one by one, since there may be very many.
fn tests<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.tests().map(|(test, result)| TestView {
        name: &test.name,
        verdict: result.verdict,
        score: Number(result.score),
        cpu_ms: milliseconds(result.usage.unwrap_or_default().cpu),
        wall_ms: milliseconds(result.usage.unwrap_or_default().wall),
        memory_kib: result.usage.unwrap_or_default().memory.kib(),
        message: &result.message,
        near_limit: result.is_near_limit,
        points: result.points.map(Number),
        evidence: result.evidence.as_deref(),
    }))
}

fn sandbox_json(sandbox: Sandbox) -> Value {
    let Sandbox { landlock, seccomp, portable } = sandbox;
    json!({ "confined": sandbox.gap().is_none(), "landlock": landlock, "seccomp": seccomp, "portable": portable })
}

fn problem(problem: &Problem) -> Value {
    let scoring = &problem.scoring;
    let names = |tests: Vec<usize>| tests.into_iter().map(|test| problem.tests[test].name.as_str()).collect::<Vec<_>>();
    let subtasks = scoring.subtasks().map(|(index, group)| json!({ "name": group.name, "points": Number(group.points), "tests": names(scoring.tests_of(index)) }));
    json!({
        "name": problem.name,
        "aliases": problem.aliases,
        "title": problem.title,
        "format": problem.format,
        "time_limit_ms": problem.time_rule.is_none().then(|| milliseconds(problem.limits.time)),
        "memory_limit_kib": problem.limits.memory.kib(),
        "max_score": Number(scoring.max_score()),
        "subtasks": subtasks.collect::<Vec<_>>(),
        "tests": names((0..problem.tests.len()).collect()),
        "notes": problem.notes,
    })
}

/// Whole numbers are written without a fraction, and an unbounded one as `null`.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Sums of decimals would otherwise show their last binary digit.
        match (self.0 * 1e9).round() / 1e9 {
            whole if whole.fract() == 0.0 && whole.abs() < 1e15 => serializer.serialize_i64(whole as i64),
            other => serializer.serialize_f64(other),
        }
    }
}

pub fn number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    Number(*value).serialize(serializer)
}

fn milliseconds(time: Duration) -> Number {
    Number(time.as_micros() as f64 / 1000.0)
}
