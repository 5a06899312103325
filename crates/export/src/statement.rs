//! The statement in each of its languages: as LaTeX for Kattis, and the first also as text for DOMjudge.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_base::{caps, paths, text};
use judge_engine::host::Host;
use judge_model::Problem;
use judge_statement::source::{self, StatementFile};
use judge_statement::write;
use judge_storage::files;

use crate::contents::Contents;
use crate::losses::ExportLoss;

const FOLDER: &str = "problem_statement";

pub fn title(problem: &Problem) -> &str {
    if problem.listing.title.trim().is_empty() { &problem.name } else { &problem.listing.title }
}

pub fn add(host: &Host, problem: &Problem, contents: &mut Contents) -> Result<()> {
    let mut all = source::in_each_language(&problem.root)?;
    // If two files are in one language, the one whose name says so is exported.
    all.sort_by_key(|file| file.language.is_none());
    let (mut added, first) = (0, source::find(&problem.root)?.map(|file| file.path));
    for file in &all {
        let shown = paths::shown(&file.path);
        if paths::extension(&file.path) != "md" {
            host.warn(ExportLoss::StatementForm { file: &shown });
            continue;
        }
        let mut statement = file.read()?.into_document();
        statement.remove_screenshot();
        let text = write::text(&statement);
        let language = language_of(file, &text);
        let name = format!("{FOLDER}/problem.{language}.tex");
        if contents.has(&name) {
            host.warn(ExportLoss::SecondStatement { file: &shown, language });
            continue;
        }
        let converted = write::latex(&statement, title(problem), &format!("{language}-"));
        for picture in &converted.lost_pictures {
            host.warn(ExportLoss::Picture { file: &shown, picture });
        }
        for (link, name) in &converted.pictures {
            let picture = picture(host, problem, &paths::folder_of(&file.path).join(link)).context(shown.clone())?;
            contents.add(&format!("{FOLDER}/{name}"), picture)?;
        }
        contents.add(&name, converted.text)?;
        added += 1;
        let plain = format!("{FOLDER}/problem.txt");
        if first.as_ref() == Some(&file.path) && !contents.has(&plain) {
            contents.add(&plain, text)?;
        }
    }
    ensure!(added > 0, "the package needs a statement; write statement.md");
    Ok(())
}

/// If the file's name gives no language, it is Korean if a tenth of its letters are Hangul, and else English.
fn language_of<'a>(file: &'a StatementFile, text: &str) -> &'a str {
    let count = |is_wanted: fn(char) -> bool| text.matches(is_wanted).count();
    let is_korean = count(text::is_hangul) * 10 > count(char::is_alphabetic);
    file.language.as_deref().unwrap_or(if is_korean { "ko" } else { "en" })
}

fn picture(host: &Host, problem: &Problem, path: &Path) -> Result<Vec<u8>> {
    let path = paths::normalized(path);
    ensure!(path.starts_with(&problem.root), "the picture {} lies outside the problem", text::from_os(&path));
    host.config.check_within(&problem.build_context.bounds, &path)?;
    files::read(&path, caps::ATTACHMENT_SIZE)
}
