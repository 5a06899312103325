//! Puts in the values that a rule counts, be they the cells of a list or the characters of a text.

use std::io::Write;

use super::InputWriter;
use crate::{Constraint, Integer, Occurrences, Relation, Span, TextKind, VariableId};

impl<'a, W: Write> InputWriter<'a, W> {
    pub(super) fn counts_on(&self, id: VariableId) -> impl Iterator<Item = &'a Occurrences> + Clone + use<'a, W> {
        self.constraints_on(id).filter_map(|constraint| match constraint {
            Constraint::Occurs(count) | Constraint::Characters(count) => Some(count),
            _ => None,
        })
    }

    /// A value that may occur only so often is left out at first, and put in afterwards.
    pub(super) fn is_rationed(&self, id: VariableId, value: Integer) -> bool {
        self.counts_on(id).any(|count| count.rations(value))
    }

    /// Overwrites random places that are not set. A count of few values goes first, since a wider one may include them.
    pub(super) fn add_counted(&mut self, id: VariableId, values: &mut [Integer], mut is_set: Vec<bool>) -> Option<()> {
        let mut counts = Vec::from_iter(self.counts_on(id));
        counts.sort_by_key(|count| count.values.len());
        for count in &counts {
            let mut free = Vec::from_iter((0..values.len()).filter(|&position| !is_set[position]));
            let there = values.iter().zip(&is_set).filter(|&(value, &is_set)| is_set && count.values.contains(value));
            let missing = Span::only(self.tracker.value(&count.times)? - there.count() as Integer);
            let allowed = count.relation.allowed(missing).and(Span::new(0, free.len() as Integer));
            if allowed.is_empty() {
                return None;
            }
            let narrower = || counts.iter().filter(|other| other.values.len() < count.values.len());
            let mut open = count.values.clone();
            open.retain(|&value| !narrower().any(|other| other.rations(value)));
            let has_limit = count.relation.bounds_on(Relation::AtMost) && !open.is_empty();
            for _ in 0..if has_limit { self.random.within(allowed) } else { allowed.least } {
                let position = free.swap_remove(self.random.below(free.len()));
                let value = if open.len() > 1 { self.random.pick(&open) } else { *open.first()? };
                (values[position], is_set[position]) = (value, true);
            }
        }
        Some(())
    }

    /// `None` if no text of this length was found.
    pub(super) fn text(&mut self, id: VariableId, kind: &TextKind, length: usize) -> Option<Vec<u8>> {
        let (TextKind::Alphabet(alphabet), Some(_)) = (kind, self.counts_on(id).next()) else {
            return self.texts.make(kind, length, &mut self.random);
        };
        let free = Vec::from_iter(alphabet.iter().copied().filter(|&byte| !self.is_rationed(id, byte.into())));
        let letters = if free.iter().any(u8::is_ascii_graphic) { free } else { alphabet.clone() };
        let text = self.texts.make(&TextKind::Alphabet(letters), length, &mut self.random)?;
        let mut values = Vec::from_iter(text.into_iter().map(Integer::from));
        self.add_counted(id, &mut values, vec![false; length])?;
        Some(values.into_iter().map(|value| value as u8).collect())
    }
}
