//! Gathers the files of a program. The compiler sees a copy of these and nothing else of the user's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::jvm;
use crate::config::{Config, Language};
use crate::model::{BuildContext, Grader, Imports, Program};
use crate::paths::At;
use crate::{caps, encoding, files, paths, text};

const MAIN_STEMS: [&str; 2] = ["main", "__main__"];

#[derive(Clone)]
pub struct Sources {
    pub language: Arc<Language>,
    /// By their name in the build folder.
    pub files: BTreeMap<PathBuf, Source>,
    pub entry: PathBuf,
    pub flags: Vec<String>,
}

#[derive(Clone)]
pub struct Source {
    pub content: Vec<u8>,
    pub origin: PathBuf,
    /// Given to the compiler, and not only there to be imported.
    pub is_unit: bool,
    pub is_from_grader: bool,
}

impl Sources {
    /// A program of one file.
    pub fn single(language: Arc<Language>, name: &str, content: &str) -> Self {
        let source = Source { content: content.into(), origin: name.into(), is_unit: true, is_from_grader: false };
        Self { language, files: BTreeMap::from([(name.into(), source)]), entry: name.into(), flags: Vec::new() }
    }

    /// An error here is the fault of whoever wrote the program.
    pub fn gather(config: &Config, build_context: &BuildContext, program: &Program) -> Result<Self> {
        let listed = list(program)?;
        let language = choose_language(config, program, &listed)?;
        let is_folder = program.path().is_dir();
        let mut gatherer = Gatherer {
            config,
            build_context,
            program,
            language: &language,
            own: BTreeMap::new(),
            library: BTreeMap::new(),
            size: 0,
        };
        for path in &listed {
            // With `--lang`, a lone file is the source whatever it is called.
            let is_unit = language.is_source(path) || (!is_folder && listed.len() == 1);
            if is_unit || language.is_header(path) || program.imports == Imports::Package {
                let source = gatherer.read(path, is_unit)?;
                gatherer.own.insert(path.clone(), source);
            }
        }
        let imported = gatherer.follow_imports()?;
        let Gatherer { mut own, library, .. } = gatherer;

        let entry = choose_entry(program, &listed, &own, &imported)?;
        for (_, source) in own.iter_mut().filter(|(path, _)| imported.contains(path) && **path != entry) {
            source.is_unit = false;
        }
        let base = entry
            .ancestors()
            .skip(1)
            .find(|folder| own.keys().all(|path| path.starts_with(folder)))
            .unwrap_or(Path::new("/"));
        let name = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
        let files = library.into_iter().chain(own.into_iter().map(|(path, source)| (name(&path), source))).collect();
        let mut sources = Self { files, entry: name(&entry), flags: program.flags.clone(), language };
        sources.rename_for_compiler();
        Ok(sources)
    }

    /// Lays the problem's files over the submission's.
    pub fn add_grader(&mut self, grader: &Grader, build_context: &BuildContext) -> Result<()> {
        let folder = self.entry.parent().unwrap_or(Path::new("")).to_owned();
        let is_replaced = |name: &PathBuf| grader.files.iter().any(|(own, _)| folder.join(own) == *name);
        // The entry may be a copy of the grader; or the only file, which just happens to have its name.
        if is_replaced(&self.entry) {
            let other = self.units().map(|(name, _)| name.clone()).find(|name| !is_replaced(name));
            match other {
                Some(other) => self.entry = other,
                None => {
                    self.rename(&self.entry.clone(), folder.join(format!("submitted_{}", paths::name(&self.entry))))
                }
            }
        }
        if let Some(name) = grader.submission_name.as_ref().map(|name| folder.join(name))
            && !self.files.contains_key(&name)
        {
            self.rename(&self.entry.clone(), name);
        }
        for (name, origin) in &grader.files {
            let content = with_constants(files::read(origin, caps::SOURCE_SIZE)?, build_context);
            let source = Source {
                content,
                origin: origin.clone(),
                is_unit: self.language.is_source(name),
                is_from_grader: true,
            };
            self.files.insert(folder.join(name), source);
        }
        if let Some(entry) = &grader.entry {
            self.entry = folder.join(entry);
        }
        self.flags.extend_from_slice(&grader.flags);
        Ok(())
    }

    /// The other files that could have been the one to start from, where only one is.
    pub fn other_entry_candidates(&self) -> Vec<String> {
        let starts_from_one = [&self.language.compile, &self.language.run]
            .iter()
            .any(|command| command.0.iter().any(|word| word == "{source}"));
        let is_named = MAIN_STEMS.contains(&&*paths::stem(&self.entry).to_lowercase());
        self.units()
            .filter(|(name, _)| starts_from_one && !is_named && **name != self.entry)
            .map(|(name, _)| paths::name(name))
            .collect()
    }

    pub fn units(&self) -> impl Iterator<Item = (&PathBuf, &Source)> {
        self.files.iter().filter(|(_, source)| source.is_unit)
    }

    /// Compilers go by the extension, and javac by the name as well.
    fn rename_for_compiler(&mut self) {
        let language = self.language.clone();
        let extensions = [&language.extensions[..], &language.borrowed_extensions].concat();
        for (old, source) in self.units().map(|(name, source)| (name.clone(), source.clone())).collect::<Vec<_>>() {
            let mut new = old.clone();
            if let Some(class) = jvm::public_class(&source.content).filter(|_| jvm::runs_a_class(&language)) {
                new.set_file_name(class);
            }
            if let Some(usual) = extensions.first().filter(|_| !extensions.contains(&paths::extension(&new))) {
                new.set_extension(usual);
            }
            if !self.files.contains_key(&new) {
                self.rename(&old, new);
            }
        }
    }

    fn rename(&mut self, old: &Path, new: PathBuf) {
        if self.entry == old {
            self.entry.clone_from(&new);
        }
        if let Some(source) = self.files.remove(old) {
            self.files.insert(new, source);
        }
    }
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
        let is_wanted = |entry: &walkdir::DirEntry| {
            !paths::is_junk(entry.file_name()) && !entry.path().join("CACHEDIR.TAG").exists()
        };
        let walk = WalkDir::new(&path).min_depth(1).max_depth(caps::NESTING).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_wanted) {
            let file = entry.at(given)?.into_path();
            // A link in a submission must not bring in what its author could not hand in.
            if file.is_file() && (is_packaged || file.canonicalize().is_ok_and(|target| target.starts_with(&real))) {
                listed.push(file);
            }
            ensure!(listed.len() <= caps::FILES, "{}: holds more than {} files", paths::shown(given), caps::FILES);
        }
    }
    Ok(listed)
}

fn choose_language(config: &Config, program: &Program, listed: &[PathBuf]) -> Result<Arc<Language>> {
    if let Some(name) = &program.language {
        return config.language(name).cloned();
    }
    let known: Vec<(&PathBuf, &Arc<Language>)> =
        listed.iter().filter_map(|path| Some((path, config.language_of(path)?))).collect();
    let votes = |language: &Language| known.iter().filter(|(_, other)| other.name == language.name).count();
    // A script beside a real source is more likely there to build it.
    let choice = known.iter().rev().max_by_key(|(_, language)| (!language.allow_processes, votes(language)));
    let Some(&(path, language)) = choice else {
        let shown = paths::shown(program.path());
        ensure!(!program.path().is_dir(), "{shown}: holds no source file in a known language");
        bail!("{shown}: unknown language (judge.toml can add one, and `run --lang` can name one)");
    };
    let start = text::from_bytes(&files::head(files::open(path)?, 128).at(path)?);
    if let Some(line) = start.lines().next().filter(|line| line.starts_with("#!")) {
        for other in config.languages.iter().filter(|other| other.is_source(path)) {
            if other.shebang.as_ref().map(|shebang| shebang.find(line.as_bytes())).transpose()?.flatten().is_some() {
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
    imported: &[PathBuf],
) -> Result<PathBuf> {
    let units = || listed.iter().filter(|path| own.get(*path).is_some_and(|source| source.is_unit));
    let is_asked_for = |path: &&PathBuf| {
        program.entry.as_ref().is_some_and(|entry| path.ends_with(entry) || paths::stem(path) == *entry)
    };
    let is_main = |path: &&PathBuf| MAIN_STEMS.contains(&&*paths::stem(path).to_lowercase());
    (listed.iter().filter(|path| own.contains_key(*path)).find(is_asked_for))
        .or_else(|| units().find(is_main))
        .or_else(|| units().find(|path| !imported.contains(path)))
        .or_else(|| units().next())
        .cloned()
        .with_context(|| format!("{}: holds no source file", paths::shown(program.path())))
}

struct Gatherer<'a> {
    config: &'a Config,
    build_context: &'a BuildContext,
    program: &'a Program,
    language: &'a Language,
    /// By their path: they keep their places among each other.
    own: BTreeMap<PathBuf, Source>,
    /// Found in an include folder, by their name there.
    library: BTreeMap<PathBuf, Source>,
    size: u64,
}

impl Gatherer<'_> {
    fn read(&mut self, path: &Path, is_unit: bool) -> Result<Source> {
        let is_packaged = self.program.imports == Imports::Package;
        let mut content = match self.virtual_files(path) {
            Some(text) => text.clone().into_bytes(),
            None => files::read(path, caps::SOURCE_SIZE)?,
        };
        if is_unit || self.language.is_source(path) || self.language.is_header(path) {
            content = files::head(encoding::decoded(&content[..]), u64::MAX).at(path)?;
            if let Some(encoding) = self.config.legacy_encoding
                && str::from_utf8(&content).is_err()
            {
                content = encoding.decode(&content).0.into_owned().into_bytes();
            }
        }
        if is_packaged {
            self.config.check_within(&self.build_context.bounds, path)?;
            content = with_constants(content, self.build_context);
        }
        self.size += content.len() as u64;
        let shown = || paths::shown(self.program.path());
        ensure!(self.size <= caps::SOURCE_SIZE.0, "{}: larger than the limit of {}", shown(), caps::SOURCE_SIZE);
        ensure!(
            self.own.len() + self.library.len() < caps::SOURCE_FILES,
            "{}: has more than {} files",
            shown(),
            caps::SOURCE_FILES
        );
        Ok(Source { content, origin: path.into(), is_unit, is_from_grader: false })
    }

    /// Brings in what the sources import and may have. Returns the own files that some other imports.
    fn follow_imports(&mut self) -> Result<Vec<PathBuf>> {
        let is_code = |path: &Path, source: &Source| source.is_unit || self.language.is_header(path);
        let mut pending: Vec<(PathBuf, Source)> =
            self.own.clone().into_iter().filter(|(path, source)| is_code(path, source)).collect();
        let mut imported = Vec::new();
        while let Some((place, importer)) = pending.pop() {
            for name in self.imports_of(&importer)? {
                let beside = paths::normalized(&paths::folder_of(&place).join(&name));
                if place.is_absolute()
                    && beside != place
                    && (self.own.contains_key(&beside) || self.may_import(&beside))
                {
                    if !self.own.contains_key(&beside) {
                        let source = self.read(&beside, false)?;
                        self.own.insert(beside.clone(), source.clone());
                        pending.push((beside.clone(), source));
                    }
                    imported.push(beside);
                } else if let Some((name, path)) = [beside, name].into_iter().find_map(|name| self.in_library(name))
                    && !self.library.contains_key(&name)
                {
                    let source = self.read(&path, false)?;
                    self.library.insert(name.clone(), source.clone());
                    pending.push((name, source));
                }
            }
        }
        Ok(imported)
    }

    /// The relative paths that a source may mean. One that ends in a slash means a folder's files.
    fn imports_of(&self, source: &Source) -> Result<Vec<PathBuf>> {
        let (folder, mut names) = (paths::folder_of(&source.origin), Vec::new());
        for import in &self.language.imports {
            for groups in import.pattern.regex()?.captures_iter(&source.content) {
                for template in &import.paths {
                    let mut name = Vec::new();
                    groups.expand(template.replace("{stem}", &paths::stem(&source.origin)).as_bytes(), &mut name);
                    match text::from_bytes(&name) {
                        absolute if absolute.starts_with('/') => {}
                        module if module.ends_with('/') && folder.join(&module).is_dir() => {
                            let inside = files::descendants(&folder.join(module)).unwrap_or_default();
                            names.extend(inside.iter().map(|path| PathBuf::from(paths::below(folder, path))));
                        }
                        file => names.push(file.into()),
                    }
                }
            }
        }
        Ok(names)
    }

    fn may_import(&self, path: &Path) -> bool {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return self.virtual_files(path).is_some();
        };
        let is_header = self.language.is_header(&real);
        let mut homes = self
            .program
            .paths
            .iter()
            .filter_map(|given| (if given.is_dir() { given } else { paths::folder_of(given) }).canonicalize().ok());
        let is_allowed = match self.program.imports {
            Imports::Headers => is_header && homes.any(|home| real.parent() == Some(&home)),
            Imports::Folder => homes.any(|home| real.starts_with(home)),
            Imports::Package => true,
        };
        let is_library = self.config.include.iter().any(|folder| real.starts_with(folder));
        (is_allowed || is_library) && (is_header || self.config.language_of(&real).is_some())
    }

    fn in_library(&self, name: PathBuf) -> Option<(PathBuf, PathBuf)> {
        let packaged = self.build_context.include.iter().filter(|_| self.program.imports == Imports::Package);
        // Without an extension, as `<atcoder/all>`; never a test or a note that lies there too.
        let is_code = name.extension().is_none() || self.language.is_header(&name) || self.language.is_source(&name);
        let mut paths = packaged.chain(&self.config.include).map(|folder| folder.join(&name));
        let path = paths.find(|path| is_code && paths::stays_inside(&name) && path.is_file())?;
        Some((paths::normalized(&name), path))
    }

    fn virtual_files(&self, path: &Path) -> Option<&String> {
        let found = self.build_context.virtual_files.iter().find(|(virtual_files, _)| virtual_files == path);
        found.filter(|_| self.program.imports == Imports::Package).map(|(_, text)| text)
    }
}

fn with_constants(content: Vec<u8>, build_context: &BuildContext) -> Vec<u8> {
    match String::from_utf8(content) {
        Ok(text) => {
            build_context.constants.iter().fold(text, |text, (name, value)| text.replace(name, value)).into_bytes()
        }
        Err(binary) => binary.into_bytes(),
    }
}
