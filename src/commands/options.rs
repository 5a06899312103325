//! The flags that the judging commands share, and what they set up.

use std::num::NonZeroU16;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use crate::config::Config;
use crate::engine::Engine;
use crate::host::Host;
use crate::platform;
use crate::units::{Bytes, Limit, Time};
use crate::view::progress;
use crate::workflow::prepare::LimitOverrides;

#[derive(Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct JudgingArgs {
    /// Print one JSON document and nothing else
    #[arg(long)]
    pub json: bool,
    /// Run also the tests that can change no score
    #[arg(long)]
    pub all: bool,
    /// How many tests to run at once [default: by cores and memory]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// CPU time for each test, such as 2s or 1500ms
    #[arg(long, value_name = "T")]
    time_limit: Option<Limit<Time>>,
    /// Peak memory for each test, such as 256MB
    #[arg(long, value_name = "M")]
    memory_limit: Option<Limit<Bytes>>,
    /// Whether programs must be confined
    #[arg(long, value_name = "MODE", default_value = "auto")]
    sandbox: SandboxMode,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum SandboxMode {
    /// As far as the system allows, with a warning if that is not fully
    #[default]
    Auto,
    /// Fully, or refuse to run
    Required,
    /// Limits only
    Off,
}

impl JudgingArgs {
    pub fn engine(&self) -> Result<Engine> {
        let host = self.quiet_host()?;
        self.check_sandbox(&host)?;
        Ok(Engine::new(host))
    }

    /// For commands that run nobody's code, and so need no warning about the sandbox.
    pub fn quiet_host(&self) -> Result<Host> {
        let sandbox = if self.sandbox == SandboxMode::Off { platform::no_sandbox() } else { platform::best_sandbox() };
        Host::new(Config::find()?, sandbox, self.jobs.map(|jobs| jobs.get().into()), progress::listener())
    }

    /// Refuses, or warns, if the system confines less than `--sandbox` asks for.
    pub fn check_sandbox(&self, host: &Host) -> Result<()> {
        match (host.sandbox.gap(), self.sandbox) {
            (Some(gap), SandboxMode::Required) => {
                bail!("--sandbox required, but this system cannot confine programs: {gap}")
            }
            (Some(gap), SandboxMode::Auto) => {
                host.warn(format!("programs are not fully confined: {gap} (--sandbox off hides this)"))
            }
            _ => {}
        }
        Ok(())
    }

    pub fn overrides(&self) -> LimitOverrides {
        LimitOverrides { time: self.time_limit, memory: self.memory_limit }
    }

    /// The flags that change a verdict, as they could be typed again.
    pub fn words(&self) -> Vec<String> {
        let time = self.time_limit.map(|Limit(time)| format!("--time-limit={}s", time.0.as_secs_f64()));
        let memory =
            self.memory_limit.map(|Limit(memory)| format!("--memory-limit={}MB", memory.0 as f64 / f64::from(1 << 20)));
        time.into_iter()
            .chain(memory)
            .chain((self.sandbox == SandboxMode::Off).then(|| "--sandbox=off".into()))
            .collect()
    }
}
