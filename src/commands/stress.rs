use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Status;
use super::options::{
    JudgingArgs, {self},
};
use crate::model::{Generator, Problem};
use crate::package::Search;
use crate::task::PreparedProblem;
use crate::units::Time;
use crate::workflow::stress::{
    Conclusion, StressOptions, {self},
};
use crate::workspace::Location;
use crate::{paths, view};

const USUAL_RUNS: usize = 1000;
const USUAL_TIME: std::time::Duration = std::time::Duration::from_secs(60);

#[derive(Args)]
pub struct StressArgs {
    /// The solution: its files, or its folder
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// A name, alias, folder or zip [default: from the solution's path]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// A program that prints an input for the seed in its first argument [default: the problem's]
    #[arg(long = "gen", value_name = "FILE")]
    generator: Option<PathBuf>,
    /// What to give that program after the seed, smallest inputs first, such as 3,10,100
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "generator")]
    sizes: Vec<String>,
    /// The solution to trust [default: the problem's reference]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many inputs to try [default: 1000, within a minute]
    #[arg(long, value_name = "N")]
    runs: Option<std::num::NonZeroUsize>,
    /// How long to look for a failing input, such as 5min
    #[arg(long, value_name = "T")]
    duration: Option<Time>,
    /// How long to shrink it
    #[arg(long, value_name = "T", default_value = "20s")]
    shrink_time: Time,
    /// Add the failing input to the problem's tests
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl StressArgs {
    pub fn execute(&self) -> Result<Status> {
        let host = self.judging.host()?;
        // With a generator and a reference in hand, no problem is needed.
        let is_self_contained = self.problem.is_none() && self.generator.is_some() && self.against.is_some();
        let beside = || Location { path: paths::folder_of(&self.paths[0]).into(), search: Search::UsualPlaces };
        let location = options::locate(&host, self.problem.as_deref(), &self.paths[0])
            .or_else(|error| is_self_contained.then(beside).ok_or(error))?;
        let problem = self.judging.problem(&host, &location)?;
        ensure!(!self.save || problem.tests_folder.is_some(), "--save cannot write into a {} package", problem.format);
        let prepared = if problem.time_rule.is_some() {
            self.judging.prepare(&host, &location)?
        } else {
            PreparedProblem::new(&host, problem)?
        };

        let problem = &prepared.problem;
        let conclusion = stress::stress(&host, &prepared, &self.plan(problem)?)?;
        let (status, input, saved_as) = match &conclusion {
            Conclusion::Passed { .. } => (Status::Fine, None, None),
            Conclusion::Broken { seed, error, candidate } => {
                let input = candidate.keep(&host)?;
                view::error(&format!("seed {seed}: {error:#}\nInput file: {}", paths::shown(&input)));
                (Status::Broken, Some(input), None)
            }
            Conclusion::Failed { smallest, .. } => (
                Status::Mismatch,
                Some(smallest.keep(&host)?),
                self.save.then(|| smallest.add_to(problem)).transpose()?,
            ),
        };
        if saved_as.is_some() && problem.scoring.subtasks().any(|(_, group)| group.name != "all") {
            host.warn("the new test scores nothing until a subtask lists it");
        }
        if self.judging.json {
            view::json::stress(&conclusion, input.as_deref(), saved_as.as_deref())?;
        } else {
            view::print(&view::setting::stress(&conclusion, input.as_deref(), saved_as.as_deref()))?;
        }
        Ok(status)
    }

    fn plan(&self, problem: &Problem) -> Result<StressOptions> {
        let program = |path: &PathBuf| options::program(problem, std::slice::from_ref(path));
        let mut generators = problem.generators.clone();
        // A generator with sizes is meant for this; those of other formats take arguments of their own.
        if generators.iter().any(|generator| !generator.sizes.is_empty()) {
            generators.retain(|generator| !generator.sizes.is_empty());
        }
        if let Some(path) = &self.generator {
            let known = problem
                .generators
                .iter()
                .find(|known| path.canonicalize().is_ok_and(|path| path == *known.program.path()));
            let mut generator = known.cloned().unwrap_or(Generator { program: program(path)?, sizes: Vec::new() });
            if !self.sizes.is_empty() {
                generator.sizes = self
                    .sizes
                    .iter()
                    .map(|size| shlex::split(size))
                    .collect::<Option<_>>()
                    .context("--sizes: a quote is not closed")?;
            }
            generators = vec![generator];
        }
        Ok(StressOptions {
            solution: options::program(problem, &self.paths)?,
            reference: self.against.as_ref().map(program).transpose()?.or(problem.reference.clone()),
            generators,
            first_seed: self.seed,
            runs: self.runs.map_or(if self.duration.is_some() { usize::MAX } else { USUAL_RUNS }, Into::into),
            search_time: self
                .duration
                .map(|time| time.0)
                .or(self.runs.is_none().then_some(USUAL_TIME))
                .unwrap_or(std::time::Duration::MAX),
            shrink_time: self.shrink_time.0,
        })
    }
}
