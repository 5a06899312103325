//! What a person has decided with `judge settle`. Inputs and outputs are known by their digests, since the names of
//! tests change when they are made again.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Doubt, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rulings {
    /// The inputs that are ruled out.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub set_aside: BTreeSet<String>,
    /// The witnesses differed so often that the problem seemed to have several right answers. That stays true when the
    /// tests that showed it are set aside.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub had_open_ties: bool,
    /// The verdicts on outputs that only a checker could judge, by [`crate::UnsureFailure::output`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub outputs: BTreeMap<String, Verdict>,
    /// An input that was kept for a crash or a timeout is valid, but nobody has looked at its answer.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub doubted_answers: BTreeMap<String, Vec<Doubt>>,
}

impl Rulings {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
