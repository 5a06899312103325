//! Starting a program, from a child that touches as little memory as it can.
//!
//! The kernel counts what a child has resident before `exec` towards the program's peak, and one
//! touch of this binary can map megabytes of it. So everything is laid out before the fork, and
//! the child runs one function, which has pages of its own and calls nothing but the C library.

use std::ffi::{CString, OsStr, c_char};
use std::io::{
    PipeReader, PipeWriter, Read, {self},
};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{Pid, Resource, getrlimit};

use super::confine::{Confiner, Guards};
use super::job::Launch;
use super::machine::Protection;

/// The exit code of a child that could not become its program.
const FAILED_TO_START: i32 = 127;

pub struct Spawner {
    confiner: Confiner,
    has_cpu_timer: bool,
    /// Where such a child leaves its error number.
    failures: (PipeReader, PipeWriter),
}

/// All that the child needs, in the form that the system takes.
struct Plan {
    stdio: [RawFd; 3],
    folder: *const c_char,
    program: *const c_char,
    arguments: *const *const c_char,
    environment: *const *const c_char,
    stack: libc::rlimit,
    file_size: libc::rlimit,
    cpu: libc::rlimit,
    /// Survives exec and raises SIGPROF, which is sharper than asking `ps`.
    cpu_timer: Option<libc::itimerval>,
    guards: Guards,
    failures: RawFd,
}

impl Spawner {
    pub fn new(protection: Protection) -> io::Result<Self> {
        let failures = io::pipe()?;
        rustix::io::ioctl_fionbio(&failures.0, true)?;
        let page = rustix::param::page_size();
        let code = (fork_and_exec as *const ()).map_addr(|address| address / page * page);
        // SAFETY: the advice changes no content. It makes these pages a mapping of their own.
        unsafe { libc::madvise(code.cast_mut().cast(), 2 * page, libc::MADV_RANDOM) };
        Ok(Self { confiner: Confiner::new(protection)?, has_cpu_timer: protection.portable, failures })
    }

    /// Starts a program as the leader of a new process group.
    pub fn spawn(&mut self, launch: &Launch, stdio: [OwnedFd; 3]) -> io::Result<Pid> {
        let c_string = |parts: &[&OsStr]| CString::new(parts.join(OsStr::new("=")).as_bytes());
        let pointers = |strings: &[CString]| {
            strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect::<Vec<_>>()
        };
        let given = launch.env.iter().map(|(name, value)| (name.as_str(), value));
        let variables = std::collections::BTreeMap::from_iter(
            [("HOME", &launch.folder), ("TMPDIR", &launch.folder)].into_iter().chain(given),
        );
        let variables = variables
            .into_iter()
            .map(|(name, value)| c_string(&[name.as_ref(), value]))
            .collect::<Result<Vec<_>, _>>()?;
        let words = launch.command.iter().map(|word| c_string(&[word])).collect::<Result<Vec<_>, _>>()?;
        let (folder, arguments, environment) = (c_string(&[&launch.folder])?, pointers(&words), pointers(&variables));

        // Address space is left alone: limiting it turns MLE into a crash, and breaks managed runtimes.
        let limit = |resource: Resource, wanted: u64| {
            let value = wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX));
            libc::rlimit { rlim_cur: value, rlim_max: value }
        };
        let (bounds, never) = (launch.bounds, libc::timeval { tv_sec: 0, tv_usec: 0 });
        let cpu = libc::timeval { tv_sec: bounds.cpu.as_secs() as _, tv_usec: bounds.cpu.subsec_micros() as _ };
        let mut plan = Plan {
            stdio: stdio.each_ref().map(AsRawFd::as_raw_fd),
            folder: folder.as_ptr(),
            program: arguments[0],
            arguments: arguments.as_ptr(),
            environment: environment.as_ptr(),
            // Programs commonly ask for more stack, and the memory limit bounds it anyway.
            stack: libc::rlimit {
                rlim_max: limit(Resource::Stack, libc::RLIM_INFINITY).rlim_max,
                ..limit(Resource::Stack, bounds.stack.0)
            },
            file_size: limit(Resource::Fsize, bounds.disk.0),
            // Counts whole seconds, so it only matters if the keeper is killed.
            cpu: limit(Resource::Cpu, bounds.cpu.as_secs() + 2),
            cpu_timer: self.has_cpu_timer.then_some(libc::itimerval { it_interval: never, it_value: cpu }),
            guards: self.confiner.guards(launch)?,
            failures: self.failures.1.as_raw_fd(),
        };
        // SAFETY: the keeper has one thread, and all that the plan points at outlives the call.
        match unsafe { fork_and_exec(&mut plan) } {
            ..0 => Err(io::Error::other(format!("cannot start a process: {}", io::Error::last_os_error()))),
            pid => Pid::from_raw(pid).ok_or(io::Error::other("fork gave no process")),
        }
    }

    /// Why a child that has exited with this code never became its program, if that is so.
    pub fn failure(&self, code: i32) -> Option<io::Error> {
        let mut number = [0; size_of::<i32>()];
        let has_failed = code == FAILED_TO_START && (&self.failures.0).read_exact(&mut number).is_ok();
        has_failed.then(|| io::Error::from_raw_os_error(i32::from_ne_bytes(number)))
    }
}

/// Returns what `fork` does, in the parent only.
///
/// # Safety
/// The process must have one thread, and the plan's pointers must be live.
#[inline(never)]
unsafe fn fork_and_exec(plan: &mut Plan) -> i32 {
    #[cfg(target_os = "linux")]
    use libc::__errno_location as errno;
    #[cfg(not(target_os = "linux"))]
    use libc::__error as errno;

    // SAFETY: by the caller's promise; the child leaves only through `execve` or `_exit`.
    unsafe {
        let pid = libc::fork();
        if pid != 0 {
            return pid;
        }
        let is_ready = libc::setpgid(0, 0) == 0
            && libc::dup2(plan.stdio[0], 0) == 0
            && libc::dup2(plan.stdio[1], 1) == 1
            && libc::dup2(plan.stdio[2], 2) == 2
            && libc::chdir(plan.folder) == 0
            // Rust ignores this signal, and that would survive exec.
            && libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR
            && libc::setrlimit(libc::RLIMIT_STACK, &plan.stack) == 0
            && libc::setrlimit(libc::RLIMIT_FSIZE, &plan.file_size) == 0
            && libc::setrlimit(libc::RLIMIT_CPU, &plan.cpu) == 0
            && match &plan.cpu_timer {
                Some(timer) => libc::setitimer(libc::ITIMER_PROF, timer, const { std::ptr::null_mut() }) == 0,
                None => true,
            }
            && plan.guards.enter();
        if is_ready {
            libc::execve(plan.program, plan.arguments, plan.environment);
        }
        libc::write(plan.failures, errno() as *const _, const { size_of::<i32>() });
        libc::_exit(FAILED_TO_START)
    }
}
