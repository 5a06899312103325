//! Finds a problem in the collections, with an index of each in the cache.
//!
//! An index lists the places of each code. Those are read afresh every time, so it says nothing of what they hold.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use judge_engine::host::Host;
use judge_model::Phase;
use judge_storage::cache::CacheKey;
use judge_storage::files;

use crate::survey::{FoundItem, Survey};
use crate::trail::ProblemId;
use crate::warnings::CollectionWarning;

/// Raise it when the same folder would give another index.
const VERSION: u32 = 1;
const FILE: &str = "places";

/// What the collections have under any of the IDs, each with the folder of its collection.
pub fn find(host: &Host, ids: &[ProblemId]) -> Result<Vec<(PathBuf, FoundItem)>> {
    let mut all = Vec::new();
    for folder in host.config.collections.iter().filter(|_| !ids.is_empty()) {
        let Some(root) = folder.canonicalize().ok().filter(|root| root.is_dir()) else {
            host.warn(CollectionWarning::Missing(folder.clone()));
            continue;
        };
        match find_in(host, &root, ids) {
            Ok(items) => all.extend(items.into_iter().map(|item| (root.clone(), item))),
            Err(error) => {
                host.cancellation.check()?;
                host.warn(CollectionWarning::Unreadable(error));
            }
        }
    }
    // One collection may lie within another, and two IDs may be the same.
    let mut met = HashSet::new();
    all.retain(|(_, item)| met.insert(item.path().to_owned()));
    Ok(all)
}

fn find_in(host: &Host, root: &Path, ids: &[ProblemId]) -> Result<Vec<FoundItem>> {
    let kept = host.cache.get(&key(host, root)).and_then(|entry| std::fs::read(entry.path.join(FILE)).ok());
    let index = kept.map_or_else(|| renew(host, root).map(|survey| encoded(root, &survey)), Ok)?;
    let mut items = Vec::new();
    for id in ids {
        for place in places(&index, &id.code).map(|place| root.join(place)) {
            let finds = Survey::of(host, root, &place)?.finds.into_iter();
            items.extend(finds.filter(|find| find.problem == *id).map(|find| find.item));
        }
    }
    Ok(items)
}

/// Surveys a whole collection, and keeps its index.
pub fn renew<'a>(host: &'a Host, root: &'a Path) -> Result<Survey<'a>> {
    let (_phase, start) = (host.begin(Phase::Loading, None), SystemTime::now());
    let survey = Survey::of(host, root, root)?;
    let meanwhile = start..SystemTime::now();
    let has_changed =
        |path: &PathBuf| path.metadata().and_then(|own| own.modified()).is_ok_and(|time| meanwhile.contains(&time));
    if !survey.watched.iter().any(has_changed) {
        let made = host.cache.temporary()?;
        files::write(&made.path().join(FILE), encoded(root, &survey))?;
        host.cache.put(&key(host, root), made, survey.watched.clone())?;
    }
    Ok(survey)
}

fn key(host: &Host, root: &Path) -> CacheKey {
    let config = &host.config;
    let extensions = Vec::from_iter(config.languages.iter().map(|language| &language.extensions));
    let workspace = config.root.starts_with(root).then_some(config.root.as_os_str());
    let encoding = config.legacy_encoding.map(|encoding| encoding.name());
    CacheKey::new("collection", &(VERSION, root.as_os_str(), workspace, extensions, encoding))
}

/// Each place as `CODE/PATH`, between zero bytes. That can be searched as it is, with no time spent on parsing.
fn encoded(root: &Path, survey: &Survey<'_>) -> Vec<u8> {
    let mut index = vec![0];
    for (code, place) in &survey.places {
        let place = place.strip_prefix(root).unwrap_or(place);
        index.extend([code.as_bytes(), b"/", place.as_os_str().as_bytes(), b"\0"].concat());
    }
    index
}

fn places<'a>(index: &'a [u8], code: &str) -> impl Iterator<Item = &'a OsStr> {
    let start = format!("\0{code}/");
    let found = Vec::from_iter(memchr::memmem::find_iter(index, &start).map(|at| &index[at + start.len()..]));
    found.into_iter().filter_map(|rest| rest.split(|&byte| byte == 0).next()).map(OsStr::from_bytes)
}
