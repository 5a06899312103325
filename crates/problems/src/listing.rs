//! What `list` shows: the problems, or one package in detail.

use std::collections::BTreeMap;

use anyhow::Result;
use judge_base::units::Time;
use judge_base::{paths, text};
use judge_model::stored::{Number, SCHEMA, milliseconds};
use judge_model::{
    Aggregation, Batch, Communication, Comparison, Interactive, Jury, OutputCheck, Problem, Spacing, TaskKind,
};
use judge_view::json::print;
use judge_view::style::{COLUMNS, FAINT, NEAR, STRONG, fitted, paint, safe, wrapped};
use judge_view::summary::points;
use judge_view::table::{Cell, Table};
use serde_json::{Value, json};

/// The problems that belong to no contest, then each contest.
pub fn problems(problems: &[Problem]) -> String {
    let mut groups: BTreeMap<Option<&String>, Vec<&Problem>> = BTreeMap::new();
    problems.iter().for_each(|problem| groups.entry(problem.listing.contest.as_ref()).or_default().push(problem));
    let tables = groups.into_iter().map(|(contest, mut group)| {
        group.sort_by_key(|problem| problem.listing.letter.as_ref());
        contest.map_or(String::new(), |contest| paint(STRONG, &wrapped(&safe(contest), COLUMNS).join("\n")) + "\n")
            + &table_of(&group)
    });
    Vec::from_iter(tables).join("\n")
}

fn table_of(problems: &[&Problem]) -> String {
    let mut table = Table::new(["Problem", "Aliases", "Title", ">Time", ">Memory", ">Tests", "Subtasks"]);
    for problem in problems {
        let subtasks: Vec<String> = problem.scoring.subtasks().map(|(_, group)| points(group.points)).collect();
        let rest = [
            Vec::from_iter(problem.listing.letter.iter().chain(&problem.listing.aliases).cloned()).join(", "),
            problem.listing.title.clone(),
            time_limit(problem),
            problem.limits.memory.to_string(),
            problem.tests.len().to_string(),
            fitted(&subtasks.join("/"), 30),
        ];
        table.row([Cell::new(&problem.name, STRONG)].into_iter().chain(rest.map(Cell::plain)));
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
    let mut notes = notes(problem);
    notes.extend(problem.declared.unchecked.iter().map(ToString::to_string));
    notes.extend(problem.declared.missing.iter().map(ToString::to_string));
    let notes: String = notes.iter().map(|note| format!("{} {}\n", paint(NEAR, "note:"), safe(note))).collect();
    format!("{} {}\n{facts}\n{subtasks}{notes}", paint(STRONG, &safe(&problem.name)), safe(&problem.listing.title))
}

fn notes(problem: &Problem) -> Vec<String> {
    problem.worded_notes().into_iter().chain(problem.basis.note()).collect()
}

/// The facts about a problem, each with its label.
fn describe(problem: &Problem) -> Vec<(&'static str, String)> {
    let Problem { limits, task, tests, .. } = problem;
    let generated = problem.making.recipes.iter().filter(|recipe| recipe.makes_input()).count();
    let samples = text::count(tests.iter().filter(|test| test.is_sample).count(), "sample");
    let mut facts = vec![
        ("Format", problem.storage.format.into()),
        ("Limits", format!("{}, {} of memory, {} of output", time_limit(problem), limits.memory, limits.output)),
        ("Tests", format!("{} ({samples}, {generated} generated)", tests.len())),
        ("Full marks", points(problem.scoring.max_score())),
    ];
    facts.splice(2..2, language_limits(problem).map(|limits| ("By language", limits)));
    facts.extend(describe_task(problem));
    facts.extend((task.passes > 1).then(|| ("Passes", format!("up to {}", task.passes))));

    let graders = problem.build_context.graders.iter().filter(|grader| !grader.files.is_empty());
    let languages = graders.map(|grader| grader.language.clone().unwrap_or("any language".into()));
    facts.extend(listed("Graders", languages));
    let validators =
        problem.declared.validators.iter().map(|validator| paths::below(&problem.root, validator.program.path()));
    facts.extend(listed("Validators", validators));
    facts.extend(problem.making.reference.as_ref().map(|program| ("Reference", paths::name(program.path()))));
    let declared = problem.declared.solutions.len();
    facts.extend((declared > 0).then(|| ("Solutions", format!("{declared} with declared results"))));
    facts
}

fn describe_task(problem: &Problem) -> Vec<(&'static str, String)> {
    let named = |jury: &Jury| {
        let dialect = format!("{:?}", jury.dialect).to_lowercase();
        format!("{} ({dialect})", paths::below(&problem.root, jury.program.path()))
    };
    let facts = match &problem.task.kind {
        TaskKind::Batch(Batch { input_file, output_file, check }) => vec![
            input_file.clone().map(|name| ("Input file", name)),
            output_file.clone().map(|name| ("Output file", name)),
            match check {
                OutputCheck::Checkers(checkers) => listed("Checker", checkers.iter().map(named)),
                OutputCheck::Compare(usual) => {
                    let of_last_test = problem.tests.last().and_then(|test| test.options().comparison);
                    Some(("Compared", comparison(of_last_test.unwrap_or(*usual))))
                }
            },
        ],
        TaskKind::Interactive(Interactive { interactor, checker }) => {
            vec![listed("Checker", checker.iter().map(named)), Some(("Interactor", named(interactor)))]
        }
        TaskKind::Communication(Communication { manager, checker, processes, .. }) => {
            vec![
                listed("Checker", checker.iter().map(named)),
                Some(("Interactor", named(manager))),
                (*processes > 1).then(|| ("Processes", processes.to_string())),
            ]
        }
    };
    facts.into_iter().flatten().collect()
}

/// A fact that lists some items, unless there are none.
fn listed(label: &'static str, items: impl Iterator<Item = String>) -> Option<(&'static str, String)> {
    items.reduce(|list, item| format!("{list}, {item}")).map(|list| (label, list))
}

pub fn language_limits(problem: &Problem) -> Option<String> {
    let each = problem.language_limits.iter().map(|(name, own)| {
        let limits = [own.time.map(|time| Time(time).to_string()), own.memory.map(|memory| memory.to_string())];
        format!("{name} {}", limits.into_iter().flatten().collect::<Vec<_>>().join(", "))
    });
    each.reduce(|list, next| format!("{list}; {next}"))
}

pub fn time_limit(problem: &Problem) -> String {
    match &problem.time_rule {
        Some(rule) => format!("{} × the slowest solution", rule.factor),
        None => Time(problem.limits.time).to_string(),
    }
}

fn comparison(rules: Comparison) -> String {
    let spacing = match rules.spacing {
        Spacing::Lines => "by lines",
        Spacing::Tokens => "by tokens",
        Spacing::Exact => "with exact white space",
        Spacing::UnorderedLines => "by lines in any order",
        Spacing::UnorderedTokens => "by tokens in any order",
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

pub fn list_json(problems: &[Problem]) -> Result<()> {
    print(&json!({ "schema": SCHEMA, "problems": Value::from_iter(problems.iter().map(problem_json)) }))
}

fn problem_json(problem: &Problem) -> Value {
    let scoring = &problem.scoring;
    let names = |tests: Vec<usize>| tests.into_iter().map(|test| problem.tests[test].name.as_str()).collect::<Vec<_>>();
    let subtasks = scoring.subtasks().map(|(index, group)| {
        json!({ "name": group.name, "points": Number(group.points), "tests": names(scoring.tests_of(index)) })
    });
    json!({
        "name": problem.name,
        "aliases": problem.listing.aliases,
        "title": problem.listing.title,
        "contest": problem.listing.contest,
        "letter": problem.listing.letter,
        "format": problem.storage.format,
        "time_limit_ms": problem.time_rule.is_none().then(|| milliseconds(problem.limits.time)),
        "memory_limit_kib": problem.limits.memory.kib(),
        "max_score": Number(scoring.max_score()),
        "subtasks": subtasks.collect::<Vec<_>>(),
        "tests": names((0..problem.tests.len()).collect()),
        "basis": problem.basis,
        "notes": notes(problem),
    })
}
