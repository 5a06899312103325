use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use judge_testing::verify::outcome::Verification;
use judge_testing::verify::{self, VerifyOptions, view};
use judge_view::{summary, terminal};

use super::options::JudgingArgs;
use crate::status::Status;

#[derive(Args)]
pub struct VerifyArgs {
    /// Names, aliases, folders or zips [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl VerifyArgs {
    pub fn execute(&self) -> Result<Status> {
        let options =
            VerifyOptions { problems: &self.problems, runs_all: self.judging.all, overrides: self.judging.overrides() };
        let mut gap = "";
        let all = verify::verify_all(&self.judging.engine()?, &options, |verification| {
            if !self.judging.json && !verification.is_broken {
                terminal::print(&format!("{gap}{}", view::terminal(verification)))?;
            }
            gap = "\n";
            verification
                .errors
                .iter()
                .chain(&summary::judge_errors(&verification.solutions))
                .for_each(|error| terminal::error(error));
            Ok(())
        })?;
        if self.judging.json {
            view::json(&all)?;
        } else {
            terminal::print(&view::agreement(&all))?;
        }
        Ok(Status::of(all.iter().any(Verification::has_errors), all.iter().any(Verification::has_mismatch)))
    }
}
