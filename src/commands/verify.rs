use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::options::{
    Judging, {self},
};
use crate::platform::interrupt;
use crate::setter::verify::{Verification, verify};
use crate::{paths, report};

#[derive(Args)]
pub struct Verify {
    /// Names, aliases, folders or zips [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

impl Verify {
    pub fn execute(&self) -> Result<Status> {
        let host = self.judging.host()?;
        let mut all: Vec<Verification> = Vec::new();
        for location in options::locate_all(&host, &self.problems)? {
            let verified =
                self.judging.stage(&host, &location).and_then(|stage| verify(&host, &stage, self.judging.all));
            interrupt::check()?;
            if let Some(verification) = verified.as_ref().ok().filter(|_| !self.judging.json) {
                report::print(&format!(
                    "{}{}",
                    if all.is_empty() { "" } else { "\n" },
                    report::setter::verification(verification)
                ))?;
            }
            // One broken problem should not hide the state of the others.
            let broken = |error: anyhow::Error| Verification {
                problem: paths::name(&location.path),
                errors: vec![format!("{error:#}")],
                ..Verification::default()
            };
            let verification = verified.unwrap_or_else(broken);
            verification.errors.iter().for_each(|error| report::error(error));
            report::judge_errors(verification.solutions.iter().map(|(solution, _)| solution));
            all.push(verification);
        }

        if self.judging.json {
            report::json::verify(&all, host.sandbox)?;
        }
        Ok(Status::of(all.iter().any(Verification::has_errors), all.iter().any(Verification::has_mismatch)))
    }
}
