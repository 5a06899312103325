//! Problems from web sites: a saved page, or what a browser extension sends.

mod companion;
mod page;
pub mod server;

use std::path::Path;

use anyhow::Result;
pub use companion::parse as parse_companion;
use toml::Value;

use crate::paths::At;
use crate::units::{Bytes, Time};
use crate::workspace::scaffold::Files;
use crate::{encoding, package, paths};

/// A problem as a web site describes it.
#[derive(Default)]
pub struct Imported {
    pub title: String,
    /// Its number there, which becomes its name and its alias.
    pub number: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Bytes>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub statement: String,
    /// Inputs and their answers.
    pub samples: Vec<(String, String)>,
    pub subtask_points: Vec<f64>,
    /// What the site has for it, and we do not: "a checker".
    pub lacks: Vec<&'static str>,
}

/// Reads a saved page, or Competitive Companion's JSON.
pub fn read(path: &Path) -> Result<Imported> {
    let text = encoding::read(path)?;
    if text.trim_start().starts_with(['{', '[']) {
        companion::parse(text.as_bytes())
    } else {
        page::parse(&text, &paths::stem(path))
    }
    .at(path)
}

impl Imported {
    /// A name that is one plain folder, whatever the site sent.
    pub fn name(&self) -> String {
        let source = self.number.as_ref().unwrap_or(&self.title).to_lowercase();
        let words: Vec<&str> = source.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name: String = words.join("-").chars().take(60).collect();
        if name.is_empty() { "problem".into() } else { name.trim_end_matches('-').into() }
    }

    /// What to tell the user whenever the problem is judged.
    pub fn warning(&self) -> Option<String> {
        let lacks = self.lacks.join(" and ");
        (!lacks.is_empty()).then(|| {
            format!("it needs {lacks}, which the import could not bring; until then a right solution may fail")
        })
    }

    pub fn files(&self) -> Files {
        let keys = [
            ("title", Some(self.title.clone().into())),
            ("aliases", self.number.clone().map(|number| vec![number].into())),
            ("warning", self.warning().map(Value::from)),
            ("time_limit", self.time_limit.map(|time| format!("{}ms", time.0.as_millis().max(1)).into())),
            ("memory_limit", self.memory_limit.map(|memory| format!("{}MB", memory.mib().max(1)).into())),
            ("input_file", self.input_file.clone().map(Value::from)),
            ("output_file", self.output_file.clone().map(Value::from)),
        ];
        let keys =
            keys.into_iter().filter_map(|(key, value): (_, Option<Value>)| Some(format!("{key} = {}\n", value?)));
        let subtasks = self.subtask_points.iter().zip(1..).map(|(points, name)| {
            format!("\n[[subtask]]\nname = \"{name}\"\npoints = {points}\ntests = [] # [\"{name}/*\"], once there are tests in tests/{name}/\n")
        });
        let settings: String = ["format = 1\n".into()].into_iter().chain(keys).chain(subtasks).collect();

        let mut made = vec![
            (package::NATIVE_FILE.into(), settings),
            ("statement.md".into(), format!("# {}\n\n{}", self.title, self.statement)),
        ];
        for ((input, answer), number) in self.samples.iter().zip(1..) {
            made.extend(
                [("in", input), ("out", answer)]
                    .map(|(extension, text)| (format!("tests/sample/{number}.{extension}"), text.clone())),
            );
        }
        let whole_lines =
            |text: String| text.replace("\r\n", "\n") + if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        made.into_iter().map(|(path, text): (String, String)| (path.into(), whole_lines(text).into_bytes())).collect()
    }
}
