//! Finds where a value ends that has no blank after it, and refuses a layout that leaves this open.

use crate::syntax::Mistake;
use crate::{Constraint, Extent, InputFormat, Part, TextKind, ValueKind, VariableId};

const DIGITS: &[u8] = b"0123456789";

/// The characters that may come next at some place in a line.
#[derive(Clone, Default)]
struct Following {
    /// After a blank, or without one.
    any: Vec<u8>,
    /// Without a blank.
    glued: Vec<u8>,
    /// Whether a blank may come, with more after it.
    is_spaced: bool,
}

impl Following {
    fn new(any: Vec<u8>) -> Self {
        Self { any, glued: Vec::new(), is_spaced: true }
    }

    fn or(self, other: Self) -> Self {
        let is_spaced = self.is_spaced || other.is_spaced;
        Self { any: [self.any, other.any].concat(), glued: [self.glued, other.glued].concat(), is_spaced }
    }
}

pub fn resolve(format: &mut InputFormat) -> Result<(), Mistake> {
    let layout = std::mem::take(&mut format.layout);
    walk_back(format, &layout, Following::default())?;
    format.layout = layout;
    Ok(())
}

/// Given what follows some parts, returns what follows the place before them.
fn walk_back(format: &mut InputFormat, parts: &[Part], mut next: Following) -> Result<Following, Mistake> {
    for part in parts.iter().rev() {
        next = match part {
            Part::Values(ids) => ids.iter().rev().try_fold(next, |next, &id| value(format, id, &next))?,
            Part::Literal(word) => Following::new(word.as_bytes()[..1].into()),
            Part::Glue => Following { glued: next.any.clone(), is_spaced: false, ..next },
            Part::LineEnd => Following::default(),
            Part::List(list) => {
                let round = walk_back(format, &list.body, next.clone())?;
                if !list.between.is_empty() {
                    let after_round = walk_back(format, &list.between, round.clone())?;
                    walk_back(format, &list.body, after_round)?;
                }
                // The list may be empty.
                round.or(next)
            }
            Part::OneOf(lines) => {
                lines.iter().try_for_each(|line| walk_back(format, line, Following::default()).map(drop))?;
                Following::default()
            }
        };
    }
    Ok(next)
}

fn value(format: &mut InputFormat, id: VariableId, next: &Following) -> Result<Following, Mistake> {
    let (extent, variable) = (extent_of(format, id), &mut format.variables[id]);
    let any = extent.characters.iter().copied().chain(extent.is_signed.then_some(b'-')).collect();
    let mut following = next.glued.iter().chain(next.is_spaced.then_some(&b' '));
    if !variable.is_unspaced && extent.width.is_none() && following.any(|next| extent.characters.contains(next)) {
        let message =
            format!("what follows `{}` could be part of it; put another character between them", variable.name);
        return Err(Mistake { line: variable.line, column: 1, message });
    }
    if !next.glued.is_empty() && !variable.is_unspaced {
        variable.extent = Some(extent);
    }
    Ok(Following::new(any))
}

fn extent_of(format: &InputFormat, id: VariableId) -> Extent {
    let variable = &format.variables[id];
    let (is_signed, characters, width) = match &variable.kind {
        ValueKind::Whole => (variable.padding.is_none(), DIGITS.into(), variable.padding),
        ValueKind::Decimal(_) => (true, [DIGITS, b"."].concat(), None),
        ValueKind::Text(TextKind::Digits { is_signed, .. }) => (*is_signed, DIGITS.into(), None),
        ValueKind::Text(TextKind::Alphabet(all) | TextKind::Balanced(all)) => (false, all.clone(), None),
        ValueKind::Word => {
            let words = words_of(format, id);
            let width =
                words.first().map(|first| first.len()).filter(|&own| words.iter().all(|word| word.len() == own));
            (false, words.concat().into(), width)
        }
    };
    Extent { is_signed, characters, width }
}

fn words_of(format: &InputFormat, id: VariableId) -> Vec<&str> {
    let mut rules = format.rules.iter().filter(|rule| rule.constraint.subject() == Some(id));
    let words = rules.find_map(|rule| match &rule.constraint {
        Constraint::Options(_, values) if rule.subtask.is_none() => {
            Some(values.iter().filter_map(|&value| format.words.get(value as usize)).map(String::as_str).collect())
        }
        Constraint::Among { source, .. } => Some(words_of(format, *source)),
        _ => None,
    });
    words.unwrap_or_default()
}
