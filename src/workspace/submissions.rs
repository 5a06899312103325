//! What `grade` is to judge: the submissions in some paths, each with its problem and its student.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Location, Workspace, by_tests};
use crate::files::{self, At};

pub struct Submission {
    pub path: PathBuf,
    /// Or why it has none.
    pub problem: Result<Location, String>,
    pub student: Option<String>,
}

impl Workspace<'_> {
    /// A lone folder holds submissions. Among several paths, only one called after a problem does.
    pub fn submissions(&self, paths: &[PathBuf], problem: Option<&Location>) -> Result<Vec<Submission>> {
        let mut found = Vec::new();
        for path in paths {
            path.symlink_metadata().at(path)?;
            let name = files::name(&files::normalized(&std::path::absolute(path)?));
            let is_within_problem = self.called(&files::name(files::folder_of(path)))?.is_some();
            if path.is_dir() && !is_within_problem && (paths.len() == 1 || self.called(&name)?.is_some()) {
                let shared = problem.cloned().map_or_else(|| self.by_folder(path), |problem| Ok(Some(problem)))?;
                files::children(path)?.iter().try_for_each(|child| self.add(&mut found, child, shared.as_ref()))?;
            } else {
                let own = problem
                    .cloned()
                    .map_or_else(|| self.by_folder(files::folder_of(path)), |problem| Ok(Some(problem)))?;
                self.add(&mut found, path, own.as_ref())?;
            }
        }
        Ok(found)
    }

    /// Adds a file or a folder: a submission, a problem's submissions, or a student's.
    fn add(&self, found: &mut Vec<Submission>, path: &Path, problem: Option<&Location>) -> Result<()> {
        let submission = |path: &Path, problem: Result<Location, String>, student: Option<String>| Submission {
            path: path.into(),
            problem,
            student,
        };
        let named = |path: &Path| self.by_name(path).map_err(|error| error.to_string()).transpose();
        // A folder that cannot be read gets its row, and its error, when it is built.
        let inside = files::children(path).unwrap_or_default();
        let is_students = inside.iter().any(|child| named(child).is_some());

        if let Some(own) = self.called(&files::name(path))?.filter(|_| path.is_dir()) {
            let is_wanted =
                problem.is_none_or(|wanted| wanted.path.canonicalize().ok() == own.path.canonicalize().ok());
            found.extend(inside.iter().filter(|_| is_wanted).map(|child| submission(child, Ok(own.clone()), None)));
        } else if let Some(problem) = problem {
            // From a student's folder with several problems, only this one's file.
            let is_for_it = |child: &&PathBuf| named(child) == Some(Ok(problem.clone()));
            let has_others = inside.iter().any(|child| named(child).is_some() && !is_for_it(&child));
            let own = inside.iter().find(is_for_it).filter(|_| has_others);
            found.push(submission(own.map_or(path, PathBuf::as_path), Ok(problem.clone()), None));
        } else if let Some(problem) = named(path).or_else(|| by_tests(path).filter(|_| !is_students).map(Ok)) {
            found.push(submission(path, problem, None));
        } else {
            let unnamed = || Err("its name is that of no problem".to_owned());
            let student = path.is_dir().then(|| files::name(path));
            let own = if inside.is_empty() { vec![path.to_owned()] } else { inside };
            found.extend(
                own.iter().map(|child| submission(child, named(child).unwrap_or_else(unnamed), student.clone())),
            );
        }
        Ok(())
    }
}
