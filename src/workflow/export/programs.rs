//! The package's two validators. Each is a script that builds the problem's own programs and speaks for them.
//!
//! DOMjudge takes one folder of each kind, with no folders in it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;
use serde_json::{Value, json};

use super::contents::Contents;
use super::groups::{TestData, TestFolder};
use super::submissions;
use crate::build::Sources;
use crate::host::Host;
use crate::model::{Dialect, Interactive, Jury, Problem, Program, Report, Scale, TaskKind, Verdict};
use crate::workflow::validate::confirmed_format;
use crate::{paths, text};

const INPUT_VALIDATOR: &str = "input_validators/validator";
const OUTPUT_VALIDATOR: &str = "output_validators/validator";
/// What every contest system can build.
const USUAL_LANGUAGES: [&str; 4] = ["c", "cpp", "python", "pypy"];
const SCRIPT: &str = "main.py";
const RUN: &str = "exec \"$(command -v python3 || command -v pypy3)\" \"$(dirname \"$0\")/main.py\" \"$@\"\n";

static SCORES: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r#"quitp\b|_pc\(|_points\b|["']points |partially correct|score(_multiplier)?\.txt"#)
});

/// A folder with a script, and the programs that it runs.
struct Wrapper<'a> {
    host: &'a Host,
    problem: &'a Problem,
    contents: &'a mut Contents,
    folder: &'static str,
    /// The commands that compile them.
    build: Vec<String>,
}

/// Whether a solution has earned a part of a test, or the jury's source looks as if one could.
pub fn gives_partial_credit(host: &Host, problem: &Problem, reports: &[Report]) -> Result<bool> {
    for Jury { program, dialect, .. } in problem.task.juries() {
        let sources = Sources::gather(&host.config, &problem.build_context, program)?;
        if *dialect == Dialect::Cms || sources.units().any(|(_, own)| SCORES.is_match(&text::from_bytes(&own.content)))
        {
            return Ok(true);
        }
    }
    Ok(reports.iter().flat_map(Report::results).any(|(_, result)| result.verdict == Verdict::Pc))
}

pub fn add_input_validator(host: &Host, problem: &Problem, data: &TestData, contents: &mut Contents) -> Result<()> {
    let mut wrapper = Wrapper { host, problem, contents, folder: INPUT_VALIDATOR, build: Vec::new() };
    let format = confirmed_format(problem)?;
    let mut validators = Vec::new();
    for validator in &problem.validators {
        let language = Sources::gather(&host.config, &problem.build_context, &validator.program)?.language;
        if format.is_none() || USUAL_LANGUAGES.contains(&language.name.as_str()) {
            validators.push((validator, wrapper.command(&validator.program)?));
        } else {
            let (shown, name) = (paths::shown(validator.program.path()), &language.name);
            host.warn(format!("{shown} is left out, as the package would need {name}; input.format validates it"));
        }
    }
    let (mut cases, mut formats) = (BTreeMap::new(), BTreeMap::new());
    for (key, TestFolder { subtask, tests, .. }) in data.cases() {
        let programs = validators.iter().map(|(validator, command)| {
            let arguments = validator.arguments_for(subtask.as_deref());
            json!({ "command": command, "takes_path": validator.takes_path, "arguments": arguments, "success": validator.success })
        });
        let has_sample = tests.iter().any(|&test| problem.tests[test].is_sample);
        cases.insert(key, json!({ "programs": Value::from_iter(programs), "allows_more_blanks": has_sample }));
        if let Some(format) = &format {
            formats.insert(key, format.constraints(subtask.as_deref())?.portable());
        }
    }
    wrapper.add("formats.json", serde_json::to_string(&formats)?)?;
    wrapper.add("input_format.py", include_str!("scripts/input_format.py"))?;
    wrapper.finish(include_str!("scripts/input_validator.py"), &json!(cases))
}

/// Whether the problem has a jury that cannot go into the package as it is.
pub fn is_wrapped(problem: &Problem, data: &TestData) -> bool {
    let is_told_more =
        data.has_scoring_jury || problem.tests.iter().any(|own| !own.options().checker_arguments.is_empty());
    problem.task.juries().iter().any(|jury| {
        let is_standard = ["c", "cc", "cpp", "py"].contains(&&*paths::extension(jury.program.path()));
        is_told_more || !is_standard || jury.dialect != Dialect::Kattis || !jury.arguments.is_empty()
    })
}

pub fn add_output_validator(host: &Host, problem: &Problem, data: &TestData, contents: &mut Contents) -> Result<()> {
    let (interactor, checker) = match (&problem.task.kind, &problem.task.juries()[..]) {
        (_, []) => return Ok(()),
        (_, [only]) if !is_wrapped(problem, data) => {
            let sources = Sources::gather(&host.config, &problem.build_context, &only.program)?;
            return submissions::add_folder(contents, OUTPUT_VALIDATOR, &sources);
        }
        (TaskKind::Interactive(Interactive { interactor, checker }), _) => (Some(interactor), checker.as_ref()),
        (_, [checker, ..]) => (None, Some(*checker)),
    };
    let mut wrapper = Wrapper { host, problem, contents, folder: OUTPUT_VALIDATOR, build: Vec::new() };
    let mut described = |jury: &Jury| {
        let dialect = format!("{:?}", jury.dialect).to_lowercase();
        let (command, scale) = (wrapper.command(&jury.program)?, jury.scale.map(described_scale));
        anyhow::Ok(json!({ "command": command, "dialect": dialect, "arguments": jury.arguments, "scale": scale }))
    };
    let (interactor, checker) = (interactor.map(&mut described).transpose()?, checker.map(described).transpose()?);
    let mut cases = BTreeMap::new();
    for (key, TestFolder { tests, points, is_all_or_nothing, .. }) in data.cases() {
        let first = problem.tests[tests[0]].options();
        for own in tests.iter().map(|&test| problem.tests[test].options()) {
            let is_alike = own.checker_arguments == first.checker_arguments
                && (own.scale == first.scale || !data.has_partial_credit);
            ensure!(
                is_alike,
                "a Kattis package cannot give the tests of {key} different arguments or scales for the checker"
            );
        }
        let scale = described_scale(first.scale);
        let points = data.has_partial_credit.then_some(points);
        cases.insert(key, json!({ "points": points, "scale": scale, "all_or_nothing": is_all_or_nothing, "arguments": first.checker_arguments }));
    }
    let settings = json!({ "interactor": interactor, "checker": checker, "cases": cases });
    wrapper.finish(include_str!("scripts/output_validator.py"), &settings)
}

fn described_scale(scale: Scale) -> Value {
    match scale {
        Scale::OutOf(most) => json!(most),
        Scale::Unstated => json!("unstated"),
        Scale::Open | Scale::PassFail | Scale::Ignored => json!("ignored"),
    }
}

impl Wrapper<'_> {
    fn add(&mut self, name: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        self.contents.add(&format!("{}/{name}", self.folder), content)
    }

    /// Adds a program, and returns the file that runs it.
    fn command(&mut self, program: &Program) -> Result<String> {
        let sources = Sources::gather(&self.host.config, &self.problem.build_context, program)?;
        let (language, shown) = (&sources.language, paths::shown(program.path()));
        let warn = |message: &str| self.host.warn(format!("{}: {shown} {message}", self.problem.name));
        match language.name.as_str() {
            usual if USUAL_LANGUAGES.contains(&usual) => {}
            "rust" => warn("needs rustc on the machine that builds the package's validators"),
            other => bail!("{shown} is in {other}; a validator or a jury program must be in C, C++, Python or Rust"),
        }
        if sources.files.keys().any(|name| name.iter().count() > 1) {
            warn("has sources in several folders, which DOMjudge cannot build; put them in one");
        }
        let name = |path: &Path| text::from_os(if path == SCRIPT { "own_main.py".as_ref() } else { path });
        sources.files.iter().try_for_each(|(path, source)| self.add(&name(path), source.content.clone()))?;
        if paths::extension(&sources.entry) == "py" {
            return Ok(name(&sources.entry));
        }
        let binary = format!("program{}", self.build.len() + 1);
        let words = language.compile.0.iter().flat_map(|word| match word.as_str() {
            "{flags}" => sources.flags.clone(),
            "{sources}" => sources.units().map(|(unit, _)| name(unit)).collect(),
            _ => vec![word.replace("{source}", &name(&sources.entry)).replace("{exe}", &binary)],
        });
        self.build.push(Vec::from_iter(words.map(|word| text::quoted(&word))).join(" ") + "\n");
        Ok(binary)
    }

    fn finish(mut self, script: &str, settings: &Value) -> Result<()> {
        self.add(SCRIPT, script)?;
        self.add("settings.json", format!("{settings:#}\n"))?;
        self.contents.add_script(&format!("{}/build", self.folder), &self.build.concat())?;
        self.contents.add_script(&format!("{}/run", self.folder), RUN)
    }
}
