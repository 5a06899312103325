use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::Status;
use super::options::{
    JudgingArgs, {self},
};
use crate::view;
use crate::workflow::regen;

#[derive(Args)]
pub struct RegenArgs {
    /// Names, aliases or folders [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Write nothing; exit with 1 if anything would change
    #[arg(long)]
    check: bool,
    /// Make the expected outputs with this solution, in place of the reference
    #[arg(long, value_name = "FILE")]
    with: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl RegenArgs {
    pub fn execute(&self) -> Result<Status> {
        let host = self.judging.host()?;
        // One solution is for one problem, and must not answer them all.
        let locations = match &self.with {
            Some(solution) if self.problems.is_empty() => vec![options::locate(&host, None, solution)?],
            _ => options::locate_all(&host, &self.problems)?,
        };
        let mut all = Vec::new();
        for location in &locations {
            let problem = self.judging.problem(&host, location)?;
            let is_implied = self.problems.is_empty() && locations.len() > 1;
            let has_no_recipe = problem.reference.is_none() && problem.missing.is_empty() && problem.recipes.is_empty();
            if is_implied && (problem.tests_folder.is_none() || has_no_recipe) {
                host.warn(format!("{}: there is nothing to regenerate it from", problem.name));
                continue;
            }
            let with = self.with.clone().map(|path| options::program(&problem, &[path])).transpose()?;
            all.push(regen::regenerate(&host, problem, with.as_ref())?);
        }

        if !self.check {
            if let Some(disputed) = all.iter().flat_map(|regenerated| &regenerated.disputed).next() {
                bail!("{disputed}\nA sample's answer is never rewritten; nothing was changed.");
            }
            regen::commit(&all)?;
        }
        if self.judging.json {
            view::json::regen(&all, !self.check)?;
        } else {
            all.iter()
                .try_for_each(|regenerated| view::print(&view::setting::regenerated(regenerated, !self.check)))?;
        }
        let is_stale =
            all.iter().any(|regenerated| !regenerated.changes.is_empty() || !regenerated.disputed.is_empty());
        Ok(Status::of(false, self.check && is_stale))
    }
}
