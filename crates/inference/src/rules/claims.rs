//! What a sentence claims of the input, and whether each claim became a rule.

use judge_format::syntax::{Clause, Infix, Property, Term};
use judge_format::{GraphKind, Relation, Span};

use super::named;
use crate::cues::Cue;
use crate::draft::{Draft, Ground, Proposal};
use crate::fields::Field;
use crate::patterns::regex;
use crate::promises::PROMISES;
use crate::statement::formula::Formula;
use crate::statement::roles::KEPT;
use crate::statement::{Fact, Measure, Said, Section};
use crate::structure::Count;

/// A sentence's coded text, with a mark in place of the words that have become rules.
pub fn rest_of(draft: &Draft<'_>, number: usize) -> String {
    let facts = Vec::from_iter(draft.reading.facts_in(number));
    let marked = draft.reading.sentences[number].coded.char_indices().map(|(at, character)| {
        let is_in_fact = facts.iter().any(|fact| (fact.position.1..fact.end).contains(&at));
        if is_in_fact { KEPT.into() } else { character.to_string() }
    });
    let kept = kept_words(draft, number).into_iter().filter(|&(_, times)| times > 0);
    let rest = kept
        .fold(String::from_iter(marked), |text, (words, times)| words.pattern().replacen(&text, times, KEPT).into());
    regex!(KEPT, "+").replace_all(&rest, KEPT).into()
}

/// The words for each kind of rule, and how often a sentence may have them without claiming more than the rules say.
fn kept_words(draft: &Draft<'_>, number: usize) -> Vec<(Cue, usize)> {
    let given = || draft.rules.iter().filter(|rule| rule.ground.sentence() == Some(number));
    let count =
        |is_kind: fn(&Clause) -> bool| given().flat_map(|rule| &rule.clauses).filter(|own| is_kind(own)).count();
    let any = |is_so: bool| if is_so { usize::MAX } else { 0 };
    let has = |is_kind: fn(&Property) -> bool| draft.main_clauses().flat_map(Clause::properties).any(is_kind);
    let is_simple = draft.has_tree() || has(|own| matches!(own, Property::Graph(GraphKind::Simple | GraphKind::Ring)));
    let is_connected = draft.has_tree() || has(|own| matches!(own, Property::Graph(GraphKind::Connected)));
    let has_rule_from = |name: &str| given().any(|rule: &Proposal| rule.proposer == name);
    let promised = PROMISES.iter().filter(|own| has_rule_from(own.name)).filter_map(|own| own.words);
    let mut all = Vec::from_iter(promised.map(|words| (words, 1)));
    all.extend([
        (Cue::SaysSimple, any(is_simple)),
        (Cue::SaysDistinct, count(says_different).max(any(is_restated(draft, number, says_different)))),
        (Cue::SaysPermutation, any((0..draft.fields.len()).any(|id| is_permutation(draft, id)))),
        (Cue::SaysSorted, count(says_sorted).max(any(is_restated(draft, number, says_sorted)))),
        (Cue::MultipleOf, count(has_remainder)),
        (
            Cue::SameLength,
            any(given().filter_map(|rule| rule.bound.as_ref()).any(|own| own.relation == Relation::Equal)),
        ),
        (Cue::SaysCorners, any(count(has_element) == 2)),
        (Cue::SaysKinds, any(draft.fields.iter().any(|field| field.is_in_query))),
        (Cue::SaysRange, any((1..draft.fields.len()).any(|id| draft.is_bounded_by(id, Relation::AtLeast, id - 1)))),
        (Cue::SaysTree, any(draft.has_tree() || draft.has_parents())),
        (Cue::SaysConnected, any(is_connected)),
        (Cue::SaysGraph, any(draft.has_graph())),
        (Cue::SaysAlphabet, any(draft.fields.iter().any(|field| !field.is_whole()))),
        (Cue::SaysSum, any(draft.kept_facts.iter().any(|own| own.position.0 == number && own.measure == Measure::Sum))),
    ]);
    all
}

/// Whether the rules say all that a fact does.
pub fn is_kept(draft: &Draft<'_>, fact: &Fact) -> bool {
    // `A < B` is a fact about each side, and one rule serves for both.
    let is_mirrored = |kept: &Fact| {
        kept.position == fact.position && kept.subject.as_ref() == fact.limit() && kept.limit() == fact.subject.as_ref()
    };
    // A format cannot relate a value to just any other of its list.
    let sources = String::from_iter(fact.subject.iter().chain(fact.limit()).map(|own| own.source.as_str()));
    if regex!(r"_\(?i.*_\(?j|_\(?j.*_\(?i").is_match(&sources) {
        return is_said_in_signs(draft, fact);
    }
    let is_on_answer = fact.subject.is_none() && draft.reading.sentences[fact.position.0].section == Section::Output;
    draft.kept_facts.iter().any(|kept| kept == fact || is_mirrored(kept))
        || is_on_subscript(draft, fact)
        || is_numbering(draft, fact)
        || (!is_on_answer && is_implied(draft, fact))
}

/// Whether it is `a_i ≠ a_j`, and has given that rule.
fn is_said_in_signs(draft: &Draft<'_>, fact: &Fact) -> bool {
    let is_distinct = |&id: &usize| draft.has_rule(&Clause::is(&draft.fields[id].name, Property::Distinct));
    let ids = Vec::from_iter(fact.symbols().flat_map(|symbol| draft.called(symbol)));
    matches!((&fact.said, &ids[..]), (Said::Bound(Relation::Unequal, _), [a, b]) if a == b && is_distinct(a))
}

/// `1 ≤ i ≤ N` only says that a bound is meant for a whole list.
fn is_on_subscript(draft: &Draft<'_>, fact: &Fact) -> bool {
    let is_subscript =
        |formula: &Formula| ["i", "j"].contains(&&*formula.source) && draft.called(&formula.names[0]).is_empty();
    fact.subject.as_ref().is_some_and(is_subscript) || named::is_end_of_index(draft, fact)
}

/// `1번부터 N번까지 차례로` says how things are numbered.
fn is_numbering(draft: &Draft<'_>, fact: &Fact) -> bool {
    let sentence = &draft.reading.sentences[fact.position.0];
    let (before, range) = sentence.coded.split_at(fact.position.1);
    let is_from_one = sentence.formulas_in(range).first().is_some_and(|first| first.source.contains('1'));
    is_from_one && (Cue::RangeOfNumbers.is_in(range) || Cue::Numbered.is_in(before))
}

/// Whether every value that a fact may be about obeys it anyway.
fn is_implied(draft: &Draft<'_>, fact: &Fact) -> bool {
    let Said::Bound(relation, bound) = &fact.said else { return false };
    let is_simple = fact.measure != Measure::Sum && fact.subject.as_ref().is_none_or(|own| own.symbol().is_some());
    let Some(limit) = bound.value.filter(|_| is_simple && *relation != Relation::Unequal) else { return false };
    let all = || 0..draft.fields.len();
    // In `a natural number of at most 9`, both facts are about the same values.
    let is_from_here = |ground: Ground| ground.sentence() == Some(fact.position.0);
    let bounded_here = all().filter(|&id| draft.bounds(id, Relation::AtMost).any(|(_, own)| is_from_here(own)));
    let on_line = all().filter(|&id| draft.fields[id].label.passage.contains(&fact.position)).collect();
    let groups = [named::subjects(draft, fact), bounded_here.collect(), on_line, all().collect()];
    let ranges = draft.ranges_with(&[]);
    groups.into_iter().find(|ids| !ids.is_empty()).into_iter().flatten().all(|id| {
        let (Span { least, most }, field) = (ranges[id], &draft.fields[id]);
        let is_measured = match fact.measure {
            Measure::Value => field.is_whole(),
            Measure::Absolute => field.is_whole() && least >= -most,
            _ => field.is_count || (field.has_bounds() && !field.is_whole()),
        };
        is_measured && relation.holds(least, limit) && relation.holds(most, limit)
    })
}

/// Whether each list that a sentence may be about has a kind of rule already, from another sentence.
fn is_restated(draft: &Draft<'_>, number: usize, is_kind: fn(&Clause) -> bool) -> bool {
    let sentence = &draft.reading.sentences[number];
    let named = Vec::from_iter(sentence.symbols().flat_map(|symbol| draft.called(symbol)));
    let lists =
        |ids: Vec<usize>| Vec::from_iter(ids.into_iter().map(|id| &draft.fields[id]).filter(|own| own.is_listed()));
    let has_it = |list: &&Field<'_>| draft.main_clauses().any(|own| is_kind(own) && own.mentions(&list.name));
    let meant = [lists(named), lists((0..draft.fields.len()).collect())].into_iter().find(|all| !all.is_empty());
    meant.is_some_and(|all| all.iter().all(has_it)) && !Cue::Derived.is_in(&sentence.text)
}

/// Whether a list has different values, none of which exceeds its length.
fn is_permutation(draft: &Draft<'_>, id: usize) -> bool {
    let (field, mut counts) = (&draft.fields[id], draft.fields[id].list().into_iter().flat_map(Count::fields));
    let is_within = |count: usize| {
        draft
            .bounds(id, Relation::AtMost)
            .any(|(limit, _)| [draft.fields[count].value(), draft.fields[count].value() - 1].contains(limit))
    };
    draft.has_rule(&Clause::is(&field.name, Property::Distinct)) && counts.any(is_within)
}

pub fn says_different(clause: &Clause) -> bool {
    use Property::{Decreasing, Distinct, Graph, Increasing};
    let is_unequal = matches!(clause, Clause::Chain(_, links) if links[0].0.value == Relation::Unequal);
    is_unequal
        || clause.properties().any(|own| matches!(own, Distinct | Increasing | Decreasing | Graph(GraphKind::Simple)))
}

/// Whether some rule puts a list in order.
pub fn has_order(draft: &Draft<'_>, id: usize) -> bool {
    draft.main_clauses().any(|own| says_sorted(own) && own.mentions(&draft.fields[id].name))
}

fn says_sorted(clause: &Clause) -> bool {
    use Property::{Decreasing, Increasing, Nondecreasing, Nonincreasing};
    clause.properties().any(|own| matches!(own, Increasing | Nondecreasing | Decreasing | Nonincreasing))
}

fn has_element(clause: &Clause) -> bool {
    clause.expressions().iter().any(|part| matches!(&part.term.value, Term::Name(_, indexes) if !indexes.is_empty()))
}

fn has_remainder(clause: &Clause) -> bool {
    clause.expressions().iter().any(|part| matches!(part.term.value, Term::Binary(Infix::Remainder, _)))
}
