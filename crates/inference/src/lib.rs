//! Writes an `input.format` from a problem's samples and statement.
//!
//! 1. `statement` reads the prose, with its formulas and its drawing of the input. `cues` has the words of each language.
//! 2. `structure` finds the layout that is drawn, or that fits the samples and the prose best.
//! 3. `rules` proposes rules one by one. The `draft` keeps a rule only if the real validator finds that every sample obeys it.
//! 4. `writing` makes the draft a syntax tree, with a remark on where each rule comes from.

mod cues;
mod doubt;
mod draft;
mod fields;
mod flattened;
mod layout;
mod page;
mod patterns;
mod rules;
mod separators;
mod statement;
mod structure;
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
use self::statement::{Reading, Section};

pub struct InferredFormat {
    pub tree: FormatTree,
    /// Why a person should check it before tests are made from it, if there is a reason.
    pub doubt: Option<FormatDoubt>,
}

/// An error says what was not understood.
pub fn infer(page: &ProblemPage<'_>) -> Result<InferredFormat> {
    ensure!(page.inputs.iter().any(|input| !input.trim().is_empty()), "there is no sample with an input");
    let reading = Reading::of(page.statement);
    let samples = Vec::from_iter(page.inputs.iter().map(|input| separators::parted(structure::tokens(input))));
    let (blocks, labels) =
        structure::likeliest(&samples, &reading).context("no layout of lines and lists fits the samples")?;
    let observed = structure::observe(&blocks, &samples).context("no layout fits the samples")?;
    let mut draft = Draft::new(page, &reading, blocks, labels, observed);
    separators::spell(&mut draft.fields, page.inputs)?;
    fields::give_names(&mut draft.fields);
    let doubt = rules::find(&mut draft)?;
    Ok(InferredFormat { tree: stamp::stamped(writing::tree(&draft, doubt.as_ref())), doubt })
}

/// Whether a sentence says in so many words that some inputs are never given.
pub fn is_promise(sentence: &str) -> bool {
    Cue::Promise.is_in(sentence)
}

/// Whether the statement lets a solution choose among several outputs.
pub fn allows_several_answers(statement: &Statement) -> bool {
    Reading::of(statement).within(&[Section::Story, Section::Output]).any(|(_, sentence)| {
        // In a story, `choose any` is as a rule a move in a game.
        let choice = if sentence.section == Section::Output { Cue::AnyOutput } else { Cue::AsksForAny };
        choice.is_in(&sentence.text) && !Cue::Nothing.is_in(&sentence.text)
    })
}
