//! From a report to its stored form.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::number::{Number, milliseconds};
use super::schema::{HandInJson, LimitsJson, ReportJson, SCHEMA, SubtaskJson, TestJson};
use crate::{Coverage, Report, TestReport, TestResult};

pub fn to_json(report: &Report) -> serde_json::Result<String> {
    serde_json::to_string(&WrittenReport(report))
}

/// A report that serialises as [`ReportJson`].
pub struct WrittenReport<'a>(pub &'a Report);

struct WrittenTests<'a>(&'a Report);

impl Serialize for WrittenReport<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = self.0;
        let name_of = |test: usize| Cow::from(&report.tests[test].name);
        let subtasks = report.subtasks.iter().map(|subtask| SubtaskJson {
            name: Cow::from(&subtask.name),
            points: Number(subtask.points),
            score: Number(subtask.score),
            verdict: subtask.verdict,
            tests: subtask.tests.iter().copied().map(name_of).collect(),
            blocked_by: Cow::from(&subtask.blocked_by),
            unsure: subtask.is_unsure(),
        });
        let json = ReportJson {
            schema: SCHEMA,
            problem: report.problem_name().unwrap_or_default().into(),
            submission: Cow::from(&report.submission.name),
            language: report.submission.language.as_deref().unwrap_or_default().into(),
            verdict: report.verdict,
            score: Number(report.score),
            max_score: Number(report.max_score),
            message: report.error.as_deref().unwrap_or_default().into(),
            warnings: Cow::from(&report.warnings),
            subtasks: subtasks.collect(),
            tests: WrittenTests(report),
            time_limit_ms: milliseconds(report.conditions.time_limit),
            memory_limit_kib: report.conditions.memory_limit.kib(),
            stated_limits: report
                .conditions
                .stated_limits
                .map(|(time, memory)| LimitsJson { time_limit_ms: milliseconds(time), memory_limit_kib: memory.kib() }),
            partial: report.is_partial(),
            notes: report.notes().into(),
            sandbox: report.conditions.sandbox.into(),
            title: report.problem.as_ref().map(|problem| Cow::from(&problem.title)),
            namesake: report.problem.as_ref().map(|problem| problem.namesake).filter(|&number| number > 0),
            problem_version: report.problem.as_ref().and_then(|problem| problem.version.as_ref()).map(Cow::from),
            judged_at: report.conditions.judged_at,
            basis: report.problem.as_ref().map(|problem| problem.basis),
            worth: report.problem.as_ref().and_then(|problem| problem.worth.as_ref()).map(Cow::Borrowed),
            test_count: match report.conditions.coverage {
                Coverage::Whole => Some(report.tests.len()),
                Coverage::Partial { total } => total,
            },
            deciding_test: report.deciding_test.map(name_of),
            student: (report.submission.hand_in.is_some() || report.submission.student.is_on_scoreboard)
                .then(|| Cow::from(&report.submission.student.name)),
            hand_in: report.submission.hand_in.as_deref().map(|own| HandInJson {
                on_scoreboard: report.submission.student.is_on_scoreboard,
                own: Cow::Borrowed(own),
            }),
            files: report.submission.files.iter().map(|file| Cow::from(&file.name)).collect(),
            sources: report.submission.files.iter().map(|file| file.text.as_ref().map(Cow::from)).collect(),
            source_digest: report.submission.source_digest.as_ref().map(Cow::from),
            explanation: report.follow_up.explanation.as_ref().map(Cow::Borrowed),
            generated_failure: report.follow_up.generated_failure.as_deref().map(Cow::Borrowed),
            question: report.follow_up.question.as_deref().map(Cow::from),
            unmet: report.follow_up.unmet.as_deref().map(Cow::from),
        };
        json.serialize(serializer)
    }
}

impl Serialize for WrittenTests<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.results().map(|(test, result)| test_json(test, result)))
    }
}

fn test_json<'a>(test: &'a TestReport, result: &'a TestResult) -> TestJson<'a> {
    let usage = result.usage.unwrap_or_default();
    TestJson {
        name: Cow::from(&test.name),
        verdict: result.verdict,
        score: Number(result.score),
        cpu_ms: milliseconds(usage.cpu),
        wall_ms: milliseconds(usage.wall),
        memory_kib: usage.memory.kib(),
        message: Cow::from(&result.message),
        near_limit: result.is_near_limit,
        sample: test.is_sample,
        lacks_answer: result.lacks_answer,
        doubted: result.is_doubted,
        unsure: result.unsure.as_deref().map(Into::into),
        points: result.points.map(Number),
        evidence: result.evidence.as_ref().map(Cow::Borrowed),
    }
}
