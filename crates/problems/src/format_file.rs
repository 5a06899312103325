//! Reads an `input.format` from its file.

use std::path::Path;

use anyhow::Result;
use judge_base::{caps, paths};
use judge_format::InputFormat;
use judge_model::{Problem, Program, Validator};
use judge_storage::{encoding, files};

pub fn read_text(path: &Path) -> Result<String> {
    encoding::read_from(files::open(path)?, &paths::shown(path), caps::FORMAT_SIZE)
}

pub fn read(path: &Path) -> Result<InputFormat> {
    InputFormat::parse(&read_text(path)?, &paths::shown(path))
}

/// The programs that the format's `checked by` rules name.
pub fn rule_programs(problem: &Problem, format: &InputFormat) -> Vec<Validator> {
    format.programs.iter().map(|name| Validator::new(Program::jury(problem.root.join(name)), Vec::new())).collect()
}
