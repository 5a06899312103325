//! A format as the validator and the generator use it: each name is a variable, and each rule is a list of constraints.

use serde::Serialize;

use crate::expr::{Direction, Expr, Inequality, Integer, Operator, Relation, Span, VariableId};

#[derive(Debug, Default)]
pub struct InputFormat {
    /// What messages call the file.
    pub file: String,
    /// Whether it still has its stamp, which says that no person has checked it.
    pub is_inferred: bool,
    /// What inference could not read or had to guess, according to the comments. Empty once the stamp is gone.
    pub caveats: FormatCaveats,
    pub subtasks: Vec<String>,
    /// What the statement promises of every number in an answer.
    pub answers: Span,
    /// The programs that must accept an input too, as paths from the file's folder. This crate does not run them.
    pub programs: Vec<String>,
    pub(crate) layout: Vec<Part>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) rules: Vec<Rule>,
    /// Each word in quotes. Rules compare words by their index here.
    pub(crate) words: Vec<String>,
}

#[derive(Debug, Default)]
pub struct FormatCaveats {
    /// The sentences of the statement that restrict the input, but gave no rule.
    pub not_understood: Vec<String>,
    /// The rules whose bound comes from the samples alone.
    pub unbounded: Vec<String>,
    /// Another sign that the format is wrong, in words that are to follow "since".
    pub doubt: Option<String>,
    /// Every sentence that could restrict the input was understood.
    pub is_read_in_full: bool,
}

#[derive(Debug, Serialize)]
pub enum Part {
    /// Values that stand side by side.
    Values(Vec<VariableId>),
    Literal(String),
    /// No blank stands here.
    Glue,
    LineEnd,
    List(List),
    /// A choice of lines, each of which starts with a different literal.
    OneOf(Vec<Vec<Part>>),
}

/// A `repeat`, an array or a grid.
#[derive(Debug, Serialize)]
pub struct List {
    pub length: Length,
    /// The variables that have one value in each round. A grid's variable has a row in each.
    pub members: Vec<VariableId>,
    pub body: Vec<Part>,
    /// What stands between two rounds, if it is more than a blank.
    pub between: Vec<Part>,
}

#[derive(Debug, Serialize)]
pub enum Length {
    Given(Expr),
    /// The list ends at this line, or else with the input.
    Until {
        rounds: Span,
        terminator: Option<String>,
    },
    /// The list ends where the rest of its line, without blanks, is `tail`.
    WithinLine {
        rounds: Span,
        tail: String,
    },
}

#[derive(Debug, Default, Serialize)]
pub struct Variable {
    pub name: String,
    /// The line of the file that names it first.
    pub line: usize,
    pub kind: ValueKind,
    /// The ids of the lists that it is in, from the outermost to the innermost.
    pub lists: Vec<usize>,
    /// The length of its own list, or a grid's rows and columns. Empty if the input does not state it.
    pub dimensions: Vec<Expr>,
    /// The line of a `one of` that it is in.
    pub alternative: Option<usize>,
    /// Its values are single characters with no blank between them.
    pub is_unspaced: bool,
    /// It has exactly this many digits, with zeros in front.
    pub padding: Option<usize>,
    /// Where a value ends, if something may follow it with no blank between them.
    pub extent: Option<Extent>,
}

/// A value is a minus sign if it may have one, and then as many of its characters as come.
#[derive(Debug, Serialize)]
pub struct Extent {
    pub is_signed: bool,
    pub characters: Vec<u8>,
    /// How many they are, if that is the same for every value.
    pub width: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub enum ValueKind {
    #[default]
    Whole,
    /// A number with this many decimal places, kept as an integer: with two places, 1.5 is 150.
    Decimal(u32),
    /// One of some words.
    Word,
    /// A string, whose value in rules is its length.
    Text(TextKind),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum TextKind {
    Alphabet(Vec<u8>),
    /// Matching brackets of these pairs, such as `()[]`.
    Balanced(Vec<u8>),
    /// An integer of any size.
    Digits {
        is_signed: bool,
        base: u8,
    },
}

/// One constraint, with the line of the file that it comes from. A line such as `1 <= N <= 9` gives several.
#[derive(Clone, Debug)]
pub struct Rule {
    pub line: usize,
    pub text: String,
    pub subtask: Option<String>,
    pub constraint: Constraint,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Constraint {
    Holds(Inequality),
    Guarded(Guarded),
    Options(VariableId, Vec<Integer>),
    /// The value is one that this earlier list has.
    Among {
        variable: VariableId,
        source: VariableId,
    },
    /// The left side is summed over a list, as in `sum(N) <= 100`.
    Total(Inequality),
    /// How often a list has a value, as in `count(G, "S") == 1`.
    Occurs(Occurrences),
    /// The same for the characters of each text.
    Characters(Occurrences),
    /// How many different values a list has.
    Variety {
        variable: VariableId,
        relation: Relation,
        times: Expr,
    },
    Fixed {
        variable: VariableId,
        cells: Cells,
        relation: Relation,
        value: Expr,
    },
    Distinct(Vec<VariableId>),
    /// The value or tuple is not yet in a set that outlasts its list, and that other variables may share.
    Unique {
        variables: Vec<VariableId>,
        set: usize,
        /// The earlier variables that share the set.
        others: Vec<VariableId>,
        /// The variable whose values empty the set.
        per: Option<VariableId>,
    },
    /// Each value of the variable empties that set.
    Forget(VariableId, usize),
    /// Each value stands in this relation to the next.
    Sorted(VariableId, Relation),
    Symmetric(VariableId),
    Prime(VariableId),
    Graph([VariableId; 2], GraphKind),
}

/// A comparison that applies only if its conditions hold, and if the subject has neighbours on these sides.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Guarded {
    pub subject: VariableId,
    pub sides: Vec<Direction>,
    pub when: Vec<Inequality>,
    pub then: Inequality,
}

/// How often some values occur, all together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Occurrences {
    pub variable: VariableId,
    pub values: Vec<Integer>,
    pub relation: Relation,
    pub times: Expr,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Cells {
    At(Vec<Expr>),
    /// A cell for each round of the earlier list that these variables are in.
    Listed(Vec<VariableId>, Vec<Expr>),
    Border,
    Diagonal,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum GraphKind {
    Tree,
    /// Each edge leads from a parent to its child, and the first vertex is the root.
    RootedTree,
    /// One cycle through all the vertices.
    Ring,
    Simple,
    Connected,
    Acyclic,
}

impl InputFormat {
    /// The subtasks that have rules of their own.
    pub fn narrower_subtasks(&self) -> impl Iterator<Item = &str> {
        self.subtasks
            .iter()
            .map(String::as_str)
            .filter(|&name| self.rules.iter().any(|rule| rule.subtask.as_deref() == Some(name)))
    }

    /// The names of the values, in the layout's order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| variable.name.as_str())
    }

    /// A rule as messages quote it.
    pub(crate) fn quote(&self, rule: &Rule) -> String {
        format!("`{}` ({}:{})", rule.text, self.file, rule.line)
    }
}

impl Part {
    pub(crate) fn is_glue(&self) -> bool {
        matches!(self, Self::Glue)
    }
}

impl Variable {
    /// How many values its list or grid has, if the input states that.
    pub fn list_length(&self) -> Option<Expr> {
        self.dimensions.iter().cloned().reduce(|rows, columns| Expr::binary(Operator::Multiply, rows, columns))
    }
}

impl Occurrences {
    /// Whether it sets a limit to how often this value may occur.
    pub(crate) fn rations(&self, value: Integer) -> bool {
        self.relation.bounds_on(Relation::AtMost) && self.values.contains(&value)
    }
}

impl Constraint {
    /// The variable on whose values it is checked: the last that it names.
    pub(crate) fn subject(&self) -> Option<VariableId> {
        match self {
            Self::Holds(inequality) => inequality.variables().into_iter().max(),
            Self::Total(inequality) => inequality.left.variables().into_iter().max(),
            Self::Distinct(variables) | Self::Unique { variables, .. } => variables.iter().copied().max(),
            Self::Graph([from, to], _) => Some(*from.max(to)),
            &(Self::Options(variable, _)
            | Self::Among { variable, .. }
            | Self::Guarded(Guarded { subject: variable, .. })
            | Self::Occurs(Occurrences { variable, .. })
            | Self::Characters(Occurrences { variable, .. })
            | Self::Variety { variable, .. }
            | Self::Forget(variable, _)
            | Self::Fixed { variable, .. }
            | Self::Sorted(variable, _)
            | Self::Prime(variable)
            | Self::Symmetric(variable)) => Some(variable),
        }
    }
}

impl ValueKind {
    pub(crate) fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub(crate) fn places(&self) -> u32 {
        if let Self::Decimal(places) = self { *places } else { 0 }
    }
}
