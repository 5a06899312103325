//! Tests of the real binary, with real compilers.
#![allow(clippy::disallowed_methods, reason = "the tests cannot import the judge's own functions")]

mod agreement;
mod changes;
mod class;
mod confinement;
mod contests;
mod downloads;
mod exporting;
mod feedback;
mod files;
mod finding;
mod formats;
mod generating;
mod history;
mod importing;
mod interaction;
mod judging;
mod languages;
mod lifetime;
mod machine;
mod marks;
mod output_only;
mod precompiling;
mod problems;
mod reports;
mod runtimes;
mod secrets;
mod setting;
mod site;
mod snapshots;
mod stress;
mod support;
mod trying;
mod upgrading;
mod verdicts;
mod verifying;
