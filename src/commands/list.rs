use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::options::Judging;
use crate::report;
use crate::workspace::Workspace;

#[derive(Args)]
pub struct List {
    /// Show these in detail: names, aliases, folders or zips
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn execute(&self) -> Result<Status> {
        let judging = Judging::default();
        let host = judging.quiet_host()?;
        let locations = Workspace::new(&host.config.root).chosen(&self.problems)?;
        let loaded = locations
            .iter()
            .map(|location| judging.problem(&host, location).inspect_err(|error| report::error(&format!("{error:#}"))));
        let problems: Vec<_> = loaded.flatten().collect();
        if self.json {
            report::json::list(&problems)?;
        } else if !self.problems.is_empty() {
            report::print(&problems.iter().map(report::listing::problem).collect::<Vec<_>>().join("\n"))?;
        } else if locations.is_empty() {
            report::remark("There are no problems here; add one with `judge new NAME` or `judge init --examples`.");
        } else {
            report::print(&report::listing::problems(&problems))?;
        }
        Ok(Status::of(problems.len() < locations.len(), false))
    }
}
