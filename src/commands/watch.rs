//! `run --watch`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{EventKind, RecursiveMode, Watcher};

use super::Status;
use super::run::RunArgs;
use crate::build::Sources;
use crate::host::locked;
use crate::paths::At;
use crate::platform::interrupt;
use crate::{paths, view};

/// An editor's save is several events; this much quiet ends one. Also how often Ctrl-C is looked for.
const DEBOUNCE: Duration = Duration::from_millis(60);

pub fn execute(run: &RunArgs) -> Result<Status> {
    let (sender, saves) = mpsc::channel();
    let watched: Arc<Mutex<Vec<PathBuf>>> = Arc::default();
    let relevant = watched.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_watched = |path: &PathBuf| {
            locked(&relevant)
                .iter()
                .any(|own| path.strip_prefix(own).is_ok_and(|rest| !rest.iter().any(paths::is_junk)))
        };
        if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_watched)) {
            interrupt::request();
            let _ = sender.send(());
        }
    })
    .context("cannot watch files")?;
    // Editors save by renaming a new file over the old, so it is the folder that must be watched.
    let mut watch = |path: &PathBuf| -> Result<()> {
        let path = path.canonicalize().at(path)?;
        if !locked(&watched).contains(&path) {
            let (folder, mode) = if path.is_dir() {
                (&*path, RecursiveMode::Recursive)
            } else {
                (paths::folder_of(&path), RecursiveMode::NonRecursive)
            };
            watcher.watch(folder, mode).at(folder)?;
            locked(&watched).push(path);
        }
        Ok(())
    };
    run.paths.iter().try_for_each(&mut watch)?;

    let mut last_failure = None;
    for round in 0.. {
        view::clear_screen();
        match judge_once(run, &mut last_failure, &mut watch) {
            Ok(()) => {}
            Err(_) if interrupt::check().is_err() => {}
            // A mistake in the command will not be mended by a save.
            Err(error) if round == 0 => return Err(error),
            Err(error) => view::error(&format!("{error:#}")),
        }
        if interrupt::check().is_ok() {
            view::remark("Watching for changes; Ctrl-C ends.");
        }
        while interrupt::check().is_ok() {
            let _ = saves.recv_timeout(DEBOUNCE);
        }
        while !interrupt::by_user() && saves.recv_timeout(DEBOUNCE).is_ok() {}
        interrupt::resume();
        if interrupt::by_user() {
            break;
        }
    }
    Ok(Status::Fine)
}

fn judge_once(
    run: &RunArgs,
    last_failure: &mut Option<String>,
    watch: &mut impl FnMut(&PathBuf) -> Result<()>,
) -> Result<()> {
    let host = run.judging.host()?;
    let mut entry = run.entry(&host)?;
    let problem = entry.prepared.problem.clone();
    if let Ok(sources) = Sources::gather(&host.config, &problem.build_context, &entry.program) {
        sources.files.values().filter(|source| source.origin.exists()).try_for_each(|source| watch(&source.origin))?;
    }
    entry.tests.sort_by_key(|&test| Some(&problem.tests[test].name) != last_failure.as_ref());
    let report = run.judge(&host, &entry)?;
    // A compile error says nothing new about which test is hard.
    if report.message.is_empty() {
        *last_failure = report.deciding_test().map(|(test, _)| test.name.clone());
    }
    Ok(())
}
