//! Which languages the site's machine can run.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_base::sync::locked;
use judge_engine::build::Toolchain;
use judge_engine::config::Language;
use judge_engine::host::Host;

/// A tool that did not work may have been mended, or may only have met a busy machine.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(60);

/// To ask a tool takes longer than to make a page, so the answers are remembered.
#[derive(Default)]
pub struct WorkingToolchains {
    /// By the language's name: whether it worked, and when.
    answers: Mutex<HashMap<String, (bool, Instant)>>,
}

impl WorkingToolchains {
    pub fn has(&self, host: &Host, language: &Language) -> bool {
        if !Toolchain::is_installed(&host.config.root, language) {
            return false;
        }
        let mut answers = locked(&self.answers);
        answers.retain(|_, (works, asked)| *works || asked.elapsed() < ASK_AGAIN_AFTER);
        answers.entry(language.name.clone()).or_insert_with(|| (Toolchain::works(host, language), Instant::now())).0
    }
}
