//! What a sentence claims of the input, and whether each claim became a rule.

use judge_format::syntax::{Clause, Function, Infix, Property, Term};
use judge_format::{GraphKind, Relation, Span};
use regex::Captures;

use super::named;
use crate::cues::Cue;
use crate::draft::{Draft, Ground, Proposal};
use crate::fields::{Field, FieldKind};
use crate::patterns::regex;
use crate::statement::formula::{Formula, are_alike};
use crate::statement::{Fact, Measure, Said, Sentence, vocabulary};
use crate::structure::{self, Count};

/// Whether the rules say all that a fact does.
pub fn is_kept(draft: &Draft<'_>, fact: &Fact) -> bool {
    // `A < B` is a fact about each side, and one rule serves for both.
    let is_mirrored = |kept: &Fact| {
        kept.position == fact.position && kept.subject.as_ref() == fact.limit() && kept.limit() == fact.subject.as_ref()
    };
    draft.kept_facts.iter().any(|kept| kept == fact || is_mirrored(kept))
        || is_on_subscript(draft, fact)
        || is_numbering(draft, fact)
        || is_implied(draft, fact)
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
    let korean = regex!("^‹f›[번일]? ?부터 ‹f›(?:번까지|일?까지의? (?:번호|순서대로|차례))");
    is_from_one
        && (korean.is_match(range) || regex!("(?:numbered|indexed|labell?ed)(?: [a-z]+){0,6} $").is_match(before))
}

/// Whether every number that a fact may be about obeys it anyway.
fn is_implied(draft: &Draft<'_>, fact: &Fact) -> bool {
    let Said::Bound(relation, bound) = &fact.said else { return false };
    let is_simple = fact.measure == Measure::Value && fact.subject.as_ref().is_none_or(|own| own.symbol().is_some());
    let Some(limit) = bound.value.filter(|_| is_simple && *relation != Relation::Unequal) else { return false };
    let all = || 0..draft.fields.len();
    let on_line = all().filter(|&id| draft.fields[id].label.passage.contains(&fact.position)).collect();
    let meant = [named::subjects(draft, fact), on_line, all().collect()].into_iter().find(|ids| !ids.is_empty());
    let ranges = draft.ranges_with(&[]);
    meant.into_iter().flatten().all(|id| {
        let Span { least, most } = ranges[id];
        draft.fields[id].is_whole() && relation.holds(least, limit) && relation.holds(most, limit)
    })
}

/// A sentence's coded text without the words for the properties that it gave as rules.
pub fn without_kept_properties(draft: &Draft<'_>, number: usize) -> String {
    let has = |is_kind| has_given(draft, number, is_kind);
    let has_anywhere = |is_kind: fn(&Property) -> bool| draft.main_clauses().flat_map(Clause::properties).any(is_kind);
    let claims: [(Cue, bool); 12] = [
        (Cue::SaysDistinct, has(says_different) || is_restated(draft, number)),
        (Cue::SaysSorted, has(says_sorted)),
        (Cue::SaysRemainder, has(has_remainder)),
        (Cue::SaysCharacter, draft.fields.iter().any(|field| !field.is_whole())),
        (Cue::SaysPrime, has(|own| own.properties().any(|own| *own == Property::Prime))),
        (Cue::SaysCoprime, has(has_gcd)),
        (Cue::SaysTree, draft.has_tree() || draft.has_parents()),
        (Cue::SaysSimple, draft.has_tree() || has_anywhere(|own| *own == Property::Graph(GraphKind::Simple))),
        (Cue::SaysConnected, draft.has_tree() || has_anywhere(|own| *own == Property::Graph(GraphKind::Connected))),
        (Cue::SaysGraph, draft.has_graph()),
        (Cue::SaysLetterCase, has_anywhere(|own| matches!(own, Property::Text(_)))),
        (Cue::SaysSum, draft.kept_facts.iter().any(|fact| fact.position.0 == number && fact.measure == Measure::Sum)),
    ];
    let kept = claims.into_iter().filter(|(_, is_kept)| *is_kept);
    kept.fold(draft.reading.sentences[number].coded.clone(), |text, (words, _)| {
        words.pattern().replace_all(&text, " ").into()
    })
}

fn has_given(draft: &Draft<'_>, number: usize, is_kind: fn(&Clause) -> bool) -> bool {
    let is_from_here = |rule: &&Proposal| rule.ground == Ground::Hinted(number);
    draft.rules.iter().filter(is_from_here).flat_map(|rule| &rule.clauses).any(is_kind)
}

/// Whether a sentence is only `a_i ≠ a_j` or `a_i < a_(i+1)`, and has given that rule.
pub fn is_said_in_signs(draft: &Draft<'_>, number: usize) -> bool {
    let text = &draft.reading.sentences[number].text;
    (Cue::DistinctInSigns.is_in(text) && has_given(draft, number, says_different))
        || (Cue::SortedInSigns.is_in(text) && has_given(draft, number, says_sorted))
}

/// Whether a sentence calls a list a permutation or distinct, and another sentence has given that rule already.
fn is_restated(draft: &Draft<'_>, number: usize) -> bool {
    let lists = Vec::from_iter(draft.fields.iter().filter(|field| field.is_listed()));
    let named = Vec::from_iter(draft.reading.sentences[number].symbols().flat_map(|symbol| draft.called(symbol)));
    let mut meant = lists
        .iter()
        .filter(|list| lists.len() == 1 || named.iter().any(|&id| draft.fields[id].name == list.name))
        .peekable();
    meant.peek().is_some() && meant.all(|list| draft.has_rule(&Clause::is(&list.name, Property::Distinct)))
}

fn says_different(clause: &Clause) -> bool {
    let is_unequal = matches!(clause, Clause::Chain(_, links) if links[0].0.value == Relation::Unequal);
    is_unequal || clause.properties().any(|own| matches!(own, Property::Distinct | Property::Graph(GraphKind::Simple)))
}

fn says_sorted(clause: &Clause) -> bool {
    use Property::{Decreasing, Increasing, Nondecreasing, Nonincreasing};
    clause.properties().any(|own| matches!(own, Increasing | Nondecreasing | Decreasing | Nonincreasing))
}

fn has_remainder(clause: &Clause) -> bool {
    clause.expressions().iter().any(|part| matches!(part.term.value, Term::Binary(Infix::Remainder, _)))
}

fn has_gcd(clause: &Clause) -> bool {
    clause.expressions().iter().any(|part| matches!(part.term.value, Term::Call(Function::Gcd, _)))
}

/// A coded text without the words of the bounds that were found in it.
pub fn without_bounds(draft: &Draft<'_>, number: usize, coded: &str) -> String {
    let (sentence, facts) = (&draft.reading.sentences[number], Vec::from_iter(draft.reading.facts_in(number)));
    let words = regex!(
        "‹f› ?(?:개|자리|자|글자|명|원)? ?(?:보다는? ?(?:[작크]거나 ?같|같거나 ?[작크]|[작크]지 않|[작크큰])(?:[은는다고]|으?며|습니다)?|",
        "이하|이상|미만|[을를은는]? ?(?:넘지|초과하지) ?않(?:는다|[는고]|으며|습니다)|[이가] 아(?:닌|니[다고며]))|",
        "(?:최[대소]|또는) ?‹f›|‹f› ?또는|‹f› ?~ ?‹f›|",
        "(?i:between ‹f› and|from ‹f› to|at (?:most|least)|up to|(?:do(?:es)? ?|will )?(?:not|n['’]t|never) exceed(?:ing|s)?|",
        "(?:not? (?:be )?)?(?:more|less|greater|larger|smaller|longer) than(?: or equal to)?|or) ‹f›"
    );
    let rest = words.replace_all(coded, |found: &Captures<'_>| {
        let is_found = |formula: &&Formula| facts.iter().any(|fact| fact.has(formula));
        if sentence.formulas_in(&found[0]).iter().all(is_found) { " ".into() } else { found[0].to_owned() }
    });
    Cue::SaysSign.pattern().replace_all(&rest, " ").into()
}

/// Whether each comparison that is left of a sentence gave a fact, and each number is in one or is part of the layout.
pub fn uses_every_formula(draft: &Draft<'_>, number: usize, coded: &str) -> bool {
    let (sentence, facts) = (&draft.reading.sentences[number], Vec::from_iter(draft.reading.facts_in(number)));
    let is_stated = |formulas: &[&Formula]| facts.iter().any(|fact| formulas.iter().all(|formula| fact.has(formula)));
    let mut signs = regex!("[≤<≥>≠=]").find_iter(coded);
    let are_signs_read = signs.all(|sign| {
        let left = coded[..sign.start()].trim_end().chars().next_back();
        let right = coded[sign.end()..].trim_start().chars().next();
        is_stated(&sentence.formulas_in(&String::from_iter(left.into_iter().chain(right))))
    });
    // A description may have any numbers, as in `the number of cycles of length 3`.
    let mut codes = regex!("‹f›").find_iter(vocabulary::parted(coded).0);
    are_signs_read
        && codes.all(|code| {
            sentence.formulas_in(code.as_str()).into_iter().all(|formula| {
                // A format cannot relate a value to its neighbour, or to another of its list.
                !regex!(r"[_(\[][ij] ?[-+]|_i.*_j").is_match(&formula.source)
                    && (!formula.source.contains("creasing") || is_sorted(draft, formula))
                    && (is_stated(&[formula])
                        || is_character(draft, formula)
                        || is_layout(draft, sentence, formula, &coded[code.end()..]))
            })
        })
}

fn is_sorted(draft: &Draft<'_>, list: &Formula) -> bool {
    let mut ids = list.names.iter().flat_map(|symbol| draft.called(symbol));
    ids.any(|id| draft.main_clauses().any(|own| says_sorted(own) && own.mentions(&draft.fields[id].name)))
}

/// Whether it is a digit that a text may have.
fn is_character(draft: &Draft<'_>, formula: &Formula) -> bool {
    let has_it =
        |field: &Field<'_>| !field.is_whole() && field.tokens.iter().any(|token| token.contains(&formula.source));
    formula.source.len() == 1 && draft.fields.iter().any(has_it)
}

/// Whether a formula names a value, numbers a line, ends a list, or counts what the layout counts.
fn is_layout(draft: &Draft<'_>, sentence: &Sentence, formula: &Formula, after: &str) -> bool {
    let rows = structure::rows(&draft.blocks);
    let mut counts = rows
        .iter()
        .flat_map(|placed| placed.row.array.iter().map(|(count, _)| count).chain(placed.repeat).chain(placed.cases));
    let is_ordinal = regex!(r"^ ?(?:번|째|행|줄 ?(?:까지|부터)|-?(?:th|st|nd|rd)\b)").is_match(after);
    let is_count = regex!("^ ?(?:개|줄|명)|^ (?:[a-z-]+ ){0,2}(?:lines|rows|integers|numbers)").is_match(after)
        && !after.starts_with(" are ");
    if is_ordinal || (is_count && formula.names.is_empty()) {
        return true;
    }
    if is_count {
        let mut expression = formula.expression.clone();
        expression.bracket = None;
        let widths = draft.fields.iter().enumerate().filter_map(|(id, field)| match &field.kind {
            FieldKind::Cells(width) => Some(width.clone()),
            _ => draft.bounds(id, Relation::AtMost).next().filter(|_| !field.is_whole()).map(|(own, _)| own.clone()),
        });
        let names = draft.names();
        return counts.filter_map(|count| count.written(&names)).chain(widths).any(|own| are_alike(&own, &expression));
    }
    let ends_list =
        |count: &Count| matches!(count, Count::Until(line) if line.split(' ').any(|own| own == formula.source));
    formula.symbol().is_some() || (Cue::End.is_in(&sentence.text) && counts.any(ends_list))
}
