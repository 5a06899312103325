//! Whose work a submission is, and what a teacher should know of how it was handed in.

use judge_base::paths;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{Flag, Verdict};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Student {
    pub name: String,
    /// The work was a folder with a program for each problem, as in `STUDENT/PROBLEM.ext`.
    pub is_on_scoreboard: bool,
}

/// What `grade` adds to a report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HandIn {
    /// The number that a course site gave the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(rename = "late")]
    pub is_late: bool,
    /// A course site has made up the submission's name, so tables show the student's name instead.
    #[serde(rename = "download")]
    pub is_from_download: bool,
    #[serde(rename = "check")]
    pub flags: Vec<Flag>,
    /// One of the flags says why the work was not judged.
    #[serde(rename = "refused", skip_serializing_if = "std::ops::Not::not")]
    pub is_refused: bool,
    /// The student's other programs for this problem, which do not count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Uncounted>,
    /// The problem or the work has changed since this result, so it gives no mark.
    #[serde(rename = "stale", skip_serializing_if = "std::ops::Not::not")]
    pub is_stale: bool,
    /// The work's position in the whole class, so that shards merge in order.
    pub place: usize,
}

/// A program or a file, by its name, and why it does not count. It is stored as its text.
#[derive(Clone, Debug, Error, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum Uncounted {
    /// Another program did at least as well.
    #[error("{0} ({1})")]
    Outranked(String, Verdict),
    #[error("{0} (earlier)")]
    Earlier(String),
    #[error("{0} (uploaded again)")]
    UploadedAgain(String),
    #[error("{0} (not judged)")]
    NotJudged(String),
    /// The program compiles only without it.
    #[error("{0} (not needed)")]
    NotNeeded(String),
    /// Read back from a stored report.
    #[error("{0}")]
    Worded(String),
}

impl From<Uncounted> for String {
    fn from(uncounted: Uncounted) -> Self {
        uncounted.to_string()
    }
}

impl From<String> for Uncounted {
    fn from(text: String) -> Self {
        Self::Worded(text)
    }
}

/// A file that a program was built from.
#[derive(Clone, Debug)]
pub struct JudgedFile {
    pub name: String,
    /// `None` if it is long, or may be somebody else's.
    pub text: Option<String>,
}

impl HandIn {
    /// What does not count, in one line.
    pub fn others_listed(&self) -> String {
        Vec::from_iter(self.others.iter().map(ToString::to_string)).join(", ")
    }

    /// Adds a flag, unless it is there already.
    pub fn flag(&mut self, flag: Flag) {
        if !self.flags.contains(&flag) {
            self.flags.push(flag);
        }
    }

    /// Flags why the work was not judged.
    pub fn flag_refusal(&mut self, reason: Flag) {
        self.flag(reason);
        self.is_refused = true;
    }
}

impl Student {
    /// One who is known only by the name of a submission.
    pub fn called_after(submission: &str) -> Self {
        Self { name: paths::stem(submission.as_ref()), is_on_scoreboard: false }
    }
}
