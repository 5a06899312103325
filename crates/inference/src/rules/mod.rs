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
mod named;
mod subtasks;
mod unnamed;
mod unread;

use anyhow::{Context, Result};
use judge_base::units::Bytes;
use judge_format::Relation;
use judge_format::syntax::{Clause, Property, Term};
use judge_model::{InputPlan, Shape};

use crate::doubt::FormatDoubt;
use crate::draft::{Draft, FieldBound, Ground};

/// Returns the first sign that the result may be wrong, if there is one.
pub fn find(draft: &mut Draft<'_>) -> Result<Option<FormatDoubt>> {
    kinds::find(draft)?;
    let unnamed = named::add(draft);
    unnamed::add(draft, &unnamed);
    (0..draft.fields.len()).for_each(|id| indexes::bound_hidden(draft, id));
    drop_looser_bounds(draft);
    graphs::add(draft)?;
    lists::add(draft);
    grids::add(draft, &unnamed);
    drop_guesses_until_generable(draft)?;
    subtasks::add(draft);
    answers::add_stated(draft);
    draft.unread = unread::sentences(draft);
    answers::add_signs(draft);
    Ok(doubts::find(draft, &unnamed))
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
