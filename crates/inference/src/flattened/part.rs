//! What one passage says of its lines, and what it leaves open.

use regex::Regex;

use super::words::{DRAWN, FIRST, LINE, ONWARD, PLACED};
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
        let numbered = regex!(r"‹f›\)? ?번째 줄|(?i:line) ‹f›").find(coded.lines().next()?);
        let is_indexed = numbered.is_some_and(|found| {
            opening.formulas_in(found.as_str()).iter().flat_map(|own| &own.names).any(|own| own.name == "i")
        });
        if is_indexed && line_counts.is_empty() {
            let last = regex!(r"≤ ?i ?≤ ?([^;,)]+)").captures(&text);
            line_counts.extend(last.and_then(|last| formula::encode(&last[1], &[]).1.into_iter().next()));
        }
        let is_pair = regex!(r"째 줄과 [가-힣 ]+째 줄에|다음 두 줄|(?i:(?:next|following) two lines)").is_match(&coded);
        line_counts.extend(is_pair.then(|| Formula::constant(2)));

        let is_repeated = passage.is_repeated || is_indexed || is_pair;
        let lines = regex!(LINE, "|", DRAWN).find_iter(&coded).count();
        let is_sized = !stated_widths(passage).is_empty();
        let after_line = regex!(LINE).splitn(&coded, 2).nth(1).unwrap_or_default();
        let is_placed = regex!(PLACED).is_match(&coded);
        let is_one_line =
            is_placed || regex!(r"한 ?(?:줄|행)(?:로|으로)|(?i:\b(?:a|one|single) line)|", DRAWN).is_match(&coded);
        let is_clear = match lines {
            _ if is_repeated => !regex!(FIRST).is_match(after_line),
            0 => !is_sized,
            _ => lines == 1 && is_one_line && !regex!(ONWARD).is_match(after_line),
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

    pub fn says(&self, pattern: &Regex) -> bool {
        pattern.is_match(&self.text)
    }

    /// Whether its lines may differ in length, and so divide evenly only by chance.
    pub fn may_be_uneven(&self) -> bool {
        let (width, stated) = (self.passage.width, stated_widths(self.passage));
        let kinds = regex!(
            "쿼리|명령|연산|질[의문]|종류|중 하나|끝[난나에]|(?i:quer|command|operation|type|either|one of|ends? with|terminat)"
        );
        self.is_repeated
            && (self.says(regex!("문장|공백을 포함|(?i:sentence)"))
                || (self.says(kinds) && width.is_none())
                || (self.says(regex!("또는|혹은")) && stated.iter().min() != stated.iter().max()))
    }

    /// How many things its first sentence lists.
    fn phrases(&self) -> usize {
        self.passage.phrases.iter().filter(|(phrase, _)| !regex!(r"^\s*(?:그리고)?\s*$").is_match(phrase)).count()
    }

    /// Whether its words speak for lines of this width, though they name no values.
    pub fn suggests(&self, width: usize) -> bool {
        let by_word = match width {
            1 if self.is_repeated && self.line_counts.is_empty() => {
                regex!(r"하나씩|한 ?개씩|각 ?줄|줄마다|문자|(?i:each line|per line)")
            }
            2 => regex!(r"좌표|(?:^| )두 |쌍|(?i:\btwo\b|pair|coordinates)"),
            3 => regex!(r"(?:^| )세 |(?i:\bthree\b)"),
            4 => regex!(r"(?:^| )네 |(?i:\bfour\b)"),
            _ => return width == 1 || self.phrases() == width,
        };
        self.says(by_word) || (width > 1 && self.phrases() == width)
    }
}
