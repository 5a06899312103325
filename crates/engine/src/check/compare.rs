//! Compares two texts as streams of gaps and tokens, skipping quickly over the stretches that are equal.

use std::io::{self, Read};

use judge_base::text;
use judge_model::{Comparison, Mismatch, SOURCE_NOT_UTF8, Spacing, Tolerance};
use judge_storage::encoding;

use super::near_miss;
use super::stream::{LOOKAHEAD, Stream};
use crate::hint::Hint;

/// A longer token is compared piece by piece, and never as a number.
pub const PIECE: usize = LOOKAHEAD / 4;
const ANSWER_NOT_UTF8: &str =
    "the answer file is not UTF-8; save it as UTF-8, or set legacy_encoding in judge.toml, such as \"cp949\"";

pub struct Difference {
    pub message: String,
    pub mismatch: Mismatch,
    pub hint: Option<Hint>,
    /// One text is the start of the other.
    pub is_only_in_length: bool,
    pub is_near_miss: bool,
}

/// A run of white space, reduced to what the kinds of [`Spacing`] compare.
#[derive(Default, PartialEq)]
struct Gap {
    breaks: u64,
    /// Hashes of the whole gap, and of what follows its last line break. A gap may be too long to keep.
    whole: u64,
    indent: u64,
}

pub fn compare(expected: impl Read, got: impl Read, rules: Comparison) -> io::Result<Option<Difference>> {
    let drops_returns = rules.spacing == Spacing::Lines;
    let cleans = rules.spacing != Spacing::Exact && !rules.keeps_bom;
    let (expected, got) = (Stream::new(expected, drops_returns, cleans), Stream::new(got, drops_returns, cleans));
    let mut pair = Pair { expected, got, rules };
    if cleans {
        skip_bom(&mut pair.expected)?;
        skip_bom(&mut pair.got)?;
    }
    let mut spacing_mismatch = None;
    loop {
        pair.skip_equal()?;
        let gaps = (read_gap(&mut pair.expected)?, read_gap(&mut pair.got)?);
        let has_ended = (pair.expected.ahead()?.is_empty(), pair.got.ahead()?.is_empty());
        let is_last = has_ended.0 || has_ended.1;
        if spacing_mismatch.is_none() && !gaps_agree(rules.spacing, &gaps, is_last) {
            spacing_mismatch = Some(pair.mismatch(0)?);
        }
        if has_ended == (true, true) {
            let Some(mismatch) = spacing_mismatch else { return Ok(None) };
            let line = mismatch.got.line.min(mismatch.expected.line);
            let message = format!("only white space differs, first on line {line}");
            return Ok(Some(Difference {
                message,
                mismatch,
                hint: Some(Hint::OnlySpacingDiffers),
                is_only_in_length: false,
                is_near_miss: false,
            }));
        }
        if !pair.pass_token()? {
            return pair.token_difference().map(Some);
        }
    }
}

struct Pair<E, G> {
    expected: Stream<E>,
    got: Stream<G>,
    rules: Comparison,
}

impl<E: Read, G: Read> Pair<E, G> {
    /// Skips what is equal, but not the last token before a difference, which may be a number.
    fn skip_equal(&mut self) -> io::Result<()> {
        let (expected, got) = (self.expected.ahead()?, self.got.ahead()?);
        let common = &expected[..common_length(expected, got)];
        let end = common.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1);
        let earliest = end.saturating_sub(PIECE + 1);
        let start = common[earliest..end].iter().rposition(is_space).map_or(earliest, |space| earliest + space + 1);
        self.expected.advance(start);
        self.got.advance(start);
        Ok(())
    }

    /// Moves past the next tokens, or a piece of them, if they agree.
    fn pass_token(&mut self) -> io::Result<bool> {
        let (expected, got) = (token(self.expected.ahead()?), token(self.got.ahead()?));
        let is_same = if self.rules.ignores_case { expected.eq_ignore_ascii_case(got) } else { expected == got };
        if !is_same && !self.rules.tolerance.is_some_and(|tolerance| are_close(expected, got, tolerance)) {
            return Ok(false);
        }
        // A long token is passed in pieces, so that no tail of it is short enough to be read as a number.
        let [expected, got] = [expected.len(), got.len()].map(|length| if length > 2 * PIECE { PIECE } else { length });
        self.expected.advance(expected);
        self.got.advance(got);
        Ok(true)
    }

    fn token_difference(&mut self) -> io::Result<Difference> {
        let (expected, got) = (token(self.expected.ahead()?).to_vec(), token(self.got.ahead()?).to_vec());
        let common = common_length(&expected, &got);
        // In a long token, show the place where the two part, and not its start.
        let shift = if common > 24 { common } else { 0 };
        let mismatch = self.mismatch(shift)?;
        let [wanted, found] = [&expected, &got].map(|token| quoted(token, shift.saturating_sub(8)));
        let message = if got.is_empty() {
            format!("the output ends early: expected {wanted} on line {}", mismatch.expected.line)
        } else if expected.is_empty() {
            format!("line {}: expected nothing more, got {found}", mismatch.got.line)
        } else {
            let column =
                Some(mismatch.got.column).filter(|&column| column > 1).map(|column| format!(", column {column}"));
            let place = format!("line {}{}", mismatch.got.line, column.unwrap_or_default());
            format!("{place}: expected {wanted}, got {found}{}", code_points(&expected, &got))
        };
        let hint = near_miss::hint(&expected, &got, self.rules);
        let numbers = number(&expected).zip(number(&got));
        let is_near_miss = numbers.is_some_and(|(wanted, found)| near_miss::may_be_rounding(&expected, wanted, found));
        Ok(Difference {
            message,
            mismatch,
            hint,
            is_only_in_length: expected.is_empty() || got.is_empty(),
            is_near_miss,
        })
    }

    fn mismatch(&mut self, shift: usize) -> io::Result<Mismatch> {
        Ok(Mismatch { expected: self.expected.excerpt(shift)?, got: self.got.excerpt(shift)? })
    }
}

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn token(ahead: &[u8]) -> &[u8] {
    let piece = &ahead[..ahead.len().min(2 * PIECE + 1)];
    &piece[..piece.iter().position(is_space).unwrap_or(piece.len())]
}

pub fn skip_bom(stream: &mut Stream<impl Read>) -> io::Result<()> {
    if stream.ahead()?.starts_with(text::BOM) {
        stream.advance(text::BOM.len());
    }
    Ok(())
}

fn read_gap(stream: &mut Stream<impl Read>) -> io::Result<Gap> {
    let mix = |hash: u64, byte: u8| (hash.rotate_left(23) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mut gap = Gap::default();
    loop {
        let ahead = stream.ahead()?;
        let length = ahead.iter().position(|byte| !is_space(byte)).unwrap_or(ahead.len());
        for &byte in &ahead[..length] {
            gap.whole = mix(gap.whole, byte);
            gap.indent = if byte == b'\n' { 0 } else { mix(gap.indent, byte) };
            gap.breaks += u64::from(byte == b'\n');
        }
        let is_complete = length < ahead.len() || ahead.is_empty();
        stream.advance(length);
        if is_complete {
            return Ok(gap);
        }
    }
}

fn gaps_agree(spacing: Spacing, (expected, got): &(Gap, Gap), is_last: bool) -> bool {
    match spacing {
        Spacing::Exact => expected == got,
        Spacing::Lines => is_last || (expected.breaks, expected.indent) == (got.breaks, got.indent),
        Spacing::Breaks => is_last || expected.breaks == got.breaks,
        Spacing::Tokens | Spacing::UnorderedLines | Spacing::UnorderedTokens => true,
    }
}

/// Blocks of a fixed size are compared with vector instructions.
fn common_length(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 64;
    let bytewise =
        |from: usize, most: usize| a[from..].iter().zip(&b[from..]).take(most).take_while(|(a, b)| a == b).count();
    match bytewise(0, 8) {
        short @ ..8 => short,
        _ => {
            let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
            let whole = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
            whole + bytewise(whole, BLOCK)
        }
    }
}

/// `nan` and `inf` parse as numbers, but are compared as words.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|value| value.is_finite() && token.len() <= PIECE)
}

fn are_close(expected: &[u8], got: &[u8], tolerance: Tolerance) -> bool {
    number(expected).zip(number(got)).is_some_and(|(expected, got)| is_within(expected, got, tolerance))
}

pub fn is_within(expected: f64, got: f64, tolerance: Tolerance) -> bool {
    // An error of exactly the tolerance must pass, though decimals are not exact in binary.
    let rounding = f64::EPSILON * expected.abs().max(got.abs());
    let allowed = tolerance.absolute.max(tolerance.relative * expected.abs());
    (expected - got).abs() <= allowed + rounding.min(allowed)
}

pub fn quoted(token: &[u8], from: usize) -> String {
    let start =
        (0..=from.min(token.len())).rev().find(|&at| token.get(at).is_none_or(|byte| byte & 0xC0 != 0x80)).unwrap_or(0);
    let text = text::from_bytes(&token[start..]);
    let shown: String = text.chars().take(40).collect();
    format!("\"{}{shown}{}\"", if start > 0 { "…" } else { "" }, if shown.len() < text.len() { "…" } else { "" })
}

/// A remark for tokens that may look alike: their first differing characters, or that one is in the wrong encoding.
fn code_points(expected: &[u8], got: &[u8]) -> String {
    let expected = match str::from_utf8(expected) {
        Ok(expected) => expected,
        Err(error) if error.error_len().is_some() && !got.is_ascii() && str::from_utf8(got).is_ok() => {
            return format!(" ({ANSWER_NOT_UTF8})");
        }
        Err(_) => return String::new(),
    };
    let got = match str::from_utf8(got) {
        Ok(got) if got.contains(&encoding::MASK[1..]) => return format!(" ({SOURCE_NOT_UTF8})"),
        Ok(got) if [expected, got].iter().any(|own| own.contains(encoding::NO_BREAK_SPACE)) => {
            return " (with a no-break space, U+00A0)".into();
        }
        Ok(got) => got,
        // A long token may have been cut within a character.
        Err(error) if error.error_len().is_none() || expected.is_ascii() => return String::new(),
        Err(_) => return format!(" ({SOURCE_NOT_UTF8})"),
    };
    match expected.chars().zip(got.chars()).find(|(a, b)| a != b) {
        Some((a, b)) if !a.is_ascii() || !b.is_ascii() => format!(" (U+{:04X}, not U+{:04X})", b as u32, a as u32),
        _ => String::new(),
    }
}
