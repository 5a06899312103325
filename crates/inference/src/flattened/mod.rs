//! Puts back the line breaks of samples that pasting has flattened.
//!
//! A wrong guess would fail right solutions. So every layout that the statement allows is tried, and the lines are put back
//! only if all that fit give the same ones.

mod layouts;
mod part;
mod words;

use std::collections::BTreeSet;

use judge_statement::Statement;

use self::layouts::{LineLayout, Plausibility};
use self::part::stated_widths;
use self::words::{has_cases, mentions};
use crate::cues::LineCue;
use crate::page::LARGEST_SAMPLE;
use crate::statement::{Passage, Reading, Section};
use crate::structure::{self, FlatCursor};

pub struct RestoredInputs {
    pub inputs: Vec<String>,
    /// A whole sample shows the layout, or the statement gives every count and width of it.
    pub is_certain: bool,
}

/// The flat inputs with their lines, if there is only one way to read them.
pub fn restore_line_breaks(statement: &Statement, whole: &[&str], flat: &[&str]) -> Option<RestoredInputs> {
    if flat.iter().chain(whole).map(|input| input.len() as u64).sum::<u64>() > LARGEST_SAMPLE.0 {
        return None;
    }
    let reading = Reading::of(statement);
    let inputs = Vec::from_iter(flat.iter().map(|input| Vec::from_iter(input.split_whitespace())));
    let samples = Vec::from_iter(whole.iter().map(|input| structure::tokens(input)));
    let layouts = match samples.is_empty() {
        true => layouts::allowed(&reading, &inputs)?,
        false => {
            vec![LineLayout::of_sample(structure::likeliest(&samples, &reading).into_iter().next()?.blocks, &reading)]
        }
    };
    let in_layout = |layout: &LineLayout| -> Option<Vec<String>> {
        inputs.iter().map(|input| FlatCursor::after(&layout.blocks, input)?.into_text()).collect()
    };
    let mut readings = layouts.iter().filter_map(|layout| Some((in_layout(layout)?, layout.support)));
    let first = readings.next()?;
    let (inputs, support) =
        readings.try_fold(first, |all, next| (all.0 == next.0).then_some((next.0, all.1.max(next.1))))?;
    let has_lines = inputs.iter().any(|input| input.lines().count() > 1);
    (has_lines && support > Plausibility::Possible)
        .then_some(RestoredInputs { inputs, is_certain: support == Plausibility::Stated })
}

/// Whether the statement says that the whole input is one line, of which these are samples.
pub fn is_one_line(statement: &Statement, inputs: &[&str]) -> bool {
    let reading = Reading::of(statement);
    let says = |cue: LineCue| mentions(&reading, cue);
    let [lines, drawn, given] = [LineCue::Line, LineCue::Drawn, LineCue::IsGiven].map(says);
    let goes_on = says(LineCue::Onward) + says(LineCue::Several) > 0;
    if has_cases(&reading) || goes_on || lines > says(LineCue::Only) || drawn > 1 {
        return false;
    }
    let widths = BTreeSet::from_iter(inputs.iter().map(|input| input.split_whitespace().count()));
    let is_counted = |passage: &Passage| widths.iter().all(|width| stated_widths(passage).contains(width));
    if reading.passages.iter().any(is_counted) {
        return lines + drawn > 0 || (given == 1 && says(LineCue::Blank) > 0);
    }
    // What is given after the first line's values may be on another line.
    let is_plain = |passage: &Passage| passage.names.is_empty() && !passage.has_list;
    let is_listed = |passage: &Passage| widths.iter().all(|&width| width == passage.phrases.len());
    let has_several_values = reading.passages.iter().any(is_listed)
        || reading
            .within(&[Section::Input])
            .any(|(_, own)| LineCue::Line.is_in(&own.coded) && LineCue::SeveralValues.is_in(&own.text));
    lines == 1 && has_several_values && (given <= 1 || (widths.len() == 1 && reading.passages.iter().all(is_plain)))
}
