//! The page on which a problem's settings, statement, input format, or one of its tests or programs is corrected.

use std::sync::Arc;

use anyhow::Result;
use axum::Form;
use axum::extract::{Path, Query, State};
use judge_base::mistake::MistakeInFile;
use judge_base::{paths, text};
use judge_model::Problem;
use judge_testing::generate::preview;
use judge_view::evidence::{Keep, excerpt};
use serde::Deserialize;
use serde_json::{Value, json};

use super::parts::{MOST_BUTTONS, way_to_mend};
use crate::online::{Denial, FilesVersion, ProblemEditor, ProblemPart, StoredPart};
use crate::web::templates::segment;
use crate::web::visit::{Page, Visit, go_to, refused};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TypedPart {
    text: String,
    /// Only a test has one.
    answer: String,
    version: FilesVersion,
    action: PartAction,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum PartAction {
    #[default]
    Save,
    Preview,
    Remove,
}

struct PartPage<'a> {
    visit: &'a Visit,
    editor: &'a ProblemEditor,
    name: &'a str,
    part: &'a ProblemPart,
}

pub async fn programs(visit: Visit, editor: State<Arc<ProblemEditor>>, Path(name): Path<String>) -> Page {
    let all = match editor.programs(visit.who()?, &name) {
        Ok(all) => all,
        Err(error) => return way_to_mend(&visit, &name, error),
    };
    let (listed, unlisted) = all.split_at(all.len().min(MOST_BUTTONS));
    visit.render("edit-programs.html", json!({ "name": name, "programs": listed, "unlisted": unlisted.len() }))
}

pub async fn show(
    visit: Visit,
    editor: State<Arc<ProblemEditor>>,
    Path(name): Path<String>,
    Query(part): Query<ProblemPart>,
) -> Page {
    let page = PartPage { visit: &visit, editor: &editor, name: &name, part: &part };
    visit.render("edit.html", page.context(None, None)?)
}

pub async fn save(
    visit: Visit,
    editor: State<Arc<ProblemEditor>>,
    Path(name): Path<String>,
    Query(part): Query<ProblemPart>,
    Form(typed): Form<TypedPart>,
) -> Page {
    let (who, page) = (visit.who()?, PartPage { visit: &visit, editor: &editor, name: &name, part: &part });
    let done = match (typed.action, &part) {
        (PartAction::Preview, _) => return visit.render("edit.html", page.context(Some(&typed), None)?),
        (PartAction::Remove, ProblemPart::Test(test)) => editor.remove_test(who, &name, test.clone(), &typed.version),
        (_, ProblemPart::Test(test)) => {
            editor.save_test(who, &name, test, [&typed.text, &typed.answer], &typed.version)
        }
        _ => editor.save(who, &name, &part, &typed.text, &typed.version),
    };
    match done {
        Ok(()) if typed.action == PartAction::Remove => go_to(&format!("/problems/{}/tests", segment(&name))),
        Ok(()) => {
            let mut context = page.context(None, None)?;
            context["is_saved"] = true.into();
            visit.render("edit.html", context)
        }
        Err(error) => refused(&error, visit.render("edit.html", page.context(Some(&typed), Some(&error))?)),
    }
}

impl PartPage<'_> {
    /// With what is `typed` in place of what is stored, and the `refusal` to save that.
    fn context(&self, typed: Option<&TypedPart>, refusal: Option<&anyhow::Error>) -> Result<Value> {
        let (visit, who) = (self.visit, self.visit.who()?);
        let StoredPart { files, texts: stored, version } = match self.editor.read(who, self.name, self.part) {
            // What was typed must stay on the page, even if its file has gone.
            Err(_) if refusal.is_some() && who.is_owner() => StoredPart::default(),
            stored => stored?,
        };
        let (file, is_stored) = (files.first(), stored.first().is_some_and(Option::is_some));
        let problem = self.editor.problem(who, self.name);
        let is_conflict = matches!(refusal.and_then(|own| own.downcast_ref()), Some(Denial::ChangedSinceShown));
        let mut texts = match typed {
            Some(TypedPart { text, answer, .. }) => vec![text.clone(), answer.clone()],
            None => stored.iter().map(|own| own.clone().unwrap_or_default()).collect(),
        };
        let mut context = json!({
            "name": self.name, "part": self.part, "file": file.map(|own| paths::name(own)).unwrap_or_default(), "is_dirty": typed.is_some(),
            // Whoever has been shown the newer version may save over it.
            "version": typed.filter(|_| !is_conflict).map_or(&version, |own| &own.version),
            "newer": is_conflict.then_some(&stored), "notes": problem.as_ref().ok().map(|own| &own.notes),
        });
        let mut previewed = Ok(());
        match (self.part, &problem) {
            (ProblemPart::Format, Ok(problem)) => {
                previewed = self.add_preview(problem, typed.is_none() && !is_stored, &mut texts[0], &mut context);
            }
            (ProblemPart::Test(test), Ok(problem)) => context["has_generator"] = problem.makes_input_of(test).into(),
            (ProblemPart::Program(file), _) => context["language"] = self.editor.language_of(file).into(),
            _ => {}
        }
        let error = refusal.or(previewed.as_ref().err()).or(problem.as_ref().err());
        context["error"] = json!(error.map(|own| visit.wording(own)));
        let mistake = error.and_then(mistake_in).filter(|own| file.is_some_and(|file| own.file == paths::shown(file)));
        context["marks"] = Value::from_iter(mistake.map(|own| json!([own.line, text::first_line(&own.message)])));
        context["texts"] = json!(texts);
        Ok(context)
    }

    fn add_preview(&self, problem: &Problem, infers: bool, typed: &mut String, context: &mut Value) -> Result<()> {
        if infers {
            match self.editor.inferred_format(self.visit.who()?, problem) {
                Ok(inferred) => (*typed, context["is_inferred_now"]) = (inferred, true.into()),
                Err(error) => context["not_inferred"] = error.root_cause().to_string().into(),
            }
        }
        if !typed.trim().is_empty() {
            let inputs = preview::inputs(problem, &text::with_whole_lines(typed))?;
            context["inputs"] = Value::from_iter(inputs.iter().map(|input| excerpt(input, 30, Keep::Start)));
        }
        Ok(())
    }
}

fn mistake_in(error: &anyhow::Error) -> Option<&MistakeInFile> {
    match error.downcast_ref() {
        Some(Denial::NotSaved(cause)) => cause.downcast_ref(),
        _ => error.downcast_ref(),
    }
}
