//! What problems, programs and results are. Plain data: nothing here touches a file or a process.

mod problem;
mod program;
mod result;
mod sandbox;
mod scoring;
mod setting;
mod task;

pub use problem::*;
pub use program::*;
pub use result::*;
pub use sandbox::*;
pub use scoring::*;
pub use setting::*;
pub use task::*;
