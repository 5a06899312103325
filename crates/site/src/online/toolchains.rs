//! Which languages the site's machine can run.

use std::collections::HashMap;
use std::sync::OnceLock;

use judge_engine::build::Toolchain;
use judge_engine::config::{Config, Language};
use judge_engine::host::Host;

/// To ask a tool takes longer than to make a page, so each is asked once.
pub struct SiteToolchains {
    /// By the language's name.
    is_broken: HashMap<String, OnceLock<bool>>,
}

impl SiteToolchains {
    pub fn new(config: &Config) -> Self {
        Self { is_broken: config.languages.iter().map(|own| (own.name.clone(), OnceLock::new())).collect() }
    }

    pub fn offers(&self, host: &Host, language: &Language) -> bool {
        Toolchain::is_installed(&host.config.root, language)
            && !self.is_broken[&language.name].get_or_init(|| Toolchain::is_broken(host, language))
    }

    /// This asks no tool, since a submission that waits might come too late.
    pub fn takes(&self, host: &Host, language: &Language) -> bool {
        Toolchain::is_installed(&host.config.root, language) && self.is_broken[&language.name].get() != Some(&true)
    }
}
