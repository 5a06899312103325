//! Cuts a document at its headings, into the sections and the samples of a page.

use judge_statement::{Statement, TextBlock, write};

use super::boj::{explanation_heading, simplified};
use super::headings::{self, Heading, HeadingTracker, INPUT, OUTPUT, PROBLEM};
use super::judging;
use super::page::SitePage;
use crate::warnings::ImportNote;

/// A heading at the very top becomes the title, unless the page has one.
pub fn add_document(page: &mut SitePage, document: Statement) {
    let blocks = Vec::from_iter(simplified(document).blocks.into_iter().flat_map(one_below_another));
    let labels = Vec::from_iter(blocks.iter().map(label));
    let has_sample_heading = labels.iter().any(|label| headings::elsewhere(label) == Some(Heading::SampleInput));
    let mut tracker = HeadingTracker::new(false, has_sample_heading || !page.samples.is_empty());
    let mut parts = vec![(Heading::Section(PROBLEM), Vec::new())];
    for (place, (block, label)) in blocks.into_iter().zip(labels).enumerate() {
        let is_marked_up = matches!(block, TextBlock::Heading(..));
        match (tracker.read(&label, is_marked_up), block) {
            (Some(heading), _) => {
                tracker.pass(heading);
                parts.push((heading, Vec::new()));
            }
            (None, TextBlock::Heading(..)) if place == 0 && page.title.is_empty() => page.set_title(&label),
            (None, TextBlock::Rule) => {}
            (None, block) if place < 3 && judging::is_only_limits(&plain(&block)) => {}
            (None, block) => {
                let last = parts.len() - 1;
                parts[last].1.push(below_ours(block));
            }
        }
    }
    add_parts(page, parts);
    remove_repeats(page);
}

fn add_parts(page: &mut SitePage, parts: Vec<(Heading, Vec<TextBlock>)>) {
    let mut input = None;
    for (heading, mut blocks) in parts {
        let number = page.samples.len() + usize::from(input.is_some() || heading == Heading::SampleInput);
        let title = match heading {
            Heading::Section(title) => title.into(),
            Heading::SampleInput => {
                let unanswered = input.replace(take_code(&mut blocks));
                page.notes.extend(unanswered.flatten().as_deref().map(ImportNote::sample_without_output));
                explanation_heading(number)
            }
            Heading::SampleOutput => {
                match (input.take().flatten(), take_code(&mut blocks)) {
                    (None, None) => {}
                    (input, answer) => page.samples.push((input.unwrap_or_default(), answer.unwrap_or_default())),
                }
                explanation_heading(page.samples.len().max(1))
            }
            Heading::Explanation => explanation_heading(number),
            Heading::Examples => headings::HINT.into(),
            _ => continue,
        };
        page.add_section(title, Statement { blocks });
    }
    page.notes.extend(input.flatten().as_deref().map(ImportNote::sample_without_output));
}

/// The words of a block that may be a heading.
fn label(block: &TextBlock) -> String {
    match block {
        TextBlock::Heading(..) => plain(block),
        TextBlock::Paragraph(inlines) if inlines.len() <= 3 => plain(block),
        _ => String::new(),
    }
}

fn plain(block: &TextBlock) -> String {
    write::plain(&Statement { blocks: vec![block.clone()] }).trim().into()
}

/// Our own headings have level 2.
fn below_ours(block: TextBlock) -> TextBlock {
    match block {
        TextBlock::Heading(level, words) => TextBlock::Heading(level.max(3), words),
        other => other,
    }
}

/// Kattis has each sample in a table, with the output beside the input.
fn one_below_another(block: TextBlock) -> Vec<TextBlock> {
    let is_input =
        |cell: &[TextBlock]| matches!(cell, [only] if headings::elsewhere(&label(only)) == Some(Heading::SampleInput));
    match &block {
        TextBlock::Table(rows) if rows[0].len() == 2 && is_input(&rows[0][0].content) => {
            let pairs = rows[1..].iter().flat_map(|row| rows[0].iter().zip(row));
            pairs.flat_map(|(heading, cell)| [&heading.content[..], &cell.content].concat()).collect()
        }
        _ => vec![block],
    }
}

fn take_code(blocks: &mut Vec<TextBlock>) -> Option<String> {
    let mut codes = blocks.extract_if(.., |block| matches!(block, TextBlock::Code(_)));
    match codes.next()? {
        TextBlock::Code(code) => Some(code.replace('\u{A0}', " ")),
        _ => None,
    }
}

/// Copies of Codeforces's problems often have the input and the output within the story too.
fn remove_repeats(page: &mut SitePage) {
    let blocks_of = |name: &str| page.sections.iter().find(|(own, _)| own == name).map(|(_, body)| &body.blocks[..]);
    let repeated = [INPUT, OUTPUT].map(|name| blocks_of(name).unwrap_or_default()).concat();
    let Some((_, story)) = page.sections.iter_mut().find(|(own, _)| own == PROBLEM) else { return };
    let Some(start) = repeated.first().and_then(|first| story.blocks.iter().rposition(|own| own == first)) else {
        return;
    };
    if story.blocks[start..].starts_with(&repeated) {
        story.blocks.drain(start..start + repeated.len());
    }
}
