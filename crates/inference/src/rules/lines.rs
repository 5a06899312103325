//! What the values on one line have to do with each other.

use judge_format::Relation::{AtLeast, AtMost, Greater, Unequal};
use judge_format::syntax::{Clause, Expression, Function};
use judge_format::{Integer, Span};

use crate::cues::Cue;
use crate::draft::{CONVINCING, Draft, Ground, WHOLE_STATEMENT};

pub fn has_points(draft: &Draft<'_>, id: usize) -> bool {
    Cue::Coordinate.is_in(&draft.passage(id))
        || draft.fields.iter().any(|other| other.row == draft.fields[id].row && other.name.starts_with(['y', 'Y']))
}

/// Two values of one line that are alike may be the ends of a range, or have to differ. So may `x1` and `x2` in `x1 y1 x2 y2`.
pub fn add_pair(draft: &mut Draft<'_>, id: usize) {
    let (field, ranges) = (draft.fields[id].clone(), draft.ranges_with(&[]));
    let line = Vec::from_iter(
        (0..draft.fields.len()).filter(|&other| draft.fields[other].row == field.row && !draft.fields[other].is_count),
    );
    let has_points = has_points(draft, id);
    let distance = if has_points && line.len() >= 4 { 2 } else { 1 };
    let Some(earlier) = id.checked_sub(distance).filter(|earlier| line.contains(earlier) && line.contains(&id)) else {
        return;
    };
    let other = draft.fields[earlier].clone();
    let is_related = draft.main_clauses().any(|rule| rule.mentions(&other.name) && rule.mentions(&field.name));
    let is_stated = draft.has_read_bound(id);
    let is_unknown = draft.bounds(id, AtMost).all(|(_, ground)| ground == Ground::Unstated);
    if is_related || (ranges[earlier].most.abs_diff(ranges[id].most) > 1 && !is_unknown) {
        return;
    }
    let has_graph = draft.has_graph();
    let cue = draft.cue_beside(id, Cue::Range).filter(|_| !has_graph && (distance == 2 || !has_points));
    let is_convincing = field.tokens.len() >= if is_stated || line.len() > 2 * distance { CONVINCING } else { 3 }
        && !has_graph
        && (distance == 2 || !has_points);
    let ground = Ground::of_guess(cue);
    let are_indexes = draft.has_upper_bound_from(id, Ground::Samples);
    let may_tie = draft.cue(WHOLE_STATEMENT, Cue::MayBeEqual).is_some();
    if (cue.is_some() || is_convincing)
        && [Greater, AtLeast]
            .into_iter()
            .skip(may_tie.into())
            .any(|relation| draft.offer_bound(id, relation, other.value(), ground))
    {
        return;
    }
    let cue = draft.cue_beside(id, Cue::Different);
    if (cue.is_some() && (distance == 2 || !has_points))
        || (are_indexes && !has_points && !may_tie && !field.is_in_query)
    {
        draft.offer_bound(id, Unequal, other.value(), Ground::of_guess(cue));
    }
    // Three that all differ do so from the first to the last as well.
    if let Some(cue) = cue.filter(|_| !has_points) {
        for &alike in line.iter().filter(|&&other| other < earlier && ranges[other] == ranges[id]) {
            draft.offer_bound(id, Unequal, draft.fields[alike].value(), Ground::Hinted(cue));
        }
    }
}

/// Lines that each hold all the values of a small range once, as the faces of a die do.
pub fn add_arrangement(draft: &mut Draft<'_>, id: usize) {
    let field = &draft.fields[id];
    let line = Vec::from_iter(draft.fields.iter().filter(|other| other.row == field.row).map(|other| other.value()));
    if line.len() >= 4
        && line.last() == Some(&field.value())
        && field.tokens.len() >= 2
        && draft.range(id).width() <= 2 * line.len() as Integer
    {
        let differs =
            |place: usize| Clause::Chain(vec![line[place].clone()], vec![(Unequal.into(), line[..place].into())]);
        draft.offer_together((1..line.len()).map(differs).collect(), Ground::Samples);
    }
}

/// A day beside a month must be one that the month has.
pub fn add_day(draft: &mut Draft<'_>, id: usize) {
    if draft.range(id) != Span::new(1, 31) {
        return;
    }
    let neighbours = id.saturating_sub(1)..draft.fields.len().min(id + 2);
    if let Some(month) = neighbours.into_iter().find(|&other| draft.range(other) == Span::new(1, 12)) {
        let (month, day) = (draft.fields[month].value(), draft.fields[id].value());
        // 28 in February and else 30, and one more in the long months.
        let is_long = (month.clone() + month.clone() / 8) % 2;
        let is_not_february = Function::Min.of([1.into(), (month - 2).abs()]);
        let days = Expression::from(28) + is_long + Expression::from(2) * is_not_february;
        draft.offer_first([day.clone().compared(AtMost, 28), day.compared(AtMost, days)], Ground::Samples);
    }
}
