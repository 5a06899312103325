//! The structure that a statement's drawing gives, if the samples bear it out.

use judge_format::Integer;
use judge_format::syntax::{Expression, Term};

use super::{Block, Count, FieldLabel, MOST_FIELDS, Row, Tokens, observe};
use crate::statement::drawing::{DrawnPart, DrawnRow};
use crate::statement::{Reading, Section};

/// For so many arrays, both ways to write them are tried: with blanks, and as one word.
const MOST_ARRAYS: usize = 6;

pub fn structure(samples: &[Tokens<'_>], reading: &Reading) -> Option<(Vec<Block>, Vec<FieldLabel>)> {
    let rows = reading.drawing.iter().flat_map(|part| &part.rows);
    let arrays = rows.filter(|row| row.array.is_some()).count().min(MOST_ARRAYS);
    (0..1 << arrays).find_map(|unspaced| {
        let mut builder = DrawnBuilder { names: Vec::new(), unspaced };
        let blocks = builder.blocks(&reading.drawing).filter(|blocks| !blocks.is_empty())?;
        let seen = observe(&blocks, samples)?;
        let is_whole = seen.tokens.len() == builder.names.len()
            && builder.names.len() <= MOST_FIELDS
            && !seen.tokens.iter().any(Vec::is_empty);
        is_whole.then(|| (blocks, builder.names.into_iter().map(|name| label(name, reading)).collect()))
    })
}

struct DrawnBuilder {
    /// Of the fields so far.
    names: Vec<String>,
    /// A bit for each array that is still to come, which is set if that is one word.
    unspaced: u32,
}

impl DrawnBuilder {
    fn blocks(&mut self, parts: &[DrawnPart]) -> Option<Vec<Block>> {
        let mut blocks = Vec::new();
        for (index, DrawnPart { rounds, rows }) in parts.iter().enumerate() {
            let Some(rounds) = rounds else {
                blocks.push(Block::Row(self.row(&rows[0], 0)?));
                continue;
            };
            let (count, rest) = (self.count(rounds)?, &parts[index + 1..]);
            // In `case_1 … case_T`, the word stands for what is drawn below.
            if matches!(&rows[..], [DrawnRow { singles, array: None }] if singles.len() == 1 && singles[0].len() > 3)
                && !rest.is_empty()
            {
                let has_kinds = rest.iter().all(|part| keyword(&part.rows[0]).is_some());
                blocks
                    .push(Block::Repeat(count, if has_kinds { vec![self.one_of(rest)?] } else { self.blocks(rest)? }));
                break;
            }
            blocks.push(Block::Repeat(
                count,
                rows.iter().map(|row| self.row(row, 0).map(Block::Row)).collect::<Option<_>>()?,
            ));
        }
        Some(blocks)
    }

    fn one_of(&mut self, kinds: &[DrawnPart]) -> Option<Block> {
        let kind = |part: &DrawnPart| Some((keyword(&part.rows[0])?.clone(), self.row(&part.rows[0], 1)?));
        kinds.iter().map(kind).collect::<Option<_>>().map(Block::OneOf)
    }

    fn row(&mut self, DrawnRow { singles, array }: &DrawnRow, skipped: usize) -> Option<Row> {
        let mut row = Row { singles: self.add(&singles[skipped..])?, ..Row::default() };
        if let Some((names, count)) = array {
            let is_word = self.unspaced & 1 == 1;
            self.unspaced >>= 1;
            if is_word {
                row.singles.end = self.add(names)?.end;
            } else {
                row.array = Some((self.count(count)?, self.add(names)?));
            }
        }
        Some(row)
    }

    /// `None` if one of them is a number, and no name.
    fn add(&mut self, names: &[String]) -> Option<std::ops::Range<usize>> {
        self.names.extend_from_slice(names);
        names
            .iter()
            .all(|name| name.starts_with(char::is_alphabetic))
            .then(|| self.names.len() - names.len()..self.names.len())
    }

    /// The count that agrees with an expression when the fields are given some unrelated values.
    fn count(&self, expression: &Expression) -> Option<Count> {
        let values = Vec::from_iter((0..self.names.len()).map(|field| Some(6 + 2 * field + field * field % 4 * 40)));
        let wanted = self.value(expression, &values)?.try_into().ok()?;
        if !expression.has_names() {
            return Some(Count::Fixed(wanted));
        }
        let named = expression.parts().into_iter().filter_map(|part| self.field(part.as_name()?));
        Count::all_from(&Vec::from_iter(named)).find(|count| count.value(&values) == Some(wanted))
    }

    fn value(&self, expression: &Expression, values: &[Option<usize>]) -> Option<Integer> {
        match &expression.term.value {
            &Term::Number(number, 0) => Some(number),
            Term::Name(name, _) => values[self.field(name)?].map(|value| value as Integer),
            Term::Binary(sign, sides) => {
                sign.operator().apply(self.value(&sides[0], values)?, self.value(&sides[1], values)?)
            }
            _ => None,
        }
    }

    /// The count of a list's last round has a subscript, as `K_Q` has.
    fn field(&self, name: &str) -> Option<usize> {
        let called = |name: &str| {
            self.names
                .iter()
                .rposition(|own| own == name)
                .or_else(|| self.names.iter().rposition(|own| own.eq_ignore_ascii_case(name)))
        };
        called(name).or_else(|| called(&name[..name.len() - 1]))
    }
}

fn keyword(row: &DrawnRow) -> Option<&String> {
    row.singles.first().filter(|first| first.starts_with(|c: char| c.is_ascii_digit()))
}

/// A drawing says nothing of what a value means. The first sentence that uses its name does.
fn label(name: String, reading: &Reading) -> FieldLabel {
    let mut sentences = reading.within(&[Section::Story]).chain(reading.within(&[Section::Input]));
    let first = sentences.find(|(_, sentence)| sentence.symbols().any(|symbol| symbol.name == name));
    let passage = first.map_or((0, 0)..(0, 0), |(number, sentence)| (number, 0)..(number, sentence.coded.len()));
    FieldLabel { name: Some(name), start: passage.start, passage, phrase: None, is_drawn: true }
}
