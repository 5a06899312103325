//! What the engine is asked to do.

use std::sync::Arc;

use judge_base::paths;
use judge_model::{Expectation, Program, Test, Verdict};

use crate::build::Executable;
use crate::task::{ExecutionOptions, PreparedProblem};

/// One submission to one problem, and how thoroughly to judge it.
pub struct Request {
    pub problem: PreparedProblem,
    pub submission: Submission,
    /// What reports and events call the submission.
    pub name: String,
    /// The tests to run, in the order to run them.
    pub tests: Vec<usize>,
    /// Whether to also run the tests that can no longer change a score.
    pub runs_all: bool,
    pub options: ExecutionOptions,
    /// What the submission is declared to earn, for the report to be checked against.
    pub expectations: Option<Vec<Expectation>>,
}

pub enum Submission {
    /// Files that the user or the problem named. If they are no program at all, that is a judge error.
    Named(Program),
    /// Files that a student handed in. If they are no program at all, that is a compile error.
    HandedIn(Program),
    /// Work that has no program to build, with its verdict and the reason.
    Refused(Verdict, String),
    /// A solution that is judged many times, and so was built once beforehand.
    Built(Arc<Executable>),
}

impl Request {
    /// Judges a program on all the problem's tests.
    pub fn new(problem: &PreparedProblem, program: Program) -> Self {
        let name = program.paths.iter().map(|path| paths::shown(path)).collect::<Vec<_>>().join(" ");
        Self::of(problem.clone(), Submission::Named(program), name)
    }

    /// Judges a built solution on one test, which need not be among the problem's.
    pub(crate) fn single_test(
        problem: &PreparedProblem,
        solution: &Arc<Executable>,
        test: &Test,
        options: ExecutionOptions,
    ) -> Self {
        let problem = problem.with_only(test.clone(), options.doubts_output);
        Self { options, ..Self::of(problem, Submission::Built(solution.clone()), solution.name()) }
    }

    pub fn of(problem: PreparedProblem, submission: Submission, name: String) -> Self {
        Self {
            tests: (0..problem.problem.tests.len()).collect(),
            problem,
            submission,
            name,
            runs_all: false,
            options: ExecutionOptions::default(),
            expectations: None,
        }
    }
}
