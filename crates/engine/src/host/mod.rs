//! What all work needs: settings, the cache, runners, a listener for events, and a way to be cancelled.

mod cancellation;
mod machine;
mod parallel;
mod precompiles;
mod runners;

use std::sync::{Arc, PoisonError};

use anyhow::{Result, bail};
use judge_base::units::Bytes;
use judge_model::{ConfinementGap, Event, Phase, Sandbox};
use judge_storage::cache::{Cache, CacheMark};

pub use self::cancellation::Cancellation;
pub(crate) use self::cancellation::Registration;
pub(crate) use self::machine::Capacity;
use self::machine::Machine;
pub use self::machine::SandboxPolicy;
use self::precompiles::{Listener, PrecompileTracker};
use self::runners::{PooledRunner, RunnerPool};
use crate::config::Config;
use crate::warnings::EngineWarning;

/// A handle that is cheap to clone.
#[derive(Clone)]
pub struct Host {
    // These belong to one session, such as one command or one round of `--watch`.
    pub config: Arc<Config>,
    pub cancellation: Cancellation,
    pub(crate) precompiles: Arc<PrecompileTracker>,
    listener: Listener,

    // These are shared by all sessions.
    pub sandbox: Sandbox,
    pub cache: Arc<Cache>,
    pub machine: Machine,
    pub(crate) runners: Arc<RunnerPool>,
}

impl Host {
    /// `jobs` is the number of workers that the user asked for. The listener must return quickly.
    pub fn new(
        config: Config,
        policy: SandboxPolicy,
        jobs: Option<usize>,
        listener: impl Fn(Event<'_>) + Send + Sync + 'static,
    ) -> Result<Self> {
        judge_sandbox::check_open_files()?;
        let cache = Arc::new(Cache::open(config.cache_size)?);
        let sandbox =
            if policy == SandboxPolicy::Off { judge_sandbox::no_sandbox() } else { judge_sandbox::best_sandbox() };
        let listener: Listener = Arc::new(listener);
        Ok(Self {
            config: Arc::new(config),
            cancellation: Cancellation::default(),
            precompiles: Arc::new(PrecompileTracker::new(cache.clone(), listener.clone())),
            listener,
            sandbox,
            machine: Machine::new(policy, jobs, &cache.root),
            runners: Arc::new(RunnerPool::new(sandbox, cache.clone())),
            cache,
        })
    }

    /// Adds the confinement that students' programs need, so that they learn nothing of the tests. Fails with a
    /// [`ConfinementGap`] if this machine cannot give it.
    pub fn for_untrusted_programs(self) -> Result<Self> {
        if let Some(gap) = self.gap_for_untrusted_programs() {
            bail!(gap);
        }
        let sandbox = Sandbox { hides_sizes: true, ..self.sandbox };
        Ok(Self { sandbox, runners: Arc::new(RunnerPool::new(sandbox, self.cache.clone())), ..self })
    }

    pub(crate) fn gap_for_untrusted_programs(&self) -> Option<ConfinementGap> {
        self.sandbox.gap().or_else(|| (!judge_sandbox::can_hide_sizes()).then_some(ConfinementGap::CannotHideSizes))
    }

    /// A new session on the same machine.
    pub fn session(
        &self,
        config: Config,
        cancellation: Cancellation,
        listener: impl Fn(Event<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.cache.set_bound(config.cache_size);
        Self {
            config: Arc::new(config),
            cancellation,
            precompiles: Arc::new(self.precompiles.next_session()),
            listener: Arc::new(listener),
            ..self.clone()
        }
    }

    /// The same session, for a part of its work that can be cancelled separately.
    pub(crate) fn with_cancellation(&self, cancellation: Cancellation) -> Self {
        Self { cancellation, ..self.clone() }
    }

    /// Fails or warns if the system confines less than the user asked for, or if the shell's limits are low. Call it
    /// before running anybody's code.
    pub fn check_machine(&self) -> Result<()> {
        match (self.sandbox.gap(), self.machine.policy) {
            (Some(gap), SandboxPolicy::Required) => {
                bail!("--sandbox required, but this system cannot confine programs: {gap}")
            }
            (Some(gap), SandboxPolicy::BestAvailable) => self.warn(EngineWarning::NotConfined(gap)),
            _ => {}
        }
        if let Some(limits) = judge_sandbox::tight_limits() {
            self.warn(EngineWarning::LowShellLimits(limits));
        }
        Ok(())
    }

    /// Adds what the machine may have done to cause an error: the cache was deleted since the mark, or the shell's
    /// limits are low.
    pub(crate) fn with_cause(&self, since: CacheMark, error: anyhow::Error) -> anyhow::Error {
        self.cache.check_kept(since, true).err().unwrap_or_else(|| judge_sandbox::with_tight_limits(error))
    }

    pub fn emit(&self, event: Event<'_>) {
        (self.listener)(event);
    }

    /// Takes a type that has its own words, and no string. Most crates keep theirs in `warnings.rs`.
    pub fn warn(&self, warning: impl std::error::Error) {
        self.emit(Event::Warning(&warning.to_string()));
    }

    /// Announces a phase of work, which ends when the result is dropped.
    pub fn begin(&self, phase: Phase<'_>, total: Option<usize>) -> impl Drop + use<'_> {
        struct PhaseGuard<'a>(&'a Host);
        impl Drop for PhaseGuard<'_> {
            fn drop(&mut self) {
                self.0.emit(Event::PhaseEnded);
            }
        }
        self.emit(Event::PhaseStarted { phase, total });
        PhaseGuard(self)
    }

    /// How many workers to use when each may need this much memory.
    pub fn workers(&self, each: Bytes) -> usize {
        let Capacity { workers, memory } = self.machine.capacity;
        let fitting = memory.map_or(u64::MAX, |memory| memory.0 / each.0.max(1));
        (workers as u64).min(fitting).max(1) as usize
    }

    /// A runner whose job is stopped if this work is cancelled.
    pub fn runner(&self) -> Result<PooledRunner<'_>> {
        self.runners.take(&self.cancellation)
    }

    /// Does work that may run alongside other work. It waits while a test is being timed alone.
    pub fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.in_use.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}
