//! What the section on the input says as a whole.

use crate::cues::LineCue;
use crate::statement::{Reading, Section};

/// How often it has a cue.
pub fn mentions(reading: &Reading, cue: LineCue) -> usize {
    let count = |text: &str| cue.pattern().find_iter(text).count();
    reading.within(&[Section::Input]).map(|(_, sentence)| count(&sentence.coded).max(count(&sentence.text))).sum()
}

pub fn has_cases(reading: &Reading) -> bool {
    mentions(reading, LineCue::Cases) > 0 && mentions(reading, LineCue::OneCase) == 0
}
