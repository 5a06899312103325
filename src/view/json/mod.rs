//! The JSON documents. Programs are written against these keys: add to them, and never take away.

mod number;
mod read;
mod report;

use std::io;
use std::io::{BufWriter, Write};

use anyhow::Result;
pub use read::{parse, parse_one};
use serde::Serialize;
use serde_json::{Value, json};

use self::number::{Number, milliseconds};
use self::report::{SandboxJson, WrittenReport};
use super::grade::ClassView;
use crate::model::{
    Attendance, Counterexample, Diagnosis, Grading, Marks, MovedMark, PastSubmission, Problem, Regeneration, Report,
    ResultSummary, Standing, StressOutcome, TestGeneration, Verdict, Verification,
};
use crate::{paths, text};

const SCHEMA: u32 = 1;

fn print(document: &impl Serialize) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut stdout, document).map_err(io::Error::from);
    super::unless_closed(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()))
}

/// Prints a list of reports, followed by the keys of the object `more`.
fn print_results<'a>(reports: impl IntoIterator<Item = &'a Report>, more: Value) -> Result<()> {
    #[derive(Serialize)]
    struct Results<'a> {
        schema: u32,
        results: Vec<WrittenReport<'a>>,
        #[serde(flatten)]
        more: Value,
    }
    print(&Results { schema: SCHEMA, results: reports.into_iter().map(WrittenReport).collect(), more })
}

pub fn run(report: &Report) -> Result<()> {
    print(&WrittenReport(report))
}

/// What [`run`] prints, for [`parse_one`] to read.
pub fn text_of(report: &Report) -> Result<String> {
    Ok(serde_json::to_string(&WrittenReport(report))?)
}

/// A document without a text, wherever that stands in its strings.
pub fn without(json: &str, text: &str) -> Result<String> {
    let quoted = serde_json::to_string(text)?;
    Ok(json.replace(&quoted[1..quoted.len() - 1], ""))
}

pub fn history(all: &[PastSubmission], standings: &[Standing]) -> Result<()> {
    let submission = |past: &PastSubmission| {
        let ResultSummary { verdict, score, max_score, basis, is_partial, cpu_ms, memory_kib } = past.result;
        json!({
            "id": past.id, "problem": past.problem, "via": past.via, "submitted": past.submitted,
            "language": past.language, "waiting": past.is_waiting, "verdict": verdict, "score": score.map(Number),
            "max_score": max_score.map(Number), "basis": basis, "partial": is_partial, "cpu_ms": cpu_ms.map(Number),
            "memory_kib": memory_kib,
        })
    };
    let problem = |Standing { best, tries }: &Standing| json!({ "problem": best.problem, "solved": best.result.is_solved(), "tries": tries, "best": submission(best) });
    print(&json!({
        "schema": SCHEMA,
        "submissions": Value::from_iter(all.iter().map(submission)),
        "problems": Value::from_iter(standings.iter().map(problem)),
    }))
}

pub fn grade(ClassView { grading: Grading { reports, shards }, roster, moved }: &ClassView<'_>) -> Result<()> {
    let attendance = |marks: Marks<'_>| {
        let [absent, unknown] = [Attendance::Absent, Attendance::Unknown]
            .map(|kind| Value::from_iter(marks.those(kind).map(|own| json!({ "student": own.name, "id": own.id }))));
        let doubts = marks
            .students
            .iter()
            .flat_map(|own| own.roster_doubts.iter().map(|doubt| json!({ "student": own.name, "reason": doubt })));
        json!({ "absent": absent, "unknown": unknown, "check": Value::from_iter(doubts) })
    };
    let moved_mark = |MovedMark { student, problem, before, after, reason }: &MovedMark<'_>| json!({ "student": student, "problem": problem, "before": before.map(Number), "after": after.map(Number), "reason": reason });
    let more = [
        ("scoreboard", Marks::scoreboard(reports).as_ref().map(scoreboard)),
        ("roster", roster.map(|roster| attendance(Marks::new(reports, Some(roster))))),
        ("moved", moved.as_ref().map(|moved| moved.iter().map(moved_mark).collect())),
        ("shards", (!shards.is_empty()).then(|| json!(shards))),
    ];
    print_results(reports, more.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

pub fn verify(all: &[Verification]) -> Result<()> {
    let problems = all.iter().map(|own| {
        json!({
            "problem": own.problem, "validated": own.validated, "invalid": own.invalid, "errors": own.errors,
            "warnings": own.warnings, "caught": own.catches, "timing": own.timing,
        })
    });
    let solutions = all.iter().flat_map(|verification| &verification.solutions);
    print_results(solutions, json!({ "problems": Value::from_iter(problems) }))
}

pub fn generate(all: &[TestGeneration]) -> Result<()> {
    let problem = |made: &TestGeneration| match &made.error {
        Some(error) => json!({ "problem": made.problem, "tests": 0, "error": error }),
        None => json!({
            "problem": made.problem, "tests": made.tests, "error": null, "bytes": made.size.0, "tried": made.tried,
            "format": paths::shown(&made.format_file), "inferred": made.is_inferred, "not_understood": made.not_understood,
            "trusted": made.trusted,
            "dropped": made.dropped, "unbounded": made.unbounded,
        }),
    };
    print(&json!({ "schema": SCHEMA, "problems": Value::from_iter(all.iter().map(problem)) }))
}

pub fn regen(all: &[Regeneration], is_written: bool) -> Result<()> {
    let problem = |Regeneration { problem, changes, unchanged, disputed }: &Regeneration| {
        let [created, changed] = [true, false].map(|is_new| {
            let matching = changes.iter().filter(|change| change.is_new == is_new);
            Value::from_iter(matching.map(|change| paths::shown(&change.path)))
        });
        json!({
            "problem": problem, "created": created, "changed": changed, "unchanged": unchanged, "disputed": disputed,
        })
    };
    print(&json!({ "schema": SCHEMA, "written": is_written, "problems": Value::from_iter(all.iter().map(problem)) }))
}

pub fn stress(outcome: &StressOutcome) -> Result<()> {
    print(&match outcome {
        StressOutcome::Passed { runs, speed } => json!({
            "schema": SCHEMA, "found": false, "verdict": Verdict::Ac, "seed": null, "input_file": null, "runs": runs,
            "speed_only": speed.is_some(),
        }),
        StressOutcome::Broken { seed, error, input_file } => json!({
            "schema": SCHEMA, "found": false, "verdict": Verdict::Je, "seed": seed,
            "input_file": text::from_os(input_file), "message": error,
        }),
        StressOutcome::Failed(Counterexample { seed, result, input_file, saved_as, .. }) => json!({
            "schema": SCHEMA, "found": true, "verdict": result.verdict, "seed": seed,
            "input_file": text::from_os(input_file), "message": result.message, "saved_as": saved_as,
        }),
    })
}

pub fn list(problems: &[Problem]) -> Result<()> {
    print(&json!({ "schema": SCHEMA, "problems": Value::from_iter(problems.iter().map(problem)) }))
}

pub fn doctor(diagnosis: &Diagnosis) -> Result<()> {
    print(&json!({
        "schema": SCHEMA,
        "languages": diagnosis.toolchains,
        "sandbox": SandboxJson::from(diagnosis.sandbox),
        "workers": diagnosis.workers,
        "cache": text::from_os(&diagnosis.cache),
    }))
}

fn scoreboard(board: &Marks<'_>) -> Value {
    let standings = board.students.iter().map(|own| {
        let best = Vec::from_iter(own.counted.iter().map(|best| best.map(|best| (best.score, best.verdict))));
        json!({ "student": own.name, "best": best, "total": Number(own.total()) })
    });
    json!({ "problems": board.problems, "standings": Value::from_iter(standings) })
}

fn problem(problem: &Problem) -> Value {
    let scoring = &problem.scoring;
    let names = |tests: Vec<usize>| tests.into_iter().map(|test| problem.tests[test].name.as_str()).collect::<Vec<_>>();
    let subtasks = scoring.subtasks().map(|(index, group)| {
        json!({ "name": group.name, "points": Number(group.points), "tests": names(scoring.tests_of(index)) })
    });
    json!({
        "name": problem.name,
        "aliases": problem.aliases,
        "title": problem.title,
        "contest": problem.contest,
        "letter": problem.letter,
        "format": problem.format,
        "time_limit_ms": problem.time_rule.is_none().then(|| milliseconds(problem.limits.time)),
        "memory_limit_kib": problem.limits.memory.kib(),
        "max_score": Number(scoring.max_score()),
        "subtasks": subtasks.collect::<Vec<_>>(),
        "tests": names((0..problem.tests.len()).collect()),
        "basis": problem.basis,
        "notes": super::notes(&problem.notes, problem.basis),
    })
}
