//! Finds the lists that keep rising or falling, as under `previous(r) < l < r`.
//!
//! Drawn from all that is left of their range, such values would use it up within a few rounds.

use std::collections::BTreeMap;

use crate::expr::Expr;
use crate::variable_rules::{Pace, VariableRules, static_span};
use crate::{Integer, Relation, Span, Variable, VariableId};

pub fn of(variables: &[Variable], rules: &[VariableRules<'_>]) -> Vec<(VariableId, Pace)> {
    let mut all = Vec::new();
    for (leader, own) in rules.iter().enumerate() {
        for &(guard, bound) in own.guards.iter().filter(|(guard, _)| guard.when.is_empty()) {
            let (Some((relation, bound)), &[side]) = (bound, &guard.sides[..]) else { continue };
            let ([Some(offset), None] | [None, Some(offset)]) = relation.offsets() else { continue };
            let (is_rising, bound) = (relation.bounds_on(Relation::AtLeast), bound.clone().plus(offset));
            let [(step, moved), (step_elsewhere, _)] =
                [0, 1 << 40].map(|start| shortest_round(variables, rules, leader, start, &bound, is_rising));
            if step != step_elsewhere || step < 0 {
                continue;
            }
            // A value that does not move with the leader is a distance, as `d` in `previous(s) + previous(d) <= s`.
            let named = bound.neighbours().into_iter().filter(|&(id, _)| id > leader).map(|(id, _)| (id, true));
            let members = BTreeMap::from_iter(named.chain(moved.into_keys().map(|id| (id, is_rising))));
            let pace = Pace { leader, side, is_rising, step, members: members.len() };
            all.extend(members.into_iter().map(|(id, is_rising)| (id, Pace { is_rising, ..pace })));
        }
    }
    all
}

/// Follows a round in which the leader is at `start`, and every value stays as near to it as it may. Returns how far the
/// next round's leader is from `start`, and the values that depend on the leader.
fn shortest_round(
    variables: &[Variable],
    rules: &[VariableRules<'_>],
    leader: VariableId,
    start: Integer,
    next: &Expr,
    is_rising: bool,
) -> (Integer, BTreeMap<VariableId, Integer>) {
    let nearest = |bound: &Expr, moved: &BTreeMap<VariableId, Integer>| {
        let span = bound.span(&|leaf| match leaf {
            Expr::Value(id) | Expr::Neighbour { of: id, .. } if moved.contains_key(id) => Span::only(moved[id]),
            _ => static_span(rules, leaf),
        });
        if is_rising { span.least } else { span.most }
    };
    let (mut moved, last) = (BTreeMap::from([(leader, start)]), next.neighbours().into_iter().map(|(id, _)| id).max());
    for id in (leader + 1..=last.unwrap_or(leader)).filter(|&id| variables[id].lists == variables[leader].lists) {
        let bounds = if is_rising { &rules[id].lower } else { &rules[id].upper };
        let bounds = bounds.iter().filter(|bound| bound.variables().iter().any(|own| moved.contains_key(own)));
        let value = bounds.map(|bound| nearest(bound, &moved)).reduce(if is_rising { Ord::max } else { Ord::min });
        moved.extend(value.map(|value| (id, value)));
    }
    let distance = nearest(next, &moved).saturating_sub(start);
    (if is_rising { distance } else { distance.saturating_neg() }, moved)
}
