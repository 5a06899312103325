use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use globset::Glob;

use super::Status;
use super::options::{
    JudgingArgs, {self},
};
use crate::engine::{
    Request, {self},
};
use crate::host::Host;
use crate::model::{Problem, Report, Verdict};
use crate::workflow::explain;
use crate::{files, paths, text, view};

#[derive(Args)]
pub struct RunArgs {
    /// The submission's files, or its folder
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A name, alias, folder or zip [default: from the submission's path, or the tests beside it]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// Run only this subtask, and those that it requires
    #[arg(long, value_name = "NAME")]
    subtask: Vec<String>,
    /// Run only the tests whose names match
    #[arg(long, value_name = "GLOB")]
    test: Vec<String>,
    /// Run only the samples
    #[arg(long)]
    samples: bool,
    /// The language [default: by the extension]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Rerun the smallest failing test on a checked build, to find the line at fault
    #[arg(long)]
    explain: bool,
    /// Judge again each time that the submission is saved
    #[arg(long, conflicts_with = "json")]
    pub watch: bool,
    /// Also write the results as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

impl RunArgs {
    pub fn execute(&self) -> Result<Status> {
        let host = self.judging.host()?;
        let report = self.judge(&host, &self.entry(&host)?)?;
        Ok(Status::of(report.has_judge_error(), report.verdict != Verdict::Ac))
    }

    pub fn entry(&self, host: &Host) -> Result<Request> {
        self.paths.iter().try_for_each(|path| paths::At::at(path.metadata().map(drop), path))?;
        let prepared = self.judging.prepare(host, &options::locate(host, self.problem.as_deref(), &self.paths[0])?)?;
        let mut program = options::program(&prepared.problem, &self.paths)?;
        program.language = self.lang.clone().or(program.language);
        Ok(Request {
            tests: self.chosen_tests(&prepared.problem)?,
            runs_all: self.judging.all,
            ..Request::new(&prepared, program)
        })
    }

    /// Judges an entry and shows the report.
    pub fn judge(&self, host: &Host, entry: &Request) -> Result<Report> {
        let report = engine::judge(host, "Judging", std::slice::from_ref(entry))?.remove(0);
        let explained = if self.explain { explain::explain(host, entry, &report) } else { Ok(None) };
        let explanation = explained.unwrap_or_else(|error| {
            host.warn(format!("cannot explain: {error:#}"));
            None
        });
        if self.judging.json {
            view::json::run(&report, explanation.as_ref(), host.sandbox)?;
        } else if report.verdict != Verdict::Je || report.message.is_empty() {
            view::print(&view::run::report(&report, &self.command(), explanation.as_ref()))?;
        }
        view::judge_errors([&report]);
        if let Some(path) = &self.html {
            files::replace(path, view::html::page(std::slice::from_ref(&report))?.as_bytes())?;
        }
        Ok(report)
    }

    /// The tests that pass every kind of filter that was given.
    fn chosen_tests(&self, problem: &Problem) -> Result<Vec<usize>> {
        let scoring = &problem.scoring;
        let mut in_subtasks = vec![self.subtask.is_empty(); problem.tests.len()];
        for name in &self.subtask {
            let mut subtasks = scoring.subtasks();
            let found = subtasks.find(|(_, group)| group.name == *name || group.name.ends_with(&format!("/{name}")));
            let known = || scoring.subtasks().map(|(_, group)| group.name.as_str()).collect::<Vec<_>>().join(", ");
            let (group, _) =
                found.with_context(|| format!("{} has no subtask `{name}`, only {}", problem.name, known()))?;
            let groups = scoring.required_by(group).into_iter().chain([group]);
            groups.flat_map(|group| scoring.tests_of(group)).for_each(|test| in_subtasks[test] = true);
        }
        let mut globs = Vec::new();
        for pattern in &self.test {
            let glob = Glob::new(pattern)?.compile_matcher();
            let names = || problem.tests.iter().map(|test| test.name.as_str());
            ensure!(
                names().any(|name| glob.is_match(name)),
                "no test of {} matches `{pattern}`{}",
                problem.name,
                text::suggestion(pattern, names())
            );
            globs.push(glob);
        }
        let is_chosen = |&index: &usize| {
            let test = &problem.tests[index];
            in_subtasks[index]
                && (test.is_sample || !self.samples)
                && (globs.is_empty() || globs.iter().any(|glob| glob.is_match(&test.name)))
        };
        let chosen: Vec<usize> = (0..problem.tests.len()).filter(is_chosen).collect();
        ensure!(
            !chosen.is_empty(),
            "{} has no {}",
            problem.name,
            if self.samples { "such samples" } else { "such tests" }
        );
        Ok(chosen)
    }

    /// This command as it could be typed again, less its choice of tests.
    fn command(&self) -> String {
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let typed = |path: &PathBuf| {
            let path = text::from_os(path);
            quoted(&if path.starts_with('-') { format!("./{path}") } else { path })
        };
        let flags = self
            .problem
            .iter()
            .map(|problem| format!("-p {}", typed(problem)))
            .chain(self.lang.iter().map(|lang| format!("--lang {}", quoted(lang))));
        let words: Vec<String> = self.paths.iter().map(typed).chain(flags).chain(self.judging.words()).collect();
        format!("judge run {}", words.join(" "))
    }
}
