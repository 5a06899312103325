//! A program that a search runs many times, through fork servers. A run here only suggests an input, and is no verdict.

mod lines;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use judge_base::sync::locked;
use judge_base::units::Bytes;
use judge_model::{Limits, Problem, Program, TaskKind};
use judge_sandbox::fork_server::ForkServer;
pub use judge_sandbox::fork_server::{CodeSite, ForkEnd, ForkedRun, TracedEdge};
use judge_sandbox::{Role, Runner};

pub use self::lines::SourceLine;
use crate::build::{self, Executable, Tracing};
use crate::host::Host;

/// The keeper counts the server's memory with its child's.
const SERVER_MEMORY: Bytes = Bytes::from_mib(32);

pub struct ServedProgram<'a> {
    host: &'a Host,
    built: Executable,
    role: Role,
    pub limits: Limits,
    may_fork: bool,
    arguments: Vec<String>,
    /// Each thread that runs the program at a time has a server of its own.
    idle: Mutex<Vec<ForkServer>>,
}

impl<'a> ServedProgram<'a> {
    /// `None` if the language has no fork server, or the task is more than reading one input and writing one output.
    pub fn solution(host: &'a Host, problem: &Problem, program: &Program, tracing: Tracing) -> Result<Option<Self>> {
        let task = &problem.task;
        let has_options = problem.tests.iter().any(|test| {
            let options = test.options();
            !options.solution_arguments.is_empty() || !options.files.is_empty()
        });
        let is_plain =
            matches!(task.kind, TaskKind::Batch(_)) && task.named_files() == [None, None] && task.passes <= 1;
        if !is_plain || task.is_output_only || has_options {
            return Ok(None);
        }
        let Some(built) = build::served(host, problem, program, Role::Solution, tracing)? else { return Ok(None) };
        let (limits, may_fork) = (built.language().limits_for(problem), task.allows_processes);
        Self { host, built, role: Role::Solution, limits, may_fork, arguments: Vec::new(), idle: Mutex::default() }
            .if_it_starts()
    }

    /// Each run gives it a seed, which `size` follows.
    pub fn generator(
        host: &'a Host,
        problem: &Problem,
        program: &Program,
        size: &[String],
        limits: Limits,
    ) -> Result<Option<Self>> {
        let Some(built) = build::served(host, problem, program, Role::Jury, Tracing::Off)? else { return Ok(None) };
        let arguments = [&["0".into()], size].concat();
        Self { host, built, role: Role::Jury, limits, may_fork: true, arguments, idle: Mutex::default() }.if_it_starts()
    }

    /// Whatever goes wrong is a failure of the run, which the ordinary build can then explain.
    pub fn run(&self, input: &[u8], seed: Option<u64>, time: Duration) -> ForkedRun {
        let idle = locked(&self.idle).pop();
        let Ok(mut server) = idle.map_or_else(|| self.start(), Ok) else { return ForkedRun::default() };
        let seed = seed.map(|seed| seed.to_string()).unwrap_or_default();
        let run = self.host.beside_others(|| server.run(input, &seed, time));
        if run.is_ok() && server.is_clean() {
            locked(&self.idle).push(server);
        }
        run.unwrap_or_default()
    }

    pub fn source_text(&self) -> &str {
        self.built.source_text()
    }

    pub fn is_native(&self) -> bool {
        self.built.language().is_native()
    }

    fn if_it_starts(self) -> Result<Option<Self>> {
        let started = self.start();
        self.host.cancellation.check()?;
        Ok(started.ok().map(|server| Self { idle: Mutex::new(vec![server]), ..self }))
    }

    fn start(&self) -> Result<ForkServer> {
        ForkServer::start(Runner::new(self.host.sandbox, self.host.cache.work()?)?, |folder| {
            let mut launch = self.built.launch(self.role, folder, self.limits);
            launch.command.extend(self.arguments.iter().map(Into::into));
            launch.limits.memory = self.limits.memory + SERVER_MEMORY;
            launch.may_fork |= self.may_fork;
            launch
        })
    }
}
