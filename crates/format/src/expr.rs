//! The arithmetic of rules, on single values and on ranges of them.

use serde::Serialize;

pub type Integer = i128;

/// The index of a variable. They are numbered in the order in which an input holds them.
pub type VariableId = usize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Expr {
    Constant(Integer),
    /// The variable's latest value.
    Value(VariableId),
    /// Its place in its list, from 1.
    Index(VariableId),
    /// A value of an earlier list or grid.
    Element(VariableId, Vec<Expr>),
    /// The value that `of` had one step back from the current value of `beside`, which is in the same list.
    Neighbour {
        of: VariableId,
        beside: VariableId,
        side: Direction,
    },
    Binary(Operator, Box<[Expr; 2]>),
}

/// A plain list counts as one column, so each of its values is above the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Direction {
    Above,
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    /// The absolute value of the difference.
    Distance,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Inequality {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

/// The integers from one to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Span {
    pub least: Integer,
    pub most: Integer,
}

impl Expr {
    /// Two constants are folded into one.
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let value =
            if let (Self::Constant(a), Self::Constant(b)) = (&left, &right) { operator.apply(*a, *b) } else { None };
        value.map_or_else(|| Self::Binary(operator, Box::new([left, right])), Self::Constant)
    }

    pub fn plus(self, offset: Integer) -> Self {
        if offset == 0 { self } else { Self::binary(Operator::Add, self, Self::Constant(offset)) }
    }

    /// This expression and all within it, the inner ones first.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Element(_, indexes) => &indexes[..],
            Self::Binary(_, sides) => &sides[..],
            Self::Constant(_) | Self::Value(_) | Self::Index(_) | Self::Neighbour { .. } => &[],
        };
        inner.iter().flat_map(Self::parts).chain([self]).collect()
    }

    /// Lets `change` rewrite each of its parts, the inner ones first.
    pub fn try_rewrite<E>(&mut self, change: &mut impl FnMut(&mut Self) -> Result<(), E>) -> Result<(), E> {
        match self {
            Self::Element(_, indexes) => indexes.iter_mut().try_for_each(|index| index.try_rewrite(change))?,
            Self::Binary(_, sides) => sides.iter_mut().try_for_each(|side| side.try_rewrite(change))?,
            Self::Constant(_) | Self::Value(_) | Self::Index(_) | Self::Neighbour { .. } => {}
        }
        change(self)
    }

    /// The variables that must have been read before it has a value. A neighbour is there before its line is.
    pub fn variables(&self) -> Vec<VariableId> {
        match self {
            Self::Constant(_) | Self::Neighbour { .. } => Vec::new(),
            Self::Value(id) | Self::Index(id) => vec![*id],
            Self::Element(id, indexes) => indexes.iter().flat_map(Self::variables).chain([*id]).collect(),
            Self::Binary(_, sides) => sides.iter().flat_map(Self::variables).collect(),
        }
    }

    pub fn neighbours(&self) -> Vec<(VariableId, Direction)> {
        let named = |part: &Self| if let Self::Neighbour { of, side, .. } = *part { Some((of, side)) } else { None };
        self.parts().into_iter().filter_map(named).collect()
    }

    /// A range that holds every value that it can have, given such a range for each variable.
    pub fn span(&self, of: &impl Fn(&Self) -> Span) -> Span {
        match self {
            Self::Constant(value) => Span::only(*value),
            Self::Binary(operator, sides) => operator.apply_to_spans(sides[0].span(of), sides[1].span(of)),
            _ => of(self),
        }
    }
}

impl Operator {
    /// `None` for a division by zero or a negative power.
    #[inline]
    pub fn apply(self, a: Integer, b: Integer) -> Option<Integer> {
        Some(match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => a.saturating_mul(b),
            Self::Divide => a.checked_div_euclid(b)?,
            Self::Remainder => a.checked_rem_euclid(b)?,
            Self::Power => a.saturating_pow(b.min(u32::MAX.into()).try_into().ok()?),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => num_integer::gcd(a.saturating_abs(), b.saturating_abs()),
            Self::Distance => a.saturating_sub(b).saturating_abs(),
        })
    }

    fn apply_to_spans(self, a: Span, b: Span) -> Span {
        let corners = [(a.least, b.least), (a.least, b.most), (a.most, b.least), (a.most, b.most)];
        let corners = corners.map(|(a, b)| self.apply(a, b).map_or(Span::ALL, Span::only));
        let hull = corners.into_iter().fold(corners[0], Span::hull);
        match self {
            _ if a.least == a.most && b.least == b.most => hull,
            Self::Divide if b.contains(0) => Span::ALL,
            Self::Remainder => Span::new(0, b.most.max(b.least.saturating_neg()).saturating_sub(1)),
            Self::Gcd => Span::new(0, Span::ALL.most),
            Self::Power if a.least < 0 => Span::ALL,
            Self::Distance if !a.and(b).is_empty() => Span::new(0, hull.most),
            _ => hull,
        }
    }
}

impl Relation {
    #[inline]
    pub fn holds(self, a: Integer, b: Integer) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::AtLeast => a >= b,
            Self::Greater => a > b,
        }
    }

    /// The same, with the sides swapped.
    pub fn reversed(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            symmetric => symmetric,
        }
    }

    /// The least and the greatest that `left - right` may be. For `<` there is no least, and the greatest is -1.
    pub fn offsets(self) -> [Option<Integer>; 2] {
        match self {
            Self::Less => [None, Some(-1)],
            Self::AtMost => [None, Some(0)],
            Self::Equal => [Some(0), Some(0)],
            Self::Unequal => [None, None],
            Self::AtLeast => [Some(0), None],
            Self::Greater => [Some(1), None],
        }
    }

    /// With `AtLeast`: whether it gives the left side a lower bound. With `AtMost`: whether it gives an upper one.
    pub fn bounds_on(self, side: Self) -> bool {
        self.offsets()[usize::from(side == Self::AtMost)].is_some()
    }

    /// Where the left side must lie, if the right one lies in this range.
    pub fn allowed(self, right: Span) -> Span {
        let [below, above] = self.offsets();
        Span::new(
            below.map_or(Integer::MIN, |offset| right.least.saturating_add(offset)),
            above.map_or(Integer::MAX, |offset| right.most.saturating_add(offset)),
        )
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
        }
    }
}

impl Inequality {
    pub fn variables(&self) -> Vec<VariableId> {
        [self.left.variables(), self.right.variables()].concat()
    }

    pub fn neighbours(&self) -> Vec<(VariableId, Direction)> {
        [self.left.neighbours(), self.right.neighbours()].concat()
    }

    /// How a variable relates to the other side, if one side is that variable alone.
    pub fn solved_for(&self, id: VariableId) -> Option<(Relation, &Expr)> {
        let sides = [(&self.left, self.relation, &self.right), (&self.right, self.relation.reversed(), &self.left)];
        sides.into_iter().find(|(own, ..)| **own == Expr::Value(id)).map(|(_, relation, other)| (relation, other))
    }

    /// False only if it holds for no values in the variables' ranges.
    pub fn may_hold(&self, of: &impl Fn(&Expr) -> Span) -> bool {
        let (left, right) = (self.left.span(of), self.right.span(of));
        match self.relation {
            Relation::Unequal => left != right || left.least != left.most,
            relation => !relation.allowed(right).and(left).is_empty(),
        }
    }
}

impl Span {
    /// Numbers in a file and in an input stay within this, which leaves room to compute with them.
    pub const LIMIT: Integer = Integer::pow(10, 36);
    pub const ALL: Self = Self::new(Integer::MIN, Integer::MAX);

    pub const fn new(least: Integer, most: Integer) -> Self {
        Self { least, most }
    }

    pub fn only(value: Integer) -> Self {
        Self::new(value, value)
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn contains(self, value: Integer) -> bool {
        self.least <= value && value <= self.most
    }

    /// How many integers it holds.
    pub fn width(self) -> Integer {
        self.most.saturating_sub(self.least).saturating_add(1)
    }

    /// The intersection.
    pub fn and(self, other: Self) -> Self {
        Self::new(self.least.max(other.least), self.most.min(other.most))
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    pub fn nearest(self, value: Integer) -> Integer {
        value.min(self.most).max(self.least)
    }

    /// Cuts off as much of each end as `is_possible` rules out, by bisection.
    pub fn narrowed(self, is_possible: impl Fn(Self) -> bool) -> Self {
        if self.is_empty() || !is_possible(self) {
            return Self::new(1, 0);
        }
        let first_possible = |end: Integer, other: Integer| {
            let (mut ruled_out, mut possible) = (end, other);
            if is_possible(Self::only(end)) {
                return end;
            }
            while ruled_out.abs_diff(possible) > 1 {
                let middle = ruled_out.midpoint(possible);
                let is_reached = is_possible(Self::only(end).hull(Self::only(middle)));
                *(if is_reached { &mut possible } else { &mut ruled_out }) = middle;
            }
            possible
        };
        Self::new(first_possible(self.least, self.most), first_possible(self.most, self.least))
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::ALL
    }
}
