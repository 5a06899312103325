//! The judge's handle on one keeper.

use std::fs::File;
use std::io::{
    PipeReader, Read, {self},
};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::job::{Finished, Job, Reply, Request, Stop};
use super::machine::{
    Protection, {self},
};
use super::scratch::{
    Scratch, {self},
};
use super::{interrupt, keeper, wire};
use crate::paths;
use crate::paths::At;
use crate::units::Bytes;

const HEAD_START: Timespec = Timespec { tv_sec: 0, tv_nsec: 4_000_000 };

pub struct Runner {
    keeper: Child,
    line: Arc<Line>,
    parent: PathBuf,
    scratches: Vec<Option<Scratch>>,
}

struct Line {
    socket: UnixStream,
    is_cut: AtomicBool,
}

/// Ends a runner's work from another thread, and the runner with it.
#[derive(Clone)]
pub struct Abort(Arc<Line>);

impl Abort {
    pub fn now(&self) {
        self.0.is_cut.store(true, Ordering::SeqCst);
        let _ = self.0.socket.shutdown(Shutdown::Write);
    }
}

impl Runner {
    /// Starts a keeper. Scratch folders will be made in `parent`.
    pub fn new(protection: Protection, parent: &Path) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        // Unlike the binary's path, this link still works after an upgrade has replaced the file.
        let program = if protection.portable { std::env::current_exe()? } else { "/proc/self/exe".into() };
        let mut command = Command::new(program);
        command.arg0("judge").arg(keeper::ARGUMENT).env_clear().env("PATH", "/usr/bin:/bin");
        let keeper = command.stdin(OwnedFd::from(theirs)).stdout(interrupt::listener()?).spawn();
        let keeper = keeper.context("cannot start a keeper process")?;
        wire::send(&socket, &protection, &[])?;
        let line = Arc::new(Line { socket, is_cut: AtomicBool::new(false) });
        Ok(Self { keeper, line, parent: parent.to_owned(), scratches: Vec::new() })
    }

    pub fn abort_handle(&self) -> Abort {
        Abort(self.line.clone())
    }

    pub fn is_usable(&self) -> bool {
        !self.line.is_cut.load(Ordering::SeqCst)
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

    /// Runs a job, while `consume` reads as much as it likes of the first program's output.
    pub fn run<T>(
        &mut self,
        job: Job,
        input: Option<File>,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(T, Finished)> {
        interrupt::check()?;
        let input = input.map_or_else(|| File::open("/dev/null"), Ok)?;
        let (pipe, writer) = io::pipe()?;
        let mut output = Output { pipe, length: 0, bound: job.launches[0].bounds.output.0, reads: 0 };
        let folders: Vec<_> =
            job.launches.iter().map(|launch| (PathBuf::from(&launch.folder), launch.bounds.disk)).collect();

        let socket = &self.line.socket;
        let converse = || {
            wire::send(socket, &Request::Run(job), &[input.as_fd(), writer.as_fd()])?;
            drop(writer);
            // A quick program's output fits in the pipe, and waking once for all of it is cheaper.
            let _ = poll(&mut [PollFd::new(socket, PollFlags::IN)], Some(&HEAD_START));
            let consumed = consume(&mut output);
            io::copy(&mut output, &mut io::sink())?;
            if output.is_over() {
                wire::send(socket, &Request::StopOutput, &[])?;
            }
            io::Result::Ok((consumed, wire::receive::<Reply>(socket)?.0))
        };
        let conversation = converse().inspect_err(|_| self.abort_handle().now());
        interrupt::check()?;
        let (consumed, reply) = conversation.context("lost the keeper process")?;
        let mut finished = reply.map_err(|message| anyhow!(message))?;

        finished.outcomes[0].output = Bytes(output.length);
        if output.is_over() {
            finished.outcomes[0].stop.get_or_insert(Stop::Output);
        }
        for (outcome, (folder, bound)) in finished.outcomes.iter_mut().zip(folders) {
            let is_untouched = |scratch: &Scratch| scratch.path == folder && scratch.is_untouched();
            if !self.scratches.iter().flatten().any(is_untouched) {
                ensure!(
                    !machine::is_short_of_space(&folder, 1 << 20),
                    "{}: the disk is full",
                    paths::shown(&self.parent)
                );
                if scratch::is_over(&folder, bound) {
                    outcome.stop.get_or_insert(Stop::Disk);
                }
            }
        }
        Ok((consumed.context("cannot take in a program's output")?, finished))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.abort_handle().now();
        let _ = self.keeper.wait();
    }
}

/// A program's output, which ends once it passes its bound.
struct Output {
    pipe: PipeReader,
    length: u64,
    bound: u64,
    reads: u64,
}

impl Output {
    fn is_over(&self) -> bool {
        self.length > self.bound
    }
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_over() {
            return Ok(0);
        }
        let length = self.pipe.read(buffer)?;
        self.length += length as u64;
        self.reads += 1;
        if self.reads == 4 {
            machine::widen(&self.pipe);
        }
        // Waking a reader costs the writer CPU time: let one that flushes each line get ahead.
        if self.reads > 4 && (1..buffer.len().min(8192)).contains(&length) {
            std::thread::sleep(Duration::from_micros(200));
        }
        Ok(length)
    }
}
