//! The list of problems.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Query, State};
use jiff::Timestamp;
use judge_base::text;
use judge_history::submission::ProblemStanding;
use serde::Deserialize;
use serde_json::json;

use super::parts::{ROWS, summary};
use crate::online::{Catalogue, ProblemCard, Round, Submissions};
use crate::web::visit::{Page, Visit};

const FILTERS: [&str; 4] = ["all", "solved", "tried", "new"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemSearch {
    q: String,
    show: String,
    page: u16,
    /// The round that the teacher assigns problems to.
    round: Option<usize>,
}

pub async fn list(
    visit: Visit,
    catalogue: State<Arc<Catalogue>>,
    submissions: State<Arc<Submissions>>,
    Query(search): Query<ProblemSearch>,
) -> Page {
    let who = visit.who()?;
    // The problems come first, since reading them adds a backup's submissions to the history.
    let (cards, standings) = (catalogue.list(who)?, submissions.standings(who)?);
    let standings: HashMap<&str, &ProblemStanding> = standings.iter().map(|own| (&*own.best.problem, own)).collect();
    let state = |card: &ProblemCard| match standings.get(&*card.name) {
        Some(own) if own.best.current_result().is_solved() => "solved",
        Some(_) => "tried",
        None => "new",
    };
    let words = text::for_search(&search.q);
    let is_found = |card: &ProblemCard| words.split_whitespace().all(|word| card.keywords.contains(word));
    let mut found = Vec::from_iter(cards.iter().filter(|card| is_found(card)));
    found.sort_by_key(|card| card.name != words.trim());
    let having = |filter: &'static str| found.iter().filter(move |card| filter == "all" || state(card) == filter);
    let (show, page) =
        (FILTERS.into_iter().find(|own| *own == search.show).unwrap_or("all"), usize::from(search.page.max(1)));
    let (course, now) = (visit.site.class.as_ref().map(|class| class.course()).unwrap_or_default(), Timestamp::now());
    let (number, round) = course.round(search.round.filter(|_| who.is_owner()))?;
    // A student is told which rounds a problem is in, once there are several.
    let is_named = |own: &&Round| !who.is_owner() && course.rounds.len() > 1 && own.has_started(now);
    let rows = having(show).skip((page - 1) * ROWS).take(ROWS).map(|card| {
        let (card, standing) = (catalogue.refreshed(card), standings.get(&*card.name));
        json!({
            "name": card.name, "title": card.title, "basis": card.basis, "is_assigned": round.has(&card.name),
            "rounds": Vec::from_iter(course.rounds.iter().filter(is_named).filter(|own| own.has(&card.name)).map(|own| &own.name)),
            "best": standing.map(|own| summary(&visit, &own.best)), "tries": standing.map(|own| own.tries),
        })
    });
    let context = json!({
        "q": search.q, "show": show, "number": page, "has_more": having(show).count() > page * ROWS,
        "filters": FILTERS.map(|filter| (filter, having(filter).count())), "rows": Vec::from_iter(rows),
        "round": json!({ "number": number, "name": round.name, "period": round.period(&who.key, now) }),
        "is_empty": cards.is_empty(),
    });
    visit.render("problems.html", context)
}
