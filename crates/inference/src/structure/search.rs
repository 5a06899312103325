//! Finds the simplest structures that fit every sample, by adding block after block, the cheapest first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::{Block, Count, Cursor, FORMS, MOST_FIELDS, ONE_LESS, Row, SAME, Tokens, observe};
use crate::patterns::regex;
use crate::structure;

const MOST_STEPS: usize = 1_000;
/// Of the sketches that have reached the same lines, only the cheapest few are continued.
const BEAM: usize = 14;
/// In samples with small numbers, hundreds of counts fit by chance. Only so many of the cheapest are tried at each step.
const MOST_COUNTS: usize = 16;
const MOST_FOUND: usize = 150;
/// The statement can make up for this much cost, and no more.
const SLACK: u32 = 130;
const MOST_SINGLES: usize = 10;
const WIDEST_UNSEEN: usize = 3;
const MOST_KEYWORDS: usize = 10;

/// What each part adds to a structure's cost.
const FIELD: u32 = 10;
const ARRAY: u32 = 8;
const REPEAT: u32 = 6;
const CASES: u32 = 14;
const FREE_TEXT: u32 = 60;
/// For a line that could as well be the first of the list after it.
const SPLIT_LIST: u32 = 40;
/// For a list beside single values that has one value in every sample, and so could be one of them.
const LIST_OF_ONE: u32 = 30;
/// For each line between the number of cases and the first case.
const LATE_CASES: u32 = 16;

/// The start of a structure.
#[derive(Clone)]
struct Sketch<'a> {
    blocks: Vec<Block>,
    /// The blocks from this one on are repeated. The cursors are then in the first round.
    cases: Option<(usize, Count)>,
    cursors: Vec<Cursor<'a>>,
    fields: usize,
    /// The fields that a count may refer to, and those that one does.
    visible: Vec<usize>,
    used: Vec<usize>,
    cost: u32,
}

/// Structures that fit, each with its cost.
pub fn candidates(samples: &[Tokens<'_>]) -> Vec<(Vec<Block>, u32)> {
    let cursors = samples.iter().map(Cursor::new).collect();
    let mut sketches = vec![Some(Sketch {
        blocks: Vec::new(),
        cases: None,
        cursors,
        fields: 0,
        visible: Vec::new(),
        used: Vec::new(),
        cost: 0,
    })];
    let (mut queue, mut found) = (BinaryHeap::from([Reverse((0, 0))]), Vec::<(Vec<Block>, u32)>::new());
    let (mut visits, mut steps) = (HashMap::new(), 0);
    while steps < MOST_STEPS {
        let Some(sketch) = queue.pop().and_then(|Reverse((_, index))| sketches[index].take()) else { break };
        if found.len() == MOST_FOUND || found.first().is_some_and(|(_, least)| sketch.cost > least + SLACK) {
            break;
        }
        found.extend(sketch.finished(samples).map(|blocks| (blocks, sketch.cost)));
        let lines_left = Vec::from_iter(sketch.cursors.iter().map(|cursor| cursor.lines.len()));
        let visit = *visits
            .entry((lines_left, sketch.cases.as_ref().map(|(start, _)| *start)))
            .and_modify(|visit| *visit += 1)
            .or_insert(0);
        if visit < BEAM && sketch.fields < MOST_FIELDS && sketch.cursors.iter().any(|cursor| !cursor.lines.is_empty()) {
            steps += 1;
            for next in sketch.continuations() {
                queue.push(Reverse((next.cost, sketches.len())));
                sketches.push(Some(next));
            }
        }
    }
    found
}

fn cheapest(mut counts: Vec<(Count, u32)>) -> Vec<(Count, u32)> {
    let mut costs = Vec::from_iter(counts.iter().map(|&(_, cost)| cost));
    costs.sort_unstable();
    counts.retain(|(_, cost)| costs.get(MOST_COUNTS - 1).is_none_or(|most| cost <= most));
    counts
}

impl<'a> Sketch<'a> {
    fn finished(&self, samples: &[Tokens<'_>]) -> Option<Vec<Block>> {
        let mut blocks = self.blocks.clone();
        if let Some((start, count)) = &self.cases {
            let body = Some(blocks.split_off(*start)).filter(|body| body.len() > 1)?;
            blocks.push(Block::Repeat(count.clone(), body));
        } else if self.cursors.iter().any(|cursor| !cursor.lines.is_empty()) {
            return None;
        }
        let seen = observe(&blocks, samples)?.tokens.iter().filter(|tokens| !tokens.is_empty()).count();
        (seen == self.fields).then_some(blocks)
    }

    fn continuations(&self) -> Vec<Self> {
        let first_lines = Vec::from_iter(self.cursors.iter().map(|cursor| (cursor, cursor.line())));
        let widths = self.possible_widths();
        let mut all = Vec::from_iter(
            self.rows(&first_lines, &widths).into_iter().filter_map(|(row, cost)| self.with(Block::Row(row), cost)),
        );
        let mut heights = self.counts(&self.visible);
        all.extend(self.unseen_lists(&heights));
        heights.retain(|(count, _)| self.lines_of(count).is_some_and(|lines| !lines.is_empty()));
        for (count, count_cost) in cheapest(heights).into_iter().chain(self.uncounted()) {
            let Some(lines) = self.lines_of(&count).filter(|lines| !lines.is_empty()) else { continue };
            let rows = self.rows(&lines, &widths).into_iter().filter(|(row, _)| !row.fields().is_empty()).map(
                |(row, cost)| {
                    let cost = cost + if count.is_open() && self.ends_with_like(&row) { SPLIT_LIST } else { 0 };
                    // A grid is seldom square if the input gives two sizes.
                    let is_square = row.array.as_ref().is_some_and(|(width, _)| *width == count);
                    (Block::Row(row), cost + if is_square { 4 } else { 0 })
                },
            );
            let repeated =
                |(body, cost)| self.with(Block::Repeat(count.clone(), vec![body]), REPEAT + count_cost + cost);
            all.extend(rows.chain(self.one_of(&lines)).filter_map(repeated));
            let is_plain = matches!(count, Count::Of(_, SAME)) || (count.is_open() && self.blocks.is_empty());
            if self.cases.is_none() && is_plain && self.blocks.len() <= 3 {
                let cursors = self.cursors.iter().filter(|cursor| cursor.count(&count) != Some(0)).cloned().collect();
                let delay = LATE_CASES * self.blocks.len().saturating_sub(1) as u32;
                let (used, cost) =
                    ([self.used.clone(), count.fields()].concat(), self.cost + CASES + delay + count_cost);
                // The number of cases counts nothing within one.
                let visible = self.visible.iter().copied().filter(|field| !count.fields().contains(field)).collect();
                all.push(Self {
                    cases: Some((self.blocks.len(), count)),
                    cursors,
                    visible,
                    used,
                    cost,
                    ..self.clone()
                });
            }
        }
        all
    }

    /// A list may be empty in the first case, as the edges of a tree with one vertex are. Later cases show which width fits.
    fn unseen_lists(&self, counts: &[(Count, u32)]) -> Vec<Self> {
        let is_unseen = |count: &Count| {
            matches!(count, Count::Of(_, SAME | ONE_LESS)) && self.lines_of(count).is_some_and(|own| own.is_empty())
        };
        let counts = counts.iter().filter(|(count, _)| self.cases.is_some() && is_unseen(count));
        let lists = counts.flat_map(|own| (1..=WIDEST_UNSEEN).map(move |width| (own, width)));
        Vec::from_iter(lists.filter_map(|((count, cost), width)| {
            let row = Row { singles: self.fields..self.fields + width, ..Row::default() };
            self.with(Block::Repeat(count.clone(), vec![Block::Row(row)]), REPEAT + cost + FIELD * width as u32)
        }))
    }

    fn ends_with_like(&self, row: &Row) -> bool {
        let is_like =
            |last: &Row| last.singles.len() == row.singles.len() && last.array.is_none() && row.array.is_none();
        matches!(self.blocks.last(), Some(Block::Row(last)) if is_like(last))
    }

    fn with(&self, block: Block, cost: u32) -> Option<Self> {
        let mut next = self.clone();
        next.cursors.iter_mut().try_for_each(|cursor| cursor.read(std::slice::from_ref(&block), &mut None))?;
        for placed in structure::rows(std::slice::from_ref(&block)) {
            next.fields = next.fields.max(placed.row.fields().end);
            next.used.extend(
                placed
                    .repeat
                    .into_iter()
                    .chain(placed.row.array.iter().map(|(count, _)| count))
                    .flat_map(Count::fields),
            );
            next.visible
                .extend(placed.row.singles.clone().filter(|_| placed.repeat.is_none() && !placed.row.is_free_text));
        }
        next.blocks.push(block);
        next.cost += cost;
        Some(next)
    }

    /// A field that counts nothing yet is likelier, and of those the earliest.
    fn counts(&self, fields: &[usize]) -> Vec<(Count, u32)> {
        let mut all = Vec::new();
        for (place, &field) in fields.iter().enumerate() {
            let skipped = fields[..place].iter().filter(|earlier| !self.used.contains(earlier)).count().min(2) as u32;
            let own = if self.used.contains(&field) { 4 } else { skipped };
            all.extend(FORMS.iter().enumerate().map(|(form, (.., cost))| (Count::Of(field, form), own + cost)));
            let neighbours = fields[place + 1..].iter().take(2).filter(|_| place < 4);
            all.extend(
                neighbours.flat_map(|&other| [(Count::Sum(field, other), 30), (Count::Product(field, other), 34)]),
            );
        }
        all
    }

    /// The counts that could be that of an array on the next line. Every repeat starts with that line, so they are sifted once.
    fn possible_widths(&self) -> Vec<(Count, u32)> {
        let fits = |count: &Count, cursor: &Cursor<'_>| {
            let rest = |values: usize| cursor.line().len().checked_sub(values);
            cursor.count(count).is_some_and(|rounds| {
                [1, 2].iter().any(|width| matches!(rest(rounds.saturating_mul(*width)), Some(0 | 1)))
            })
        };
        let mut all = self.counts(&self.visible);
        all.retain(|(count, _)| self.cursors.iter().any(|cursor| fits(count, cursor)));
        cheapest(all)
    }

    /// Counts of lines that no field gives.
    fn uncounted(&self) -> Vec<(Count, u32)> {
        let (first, mut all) = (&self.cursors[0], Vec::new());
        let run =
            |cursor: &Cursor<'_>| cursor.lines.iter().take_while(|line| line.len() == cursor.line().len()).count();
        let shortest = self.cursors.iter().map(run).min().unwrap_or(0);
        all.extend((shortest >= 3).then_some((Count::Fixed(shortest), 34)));
        if self.cases.is_none() {
            let last = first.lines.last().map(|line| line.join(" ")).unwrap_or_default();
            let is_terminator =
                regex!(r"^(?:(?:0|-1|0\.0+)(?: |$))+$|^[^\w\s]+$|^(?i:end\w*|stop|exit|eoi|quit)$").is_match(&last);
            all.extend(is_terminator.then_some((Count::Until(last), 12)));
            all.push((Count::UntilEnd, 46));
            let is_rest_fixed = self.cursors.iter().all(|cursor| cursor.lines.len() == first.lines.len());
            all.extend(
                (is_rest_fixed
                    && (2..=4).contains(&first.lines.len())
                    && (shortest < first.lines.len() || shortest == 2))
                    .then_some((Count::Fixed(first.lines.len()), 38)),
            );
        }
        all
    }

    /// The lines that a repeat would have in each sample.
    fn lines_of(&self, count: &Count) -> Option<Vec<(&Cursor<'a>, &'a [&'a str])>> {
        let mut all = Vec::new();
        for cursor in &self.cursors {
            let rounds = match count {
                Count::Until(_) => cursor.lines.len().checked_sub(1)?,
                Count::UntilEnd => cursor.lines.len(),
                _ => cursor.count(count)?,
            };
            all.extend(cursor.lines.get(..rounds)?.iter().map(|line| (cursor, &line[..])));
        }
        Some(all)
    }

    /// The rows that these lines may all be. One that counts its own array is only proposed here, and tried later.
    fn rows(&self, lines: &[(&Cursor<'a>, &[&str])], widths: &[(Count, u32)]) -> Vec<(Row, u32)> {
        let (start, mut all) = (self.fields, Vec::new());
        let shortest = lines.iter().map(|(_, line)| line.len()).min().unwrap_or(0);
        let is_even = lines.iter().all(|(_, line)| line.len() == shortest);
        if is_even && shortest <= MOST_SINGLES {
            all.push((Row { singles: start..start + shortest, ..Row::default() }, FIELD * shortest.max(1) as u32));
        }
        let is_board = self.fields == 0 && shortest >= 3 && lines.len() == shortest * self.cursors.len();
        if is_even && (shortest >= 4 || is_board) {
            let cost = if is_board { 25 } else { 48 };
            all.push((
                Row {
                    singles: start..start,
                    array: Some((Count::Fixed(shortest), start..start + 1)),
                    ..Row::default()
                },
                cost,
            ));
        }
        // Several short lines of one width may match a count by chance.
        let coincidence = if is_even && shortest <= 3 && lines.len() > self.cursors.len() { 12 } else { 0 };
        let counts = widths
            .iter()
            .filter(|(count, _)| coincidence == 0 || shortest == 3 || matches!(count, Count::Of(_, SAME)))
            .cloned();
        for singles in 0..=shortest.min(3) {
            let (own, first) = (Vec::from_iter(start..start + singles), start + singles);
            let counts =
                counts.clone().filter(|_| singles <= 1).map(|(count, cost)| (count, cost + 12 * singles as u32));
            for (count, cost) in counts.chain(own.iter().map(|&field| (Count::Of(field, SAME), 2))) {
                let place_on_line = if let Count::Of(field, _) = count { field.checked_sub(start) } else { None };
                for width in 1..=2 {
                    let fits = |(cursor, line): &(&Cursor<'_>, &[&str])| {
                        let rounds = place_on_line.map_or(cursor.count(&count), |own| line[own].parse().ok());
                        rounds.and_then(|rounds| rounds.checked_mul(width)) == Some(line.len() - singles)
                    };
                    if lines.iter().all(fits) && lines.iter().any(|(_, line)| line.len() > singles) {
                        let row = Row {
                            singles: start..first,
                            array: Some((count.clone(), first..first + width)),
                            ..Row::default()
                        };
                        let cost =
                            cost + if is_even && singles > 0 && shortest == singles + width { LIST_OF_ONE } else { 0 };
                        all.push((row, ARRAY + cost + coincidence + FIELD * (singles + 2 * width - 1) as u32));
                    }
                }
            }
        }
        let has_words = |line: &[&str]| line.iter().any(|token| token.parse::<f64>().is_err());
        if shortest > 0 && lines.iter().any(|(_, line)| line.len() > 1 && has_words(line)) {
            all.push((
                Row { singles: start..start + 1, is_free_text: true, ..Row::default() },
                if is_even { FREE_TEXT } else { FREE_TEXT / 2 },
            ));
        }
        all
    }

    /// Queries of several kinds.
    fn one_of(&self, lines: &[(&Cursor<'a>, &[&str])]) -> Option<(Block, u32)> {
        let mut kinds =
            lines.iter().map(|(_, line)| Some((*line.first()?, line.len() - 1))).collect::<Option<Vec<_>>>()?;
        kinds.sort_unstable();
        kinds.dedup();
        let is_keyword = |word: &str| word.parse::<f64>().map_or(true, |_| word.len() == 1);
        let are_apart = kinds.windows(2).all(|pair| pair[0].0 != pair[1].0)
            && kinds.iter().all(|&(word, width)| is_keyword(word) && width <= 6);
        let mut next = self.fields;
        let rows = kinds.iter().map(|&(word, width)| {
            next += width;
            (word.to_owned(), Row { singles: next - width..next, ..Row::default() })
        });
        let (rows, widest) = (Vec::from_iter(rows), kinds.iter().map(|&(_, width)| width as u32).max()?);
        let is_even = kinds.iter().all(|&(_, width)| width as u32 == widest);
        let cost = FIELD * (widest + 1) + if is_even { 4 * kinds.len() as u32 + 4 } else { 3 * kinds.len() as u32 };
        (are_apart && widest > 0 && (2..=MOST_KEYWORDS).contains(&kinds.len())).then_some((Block::OneOf(rows), cost))
    }
}
