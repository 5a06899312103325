//! Builds a solution, runs it on tests, and scores it.

pub mod build;
pub mod check;
pub mod config;
pub mod doctor;
pub mod explain;
mod hint;
pub mod host;
mod queue;
pub mod score;
pub mod served;
pub mod task;
mod warnings;

pub use self::queue::{Engine, Request, Submission, Ticket};
