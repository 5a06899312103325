//! `input.format`: what a problem's input looks like. docs/input-format.md describes the language.
//!
//! 1. [`syntax`] turns text into a tree, and a tree into text.
//! 2. `resolve` looks up the tree's names and checks its types, which gives an [`InputFormat`].
//! 3. `constraints` groups the rules by the value that each is checked on.
//! 4. `validate` and `generate` both walk the layout with a `tracker`, so they cannot disagree on what a rule means.
//! 5. `mutate` edits a valid input at the places that the validator notes in an `outline`.

mod constraints;
pub mod examples;
mod expr;
mod gaps;
mod generate;
mod graph;
mod mutate;
mod outline;
mod paces;
mod portable;
mod random;
mod reader;
mod resolve;
mod resolved;
pub mod stamp;
pub mod syntax;
#[cfg(test)]
mod tests;
mod tracker;
mod validate;
mod variable_rules;

pub use self::constraints::Constraints;
use self::expr::VariableId;
pub use self::expr::{Integer, Operator, Relation, Span};
pub use self::gaps::Gaps;
pub use self::generate::GenerationEnd;
pub use self::mutate::Clues;
pub use self::random::Random;
pub use self::reader::Strictness;
use self::resolved::{
    Cells, Constraint, Extent, Guarded, Length, List, Occurrences, Part, Rule, TextKind, ValueKind, Variable,
};
pub use self::resolved::{FormatCaveats, GraphKind, InputFormat};

pub const FILE: &str = "input.format";
