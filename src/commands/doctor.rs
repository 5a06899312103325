use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::Args;

use super::Status;
use super::options::JudgingArgs;
use crate::build::{
    Toolchain, {self},
};
use crate::config::Language;
use crate::host::Host;
use crate::platform::{
    Role, interrupt, {self},
};
use crate::task::blame;
use crate::view::listing::ToolchainCheck;
use crate::{paths, text, view};

#[derive(Args)]
pub struct DoctorArgs {
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

impl DoctorArgs {
    pub fn execute(&self) -> Result<Status> {
        let host = JudgingArgs::default().quiet_host()?;
        let config = &host.config;
        let mut languages: Vec<_> = config
            .languages
            .iter()
            .filter(|language| !language.extensions.is_empty() || language.like.is_some())
            .collect();
        languages.sort_by_key(|language| &language.name);
        let phase = host.begin("Trying each toolchain", Some(languages.len()));
        let checks = host.map(config.compile_limits.memory, &languages, |language| check(&host, language))?;
        drop(phase);

        let workers = host.workers(config.limits.memory);
        if self.json {
            view::json::doctor(&checks, host.sandbox, workers, &host.cache.root)?;
        } else {
            let facts = [
                ("Limits", format!("through {}", platform::MEASURED_THROUGH)),
                (
                    "Stack",
                    platform::stack_ceiling().map_or("up to the memory limit".into(), |most| {
                        format!("at most {most}, by your shell's hard limit")
                    }),
                ),
                (
                    "Workers",
                    format!(
                        "{workers} ({}, {} of memory free)",
                        text::count(platform::cores(), "core"),
                        platform::available_memory()
                    ),
                ),
                ("Cache", format!("{} (up to {})", text::from_os(&host.cache.root), config.cache_size)),
                ("Workspace", text::from_os(&config.root)),
            ];
            view::print(&view::listing::doctor(&checks, host.sandbox, &facts))?;
        }
        Ok(Status::Fine)
    }
}

fn check(host: &Host, language: &Arc<Language>) -> Result<ToolchainCheck> {
    let toolchain = Toolchain::find(host, language);
    let found = toolchain.is_ok();
    let tried = toolchain.and_then(|toolchain| {
        run_sample(host, language)?;
        let path = language.tools().first().map(|&tool| paths::shown(toolchain.tools[tool].as_ref()));
        Ok(format!("{}  {}", path.unwrap_or_default(), text::first_line(&toolchain.version)))
    });
    interrupt::check()?;
    let (works, detail) = (
        tried.is_ok(),
        tried.unwrap_or_else(|error| format!("{error:#}").lines().take(2).collect::<Vec<_>>().join(" ")),
    );
    Ok(ToolchainCheck {
        language: language.name.clone(),
        extensions: language.extensions.clone(),
        found,
        works,
        detail,
    })
}

fn run_sample(host: &Host, language: &Arc<Language>) -> Result<()> {
    let Some(sample) = build::sample(host, language)? else { return Ok(()) };
    let (mut runner, limits) = (host.runner()?, host.config.compile_limits);
    let launch = sample.launch(Role::Solution, &runner.scratch(0)?, limits);
    let ((), finished) = runner.run(launch.into(), None, |_| Ok(()))?;
    blame::jury_success(&finished.outcomes[0], language, limits).map_err(|error| anyhow!("an empty program {error}"))
}
