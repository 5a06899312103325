//! What one passage says of its lines, and what it leaves open.

use crate::cues::LineCue;
use crate::patterns::regex;
use crate::statement::formula::{self, Formula};
use crate::statement::{Passage, Reading};

/// How many values a passage may mean a line to have. Empty if it does not say.
pub fn stated_widths(passage: &Passage) -> Vec<usize> {
    let named = [passage.names.len(), passage.bounded_names.len()];
    named.into_iter().chain(passage.width).filter(|&width| width > 1).collect()
}

pub struct PassageLines<'a> {
    pub passage: &'a Passage,
    text: String,
    pub is_repeated: bool,
    /// It does not say whether its values share a line.
    pub names_no_line: bool,
    /// It may describe no further line at all.
    pub may_be_remark: bool,
    pub line_counts: Vec<Formula>,
}

impl<'a> PassageLines<'a> {
    /// `None` if the passage may be about lines of several kinds.
    pub fn of(passage: &'a Passage, reading: &Reading) -> Option<Self> {
        let (coded, text) = (reading.coded(&passage.range), reading.text(&passage.range));
        let opening = &reading.sentences[passage.range.start.0];
        let mut line_counts = passage.line_counts.clone();
        // As in `line i + 1 has a word (1 ≤ i ≤ N)`.
        let numbered = LineCue::Numbered.pattern().find(coded.lines().next()?);
        let is_indexed = numbered.is_some_and(|found| {
            opening.formulas_in(found.as_str()).iter().flat_map(|own| &own.names).any(|own| own.name == "i")
        });
        if is_indexed && line_counts.is_empty() {
            let last = regex!(r"≤ ?i ?≤ ?([^;,)]+)").captures(&text);
            line_counts.extend(last.and_then(|last| formula::encode(&last[1], &[]).1.into_iter().next()));
        }
        let is_pair = LineCue::TwoLines.is_in(&coded);
        line_counts.extend(is_pair.then(|| Formula::constant(2)));

        let is_repeated = passage.is_repeated || is_indexed || is_pair;
        let lines = [LineCue::Line, LineCue::Drawn].map(|cue| cue.pattern().find_iter(&coded).count()).iter().sum();
        let is_sized = !stated_widths(passage).is_empty();
        let after_line = LineCue::Line.pattern().splitn(&coded, 2).nth(1).unwrap_or_default();
        let is_placed = LineCue::Placed.is_in(&coded);
        let is_one_line = is_placed || LineCue::Single.is_in(&coded) || LineCue::Drawn.is_in(&coded);
        let is_clear = match lines {
            _ if is_repeated => !LineCue::First.is_in(after_line),
            0 => !is_sized,
            _ => lines == 1 && is_one_line && !LineCue::Onward.is_in(after_line),
        };
        is_clear.then_some(Self {
            passage,
            text,
            is_repeated,
            names_no_line: lines == 0,
            may_be_remark: passage.names.is_empty() && !is_placed && line_counts.is_empty(),
            line_counts,
        })
    }

    pub fn says(&self, cue: LineCue) -> bool {
        cue.is_in(&self.text)
    }

    /// Whether its lines may differ in length, and so divide evenly only by chance.
    pub fn may_be_uneven(&self) -> bool {
        let (width, stated) = (self.passage.width, stated_widths(self.passage));
        self.is_repeated
            && (self.says(LineCue::Sentence)
                || (self.says(LineCue::Kinds) && width.is_none())
                || (self.says(LineCue::Or) && stated.iter().min() != stated.iter().max()))
    }

    /// How many things its first sentence lists.
    fn phrases(&self) -> usize {
        self.passage.phrases.iter().filter(|(phrase, _)| !LineCue::EmptyPhrase.is_in(phrase)).count()
    }

    /// Whether its words speak for lines of this width, though they name no values.
    pub fn suggests(&self, width: usize) -> bool {
        let by_word = match width {
            1 if self.is_repeated && self.line_counts.is_empty() => LineCue::OnePerLine,
            2 => LineCue::TwoValues,
            3 => LineCue::ThreeValues,
            4 => LineCue::FourValues,
            _ => return width == 1 || self.phrases() == width,
        };
        self.says(by_word) || (width > 1 && self.phrases() == width)
    }
}
