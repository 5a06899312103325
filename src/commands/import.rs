//! `import` and `listen`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::Status;
use crate::config::Config;
use crate::import::Imported;
use crate::import::server::Server;
use crate::model::ONLY_SAMPLES;
use crate::workspace::scaffold;
use crate::{import, paths, text, view};

#[derive(Args)]
pub struct ImportArgs {
    /// A saved page, or a JSON file
    file: PathBuf,
    /// The name of its folder under problems/ [default: its number or its title]
    #[arg(long)]
    name: Option<String>,
}

impl ImportArgs {
    pub fn execute(&self) -> Result<Status> {
        let imported = import::read(&self.file)?;
        add(&Config::find()?.root, &self.name.clone().unwrap_or_else(|| imported.name()), &imported)
            .map(|()| Status::Fine)
    }
}

#[derive(Args)]
pub struct ListenArgs {
    /// One of the ports that the extension posts to
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

impl ListenArgs {
    pub fn execute(&self) -> Result<Status> {
        let (root, server) = (Config::find()?.root, Server::bind(self.port)?);
        view::remark(&format!(
            "Listening on {}; click the extension's button on a problem's page. Ctrl-C ends.",
            server.address()?
        ));
        server.serve(|body| {
            let imported =
                body.and_then(|body| import::parse_companion(&body).map_err(|error| (400, format!("{error:#}"))));
            let added = imported.and_then(|imported| {
                add(&root, &imported.name(), &imported).map_err(|error| (409, format!("{error:#}")))
            });
            added.inspect_err(|(_, reason)| view::warn(reason))
        })?;
        Ok(Status::Fine)
    }
}

fn add(root: &Path, name: &str, imported: &Imported) -> Result<()> {
    let folder = scaffold::add_problem(root, name, &imported.files())?;
    view::say(&format!(
        "Created {} ({}) with {}",
        paths::shown(&folder),
        imported.title,
        text::count(imported.samples.len(), "sample")
    ))?;
    imported.warning().iter().for_each(|warning| view::warn(&format!("{name}: {warning}")));
    view::warn(&format!("{name}: {ONLY_SAMPLES}"));
    Ok(())
}
