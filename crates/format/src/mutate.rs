//! Changes an input a little, so that it stays valid.
//!
//! An edit is a guess at the values or the lists that `outline` has found. The validator then decides, so every rule holds.

use std::ops::Range;

use crate::generate::roles::{self, VariableRole};
use crate::outline::{InputOutline, PlacedList, PlacedValue};
use crate::random::Random;
use crate::{Constraints, InputFormat, Integer, Span, TextKind, ValueKind};

const TRIES: usize = 16;
/// The chance that an edit is followed by another, in percent.
const GOES_ON: usize = 35;

/// So many values are tried as the terms of a sum.
const MOST_TERMS: usize = 6;

/// What programs suggest of the values that matter to them.
#[derive(Clone, Copy, Default)]
pub struct Clues<'a> {
    /// The numbers and the strings in their sources.
    pub numbers: &'a [Integer],
    pub words: &'a [Vec<u8>],
    /// What they compared while they ran on this input.
    pub operands: &'a [[i64; 2]],
}

/// Some bytes of an input, and what takes their place.
type Splice = (Range<usize>, Vec<u8>);

struct Mutator<'a> {
    constraints: &'a Constraints<'a>,
    roles: Vec<VariableRole>,
    input: Vec<u8>,
    outline: InputOutline,
    clues: Clues<'a>,
    /// The most bytes that the input may get.
    room: usize,
    random: Random,
}

impl Constraints<'_> {
    /// Another valid input of at most `room` bytes, if one is found. The seed decides which.
    pub fn mutated(&self, input: &[u8], clues: Clues<'_>, room: usize, seed: u64) -> Option<Vec<u8>> {
        let (roles, outline, random) = (roles::of(self), self.outline(input)?, Random::new(seed));
        let mut mutator = Mutator { constraints: self, roles, input: input.into(), outline, clues, room, random };
        for _ in 0..TRIES {
            let Some(edited) = mutator.edit().map(|splices| spliced(&mutator.input, splices)) else { continue };
            let is_new = edited.len() <= room && edited != mutator.input && is_tidy(&edited, input);
            if let Some(outline) = is_new.then(|| self.outline(&edited[..])).flatten() {
                (mutator.input, mutator.outline) = (edited, outline);
                if !mutator.random.chance(GOES_ON) {
                    break;
                }
            }
        }
        (mutator.input != input).then_some(mutator.input)
    }
}

impl Mutator<'_> {
    fn edit(&mut self) -> Option<Vec<Splice>> {
        match self.random.below(10) {
            0..3 if !self.clues.operands.is_empty() => self.equalize_operands(),
            3 | 4 if !self.outline.lists.is_empty() => self.resize_list(),
            5 if !self.outline.lists.is_empty() => self.move_rounds(),
            _ => self.change_values(),
        }
    }

    fn format(&self) -> &InputFormat {
        self.constraints.format
    }

    /// A value that counts no list. Lists are often long and single values few, so each variable is as likely.
    fn any_value(&mut self) -> Option<usize> {
        let (values, is_count) = (&self.outline.values, |id: usize| {
            matches!(self.roles[id], VariableRole::Length | VariableRole::Cases)
                && !self.constraints.format.variables[id].kind.is_text()
        });
        let ids = Vec::from_iter((0..self.roles.len()).filter(|&id| !is_count(id)));
        let id = *ids.get(self.random.below(ids.len()))?;
        let places = Vec::from_iter((0..values.len()).filter(|&place| values[place].id == id));
        let last = places.len().checked_sub(1)?;
        let anywhere = self.random.below(places.len());
        Some(places[self.random.pick(&[anywhere, anywhere, anywhere, anywhere, 0, last])])
    }

    fn set(&self, place: usize, value: Integer) -> Splice {
        let (PlacedValue { id, at, .. }, mut text) = (&self.outline.values[place], Vec::new());
        self.format().spell(*id, self.constraints.of[*id].range.nearest(value), &mut text);
        (at.clone(), text)
    }

    /// Changes one value, all that are equal to it, or a stretch of its list.
    fn change_values(&mut self) -> Option<Vec<Splice>> {
        let place = self.any_value()?;
        let PlacedValue { id, value: old, .. } = self.outline.values[place];
        if let ValueKind::Text(kind) = &self.constraints.format.variables[id].kind {
            return Some(vec![self.change_text(place, kind)?]);
        }
        let (new, values) = (self.other_number(place)?, &self.outline.values);
        let places = match self.random.below(6) {
            0 => Vec::from_iter((0..values.len()).filter(|&own| values[own].id == id && values[own].value == old)),
            1 => {
                let stretch = 1 + self.random.below(values.len());
                (place..values.len()).filter(|&own| values[own].id == id).take(stretch).collect()
            }
            _ => vec![place],
        };
        Some(places.into_iter().map(|own| self.set(own, new)).collect())
    }

    fn other_number(&mut self, place: usize) -> Option<Integer> {
        let PlacedValue { id, value: old, .. } = self.outline.values[place];
        let (range, values) = (self.constraints.of[id].range, &self.outline.values);
        let [a, b] = [(); 2].map(|()| values[self.random.below(values.len())].value);
        let beside = self.random.pick(&[0, 0, 0, 1, -1]);
        Some(match self.random.below(12) {
            0..3 => {
                let unit = Integer::pow(10, self.constraints.format.variables[id].kind.places());
                let number = self.clues.numbers.get(self.random.below(self.clues.numbers.len()))?.checked_mul(unit)?;
                number.checked_mul(self.random.pick(&[1, 1, 1, 1, 1, -1, 2]))?.checked_add(beside)?
            }
            3 => self.random.pick(&[range.least, range.most, 0]) + beside,
            4 | 5 => old + self.random.pick(&[1, -1, 1, -1, 2, -2, 10, -10]),
            6 | 7 => a + beside,
            8 => self.random.pick(&[a + b, a - b, a.saturating_mul(b), a ^ b]),
            9 => self.random.pick(&[old / 2, old * 2, old / 10, old * 10, -old]),
            10 => self.random.within(range.and(Span::new(range.nearest(0) - 10, range.nearest(0) + 10))),
            _ => self.random.within(range),
        })
    }

    fn change_text(&mut self, place: usize, kind: &TextKind) -> Option<Splice> {
        let (at, other) = (self.outline.values[place].at.clone(), self.any_value()?);
        let other = self.outline.values[other].at.clone();
        let (part, source) = (self.part_of(at), self.part_of(other));
        let letter = match kind {
            TextKind::Alphabet(letters) | TextKind::Balanced(letters) => self.random.pick(letters),
            TextKind::Digits { base, .. } => b'0' + self.random.below(usize::from(*base)) as u8,
        };
        let (end, new) = (
            self.outline.values[place].at.end,
            match self.random.below(7) {
                0 | 1 => self.clues.words.get(self.random.below(self.clues.words.len()))?.clone(),
                2 => vec![letter; part.len()],
                3 => self.input[source].into(),
                4 => self.input[part.clone()].iter().rev().copied().collect(),
                _ => vec![letter],
            },
        );
        // Most edits keep the length, which another value may give.
        Some(match self.random.below(6) {
            0 => (part.start..part.start, new),
            1 => (part, Vec::new()),
            _ => {
                let length = new.len().min(end - part.start);
                (part.start..part.start + length, new[..length].into())
            }
        })
    }

    fn part_of(&mut self, whole: Range<usize>) -> Range<usize> {
        let start = whole.start + self.random.below(whole.len());
        let length = 1 + self.random.below(whole.end - start);
        start..start + if self.random.chance(50) { length } else { length.min(3) }
    }

    /// Makes two operands equal. One may be a value of the input, a character of it, or a sum that has such a value.
    fn equalize_operands(&mut self) -> Option<Vec<Splice>> {
        // Most comparisons are those of loops and libraries. One with a large constant of the source is the author's own.
        let Clues { numbers, operands, .. } = self.clues;
        let is_constant = |&operand: &i64| operand.unsigned_abs() > 9 && numbers.contains(&operand.into());
        let own = Vec::from_iter(operands.iter().copied().filter(|pair| pair.iter().any(is_constant)));
        let candidates = if own.is_empty() || self.random.chance(50) { operands } else { &own };
        let mut pair = self.random.pick(candidates).map(Integer::from);
        pair.rotate_left(self.random.below(2));
        let ([old, new], beside) = (pair, self.random.pick(&[0, 0, 0, 0, 1, -1]));
        let is_number = |own: &PlacedValue| self.format().variables[own.id].kind == ValueKind::Whole;
        let values = &self.outline.values;
        let equal =
            Vec::from_iter((0..values.len()).filter(|&own| values[own].value == old && is_number(&values[own])));
        if let Some(&place) = equal.get(self.random.below(equal.len())) {
            let is_counted = |list: &PlacedList| list.count == Some(place);
            return match self.outline.lists.iter().position(is_counted) {
                Some(list) => self.resize(list, new + beside - old),
                None => Some(vec![self.set(place, new + beside)]),
            };
        }
        let place = self.any_value()?;
        let at = &self.outline.values[place].at;
        let letters = Vec::from_iter(at.clone().filter(|&own| Integer::from(self.input[own]) == old));
        match (letters.get(self.random.below(letters.len())), u8::try_from(new)) {
            (Some(&own), Ok(letter)) => Some(vec![(own..own + 1, vec![letter])]),
            _ => self.shift_sum(new - old + beside),
        }
    }

    /// Changes a sum or a difference of some values. What one value cannot take within its bounds goes to the next.
    fn shift_sum(&mut self, mut change: Integer) -> Option<Vec<Splice>> {
        let mut splices = Vec::<Splice>::new();
        for _ in 0..MOST_TERMS {
            let (place, sign) = (self.any_value()?, self.random.pick(&[1, 1, 1, -1]));
            let PlacedValue { id, value, ref at, .. } = self.outline.values[place];
            if change != 0
                && self.format().variables[id].kind == ValueKind::Whole
                && splices.iter().all(|(own, _)| own != at)
            {
                let new = self.constraints.of[id].range.nearest(value + sign * change);
                change -= sign * (new - value);
                splices.push(self.set(place, new));
            }
        }
        (change == 0).then_some(splices)
    }

    fn resize_list(&mut self) -> Option<Vec<Splice>> {
        let list = self.random.below(self.outline.lists.len());
        let length = self.outline.lists[list].rounds.len() as Integer;
        let change = match self.random.below(4) {
            0 => {
                self.clues.numbers.get(self.random.below(self.clues.numbers.len()))? + self.random.pick(&[0, 1])
                    - length
            }
            _ => self.random.pick(&[1, 1, 2, -1, -1, length, -length / 2]),
        };
        self.resize(list, change)
    }

    /// Adds copies of rounds to a list, or drops some. All the lists that have the same count go along.
    fn resize(&mut self, list: usize, change: Integer) -> Option<Vec<Splice>> {
        let (lists, amount) = (&self.outline.lists, usize::try_from(change.unsigned_abs()).ok()?);
        let (count, length) = (lists[list].count, lists[list].rounds.len());
        let along =
            lists.iter().enumerate().filter(|(own, other)| *own == list || (count.is_some() && other.count == count));
        let (place, is_one_round) = (self.random.below(length), self.random.chance(40));
        let mut splices = Vec::from_iter(count.map(|count| self.set(count, self.outline.values[count].value + change)));
        let mut room = self.room.saturating_sub(self.input.len());
        for (_, PlacedList { rounds, .. }) in along {
            if change < 0 {
                let first = place.min(rounds.len().checked_sub(amount)?).max(usize::from(amount < rounds.len()));
                splices.push((rounds.get(first)?.start..rounds.get(first + amount - 1)?.end, Vec::new()));
                continue;
            }
            let (end, mut added) = (rounds.get(place).or(rounds.last())?.end, Vec::new());
            for _ in 0..amount {
                let copied = if is_one_round { place.min(rounds.len() - 1) } else { self.random.below(rounds.len()) };
                let round = &self.input[rounds[copied].clone()];
                // Within a line, each round but the first starts with its blank, unless the line has none.
                let is_spaced =
                    rounds.get(1).map_or(!round.ends_with(b"\n"), |second| self.input[second.start] == b' ');
                added.extend((is_spaced && !round.starts_with(b" ")).then_some(b' '));
                added.extend_from_slice(round);
                room = room.checked_sub(round.len() + 1)?;
            }
            splices.push((end..end, added));
        }
        Some(splices)
    }

    /// Swaps two rounds of a list, copies one over another, or sorts or reverses a stretch of them.
    fn move_rounds(&mut self) -> Option<Vec<Splice>> {
        let list = self.random.below(self.outline.lists.len());
        let trimmed = |at: &Range<usize>| at.start + usize::from(self.input[at.clone()].starts_with(b" "))..at.end;
        let rounds = Vec::from_iter(self.outline.lists[list].rounds.iter().map(trimmed));
        let [a, b] = [(); 2].map(|()| self.random.below(rounds.len()));
        let stretch = rounds.get(a.min(b)..=a.max(b))?;
        let (mut texts, last) = (Vec::from_iter(stretch.iter().map(|at| &self.input[at.clone()])), stretch.len() - 1);
        match self.random.below(5) {
            0 => texts.swap(0, last),
            1 => texts[0] = texts[last],
            2 => texts[last] = texts[0],
            3 => texts.sort_by_key(|text| (text.len(), *text)),
            _ => texts.reverse(),
        }
        Some(stretch.iter().cloned().zip(texts.into_iter().map(Vec::from)).collect())
    }
}

/// The validator forgives stray white space, as a sample may have it. A program need not.
fn is_tidy(edited: &[u8], original: &[u8]) -> bool {
    let empty_lines = |input: &[u8]| input.windows(2).filter(|pair| pair == b"\n\n").count();
    let is_stray = |pair: &[u8]| matches!(pair, b"  " | b" \n" | b"\n " | [b'\t' | b'\r', _]);
    !edited.starts_with(b" ")
        && edited.ends_with(b"\n")
        && !edited.windows(2).any(is_stray)
        && empty_lines(edited) <= empty_lines(original)
}

/// A splice that overlaps an earlier one is left out.
fn spliced(input: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    splices.sort_by_key(|(at, _)| at.start);
    let (mut result, mut done) = (Vec::with_capacity(input.len()), 0);
    for (at, new) in splices {
        if at.start >= done {
            result.extend([&input[done..at.start], &new].into_iter().flatten());
            done = at.end;
        }
    }
    result.extend_from_slice(&input[done..]);
    result
}
