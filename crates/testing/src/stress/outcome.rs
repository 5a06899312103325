//! What `stress` has found.

use std::path::PathBuf;
use std::time::Duration;

use judge_base::units::Bytes;
use judge_model::{TestResult, Usage};

use super::growth::Growth;

pub enum StressOutcome {
    Passed {
        runs: usize,
        time: Duration,
        /// The most time and memory that the solution used, if it ran on the largest inputs.
        worst: Option<Usage>,
        /// There was no reference to check its output.
        is_speed_only: bool,
        /// By Ctrl-C.
        was_stopped: bool,
    },
    Failed(Box<Counterexample>),
    /// The generator, the reference or the jury failed, on this input or while making it.
    Broken {
        seed: Option<u64>,
        error: String,
        input_file: PathBuf,
    },
}

/// The smallest input found on which a solution fails.
pub struct Counterexample {
    /// `None` if the search steered to the input, so that no seed gives it.
    pub seed: Option<u64>,
    /// How the time grows, if the solution is too slow.
    pub growth: Option<Growth>,
    /// Its size as it was generated, and after shrinking.
    pub generated_size: Bytes,
    pub size: Bytes,
    pub result: TestResult,
    pub input_file: PathBuf,
    /// Its name among the problem's tests, if it was added to them.
    pub saved_as: Option<String>,
    /// What `judge settle` calls it, if the failure is unsure.
    pub question: Option<String>,
}
