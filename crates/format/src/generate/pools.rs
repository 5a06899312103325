//! Lists whose values must be chosen together: sorted, distinct, with fixed cells, or the edges of a graph.

use std::collections::HashSet;
use std::io::Write;

use super::graphs::GraphRecipe;
use super::manner::Spread;
use super::roles::VariableRole;
use super::{Attempt, InputWriter, Stuck};
use crate::expr::Expr;
use crate::{Constraint, GraphKind, Integer, List, Relation, Span, VariableId};

impl<'a, W: Write> InputWriter<'a, W> {
    pub(super) fn fill_pools(&mut self, list: &List) -> Attempt<'a> {
        for &id in &list.members {
            self.pools[id].clear();
            let track = &self.tracker.tracks[id];
            let count = track.rows.saturating_mul(track.columns);
            if count as u64 > self.room {
                return Err(Stuck::TooLarge);
            }
            let graph = self
                .constraints_on(id)
                .find_map(|constraint| if let Constraint::Graph(ends, _) = constraint { Some(*ends) } else { None });
            match graph {
                Some(ends) => self.pool_edges(ends, count).ok_or(Stuck::At(None, id))?,
                None if count > 0 && self.needs_pool(id) => {
                    self.pools[id] = self.pool(id, count).ok_or(Stuck::At(None, id))?
                }
                None => {}
            }
        }
        Ok(())
    }

    pub(super) fn constraints_on(&self, id: VariableId) -> impl Iterator<Item = &'a Constraint> + Clone + use<'a, W> {
        self.tracker.constraints.of[id].rules.iter().map(|rule| &rule.constraint)
    }

    /// A distinct value whose bounds depend on other values of its line is not pooled: it is drawn when they are known.
    fn needs_pool(&self, id: VariableId) -> bool {
        let (variables, own) = (&self.tracker.constraints.format.variables, &self.tracker.constraints.of[id]);
        let depends_on_list = |bound: &Expr| {
            bound.variables().iter().any(|&other| variables[other].lists.len() >= variables[id].lists.len())
        };
        let is_plain = !variables[id].kind.is_text() && !matches!(self.roles[id], VariableRole::Copy(_));
        let is_free = own.entangled.is_empty() && !own.lower.iter().chain(&own.upper).any(depends_on_list);
        is_plain
            && self.constraints_on(id).any(|constraint| match constraint {
                Constraint::Distinct(ids) => ids.len() == 1 && is_free,
                other => matches!(
                    other,
                    Constraint::Sorted(..)
                        | Constraint::Symmetric(_)
                        | Constraint::Fixed { .. }
                        | Constraint::Occurs(_)
                        | Constraint::Variety { .. }
                ),
            })
    }

    fn pool(&mut self, id: VariableId, count: usize) -> Option<Vec<Integer>> {
        let range = self.tracker.span_between(&self.tracker.constraints.list_bounds(id));
        let order = self.constraints_on(id).find_map(|constraint| {
            if let Constraint::Sorted(_, relation) = constraint { Some(*relation) } else { None }
        });
        let is_distinct = matches!(order, Some(Relation::Less | Relation::Greater))
            || self.constraints_on(id).any(|constraint| *constraint == Constraint::Distinct(vec![id]));
        let mut options = Vec::from_iter(self.options[id].iter().copied().filter(|&value| range.contains(value)));
        if options.is_empty() && range.width() <= 100 && !is_distinct {
            options.extend(range.least..=range.most);
        }
        options.retain(|&value| !self.is_rationed(id, value));
        let places = if options.is_empty() { range } else { Span::new(0, options.len() as Integer - 1) };
        if places.is_empty() {
            return None;
        }
        let varieties = self.constraints_on(id).filter_map(|constraint| match constraint {
            Constraint::Variety { relation, times, .. } => {
                Some(relation.allowed(Span::only(self.tracker.value(times)?)))
            }
            _ => None,
        });
        let mut values = match varieties.reduce(Span::and) {
            _ if is_distinct => self.distinct_values(id, places, count)?,
            Some(allowed) => self.varied_values(id, places, count, allowed)?,
            None => {
                let window = if options.is_empty() { self.manners[id].window(places, false) } else { places };
                Vec::from_iter(
                    (0..count).map(|position| self.manners[id].draw(window, position, count, &mut self.random)),
                )
            }
        };
        values.iter_mut().filter(|_| !options.is_empty()).for_each(|place| *place = options[*place as usize]);
        match order {
            Some(Relation::Less | Relation::AtMost) => values.sort_unstable(),
            Some(_) => values.sort_unstable_by(|a, b| b.cmp(a)),
            None => {}
        }
        let fillers = if options.is_empty() { vec![range.least, range.most] } else { options };
        self.set_special_cells(id, &mut values, &fillers, is_distinct)?;
        Some(values)
    }

    fn distinct_values(&mut self, id: VariableId, range: Span, count: usize) -> Option<Vec<Integer>> {
        let (manner, wanted) = (&self.manners[id], count as Integer);
        let window = manner.window_for(range, wanted);
        if window.width() < wanted {
            return None;
        }
        if let Some(values) = manner.distinct_pattern(window, count) {
            return Some(values);
        }
        let mut values = match manner.spread {
            Spread::Least | Spread::Low => Vec::from_iter(window.least..window.least + wanted),
            Spread::Most | Spread::High => Vec::from_iter(window.most + 1 - wanted..=window.most),
            Spread::Equal | Spread::Periodic => {
                Vec::from_iter((0..wanted).map(|step| window.least + step * (window.width() / wanted)))
            }
            Spread::Ends => Vec::from_iter(
                (0..wanted).map(|step| if step % 2 == 0 { window.least + step / 2 } else { window.most - step / 2 }),
            ),
            _ => {
                // Floyd's sampling takes one draw for each value, however crowded the range is.
                let mut taken = HashSet::with_capacity(count);
                Vec::from_iter((window.most + 1 - wanted..=window.most).map(|last| {
                    let drawn = self.random.within(Span::new(window.least, last));
                    if taken.insert(drawn) { drawn } else { taken.replace(last).unwrap_or(last) }
                }))
            }
        };
        match manner.spread {
            Spread::Rising | Spread::Least => values.sort_unstable(),
            Spread::Falling => values.sort_unstable_by(|a, b| b.cmp(a)),
            Spread::Ends => {}
            _ => self.random.shuffle(&mut values),
        }
        Some(values)
    }

    /// A list with some number of different values.
    fn varied_values(&mut self, id: VariableId, range: Span, count: usize, allowed: Span) -> Option<Vec<Integer>> {
        let allowed =
            Some(allowed.and(Span::new(1, range.width().min(count as Integer)))).filter(|own| !own.is_empty())?;
        let different = self.manners[id].single(allowed, &mut self.random) as usize;
        let mut values = self.distinct_values(id, range, different)?;
        (different..count).for_each(|_| values.push(self.random.pick(&values[..different])));
        self.random.shuffle(&mut values);
        Some(values)
    }

    /// `fillers` are some of the values that any cell may have.
    fn set_special_cells(
        &mut self,
        id: VariableId,
        values: &mut [Integer],
        fillers: &[Integer],
        is_distinct: bool,
    ) -> Option<()> {
        let (columns, mut is_set) = (self.tracker.tracks[id].columns, vec![false; values.len()]);
        for (rule, constraint) in self.constraints_on(id).enumerate() {
            let &Constraint::Fixed { ref cells, relation, ref value, .. } = constraint else { continue };
            let value = self.tracker.value(value)?;
            let fits = |own: &Integer| relation.holds(*own, value);
            let fitting = Vec::from_iter(fillers.iter().copied().filter(fits));
            let keeps_counted_out = !self.counts_on(id).flat_map(|count| &count.values).all(fits);
            for position in (0..is_set.len()).filter(|&position| self.tracker.is_among(cells, id, rule, position)) {
                let wanted = match relation {
                    Relation::Equal => value,
                    _ if fits(&values[position]) => values[position],
                    _ => *fitting.get(self.random.below(fitting.len()))?,
                };
                let twin = is_distinct.then(|| values.iter().position(|&other| other == wanted)).flatten();
                values.swap(position, twin.unwrap_or(position));
                values[position] = wanted;
                is_set[position] |= relation == Relation::Equal || keeps_counted_out;
            }
        }
        self.add_counted(id, values, is_set)?;
        if self.constraints_on(id).any(|constraint| *constraint == Constraint::Symmetric(id))
            && columns * columns == values.len()
        {
            for (row, column) in (0..columns).flat_map(|row| (0..row).map(move |column| (row, column))) {
                values[row * columns + column] = values[column * columns + row];
            }
        }
        Some(())
    }

    fn pool_edges(&mut self, ends: [VariableId; 2], count: usize) -> Option<()> {
        let (last, vertices) =
            (ends[0].max(ends[1]), self.tracker.span_between(&self.tracker.constraints.vertex_bounds(ends)));
        let is =
            |kind: GraphKind| self.constraints_on(last).any(|constraint| *constraint == Constraint::Graph(ends, kind));
        let order = self.constraints_on(last).find_map(|constraint| match constraint {
            Constraint::Holds(inequality) => inequality
                .solved_for(ends[0])
                .filter(|&(relation, other)| *other == Expr::Value(ends[1]) && relation != Relation::Unequal),
            _ => None,
        });
        let recipe = GraphRecipe {
            vertices: usize::try_from(vertices.width()).ok()?,
            edges: count,
            is_spanning: is(GraphKind::Tree)
                || is(GraphKind::RootedTree)
                || is(GraphKind::Connected)
                || is(GraphKind::Ring),
            is_ring: is(GraphKind::Ring),
            is_simple: is(GraphKind::Simple)
                || self
                    .constraints_on(last)
                    .any(|constraint| matches!(constraint, Constraint::Distinct(ids) if ids.len() == 2)),
            is_acyclic: is(GraphKind::Acyclic),
            is_undirected: (is(GraphKind::Tree) || is(GraphKind::Ring))
                && !is(GraphKind::Acyclic)
                && !is(GraphKind::RootedTree),
            is_ordered: order.is_some(),
        };
        let edges = recipe.edges(self.graph_shape(last), &mut self.random)?;
        let is_falling = order.is_some_and(|(relation, _)| relation.bounds_on(Relation::AtLeast));
        for (side, id) in ends.into_iter().enumerate() {
            self.pools[id] =
                edges.iter().map(|edge| vertices.least + edge[side ^ usize::from(is_falling)] as Integer).collect();
        }
        Some(())
    }
}
