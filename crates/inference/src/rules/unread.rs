//! The sentences that may restrict the input and were not wholly understood.
//!
//! A sentence on the input is unread unless all of it is accounted for. A story can be about anything, so there a sentence is
//! unread only if it looks like a promise.

use judge_base::text;

use super::claims;
use crate::cues::Cue;
use crate::doubt::Suspicion;
use crate::draft::{Draft, Ground};
use crate::fields::Field;
use crate::patterns::regex;
use crate::statement::{Fact, Section, vocabulary};

/// The likeliest to forbid an input comes first.
pub fn sentences(draft: &Draft<'_>) -> Vec<(Suspicion, usize)> {
    let sentences = draft.reading.sentences.iter().enumerate();
    let mut unread = Vec::from_iter(sentences.filter_map(|(number, _)| Some((suspicion(draft, number)?, number))));
    unread.sort();
    unread
}

fn suspicion(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let sentence = &draft.reading.sentences[number];
    if sentence.has_guessed_power {
        return Some(Suspicion::PastedPower);
    }
    let is_settled = Cue::Theorem.is_in(&sentence.text)
        || (sentence.is_drawn && draft.is_drawn())
        || claims::is_said_in_signs(draft, number)
        || bounds_only_answer(draft, number);
    match sentence.section {
        _ if is_settled => None,
        Section::Input | Section::Limits => on_input(draft, number),
        Section::Story | Section::Output => in_story(draft, number),
        Section::Subtask(_) => None,
    }
}

/// Whether a sentence has nothing but plain words and bounds.
pub fn is_plain(draft: &Draft<'_>, number: usize) -> bool {
    draft.reading.vocabulary.is_harmless(&rest_of(draft, number))
        && claims::uses_every_formula(draft, number, &claims::without_kept_properties(draft, number))
}

/// A sentence's coded text without what was read as a bound or a property.
fn rest_of(draft: &Draft<'_>, number: usize) -> String {
    claims::without_bounds(draft, number, &claims::without_kept_properties(draft, number))
}

fn has_lost_bound(draft: &Draft<'_>, number: usize) -> bool {
    draft.reading.facts_in(number).any(|fact| !claims::is_kept(draft, fact))
}

fn on_input(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let (rest, has_lost_bound) = (rest_of(draft, number), has_lost_bound(draft, number));
    let sentence = &draft.reading.sentences[number];
    let has_given_rule = claims::without_kept_properties(draft, number) != sentence.coded
        || draft.reading.facts_in(number).next().is_some();
    // A promise that gave no rule was not understood, however plain its words are.
    let is_read = !has_lost_bound
        && (is_plain(draft, number) || is_aside(&rest))
        && (has_given_rule || !Cue::Promise.is_in(&sentence.text));
    (!is_read).then(|| match () {
        () if Cue::Promise.is_in(&rest) => Suspicion::Promise,
        () if has_lost_bound => Suspicion::LostBound,
        () if vocabulary::is_loaded(&rest) => Suspicion::LoadedWord,
        () => Suspicion::UnknownWord,
    })
}

/// Whether a sentence only allows something, or only says what the line before it means.
fn is_aside(coded: &str) -> bool {
    let allows = Cue::Allows.is_in(coded);
    let explains = Cue::Explains.is_in(coded);
    (allows || (explains && !vocabulary::is_loaded(coded))) && !regex!("[고며만],? ").is_match(coded)
}

/// The more structure an input has, the more ways a story has to restrict it.
fn in_story(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let (sentence, rest) = (&draft.reading.sentences[number], rest_of(draft, number));
    if Cue::Promise.is_in(&rest) && (sentence.text.contains(text::is_hangul) || on_input(draft, number).is_some()) {
        return Some(Suspicion::Promise);
    }
    // A bound with a name that the input lacks is about the task's own values.
    let is_on_input = |fact: &&Fact| {
        fact.subject
            .iter()
            .chain(fact.limit())
            .flat_map(|formula| &formula.names)
            .all(|symbol| !draft.called(symbol).is_empty())
    };
    let mut facts = draft.reading.facts_in(number).filter(is_on_input);
    if Cue::StatesBound.is_in(&sentence.text)
        && !is_hypothetical(&rest)
        && facts.any(|own| !claims::is_kept(draft, own))
    {
        return Some(Suspicion::LostBound);
    }
    let is_given = Cue::Given.is_in(&rest);
    let is_on_data = sentence.section == Section::Story && (is_given || !is_hypothetical(&rest));
    let is_suspect = Cue::PromiseOnNumbers.is_in(&rest)
        || (is_on_data && has_field_as_topic(draft, number) && on_input(draft, number).is_some())
        || (is_on_data && draft.fields.iter().any(Field::is_listed) && Cue::PromiseOnLists.is_in(&rest))
        || (is_on_data && has_structure(draft) && Cue::PromiseOnStructures.is_in(&rest));
    is_suspect.then_some(Suspicion::Story)
}

/// Whether a sentence of a story is an example, a definition, a rule of play or the task, and so tells nothing of the data.
fn is_hypothetical(coded: &str) -> bool {
    Cue::Hypothetical.is_in(coded)
}

/// As in `N은 완전수이다`.
fn has_field_as_topic(draft: &Draft<'_>, number: usize) -> bool {
    let sentence = &draft.reading.sentences[number];
    let topics = regex!("‹n›(?:[은는]| is| are) ").find_iter(&sentence.coded);
    let names = topics.flat_map(|topic| sentence.formulas_in(topic.as_str()));
    names.flat_map(|name| &name.names).any(|symbol| !draft.called(symbol).is_empty())
}

/// Whether the input is more than amounts. A tree has no structure that its rule does not state.
fn has_structure(draft: &Draft<'_>) -> bool {
    (draft.has_graph() && !draft.has_tree())
        || draft.fields.iter().any(|field| !field.is_whole() || field.is_grid() || field.is_in_query)
}

/// Whether a sentence has one clause, which gave a bound on the answer.
fn bounds_only_answer(draft: &Draft<'_>, number: usize) -> bool {
    let is_from_here = |ground| [Ground::Read(number), Ground::Hinted(number)].contains(&ground);
    let sentence = &draft.reading.sentences[number].text;
    draft.rules.iter().any(|rule| is_from_here(rule.ground) && rule.clauses.iter().any(|own| own.mentions("answer")))
        && Cue::Answer.is_in(sentence)
        && !regex!("[고며],? | and ").is_match(sentence)
}
