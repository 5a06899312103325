//! The workspace as an online judge: who may see and do what, and the work that they ask for.
//!
//! It knows nothing of HTTP. Each method that takes a [`Visitor`] checks their rights itself.

mod activity;
mod admission;
mod catalogue;
mod classroom;
mod contests;
mod course;
mod denial;
mod editing;
mod failing_inputs;
mod icpc;
mod jobs;
mod judging;
mod marks;
mod problems;
mod queue;
mod rate;
mod round;
mod scoreboard;
mod secrets;
mod statements;
mod store;
mod submissions;
mod test_editing;
mod toolchains;
mod trying;
mod upload;
mod visitor;
mod warnings;

use std::sync::Arc;

use anyhow::{Context, Result};
use judge_engine::Engine;

pub(crate) use self::activity::Activity;
use self::admission::Work;
pub(crate) use self::admission::WorkQueue;
pub(crate) use self::catalogue::{Catalogue, ProblemCard, ShownBasis};
pub use self::classroom::ClassOptions;
pub(crate) use self::classroom::Classroom;
pub(crate) use self::contests::{ContestResult, VirtualContests};
pub(crate) use self::course::Course;
pub(crate) use self::denial::Denial;
pub(crate) use self::editing::{FilesVersion, ProblemEditor, ProblemPart, StoredPart};
pub(crate) use self::failing_inputs::InputOrAnswer;
pub(crate) use self::jobs::{BackgroundJobs, FolderUse, JobKind, JobOutcome};
use self::judging::SubmissionJudge;
pub(crate) use self::marks::RoundMarks;
pub(crate) use self::problems::SiteProblems;
pub(crate) use self::rate::RateLimit;
pub(crate) use self::round::{Period, Round, ScoringRule};
pub(crate) use self::scoreboard::{Scoreboard, ScoreboardCell, ScoreboardRow};
pub(crate) use self::secrets::{is_same_secret, random_token};
pub(crate) use self::statements::{Attachment, ProblemReading};
pub(crate) use self::store::SharedHistory;
pub(crate) use self::submissions::{SubmissionDetails, Submissions};
pub(crate) use self::trying::{TriedProgram, needs_jury};
pub(crate) use self::upload::Upload;
pub(crate) use self::visitor::Visitor;

/// The parts of the judge. Each uses only those above it, and a page asks for the ones that it needs.
#[derive(Clone)]
pub struct OnlineJudge {
    pub(crate) history: Arc<SharedHistory>,
    pub(crate) class: Option<Arc<Classroom>>,
    pub(crate) problems: Arc<SiteProblems>,
    pub(crate) catalogue: Arc<Catalogue>,
    pub(crate) editor: Arc<ProblemEditor>,
    pub(crate) contests: Arc<VirtualContests>,
    pub(crate) queue: Arc<WorkQueue>,
    pub(crate) submissions: Arc<Submissions>,
    pub(crate) jobs: Arc<BackgroundJobs>,
}

impl OnlineJudge {
    pub fn open(engine: Engine, class: Option<ClassOptions>) -> Result<Self> {
        let history = Arc::new(SharedHistory::open(&engine.host, class.is_some())?);
        let class = class.map(|options| Classroom::open(&engine.host, history.clone(), options)).transpose()?;
        let class = class.map(Arc::new);
        let problems = Arc::new(SiteProblems::new(engine, class.clone()));
        let catalogue = Arc::new(Catalogue::new(problems.clone(), history.clone()));
        let editor = Arc::new(ProblemEditor { problems: problems.clone() });
        let contests = Arc::new(VirtualContests { history: history.clone(), problems: problems.clone() });
        let queue = Arc::new(WorkQueue::new(problems.clone()));
        let judge = SubmissionJudge::start(history.clone(), problems.clone(), queue.clone())?;
        let submissions =
            Arc::new(Submissions { history: history.clone(), problems: problems.clone(), queue: queue.clone(), judge });
        let jobs = Arc::new(BackgroundJobs::new(problems.clone(), queue.clone()));
        Ok(Self { history, class, problems, catalogue, editor, contests, queue, submissions, jobs })
    }

    /// Works through the queue while `front_end` runs. What is unfinished then is judged after the next start.
    pub(crate) fn work_during(&self, front_end: impl FnOnce() -> Result<()>) -> Result<()> {
        let host = &self.problems.engine.host;
        std::thread::scope(|scope| {
            // Each piece of work gets a thread, so that none waits for a whole other to end.
            let hand_out = move || {
                while let Some(turn) = self.queue.waiting.take().map(Arc::new) {
                    let own = turn.clone();
                    if std::thread::Builder::new().spawn_scoped(scope, move || self.perform(own.item)).is_err() {
                        self.perform(turn.item);
                    }
                }
            };
            let start = || {
                std::thread::Builder::new().spawn_scoped(scope, hand_out)?;
                // The catalogue is filled now, so that the first visit need not wait for it.
                let fill_catalogue = || drop(self.catalogue.list(&Visitor::owner()));
                std::thread::Builder::new().spawn_scoped(scope, fill_catalogue).map(drop)
            };
            let outcome = start().context("cannot start a thread").and_then(|()| front_end());
            host.cancellation.cancel();
            self.queue.waiting.close();
            outcome
        })
    }

    fn perform(&self, work: Work) {
        match work {
            Work::Judge(id) => self.submissions.judge.judge(id),
            Work::Job(id) => self.jobs.run(id),
        }
    }
}
