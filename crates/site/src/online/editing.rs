//! Correcting a problem. A change is saved whole or not at all, and never replaces a newer one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use judge_base::paths::{self, At};
use judge_base::units::Bytes;
use judge_base::{caps, text};
use judge_collection::Holdings;
use judge_engine::config::Config;
use judge_engine::host::Host;
use judge_import::adding;
use judge_import::sites::Imported;
use judge_model::{Problem, Test};
use judge_problems::overrides::Overrides;
use judge_problems::workspace::{Location, Workspace};
use judge_problems::{package, prepare};
use judge_statement::source;
use judge_storage::transaction::Transaction;
use judge_storage::{encoding, files};
use judge_testing::generate::preview;
use serde::{Deserialize, Serialize};

use super::{Denial, SiteProblems, Visitor};

pub struct ProblemEditor {
    pub(super) problems: Arc<SiteProblems>,
}

/// What is edited in one go.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "part", content = "name", rename_all = "lowercase")]
pub enum ProblemPart {
    Settings,
    Statement,
    Format,
    /// Its input, and then its answer.
    Test(String),
    /// A source or a header, by its path in the problem's folder. It need not exist yet.
    Program(String),
}

/// A digest of some files as a form showed them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FilesVersion(String);

impl FilesVersion {
    fn of(all: &[PathBuf]) -> Self {
        let digests = Vec::from_iter(all.iter().map(|path| files::digest(path).map_or([0; 32], Into::into)));
        Self(blake3::hash(digests.as_flattened()).to_string())
    }
}

#[derive(Default)]
pub struct StoredPart {
    pub files: Vec<PathBuf>,
    /// One for each file. `None` if it does not exist.
    pub texts: Vec<Option<String>>,
    pub version: FilesVersion,
}

impl ProblemPart {
    fn largest(&self) -> Bytes {
        match self {
            Self::Settings | Self::Statement | Self::Program(_) => caps::CONFIG_SIZE,
            Self::Format => caps::FORMAT_SIZE,
            Self::Test(_) => caps::TYPED_INPUT,
        }
    }

    /// What was typed, as it is to be saved.
    pub(super) fn text_of(&self, typed: &str) -> Result<String, Denial> {
        let (text, most) = (text::with_whole_lines(typed), self.largest());
        let too_large = || Denial::NotSaved(anyhow!("it is larger than the limit of {most}"));
        Some(text).filter(|own| own.len() as u64 <= most.0).ok_or_else(too_large)
    }

    pub(super) fn files(&self, host: &Host, location: &Location) -> Result<Vec<PathBuf>> {
        let root = &root_of(location)?;
        let files = match self {
            Self::Settings => vec![root.join(package::NATIVE_FILE)],
            Self::Format => vec![root.join(judge_format::FILE)],
            Self::Statement => {
                let found = source::in_each_language(root)?.into_iter().map(|own| own.path).next();
                let found = found.filter(|own| paths::extension(own) != "pdf");
                vec![found.unwrap_or(root.join("statement.md"))]
            }
            Self::Test(name) => {
                let test = load(host, location)?.tests.into_iter().find(|own| own.name == *name && !own.is_generated());
                test.map(|Test { input, answer, .. }| vec![input, answer]).ok_or(Denial::Missing("test"))?
            }
            Self::Program(name) => {
                let file = paths::normalized(name.trim().as_ref());
                ensure!(is_program(&host.config, &file), Denial::NoProgramName(name.clone()));
                vec![root.join(file)]
            }
        };
        // A downloaded problem may have links to the user's other files, or to a folder that a new file would go into.
        files.iter().try_for_each(|file| host.config.check_within(std::slice::from_ref(root), file))?;
        Ok(files)
    }
}

impl ProblemEditor {
    /// The problem as it is now. A part can be edited even if this fails.
    pub fn problem(&self, who: &Visitor, name: &str) -> Result<Problem> {
        let (host, location) = self.open(who, name)?;
        load(&host, &location)
    }

    pub fn read(&self, who: &Visitor, name: &str, part: &ProblemPart) -> Result<StoredPart> {
        let (host, location) = self.open(who, name)?;
        let files = part.files(&host, &location)?;
        // The version comes first. If a file changes in between, saving is refused and nothing is lost.
        let version = FilesVersion::of(&files);
        let read = |path: &Path| encoding::read_from(files::open(path)?, &paths::shown(path), part.largest());
        let texts = files.iter().map(|path| path.exists().then(|| read(path)).transpose());
        Ok(StoredPart { texts: texts.collect::<Result<_>>().map_err(Denial::NotEditable)?, files, version })
    }

    /// The names of the [`ProblemPart::Program`]s that exist.
    pub fn programs(&self, who: &Visitor, name: &str) -> Result<Vec<String>> {
        let (host, location) = self.open(who, name)?;
        let all = files::descendants(&location.path)?.into_iter().map(|file| paths::below(&location.path, &file));
        Ok(all.filter(|own| is_program(&host.config, own.as_ref())).collect())
    }

    pub fn language_of(&self, program: &str) -> Option<&str> {
        self.problems.engine.host.config.language_of(program.as_ref()).map(|own| &*own.name)
    }

    pub fn inferred_format(&self, who: &Visitor, problem: &Problem) -> Result<String> {
        who.require_owner()?;
        preview::inferred_text(&self.problems.current_host()?, problem)
    }

    pub fn holdings(&self, who: &Visitor, problem: &Problem) -> Result<Holdings> {
        who.require_owner()?;
        judge_collection::holdings(&self.problems.current_host()?, problem)
    }

    /// An empty format is inferred again.
    pub fn save(&self, who: &Visitor, name: &str, part: &ProblemPart, typed: &str, seen: &FilesVersion) -> Result<()> {
        let ((host, location), text) = (self.open(who, name)?, part.text_of(typed)?);
        let checked = match part {
            ProblemPart::Settings => package::check_settings(&host, &location, &text),
            ProblemPart::Format if !text.is_empty() => {
                load(&host, &location).and_then(|own| preview::check(&own, &text))
            }
            ProblemPart::Program(_) if text.is_empty() => Err(anyhow!("the program is empty")),
            ProblemPart::Test(_) => Err(anyhow!("a test is saved together with its answer")),
            ProblemPart::Format | ProblemPart::Statement | ProblemPart::Program(_) => Ok(()),
        };
        checked.map_err(Denial::NotSaved)?;
        let files = part.files(&host, &location)?;
        self.change(name, &files, seen, |transaction| match part {
            ProblemPart::Format if text.is_empty() => transaction.remove(files[0].strip_prefix(transaction.folder())?),
            _ => write_if_changed(transaction, &files[0], &text).map(drop),
        })
    }

    /// The version of the files that [`Self::replace_page`] replaces. `None` if the problem is never written to.
    pub fn page_version(&self, who: &Visitor, name: &str) -> Result<Option<FilesVersion>> {
        who.require_owner()?;
        let root = root_of(&self.problems.locate(who, name)?)?;
        package::is_writable(&root).then(|| Ok(FilesVersion::of(&adding::replaceable_files(&root)?))).transpose()
    }

    /// Returns what there is to warn of.
    pub fn replace_page(&self, who: &Visitor, name: &str, page: &Imported, seen: &FilesVersion) -> Result<Vec<String>> {
        let (host, location) = self.open(who, name)?;
        let check = |settings: &str| package::check_settings(&host, &location, settings);
        self.change(name, &adding::replaceable_files(&root_of(&location)?)?, seen, |transaction| {
            Ok(adding::replace_page(transaction, page, check).map_err(Denial::NotSaved)?)
        })
    }

    /// Nothing is deleted. Returns the place that the problem has been moved to.
    pub fn remove(&self, who: &Visitor, name: &str) -> Result<String> {
        who.require_owner()?;
        self.problems.locate(who, name)?;
        let course = self.problems.class.as_ref().map(|class| class.course()).unwrap_or_default();
        if let Some(round) = course.rounds.iter().find(|round| round.has(name)) {
            return Err(Denial::InRound(round.name.clone()).into());
        }
        let workspace = Workspace::new(&self.problems.engine.host.config.root);
        self.problems.changing(name, |location| workspace.set_aside(location)).map(|place| paths::shown(&place))
    }

    pub(super) fn open(&self, who: &Visitor, name: &str) -> Result<(Host, Location)> {
        who.require_owner()?;
        let location = self.problems.locate(who, name)?;
        ensure!(package::is_writable(&location.path), Denial::ForeignPackage);
        Ok((self.problems.current_host()?, location))
    }

    pub(super) fn change<T>(
        &self,
        name: &str,
        files: &[PathBuf],
        seen: &FilesVersion,
        stage: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<T> {
        self.problems.changing(name, |location| {
            let transaction = Transaction::begin(&root_of(location)?)?;
            ensure!(FilesVersion::of(files) == *seen, Denial::ChangedSinceShown);
            let outcome = stage(&transaction)?;
            transaction.commit().map(|()| outcome)
        })
    }
}

/// Returns whether it is changed. Another encoding or other line ends are no change, and an empty text makes no new file.
pub(super) fn write_if_changed(transaction: &Transaction, file: &Path, text: &str) -> Result<bool> {
    let is_changed = text::with_whole_lines(&encoding::read(file).unwrap_or_default()) != text;
    if is_changed {
        transaction.write(file.strip_prefix(transaction.folder())?, text.as_bytes())?;
    }
    Ok(is_changed)
}

/// The solutions that generated tests rest on are left out, since their answers are on record.
fn is_program(config: &Config, file: &Path) -> bool {
    let is_code = config.language_of(file).is_some() || config.languages.iter().any(|own| own.is_header(file));
    is_code
        && paths::stays_inside(file)
        && !file.iter().any(paths::is_junk)
        && !file.starts_with(package::TRUSTED_FOLDER)
}

/// As the loaded problem has it.
fn root_of(location: &Location) -> Result<PathBuf> {
    location.path.canonicalize().at(&location.path)
}

pub(super) fn load(host: &Host, location: &Location) -> Result<Problem> {
    Ok(prepare::load(host, location, &Overrides::default())?.problem)
}
