//! `init` and `new`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Status;
use crate::config::Config;
use crate::workspace::scaffold;
use crate::{paths, view};

#[derive(Args)]
pub struct InitArgs {
    /// Add the three bundled problems, with their solutions
    #[arg(long)]
    examples: bool,
}

impl InitArgs {
    pub fn execute(&self) -> Result<Status> {
        let is_changed = scaffold::init(self.examples)?;
        let next = if self.examples {
            "judge run solutions/queen/reference.rs"
        } else {
            "judge listen, judge import FILE or judge new NAME"
        };
        let done =
            if is_changed { "The workspace is ready." } else { "This is a workspace already; nothing was changed." };
        view::say(&format!("{done} Next: {next}")).map(|()| Status::Fine)
    }
}

#[derive(Args)]
pub struct NewArgs {
    /// The name of its folder under problems/
    name: String,
    /// The language of its reference solution
    #[arg(long, value_name = "NAME", default_value = "rust")]
    lang: ReferenceLanguage,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReferenceLanguage {
    Cpp,
    Python,
    Rust,
}

impl NewArgs {
    pub fn execute(&self) -> Result<Status> {
        let skeleton = scaffold::skeleton(match self.lang {
            ReferenceLanguage::Cpp => "cpp",
            ReferenceLanguage::Python => "py",
            ReferenceLanguage::Rust => "rs",
        });
        let folder = scaffold::add_problem(&Config::find()?.root, &self.name, &skeleton)?;
        let (folder, name) = (paths::shown(&folder), shlex::try_quote(&self.name)?);
        view::say(&format!(
            "Created {folder}, which adds two numbers. Make it yours, then: judge generate {name} && judge verify {name}"
        ))
        .map(|()| Status::Fine)
    }
}
