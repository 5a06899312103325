//! Correcting a problem. A change is checked first, is saved whole or not at all, and never replaces a newer one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use judge_base::paths::{self, At};
use judge_base::sync::locked;
use judge_base::units::Bytes;
use judge_base::{caps, text};
use judge_collection::Holdings;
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
use judge_testing::add;
use judge_testing::generate::preview;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Denial, SiteProblems, Visitor, activity};

pub struct ProblemEditor {
    pub(super) problems: Arc<SiteProblems>,
}

/// What is edited in one go.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "part", content = "test", rename_all = "lowercase")]
pub enum ProblemPart {
    Settings,
    Statement,
    Format,
    /// Its input, and then its answer.
    Test(String),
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
            Self::Settings | Self::Statement => caps::CONFIG_SIZE,
            Self::Format => caps::FORMAT_SIZE,
            Self::Test(_) => caps::TYPED_INPUT,
        }
    }

    fn files(&self, host: &Host, location: &Location) -> Result<Vec<PathBuf>> {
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
        };
        // A downloaded problem may have links to the user's other files.
        let bounds = [root.clone()];
        files.iter().filter(|file| file.exists()).try_for_each(|file| host.config.check_within(&bounds, file))?;
        Ok(files)
    }

    fn check(&self, host: &Host, location: &Location, texts: &[String]) -> Result<()> {
        let most = self.largest();
        ensure!(texts.iter().all(|text| text.len() as u64 <= most.0), "it is larger than the limit of {most}");
        match self {
            Self::Settings => package::check_settings(host, location, &texts[0]),
            Self::Format if !texts[0].is_empty() => preview::check(&load(host, location)?, &texts[0]),
            Self::Test(name) => {
                let problem = load(host, location)?;
                // A sample is the statement's own word, and it may be the format that is wrong.
                let is_sample = problem.tests.iter().any(|own| own.name == *name && own.is_sample);
                if is_sample { Ok(()) } else { check_input(host, &problem, &TypedFile::new(host, &texts[0])?) }
            }
            Self::Format | Self::Statement => Ok(()),
        }
    }
}

/// A temporary file with a typed text.
struct TypedFile {
    path: PathBuf,
    _folder: TempDir,
}

impl TypedFile {
    fn new(host: &Host, typed: &str) -> Result<Self> {
        let folder = host.cache.temporary()?;
        let path = folder.path().join("typed");
        files::write(&path, text::with_whole_lines(typed)).map(|()| Self { path, _folder: folder })
    }
}

/// Its encoding and its line ends are no change.
fn is_changed(file: &Path, typed: &str) -> bool {
    text::with_whole_lines(&encoding::read(file).unwrap_or_default()) != typed
}

/// A right program may fail on an input that the problem forbids.
fn check_input(host: &Host, problem: &Problem, input: &TypedFile) -> Result<()> {
    add::rejection(host, problem, &input.path)?
        .map_or(Ok(()), |why| Err(anyhow!("the problem does not allow this input: {why}")))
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

    pub fn inferred_format(&self, who: &Visitor, problem: &Problem) -> Result<String> {
        who.require_owner()?;
        preview::inferred_text(&self.problems.current_host()?, problem)
    }

    pub fn holdings(&self, who: &Visitor, problem: &Problem) -> Result<Holdings> {
        who.require_owner()?;
        judge_collection::holdings(&self.problems.current_host()?, problem)
    }

    /// `typed` has a text for each file. An empty one makes no new file, and an empty format is inferred again.
    pub fn save(
        &self,
        who: &Visitor,
        name: &str,
        part: &ProblemPart,
        typed: &[&str],
        seen: &FilesVersion,
    ) -> Result<()> {
        let ((host, location), texts) =
            (self.open(who, name)?, Vec::from_iter(typed.iter().map(|own| text::with_whole_lines(own))));
        let files = part.files(&host, &location)?;
        part.check(&host, &location, &texts).map_err(Denial::NotSaved)?;
        let mut answered = None;
        if let ([_, answer], [_, new]) = (&files[..], &texts[..])
            && is_changed(answer, new)
        {
            ensure!(
                !new.trim().is_empty() || encoding::read(answer).unwrap_or_default().trim().is_empty(),
                Denial::NoAnswer
            );
            answered = Some((load(&host, &location)?, TypedFile::new(&host, &texts[0])?));
        }
        self.change(name, &files, seen, |transaction| {
            if let Some((problem, typed)) = &answered {
                let input = if is_changed(&files[0], &texts[0]) { &typed.path } else { &files[0] };
                add::note_given_answer(transaction, problem, input)?;
            }
            for (file, new) in files.iter().zip(&texts) {
                let place = file.strip_prefix(transaction.folder())?;
                if new.is_empty() && *part == ProblemPart::Format {
                    transaction.remove(place)?;
                } else if is_changed(file, new) {
                    transaction.write(place, new.as_bytes())?;
                }
            }
            Ok(())
        })
    }

    /// Its files are kept as backups.
    pub fn remove_test(&self, who: &Visitor, name: &str, test: String, seen: &FilesVersion) -> Result<()> {
        let (host, location) = self.open(who, name)?;
        let files = ProblemPart::Test(test).files(&host, &location)?;
        self.change(name, &files, seen, |transaction| {
            files.iter().try_for_each(|file| transaction.remove_with_backup(file.strip_prefix(transaction.folder())?))
        })
    }

    /// Returns what there is to warn of.
    pub fn add_typed_test(&self, who: &Visitor, name: &str, typed: [&str; 2]) -> Result<Vec<String>> {
        let (problem, host) = (self.problem(who, name)?, self.problems.current_host()?);
        ensure!(
            typed.iter().all(|own| own.len() as u64 <= caps::TYPED_INPUT.0),
            Denial::InputTooLarge(caps::TYPED_INPUT)
        );
        let has_answer = !typed[1].trim().is_empty();
        ensure!(has_answer || !problem.task.needs_answers(), Denial::NoAnswer);
        let (input, answer) = (TypedFile::new(&host, typed[0])?, TypedFile::new(&host, typed[1])?);
        check_input(&host, &problem, &input).map_err(Denial::NotSaved)?;
        self.add_test(who, name, &input.path, has_answer.then_some(&answer.path))
    }

    /// Returns what there is to warn of.
    pub fn add_test(&self, who: &Visitor, name: &str, input: &Path, answer: Option<&Path>) -> Result<Vec<String>> {
        self.open(who, name)?;
        let activity = Arc::default();
        let host = &activity::session(&self.problems.engine, &activity)?.host;
        self.problems.changing(name, |location| {
            Ok(add::add(host, &load(host, location)?, input, answer).map_err(Denial::NotSaved)?)
        })?;
        Ok(std::mem::take(&mut locked(&activity).warnings))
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

    fn open(&self, who: &Visitor, name: &str) -> Result<(Host, Location)> {
        who.require_owner()?;
        let location = self.problems.locate(who, name)?;
        ensure!(package::is_writable(&location.path), Denial::ForeignPackage);
        Ok((self.problems.current_host()?, location))
    }

    fn change<T>(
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

/// As the loaded problem has it.
fn root_of(location: &Location) -> Result<PathBuf> {
    location.path.canonicalize().at(&location.path)
}

fn load(host: &Host, location: &Location) -> Result<Problem> {
    Ok(prepare::load(host, location, &Overrides::default())?.problem)
}
