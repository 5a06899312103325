//! The workspace's problems, and which of them a visitor may see.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use judge_base::sync::locked;
use judge_collection::AddedCollection;
use judge_engine::build;
use judge_engine::config::Config;
use judge_engine::host::Host;
use judge_engine::task::package::Package;
use judge_engine::task::{PreparedProblem, ProblemVersion};
use judge_engine::{Engine, Submission};
use judge_import::adding;
use judge_import::outcome::{BulkImport, ImportedProblem};
use judge_import::sites::Imported;
use judge_model::Problem;
use judge_problems::overrides::Overrides;
use judge_problems::workspace::{Location, Workspace};
use judge_problems::{package, prepare};
use judge_storage::locks::FolderLock;
use judge_testing::generate::outcome::TestGeneration;
use judge_testing::generate::{self, EvidenceChange};
use judge_testing::regen::outcome::Regeneration;
use judge_testing::regen::{self, OldFiles};
use judge_testing::settle::{self, Ruling};

use super::toolchains::SiteToolchains;
use super::{Classroom, Denial, Visitor};

/// While a change waits for the runs on its problem, new submissions to that problem wait too.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub struct SiteProblems {
    pub engine: Engine,
    pub(super) class: Option<Arc<Classroom>>,
    /// A problem's lock is held while it is prepared or its evidence changes. So two submissions do not each make its
    /// tests, or derive its time limit.
    preparing: Mutex<HashMap<String, Arc<Mutex<()>>>>,
    /// Problems are added one at a time, since a new problem's name depends on those that exist.
    adding: Mutex<()>,
    pub(super) toolchains: SiteToolchains,
}

impl SiteProblems {
    pub(super) fn new(engine: Engine, class: Option<Arc<Classroom>>) -> Self {
        let toolchains = SiteToolchains::new(&engine.host.config);
        Self { engine, class, preparing: Mutex::default(), adding: Mutex::default(), toolchains }
    }

    /// All the problems that a student may see. `None` for the owner.
    pub(super) fn assigned_to(&self, who: &Visitor) -> Option<Vec<String>> {
        Some(self.class.as_ref().filter(|_| !who.is_owner())?.course().started_problems(Timestamp::now()))
    }

    /// The problems whose results a list must have up to date: the one that it is about, or else those of the open rounds.
    pub(super) fn in_focus(&self, who: &Visitor, problem: Option<&str>) -> Vec<String> {
        let open = || self.class.as_ref().map(|class| class.course().open_problems(&who.key, Timestamp::now()));
        problem.map(|own| vec![own.into()]).or_else(open).unwrap_or_default()
    }

    /// A problem by its exact name. A path or an alias finds nothing.
    pub(super) fn find(&self, name: &str) -> Option<Location> {
        Workspace::new(&self.engine.host.config.root).exactly(name)
    }

    /// Like [`Self::find`], among the problems that the visitor may see.
    pub fn locate(&self, who: &Visitor, name: &str) -> Result<Location> {
        let is_shown = self.assigned_to(who).is_none_or(|own| own.iter().any(|shown| shown == name));
        Ok(is_shown.then(|| self.find(name)).flatten().ok_or(Denial::Missing("problem"))?)
    }

    pub(super) fn package(&self, who: &Visitor, name: &str) -> Result<Package> {
        prepare::load(&self.engine.host, &self.locate(who, name)?, &Overrides::default())
    }

    /// With its version. No judge can change its tests until the package is dropped.
    pub(super) fn locked_package(&self, host: &Host, name: &str) -> Result<(Package, String)> {
        let package =
            prepare::load_locked(host, &self.find(name).ok_or(Denial::Missing("problem"))?, &Overrides::default())?;
        let version = ProblemVersion::of(host, &package.problem).digest;
        Ok((package, version))
    }

    pub(super) fn prepare(&self, session: &Engine, name: &str) -> Result<PreparedProblem> {
        self.alone_with(name, |location| prepare::open(session, location, &Overrides::default()))
    }

    /// First makes tests as `judge run` does, if the problem needs them and the submission passes its samples.
    pub(super) fn prepare_for(&self, session: &Engine, name: &str, submission: Submission) -> Result<PreparedProblem> {
        let overrides = Overrides::default();
        self.alone_with(name, |location| generate::open_with_tests(session, location, &overrides, |_| Ok(submission)))
    }

    pub(super) fn generate(&self, session: &Engine, name: &str, change: &EvidenceChange) -> Result<TestGeneration> {
        let made =
            self.alone_with(name, |location| generate::generate(session, location, &Overrides::default(), change));
        made.map_err(|error| anyhow!("no tests were made: {error:#}"))
    }

    /// Submissions are judged on the old tests until the new ones are ready.
    pub(super) fn regenerate(&self, session: &Engine, name: &str) -> Result<Regeneration> {
        let location = self.find(name).ok_or(Denial::Missing("problem"))?;
        ensure!(package::is_writable(&location.path), Denial::ForeignPackage);
        let draft =
            regen::draft(session, prepare::load_locked(&session.host, &location, &Overrides::default())?, None)?;
        self.changing(name, |_| regen::commit(&session.host, std::slice::from_ref(&draft), OldFiles::BackedUp))?;
        Ok(draft.regeneration)
    }

    pub(super) fn settle(&self, name: &str, question: &str, ruling: Ruling) -> Result<()> {
        self.changing(name, |_| settle::settle(&self.current_host()?, question, ruling).map(drop))
    }

    /// Waits for the runs on a problem to end, and lets no other start until the change is made.
    pub(super) fn changing<T>(&self, name: &str, change: impl FnOnce(&Location) -> Result<T>) -> Result<T> {
        self.alone_with(name, |location| {
            ensure!(FolderLock::await_idle(&location.path, LONGEST_WAIT), Denial::ProblemInUse);
            change(location)
        })
    }

    fn alone_with<T>(&self, name: &str, work: impl FnOnce(&Location) -> Result<T>) -> Result<T> {
        let location = self.find(name).with_context(|| format!("the problem {name} is not in this workspace"))?;
        let lock = locked(&self.preparing).entry(name.into()).or_default().clone();
        let _alone = locked(&lock);
        work(&location)
    }

    /// For each problem, the version that a submission would be judged on now. `None` if it cannot be read.
    pub(super) fn versions_of(&self, names: &[&String]) -> Vec<Option<String>> {
        let host = LazyCell::new(|| self.current_host().ok());
        names.iter().map(|name| Some(self.locked_package(host.as_ref()?, name).ok()?.1)).collect()
    }

    /// The settings are read afresh, since they may have been edited.
    pub(super) fn current_host(&self) -> Result<Host> {
        let shared = &self.engine.host;
        Ok(shared.session(Config::find()?, shared.cancellation.clone(), |_| {}))
    }

    /// What the editor offers: the languages that work here, and that the problem takes.
    pub fn languages(&self, problem: &Problem) -> Vec<&str> {
        let typed = self.engine.host.config.languages.iter().filter(|own| own.usual_extension().is_some());
        let taken = typed.filter(|own| build::grader_for(problem, own).is_ok());
        taken.filter(|own| self.toolchains.offers(&self.engine.host, own)).map(|own| &*own.name).collect()
    }

    pub fn import(&self, who: &Visitor, problems: Vec<Imported>) -> Result<Vec<ImportedProblem>> {
        who.require_owner()?;
        let _alone = locked(&self.adding);
        Ok(adding::add_problems(&self.engine.host.config, problems, None)?.0)
    }

    pub(super) fn import_folder(&self, session: &Host, folder: &Path) -> Result<BulkImport> {
        let _alone = locked(&self.adding);
        adding::add_folder(session, folder)
    }

    pub(super) fn add_collection(&self, session: &Host, folder: &Path) -> Result<AddedCollection> {
        let _alone = locked(&self.adding);
        judge_collection::add_collection(session, folder)
    }

    /// Returns the name of the problem with this number, after adding it from a collection if it is not here.
    pub fn add_by_number(&self, who: &Visitor, number: u32) -> Result<String> {
        who.require_owner()?;
        let (_alone, host, name) = (locked(&self.adding), self.current_host()?, number.to_string());
        judge_collection::add_if_covered(&host, name.as_ref())?;
        Ok(Workspace::new(&host.config.root).called(&name)?.ok_or(Denial::NotCovered(number))?.name())
    }
}
