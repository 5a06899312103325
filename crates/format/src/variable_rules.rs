//! What is known of one variable before any input is read.

use crate::expr::{Direction, Expr, Inequality};
use crate::{Guarded, Integer, Relation, Rule, Span, VariableId};

pub const LONGEST_LIST: Integer = u32::MAX as Integer;

#[derive(Default)]
pub struct VariableRules<'a> {
    /// The rules that are checked on its values.
    pub rules: Vec<&'a Rule>,
    /// Holds every value that it can have in any input.
    pub range: Span,
    /// Its bounds in terms of earlier values. From `a < b <= N`, `a` gets the upper bound `N - 1`.
    pub lower: Vec<Expr>,
    pub upper: Vec<Expr>,
    /// Other comparisons that it takes part in, such as `N * M <= 100`. The generator keeps them possible.
    pub entangled: Vec<Inequality>,
    /// Its guarded rules whose conditions are settled before it is drawn, each with the bound that it sets, if it is one.
    pub guards: Vec<(&'a Guarded, Option<(Relation, &'a Expr)>)>,
    /// How fast it may move, if its list keeps rising or falling.
    pub paces: Vec<Pace>,
    /// The sums that it is part of, each as the variable that has the rule and the rule's place there.
    pub summed_in: Vec<(VariableId, usize)>,
    /// Whether some rule looks at its earlier values.
    pub is_kept: bool,
    /// Whether another variable must take its values from this one's.
    pub is_source: bool,
}

/// How a variable moves in a list that keeps rising or falling.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The variable that is bounded by the round before. The others move with it, as `r` does with `l`.
    pub leader: VariableId,
    pub side: Direction,
    pub is_rising: bool,
    /// The least that the leader moves from one round to the next.
    pub step: Integer,
    /// How many variables share the room of one round.
    pub members: usize,
}

/// The range of a part of an expression, in any input.
pub fn static_span(rules: &[VariableRules<'_>], leaf: &Expr) -> Span {
    match *leaf {
        Expr::Value(id) | Expr::Element(id, _) | Expr::Neighbour { of: id, .. } => rules[id].range,
        _ => Span::new(1, LONGEST_LIST),
    }
}
