//! What this machine offers: confinement, cores, memory and disk.

use std::fs::{
    File, {self},
};
use std::io::{
    Seek, {self},
};
use std::os::fd::AsFd;
use std::path::Path;

use rustix::process::{Resource, getrlimit};
use serde::{Deserialize, Serialize};

use super::confine;
use crate::units::Bytes;

/// The guards that programs run under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Protection {
    /// The version of Landlock, which guards files; 0 without it.
    pub landlock: u32,
    /// The system call filter, which guards the network, other processes and files' attributes.
    pub seccomp: bool,
    /// Limits are enforced without Linux's interfaces.
    pub portable: bool,
}

impl Protection {
    /// Limits only.
    pub fn off() -> Self {
        let is_forced = std::env::var_os("JUDGE_PORTABLE").is_some_and(|value| value == "1");
        Self { portable: is_forced || !cfg!(target_os = "linux"), ..Self::default() }
    }

    /// All that the kernel offers.
    pub fn best() -> Self {
        match Self::off() {
            off if off.portable => off,
            off => Self { landlock: confine::landlock_version(), seccomp: confine::has_seccomp(), ..off },
        }
    }

    /// What programs can do for want of a guard; nothing when confinement is complete.
    pub fn gap(self) -> Option<&'static str> {
        match (self.landlock > 0, self.seccomp) {
            (true, true) => None,
            (false, true) => Some("without Landlock, programs can read and write your files"),
            (true, false) => Some("without seccomp, programs can reach the network and other processes"),
            (false, false) => Some("without Landlock and seccomp, programs can do all that you can"),
        }
    }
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
    let free = number_in("/proc/meminfo", "MemAvailable:").map(|kib| kib << 10).unwrap_or_else(|| {
        // SAFETY: `sysconf` takes no pointer.
        let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
        pages.max(0) as u64 * rustix::param::page_size() as u64 / 2
    });
    Bytes(free.min(number_in("/sys/fs/cgroup/memory.max", "").unwrap_or(u64::MAX)))
}

/// The largest stack that the user's shell lets a program have.
pub fn stack_ceiling() -> Option<Bytes> {
    getrlimit(Resource::Stack).maximum.map(Bytes)
}

/// Whether writing `margin` more bytes in `folder` would fail.
pub fn is_short_of_space(folder: &Path, margin: u64) -> bool {
    let is_full = |disk: rustix::fs::StatVfs| {
        disk.f_bavail.saturating_mul(disk.f_frsize) < margin || (disk.f_files > 0 && disk.f_favail < 2)
    };
    rustix::fs::statvfs(folder).is_ok_and(is_full)
        || getrlimit(Resource::Fsize).maximum.is_some_and(|most| most < margin)
}

/// A copy that has no name, which a program can seek, map and reopen, but not change.
pub fn sealed_copy(file: &mut File, protection: Protection) -> io::Result<File> {
    let mut fill = |mut copy: File| {
        io::copy(file, &mut copy)?;
        copy.rewind()?;
        Ok(copy)
    };
    #[cfg(target_os = "linux")]
    if !protection.portable {
        use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
        let copy: File = fill(memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())?;
        fcntl_add_seals(&copy, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
        return Ok(copy);
    }
    debug_assert!(protection.portable);
    fill(tempfile::tempfile()?)
}

/// Lets a pipe hold more, where the system can, so that its writer waits less often.
pub(super) fn widen(_pipe: impl AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}
