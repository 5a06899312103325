//! Background jobs: work other than judging, such as running a program on a typed input, or making tests.
//!
//! Their outcomes are kept in memory only.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_base::sync::{catch_panic, locked};
use judge_base::{caps, text};
use judge_engine::task::trial::{TrialInput, TrialOutput};
use judge_model::{Report, Standing};
use judge_practice::run::Run;
use judge_practice::trial::{Trial, TrialBuild};
use judge_testing::generate::outcome::TestGeneration;
use judge_testing::generate::{EvidenceChange, NewWitness};
use judge_testing::stress::outcome::StressOutcome;
use judge_testing::stress::{self, StressOptions};

use super::activity::{self, Activity};
use super::admission::Work;
use super::warnings::SiteWarning;
use super::{Denial, SiteProblems, Submissions, Upload, Visitor, WorkQueue};

/// How many finished jobs of one person are remembered.
const KEPT: usize = 4;
/// For finding a failing input, and again for shrinking it.
const STRESS_TIME: Duration = Duration::from_secs(15);

pub enum JobKind {
    /// Running the program on this input.
    Try(String),
    Explain,
    Shrink,
    /// Making tests with the program as one more witness, under this name.
    Generate(String),
}

enum JobWork {
    OnProgram(Upload, JobKind),
    /// Making the tests again without the witness of this name.
    Withdraw(String),
}

pub enum JobOutcome {
    CompileError(String),
    Tried { trial: Trial, stdout: String, stderr: String },
    Explained(Box<Report>),
    Shrunk(StressOutcome),
    Generated(TestGeneration),
}

pub struct BackgroundJob {
    who: Visitor,
    pub problem: String,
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
        ensure!(input.len() as u64 <= caps::TYPED_INPUT.0, Denial::InputTooLarge);
        self.add(who, problem, JobWork::OnProgram(upload, JobKind::Try(input)))
    }

    /// Starts a job on a past submission. Only the owner may, since these jobs show hidden tests.
    pub fn look_into(&self, who: &Visitor, submissions: &Submissions, id: i64, kind: JobKind) -> Result<i64> {
        who.require_owner()?;
        let past = submissions.judge.find(id)?;
        ensure!(!matches!(kind, JobKind::Generate(_)) || past.result.may_be_right(), Denial::NotAccepted);
        self.add(who, &past.problem, JobWork::OnProgram(Upload::stored(&submissions.history, &past)?, kind))
    }

    pub fn withdraw(&self, who: &Visitor, problem: &str, witness: String) -> Result<i64> {
        who.require_owner()?;
        self.add(who, problem, JobWork::Withdraw(witness))
    }

    pub fn find(&self, who: &Visitor, id: i64) -> Result<Arc<BackgroundJob>, Denial> {
        locked(&self.all).get(&id).filter(|job| job.who.key == who.key).cloned().ok_or(Denial::JobForgotten)
    }

    fn add(&self, who: &Visitor, problem: &str, work: JobWork) -> Result<i64> {
        let (work, activity, outcome) = (Mutex::new(Some(work)), OnceLock::new(), OnceLock::new());
        let job = BackgroundJob { who: who.clone(), problem: problem.into(), work, activity, outcome };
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
        if let (Err(error), false) = (&outcome, job.who.is_owner()) {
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

    fn run(&self, problems: &SiteProblems) -> Result<JobOutcome> {
        let engine = &activity::session(&problems.engine, self.activity.get_or_init(Arc::default))?;
        let generate = |change| problems.generate(engine, &self.problem, &change).map(JobOutcome::Generated);
        let work = locked(&self.work).take().context("a job has been started twice")?;
        let (upload, kind) = match work {
            JobWork::OnProgram(upload, kind) => (upload, kind),
            JobWork::Withdraw(witness) => return generate(EvidenceChange { with: Vec::new(), without: vec![witness] }),
        };
        let unpacked = upload.unpack(&engine.host)?;
        let (host, program) = (&engine.host, &unpacked.program);
        Ok(match &kind {
            JobKind::Try(input) => {
                let package = problems.package(&Visitor::owner(), &self.problem)?;
                match TrialBuild::of(host, package.problem.clone(), program, !self.who.is_owner())? {
                    Ok(built) => tried(&built, input)?,
                    Err(messages) => JobOutcome::CompileError(messages),
                }
            }
            JobKind::Explain => {
                let run = Run::of(problems.prepare(engine, &self.problem)?, program.clone(), true);
                JobOutcome::Explained(Box::new(run.judge(engine)?.abridged()))
            }
            JobKind::Shrink => {
                let options = StressOptions {
                    first_seed: 1,
                    search_time: Some(STRESS_TIME),
                    shrink_time: STRESS_TIME,
                    ..StressOptions::default()
                };
                JobOutcome::Shrunk(stress::stress_program(
                    engine,
                    &problems.prepare(engine, &self.problem)?,
                    program,
                    &options,
                )?)
            }
            JobKind::Generate(name) => {
                // To pass our own tests confirms nothing, since they may be only the samples.
                let standing = if upload.is_imported { Standing::Accepted } else { Standing::Submitted };
                let witness = NewWitness { name: name.clone(), program: program.clone(), standing };
                generate(EvidenceChange { with: vec![witness], without: Vec::new() })?
            }
        })
    }
}

fn tried(built: &TrialBuild<'_>, input: &str) -> Result<JobOutcome> {
    // The last line of a text box usually lacks its line break.
    let input = format!("{input}{}", if input.is_empty() || input.ends_with('\n') { "" } else { "\n" });
    let [mut stdout, mut stderr] = [(); 2].map(|()| OutputStart::default());
    let output = TrialOutput { stdout: &mut stdout, stderr: &mut stderr };
    let trial = built.run(TrialInput::Stream(Box::new(Cursor::new(input))), output)?;
    Ok(JobOutcome::Tried { trial, stdout: stdout.text(), stderr: stderr.text() })
}

/// Keeps as much of a stream as a page shows.
#[derive(Default)]
struct OutputStart {
    kept: Vec<u8>,
    is_cut: bool,
}

impl OutputStart {
    fn text(&self) -> String {
        let ending = if self.is_cut { format!("\n… cut after {}", caps::TRIED_OUTPUT) } else { String::new() };
        text::from_bytes(&self.kept) + &ending
    }
}

impl Write for OutputStart {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = caps::TRIED_OUTPUT.0 as usize - self.kept.len();
        self.kept.extend(&bytes[..bytes.len().min(room)]);
        self.is_cut |= bytes.len() > room;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
