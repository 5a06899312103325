//! Makes and checks a problem's tests. Each command has a folder: `add`, `generate`, `stress`, `regen` and `verify`.
//! What they share is in `checks` and `origins`.

pub mod add;
mod checks;
pub mod generate;
mod origins;
pub mod regen;
pub mod stress;
pub mod verify;
mod warnings;

pub use self::checks::known::{accepted_solutions, confirmed_format};
