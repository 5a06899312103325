//! What a contestant may read of a problem: its statements, their pictures, and its samples.

use anyhow::{Result, ensure};
use judge_base::{caps, paths};
use judge_engine::task::package::Package;
use judge_model::Problem;
use judge_problems::show;
use judge_problems::show::reading::SampleText;
use judge_statement::source::{self, StatementBody, StatementFile};
use judge_storage::files;

use super::{Denial, SiteProblems, Visitor};

pub enum Attachment {
    /// Its media type, and its content.
    File(&'static str, Vec<u8>),
    /// The place of another of the problem's statements.
    Statement(usize),
}

pub struct ProblemReading {
    pub problem: Problem,
    /// The language of each statement.
    pub languages: Vec<Option<String>>,
    /// The statement that was asked for. If it cannot be read, the rest of the page is still shown.
    pub statement: Option<Result<StatementBody>>,
    pub samples: Vec<SampleText>,
}

impl SiteProblems {
    /// `place` is that of a statement among the problem's.
    pub fn reading(&self, who: &Visitor, name: &str, place: usize) -> Result<ProblemReading> {
        let (mut package, statements) = self.with_statements(who, name)?;
        // Notes may name hidden tests, and a witness's name tells where to find a solution.
        package.problem.notes.retain(|_| who.is_owner());
        package.problem.grounds.witnesses.retain(|_| who.is_owner());
        Ok(ProblemReading {
            statement: statements.get(place).map(|file| self.body_of(who, &package.problem, file)),
            languages: statements.into_iter().map(|file| file.language).collect(),
            samples: show::samples(&package.problem, caps::TYPED_INPUT)?,
            problem: package.problem,
        })
    }

    /// A statement's PDF, or a file that it shows or links to. Its folder may hold the tests too, so nothing else is given out.
    pub fn attachment(&self, who: &Visitor, name: &str, place: usize, file: &str) -> Result<Attachment> {
        let (package, statements) = self.with_statements(who, name)?;
        let statement = statements.get(place).ok_or(Denial::Missing("file"))?;
        let folder = paths::folder_of(&statement.path).canonicalize()?;
        let path = folder.join(file).canonicalize().ok().filter(|real| real.starts_with(&folder) && real.is_file());
        let path = path.filter(|_| paths::stays_inside(file.as_ref())).ok_or(Denial::Missing("file"))?;
        let offered = match self.body_of(who, &package.problem, statement)? {
            StatementBody::Document(document) => document.files(),
            StatementBody::Pdf(path) => vec![paths::name(&path).into()],
            StatementBody::Plain(_) => Vec::new(),
        };
        ensure!(offered.contains(&paths::normalized(file.as_ref())), Denial::Missing("file"));
        let translation = statements.iter().position(|own| own.path.canonicalize().is_ok_and(|own| own == path));
        if let Some(other) = translation.filter(|&other| other != place) {
            return Ok(Attachment::Statement(other));
        }
        let other_type = if paths::extension(&path) == "pdf" { "application/pdf" } else { "application/octet-stream" };
        Ok(Attachment::File(
            source::picture_type(&path).unwrap_or(other_type),
            files::read(&path, caps::ATTACHMENT_SIZE)?,
        ))
    }

    fn with_statements(&self, who: &Visitor, name: &str) -> Result<(Package, Vec<StatementFile>)> {
        let package = self.package(who, name)?;
        source::in_each_language(&package.problem.root).map(|statements| (package, statements))
    }

    fn body_of(&self, who: &Visitor, problem: &Problem, file: &StatementFile) -> Result<StatementBody> {
        self.engine.host.config.check_within(&problem.build_context.bounds, &file.path)?;
        let mut body = file.read()?;
        if let StatementBody::Document(document) = &mut body
            && !who.is_owner()
        {
            document.remove_screenshot();
        }
        Ok(body)
    }
}
