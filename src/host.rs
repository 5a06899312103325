//! What all the work of one command shares: settings, the cache, keepers, and a listener for events.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

use anyhow::Result;

use crate::cache::{Cache, CacheKey};
use crate::config::Config;
use crate::model::Sandbox;
use crate::platform::{
    Runner, interrupt, {self},
};
use crate::units::Bytes;

/// What the user may want to see while work goes on.
pub enum Event {
    /// A stretch of work begins, with this many steps if that is known.
    Began(String, Option<usize>),
    Advanced(usize),
    /// What is being worked on just now.
    Status(String),
    Ended,
    Warning(String),
}

pub struct Host {
    pub config: Config,
    pub sandbox: Sandbox,
    /// What the user asked for with `-j`.
    pub jobs: Option<usize>,
    /// Held for reading by all measured work and all compiling, and for writing to run alone.
    pub quiet: RwLock<()>,
    /// For each header worth precompiling, how many builds have gone without it.
    pub header_misses: Mutex<HashMap<CacheKey, usize>>,
    // Declared before the cache, whose work folder holds the runners' scratch folders.
    idle_runners: Mutex<Vec<Runner>>,
    pub cache: Cache,
    listener: Box<dyn Fn(Event) + Send + Sync>,
}

impl Host {
    pub fn new(
        config: Config,
        sandbox: Sandbox,
        jobs: Option<usize>,
        listener: Box<dyn Fn(Event) + Send + Sync>,
    ) -> Result<Self> {
        let cache = Cache::open(config.cache_size)?;
        Ok(Self {
            config,
            sandbox,
            jobs,
            quiet: RwLock::default(),
            header_misses: Mutex::default(),
            idle_runners: Mutex::default(),
            cache,
            listener,
        })
    }

    pub fn emit(&self, event: Event) {
        (self.listener)(event);
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.emit(Event::Warning(message.into()));
    }

    /// Announces a stretch of work, which ends when the result is dropped.
    pub fn begin(&self, what: impl Into<String>, steps: Option<usize>) -> impl Drop {
        struct PhaseGuard<'a>(&'a Host);
        impl Drop for PhaseGuard<'_> {
            fn drop(&mut self) {
                self.0.emit(Event::Ended);
            }
        }
        self.emit(Event::Began(what.into(), steps));
        PhaseGuard(self)
    }

    /// How many workers to use when each may need this much memory.
    pub fn workers(&self, memory: Bytes) -> usize {
        self.jobs.unwrap_or_else(|| {
            let fitting = platform::available_memory().0 / memory.0.max(1);
            platform::cores().min(fitting as usize).max(1)
        })
    }

    pub fn runner(&self) -> Result<PooledRunner<'_>> {
        let idle = locked(&self.idle_runners).pop();
        let runner = idle.map_or_else(|| Runner::new(self.sandbox, &self.cache.work), Ok)?;
        Ok(PooledRunner { host: self, runner: Some(runner) })
    }

    /// Does `work` for 0, 1, 2 and on in parallel, until it finds something or fails. The outcome
    /// is that of the lowest such number, as if they had run one after another.
    pub fn search<T: Send>(
        &self,
        workers: usize,
        count: usize,
        work: impl Fn(usize) -> Result<Option<T>> + Sync,
    ) -> Result<Option<T>> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let found = Mutex::new(Vec::new());
        in_parallel(workers.min(count), || {
            loop {
                let index = next.fetch_add(1, Ordering::SeqCst);
                if index >= end.load(Ordering::SeqCst) {
                    return;
                }
                let outcome = interrupt::check().map_err(Into::into).and_then(|()| work(index));
                if let Some(outcome) = outcome.transpose() {
                    end.fetch_min(index, Ordering::SeqCst);
                    locked(&found).push((index, outcome));
                }
            }
        });
        let first = locked(&found).drain(..).min_by_key(|(index, _)| *index);
        first.map(|(_, outcome)| outcome).transpose()
    }

    /// Maps items in parallel, keeping their order. Stops at the first error.
    pub fn map<I: Sync, T: Send>(
        &self,
        memory: Bytes,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let done = Mutex::new(Vec::new());
        let workers = if items.len() > 1 { self.workers(memory) } else { 1 };
        self.search::<()>(workers, items.len(), |index| {
            let value = work(&items[index])?;
            locked(&done).push((index, value));
            self.emit(Event::Advanced(1));
            Ok(None)
        })?;
        let mut done = std::mem::take(&mut *locked(&done));
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, value)| value).collect())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // Told all at once, the keepers leave side by side.
        locked(&self.idle_runners).iter().for_each(|runner| runner.abort_handle().abort());
    }
}

/// A runner that goes back to the host when dropped.
pub struct PooledRunner<'a> {
    host: &'a Host,
    runner: Option<Runner>,
}

impl Deref for PooledRunner<'_> {
    type Target = Runner;

    fn deref(&self) -> &Runner {
        self.runner.as_ref().expect("taken only when dropped")
    }
}

impl DerefMut for PooledRunner<'_> {
    fn deref_mut(&mut self) -> &mut Runner {
        self.runner.as_mut().expect("taken only when dropped")
    }
}

impl Drop for PooledRunner<'_> {
    fn drop(&mut self) {
        let usable = self.runner.take().filter(Runner::is_usable);
        locked(&self.host.idle_runners).extend(usable);
    }
}

/// Runs `work` on this many threads, the caller's among them.
pub fn in_parallel(threads: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // With fewer threads the work only takes longer.
            let _ = std::thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// A panic elsewhere ends the judge when its thread is joined; it need not cause a second one here.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
