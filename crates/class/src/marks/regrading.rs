//! Merging stored reports: which results are stale, so that they give no mark.
//!
//! The documents take turns, from the earliest. A result becomes stale when a later document is for another version
//! of its problem, or has its submission with another source or score. It is flagged unless the student's later
//! score is the same.
//!
//! Release 0.1.0 stored no times, so nobody knows which of two such files is later. Where that would decide a
//! student's mark, they get none.

use std::collections::{BTreeSet, HashMap};

use judge_model::{Flag, LaterResult, Report, Verdict};

use super::moved::{changed_test, changes, is_same_mark};
use crate::roster::{Places, Roster};

/// A stored report, with the numbers of the file and the document that it was read from.
pub struct SourcedReport<'a> {
    pub report: &'a mut Report,
    pub file: usize,
    pub document: usize,
}

struct StudentResult<'a> {
    report: &'a mut Report,
    file: usize,
    document: usize,
    /// The same number for all the results of one student.
    student: usize,
}

/// Two results are one student's if they share any of these. The name alone will not do, since the same folder gets
/// another name when it is graded without the rest of its download.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Name(String),
    Submission(String),
    OnRoster(Places),
}

type ByStudent<'a> = HashMap<usize, Vec<&'a StudentResult<'a>>>;

pub fn mark_stale(mut all: Vec<SourcedReport<'_>>, roster: Option<&Roster>) {
    all.retain(|own| own.report.problem.is_some());
    // Results without a time come first, and stay in the order in which they were given.
    all.sort_by(|a, b| {
        let [a, b] = [a, b].map(|own| (own.report.problem_key(), own.report.conditions.judged_at));
        a.cmp(&b)
    });
    for problem in all.chunk_by_mut(|a, b| a.report.problem_key() == b.report.problem_key()) {
        let mut results = identify(problem, roster);
        let untimed = results.partition_point(|own| own.report.conditions.judged_at.is_none());
        for file in results[..untimed].chunk_by_mut(|a, b| a.file == b.file) {
            take_turns(file, |own| (false, own.document));
        }
        for index in depending_on_order(&results[..untimed]) {
            make_stale(results[index].report, Some(Flag::UnknownOrder));
        }
        take_turns(&mut results, |own| match own.report.conditions.judged_at {
            None => (false, own.file),
            Some(_) => (true, own.document),
        });
    }
}

fn identify<'a>(results: &'a mut [SourcedReport<'_>], roster: Option<&Roster>) -> Vec<StudentResult<'a>> {
    let (mut students, mut identified) = (HashMap::new(), Vec::new());
    for SourcedReport { report, file, document } in results {
        let name = &report.submission.student.name;
        let mut identities = vec![Identity::Name(name.clone()), Identity::Submission(report.submission.name.clone())];
        identities
            .extend(roster.and_then(|roster| roster.surely_named(name, report.site_id())).map(Identity::OnRoster));
        let student = identities.iter().find_map(|own| students.get(own).copied()).unwrap_or(identified.len());
        students.extend(identities.into_iter().map(|own| (own, student)));
        identified.push(StudentResult { report, file: *file, document: *document, student });
    }
    identified
}

/// Neighbouring results with the same `turn` take it together, and are compared with all the results before them.
fn take_turns(all: &mut [StudentResult<'_>], turn: fn(&StudentResult<'_>) -> (bool, usize)) {
    let mut start = 0;
    while let (earlier, rest) = all.split_at_mut(start)
        && let Some(later) = rest.chunk_by(|a, b| turn(a) == turn(b)).next()
    {
        let (has_changed, by_student) = (has_problem_changed(earlier, later), by_student(later));
        for old in earlier {
            let again = Vec::from_iter(by_student.get(&old.student).into_iter().flatten().map(|new| &*new.report));
            overtake(old.report, &again, has_changed);
        }
        start += later.len();
    }
}

/// `again` are the student's later results, and `has_changed` is whether the problem has another version by then.
fn overtake(old: &mut Report, again: &[&Report], has_changed: bool) {
    let resubmitted = again.iter().find(|new| new.submission.name == old.submission.name);
    let Some(new) = resubmitted.or(again.iter().max_by(|a, b| a.score.total_cmp(&b.score))) else {
        if has_changed && !old.is_stale() {
            make_stale(old, Some(Flag::NeedsRegrading));
        }
        return;
    };
    let is_replaced = replaces(new, old);
    let later = match resubmitted {
        _ if old.is_stale() => Some(LaterResult::AfterStale),
        _ if has_changed => Some(LaterResult::OtherVersion),
        Some(_) => {
            is_replaced.then(|| LaterResult::SameSubmission { changes: changes(Some(old), Some(new)).to_string() })
        }
        None => Some(LaterResult::OtherSubmission { name: new.submission.name.clone() }),
    };
    let had_mark = !old.has_judge_error() && !old.is_partial() && !old.is_unsure();
    let disagrees = had_mark && !is_same_mark(Some(old.score), new.mark());
    let flag = later.filter(|_| disagrees).map(|later| Flag::EarlierResult(old.score, later));
    if old.is_stale() || has_changed || is_replaced {
        make_stale(old, flag);
    } else if let Some(flag) = flag {
        old.submission.hand_in.get_or_insert_default().flag(flag);
    }
}

/// The positions of the results whose mark depends on which of the files is later.
fn depending_on_order(all: &[StudentResult<'_>]) -> Vec<usize> {
    let (mut start, mut has_changed) = (0, false);
    for file in all.chunk_by(|a, b| a.file == b.file) {
        has_changed |= has_problem_changed(&all[..start], file);
        start += file.len();
    }
    let by_student = by_student(all);
    let depends = |own: &StudentResult<'_>| {
        let elsewhere =
            || by_student[&own.student].iter().filter(|other| other.file != own.file).map(|other| &*other.report);
        let differs =
            |other: &Report| !is_same_mark(own.report.mark(), other.mark()) || own.report.max_score != other.max_score;
        if has_changed {
            elsewhere().next().is_none() || elsewhere().any(differs)
        } else {
            elsewhere().any(|other| differs(other) && replaces(own.report, other) && replaces(other, own.report))
        }
    };
    (0..all.len()).filter(|&index| can_overtake(all[index].report) && depends(&all[index])).collect()
}

/// Compares one result from each side, and each student's results with their own.
fn has_problem_changed(earlier: &[StudentResult<'_>], later: &[StudentResult<'_>]) -> bool {
    let (olds, news) = (earlier.iter().filter(|old| !old.report.is_stale()), by_student(later));
    // A result that ran all its tests says most about its problem. By name, both sides likely pick the same student.
    fn rank<'a>(own: &&'a StudentResult<'_>) -> (bool, &'a str) {
        (own.report.error.is_some() || own.report.is_partial(), &own.report.submission.student.name)
    }
    let samples = olds.clone().min_by_key(rank).zip(news.values().flatten().copied().min_by_key(rank));
    let own_pairs = olds.flat_map(|old| news.get(&old.student).into_iter().flatten().map(move |&new| (old, new)));
    samples.into_iter().chain(own_pairs).any(|(old, new)| differ_in_version(old.report, new.report))
}

fn by_student<'a>(results: &'a [StudentResult<'a>]) -> ByStudent<'a> {
    let mut all = ByStudent::new();
    for own in results.iter().filter(|own| can_overtake(own.report)) {
        all.entry(own.student).or_default().push(own);
    }
    all
}

fn can_overtake(report: &Report) -> bool {
    !report.is_partial() && !report.is_stale()
}

/// Whether it is the same submission, with another source or mark. A judge error does not replace a mark.
fn replaces(new: &Report, old: &Report) -> bool {
    let has_other_mark = new.mark().is_some() && !is_same_mark(old.mark(), new.mark());
    new.submission.name == old.submission.name
        && (new.submission.source_digest != old.submission.source_digest || has_other_mark)
}

fn make_stale(report: &mut Report, flag: Option<Flag>) {
    let hand_in = report.submission.hand_in.get_or_insert_default();
    (hand_in.is_stale, hand_in.flags) = (true, Vec::from_iter(flag));
}

/// Whether two reports are for different versions of a problem. A report of release 0.1.0 names no version,
/// so there the points, the limits, the tests and the results of an unchanged source are compared.
fn differ_in_version(old: &Report, new: &Report) -> bool {
    if let [Some(was), Some(is)] = [old, new].map(|report| report.problem.as_ref()?.version.as_ref()) {
        return was != is;
    }
    let limits = |report: &Report| {
        report.conditions.stated_limits.unwrap_or((report.conditions.time_limit, report.conditions.memory_limit))
    };
    let tests = |report: &Report| BTreeSet::from_iter(report.tests.iter().map(|test| test.name.clone()));
    let both_ran = [old, new].iter().all(|report| report.error.is_none() && !report.is_partial());
    // A program near its time limit may fall on either side.
    let is_steady =
        |report: &Report| !report.has_judge_error() && report.results().all(|(_, own)| own.verdict != Verdict::Tle);
    let has_same_source =
        old.submission.source_digest.is_some() && old.submission.source_digest == new.submission.source_digest;
    let has_other_results = has_same_source && is_steady(old) && is_steady(new) && changed_test(old, new).is_some();
    !old.is_for_same_problem(new)
        || (both_ran && (limits(old) != limits(new) || tests(old) != tests(new) || has_other_results))
}
