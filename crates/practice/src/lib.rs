//! What a contestant does with one program: `run` and `try`.

pub mod debugger;
pub mod run;
pub mod selection;
pub mod trial;
mod warnings;
