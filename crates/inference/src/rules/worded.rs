//! Adds the common promises whose words the statement has.

use crate::cues::Cue;
use crate::draft::{Draft, Ground, RULING, WHOLE_STATEMENT};
use crate::fields::Field;
use crate::promises::{About, PROMISES, Promise};

/// These may bound a value, so they come before any bound is guessed.
pub fn add_on_value(draft: &mut Draft<'_>, id: usize) {
    add(draft, id, PROMISES.iter().filter(|promise| promise.about == About::Value));
}

pub fn add_on_shape(draft: &mut Draft<'_>, id: usize) {
    add(draft, id, PROMISES.iter().filter(|promise| promise.about != About::Value));
}

fn add<'a>(draft: &mut Draft<'_>, id: usize, promises: impl Iterator<Item = &'a Promise>) {
    let field = draft.fields[id].clone();
    let options = if field.is_grid() { field.sample_values() } else { Vec::new() };
    let is_beside = |other: &&Field<'_>| other.row == field.row && (!other.is_count || other.name == field.name);
    let line = Vec::from_iter(draft.fields[..=id].iter().filter(is_beside).map(Field::value));
    for promise in promises {
        let Some(sentence) = promise.words.and_then(|words| sentence_with(draft, id, promise.about, words)) else {
            continue;
        };
        if Cue::Condition.is_in(&draft.reading.sentences[sentence].text) {
            continue;
        }
        draft.proposer = promise.name;
        for meanings in promise.about.meanings(&line, &options) {
            if draft.offer_templates(promise.templates, &meanings, Ground::Hinted(sentence)) {
                break;
            }
        }
    }
}

/// A word such as `even` has many uses, so it must stand near its value. The words for a shape may stand anywhere.
fn sentence_with(draft: &Draft<'_>, id: usize, about: About, words: Cue) -> Option<usize> {
    match (about, words) {
        (About::Value, _) => draft.cue_on(id, words).or_else(|| draft.cue_naming(id, words)),
        (_, Cue::Coprime | Cue::DivisorAndMultiple) => draft.cue_beside(id, words),
        (_, Cue::Segment) => draft.cue(RULING, words).filter(|_| super::lines::has_points(draft, id)),
        _ => draft.cue(WHOLE_STATEMENT, words),
    }
}
