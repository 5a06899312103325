//! Numbers with signs between them, such as `09:05` and `10.0.0.1`. Each number is a value of its own.

use anyhow::{Result, bail};

use crate::fields::{Field, Spelling};
use crate::patterns::regex;
use crate::structure::Tokens;

/// Cuts such tokens before each sign, so that `09:05` becomes `09` and `:05`.
pub fn parted<'a>(sample: Tokens<'a>) -> Tokens<'a> {
    // One point or one hyphen makes a decimal, or a range that must be in order.
    let compound = regex!(r"^[0-9]+(?:(?:[:/,][0-9]+)+(?:\.[0-9]+)?|(?:\.[0-9]+){2,}|(?:-[0-9]+){2,})$");
    let parts = |token: &'a str| match compound.is_match(token) {
        true => Vec::from_iter(regex!("[^0-9]?[0-9]+").find_iter(token).map(|part| part.as_str())),
        false => vec![token],
    };
    sample.into_iter().map(|line| line.into_iter().flat_map(parts).collect()).collect()
}

/// Moves the signs and the leading zeros of the parts from the fields' tokens to their spelling.
pub fn spell(fields: &mut [Field<'_>], inputs: &[&str]) -> Result<()> {
    for field in fields.iter_mut().filter(|field| !field.is_free_text) {
        let signs = Vec::from_iter(field.tokens.iter().filter_map(|token| separator(token, inputs)));
        let Some(&sign) = signs.first() else { continue };
        if signs.iter().any(|&other| other != sign) || (field.array.is_none() && signs.len() < field.tokens.len()) {
            bail!("the signs between the numbers follow no pattern");
        }
        field.spelling = Spelling { separator: Some(sign), padding: None, is_part: true };
        field.tokens.iter_mut().for_each(|token| *token = token.trim_start_matches(sign));
    }
    // `640:480` is a ratio.
    let has_times = !inputs.iter().any(|input| regex!("[0-9]{3}:|:[0-9]{3}").is_match(input));
    for id in 0..fields.len() {
        let leads = fields.get(id + 1).is_some_and(|next| next.array.is_none() && next.spelling.separator.is_some());
        let Field { spelling, tokens, .. } = &mut fields[id];
        spelling.is_part |= leads;
        let width = tokens.first().map_or(0, |token| token.len());
        let is_even = spelling.is_part && tokens.iter().all(|token| token.len() == width);
        let has_colon = spelling.separator == Some(':') || (leads && inputs.iter().any(|input| input.contains(':')));
        let is_time = has_times && has_colon;
        if is_even && width > 1 && (is_time || tokens.iter().any(|token| token.starts_with('0'))) {
            spelling.padding = Some(width);
            tokens.iter_mut().for_each(|token| {
                *token = &token[token.bytes().take(width - 1).take_while(|&own| own == b'0').count()..]
            });
        }
    }
    Ok(())
}

/// The sign that a token starts with, if it follows a digit in its sample. Otherwise it may be a minus.
fn separator(token: &str, inputs: &[&str]) -> Option<char> {
    let sign = token.chars().next().filter(char::is_ascii_punctuation)?;
    let input = inputs.iter().find(|input| input.as_bytes().as_ptr_range().contains(&token.as_ptr()))?;
    input[..token.as_ptr().addr() - input.as_ptr().addr()].ends_with(|c: char| c.is_ascii_digit()).then_some(sign)
}
