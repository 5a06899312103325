//! macOS: programs are measured through libproc, and not confined.

use std::ffi::{CStr, c_int};
use std::fs::File;
use std::io;
use std::net::SocketAddr;
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::LazyLock;
use std::time::Duration;

use judge_base::units::Bytes;
use judge_model::Sandbox;
use rustix::process::Pid;

use crate::job::Launch;
use crate::sample::UsageSample;
pub use libc::__error as errno;
pub use std::env::current_exe as own_executable;

pub const MEASURED_THROUGH: &str = "libproc";
pub const CACHE_IN_HOME: &str = "Library/Caches";
/// The unit in which `wait4` gives peak memory.
pub const PEAK_MEMORY_UNIT: u64 = 1;
pub const POLL_REPORTS_CLOSED_FIFO: bool = false;

/// More than the keeper lets one program have, so that passing that limit is seen.
const MOST_LISTED: usize = 256;

/// libproc counts CPU time in ticks of this clock, which are not nanoseconds on Apple silicon.
static TICKS_PER_SECOND: LazyLock<u64> = LazyLock::new(|| sysctl(c"hw.tbfrequency").unwrap_or(1_000_000_000));

pub fn sandbox() -> Sandbox {
    Sandbox { portable: true, ..Sandbox::default() }
}

/// The fast cores only: a program takes much more CPU time on an efficiency core.
pub fn cores() -> usize {
    sysctl(c"hw.perflevel0.physicalcpu").or_else(|| sysctl(c"hw.physicalcpu")).map_or(1, |cores| cores as usize)
}

/// Half of the machine's: the system keeps little free, and gives it up on demand.
pub fn available_memory() -> Bytes {
    Bytes(sysctl(c"hw.memsize").unwrap_or(0) / 2)
}

/// A copy that has no name, and is open for reading only.
pub fn read_only_copy(file: &mut File) -> io::Result<File> {
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(file, &mut copy)?;
    File::open(copy.path())
}

/// Pipes grow by themselves here.
pub fn widen_pipe(_: impl AsFd) {}

pub fn filter_against_forks() -> Vec<u8> {
    Vec::new()
}

/// macOS cannot keep a process on one core.
pub enum SharedCore {}

impl SharedCore {
    pub fn gather() -> Option<Self> {
        None
    }
}

/// Returns false, since there is no one call for it.
///
/// # Safety
/// Always safe here; the signature is that of Linux.
pub unsafe fn close_all_descriptors() -> bool {
    false
}

/// A process whose parent has ended goes to launchd, so the keeper adopts none.
pub fn orphans() -> Vec<Pid> {
    Vec::new()
}

/// A sample for each leader's process group.
pub fn sample(leaders: &[Pid], _may_have_children: bool) -> Vec<UsageSample> {
    let of_group = |&leader: &Pid| {
        let mut total = UsageSample::default();
        group_members(leader).into_iter().filter_map(sample_process).for_each(|member| total.add(member));
        total
    };
    leaders.iter().map(of_group).collect()
}

/// The most memory that a process has had so far. `None` once it has exited.
pub fn peak_memory(pid: Pid) -> Option<Bytes> {
    // SAFETY: the structure is plain numbers, for which zero is a value.
    let mut usage: libc::rusage_info_v4 = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a live local of the type that its flavour names.
    let status = unsafe { libc::proc_pid_rusage(pid.as_raw_pid(), libc::RUSAGE_INFO_V4, (&raw mut usage).cast()) };
    (status == 0).then(|| Bytes(usage.ri_lifetime_max_phys_footprint.max(usage.ri_resident_size)))
}

fn group_members(leader: Pid) -> Vec<libc::pid_t> {
    let mut pids: Vec<libc::pid_t> = vec![0; MOST_LISTED];
    let size = size_of_val(&pids[..]) as c_int;
    // SAFETY: the buffer is live, and of the size given. The result counts processes, not bytes.
    let count = unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
    pids.truncate(count.max(0) as usize);
    pids
}

fn sample_process(pid: libc::pid_t) -> Option<UsageSample> {
    const TASK_SIZE: c_int = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: both structures are plain numbers, for which zero is a value.
    let (mut task, mut usage): (libc::proc_taskinfo, libc::rusage_info_v2) = unsafe { std::mem::zeroed() };
    // SAFETY: each pointer is to a live local of the type that its flavour names.
    let is_read = unsafe {
        libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), TASK_SIZE) == TASK_SIZE
            && libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast()) == 0
    };
    let ticks = usage.ri_user_time + usage.ri_system_time + usage.ri_child_user_time + usage.ri_child_system_time;
    is_read.then(|| UsageSample {
        cpu: Duration::from_secs_f64(ticks as f64 / *TICKS_PER_SECOND as f64),
        system: Duration::from_secs_f64(
            (usage.ri_system_time + usage.ri_child_system_time) as f64 / *TICKS_PER_SECOND as f64,
        ),
        // Pages that the system has compressed are in the footprint, and not resident.
        memory: Bytes(task.pti_resident_size.max(usage.ri_phys_footprint)),
        processes: 1,
        busy: task.pti_numrunning > 0,
        ..UsageSample::default()
    })
}

/// One of the kernel's numbers, of 32 or 64 bits. Every Mac is little-endian, so both fit.
fn sysctl(name: &CStr) -> Option<u64> {
    let (mut value, mut size) = (0u64, size_of::<u64>());
    // SAFETY: the name is a C string, and the other pointers are to live locals of the size given.
    let status =
        unsafe { libc::sysctlbyname(name.as_ptr(), (&raw mut value).cast(), &mut size, std::ptr::null_mut(), 0) };
    (status == 0 && value > 0).then_some(value)
}

/// There is nothing to confine with.
pub fn can_hide_sizes() -> bool {
    false
}

pub struct Confiner;
pub struct Guards;
pub enum Broker {}

impl Confiner {
    pub fn new(_: Sandbox) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn filter_this_thread(&mut self) -> io::Result<()> {
        Ok(())
    }

    pub fn broker(&self) -> Option<&Broker> {
        None
    }

    pub fn guards(&mut self, _: &Launch) -> io::Result<Guards> {
        Ok(Guards)
    }
}

impl Broker {
    pub fn as_fd(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn answer<'a>(&self, _: impl Fn(Pid) -> Option<&'a Launch>) {}
}

impl Guards {
    /// # Safety
    /// Always safe here; the signature is that of Linux.
    #[inline(always)]
    pub unsafe fn enter(&mut self) -> bool {
        true
    }
}

/// The system can only flush all of them.
pub fn flush_file_system(_: &File) -> io::Result<()> {
    rustix::fs::sync();
    Ok(())
}

/// The system tells this only of Unix sockets.
pub fn peer_user(_peer: SocketAddr, _own: SocketAddr) -> Option<u32> {
    None
}
