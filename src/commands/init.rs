//! `init` and `new`.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use include_dir::{Dir, include_dir};

use super::Status;
use crate::config::{self, Config};
use crate::files::{self, At};
use crate::{import, report};

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SOLUTIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/solutions");
static SKELETON: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/skeleton");

#[derive(Args)]
pub struct Init {
    /// Add the three bundled problems, with their solutions
    #[arg(long)]
    examples: bool,
}

impl Init {
    pub fn execute(&self) -> Result<Status> {
        let mut content = vec![(config::FILE.into(), include_bytes!("../../judge.toml").to_vec())];
        for (folder, examples) in [("problems", &PROBLEMS), ("solutions", &SOLUTIONS)] {
            std::fs::create_dir_all(folder).at(folder.as_ref())?;
            // A problem of the user's that has an example's name must not be mixed with it.
            let is_free =
                |path: &Path| path.iter().next().is_some_and(|name| !Path::new("problems").join(name).exists());
            let placed = import::embedded(examples).into_iter().filter(|(path, _)| self.examples && is_free(path));
            content.extend(placed.map(|(path, bytes)| (Path::new(folder).join(path), bytes)));
        }
        content.retain(|(path, _)| path.symlink_metadata().is_err());
        content.iter().try_for_each(|(path, bytes)| files::write(path, bytes))?;

        let next = if self.examples { "judge run solutions/queen/reference.rs" } else { "judge new NAME" };
        let done = if content.is_empty() {
            "This is a workspace already; nothing was changed."
        } else {
            "The workspace is ready."
        };
        report::say(&format!("{done} Next: {next}")).map(|()| Status::Fine)
    }
}

#[derive(Args)]
pub struct New {
    /// The name of its folder under problems/
    name: String,
}

impl New {
    pub fn execute(&self) -> Result<Status> {
        let folder = import::add_problem(&Config::find()?.root, &self.name, &import::embedded(&SKELETON))?;
        let (folder, name) = (files::shown(&folder), shlex::try_quote(&self.name)?);
        report::say(&format!(
            "Created {folder}, which adds two numbers. Make it yours, then: judge regen {name} && judge verify {name}"
        ))
        .map(|()| Status::Fine)
    }
}
