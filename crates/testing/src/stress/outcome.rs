//! What `stress` has found.

use std::path::PathBuf;

use judge_base::units::Bytes;
use judge_model::{TestResult, Usage};

pub enum StressOutcome {
    Passed {
        runs: usize,
        /// The most time and memory that the solution used. Only set if there was no reference to check its output.
        speed: Option<Usage>,
    },
    Failed(Counterexample),
    /// The generator, the reference or the jury failed, on this input or while making it.
    Broken {
        seed: u64,
        error: String,
        input_file: PathBuf,
    },
}

/// The smallest input found on which a solution fails.
pub struct Counterexample {
    pub seed: u64,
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
