//! The package's two validators. Each is a folder with the problem's own programs, and scripts that build and run them.
//!
//! DOMjudge takes one folder of each kind, with no folders in it. Without `build`, it compiles the first source it finds.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use judge_base::{paths, text};
use judge_engine::build::{self, Sources};
use judge_engine::host::Host;
use judge_model::{
    Batch, Comparison, Dialect, Interactive, Jury, OutputCheck, Problem, Program, Report, Scale, TaskKind, Verdict,
};
use judge_problems::format_file;
use judge_testing::confirmed_format;
use regex::Regex;
use serde_json::{Value, json};

use crate::contents::{self, Contents};
use crate::groups::{Leaf, TestData, TestFolder};
use crate::losses::{DomjudgeGap, ExportLoss};
use crate::{Target, submissions};

const INPUT_VALIDATOR: &str = "input_validators/validator";
const OUTPUT_VALIDATOR: &str = "output_validators/validator";
/// What every contest system can build.
const USUAL_LANGUAGES: [&str; 4] = ["c", "cpp", "python", "pypy"];
const SCRIPT: &str = "main.py";

/// Signs in a jury program's source that it gives partial credit.
static SCORES: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r#"quitp\b|_pc\(|_points\b|["']points |partially correct|score(_multiplier)?\.txt"#)
});

/// A validator's folder, while it is being filled.
struct Wrapper<'a> {
    host: &'a Host,
    problem: &'a Problem,
    contents: &'a mut Contents,
    folder: &'static str,
    /// The commands that compile its programs.
    build: Vec<String>,
}

/// Whether a solution has earned partial credit on a test, or the jury's source suggests that one could.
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
    let rule_programs = Vec::from_iter(format.iter().flat_map(|format| format_file::rule_programs(problem, format)));
    let mut validators = Vec::new();
    for validator in &rule_programs {
        validators.push((validator, wrapper.command(&validator.program)?));
    }
    for validator in &problem.declared.validators {
        let language = Sources::gather(&host.config, &problem.build_context, &validator.program)?.language;
        if format.is_none() || USUAL_LANGUAGES.contains(&language.name.as_str()) {
            validators.push((validator, wrapper.command(&validator.program)?));
        } else {
            host.warn(ExportLoss::Validator {
                file: &paths::shown(validator.program.path()),
                language: &language.name,
            });
        }
    }
    let (mut cases, mut formats) = (BTreeMap::new(), BTreeMap::new());
    for TestFolder { path: key, subtask, tests, .. } in data.with_tests() {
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
    wrapper.finish_with_script(include_str!("scripts/input_validator.py"), &json!(cases))
}

/// Whether the jury must be run through our script. A Kattis jury with no arguments and no scores can run as it is.
pub fn is_wrapped(problem: &Problem, data: &TestData) -> bool {
    let has_arguments = problem.tests.iter().any(|test| !test.options().checker_arguments.is_empty());
    let is_plain = |jury: &Jury| jury.dialect == Dialect::Kattis && jury.arguments.is_empty();
    problem.task.juries().into_iter().any(|jury| data.has_scoring_jury || has_arguments || !is_plain(jury))
}

pub fn add_output_validator(host: &Host, problem: &Problem, data: &TestData, contents: &mut Contents) -> Result<()> {
    let juries = problem.task.juries();
    juries.iter().try_for_each(|jury| check_domjudge_builds(host, problem, data.target, &jury.program))?;
    let mut wrapper = Wrapper { host, problem, contents, folder: OUTPUT_VALIDATOR, build: Vec::new() };
    let (interactor, checker) = match (&problem.task.kind, &juries[..]) {
        (TaskKind::Batch(Batch { check: OutputCheck::Compare(usual), .. }), _) => {
            return wrapper.finish_with_comparison(problem.tests[0].options().comparison.unwrap_or(*usual));
        }
        (_, [only]) if !is_wrapped(problem, data) => {
            let command = wrapper.command(&only.program)?;
            return wrapper.finish(&command, "\"$@\"");
        }
        (TaskKind::Interactive(Interactive { interactor, checker }), _) => (Some(interactor), checker.as_ref()),
        _ => (None, juries.first().copied()),
    };
    let mut described = |jury: &Jury| {
        let dialect = format!("{:?}", jury.dialect).to_lowercase();
        let (command, scale) = (wrapper.command(&jury.program)?, jury.scale.map(described_scale));
        anyhow::Ok(json!({ "command": command, "dialect": dialect, "arguments": jury.arguments, "scale": scale }))
    };
    let (interactor, checker) = (interactor.map(&mut described).transpose()?, checker.map(described).transpose()?);
    let mut settings = jury_cases(host, problem, data)?;
    (settings["interactor"], settings["checker"]) = (json!(interactor), json!(checker));
    wrapper.finish_with_script(include_str!("scripts/output_validator.py"), &settings)
}

fn check_domjudge_builds(host: &Host, problem: &Problem, target: Target, program: &Program) -> Result<()> {
    let sources = Sources::gather(&host.config, &problem.build_context, program)?;
    let gap = match sources.language.name.as_str() {
        "rust" => DomjudgeGap::JuryInRust(program),
        _ if submissions::has_folders(&sources) => DomjudgeGap::JuryInFolders(program),
        _ => return Ok(()),
    };
    target.differs_on_domjudge(host, problem, gap)
}

/// How the script is to score each test. If all are alike, that is under the key `every_test`.
/// Otherwise it is under `tests`, first by the digest of the test and then by its folder.
fn jury_cases(host: &Host, problem: &Problem, data: &TestData) -> Result<Value> {
    let mut all = Vec::new();
    for folder in data.with_tests() {
        for Leaf { path, tests, points } in data.leaves(problem, folder) {
            all.extend(tests.iter().map(|&test| {
                let options = problem.tests[test].options();
                let case = json!({
                    "points": data.has_partial_credit.then_some(points),
                    "scale": described_scale(options.scale),
                    "all_or_nothing": folder.is_all_or_nothing,
                    "arguments": options.checker_arguments,
                });
                (test, path.clone(), data.counts(folder), case)
            }));
        }
    }
    if all.iter().all(|(.., case)| *case == all[0].3) {
        return Ok(json!({ "every_test": all[0].3 }));
    }
    // No DOMjudge tells an interactor its group, and 8.3 and 9.0 tell no checker either.
    let is_told_group = data.is_scoring && !problem.task.kind.is_interactive();
    let mut tests = BTreeMap::<_, BTreeMap<_, _>>::new();
    let (mut first_copies, mut repeated) = (BTreeMap::new(), None);
    for (test, path, counts, case) in &all {
        let (digest, name) = (contents::digest(host, problem, *test)?, &problem.tests[*test].name);
        if *counts && !is_told_group && *first_copies.entry(digest.clone()).or_insert(case) != case {
            repeated = Some(name);
        }
        let other = tests.entry(digest).or_default().insert(path, case);
        ensure!(other.is_none_or(|other| other == case), "test {name} repeats one that is checked otherwise");
    }
    if let Some(name) = repeated {
        data.target.differs_on_domjudge(host, problem, DomjudgeGap::RepeatedTest(name))?;
    }
    Ok(json!({ "every_test": null, "tests": tests }))
}

fn described_scale(scale: Scale) -> Value {
    match scale {
        Scale::OutOf(most) => json!(most),
        Scale::Ignored => json!("ignored"),
        Scale::Unstated | Scale::Open | Scale::PassFail => json!("unstated"),
    }
}

/// The last arguments of `compare.cpp`.
pub fn comparison_arguments(comparison: Comparison) -> String {
    let Comparison { spacing, ignores_case, keeps_bom: keeps_bom_and_nbsp, tolerance } = comparison;
    let tolerance = tolerance.map(|own| format!(" {:e} {:e}", own.absolute, own.relative));
    format!("{} {ignores_case} {keeps_bom_and_nbsp}{}", spacing.name(), tolerance.unwrap_or_default())
}

impl Wrapper<'_> {
    fn add(&mut self, name: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        self.contents.add(&format!("{}/{name}", self.folder), content)
    }

    /// Adds a program, and returns the file that runs it.
    fn command(&mut self, program: &Program) -> Result<String> {
        let sources = Sources::gather(&self.host.config, &self.problem.build_context, program)?;
        let (language, shown) = (&sources.language, paths::shown(program.path()));
        match language.name.as_str() {
            usual if USUAL_LANGUAGES.contains(&usual) => {}
            "rust" => self.host.warn(ExportLoss::NeedsRustc { problem: &self.problem.name, file: &shown }),
            other => bail!("{shown} is in {other}; a validator or a jury program must be in C, C++, Python or Rust"),
        }
        if let Some(note) = build::jury(self.host, self.problem, program)?.fallback_note() {
            bail!("the package builds with the usual command, but {note}");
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

    fn finish_with_script(mut self, script: &str, settings: &Value) -> Result<()> {
        self.add(SCRIPT, script)?;
        self.add("settings.json", format!("{settings:#}\n"))?;
        self.finish(SCRIPT, "\"$@\"")
    }

    /// The targets' default validator cannot compare by lines, and compares numbers differently, so we ship our own.
    fn finish_with_comparison(mut self, comparison: Comparison) -> Result<()> {
        self.add("compare.cpp", include_str!("scripts/compare.cpp"))?;
        self.build.push("g++ -O2 compare.cpp -o compare\n".into());
        self.finish("compare", &format!(r#""$1" "$2" "$3" {}"#, comparison_arguments(comparison)))
    }

    fn finish(self, command: &str, arguments: &str) -> Result<()> {
        let python = if command.ends_with(".py") { r#""$(command -v python3 || command -v pypy3)" "# } else { "" };
        let run = format!("exec {python}\"$(dirname \"$0\")/{command}\" {arguments}\n");
        self.contents.add_script(&format!("{}/build", self.folder), &self.build.concat())?;
        self.contents.add_script(&format!("{}/run", self.folder), &run)
    }
}
