use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::options::{
    JudgingArgs, {self},
};
use crate::platform::interrupt;
use crate::workflow::verify::{Verification, verify};
use crate::{paths, view};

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
        let host = self.judging.host()?;
        let mut all: Vec<Verification> = Vec::new();
        for location in options::locate_all(&host, &self.problems)? {
            let verified =
                self.judging.prepare(&host, &location).and_then(|prepared| verify(&host, &prepared, self.judging.all));
            interrupt::check()?;
            if let Some(verification) = verified.as_ref().ok().filter(|_| !self.judging.json) {
                view::print(&format!(
                    "{}{}",
                    if all.is_empty() { "" } else { "\n" },
                    view::setting::verification(verification)
                ))?;
            }
            // One broken problem should not hide the state of the others.
            let broken = |error: anyhow::Error| Verification {
                problem: paths::name(&location.path),
                errors: vec![format!("{error:#}")],
                ..Verification::default()
            };
            let verification = verified.unwrap_or_else(broken);
            verification.errors.iter().for_each(|error| view::error(error));
            view::judge_errors(verification.solutions.iter().map(|(solution, _)| solution));
            all.push(verification);
        }

        if self.judging.json {
            view::json::verify(&all, host.sandbox)?;
        }
        Ok(Status::of(all.iter().any(Verification::has_errors), all.iter().any(Verification::has_mismatch)))
    }
}
