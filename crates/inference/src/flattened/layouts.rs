//! The layouts that a statement allows, each with how well it supports them.

use judge_format::syntax::{Expression, Infix, Term};

use super::part::{PassageLines, stated_widths};
use super::words::{has_cases, mentions};
use crate::cues::LineCue;
use crate::statement::formula::{Formula, are_alike};
use crate::statement::{Passage, Reading};
use crate::structure::{Block, Count, FlatCursor, Row, SAME};

const MOST_LAYOUTS: usize = 4_000;
const MOST_PASSAGES: usize = 10;
/// The most values that a line is tried with, where the statement does not count them.
const WIDEST: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plausibility {
    /// The statement only fails to rule it out.
    Possible,
    Likely,
    #[default]
    Stated,
}

impl Plausibility {
    fn stated_if(is_stated: bool) -> Self {
        if is_stated { Self::Stated } else { Self::Likely }
    }

    fn only_if(self, is_supported: bool) -> Self {
        if is_supported { self } else { Self::Possible }
    }
}

/// A layout, or the start of one.
#[derive(Clone, Default)]
pub struct LineLayout {
    pub blocks: Vec<Block>,
    /// The support for its least supported part.
    pub support: Plausibility,
    /// What the statement calls each field. Empty where that is not known.
    names: Vec<String>,
    /// The fields that may be counts.
    singles: Vec<usize>,
}

/// The layouts that have a block for each passage and fit the start of each input. `None` if the statement is too complex.
pub fn allowed(reading: &Reading, inputs: &[Vec<&str>]) -> Option<Vec<LineLayout>> {
    if mentions(reading, LineCue::Irregular) > 0 || reading.passages.len() > MOST_PASSAGES {
        return None;
    }
    let mut started = vec![LineLayout::default()];
    for (index, passage) in reading.passages.iter().enumerate() {
        // What comes just before `the first line` is an overview.
        let is_overview = passage.names.is_empty()
            && !LineCue::Placed.is_in(&reading.coded(&passage.range))
            && reading.passages.get(index + 1).is_some_and(|next| LineCue::First.is_in(&reading.coded(&next.range)));
        if is_overview {
            continue;
        }
        let part = PassageLines::of(passage, reading)?;
        let fits = |own: &LineLayout| inputs.iter().all(|input| FlatCursor::after(&own.blocks, input).is_some());
        let longer = started.into_iter().flat_map(|layout| {
            layout.continuations(&part).into_iter().filter(fits).chain(part.may_be_remark.then_some(layout))
        });
        started = Some(Vec::from_iter(longer.take(MOST_LAYOUTS))).filter(|all| all.len() < MOST_LAYOUTS)?;
    }
    Some(if has_cases(reading) { with_cases(started, reading) } else { started })
}

/// The layouts as they are, and with all but their first value repeated for each case.
fn with_cases(layouts: Vec<LineLayout>, reading: &Reading) -> Vec<LineLayout> {
    let says = |cue: LineCue| mentions(reading, cue) > 0;
    let support = Plausibility::stated_if(says(LineCue::EachCase)).only_if(says(LineCue::NumberOfCases));
    let mut all = Vec::new();
    for layout in layouts {
        if let [first @ Block::Row(row), body @ ..] = &layout.blocks[..]
            && row.fields().len() == 1
            && !body.is_empty()
        {
            let blocks = vec![first.clone(), Block::Repeat(Count::Of(0, SAME), body.into())];
            all.push(LineLayout { blocks, support: layout.support.min(support), ..layout.clone() });
        }
        let is_one_list = matches!(&layout.blocks[..], [Block::Repeat(..)] | [Block::Row(_), Block::Repeat(..)]);
        all.push(LineLayout { support: layout.support.only_if(is_one_list), ..layout });
    }
    all
}

impl LineLayout {
    /// The layout of a whole sample. Where lines may differ in length, that sample's may be even only by chance.
    pub fn of_sample(blocks: Vec<Block>, reading: &Reading) -> Self {
        let mut parts = reading.passages.iter().filter_map(|passage| PassageLines::of(passage, reading));
        Self { blocks, support: Plausibility::stated_if(!parts.any(|part| part.may_be_uneven())), ..Self::default() }
    }

    fn continuations(&self, part: &PassageLines<'_>) -> Vec<Self> {
        let Passage { names, bounded_names, width, .. } = part.passage;
        let (counts, count_support) = self.line_counts(part);
        let mut all = Vec::new();
        for (row, row_support) in self.rows(part, &counts) {
            let mut next = self.clone();
            let own = [names, bounded_names].into_iter().find(|all| all.len() == row.fields().len());
            next.names.extend(own.into_iter().flatten().cloned());
            next.names.resize(row.fields().end, String::new());
            let with = |block: Block, support: Plausibility| Self {
                blocks: [&self.blocks[..], &[block]].concat(),
                support: self.support.min(row_support).min(support),
                ..next.clone()
            };
            let repeated = |count: Count, support| with(Block::Repeat(count, vec![Block::Row(row.clone())]), support);
            if part.is_repeated || part.names_no_line {
                all.extend(counts.iter().map(|count| repeated(count.clone(), count_support)));
            }
            // Any tokens fit a list that runs to the end, unless the width of its lines is known.
            let is_sized = width.iter().chain(&stated_widths(part.passage)).any(|&own| own == row.singles.len());
            if part.is_repeated && part.line_counts.is_empty() && is_sized && !part.may_be_uneven() {
                all.push(repeated(Count::UntilEnd, Plausibility::Likely));
            }
            if !part.is_repeated {
                let singles = self.singles.iter().copied().chain(row.singles.clone()).collect();
                let support = Plausibility::stated_if(!part.names_no_line || (row.array.is_none() && names.len() == 1));
                all.push(Self { singles, ..with(Block::Row(row), support) });
            }
        }
        all
    }

    /// What may count a passage's lines.
    fn line_counts(&self, part: &PassageLines<'_>) -> (Vec<Count>, Plausibility) {
        let named = match part.says(LineCue::UpToLine) {
            true => part.line_counts.iter().flat_map(|last| self.counts_up_to(last)).collect(),
            false => self.named_counts(&part.line_counts),
        };
        if !named.is_empty() {
            return (named, Plausibility::Stated);
        }
        // A count that is named, but is none of the values so far, shows that something was misread.
        let has_unnamed = self.singles.iter().any(|&field| self.names[field].is_empty());
        (self.any_counts().collect(), Plausibility::Likely.only_if(part.line_counts.is_empty() || has_unnamed))
    }

    /// What each of a passage's lines may hold.
    fn rows(&self, part: &PassageLines<'_>, line_counts: &[Count]) -> Vec<(Row, Plausibility)> {
        let (passage, start) = (part.passage, self.names.len());
        let plain = |width: usize| Row { singles: start..start + width, ..Row::default() };
        let list = |count: Count, singles: usize| Row {
            array: Some((count, start + singles..start + singles + 1)),
            ..plain(singles)
        };
        if part.may_be_uneven() {
            return vec![(plain(1), Plausibility::Stated)];
        }
        let stated = stated_widths(passage);
        let mut rows = Vec::from_iter(stated.iter().map(|&width| (plain(width), Plausibility::Stated)));

        let mut lengths = self.named_counts(&passage.value_counts);
        // In `N lines with N points`, the second N may say nothing of a line's length.
        lengths.retain(|count| !(count.fields().is_empty() || (part.is_repeated && line_counts.contains(count))));
        let is_text = part.says(LineCue::Text);
        if !lengths.is_empty() {
            rows.push((plain(1), Plausibility::Stated.only_if(is_text)));
            rows.extend(lengths.into_iter().map(|count| (list(count, 0), Plausibility::Stated)));
            return rows;
        }
        let is_one_name = passage.names.len() == 1 && !part.is_repeated;
        let is_spaced = part.says(LineCue::Spaced);
        if passage.has_list || (stated.is_empty() && (is_spaced || !is_one_name)) {
            let support = Plausibility::stated_if(!part.is_repeated || passage.has_grid).only_if(stated.is_empty());
            rows.extend(self.any_counts().map(|count| (list(count, 0), support)));
        }
        if !stated.is_empty() {
            // The names may be those of a text's characters.
            rows.extend(is_text.then(|| (plain(1), Plausibility::Stated.only_if(passage.width.is_none()))));
            return rows;
        }
        let widest = if is_one_name || passage.width == Some(1) { 1 } else { WIDEST };
        let support =
            |width| Plausibility::stated_if(width == 1).only_if(part.suggests(width) && (width == 1 || !is_text));
        rows.extend((1..=widest).map(|width| (plain(width), support(width))));
        let counts_itself = Plausibility::Likely.only_if(part.says(LineCue::CountsItself));
        rows.extend(part.is_repeated.then(|| (list(Count::Of(start, SAME), 1), counts_itself)));
        rows
    }

    fn any_counts(&self) -> impl Iterator<Item = Count> {
        self.singles.iter().map(|&field| Count::Of(field, SAME))
    }

    /// The counts that these formulas stand for.
    fn named_counts(&self, said: &[Formula]) -> Vec<Count> {
        let fixed = said.iter().filter_map(|formula| Some(Count::Fixed(formula.value?.try_into().ok()?)));
        said.iter().flat_map(|formula| self.spelled_as(&formula.expression)).chain(fixed).collect()
    }

    /// The count of a list whose last line has this number. Without the lists before it, `N + M + 1` leaves `M`.
    fn counts_up_to(&self, last: &Formula) -> Vec<Count> {
        let mut terms = summands(&last.expression);
        terms.retain(|term| !matches!(term.term.value, Term::Number(..)));
        for block in &self.blocks {
            if let Block::Repeat(count, _) = block
                && let Some(used) = terms.iter().position(|term| self.spelled_as(term).contains(count))
            {
                terms.remove(used);
            }
        }
        // If no term is left, the count is a field that has no name.
        self.spelled_as(&terms.into_iter().reduce(|sum, term| sum + term).unwrap_or(Expression::name("")))
    }

    fn spelled_as(&self, formula: &Expression) -> Vec<Count> {
        let is_it = |count: &Count| count.written(&self.names).is_some_and(|own| are_alike(&own, formula));
        Count::all_from(&self.singles).filter(is_it).collect()
    }
}

/// `N + M - 1` as `N` and `M - 1`.
fn summands(sum: &Expression) -> Vec<Expression> {
    match &sum.term.value {
        Term::Binary(Infix::Add, sides) => sides.iter().flat_map(summands).collect(),
        Term::Binary(Infix::Subtract, sides) => {
            let mut terms = summands(&sides[0]);
            let last = terms.pop().map(|last| last - sides[1].clone());
            terms.into_iter().chain(last).collect()
        }
        _ => vec![sum.clone()],
    }
}
