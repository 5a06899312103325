//! From the stored form back to a report, whichever release wrote it.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Context, Result};
use judge_base::units::Bytes;

use super::schema::{LimitsJson, ReportJson, SubtaskJson, TestJson};
use crate::{
    Basis, Conditions, Coverage, FollowUp, JudgedFile, ONLY_SAMPLES, ProblemSummary, Report, Student,
    SubmissionSummary, SubtaskResult, TestReport, TestResult, Usage, Verdict,
};

pub type ReadReport = ReportJson<'static, Vec<TestJson<'static>>>;

pub fn from_json(json: &str) -> Result<Report> {
    report(serde_json::from_str(json)?)
}

impl ReadReport {
    pub fn into_report(self) -> Result<Report> {
        report(self)
    }
}

fn report(json: ReadReport) -> Result<Report> {
    let submission = json.submission.into_owned();
    let tests = json.tests.into_iter().map(test).collect::<Result<Vec<_>>>();
    let mut tests = tests.with_context(|| submission.clone())?;
    let subtasks = subtasks(json.subtasks, &mut tests);
    let deciding_test = match json.deciding_test {
        Some(name) => tests.iter().position(|test| test.name == name),
        None => first_with_verdict(json.verdict, &subtasks, &tests),
    };
    let unless_empty = |text: Cow<'_, str>| (!text.is_empty()).then(|| text.into_owned());
    let (title, mut notes) = (json.title.unwrap_or_default().into_owned(), json.notes.into_owned());
    // The first release stored no `basis`, but only the note on samples.
    let by_notes =
        if notes.extract_if(.., |note| note == ONLY_SAMPLES).count() > 0 { Basis::Samples } else { Basis::Authored };
    let limits =
        |json: LimitsJson| anyhow::Ok((json.time_limit_ms.to_duration()?, Bytes::from_kib(json.memory_limit_kib)));
    let mut sources = json.sources.into_iter();
    // Without `hand_in`, only those on the scoreboard have a `student`.
    let is_on_scoreboard = json.hand_in.as_ref().is_none_or(|own| own.on_scoreboard);
    let mut hand_in = json.hand_in.map(|json| Box::new(json.own.into_owned()));
    if let Some(hand_in) = hand_in.as_mut().filter(|_| json.language.is_empty()) {
        // Version 0.1 stored no `refused`. Its error repeats that flag, perhaps after the submission's name.
        hand_in.is_refused |= hand_in.flags.iter().any(|flag| json.message.ends_with(&flag.to_string()));
    }
    Ok(Report {
        problem: unless_empty(json.problem).map(|name| ProblemSummary {
            name,
            title,
            namesake: json.namesake.unwrap_or(0),
            version: json.problem_version.map(Cow::into_owned),
            basis: json.basis.unwrap_or(by_notes),
            worth: json.worth.map(Cow::into_owned),
            notes,
        }),
        submission: SubmissionSummary {
            student: json.student.map_or_else(
                || Student::called_after(&submission),
                |name| Student { name: name.into_owned(), is_on_scoreboard },
            ),
            hand_in,
            files: json
                .files
                .into_iter()
                .map(|name| JudgedFile { name: name.into_owned(), text: sources.next().flatten().map(Cow::into_owned) })
                .collect(),
            source_digest: json.source_digest.map(Cow::into_owned),
            language: unless_empty(json.language),
            compile_notes: Vec::new(),
            name: submission.clone(),
        },
        conditions: Conditions {
            judged_at: json.judged_at,
            time_limit: json.time_limit_ms.to_duration().with_context(|| submission.clone())?,
            memory_limit: Bytes::from_kib(json.memory_limit_kib),
            stated_limits: json.stated_limits.map(limits).transpose().with_context(|| submission.clone())?,
            sandbox: json.sandbox.guards,
            coverage: if json.partial { Coverage::Partial { total: json.test_count } } else { Coverage::Whole },
        },
        verdict: json.verdict,
        score: json.score.0,
        max_score: json.max_score.0,
        error: unless_empty(json.message),
        warnings: json.warnings.into_owned(),
        follow_up: FollowUp {
            explanation: json.explanation.map(Cow::into_owned),
            generated_failure: json.generated_failure.map(|failure| failure.into_owned().into()),
            question: json.question.map(Cow::into_owned),
            unmet: json.unmet.map(Cow::into_owned),
        },
        subtasks,
        tests,
        deciding_test,
    })
}

fn test(json: TestJson<'_>) -> Result<TestReport> {
    let (cpu, wall) = (json.cpu_ms.to_duration()?, json.wall_ms.to_duration()?);
    let result = TestResult {
        verdict: json.verdict,
        score: json.score.0,
        points: json.points.map(|points| points.0),
        usage: (!wall.is_zero()).then_some(Usage { cpu, wall, memory: Bytes::from_kib(json.memory_kib) }),
        is_near_limit: json.near_limit,
        lacks_answer: json.lacks_answer,
        is_doubted: json.doubted,
        unsure: json.unsure.map(|unsure| Box::new(unsure.into())),
        message: json.message.into_owned(),
        evidence: json.evidence.map(Cow::into_owned),
        ..TestResult::default()
    };
    Ok(TestReport { name: json.name.into_owned(), is_sample: json.sample, result: Some(result) })
}

/// A subtask also names the tests that the user left out. Those are added to `tests`, without a result.
fn subtasks(json: Vec<SubtaskJson<'_>>, tests: &mut Vec<TestReport>) -> Vec<SubtaskResult> {
    let mut places: HashMap<String, usize> = tests.iter().map(|test| test.name.clone()).zip(0..).collect();
    let mut place_of = |name: Cow<'_, str>| {
        *places.entry(name.into_owned()).or_insert_with_key(|name| {
            tests.push(TestReport { name: name.clone(), is_sample: false, result: None });
            tests.len() - 1
        })
    };
    let subtask = |json: SubtaskJson<'_>| SubtaskResult {
        name: json.name.into_owned(),
        points: json.points.0,
        score: json.score.0,
        has_unsure_points: json.unsure,
        verdict: json.verdict,
        tests: json.tests.into_iter().map(&mut place_of).collect(),
        blocked_by: json.blocked_by.into_owned(),
    };
    json.into_iter().map(subtask).collect()
}

/// For a report that does not name its deciding test: the first that failed as the whole did, scored ones first.
fn first_with_verdict(verdict: Verdict, subtasks: &[SubtaskResult], tests: &[TestReport]) -> Option<usize> {
    let has_it = |&test: &usize| {
        verdict.is_failure() && tests[test].result.as_ref().is_some_and(|result| result.verdict == verdict)
    };
    let scored = subtasks.iter().flat_map(|subtask| &subtask.tests).copied();
    scored.filter(has_it).min().or_else(|| (0..tests.len()).find(has_it))
}
