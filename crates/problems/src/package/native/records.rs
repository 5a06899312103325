//! `submissions.toml`: what a site said of the submissions that an import has brought.

use std::path::Path;

use anyhow::Result;
use judge_base::paths;
use judge_engine::config::Config;
use judge_model::{Declarations, Expectation, Problem, Program, Solution, Unchecked, Verdict};
use judge_storage::document::Document;
use serde::{Deserialize, Serialize};

pub const RECORDS_FILE: &str = "submissions.toml";
/// The site's full marks for a problem that has no subtasks.
const USUAL_MARKS: f64 = 100.0;

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SubmissionRecords {
    pub submission: Vec<SubmissionRecord>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SubmissionRecord {
    /// Its name in `solutions/NAME/`.
    pub file: String,
    /// `None` for a language that the judge does not have.
    pub language: Option<String>,
    /// A problem with subtasks gives a score in place of a verdict.
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    /// In the site's own words.
    pub result: Option<String>,
    pub time_ms: Option<u64>,
    pub memory_kib: Option<u64>,
    pub submitted: Option<String>,
}

impl SubmissionRecord {
    /// The score that the site gave a right solution.
    pub fn full_marks(problem: &Problem) -> f64 {
        Some(problem.scoring.max_score()).filter(|marks| marks.is_finite()).unwrap_or(USUAL_MARKS)
    }

    /// What the site said, with `PC` for any score below full marks.
    fn site_verdict(&self, full_marks: f64) -> Option<Verdict> {
        self.verdict.or(self.score.map(|score| if score >= full_marks { Verdict::Ac } else { Verdict::Pc }))
    }
}

fn expectation(site_verdict: Verdict) -> Expectation {
    match site_verdict {
        Verdict::Pc => Expectation::Rejection([&Verdict::FAULTS[..], &[Verdict::Pc]].concat()),
        fault if Verdict::FAULTS.contains(&fault) => Expectation::Rejection(vec![fault]),
        other => Expectation::Verdict(vec![other]),
    }
}

impl SubmissionRecords {
    /// Empty if the problem in this folder has no such file.
    pub fn read(problem: &Path) -> Result<Self> {
        let path = problem.join(RECORDS_FILE);
        if path.exists() { Document::read(&path)?.parse() } else { Ok(Self::default()) }
    }
}

/// Adds each recorded submission that is still in `folder` as a solution, which is expected to earn what it did then.
pub fn add_solutions(config: &Config, problem: &mut Problem, folder: &Path) -> Result<()> {
    let full_marks = SubmissionRecord::full_marks(problem);
    let Declarations { solutions, recorded, unchecked, .. } = &mut problem.declared;
    for record in SubmissionRecords::read(&problem.root)?.submission {
        let (path, file) = (folder.join(&record.file), record.file.clone());
        let has_known_language = record.language.as_ref().is_some_and(|name| config.language(name).is_ok());
        if !paths::stays_inside(file.as_ref()) || !path.exists() {
            unchecked.push(Unchecked::RecordWithoutSource { file });
        } else if !has_known_language {
            unchecked.push(Unchecked::RecordInUnknownLanguage { file });
        } else if let Some(verdict) = record.site_verdict(full_marks) {
            let index = solutions.iter().position(|known| *known.program.path() == path).unwrap_or_else(|| {
                let program = Program { paths: vec![path], language: record.language, ..Program::default() };
                solutions.push(Solution { program, expectations: vec![expectation(verdict)] });
                solutions.len() - 1
            });
            recorded.insert(index, verdict);
        } else {
            unchecked.push(Unchecked::RecordWithoutVerdict { file });
        }
    }
    Ok(())
}
