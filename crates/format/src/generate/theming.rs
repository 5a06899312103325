//! Applies a theme to a format: to its variables, its graphs and its commands.
//!
//! These choices follow from the seed and the variable alone. So an input that is slow when it is small has a large twin.

use std::io::Write;

use judge_model::Shape;

use super::InputWriter;
use super::manner::{Manner, Spread};
use super::patterns::{ListPattern, PatternContext};
use super::roles::{self, VariableRole};
use super::themes::{self, ListTraits, is_theme, spread};
use crate::random::Random;
use crate::{Constraint, Constraints, Integer, Part, Rule, ValueKind, VariableId};

const MIDDLE: Spread = Spread::Pattern(ListPattern::Middle);
/// A Thue–Morse word of this length and its complement have the same polynomial hash, modulo 2^64.
const COLLIDING_BLOCK: Integer = 2048;

impl Constraints<'_> {
    /// How many variants of a shape are worth making for this format. Seeds in a row give them in turn.
    pub fn variants(&self, shape: Shape) -> u64 {
        let has_text = self.format.variables.iter().any(|own| own.kind.is_text());
        match shape {
            _ if !self.suits(shape) => 0,
            Shape::Runs if !self.has_commands() => 1,
            Shape::Periodic if !has_text => 2,
            _ => themes::variants(shape) as u64,
        }
    }

    /// Whether a shape can make an input that is not just random.
    fn suits(&self, shape: Shape) -> bool {
        let (variables, roles) = (&self.format.variables, roles::of(self));
        let is_value = |id: &usize| roles[*id] == VariableRole::Value;
        let mut listed = (0..variables.len()).filter(|&id| !variables[id].lists.is_empty()).filter(is_value);
        let is_wide = |id: usize| !self.traits(id).is_index && self.of[id].range.width() > 50_000;
        let has_text = variables.iter().any(|own| own.kind.is_text());
        match shape {
            Shape::Runs | Shape::Few | Shape::Periodic => has_text || listed.next().is_some() || self.has_commands(),
            Shape::Overflow => (0..variables.len()).filter(is_value).any(is_wide),
            Shape::Colliding => listed.any(is_wide),
            Shape::Planted => listed.any(|id| is_wide(id) && self.target_of(id, &roles).is_some()),
            Shape::Maze => listed.any(|id| self.traits(id).is_grid),
            Shape::Bushy | Shape::Crowded | Shape::Local => listed.any(|id| self.traits(id).is_index),
            _ => true,
        }
    }

    /// Whether it has lines of several kinds.
    pub fn has_commands(&self) -> bool {
        fn has_one_of(parts: &[Part]) -> bool {
            let is_one = |part: &Part| matches!(part, Part::OneOf(_));
            parts.iter().any(|part| is_one(part) || matches!(part, Part::List(list) if has_one_of(&list.body)))
        }
        has_one_of(&self.format.layout)
    }

    fn traits(&self, id: VariableId) -> ListTraits {
        let variables = &self.format.variables;
        let is_index = |id: usize| {
            let is_end = |rule: &&Rule| matches!(rule.constraint, Constraint::Graph(..));
            !self.of[id].upper.is_empty() || self.of[id].rules.iter().any(is_end)
        };
        let follows_index = id > 0 && is_index(id - 1) && variables[id - 1].line == variables[id].line;
        ListTraits { is_index: is_index(id), follows_index, is_grid: variables[id].dimensions.len() == 2 }
    }

    /// The last number before a list that is neither in a list of its own nor a length.
    fn target_of(&self, id: VariableId, roles: &[VariableRole]) -> Option<VariableId> {
        let variables = &self.format.variables;
        (0..id).rfind(|&other| {
            let is_outside = variables[other].lists.len() < variables[id].lists.len();
            is_outside && roles[other] == VariableRole::Value && variables[other].kind == ValueKind::Whole
        })
    }
}

impl<W: Write> InputWriter<'_, W> {
    /// How a variable is drawn in the list that starts now. `column` is its place on its line.
    pub(super) fn manner(&mut self, id: VariableId, column: usize) -> Manner {
        let (shape, constraints) = (self.plan.shape, self.tracker.constraints);
        if !is_theme(shape) {
            return Manner::new(shape, self.reach, column, &mut self.random);
        }
        let (mut random, traits) = (self.random_for(id), constraints.traits(id));
        let spread = match shape {
            _ if !constraints.format.variables[id].lists.is_empty() => spread(shape, self.variant, traits, &mut random),
            Shape::Planted => Spread::Uniform,
            Shape::Composed => random.pick(&[Spread::Most, Spread::Most, Spread::Least, Spread::Uniform, MIDDLE]),
            Shape::Overflow if !traits.is_index => Spread::Pattern(ListPattern::Overflowing),
            // As with the width of a window.
            Shape::Periodic | Shape::Few if traits.is_index => MIDDLE,
            // A start and a goal are far apart, and a budget is large.
            _ if traits.is_index && !traits.follows_index && self.is_vertex(id) => Spread::Least,
            _ => Spread::Most,
        };
        let target: Integer = constraints.target_of(id, self.roles).map_or(0, |own| self.tracker.tracks[own].value);
        let list = PatternContext { columns: self.tracker.tracks[id].columns, target, ..PatternContext::default() };
        Manner::new(shape, None, column, &mut random).with_spread(spread, list)
    }

    /// A pattern that is half as long as its text has the most places to match in, and the most to compare at each.
    pub(super) fn themed_length(&self, id: VariableId, greatest: Integer) -> Integer {
        let is_halved = match self.plan.shape {
            Shape::Periodic => true,
            Shape::Composed => self.random_for(id).chance(25),
            _ => false,
        };
        let (variables, is_length) =
            (&self.tracker.constraints.format.variables, |own: usize| self.roles[own] == VariableRole::Length);
        let is_second =
            is_length(id) && (0..id).any(|own| is_length(own) && variables[own].lists == variables[id].lists);
        match greatest / 2 {
            _ if !is_halved || !is_second => greatest,
            half if half >= COLLIDING_BLOCK => half - half % COLLIDING_BLOCK,
            half => half,
        }
    }

    /// The shape that a graph takes.
    pub(super) fn graph_shape(&self, end: VariableId) -> Shape {
        use Shape::*;
        let all = [Random, Rising, Falling, Equal, Ends, Wide, Most, Bushy, Crowded, Local];
        if self.plan.shape == Composed { self.random_for(end).pick(&all) } else { self.plan.shape }
    }

    /// Which of several kinds of line comes now, if the input has phases. `None` leaves it to chance.
    pub(super) fn kind_in_phase(&mut self, lines: &[Vec<Part>]) -> Option<usize> {
        let ((round, rounds), kinds, mut random) = (self.progress, lines.len(), self.random_for(usize::MAX));
        let variant = match self.plan.shape {
            Shape::Runs => self.variant % 3,
            Shape::Composed if random.chance(70) => 2,
            _ => return None,
        };
        let phases = if variant < 2 { 2 } else { 2 + random.below(3) };
        // The first phase fills a structure, most likely by a command that has a value. A later phase works on it.
        let has_value = |line: &Vec<Part>| line.iter().any(|part| matches!(part, Part::Values(_)));
        let filler = lines.iter().position(has_value).unwrap_or(0);
        let phase = round * phases / rounds.max(1);
        let first = if variant < 2 { filler + variant } else { random.below(kinds) };
        let other = if variant < 2 { self.random.below(kinds - 1) } else { random.below(kinds - 1) };
        Some((first + if phase % 2 == 0 { 0 } else { 1 + other }) % kinds)
    }

    /// Whether a single value has the same bound as the indexes of a list.
    fn is_vertex(&self, id: VariableId) -> bool {
        let Constraints { format, of } = self.tracker.constraints;
        let mut listed = of.iter().zip(&format.variables).filter(|(_, variable)| !variable.lists.is_empty());
        listed.any(|(other, _)| other.upper.iter().any(|bound| of[id].upper.contains(bound)))
    }

    fn random_for(&self, id: VariableId) -> Random {
        Random::new(Random::new(self.plan.seed ^ id as u64).bits())
    }
}
