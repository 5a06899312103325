//! A program that was typed or uploaded. It is written to disk only while it is being run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use judge_base::caps;
use judge_base::paths::{self, At, PathAlias};
use judge_engine::config::Language;
use judge_engine::host::Host;
use judge_history::store::StoredFile;
use judge_history::submission::{PastSubmission, Via};
use judge_model::{Imports, Program};
use judge_storage::files;
use tempfile::TempDir;

use super::{Denial, SharedHistory, SiteProblems};

/// What a typed program's file is called, before its extension.
const TYPED_NAME: &str = "main";

#[derive(Clone)]
pub struct Upload {
    pub language: Option<String>,
    pub files: Vec<StoredFile>,
    /// It comes from a backup, so another judge has given it its verdict.
    pub is_imported: bool,
}

/// The files of an upload, on the disk until this is dropped.
pub struct UploadOnDisk {
    pub program: Program,
    _alias: PathAlias,
    _temporary: TempDir,
}

impl Upload {
    pub fn typed(problems: &SiteProblems, language: &str, text: &str) -> Result<Self> {
        let language = problems.engine.host.config.language(language).map_err(|_| Denial::NoLanguage)?;
        ensure!(!text.trim().is_empty(), Denial::NoProgram);
        let extension = language.usual_extension();
        let name = format!("{TYPED_NAME}.{}", extension.unwrap_or(&language.name));
        let files = vec![StoredFile { name, content: text.replace("\r\n", "\n").into() }];
        Self::checked(problems, language, files)
    }

    /// Whether a message that names this file may be about the editor's text.
    pub fn may_be_typed(file: &str) -> bool {
        file.split_once('.').is_some_and(|(stem, _)| stem == TYPED_NAME)
    }

    /// The chosen language holds if it can read the files, as PyPy can read Python's. Otherwise their extensions decide.
    pub fn of_files(problems: &SiteProblems, chosen: &str, files: Vec<StoredFile>) -> Result<Self> {
        let config = &problems.engine.host.config;
        let names = || files.iter().map(|file| Path::new(&file.name));
        if let Some(odd) = names().find(|name| name.file_name() != Some(name.as_os_str()) || !is_usable(name)) {
            bail!(Denial::BadFileName(paths::shown(odd)));
        }
        let chosen = config.language(chosen).ok().filter(|own| names().any(|name| own.is_source(name)));
        let language = chosen.or_else(|| names().find_map(|name| config.language_of_handed_in(name)));
        let language = language.ok_or(Denial::NoSourceAmongFiles)?;
        let is_other = |name: &&Path| files.len() > 1 && !language.is_source(name) && !language.is_header(name);
        if let Some(other) = names().find(is_other) {
            bail!(Denial::NotASource { file: paths::shown(other), language: language.name.clone() });
        }
        ensure!(HashSet::<&Path>::from_iter(names()).len() == files.len(), Denial::SameFileNames);
        Self::checked(problems, language, files)
    }

    pub(super) fn stored(history: &SharedHistory, past: &PastSubmission) -> Result<Self> {
        let files = history.with(|history| history.sources(past.id))?;
        let has_text = files.iter().any(|file| !file.content.is_empty());
        ensure!(has_text || past.via == Via::Site, Denial::SourceNotStored);
        Ok(Self { language: past.language.clone(), files, is_imported: past.via == Via::Import })
    }

    fn checked(problems: &SiteProblems, language: &Language, files: Vec<StoredFile>) -> Result<Self> {
        let size: usize = files.iter().map(|file| file.content.len()).sum();
        ensure!(files.len() <= caps::UPLOAD_FILES && size as u64 <= caps::UPLOAD_SIZE.0, Denial::ProgramTooLarge);
        ensure!(
            problems.toolchains.takes(&problems.engine.host, language),
            Denial::NotInstalled(language.name.clone())
        );
        Ok(Self { language: Some(language.name.clone()), files, is_imported: false })
    }

    pub(super) fn unpack(&self, host: &Host) -> Result<UploadOnDisk> {
        let temporary = host.cache.temporary()?;
        let folder = temporary.path().canonicalize().at(temporary.path())?.join("upload");
        std::fs::create_dir(&folder).at(&folder)?;
        // Each file is shown by the name that it was sent under.
        let alias = paths::show_as(&folder, Path::new(""));
        let write = |StoredFile { name, content }: &StoredFile| -> Result<PathBuf> {
            ensure!(paths::stays_inside(name.as_ref()), "`{name}` is no name of a file");
            files::write(&folder.join(name), content).map(|()| folder.join(name))
        };
        let written = self.files.iter().map(write).collect::<Result<Vec<_>>>()?;
        let program = Program {
            paths: if written.len() == 1 { written } else { vec![folder.clone()] },
            language: self.language.clone(),
            imports: Imports::Headers,
            home: Some(folder.clone()),
            ..Program::default()
        };
        Ok(UploadOnDisk { program, _alias: alias, _temporary: temporary })
    }
}

fn is_usable(name: &Path) -> bool {
    let text = paths::name(name);
    text.len() <= 100 && !text.contains(char::is_control) && !text.starts_with('-') && !paths::is_junk(name.as_ref())
}
