//! A setter's chores: making tests, validating them, finding a time limit, verifying a problem.

pub mod explain;
mod generate;
mod prepare;
pub mod regen;
pub mod stress;
mod validate;
pub mod verify;

pub use generate::{generate, make_answer};
pub use prepare::prepare;
pub use validate::Validators;
