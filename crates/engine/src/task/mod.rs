//! Runs one solution on one test, in the way that the problem's kind of task needs.
//!
//! `attempts` opens a `test_run`, and `passes` hands it to `batch`, `interactive` or `communication`. Then `blame` looks
//! at how the programs ended, a comparison or the `jury` decides on the output, and `hints` and `doubts` add to a failure.

mod attempts;
mod batch;
pub mod blame;
mod communication;
mod conversation;
mod doubts;
mod habits;
mod hints;
mod interactive;
mod jury;
mod output_only;
pub mod package;
mod passes;
mod prepared;
mod solution;
mod test_file;
mod test_run;
pub mod trial;
mod version;

pub(crate) use self::attempts::{run_sample, run_test};
pub(crate) use self::output_only::HandedInOutputs;
pub use self::output_only::judge_output;
pub use self::prepared::PreparedProblem;
pub use self::solution::{ExecutionOptions, place_files};
pub use self::test_file::TestFile;
pub use self::version::ProblemVersion;
