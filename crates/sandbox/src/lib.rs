//! Everything that calls the operating system directly, and all `unsafe` code.
//!
//! `linux/` and `macos.rs` each define the same few names, which the rest of this crate uses as `os`. All other files
//! hold for any Unix.
//!
//! The judge runs programs through a [`Runner`]. Behind each runner is a keeper: this binary started again as a small
//! process, which starts the programs, measures them and ends them.
#![allow(unsafe_code)]

mod allowlist;
pub mod background;
pub mod fork_server;
pub mod fs;
pub mod interrupt;
mod job;
pub mod keeper;
#[cfg(target_os = "linux")]
mod linux;
mod machine;
#[cfg(target_os = "macos")]
mod macos;
mod measuring;
mod runner;
mod sample;
mod scratch;
mod shell_limits;
mod shortage;
pub mod trusted;
mod wire;

pub use self::allowlist::Allowlist;
pub use self::job::{Channel, End, ExitStatus, Job, Launch, Message, Outcome, ResourceLimits, Role, StopReason};
pub use self::machine::{best_sandbox, no_sandbox, user_cache_folder};
pub use self::measuring::MeasuringLock;
pub use self::runner::Runner;
pub use self::shell_limits::{
    TightLimits, check_open_files, lift_soft_limits, most_workers, stack_ceiling, tight_limits,
};
pub use self::shortage::{is_shortage, with_tight_limits};
pub use os::{MEASURED_THROUGH, available_memory, can_hide_sizes, cores, flush_file_system, peer_user, read_only_copy};

#[cfg(target_os = "linux")]
use linux as os;
#[cfg(target_os = "macos")]
use macos as os;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("judge runs on Linux and macOS; on Windows, build it inside WSL 2");
