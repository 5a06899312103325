//! What each field is: a number, one of some words, text, or the cells of a grid.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use judge_base::{caps, text};
use judge_format::syntax::{Clause, Expression, Function, Property};
use judge_format::{Integer, Relation};

use super::{alphabets, named};
use crate::cues::Cue;
use crate::draft::{Draft, Ground, Proposal, RULING};
use crate::fields::FieldKind;
use crate::patterns::regex;
use crate::statement::formula::Formula;
use crate::statement::{Fact, Measure, Said};
use crate::structure::Count;

const MOST_WORDS: usize = 30;

pub fn find(draft: &mut Draft<'_>) -> Result<()> {
    // Until each field has a kind, no sample can be read, and so no rule can be tried.
    for id in 0..draft.fields.len() {
        let field = &draft.fields[id];
        if let Some(token) = field.tokens.iter().find(|token| !token.is_ascii()) {
            bail!("the text `{}` is not ASCII", text::first_line(token));
        }
        if field.sample_span().is_none() {
            let alphabet = if field.is_free_text { " -~" } else { "!-~" };
            declare(draft, id, text_of(alphabet), Ground::Samples);
        } else if let Some(digits) = field.spelling.padding {
            let padded = Clause::is(&field.name, Property::Padded((digits as Integer).into()));
            replace_declaration(draft, id, padded, Ground::Samples);
        }
    }
    ensure!(draft.is_obeyed(&[]), "the samples do not fit the layout that was found");
    (0..draft.fields.len()).try_for_each(|id| {
        if draft.fields[id].is_count || draft.fields[id].spelling.is_part { Ok(()) } else { refine(draft, id) }
    })?;
    ensure!(draft.is_obeyed(&[]), "the samples do not fit the kinds of values that were found");
    Ok(())
}

fn text_of(alphabet: &str) -> Property {
    Property::Text(alphabet.to_owned().into())
}

fn declare(draft: &mut Draft<'_>, id: usize, property: Property, ground: Ground) {
    draft.fields[id].kind = match property {
        Property::Digits { .. } => FieldKind::Digits,
        Property::Decimal(_) => FieldKind::Decimal,
        _ => FieldKind::Text,
    };
    replace_declaration(draft, id, Clause::is(&draft.fields[id].name, property), ground);
}

/// Limits a field to the words or characters that the samples have, or that the statement lists.
fn declare_listed(draft: &mut Draft<'_>, id: usize, kind: FieldKind) {
    draft.fields[id].kind = kind;
    let field = &draft.fields[id];
    let characters = BTreeSet::from_iter(field.tokens.iter().flat_map(|token| token.chars()));
    let (sentence, listed) = alphabets::listing(draft, id, &characters).unzip();
    let mut values = field.sample_values();
    // A cell that no sample has may be one that occurs only once, such as a start. A direction is as good as another.
    if field.kind == FieldKind::Word && !field.is_grid() && field.tokens.iter().all(|word| word.len() == 1) {
        let others = listed.into_iter().flatten().filter(|own| own.is_ascii_alphabetic() && !characters.contains(own));
        values.extend(others.map(|letter| Expression::word(&letter.to_string())));
    }
    replace_declaration(draft, id, Clause::is_in(&field.name, values), Ground::of_guess(sentence));
}

fn replace_declaration(draft: &mut Draft<'_>, id: usize, clause: Clause, ground: Ground) {
    let name = &draft.fields[id].name;
    draft.rules.retain(|rule| !rule.clauses.iter().flat_map(Clause::subjects).any(|own| own.value == *name));
    draft.rules.push(Proposal { proposer: draft.proposer, clauses: vec![clause], bound: None, ground });
}

fn refine(draft: &mut Draft<'_>, id: usize) -> Result<()> {
    let (field, width) = (draft.fields[id].clone(), width(draft, id));
    let all_match =
        |pattern: &regex::Regex| !field.is_free_text && field.tokens.iter().all(|token| pattern.is_match(token));
    let has_rows =
        field.is_alone && field.array.is_none() && field.repeat.as_ref().is_some_and(|count| !count.is_open());
    let words = draft.words(id);
    let without_sizes = Cue::SizeOfText.pattern().replace(&words, "");
    let is_called_text = Cue::Text.is_in(&without_sizes)
        && !Cue::Integer.is_in(&words)
        && upper_bounds(draft, id).next().is_none()
        && field.is_alone
        && field.array.is_none();
    if let Some(width) = width.clone().filter(|_| has_rows) {
        declare_listed(draft, id, FieldKind::Cells(width));
    } else if let Some((base, cue)) = base(draft, id).filter(|_| width.is_none()) {
        let base = Some(Integer::from(base).into());
        declare(draft, id, Property::Digits { is_signed: false, base }, Ground::Hinted(cue));
    } else if width.is_none() && !is_called_text && all_match(regex!("^(?:0|-?[1-9][0-9]*)$")) {
        if field.sample_span().is_none() || is_huge(draft, id) {
            let is_signed = field.tokens.iter().any(|token| token.starts_with('-'));
            declare(draft, id, Property::Digits { is_signed, base: None }, Ground::Samples);
        }
    } else if all_match(regex!(r"^-?(?:0|[1-9][0-9]{0,15})(?:\.[0-9]+)?$"))
        && field.tokens.iter().any(|token| token.contains('.'))
    {
        let places = field.tokens.iter().filter_map(|token| Some(token.split_once('.')?.1.len())).max().unwrap_or(1);
        let places = Integer::min(places as Integer, caps::DECIMAL_PLACES.into());
        declare(draft, id, Property::Decimal(places.into()), Ground::of_guess(draft.cue(RULING, Cue::DecimalPlaces)));
    } else if width.is_none() && is_keyword(draft, id) {
        declare_listed(draft, id, FieldKind::Word);
    } else {
        match number_cue(draft, id) {
            Some(cue) => declare(draft, id, Property::Digits { is_signed: false, base: None }, Ground::Hinted(cue)),
            None => {
                let (alphabet, ground) = alphabets::of(draft, id)?;
                declare(draft, id, alphabet, ground);
            }
        }
        if let Some(width) = width {
            draft.offer_bound(id, Relation::Equal, width, Ground::Samples);
        }
    }
    Ok(())
}

/// The facts that bound a field's value, which is then a number, as `N` is in `a string of length N (N ≤ 9)`.
fn upper_bounds<'a>(draft: &'a Draft<'_>, id: usize) -> impl Iterator<Item = &'a Fact> {
    let is_about_it = move |fact: &&Fact| {
        fact.subject.as_ref().and_then(Formula::symbol).is_some_and(|symbol| draft.called(symbol).contains(&id))
    };
    let facts = draft.reading.facts.iter().filter(is_about_it);
    facts.filter(|fact| fact.measure == Measure::Value && fact.bounds_on(Relation::AtMost))
}

/// The sentence that makes a string of digits a number, by ruling out a leading zero.
fn number_cue(draft: &Draft<'_>, id: usize) -> Option<usize> {
    let is_number = draft.fields[id].tokens.iter().all(|token| regex!("^[1-9][0-9]*$").is_match(token));
    draft.cue(RULING, Cue::LeadingZero).filter(|_| is_number)
}

/// The base of a number that is not written in tens, and the sentence that gives it.
fn base(draft: &Draft<'_>, id: usize) -> Option<(u32, usize)> {
    let field = &draft.fields[id];
    let bases = [(2, Cue::Binary), (8, Cue::Octal)];
    bases.into_iter().find_map(|(base, words)| {
        let fits =
            |token: &&str| token.chars().all(|c| c.is_digit(base)) && !(token.len() > 1 && token.starts_with('0'));
        let is_meant = field.tokens.iter().all(fits) && field.tokens.iter().any(|token| token.len() > 2);
        Some((base, draft.cue_beside(id, words).filter(|_| is_meant)?))
    })
}

/// The earlier value or fixed number that equals the length of each of a field's tokens, as a grid's width does.
fn width(draft: &Draft<'_>, id: usize) -> Option<Expression> {
    let field = &draft.fields[id];
    let longest = field.tokens.iter().map(|token| token.len()).max()?;
    let is_number = field.sample_span().is_some();
    if field.is_free_text
        || longest < 2 + usize::from(is_number)
        || (is_number && !field.is_alone)
        || field.tokens.iter().any(|token| is_number && token.starts_with('-'))
    {
        return None;
    }
    // Words whose length has a bound of its own are equally long only by chance.
    let bounds_length = |fact: &Fact| {
        let is_fixed = matches!(&fact.said, Said::Bound(_, bound) if bound.value.is_some());
        let is_of_words = Cue::TextOrWord.is_in(&fact.phrase) && fact.subject.is_none();
        is_fixed && is_of_words && fact.measure == Measure::Length && field.label.passage.contains(&fact.position)
    };
    let is_amount =
        is_number && upper_bounds(draft, id).any(|fact| fact.limit().is_some_and(|own| own.value > Some(9)));
    if is_amount || (field.is_listed() && draft.reading.facts.iter().any(bounds_length)) {
        return None;
    }
    let rows = field.repeat.as_ref().map(Count::fields).unwrap_or_default();
    let mut sizes = draft.sizes_before(id);
    sizes.sort_by_key(|size| (rows.contains(size), draft.fields[*size].is_count));
    let is_width = |size: &Expression| {
        let as_text = is_number.then(|| Clause::is(&field.name, text_of("0-9")));
        let length = Function::Len.of([field.value()]).equals(size.clone());
        draft.is_obeyed(&Vec::from_iter(as_text.into_iter().chain([length])))
    };
    let is_even = field.tokens.iter().all(|token| token.len() == longest);
    let is_fixed =
        is_even && matches!(field.repeat, Some(Count::Fixed(_))) && field.is_alone && (!is_number || longest > 4);
    let by_name = sizes.into_iter().map(|size| draft.fields[size].value()).find(is_width);
    by_name.or(is_fixed.then(|| (longest as Integer).into()))
}

/// Whether the statement gives a number more digits than can be computed with.
fn is_huge(draft: &Draft<'_>, id: usize) -> bool {
    draft.reading.facts.iter().any(|fact| {
        let is_about_it = match fact.subject.as_ref().and_then(|subject| subject.symbol()) {
            Some(symbol) => draft.called(symbol).contains(&id),
            None => draft.fields[id].label.passage.contains(&fact.position) && !draft.fields[id].is_listed(),
        };
        let counts_digits =
            fact.measure == Measure::Length && Cue::Digits.is_in(&draft.reading.sentences[fact.position.0].text);
        is_about_it && matches!(&fact.said, Said::Bound(_, bound) if bound.digits_of_huge().is_some() || counts_digits)
    })
}

/// Whether a field's words all come from the statement, as commands and directions do.
fn is_keyword(draft: &Draft<'_>, id: usize) -> bool {
    let field = &draft.fields[id];
    let words = BTreeSet::from_iter(field.tokens.iter().copied());
    let text = &draft.reading.plain;
    let is_mentioned = |word: &&str| {
        let mut places = text.match_indices(*word).map(|(at, _)| (&text[..at], &text[at + word.len()..]));
        places.any(|(before, after)| {
            !before.ends_with(|c: char| c.is_ascii_alphanumeric())
                && !after.starts_with(|c: char| c.is_ascii_alphanumeric())
        })
    };
    // A statement may also quote the strings of its samples.
    let is_any_text = Cue::Letters.is_in(&draft.words(id)) && words.iter().any(|word| word.len() > 1);
    let is_beside_others =
        !field.is_alone || field.array.is_some() || (2..=field.tokens.len() / 2).contains(&words.len());
    // Any text would need a bound on its length.
    let may_bound_it = |fact: &Fact| {
        fact.measure == Measure::Length || fact.subject.is_none() || named::subjects(draft, fact).contains(&id)
    };
    let is_unbounded = !draft.reading.facts.iter().any(may_bound_it);
    !field.is_free_text
        && !is_any_text
        && (is_beside_others || is_unbounded)
        && words.len() <= MOST_WORDS
        && words.iter().all(is_mentioned)
}
