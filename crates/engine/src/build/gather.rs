//! Gathers the files of a program, and chooses its language and its entry.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use judge_base::front_end::advice;
use judge_base::paths::{self, At};
use judge_base::text;
use judge_model::{BuildContext, CompilerFlag, Imports, Program};
use judge_storage::{files, leftovers};

use super::imports::Gatherer;
use super::jvm;
use super::project::cargo;
use super::sources::{Source, Sources};
use crate::config::{Config, Language, is_found};

/// In order of preference.
const MAIN_STEMS: [&str; 2] = ["__main__", "main"];

impl Sources {
    /// Reads a program's files, and all that they import. An error is the fault of the program's author.
    pub fn gather(config: &Config, build_context: &BuildContext, program: &Program) -> Result<Self> {
        let listed = list(program)?;
        let mut language = choose_language(config, program, &listed)?;
        if program.is_strict {
            Arc::make_mut(&mut language).fallbacks.clear();
        }
        let (is_folder, is_handed_in) = (program.path().is_dir(), program.home.is_some());
        let mut gatherer = Gatherer::new(config, build_context, program, &language);
        for path in &listed {
            // When the language is given, a lone file is the source whatever its extension. So are a student's files
            // that have the same extension as the first.
            let ends_alike = program.language.is_some() && paths::extension(path) == paths::extension(&listed[0]);
            let is_unit =
                language.is_source(path) || (!is_folder && (listed.len() == 1 || (ends_alike && is_handed_in)));
            if is_unit || language.is_header(path) || program.imports == Imports::Package {
                gatherer.add(path, is_unit)?;
            }
        }
        gatherer.follow_imports()?;
        let entry = choose_entry(program, &listed, &gatherer.own, &gatherer.imported)?;
        let project =
            if jvm::runs_a_class(&language) { gatherer.add_classes()? } else { gatherer.add_project(&entry)? };
        let Gatherer { mut own, library, imported, passed, .. } = gatherer;

        for (_, source) in own.iter_mut().filter(|(path, _)| imported.contains(*path) && **path != entry) {
            source.is_unit = false;
        }
        // The build folder stands for the nearest folder that holds all the files, so relative imports still work.
        let holds_all = |folder: &&Path| own.keys().chain(&passed).all(|path| path.starts_with(folder));
        let base = entry.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("/"));
        let name = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
        let files = library.into_iter().chain(own.into_iter().map(|(path, source)| (name(&path), source))).collect();
        let mut flags = [package_flags(build_context, program, &language), program.flags.clone()].concat();
        // A student's IDE would have put the folders of the headers on the include path.
        if is_handed_in && language.compile.has("-I.") {
            let folders =
                listed.iter().filter(|path| language.is_header(path)).map(|path| name(paths::folder_of(path)));
            flags.extend(BTreeSet::from_iter(folders).iter().map(|folder| format!("-I./{}", text::from_os(folder))));
        }
        let links = if language.builds_itself() { inner_links(program.path())? } else { BTreeMap::new() };
        let edition = cargo::edition_flag(&entry, &language);
        let (entry, project) = (name(&entry), project.map(|own| own.within(name)));
        let mut sources = Self { files, links, entry, flags, language, project, removed_after_build: Vec::new() };
        sources.rename_for_compiler()?;
        if let Some(flag) = edition {
            sources.set_flags(&[flag]);
        }
        Ok(sources)
    }

    /// For a language that starts from one file: the other files that could have been the entry.
    pub(crate) fn other_entry_candidates(&self) -> Vec<String> {
        let starts_from_one = self.language.starts_from_one_file();
        let is_named = MAIN_STEMS.contains(&&*paths::stem(&self.entry).to_lowercase());
        self.units()
            .filter(|(name, _)| starts_from_one && !is_named && **name != self.entry)
            .map(|(name, _)| paths::name(name))
            .collect()
    }

    /// Gives each file the extension that its compiler expects, and for javac the name of its class.
    fn rename_for_compiler(&mut self) -> Result<()> {
        let language = self.language.clone();
        let extensions = [&language.extensions[..], &language.borrowed_extensions].concat();
        for (old, source) in self.units().map(|(name, source)| (name.clone(), source.clone())).collect::<Vec<_>>() {
            let mut new = old.clone();
            if jvm::runs_a_class(&language)
                && let Some(class) = jvm::class_of_file(&source.content, &paths::stem(&old))
            {
                new.set_file_name(class);
            }
            if let Some(usual) = extensions.first().filter(|_| !extensions.contains(&paths::extension(&new))) {
                new.set_extension(usual);
            }
            // Only a lone file is renamed. Among several, one such as `a_test.go` is meant to be ignored.
            if self.files.len() == 1 && is_found(&language.ignored_names, paths::name(&new).as_bytes())? {
                new.set_file_name(Path::new("main").with_extension(paths::extension(&new)));
            }
            if !self.files.contains_key(&new) {
                self.rename(&old, new);
            }
        }
        Ok(())
    }
}

/// The flags with which the package format's own tools would compile this program.
fn package_flags(build_context: &BuildContext, program: &Program, language: &Language) -> Vec<String> {
    let applies = |flag: &&CompilerFlag| {
        let is_for_program = flag.is_for_submissions || program.imports == Imports::Package;
        is_for_program && flag.language == language.name && language.compile.has(flag.overrides)
    };
    build_context.flags.iter().filter(applies).map(|flag| flag.flag.into()).collect()
}

/// The files that the program's paths name or hold, as absolute paths.
fn list(program: &Program) -> Result<Vec<PathBuf>> {
    let mut listed = Vec::new();
    for given in &program.paths {
        let path = paths::normalized(&std::path::absolute(given).at(given)?);
        if !path.metadata().at(given)?.is_dir() {
            listed.push(path);
            continue;
        }
        let (real, is_packaged) = (path.canonicalize().at(given)?, program.imports == Imports::Package);
        for file in leftovers::own_files(&path)? {
            // A link that leads out of a submission could bring in the answers, or somebody else's work.
            if file.is_file() && (is_packaged || file.canonicalize().is_ok_and(|target| target.starts_with(&real))) {
                listed.push(file);
            }
        }
    }
    Ok(listed)
}

/// The links at the top of a folder that lead down into it, whether or not anything is there yet.
fn inner_links(folder: &Path) -> Result<BTreeMap<OsString, OsString>> {
    let leads_down =
        |target: &PathBuf| target.components().all(|part| matches!(part, Component::CurDir | Component::Normal(_)));
    let link = |path: PathBuf| Some((path.file_name()?.into(), path.read_link().ok().filter(leads_down)?.into()));
    Ok(files::children(folder)?.into_iter().filter(|path| !path.is_dir()).filter_map(link).collect())
}

fn choose_language(config: &Config, program: &Program, listed: &[PathBuf]) -> Result<Arc<Language>> {
    if let Some(name) = &program.language {
        return config.language(name).cloned();
    }
    // In a student's work, a text file is more likely a note than a submission.
    let is_lone = listed.len() == 1 && !program.path().is_dir() && program.imports != Imports::Headers;
    let language_of = if is_lone { Config::language_of_lone } else { Config::language_of };
    let known: Vec<(&PathBuf, &Arc<Language>)> =
        listed.iter().filter_map(|path| Some((path, language_of(config, path)?))).collect();
    let votes = |language: &Language| known.iter().filter(|(_, other)| other.name == language.name).count();
    // The language with the most files wins, but a shell script beside other sources is probably a build script.
    let choice = known.iter().rev().max_by_key(|(_, language)| (!language.allow_processes, votes(language)));
    let Some(&(path, language)) = choice else {
        let cause = if program.path().is_dir() {
            "holds no source file in a known language"
        } else {
            advice(
                "unknown language (judge.toml can add one, and `run --lang` can name one)",
                "unknown language (judge.toml can add one)",
            )
        };
        return Err(anyhow!(cause)).at(program.path());
    };
    let start = text::from_bytes(&files::head(files::open(path)?, 128).at(path)?);
    if let Some(line) = start.lines().next().filter(|line| line.starts_with("#!")) {
        for other in config.languages.iter().filter(|other| other.is_source(path)) {
            if is_found(&other.shebang, line.as_bytes())? {
                return Ok(other.clone());
            }
        }
    }
    Ok(language.clone())
}

/// The file that was asked for, else one called main, else the first that no other imports.
fn choose_entry(
    program: &Program,
    listed: &[PathBuf],
    own: &BTreeMap<PathBuf, Source>,
    imported: &BTreeSet<PathBuf>,
) -> Result<PathBuf> {
    let units = || listed.iter().filter(|path| own.get(*path).is_some_and(|source| source.is_unit));
    let is_asked_for = |path: &&PathBuf| {
        program.entry.as_ref().is_some_and(|entry| path.ends_with(entry) || paths::stem(path) == *entry)
    };
    let named = |stem: &&str| units().find(|path| paths::stem(path).to_lowercase() == *stem);
    (listed.iter().filter(|path| own.contains_key(*path)).find(is_asked_for))
        .or_else(|| MAIN_STEMS.iter().find_map(named))
        .or_else(|| units().find(|path| !imported.contains(*path)))
        .or_else(|| units().next())
        .cloned()
        .context("holds no source file")
        .at(program.path())
}
