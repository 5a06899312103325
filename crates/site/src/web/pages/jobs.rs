//! The page of a background job, and the buttons beside an input that a search has found.

use std::sync::Arc;

use axum::extract::{Path, State};
use judge_base::units::Time;
use judge_model::Usage;
use judge_practice::trial::Trial;
use judge_testing::settle::Ruling;
use judge_testing::stress::outcome::{Counterexample, StressOutcome};
use judge_testing::stress::view;
use judge_testing::{generate, regen, stress};
use judge_view::html;
use judge_view::style::{self, safe, safe_lines};
use serde_json::{Value, json};

use super::parts::{compiler_marks, crash_marks, progress, test_file};
use crate::online::{
    BackgroundJobs, Catalogue, Denial, InputOrAnswer, JobOutcome, ProblemEditor, TriedProgram, WorkQueue,
};
use crate::web::visit::{Page, Visit};

pub async fn show(
    visit: Visit,
    jobs: State<Arc<BackgroundJobs>>,
    queue: State<Arc<WorkQueue>>,
    catalogue: State<Arc<Catalogue>>,
    Path(id): Path<i64>,
) -> Page {
    let who = visit.who()?;
    let job = jobs.find(who, id)?;
    let activity = job.activity();
    let mut context = match job.outcome.get() {
        None => json!({ "progress": progress(activity.as_ref(), queue.length()) }),
        Some(Ok(outcome)) => described(outcome),
        Some(Err(error)) => json!({ "error": visit.wording(error) }),
    };
    context["warnings"] = json!(activity.map(|own| own.warnings).unwrap_or_default());
    context["basis"] = json!(job.problem.as_ref().and_then(|name| catalogue.card(who, name)?.basis));
    (context["id"], context["problem"]) = (json!(id), json!(job.problem));
    visit.render("job.html", context)
}

pub async fn failing_input(
    visit: Visit,
    jobs: State<Arc<BackgroundJobs>>,
    Path((id, side)): Path<(i64, InputOrAnswer)>,
) -> Page {
    test_file(side, jobs.failing_input(visit.who()?, id, side)?)
}

pub async fn act(
    visit: Visit,
    jobs: State<Arc<BackgroundJobs>>,
    editor: State<Arc<ProblemEditor>>,
    Path((id, action)): Path<(i64, String)>,
) -> Page {
    let who = visit.who()?;
    let message = match &*action {
        "keep" => {
            let job = jobs.find(who, id)?;
            let (problem, Counterexample { input_file, .. }) = job.counterexample()?;
            let warnings = editor.add_test(who, problem, input_file, Some(&stress::answer_of_kept(input_file)))?;
            warnings
                .iter()
                .fold("It is now one of the problem's tests.".into(), |all, own| format!("{all}\nNote: {own}"))
        }
        "test-is-right" => {
            jobs.settle(who, id, Ruling::Right).map(|()| "It is now a test, and this failure is firm.".into())?
        }
        "test-is-wrong" => {
            jobs.settle(who, id, Ruling::Wrong).map(|()| "This no longer counts as a failure.".into())?
        }
        _ => return Err(Denial::Missing("page").into()),
    };
    visit.notice("Saved", &message)
}

fn described(outcome: &JobOutcome) -> Value {
    let plain = |terminal_text: String| json!({ "text": style::unpainted(&terminal_text) });
    match outcome {
        JobOutcome::Tried(TriedProgram::CompileError(messages)) => {
            json!({ "compile_error": safe_lines(messages), "marks": compiler_marks(messages) })
        }
        JobOutcome::Tried(TriedProgram::Alone { trial, stdout, stderr }) => {
            let mut context = tried(trial);
            context["output"] = json!({ "stdout": safe_lines(stdout), "stderr": safe_lines(stderr) });
            context
        }
        JobOutcome::Tried(TriedProgram::WithJury(trial @ Trial { result, .. })) => {
            let (mut context, evidence) = (tried(trial), result.evidence.clone().unwrap_or_default());
            context["talk"] = html::failure("your input", result, &evidence);
            context
        }
        JobOutcome::Explained(report) => match &report.follow_up.explanation {
            Some(own) => json!({ "explanation": html::explanation(own), "marks": crash_marks(own) }),
            None => plain(format!("This time the verdict is {}, and there is no line to point to.", report.verdict)),
        },
        JobOutcome::Searched(StressOutcome::Broken { error, .. }) => json!({ "error": error }),
        JobOutcome::Searched(outcome @ StressOutcome::Passed { .. }) => plain(view::terminal(outcome)),
        JobOutcome::Searched(StressOutcome::Failed(found)) => {
            let evidence = found.result.evidence.clone().unwrap_or_default();
            let mut failure = html::failure(&format!("an input of {}", found.size), &found.result, &evidence);
            failure["has_answer"] = stress::answer_of_kept(&found.input_file).exists().into();
            json!({ "failure": failure, "has_question": found.question.is_some(), "growth": view::growth(found) })
        }
        JobOutcome::Generated(made) => plain(generate::view::terminal(made)),
        JobOutcome::Regenerated(made) => plain(regen::view::terminal(made, true)),
        JobOutcome::Collected(added) => plain(judge_collection::view::collection(added)),
        JobOutcome::Imported(added) => {
            let mut context = plain(judge_import::view::bulk(added));
            context["left_out"] = json!(added.errors);
            context
        }
    }
}

fn tried(Trial { result, limits, explanation, .. }: &Trial) -> Value {
    let Usage { cpu, memory, .. } = result.usage.unwrap_or_default();
    let explanation = explanation.as_ref().filter(|own| own.cause.is_some());
    let hints = result.evidence.iter().flat_map(|own| own.hints_for_reader()).map(|hint| safe(hint));
    let trial = json!({
        "verdict": result.verdict, "in_words": result.verdict.in_words(), "message": safe_lines(&result.message),
        "figures": format!("{} of {} · {memory} of {}", Time(cpu), Time(limits.time), limits.memory),
        "cause": explanation.map(html::explanation), "hints": Vec::from_iter(hints),
    });
    json!({ "trial": trial, "marks": explanation.map(crash_marks) })
}
