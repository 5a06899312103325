//! What a contestant may read of a problem: its statements, their pictures, and its samples.

use std::path::Path;

use anyhow::Result;
use percent_encoding::percent_decode_str;

use super::{Denial, OnlineJudge, Visitor};
use crate::model::{Problem, SampleText};
use crate::package::Package;
use crate::package::statement::{self, StatementFile};
use crate::workflow::show;
use crate::{caps, encoding, files, paths, text};

pub struct ProblemReading {
    pub problem: Problem,
    /// That of each statement.
    pub languages: Vec<Option<String>>,
    /// The one that was asked for. A problem can be solved even if that cannot be read.
    pub statement: Option<Result<StatementBody>>,
    pub samples: Vec<SampleText>,
}

pub enum StatementBody {
    Markdown(String),
    Html(String),
    Tex(String),
    Plain(String),
    /// The name of its file.
    Pdf(String),
}

impl OnlineJudge {
    /// `place` is that of a statement among the problem's.
    pub fn reading(&self, who: &Visitor, name: &str, place: usize) -> Result<ProblemReading> {
        let (mut package, statements) = self.with_statements(who, name)?;
        // They may name hidden tests.
        package.problem.notes.retain(|_| who.is_owner());
        Ok(ProblemReading {
            statement: statements.get(place).map(|file| self.body_of(&package.problem, file)),
            languages: statements.into_iter().map(|file| file.language).collect(),
            samples: show::samples(&package.problem, start_of)?,
            problem: package.problem,
        })
    }

    /// The media type and the content of a statement's PDF, or of a picture that it mentions.
    /// A statement's folder may hold the tests too, so nothing else there is given out.
    pub fn attachment(&self, who: &Visitor, name: &str, place: usize, file: &str) -> Result<(&'static str, Vec<u8>)> {
        let (package, statements) = self.with_statements(who, name)?;
        let statement = statements.get(place).ok_or(Denial::Missing("file"))?;
        let folder = paths::folder_of(&statement.path);
        let path = folder.join(file);
        let kind = match self.body_of(&package.problem, statement)? {
            StatementBody::Pdf(own) => (own == file).then_some("application/pdf"),
            StatementBody::Markdown(text) | StatementBody::Html(text) | StatementBody::Tex(text) => {
                let is_mentioned = mentions(&text::from_bytes(&Vec::from_iter(percent_decode_str(&text))), file);
                let folder = folder.canonicalize()?;
                let is_inside = paths::stays_inside(file.as_ref())
                    && path.canonicalize().is_ok_and(|real| real.starts_with(folder));
                statement::picture_type(&path).filter(|_| is_mentioned && is_inside)
            }
            StatementBody::Plain(_) => None,
        };
        Ok((kind.ok_or(Denial::Missing("file"))?, files::read(&path, caps::ATTACHMENT_SIZE)?))
    }

    fn with_statements(&self, who: &Visitor, name: &str) -> Result<(Package, Vec<StatementFile>)> {
        let package = self.package(who, name)?;
        statement::in_each_language(&package.problem.root).map(|statements| (package, statements))
    }

    fn body_of(&self, problem: &Problem, file: &StatementFile) -> Result<StatementBody> {
        let path = &file.path;
        self.engine.host.config.check_within(&problem.build_context.bounds, path)?;
        let text = || encoding::read_from(files::open(path)?, &paths::shown(path), caps::STATEMENT_SIZE);
        Ok(match &*paths::extension(path) {
            "md" => StatementBody::Markdown(file.filled_in(text()?)?),
            "html" => StatementBody::Html(text()?),
            "tex" => StatementBody::Tex(text()?),
            "pdf" => StatementBody::Pdf(paths::name(path)),
            _ => StatementBody::Plain(text()?),
        })
    }
}

/// As a whole name: `fig11.png` is no mention of `1.png`.
fn mentions(text: &str, file: &str) -> bool {
    let starts_name = |before: &str| before.trim_end_matches("./").ends_with(['(', '<', '{', '"', '\'', '=', ' ']);
    text.match_indices(file).any(|(start, _)| starts_name(&text[..start]))
}

fn start_of(path: &Path) -> Result<String> {
    let most = caps::TYPED_INPUT;
    let start = text::from_bytes(&files::head(encoding::decoded(files::open(path)?), most.0)?);
    Ok(if files::size(path) > most.0 { format!("{start}\n… cut after {most}") } else { start })
}
