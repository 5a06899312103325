//! One test of a problem: its files, and the settings that apply to it alone.

use std::path::{Path, PathBuf};

use crate::{Comparison, Scale, Support};

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub input: PathBuf,
    /// Where the expected output is, or would be.
    pub answer: PathBuf,
    pub is_sample: bool,
    /// Boxed, since most tests have none and a problem may have very many tests.
    pub options: Option<Box<TestOptions>>,
    /// The evidence for a generated test. Any other test is taken to be right.
    pub support: Option<Box<Support>>,
}

impl Test {
    /// The names of tests from `judge add` are like `added-1`.
    pub const ADDED: &str = "added";
    /// The names of tests from `stress --save` are like `stress-1`.
    pub const FOUND: &str = "stress";
    /// The folder of the tests that `generate` has made.
    pub const GENERATED: &str = "generated/";

    pub fn new(name: impl Into<String>, input: impl AsRef<Path>, answer: impl AsRef<Path>) -> Self {
        let (input, answer) = (input.as_ref().into(), answer.as_ref().into());
        Self { name: name.into(), input, answer, is_sample: false, options: None, support: None }
    }

    /// Whether it has a name that `judge add` or `stress --save` gives.
    pub fn is_added(&self) -> bool {
        let mut parts = self.name.rsplit('-');
        parts.next().is_some_and(|number| number.parse::<u32>().is_ok())
            && parts.next().is_some_and(|word| [Self::ADDED, Self::FOUND].contains(&word))
    }

    /// Whether `generate` has made it, and so may replace it.
    pub fn is_generated(&self) -> bool {
        self.name.starts_with(Self::GENERATED)
    }

    pub fn options_mut(&mut self) -> &mut TestOptions {
        self.options.get_or_insert_with(|| Box::new(TestOptions::NONE))
    }

    pub fn options(&self) -> &TestOptions {
        static NONE: TestOptions = TestOptions::NONE;
        self.options.as_deref().unwrap_or(&NONE)
    }
}

/// Settings that one test may have for itself.
#[derive(Clone, Debug, PartialEq)]
pub struct TestOptions {
    pub solution_arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    pub comparison: Option<Comparison>,
    /// Files for the solution's working folder, by their name there.
    pub files: Vec<(PathBuf, PathBuf)>,
    pub scale: Scale,
}

impl TestOptions {
    const NONE: Self = Self {
        solution_arguments: Vec::new(),
        checker_arguments: Vec::new(),
        comparison: None,
        files: Vec::new(),
        scale: Scale::OutOf(1.0),
    };
}
