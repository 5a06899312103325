//! The flags that write reports to files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use crate::model::Report;
use crate::{files, view};

#[derive(Args)]
pub struct ExportArgs {
    /// Also write the scores for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write the results as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ExportArgs {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.csv.iter().chain(&self.html).map(PathBuf::as_path)
    }

    pub fn write(&self, reports: &[Report]) -> Result<()> {
        if let Some(path) = &self.csv {
            files::replace(path, &view::csv::table(reports)?)?;
        }
        if let Some(path) = &self.html {
            files::replace(path, view::html::page(reports)?.as_bytes())?;
        }
        Ok(())
    }
}
