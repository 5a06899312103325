//! Linux: programs are measured through /proc, and confined with Landlock and seccomp.

mod affinity;
mod broker;
mod call;
mod confine;
mod metadata;
mod peer;
mod procfs;
mod seccomp;

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::PathBuf;

use judge_base::units::Bytes;
use judge_model::Sandbox;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

pub use self::affinity::SharedCore;
pub use self::confine::{Confiner, Guards, can_hide_sizes};
pub use self::peer::peer_user;
pub use self::procfs::{orphans, peak_memory, sample};
pub use self::seccomp::filter_against_forks;
pub use libc::__errno_location as errno;

pub const MEASURED_THROUGH: &str = "/proc";
pub const CACHE_IN_HOME: &str = ".cache";
/// The unit in which `wait4` gives peak memory.
pub const PEAK_MEMORY_UNIT: u64 = 1024;
pub const POLL_REPORTS_CLOSED_FIFO: bool = true;

pub fn sandbox() -> Sandbox {
    Sandbox { landlock: confine::landlock_version(), seccomp: seccomp::is_available(), ..Sandbox::default() }
}

/// Unlike the binary's path, this link still works after an upgrade has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Cores, not hardware threads: two programs on one core slow each other down.
pub fn cores() -> usize {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let shared = fs::read("/sys/devices/system/cpu/smt/active").is_ok_and(|flag| flag.starts_with(b"1"));
    if shared { threads.div_ceil(2) } else { threads }
}

/// The memory that programs can use without swapping or meeting a container's limit.
pub fn available_memory() -> Bytes {
    let number_in = |path: &str, label: &str| -> Option<u64> {
        fs::read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    let free = number_in("/proc/meminfo", "MemAvailable:").map_or(0, |kib| kib << 10);
    Bytes(free.min(number_in("/sys/fs/cgroup/memory.max", "").unwrap_or(u64::MAX)))
}

/// A copy that has no name, which a program can seek, map and reopen, but not change.
pub fn read_only_copy(file: &mut File) -> io::Result<File> {
    let mut copy = File::from(memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    io::copy(file, &mut copy)?;
    copy.rewind()?;
    fcntl_add_seals(&copy, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
    Ok(copy)
}

/// Writes out all that waits for the disk that a file is on.
pub fn flush_file_system(file: &File) -> io::Result<()> {
    Ok(rustix::fs::syncfs(file)?)
}

/// Lets a pipe hold more, so that its writer waits less often.
pub fn widen_pipe(pipe: impl AsFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Closes every descriptor above 2 in one call. Returns false if the kernel is too old for that.
///
/// # Safety
/// Nothing in the process may own such a descriptor.
pub unsafe fn close_all_descriptors() -> bool {
    // SAFETY: by the caller's promise.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) == 0 }
}
