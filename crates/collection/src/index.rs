//! Finds a problem in the collections, with an index of each in the cache.
//!
//! An index lists the places of each code. Those are read afresh every time, so it says nothing of what they hold.

use std::collections::HashSet;
use std::ffi::OsString;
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
const VERSION: u32 = 2;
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
    let index = kept.map_or_else(|| encoded(root, &renew(host, root)?), Ok)?;
    let mut items = Vec::new();
    for id in ids {
        for place in places(&index, &id.code)? {
            let finds = Survey::of(host, root, &root.join(place))?.finds.into_iter();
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
        files::write(&made.path().join(FILE), encoded(root, &survey)?)?;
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

/// Each place as its [`heading`] and its path. That can be searched as it is, with no time spent on parsing the rest.
fn encoded(root: &Path, survey: &Survey<'_>) -> Result<Vec<u8>> {
    survey.places.iter().try_fold(Vec::new(), |mut index, (code, place)| {
        index.extend_from_slice(heading(code).as_bytes());
        Ok(postcard::to_extend(place.strip_prefix(root)?.as_os_str(), index)?)
    })
}

fn places(index: &[u8], code: &str) -> Result<Vec<OsString>> {
    let heading = heading(code);
    let starts = memchr::memmem::find_iter(index, &heading).map(|at| at + heading.len());
    starts.map(|start| Ok(postcard::from_bytes(&index[start..])?)).collect()
}

/// An encoded path never has two zero bytes in a row.
fn heading(code: &str) -> String {
    format!("\0\0{code}/")
}
