//! What the statement promises of the answer. An input whose answer breaks that is not valid.

use judge_format::syntax::Expression;
use judge_format::{Integer, Relation};

use super::unread;
use crate::draft::{Draft, Ground, WHOLE_STATEMENT};
use crate::patterns::regex;
use crate::statement::{Fact, Said, Section};

pub fn is_about_answer(fact: &Fact) -> bool {
    fact.subject.is_none()
        && regex!("정답|(?:^| )답|결과|경우의 수|방법의 수|출력|(?i:answer|result|output)").is_match(&fact.phrase)
}

fn answer() -> Expression {
    Expression::name("answer")
}

fn sample_numbers<'a>(draft: &Draft<'a>) -> impl Iterator<Item = Integer> + use<'a> {
    draft.page.answers.iter().flat_map(|answer| answer.split_whitespace()).filter_map(|token| token.parse().ok())
}

pub fn add_stated(draft: &mut Draft<'_>) {
    let Some(most) = sample_numbers(draft).max() else { return };
    for fact in &draft.reading.facts {
        let sentence = &draft.reading.sentences[fact.position.0];
        let is_promise =
            regex!("항상|보장|입력만|경우만|(?:같|작|않는|이하이)다\\.?$|(?i:guarantee|will|always|never)")
                .is_match(&sentence.text);
        let is_meant = is_about_answer(fact) || (sentence.section == Section::Output && fact.subject.is_none());
        if let Said::Bound(relation, bound) = &fact.said
            && let Some(bound) = bound.value.filter(|&bound| {
                is_meant
                    && is_promise
                    && bound > 1000
                    && !relation.bounds_on(Relation::AtLeast)
                    && relation.holds(most, bound)
            })
        {
            draft.offer(answer().compared(*relation, bound), Ground::Read(fact.position.0));
        }
    }
    for (bits, words) in
        [(31, regex!(r"32[- ]?(?:비트|bit)|\bint\b|int ?[형범]")), (63, regex!("64[- ]?(?:비트|bit)|long long"))]
    {
        let is_warning = |&cue: &usize| {
            regex!("넘을 수|벗어날 수|클 수|(?i:may|might|can) ").is_match(&draft.reading.sentences[cue].text)
        };
        if let Some(cue) = draft.cue(WHOLE_STATEMENT, words).filter(|cue| !is_warning(cue) && most >> bits <= 0) {
            draft.offer(answer().compared(Relation::Less, Expression::from(2).pow(bits)), Ground::Hinted(cue));
        }
    }
}

/// A solution that finds no answer where one was promised often prints -1, or 0.
pub fn add_signs(draft: &mut Draft<'_>) {
    let Some(least) = sample_numbers(draft).min().filter(|_| !draft.reading.passages.is_empty()) else { return };
    let is_mentioned = |pattern: &regex::Regex| draft.cue(&[Section::Output, Section::Story], pattern).is_some();
    let has_negatives = draft.ranges_with(&[]).iter().any(|range| range.least < 0)
        || is_mentioned(regex!(r"(?:^|[^\w)] ?|[가-힣] )-1|음수|negative|빼|subtract|[A-Z] ?- ?[A-Z]"));
    if least >= 0 && !has_negatives {
        let has_zero = least == 0
            || !draft.unread.iter().any(|sentence| unread::is_promise(sentence))
            || draft.cue(&[Section::Output], regex!("(?:^|[^0-9])0[을를 .]")).is_some();
        draft.offer(answer().compared(Relation::AtLeast, Integer::from(!has_zero)), Ground::Samples);
    }
}
