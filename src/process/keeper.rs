//! The keeper process: runs one job after another until the judge hangs up or dies.
//!
//! A child's peak memory includes that of the process it was forked from, so programs are started
//! from here, where little has been allocated, and never from the judge.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use rustix::process::{Resource, Rlimit};

use super::job::{Reply, Request};
use super::machine::Protection;
use super::spawn::Spawner;
use super::{supervise, wire};

/// The first argument with which the judge starts itself as a keeper.
pub const ARGUMENT: &str = "--keeper";

pub(super) struct Keeper {
    pub protection: Protection,
    pub spawner: Spawner,
    /// Carries requests, and reads as ended when the judge is gone.
    pub judge: UnixStream,
    /// Readable while the judge is interrupted.
    pub alarm: OwnedFd,
    /// Readable after a child has ended.
    pub child_ended: UnixStream,
}

pub fn main() -> ExitCode {
    match serve() {
        Err(error) if !is_hang_up(&error) => {
            eprintln!("error: cannot keep programs under control: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_hang_up(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), UnexpectedEof | BrokenPipe | ConnectionReset)
}

fn serve() -> io::Result<()> {
    let mut keeper = Keeper::new()?;
    loop {
        let (Request::Run(job), fds) = wire::receive(&keeper.judge)? else { continue };
        let stdio = fds.try_into().map_err(|_| io::Error::other("a job came without its descriptors"))?;
        let reply: Reply = match supervise::run(&mut keeper, &job, stdio) {
            Err(error) if is_hang_up(&error) => return Err(error),
            result => result.map_err(|error| error.to_string()),
        };
        wire::send(&keeper.judge, &reply, &[])?;
    }
}

impl Keeper {
    fn new() -> io::Result<Self> {
        close_inherited_descriptors();
        // Away from the terminal: its signals are for the judge, and programs must not reach it.
        rustix::process::setsid()?;
        rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;

        let judge = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let alarm = io::stdout().as_fd().try_clone_to_owned()?;
        let (child_ended, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;

        let (protection, _) = wire::receive(&judge)?;
        Ok(Self { protection, spawner: Spawner::new(protection)?, judge, alarm, child_ended })
    }
}

/// Whatever the user's shell left open would otherwise be open in every program.
fn close_inherited_descriptors() {
    #[cfg(target_os = "linux")]
    // SAFETY: the process has just started, so nothing in it owns a descriptor above 2.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } == 0 {
        return;
    }
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: as above; the listing's own descriptor is closed already and fails harmlessly.
        unsafe { libc::close(fd) };
    }
}
