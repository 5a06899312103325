//! A problem's statement, and the editor beside it.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Multipart, Path, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use jiff::Timestamp;
use judge_base::{caps, paths, text};
use judge_history::store::{StoredFile, Whose};
use judge_model::Witness;
use judge_problems::listing;
use judge_problems::show::reading::SampleText;
use judge_statement::source::{StatementBody, language_name};
use judge_statement::write::{self, HtmlStatement};
use judge_storage::encoding;
use judge_view::summary;
use serde::Deserialize;
use serde_json::{Value, json};

use super::parts::{summary, way_to_mend};
use crate::online::{
    Attachment, BackgroundJobs, Catalogue, Denial, ProblemReading, ShownBasis, SiteProblems, Submissions, Upload,
    needs_jury,
};
use crate::web::templates::segment;
use crate::web::visit::{Page, Visit, go_to};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemQuery {
    statement: usize,
    /// The submission whose source the editor starts with.
    from: Option<i64>,
}

pub async fn show(
    visit: Visit,
    problems: State<Arc<SiteProblems>>,
    submissions: State<Arc<Submissions>>,
    catalogue: State<Arc<Catalogue>>,
    Path(name): Path<String>,
    Query(query): Query<ProblemQuery>,
) -> Page {
    let who = visit.who()?;
    let ProblemReading { problem, languages, statement, samples } = match problems.reading(who, &name, query.statement)
    {
        Ok(reading) => reading,
        Err(error) => return way_to_mend(&visit, &name, error),
    };
    let files = format!("/problems/{}/files/{}/", segment(&name), query.statement);
    let statement = statement.map(|body| {
        body.map(|body| statement_context(&body, &files))
            .unwrap_or_else(|error| json!({ "error": visit.wording(&error) }))
    });
    let recent = submissions.list(who, Whose::Only(&who.key), Some(&name), [0, 5])?;
    let earlier = query.from.map(|id| submissions.details(who, id)).transpose()?;
    let subtasks = problem.scoring.subtasks().map(|(_, own)| (&own.name, summary::points(own.points)));
    let sample = |SampleText { input, answer, .. }: &SampleText| [input, answer].map(|own| own.clone());
    let witness = |own: &Witness| json!({ "name": own.name, "standing": own.standing });
    let topics = catalogue.card(who, &name).map(|card| card.topics.clone()).unwrap_or_default();
    let context = json!({
        "needs_jury": needs_jury(&problem), "difficulty": topics.difficulty, "tags": topics.tags,
        "name": name, "title": problem.listing.title, "basis": ShownBasis::of(&problem),
        "time": listing::time_limit(&problem), "memory": problem.limits.memory.to_string(),
        "language_limits": listing::language_limits(&problem), "notes": problem.notes,
        "statement": statement, "place": query.statement, "language": languages.get(query.statement),
        "translations": Vec::from_iter(languages.iter().map(|code| code.as_deref().map_or("Original", language_name))),
        "subtasks": Vec::from_iter(subtasks), "samples": Vec::from_iter(samples.iter().map(sample)),
        "is_late": visit.is_late(&who.key, &name, Timestamp::now()), "languages": problems.languages(&problem),
        "usual_language": earlier.as_ref().map(|own| &own.past).or(recent.first()).map(|past| &past.language),
        "source": earlier.as_ref().and_then(|own| own.files.first()).map(|file| text::from_bytes(&file.content)),
        "witnesses": Vec::from_iter(problem.grounds.witnesses.iter().map(witness)),
        "recent": Vec::from_iter(recent.iter().map(|past| summary(&visit, past))),
    });
    visit.render("problem.html", context)
}

/// What the template needs to show a statement. `files` is the address of the statement's folder.
fn statement_context(body: &StatementBody, files: &str) -> Value {
    match body {
        StatementBody::Pdf(path) => json!({ "pdf": format!("{files}{}", segment(&paths::name(path))) }),
        StatementBody::Plain(text) => json!({ "plain": text }),
        StatementBody::Document(statement) => {
            let HtmlStatement { title, before_samples, after_samples } = write::html(statement, files);
            let is_korean = title.contains(text::is_hangul) || before_samples.contains(text::is_hangul);
            json!({ "title_html": title, "html": before_samples, "html_after_samples": after_samples, "is_korean": is_korean })
        }
    }
}

pub async fn attachment(
    visit: Visit,
    problems: State<Arc<SiteProblems>>,
    Path((name, statement, file)): Path<(String, usize, String)>,
) -> Page {
    match problems.attachment(visit.who()?, &name, statement, &file)? {
        Attachment::File(kind, content) => Ok(([(CONTENT_TYPE, kind)], content).into_response()),
        Attachment::Statement(place) => go_to(&format!("/problems/{}?statement={place}", segment(&name))),
    }
}

pub async fn submit(
    visit: Visit,
    problems: State<Arc<SiteProblems>>,
    submissions: State<Arc<Submissions>>,
    Path(name): Path<String>,
    form: Multipart,
) -> Page {
    let (upload, _) = program_and_input(&problems, form).await?;
    go_to(&format!("/submissions/{}", submissions.submit(visit.who()?, &name, &upload)?))
}

pub async fn try_out(
    visit: Visit,
    problems: State<Arc<SiteProblems>>,
    jobs: State<Arc<BackgroundJobs>>,
    Path(name): Path<String>,
    form: Multipart,
) -> Page {
    let (upload, input) = program_and_input(&problems, form).await?;
    go_to(&format!("/runs/{}", jobs.try_out(visit.who()?, &name, upload, input)?))
}

pub async fn search(
    visit: Visit,
    problems: State<Arc<SiteProblems>>,
    jobs: State<Arc<BackgroundJobs>>,
    Path(name): Path<String>,
    form: Multipart,
) -> Page {
    let (upload, _) = program_and_input(&problems, form).await?;
    go_to(&format!("/runs/{}", jobs.search(visit.who()?, &name, upload)?))
}

/// Chosen files take the place of what was typed.
async fn program_and_input(problems: &SiteProblems, mut form: Multipart) -> Result<(Upload, String)> {
    let ([mut language, mut source, mut input], mut files) = (<[String; 3]>::default(), Vec::new());
    let broken = |_| Denial::BrokenForm;
    while let Some(field) = form.next_field().await.map_err(broken)? {
        let [key, name] = [field.name(), field.file_name()].map(|own| own.unwrap_or_default().to_owned());
        let content = field.bytes().await.map_err(broken)?;
        match &*key {
            "language" => language = text::from_bytes(&content),
            "source" => source = text::from_bytes(&content),
            "input" => input = text::with_whole_lines(&text::from_bytes(&content)),
            "input-file" if !name.is_empty() => {
                input = encoding::read_from(&content[..], &name, caps::OWNER_INPUT).map_err(Denial::BadInputFile)?;
            }
            "files" if !name.is_empty() => files.push(StoredFile { name, content: content.into() }),
            _ => {}
        }
    }
    let upload = if files.is_empty() {
        Upload::typed(problems, &language, &source)
    } else {
        Upload::of_files(problems, &language, files)
    };
    Ok((upload?, input))
}
