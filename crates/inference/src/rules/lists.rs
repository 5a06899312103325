//! What the values of a list have to do with each other: order, difference and divisibility.

use judge_format::Integer;
use judge_format::Relation::{AtMost, Equal};
use judge_format::syntax::Property::{Decreasing, Distinct, Increasing, Nondecreasing, Nonincreasing};
use judge_format::syntax::{Clause, Expression};

use super::{claims, named};
use crate::cues::Cue;
use crate::cues::words::first_group;
use crate::draft::{CONVINCING, Draft, Ground, RULING, WHOLE_STATEMENT};
use crate::fields::{Field, FieldKind};
use crate::patterns::regex;
use crate::statement::{Said, stems};
use crate::structure::{self, Count, SAME};

/// Where random values would have so many equal pairs, one time in twenty they have none.
const UNLIKELY_DUPLICATES: f64 = 3.0;

/// Whether a field is a list of values that no graph or query gives a meaning to.
pub fn is_plain(draft: &Draft<'_>, id: usize) -> bool {
    let field = &draft.fields[id];
    let is_in_graph = draft.main_clauses().any(|own| matches!(own, Clause::TupleIs(..)) && own.mentions(&field.name));
    field.is_listed() && !field.is_count && field.has_bounds() && !field.is_in_query && !is_in_graph
}

/// Whether each value of a field is from another test case. A story is about one of them.
fn lists_cases(draft: &Draft<'_>, id: usize) -> bool {
    let field = &draft.fields[id];
    field.array.is_none()
        && field.repeat == Some(Count::Of(0, SAME))
        && draft.fields[0].is_alone
        && draft.counts_tests(0)
}

fn difference_cue(draft: &Draft<'_>, id: usize) -> Option<usize> {
    let in_story = || draft.cue(WHOLE_STATEMENT, Cue::DistinctInStory).filter(|_| !lists_cases(draft, id));
    let is_denied = |&number: &usize| {
        [Cue::NotNecessarily, Cue::Derived].iter().any(|cue| cue.is_in(&draft.reading.sentences[number].text))
    };
    draft.cue_on(id, Cue::Distinct).or_else(in_story).filter(|number| !is_denied(number))
}

pub fn add_order(draft: &mut Draft<'_>, id: usize) {
    let Field { name, tokens, label, .. } = &draft.fields[id];
    let is_convincing = label.passage.is_empty() && tokens.len() > CONVINCING / 2;
    let cue = draft.cue_on(id, Cue::Sorted);
    if (cue.is_some() || is_convincing) && draft.fields[id].sample_values().len() > 1 && !draft.fields[id].is_grid() {
        let is_loose = draft.cue_on(id, Cue::LooselySorted).is_some();
        let is_strict =
            !is_loose && cue.is_some_and(|cue| Cue::StrictlySorted.is_in(&draft.reading.sentences[cue].text));
        let mut orders = Vec::new();
        for (strict, loose) in [(Increasing, Nondecreasing), (Decreasing, Nonincreasing)] {
            orders.extend(
                Some(Clause::is(name, strict)).filter(|rule| is_strict || (!is_loose && keeps_sizes(draft, rule))),
            );
            orders.extend((!is_strict).then(|| Clause::is(name, loose)));
        }
        draft.offer_first(orders, Ground::of_guess(cue));
    }
}

pub fn add_difference(draft: &mut Draft<'_>, id: usize) {
    let (field, cue) = (draft.fields[id].clone(), difference_cue(draft, id));
    let (name, ground) = (&field.name, Ground::of_guess(cue));
    if [Increasing, Decreasing].into_iter().any(|order| draft.has_rule(&Clause::is(name, order))) {
        draft.understood.extend(cue);
        return;
    }
    let is_index = draft.bounds(id, AtMost).any(|(bound, ground)| bound.has_names() || ground == Ground::Unstated);
    let is_name = field.kind == FieldKind::Text && Cue::Name.is_in(&draft.words(id));
    // A line that counts its own indexes lists the members of a set.
    let is_set = field.array.iter().flat_map(Count::fields).any(|count| draft.fields[count].row == field.row);
    let is_ranking =
        is_index && (is_set || (field.is_alone && field.tokens.len() > CONVINCING / 2) || draft.is_ranking(id));
    let is_suggested = cue.is_some() || is_name || is_ranking || is_place(draft, id);
    let distinct = Clause::is(name, Distinct);
    let members = Vec::from_iter(
        draft
            .fields
            .iter()
            .filter(|other| other.row == field.row && other.list() == field.list() && other.has_bounds())
            .map(|other| other.name.clone()),
    );
    let is_meant = field.is_alone
        || is_name
        || is_ranking
        || is_place(draft, id)
        || cue.is_some_and(|cue| is_singled_out(draft, id, cue))
        || (field.tokens.len() > 2
            && (members.first() == Some(name) || draft.cue_beside(id, Cue::AllDifferent).is_some()));
    // Many values in a small range are distinct only if the statement says so.
    if (is_suggested && is_meant && keeps_sizes(draft, &distinct)) || (cue.is_some() && field.is_alone) {
        draft.offer(distinct, ground);
    }
    let is_implied = members.iter().take(2).any(|member| draft.has_rule(&Clause::is(member, Distinct)));
    if cue.is_some() && members.len() > 1 && members.last() == Some(name) && !is_implied {
        let members = Vec::from_iter(members.iter().map(String::as_str));
        let counts = if lists_cases(draft, id) { members.len() } else { 2 }..=members.len();
        draft.offer_first(counts.map(|count| Clause::tuple_is(&members[..count], Distinct)), ground);
    }
}

/// A story may imply that no card or cell comes twice. The samples show it, if by chance they would have had several duplicates.
pub fn add_unlikely_difference(draft: &mut Draft<'_>, id: usize) {
    let (field, line) = (&draft.fields[id], draft.line(id));
    let choices = |&id: &usize| match draft.fields[id].kind {
        FieldKind::Whole => draft.range(id).width() as f64,
        FieldKind::Word => draft.fields[id].sample_values().len() as f64,
        _ => f64::INFINITY,
    };
    let (values, samples) = (field.tokens.len() as f64, draft.page.inputs.len() as f64);
    let duplicates = values * (values / samples - 1.0) / 2.0 / line.iter().map(choices).product::<f64>();
    let has_cases = lists_cases(draft, id) || structure::has_cases(&draft.blocks);
    let is_one_list = !has_cases && (field.array.is_none() || field.repeat.is_none());
    let is_known = draft.main_clauses().any(|own| claims::says_different(own) && own.mentions(&field.name));
    if duplicates < UNLIKELY_DUPLICATES || !is_one_list || line.last() != Some(&id) || is_known {
        return;
    }
    let names = Vec::from_iter(line.iter().map(|&member| draft.fields[member].name.as_str()));
    let rule = if let [name] = names[..] { Clause::is(name, Distinct) } else { Clause::tuple_is(&names, Distinct) };
    // With `1 2 3` a sample is only lazy.
    if keeps_sizes(draft, &rule) && !draft.is_obeyed(&[Clause::is(names[0], Increasing)]) {
        draft.offer(rule, Ground::Samples);
    }
}

/// Whether a field alone on its line says where a thing stands. Two things seldom stand in one place.
fn is_place(draft: &Draft<'_>, id: usize) -> bool {
    let has_words = |field: &&Field<'_>| field.label.phrase.as_ref().is_some_and(|own| Cue::Position.is_in(own));
    let field = &draft.fields[id];
    let places = draft.fields.iter().filter(|other| other.row == field.row).filter(has_words);
    places.map(|other| &other.name).eq([&field.name]) && field.tokens.len() > CONVINCING / 2
}

/// Whether a sentence has `a_i ≠ a_j` for this field, or a noun of it that no other on its line has.
fn is_singled_out(draft: &Draft<'_>, id: usize, sentence: usize) -> bool {
    let nouns = |field: &Field<'_>| stems(field.label.phrase.as_deref().unwrap_or_default());
    let (field, said) = (&draft.fields[id], stems(&draft.reading.sentences[sentence].text));
    let others = draft.fields.iter().filter(|other| other.row == field.row && other.name != field.name);
    let shared = Vec::from_iter(others.flat_map(nouns));
    let text = &draft.reading.sentences[sentence].text;
    let mut unequal = regex!(r"([A-Za-z]+)_\(?i\)? ?≠").captures_iter(text);
    (unequal.any(|found| found[1] == field.name) && !Cue::Alternative.is_in(text))
        || nouns(field).iter().any(|noun| said.contains(noun) && !shared.contains(noun))
}

/// `A_1 = 1` and `A_N = 0`.
pub fn add_ends(draft: &mut Draft<'_>, id: usize) {
    let Some(count) = draft.fields[id].list().map(|count| count.written(&draft.names())) else { return };
    for fact in &draft.reading.facts {
        let (Some(subject), Said::Bound(Equal, value)) = (&fact.subject, &fact.said) else { continue };
        let place = regex!(r"[_(\[](?:(1)|[nmNM])[)\]]?$").captures(&subject.source);
        let is_meant = named::subjects(draft, fact) == [id] && !named::is_in_story(draft, fact);
        if let Some((place, value)) = place.zip(value.value).filter(|_| is_meant) {
            let Some(place) = (if place.get(1).is_some() { Some(1.into()) } else { count.clone() }) else { continue };
            let element = Expression::element(&draft.fields[id].name, [place]);
            let is_kept = draft.offer(element.equals(value), Ground::Read(fact.position.0));
            draft.kept_facts.extend(is_kept.then(|| fact.clone()));
        }
    }
}

/// Whether every count can still reach its bound.
fn keeps_sizes(draft: &Draft<'_>, rule: &Clause) -> bool {
    let ranges = draft.ranges_with(&[]).into_iter().zip(draft.ranges_with(std::slice::from_ref(rule)));
    ranges.zip(&draft.fields).all(|((before, after), field)| !field.is_count || before.most == after.most)
}

/// Names that are looked up come from an earlier list of them.
pub fn add_source(draft: &mut Draft<'_>, id: usize) {
    let field = &draft.fields[id];
    let sources = draft.fields[..id]
        .iter()
        .filter(|other| other.kind == FieldKind::Text && other.is_listed() && other.row < field.row);
    let rules = Vec::from_iter(sources.map(|source| Clause::is_among(&field.name, &source.name)));
    draft.offer_first(rules, Ground::Samples);
}

pub fn add_same_length(draft: &mut Draft<'_>, id: usize) {
    if let Some(cue) = draft.cue(WHOLE_STATEMENT, Cue::SameLength)
        && let Some(earlier) = draft.fields[..id].last().filter(|other| other.kind == FieldKind::Text)
    {
        draft.offer_bound(id, Equal, earlier.measured(), Ground::Hinted(cue));
    }
}

pub fn add_divisibility(draft: &mut Draft<'_>, id: usize) {
    let name = draft.fields[id].name.clone();
    let value = || Expression::name(&name);
    for (number, sentence) in draft.reading.within(RULING) {
        let multiple = Cue::MultipleOf.pattern().find(&sentence.coded);
        let divisor = multiple.and_then(|found| sentence.formulas_in(found.as_str()).pop());
        if let Some(divisor) = divisor.filter(|divisor| divisor.expression != value()) {
            draft.offer((value() % divisor.expression.clone()).equals(0), Ground::Hinted(number));
        }
    }
    if let Some(cue) = draft.cue_on(id, Cue::PowerOf) {
        let found = Cue::PowerOf.pattern().captures(&draft.reading.sentences[cue].text);
        let (base, range) = (found.and_then(|found| first_group(&found).parse().ok()).unwrap_or(2), draft.range(id));
        let all = std::iter::successors(Some(1), |power: &Integer| power.checked_mul(base))
            .filter(|&power| range.contains(power));
        draft.offer(Clause::is_in(&name, all.map(Expression::from).collect()), Ground::Hinted(cue));
    }
}
