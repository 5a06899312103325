//! The rules in force, sorted by the variable that each is checked on, and what follows from them.

use anyhow::{Result, bail};

use crate::expr::{Expr, Inequality};
use crate::paces;
use crate::variable_rules::{self, Pace, VariableRules};
use crate::{
    Cells, Constraint, GraphKind, Guarded, InputFormat, Occurrences, Operator, Relation, Rule, Span, VariableId,
};

/// How often each rule narrows the ranges. Without a limit, `a < b` and `b < a` would narrow them one value at a time.
const NARROWING_ROUNDS: usize = 6;
/// A variable keeps this many lower and upper bounds. In a long chain `a < b < c …` their number could explode.
const MOST_BOUNDS: usize = 8;

pub struct Constraints<'a> {
    pub(super) format: &'a InputFormat,
    pub(super) of: Vec<VariableRules<'a>>,
}

impl InputFormat {
    /// The rules of the whole problem, with those of a subtask if one is named. Fails if they contradict each other.
    pub fn constraints(&self, subtask: Option<&str>) -> Result<Constraints<'_>> {
        Constraints::new(self, subtask)
    }
}

impl<'a> Constraints<'a> {
    fn new(format: &'a InputFormat, subtask: Option<&str>) -> Result<Self> {
        let mut own = Self { format, of: format.variables.iter().map(|_| VariableRules::default()).collect() };
        let rules =
            Vec::from_iter(format.rules.iter().filter(|rule| [None, subtask].contains(&rule.subtask.as_deref())));
        for (variable, rules) in format.variables.iter().zip(&mut own.of) {
            rules.range = Span::new(if variable.kind.is_text() { 1 } else { -2 * Span::LIMIT }, 2 * Span::LIMIT);
        }
        for &rule in &rules {
            own.attach(rule);
        }
        for count in format.variables.iter().flat_map(|variable| &variable.dimensions) {
            elements_in(count).into_iter().for_each(|id| own.of[id].is_kept = true);
        }
        own.narrow(&rules)?;
        own.gather_bounds(&rules);
        paces::of(&format.variables, &own.of).into_iter().for_each(|(id, pace)| own.of[id].paces.push(pace));

        let implied = Vec::from_iter(rules.iter().flat_map(|&rule| {
            own.implied_by(&rule.constraint)
                .into_iter()
                .map(|inequality| Rule { constraint: Constraint::Holds(inequality), ..rule.clone() })
        }));
        own.narrow(&Vec::from_iter(implied.iter().chain(rules)))?;
        for rule in implied {
            if let Constraint::Holds(inequality) = rule.constraint {
                own.entangle(&inequality, inequality.variables());
            }
        }
        Ok(own)
    }

    /// For each value in the layout's order, a range that holds all that it can be.
    pub fn ranges(&self) -> Vec<Span> {
        self.of.iter().map(|own| own.range).collect()
    }

    fn attach(&mut self, rule: &'a Rule) {
        let Some(subject) = rule.constraint.subject() else { return };
        let place = (subject, self.of[subject].rules.len());
        self.of[subject].rules.push(rule);
        looked_back_at(&rule.constraint).into_iter().for_each(|id| self.of[id].is_kept = true);
        match &rule.constraint {
            Constraint::Among { source, .. } => self.of[*source].is_source = true,
            Constraint::Guarded(guard) if guard.when.iter().all(|own| !own.variables().contains(&subject)) => {
                let bound = guard.then.solved_for(subject).filter(|(_, other)| !mentions_value(other, subject));
                self.of[subject].guards.push((guard, bound));
            }
            Constraint::Total(total) => {
                let terms =
                    Vec::from_iter(total.left.variables().into_iter().filter(|&id| self.are_siblings(id, subject)));
                terms.into_iter().for_each(|id| self.of[id].summed_in.push(place));
            }
            _ => {}
        }
    }

    pub(super) fn static_span(&self, leaf: &Expr) -> Span {
        variable_rules::static_span(&self.of, leaf)
    }

    fn narrow(&mut self, rules: &[&Rule]) -> Result<()> {
        for rule in rules.iter().cycle().take(NARROWING_ROUNDS * rules.len()) {
            let ids = if let Constraint::Holds(inequality) = &rule.constraint {
                inequality.variables()
            } else {
                Vec::from_iter(rule.constraint.subject())
            };
            for id in ids {
                let range = self.of[id].range;
                self.of[id].range = match &rule.constraint {
                    Constraint::Holds(inequality) if self.is_always_checked_with(id, inequality) => {
                        range.narrowed(|trial| {
                            inequality
                                .may_hold(&|leaf| if *leaf == Expr::Value(id) { trial } else { self.static_span(leaf) })
                        })
                    }
                    Constraint::Options(_, values) => {
                        let left =
                            values.iter().filter(|&&value| range.contains(value)).map(|&value| Span::only(value));
                        left.reduce(Span::hull).unwrap_or(Span::new(1, 0))
                    }
                    Constraint::Among { source, .. } => range.and(self.of[*source].range),
                    _ => range,
                };
                if self.of[id].range.is_empty() {
                    let name = &self.format.variables[id].name;
                    bail!(
                        "no value of {name} meets {} and the other rules; loosen one of them",
                        self.format.quote(rule)
                    );
                }
            }
        }
        Ok(())
    }

    /// A rule on the values of a list says nothing of other values when the list is empty: `1 <= u <= N` allows `N` = 0.
    fn is_always_checked_with(&self, id: VariableId, inequality: &Inequality) -> bool {
        let subject = inequality.variables().into_iter().max().unwrap_or(id);
        let (own, last) = (&self.format.variables[id], &self.format.variables[subject]);
        let is_never_empty = || {
            last.lists.len() == own.lists.len() + 1
                && !last.dimensions.is_empty()
                && last.dimensions.iter().all(|count| count.span(&|leaf| self.static_span(leaf)).least > 0)
        };
        own.alternative == last.alternative && (own.lists == last.lists || is_never_empty())
    }

    /// Goes from the last variable to the first, so that in `a < b <= N` the bound on `b` reaches `a`.
    fn gather_bounds(&mut self, rules: &[&Rule]) {
        let mut inequalities = Vec::from_iter(rules.iter().filter_map(|rule| match &rule.constraint {
            Constraint::Holds(inequality) => Some((rule.constraint.subject()?, inequality)),
            _ => None,
        }));
        let is_between_two =
            |inequality: &Inequality| matches!([&inequality.left, &inequality.right], [Expr::Value(_), Expr::Value(_)]);
        inequalities.sort_by_key(|&(subject, _)| std::cmp::Reverse(subject));
        for group in inequalities.chunk_by(|a, b| a.0 == b.0) {
            let subject = group[0].0;
            for (_, inequality) in group {
                let solved = inequality.solved_for(subject).filter(|(_, other)| !mentions_value(other, subject));
                let mut others = inequality.variables();
                if let Some((relation, other)) = solved {
                    self.add_bound(subject, relation, other);
                    others
                        .retain(|&id| id != subject && !(is_between_two(inequality) && self.are_siblings(id, subject)));
                }
                self.entangle(inequality, others);
            }
            for (relation, other) in group.iter().filter_map(|(_, inequality)| inequality.solved_for(subject)) {
                let Expr::Value(earlier) = *other else { continue };
                let [above, below] =
                    relation.offsets().map(|offset| offset.filter(|_| self.are_siblings(earlier, subject)));
                let VariableRules { lower, upper, .. } = &self.of[subject];
                let upper = above
                    .into_iter()
                    .flat_map(|offset| upper.iter().map(move |bound| (Relation::AtMost, bound.clone().plus(-offset))));
                let lower = below
                    .into_iter()
                    .flat_map(|offset| lower.iter().map(move |bound| (Relation::AtLeast, bound.clone().plus(-offset))));
                for (relation, bound) in Vec::from_iter(upper.chain(lower)) {
                    if bound.variables().iter().all(|&id| id < earlier) {
                        self.add_bound(earlier, relation, &bound);
                    }
                }
            }
        }
    }

    fn are_siblings(&self, a: VariableId, b: VariableId) -> bool {
        let [a, b] = [a, b].map(|id| &self.format.variables[id]);
        a.lists == b.lists && a.alternative == b.alternative
    }

    /// A fixed bound is in the variable's range already.
    fn add_bound(&mut self, id: VariableId, relation: Relation, bound: &Expr) {
        let VariableRules { lower, upper, .. } = &mut self.of[id];
        for (bounds, offset) in [lower, upper].into_iter().zip(relation.offsets()) {
            let is_useful = !matches!(bound, Expr::Constant(_)) && bounds.len() < MOST_BOUNDS;
            bounds.extend(offset.filter(|_| is_useful).map(|offset| bound.clone().plus(offset)));
        }
    }

    fn entangle(&mut self, inequality: &Inequality, mut ids: Vec<VariableId>) {
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().for_each(|id| self.of[id].entangled.push(inequality.clone()));
    }

    /// What a constraint on a list implies for its length. For example, ten distinct values need a range of ten.
    fn implied_by(&self, constraint: &Constraint) -> Vec<Inequality> {
        let Some(subject) = constraint.subject() else { return Vec::new() };
        let product = |a, b| Expr::binary(Operator::Multiply, a, b);
        let variable = &self.format.variables[subject];
        if let Constraint::Characters(Occurrences { relation: Relation::Equal | Relation::AtLeast, times, .. }) =
            constraint
        {
            return vec![Inequality { left: Expr::Value(subject), relation: Relation::AtLeast, right: times.clone() }];
        }
        let Some(length) = variable.list_length().filter(|_| variable.alternative.is_none()) else { return Vec::new() };
        let length_is = |relation, right| Inequality { left: length.clone(), relation, right };
        match constraint {
            Constraint::Distinct(ids) | Constraint::Unique { variables: ids, .. }
                if ids.iter().all(|&id| !self.format.variables[id].kind.is_text()) =>
            {
                Vec::from_iter(
                    ids.iter().map(|&id| self.width(id)).reduce(product).map(|most| length_is(Relation::AtMost, most)),
                )
            }
            Constraint::Sorted(id, Relation::Less | Relation::Greater) => {
                vec![length_is(Relation::AtMost, self.width(*id))]
            }
            &Constraint::Graph(ends, kind) => {
                let vertices = width_between(self.vertex_bounds(ends));
                let pairs = product(vertices.clone(), vertices.clone().plus(-1));
                match kind {
                    GraphKind::Tree | GraphKind::RootedTree => vec![length_is(Relation::Equal, vertices.plus(-1))],
                    GraphKind::Ring => {
                        vec![length_is(Relation::Equal, vertices), length_is(Relation::AtLeast, Expr::Constant(3))]
                    }
                    GraphKind::Connected => vec![length_is(Relation::AtLeast, vertices.plus(-1))],
                    GraphKind::Simple => {
                        vec![length_is(Relation::AtMost, Expr::binary(Operator::Divide, pairs, Expr::Constant(2)))]
                    }
                    GraphKind::Acyclic => Vec::new(),
                }
            }
            Constraint::Total(total) if total.relation.bounds_on(Relation::AtMost) => {
                let each = total.left.span(&|leaf| self.static_span(leaf)).least;
                vec![Inequality {
                    left: product(length, Expr::Constant(each)),
                    relation: Relation::AtMost,
                    right: total.right.clone(),
                }]
            }
            Constraint::Occurs(Occurrences { relation: Relation::Equal | Relation::AtLeast, times, .. }) => {
                vec![length_is(Relation::AtLeast, times.clone())]
            }
            Constraint::Variety { relation: Relation::Equal | Relation::AtLeast, times, .. }
                if !variable.kind.is_text() =>
            {
                let has_enough =
                    Inequality { left: self.width(subject), ..length_is(Relation::AtLeast, times.clone()) };
                vec![length_is(Relation::AtLeast, times.clone()), has_enough]
            }
            Constraint::Guarded(_) => {
                let led = self.of[subject].paces.iter().filter(|pace| pace.leader == subject && pace.step > 0);
                Vec::from_iter(led.map(|&Pace { side, step, .. }| Inequality {
                    left: product(variable.dimensions[side as usize].clone().plus(-1), Expr::Constant(step)),
                    relation: Relation::Less,
                    right: self.width(subject),
                }))
            }
            _ => Vec::new(),
        }
    }

    /// A lower and an upper bound that hold for the whole of a variable's list.
    pub(super) fn list_bounds(&self, id: VariableId) -> [Expr; 2] {
        let VariableRules { lower, upper, range, .. } = &self.of[id];
        let lists = &self.format.variables[id].lists;
        let is_outside = |bound: &&Expr| {
            let mut named = bound.variables().into_iter().map(|other| &self.format.variables[other].lists);
            named.all(|own| own.len() < lists.len() && lists.starts_with(own))
        };
        [(lower, range.least, Operator::Max), (upper, range.most, Operator::Min)].map(|(bounds, fixed, tighter)| {
            bounds.iter().filter(is_outside).cloned().fold(Expr::Constant(fixed), |a, b| Expr::binary(tighter, a, b))
        })
    }

    /// The first and the last vertex of a graph. `u < v` narrows each end, so both count.
    pub(super) fn vertex_bounds(&self, ends: [VariableId; 2]) -> [Expr; 2] {
        let [[from_least, from_most], [to_least, to_most]] = ends.map(|id| self.list_bounds(id));
        [Expr::binary(Operator::Min, from_least, to_least), Expr::binary(Operator::Max, from_most, to_most)]
    }

    fn width(&self, id: VariableId) -> Expr {
        width_between(self.list_bounds(id))
    }
}

fn width_between([least, most]: [Expr; 2]) -> Expr {
    Expr::binary(Operator::Subtract, most, least).plus(1)
}

fn mentions_value(expr: &Expr, id: VariableId) -> bool {
    expr.parts().contains(&&Expr::Value(id))
}

/// The lists that an expression takes an element from, as `G[r][c]` and `previous(A)` do.
fn elements_in(expr: &Expr) -> Vec<VariableId> {
    expr.parts()
        .into_iter()
        .filter_map(
            |part| if let Expr::Element(id, _) | Expr::Neighbour { of: id, .. } = part { Some(*id) } else { None },
        )
        .collect()
}

/// The variables whose earlier values must be kept to check a constraint.
fn looked_back_at(constraint: &Constraint) -> Vec<VariableId> {
    match constraint {
        Constraint::Holds(own) | Constraint::Total(own) => [elements_in(&own.left), elements_in(&own.right)].concat(),
        Constraint::Among { source: id, .. } | Constraint::Symmetric(id) => vec![*id],
        Constraint::Guarded(Guarded { when, then, .. }) => {
            when.iter().chain([then]).flat_map(|own| [&own.left, &own.right]).flat_map(elements_in).collect()
        }
        Constraint::Fixed { cells: Cells::Listed(ids, _), .. } => ids.clone(),
        Constraint::Graph(ends, _) => ends.into(),
        _ => Vec::new(),
    }
}
