//! Adds a folder to `collections` in `judge.toml`, and keeps the comments and the layout of that file.

use std::path::Path;

use anyhow::{Context, Result};
use judge_base::caps;
use judge_base::paths::{self, At};
use judge_engine::config;
use judge_storage::{draft, encoding, files};
use serde::Deserialize;
use toml::{Spanned, Value};

#[derive(Deserialize)]
struct ListedCollections {
    format: Option<Spanned<u32>>,
    collections: Option<Spanned<Vec<Spanned<String>>>>,
}

pub fn list(workspace: &Path, collection: &Path) -> Result<()> {
    let path = workspace.join(config::FILE);
    let mut text = encoding::read(&path)?;
    let ListedCollections { format, collections } = toml::from_str(&text).at(&path)?;
    let entry = Value::from(written(workspace, collection)?);
    let (at, addition) = match collections.as_ref().map(|list| (list.span(), list.get_ref().last())) {
        Some((_, Some(last))) => (last.span().end, format!(", {entry}")),
        Some((empty, None)) => (empty.start + 1, entry.to_string()),
        None => {
            // Further down, the key might become a part of some table.
            let after_format =
                format.and_then(|format| Some(format.span().end + text[format.span().end..].find('\n')? + 1));
            (after_format.unwrap_or(0), format!("collections = [{entry}]\n"))
        }
    };
    text.insert_str(at, &addition);
    let has_windows_lines = files::read(&path, caps::CONFIG_SIZE)?.contains(&b'\r');
    draft::replace(&path, text.replace('\n', if has_windows_lines { "\r\n" } else { "\n" }).as_bytes())
}

/// A path that still holds when the workspace, or the whole home folder, is moved.
fn written(workspace: &Path, collection: &Path) -> Result<String> {
    let in_home = || Some(Path::new("~").join(collection.strip_prefix(std::env::home_dir()?).ok()?));
    let path =
        collection.strip_prefix(workspace).ok().map(Path::to_owned).or_else(in_home).unwrap_or(collection.into());
    let text =
        path.to_str().with_context(|| format!("{}: its name is not UTF-8; rename it", paths::shown(collection)))?;
    Ok(text.into())
}
