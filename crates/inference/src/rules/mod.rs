//! Finds a draft's rules. What is stated comes first, and guesses fill the gaps.
//!
//! A needless rule only makes the tests weaker, but a missing one makes them invalid. So guesses only ever narrow the input.

mod alphabets;
mod answers;
mod claims;
mod doubts;
mod graphs;
mod grids;
mod guesses;
mod indexes;
mod kinds;
mod lines;
mod lists;
mod mentions;
mod named;
mod subtasks;
mod unnamed;
mod unread;
mod worded;

use anyhow::{Context, Result};
use judge_base::units::Bytes;
use judge_format::Relation;
use judge_format::syntax::{Clause, Property, Term};
use judge_model::{InputPlan, Shape};

use self::Scope::{Each, Once};
pub use self::claims::rest_of;
use crate::doubt::FormatDoubt;
use crate::draft::{Draft, FieldBound, Ground};
use crate::fields::FieldKind;

/// A way to find something out about the input. Each has a file of its name in `fixtures/`.
pub struct InferenceRule {
    pub name: &'static str,
    scope: Scope,
}

enum Scope {
    Once(fn(&mut Draft<'_>)),
    /// For each field that the first function picks.
    Each(fn(&Draft<'_>, usize) -> bool, fn(&mut Draft<'_>, usize)),
}

const fn rule(name: &'static str, scope: Scope) -> InferenceRule {
    InferenceRule { name, scope }
}

/// Stands for the rows of `promises`, which have names and fixtures of their own.
pub const PROMISES: &str = "promises";

/// A rule sees what those above it have found.
pub const RULES: &[InferenceRule] = &[
    rule("named-bounds", Once(named::add)),
    rule("parents", Each(graphs::are_parents, graphs::add_parents)),
    rule(PROMISES, Each(|_, _| true, worded::add_on_value)),
    rule("described-bounds", Once(unnamed::add)),
    rule("hidden-indexes", Each(is_number, indexes::bound_hidden)),
    rule("graphs", Once(graphs::add)),
    rule(PROMISES, Each(|_, _| true, worded::add_on_shape)),
    rule("divisibility", Each(is_number, lists::add_divisibility)),
    rule("ranges", Each(is_number, lines::add_pair)),
    rule("arrangements", Each(is_number, lines::add_arrangement)),
    rule("days", Each(is_number, lines::add_day)),
    rule("known-names", Each(is_text, lists::add_source)),
    rule("same-length", Each(is_text, lists::add_same_length)),
    rule("single-signs", Each(is_text, alphabets::add_single_signs)),
    rule("order", Each(lists::is_plain, lists::add_order)),
    rule("distinct", Each(lists::is_plain, lists::add_difference)),
    rule("no-duplicates", Each(lists::is_plain, lists::add_unlikely_difference)),
    rule("fixed-ends", Each(lists::is_plain, lists::add_ends)),
    rule("matrices", Each(is_grid, grids::add_matrix)),
    rule("borders", Each(grids::is_board, grids::add_border)),
    rule("free-corners", Each(grids::is_board, grids::add_corners)),
    rule("cell-counts", Each(grids::is_board, grids::add_counts)),
    rule("free-cells", Each(grids::is_board, grids::add_places)),
    rule("answer-bounds", Once(answers::add_stated)),
];

/// Returns the first sign that the result may be wrong, if there is one.
pub fn find(draft: &mut Draft<'_>) -> Result<Option<FormatDoubt>> {
    kinds::find(draft)?;
    RULES.iter().for_each(|rule| rule.apply(draft));
    drop_looser_bounds(draft);
    drop_guesses_until_generable(draft)?;
    subtasks::add(draft);
    draft.unread = unread::sentences(draft);
    ANSWER_SIGN.apply(draft);
    Ok(doubts::find(draft))
}

/// It depends on what was left unread, and so comes last.
pub const ANSWER_SIGN: InferenceRule = rule("answer-sign", Once(answers::add_signs));

impl InferenceRule {
    fn apply(&self, draft: &mut Draft<'_>) {
        draft.proposer = self.name;
        match self.scope {
            Once(propose) => propose(draft),
            Each(is_picked, propose) => {
                for id in 0..draft.fields.len() {
                    if is_picked(draft, id) {
                        propose(draft, id);
                    }
                }
            }
        }
    }
}

fn is_number(draft: &Draft<'_>, id: usize) -> bool {
    draft.fields[id].is_whole()
}

fn is_text(draft: &Draft<'_>, id: usize) -> bool {
    draft.fields[id].kind == FieldKind::Text
}

fn is_grid(draft: &Draft<'_>, id: usize) -> bool {
    draft.fields[id].grid_sides(&draft.names()).is_some()
}

/// Of several fixed bounds on one side, only the tightest is worth a line.
fn drop_looser_bounds(draft: &mut Draft<'_>) {
    for place in (0..draft.rules.len()).rev() {
        let Some(FieldBound { field: id, relation, limit }) = draft.rules[place].bound.clone() else { continue };
        let side = if relation.bounds_on(Relation::AtLeast) { Relation::AtLeast } else { Relation::AtMost };
        let fixed_bounds = draft.bounds(id, side).filter(|(own, _)| !own.has_names()).count();
        if !limit.has_names() && fixed_bounds > 1 && relation != Relation::Unequal {
            let (range, rule) = (draft.range(id), draft.rules.remove(place));
            if draft.range(id) != range {
                draft.rules.insert(place, rule);
            }
        }
    }
}

/// Guesses that each fit the samples may together make it impossible to generate an input. The latest are dropped first.
fn drop_guesses_until_generable(draft: &mut Draft<'_>) -> Result<()> {
    loop {
        let format = draft.format_with(&[]).context("its rules contradict each other")?;
        let attempt = |seed: u64| {
            let plan =
                InputPlan { seed, size: 8 * seed, cases: 1, shape: Shape::Random, fills_case: false, subtask: None };
            format.constraints(None)?.generate(&plan, Bytes::from_mib(1), || Ok(std::io::sink())).map(drop)
        };
        let Err(error) = attempt(1).or_else(|_| attempt(2)) else { return Ok(()) };
        let last_guess = draft.rules.iter().rposition(|rule| {
            rule.bound.is_none() && rule.ground == Ground::Samples && !rule.clauses.iter().any(has_words)
        });
        draft.rules.remove(last_guess.ok_or(error).context("no input could be made from the rules that were found")?);
    }
}

/// Such a rule says which words or characters there are, and without it a field would be a number.
fn has_words(clause: &Clause) -> bool {
    clause.properties().any(|property| matches!(property, Property::Text(_) | Property::Balanced(_)))
        || clause.expressions().iter().any(|part| matches!(part.term.value, Term::Word(_)))
}
