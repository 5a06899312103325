//! The syntax tree. Two trees are equal if they say the same, wherever their parts stand and whatever spare brackets they have.

use crate::expr::{Integer, Operator, Relation};
use crate::resolved::GraphKind;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FormatTree {
    /// The line that marks the format as inferred.
    pub stamp: Option<String>,
    pub layout: Vec<Commented<LayoutLine>>,
    pub rules: Vec<Commented<RuleLine>>,
    /// The comments below the last line.
    pub last_comments: Vec<String>,
}

/// A line with its comments, which are kept without their `#`.
#[derive(Clone, Debug, PartialEq)]
pub struct Commented<T> {
    pub above: Vec<String>,
    pub line: Located<T>,
    pub beside: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LayoutLine {
    /// `N M A[N]`
    Values(Vec<Located<LineItem>>),
    /// `G[R][C]`
    Grid { name: Name, sides: [Expression; 2], spacing: ArraySpacing },
    /// `repeat N:`, with the lines that it repeats.
    Repeat(Rounds, Vec<Commented<LayoutLine>>),
    /// `one of:`, with the lines to choose from.
    OneOf(Vec<Commented<LayoutLine>>),
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a format has few items")]
pub enum LineItem {
    /// `0`, `"END"`, or `""` for an empty line.
    Literal(String),
    Value(String),
    /// `~`: no blank stands between the items on either side.
    Glue,
    /// `A[N]` or `(x y)[N]`. None of its items is an array.
    Array {
        items: Vec<Located<LineItem>>,
        count: Expression,
        /// In `A[1..100]` the input does not state the count, and `count` is the least.
        up_to: Option<Expression>,
        spacing: ArraySpacing,
    },
}

/// What stands between the values of an array, or of a grid's row.
#[derive(Clone, Debug, PartialEq)]
pub enum ArraySpacing {
    Blank,
    /// `unspaced`: each value is one character.
    Unspaced,
    /// `separated by ","`
    Separator(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rounds {
    Given(Expression),
    /// `1..100 until "0 0"`, or without a terminator `1..100 until end`.
    Until {
        least: Expression,
        most: Expression,
        terminator: Option<String>,
    },
}

/// Clauses that `and` joins. A subtask without any is written `subtask NAME: all`.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleLine {
    pub subtask: Option<String>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    /// `1 <= a, b < c`: a group of expressions, and each further group with the sign before it.
    Chain(Vec<Expression>, Vec<(Located<Relation>, Vec<Expression>)>),
    /// `d in 1, 2, 4`
    In(Vec<Name>, Vec<Expression>),
    /// `asked in name`, where `name` is an earlier list.
    Among(Vec<Name>, Name),
    /// `A, B is distinct`, which holds for each by itself.
    Is(Vec<Name>, Vec<Located<Property>>),
    /// `(u, v) is simple, connected`
    TupleIs(Vec<Name>, Vec<Located<Property>>),
    /// `if t == 1 then x <= N`. Both sides are chains that `and` joins, so it has a line to itself.
    If(Vec<Clause>, Vec<Clause>),
    /// `checked by "valid.py"`
    Program(Located<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    /// `text of "a-z"`
    Text(Located<String>),
    /// `balanced "()[]"`
    Balanced(String),
    /// `signed digits`, or `digits(2)` with a base.
    Digits {
        is_signed: bool,
        base: Option<Expression>,
    },
    /// `decimal(3)`
    Decimal(Expression),
    /// `padded(2)`
    Padded(Expression),
    Increasing,
    Nondecreasing,
    Decreasing,
    Nonincreasing,
    Graph(GraphKind),
    Distinct,
    /// `distinct per N`, or without a name `distinct overall`. It is about all of its subjects together.
    DistinctPer(Option<Name>),
    Permutation,
    Symmetric,
    Prime,
}

#[derive(Clone, Debug)]
pub struct Expression {
    /// It is located at its sign if it has two sides, and else at its first token.
    pub term: Located<Term>,
    /// The opening bracket, if it was written in brackets. The printer adds any others that are needed.
    pub bracket: Option<SourceSpot>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// Its digits, and how many of them follow the point. It is never negative.
    Number(Integer, u32),
    /// `"U"`
    Word(String),
    /// `N`, or with indexes `G[r][c]`.
    Name(String, Vec<Expression>),
    Negated(Box<Expression>),
    /// `|x|`
    Absolute(Box<Expression>),
    Binary(Infix, Box<[Expression; 2]>),
    Call(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Infix {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Min,
    Max,
    Gcd,
    Len,
    Index,
    Previous,
    Above,
    /// This one and those below it are about a whole list, and can only start a rule.
    Sum,
    Count,
    Distinct,
    Border,
    Diagonal,
}

pub type Name = Located<String>;

/// A part of the tree, with the place that an error about it points to.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub at: SourceSpot,
}

/// A token in the file, or for a rule its whole line. It is empty in a tree that was built and not parsed.
#[derive(Clone, Debug, Default)]
pub struct SourceSpot {
    pub line: usize,
    pub column: usize,
    pub text: String,
}

/// An error in a format.
#[derive(Debug)]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl<T: PartialEq> PartialEq for Located<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.term == other.term
    }
}

impl SourceSpot {
    pub(crate) fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake { line: self.line, column: self.column, message: message.into() }
    }

    /// The mistake of finding this token in the place of something else.
    pub(crate) fn is_not(&self, wanted: &str) -> Mistake {
        let found = if self.text.is_empty() { "the line ends".into() } else { format!("found `{}`", self.text) };
        self.mistake(format!("expected {wanted}, but {found}"))
    }

    pub(crate) fn with<T>(self, value: T) -> Located<T> {
        Located { value, at: self }
    }
}

impl Clause {
    /// All of its expressions, with those within them.
    pub fn expressions(&self) -> Vec<&Expression> {
        let outermost = match self {
            Self::Chain(first, links) => first.iter().chain(links.iter().flat_map(|(_, group)| group)).collect(),
            Self::In(_, values) => values.iter().collect(),
            Self::If(when, then) => return when.iter().chain(then).flat_map(Self::expressions).collect(),
            Self::Among(..) | Self::Is(..) | Self::TupleIs(..) | Self::Program(_) => Vec::new(),
        };
        outermost.into_iter().flat_map(Expression::parts).collect()
    }

    /// The names before its `is` or `in`.
    pub fn subjects(&self) -> &[Name] {
        match self {
            Self::Chain(..) | Self::If(..) | Self::Program(_) => &[],
            Self::In(names, _) | Self::Among(names, _) | Self::Is(names, _) | Self::TupleIs(names, _) => names,
        }
    }

    pub fn properties(&self) -> impl Iterator<Item = &Property> {
        let all = if let Self::Is(_, all) | Self::TupleIs(_, all) = self { &all[..] } else { &[] };
        all.iter().map(|property| &property.value)
    }

    pub fn mentions(&self, name: &str) -> bool {
        let is_it = |part: &&Expression| matches!(&part.term.value, Term::Name(own, _) if own == name);
        self.subjects().iter().any(|subject| subject.value == name)
            || matches!(self, Self::Among(_, list) if list.value == name)
            || self.properties().any(|own| matches!(own, Property::DistinctPer(Some(per)) if per.value == name))
            || self.expressions().iter().any(is_it)
    }
}

impl Property {
    /// Whether it says what kind of value something is, such as text.
    pub fn is_kind(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Balanced(_) | Self::Digits { .. } | Self::Decimal(_))
    }
}

impl Expression {
    /// This expression and all within it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match &self.term.value {
            Term::Number(..) | Term::Word(_) => &[],
            Term::Name(_, all) | Term::Call(_, all) => &all[..],
            Term::Negated(one) | Term::Absolute(one) => std::slice::from_ref(&**one),
            Term::Binary(_, sides) => &sides[..],
        };
        inner.iter().flat_map(Self::parts).chain([self]).collect()
    }

    /// Lets `change` rewrite each part: from left to right, and the inner ones first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        match &mut self.term.value {
            Term::Number(..) | Term::Word(_) => {}
            Term::Name(_, all) | Term::Call(_, all) => all.iter_mut().for_each(|one| one.rewrite(change)),
            Term::Negated(one) | Term::Absolute(one) => one.rewrite(change),
            Term::Binary(_, sides) => sides.iter_mut().for_each(|side| side.rewrite(change)),
        }
        change(self);
    }

    /// The name, if that is all that it is.
    pub fn as_name(&self) -> Option<&str> {
        match &self.term.value {
            Term::Name(name, indexes) if indexes.is_empty() => Some(name),
            _ => None,
        }
    }

    pub fn has_names(&self) -> bool {
        self.parts().iter().any(|part| matches!(part.term.value, Term::Name(..)))
    }

    /// Its first token.
    pub(crate) fn start(&self) -> &SourceSpot {
        self.bracket.as_ref().unwrap_or_else(|| self.start_within_brackets())
    }

    pub(crate) fn start_within_brackets(&self) -> &SourceSpot {
        if let Term::Binary(_, sides) = &self.term.value { sides[0].start() } else { &self.term.at }
    }
}

impl Infix {
    pub(super) const ALL: [Self; 6] =
        [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Remainder, Self::Power];

    pub fn operator(self) -> Operator {
        self.meaning().0
    }

    pub(crate) fn symbol(self) -> &'static str {
        self.meaning().1
    }

    pub(super) fn binding(self) -> Binding {
        self.meaning().2
    }

    fn meaning(self) -> (Operator, &'static str, Binding) {
        match self {
            Self::Add => (Operator::Add, "+", Binding::Sum),
            Self::Subtract => (Operator::Subtract, "-", Binding::Sum),
            Self::Multiply => (Operator::Multiply, "*", Binding::Product),
            Self::Divide => (Operator::Divide, "/", Binding::Product),
            Self::Remainder => (Operator::Remainder, "%", Binding::Product),
            Self::Power => (Operator::Power, "^", Binding::Power),
        }
    }
}

/// Precedence, from the loosest to the tightest. Signs of one level group from the left, also `^`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Sum,
    Product,
    Negation,
    Power,
    Atom,
}

impl Binding {
    /// What the right side of a sign of this level must have, to do without brackets.
    pub fn tighter(self) -> Self {
        match self {
            Self::Sum => Self::Product,
            Self::Product => Self::Negation,
            Self::Negation => Self::Power,
            Self::Power | Self::Atom => Self::Atom,
        }
    }
}

impl Function {
    pub(super) const ALL: [Self; 12] = [
        Self::Min,
        Self::Max,
        Self::Gcd,
        Self::Len,
        Self::Index,
        Self::Previous,
        Self::Above,
        Self::Sum,
        Self::Count,
        Self::Distinct,
        Self::Border,
        Self::Diagonal,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["min", "max", "gcd", "len", "index", "previous", "above", "sum", "count", "distinct", "border", "diagonal"]
            [self as usize]
    }

    pub(crate) fn starts_rule(self) -> bool {
        matches!(self, Self::Sum | Self::Count | Self::Distinct | Self::Border | Self::Diagonal)
    }

    /// The mistake of calling such a function anywhere else.
    pub(crate) fn misplaced(self, at: &SourceSpot) -> Mistake {
        at.mistake(format!("`{0}` must start its rule, as in `{0}(…) == 1`", self.name()))
    }
}
