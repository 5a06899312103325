//! Adds problems from web sites to the workspace.

mod bulk;
mod importer;
mod joining;
mod submissions;

pub use self::bulk::add_folder;
pub use self::importer::{add_outline, add_problems};
