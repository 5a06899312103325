//! Starting, killing and reaping one program, with everything that it starts in turn.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::job::{Bounds, Ending, Launch};
use super::keeper::Keeper;
use super::sample;
use crate::units::Bytes;

/// What the kernel says of a process that has ended.
pub struct Reaped {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory: Bytes,
}

/// Starts a program as the leader of a new process group.
pub fn spawn(keeper: &mut Keeper, launch: &Launch, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Pid> {
    let (program, arguments) = launch.command.split_first().ok_or(io::Error::other("an empty command"))?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&launch.folder).process_group(0);
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    command.env_clear().env("HOME", &launch.folder).env("TMPDIR", &launch.folder);
    command.envs(launch.env.iter().map(|(name, value)| (name, value)));

    let (bounds, portable) = (launch.bounds, keeper.protection.portable);
    let mut confine = keeper.confiner.prepare(launch)?;
    let before_exec = move || {
        set_limits(&bounds)?;
        if portable {
            start_cpu_timer(bounds.cpu)?;
        }
        confine()
    };
    // SAFETY: the keeper has one thread, so the forked child finds no lock held.
    unsafe { command.pre_exec(before_exec) };
    match command.spawn() {
        Ok(child) => Ok(Pid::from_child(&child)),
        Err(error) => Err(io::Error::other(format!("cannot start {}: {error}", program.display()))),
    }
}

/// Address space is left alone: limiting it turns MLE into a crash, and breaks managed runtimes.
fn set_limits(bounds: &Bounds) -> io::Result<()> {
    let limits = [
        (Resource::Stack, bounds.stack.0),
        (Resource::Fsize, bounds.disk.0),
        // Counts whole seconds, so it only matters if the keeper is killed.
        (Resource::Cpu, bounds.cpu.as_secs() + 2),
    ];
    limits.into_iter().try_for_each(|(resource, wanted)| {
        let value = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        Ok(setrlimit(resource, Rlimit { current: value, maximum: value })?)
    })
}

/// The timer survives exec and raises SIGPROF: sharper than asking `ps`.
fn start_cpu_timer(cpu: Duration) -> io::Result<()> {
    let timer = libc::itimerval {
        it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 },
        it_value: libc::timeval { tv_sec: cpu.as_secs() as _, tv_usec: cpu.subsec_micros() as _ },
    };
    // SAFETY: the new value is a live local, and the old one may be null.
    match unsafe { libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

pub fn kill(leader: Pid) {
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
    // Unconfined, it may have left its group.
    let _ = rustix::process::kill_process(leader, Signal::KILL);
}

/// If the program has ended, ends the rest of its group and adds up what they all used.
pub fn try_reap(leader: Pid) -> Option<Reaped> {
    let mut reaped = wait(leader.as_raw_pid(), libc::WNOHANG)?;
    if rustix::process::kill_process_group(leader, Signal::KILL).is_ok() {
        while let Some(orphan) = wait(-leader.as_raw_pid(), 0) {
            reaped.cpu += orphan.cpu;
            reaped.memory = reaped.memory.max(orphan.memory);
        }
    }
    Some(reaped)
}

pub fn kill_and_reap(leader: Pid) {
    kill(leader);
    wait(leader.as_raw_pid(), 0);
}

/// Ends the processes that left their group. As subreaper, the keeper inherits each in turn.
pub fn kill_strays() {
    loop {
        let strays = sample::children(rustix::process::getpid());
        if strays.is_empty() {
            return;
        }
        strays.into_iter().for_each(kill_and_reap);
    }
}

fn wait(pid: i32, flags: i32) -> Option<Reaped> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zero is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals. The one signal handler restarts the call.
    if unsafe { libc::wait4(pid, &mut status, flags, &mut usage) } <= 0 {
        return None;
    }
    let time = |value: libc::timeval| Duration::new(value.tv_sec as u64, value.tv_usec as u32 * 1000);
    Some(Reaped {
        ending: if libc::WIFSIGNALED(status) {
            Ending::Signal(libc::WTERMSIG(status))
        } else {
            Ending::Exit(libc::WEXITSTATUS(status))
        },
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: Bytes(usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }),
    })
}
