//! What the statement promises of the answer. An input whose answer breaks that is not valid.

use judge_format::syntax::Expression;
use judge_format::{Integer, Relation};

use super::named;
use crate::cues::Cue;
use crate::doubt::Suspicion;
use crate::draft::{Draft, Ground, WHOLE_STATEMENT};
use crate::statement::{Fact, Said, Section};

pub fn is_about_answer(fact: &Fact) -> bool {
    fact.subject.is_none() && Cue::Answer.is_in(&fact.phrase)
}

fn answer() -> Expression {
    Expression::name("answer")
}

fn sample_numbers<'a>(draft: &Draft<'a>) -> impl Iterator<Item = Integer> + use<'a> {
    draft.page.answers.iter().flat_map(|answer| answer.split_whitespace()).filter_map(|token| token.parse().ok())
}

pub fn add_stated(draft: &mut Draft<'_>) {
    let Some(most) = sample_numbers(draft).max() else { return };
    let is_one_value = draft.page.answers.iter().all(|own| own.split_whitespace().count() == 1);
    for fact in &draft.reading.facts {
        let sentence = &draft.reading.sentences[fact.position.0];
        let is_promise = Cue::Assurance.is_in(&sentence.text);
        // Among several values, a name stands for only one.
        let is_whole_answer = fact.subject.is_none() || (is_one_value && named::subjects(draft, fact).is_empty());
        let is_meant = is_about_answer(fact) || (sentence.section == Section::Output && is_whole_answer);
        if let Said::Bound(relation, bound) = &fact.said
            && let Some(bound) = bound.value.filter(|&bound| {
                is_meant
                    && is_promise
                    && if relation.bounds_on(Relation::AtLeast) { bound < -1000 } else { bound > 1000 }
                    && relation.holds(most, bound)
            })
        {
            draft.offer(answer().compared(*relation, bound), Ground::Read(fact.position.0));
        }
    }
    for (bits, words) in [(31, Cue::Bits32), (63, Cue::Bits64)] {
        let is_warning = |&cue: &usize| Cue::MayExceed.is_in(&draft.reading.sentences[cue].text);
        if let Some(cue) = draft.cue(WHOLE_STATEMENT, words).filter(|cue| !is_warning(cue) && most >> bits <= 0) {
            draft.offer(answer().compared(Relation::Less, Expression::from(2).pow(bits)), Ground::Hinted(cue));
        }
    }
}

/// A solution that finds no answer where one was promised often prints -1, or 0.
pub fn add_signs(draft: &mut Draft<'_>) {
    let Some(least) = sample_numbers(draft).min().filter(|_| !draft.reading.passages.is_empty()) else { return };
    let is_mentioned = |cue: Cue| draft.cue(&[Section::Output, Section::Story], cue).is_some();
    let has_negatives = draft.ranges_with(&[]).iter().any(|range| range.least < 0) || is_mentioned(Cue::Negative);
    if least >= 0 && !has_negatives {
        let has_zero = least == 0
            || !draft.unread.iter().any(|&(suspicion, _)| suspicion == Suspicion::Promise)
            || draft.cue(&[Section::Output], Cue::Zero).is_some();
        draft.offer(answer().compared(Relation::AtLeast, Integer::from(!has_zero)), Ground::Samples);
    }
}
