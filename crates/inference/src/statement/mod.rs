//! What a statement says of the input, in Korean or English.

mod bounds;
pub mod drawing;
pub mod formula;
mod lines;
mod prose;
pub mod roles;

use std::ops::Range;

use judge_format::syntax::Expression;
use judge_statement::{Inline, Statement, TextBlock, write};

pub use self::bounds::{Fact, Measure, Position, Said};
use self::drawing::DrawnPart;
pub use self::lines::Passage;
pub use self::prose::{Section, Sentence};
use crate::cues::Cue;

pub struct Reading {
    /// The whole statement without its markup.
    pub plain: String,
    pub sentences: Vec<Sentence>,
    /// The section on the input, cut where it turns to another line of it.
    pub passages: Vec<Passage>,
    /// Empty unless that section draws the input.
    pub drawing: Vec<DrawnPart>,
    pub facts: Vec<Fact>,
}

impl Reading {
    pub fn of(statement: &Statement) -> Self {
        let plain = write::plain(&as_read(statement));
        let (sentences, drawing) = prose::sentences(&plain);
        let facts =
            Vec::from_iter(sentences.iter().enumerate().flat_map(|(number, sentence)| bounds::facts(sentence, number)));
        Self { passages: lines::passages(&sentences, &facts), drawing, facts, sentences, plain }
    }

    pub fn facts_in(&self, sentence: usize) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(move |fact| fact.position.0 == sentence)
    }

    /// Whether it has a section on the input, and was short enough to be taken whole.
    pub fn is_complete(&self) -> bool {
        !self.passages.is_empty() && !prose::are_cut_short(&self.sentences)
    }

    /// The sentences of some sections, each with its number.
    pub fn within(&self, sections: &'static [Section]) -> impl Iterator<Item = (usize, &Sentence)> {
        self.sentences.iter().enumerate().filter(|(_, sentence)| sections.contains(&sentence.section))
    }

    /// Whether the sections on the input have a formula, however they space and bracket it.
    pub fn has_formula(&self, formula: &Expression) -> bool {
        let squeezed = |text: &str| text.to_lowercase().replace([' ', '*', '(', ')'], "");
        let formula = squeezed(&formula.to_string());
        self.within(&[Section::Input, Section::Limits]).any(|(_, sentence)| squeezed(&sentence.text).contains(&formula))
    }

    /// The plain text between two positions.
    pub fn text(&self, range: &Range<Position>) -> String {
        Vec::from_iter(self.pieces(range).map(|(sentence, coded)| sentence.decoded(coded))).join(" ")
    }

    /// The coded text between two positions, with each sentence on a line.
    pub fn coded(&self, range: &Range<Position>) -> String {
        Vec::from_iter(self.pieces(range).map(|(_, coded)| coded)).join("\n")
    }

    fn pieces(&self, range: &Range<Position>) -> impl Iterator<Item = (&Sentence, &str)> {
        self.sentences.iter().enumerate().take(range.end.0 + 1).skip(range.start.0).map(|(number, sentence)| {
            let start = if number == range.start.0 { range.start.1 } else { 0 };
            let end = if number == range.end.0 { range.end.1 } else { sentence.coded.len() };
            (sentence, &sentence.coded[start..end.max(start)])
        })
    }
}

/// Without its title, which promises nothing. A picture may be a formula, so it becomes a sign that is no known word.
fn as_read(statement: &Statement) -> Statement {
    let is_title = matches!(statement.blocks[..], [TextBlock::Heading(1, _), TextBlock::Heading(2.., _), ..]);
    let mut body = Statement { blocks: statement.blocks[usize::from(is_title)..].into() };
    body.rewrite(|inline| match inline {
        Inline::Picture(_) => vec![Inline::Text("▯".into())],
        Inline::Code(code) if code.len() == 1 => vec![Inline::Text(format!("'{code}'"))],
        other => vec![other],
    });
    body
}

/// The stems of the nouns in a phrase that say what something is, and not merely that it is a number.
pub fn stems(phrase: &str) -> Vec<String> {
    let words = Cue::Word.pattern().find_iter(phrase).map(|word| word.as_str().to_lowercase());
    let stems = words.map(|word| String::from_iter(word.chars().take(if word.is_ascii() { 5 } else { 2 })));
    stems.filter(|stem| !Cue::CommonStem.is_in(stem)).collect()
}
