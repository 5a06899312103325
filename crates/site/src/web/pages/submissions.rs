//! Past submissions, and the result of one as it arrives.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use judge_base::text;
use judge_history::store::{StoredFile, Whose};
use judge_history::submission::{OWNER, PastSubmission, Via};
use judge_model::{Report, Verdict};
use judge_testing::settle::Ruling;
use judge_view::{html, summary};
use serde::Deserialize;
use serde_json::{Value, json};

use super::parts::{ROWS, compiler_marks, progress, summary, test_file};
use crate::online::{
    BackgroundJobs, Catalogue, Denial, InputOrAnswer, JobKind, SubmissionDetails, Submissions, WorkQueue,
};
use crate::web::visit::{Page, Visit, go_to};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SubmissionSearch {
    problem: Option<String>,
    /// For a teacher. Empty for their own submissions.
    student: Option<String>,
    page: u16,
}

#[derive(Deserialize)]
pub struct ChosenTest {
    test: Option<String>,
}

pub async fn list(visit: Visit, submissions: State<Arc<Submissions>>, Query(search): Query<SubmissionSearch>) -> Page {
    let page = u32::from(search.page.max(1));
    let everybody = if visit.site.class.is_some() { Whose::Students } else { Whose::Only(OWNER) };
    let (whose, rows) = (search.student.as_deref().map_or(everybody, Whose::Only), ROWS as u32);
    let all = submissions.list(visit.who()?, whose, search.problem.as_deref(), [(page - 1) * rows, rows + 1])?;
    let context = json!({
        "rows": Vec::from_iter(all.iter().take(ROWS).map(|past| with_author(&visit, past))),
        "problem": search.problem, "student": search.student, "number": page, "has_more": all.len() > ROWS,
    });
    visit.render("submissions.html", context)
}

pub async fn show(
    visit: Visit,
    submissions: State<Arc<Submissions>>,
    queue: State<Arc<WorkQueue>>,
    catalogue: State<Arc<Catalogue>>,
    Path(id): Path<i64>,
) -> Page {
    let SubmissionDetails { past, files, report, activity, is_outdated } = submissions.details(visit.who()?, id)?;
    let source = |StoredFile { name, content }: &StoredFile| {
        html::source(name, Some(&*text::from_bytes(content)).filter(|text| !text.is_empty()))
    };
    let card = catalogue.card(visit.who()?, &past.problem);
    let context = json!({
        "basis": card.as_ref().and_then(|own| own.basis),
        "past": with_author(&visit, &past),
        "progress": past.is_waiting.then(|| progress(activity.as_ref(), queue.length())),
        "outcome": report.as_ref().map(html::outcome),
        "caveat": report.as_ref().and_then(summary::caveat),
        "failed_on": report.as_ref().and_then(Report::first_failure).map(|(test, _)| &test.name),
        "may_generate": past.result.may_be_right() && card.is_some_and(|own| own.lacks_tests()),
        "may_search": past.result.may_be_right() || report.as_ref().and_then(Report::first_failure).is_some(),
        "marks": report.as_ref().filter(|own| own.verdict == Verdict::Ce).and_then(|own| own.error.as_deref()).map(compiler_marks),
        "is_from_site": past.via == Via::Site,
        "is_outdated": is_outdated,
        "files": Vec::from_iter(files.iter().map(source)),
    });
    visit.render("submission.html", context)
}

pub async fn failing_input(
    visit: Visit,
    submissions: State<Arc<Submissions>>,
    Path((id, side)): Path<(i64, InputOrAnswer)>,
    Query(chosen): Query<ChosenTest>,
) -> Page {
    test_file(side, submissions.failing_input(visit.who()?, id, chosen.test.as_deref(), side)?)
}

pub async fn act(
    visit: Visit,
    submissions: State<Arc<Submissions>>,
    jobs: State<Arc<BackgroundJobs>>,
    Path((id, action)): Path<(i64, String)>,
) -> Page {
    let who = visit.who()?;
    let back = || go_to(&format!("/submissions/{id}"));
    let settle = |ruling| match submissions.settle(who, id, ruling)? {
        true => back(),
        false => visit.notice("Settled", "Submit the program again to get its new verdict."),
    };
    let kind = match &*action {
        "explain" => JobKind::Explain,
        "search" => JobKind::Search,
        "generate" => JobKind::Generate(format!("submission {id}")),
        "rejudge" => return submissions.rejudge_one(who, id).map(|()| back())?,
        "test-is-right" => return settle(Ruling::Right),
        "test-is-wrong" => return settle(Ruling::Wrong),
        _ => return Err(Denial::Missing("page").into()),
    };
    go_to(&format!("/runs/{}", jobs.look_into(who, &submissions, id, kind)?))
}

fn with_author(visit: &Visit, past: &PastSubmission) -> Value {
    let mut row = summary(visit, past);
    if let Some(class) = visit.site.class.as_ref().filter(|_| visit.is_owner()) {
        let name = if past.student == OWNER { "You".into() } else { class.name_of(&past.student) };
        row["author"] = json!({ "key": past.student, "name": name });
    }
    row
}
