//! The page of a problem's tests: those that can be corrected, a form that adds one, and what the others rest on.

use std::sync::Arc;

use anyhow::Result;
use axum::Form;
use axum::extract::{Path, Query, State};
use judge_base::text;
use judge_model::{Problem, Test};
use judge_testing::regen;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::parts::{MOST_BUTTONS, way_to_mend};
use crate::online::{BackgroundJobs, ProblemEditor};
use crate::web::visit::{Page, Visit, go_to, refused};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TypedTest {
    input: String,
    answer: String,
}

#[derive(Deserialize)]
pub struct ChosenWitness {
    without: Option<String>,
}

pub async fn show(visit: Visit, editor: State<Arc<ProblemEditor>>, Path(name): Path<String>) -> Page {
    with_form(&visit, &editor, &name, json!({ "form": TypedTest::default() }))
}

pub async fn add(
    visit: Visit,
    editor: State<Arc<ProblemEditor>>,
    Path(name): Path<String>,
    Form(typed): Form<TypedTest>,
) -> Page {
    let page = |context| with_form(&visit, &editor, &name, context);
    match editor.add_typed_test(visit.who()?, &name, [&typed.input, &typed.answer]) {
        Ok(warnings) => page(json!({ "form": TypedTest::default(), "is_saved": true, "notes": warnings })),
        Err(error) => refused(&error, page(json!({ "form": typed, "error": visit.wording(&error) }))),
    }
}

pub async fn generate(
    visit: Visit,
    jobs: State<Arc<BackgroundJobs>>,
    Path(name): Path<String>,
    Query(chosen): Query<ChosenWitness>,
) -> Page {
    go_to(&format!("/runs/{}", jobs.generate(visit.who()?, &name, chosen.without)?))
}

pub async fn regenerate(visit: Visit, jobs: State<Arc<BackgroundJobs>>, Path(name): Path<String>) -> Page {
    go_to(&format!("/runs/{}", jobs.regenerate(visit.who()?, &name)?))
}

fn with_form(visit: &Visit, editor: &ProblemEditor, name: &str, mut context: Value) -> Page {
    let problem = match editor.problem(visit.who()?, name) {
        Ok(problem) => problem,
        // What was typed must stay on the page.
        Err(_) if context["error"].is_string() && visit.is_owner() => Problem::default(),
        Err(error) => return way_to_mend(visit, name, error),
    };
    let (generated, mut others): (Vec<&Test>, Vec<&Test>) = problem.tests.iter().partition(|test| test.is_generated());
    // A setter's tests may be too many to list, so those that are likely to need correcting come first.
    others.sort_by_cached_key(|test| (!test.is_sample, !test.is_added(), test.answer.exists()));
    context["name"] = name.into();
    context["tests"] = Value::from_iter(others.iter().take(MOST_BUTTONS).map(|test| &*test.name));
    context["needs_answers"] = problem.task.needs_answers().into();
    context["can_regenerate"] = regen::remakes_setters_tests(&problem).into();
    context["generated"] = generated.len().into();
    context["unlisted"] = others.len().saturating_sub(MOST_BUTTONS).into();
    context["held"] = held(visit, editor, &problem)?.into();
    visit.render("edit-tests.html", context)
}

/// What the collections have for the problem, in words.
fn held(visit: &Visit, editor: &ProblemEditor, problem: &Problem) -> Result<Vec<String>> {
    let own = editor.holdings(visit.who()?, problem)?;
    let counts = [
        (own.solutions.len(), "solution"),
        (own.generators.len() + own.single_generators.len(), "generator"),
        (own.inputs.len(), "input"),
        (own.validator.iter().len(), "validator"),
        (own.checker.iter().len(), "checker"),
    ];
    Ok(counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| text::count(count, noun)).collect())
}
