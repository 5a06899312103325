//! Spawning, limiting, measuring and confining programs. All `unsafe` and OS code lives here.
//!
//! The judge holds a [`Runner`] for each worker. Behind it is a keeper: this binary run again,
//! small and single-threaded, which starts the programs and outlives none of them.
#![allow(unsafe_code)]

mod child;
#[cfg(target_os = "linux")]
mod confine;
pub mod interrupt;
mod job;
pub mod keeper;
mod log;
mod machine;
mod reach;
mod relay;
mod runner;
mod sample;
mod scratch;
#[cfg(target_os = "linux")]
mod seccomp;
mod spawn;
mod supervise;
mod wire;

pub use job::{Bounds, Channel, End, Ending, Job, Launch, Outcome, Role, Speech, Stop};
pub use machine::{Protection, available_memory, cores, is_short_of_space, sealed_copy, stack_ceiling};
pub use reach::Reach;
pub use runner::{Abort, Runner};

/// Where Linux's interfaces are missing there is nothing to confine with.
#[cfg(not(target_os = "linux"))]
mod confine {
    pub fn landlock_version() -> u32 {
        0
    }

    pub fn has_seccomp() -> bool {
        false
    }

    pub struct Confiner;

    impl Confiner {
        pub fn new(_: super::Protection) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub fn guards(&mut self, _: &super::Launch) -> std::io::Result<Guards> {
            Ok(Guards)
        }
    }

    pub struct Guards;

    impl Guards {
        pub unsafe fn enter(&mut self) -> bool {
            true
        }
    }
}
