use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use judge_testing::generate::{GenerateOptions, generate_all, view};
use judge_view::terminal;

use super::options::JudgingArgs;
use crate::status::Status;

#[derive(Args)]
pub struct GenerateArgs {
    /// Names, aliases or folders [default: the problem of --with, or each that has no setter's tests]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Add a solution that is known to be right, beside those that the tests already rest on
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Withdraw a solution, a generator, a validator or a checker for good, by the name that reports give it
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Only write the inferred input.format, to be checked before any test is made
    #[arg(long, conflicts_with_all = ["with", "without"])]
    format_only: bool,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl GenerateArgs {
    pub fn execute(&self) -> Result<Status> {
        let options = GenerateOptions {
            problems: &self.problems,
            with: &self.with,
            without: &self.without,
            makes_tests: !self.format_only,
            overrides: self.judging.overrides(),
        };
        let all = generate_all(&self.judging.engine()?, &options, |made| {
            if let Some(error) = &made.error {
                terminal::error(&if made.error_has_name {
                    error.clone()
                } else {
                    format!("{}: {error}", made.problem)
                });
            }
            if self.judging.json { Ok(()) } else { terminal::print(&view::terminal(made)) }
        })?;
        if self.judging.json {
            view::json(&all)?;
        }
        Ok(Status::of(all.iter().any(|made| made.error.is_some()), false))
    }
}
