//! Which characters a text may have.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use judge_base::text;
use judge_format::syntax::{Clause, Expression, Function, Property};

use crate::cues::Cue;
use crate::cues::words::first_group;
use crate::draft::{Draft, Ground, RULING, WHOLE_STATEMENT};
use crate::patterns::regex;

/// If the samples have this many different small letters, all small letters are allowed. The same holds for capitals and digits.
const LETTERS_FOR_ALL: usize = 9;
/// A statement does not list more characters one by one.
const MOST_LISTED: usize = 12;
const CLASSES: [(RangeInclusive<char>, Cue); 3] =
    [('a'..='z', Cue::Lowercase), ('A'..='Z', Cue::Uppercase), ('0'..='9', Cue::OfDigits)];

/// An error says that random characters would not make such a text.
pub fn of(draft: &Draft<'_>, id: usize) -> Result<(Property, Ground)> {
    let field = &draft.fields[id];
    let mut rest = BTreeSet::from_iter(field.tokens.iter().flat_map(|token| token.chars()));
    let pairs = ["()", "[]", "{}", "<>"].into_iter().filter(|pair| pair.chars().all(|bracket| rest.contains(&bracket)));
    let brackets = String::from_iter(pairs);
    if brackets.len() == rest.len() && draft.is_obeyed(&[Clause::is(&field.name, Property::Balanced(brackets.clone()))])
    {
        return Ok((Property::Balanced(brackets), Ground::Samples));
    }

    let (mut alphabet, mut ground) = (String::from(if field.is_free_text { " " } else { "" }), Ground::Samples);
    let has_digits = rest.iter().any(char::is_ascii_digit);
    let has_mixed_kinds =
        [rest.iter().any(char::is_ascii_punctuation), has_digits, rest.iter().any(char::is_ascii_alphabetic)];
    // A story also quotes the letters of its examples, so there a class of letters comes first.
    let is_on_input = |(sentence, _): &(usize, _)| RULING.contains(&draft.reading.sentences[*sentence].section);
    let has_letters = rest.iter().any(char::is_ascii_alphabetic);
    let mut listed = listing(draft, id, &rest).filter(|own| is_on_input(own) || !has_letters);
    if listed.is_none() {
        for (class, words) in CLASSES {
            let (present, cue) =
                (rest.iter().filter(|own| class.contains(own)).count(), draft.cue(WHOLE_STATEMENT, words));
            if present > 0 && (cue.is_some() || present >= LETTERS_FOR_ALL) {
                alphabet += &format!("{}-{}", class.start(), class.end());
                rest.retain(|own| !class.contains(own));
                ground = cue.map_or(ground, Ground::Hinted);
            }
        }
        listed = listing(draft, id, &rest);
    }
    let is_any_sign = draft.cue(RULING, Cue::AnySign).is_some();
    // Letters and digits mix in a code or a record, unless the statement allows any of both.
    let has_grammar = match has_mixed_kinds {
        [true, true, _] | [true, _, true] => listed.is_none() || draft.cue(WHOLE_STATEMENT, Cue::Grammar).is_some(),
        [false, true, true] => listed.is_none() && draft.cue(WHOLE_STATEMENT, Cue::Digit).is_none(),
        _ => false,
    };
    let is_prose = draft.cue(RULING, Cue::Blanks).is_some() && !has_digits;
    if !is_any_sign && (has_grammar || (field.is_free_text && !is_prose)) {
        // Words with punctuation or wildcards are worth trying as a guess.
        if has_letters && !has_digits && draft.cue(RULING, Cue::Grammar).is_none() {
            return Ok((spelled(alphabet, rest), Ground::Samples));
        }
        let example = field.tokens.iter().find(|token| token.contains(|c: char| c.is_ascii_punctuation()));
        bail!(
            "text such as `{}` seems to have a grammar of its own",
            text::first_line(example.unwrap_or(&field.tokens[0]))
        );
    }
    if let Some((sentence, characters)) = listed {
        (rest, ground) = (characters, Ground::Hinted(sentence));
    }
    Ok((spelled(alphabet, rest), ground))
}

/// A sign that each text of the samples has once, such as the dot of a file's name, is part of its form.
pub fn add_single_signs(draft: &mut Draft<'_>, id: usize) {
    let field = draft.fields[id].clone();
    let signs = field.tokens.first().filter(|_| field.tokens.len() > 1 && !field.is_free_text);
    for sign in signs.into_iter().flat_map(|text| text.matches(|own: char| own.is_ascii_punctuation())) {
        draft.offer(Function::Count.of([field.value(), Expression::word(sign)]).equals(1), Ground::Samples);
    }
}

/// A hyphen comes last, so that it makes no range.
fn spelled(mut classes: String, mut others: BTreeSet<char>) -> Property {
    let hyphen = others.take(&'-');
    classes.extend(others.into_iter().chain(hyphen));
    Property::Text(classes.into())
}

/// The sentence that lists some characters one by one, as in `each is "A", "B" or "C"`, and all that it lists.
pub fn listing(draft: &Draft<'_>, id: usize, wanted: &BTreeSet<char>) -> Option<(usize, BTreeSet<char>)> {
    let quoted = regex!(r#"["'‘“«`]+([!-~])["'’”»`]+"#);
    let on_line = draft.fields[id].label.passage.start.0..=draft.fields[id].label.passage.end.0;
    let mut sentences = Vec::from_iter(draft.reading.within(WHOLE_STATEMENT));
    sentences.sort_by_key(|(number, sentence)| (!on_line.contains(number), !RULING.contains(&sentence.section)));
    sentences.into_iter().filter(|_| (1..=MOST_LISTED).contains(&wanted.len())).find_map(|(number, sentence)| {
        let found = |pattern: &regex::Regex| {
            let all = pattern.captures_iter(&sentence.text);
            BTreeSet::from_iter(all.filter_map(|found| first_group(&found).chars().next()))
        };
        let (mut quoted, mut bare) = (found(quoted), found(Cue::BareCharacter.pattern()));
        if Cue::BinaryText.is_in(&sentence.text) {
            quoted.extend(['0', '1']);
        }
        // A bare letter may be a name, so it only confirms what the samples have.
        bare.retain(|own| wanted.contains(own) && Cue::MadeOf.is_in(&sentence.text));
        // A line that is described apart may have characters of its own.
        let is_about_it = on_line.contains(&number) || draft.fields.iter().filter(|own| !own.is_whole()).count() == 1;
        quoted.retain(|own| is_about_it || wanted.contains(own));
        quoted.append(&mut bare);
        quoted.is_superset(wanted).then_some((number, quoted))
    })
}
