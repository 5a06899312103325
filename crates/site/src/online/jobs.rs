//! Background jobs: work other than judging, such as running a program on a typed input, or making tests.
//!
//! Their outcomes are kept in memory only.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_base::caps;
use judge_base::sync::{catch_panic, locked};
use judge_collection::AddedCollection;
use judge_engine::{Engine, Submission, config};
use judge_import::outcome::BulkImport;
use judge_model::{Program, Report, Standing};
use judge_practice::run::Run;
use judge_testing::generate::outcome::TestGeneration;
use judge_testing::generate::{EvidenceChange, NewWitness};
use judge_testing::regen::outcome::Regeneration;
use judge_testing::settle::Ruling;
use judge_testing::stress::outcome::{Counterexample, StressOutcome};
use judge_testing::stress::{self, StressOptions};

use super::activity::{self, Activity};
use super::admission::Work;
use super::trying::TrialRequest;
use super::warnings::SiteWarning;
use super::{Denial, SiteProblems, Submissions, TriedProgram, Upload, Visitor, WorkQueue};

/// How many finished jobs of one person are remembered.
const KEPT: usize = 4;
/// For finding a failing input, and again for shrinking it.
const STRESS_TIME: Duration = Duration::from_secs(15);

/// What is done with a program.
pub enum JobKind {
    /// Running it on this input.
    Try(String),
    Explain,
    /// For a small input on which it fails.
    Search,
    /// Making tests with it as one more witness, under this name.
    Generate(String),
}

/// What a folder of the site's machine is taken for.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FolderUse {
    Collection,
    Problems,
}

enum JobWork {
    OnProgram(Upload, JobKind),
    /// Making the tests again, without the witness of this name.
    Generate {
        without: Option<String>,
    },
    /// Running the setter's generators and reference again.
    Regenerate,
    AddFolder(PathBuf, FolderUse),
}

pub enum JobOutcome {
    Tried(TriedProgram),
    Explained(Box<Report>),
    Searched(StressOutcome),
    Generated(TestGeneration),
    Regenerated(Regeneration),
    Collected(AddedCollection),
    Imported(BulkImport),
}

pub struct BackgroundJob {
    who: Visitor,
    /// `None` if it is about the whole workspace.
    pub problem: Option<String>,
    /// Taken when the job starts, so that a finished job holds neither the program nor its input.
    work: Mutex<Option<JobWork>>,
    /// Set when the job starts.
    activity: OnceLock<Arc<Mutex<Activity>>>,
    pub outcome: OnceLock<Result<JobOutcome>>,
}

pub struct BackgroundJobs {
    problems: Arc<SiteProblems>,
    queue: Arc<WorkQueue>,
    all: Mutex<BTreeMap<i64, Arc<BackgroundJob>>>,
}

impl BackgroundJobs {
    pub(super) fn new(problems: Arc<SiteProblems>, queue: Arc<WorkQueue>) -> Self {
        Self { problems, queue, all: Mutex::default() }
    }

    pub fn try_out(&self, who: &Visitor, problem: &str, upload: Upload, input: String) -> Result<i64> {
        let most = if who.is_owner() { caps::OWNER_INPUT } else { caps::TYPED_INPUT };
        ensure!(input.len() as u64 <= most.0, Denial::InputTooLarge(most));
        self.add(who, Some(problem), JobWork::OnProgram(upload, JobKind::Try(input)))
    }

    /// Only the owner may, since what is found comes with the answer of a hidden solution.
    pub fn search(&self, who: &Visitor, problem: &str, upload: Upload) -> Result<i64> {
        who.require_owner()?;
        self.add(who, Some(problem), JobWork::OnProgram(upload, JobKind::Search))
    }

    /// Starts a job on a past submission. Only the owner may, since these jobs show hidden tests.
    pub fn look_into(&self, who: &Visitor, submissions: &Submissions, id: i64, kind: JobKind) -> Result<i64> {
        who.require_owner()?;
        let past = submissions.judge.find(id)?;
        ensure!(!matches!(kind, JobKind::Generate(_)) || past.result.may_be_right(), Denial::NotAccepted);
        self.add(who, Some(&past.problem), JobWork::OnProgram(Upload::stored(&submissions.history, &past)?, kind))
    }

    pub fn generate(&self, who: &Visitor, problem: &str, without: Option<String>) -> Result<i64> {
        who.require_owner()?;
        self.add(who, Some(problem), JobWork::Generate { without })
    }

    pub fn regenerate(&self, who: &Visitor, problem: &str) -> Result<i64> {
        who.require_owner()?;
        self.add(who, Some(problem), JobWork::Regenerate)
    }

    /// The path is read as one in `judge.toml` is.
    pub fn add_folder(&self, who: &Visitor, typed: &str, purpose: FolderUse) -> Result<i64> {
        who.require_owner()?;
        // A file manager copies a path with quotes around it.
        let typed = typed.trim().trim_matches(['"', '\'']);
        let folder = config::resolve(&self.problems.engine.host.config.root, typed);
        ensure!(!typed.is_empty() && folder.is_dir(), Denial::NoFolder(typed.into()));
        self.add(who, None, JobWork::AddFolder(folder, purpose))
    }

    /// Answers the question that a search's unsure failure has raised.
    pub fn settle(&self, who: &Visitor, id: i64, ruling: Ruling) -> Result<()> {
        let job = self.find(who, id)?;
        let (problem, found) = job.counterexample()?;
        self.problems.settle(problem, found.question.as_ref().ok_or(Denial::Missing("question"))?, ruling)
    }

    pub fn find(&self, who: &Visitor, id: i64) -> Result<Arc<BackgroundJob>, Denial> {
        locked(&self.all).get(&id).filter(|job| job.who.key == who.key).cloned().ok_or(Denial::JobForgotten)
    }

    fn add(&self, who: &Visitor, problem: Option<&str>, work: JobWork) -> Result<i64> {
        let (work, activity, outcome) = (Mutex::new(Some(work)), OnceLock::new(), OnceLock::new());
        let job = BackgroundJob { who: who.clone(), problem: problem.map(Into::into), work, activity, outcome };
        self.queue.admit(who, problem, Work::Job, |now| {
            let mut all = locked(&self.all);
            let finished = all.iter().rev().filter(|(_, job)| job.who.key == who.key && job.outcome.get().is_some());
            for old in Vec::from_iter(finished.skip(KEPT).map(|(id, _)| *id)) {
                all.remove(&old);
            }
            // Numbers come from the clock, so that a page which stays open during a restart does not show another job.
            let id = all.last_key_value().map_or(0, |(last, _)| last + 1).max(now.as_millisecond());
            all.insert(id, Arc::new(job));
            Ok(id)
        })
    }

    pub(super) fn run(&self, id: i64) {
        let Some(job) = locked(&self.all).get(&id).cloned() else { return };
        let outcome = catch_panic(|| job.run(&self.problems)).flatten();
        if let Err(error) = &outcome
            && !job.who.is_owner()
            && !error.is::<Denial>()
        {
            self.problems.engine.host.warn(SiteWarning::StudentJobFailed(error));
        }
        job.outcome.get_or_init(|| outcome);
    }
}

impl BackgroundJob {
    /// `None` while it waits. Only the owner gets its warnings.
    pub fn activity(&self) -> Option<Activity> {
        let mut activity = locked(self.activity.get()?).clone();
        activity.warnings.retain(|_| self.who.is_owner());
        Some(activity)
    }

    /// What its search has found, and for which problem.
    pub fn counterexample(&self) -> Result<(&str, &Counterexample), Denial> {
        match (&self.problem, self.outcome.get()) {
            (Some(problem), Some(Ok(JobOutcome::Searched(StressOutcome::Failed(found))))) => Ok((problem, found)),
            _ => Err(Denial::Missing("input")),
        }
    }

    fn run(&self, problems: &SiteProblems) -> Result<JobOutcome> {
        let engine = &activity::session(&problems.engine, self.activity.get_or_init(Arc::default))?;
        let problem = self.problem.as_deref().unwrap_or_default();
        let generate = |change| problems.generate(engine, problem, &change).map(JobOutcome::Generated);
        let work = locked(&self.work).take().context("a job has been started twice")?;
        match work {
            JobWork::AddFolder(folder, FolderUse::Collection) => {
                problems.add_collection(&engine.host, &folder).map(JobOutcome::Collected)
            }
            JobWork::AddFolder(folder, FolderUse::Problems) => {
                problems.import_folder(&engine.host, &folder).map(JobOutcome::Imported)
            }
            JobWork::Generate { without } => {
                generate(EvidenceChange { with: Vec::new(), without: Vec::from_iter(without) })
            }
            JobWork::Regenerate => problems.regenerate(engine, problem).map(JobOutcome::Regenerated),
            JobWork::OnProgram(upload, JobKind::Try(input)) => {
                let request = TrialRequest { who: &self.who, problem, upload: &upload, input: &input };
                request.run(engine, problems).map(JobOutcome::Tried)
            }
            JobWork::OnProgram(upload, JobKind::Explain) => {
                let unpacked = upload.unpack(&engine.host)?;
                let run = Run::of(problems.prepare(engine, problem)?, unpacked.program.clone(), true);
                Ok(JobOutcome::Explained(Box::new(run.judge(engine)?.abridged())))
            }
            JobWork::OnProgram(upload, JobKind::Search) => {
                search(engine, problems, problem, &upload.unpack(&engine.host)?.program).map(JobOutcome::Searched)
            }
            JobWork::OnProgram(upload, JobKind::Generate(name)) => {
                let unpacked = upload.unpack(&engine.host)?;
                // To pass our own tests confirms nothing, since they may be only the samples.
                let standing = if upload.is_imported { Standing::Accepted } else { Standing::Submitted };
                let witness = NewWitness { name, program: unpacked.program.clone(), standing };
                generate(EvidenceChange { with: vec![witness], without: Vec::new() })
            }
        }
    }
}

/// Tests that are due are made first, since that also chooses the solutions to trust.
fn search(engine: &Engine, problems: &SiteProblems, problem: &str, program: &Program) -> Result<StressOutcome> {
    let prepared = problems.prepare_for(engine, problem, Submission::Named(program.clone()))?;
    let options =
        StressOptions { first_seed: 1, search_time: Some(STRESS_TIME), shrink_time: STRESS_TIME, ..Default::default() };
    stress::stress_program(engine, &prepared, program, &options)
}
