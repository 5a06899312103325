//! A folder of many problems: a backup of the site, what BaekjoonHub has uploaded, or saved pages.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Imported, SavedSubmission, hub, pasted, recorded};
use crate::config::Config;
use crate::paths::At;
use crate::{encoding, files, paths, text};

/// How much of a text file is read to tell whether it is a problem.
const GLANCE: u64 = 64 << 10;

/// What one file has turned out to hold.
#[derive(Default)]
pub struct FileContents {
    pub problems: Vec<Imported>,
    pub submissions: Vec<SavedSubmission>,
    /// How many submissions it lists whose source is missing.
    pub sourceless: usize,
    pub error: Option<String>,
    /// It is BaekjoonHub's README of a problem on another site.
    pub is_foreign: bool,
}

pub struct BackupFolder<'a> {
    config: &'a Config,
    /// The files that may hold a problem or submissions.
    pub candidates: Vec<PathBuf>,
    /// The files that may be a submission's source, by their path without the extension.
    sources: HashMap<PathBuf, PathBuf>,
}

fn is_page(path: &Path) -> bool {
    ["html", "htm"].contains(&&*paths::extension(path).to_lowercase())
}

impl<'a> BackupFolder<'a> {
    pub fn open(config: &'a Config, folder: &Path) -> Result<Self> {
        let mut candidates = files::descendants(folder)?;
        let sources = candidates.iter().filter(|path| paths::extension(path) != "json");
        let sources = sources.map(|path| (path.with_extension(""), path.clone())).collect();
        // A browser keeps a page's frames and scripts in such a folder.
        let is_asset = |path: &Path| paths::below(folder, path).contains("_files/");
        candidates.retain(|path| {
            (is_page(path) || ["md", "txt", "json"].contains(&&*paths::extension(path))) && !is_asset(path)
        });
        // Of two forms of a problem that seem as full, the saved page is the more exact.
        candidates.sort_by_key(|path| !is_page(path));
        Ok(Self { config, candidates, sources })
    }

    /// An error costs only this file.
    pub fn contents(&self, path: &Path) -> FileContents {
        let contents =
            if recorded::is_record(path) { self.read_records(path) } else { read_problems(self.config, path) };
        contents.unwrap_or_else(|error| FileContents { error: Some(format!("{error:#}")), ..FileContents::default() })
    }

    fn read_records(&self, path: &Path) -> Result<FileContents> {
        let listed = recorded::read(path, &self.sources)?;
        let sourceless = listed.iter().filter(|submission| submission.is_none()).count();
        Ok(FileContents { submissions: listed.into_iter().flatten().collect(), sourceless, ..FileContents::default() })
    }
}

fn read_problems(config: &Config, path: &Path) -> Result<FileContents> {
    let mut contents = FileContents::default();
    if !is_page(path) {
        let start = text::from_bytes(&files::head(encoding::decoded(files::open(path)?), GLANCE).at(path)?);
        let is_problem = match &*paths::extension(path) {
            "json" => ["\"timeLimit\"", "\"tests\""].iter().all(|key| start.contains(key)),
            _ => hub::is_readme(&start) || (!start.contains("[문제 링크]") && pasted::has_samples(&start)),
        };
        if !is_problem {
            return Ok(FileContents {
                is_foreign: path.ends_with("README.md") && start.contains("[문제 링크]"),
                ..contents
            });
        }
    }
    let text = encoding::read(path)?;
    contents.problems = super::parse(&text, &paths::stem(path)).at(path)?;
    contents.problems.iter_mut().for_each(|problem| problem.find_pictures(path));
    if let [Imported { number: Some(number), samples, .. }] = &mut contents.problems[..]
        && hub::is_readme(&text)
    {
        *samples = samples_beside(path)?;
        contents.submissions = recorded::beside_readme(config, path, &text, number)?;
    }
    Ok(contents)
}

/// Newer versions of BaekjoonHub can save the samples, as `input.txt` or as `input1.txt` and on.
fn samples_beside(readme: &Path) -> Result<Vec<(String, String)>> {
    let pair = |suffix: String| ["input", "output"].map(|word| readme.with_file_name(format!("{word}{suffix}.txt")));
    let is_there = |files: &[PathBuf; 2]| files.iter().all(|file| file.is_file());
    let numbered = (1..).map(|number: u32| pair(number.to_string())).take_while(is_there);
    let pairs = Some(pair(String::new())).filter(is_there).into_iter().chain(numbered);
    pairs.map(|[input, answer]| Ok((encoding::read(&input)?, encoding::read(&answer)?))).collect()
}
