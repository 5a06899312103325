//! What a setter declares: how tests are made, what makes them valid, what solutions earn.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::{InputPlan, MissingFile, Program, Test, Unchecked, Verdict};

/// What `generate` and `regen` make a problem's tests from.
#[derive(Clone, Debug, Default)]
pub struct TestMaking {
    pub reference: Option<Program>,
    /// Its `input.format`, if it has one.
    pub input_format: Option<PathBuf>,
    pub generators: Vec<Generator>,
    pub recipes: Vec<Recipe>,
}

impl TestMaking {
    /// Returns the generator's index. One that is known already is not added again.
    pub fn add_generator(&mut self, program: Program) -> usize {
        self.generators.iter().position(|known| known.program == program).unwrap_or_else(|| {
            self.generators.push(Generator { program, sizes: Vec::new() });
            self.generators.len() - 1
        })
    }

    /// The parts of all the recipes' inputs.
    pub fn input_parts(&self) -> impl Iterator<Item = &InputPart> {
        self.recipes.iter().flat_map(|recipe| &recipe.input)
    }
}

/// What a package says of its inputs and solutions, for `verify` to check.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub validators: Vec<Validator>,
    /// Whether the package has a validator that cannot be run, which might reject what the others accept.
    pub lacks_a_validator: bool,
    pub self_tests: Vec<SelfTest>,
    pub written_claims: Vec<WrittenClaim>,
    pub solutions: Vec<Solution>,
    /// What a site said of some of them, by their index. `PC` stands for any score below full marks.
    pub recorded: BTreeMap<usize, Verdict>,
    /// What the package declares but `verify` cannot check.
    pub unchecked: Vec<Unchecked>,
    /// Solutions that it names but does not have. Only `verify` and `regen` need them, so loading does not fail.
    pub missing: Vec<MissingFile>,
}

/// A program that prints an input.
#[derive(Clone, Debug)]
pub struct Generator {
    pub program: Program,
    /// Arguments that may follow a seed, from the smallest inputs to the largest.
    pub sizes: Vec<Vec<String>>,
}

/// How a test's files are made. The answer is always the reference's.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub test: usize,
    /// The input is these parts joined together. If there are none, the input exists and only the answer is made.
    pub input: Vec<InputPart>,
    /// The SHA-256 of the input and of the answer, where the package gives them.
    pub digests: [Option<String>; 2],
    /// The digest of an input that is too large to be stored with the problem. It is made in the cache when it is needed.
    pub deferred: Option<String>,
}

impl Recipe {
    /// For a test whose input is one generator's output, or with `None` exists already.
    pub fn new(test: usize, input: Option<Generation>) -> Self {
        Self { test, input: Vec::from_iter(input.map(InputPart::Generated)), ..Self::default() }
    }

    pub fn makes_input(&self) -> bool {
        !self.input.is_empty()
    }
}

#[derive(Clone, Debug)]
pub enum InputPart {
    File(PathBuf),
    Generated(Generation),
    /// From the problem's `input.format`.
    Planned(InputPlan),
}

/// One run of a generator.
#[derive(Clone, Debug, Default)]
pub struct Generation {
    pub generator: usize,
    pub arguments: Vec<String>,
    /// The file that the generator writes the input to, if it does not print it.
    pub file: Option<PathBuf>,
    /// Files for the generator's working folder, by their name there.
    pub reads: Vec<(PathBuf, PathBuf)>,
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub program: Program,
    /// The exit code for a valid input.
    pub success: i32,
    /// Whether the input's path comes before the other arguments.
    pub takes_path: bool,
    /// Its arguments for an input that is not one of the problem's tests.
    pub default_arguments: Vec<String>,
    pub cases: Vec<Validation>,
}

/// Tests that a validator is to accept when it is given these arguments.
#[derive(Clone, Debug)]
pub struct Validation {
    pub tests: Vec<usize>,
    pub arguments: Vec<String>,
    pub subtask: Option<String>,
    /// That subtask's group, if `verify` should also list the other tests that are valid for it.
    pub probed_group: Option<usize>,
}

impl Validator {
    /// One that reads standard input, and exits with 0 if it is valid.
    pub fn new(program: Program, cases: Vec<Validation>) -> Self {
        Self { program, success: 0, takes_path: false, default_arguments: Vec::new(), cases }
    }

    /// The same, but a new input gets the arguments of the last case, which usually has the widest bounds.
    pub fn defaulting_to_last(program: Program, cases: Vec<Validation>) -> Self {
        let default_arguments = cases.last().map(|last| last.arguments.clone()).unwrap_or_default();
        Self { default_arguments, ..Self::new(program, cases) }
    }

    /// Its arguments for a new input, which may be meant for a subtask.
    pub fn arguments_for(&self, subtask: Option<&str>) -> &Vec<String> {
        let case = subtask.and_then(|name| self.cases.iter().find(|case| case.subtask.as_deref() == Some(name)));
        case.map_or(&self.default_arguments, |case| &case.arguments)
    }
}

impl Validation {
    pub fn new(tests: impl IntoIterator<Item = usize>, arguments: Vec<String>, subtask: Option<String>) -> Self {
        Self { tests: tests.into_iter().collect(), arguments, subtask, probed_group: None }
    }
}

/// A case that tests the problem's own validators and checker. No solution is run on it.
#[derive(Clone, Debug)]
pub struct SelfTest {
    pub test: Test,
    /// For each of the problem's validators.
    pub validator_arguments: Vec<Vec<String>>,
    pub claim: Claim,
}

/// What a self-test expects of the validators and the checker.
#[derive(Clone, Debug)]
pub enum Claim {
    /// Some validator rejects the input.
    InvalidInput,
    /// The input is valid, and this output is accepted.
    ValidOutput(PathBuf),
    /// The input is valid, and this output is rejected.
    InvalidOutput(PathBuf),
}

impl Claim {
    pub fn output(&self) -> Option<&PathBuf> {
        match self {
            Self::InvalidInput => None,
            Self::ValidOutput(output) | Self::InvalidOutput(output) => Some(output),
        }
    }
}

/// A self-test whose input or output is written in `problem.toml` instead of a file.
#[derive(Clone, Debug)]
pub struct WrittenClaim {
    pub name: String,
    pub text: String,
    /// For an output: its test, and whether it must be accepted. `None` for an input that must be rejected.
    pub as_output: Option<(usize, bool)>,
}

/// A solution that comes with the problem, and what it is declared to earn.
#[derive(Clone, Debug)]
pub struct Solution {
    pub program: Program,
    pub expectations: Vec<Expectation>,
}

impl Solution {
    /// One that must pass every test.
    pub fn accepted(program: Program) -> Self {
        Self { program, expectations: vec![Expectation::Verdict(vec![Verdict::Ac])] }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// The report's verdict is one of these.
    Verdict(Vec<Verdict>),
    /// The same, but an unsure failure of such a kind will do. A site has rejected the solution, on tests that we lack.
    Rejection(Vec<Verdict>),
    /// A group's verdict, by its own rule, is one of these. It is `PC` if the group is accepted, but not in full.
    GroupVerdict(usize, Vec<Verdict>),
    /// A group's score lies in this range.
    Score { group: usize, least: f64, most: f64 },
    /// Every test in the scope gets one of these.
    Every(TestScope, Vec<Verdict>),
    /// Some test in the scope gets one of these.
    Some(TestScope, Vec<Verdict>),
    /// The message of some test in the scope holds this text.
    Message(TestScope, String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestScope {
    /// What the package calls these tests. `None` when they are all of the problem's.
    pub label: Option<String>,
    pub tests: Vec<usize>,
}

impl TestScope {
    pub fn all(tests: usize) -> Self {
        Self { label: None, tests: (0..tests).collect() }
    }
}

/// A time limit that follows from how long solutions take.
#[derive(Clone, Debug)]
pub struct TimeRule {
    /// Solutions, each with the tests on which it must be in time.
    pub runs: Vec<(usize, Vec<usize>)>,
    /// The limit is the slowest run times this, rounded up to a multiple of `resolution`.
    pub factor: f64,
    pub resolution: Duration,
}
