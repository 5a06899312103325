//! The flags that the judging commands share, and what they set up.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};

use crate::config::{
    Config, {self},
};
use crate::host::Host;
use crate::model::{Problem, Program};
use crate::paths::At;
use crate::platform::{self};
use crate::task::PreparedProblem;
use crate::units::{Bytes, Limit, Time};
use crate::view::progress;
use crate::workspace::{Location, Workspace, submissions};
use crate::{package, workflow};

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
    pub fn host(&self) -> Result<Host> {
        let host = self.quiet_host()?;
        match (host.sandbox.gap(), self.sandbox) {
            (Some(gap), SandboxMode::Required) => {
                bail!("--sandbox required, but this system cannot confine programs: {gap}")
            }
            (Some(gap), SandboxMode::Auto) => {
                host.warn(format!("programs are not fully confined: {gap} (--sandbox off hides this)"))
            }
            _ => {}
        }
        Ok(host)
    }

    /// For commands that run nobody's code.
    pub fn quiet_host(&self) -> Result<Host> {
        let sandbox = if self.sandbox == SandboxMode::Off { platform::no_sandbox() } else { platform::best_sandbox() };
        Host::new(Config::find()?, sandbox, self.jobs.map(|jobs| jobs.get().into()), progress::listener())
    }

    /// Loads a problem, with the limits that the flags give.
    pub fn problem(&self, host: &Host, location: &Location) -> Result<Problem> {
        let _phase = host.begin("Loading", None);
        let mut problem = package::load(&host.config, &host.cache, &location.path, location.search)?;
        problem.limits = config::overridden(problem.limits, self.time_limit, self.memory_limit, None);
        problem.time_rule.take_if(|_| self.time_limit.is_some());
        Ok(problem)
    }

    /// Loads a problem and makes it ready to judge.
    pub fn prepare(&self, host: &Host, location: &Location) -> Result<PreparedProblem> {
        let problem = self.problem(host, location)?;
        problem.notes.iter().for_each(|note| host.warn(format!("{}: {note}", problem.name)));
        if let Some(ceiling) = platform::stack_ceiling().filter(|&ceiling| ceiling < problem.limits.memory) {
            host.warn(format!(
                "your shell's hard limit (ulimit -Hs) keeps the stack to {ceiling}, so deep recursion may crash"
            ));
        }
        let _phase = host.begin(format!("Preparing {}", problem.name), None);
        workflow::prepare(host, problem)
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

/// The problem that `-p` names, or else the one that a submission is for.
pub fn locate(host: &Host, problem: Option<&Path>, submission: &Path) -> Result<Location> {
    let workspace = Workspace::new(&host.config.root);
    problem.map_or_else(|| workspace.infer(submission), |problem| workspace.resolve(problem))
}

/// The problems that are named, or else all that there are.
pub fn locate_all(host: &Host, names: &[PathBuf]) -> Result<Vec<Location>> {
    let locations = Workspace::new(&host.config.root).chosen(names)?;
    ensure!(
        !locations.is_empty(),
        "there are no problems here; add one with `judge new NAME` or `judge init --examples`"
    );
    Ok(locations)
}

/// The program in some files. One of the problem's own solutions is built as the problem says.
pub fn program(problem: &Problem, paths: &[PathBuf]) -> Result<Program> {
    paths.iter().try_for_each(|path| path.metadata().map(drop).at(path))?;
    let own = submissions::own_solutions(problem, &paths[0])
        .into_iter()
        .find(|own| paths.len() == 1 && own.path().file_name() == paths[0].file_name());
    Ok(own.unwrap_or_else(|| Program { paths: paths.to_vec(), ..Program::default() }))
}
