//! Each value of a layout: its name, its place, and what the samples hold of it.

use judge_format::syntax::{Expression, Function};
use judge_format::{Integer, Span};

use crate::patterns::regex;
use crate::structure::{self, Block, Count, FieldLabel};

#[derive(Clone, Default)]
pub struct Field<'a> {
    /// No other field has it.
    pub name: String,
    pub label: FieldLabel,
    pub tokens: Vec<&'a str>,
    pub kind: FieldKind,
    pub spelling: Spelling,
    /// The number of its line in the layout.
    pub row: usize,
    /// What counts the values of its array, and the lines like its own.
    pub array: Option<Count>,
    pub repeat: Option<Count>,
    /// Its line is one of a `one of`.
    pub is_in_query: bool,
    pub is_count: bool,
    /// It counts the cases of a file.
    pub counts_cases: bool,
    pub is_free_text: bool,
    /// No other field is on its line.
    pub is_alone: bool,
    /// Its values are codes, such as 0 for a floor and 1 for a wall.
    pub has_codes: bool,
}

/// How a field is written, apart from its value.
#[derive(Clone, Default)]
pub struct Spelling {
    /// What stands before it in place of a blank. In an array, that stands between the values.
    pub separator: Option<char>,
    /// It has so many digits, with zeros in front.
    pub padding: Option<usize>,
    /// Some field of its word has a separator.
    pub is_part: bool,
}

#[derive(Clone, Default, PartialEq)]
pub enum FieldKind {
    #[default]
    Whole,
    Decimal,
    Word,
    Text,
    /// A number too large to compute with.
    Digits,
    /// The characters of a grid that is this wide.
    Cells(Expression),
}

pub fn of<'a>(blocks: &[Block], labels: Vec<FieldLabel>, tokens: Vec<Vec<&'a str>>) -> Vec<Field<'a>> {
    let mut fields = Vec::from_iter(labels.into_iter().zip(tokens).map(|(label, tokens)| Field {
        label,
        tokens,
        ..Field::default()
    }));
    for (number, placed) in structure::rows(blocks).into_iter().enumerate() {
        let array = placed.row.array.as_ref();
        for id in placed.row.fields() {
            fields[id] = Field {
                row: number,
                array: array.filter(|(_, members)| members.contains(&id)).map(|(count, _)| count.clone()),
                repeat: placed.repeat.cloned(),
                is_in_query: placed.keyword.is_some(),
                is_free_text: placed.row.is_free_text,
                is_alone: placed.row.fields().len() == 1,
                ..std::mem::take(&mut fields[id])
            };
        }
        let counts = array.map(|(count, _)| count).into_iter().chain(placed.repeat).chain(placed.cases);
        counts.flat_map(Count::fields).for_each(|id| fields[id].is_count = true);
        placed.cases.into_iter().flat_map(Count::fields).for_each(|id| fields[id].counts_cases = true);
    }
    fields
}

/// The statement's own where it has one, and else the letters that statements usually use.
pub fn give_names(fields: &mut [Field<'_>]) {
    let stated = Vec::from_iter(fields.iter().filter_map(|field| field.label.name.clone()));
    for id in 0..fields.len() {
        let (earlier, [field, ..]) = fields.split_at_mut(id) else { continue };
        let letters = match field {
            _ if field.counts_cases => "T",
            _ if field.is_count => "NMKQ",
            _ if field.is_grid() => "GH",
            _ if field.sample_span().is_none() => "SPW",
            _ if field.is_alone && field.is_listed() => "ABCD",
            _ => "abcdefgh",
        };
        let own = field.label.name.clone().filter(|name| {
            !regex!("^(?:repeat|until|one|where|subtask|answer|is|in|and|inferred.*|end)$").is_match(name)
        });
        let usual = letters.chars().map(String::from).filter(|name| own.is_none() && !stated.contains(name));
        let base = own.as_deref().unwrap_or(&letters[..1]);
        let numbered = (2..)
            .map(|number: u32| format!("{base}{}{number}", if base.ends_with(char::is_numeric) { "_" } else { "" }));
        let mut names = own.clone().into_iter().chain(usual).chain(numbered.filter(|name| !stated.contains(name)));
        field.name = names.find(|name| earlier.iter().all(|other| other.name != *name)).unwrap_or_default();
    }
}

impl Field<'_> {
    pub fn value(&self) -> Expression {
        Expression::name(&self.name)
    }

    /// What bounds are about: its value, or its length.
    pub fn measured(&self) -> Expression {
        let has_length = matches!(self.kind, FieldKind::Text | FieldKind::Digits);
        if has_length { Function::Len.of([self.value()]) } else { self.value() }
    }

    pub fn index(&self) -> Expression {
        Function::Index.of([self.value()])
    }

    pub fn has_bounds(&self) -> bool {
        !matches!(self.kind, FieldKind::Word | FieldKind::Cells(_))
    }

    pub fn is_whole(&self) -> bool {
        self.kind == FieldKind::Whole
    }

    /// What counts its innermost list.
    pub fn list(&self) -> Option<&Count> {
        self.array.as_ref().or(self.repeat.as_ref())
    }

    pub fn is_listed(&self) -> bool {
        self.list().is_some()
    }

    pub fn is_grid(&self) -> bool {
        let has_rows = self.repeat.as_ref().is_some_and(|count| !count.is_open());
        matches!(self.kind, FieldKind::Cells(_)) || (self.is_alone && self.array.is_some() && has_rows)
    }

    /// Its rows and its columns, if it is a grid.
    pub fn grid_sides(&self, names: &[String]) -> Option<[Expression; 2]> {
        let columns = match &self.kind {
            FieldKind::Cells(width) => width.clone(),
            _ => self.array.as_ref().filter(|_| self.is_grid())?.written(names)?,
        };
        Some([self.repeat.as_ref()?.written(names)?, columns])
    }

    /// The least and the greatest of its samples, if they are all plain whole numbers.
    pub fn sample_span(&self) -> Option<Span> {
        let plain = |token: &&str| {
            token
                .parse()
                .ok()
                .filter(|value: &Integer| value.to_string() == *token && value.unsigned_abs() <= Span::LIMIT as u128)
        };
        let values = self.tokens.iter().map(plain).collect::<Option<Vec<_>>>().filter(|_| !self.is_free_text)?;
        values.into_iter().map(Span::only).reduce(Span::hull)
    }

    /// Its different values in the samples, the commonest first.
    pub fn sample_values(&self) -> Vec<Expression> {
        let mut all = self.tokens.clone();
        if matches!(self.kind, FieldKind::Cells(_)) {
            all = all.into_iter().flat_map(|row| row.matches(|_: char| true)).collect();
        }
        all.sort_unstable();
        let mut runs = Vec::from_iter(all.chunk_by(|a, b| a == b));
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        let number = |token| Expression::number(token).filter(|_| self.has_bounds());
        runs.into_iter().map(|run| number(run[0]).unwrap_or_else(|| Expression::word(run[0]))).collect()
    }
}
