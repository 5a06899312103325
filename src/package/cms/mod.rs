//! CMS tasks in the italy_yaml layout, with task-maker's common extensions.

mod gen_file;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use self::gen_file::{GenFile, TestOrigin};
use super::shared::{find_source, unsupported};
use super::{LoadContext, shared};
use crate::config::Config;
use crate::model::{
    Aggregation, Batch, Communication, Comparison, Dialect, Expectation, Generation, Group, OutputCheck, Problem,
    Program, Recipe, Scoring, Solution, Spacing, Task, TaskKind, Test, TestScope, Validation, Validator, Verdict,
};
use crate::paths::At;
use crate::units::{Bytes, Limit, Scalar, Time};
use crate::{config, files, paths, text};

#[derive(Default, Deserialize)]
#[serde(default)]
struct TaskYaml {
    #[serde(alias = "nome_breve")]
    name: Option<Scalar>,
    #[serde(alias = "nome")]
    title: Scalar,
    #[serde(alias = "timeout")]
    time_limit: Option<Limit<Time>>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<Limit<Bytes>>,
    infile: Option<String>,
    outfile: Option<String>,
    n_input: Option<usize>,
    total_value: Option<f64>,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
    output_only: bool,
    num_processes: Option<usize>,
    user_io: Option<String>,
}

pub fn load(&LoadContext { config, .. }: &LoadContext<'_>, problem: &mut Problem) -> Result<()> {
    let root = problem.root.clone();
    if let Some(path) = ["task.toml", "gen/gen.toml"].map(|name| root.join(name)).iter().find(|path| path.exists()) {
        return Err(unsupported(path, "task-maker's TOML layout"));
    }
    if let Some(path) = find_source(config, &root, &["check/controller"])? {
        return Err(unsupported(&path, "a task-maker controller"));
    }
    let candidates = [
        root.join("task.yaml.orig"),
        root.join("task.yaml"),
        root.with_file_name(format!("{}.yaml", paths::name(&root))),
    ];
    let path = candidates.iter().find(|path| path.exists()).context("there is no task.yaml").at(&root)?;
    let meta: TaskYaml = shared::read_yaml(path)?;
    if meta.output_only {
        return Err(unsupported(path, "an output-only task"));
    }
    problem.title.clone_from(&meta.title.0);
    problem.limits = config::overridden(problem.limits, meta.time_limit, meta.memory_limit, None);
    problem.reference = find_source(config, &root, &["sol/solution", "sol/soluzione"])?.map(Program::jury);
    task(config, problem, &meta, *path == candidates[0])?;

    let gen_file = GenFile::read(&root)?;
    tests(config, problem, &meta, &gen_file)?;
    problem.scoring = scoring(&meta, &gen_file, &problem.tests).at(path)?;
    let total = problem.scoring.max_score();
    if !gen_file.subtasks.is_empty() && meta.score_type.is_none() && total != 100.0 {
        problem.notes.push(format!("its subtasks add up to {total} points, where CMS demands 100"));
    }
    validators(config, problem, &gen_file)?;
    solutions(problem)
}

/// How CMS compares when a task has no checker.
pub const COMPARISON: Comparison =
    Comparison { spacing: Spacing::Breaks, ignores_case: false, keeps_bom: true, tolerance: None };

/// How CMS treats every task.
pub fn apply_rules(task: &mut Task) {
    (task.cleans_text, task.detects_runaway_output) = (false, false);
    task.jury_limits.time = shared::JURY_TIME;
}

fn task(config: &Config, problem: &mut Problem, meta: &TaskYaml, uses_streams: bool) -> Result<()> {
    let (root, name) = (problem.root.clone(), meta.name.as_ref().map_or(problem.name.clone(), |name| name.0.clone()));
    let manager = find_source(config, &root, &["check/manager", "cor/manager"])?;
    shared::add_cms_graders(
        config,
        problem,
        &files::children(&root.join("sol"))?,
        if manager.is_some() { "stub" } else { "grader" },
        &name,
    );
    let task = &mut problem.task;
    apply_rules(task);
    if let Some(manager) = manager {
        let fifos = meta.user_io.as_ref().map_or(problem.needs_grader || uses_streams, |io| io == "fifo_io");
        task.kind = TaskKind::Communication(Communication {
            manager: shared::jury(manager, Dialect::Cms),
            checker: None,
            processes: meta.num_processes.unwrap_or(1),
            fifos,
        });
        return Ok(());
    }
    let file = |stated: &Option<String>, usual: &str| {
        stated.clone().or((!uses_streams).then(|| usual.into())).filter(|name| !name.is_empty())
    };
    let checker = find_source(config, &root, &["check/checker", "cor/correttore"])?;
    task.kind = TaskKind::Batch(Batch {
        input_file: file(&meta.infile, "input.txt"),
        output_file: file(&meta.outfile, "output.txt"),
        check: OutputCheck::new(checker.map(|path| shared::jury(path, Dialect::Cms)), COMPARISON),
    });
    Ok(())
}

fn tests(config: &Config, problem: &mut Problem, meta: &TaskYaml, gen_file: &GenFile) -> Result<()> {
    let root = problem.root.clone();
    let stored = |index: usize| root.join(format!("input/input{index}.txt"));
    let count = if gen_file.tests.is_empty() {
        meta.n_input.unwrap_or_else(|| (0..).take_while(|&index| stored(index).exists()).count())
    } else {
        gen_file.tests.len()
    };
    shared::check_counts(count, gen_file.subtasks.len()).at(&root)?;
    for index in 0..count {
        let mut test = Test::new(format!("{index:03}"), stored(index), root.join(format!("output/output{index}.txt")));
        let mut input = None;
        match gen_file.tests.get(index).filter(|_| !test.input.exists()) {
            Some(TestOrigin::Copied(path)) => test.input = paths::normalized(path),
            Some(TestOrigin::Generated(generator, arguments)) => {
                let usual = || {
                    find_source(config, &root, &["gen/generator", "gen/generatore"])?
                        .context("there are no inputs, and no gen/generator.*")
                        .at(&root)
                };
                let generator = shared::generator(problem, Program::jury(generator.clone().map_or_else(usual, Ok)?));
                // CMS runs generators in the task's folder, so an argument may name a file there.
                let named = arguments.iter().map(|argument| (PathBuf::from(argument), root.join(argument)));
                let reads = named.filter(|(_, path)| path.is_file()).collect();
                input = Some(Generation { generator, arguments: arguments.clone(), file: None, reads });
            }
            None => {}
        }
        test.is_sample =
            gen_file.subtasks.first().is_some_and(|first| first.points == 0.0 && first.tests.contains(&index));
        if input.is_some() || !test.answer.exists() {
            problem.recipes.push(Recipe::new(index, input));
        }
        problem.tests.push(test);
    }
    Ok(())
}

fn scoring(meta: &TaskYaml, gen_file: &GenFile, tests: &[Test]) -> Result<Scoring> {
    let each_test = |points: f64| {
        Scoring::sum_of(vec![Group::subtask("all", points, Aggregation::Sum, &Vec::from_iter(0..tests.len()))])
    };
    if let (Some(kind), Some(parameters), Some(_)) = (&meta.score_type, &meta.score_type_parameters, meta.n_input) {
        return match (kind.as_str(), parameters) {
            ("Sum", Value::Number(each)) => Ok(each_test(each.as_f64().unwrap_or(0.0) * tests.len() as f64)),
            ("GroupMin" | "GroupMul" | "GroupThreshold", Value::Array(groups)) => {
                stated_groups(kind, groups, tests).context("`score_type_parameters`")
            }
            _ => bail!("`score_type: {kind}` with these parameters is not supported"),
        };
    }
    if gen_file.subtasks.is_empty() {
        return Ok(each_test(meta.total_value.unwrap_or(100.0)));
    }
    let mut members: Vec<Vec<usize>> = Vec::new();
    for subtask in &gen_file.subtasks {
        let mut own = subtask.tests.clone();
        for name in &subtask.includes {
            let glob = shared::glob(name)?;
            let included: Vec<_> =
                gen_file.subtasks.iter().zip(&members).filter(|(earlier, _)| glob.is_match(&earlier.name)).collect();
            ensure!(!included.is_empty(), "STDEP: there is no earlier subtask `{name}`");
            own.extend(included.into_iter().flat_map(|(_, tests)| tests));
        }
        own.sort_unstable();
        own.dedup();
        members.push(own);
    }
    let groups = gen_file
        .subtasks
        .iter()
        .zip(&members)
        .map(|(subtask, tests)| Group::subtask(&subtask.name, subtask.points, Aggregation::Min, tests));
    Ok(Scoring::sum_of(groups.collect()))
}

fn stated_groups(kind: &str, stated: &[Value], tests: &[Test]) -> Result<Scoring> {
    let (mut groups, mut next) = (Vec::new(), 0usize);
    for (entry, number) in stated.iter().zip(1..) {
        let part = |index: usize, key: &str| {
            entry.get(index).or(entry.get(key)).with_context(|| format!("group {number} has no {key}"))
        };
        let numeric = |index: usize, key: &str| {
            part(index, key)?.as_f64().with_context(|| format!("group {number}: {key} is not a number"))
        };
        let selected =
            |is_it: &dyn Fn(&str) -> bool| (0..tests.len()).filter(|&test| is_it(&tests[test].name)).collect();
        let members: Vec<usize> = match part(1, "testcases")? {
            Value::String(pattern) => {
                Regex::new(&format!("^(?:{pattern})")).map(|pattern| selected(&|name| pattern.is_match(name)))?
            }
            Value::Array(names) => selected(&|name| {
                names
                    .iter()
                    .any(|listed| listed == name || listed.as_u64().is_some_and(|listed| name.parse() == Ok(listed)))
            }),
            _ => {
                let start = next;
                next = next.saturating_add(numeric(1, "testcases")? as usize);
                ensure!(next <= tests.len(), "the groups have more tests than the task");
                (start..next).collect()
            }
        };
        ensure!(!members.is_empty(), "group {number} has no tests");
        let aggregation = match kind {
            "GroupMin" => Aggregation::Min,
            "GroupMul" => Aggregation::Product,
            _ => Aggregation::Threshold(numeric(2, "threshold")?),
        };
        groups.push(Group::subtask(number.to_string(), numeric(0, "max_score")?, aggregation, &members));
    }
    Ok(Scoring::sum_of(groups))
}

/// A validator is given the input's path and the number of its subtask.
fn validators(config: &Config, problem: &mut Problem, gen_file: &GenFile) -> Result<()> {
    let mut named = gen_file.validators.clone();
    if !named.contains_key("default") {
        named.extend(
            find_source(config, &problem.root, &["gen/validator", "gen/valida"])
                .ok()
                .flatten()
                .map(|path| ("default".into(), path)),
        );
    }
    for (name, path) in named {
        let served = gen_file
            .subtasks
            .iter()
            .zip(1..)
            .filter(|(subtask, _)| subtask.validator.as_deref().unwrap_or("default") == name);
        let case = |test: usize, subtask: &gen_file::GenSubtask, number: usize| {
            Validation::new([test], vec![number.to_string()], Some(subtask.name.clone()))
        };
        let mut cases: Vec<Validation> = served
            .flat_map(|(subtask, number)| subtask.tests.iter().map(move |&test| case(test, subtask, number)))
            .collect();
        if gen_file.subtasks.is_empty() {
            cases.push(Validation::new(0..problem.tests.len(), Vec::new(), None));
        }
        let default_arguments = cases.last().map(|last| last.arguments.clone()).unwrap_or_default();
        problem.validators.push(Validator {
            program: Program::jury(path),
            success: 0,
            takes_path: true,
            default_arguments,
            cases,
        });
    }
    Ok(())
}

/// The reference must earn full marks, and others what their `@check-` comments say.
fn solutions(problem: &mut Problem) -> Result<()> {
    let (root, full) = (problem.scoring.root, problem.scoring.max_score());
    for path in files::children(&problem.root.join("sol"))?.into_iter().filter(|path| path.is_file()) {
        let mut expectations = checks(&problem.scoring, &path).at(&path)?;
        let program = Program::jury(path);
        expectations.extend((problem.reference.as_ref() == Some(&program)).then_some(Expectation::Score {
            group: root,
            least: full,
            most: full,
        }));
        problem.solutions.extend((!expectations.is_empty()).then_some(Solution { program, expectations }));
    }
    Ok(())
}

fn checks(scoring: &Scoring, path: &Path) -> Result<Vec<Expectation>> {
    let source = text::from_bytes(&files::head(files::open(path)?, 64 << 10)?);
    let mut expectations = Vec::new();
    for (check, patterns) in source.lines().filter_map(|line| line.split_once("@check-")?.1.split_once(':')) {
        let globs = patterns
            .split_whitespace()
            .filter(|word| *word != "*/")
            .map(shared::glob)
            .collect::<Result<Vec<_>, _>>()?;
        for (group, subtask) in
            scoring.subtasks().filter(|(_, subtask)| globs.iter().any(|glob| glob.is_match(&subtask.name)))
        {
            let scope = TestScope { label: Some(subtask.name.clone()), tests: scoring.tests_of(group) };
            expectations.push(match check {
                "accepted" => Expectation::Every(scope, vec![Verdict::Ac]),
                "wrong-answer" => Expectation::Some(scope, vec![Verdict::Wa]),
                "time-limit-exceeded" | "wall-time-limit-exceeded" => Expectation::Some(scope, vec![Verdict::Tle]),
                "memory-limit-exceeded" => Expectation::Some(scope, vec![Verdict::Mle]),
                "runtime-error" => Expectation::Some(scope, vec![Verdict::Re]),
                "partial-score" => Expectation::Score { group, least: 1e-3, most: subtask.points - 1e-3 },
                "zero" => Expectation::Score { group, least: 0.0, most: 0.0 },
                _ => bail!("`@check-{check}` is not supported"),
            });
        }
    }
    Ok(expectations)
}
