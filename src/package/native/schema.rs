//! The keys of `problem.toml`. Values that may turn out wrong keep their place in the file.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::config::Words;
use crate::model::{Dialect, Spacing, Verdict};
use crate::units::{Bytes, Limit, Scalar, Time};

pub type SpannedText = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProblemToml {
    #[serde(rename = "format")]
    _format: u32,
    pub title: String,
    pub aliases: Vec<Scalar>,
    pub warning: Option<String>,
    pub time_limit: Option<Limit<Time>>,
    pub memory_limit: Option<Limit<Bytes>>,
    pub output_limit: Option<Limit<Bytes>>,
    pub compare: Spacing,
    pub tolerance: Option<Spanned<f64>>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub allow_processes: bool,
    pub reference: Option<SpannedText>,
    pub validator: Option<SpannedText>,
    pub checker: Option<JuryTable>,
    pub interactor: Option<JuryTable>,
    pub grader: BTreeMap<SpannedText, GraderTable>,
    pub generator: Vec<GeneratorTable>,
    pub subtask: Vec<SubtaskTable>,
    pub expect: BTreeMap<SpannedText, ExpectTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JuryTable {
    pub source: SpannedText,
    #[serde(default)]
    pub protocol: Dialect,
    pub scale: Option<Spanned<f64>>,
    pub passes: Option<Spanned<u32>>,
    pub processes: Option<Spanned<usize>>,
    pub fifos: Option<Spanned<bool>>,
    #[serde(default)]
    pub arguments: Words,
    pub time_limit: Option<Limit<Time>>,
    pub memory_limit: Option<Limit<Bytes>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GraderTable {
    pub files: Vec<SpannedText>,
    pub submission: Option<String>,
    #[serde(default)]
    pub flags: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GeneratorTable {
    pub source: SpannedText,
    #[serde(default)]
    pub sizes: Vec<Words>,
    #[serde(default)]
    pub tests: BTreeMap<SpannedText, Words>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SubtaskTable {
    pub name: Option<Spanned<Scalar>>,
    pub points: Spanned<f64>,
    pub tests: Option<Vec<SpannedText>>,
    #[serde(default)]
    pub requires: Vec<Spanned<Scalar>>,
    #[serde(default)]
    pub scoring: SubtaskScoring,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SubtaskScoring {
    #[default]
    Min,
    Sum,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectTable {
    pub score: Option<f64>,
    pub verdict: Option<Verdict>,
}
