//! Adds a problem to the workspace from a collection that describes it, so that no page is needed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use judge_base::units::{Bytes, Time};
use judge_base::{paths, text};
use judge_engine::host::Host;
use judge_import::adding::add_outline;
use judge_import::sites::Outline;
use judge_model::Event;
use judge_problems::workspace::{Location, Workspace};
use judge_storage::encoding;

use crate::holdings::Holdings;
use crate::index;
use crate::sites::BOJ;
use crate::survey::FoundItem;
use crate::trail::{ProblemId, Trail};

/// How many names at the end of a submission's path may tell its problem, as in `1753/src/Main.java`.
const TELLING_NAMES: usize = 4;

/// Like [`Workspace::locate`]. But if the workspace has no such problem and a collection describes it, it is added first.
pub fn locate_or_add(host: &Host, named: Option<&Path>, submission: &Path) -> Result<Location> {
    let workspace = || Workspace::new(&host.config.root);
    if let Some(name) = named {
        add_if_covered(host, name)?;
    } else if !host.config.collections.is_empty() {
        if let Some(found) = workspace().find(submission)? {
            return Ok(found);
        }
        if let Some(id) = problem_of(&host.config.root, submission)?
            && let Some(folder) = add(host, &id)?
        {
            return workspace().resolve(&folder);
        }
    }
    workspace().locate(named, submission)
}

/// Adds the problem with this number, unless the workspace has it or no collection describes it.
pub fn add_if_covered(host: &Host, name: &Path) -> Result<()> {
    let code = text::from_os(name);
    let is_wanted = !host.config.collections.is_empty() && code.parse::<u32>().is_ok() && !name.exists();
    if is_wanted && Workspace::new(&host.config.root).called(&code)?.is_none() {
        add(host, &ProblemId { site: &BOJ, code, letter: String::new() })?;
    }
    Ok(())
}

fn problem_of(workspace: &Path, submission: &Path) -> Result<Option<ProblemId>> {
    let whole = paths::normalized(&std::path::absolute(submission)?);
    let whole = if submission.is_dir() { whole } else { whole.with_extension("") };
    let near = whole.ancestors().take_while(|path| !workspace.starts_with(path)).take(TELLING_NAMES);
    let names = Vec::from_iter(near.map(paths::name));
    let trail = names.iter().rfold(Trail::default(), |trail, name| trail.enter(name));
    Ok(trail.problem().filter(|id| *id.site == BOJ))
}

/// Returns the problem's folder. `None` if no collection describes it, or there would be nothing to judge by.
fn add(host: &Host, id: &ProblemId) -> Result<Option<PathBuf>> {
    let items = index::find(host, std::slice::from_ref(id))?;
    let holdings = Holdings::of(host, &items);
    let described = items.iter().find_map(|(collection, item)| match item {
        FoundItem::Curated(folder) => Some((collection, folder, folder.metadata().ok()?)),
        FoundItem::Solution(_) => None,
    });
    let Some((collection, folder, metadata)) = described else { return Ok(None) };
    let has_inputs =
        [&holdings.generators, &holdings.single_generators, &holdings.inputs].iter().any(|own| !own.is_empty());
    if folder.samples.is_empty() && (holdings.solutions.is_empty() || !has_inputs) {
        return Ok(None);
    }
    let sample = |(input, answer): &(PathBuf, PathBuf)| Ok((encoding::read(input)?, encoding::read(answer)?));
    let stated = |limit: Option<u32>| limit.filter(|&limit| limit > 0).map(u64::from);
    let outline = Outline {
        number: id.code.clone(),
        title: metadata.title.unwrap_or_else(|| id.code.clone()),
        time_limit: stated(metadata.time_limit_ms).map(|limit| Time(Duration::from_millis(limit))),
        memory_limit: stated(metadata.memory_limit_mb).map(Bytes::from_mib),
        needs_checker: metadata.is_special_judge || folder.checker.is_some(),
        samples: folder.samples.iter().map(sample).collect::<Result<_>>()?,
    };
    let added = add_outline(&host.config, outline)?;
    if let Some(notice) = crate::view::added(&added, collection) {
        host.emit(Event::Notice(&notice));
    }
    Ok(Some(added.folder))
}
