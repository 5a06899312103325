//! The keys of a stored report. A new key must be optional, so that older reports still open.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::number::Number;
use crate::{Basis, Doubt, Evidence, Explanation, GeneratedFailure, HandIn, Sandbox, UnsureFailure, Verdict, Worth};

/// The version of every JSON document that the judge prints.
pub const SCHEMA: u32 = 1;

/// `Tests` is a type of its own, so that very many tests can be written one at a time.
#[derive(Serialize, Deserialize)]
pub struct ReportJson<'a, Tests> {
    pub schema: u32,
    /// Empty for a file that belongs to no problem.
    pub problem: Cow<'a, str>,
    pub submission: Cow<'a, str>,
    pub language: Cow<'a, str>,
    pub verdict: Verdict,
    pub score: Number,
    pub max_score: Number,
    pub message: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub warnings: Cow<'a, str>,
    pub subtasks: Vec<SubtaskJson<'a>>,
    pub tests: Tests,
    pub time_limit_ms: Number,
    pub memory_limit_kib: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stated_limits: Option<LimitsJson>,
    pub partial: bool,
    pub notes: Cow<'a, [String]>,
    pub sandbox: SandboxJson,
    pub title: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namesake: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem_version: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judged_at: Option<Timestamp>,
    pub basis: Option<Basis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worth: Option<Cow<'a, Box<Worth>>>,
    pub test_count: Option<usize>,
    pub deciding_test: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand_in: Option<HandInJson<'a>>,
    #[serde(default)]
    pub files: Vec<Cow<'a, str>>,
    /// The text of each of those.
    #[serde(default)]
    pub sources: Vec<Option<Cow<'a, str>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_digest: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Cow<'a, Explanation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generated_failure: Option<Cow<'a, GeneratedFailure>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unmet: Option<Cow<'a, [String]>>,
}

#[derive(Serialize, Deserialize)]
pub struct HandInJson<'a> {
    pub on_scoreboard: bool,
    #[serde(flatten)]
    pub own: Cow<'a, HandIn>,
}

#[derive(Serialize, Deserialize)]
pub struct SubtaskJson<'a> {
    pub name: Cow<'a, str>,
    pub points: Number,
    pub score: Number,
    pub verdict: Verdict,
    pub tests: Vec<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    pub blocked_by: Cow<'a, [String]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsure: bool,
}

#[derive(Serialize, Deserialize)]
pub struct TestJson<'a> {
    pub name: Cow<'a, str>,
    pub verdict: Verdict,
    pub score: Number,
    /// All three are 0 for a test that did not run.
    pub cpu_ms: Number,
    pub wall_ms: Number,
    pub memory_kib: u64,
    pub message: Cow<'a, str>,
    pub near_limit: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_answer: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsure: Option<UnsureJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Cow<'a, Box<Evidence>>>,
}

#[derive(Serialize, Deserialize)]
pub struct UnsureJson {
    verdict: Verdict,
    doubts: Vec<DoubtJson>,
}

#[derive(Serialize, Deserialize)]
struct DoubtJson {
    #[serde(flatten)]
    doubt: Doubt,
    text: String,
}

impl From<&UnsureFailure> for UnsureJson {
    fn from(UnsureFailure { verdict, doubts, .. }: &UnsureFailure) -> Self {
        let doubts = doubts.iter().map(|doubt| DoubtJson { doubt: doubt.clone(), text: doubt.to_string() });
        Self { verdict: *verdict, doubts: doubts.collect() }
    }
}

impl From<UnsureJson> for UnsureFailure {
    fn from(UnsureJson { verdict, doubts }: UnsureJson) -> Self {
        Self { verdict, doubts: doubts.into_iter().map(|json| json.doubt).collect(), output: None }
    }
}

#[derive(Serialize, Deserialize)]
pub struct LimitsJson {
    pub time_limit_ms: Number,
    pub memory_limit_kib: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SandboxJson {
    confined: bool,
    #[serde(flatten)]
    pub guards: Sandbox,
}

impl From<Sandbox> for SandboxJson {
    fn from(guards: Sandbox) -> Self {
        Self { confined: guards.gap().is_none(), guards }
    }
}
