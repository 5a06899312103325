//! The flags that the judging commands share, and what they set up.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroU16;
use std::path::Path;

use anyhow::Result;
use clap::{Args, ValueEnum};
use judge_base::paths::{self, At};
use judge_base::text;
use judge_base::units::{Bytes, Limit, Time};
use judge_engine::Engine;
use judge_engine::config::Config;
use judge_engine::host::{Host, SandboxPolicy};
use judge_problems::overrides::{CheckOverride, Overrides};
use judge_storage::encoding;
use judge_view::progress;

#[derive(Args)]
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
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct LimitArgs {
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum SandboxMode {
    /// As far as the system allows, with a warning if that is not fully
    Auto,
    /// Fully, or refuse to run
    Required,
    /// Limits only
    Off,
}

impl SandboxMode {
    pub fn policy(self) -> SandboxPolicy {
        match self {
            Self::Auto => SandboxPolicy::BestAvailable,
            Self::Required => SandboxPolicy::Required,
            Self::Off => SandboxPolicy::Off,
        }
    }
}

/// For commands that have none of these flags, since they run nobody's code.
pub fn default_host() -> Result<Host> {
    Host::new(Config::find()?, SandboxPolicy::BestAvailable, None, progress::listener())
}

impl JudgingArgs {
    pub fn host(&self) -> Result<Host> {
        self.limits.host(self.jobs.map(|jobs| jobs.get().into()))
    }

    pub fn engine(&self) -> Result<Engine> {
        let host = self.host()?;
        host.check_machine()?;
        Ok(Engine::new(host))
    }

    pub fn overrides(&self) -> Overrides {
        self.limits.overrides()
    }
}

impl LimitArgs {
    pub fn host(&self, jobs: Option<usize>) -> Result<Host> {
        Host::new(Config::find()?, self.sandbox.policy(), jobs, progress::listener())
    }

    pub fn waives_sandbox(&self) -> bool {
        self.sandbox == SandboxMode::Off
    }

    pub fn requires_sandbox(&self) -> bool {
        self.sandbox == SandboxMode::Required
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            time: self.time_limit.map(|Limit(time)| time.0),
            memory: self.memory_limit.map(|Limit(memory)| memory),
            check: None,
        }
    }

    /// The flags that change a verdict, as they could be typed again.
    pub fn words(&self, Overrides { time, memory, check }: &Overrides) -> Vec<String> {
        let mut words = vec![
            time.map(|time| format!("--time-limit={}s", time.as_secs_f64())),
            memory.map(|memory| format!("--memory-limit={}MB", memory.0 as f64 / f64::from(1 << 20))),
            self.waives_sandbox().then(|| "--sandbox=off".into()),
        ];
        match check {
            Some(CheckOverride::Compare { spacing, tolerance, ignores_case }) => words.extend([
                tolerance.map(|bound| format!("--tolerance={bound:e}")),
                spacing.map(|mode| format!("--compare={}", mode.name())),
                ignores_case.then(|| "--ignore-case".into()),
            ]),
            Some(CheckOverride::Checker(source)) => words.push(Some(format!("--checker {}", typed(source.as_ref())))),
            None => {}
        }
        words.into_iter().flatten().collect()
    }
}

/// A path as it could be typed among flags.
pub fn typed(path: &Path) -> String {
    let path = text::from_os(path);
    text::quoted(&if path.starts_with('-') { format!("./{path}") } else { path })
}

/// What to call a file in messages, and its text. `-` is standard input, and a named pipe is welcome too, as from `<(…)`.
pub fn read_text(path: &Path, cap: Bytes) -> Result<(String, String)> {
    let (name, reader): (String, Box<dyn Read>) = if path == "-" {
        ("standard input".into(), Box::new(std::io::stdin()))
    } else {
        (paths::shown(path), Box::new(File::open(path).at(path)?))
    };
    encoding::read_from(reader, &name, cap).map(|text| (name, text))
}
