//! What `verify` finds.

use judge_base::units::Time;
use judge_model::{Basis, Report};
use serde::{Deserialize, Serialize};

use super::agreement::{Agreement, VerdictPair};
use super::finding::Finding;

/// What `verify` found about one problem. This is also its JSON, which `judge report` reads back.
#[derive(Default, Serialize, Deserialize)]
pub struct Verification {
    pub problem: String,
    /// Older stored results have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    /// How many inputs the validators saw. `None` if there are no validators.
    pub validated: Option<usize>,
    /// The inputs that a validator rejected, and the self-tests that failed.
    pub invalid: Vec<Finding>,
    /// What could not be checked.
    pub errors: Vec<String>,
    /// What looks like a mistake, but may be intended.
    #[serde(default)]
    pub warnings: Vec<Finding>,
    #[serde(default, rename = "caught")]
    pub catches: Vec<Catch>,
    pub timing: Option<Timing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<ReferenceCoverage>,
    /// The submissions whose verdict on a site is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recorded: Vec<VerdictPair>,
    /// The problem could not even be prepared, so there is nothing here but the error.
    #[serde(skip)]
    pub is_broken: bool,
    /// The JSON has the reports of all problems in one list.
    #[serde(skip)]
    pub solutions: Vec<Report>,
}

/// The scoring tests that one wrong solution fails.
#[derive(Serialize, Deserialize)]
pub struct Catch {
    pub submission: String,
    pub tests: Vec<String>,
    /// False if the solution was too slow to be run on every test.
    #[serde(rename = "complete")]
    pub is_complete: bool,
    /// Each subtask in which it fails only one test, with that test.
    pub by_one_test: Vec<(String, String)>,
}

/// What the tests leave out of the reference.
#[derive(Serialize, Deserialize)]
pub struct ReferenceCoverage {
    pub unreached: Vec<Unreached>,
    /// How many tests were too large or too slow to be followed to their end. They may reach more.
    pub unfollowed: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Unreached {
    pub file: String,
    pub line: usize,
    pub source: String,
    /// Tests reach the line, but not one of its branches.
    #[serde(rename = "branch")]
    pub is_branch: bool,
    /// A valid input that does, if the search found one.
    pub input_file: Option<String>,
}

/// What the solutions' times say about the time limit.
#[derive(Serialize, Deserialize)]
pub struct Timing {
    #[serde(rename = "limit_ms")]
    pub limit: Time,
    pub slowest_right: TimedRun,
    pub fastest_too_slow: Option<TimedRun>,
    /// `None` if the two runs are too close for any limit to be safe.
    #[serde(rename = "suggested_ms")]
    pub suggested: Option<Time>,
    /// Whether the present limit leaves room on both sides.
    #[serde(rename = "limit_safe")]
    pub is_limit_safe: bool,
}

#[derive(Serialize, Deserialize)]
pub struct TimedRun {
    pub submission: String,
    pub test: String,
    #[serde(rename = "cpu_ms")]
    pub time: Time,
    /// The run was stopped, so its real time is longer.
    #[serde(rename = "stopped")]
    pub was_stopped: bool,
}

impl Verification {
    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty() || self.solutions.iter().any(Report::has_judge_error)
    }

    pub fn has_mismatch(&self) -> bool {
        !self.invalid.is_empty() || !self.solutions.iter().all(is_as_declared)
    }
}

pub(super) fn agreement(all: &[Verification]) -> Option<Agreement> {
    Agreement::of(all.iter().flat_map(|verification| &verification.recorded))
}

pub(super) fn is_as_declared(report: &Report) -> bool {
    report.follow_up.unmet.as_ref().is_none_or(Vec::is_empty)
}
