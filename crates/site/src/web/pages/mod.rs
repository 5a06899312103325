//! The site's addresses. Each page asks `online` for something, and fills in a template.

mod adding;
mod contest;
mod editing;
mod jobs;
mod parts;
mod problem;
mod problem_tests;
mod problems;
mod rounds;
mod scoreboard;
mod signing;
mod students;
mod submissions;

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRef, Path};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use judge_view::html;
use serde_json::json;

use super::visit::{Page, Visit};
use crate::online::{
    BackgroundJobs, Catalogue, Denial, OnlineJudge, ProblemEditor, SiteProblems, Submissions, WorkQueue,
};

/// Lets a page ask for one part of the judge, with a parameter such as `queue: State<Arc<WorkQueue>>`.
macro_rules! parts_for_pages {
    ($($field:ident: $part:ty),*) => {$(
        impl FromRef<OnlineJudge> for Arc<$part> {
            fn from_ref(judge: &OnlineJudge) -> Self {
                judge.$field.clone()
            }
        }
    )*};
}
parts_for_pages!(problems: SiteProblems, catalogue: Catalogue, editor: ProblemEditor, queue: WorkQueue, submissions: Submissions, jobs: BackgroundJobs);

pub fn routes() -> Router<OnlineJudge> {
    Router::new()
        .route("/", get(problems::list))
        .route("/problems/{name}", get(problem::show))
        .route("/problems/{name}/files/{statement}/{*file}", get(problem::attachment))
        .route("/problems/{name}/submit", post(problem::submit))
        .route("/problems/{name}/try", post(problem::try_out))
        .route("/problems/{name}/search", post(problem::search))
        .route("/problems/{name}/edit", get(editing::show).post(editing::save))
        .route("/problems/{name}/programs", get(editing::programs))
        .route("/problems/{name}/tests", get(problem_tests::show).post(problem_tests::add))
        .route("/problems/{name}/generate", post(problem_tests::generate))
        .route("/problems/{name}/regenerate", post(problem_tests::regenerate))
        .route("/problems/{name}/page", get(adding::replacing_form).post(adding::replace))
        .route("/problems/{name}/remove", post(adding::remove))
        .route("/submissions", get(submissions::list))
        .route("/submissions/{id}", get(submissions::show))
        .route("/submissions/{id}/{action}", post(submissions::act))
        .route("/submissions/{id}/failure/{side}", get(submissions::failing_input))
        .route("/runs/{id}", get(jobs::show))
        .route("/runs/{id}/{action}", post(jobs::act))
        .route("/runs/{id}/failure/{side}", get(jobs::failing_input))
        .route("/contest", get(contest::show).post(contest::start))
        .route("/contest/end", post(contest::end))
        .route("/add", get(adding::form).post(adding::add))
        .route("/add/number", post(adding::add_by_number))
        .route("/add/folder/{purpose}", post(adding::add_folder))
        .route("/sign-in", get(signing::form).post(signing::sign_in))
        .route("/sign-out", post(signing::sign_out))
        .route("/class", get(rounds::show))
        .route("/class/new", post(rounds::add))
        .route("/class/times", post(rounds::save))
        .route("/class/extra-time", post(rounds::give_time))
        .route("/class/problems/{name}/{action}", post(rounds::change_problem))
        .route("/class/codes", get(students::codes).post(students::renew_code))
        .route("/class/roster", post(students::read_roster_again))
        .route("/class/scoreboard", get(scoreboard::show))
        .route("/class/marks.csv", get(scoreboard::marks))
        .route("/class/gradebook", get(scoreboard::gradebook))
        .route("/clock", get(async |visit: Visit| visit.render("base.html", json!({}))))
        .route("/assets/{name}", get(asset))
        .fallback(async || Page::Err(Denial::Missing("page").into()))
}

async fn asset(Path(name): Path<String>) -> Page {
    let (kind, text) = match &*name {
        "report.css" => ("text/css", html::STYLE),
        "site.css" => ("text/css", include_str!("../assets/site.css")),
        "report.js" => ("text/javascript", html::SCRIPT),
        "live.js" => ("text/javascript", include_str!("../assets/live.js")),
        "code.js" => ("text/javascript", include_str!("../assets/code.js")),
        "colours.js" => ("text/javascript", include_str!("../assets/colours.js")),
        "drafts.js" => ("text/javascript", include_str!("../assets/drafts.js")),
        "inputs.js" => ("text/javascript", include_str!("../assets/inputs.js")),
        "editing.js" => ("text/javascript", include_str!("../assets/editing.js")),
        "editor.js" => ("text/javascript", include_str!("../assets/editor.js")),
        "icon.svg" => ("image/svg+xml", include_str!("../assets/icon.svg")),
        _ => return Err(Denial::Missing("file").into()),
    };
    Ok(([(CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text).into_response())
}
