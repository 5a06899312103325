//! A problem's folder in testcase.ac's layout, where the name of each file tells its role.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::paths;
use judge_engine::config::Config;
use judge_problems::package::yaml;
use judge_storage::encoding;
use serde::Deserialize;

const METADATA: &str = "metadata.yaml";

#[derive(Default)]
pub struct CuratedFolder {
    pub path: PathBuf,
    pub solutions: Vec<PathBuf>,
    pub generators: Vec<PathBuf>,
    pub single_generators: Vec<PathBuf>,
    pub inputs: Vec<PathBuf>,
    /// Inputs and their answers.
    pub samples: Vec<(PathBuf, PathBuf)>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    metadata: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CuratedMetadata {
    pub title: Option<String>,
    pub time_limit_ms: Option<u32>,
    pub memory_limit_mb: Option<u32>,
    pub is_special_judge: bool,
    pub output_only: bool,
    /// The language of each file whose extension does not tell it.
    codes: BTreeMap<String, String>,
}

impl CuratedFolder {
    /// Takes the files that have a role out of `files`. `None` for an ordinary folder, where a `checker.cpp` may be anything.
    pub fn take(config: &Config, folder: &Path, files: &mut Vec<PathBuf>) -> Option<Self> {
        let is_in_layout = folder.ancestors().nth(2).is_some_and(|above| above.ends_with("testcase"));
        let is_sign = |name: String| name == METADATA || name.starts_with("correct_");
        if !is_in_layout && !files.iter().map(|file| paths::name(file)).any(is_sign) {
            return None;
        }
        let (mut own, all) = (Self { path: folder.into(), ..Self::default() }, std::mem::take(files));
        for file in all.iter().cloned() {
            let (name, is_source) = (paths::name(&file), config.language_of(&file).is_some());
            match name.as_str() {
                METADATA => own.metadata = Some(file),
                "validator.cpp" => own.validator = Some(file),
                "checker.cpp" => own.checker = Some(file),
                _ if is_source && name.starts_with("correct") => own.solutions.push(file),
                _ if is_source && name.starts_with("generator") => own.generators.push(file),
                _ if is_source && name.starts_with("singlegen") => own.single_generators.push(file),
                _ if !is_source && !name.contains(".out") && (name.starts_with("testcase") || name.contains(".in")) => {
                    let answer = folder.join(name.replacen(".in", ".out", 1));
                    if name.starts_with("sample") && all.contains(&answer) {
                        own.samples.push((file.clone(), answer));
                    }
                    own.inputs.push(file);
                }
                _ => files.push(file),
            }
        }
        (files.len() < all.len()).then_some(own)
    }

    pub fn metadata(&self) -> Result<CuratedMetadata> {
        self.metadata.as_deref().map_or_else(|| Ok(CuratedMetadata::default()), yaml::read)
    }

    /// The clone that it is a part of, which lies above the collection if the user has named `testcase` itself.
    pub fn clone_root(&self) -> Option<&Path> {
        self.path.ancestors().find(|folder| folder.ends_with("testcase"))?.parent()
    }

    /// The folder of `testlib.h`, unless a link leads to it.
    pub fn testlib(&self, collection: &Path) -> Option<PathBuf> {
        let above = self.path.ancestors().take_while(|folder| folder.starts_with(collection)).chain(self.clone_root());
        let mut headers =
            above.flat_map(|folder| ["testlib.h", "third_party/testlib/testlib.h"].map(|end| folder.join(end)));
        let header = headers.find(|header| header.canonicalize().is_ok_and(|real| real == *header))?;
        Some(paths::folder_of(&header).into())
    }
}

impl CuratedMetadata {
    /// Our name for the language that it gives a file.
    pub fn language(&self, file: &Path) -> Option<String> {
        let language = match self.codes.get(&paths::name(file))?.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "nodejs" => "javascript",
            "golang" => "go",
            same => same,
        };
        Some(language.into())
    }
}

/// The `// CHECK:` remarks, with which a validator's author marks a rule that the statement does not give.
pub fn guesses(validator: &Path) -> Result<Vec<String>> {
    let (mut remarks, mut is_open) = (Vec::<String>::new(), false);
    for line in encoding::read(validator)?.lines().map(str::trim) {
        let start = line.split_once("//").and_then(|(_, comment)| comment.split_once("CHECK"));
        match (start, line.strip_prefix("//").map(str::trim), remarks.last_mut()) {
            (Some((_, remark)), ..) => {
                remarks.push(remark.trim_start_matches([':', ' ']).into());
                is_open = true;
            }
            (None, Some(more), Some(remark)) if is_open && !more.is_empty() => {
                *remark = format!("{remark} {more}").trim_start().into();
            }
            _ => is_open = false,
        }
    }
    Ok(remarks)
}
