//! Past submissions, with their sources and reports.

pub mod imported;
pub mod reading;
pub mod recording;
pub mod store;
pub mod submission;
pub mod view;
pub mod warnings;
