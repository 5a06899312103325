//! Which answers came from a person. `regen` checks the reference against those, and never rewrites them.
//!
//! This is kept in a hidden file among the tests. It identifies a test by its input, so renaming the test is safe.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use judge_model::Test;
use judge_storage::document::Document;
use judge_storage::files;
use judge_storage::transaction::Transaction;
use serde::{Deserialize, Serialize};

pub const FILE: &str = ".answers.toml";

/// The key is the digest of a test's input.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AnswerOrigins(BTreeMap<String, AnswerOrigin>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AnswerOrigin {
    /// By a person, or by a solution that they chose to trust.
    Given,
    /// By the reference. Holds the answer's digest: if the file differs now, a person has edited it.
    Computed(String),
}

impl AnswerOrigins {
    pub fn read(tests_folder: &Path) -> Result<Self> {
        let path = tests_folder.join(FILE);
        if path.exists() { Document::read(&path)?.parse() } else { Ok(Self::default()) }
    }

    /// Makes a change to the origins part of a transaction in the tests' folder, or in one above it.
    pub fn update(tests_folder: &Path, transaction: &Transaction, change: impl FnOnce(&mut Self)) -> Result<()> {
        let (old, place) = (Self::read(tests_folder)?, tests_folder.strip_prefix(transaction.folder())?.join(FILE));
        let mut new = old.clone();
        change(&mut new);
        if new == old { Ok(()) } else { transaction.write(&place, toml::to_string(&new)?.as_bytes()) }
    }

    /// Whether the answer came from the statement or from a person.
    pub fn is_given(&self, test: &Test) -> bool {
        let is_from_person = || match self.of(test) {
            Some(AnswerOrigin::Given) => true,
            Some(AnswerOrigin::Computed(known)) => *known != digest(&test.answer),
            None => test.is_added(),
        };
        test.answer.exists() && (test.is_sample || is_from_person())
    }

    pub fn note_given(&mut self, input: &Path) {
        self.0.insert(digest(input), AnswerOrigin::Given);
    }

    /// Notes that the reference wrote the answer. For a setter's own tests that is assumed, so nothing is stored.
    pub fn note_computed(&mut self, test: &Test) {
        if test.is_added() || self.of(test).is_some() {
            self.0.insert(digest(&test.input), AnswerOrigin::Computed(digest(&test.answer)));
        }
    }

    fn of(&self, test: &Test) -> Option<&AnswerOrigin> {
        if self.0.is_empty() { None } else { self.0.get(&digest(&test.input)) }
    }
}

fn digest(path: &Path) -> String {
    files::short_digest(path).unwrap_or_default()
}
