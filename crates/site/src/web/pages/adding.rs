//! Adding a problem from a pasted or saved page, or by its number from a collection.

use std::sync::Arc;

use axum::extract::{Form, Multipart, State};
use judge_base::{caps, paths};
use judge_import::outcome::{ImportOutcome, ImportedProblem};
use judge_import::{sites, view};
use judge_storage::encoding;
use serde::Deserialize;
use serde_json::json;

use crate::online::{Denial, SiteProblems};
use crate::web::extension;
use crate::web::templates::segment;
use crate::web::visit::{Page, Visit, go_to};

pub async fn form(visit: Visit) -> Page {
    visit.who()?.require_owner()?;
    let (port, is_alone) = (visit.site.address.socket.port(), visit.site.class.is_none());
    visit.render(
        "add.html",
        json!({ "has_extension": is_alone, "other_port": (port != extension::PORT).then_some(port) }),
    )
}

#[derive(Deserialize)]
pub struct ProblemNumber {
    number: u32,
}

pub async fn add_by_number(
    visit: Visit,
    problems: State<Arc<SiteProblems>>,
    Form(chosen): Form<ProblemNumber>,
) -> Page {
    go_to(&format!("/problems/{}", segment(&problems.add_by_number(visit.who()?, chosen.number)?)))
}

pub async fn add(visit: Visit, problems: State<Arc<SiteProblems>>, mut form: Multipart) -> Page {
    visit.who()?.require_owner()?;
    let mut found = Vec::new();
    while let Some(field) = form.next_field().await? {
        let name = field.file_name().unwrap_or("the pasted text").to_owned();
        let stem = field.file_name().map(|name| paths::stem(name.as_ref())).unwrap_or_default();
        let text =
            encoding::read_from(&field.bytes().await?[..], &name, caps::CONFIG_SIZE).map_err(Denial::NotImported)?;
        if !text.trim().is_empty() {
            found.extend(sites::parse(&text, &stem).map_err(|error| Denial::NotImported(error.context(name)))?);
        }
    }
    if found.is_empty() {
        return Err(Denial::NoPage.into());
    }
    let added = problems.import(visit.who()?, found).map_err(Denial::NotImported)?;
    let row = |own: &ImportedProblem| {
        json!({
            "name": paths::name(&own.folder), "title": own.title, "samples": own.samples,
            "was_there": own.outcome == ImportOutcome::Present, "was_joined": own.outcome == ImportOutcome::Joined,
            "warnings": view::warnings(own),
        })
    };
    visit.render("add.html", json!({ "added": Vec::from_iter(added.iter().map(row)) }))
}
