//! Signs that a statement was misread, or has rules in prose. Tests from such a format often reject right solutions.

use std::collections::BTreeSet;

use judge_base::text;
use judge_format::Integer;

use super::{claims, graphs, guesses, named};
use crate::cues::{Cue, words};
use crate::doubt::{FormatDoubt, Indescribable};
use crate::draft::{Draft, RULING, WHOLE_STATEMENT};
use crate::fields::Field;
use crate::statement::{Measure, Section, Sentence};
use crate::structure::{Count, ONE_LESS};

/// No square grid has a longer side.
const LONGEST_SIDE: Integer = 20_000;

pub fn find(draft: &Draft<'_>) -> Option<FormatDoubt> {
    if draft.reading.passages.is_empty() {
        return None;
    }
    // The grave ones come first.
    inexpressible(draft)
        .or_else(|| late_parents(draft))
        .or_else(|| shapes_apart(draft))
        .or_else(|| excluded_grids(draft))
        .or_else(|| unspoken_length(draft))
        .or_else(|| spare_names(draft))
        .or_else(|| huge_square(draft))
        .or_else(|| unspoken_count(draft))
        .or_else(|| unread_language(draft))
        .or_else(|| guesses::find(draft))
}

/// Formulas can be read in any language, but words cannot.
fn unread_language(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let is_known = draft.cue(&[Section::Input, Section::Story], Cue::KnownLanguage).is_some();
    (!is_known).then_some(FormatDoubt::UnknownLanguage)
}

/// Inputs whose values hang together in a way that no rule can state, and that random values never do.
fn inexpressible(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let has_list = draft.fields.iter().any(Field::is_listed);
    let mut counts = draft.fields.iter().flat_map(|field| &field.array).flat_map(Count::fields);
    let has_list_of_lists = counts.any(|count| draft.fields[count].is_listed());
    let kinds = [
        (Indescribable::Traversal, has_list, RULING, Cue::Traversal),
        (Indescribable::Polygon, has_list, RULING, Cue::Polygon),
        (Indescribable::ChainOfMultiples, has_list, RULING, Cue::ChainOfMultiples),
        (Indescribable::RomanNumerals, has_list, RULING, Cue::RomanNumerals),
        (Indescribable::Sudoku, has_list, WHOLE_STATEMENT, Cue::Sudoku),
        (Indescribable::NeighbourLists, has_list_of_lists, RULING, Cue::Neighbours),
    ];
    let (kind, ..) =
        kinds.into_iter().find(|&(_, fits, sections, words)| fits && draft.cue(sections, words).is_some())?;
    Some(FormatDoubt::Indescribable(kind))
}

/// A tree can be given by its parents only if each comes before its children.
fn late_parents(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let is_meant = (0..draft.fields.len()).any(|id| graphs::are_parents(draft, id));
    (is_meant && !draft.has_parents()).then_some(FormatDoubt::Indescribable(Indescribable::LateParents))
}

/// Random circles, segments and ranges cross each other, and points of some shapes lie on one line.
fn shapes_apart(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let is_promise = |&(number, sentence): &(usize, &Sentence)| {
        let is_ruling = RULING.contains(&sentence.section) || Cue::Assumption.is_in(&sentence.text);
        is_ruling && Cue::ShapesApart.is_in(&claims::rest_of(draft, number))
    };
    let (_, sentence) = draft.reading.within(WHOLE_STATEMENT).find(is_promise)?;
    let has_shapes = !draft.has_graph() && draft.fields.iter().any(|field| field.is_listed() && !field.is_alone);
    has_shapes.then(|| unstatable(sentence))
}

/// The statement says that some boards are never given. Random cells are likely to make just such a board.
fn excluded_grids(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let cue = draft.cue(WHOLE_STATEMENT, Cue::NeverGiven).filter(|cue| !draft.understood.contains(cue))?;
    draft.fields.iter().any(Field::is_grid).then(|| unstatable(&draft.reading.sentences[cue]))
}

fn unstatable(promise: &Sentence) -> FormatDoubt {
    FormatDoubt::UnstatablePromise { sentence: text::first_line(&promise.text) }
}

/// A line of any length, which ends with a zero or with the line, has the same length in a few samples by chance.
fn unspoken_length(draft: &Draft<'_>) -> Option<FormatDoubt> {
    draft.fields.iter().find_map(|field| {
        let Some(Count::Fixed(length)) = field.array.clone().filter(|_| field.repeat.is_none() && !draft.is_drawn())
        else {
            return None;
        };
        let in_words = words::NUMBERS
            .get(length.wrapping_sub(1))
            .filter(|_| length > 3)
            .map(|words| format!("|(?:^| )(?i:{words}) "));
        let said = text::pattern(&format!("(?:^|[^0-9]){length}[^0-9]{}", in_words.unwrap_or_default()));
        let is_unspoken = !draft.reading.within(WHOLE_STATEMENT).any(|(_, own)| said.is_match(&own.text))
            || draft.cue(RULING, Cue::Terminator).is_some();
        is_unspoken.then_some(FormatDoubt::UnstatedLength(length))
    })
}

/// The likeliest layout may still have a count that only the samples speak for.
fn unspoken_count(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let has_tree = (draft.has_tree() || draft.has_parents()) && !draft.fields.iter().any(Field::is_grid);
    let counts = draft.fields.iter().flat_map(|field| field.array.iter().chain(&field.repeat));
    let derived = counts.filter(|count| count.is_derived() && !(has_tree && matches!(count, Count::Of(_, ONE_LESS))));
    let mut written = derived.filter_map(|count| count.written(&draft.names()));
    written.find(|count| !draft.is_drawn() && !draft.reading.has_formula(count)).map(FormatDoubt::UnstatedCount)
}

/// The statement bounds more values than the layout has room for.
fn spare_names(draft: &Draft<'_>) -> Option<FormatDoubt> {
    let ruling = draft.unnamed.iter().filter(|fact| fact.measure == Measure::Value && !named::is_in_story(draft, fact));
    let names = BTreeSet::from_iter(ruling.filter_map(|fact| Some(fact.subject.as_ref()?.symbol()?.name.as_str())));
    let room = (0..draft.fields.len()).filter(|&id| !draft.has_read_bound(id)).count();
    (names.len() > room + 1).then(|| FormatDoubt::SpareNames(names.into_iter().map(String::from).collect()))
}

/// A sample's width may equal its height by chance.
fn huge_square(draft: &Draft<'_>) -> Option<FormatDoubt> {
    draft.fields.iter().find_map(|field| match field.repeat {
        Some(Count::Of(side, _))
            if matches!(field.array, Some(Count::Of(width, _)) if width == side)
                && draft.range(side).most > LONGEST_SIDE =>
        {
            Some(FormatDoubt::HugeSquare { name: field.name.clone() })
        }
        _ => None,
    })
}
