use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::Status;
use super::options::JudgingArgs;
use crate::engine::{
    Request, {self},
};
use crate::host::Host;
use crate::model::{Imports, Problem, Scoring, Verdict};
use crate::task::PreparedProblem;
use crate::workspace::{Location, Workspace};
use crate::{files, paths, text, view};

#[derive(Args)]
pub struct GradeArgs {
    /// Submissions, or a folder of them [default: solutions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A name, alias, folder or zip [default: from each submission's path]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// Also write the scores for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write the results as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl GradeArgs {
    pub fn execute(&self) -> Result<Status> {
        let host = self.judging.host()?;
        let mut entries = self.entries(&host)?;
        ensure!(!entries.is_empty(), "there are no submissions to grade");
        entries.iter_mut().for_each(|entry| entry.runs_all = self.judging.all);
        let reports =
            engine::judge(&host, &format!("Grading {}, tests", text::count(entries.len(), "submission")), &entries)?;

        if self.judging.json {
            view::json::grade(&reports, host.sandbox)?;
        } else {
            view::print(&view::grade::tables(&reports))?;
        }
        view::judge_errors(&reports);
        if let Some(path) = &self.csv {
            files::replace(path, &view::csv::table(&reports)?)?;
        }
        if let Some(path) = &self.html {
            files::replace(path, view::html::page(&reports)?.as_bytes())?;
        }
        Ok(Status::of(reports.iter().any(|report| report.has_judge_error()), false))
    }

    fn entries(&self, host: &Host) -> Result<Vec<Request>> {
        let workspace = Workspace::new(&host.config.root);
        let chosen = self.problem.as_deref().map(|problem| workspace.resolve(problem)).transpose()?;
        let mut prepared_problems: Vec<(Location, PreparedProblem)> = Vec::new();
        let mut prepared_at = |location: &Location| -> Result<PreparedProblem> {
            if let Some((_, prepared)) = prepared_problems.iter().find(|(known, _)| known.is_same(location)) {
                return Ok(prepared.clone());
            }
            let prepared = self.judging.prepare(host, location)?;
            prepared_problems.push((location.clone(), prepared.clone()));
            Ok(prepared)
        };
        let mut paths = self.paths.clone();
        if paths.is_empty() {
            let prepared = chosen.as_ref().map(&mut prepared_at).transpose()?;
            let folder = workspace.solutions().join(prepared.as_ref().map_or("", |prepared| &prepared.problem.name));
            match prepared {
                _ if folder.is_dir() => paths.push(folder),
                Some(prepared) => {
                    return Ok(prepared
                        .problem
                        .solutions
                        .iter()
                        .map(|own| Request::new(&prepared, own.program.clone()))
                        .collect());
                }
                None => bail!("there is no {} to grade; name the submissions' folder", paths::shown(&folder)),
            }
        }

        let submissions = workspace.submissions(&paths, chosen.as_ref())?;
        let is_lost = chosen.is_none() && submissions.iter().all(|submission| submission.problem.is_err());
        if is_lost && let Some(first) = submissions.first() {
            bail!("cannot tell which problem {} is for; pass -p PROBLEM", paths::shown(&first.path));
        }
        let nowhere =
            PreparedProblem::new(host, Problem { scoring: Scoring::sum_of(Vec::new()), ..Problem::default() })?;
        let mut entries = Vec::new();
        for submission in submissions.into_iter().filter(|submission| !self.is_own_output(&submission.path)) {
            let prepared = submission
                .problem
                .as_ref()
                .ok()
                .or(chosen.as_ref())
                .map(&mut prepared_at)
                .transpose()?
                .unwrap_or_else(|| nowhere.clone());
            for program in submission.programs(&prepared.problem) {
                let mut entry = Request { student: submission.student.clone(), ..Request::new(&prepared, program) };
                // What is wrong with one of the problem's own solutions is the problem's fault.
                if entry.program.imports != Imports::Package {
                    (entry.defect, entry.if_unusable) = (submission.defect(&host.config), Verdict::Ce);
                }
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    /// An earlier run's table may lie among the submissions.
    fn is_own_output(&self, path: &std::path::Path) -> bool {
        [&self.csv, &self.html].into_iter().flatten().any(|output| {
            output.canonicalize().is_ok_and(|output| path.canonicalize().is_ok_and(|path| path == output))
        })
    }
}
