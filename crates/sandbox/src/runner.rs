//! The judge's handle on one keeper.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use judge_base::paths::At;
use judge_base::units::Bytes;
use judge_model::Sandbox;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::job::{Job, JobResult, KeeperRequest, Reply, StopReason};
use crate::scratch::{self, Scratch};
use crate::{fs, interrupt, keeper, os, shortage, wire};

/// How long a program runs before the judge starts to read its output.
const HEAD_START: Timespec = Timespec { tv_sec: 0, tv_nsec: 4_000_000 };

pub struct Runner {
    pub sandbox: Sandbox,
    keeper: Child,
    connection: Arc<KeeperSocket>,
    parent: PathBuf,
    scratches: Vec<Option<Scratch>>,
}

struct KeeperSocket {
    socket: UnixStream,
    is_closed: AtomicBool,
}

/// Stops a runner's job from another thread. The runner cannot be used again.
#[derive(Clone)]
pub struct AbortHandle(Arc<KeeperSocket>);

impl AbortHandle {
    pub fn abort(&self) {
        self.0.is_closed.store(true, Ordering::SeqCst);
        let _ = self.0.socket.shutdown(Shutdown::Write);
    }
}

impl Runner {
    /// Starts a keeper. Scratch folders will be made in `parent`.
    pub fn new(sandbox: Sandbox, parent: &Path) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(os::own_executable()?);
        command.arg0("judge").arg(keeper::ARGUMENT).env_clear();
        let keeper = command.stdin(OwnedFd::from(theirs)).stdout(interrupt::listener()?).spawn();
        let keeper = keeper.context("cannot start a keeper process")?;
        wire::send(&socket, &(sandbox, sandbox.hides_sizes), &[])?;
        let connection = Arc::new(KeeperSocket { socket, is_closed: AtomicBool::new(false) });
        Ok(Self { sandbox, keeper, connection, parent: parent.to_owned(), scratches: Vec::new() })
    }

    pub fn abort_handle(&self) -> AbortHandle {
        AbortHandle(self.connection.clone())
    }

    /// False once it has been aborted, or its keeper has died.
    pub fn is_usable(&mut self) -> bool {
        !self.connection.is_closed.load(Ordering::SeqCst) && matches!(self.keeper.try_wait(), Ok(None))
    }

    /// An empty folder, which lasts until the same slot is asked for again.
    pub fn scratch(&mut self, slot: usize) -> Result<PathBuf> {
        if self.scratches.len() <= slot {
            self.scratches.resize_with(slot + 1, || None);
        }
        let scratch = match self.scratches[slot].take().filter(Scratch::is_untouched) {
            Some(scratch) => scratch,
            None => Scratch::new(&self.parent).at(&self.parent)?,
        };
        Ok(self.scratches[slot].insert(scratch).path.clone())
    }

    pub(crate) fn is_untouched(&self, slot: usize) -> bool {
        self.scratches[slot].as_ref().is_some_and(Scratch::is_untouched)
    }

    /// Starts a job that talks through a socket, and that lasts until this runner is dropped.
    pub(crate) fn start(&self, job: Job, socket: BorrowedFd<'_>) -> Result<()> {
        interrupt::check()?;
        wire::send(&self.connection.socket, &KeeperRequest::Run(job), &[socket; 2]).context("lost the keeper process")
    }

    /// Runs a job, while `consume` reads as much as it likes of the first program's output.
    pub fn run<T>(
        &mut self,
        job: Job,
        input: Option<File>,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(T, JobResult)> {
        self.run_with_stderr(job, input, None, consume)
    }

    /// The same, but the first program's standard error may go to a pipe. Its outcome then holds none of it.
    pub fn run_with_stderr<T>(
        &mut self,
        job: Job,
        input: Option<File>,
        stderr: Option<PipeWriter>,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(T, JobResult)> {
        interrupt::check()?;
        let input = input.map_or_else(|| File::open(fs::NULL_DEVICE), Ok)?;
        let (pipe, writer) = io::pipe()?;
        let mut output = LimitedOutput { pipe, length: 0, limit: job.launches[0].limits.output.0, reads: 0 };
        let folders: Vec<_> =
            job.launches.iter().map(|launch| (PathBuf::from(&launch.folder), launch.limits)).collect();

        let socket = &self.connection.socket;
        let exchange = || {
            let fds =
                Vec::from_iter([input.as_fd(), writer.as_fd()].into_iter().chain(stderr.as_ref().map(AsFd::as_fd)));
            wire::send(socket, &KeeperRequest::Run(job), &fds)?;
            drop((writer, stderr));
            // A quick program's output fits in the pipe, and waking once for all of it is cheaper.
            let _ = poll(&mut [PollFd::new(socket, PollFlags::IN)], Some(&HEAD_START));
            let consumed = consume(&mut output);
            io::copy(&mut output, &mut io::sink())?;
            if output.is_over() {
                wire::send(socket, &KeeperRequest::StopOutput, &[])?;
            }
            io::Result::Ok((consumed, wire::receive::<Reply>(socket)?.0))
        };
        let exchanged = exchange().inspect_err(|_| self.abort_handle().abort());
        interrupt::check()?;
        let (consumed, reply) = exchanged.context("lost the keeper process")?;
        let mut finished = reply.map_err(|message| anyhow!(message))?;

        finished.outcomes[0].output = Bytes(output.length);
        finished.outcomes[0].unread = Bytes(rustix::io::ioctl_fionread(&input).unwrap_or(0));
        if output.is_over() {
            finished.outcomes[0].stop.get_or_insert(StopReason::Output);
        }
        for (outcome, (folder, limits)) in finished.outcomes.iter_mut().zip(folders) {
            let is_untouched = |scratch: &Scratch| scratch.path == folder && scratch.is_untouched();
            let has_written = !self.scratches.iter().flatten().any(is_untouched);
            shortage::check(outcome, &limits, &folder, has_written)?;
            if has_written && scratch::is_over(&folder, limits.disk) {
                outcome.stop.get_or_insert(StopReason::Disk);
            }
        }
        Ok((consumed.context("cannot take in a program's output")?, finished))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.abort_handle().abort();
        let _ = self.keeper.wait();
    }
}

/// A program's output, which ends once it passes its limit.
struct LimitedOutput {
    pipe: PipeReader,
    length: u64,
    limit: u64,
    reads: u64,
}

impl LimitedOutput {
    fn is_over(&self) -> bool {
        self.length > self.limit
    }
}

impl Read for LimitedOutput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_over() {
            return Ok(0);
        }
        let length = self.pipe.read(buffer)?;
        self.length += length as u64;
        self.reads += 1;
        if self.reads == 4 {
            os::widen_pipe(&self.pipe);
        }
        // Waking a reader costs the writer CPU time. So let a program that flushes after each line get ahead.
        if self.reads > 4 && (1..buffer.len().min(8192)).contains(&length) {
            std::thread::sleep(Duration::from_micros(200));
        }
        Ok(length)
    }
}
