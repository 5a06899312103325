use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use judge_problems::overrides::Overrides;
use judge_problems::warnings::ProblemWarning;
use judge_problems::workspace::Workspace;
use judge_problems::{listing, package, prepare};
use judge_view::terminal;

use super::options::default_host;
use crate::status::Status;

#[derive(Args)]
pub struct ListArgs {
    /// Show these in detail: names, aliases, folders or zips
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

impl ListArgs {
    pub fn execute(&self) -> Result<Status> {
        let host = default_host()?;
        let locations = Workspace::new(&host.config.root).chosen(&self.problems)?;
        let loaded = locations.iter().map(|location| prepare::load(&host, location, &Overrides::default()));
        let readable =
            loaded.filter_map(|package| package.inspect_err(|error| terminal::error(&format!("{error:#}"))).ok());
        let problems: Vec<_> = readable.map(|package| package.problem).collect();
        for (problem, lack) in problems.iter().filter_map(|problem| Some((problem, package::why_incomplete(problem)?)))
        {
            host.warn(ProblemWarning::Noted { problem: &problem.name, note: &lack });
        }
        if self.json {
            listing::list_json(&problems)?;
        } else if !self.problems.is_empty() {
            terminal::print(&problems.iter().map(listing::problem).collect::<Vec<_>>().join("\n"))?;
        } else if locations.is_empty() {
            terminal::remark(
                "There are no problems here; add one with `judge import`, `judge listen`, `judge new NAME` or `judge init --examples`.",
            );
        } else {
            terminal::print(&listing::problems(&problems))?;
        }
        Ok(Status::of(problems.len() < locations.len(), false))
    }
}
