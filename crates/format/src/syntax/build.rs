//! Builds trees in code: `(Expression::name("N") % 2).equals(0)` is the rule `N % 2 == 0`.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use super::tokens;
use super::tree::{
    ArraySpacing, Clause, Commented, Expression, Function, Infix, LineItem, Located, Name, Property, SourceSpot, Term,
};
use crate::expr::{Integer, Relation};

impl<T> From<T> for Located<T> {
    fn from(value: T) -> Self {
        SourceSpot::default().with(value)
    }
}

impl<T> From<T> for Commented<T> {
    fn from(line: T) -> Self {
        Self { above: Vec::new(), line: line.into(), beside: None }
    }
}

impl From<Term> for Expression {
    fn from(term: Term) -> Self {
        Self { term: term.into(), bracket: None }
    }
}

impl From<Integer> for Expression {
    fn from(value: Integer) -> Self {
        let size = Self::from(Term::Number(value.saturating_abs(), 0));
        if value < 0 { -size } else { size }
    }
}

impl Expression {
    pub fn name(name: &str) -> Self {
        Self::element(name, [])
    }

    pub fn element(list: &str, indexes: impl Into<Vec<Self>>) -> Self {
        Term::Name(list.into(), indexes.into()).into()
    }

    pub fn word(word: &str) -> Self {
        Term::Word(word.into()).into()
    }

    /// A number such as `-0.25` or `1e5`. `None` if a format cannot hold it.
    pub fn number(text: &str) -> Option<Self> {
        let (digits, places) = tokens::number_in(text.trim_start_matches('-'))?;
        let size = Self::from(Term::Number(digits, places));
        Some(if text.starts_with('-') { -size } else { size })
    }

    pub fn binary(self, sign: Infix, right: impl Into<Self>) -> Self {
        Term::Binary(sign, Box::new([self, right.into()])).into()
    }

    pub fn pow(self, exponent: impl Into<Self>) -> Self {
        self.binary(Infix::Power, exponent)
    }

    pub fn abs(self) -> Self {
        Term::Absolute(Box::new(self)).into()
    }

    /// The same, printed in brackets even where it needs none.
    pub fn bracketed(self) -> Self {
        Self { bracket: Some(SourceSpot::default()), ..self }
    }

    pub fn compared(self, relation: Relation, right: impl Into<Self>) -> Clause {
        Clause::Chain(vec![self], vec![(relation.into(), vec![right.into()])])
    }

    pub fn equals(self, right: impl Into<Self>) -> Clause {
        self.compared(Relation::Equal, right)
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident $sign:ident),+) => {$(
        impl<T: Into<Expression>> $trait<T> for Expression {
            type Output = Self;

            fn $method(self, right: T) -> Self {
                self.binary(Infix::$sign, right)
            }
        }
    )+};
}
arithmetic!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder);

impl Neg for Expression {
    type Output = Self;

    fn neg(self) -> Self {
        Term::Negated(Box::new(self)).into()
    }
}

impl Function {
    pub fn of(self, arguments: impl Into<Vec<Expression>>) -> Expression {
        Term::Call(self, arguments.into()).into()
    }
}

impl LineItem {
    /// `A[N]`, or with several names `(x y)[N]`.
    pub fn array(names: impl IntoIterator<Item = impl Into<String>>, count: Expression) -> Self {
        let items = names.into_iter().map(|name| Self::Value(name.into()).into()).collect();
        Self::Array { items, count, up_to: None, spacing: ArraySpacing::Blank }
    }

    /// Turns the array `A[1]` into `A[1..most]`.
    pub fn up_to(mut self, most: Expression) -> Self {
        if let Self::Array { up_to, .. } = &mut self {
            *up_to = Some(most);
        }
        self
    }

    pub fn spaced(mut self, wanted: ArraySpacing) -> Self {
        if let Self::Array { spacing, .. } = &mut self {
            *spacing = wanted;
        }
        self
    }

    /// The items with `~` between them.
    pub fn joined(items: impl IntoIterator<Item = Self>) -> Vec<Self> {
        items.into_iter().flat_map(|item| [Self::Glue, item]).skip(1).collect()
    }
}

impl Clause {
    pub fn is(name: &str, property: Property) -> Self {
        Self::Is(names(&[name]), vec![property.into()])
    }

    pub fn tuple_is(tuple: &[&str], property: Property) -> Self {
        Self::TupleIs(names(tuple), vec![property.into()])
    }

    pub fn is_in(name: &str, values: Vec<Expression>) -> Self {
        Self::In(names(&[name]), values)
    }

    pub fn is_among(name: &str, list: &str) -> Self {
        Self::Among(names(&[name]), list.to_owned().into())
    }
}

fn names(all: &[&str]) -> Vec<Name> {
    all.iter().map(|&name| name.to_owned().into()).collect()
}
