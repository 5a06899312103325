//! Finds a problem, loads its package in any format, and gets it ready to judge.

pub mod format_file;
pub mod generators;
pub mod listing;
mod location;
pub mod overrides;
pub mod package;
pub mod prepare;
pub mod recent;
pub mod show;
pub mod warnings;
pub mod workspace;
