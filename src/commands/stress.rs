use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use judge_base::paths;
use judge_base::units::Time;
use judge_testing::stress::outcome::StressOutcome;
use judge_testing::stress::{self, StressOptions, view};
use judge_view::terminal;

use super::checking::CheckingArgs;
use super::options::JudgingArgs;
use crate::status::Status;

#[derive(Args)]
pub struct StressArgs {
    /// The solution: its files, or its folder
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// A name, alias, folder or zip [default: from the solution's path]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// A program that prints an input for the seed in its first argument [default: the problem's, or its format]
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
    /// How many inputs to try [default: as many as fit in 10 s, and at least 1000 within a minute]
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
    #[command(flatten)]
    checking: CheckingArgs,
}

impl StressArgs {
    pub fn execute(&self) -> Result<Status> {
        let sizes: Option<_> = self.sizes.iter().map(|size| shlex::split(size)).collect();
        let options = StressOptions {
            paths: &self.paths,
            problem: self.problem.as_deref(),
            generator: self.generator.as_deref(),
            against: self.against.as_deref(),
            sizes: sizes.context("--sizes: a quote is not closed")?,
            first_seed: self.seed,
            runs: self.runs.map(Into::into),
            search_time: self.duration.map(|time| time.0),
            shrink_time: self.shrink_time.0,
            saves: self.save,
            overrides: self.checking.add_to(self.judging.overrides()),
        };
        let outcome = stress::stress(&self.judging.engine()?, &options)?;
        let status = match &outcome {
            StressOutcome::Passed { .. } => Status::Fine,
            StressOutcome::Failed(_) => Status::Mismatch,
            StressOutcome::Broken { seed, error, input_file } => {
                let seed = seed.map(|seed| format!("seed {seed}: ")).unwrap_or_default();
                terminal::error(&format!("{seed}{error}\nInput file: {}", paths::shown(input_file)));
                Status::Broken
            }
        };
        if self.judging.json {
            view::json(&outcome)?;
        } else {
            terminal::print(&view::terminal(&outcome))?;
        }
        Ok(status)
    }
}
