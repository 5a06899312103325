//! Where the values and the lists of one valid input stand.

use std::io::Read;
use std::ops::Range;

use crate::expr::Expr;
use crate::generate::roles::{self, VariableRole};
use crate::{Constraints, Integer, VariableId};

/// Later values, lists and rounds are not noted, so that a huge input takes little memory.
const MOST_NOTED: usize = 100_000;

pub struct InputOutline {
    pub values: Vec<PlacedValue>,
    pub lists: Vec<PlacedList>,
    /// For each variable, its last place in `values`, and its greatest value.
    latest: Vec<Option<usize>>,
    greatest: Vec<Integer>,
}

pub struct PlacedValue {
    pub id: VariableId,
    pub value: Integer,
    pub at: Range<usize>,
}

pub struct PlacedList {
    /// The place in `values` of the one value that counts it.
    pub count: Option<usize>,
    pub rounds: Vec<Range<usize>>,
}

impl InputOutline {
    pub fn new(variables: usize) -> Self {
        Self { values: Vec::new(), lists: Vec::new(), latest: vec![None; variables], greatest: vec![0; variables] }
    }

    pub fn note_value(&mut self, id: VariableId, value: Integer, at: Range<usize>) {
        self.greatest[id] = self.greatest[id].max(value);
        if self.values.len() < MOST_NOTED {
            self.latest[id] = Some(self.values.len());
            self.values.push(PlacedValue { id, value, at });
        }
    }

    /// Returns the list's number.
    pub fn begin_list(&mut self, count: Option<&Expr>) -> usize {
        let (count, number) = (count.and_then(|count| self.latest[*count.variables().last()?]), self.lists.len());
        self.lists.extend((self.values.len() < MOST_NOTED).then_some(PlacedList { count, rounds: Vec::new() }));
        number
    }

    pub fn note_round(&mut self, list: usize, at: Range<usize>) {
        if let Some(list) = self.lists.get_mut(list).filter(|list| list.rounds.len() < MOST_NOTED) {
            list.rounds.push(at);
        }
    }
}

impl Constraints<'_> {
    /// The name of a valid input's greatest length, such as `N` or `len(S)`, with its value.
    pub fn greatest_length(&self, input: impl Read) -> Option<(String, Integer)> {
        let (outline, roles) = (self.outline(input)?, roles::of(self));
        let lengths = (0..roles.len()).rev().filter(|&id| roles[id] == VariableRole::Length);
        let id = lengths.max_by_key(|&id| outline.greatest[id])?;
        let variable = &self.format.variables[id];
        let name = if variable.kind.is_text() { format!("len({})", variable.name) } else { variable.name.clone() };
        Some((name, outline.greatest[id]))
    }
}
