//! What is fixed in a grid: its border, its start, its symmetry, and how often a value occurs.

use judge_format::syntax::{Clause, Expression, Function, Property};
use judge_format::{Integer, Relation};

use crate::cues::Cue;
use crate::draft::{Draft, Ground, RULING, WHOLE_STATEMENT};
use crate::statement::{Measure, Said, Sentence};

/// With more different values than this, a grid holds amounts and not kinds of cells.
const MOST_KINDS: usize = 12;

/// Whether a field is a grid of a few kinds of cells, and no matrix.
pub fn is_board(draft: &Draft<'_>, id: usize) -> bool {
    let field = &draft.fields[id];
    field.grid_sides(&draft.names()).is_some()
        && !is_matrix(draft, id)
        && !(field.has_bounds() && draft.range(id).width() > MOST_KINDS as Integer)
}

fn is_matrix(draft: &Draft<'_>, id: usize) -> bool {
    Cue::Matrix.is_in(&draft.passage(id)) || draft.has_rule(&Clause::is(&draft.fields[id].name, Property::Symmetric))
}

pub fn add_matrix(draft: &mut Draft<'_>, id: usize) {
    let field = draft.fields[id].clone();
    let values = field.sample_values();
    if values.len() > 1 && (is_matrix(draft, id) || field.tokens.len() >= 16) {
        draft.offer(Clause::is(&field.name, Property::Symmetric), Ground::Samples);
    }
    if is_matrix(draft, id) {
        fix(draft, Function::Diagonal.of([field.value()]), &values[..values.len().min(MOST_KINDS)], Ground::Samples);
    }
}

pub fn add_border(draft: &mut Draft<'_>, id: usize) {
    if let Some(cue) = draft.cue(WHOLE_STATEMENT, Cue::Border) {
        let field = &draft.fields[id];
        fix(draft, Function::Border.of([field.value()]), &field.sample_values(), Ground::Hinted(cue));
    }
}

/// A path from a corner may be blocked at once, unless somebody stands there or the statement says that it is not.
pub fn add_corners(draft: &mut Draft<'_>, id: usize) {
    let field = draft.fields[id].clone();
    let Some([rows, columns]) = field.grid_sides(&draft.names()) else { return };
    let paths = [
        (Cue::UpperLeft, [1.into(), 1.into()], [rows.clone(), columns.clone()]),
        (Cue::LowerLeft, [rows, 1.into()], [1.into(), columns]),
    ];
    for (corner, start, goal) in paths {
        let is_free = |own: &Sentence| corner.is_in(&own.text) && Cue::Start.is_in(&own.text);
        let Some((cue, _)) = draft.reading.within(WHOLE_STATEMENT).find(|(_, own)| is_free(own)) else { continue };
        let [start, goal] = [start, goal].map(|place| Expression::element(&field.name, place));
        let is_start = |value: &Expression| draft.offer(start.clone().equals(value.clone()), Ground::Hinted(cue));
        // The goal is as a rule free too, but the samples may show a blocked one.
        if let Some(free) = field.sample_values().into_iter().find(is_start) {
            draft.offer(goal.equals(free), Ground::Hinted(cue));
        }
    }
}

/// Fixes some cells at the value that they have in every sample. Returns whether there is one.
fn fix(draft: &mut Draft<'_>, cells: Expression, values: &[Expression], ground: Ground) -> bool {
    draft.offer_first(values.iter().map(|value| cells.clone().equals(value.clone())), ground)
}

pub fn add_counts(draft: &mut Draft<'_>, id: usize) {
    let (name, values) = (&draft.fields[id].name.clone(), &draft.fields[id].sample_values());
    if draft.has_rule(&Clause::is(name, Property::Distinct)) {
        return;
    }
    let is_needed = draft.cue(WHOLE_STATEMENT, Cue::AtLeast).is_some();
    let has_pairs = draft.cue(RULING, Cue::Pair).is_some() || draft.page.inputs.len() > 1;
    let count = |value: &Expression| Function::Count.of([Expression::name(name), value.clone()]);
    for value in values {
        let exact = (1..=1 + Integer::from(has_pairs)).map(|times| count(value).equals(times));
        let is_exact = values.len() > 2 && draft.offer_first(exact, Ground::Samples);
        if !is_exact && is_needed && *value != values[0] {
            draft.offer(count(value).compared(Relation::AtLeast, 1), Ground::Samples);
        }
    }
    // A number of things that no field holds is most likely that of the rarest kind of cell.
    let unread = Vec::from_iter(
        draft
            .unnamed
            .iter()
            .copied()
            .filter(|fact| fact.measure == Measure::Count && !draft.understood.contains(&fact.position.0)),
    );
    for fact in unread {
        if let (Said::Bound(relation, bound), Some(rarest)) = (&fact.said, values.last()) {
            draft.offer(count(rarest).compared(*relation, bound.expression.clone()), Ground::Hinted(fact.position.0));
        }
    }
}

/// A row and a column that follow a grid, such as a start, usually lead to one kind of cell.
pub fn add_places(draft: &mut Draft<'_>, id: usize) {
    let values = &draft.fields[id].sample_values();
    let (grid, mut next) = (draft.fields[id].name.clone(), id + 1);
    while let [row, column, ..] = &draft.fields[next..] {
        let are_together = row.row == column.row && !row.is_listed();
        // The statement may count them from 1 or from 0.
        let places = [[row.value(), column.value()], [row.value() + 1, column.value() + 1]];
        let mut cells = places.into_iter().map(|place| Expression::element(&grid, place));
        next += 1 + usize::from(are_together && cells.any(|cell| fix(draft, cell, values, Ground::Samples)));
    }
}
