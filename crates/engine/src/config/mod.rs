//! `judge.toml`, laid over the built-in defaults key by key.

mod language;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::Encoding;
use judge_base::front_end::advice;
use judge_base::paths::{self, At};
use judge_base::text;
use judge_base::units::{Bytes, Limit, Time};
use judge_model::Limits;
use judge_storage::document::Document;
use serde::Deserialize;
use toml::{Spanned, Table, Value};
use unicode_normalization::UnicodeNormalization;

pub use self::language::{Language, ServerKind, Words};
pub(crate) use self::language::{SampleBuild, is_found};

pub const FILE: &str = "judge.toml";

/// Users may have defined these languages before they were built in. So a user's complete table for one of them
/// replaces the built-in table, and inherits nothing from it.
const ADDED_LATER: [&str; 6] = ["csharp", "pascal", "ruby", "haskell", "ocaml", "text"];

pub struct Config {
    /// The folder of `judge.toml`, or else the current one.
    pub root: PathBuf,
    pub limits: Limits,
    pub compile_limits: Limits,
    /// The user's libraries, which any program may import from.
    pub include: Vec<PathBuf>,
    /// Folders outside a package that its links may lead to.
    pub follow_links: Vec<PathBuf>,
    /// Folders of other people's solutions. One that has gone is still listed, since most commands do not need it.
    pub collections: Vec<PathBuf>,
    /// What each imported problem's source file starts as.
    pub template: Option<PathBuf>,
    pub cache_size: Bytes,
    pub assistant: Option<AssistantCommand>,
    /// What a source, a test, a roster or a name is read as, if it is not Unicode.
    pub legacy_encoding: Option<&'static Encoding>,
    /// Languages that the user added or changed come first, so they win when two have the same extension.
    pub languages: Vec<Arc<Language>>,
}

/// A command that reads a request on standard input, and prints a reply.
pub struct AssistantCommand {
    pub words: Vec<OsString>,
    pub time_limit: Duration,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct JudgeToml {
    #[serde(rename = "format")]
    _format: u32,
    time_limit: Option<Limit<Time>>,
    memory_limit: Option<Limit<Bytes>>,
    output_limit: Option<Limit<Bytes>>,
    compile_time_limit: Option<Limit<Time>>,
    compile_memory_limit: Option<Limit<Bytes>>,
    include: Vec<String>,
    follow_links: Vec<String>,
    collections: Vec<String>,
    template: Option<String>,
    cache_size: Option<Limit<Bytes>>,
    assistant: Option<Words>,
    assistant_time_limit: Option<Limit<Time>>,
    legacy_encoding: Option<Spanned<String>>,
    languages: BTreeMap<String, Language>,
}

/// The nearest folder with a `judge.toml`, or else the current one.
pub fn find_root() -> Result<PathBuf> {
    let here = std::env::current_dir().context("cannot find the current folder")?;
    Ok(here.ancestors().find(|folder| folder.join(FILE).symlink_metadata().is_ok()).unwrap_or(&here).to_owned())
}

impl Config {
    /// Reads the nearest `judge.toml` at or above the current folder, if there is one.
    pub fn find() -> Result<Self> {
        let root = find_root()?;
        let path = root.join(FILE);
        let document = if path.symlink_metadata().is_ok() { Document::read(&path)? } else { Document::default() };
        let file: JudgeToml = document.parse_versioned()?;

        file.languages.values().try_for_each(Language::check_patterns).at(&path)?;
        let mut overrides = if file.languages.is_empty() { Table::new() } else { document.parse()? };
        let overrides = overrides.remove("languages").and_then(|languages| languages.try_into().ok());
        let folders = |paths: &[String]| -> Result<Vec<PathBuf>> {
            let resolve = |folder: &String| {
                resolve(&root, folder).canonicalize().with_context(|| format!("`{folder}`")).at(&path)
            };
            paths.iter().map(resolve).collect()
        };
        let encoding = |label: &Spanned<String>| {
            // Windows's name for Korean is missing from the web's list of labels.
            let known = Encoding::for_label(label.get_ref().to_lowercase().replace("cp949", "euc-kr").as_bytes());
            known.ok_or_else(|| document.error(label, "unknown encoding; try cp949, shift_jis or windows-1252"))
        };
        let compile_defaults =
            Limits { time: Duration::from_secs(60), memory: Bytes::from_mib(2048), ..Limits::default() };
        let word = |word: &String| if word.starts_with("~/") { resolve(&root, word).into() } else { word.into() };
        let assistant = file.assistant.filter(|words| !words.0.is_empty()).map(|words| AssistantCommand {
            words: words.0.iter().map(word).collect(),
            time_limit: file.assistant_time_limit.map_or(Duration::from_secs(300), |time| time.0.0),
        });
        Ok(Self {
            limits: overridden(Limits::default(), file.time_limit, file.memory_limit, file.output_limit),
            compile_limits: overridden(compile_defaults, file.compile_time_limit, file.compile_memory_limit, None),
            include: folders(&file.include)?,
            follow_links: folders(&file.follow_links)?,
            collections: file.collections.iter().map(|folder| resolve(&root, folder)).collect(),
            template: file.template.map(|template| resolve(&root, &template)),
            cache_size: file.cache_size.map_or(Bytes::from_mib(4096), |size| size.0),
            assistant,
            legacy_encoding: file.legacy_encoding.as_ref().map(encoding).transpose()?,
            languages: languages(overrides.unwrap_or_default()).at(&path)?,
            root,
        })
    }

    /// Fails unless a path, with its links followed, is in one of `bounds` or in a folder that `judge.toml` allows.
    pub fn check_within(&self, bounds: &[PathBuf], path: &Path) -> Result<()> {
        let real = path.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
        let is_within =
            bounds.iter().chain(&self.follow_links).chain(&self.include).any(|bound| real.starts_with(bound));
        let folder = if real.is_dir() { &real } else { paths::folder_of(&real) };
        ensure!(
            is_within,
            "{}: leads out of the package; if you trust that, put follow_links = [{folder:?}] in judge.toml",
            paths::shown(path)
        );
        Ok(())
    }

    /// Decodes a file's name, and composes its letters (NFC), since macOS stores names decomposed.
    pub fn decoded_name(&self, name: &[u8]) -> String {
        match self.legacy_encoding.filter(|_| str::from_utf8(name).is_err()) {
            Some(encoding) => encoding.decode(name).0.nfc().collect(),
            None => text::from_bytes(name).nfc().collect(),
        }
    }

    /// A language by its name, or by one of its extensions.
    pub fn language(&self, name: &str) -> Result<&Arc<Language>> {
        let name = name.to_lowercase();
        let by_name = self.languages.iter().find(|language| language.name == name);
        by_name.or_else(|| self.owner_of(&name)).ok_or_else(|| {
            let names = self.languages.iter().map(|language| language.name.as_str());
            anyhow!(
                "unknown language `{name}`{}{}",
                text::suggestion(&name, names),
                advice(" (`judge doctor` lists them)", "")
            )
        })
    }

    /// The language of a source file, by its extension.
    pub fn language_of(&self, path: &Path) -> Option<&Arc<Language>> {
        self.language_of_lone(path).filter(|language| !language.is_data)
    }

    /// Like [`Self::language_of`], for a student's file, which Notepad may have saved as `main.py.txt`.
    pub fn language_of_handed_in(&self, path: &Path) -> Option<&Arc<Language>> {
        let is_text = paths::extension(path).eq_ignore_ascii_case("txt");
        self.language_of(path).or_else(|| self.language_of(&path.with_extension("")).filter(|_| is_text))
    }

    /// Like [`Self::language_of`], for a file that is a whole submission, and so may be plain text. An extension is
    /// tried as written, and then in lower case.
    pub fn language_of_lone(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = paths::extension(path);
        self.owner_of(&extension).or_else(|| self.owner_of(&extension.to_lowercase()))
    }

    fn owner_of(&self, extension: &String) -> Option<&Arc<Language>> {
        self.languages.iter().find(|language| language.extensions.contains(extension))
    }
}

/// The limits, with any that a file or the command line gives in their place.
pub fn overridden(
    limits: Limits,
    time: Option<Limit<Time>>,
    memory: Option<Limit<Bytes>>,
    output: Option<Limit<Bytes>>,
) -> Limits {
    Limits {
        time: time.map_or(limits.time, |time| time.0.0),
        memory: memory.map_or(limits.memory, |memory| memory.0),
        output: output.map_or(limits.output, |output| output.0),
    }
}

/// A path from `judge.toml`, which may start with `~/`.
pub fn resolve(root: &Path, path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => root.join(path),
    }
}

fn languages(overrides: Table) -> Result<Vec<Arc<Language>>> {
    let mut tables: Table = toml::from_str(include_str!("languages.toml"))?;
    let is_whole = |own: &Value| own.get("extensions").is_some() && own.get("run").is_some();
    tables.retain(|name, _| !(ADDED_LATER.contains(&name) && overrides.get(name).is_some_and(is_whole)));
    let built_in: Vec<String> = tables.keys().cloned().collect();
    let mut names: Vec<String> = overrides.keys().cloned().collect();
    names.sort_by_key(|name| built_in.contains(name));
    names.extend(built_in.into_iter().filter(|name| !overrides.contains_key(name)));
    merge(&mut tables, overrides);

    let language = |name: String| {
        let mut language: Language = flattened(&tables, &name, 0)?.try_into()?;
        ensure!(!language.run.0.is_empty(), "language `{name}` needs a `run` command");
        for extension in language.extensions.iter_mut().chain(&mut language.headers) {
            *extension = extension.trim_start_matches('.').into();
        }
        // Without extensions of its own, a language reads the same files as the one it is like.
        if let Some(base) =
            language.like.as_ref().filter(|_| language.shebang.is_some() || language.extensions.is_empty())
        {
            let base: Language = flattened(&tables, base, 0)?.try_into()?;
            language.borrowed_extensions = base.extensions;
        }
        Ok(Arc::new(Language { name: name.to_lowercase(), ..language }))
    };
    names.into_iter().map(language).collect()
}

/// A language's keys, merged over those of the language that its `like` names.
fn flattened(tables: &Table, name: &str, depth: usize) -> Result<Table> {
    let table = tables
        .get(name)
        .and_then(Value::as_table)
        .with_context(|| format!("`like` names an unknown language, `{name}`"))?;
    let Some(base) = table.get("like").and_then(Value::as_str) else { return Ok(table.clone()) };
    ensure!(depth < tables.len(), "language `{name}` is like itself");
    let mut flat = flattened(tables, base, depth + 1)?;
    flat.retain(|key, _| !["extensions", "shebang"].contains(&key));
    merge(&mut flat, table.clone());
    Ok(flat)
}

fn merge(base: &mut Table, overrides: Table) {
    // A user who writes a `compile` command has chosen its standard, and their compiler may not know the fallbacks'
    // flags.
    if overrides.contains_key("compile") {
        base.remove("fallbacks");
    }
    for (key, value) in overrides {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(overrides)) => merge(base, overrides),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
