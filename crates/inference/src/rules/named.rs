//! The rules that the statement gives by name, such as `1 ≤ N ≤ 100`.

use judge_format::syntax::{Clause, Expression, Function};
use judge_format::{Integer, Relation};

use crate::cues::Cue;
use crate::draft::{Draft, FieldBound, Ground};
use crate::fields::FieldKind;
use crate::patterns::regex;
use crate::statement::formula::{Formula, Symbol};
use crate::statement::{Fact, Measure, Said, Section};

/// A fact as a rule.
pub enum Phrased {
    Bound(FieldBound),
    Other(Clause),
}

/// Also sets aside the facts that name no field.
pub fn add(draft: &mut Draft<'_>) {
    let reading = draft.reading;
    let (story, others): (Vec<_>, Vec<_>) = reading.facts.iter().partition(|fact| is_in_story(draft, fact));
    for fact in others.into_iter().chain(story) {
        let section = &reading.sentences[fact.position.0].section;
        // Outside a list of limits, `K = 3` is an example.
        let is_example = matches!(&fact.said, Said::Bound(Relation::Equal, other) if other.names.is_empty() || *section != Section::Input)
            && *section != Section::Limits
            && !is_promised(draft, fact);
        if is_example || is_end_of_index(draft, fact) || matches!(section, Section::Subtask(_) | Section::Output) {
            continue;
        }
        let subjects = subjects(draft, fact);
        draft.unnamed.extend((subjects.is_empty() && !is_about_index(fact)).then_some(fact));
        for id in subjects {
            if !is_overruled(draft, fact, id) {
                offer(draft, fact, id, Ground::Read(fact.position.0));
            }
        }
    }
}

/// Whether a story's fact is about something else. It may say `n ≥ 2` of a formula, where the section on the input has a bound
/// of its own. Or it may ask for `the divisors of c between a and b`, where the samples show that c need not lie there.
fn is_overruled(draft: &Draft<'_>, fact: &Fact, id: usize) -> bool {
    let is_settled =
        |side: Relation| fact.bounds_on(side) && draft.bounds(id, side).any(|(_, own)| !is_from_story(draft, own));
    let is_fixed = fact.limit().is_none_or(|limit| limit.value.is_some());
    let is_other_end = |own: &&Fact| own.position == fact.position && own.subject == fact.subject && *own != fact;
    let is_broken = |rule| matches!(rule, Phrased::Bound(bound) if !draft.is_obeyed(&[draft.clause_of(&bound)]));
    let other_ends = draft.reading.facts.iter().filter(is_other_end);
    is_in_story(draft, fact)
        && match is_fixed {
            true => [Relation::AtLeast, Relation::AtMost].into_iter().any(is_settled),
            false => other_ends.flat_map(|own| phrased(draft, own, id)).any(is_broken),
        }
}

pub fn is_in_story(draft: &Draft<'_>, fact: &Fact) -> bool {
    is_from_story(draft, Ground::Read(fact.position.0))
}

fn is_from_story(draft: &Draft<'_>, ground: Ground) -> bool {
    matches!(ground, Ground::Read(sentence) if draft.reading.sentences[sentence].section == Section::Story)
}

fn is_promised(draft: &Draft<'_>, fact: &Fact) -> bool {
    Cue::Always.is_in(&draft.reading.sentences[fact.position.0].text)
}

/// Whether a fact bounds an index, as `1 ≤ i ≤ N` does after a bound on `A_i`.
pub fn is_about_index(fact: &Fact) -> bool {
    fact.subject
        .as_ref()
        .is_some_and(|subject| subject.names.iter().any(|symbol| regex!("^[ijk]$").is_match(&symbol.name)))
}

/// `1 ≤ i ≤ N` also gives the fact `N ≥ i`, which is no bound on N.
pub fn is_end_of_index(draft: &Draft<'_>, fact: &Fact) -> bool {
    let is_index = |symbol: &Symbol| regex!("^[ij]$").is_match(&symbol.name) && draft.called(symbol).is_empty();
    let is_single = fact.subject.iter().flat_map(|subject| &subject.names).all(|symbol| !symbol.is_indexed);
    is_single && matches!(&fact.said, Said::Bound(_, bound) if bound.symbol().is_some_and(is_index))
}

/// The fields that a fact is about.
pub fn subjects(draft: &Draft<'_>, fact: &Fact) -> Vec<usize> {
    let Some(symbol) = fact.subject.as_ref().and_then(|subject| subject.names.first()) else { return Vec::new() };
    let mut ids = draft.called(symbol);
    if ids.is_empty() {
        ids.extend(factors(draft, symbol).map(|[first, _]| first));
    }
    // Two lines may use the same names, each with bounds of its own.
    let is_described_here = |id: &usize| draft.fields[*id].label.passage.contains(&fact.position);
    if ids.iter().any(is_described_here) {
        ids.retain(|id| is_described_here(id) || draft.fields[*id].is_in_query);
    }
    ids
}

/// `NM` as `N` and `M`.
fn factors(draft: &Draft<'_>, symbol: &Symbol) -> Option<[usize; 2]> {
    let named = |name: &str| draft.fields.iter().position(|field| field.name == name);
    symbol.name.split_at_checked(1).and_then(|(first, second)| Some([named(first)?, named(second)?]))
}

/// Adds what a fact says of a field, and returns whether the samples obey it.
pub fn offer(draft: &mut Draft<'_>, fact: &Fact, id: usize, ground: Ground) -> bool {
    let is_kept = offer_rules(draft, fact, id, ground);
    draft.kept_facts.extend(is_kept.then(|| fact.clone()));
    is_kept
}

fn offer_rules(draft: &mut Draft<'_>, fact: &Fact, id: usize, ground: Ground) -> bool {
    if let Said::Bound(relation, bound) = &fact.said
        && bound.symbol().is_some_and(|symbol| symbol.name == "i" && draft.called(symbol).is_empty())
    {
        // The statement may count the list from 2, as with the parents of all but the root.
        let place = draft.fields[id].index();
        return [place.clone(), place + 1].into_iter().any(|limit| draft.offer_bound(id, *relation, limit, ground));
    }
    let rules = phrased(draft, fact, id);
    let is_phrased = !rules.is_empty();
    let offer_one = |rule| match rule {
        Phrased::Bound(FieldBound { field, relation, limit }) => draft.offer_bound(field, relation, limit, ground),
        Phrased::Other(clause) => draft.offer(clause, ground),
    };
    is_phrased && rules.into_iter().all(offer_one)
}

/// A fact as rules on a field. There are none if it has a name without a meaning.
pub fn phrased(draft: &Draft<'_>, fact: &Fact, id: usize) -> Vec<Phrased> {
    let field = &draft.fields[id];
    if fact.symbols().any(|symbol| symbol.shift != 0) {
        return Vec::from_iter(between_neighbours(draft, fact).map(Phrased::Other));
    }
    let (relation, bound) = match &fact.said {
        Said::OneOf(values) if field.is_whole() && fact.measure == Measure::Value => {
            let values = values.iter().filter_map(|value| written(draft, value, id));
            return vec![Phrased::Other(Clause::is_in(&field.name, values.collect()))];
        }
        Said::Bound(relation, bound) if field.has_bounds() => (*relation, bound),
        _ => return Vec::new(),
    };
    let bound_on = |field, relation, limit| Phrased::Bound(FieldBound { field, relation, limit });
    if field.kind == FieldKind::Digits && fact.measure != Measure::Length {
        let digits = bound.digits_of_huge().or(bound.value.and_then(Integer::checked_ilog10).map(Integer::from));
        let digits = digits.filter(|_| !relation.bounds_on(Relation::AtLeast));
        return Vec::from_iter(digits.map(|digits| bound_on(id, Relation::AtMost, digits.into())));
    }
    // `N / 10 ≤ x` rules out 0, which it would not if the division rounded down.
    let is_lower_end = relation == Relation::AtLeast && bound.expression.bracket.is_none();
    let rounded = is_lower_end.then(|| bound.clone().rounded_up()).flatten();
    let Some(limit) = written(draft, rounded.as_ref().unwrap_or(bound), id) else { return Vec::new() };
    let compound = fact.subject.as_ref().filter(|subject| {
        subject.symbol().is_none_or(|symbol| draft.called(symbol).is_empty() && factors(draft, symbol).is_some())
    });
    let Some(subject) = compound.map_or(Some(field.measured()), |subject| written(draft, subject, id)) else {
        return Vec::new();
    };
    let later = (id + 1..draft.fields.len()).find(|&other| draft.fields[other].measured() == limit);
    let is_named = !subjects(draft, fact).is_empty();
    match fact.measure {
        _ if subject == limit || (later.is_some() && !is_named) => Vec::new(),
        // The same comparison is a fact about its other side too.
        _ if compound.is_some()
            && bound.symbol().is_some_and(|symbol| !draft.called(symbol).is_empty())
            && fact.measure == Measure::Value =>
        {
            Vec::new()
        }
        Measure::Sum => vec![Phrased::Other(Function::Sum.of([subject]).compared(relation, limit))],
        _ if compound.is_some() => vec![Phrased::Other(subject.compared(relation, limit))],
        // `A의 길이` is the count of the list A.
        Measure::Length | Measure::Count if field.is_whole() && field.is_listed() && !field.is_count && is_named => {
            let count = field.list().and_then(|count| count.fields().pop());
            Vec::from_iter(count.map(|count| bound_on(count, relation, limit)))
        }
        Measure::Absolute if field.is_whole() || field.kind == FieldKind::Decimal => match relation {
            Relation::Less | Relation::AtMost if bound.names.is_empty() => {
                vec![bound_on(id, relation, limit.clone()), bound_on(id, relation.reversed(), -limit)]
            }
            _ => vec![Phrased::Other(subject.abs().compared(relation, limit))],
        },
        // A comparison of two fields is a bound on the later one.
        _ => match later {
            Some(later) => vec![bound_on(later, relation.reversed(), subject)],
            None => vec![bound_on(id, relation, limit)],
        },
    }
}

/// `r_i < l_(i+1)` as `previous(r) < l`. It is a fact about each side, and both give the same rule.
fn between_neighbours(draft: &Draft<'_>, fact: &Fact) -> Option<Clause> {
    let (Some(subject), Said::Bound(relation, limit)) = (&fact.subject, &fact.said) else { return None };
    let last = fact.symbols().filter(|symbol| symbol.is_indexed).map(|symbol| symbol.shift).max()?;
    let meaning = |symbol: &Symbol| {
        let value = draft.fields[*draft.called(symbol).first()?].value();
        match last - symbol.shift {
            1 if symbol.is_indexed => Some(Function::Previous.of([value])),
            back => (back == 0 || !symbol.is_indexed).then_some(value),
        }
    };
    let [left, right] = [subject.written(meaning)?, limit.written(meaning)?];
    let is_turned = left.to_string() > right.to_string();
    Some(if is_turned { right.compared(relation.reversed(), left) } else { left.compared(*relation, right) })
}

/// A formula in the fields' names. Of several fields with one name, that nearest to `near` is meant.
fn written(draft: &Draft<'_>, formula: &Formula, near: usize) -> Option<Expression> {
    let meaning = |symbol: &Symbol| {
        let distance = |id: &usize| {
            (
                draft.fields[*id].row != draft.fields[near].row,
                draft.fields[*id].is_listed(),
                *id > near,
                near.abs_diff(*id),
            )
        };
        let product = || factors(draft, symbol).map(|[a, b]| draft.fields[a].value() * draft.fields[b].value());
        // A statement may use N for a count that it has brought in without a name.
        let is_nameless_count = |id: &usize| {
            draft.fields[*id].is_count && draft.fields[*id].label.name.is_none() && !draft.fields[*id].counts_cases
        };
        let implied = || (0..near).find(is_nameless_count).filter(|_| symbol.name.eq_ignore_ascii_case("n"));
        draft
            .called(symbol)
            .into_iter()
            .min_by_key(distance)
            .or_else(implied)
            .map(|id| draft.fields[id].measured())
            .or_else(product)
            .or_else(|| (symbol.name == "i" && draft.fields[near].is_listed()).then(|| draft.fields[near].index()))
    };
    formula.written(meaning)
}
