//! What visitors can do with submissions: send one, look at those that they may see, and have them judged again.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use judge_history::store::{History, HistoryFilter, HistoryWindow, StoredFile, Whose};
use judge_history::submission::{OWNER, PastSubmission, ProblemStanding, Via};
use judge_model::Report;
use judge_testing::settle::Ruling;

use super::admission::Work;
use super::judging::SubmissionJudge;
use super::{Activity, Denial, Round, SharedHistory, SiteProblems, Upload, Visitor, WorkQueue};

pub struct Submissions {
    pub(super) history: Arc<SharedHistory>,
    pub(super) problems: Arc<SiteProblems>,
    pub(super) queue: Arc<WorkQueue>,
    pub(super) judge: SubmissionJudge,
}

/// As much of a submission as the visitor may see.
pub struct SubmissionDetails {
    pub past: PastSubmission,
    pub files: Vec<StoredFile>,
    pub report: Option<Report>,
    /// While it is being judged.
    pub activity: Option<Activity>,
    /// Whether it is the owner's, and its problem has changed since. A student's is judged again unasked.
    pub is_outdated: bool,
}

impl Submissions {
    /// When this returns its number, the submission is safe in the history.
    pub fn submit(&self, who: &Visitor, problem: &str, upload: &Upload) -> Result<i64> {
        self.queue.admit(who, Some(problem), Work::Judge, |now| {
            let past = PastSubmission {
                problem: problem.into(),
                student: who.key.clone(),
                via: Via::Site,
                submitted: Some(now),
                language: upload.language.clone(),
                is_waiting: true,
                ..PastSubmission::default()
            };
            self.history.with(|history| history.add(&past, &upload.files, None)).context(Denial::CannotStore)
        })
    }

    pub fn details(&self, who: &Visitor, id: i64) -> Result<SubmissionDetails> {
        // This is read first, so that a submission which ends meanwhile is not shown as back in the queue.
        let activity = self.judge.activity(id);
        let mut past = self.judge.find(id)?;
        let is_shown =
            self.problems.assigned_to(who).is_none_or(|own| past.student == who.key && own.contains(&past.problem));
        ensure!(is_shown, Denial::Missing("submission"));
        if !past.is_waiting {
            let (current, _) =
                self.judge.read_current(std::slice::from_ref(&past.problem), |history| history.find(id))?;
            past = current.ok_or(Denial::Missing("submission"))?;
        }
        let (files, report) = self.history.with(|history| Ok((history.sources(id)?, history.report(id)?)))?;
        let report = if who.is_owner() { report } else { report.as_ref().map(Report::for_student) };
        let is_outdated = past.student == OWNER && past.via == Via::Site && self.has_problem_changed(&past)?;
        Ok(SubmissionDetails { past: seen_by(who, past), files, report, activity, is_outdated })
    }

    fn has_problem_changed(&self, past: &PastSubmission) -> Result<bool> {
        // One that waits is about to be judged on the problem as it is, and its page must not wait for that problem.
        let version = (!past.is_waiting).then(|| self.problems.versions_of(&[&past.problem]).remove(0));
        let Some(version) = version.flatten() else { return Ok(false) };
        let filter = HistoryFilter { problem: Some(&past.problem), ..HistoryFilter::of(Whose::Only(&past.student)) };
        Ok(self.history.with(|history| history.stale(filter, &version))?.contains(&past.id))
    }

    /// The latest first. A student gets their own, whatever `whose` says.
    pub fn list(
        &self,
        who: &Visitor,
        whose: Whose<'_>,
        problem: Option<&str>,
        [skipped, most]: [u32; 2],
    ) -> Result<Vec<PastSubmission>> {
        let whose = if who.is_owner() { whose } else { Whose::Only(&who.key) };
        let assigned = self.problems.assigned_to(who);
        let filter = HistoryFilter { whose, problem, window: assigned.as_deref().map(at_any_time) };
        let (all, _) = self
            .judge
            .read_current(&self.problems.in_focus(who, problem), |history| history.list(filter, skipped, Some(most)))?;
        Ok(all.into_iter().map(|past| seen_by(who, past)).collect())
    }

    /// The visitor's best result for each problem. Where a student's open round has the problem, earlier work is left out,
    /// since it does not count there.
    pub fn standings(&self, who: &Visitor) -> Result<Vec<ProblemStanding>> {
        let assigned = self.problems.assigned_to(who);
        let class = self.problems.class.as_ref().filter(|_| !who.is_owner());
        let course = class.map(|class| class.course()).unwrap_or_default();
        let mut open = course.open_rounds(&who.key, Timestamp::now());
        open.sort_by_key(|round| round.start);
        let read = |history: &History| {
            let within =
                |window| history.standings(HistoryFilter { whose: Whose::Only(&who.key), problem: None, window });
            let mut all = within(assigned.as_deref().map(at_any_time))?;
            for round in &open {
                all.retain(|own| !round.has(&own.best.problem));
                all.extend(within(Some(since_start(round)))?);
            }
            Ok(all)
        };
        let (all, _) = self.judge.read_current(&self.problems.in_focus(who, None), read)?;
        Ok(all.into_iter().map(|own| ProblemStanding { best: seen_by(who, own.best), ..own }).collect())
    }

    pub fn rejudge_one(&self, who: &Visitor, id: i64) -> Result<()> {
        who.require_owner()?;
        ensure!(self.judge.find(id)?.via == Via::Site, Denial::NotFromSite);
        self.judge.rejudge(|history| history.find(id).map(Vec::from_iter))
    }

    /// Answers the question that an unsure submission has raised. Returns whether it is judged again, as one from
    /// the site is.
    pub fn settle(&self, who: &Visitor, id: i64, ruling: Ruling) -> Result<bool> {
        who.require_owner()?;
        let past = self.judge.find(id)?;
        let report = self.history.with(|history| history.report(id))?.filter(|_| !past.is_waiting);
        let question = report.and_then(|report| report.follow_up.question);
        self.problems.settle(&past.problem, &question.ok_or(Denial::Missing("question"))?, ruling)?;
        if past.via == Via::Site { self.rejudge_one(who, id).map(|()| true) } else { Ok(false) }
    }

    /// Judges again all of a problem's submissions since the start of a round.
    pub fn rejudge_problem(&self, who: &Visitor, round: &Round, problem: &str) -> Result<()> {
        who.require_owner()?;
        let window = Some(since_start(round));
        let filter = HistoryFilter { whose: Whose::Students, problem: Some(problem), window };
        self.judge.rejudge(|history| history.list(filter, 0, None))
    }
}

fn since_start(round: &Round) -> HistoryWindow<'_> {
    HistoryWindow { problems: &round.problems, start: round.start, end: None }
}

fn at_any_time(problems: &[String]) -> HistoryWindow<'_> {
    HistoryWindow { problems, start: Some(Timestamp::MIN), end: None }
}

/// Students see no times and no memory, since a program could use those to tell its author about a hidden test.
fn seen_by(who: &Visitor, mut past: PastSubmission) -> PastSubmission {
    if !who.is_owner() {
        (past.result.cpu_ms, past.result.memory_kib) = (None, None);
    }
    past
}
