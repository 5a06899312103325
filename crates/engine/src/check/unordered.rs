//! Compares the lines or the tokens of two texts as multisets.

use std::io::{self, Read};
use std::ops::Range;

use judge_model::{Comparison, Excerpt, Mismatch, Spacing};

use super::compare::{Difference, PIECE, is_space, number, quoted, skip_bom};
use super::matching::{self, Unmatched};
use super::stream::{LOOKAHEAD, Stream, clip};

/// Stands for a number in a key. No token has it.
const NUMBER: u8 = b'\t';

/// A token, or the tokens of a line with one space between them.
struct Item {
    line: u64,
    place: Range<usize>,
}

#[derive(Default)]
struct Items {
    text: Vec<u8>,
    all: Vec<Item>,
    /// The text went on, but was already too long to be right.
    is_cut: bool,
}

pub fn compare(expected: impl Read, got: impl Read, rules: Comparison) -> io::Result<Option<Difference>> {
    let expected = Items::read(expected, rules, usize::MAX)?;
    // A number may have more digits than the answer's.
    let numbers = rules.tolerance.map_or(0, |_| expected.text.split(is_space).filter_map(number).count());
    let got = Items::read(got, rules, expected.text.len() + numbers * PIECE + LOOKAHEAD)?;

    let Unmatched { missing, extra } = unmatched(&expected, &got, rules);
    let missing = missing.filter(|_| !got.is_cut);
    let noun = if rules.spacing == Spacing::UnorderedLines { "line" } else { "token" };
    let complaints = [
        extra.map(|item| format!("extra {noun} {} on line {}", quoted(got.get(item), 0), got.all[item].line)),
        missing.map(|item| format!("missing {noun} {}", quoted(expected.get(item), 0))),
    ];
    let complaints = Vec::from_iter(complaints.into_iter().flatten());
    Ok((!complaints.is_empty()).then(|| Difference {
        message: complaints.join("; "),
        mismatch: Mismatch { expected: expected.excerpt(missing), got: got.excerpt(extra) },
        hint: None,
        is_near_miss: false,
        is_only_in_length: complaints.len() == 1 && expected.all.len() != got.all.len(),
    }))
}

/// The first item of each text that has no partner in the other.
fn unmatched(expected: &Items, got: &Items, rules: Comparison) -> Unmatched {
    let keys = [expected, got].map(|items| items.keys(rules));
    let key = |&(is_got, item): &(bool, usize)| keys[usize::from(is_got)].get(item);
    let side = |is_got: bool, items: &Items| (0..items.all.len()).map(move |item| (is_got, item));
    let mut both = Vec::from_iter(side(false, expected).chain(side(true, got)));
    both.sort_by_key(key);

    let mut first = Unmatched::default();
    for alike in both.chunk_by(|a, b| key(a) == key(b)) {
        let (wanted, found) = alike.split_at(alike.partition_point(|&(is_got, _)| !is_got));
        let left = match rules.tolerance.filter(|_| key(&alike[0]).contains(&NUMBER)) {
            Some(tolerance) => matching::unmatched(&expected.numbers(wanted), &got.numbers(found), tolerance),
            None => Unmatched { missing: Some(found.len()), extra: Some(wanted.len()) },
        };
        let item = |side: &[(bool, usize)], index: Option<usize>| Some(side.get(index?)?.1);
        first.missing = first.missing.into_iter().chain(item(wanted, left.missing)).min();
        first.extra = first.extra.into_iter().chain(item(found, left.extra)).min();
    }
    first
}

impl Items {
    /// Stops once it holds more than `most` bytes.
    fn read(reader: impl Read, rules: Comparison, most: usize) -> io::Result<Self> {
        let mut stream = Stream::new(reader, false, true);
        skip_bom(&mut stream)?;
        let (mut items, mut line, mut is_in_token) = (Self::default(), 1, false);
        loop {
            let ahead = stream.ahead()?;
            items.is_cut = items.text.len() > most;
            if ahead.is_empty() || items.is_cut {
                return Ok(items);
            }
            for byte in ahead {
                if !is_space(byte) {
                    if !is_in_token {
                        items.start_token(line, rules.spacing);
                    }
                    items.push(&[*byte]);
                }
                is_in_token = !is_space(byte);
                line += u64::from(*byte == b'\n');
            }
            let length = ahead.len();
            stream.advance(length);
        }
    }

    fn start_token(&mut self, line: u64, spacing: Spacing) {
        self.text.push(b' ');
        if spacing == Spacing::UnorderedTokens || self.all.last().is_none_or(|last| last.line != line) {
            self.all.push(Item { line, place: self.text.len()..self.text.len() });
        }
    }

    /// Adds to the last item.
    fn push(&mut self, bytes: &[u8]) {
        self.text.extend(bytes);
        if let Some(last) = self.all.last_mut() {
            last.place.end = self.text.len();
        }
    }

    fn get(&self, item: usize) -> &[u8] {
        &self.text[self.all[item].place.clone()]
    }

    /// The same items without what may differ: their case, and their numbers if there is a tolerance.
    fn keys(&self, rules: Comparison) -> Self {
        let mut keys = Self::default();
        for (item, &Item { line, .. }) in self.all.iter().enumerate() {
            for token in self.get(item).split(is_space) {
                keys.start_token(line, rules.spacing);
                keys.push(if rules.tolerance.is_some() && number(token).is_some() { &[NUMBER] } else { token });
            }
        }
        if rules.ignores_case {
            keys.text.make_ascii_lowercase();
        }
        keys
    }

    fn numbers(&self, items: &[(bool, usize)]) -> Vec<Vec<f64>> {
        items.iter().map(|&(_, item)| self.get(item).split(is_space).filter_map(number).collect()).collect()
    }

    fn excerpt(&self, item: Option<usize>) -> Excerpt {
        let line = item.map_or(1, |item| self.all[item].line);
        Excerpt { line, column: 1, first_line: line, lines: Vec::from_iter(item.map(|item| clip(self.get(item), 0))) }
    }
}
