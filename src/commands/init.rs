//! `init` and `new`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use judge_base::{paths, text};
use judge_engine::build::Toolchain;
use judge_engine::config::Config;
use judge_problems::workspace::scaffold;
use judge_view::terminal;

use crate::bundled;
use crate::status::Status;

#[derive(Args)]
pub struct InitArgs {
    /// Add the three bundled problems, with their solutions
    #[arg(long)]
    examples: bool,
}

impl InitArgs {
    pub fn execute(&self) -> Result<Status> {
        let is_changed = bundled::init(self.examples)?;
        let next = match ReferenceLanguage::installed(ReferenceLanguage::FOR_PROBLEMS) {
            _ if !self.examples => "judge listen, judge import FILE or judge new NAME",
            ReferenceLanguage::Rust => "judge run solutions/queen/reference.rs",
            ReferenceLanguage::Cpp => "judge run solutions/queen/example.cpp",
            ReferenceLanguage::Python => "judge run solutions/pipe/example.py",
        };
        let done =
            if is_changed { "The workspace is ready." } else { "This is a workspace already; nothing was changed." };
        terminal::say(&format!("{done} Next: {next}")).map(|()| Status::Fine)
    }
}

#[derive(Args)]
pub struct NewArgs {
    /// The name of its folder under problems/
    name: String,
    /// The language of its programs [default: the first of rust, cpp and python that is installed; python comes first for a checker alone]
    #[arg(long, value_name = "NAME")]
    lang: Option<ReferenceLanguage>,
    /// Also write a checker to start from. If the problem exists, add only that
    #[arg(long)]
    checker: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReferenceLanguage {
    Cpp,
    Python,
    Rust,
}

impl ReferenceLanguage {
    const FOR_PROBLEMS: [Self; 3] = [Self::Rust, Self::Cpp, Self::Python];
    const FOR_CHECKERS: [Self; 3] = [Self::Python, Self::Cpp, Self::Rust];

    /// The first choice that is installed. A judge that came as a wheel may be on a machine without Rust.
    fn installed(choices: [Self; 3]) -> Self {
        let Ok(config) = Config::find() else { return choices[0] };
        let is_installed =
            |choice: &Self| config.language(choice.name()).is_ok_and(|own| Toolchain::is_installed(&config.root, own));
        choices.into_iter().find(is_installed).unwrap_or(choices[0])
    }

    fn name(self) -> &'static str {
        match self {
            Self::Cpp => "cpp",
            Self::Python => "python",
            Self::Rust => "rust",
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Cpp => "cpp",
            Self::Python => "py",
            Self::Rust => "rs",
        }
    }
}

impl NewArgs {
    pub fn execute(&self) -> Result<Status> {
        let root = Config::find()?.root;
        let extension = |choices| self.lang.unwrap_or_else(|| ReferenceLanguage::installed(choices)).extension();
        let existing = if self.checker { scaffold::existing_problem(&root, &self.name)? } else { None };
        let done = if let Some(folder) = existing {
            let (file, source) = bundled::unfinished_checker(extension(ReferenceLanguage::FOR_CHECKERS));
            let file = paths::shown(&scaffold::add_checker(&folder, &file, &source)?);
            format!(
                "Added {file}. Finish its function `check`: until then, an output that differs from the answer gets no verdict."
            )
        } else {
            let skeleton = bundled::skeleton(extension(ReferenceLanguage::FOR_PROBLEMS), self.checker);
            let folder = scaffold::add_problem(&root, &self.name, &skeleton)?;
            let (folder, name) = (paths::shown(&folder), text::quoted(&self.name));
            format!(
                "Created {folder}, which adds two numbers. Make it yours, then: judge generate {name} && judge verify {name}"
            )
        };
        terminal::say(&done).map(|()| Status::Fine)
    }
}
