//! What an import warns of.

use std::path::PathBuf;

use judge_base::{paths, text};
use judge_model::{Lack, SampleDoubt};
use thiserror::Error;

/// Something that the import had to guess or leave out. It is said once, and not stored.
#[derive(Debug, Error)]
pub enum ImportNote {
    #[error("its number is taken to be {0}, by the file's name")]
    NumberFromFileName(String),
    #[error("the page is cut short, so samples may be missing")]
    PageCutShort,
    #[error("its other languages are left out: {0}")]
    TranslationsLeftOut(anyhow::Error),
    /// With the first line of its input.
    #[error("the sample that starts with `{0}` has no output in this text, and is left out")]
    SampleWithoutOutput(String),
    /// The lines after a sample's answer were taken for its explanation, which starts with these words.
    #[error("the answer of sample {sample} is taken to end before `{explanation}…`, which reads as an explanation")]
    AnswerCut { sample: usize, explanation: String },
    #[error("pasting may have changed an answer's lines, so outputs are compared without theirs")]
    ComparesTokens,
    /// With the sample's number.
    #[error("pasting had flattened sample {0}, and its line breaks are put back")]
    LinesRestored(usize),
    #[error("{0}")]
    OtherSamples(SampleConflict),
    #[error("its subtasks are left out, so all tests count as one; add [[subtask]] to problem.toml")]
    SubtasksLeftOut,
    /// With the base and the exponent of each.
    #[error("pasting flattens powers, so {}; check that in statement.md, and delete each `(pasted as …)`", powers(.0, "is read as"))]
    PowersRestored(Vec<(u32, u32)>),
    #[error("pasting flattens powers, so {}; check that in statement.md, and delete any `(pasted, may be …)`", powers(.0, "may be"))]
    PowersSuspected(Vec<(u32, u32)>),
}

fn powers(all: &[(u32, u32)], verb: &str) -> String {
    Vec::from_iter(all.iter().map(|(base, exponent)| format!("{base}{exponent} {verb} {base}^{exponent}")))
        .join(", and ")
}

impl ImportNote {
    pub fn is_about_samples(&self) -> bool {
        matches!(
            self,
            Self::SampleWithoutOutput(_) | Self::AnswerCut { .. } | Self::ComparesTokens | Self::LinesRestored(_)
        )
    }

    pub fn sample_without_output(input: &str) -> Self {
        Self::SampleWithoutOutput(text::first_line(input))
    }
}

/// A file has a problem that is in the workspace already, with other samples.
#[derive(Debug, Error)]
#[error("{}: not imported, since {} exists with other samples", paths::shown(.file), paths::shown(.folder))]
pub struct SampleConflict {
    pub file: PathBuf,
    pub folder: PathBuf,
}

/// What the user must supply or correct before a failure counts. Each run warns of it too.
#[derive(Debug, Error)]
#[error("{}", self.sentences().join(". Also, "))]
pub struct Unfinished {
    pub lacks: Vec<Lack>,
    /// Each with the sample's file.
    pub doubts: Vec<(PathBuf, SampleDoubt)>,
}

impl Unfinished {
    fn sentences(&self) -> Vec<String> {
        let advice = self.doubts.iter().map(|(file, doubt)| doubt.advice(file));
        Lack::warning(&self.lacks).into_iter().chain(advice).collect()
    }
}
