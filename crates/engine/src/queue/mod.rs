//! The one door through which solutions are judged.
//!
//! ```text
//! Request ─→ Engine::submit ─→ events, to the host's listener ─→ Ticket::wait gives the Report
//! ```
//!
//! `schedule` decides what a free worker does next, `tally` keeps one request's results, `pool` has
//! the threads, and `judging` does the steps themselves.

mod judging;
mod own_witnesses;
mod pool;
mod request;
mod schedule;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, mpsc};

use anyhow::{Result, ensure};
use judge_base::sync::locked;
use judge_model::{Event, Phase, Report, Test, TestResult};
use judge_sandbox::interrupt::Interrupted;

use self::judging::Judging;
use self::pool::Pool;
pub use self::request::{Request, Submission};
use self::tally::Tally;
use crate::build::Executable;
use crate::config::Config;
use crate::host::{Cancellation, Host, Registration};
use crate::task::{ExecutionOptions, PreparedProblem};

/// Takes requests at any time and from any thread. Dropping its last handle cancels what is left.
pub struct Engine {
    pub host: Host,
    pool: Arc<Pool<Judging>>,
}

/// A submitted request. Dropping it takes the request out of the queue, or kills what it is running.
pub struct Ticket {
    cancellation: Cancellation,
    outcome: Mutex<mpsc::Receiver<Report>>,
    _leaves_queue_when_cancelled: Registration,
}

impl Engine {
    pub fn new(host: Host) -> Self {
        let runners = host.runners.clone();
        Self { pool: Arc::new(Pool::new(host.machine.capacity, move || runners.warm_up())), host }
    }

    /// Another handle on the same workers, whose requests have their own settings, cancellation and listener.
    pub fn session(
        &self,
        config: Config,
        cancellation: Cancellation,
        listener: impl Fn(Event<'_>) + Send + Sync + 'static,
    ) -> Self {
        Self { host: self.host.session(config, cancellation, listener), pool: self.pool.clone() }
    }

    /// Queues a request, and returns at once.
    pub fn submit(&self, mut request: Request) -> Ticket {
        // In an output-only task each file is separate work, and cheap to check, so none is skipped.
        request.runs_all |= request.problem.problem.task.is_output_only;
        let mut tally =
            Tally::new(request.problem.problem.clone(), std::mem::take(&mut request.tests), request.runs_all);
        tally.keeps_evidence = request.options.keeps_evidence;
        let (id, cancellation) = (self.pool.next_id(), self.host.cancellation.child());
        let (sender, outcome) = mpsc::channel();
        let judging = Judging::new(id, self.host.with_cancellation(cancellation.clone()), request, sender);
        let registration = self.pool.add(id, judging, tally, &cancellation);
        Ticket { cancellation, outcome: Mutex::new(outcome), _leaves_queue_when_cancelled: registration }
    }

    /// Judges the requests, and returns a report for each. The only error is cancellation: any other failure is a
    /// report's verdict.
    pub fn judge_all(&self, phase: Phase<'_>, requests: Vec<Request>) -> Result<Vec<Report>, Interrupted> {
        let _phase = self.host.begin(phase, Some(requests.iter().map(|request| request.tests.len()).sum()));
        let tickets: Vec<Ticket> = requests.into_iter().map(|request| self.submit(request)).collect();
        tickets.iter().map(Ticket::wait).collect()
    }

    /// Judges a built solution on one test. Here a judge error is an error, and not a verdict.
    pub fn judge_one(
        &self,
        problem: &PreparedProblem,
        solution: &Arc<Executable>,
        test: &Test,
        options: ExecutionOptions,
    ) -> Result<TestResult> {
        let mut report = self.submit(Request::single_test(problem, solution, test, options)).wait()?;
        let result = report.tests.remove(0).result.unwrap_or_default();
        ensure!(!report.has_judge_error(), report.error.unwrap_or(result.message));
        Ok(result)
    }
}

impl Ticket {
    /// Waits for the report, which is given once. Fails if the request is cancelled.
    pub fn wait(&self) -> Result<Report, Interrupted> {
        locked(&self.outcome).recv().map_err(|_| Interrupted)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}
