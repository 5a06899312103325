//! The JSON of the Competitive Companion browser extension.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Imported;
use crate::paths;
use crate::units::Limit;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompanionTask {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds and MB. Sites that state none give `null` or 0.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<CompanionSample>,
    input: Option<CompanionStream>,
    output: Option<CompanionStream>,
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

pub fn parse(json: &[u8]) -> Result<Imported> {
    let task: CompanionTask = serde_json::from_slice(json).context("not a problem from Competitive Companion")?;
    let time_limit = limit(task.time_limit, "ms")?;
    let has_patterned_input = task.input.as_ref().is_some_and(|input| input.kind == "regex");
    let lacks = [
        (task.interactive, "an interactor"),
        (has_patterned_input, "the name of its input file"),
        (time_limit.is_none(), "a time limit"),
    ];
    Ok(Imported {
        number: super::page::number_in(&task.url).filter(|_| task.url.contains("acmicpc.net")),
        title: task.name.split_whitespace().collect::<Vec<_>>().join(" "),
        time_limit,
        memory_limit: limit(task.memory_limit, "MB")?,
        input_file: file_name(task.input)?,
        output_file: file_name(task.output)?,
        statement: if task.url.is_empty() { String::new() } else { format!("The statement is at <{}>.\n", task.url) },
        samples: task.tests.into_iter().map(|sample| (sample.input, sample.output)).collect(),
        subtask_points: Vec::new(),
        lacks: lacks.into_iter().filter(|(is_lacking, _)| *is_lacking).map(|(_, what)| what).collect(),
    })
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
