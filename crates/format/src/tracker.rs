//! Follows one input value by value, and says which rule it breaks.

use std::collections::{BTreeMap, HashSet};

use crate::expr::{Direction, Expr, Inequality};
use crate::{Cells, Constraint, Constraints, Guarded, Integer, List, Occurrences, Relation, Rule, Span, VariableId};

pub struct Tracker<'a> {
    pub constraints: &'a Constraints<'a>,
    pub tracks: Vec<Track>,
    /// The sets of the `Unique` constraints.
    pub shared: BTreeMap<usize, HashSet<Integer>>,
}

/// The latest value of one variable, and what its current list has held so far.
#[derive(Default)]
pub struct Track {
    pub value: Integer,
    /// If it is text.
    pub text: Vec<u8>,
    /// How many values it has had.
    pub position: usize,
    /// The place of its latest value, from 1. It runs ahead of `position` until that value is committed.
    index: usize,
    /// A plain list has one column.
    pub rows: usize,
    pub columns: usize,
    previous: Integer,
    /// Its values and texts so far, if a rule needs them.
    pub kept: Vec<Integer>,
    pub kept_texts: Vec<Vec<u8>>,
    kept_keys: HashSet<Integer>,
    /// For each of its rules: the sum or count so far, and the tuples seen or the cells that are listed.
    pub totals: Vec<Integer>,
    seen: Vec<HashSet<Integer>>,
}

impl Track {
    /// The position beside that of the next value, if the list has one there.
    fn neighbour(&self, side: Direction) -> Option<usize> {
        match side {
            Direction::Above => self.position.checked_sub(self.columns),
            Direction::Left => (!self.position.is_multiple_of(self.columns)).then(|| self.position - 1),
        }
    }

    /// Whether its latest value is still to be committed. The generator commits a line's values together.
    fn is_pending(&self) -> bool {
        self.index > self.position
    }
}

impl<'a> Tracker<'a> {
    pub fn new(constraints: &'a Constraints<'a>) -> Self {
        let tracks = constraints.of.iter().map(|own| Track {
            totals: vec![0; own.rules.len()],
            seen: vec![HashSet::new(); own.rules.len()],
            ..Track::default()
        });
        Self { constraints, tracks: tracks.collect(), shared: BTreeMap::new() }
    }

    /// `None` for a division by zero, or an index past the end.
    #[inline]
    pub fn value(&self, expr: &Expr) -> Option<Integer> {
        match expr {
            Expr::Constant(value) => Some(*value),
            Expr::Value(id) => Some(self.tracks[*id].value),
            _ => self.compound_value(expr),
        }
    }

    fn compound_value(&self, expr: &Expr) -> Option<Integer> {
        match expr {
            Expr::Index(id) => Some(self.tracks[*id].index as Integer),
            Expr::Element(id, indexes) => self.tracks[*id].kept.get(self.place(*id, indexes)?).copied(),
            Expr::Neighbour { of, beside, side } => {
                self.tracks[*of].kept.get(self.tracks[*beside].neighbour(*side)?).copied()
            }
            Expr::Binary(operator, sides) => operator.apply(self.value(&sides[0])?, self.value(&sides[1])?),
            Expr::Constant(_) | Expr::Value(_) => self.value(expr),
        }
    }

    pub fn span_between(&self, bounds: &[Expr; 2]) -> Span {
        let [least, most] = bounds.each_ref().map(|bound| self.value(bound));
        least.zip(most).map_or(Span::new(1, 0), |(least, most)| Span::new(least, most))
    }

    /// Where in a variable's list some indexes lead.
    fn place(&self, id: VariableId, indexes: &[Expr]) -> Option<usize> {
        let track = &self.tracks[id];
        indexes.iter().zip([track.rows, track.columns]).try_fold(0, |before, (index, size)| {
            let index = usize::try_from(self.value(index)?).ok().filter(|index| (1..=size).contains(index))?;
            Some(before * size + index - 1)
        })
    }

    /// `rule` is the place of the rule that names these cells, among the variable's own.
    pub fn is_among(&self, cells: &Cells, id: VariableId, rule: usize, position: usize) -> bool {
        let Track { rows, columns, .. } = self.tracks[id];
        let (row, column) = (position / columns, position % columns);
        match cells {
            Cells::At(indexes) => self.place(id, indexes) == Some(position),
            Cells::Listed(..) => self.tracks[id].seen[rule].contains(&(position as Integer)),
            Cells::Border => row == 0 || column == 0 || row + 1 == rows || column + 1 == columns,
            Cells::Diagonal => row == column,
        }
    }

    pub fn enter(&mut self, list: &List, rounds: usize) {
        for &id in &list.members {
            let columns = self.constraints.format.variables[id].dimensions.get(1).map(|count| self.value(count));
            let track = &mut self.tracks[id];
            (track.position, track.index, track.rows) = (0, 0, rounds);
            track.columns = columns.map_or(1, |count| count.unwrap_or(0).clamp(0, u32::MAX.into()) as usize);
            track.kept.clear();
            track.kept_texts.clear();
            track.totals.fill(0);
            // Clearing takes as long as the largest list did, however short this one is.
            track.seen.iter_mut().chain([&mut track.kept_keys]).for_each(|set| *set = HashSet::new());
            for (index, rule) in self.constraints.of[id].rules.iter().enumerate() {
                if let Constraint::Fixed { cells: Cells::Listed(ids, indexes), .. } = &rule.constraint {
                    self.tracks[id].seen[index] = self.listed_places(id, ids, indexes);
                }
            }
        }
    }

    /// Replays an earlier list, which leaves its variables at their last values again.
    #[cold]
    fn listed_places(&mut self, grid: VariableId, ids: &[VariableId], indexes: &[Expr]) -> HashSet<Integer> {
        let places = (0..self.tracks[ids[0]].kept.len()).filter_map(|round| {
            ids.iter().for_each(|&id| self.tracks[id].value = self.tracks[id].kept[round]);
            self.place(grid, indexes)
        });
        places.map(|place| place as Integer).collect()
    }

    /// Announces a variable's next value.
    #[inline]
    pub fn begin(&mut self, id: VariableId) {
        self.tracks[id].index = self.tracks[id].position + 1;
    }

    /// The first rule that a variable's latest value breaks.
    #[inline]
    pub fn broken_by(&self, id: VariableId) -> Option<&'a Rule> {
        let mut rules = self.constraints.of[id].rules.iter().enumerate();
        let is_met = |index: usize, constraint: &Constraint| match constraint {
            Constraint::Holds(inequality) => self.holds(self.value(&inequality.left), inequality),
            other => self.is_met(id, index, other),
        };
        rules.find(|&(index, rule)| !is_met(index, &rule.constraint)).map(|(_, rule)| *rule)
    }

    /// The same, but only among comparisons. Those need only a text's length, so they can be checked before it is made.
    pub fn comparison_broken_by(&self, id: VariableId) -> Option<&'a Rule> {
        let is_broken = |rule: &&Rule| matches!(&rule.constraint, Constraint::Holds(own) if !self.holds(self.value(&own.left), own));
        self.constraints.of[id].rules.iter().copied().find(is_broken)
    }

    #[inline]
    fn holds(&self, left: Option<Integer>, inequality: &Inequality) -> bool {
        left.zip(self.value(&inequality.right)).is_some_and(|(left, right)| inequality.relation.holds(left, right))
    }

    pub fn applies(&self, Guarded { subject, sides, when, .. }: &Guarded) -> bool {
        sides.iter().all(|&side| self.tracks[*subject].neighbour(side).is_some())
            && when.iter().all(|condition| self.holds(self.value(&condition.left), condition))
    }

    fn compares(&self, left: Integer, relation: Relation, right: &Expr) -> bool {
        self.value(right).is_some_and(|right| relation.holds(left, right))
    }

    fn is_met(&self, id: VariableId, index: usize, constraint: &Constraint) -> bool {
        let track = &self.tracks[id];
        match constraint {
            Constraint::Options(_, values) => values.contains(&track.value),
            Constraint::Among { source, .. } => self.tracks[*source].kept_keys.contains(&self.key(&[id])),
            Constraint::Guarded(guard) => !self.applies(guard) || self.holds(self.value(&guard.then.left), &guard.then),
            Constraint::Fixed { cells, relation, value, .. } => {
                !self.is_among(cells, id, index, track.position) || self.compares(track.value, *relation, value)
            }
            Constraint::Characters(Occurrences { values, relation, times, .. }) => {
                let found = track.text.iter().filter(|&&byte| values.contains(&byte.into())).count();
                self.compares(found as Integer, *relation, times)
            }
            Constraint::Unique { variables, set, others, per } => {
                let (key, is_emptied) = (self.key(variables), per.is_some_and(|per| self.tracks[per].is_pending()));
                (is_emptied || self.shared.get(set).is_none_or(|set| !set.contains(&key)))
                    && others.iter().all(|&other| !self.tracks[other].is_pending() || self.key(&[other]) != key)
            }
            Constraint::Distinct(ids) => !track.seen[index].contains(&self.key(ids)),
            Constraint::Sorted(_, relation) => track.position == 0 || relation.holds(track.previous, track.value),
            Constraint::Prime(_) => u64::try_from(track.value).is_ok_and(primal_check::miller_rabin),
            Constraint::Symmetric(_) => {
                let (row, column) = (track.position / track.columns, track.position % track.columns);
                track.rows == track.columns
                    && (column >= row || track.kept[column * track.columns + row] == track.value)
            }
            Constraint::Holds(_)
            | Constraint::Total(_)
            | Constraint::Occurs(_)
            | Constraint::Variety { .. }
            | Constraint::Forget(..)
            | Constraint::Graph(..) => true,
        }
    }

    /// A hash of the latest values of some variables. For a single number it is that number.
    fn key(&self, ids: &[VariableId]) -> Integer {
        const ODD: Integer = 0x2545_F491_4F6C_DD1D_9E37_79B9_7F4A_7C15;
        let own = |&id: &VariableId| match self.constraints.format.variables[id].kind.is_text() {
            true => Integer::from_le_bytes(blake3::hash(&self.tracks[id].text).as_bytes().as_chunks().0[0]),
            false => self.tracks[id].value,
        };
        ids.iter().map(own).reduce(|before, next| before.wrapping_mul(ODD).wrapping_add(next)).unwrap_or(0)
    }

    /// Makes the latest value part of the input.
    #[inline]
    pub fn commit(&mut self, id: VariableId) {
        let own = &self.constraints.of[id];
        for (index, rule) in own.rules.iter().enumerate() {
            let term = match &rule.constraint {
                Constraint::Total(total) => self.value(&total.left).unwrap_or(0),
                Constraint::Occurs(count) => Integer::from(count.values.contains(&self.tracks[id].value)),
                Constraint::Variety { .. } | Constraint::Unique { .. } | Constraint::Forget(..) => {
                    self.update_set(id, index, &rule.constraint);
                    continue;
                }
                Constraint::Distinct(ids) => {
                    let key = self.key(ids);
                    self.tracks[id].seen[index].insert(key);
                    continue;
                }
                _ => continue,
            };
            self.tracks[id].totals[index] = self.tracks[id].totals[index].saturating_add(term);
        }
        if own.is_kept {
            let (key, track) = (own.is_source.then(|| self.key(&[id])), &mut self.tracks[id]);
            track.kept.push(track.value);
            track.kept_texts.extend((own.is_source && !track.text.is_empty()).then(|| track.text.clone()));
            track.kept_keys.extend(key);
        }
        let track = &mut self.tracks[id];
        (track.previous, track.position) = (track.value, track.index);
    }

    /// This is kept out of `commit`, which every value goes through.
    #[inline(never)]
    fn update_set(&mut self, id: VariableId, index: usize, constraint: &Constraint) {
        match constraint {
            Constraint::Unique { variables, set, .. } => {
                let key = self.key(variables);
                self.shared.entry(*set).or_default().insert(key);
            }
            Constraint::Forget(_, set) => drop(self.shared.remove(set)),
            _ => {
                let (key, track) = (self.key(&[id]), &mut self.tracks[id]);
                track.totals[index] += Integer::from(track.seen[index].insert(key));
            }
        }
    }

    /// The first rule that a whole list breaks, and how.
    pub fn leave(&self, list: &List) -> Option<(&'a Rule, String)> {
        let mut rules =
            list.members.iter().flat_map(|&id| self.constraints.of[id].rules.iter().zip(&self.tracks[id].totals));
        rules.find_map(|(&rule, &total)| {
            let flaw = match &rule.constraint {
                Constraint::Total(inequality) => {
                    (!self.holds(Some(total), inequality)).then(|| format!("the sum is {total}"))
                }
                Constraint::Occurs(Occurrences { relation, times, .. })
                | Constraint::Variety { relation, times, .. } => {
                    (!self.compares(total, *relation, times)).then(|| format!("the count is {total}"))
                }
                &Constraint::Graph(ends, kind) => {
                    let [from, to] = ends.map(|id| self.tracks[id].kept.iter().copied());
                    kind.flaw(&Vec::from_iter(from.zip(to)), self.span_between(&self.constraints.vertex_bounds(ends)))
                }
                _ => None,
            };
            flaw.map(|flaw| (rule, flaw))
        })
    }
}
