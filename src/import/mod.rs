//! Getting problems into a workspace: from a skeleton, a saved page or a browser extension.

mod companion;
mod page;
pub mod server;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use include_dir::{Dir, DirEntry};
use toml::Value;

pub use companion::parse as parse_companion;

use crate::files::{self, At};
use crate::units::{Bytes, Time};
use crate::{package, text};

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

/// Files, by their path in a folder.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// Reads a saved page, or Competitive Companion's JSON.
pub fn read(path: &Path) -> Result<Imported> {
    let text = text::read(path)?;
    if text.trim_start().starts_with(['{', '[']) {
        companion::parse(text.as_bytes())
    } else {
        page::parse(&text, &files::stem(path))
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

/// The files of a folder that is built into the judge.
pub fn embedded(folder: &Dir<'_>) -> Files {
    let files =
        folder.entries().iter().filter(|entry| !entry.path().iter().any(files::is_junk)).flat_map(
            |entry| match entry {
                DirEntry::Dir(inner) => embedded(inner),
                DirEntry::File(file) => vec![(file.path().to_owned(), file.contents().to_vec())],
            },
        );
    files.collect()
}

/// Adds `problems/NAME`, whole or not at all, and never in the place of another.
pub fn add_problem(root: &Path, name: &str, content: &Files) -> Result<PathBuf> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name)
        && !files::is_junk(name.as_ref())
        && !name.contains(['\\', '\n']);
    ensure!(is_plain, "`{name}` cannot name a problem: use one plain folder name, such as `two-sum`");
    let problems = root.join("problems");
    let folder = problems.join(name);
    fs::create_dir_all(&problems).at(&problems)?;
    let draft = tempfile::Builder::new().tempdir_in(&problems).at(&problems)?;
    content.iter().try_for_each(|(path, bytes)| files::write(&draft.path().join(name).join(path), bytes))?;
    // Creating the folder claims the name; only an empty one can be renamed over.
    match fs::create_dir(&folder) {
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {
            bail!("{} exists already, and is left as it is", files::shown(&folder))
        }
        created => created.and_then(|()| fs::rename(draft.path().join(name), &folder)).at(&folder)?,
    }
    Ok(folder)
}
