//! The sentences that may restrict the input and were not wholly understood.
//!
//! A sentence on the input is unread unless all of it is accounted for. A story can be about anything, so there a sentence is
//! unread only if it looks like a promise.

use super::{claims, mentions};
use crate::cues::Cue;
use crate::doubt::Suspicion;
use crate::draft::{Draft, Ground};
use crate::fields::Field;
use crate::statement::roles::{self, ClauseRole, SentenceClause};
use crate::statement::{Fact, Section};
use crate::structure;

/// The likeliest to forbid an input comes first.
pub fn sentences(draft: &Draft<'_>) -> Vec<(Suspicion, usize)> {
    let sentences = draft.reading.sentences.iter().enumerate();
    let mut unread = Vec::from_iter(sentences.filter_map(|(number, _)| Some((suspicion(draft, number)?, number))));
    unread.sort();
    unread
}

fn suspicion(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let sentence = &draft.reading.sentences[number];
    let is_settled = Cue::Theorem.is_in(&sentence.text)
        || (sentence.is_drawn && draft.is_drawn())
        || bounds_only_answer(draft, number);
    match sentence.section {
        _ if is_settled => None,
        Section::Input | Section::Limits => on_input(draft, number),
        Section::Story | Section::Output => in_story(draft, number),
        Section::Subtask(_) => None,
    }
}

fn on_input(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let has_lost_bound = draft.reading.facts_in(number).any(|fact| !claims::is_kept(draft, fact));
    in_words(draft, number).into_iter().chain(has_lost_bound.then_some(Suspicion::LostBound)).min()
}

/// What is suspect in a sentence, apart from the bounds that it states.
pub fn in_words(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let (sentence, rest) = (&draft.reading.sentences[number], claims::rest_of(draft, number));
    let mut parts = roles::parts(&rest);
    parts.retain(|part| !(Cue::EndsInput.is_in(&part.coded) && structure::has_open_list(&draft.blocks)));
    let is_promise = Cue::Promise.is_in(&rest);
    let has_claim = |part: &SentenceClause| {
        // A promise must end in a rule, however plain its words are.
        let is_open_promise = is_promise && !part.coded.contains(roles::KEPT) && Cue::Verb.is_in(&part.coded);
        part.role == ClauseRole::Claims || is_open_promise || !mentions::are_known(draft, sentence, part)
    };
    let suspicion = if parts.iter().any(SentenceClause::has_loaded_word) {
        Suspicion::LoadedWord
    } else if parts.iter().any(has_claim)
        || !mentions::are_orders_kept(draft, sentence)
        || (is_promise && !rest.contains(roles::KEPT))
    {
        Suspicion::Claim
    } else {
        return None;
    };
    Some(if is_promise { Suspicion::Promise } else { suspicion })
}

/// The more structure an input has, the more ways a story has to restrict it.
fn in_story(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let (sentence, rest) = (&draft.reading.sentences[number], claims::rest_of(draft, number));
    if Cue::Promise.is_in(&rest) && on_input(draft, number).is_some() {
        return Some(Suspicion::Promise);
    }
    // A bound with a name that the input lacks is about the task's own values.
    let is_on_input = |fact: &&Fact| fact.symbols().all(|symbol| !draft.called(symbol).is_empty());
    let mut facts = draft.reading.facts_in(number).filter(is_on_input);
    if Cue::StatesBound.is_in(&sentence.text)
        && !is_hypothetical(&rest)
        && facts.any(|own| !claims::is_kept(draft, own))
    {
        return Some(Suspicion::LostBound);
    }
    // Of `Given a sorted list, find …`, only the start is about the data.
    let given = Cue::Given.pattern().find(&rest).map(|found| found.as_str());
    let (is_on_data, rest) = match given.filter(|_| is_hypothetical(&rest)) {
        Some(given) => (true, given),
        None => (!is_hypothetical(&rest), &*rest),
    };
    let is_on_data = is_on_data && sentence.section == Section::Story;
    let is_suspect = Cue::PromiseOnNumbers.is_in(rest)
        || (sentence.section == Section::Output && Cue::Always.is_in(rest))
        || (is_on_data && given.is_some_and(|given| Cue::Restricts.is_in(given)))
        || (is_on_data && given.is_none() && has_field_as_topic(draft, number) && on_input(draft, number).is_some())
        || (is_on_data && draft.fields.iter().any(Field::is_listed) && Cue::PromiseOnLists.is_in(rest))
        || (is_on_data && has_structure(draft) && Cue::PromiseOnStructures.is_in(rest));
    is_suspect.then_some(Suspicion::Story)
}

/// Whether a sentence of a story is an example, a definition, a rule of play or the task, and so tells nothing of the data.
fn is_hypothetical(coded: &str) -> bool {
    Cue::Hypothetical.is_in(coded)
}

/// As in `N은 완전수이다`.
fn has_field_as_topic(draft: &Draft<'_>, number: usize) -> bool {
    let sentence = &draft.reading.sentences[number];
    let topics = Cue::NameAsTopic.pattern().find_iter(&sentence.coded);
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
        && !Cue::Conjunction.is_in(sentence)
}
