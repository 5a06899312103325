//! What this machine and the user's shell allow.

use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};

use super::os;
use crate::model::Sandbox;
use crate::units::Bytes;

/// Limits only.
pub fn no_sandbox() -> Sandbox {
    let is_forced = std::env::var_os("JUDGE_PORTABLE").is_some_and(|value| value == "1");
    Sandbox { portable: is_forced || !cfg!(target_os = "linux"), ..Sandbox::default() }
}

/// All the confinement that the kernel offers.
pub fn best_sandbox() -> Sandbox {
    let none = no_sandbox();
    if none.portable { none } else { os::sandbox() }
}

/// Where the user's programs keep their caches.
pub fn user_cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(os::CACHE_IN_HOME)))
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
