use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::options::JudgingArgs;
use crate::model::Verification;
use crate::view;
use crate::workflow::{prepare, verify};
use crate::workspace::Workspace;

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
        let engine = self.judging.engine()?;
        let mut all: Vec<Verification> = Vec::new();
        for location in Workspace::new(&engine.host.config.root).at_least_one(&self.problems)? {
            let verified = prepare::open(&engine, &location, self.judging.overrides())
                .and_then(|prepared| verify::verify(&engine, &prepared, self.judging.all));
            engine.host.cancellation.check()?;
            if let Some(verification) = verified.as_ref().ok().filter(|_| !self.judging.json) {
                let gap = if all.is_empty() { "" } else { "\n" };
                view::print(&format!("{gap}{}", view::findings::verification(verification)))?;
            }
            let verification = verified.unwrap_or_else(|error| verify::broken(&location, &error));
            verification
                .errors
                .iter()
                .chain(&view::judge_errors(&verification.solutions))
                .for_each(|error| view::error(error));
            all.push(verification);
        }
        if self.judging.json {
            view::json::verify(&all)?;
        }
        Ok(Status::of(all.iter().any(Verification::has_errors), all.iter().any(Verification::has_mismatch)))
    }
}
