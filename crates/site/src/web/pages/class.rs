//! The teacher's pages.

use std::sync::Arc;

use anyhow::Result;
use axum::Form;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use judge_history::view;
use judge_view::summary;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::online::{
    Assignment, Catalogue, Denial, Scoreboard, ScoreboardCell, ScoreboardRow, SiteProblems, Submissions, WorkQueue,
};
use crate::web::visit::{Page, Visit, go_to, status_of};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TypedTimes {
    start: String,
    end: String,
    /// `start` or `end`, if that is to be this moment.
    now: String,
}

#[derive(Deserialize)]
pub struct RosterChoice {
    renamed: Option<String>,
}

#[derive(Deserialize)]
pub struct ChosenStudent {
    student: String,
}

pub async fn assignment(visit: Visit, catalogue: State<Arc<Catalogue>>) -> Page {
    assignment_with(&visit, &catalogue, json!({}))
}

/// `refused` has what was wrong with a form, and what was typed into it.
fn assignment_with(visit: &Visit, catalogue: &Catalogue, refused: Value) -> Page {
    visit.who()?.require_owner()?;
    let (class, zone) = (visit.class()?, TimeZone::system());
    let assignment = class.assignment();
    let problems = assignment.problems.iter().map(|name| {
        let card = catalogue.card(name);
        json!({ "name": name, "title": card.as_ref().map(|own| &own.title), "basis": card.as_ref().map(|own| own.basis) })
    });
    let [start, end] = [assignment.start, assignment.end]
        .map(|time| time.map(|own| zone.to_datetime(own).strftime("%FT%T").to_string()));
    let context = json!({
        "problems": Vec::from_iter(problems), "start": start, "end": end, "students": class.enrolled().len(), "refused": refused,
        "now": view::with_zone(Timestamp::now()),
    });
    visit.render("class.html", context)
}

pub async fn set_times(visit: Visit, catalogue: State<Arc<Catalogue>>, Form(typed): Form<TypedTimes>) -> Page {
    let time = |which: &str, text: &str| -> Result<Option<Timestamp>, Denial> {
        if typed.now == which {
            return Ok(Some(Timestamp::now()));
        }
        let read = || text.parse::<DateTime>().and_then(|own| TimeZone::system().to_timestamp(own));
        (!text.is_empty()).then(read).transpose().map_err(|_| Denial::BadTime(text.into()))
    };
    let change = || {
        let (start, end) = (time("start", &typed.start)?, time("end", &typed.end)?);
        visit.class()?.change_assignment(visit.who()?, |own| (own.start, own.end) = (start, end))
    };
    match change() {
        Ok(()) => go_to("/class"),
        Err(error) => {
            let refused = json!({ "times": visit.wording(&error), "start": typed.start, "end": typed.end });
            Ok((status_of(&error), assignment_with(&visit, &catalogue, refused)?).into_response())
        }
    }
}

pub async fn read_roster_again(
    visit: Visit,
    catalogue: State<Arc<Catalogue>>,
    Form(choice): Form<RosterChoice>,
) -> Page {
    match visit.class()?.read_roster_again(visit.who()?, choice.renamed.is_some()) {
        Ok(()) => go_to("/class"),
        Err(error) => {
            let refused = json!({ "roster": visit.wording(&error) });
            Ok((status_of(&error), assignment_with(&visit, &catalogue, refused)?).into_response())
        }
    }
}

pub async fn start_afresh(visit: Visit) -> Page {
    visit.class()?.change_assignment(visit.who()?, |own| *own = Assignment::default())?;
    go_to("/class")
}

pub async fn change_problem(
    visit: Visit,
    problems: State<Arc<SiteProblems>>,
    submissions: State<Arc<Submissions>>,
    Path((name, action)): Path<(String, String)>,
) -> Page {
    let (class, who) = (visit.class()?, visit.who()?);
    match &*action {
        "assign" => {
            who.require_owner()?;
            problems.locate(who, &name)?;
            class.change_assignment(who, |assignment| assignment.add(&name))?;
            visit.render("notice.html", json!({ "title": name, "message": "Assigned" }))
        }
        "withdraw" => {
            class.change_assignment(who, |assignment| assignment.problems.retain(|problem| *problem != name))?;
            go_to("/class")
        }
        "rejudge" => {
            submissions.rejudge_problem(who, &class.assignment(), &name)?;
            go_to("/class/scoreboard")
        }
        _ => Err(Denial::Missing("page").into()),
    }
}

pub async fn codes(visit: Visit) -> Page {
    let slips = visit.class()?.codes(visit.who()?)?.into_iter().map(|(student, code)| {
        let groups = Vec::from_iter((0..code.len()).step_by(4).map(|start| &code[start..start + 4]));
        json!({ "name": student.name, "id": student.id, "key": student.key(), "code": groups.join(" ") })
    });
    let address = &visit.site.address;
    let direct = Some(address.socket.ip()).filter(|_| address.proxy.is_none());
    let context = json!({
        "slips": Vec::from_iter(slips), "address": address.home(),
        "is_local": direct.is_some_and(|ip| ip.is_loopback()), "is_unspecified": direct.is_some_and(|ip| ip.is_unspecified()),
    });
    visit.render("codes.html", context)
}

pub async fn renew_code(visit: Visit, Form(chosen): Form<ChosenStudent>) -> Page {
    visit.class()?.renew_code(visit.who()?, &chosen.student)?;
    go_to("/class/codes")
}

pub async fn scoreboard(visit: Visit, submissions: State<Arc<Submissions>>, queue: State<Arc<WorkQueue>>) -> Page {
    let mut board = Scoreboard::of(visit.who()?, visit.class()?, &submissions)?;
    board.rows.sort_by(|a, b| b.total().total_cmp(&a.total()));
    let cell = |ScoreboardCell { standing, unsettled }: &ScoreboardCell| {
        let best = standing.best.current_result();
        json!({
            "score": best.score.map(summary::points), "verdict": best.verdict, "tries": standing.tries,
            "unsettled": unsettled.as_ref().map(|own| match (own.is_stale(), own.is_waiting) {
                (true, _) => "stale",
                (false, true) => "waiting",
                (false, false) if own.result.is_unsure => "unsure",
                (false, false) => "judge error",
            }),
        })
    };
    let row = |own: &ScoreboardRow| {
        json!({
            "rank": board.rows.partition_point(|other| other.total() > own.total()) + 1, "total": own.total(),
            "key": own.key, "name": own.name, "id": own.id, "is_enrolled": own.is_enrolled,
            "cells": Vec::from_iter(own.cells.iter().map(|own| own.as_ref().map(cell))),
        })
    };
    let context = json!({
        "problems": board.problems, "rows": Vec::from_iter(board.rows.iter().map(row)),
        "waiting": queue.length(), "uncounted": board.uncounted, "unreadable": board.unreadable,
    });
    visit.render("scoreboard.html", context)
}

pub async fn marks(visit: Visit, submissions: State<Arc<Submissions>>) -> Page {
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, "attachment; filename=marks.csv")];
    let board = Scoreboard::of(visit.who()?, visit.class()?, &submissions)?;
    Ok((headers, board.marks(&submissions)?).into_response())
}
