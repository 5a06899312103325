//! What there is: problems, one package in detail, and what `doctor` finds.

use serde::Serialize;

use super::points;
use super::style::{BAD, FAINT, GOOD, NEAR, STRONG, fitted, paint, safe};
use super::table::{Cell, Table};
use crate::model::{Aggregation, Comparison, Jury, Problem, Sandbox, Spacing};
use crate::units::Time;
use crate::{paths, text};

pub fn problems(problems: &[Problem]) -> String {
    let mut table = Table::new(["Problem", "Aliases", "Title", ">Time", ">Memory", ">Tests", "Subtasks"]);
    for problem in problems {
        let subtasks: Vec<String> = problem.scoring.subtasks().map(|(_, group)| points(group.points)).collect();
        let [title, time, memory, tests] = [
            problem.title.clone(),
            time_limit(problem),
            problem.limits.memory.to_string(),
            problem.tests.len().to_string(),
        ];
        let rest =
            [problem.aliases.join(", "), title, time, memory, tests, fitted(&subtasks.join("/"), 30)].map(Cell::plain);
        table.row([Cell::new(&problem.name, STRONG)].into_iter().chain(rest));
    }
    table.to_string()
}

/// How a package was understood.
pub fn problem(problem: &Problem) -> String {
    let mut facts = Table::new(["", ""]);
    for (label, value) in describe(problem) {
        facts.row([Cell::new(label, FAINT), Cell::plain(value)]);
    }
    let mut subtasks = Table::new(["Subtask", ">Points", ">Tests", "Scoring", "Requires"]);
    for (index, group) in problem.scoring.subtasks() {
        let requires: Vec<&str> =
            group.requires.iter().map(|&required| problem.scoring.groups[required].name.as_str()).collect();
        let tests = problem.scoring.tests_of(index).len().to_string();
        subtasks.row(
            [group.name.clone(), points(group.points), tests, aggregation(&group.aggregation), requires.join(", ")]
                .map(Cell::plain),
        );
    }
    let notes = problem.notes.iter().chain(&problem.unchecked).chain(&problem.missing);
    let notes: String = notes.map(|note| format!("{} {}\n", paint(NEAR, "note:"), safe(note))).collect();
    format!("{} {}\n{facts}\n{subtasks}{notes}", paint(STRONG, &safe(&problem.name)), safe(&problem.title))
}

/// The facts about a problem, each with its label.
pub fn describe(problem: &Problem) -> Vec<(&'static str, String)> {
    let task = &problem.task;
    let name = |program: &crate::model::Program| paths::below(&problem.root, program.path());
    let jury = |jury: &Jury| format!("{} ({})", name(&jury.program), format!("{:?}", jury.dialect).to_lowercase());
    let joined = |parts: Vec<String>| parts.join(", ");
    let generated = problem.recipes.iter().filter(|recipe| recipe.input.is_some()).count();
    let samples = problem.tests.iter().filter(|test| test.is_sample).count();
    let compared = problem.tests.last().and_then(|test| test.options().comparison).unwrap_or(task.comparison);
    let graders = problem.graders.iter().filter(|grader| !grader.files.is_empty());
    let facts = [
        ("Format", problem.format.into()),
        (
            "Limits",
            format!(
                "{}, {} of memory, {} of output",
                time_limit(problem),
                problem.limits.memory,
                problem.limits.output
            ),
        ),
        ("Tests", format!("{} ({}, {generated} generated)", problem.tests.len(), text::count(samples, "sample"))),
        ("Full marks", points(problem.scoring.max_score())),
        ("Input file", task.input_file.clone().unwrap_or_default()),
        ("Output file", task.output_file.clone().unwrap_or_default()),
        ("Compared", if task.has_jury() { String::new() } else { comparison(compared) }),
        ("Checker", joined(task.checkers.iter().map(jury).collect())),
        ("Interactor", joined(task.interactor.iter().map(|interactor| jury(&interactor.jury)).collect())),
        (
            "Processes",
            joined(
                task.interactor
                    .iter()
                    .filter(|interactor| interactor.processes > 1)
                    .map(|interactor| interactor.processes.to_string())
                    .collect(),
            ),
        ),
        ("Passes", if task.passes > 1 { format!("up to {}", task.passes) } else { String::new() }),
        ("Graders", joined(graders.map(|grader| grader.language.clone().unwrap_or("any language".into())).collect())),
        ("Validators", joined(problem.validators.iter().map(|validator| name(&validator.program)).collect())),
        ("Reference", joined(problem.reference.iter().map(|program| paths::name(program.path())).collect())),
        (
            "Solutions",
            if problem.solutions.is_empty() {
                String::new()
            } else {
                format!("{} with declared results", problem.solutions.len())
            },
        ),
    ];
    facts.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

fn time_limit(problem: &Problem) -> String {
    problem
        .time_rule
        .as_ref()
        .map_or(Time(problem.limits.time).to_string(), |rule| format!("{} × the slowest solution", rule.factor))
}

fn comparison(rules: Comparison) -> String {
    let spacing = match rules.spacing {
        Spacing::Lines => "by lines",
        Spacing::Tokens => "by tokens",
        Spacing::Exact => "with exact white space",
        Spacing::Breaks => "by the tokens of each line",
    };
    let tolerance = rules.tolerance.map(|tolerance| {
        format!(", numbers within {:e} absolute or {:e} relative", tolerance.absolute, tolerance.relative)
    });
    format!("{spacing}{}{}", if rules.ignores_case { ", in any case" } else { "" }, tolerance.unwrap_or_default())
}

fn aggregation(aggregation: &Aggregation) -> String {
    match aggregation {
        Aggregation::AllOrNothing => "all or nothing".into(),
        Aggregation::Threshold(most) => format!("threshold {most}"),
        Aggregation::Program(program, _) => paths::name(program.path()),
        Aggregation::Min | Aggregation::Sum | Aggregation::Max | Aggregation::Mean | Aggregation::Product => {
            format!("{aggregation:?}").to_lowercase()
        }
    }
}

/// What `doctor` finds of one language.
#[derive(Serialize)]
pub struct ToolchainCheck {
    pub language: String,
    pub extensions: Vec<String>,
    pub found: bool,
    /// Whether its sample program was built and ran.
    pub works: bool,
    /// Its version and its path, or what is wrong.
    pub detail: String,
}

pub fn doctor(checks: &[ToolchainCheck], sandbox: Sandbox, facts: &[(&str, String)]) -> String {
    let mut languages = Table::new(["Language", "Extensions", "", ""]);
    for check in checks {
        let state = match (check.found, check.works) {
            (true, true) => Cell::new("ok", GOOD),
            (true, false) => Cell::new("broken", BAD),
            (false, _) => Cell::new("missing", NEAR),
        };
        languages.row([
            Cell::plain(&check.language),
            Cell::plain(check.extensions.join(" ")),
            state,
            Cell::plain(&check.detail),
        ]);
    }
    let guards = [
        (sandbox.landlock > 0).then(|| format!("Landlock {}", sandbox.landlock)),
        sandbox.seccomp.then(|| "seccomp".into()),
    ];
    let guards = guards.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    let confinement = match sandbox.gap() {
        None => Cell::new(format!("full: {guards}"), GOOD),
        Some(gap) if guards.is_empty() => Cell::new(format!("none: {gap}"), BAD),
        Some(gap) => Cell::new(format!("only {guards}: {gap}"), BAD),
    };
    let mut machine = Table::new(["", ""]);
    machine.row([Cell::new("Confinement", FAINT), confinement]);
    facts.iter().for_each(|(label, value)| machine.row([Cell::new(label, FAINT), Cell::plain(value)]));
    format!("{languages}\n{machine}")
}
