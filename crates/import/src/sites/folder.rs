//! A folder of many problems: a backup of BOJ, what BaekjoonHub has uploaded, saved pages, or Hydro packages.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use judge_base::paths::{self, At};
use judge_base::{caps, text};
use judge_engine::config::Config;
use judge_statement::source::picture_type;
use judge_storage::{encoding, files};

use super::imported::Imported;
use super::recorded::{self, SavedSubmission};
use super::{forms, hub, hydro, pasted};

/// How much of a source, or a file of an unknown kind, is read to tell whether it holds a page.
const PEEKED_BYTES: u64 = 64 << 10;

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
    /// The statements of Hydro packages.
    packages: HashSet<PathBuf>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.contains(&&*paths::extension(path).to_lowercase())
}

fn is_page(path: &Path) -> bool {
    has_extension(path, &["html", "htm", "xhtml"])
}

fn has_readable_form(path: &Path) -> bool {
    is_page(path) || has_extension(path, &["md", "markdown", "txt", "json"])
}

impl<'a> BackupFolder<'a> {
    pub fn open(config: &'a Config, folder: &Path) -> Result<Self> {
        let mut candidates = files::descendants(folder)?;
        let sources = candidates.iter().filter(|path| paths::extension(path) != "json");
        let sources = sources.map(|path| (path.with_extension(""), path.clone())).collect();
        let pages: HashSet<PathBuf> =
            candidates.iter().filter(|path| is_page(path)).map(|path| path.with_extension("")).collect();
        // A browser saves the frames and scripts of `a.html` in `a_files/`.
        let is_asset = |path: &Path| {
            let page_of = |folder: &Path| Some(folder.with_file_name(paths::name(folder).strip_suffix("_files")?));
            path.ancestors().filter_map(page_of).any(|page| pages.contains(&page))
        };
        let is_copy_of_page = |path: &Path| !has_readable_form(path) && pages.contains(&path.with_extension(""));
        let settings = candidates.iter().filter(|path| path.ends_with(hydro::SETTINGS_FILE));
        let packages: HashMap<PathBuf, PathBuf> =
            settings.filter_map(|path| Some((path.parent()?.into(), hydro::statement_file(path.parent()?)?))).collect();
        // A package is read as a whole, when its statement's turn comes.
        let is_in_package =
            |path: &Path| path.ancestors().find_map(|folder| packages.get(folder)).is_some_and(|own| own != path);
        candidates.retain(|path| {
            picture_type(path).is_none() && !is_asset(path) && !is_copy_of_page(path) && !is_in_package(path)
        });
        // If a problem comes in two forms, the first is imported. A saved page is the most exact form.
        candidates.sort_by_key(|path| !is_page(path));
        Ok(Self { config, candidates, sources, packages: packages.into_values().collect() })
    }

    /// An error is a part of the result, so that the other files are still imported.
    pub fn contents(&self, path: &Path) -> FileContents {
        let contents = match has_readable_form(path) {
            true if self.packages.contains(path) => hydro::read(self.config, path)
                .map(|problem| FileContents { problems: vec![problem], ..FileContents::default() }),
            true if recorded::is_record(path) => self.read_records(path),
            true => read_problems(self.config, path),
            false => check_holds_no_page(path).map(|()| FileContents::default()),
        };
        contents.unwrap_or_else(|error| FileContents { error: Some(format!("{error:#}")), ..FileContents::default() })
    }

    fn read_records(&self, path: &Path) -> Result<FileContents> {
        let listed = recorded::read(path, &self.sources)?;
        let sourceless = listed.iter().filter(|submission| submission.is_none()).count();
        Ok(FileContents { submissions: listed.into_iter().flatten().collect(), sourceless, ..FileContents::default() })
    }
}

/// The start of a file, read as UTF-8 and, if it is not valid as that, also as the Korean encoding CP949.
fn start_of(path: &Path, most: u64) -> Result<[String; 2]> {
    let bytes = files::head(encoding::decoded(files::open(path)?), most).at(path)?;
    let as_korean = str::from_utf8(&bytes).is_err().then(|| encoding_rs::EUC_KR.decode(&bytes).0.into_owned());
    Ok([text::from_bytes(&bytes), as_korean.unwrap_or_default()])
}

fn looks_like_page(start: &str) -> bool {
    hub::is_readme(start) || start.contains("id=\"problem_title\"") || pasted::looks_like_page(start)
}

/// A file such as `1753.txt` was meant to be a page, so the user is told if it cannot be read as one.
fn is_called_after_problem(path: &Path) -> bool {
    paths::stem(path).parse().is_ok_and(|number: u32| (1000..100_000).contains(&number))
}

fn check_holds_no_page(path: &Path) -> Result<()> {
    forms::check_form(path)?;
    if path.is_file() && start_of(path, PEEKED_BYTES)?.iter().any(|start| looks_like_page(start)) {
        bail!(
            "{}: this seems to hold a page, but a folder's sources and unknown files are not read; import it by name",
            paths::shown(path)
        );
    }
    Ok(())
}

fn read_problems(config: &Config, path: &Path) -> Result<FileContents> {
    let mut contents = FileContents::default();
    if !is_page(path) {
        let starts = start_of(path, caps::CONFIG_SIZE.0)?;
        if starts.iter().any(|start| start.contains("[문제 링크]") && !start.contains("acmicpc.net"))
            && path.ends_with("README.md")
        {
            return Ok(FileContents { is_foreign: true, ..contents });
        }
        let is_problem = |start: &String| match has_extension(path, &["json"]) {
            true => ["\"timeLimit\"", "\"tests\""].iter().all(|key| start.contains(key)),
            false => looks_like_page(start) || start.contains("[문제 링크]") || is_called_after_problem(path),
        };
        if !starts.iter().any(is_problem) {
            return Ok(contents);
        }
    }
    let text = encoding::read(path)?;
    contents.problems = forms::parse(&text, &paths::stem(path)).at(path)?;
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
