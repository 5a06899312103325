//! The JSON of the Competitive Companion browser extension.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use judge_base::units::Limit;
use judge_base::{paths, text};
use judge_model::Lack;
use judge_problems::package::boj::extras;
use judge_statement::{Inline, Statement, TextBlock};
use regex::Regex;
use serde::Deserialize;

use super::imported::Imported;
use super::page::split_title;
use super::{boj, judging};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompanionTask {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    group: String,
    batch: Option<CompanionBatch>,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds and MB. Sites that state none give `null` or 0.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<CompanionSample>,
    input: Option<CompanionStream>,
    output: Option<CompanionStream>,
}

/// The problems that one click has sent.
#[derive(Deserialize)]
struct CompanionBatch {
    id: String,
    size: usize,
}

#[derive(Deserialize)]
struct CompanionSample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompanionStream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// One problem, or a list of them.
pub fn parse(json: &[u8]) -> Result<Vec<Imported>> {
    let is_list = json.trim_ascii_start().starts_with(b"[");
    let tasks =
        if is_list { serde_json::from_slice(json) } else { serde_json::from_slice(json).map(|task| vec![task]) };
    tasks.context("not a problem from Competitive Companion")?.into_iter().map(problem).collect()
}

fn problem(task: CompanionTask) -> Result<Imported> {
    let (time_limit, memory_limit) = (limit(task.time_limit, "ms")?, limit(task.memory_limit, "MB")?);
    let is_on_boj = task.url.contains("acmicpc.net");
    // A problem of a contest there is at /contest/problem/500/2, which has no number of its own.
    let number = boj::number_in(&task.url).filter(|_| is_on_boj && !task.url.contains("/contest/"));
    let has_patterned_input = task.input.as_ref().is_some_and(|input| input.kind == "regex");
    // The extension does not tell of an allowed error, but an answer with so many decimals rarely comes without one.
    let lacks = [
        (task.tests.iter().any(|sample| judging::has_real_number(&sample.output, 4)), Lack::Tolerance),
        (task.interactive, Lack::Interactor),
        (has_patterned_input, Lack::InputFile),
        (time_limit.is_none(), Lack::TimeLimit),
    ];
    Ok(Imported {
        number,
        is_from_boj: is_on_boj,
        is_sent: true,
        group: group(&task),
        letter: letter(&task),
        is_in_batch: task.batch.is_some_and(|batch| batch.size > 1),
        language_limits: if is_on_boj { extras(time_limit, memory_limit) } else { BTreeMap::new() },
        title: task.name.split_whitespace().collect::<Vec<_>>().join(" "),
        time_limit,
        memory_limit,
        input_file: file_name(task.input)?,
        output_file: file_name(task.output)?,
        statement: if task.url.is_empty() { Statement::default() } else { link_to_statement(&task.url) },
        samples: task.tests.into_iter().map(|sample| (sample.input, sample.output)).collect(),
        lacks: lacks.into_iter().filter(|(is_lacking, _)| *is_lacking).map(|(_, what)| what).collect(),
        url: Some(task.url).filter(|url| !url.is_empty()),
        ..Imported::default()
    })
}

/// The extension does not send the statement.
pub fn link_to_statement(url: &str) -> Statement {
    let text = |text: &str| Inline::Text(text.into());
    let sentence = vec![text("The statement is at "), Inline::Link(url.into(), vec![text(url)]), text(".")];
    Statement { blocks: vec![TextBlock::Paragraph(sentence)] }
}

/// The extension sends `Site - Contest`, or only the site if it finds no contest's name.
fn group(task: &CompanionTask) -> Option<String> {
    let group = task.group.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(match (group.split_once(" - "), &task.batch) {
        (Some((site, contest)), _) if contest.contains(site) => contest.into(),
        // Without a contest's name, the batch's ID keeps two contests of one site apart.
        (None, Some(CompanionBatch { id, size: 2.. })) => format!("{group} {}", text::slug(id, 8)).trim().into(),
        _ => group,
    })
    .filter(|group| group.contains(char::is_alphanumeric))
}

/// From a name such as `A. Sum` or `Problem C1 - Sum`, or else from the end of the address.
fn letter(task: &CompanionTask) -> Option<String> {
    static IN_ADDRESS: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"/([A-Z][0-9]?)/?(?:\?|$)"));
    split_title(task.name.trim()).0.map(String::from).or_else(|| Some(IN_ADDRESS.captures(&task.url)?[1].into()))
}

fn limit<T>(value: Option<f64>, unit: &str) -> Result<Option<T>>
where
    Limit<T>: std::str::FromStr<Err = String>,
{
    let parsed =
        value.filter(|&value| value != 0.0).map(|value| format!("{value}{unit}").parse::<Limit<T>>()).transpose();
    Ok(parsed.map_err(anyhow::Error::msg)?.map(|limit| limit.0))
}

fn file_name(stream: Option<CompanionStream>) -> Result<Option<String>> {
    let Some(name) = stream.filter(|stream| stream.kind == "file").and_then(|stream| stream.file_name) else {
        return Ok(None);
    };
    ensure!(paths::stays_inside(name.as_ref()), "`{name}` is not a file name within a solution's folder");
    Ok(Some(name))
}
