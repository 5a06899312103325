//! Trees and graphs.

use judge_format::GraphKind::{Acyclic, Connected, RootedTree, Simple, Tree};
use judge_format::Relation::{AtLeast, AtMost, Greater, Less, Unequal};
use judge_format::syntax::{Clause, Expression, Property};

use crate::cues::Cue;
use crate::draft::{Draft, Ground, RULING, WHOLE_STATEMENT};
use crate::statement::Section;
use crate::structure::{Count, ONE_LESS};

pub fn add(draft: &mut Draft<'_>) {
    let mut has_graph = false;
    for id in 0..draft.fields.len() {
        has_graph |= are_vertices(draft, id) && add_edges(draft, id, has_graph);
    }
}

/// Whether a field and the next are in one list, and have the same earlier value as their bound.
fn are_vertices(draft: &Draft<'_>, id: usize) -> bool {
    let [from, to, ..] = &draft.fields[id..] else { return false };
    let sizes =
        |id: usize| Vec::from_iter(draft.bounds(id, AtMost).map(|(limit, _)| limit).filter(|own| own.has_names()));
    let is_ordered = sizes(id).is_empty() && draft.is_bounded_by(id + 1, AtLeast, id);
    let are_alike = sizes(id + 1).iter().any(|size| is_ordered || sizes(id).contains(size));
    let is_first = id == 0 || draft.fields[id - 1].row != from.row || !are_vertices(draft, id - 1);
    from.row == to.row && from.is_listed() && from.list() == to.list() && !from.is_in_query && are_alike && is_first
}

/// Returns whether the list is a graph.
fn add_edges(draft: &mut Draft<'_>, id: usize, is_second: bool) -> bool {
    let (from, to) = (draft.fields[id].name.clone(), draft.fields[id + 1].name.clone());
    let is = |kind| Clause::tuple_is(&[&from, &to], Property::Graph(kind));
    let ordered = |relation| Expression::name(&from).compared(relation, Expression::name(&to));
    if draft.is_ranking(id) && draft.is_ranking(id + 1) {
        return false;
    }
    let tree = draft.cue(WHOLE_STATEMENT, Cue::Tree);
    if matches!(draft.fields[id].list(), Some(Count::Of(_, ONE_LESS))) {
        let has_sides =
            Cue::ParentOrChild.is_in(&draft.passage(id)) || draft.cue(WHOLE_STATEMENT, Cue::Rooted).is_some();
        let kinds = has_sides.then_some(RootedTree).into_iter().chain([Tree]);
        if draft.offer_first(kinds.map(is), Ground::of_guess(tree)) {
            return true;
        }
    }
    // "At most one parent" means a forest. Edges form one if each leads to a higher vertex, and no two to the same.
    if let Some(cue) = draft.cue_beside(id, Cue::OneParent)
        && draft.offer_together(vec![ordered(Less), Clause::is(&to, Property::Distinct)], Ground::Hinted(cue))
    {
        return true;
    }
    let counts = draft.fields[id].list().map(Count::fields).unwrap_or_default();
    let description = draft.passage(id) + &String::from_iter(counts.into_iter().map(|count| draft.words(count)));
    let has_kind = id > 0 && draft.fields[id - 1].row == draft.fields[id].row && draft.fields[id - 1].has_codes;
    let is_query = (has_kind || Cue::NoEdges.is_in(&description)) && !Cue::Edges.is_in(&draft.passage(id));
    if is_query || (!Cue::Edges.is_in(&description) && (is_second || draft.cue(WHOLE_STATEMENT, Cue::Edges).is_none()))
    {
        return false;
    }
    let cue = draft.cue(WHOLE_STATEMENT, Cue::SimpleGraph);
    // Weighted edges may repeat, unless the statement says that they do not.
    let has_weights = draft.fields.get(id + 2).is_some_and(|next| next.row == draft.fields[id].row);
    if draft.cue(WHOLE_STATEMENT, Cue::RepeatedEdges).is_none() && (cue.is_some() || !has_weights) {
        draft.offer_first([is(Simple), Clause::tuple_is(&[&from, &to], Property::Distinct)], Ground::of_guess(cue));
    }
    if let Some(cue) = draft.cue_beside(id, Cue::OrderedEnds) {
        draft.offer_first([Less, Greater].map(ordered), Ground::Hinted(cue));
    }
    let has_loops = draft.cue(WHOLE_STATEMENT, Cue::MayBeEqual).is_some();
    if !has_loops && !draft.has_rule(&is(Simple)) {
        draft.offer_bound(id + 1, Unequal, Expression::name(&from), Ground::Samples);
    }
    if let Some(cue) = draft.cue(WHOLE_STATEMENT, Cue::Acyclic) {
        draft.offer(is(Acyclic), Ground::Hinted(cue));
    }
    let (promise, may_be_apart) =
        (draft.cue(WHOLE_STATEMENT, Cue::Connected), draft.cue(&[Section::Output], Cue::Impossible).is_some());
    let is_denied =
        draft.cue(RULING, Cue::MayBeApart).is_some_and(|denial| promise.is_none_or(|promise| promise == denial));
    if !is_denied && (promise.is_some() || !may_be_apart) {
        draft.offer(is(Connected), Ground::of_guess(promise));
    }
    true
}

pub fn are_parents(draft: &Draft<'_>, id: usize) -> bool {
    let field = &draft.fields[id];
    let is_in_pair = are_vertices(draft, id) || (id > 0 && are_vertices(draft, id - 1));
    let is_parent = Cue::Parent.is_in(&draft.words(id)) && (field.is_alone || field.label.phrase.is_some());
    is_parent && field.is_listed() && field.is_whole() && !field.is_in_query && !is_in_pair
}

/// A tree that is given as each vertex's parent. If each parent comes before its child, there is no cycle.
pub fn add_parents(draft: &mut Draft<'_>, id: usize) {
    const NUMBERINGS: &[&str] = &[
        // From 1, without the root.
        "1 <= x <= index(x)",
        // From 1, with 0 for the root, and the same with -1.
        "min(1, index(x) - 1) <= x < index(x)",
        "min(1, 2 * index(x) - 3) <= x < index(x) and x != 0",
        // From 0, with -1 for the root, and without the root.
        "min(0, index(x) - 2) <= x < index(x) - 1",
        "0 <= x < index(x)",
    ];
    let field = &draft.fields[id];
    draft.offer_templates(NUMBERINGS, &[("x", field.value())], Ground::Hinted(field.label.passage.start.0));
}
