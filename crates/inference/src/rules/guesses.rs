//! What a format only guesses, although every sentence may have been read.

use judge_base::text;
use judge_format::syntax::{Clause, Property};
use judge_format::{Integer, Relation};

use super::{claims, indexes, lists};
use crate::cues::Cue;
use crate::doubt::FormatDoubt;
use crate::draft::{Draft, Ground, Proposal, RULING, WHOLE_STATEMENT};
use crate::fields::{Field, FieldKind};
use crate::patterns::regex;
use crate::statement::formula::Symbol;
use crate::statement::{Fact, Section};
use crate::structure::{self, Count, PlacedRow, SAME};

pub fn find(draft: &Draft<'_>) -> Option<FormatDoubt> {
    pasted_power(draft)
        .or_else(|| unbounded_value(draft))
        .or_else(|| chance_layout(draft))
        .or_else(|| guessed_values(draft))
        .or_else(|| sorted_samples(draft))
        .or_else(|| inverse_task(draft))
        .or_else(|| rounded_answer(draft))
        .or_else(|| open_tie(draft))
}

fn pasted_power(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let sentence = draft.reading.sentences.iter().find(|own| own.has_guessed_power)?;
    Some(FormatDoubt::PastedPower { sentence: text::first_line(&sentence.text) })
}

fn unbounded_value(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let (_, field) =
        draft.fields.iter().enumerate().find(|&(id, field)| {
            !field.is_count && !field.has_codes && draft.has_upper_bound_from(id, Ground::Unstated)
        })?;
    Some(FormatDoubt::Unbounded { name: field.name.clone(), example: field.tokens.first()?.to_string() })
}

/// A line fits the samples, but the statement does not describe it so, or another value could as well be its count.
fn chance_layout(draft: &Draft<'_>) -> Option<FormatDoubt> {
    if draft.is_drawn() {
        return None;
    }
    let has_cases = structure::has_cases(&draft.blocks);
    let is_by_chance = |id: usize, field: &Field<'_>| {
        let is_open_to_doubt = |count: &Count| {
            let &Count::Of(own, SAME) = count else { return false };
            let (own, passage) = (&draft.fields[own], draft.passage(id));
            let is_twin =
                |other: usize| draft.fields[other].name != own.name && draft.fields[other].tokens == own.tokens;
            let is_said = own.label.name.as_ref().is_some_and(|name| passage.contains(name));
            !is_said && draft.sizes_before(id).into_iter().any(is_twin)
        };
        // The names may have slipped by a line.
        let is_unknown_count =
            field.counts_cases && field.label.name.is_none() && draft.bounds(id, Relation::AtMost).next().is_none();
        let is_its_element = |symbol: &Symbol| symbol.is_indexed && field.label.name.as_ref() == Some(&symbol.name);
        field.label.passage.is_empty()
            // With a count of 1, `A_1 … A_N` looks like a single value.
            || (!field.is_listed() && !has_cases && draft.kept_facts.iter().flat_map(Fact::symbols).any(is_its_element))
            || is_unknown_count
            // One value in each sample may be no list at all.
            || (field.array.is_some() && !field.is_alone && field.tokens.len() <= draft.page.inputs.len())
            || (field.is_in_query && field.label.name.is_none())
            // With `M + K` lines, M are likely to be of one kind and K of another.
            || (field.is_in_query && matches!(field.repeat, Some(Count::Sum(..))))
            || field.array.iter().chain(&field.repeat).any(is_open_to_doubt)
    };
    // Any lines fit a list without a count, so the statement must speak of its end, and of each line of a round.
    let is_unspoken = |placed: &PlacedRow<'_>| {
        let has_end = |count: &Count| *count != Count::UntilEnd || draft.cue(RULING, Cue::EndOfFile).is_some();
        let is_nameless =
            placed.repeat.is_none() && placed.row.fields().all(|id| draft.fields[id].label.name.is_none());
        !placed.repeat.into_iter().chain(placed.cases).all(has_end)
            || (is_nameless && placed.cases.is_some_and(Count::is_open))
    };
    let in_open_list =
        structure::rows(&draft.blocks).into_iter().filter(is_unspoken).find_map(|placed| placed.row.fields().next());
    let field = &draft.fields
        [in_open_list.or_else(|| (0..draft.fields.len()).find(|&id| is_by_chance(id, &draft.fields[id])))?];
    Some(FormatDoubt::GuessedLayout { name: field.name.clone() })
}

/// Only the samples say what kind of value a field has, or how large it is. It is safe to guess that an index is within its list.
fn guessed_values(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let is_guessed = |id: usize, rule: &Proposal| match &rule.bound {
        Some(bound) => {
            let is_index = draft.has_graph() || draft.is_ranking(id) || indexes::speaks_of_index(&draft.words(id));
            bound.field == id
                && bound.relation != Relation::Equal
                && bound.relation.bounds_on(Relation::AtMost)
                && !is_index
        }
        // A few letters of the samples may stand for any.
        None if draft.fields[id].kind == FieldKind::Word => {
            rule.clauses.iter().any(|own| own.mentions(&draft.fields[id].name))
                && draft.fields[id].tokens.iter().all(|word| word.len() == 1)
        }
        None => rule
            .clauses
            .iter()
            .filter(|own| own.mentions(&draft.fields[id].name))
            .flat_map(Clause::properties)
            .any(|own| matches!(own, Property::Text(_) | Property::Balanced(_) | Property::Decimal(_))),
    };
    let guesses = || draft.rules.iter().filter(|rule| rule.ground == Ground::Samples);
    let id = (0..draft.fields.len()).find(|&id| guesses().any(|rule| is_guessed(id, rule)))?;
    Some(FormatDoubt::GuessedValues { name: draft.fields[id].name.clone() })
}

/// A story has many ways to say that a list is in order, and the samples then show it. With `1 2 3` they are only lazy.
fn sorted_samples(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let fewest = if draft.cue(&[Section::Story], Cue::AnyOrder).is_some() { 4 } else { 6 };
    let is_suspect = |&id: &usize| {
        let field = &draft.fields[id];
        let values = field.sample_values().len();
        let has_gaps = field.sample_span().is_some_and(|seen| seen.width() > values as Integer);
        lists::is_plain(draft, id)
            && field.is_alone
            && field
                .list()
                .is_some_and(|count| !count.is_open() && !count.fields().into_iter().any(|own| draft.counts_tests(own)))
            && !field.is_grid()
            && values >= fewest
            && has_gaps
            && !claims::has_order(draft, id)
            && draft.is_obeyed(&[Clause::is(&field.name, Property::Nondecreasing)])
    };
    let id = (0..draft.fields.len()).find(is_suspect)?;
    Some(FormatDoubt::SortedSamples { name: draft.fields[id].name.clone() })
}

/// A task to restore something implies that the input was made from such a thing, unless the answer may be that there is none.
fn inverse_task(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let last_of_story = draft.reading.within(&[Section::Story]).last();
    let mut tasks = last_of_story.into_iter().chain(draft.reading.within(&[Section::Output]));
    let (_, task) = tasks.find(|(_, own)| Cue::Restores.is_in(&own.text))?;
    let may_fail = draft.cue(&[Section::Output], Cue::Impossible).is_some();
    (!may_fail).then(|| FormatDoubt::Inverse { sentence: text::first_line(&task.text) })
}

/// Right programs round differently, and a site's own tests keep clear of the inputs on which that shows.
fn rounded_answer(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let has_fractions = draft.page.answers.iter().any(|answer| regex!(r"[0-9]\.[0-9]").is_match(answer));
    let has_tolerance = draft.cue(&[Section::Output], Cue::Tolerance).is_some();
    (has_fractions && !has_tolerance).then_some(FormatDoubt::RoundedAnswer)
}

/// The output names a best thing, and the statement does not say which one where several are as good.
fn open_tie(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let is_task = |text: &str| Cue::Task.is_in(text);
    let asks_for_best =
        draft.reading.within(WHOLE_STATEMENT).any(|(_, own)| is_task(&own.text) && Cue::Best.is_in(&own.text));
    let cue = draft
        .cue(&[Section::Output], Cue::PrintsThing)
        .filter(|_| asks_for_best && draft.cue(&[Section::Output], Cue::TieRule).is_none())?;
    Some(FormatDoubt::OpenTie { sentence: text::first_line(&draft.reading.sentences[cue].text) })
}
