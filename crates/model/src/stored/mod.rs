//! A report as JSON. This is what `--json` prints and the history keeps, so every later release must read it.

mod number;
mod read;
mod schema;
mod write;

pub use number::{Number, milliseconds};
pub use read::{ReadReport, from_json};
pub use schema::{SCHEMA, SandboxJson, UnsureJson};
pub use write::{WrittenReport, to_json};
