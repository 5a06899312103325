//! Deciding whether an output is right: by comparing it, or by what a jury program says.

mod compare;
pub(crate) mod dialect;
pub(crate) mod grader;
mod matching;
mod near_miss;
mod stream;
#[cfg(test)]
mod tests;
mod unordered;

use std::io::{self, Read};

use judge_model::Comparison;

pub use self::compare::Difference;

/// `None` if the output agrees with the answer.
pub fn compare(expected: impl Read, got: impl Read, rules: Comparison) -> io::Result<Option<Difference>> {
    if rules.spacing.is_unordered() {
        unordered::compare(expected, got, rules)
    } else {
        compare::compare(expected, got, rules)
    }
}
