//! Bounds for the fields that the statement does not bound by name.

use std::collections::BTreeSet;

use judge_format::Relation::{self, AtLeast, AtMost};
use judge_format::syntax::{Clause, Expression};
use judge_format::{Integer, Span};

use super::{answers, indexes, named};
use crate::cues::words::first_group;
use crate::cues::{BoundCue, Cue};
use crate::draft::{Draft, Ground};
use crate::fields::{Field, FieldKind};
use crate::statement::{Fact, Measure, Said, Section, stems};
use crate::structure;

/// Any program that reads cases can read this many.
const FEW_CASES: Integer = 10;
/// No test lists more of anything.
const LONGEST_LIST: Integer = 10_000_000;

/// How surely a fact in words is about a field, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    /// It is said somewhere, and of no other field.
    Remote,
    /// It is said of all numbers.
    General,
    /// The story says it with the field's own noun.
    Story,
    SharedWord,
    SameLine,
    /// With this many words in common.
    SameNoun(usize),
}

pub fn add(draft: &mut Draft<'_>) {
    let facts = Vec::from_iter(draft.unnamed.iter().copied().filter(|fact| !answers::is_about_answer(fact)));
    bound_open_list(draft, &facts);
    let bounded = Vec::from_iter((0..draft.fields.len()).filter(|&id| draft.fields[id].has_bounds()));
    let closest =
        Vec::from_iter(facts.iter().map(|fact| bounded.iter().filter_map(|&id| closeness(draft, fact, id)).max()));
    for id in bounded {
        let related = facts.iter().zip(&closest).filter_map(|(&fact, &closest)| match closeness(draft, fact, id)? {
            // One sentence often bounds the lengths of several texts.
            Closeness::Remote if fact.measure == Measure::Length && is_lone_text(&draft.fields[id]) => {
                Some((Closeness::Remote, fact))
            }
            Closeness::Remote if closest > Some(Closeness::General) => None,
            own @ Closeness::SameNoun(_) if closest > Some(own) => Some((Closeness::SharedWord, fact)),
            own => Some((own, fact)),
        });
        let related = related.filter(|(_, fact)| !draft.fields[id].is_count || may_bound_count(fact));
        bound_field(draft, id, &Vec::from_iter(related));
    }
}

fn is_lone_text(field: &Field<'_>) -> bool {
    field.kind == FieldKind::Text && !field.is_listed()
}

fn bound_field(draft: &mut Draft<'_>, id: usize, related: &[(Closeness, &Fact)]) {
    let (field, mut is_described) = (draft.fields[id].clone(), false);
    let is_stated = is_bounded(draft, id, AtMost);
    let has_lower = draft.bounds(id, AtLeast).next().is_some();
    for &(closeness, fact) in related {
        let is_own =
            matches!(closeness, Closeness::SameNoun(_)) || (closeness == Closeness::SameLine && field.is_alone);
        // What is stated by name is narrowed only where the words leave no doubt.
        let is_wanted = !is_stated || fact.measure == Measure::Sum || (fact.bounds_on(AtLeast) && !has_lower);
        if (is_own && is_wanted) || (closeness == Closeness::General && fact.bounds_on(AtLeast)) {
            let is_obeyed = named::offer(draft, fact, id, Ground::Hinted(fact.position.0));
            is_described |= is_obeyed && fact.bounds_on(AtMost) && fact.measure != Measure::Sum;
        }
    }
    // Many small values that the statement does not bound are codes, such as 0 for free and 1 for a wall.
    let values = field.sample_values().len();
    let is_flag = field.sample_span() == Some(Span::new(0, 1)) && field.is_listed();
    let are_codes = field.sample_span().is_some_and(|seen| {
        seen.least >= -1 && seen.most <= 3 && field.tokens.len() >= 2 + values * values / 2 + values
    });
    if !is_stated && !is_described && add_codes(draft, id) {
        return;
    }
    if let Some(most) = most_on_clock(draft, id).filter(|_| !is_stated && !is_described) {
        draft.offer_bound(id, AtLeast, 0, Ground::Samples);
        draft.offer_bound(id, AtMost, most, Ground::Samples);
    }
    let are_digits = Cue::DigitsOf.is_in(&draft.words(id));
    if are_digits && !is_stated {
        draft.offer_bound(id, AtMost, 9, Ground::Hinted(field.label.start.0));
    }
    if !is_stated && !is_described && are_codes && !field.is_count && (field.is_alone || is_flag) {
        draft.fields[id].has_codes = true;
        return bound_by_samples(draft, id);
    }
    if !is_stated && (!is_described || Cue::Numbering.is_in(field.label.phrase.as_deref().unwrap_or_default())) {
        indexes::bound(
            draft,
            id,
            related.iter().any(|(closeness, fact)| *closeness > Closeness::Remote && fact.bounds_on(AtMost)),
        );
    }
    for side in [AtMost, AtLeast] {
        for closeness in
            [Closeness::SameLine, Closeness::SharedWord, Closeness::Story, Closeness::General, Closeness::Remote]
        {
            if is_bounded(draft, id, side) || (side == AtLeast && closeness == Closeness::Remote) {
                break;
            }
            for (_, fact) in related.iter().filter(|(own, fact)| *own == closeness && fact.bounds_on(side)) {
                if !bounds_own_count(draft, fact, id) {
                    named::offer(draft, fact, id, Ground::Hinted(fact.position.0));
                }
            }
        }
    }
    bound_by_samples(draft, id);
}

/// The greatest value of a part of a time, such as `09:05`.
fn most_on_clock(draft: &Draft<'_>, id: usize) -> Option<Integer> {
    let follows_colon = |id: usize| draft.fields.get(id).is_some_and(|own| own.spelling.separator == Some(':'));
    draft.fields[id].spelling.padding.filter(|&digits| digits == 2)?;
    if follows_colon(id) { Some(59) } else { follows_colon(id + 1).then_some(23) }
}

/// Codes whose meanings the statement lists, as in `1 for a wall and 0 for a floor`. Returns whether the field holds them.
fn add_codes(draft: &mut Draft<'_>, id: usize) -> bool {
    let (field, passage) = (&draft.fields[id], draft.passage(id));
    let passage = Cue::OnOutput.pattern().replace_all(&passage, "");
    let codes = BTreeSet::from_iter(Cue::Code.pattern().captures_iter(&passage).map(|found| first_group(&found)));
    let is_index = field.label.phrase.as_deref().is_some_and(indexes::speaks_of_index);
    let rule = Clause::is_in(&field.name, codes.iter().copied().filter_map(Expression::number).collect());
    let ground = Ground::Hinted(field.label.start.0);
    let is_plain = field.is_whole() && field.is_listed() && !field.is_count && !field.is_in_query;
    is_plain && !is_index && codes.len() > 1 && draft.offer(rule, ground)
}

/// Whether this fact has already bounded the length of the field's list. Then it says nothing of the values.
fn bounds_own_count(draft: &Draft<'_>, fact: &Fact, id: usize) -> bool {
    let has_it = |count| draft.has_upper_bound_from(count, Ground::Hinted(fact.position.0));
    is_number_of(&fact.phrase) && draft.fields[id].list().is_some_and(|count| count.fields().into_iter().any(has_it))
}

/// No list is `2^31` long, so such a bound near a count must be meant for the values.
fn may_bound_count(fact: &Fact) -> bool {
    !matches!(&fact.said, Said::Bound(_, bound) if bound.value.is_some_and(|value| value > LONGEST_LIST))
}

fn is_bounded(draft: &Draft<'_>, id: usize, side: Relation) -> bool {
    let (range, field) = (draft.range(id), &draft.fields[id]);
    let lists_values = |clause: &Clause| matches!(clause, Clause::In(..)) && clause.mentions(&field.name);
    let has_own = draft.bounds(id, side).next().is_some() || draft.main_clauses().any(lists_values);
    let is_single_below = |other: usize| {
        !draft.fields[other].is_listed()
            && draft
                .bounds(other, AtMost)
                .any(|(bound, ground)| *bound == field.value() && matches!(ground, Ground::Read(_)))
    };
    match side {
        // Two digits would allow 99 hours.
        _ if field.spelling.padding.is_some() => has_own,
        AtMost => range.most <= Span::LIMIT,
        // A count must be large enough for its lists, but that does not make the least such count valid.
        _ => {
            range.least >= -Span::LIMIT && (has_own || !field.is_count || (0..draft.fields.len()).any(is_single_below))
        }
    }
}

fn closeness(draft: &Draft<'_>, fact: &Fact, id: usize) -> Option<Closeness> {
    let (field, section) = (&draft.fields[id], &draft.reading.sentences[fact.position.0].section);
    let is_text = matches!(field.kind, FieldKind::Text | FieldKind::Digits);
    let fits = match fact.measure {
        Measure::Count => {
            field.is_count || (is_text && Cue::Characters.is_in(&fact.phrase)) || (!field.is_listed() && !is_text)
        }
        Measure::Length => true,
        Measure::Sum => field.is_listed() || field.is_count || is_text,
        Measure::Value | Measure::Absolute => field.kind != FieldKind::Text || Cue::SizedText.is_in(&fact.phrase),
    };
    let (own, said) = (stems(&introduction(draft, id)), stems(&fact.phrase));
    let is_on_line = field.label.passage.contains(&fact.position);
    let is_of_lists = matches!(fact.measure, Measure::Count) || is_number_of(&fact.phrase);
    let is_general = Cue::AllNumbers.is_in(&fact.phrase);
    let is_same_noun = said.last().is_some_and(|noun| own.contains(noun))
        && (is_of_lists == field.is_count || !field.is_listed())
        && (field.label.phrase.is_some() || field.is_alone);
    let is_general = is_general && said.iter().all(|stem| Cue::ListStem.is_in(stem));
    let shared = said.iter().filter(|stem| own.contains(stem)).count();
    Some(match section {
        _ if !fits
            || (field.is_count
                && !is_on_line
                && matches!(&fact.said, Said::Bound(_, bound) if bound.value.is_none())) =>
        {
            return None;
        }
        Section::Story if is_same_noun => Closeness::Story,
        _ if is_same_noun => Closeness::SameNoun(shared + usize::from(is_on_line)),
        _ if fact.measure == Measure::Sum => return None,
        Section::Story if shared > 0 || is_general || fact.subject.is_some() => Closeness::Remote,
        Section::Story => return None,
        _ if is_general && !is_text => Closeness::General,
        _ if is_on_line && !(is_of_lists && field.is_listed() && !is_text) => Closeness::SameLine,
        _ if shared > 0 => Closeness::SharedWord,
        _ => Closeness::Remote,
    })
}

fn is_number_of(phrase: &str) -> bool {
    BoundCue::HowMany.is_in(phrase) && !BoundCue::ThisNumber.is_in(phrase)
}

/// The words with which the statement brings a field in.
fn introduction(draft: &Draft<'_>, id: usize) -> String {
    let label = &draft.fields[id].label;
    let sentence_end =
        (label.start.0, draft.reading.sentences.get(label.start.0).map_or(0, |sentence| sentence.coded.len()));
    label.phrase.clone().unwrap_or_else(|| draft.reading.text(&(label.start..label.passage.end.min(sentence_end))))
}

/// Where nothing is known, values stay within what the samples show.
fn bound_by_samples(draft: &mut Draft<'_>, id: usize) {
    let field = draft.fields[id].clone();
    let is_number = matches!(field.kind, FieldKind::Whole | FieldKind::Decimal);
    let measure = |token: &&str| if is_number { token.parse().unwrap_or(0.0) } else { token.len() as f64 };
    let lengths = if field.is_free_text {
        Vec::from_iter(draft.page.inputs.iter().flat_map(|input| input.lines()))
    } else {
        field.tokens.clone()
    };
    let ends = [
        lengths.iter().map(measure).fold(f64::INFINITY, f64::min).floor(),
        lengths.iter().map(measure).fold(f64::NEG_INFINITY, f64::max).ceil(),
    ];
    let seen =
        field.sample_span().filter(|_| field.is_whole()).unwrap_or(Span::new(ends[0] as Integer, ends[1] as Integer));
    let is_described = is_bounded(draft, id, AtMost);
    let counts_cases = draft.counts_tests(id);
    if !is_described {
        draft.offer_bound(
            id,
            AtMost,
            if counts_cases { seen.most.max(FEW_CASES) } else { seen.most },
            Ground::Unstated,
        );
    }
    if counts_cases && draft.range(id).least == 0 && !draft.has_read_bound(id) {
        draft.offer_bound(id, AtLeast, 1, Ground::Unstated);
    } else if !is_bounded(draft, id, AtLeast) {
        let least = match seen.least {
            least if least < 0 || (!is_described && !field.is_count) => least,
            least if field.is_count && !counts_cases => least.min(2),
            least => least.min(1),
        };
        draft.offer_bound(id, AtLeast, least, Ground::Unstated);
    } else if !is_described && field.kind == FieldKind::Text && seen.least == seen.most {
        draft.offer_bound(id, AtLeast, seen.least, Ground::Unstated);
    }
}

/// How many rounds a list may have that ends with a last line or with the file.
fn bound_open_list(draft: &mut Draft<'_>, facts: &[&Fact]) {
    if !structure::has_open_list(&draft.blocks) {
        return;
    }
    let stated =
        facts.iter().filter(|fact| fact.measure == Measure::Count && fact.bounds_on(AtMost)).filter_map(|fact| {
            match &fact.said {
                Said::Bound(relation, bound) => Some(relation.allowed(Span::only(bound.value?)).most),
                Said::OneOf(_) => None,
            }
        });
    draft.open_rounds =
        stated.filter(|&most| most >= draft.open_rounds).min().unwrap_or(draft.open_rounds.max(FEW_CASES));
}
