//! The structure of an input: its lines, its lists, and which values count them. Values are called fields here.

mod drawn;
mod flat;
mod naming;
mod search;

use std::ops::Range;

use judge_format::Integer;
use judge_format::syntax::Expression;

pub use self::flat::FlatCursor;
pub use self::naming::{NamedLayout, likeliest};
use crate::statement::Position;

const MOST_FIELDS: usize = 40;

/// A sample's lines, as tokens.
pub type Tokens<'a> = Vec<Vec<&'a str>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Row(Row),
    Repeat(Count, Vec<Block>),
    /// Rows that are told apart by their first token.
    OneOf(Vec<(String, Row)>),
}

/// Single fields, then perhaps an array of one field or of several in turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub singles: Range<usize>,
    pub array: Option<(Count, Range<usize>)>,
    /// Its one field is the whole line, blanks and all.
    pub is_free_text: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    Fixed(usize),
    /// A field's value, put through one of [`FORMS`].
    Of(usize, usize),
    Sum(usize, usize),
    Product(usize, usize),
    Until(String),
    UntilEnd,
}

/// How a count may follow from a field: as it is written, as a function, and how unlikely it is.
type CountForm = (fn(Expression) -> Expression, fn(usize) -> Option<usize>, u32);
const FORMS: [CountForm; 11] = [
    (|n| n, Some, 0),
    (|n| n - 1, |n| n.checked_sub(1), 12),
    (|n| n + 1, |n| n.checked_add(1), 22),
    (|n| n + 2, |n| n.checked_add(2), 28),
    (|n| Expression::from(2) * n, |n| n.checked_mul(2), 24),
    (|n| n / 2, |n| n.is_multiple_of(2).then_some(n / 2), 30),
    (|n| n.clone() * n, |n| n.checked_mul(n), 30),
    (|n| Expression::from(2).pow(n), |n| 1usize.checked_shl(n.try_into().ok()?), 34),
    (|n| Expression::from(3) * n, |n| n.checked_mul(3), 40),
    (|n| n - 2, |n| n.checked_sub(2), 40),
    (|n| Expression::from(2) * n - 1, |n| n.checked_mul(2)?.checked_sub(1), 44),
];
/// The places of `N` and `N - 1` in [`FORMS`].
pub const SAME: usize = 0;
pub const ONE_LESS: usize = 1;

#[derive(Clone, Default)]
pub struct FieldLabel {
    /// What the statement calls it.
    pub name: Option<String>,
    /// Where the statement describes its line.
    pub passage: Range<Position>,
    /// Where that passage introduces it.
    pub start: Position,
    /// The words for this field alone, if they can be told apart.
    pub phrase: Option<String>,
    /// The statement draws its line, so its place is no guess.
    pub is_drawn: bool,
}

/// A place in one sample, with the latest value of each field that could be a count.
#[derive(Clone)]
pub struct Cursor<'a> {
    lines: &'a [Vec<&'a str>],
    counts: Vec<Option<usize>>,
}

/// What the samples hold of a structure.
#[derive(Default)]
pub struct Observed<'a> {
    /// Each field's tokens.
    pub tokens: Vec<Vec<&'a str>>,
    /// The rounds of each list that has no count, in the order in which they end.
    pub open_rounds: Vec<usize>,
}

impl Row {
    pub fn fields(&self) -> Range<usize> {
        self.singles.start..self.array.as_ref().map_or(self.singles.end, |(_, fields)| fields.end)
    }
}

impl Count {
    /// Every count that follows from one or two of these fields.
    pub fn all_from(fields: &[usize]) -> impl Iterator<Item = Self> {
        fields.iter().flat_map(move |&a| {
            let pairs = fields.iter().flat_map(move |&b| [Self::Sum(a, b), Self::Product(a, b)]);
            (0..FORMS.len()).map(move |form| Self::Of(a, form)).chain(pairs)
        })
    }

    /// What it comes to, given the value of each field.
    fn value(&self, values: &[Option<usize>]) -> Option<usize> {
        let value = |field: usize| values.get(field).copied().flatten();
        match *self {
            Self::Fixed(count) => Some(count),
            Self::Of(field, form) => FORMS[form].1(value(field)?),
            Self::Sum(a, b) => value(a)?.checked_add(value(b)?),
            Self::Product(a, b) => value(a)?.checked_mul(value(b)?),
            Self::Until(_) | Self::UntilEnd => None,
        }
    }

    pub fn fields(&self) -> Vec<usize> {
        match *self {
            Self::Of(field, _) => vec![field],
            Self::Sum(a, b) | Self::Product(a, b) => vec![a, b],
            Self::Fixed(_) | Self::Until(_) | Self::UntilEnd => Vec::new(),
        }
    }

    /// Whether it follows from fields, and is not simply one of them.
    pub fn is_derived(&self) -> bool {
        !matches!(self, Self::Of(_, SAME)) && !self.fields().is_empty()
    }

    pub fn is_open(&self) -> bool {
        matches!(self, Self::Until(_) | Self::UntilEnd)
    }

    /// `None` for a list that ends at a last line or with the input.
    pub fn written(&self, names: &[String]) -> Option<Expression> {
        let value = |field: usize| Expression::name(&names[field]);
        match *self {
            Self::Fixed(count) => Some((count as Integer).into()),
            Self::Of(field, form) => Some(FORMS[form].0(value(field))),
            Self::Sum(a, b) => Some(value(a) + value(b)),
            Self::Product(a, b) => Some(value(a) * value(b)),
            Self::Until(_) | Self::UntilEnd => None,
        }
    }
}

impl<'a> Cursor<'a> {
    fn new(lines: &'a Tokens<'a>) -> Self {
        Self { lines, counts: Vec::new() }
    }

    fn line(&self) -> &'a [&'a str] {
        self.lines.first().map_or(&[], |line| line)
    }

    fn count(&self, count: &Count) -> Option<usize> {
        count.value(&self.counts)
    }

    /// Reads blocks, and shows `seen` each field's token. `None` if the sample does not fit.
    fn read(&mut self, blocks: &[Block], seen: &mut Option<&mut Observed<'a>>) -> Option<()> {
        blocks.iter().try_for_each(|block| match block {
            Block::Row(row) => self.read_row(row, 0, seen),
            Block::OneOf(rows) => {
                self.read_row(&rows.iter().find(|(word, _)| self.line().first() == Some(&&**word))?.1, 1, seen)
            }
            Block::Repeat(count, body) if count.is_open() => {
                let (ending, mut rounds) = (if let Count::Until(line) = count { &**line } else { "" }, 0);
                while !(self.lines.is_empty()
                    || (!ending.is_empty() && self.line().iter().copied().eq(ending.split(' '))))
                {
                    self.read(body, seen)?;
                    rounds += 1;
                }
                seen.iter_mut().for_each(|seen| seen.open_rounds.push(rounds));
                self.lines = self.lines.get(usize::from(!ending.is_empty())..)?;
                Some(())
            }
            Block::Repeat(count, body) => (0..self.count(count).filter(|&rounds| rounds <= self.lines.len())?)
                .try_for_each(|_| self.read(body, seen)),
        })
    }

    fn read_row(&mut self, row: &Row, skipped: usize, seen: &mut Option<&mut Observed<'a>>) -> Option<()> {
        let tokens = &self.line()[skipped..];
        let (singles, rest) =
            if row.is_free_text { (tokens.get(..1)?, &[][..]) } else { tokens.split_at_checked(row.singles.len())? };
        self.counts.resize(self.counts.len().max(row.singles.end), None);
        row.singles.clone().zip(singles).for_each(|(field, token)| self.counts[field] = token.parse().ok());
        let (rounds, repeated) =
            row.array.as_ref().map_or(Some((0, 0..0)), |(count, fields)| Some((self.count(count)?, fields.clone())))?;
        (rounds.checked_mul(repeated.len())? == rest.len()).then_some(())?;
        if let Some(seen) = seen {
            seen.tokens.resize(seen.tokens.len().max(row.fields().end), Vec::new());
            let fields =
                row.singles.clone().chain(if row.is_free_text { row.singles.clone() } else { repeated }.cycle());
            fields.zip(tokens).for_each(|(field, token)| seen.tokens[field].push(token));
        }
        self.lines = self.lines.get(1..).unwrap_or_default();
        Some(())
    }
}

pub fn tokens(input: &str) -> Tokens<'_> {
    input.trim_end().lines().map(|line| line.split_whitespace().collect()).collect()
}

/// `None` unless the blocks are the whole of each sample.
pub fn observe<'a>(blocks: &[Block], samples: &'a [Tokens<'a>]) -> Option<Observed<'a>> {
    let mut observed = Observed::default();
    for sample in samples {
        let mut cursor = Cursor::new(sample);
        cursor.read(blocks, &mut Some(&mut observed)).filter(|()| cursor.lines.is_empty())?;
    }
    Some(observed)
}

/// A row, with what is around it.
pub struct PlacedRow<'a> {
    pub row: &'a Row,
    /// The repeat of which it is the only line.
    pub repeat: Option<&'a Count>,
    /// The repeat around it that has several lines.
    pub cases: Option<&'a Count>,
    /// Its first token, if it is in a `one of`.
    pub keyword: Option<&'a str>,
}

/// Whether several lines are repeated together.
pub fn has_cases(blocks: &[Block]) -> bool {
    rows(blocks).iter().any(|placed| placed.cases.is_some())
}

/// Whether some list ends at a last line or with the input.
pub fn has_open_list(blocks: &[Block]) -> bool {
    rows(blocks).iter().flat_map(|placed| placed.repeat.into_iter().chain(placed.cases)).any(Count::is_open)
}

pub fn rows(blocks: &[Block]) -> Vec<PlacedRow<'_>> {
    let placed = |row, keyword| PlacedRow { row, repeat: None, cases: None, keyword };
    blocks
        .iter()
        .flat_map(|block| match block {
            Block::Row(row) => vec![placed(row, None)],
            Block::OneOf(all) => all.iter().map(|(word, row)| placed(row, Some(word.as_str()))).collect(),
            Block::Repeat(count, body) => match &body[..] {
                [Block::Row(_) | Block::OneOf(_)] => {
                    rows(body).into_iter().map(|row| PlacedRow { repeat: Some(count), ..row }).collect()
                }
                _ => rows(body).into_iter().map(|row| PlacedRow { cases: Some(count), ..row }).collect(),
            },
        })
        .collect()
}
