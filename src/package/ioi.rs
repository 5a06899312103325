//! IOI archives, as TPS exports them.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::shared::{find_source, read_json, unsupported};
use super::{Search, cms, pairing, shared};
use crate::config::Config;
use crate::model::{Aggregation, Communication, Dialect, Group, OutputCheck, Problem, Scoring, TaskKind};
use crate::paths::At;
use crate::units::{Bytes, Limit, Time};
use crate::{config, files, paths, text};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemJson {
    code: Option<String>,
    name: String,
    time_limit: Option<Limit<Time>>,
    /// In bytes.
    memory_limit: Option<u64>,
    task_type: Option<String>,
    /// An object, or the JSON text of one.
    task_type_params: Value,
}

#[derive(Deserialize)]
struct IoiSubtask {
    score: f64,
    testcases: Vec<String>,
}

pub fn load(config: &Config, problem: &mut Problem) -> Result<()> {
    let root = problem.root.clone();
    let path = root.join("problem.json");
    let meta: ProblemJson = if path.exists() { read_json(&path)? } else { ProblemJson::default() };
    if let Some(kind) = meta.task_type.as_ref().filter(|kind| !["Batch", "Communication"].contains(&kind.as_str())) {
        return Err(unsupported(&path, &format!("the task type {kind}")));
    }
    problem.title = meta.name;
    problem.limits = config::overridden(
        problem.limits,
        meta.time_limit,
        meta.memory_limit.map(|bytes| Limit(Bytes(bytes.min(1 << 40)))),
        None,
    );
    pairing::find(&root, Search::UsualPlaces)?.move_into(problem);
    problem.tests_folder = None;

    let mut groups = Vec::new();
    for path in files::children(&root.join("subtasks"))?.into_iter().filter(|path| paths::extension(path) == "json") {
        let subtask: IoiSubtask = read_json(&path)?;
        let find = |name: &String| {
            problem
                .tests
                .binary_search_by(|test| text::natural_order(&test.name, name))
                .ok()
                .with_context(|| format!("there is no test `{name}`"))
        };
        let members = subtask.testcases.iter().map(find).collect::<Result<Vec<_>>>().at(&path)?;
        members.iter().for_each(|&test| problem.tests[test].is_sample |= paths::stem(&path).contains("sample"));
        groups.push(Group::subtask(paths::stem(&path), subtask.score, Aggregation::Min, &members));
    }
    problem.scoring = Scoring::sum_of(groups);

    let name = meta.code.unwrap_or(problem.name.clone());
    let manager = find_source(config, &root, &["graders/manager"])?;
    let has_stub =
        manager.is_some() && files::children(&root.join("graders"))?.iter().any(|path| paths::stem(path) == "stub");
    shared::add_cms_graders(config, problem, &root.join("graders"), if has_stub { "stub" } else { "grader" }, &name)?;
    cms::apply_rules(&mut problem.task);
    let Some(manager) = manager else {
        let checker = find_source(config, &root, &["checker/checker"])?.map(|path| shared::jury(path, Dialect::Cms));
        problem.task.kind = TaskKind::on_standard_streams(OutputCheck::new(checker, cms::COMPARISON));
        return Ok(());
    };
    let parameters = meta
        .task_type_params
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or(meta.task_type_params);
    let parameter = |name: &str| {
        parameters.as_object().into_iter().flatten().find(|(key, _)| key.ends_with(name)).map(|(_, value)| value)
    };
    problem.task.kind = TaskKind::Communication(Communication {
        manager: shared::jury(manager, Dialect::Cms),
        processes: parameter("num_processes").and_then(Value::as_u64).unwrap_or(1) as usize,
        fifos: parameter("user_io").map_or(problem.needs_grader, |io| io == "fifo_io"),
    });
    Ok(())
}
