//! One line of the file as tokens, with a cursor.

use std::sync::LazyLock;

use judge_base::caps;
use judge_base::text::pattern;
use regex::Regex;

use super::tree::{Commented, Mistake, Name, SourceSpot};
use crate::expr::{Integer, Span};

/// What people paste from a statement, each with what it stands for.
const SPELLINGS: [(&str, &str); 12] = [
    ("≤", "<="),
    ("≦", "<="),
    ("≥", ">="),
    ("≧", ">="),
    ("≠", "!="),
    ("=", "=="),
    ("×", "*"),
    ("·", "*"),
    ("−", "-"),
    ("**", "^"),
    ("=<", "<="),
    ("=>", ">="),
];
const TAB_WIDTH: usize = 4;
/// The first word of the line that marks a format as inferred.
pub const STAMP_KEYWORD: &str = "inferred";
pub const TOO_LARGE: &str = "numbers go up to 10^36; for a larger value, write `A is digits` and bound `len(A)`";

const QUOTED: &str = r#""(?:\\.|[^"\\])*"|“[^”]*”|'[^']*'"#;
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[0-9]{1,3}(?:,[0-9]{3})+\b|[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][0-9]+)?";
    pattern(&format!(r"(?<quoted>{QUOTED})|(?<number>{number})|(?<name>[^\W\d]\w*)|<=|>=|==|!=|=<|=>|\*\*|//|\.\.|\S"))
});

#[derive(Clone, Debug, PartialEq)]
pub enum Lexeme {
    Name,
    /// Its digits, and how many of them follow the point.
    Number(Integer, u32),
    Quoted(String),
    Symbol,
    End,
}

#[derive(Clone)]
pub struct TokenLine {
    pub indent: usize,
    /// The whole line, without its comment.
    pub whole: SourceSpot,
    pub comment: Option<String>,
    pub comments_above: Vec<String>,
    /// The last one is the end of the line, and has no text.
    tokens: Vec<(Lexeme, SourceSpot)>,
    next: usize,
}

pub fn is_stamp(line: &str) -> bool {
    line.split_whitespace().next() == Some(STAMP_KEYWORD)
}

/// What comes before a line's `#`, and what comes after it.
pub fn split_comment(line: &str) -> (&str, Option<&str>) {
    match TOKEN.find_iter(line).find(|token| token.as_str() == "#") {
        Some(mark) => (line[..mark.start()].trim_end(), Some(line[mark.end()..].trim())),
        None => (line.trim_end(), None),
    }
}

impl TokenLine {
    pub fn new(source: &str, line: usize) -> Result<Self, Mistake> {
        let (source, comment) = split_comment(source);
        let spot = |start: usize, text: &str| SourceSpot {
            line,
            column: source[..start].chars().count() + 1,
            text: text.into(),
        };
        let mut tokens = Vec::new();
        for found in TOKEN.captures_iter(source) {
            let text = SPELLINGS.iter().find(|(typed, _)| *typed == &found[0]).map_or(&found[0], |(_, meant)| meant);
            let at = spot(found.get_match().start(), text);
            let kind = match text {
                _ if found.name("quoted").is_some() => Lexeme::Quoted(unquoted(text)),
                _ if found.name("name").is_some() => Lexeme::Name,
                _ if found.name("number").is_some() => {
                    let (digits, places) = number_in(text).ok_or_else(|| at.mistake(TOO_LARGE))?;
                    Lexeme::Number(digits, places)
                }
                "//" => return Err(at.mistake("a comment starts with `#`, and `/` divides")),
                "\"" | "'" | "“" => return Err(at.mistake("this quote is not closed; end the word with another")),
                _ => Lexeme::Symbol,
            };
            if tokens.len() == caps::FORMAT_LINE_TOKENS {
                return Err(at.mistake(format!("a line may have {} tokens; split it", caps::FORMAT_LINE_TOKENS)));
            }
            tokens.push((kind, at));
        }
        tokens.push((Lexeme::End, spot(source.len(), "")));
        let (margin, text) = source.split_at(source.len() - source.trim_start().len());
        Ok(Self {
            indent: margin.chars().map(|blank| if blank == '\t' { TAB_WIDTH } else { 1 }).sum(),
            whole: spot(margin.len(), text),
            comment: comment.map(String::from),
            comments_above: Vec::new(),
            tokens,
            next: 0,
        })
    }

    /// What was parsed from this line, with the line's comments.
    pub fn commented<T>(&self, parsed: T) -> Commented<T> {
        Commented {
            above: self.comments_above.clone(),
            line: self.whole.clone().with(parsed),
            beside: self.comment.clone(),
        }
    }

    pub fn next_kind(&self) -> &Lexeme {
        &self.tokens[self.next].0
    }

    pub fn peek(&self) -> &SourceSpot {
        &self.tokens[self.next].1
    }

    pub fn take(&mut self) -> (Lexeme, SourceSpot) {
        let token = self.tokens[self.next].clone();
        self.next += usize::from(!self.is_done());
        token
    }

    pub fn is_done(&self) -> bool {
        *self.next_kind() == Lexeme::End
    }

    pub fn is_at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    /// The text of each token that is left.
    pub fn rest(&self) -> impl Iterator<Item = &str> {
        self.tokens[self.next..].iter().map(|(_, token)| token.text.as_str())
    }

    /// Takes the next token if it is this one.
    pub fn skip(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        self.next += usize::from(is_there);
        is_there
    }

    /// Takes the next tokens if they are these.
    pub fn skip_all(&mut self, texts: &[&str]) -> bool {
        self.rest().take(texts.len()).eq(texts.iter().copied()) && texts.iter().all(|text| self.skip(text))
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Mistake> {
        if self.skip(text) { Ok(()) } else { Err(self.peek().is_not(&format!("`{text}`"))) }
    }

    pub fn expect_end(&self) -> Result<(), Mistake> {
        if self.is_done() { Ok(()) } else { Err(self.peek().is_not("the end of the line")) }
    }

    /// `wanted` says what should have been here, if there is no name.
    pub fn name(&mut self, wanted: &str) -> Result<Name, Mistake> {
        match self.take() {
            (Lexeme::Name, at) => Ok(at.clone().with(at.text)),
            (_, at) => Err(at.is_not(wanted)),
        }
    }

    /// `example` is one that would fit here.
    pub fn quoted(&mut self, example: &str) -> Result<String, Mistake> {
        match self.take() {
            (Lexeme::Quoted(text), _) => Ok(text),
            (_, at) => Err(at.is_not(&format!("text in quotes, such as \"{example}\""))),
        }
    }

    /// One or more of something, with commas between them.
    pub fn several<T>(&mut self, mut one: impl FnMut(&mut Self) -> Result<T, Mistake>) -> Result<Vec<T>, Mistake> {
        let mut all = vec![one(self)?];
        while self.skip(",") {
            all.push(one(self)?);
        }
        Ok(all)
    }

    pub fn between<T>(
        &mut self,
        [opening, closing]: [&str; 2],
        inner: impl FnOnce(&mut Self) -> Result<T, Mistake>,
    ) -> Result<T, Mistake> {
        self.expect(opening)?;
        let value = inner(self)?;
        self.expect(closing)?;
        Ok(value)
    }

    /// Cuts the rest of the line at each such word, which becomes the end of its piece.
    pub fn split(&self, word: &str) -> Vec<Self> {
        let cut = |piece: &[(Lexeme, SourceSpot)]| {
            let mut tokens = piece.to_vec();
            if let Some((kind, last)) = tokens.last_mut() {
                (*kind, last.text) = (Lexeme::End, String::new());
            }
            Self { indent: 0, whole: SourceSpot::default(), comment: None, comments_above: Vec::new(), tokens, next: 0 }
        };
        self.tokens[self.next..].split_inclusive(|(_, token)| token.text == word).map(cut).collect()
    }
}

/// The digits of a number, and how many of them follow the point.
pub fn number_in(text: &str) -> Option<(Integer, u32)> {
    let plain = text.replace([',', '_'], "").to_lowercase();
    let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
    let (digits, exponent) = (mantissa.replace('.', "").parse::<Integer>().ok()?, exponent.parse::<u32>().ok()?);
    let value = digits.checked_mul(Integer::checked_pow(10, exponent.saturating_sub(places))?)?;
    (value <= Span::LIMIT && places <= caps::DECIMAL_PLACES).then_some((value, places.saturating_sub(exponent)))
}

fn unquoted(text: &str) -> String {
    let mut inner = text.chars();
    let has_escapes = inner.next() == Some('"');
    inner.next_back();
    std::iter::from_fn(|| inner.next().and_then(|c| if c == '\\' && has_escapes { inner.next() } else { Some(c) }))
        .collect()
}
