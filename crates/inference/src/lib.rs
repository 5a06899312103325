//! Writes an `input.format` from a problem's samples and statement.
//!
//! 1. `statement` reads the prose, with its formulas and its drawing of the input. `cues` has the words of each language.
//! 2. `structure` finds the layout that is drawn, or that fits the samples and the prose best.
//! 3. `rules` proposes rules one by one, some from the table of `promises`. The `draft` keeps those that every sample obeys.
//!    A sentence that may restrict the input and gave no rule is noted as unread.
//! 4. `writing` makes the draft a syntax tree, with a remark on where each rule comes from.
//!
//! [`Inference::stages`] shows what each step has found.

mod cues;
mod doubt;
mod draft;
mod fields;
#[cfg(test)]
mod fixtures;
mod flattened;
mod layout;
mod page;
mod patterns;
mod promises;
mod rules;
mod separators;
mod stages;
mod statement;
mod structure;
mod template;
#[cfg(test)]
mod tests;
mod writing;

use anyhow::{Context, Result, ensure};
use judge_format::stamp;
use judge_format::syntax::FormatTree;
use judge_statement::Statement;

use self::cues::Cue;
pub use self::doubt::FormatDoubt;
use self::draft::Draft;
pub use self::flattened::{is_one_line, restore_line_breaks};
pub use self::page::{LARGEST_SAMPLE, MOST_SAMPLES, ProblemPage};
pub use self::promises::all_for as common_promises;
use self::statement::{Reading, Section};
use self::structure::{NamedLayout, Tokens};

pub struct InferredFormat {
    pub tree: FormatTree,
    /// Why a person should check it before tests are made from it, if there is a reason.
    pub doubt: Option<FormatDoubt>,
}

/// A statement that has been read, and the layouts that fit its samples.
pub struct Inference<'a> {
    page: &'a ProblemPage<'a>,
    reading: Reading,
    samples: Vec<Tokens<'a>>,
    /// The likeliest first. There is at least one.
    layouts: Vec<NamedLayout>,
}

impl<'a> Inference<'a> {
    /// An error says what was not understood.
    pub fn new(page: &'a ProblemPage<'a>) -> Result<Self> {
        ensure!(page.inputs.iter().any(|input| !input.trim().is_empty()), "there is no sample with an input");
        let reading = Reading::of(page.statement);
        let samples = Vec::from_iter(page.inputs.iter().map(|input| separators::parted(structure::tokens(input))));
        let layouts = structure::likeliest(&samples, &reading);
        ensure!(!layouts.is_empty(), "no layout of lines and lists fits the samples");
        Ok(Self { page, reading, samples, layouts })
    }

    pub fn layouts(&self) -> usize {
        self.layouts.len()
    }

    /// The format that has one of the layouts. Any but the first is for when programs do not agree with that.
    pub fn format(&self, layout: usize) -> Result<InferredFormat> {
        let (draft, doubt) = self.draft(layout)?;
        Ok(InferredFormat { tree: stamp::stamped(writing::tree(&draft, doubt.as_ref())), doubt })
    }

    /// What each stage has made of the problem, for those who work on inference.
    pub fn stages(&self) -> String {
        let outcome = self.draft(0).map(|(draft, doubt)| stages::of_draft(&draft, doubt.as_ref()));
        stages::of_reading(&self.reading) + &outcome.unwrap_or_else(|error| format!("No format: {error:#}\n"))
    }

    fn draft(&self, layout: usize) -> Result<(Draft<'_>, Option<FormatDoubt>)> {
        let NamedLayout { blocks, labels } = &self.layouts[layout];
        let observed = structure::observe(blocks, &self.samples).context("no layout fits the samples")?;
        let mut draft = Draft::new(self.page, &self.reading, blocks.clone(), labels.clone(), observed);
        separators::spell(&mut draft.fields, self.page.inputs)?;
        fields::give_names(&mut draft.fields);
        let doubt = rules::find(&mut draft)?.or((layout > 0).then_some(FormatDoubt::LayoutFromPrograms));
        Ok((draft, doubt))
    }
}

/// Whether a sentence says in so many words that some inputs are never given.
pub fn is_promise(sentence: &str) -> bool {
    Cue::Promise.is_in(sentence)
}

/// Whether the statement lets a solution choose among several outputs.
pub fn allows_several_answers(statement: &Statement) -> bool {
    let reading = Reading::of(statement);
    let says_so = reading.within(&[Section::Story, Section::Output]).any(|(_, sentence)| {
        // In a story, `choose any` is as a rule a move in a game.
        let choice = if sentence.section == Section::Output { Cue::AnyOutput } else { Cue::AsksForAny };
        choice.is_in(&sentence.text) && !Cue::Nothing.is_in(&sentence.text)
    });
    let says = |sections, cue: Cue| reading.within(sections).any(|(_, sentence)| cue.is_in(&sentence.coded));
    // Where a thing is to be built if it can be, several are likely to do, unless the statement picks one.
    let is_built = says(&[Section::Output], Cue::IfItExists) && says(&[Section::Output], Cue::PrintsList);
    says_so || (is_built && !says(&[Section::Story, Section::Output], Cue::PicksOne))
}
