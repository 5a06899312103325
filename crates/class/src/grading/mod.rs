//! Judges the work of many students, each on its own problems.
//!
//! `matching` turns each student's work into rows, one for each problem. `choosing` decides which of a row's programs
//! are judged, `judging` hands those to the engine, and `reporting` makes the row's report.

mod candidate;
mod choosing;
mod judging;
mod matching;
mod problems;
mod reporting;
mod row;
pub mod shard;
mod spare;
mod toolchain;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use judge_base::paths::{self, PathAlias};
use judge_base::text;
use judge_engine::Engine;
use judge_engine::task::PreparedProblem;
use judge_problems::overrides::{CheckOverride, Overrides};
use judge_problems::workspace::Workspace;
use thiserror::Error;

pub use self::choosing::Counting;
use self::matching::RowFinder;
use self::problems::ClassProblems;
use self::row::GradedRow;
use self::shard::{Grading, Shard, keep_shard};
use crate::downloads::unpacking::Unpacker;
use crate::downloads::{ClassFinder, FoundClass};
use crate::roster::Roster;

pub struct GradeOptions<'a> {
    /// Submissions, or a folder or a zip of them. Without any, the workspace's own solutions.
    pub paths: &'a [PathBuf],
    /// Without it, each submission's problem is inferred from its path.
    pub problem: Option<&'a Path>,
    /// Files that are not submissions although they may lie among them, such as an earlier run's table.
    pub ignored: Vec<&'a Path>,
    /// It tells whose a file is where no site has stamped its name.
    pub roster: Option<&'a Roster>,
    /// Gets the names of the class's problems before anything is judged, and may refuse them.
    pub check_problems: &'a dyn Fn(&[&str]) -> Result<()>,
    pub counting: Counting,
    pub shard: Option<Shard>,
    pub runs_all: bool,
    pub overrides: Overrides,
}

/// A warning of the files that lie among the submissions, and are nobody's work.
#[derive(Debug, Error)]
#[error("passed over what is no submission: {}", text::first_line(&.0.join(", ")))]
struct PassedOver(Vec<String>);

/// The reports come in the order in which the submissions were found.
pub fn grade(engine: &Engine, options: &GradeOptions<'_>) -> Result<Grading> {
    let (host, started) = (&engine.host, Timestamp::now());
    let (workspace, mut unpacker) = (Workspace::new(&host.config.root), Unpacker::new(&host.config, &host.cache));
    let mut problems = ClassProblems::new(engine, &options.overrides);
    let chosen = options.problem.map(|problem| workspace.resolve(problem)).transpose()?;
    let prepared = chosen.as_ref().map(|own| problems.at(own)).transpose()?;
    unpacker.keeps_all = prepared.as_ref().is_some_and(|own| own.problem.task.is_output_only);
    let paths = match options.paths {
        [] => own_solutions(&workspace, prepared)?,
        given => given.to_vec(),
    };
    let holds_class = options.paths.len() == 1
        || paths.iter().all(|path| options.paths.is_empty() && path.starts_with(workspace.solutions()));
    let finder = ClassFinder {
        workspace: &workspace,
        unpacker: &mut unpacker,
        ignored: ignored(options),
        roster: options.roster,
        found: FoundClass::default(),
    };
    let FoundClass { mut works, passed_over } = finder.find(&paths, holds_class, chosen.as_ref())?;
    if !passed_over.is_empty() {
        host.warn(PassedOver(passed_over));
    }
    ensure!(!works.is_empty(), "there are no submissions to grade");
    works.iter_mut().enumerate().for_each(|(place, work)| work.hand_in.place = place);
    let shard = options.shard.clone().map(|shard| keep_shard(&mut works, shard));

    let mut finder = RowFinder { workspace: &workspace, unpacker: &mut unpacker, problems: &mut problems };
    let mut rows = Vec::new();
    for work in works {
        rows.extend(finder.rows_of(work)?);
    }
    if shard.is_none() {
        let Some(first) = rows.first() else { bail!("there are no submissions to grade") };
        let has_problem = rows.iter().any(|row| row.problem.is_some());
        ensure!(has_problem, "cannot tell which problem {} is for; pass -p PROBLEM", first.name);
    }
    let met = rows.iter().filter_map(|row| row.problem.as_ref());
    let met = BTreeSet::from_iter(met.map(|own| (&*own.problem.name, own.problem.listing.namesake)));
    (options.check_problems)(&Vec::from_iter(met.into_iter().map(|(name, _)| name)))?;
    choosing::choose(&mut rows, options.counting);
    let _aliases = name_copies(&rows, &unpacker);
    let mut reports = judging::judge(engine, rows, options.runs_all)?;
    reports.iter_mut().for_each(|report| report.conditions.judged_at = Some(started));
    Ok(Grading { reports, shards: Vec::from_iter(shard) })
}

/// Has reports and errors name a file as its student did, and not by where it was unpacked.
fn name_copies(rows: &[GradedRow], unpacker: &Unpacker<'_>) -> Vec<PathAlias> {
    let folders = rows.iter().flat_map(|row| &row.candidates).filter_map(|candidate| candidate.folder.as_ref());
    folders.filter(|(place, _)| unpacker.has_made(place)).map(|(place, label)| paths::show_as(place, label)).collect()
}

/// The folder of the workspace's solutions, or else the problem's own.
fn own_solutions(workspace: &Workspace<'_>, chosen: Option<PreparedProblem>) -> Result<Vec<PathBuf>> {
    let folder = workspace.solutions().join(chosen.as_ref().map_or("", |chosen| &chosen.problem.name));
    Ok(match chosen {
        _ if folder.is_dir() => vec![folder],
        Some(chosen) => chosen.problem.declared.solutions.iter().map(|own| own.program.path().clone()).collect(),
        None => bail!("there is no {} to grade; name the submissions' folder", paths::shown(&folder)),
    })
}

fn ignored(options: &GradeOptions<'_>) -> Vec<PathBuf> {
    let checker = match &options.overrides.check {
        Some(CheckOverride::Checker(source)) => Some(Path::new(source)),
        _ => None,
    };
    options.ignored.iter().copied().chain(checker).filter_map(|path| path.canonicalize().ok()).collect()
}
