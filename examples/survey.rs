//! Runs inference over every problem of the workspace around the current folder, and shows what has moved.
//!
//! `survey NEW.json [OLD.json]` saves the results in the first file, and compares them with those of the second.
//! `survey --explain NAME` shows what each stage of inference makes of one problem.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use judge_base::{caps, paths};
use judge_engine::config::Config;
use judge_engine::host::{Host, SandboxPolicy};
use judge_problems::workspace::Workspace;
use judge_sandbox::{interrupt, keeper};
use judge_storage::files;
use judge_testing::survey::{FormatGrade, SurveyCheck, SurveyEntry, explain, survey};
use judge_view::terminal;
use similar::TextDiff;

type SurveyEntries = BTreeMap<String, SurveyEntry>;
type SurveyRow = (&'static str, fn(&SurveyEntry) -> bool);

const ROWS: [SurveyRow; 9] = [
    ("Problems, interactive ones aside", |own| own.grade != FormatGrade::Interactive),
    ("  get tests", |own| matches!(own.grade, FormatGrade::Guess | FormatGrade::ReadInFull)),
    ("  are read in full", |own| own.grade == FormatGrade::ReadInFull),
    ("With a validator", |own| own.allowed.is_done()),
    ("  it forbids one of our inputs", |own| matches!(own.allowed, SurveyCheck::Failed(_))),
    ("With a validator, and read in full", |own| own.grade == FormatGrade::ReadInFull && own.allowed.is_done()),
    ("  it forbids one of our inputs", |own| {
        own.grade == FormatGrade::ReadInFull && matches!(own.allowed, SurveyCheck::Failed(_))
    }),
    ("With other people's inputs", |own| own.wide_enough.is_done()),
    ("  the format is too narrow for one", |own| matches!(own.wide_enough, SurveyCheck::Failed(_))),
];

fn main() -> Result<ExitCode> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let to = arguments.next().context("usage: survey NEW.json [OLD.json], or survey --explain NAME")?;
    if to.as_os_str() == keeper::ARGUMENT {
        return Ok(keeper::main());
    }
    interrupt::install()?;
    let host = Host::new(Config::find()?, SandboxPolicy::BestAvailable, None, |_| {})?;
    if to.as_os_str() == "--explain" {
        for location in Workspace::new(&host.config.root).at_least_one(&Vec::from_iter(arguments))? {
            terminal::print(&explain(&host, &location)?)?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let old: SurveyEntries = match arguments.next() {
        Some(file) => serde_json::from_reader(std::io::BufReader::new(files::open(&file)?))?,
        None => SurveyEntries::new(),
    };
    let new = SurveyEntries::from_iter(host.map(
        caps::CONFIG_SIZE,
        &Workspace::new(&host.config.root).locations(),
        |location| {
            let name = paths::name(&location.path);
            let unreadable = |error| SurveyEntry { text: format!("{error:#}\n"), ..SurveyEntry::default() };
            let entry = survey(&host, location, old.get(&name)).unwrap_or_else(unreadable);
            Ok((name, entry))
        },
    )?);
    files::write(&to, serde_json::to_string_pretty(&new)?)?;

    for (name, entry) in &new {
        if let Some(before) = old.get(name).filter(|before| *before != entry) {
            let [before, after] = [before, entry].map(described);
            terminal::print(&TextDiff::from_lines(&before, &after).unified_diff().header(name, name).to_string())?;
        }
    }
    terminal::print(&format!("{:36} {:>6} {:>6}\n", "", "Old", "New"))?;
    for (label, is_counted) in ROWS {
        let [before, after] = [&old, &new].map(|all| all.values().filter(|own| is_counted(own)).count());
        terminal::print(&format!("{label:36} {before:6} {after:6}\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn described(SurveyEntry { text, allowed, wide_enough, .. }: &SurveyEntry) -> String {
    let line = |label: &str, check: &SurveyCheck| match check {
        SurveyCheck::Failed(why) => format!("{label}: {why}\n"),
        SurveyCheck::Broken(why) => format!("NOT CHECKED: {why}\n"),
        SurveyCheck::Passed | SurveyCheck::Unknown => String::new(),
    };
    format!("{text}{}{}", line("FORBIDDEN", allowed), line("TOO NARROW", wide_enough))
}
