//! The submissions that a backup holds, with what the site said of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::paths::{self, At};
use judge_base::text;
use judge_engine::config::Config;
use judge_model::Verdict;
use judge_problems::package::SubmissionRecord;
use judge_storage::{encoding, files};
use serde::Deserialize;
use serde_json::Value;

use super::{boj, hub};

/// How the site's results start. It has a result of its own for wrong spacing, which is WA here.
const RESULTS: [(&str, Verdict); 8] = [
    ("맞았습니다", Verdict::Ac),
    ("틀렸습니다", Verdict::Wa),
    ("출력 형식", Verdict::Wa),
    ("시간 초과", Verdict::Tle),
    ("메모리 초과", Verdict::Mle),
    ("출력 초과", Verdict::Ole),
    ("런타임 에러", Verdict::Re),
    ("컴파일 에러", Verdict::Ce),
];

pub struct SavedSubmission {
    /// The number of its problem.
    pub number: String,
    pub source: PathBuf,
    pub record: SubmissionRecord,
}

/// A row of the site's list of submissions. One kind of backup has a file for each, and the other a table.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SiteRow {
    submission_id: u64,
    problem_id: u64,
    result: String,
    language: String,
    #[serde(alias = "timeMs")]
    time: Option<u64>,
    #[serde(alias = "memoryKb")]
    memory: Option<u64>,
    submitted_at: Option<String>,
}

#[derive(Deserialize)]
struct SiteTable {
    columns: Vec<SiteColumn>,
    rows: Vec<Vec<Value>>,
}

#[derive(Deserialize)]
struct SiteColumn {
    key: String,
}

/// Whether a file is `submissions/N/ID.json`, or a `submissions.json` beside `sources/`.
pub fn is_record(path: &Path) -> bool {
    let is_number = |name: String| name.parse::<u64>().is_ok();
    let is_row = paths::extension(path) == "json"
        && is_number(paths::stem(path))
        && is_number(paths::name(paths::folder_of(path)));
    is_row || (path.ends_with("submissions.json") && path.with_file_name("sources").is_dir())
}

/// The submissions that such a file lists. `None` stands for one whose source the backup lacks.
pub fn read(path: &Path, sources: &HashMap<PathBuf, PathBuf>) -> Result<Vec<Option<SavedSubmission>>> {
    let (json, is_table) = (encoding::read(path)?, path.ends_with("submissions.json"));
    let rows: Vec<SiteRow> = if is_table {
        let SiteTable { columns, rows } = serde_json::from_str(&json).at(path)?;
        let object =
            |row: Vec<Value>| Value::Object(columns.iter().map(|column| column.key.clone()).zip(row).collect());
        serde_json::from_value(rows.into_iter().map(object).collect()).at(path)?
    } else {
        vec![serde_json::from_str(&json).at(path)?]
    };
    let folder = path.with_file_name(if is_table { "sources" } else { "" });
    let submission =
        |row: SiteRow| sources.get(&folder.join(row.submission_id.to_string())).map(|source| row.with_source(source));
    Ok(rows.into_iter().map(submission).collect())
}

/// What the backup around a source says of it. `None` for a source that is in no backup.
pub fn record_of(source: &Path) -> Option<SubmissionRecord> {
    let places = [source.with_extension("json"), paths::folder_of(source).with_file_name("submissions.json")];
    let file = places.into_iter().find(|file| is_record(file) && file.is_file())?;
    let saved = read(&file, &HashMap::from([(source.with_extension(""), source.to_owned())])).ok()?;
    saved.into_iter().flatten().next().map(|saved| saved.record)
}

impl SiteRow {
    fn with_source(self, source: &Path) -> SavedSubmission {
        let (language, result) = (boj::language(&self.language), self.result.replace('\u{A0}', " "));
        let mut file = paths::name(source);
        // A backup gives this extension to every language that it does not know.
        if paths::extension(source) == "txt" && language.is_none() {
            file = format!("{}.{}", self.submission_id, text::slug(&self.language, 20));
        }
        let score = result.strip_suffix('점').and_then(boj::points);
        let verdict = RESULTS.iter().find(|(start, _)| result.starts_with(start)).map(|&(_, verdict)| verdict);
        let record = SubmissionRecord {
            file,
            language: language.map(String::from),
            verdict,
            score,
            result: Some(result),
            time_ms: self.time,
            memory_kib: self.memory,
            submitted: self.submitted_at.as_deref().and_then(date),
        };
        SavedSubmission { number: self.problem_id.to_string(), source: source.into(), record }
    }
}

/// The solutions beside a README of BaekjoonHub's, which uploads one only when the site has accepted it.
pub fn beside_readme(config: &Config, path: &Path, readme: &str, number: &str) -> Result<Vec<SavedSubmission>> {
    let figures: Vec<u64> = numbers(hub::section(readme, "성능 요약").unwrap_or_default());
    // The extension names both the folder and the solution after the title, which finds one in an unknown language.
    let folder = paths::folder_of(path);
    let is_solution =
        |file: &PathBuf| config.language_of(file).is_some() || paths::name(folder).ends_with(&paths::stem(file));
    let sources = files::children(folder)?.into_iter().filter(|file| file.is_file() && is_solution(file));
    let submission = |source: PathBuf| {
        let record = SubmissionRecord {
            file: paths::name(&source),
            language: config.language_of_lone(&source).map(|language| language.name.clone()),
            verdict: Some(Verdict::Ac),
            memory_kib: figures.first().copied(),
            time_ms: figures.get(1).copied(),
            submitted: hub::section(readme, "제출 일자").and_then(date),
            ..SubmissionRecord::default()
        };
        SavedSubmission { number: number.into(), source, record }
    };
    Ok(sources.map(submission).collect())
}

/// From `2023년 5월 15일 00:05:54`, in the site's own time.
fn date(text: &str) -> Option<String> {
    let [year, month, day, hour, minute, second] = numbers(text)[..] else { return None };
    Some(format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"))
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok()).collect()
}
