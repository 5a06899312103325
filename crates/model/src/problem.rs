//! A problem, as every package format is loaded into it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_base::front_end::advice;
use serde::{Deserialize, Serialize};

use crate::{
    BuildContext, Declarations, Grounds, ImportDoubts, Lack, LanguageLimits, Limits, Note, Recipe, Scoring, Support,
    Task, Test, TestMaking, TimeRule, Topics,
};

/// What every package format is loaded into.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    pub root: PathBuf,
    pub listing: Listing,
    pub storage: ProblemStorage,
    pub limits: Limits,
    /// Limits that the problem sets for single languages, by their name.
    pub language_limits: BTreeMap<String, LanguageLimits>,
    /// For a package that stores no time limit: how to derive one.
    pub time_rule: Option<TimeRule>,
    /// In natural order of their names, unless the format has another. Everything
    /// else refers to a test by its index here.
    pub tests: Vec<Test>,
    pub basis: Basis,
    pub scoring: Scoring,
    pub task: Task,
    /// Whether its settings say how much white space matters, so that `generate` must not decide that.
    pub states_spacing: bool,
    pub build_context: BuildContext,
    pub doubts: ImportDoubts,
    pub grounds: Grounds,
    pub making: TestMaking,
    pub declared: Declarations,
    /// What a user should know before trusting a verdict.
    pub notes: Vec<Note>,
}

/// How people find a problem, and what lists show of it.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub title: String,
    pub aliases: Vec<String>,
    /// The contest that it came with, and its letter there.
    pub contest: Option<String>,
    pub letter: Option<String>,
    pub topics: Topics,
    /// It was imported from a site, whose own tests are what counts.
    pub is_from_site: bool,
    /// Tells apart problems of the same name in one table of results. The first has 0, the second 1.
    pub namesake: usize,
}

/// Where and how a problem is stored.
#[derive(Clone, Debug, Default)]
pub struct ProblemStorage {
    /// The name of its package format. No rule depends on it.
    pub format: &'static str,
    /// It came as an archive, so its root is a copy in the cache.
    pub is_packed: bool,
    /// Paths that no program may read: the problem's folder or archive, and its workspace.
    pub private: Vec<PathBuf>,
    /// Where `regen` and `stress --save` may write. Without it, tests are generated into the cache.
    pub tests_folder: Option<PathBuf>,
    /// What the names of new tests start with, where several programs keep their tests in that folder.
    pub test_prefix: String,
}

impl Problem {
    /// Whether a recipe's test is kept in the problem's folder. A package is never written to, so there none is.
    pub fn stores(&self, recipe: &Recipe) -> bool {
        recipe.deferred.is_none() && self.storage.tests_folder.is_some()
    }

    /// The recipes of the tests that are made in the cache.
    pub fn unstored_recipes(&self) -> impl Iterator<Item = &Recipe> {
        self.making.recipes.iter().filter(|recipe| !self.stores(recipe))
    }

    /// Its notes as sentences, which is how reports store them.
    pub fn worded_notes(&self) -> Vec<String> {
        self.notes.iter().map(ToString::to_string).collect()
    }

    /// What each of its generated tests rests on.
    pub fn supports(&self) -> Vec<&Support> {
        self.tests.iter().filter_map(|test| test.support.as_deref()).collect()
    }

    /// Whether a generator, and no person, writes this test's input.
    pub fn makes_input_of(&self, test: &str) -> bool {
        self.making.recipes.iter().any(|recipe| recipe.makes_input() && self.tests[recipe.test].name == test)
    }

    /// Whether its site has an interactor, a grader or the like, without which no solution runs as it should.
    pub fn lacks_jury(&self) -> bool {
        self.doubts.lacks.iter().any(|lack| *lack != Lack::TimeLimit && !lack.is_about_output())
    }

    /// Whether an output may be right although it differs from the answer.
    pub fn lacks_checker(&self) -> bool {
        self.doubts.lacks.iter().any(|lack| lack.is_about_output())
    }

    /// The error for a missing reference solution. `flag` is the command's option for giving one.
    pub fn lacks_reference(&self, flag: &str) -> String {
        let otherwise = advice(format!(", or pass {flag} FILE"), String::new());
        let unset = || format!("{} has no reference solution; set `reference` in problem.toml{otherwise}", self.name);
        self.declared.missing.first().map_or_else(unset, ToString::to_string)
    }
}

/// Where a problem's tests come from, and so how much passing them proves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The statement's samples, and tests that the user added.
    Samples,
    /// Inputs made from an inferred format, or by a collection's generators.
    Generated,
    #[default]
    Authored,
}

impl Test {
    /// An input that is not yet one of a problem's tests. It is compared, or checked, as the last of those is.
    pub fn like_last_of(problem: &Problem, input: PathBuf, answer: PathBuf) -> Self {
        Self {
            options: problem.tests.last().and_then(|last| last.options.clone()),
            ..Self::new(Self::FOUND, input, answer)
        }
    }
}
