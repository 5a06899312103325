//! Many values number something whose count came earlier: a vertex, a row, a place in an array.

use judge_format::Integer;
use judge_format::Relation::{self, AtLeast, AtMost, Less};
use judge_format::syntax::{Clause, Property};

use crate::cues::Cue;
use crate::draft::{Draft, Ground, WHOLE_STATEMENT};
use crate::fields::FieldKind;
use crate::statement::stems;
use crate::structure::{Count, SAME};

pub fn speaks_of_index(phrase: &str) -> bool {
    Cue::Index.is_in(phrase)
}

/// Bounds a field by an earlier size, if it seems to be an index and the samples agree.
pub fn bound(draft: &mut Draft<'_>, id: usize, has_other_bound: bool) {
    let field = draft.fields[id].clone();
    let Some(seen) = field.sample_span().filter(|seen| field.is_whole() && !field.is_count && seen.least >= 0) else {
        return;
    };
    if !is_suggested(draft, id, has_other_bound) || is_amount(draft, id) {
        return;
    }
    let relations: &[Relation] =
        if seen.least == 0 || counts_from_zero(draft, id) { &[Less, AtMost] } else { &[AtMost] };
    for size in sizes_for_index(draft, id) {
        // Samples use most of their vertices or places, so a value that stays far below a size is something else.
        let greatest_size = draft.fields[size].sample_span().map_or(0, |sizes| sizes.most);
        if field.tokens.len() >= 2 && seen.most * 3 < greatest_size && !Cue::Index.is_in(&draft.words(id)) {
            continue;
        }
        let limit = draft.fields[size].value();
        if let Some(&relation) =
            relations.iter().find(|&&relation| draft.offer_bound(id, relation, limit.clone(), Ground::Samples))
        {
            let has_zero =
                seen.least == 0 || (relation == Less && draft.fields.iter().any(|other| other.tokens.contains(&"0")));
            if draft.bounds(id, AtLeast).next().is_none() || draft.range(id).least < 0 {
                draft.offer_bound(id, AtLeast, Integer::from(!has_zero), Ground::Samples);
            }
            return;
        }
    }
}

/// Finds indexes that have only a fixed bound. With `N <= 99`, an edge `u, v <= 99` is meant to have `u, v <= N`. And if
/// `u <= N` is known, a bound that was only guessed for `v` gives way to `v <= N`.
pub fn bound_hidden(draft: &mut Draft<'_>, id: usize) {
    let field = draft.fields[id].clone();
    let sizes_of = |id: usize| {
        Vec::from_iter(draft.sizes_before(id).into_iter().filter(|&size| draft.is_bounded_by(id, AtMost, size)))
    };
    let is_below = |other: usize| draft.is_bounded_by(other, AtLeast, id);
    let is_bounded = !sizes_of(id).is_empty() || (0..draft.fields.len()).any(is_below);
    if !field.is_whole() || field.is_count || field.is_alone || field.has_codes || is_bounded || is_amount(draft, id) {
        return;
    }
    let is_read = draft.has_read_bound(id);
    let is_partner = |&other: &usize| {
        let own = &draft.fields[other];
        let are_ordered = draft.is_bounded_by(id, AtLeast, other);
        own.row == field.row && (are_ordered || (is_half_of_pair(draft, id) && is_half_of_pair(draft, other)))
    };
    let is_edge = is_half_of_pair(draft, id)
        && !Cue::Coordinate.is_in(&draft.passage(id))
        && Cue::Vertices.is_in(&draft.passage(id));
    let mut sizes = Vec::from_iter((0..draft.fields.len()).filter(is_partner).flat_map(sizes_of).filter(|_| !is_read));
    let alike =
        draft.sizes_before(id).into_iter().filter(|&size| is_edge && draft.range(size).most == draft.range(id).most);
    sizes.extend(alike);
    for size in sizes {
        if draft.offer_bound(id, AtMost, draft.fields[size].value(), Ground::Samples) {
            break;
        }
    }
}

fn is_suggested(draft: &Draft<'_>, id: usize, has_other_bound: bool) -> bool {
    let (field, passage) = (&draft.fields[id], draft.passage(id));
    let is_undescribed = stems(field.label.phrase.as_deref().unwrap_or_default()).is_empty();
    let follows_index =
        id > 0 && draft.fields[id - 1].row == field.row && draft.has_upper_bound_from(id - 1, Ground::Samples);
    Cue::Index.is_in(&passage)
        || passage.is_empty()
        || (is_half_of_pair(draft, id) && (is_undescribed || follows_index))
        || (!has_other_bound
            && field.tokens.len() > 2
            && draft.is_obeyed(&[Clause::is(&field.name, Property::Permutation)]))
}

/// Whether a field is an amount and not an index. Its words may say so, or its place: the third value of `u v w` is a weight.
fn is_amount(draft: &Draft<'_>, id: usize) -> bool {
    let field = &draft.fields[id];
    let line = Vec::from_iter(draft.fields.iter().filter(|other| other.row == field.row && !other.is_count));
    let is_third = line.len() == 3 && line[2].name == field.name && !field.is_in_query;
    match &field.label.phrase {
        Some(own) => Cue::EndsInAmount.is_in(own) || (is_third && !Cue::Index.is_in(own)),
        None => is_third || line.len() > 4,
    }
}

fn counts_from_zero(draft: &Draft<'_>, id: usize) -> bool {
    let mut bounds = draft.rules.iter().filter_map(|rule| rule.bound.as_ref());
    let has_example = bounds.any(|bound| bound.relation == Less && bound.limit.has_names());
    let has_zero_beside =
        draft.fields.iter().any(|other| other.row == draft.fields[id].row && other.tokens.contains(&"0"));
    has_example
        || (has_zero_beside && is_half_of_pair(draft, id))
        || draft.cue(WHOLE_STATEMENT, Cue::FromZero).is_some()
}

/// Whether it is one of the first two values on each line of a list, as the ends of an edge are.
fn is_half_of_pair(draft: &Draft<'_>, id: usize) -> bool {
    draft.fields[id].is_listed() && is_half_of_place(draft, id)
}

fn is_half_of_place(draft: &Draft<'_>, id: usize) -> bool {
    draft.line(id).first_chunk::<2>().is_some_and(|pair| pair.contains(&id))
}

/// Whether two sizes stand side by side with the same bound, and count no list of their own.
fn are_sides(draft: &Draft<'_>, [first, second]: [usize; 2]) -> bool {
    let [a, b] = [first, second].map(|size| &draft.fields[size]);
    a.row == b.row && a.is_count == b.is_count && draft.range(first).most == draft.range(second).most
}

/// The likeliest first: a grid's rows and columns by turns, then sizes other than that of the field's own list.
fn sizes_for_index(draft: &Draft<'_>, id: usize) -> Vec<usize> {
    let field = &draft.fields[id];
    let place = id - draft.line(id)[0];
    let mut sizes = draft.sizes_before(id);
    sizes.retain(|&size| draft.fields[size].row < field.row || draft.fields[size].is_count);
    let sides = draft.fields[..id].iter().find(|other| other.is_grid()).and_then(|grid| {
        let width = sizes.iter().find(|&&size| grid.kind == FieldKind::Cells(draft.fields[size].value())).copied();
        Some([
            grid.repeat.as_ref()?.fields().pop()?,
            width.or(grid.array.as_ref().and_then(|count| count.fields().pop()))?,
        ])
    });
    // Without a grid, a place may still be on a board whose sides are the first two sizes.
    let is_place = Cue::Position.is_in(&draft.passage(id)) && is_half_of_place(draft, id);
    let sides =
        sides.or(sizes.first_chunk().copied().filter(|sides: &[usize; 2]| is_place && are_sides(draft, *sides)));
    let is_own_count = |size: usize| matches!(field.list(), Some(&Count::Of(own, SAME)) if own == size);
    sizes.sort_by_key(|&size| {
        (sides.is_none_or(|sides| sides[place % 2] != size), is_own_count(size) && !field.is_alone)
    });
    sizes
}
