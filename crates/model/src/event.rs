//! What happens while work goes on, for a front end to show.

use judge_base::units::Bytes;

use crate::{TestResult, Verdict};

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Phases nest: one that starts later ends first.
    PhaseStarted {
        phase: Phase<'a>,
        total: Option<usize>,
    },
    /// One more of the innermost phase's `total` is done. A phase that judges submissions counts finished tests instead.
    Advanced,
    PhaseEnded,
    /// The progress of one request to the engine.
    Request {
        id: RequestId,
        submission: &'a str,
        progress: Progress<'a>,
    },
    Compiling {
        file: &'a str,
    },
    Precompiling {
        title: &'a str,
    },
    /// `stress` has found a smaller failing input.
    Shrunk {
        size: Bytes,
    },
    /// Information for the user that is no warning.
    Notice(&'a str),
    Warning(&'a str),
}

/// Numbers the requests to one engine, in the order in which they came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestId(pub u64);

/// The life of a request. It starts with `Queued`, and ends with `Finished` or `Cancelled`.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    Queued {
        tests: usize,
    },
    /// The build has ended, whether or not it succeeded.
    Built,
    /// Comes once for each test, in the request's order, and holds the result that the report will have.
    TestFinished {
        test: &'a str,
        result: &'a TestResult,
    },
    Finished {
        verdict: Verdict,
        score: f64,
    },
    Cancelled,
}

#[derive(Clone, Copy, Debug)]
pub enum Phase<'a> {
    Loading,
    Importing,
    Preparing {
        problem: &'a str,
    },
    BuildingGenerators,
    /// Making the tests that a package leaves out.
    GeneratingTests {
        problem: &'a str,
    },
    FindingTimeLimit {
        problem: &'a str,
    },
    Judging,
    Grading {
        submissions: usize,
    },
    Verifying {
        problem: &'a str,
    },
    LookingForMistakes {
        problem: &'a str,
    },
    Exporting,
    Explaining,
    Inferring,
    AskingAssistant,
    /// Running the trusted solutions on inputs, of which some will become tests.
    TryingInputs {
        problem: &'a str,
    },
    Generating,
    Validating,
    Answering,
    Building,
    StressTesting,
    SeekingSlowness,
    Shrinking,
    TryingToolchains,
}

impl Phase<'_> {
    /// Whether its total is the number of tests of the requests in it.
    pub fn counts_tests(self) -> bool {
        matches!(self, Self::FindingTimeLimit { .. } | Self::Judging | Self::Grading { .. } | Self::Verifying { .. })
    }
}
