//! A precompiled `<bits/stdc++.h>`, which takes most of the time out of a typical C++ build.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::Result;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::compile::{Compiled, compile};
use super::executable::{BINARY, CommandBuilder};
use super::sources::Sources;
use crate::cache::{CacheEntry, CacheKey};
use crate::host::{HeaderUse, Host};
use crate::model::Event;
use crate::paths::At;
use crate::sync::locked;

/// Making the header costs about this many builds, so a command with more makes it at once.
const BUILDS_TO_PAY_OFF: usize = 4;

#[derive(Serialize, Deserialize)]
enum HeaderState {
    Wanted,
    Impossible,
}

/// The precompiled header for these sources, if it is safe to use and worth having.
///
/// The first command that wants it only leaves a note, so that a first run is no slower, and no
/// process has to outlive the judge. The next one makes it.
pub fn find(host: &Host, commands: &CommandBuilder, sources: &Sources) -> Result<Option<Arc<CacheEntry>>> {
    let Some(header) = commands.language.precompile.as_ref().filter(|header| comes_first(sources, header)) else {
        return Ok(None);
    };
    let ingredients = (commands.toolchain.identity(), &commands.language.compile.0, &sources.flags, header);
    let (key, note) = (CacheKey::new("header", &ingredients), CacheKey::new("header-wanted", &ingredients));
    if let Some(entry) = host.cache.get(&key) {
        return Ok(Some(Arc::new(entry)));
    }
    let mut headers = locked(&host.headers);
    // Another worker may have made it while this one waited.
    if let Some(entry) = host.cache.get(&key) {
        return Ok(Some(Arc::new(entry)));
    }
    let HeaderUse { misses, made } = headers.entry(key.clone()).or_default();
    *misses += 1;
    let is_due = match host.cache.recall(&note) {
        None => return host.cache.remember(&note, &HeaderState::Wanted, Vec::new()).map(|()| None),
        // If the note is already there at this session's first miss, an earlier session left it.
        Some(HeaderState::Wanted) => *misses == 1 || *misses >= BUILDS_TO_PAY_OFF,
        Some(HeaderState::Impossible) => false,
    };
    *made = if is_due { make(host, commands, sources, header, &key)?.map(Arc::new) } else { None };
    if is_due && made.is_none() {
        host.cache.remember(&note, &HeaderState::Impossible, Vec::new())?;
    }
    Ok(made.clone())
}

pub fn flags(header: &CacheEntry) -> [OsString; 3] {
    ["-fpch-deps".into(), "-I".into(), header.path.clone().into()]
}

fn make(
    host: &Host,
    commands: &CommandBuilder,
    like: &Sources,
    header: &str,
    key: &CacheKey,
) -> Result<Option<CacheEntry>> {
    host.emit(Event::Precompiling { header });
    let mut sources = Sources::single(Arc::clone(&commands.language), "header.h", &format!("#include <{header}>\n"));
    sources.flags.clone_from(&like.flags);
    let commands = commands.for_only(&sources.entry);
    let Compiled::Done(folder, inputs) = compile(host, &commands, &sources, &["-x".into(), "c++-header".into()], None)?
    else {
        return Ok(None);
    };

    let made = host.cache.temporary()?;
    // GCC takes the `.gch` for a first inclusion only; any later one must reach the real header.
    crate::files::write(&made.path().join(header), format!("#include_next <{header}>\n"))?;
    std::fs::rename(folder.path().join(BINARY), made.path().join(format!("{header}.gch"))).at(made.path())?;
    host.cache.put(key, made, inputs).map(Some)
}

/// Whether the header is used, and only ever before anything else. A macro or a pragma in front
/// of it could change what it means, and what compiles must not depend on this shortcut.
fn comes_first(sources: &Sources, header: &str) -> bool {
    let comments = r"(?:\s|//[^\n\\]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*";
    let Ok(opening) = Regex::new(&format!(r#"(?-u)\A{comments}#\s*include\s*[<"]{}[>"]"#, regex::escape(header)))
    else {
        return false;
    };
    let mentions = |content: &[u8]| memchr::memmem::find(content, header.as_bytes()).is_some();
    let opens_with_it = |content: &[u8]| opening.is_match(content);
    let is_imported = sources.files.values().any(|source| !source.is_unit && mentions(&source.content));
    let mut users = sources.units().filter(|(_, source)| is_imported || mentions(&source.content)).peekable();
    !sources.files.contains_key(std::path::Path::new(header))
        && users.peek().is_some()
        && users.all(|(_, source)| opens_with_it(&source.content))
}
