//! Checks an input against a format.

use std::io::Read;

use anyhow::Result;
use judge_base::text;

use crate::gaps::Gaps;
use crate::outline::InputOutline;
use crate::reader::InputReader;
use crate::tracker::Tracker;
use crate::variable_rules::LONGEST_LIST;
use crate::{Constraints, Extent, Integer, Length, List, Part, Span, Strictness, TextKind, ValueKind, VariableId};

/// No number or word is longer.
const LONGEST_TOKEN: usize = 1 << 10;
const SHOWN_BYTES: usize = 40;

/// An error says what is wrong at the reader's place.
type Checked<T = ()> = Result<T, String>;

/// What is known of the place between the last thing that was read and the next.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Usual,
    /// No blank stands there.
    Glued,
    /// The last thing was not read up to a blank, and yet one must follow.
    Unchecked,
}

struct Checker<'a, R> {
    tracker: Tracker<'a>,
    reader: InputReader<R>,
    strictness: Strictness,
    token: Vec<u8>,
    /// The last thing on this line: a variable, or `None` for a literal.
    last: Option<Option<VariableId>>,
    joint: Joint,
    /// How near the values come to their bounds, if that is asked for.
    gaps: Option<Gaps>,
    /// Where they stand, if that is.
    outline: Option<InputOutline>,
}

impl Constraints<'_> {
    /// Why an input is invalid, if it is: the line, the value and the rule.
    pub fn rejection(&self, input: impl Read, strictness: Strictness) -> Result<Option<String>> {
        let mut checker = Checker::new(self, input, strictness);
        let flaw = checker.whole().err();
        checker.reader.error.map_or(Ok(()), Err)?;
        Ok(flaw.map(|flaw| format!("line {}: {flaw}", checker.reader.line)))
    }

    /// How near an input comes to each bound, as far as it is valid.
    pub fn gaps(&self, input: impl Read) -> Result<Gaps> {
        let mut checker = Checker { gaps: Some(Gaps::new(self)), ..Checker::new(self, input, Strictness::Lines) };
        let _ = checker.whole();
        checker.reader.error.map_or(Ok(()), Err)?;
        Ok(checker.gaps.unwrap_or_default())
    }

    /// `None` if the input is invalid.
    pub(crate) fn outline(&self, input: impl Read) -> Option<InputOutline> {
        let outline = Some(InputOutline::new(self.of.len()));
        let mut checker = Checker { outline, ..Checker::new(self, input, Strictness::Spaces) };
        checker.whole().ok().and(checker.outline)
    }
}

impl<'a, R: Read> Checker<'a, R> {
    fn new(constraints: &'a Constraints<'a>, input: R, strictness: Strictness) -> Self {
        let (tracker, reader) = (Tracker::new(constraints), InputReader::new(input));
        Self {
            tracker,
            reader,
            strictness,
            token: Vec::new(),
            last: None,
            joint: Joint::Usual,
            gaps: None,
            outline: None,
        }
    }

    fn whole(&mut self) -> Checked {
        self.parts(&self.tracker.constraints.format.layout)?;
        self.reader.skip_white_space();
        if self.reader.peek().is_some() { Err(self.unexpected("the end of the input")) } else { Ok(()) }
    }

    fn parts(&mut self, parts: &'a [Part]) -> Checked {
        for part in parts {
            match part {
                Part::Values(ids) => ids.iter().try_for_each(|&id| self.value(id))?,
                Part::Literal(word) => self.literal(word)?,
                Part::Glue => self.joint = Joint::Glued,
                Part::LineEnd => self.line_end()?,
                Part::List(list) => self.list(list)?,
                Part::OneOf(lines) => {
                    let starts = || {
                        lines
                            .iter()
                            .filter_map(|line| if let Part::Literal(word) = &line[0] { Some(word) } else { None })
                    };
                    let is_next = |(word, line): &(&String, &Vec<Part>)| match line.iter().any(Part::is_glue) {
                        true => self.reader.ahead().trim_ascii_start().starts_with(word.as_bytes()),
                        false => self.is_at(word, false),
                    };
                    match starts().zip(lines).find(is_next) {
                        Some((_, line)) => self.parts(line)?,
                        None => return Err(self.unexpected(&Vec::from_iter(starts().map(String::as_str)).join(" or "))),
                    }
                }
            }
        }
        Ok(())
    }

    fn list(&mut self, list: &'a List) -> Checked {
        match &list.length {
            Length::Given(count) => {
                let rounds = self.tracker.value(count).filter(|count| (0..=LONGEST_LIST).contains(count));
                let rounds = rounds.ok_or("the count of the next list is negative or too large")? as usize;
                self.tracker.enter(list, rounds);
                let noted = self.outline.as_mut().map(|outline| outline.begin_list(Some(count)));
                for round in 0..rounds {
                    let before = self.reader.offset();
                    if !list.between.is_empty() && round > 0 {
                        self.parts(&list.between)?;
                    }
                    self.parts(&list.body)?;
                    self.note_round(noted, before);
                    // A round that reads nothing is like all that follow it.
                    if self.reader.offset() == before {
                        break;
                    }
                }
            }
            Length::Until { rounds, terminator } => self.open_list(list, *rounds, terminator.as_deref())?,
            Length::WithinLine { rounds, tail } => self.list_within_line(list, *rounds, tail)?,
        }
        if let Some(gaps) = &mut self.gaps {
            list.members.iter().for_each(|&id| gaps.note_sums(&self.tracker, id));
        }
        let Some((rule, flaw)) = self.tracker.leave(list) else { return Ok(()) };
        self.reader.line -= u64::from(self.last.is_none() && self.reader.line > 1);
        Err(format!("{flaw}, which breaks {}", self.tracker.constraints.format.quote(rule)))
    }

    fn open_list(&mut self, list: &'a List, allowed: Span, terminator: Option<&str>) -> Checked {
        self.tracker.enter(list, allowed.most.min(LONGEST_LIST) as usize);
        let (mut rounds, ending) = (0, terminator.map_or("the end of the input".into(), |line| format!("`{line}`")));
        let noted = self.outline.as_mut().map(|outline| outline.begin_list(None));
        while !self.is_at(terminator.unwrap_or(""), true) {
            let before = self.reader.offset();
            if rounds < allowed.most && self.reader.peek().is_some() {
                self.parts(&list.body)?;
            }
            if self.reader.offset() == before {
                return Err(self.unexpected(&format!("{ending} after {}", text::count(rounds as usize, "round"))));
            }
            self.note_round(noted, before);
            rounds += 1;
        }
        if rounds < allowed.least {
            return Err(format!("{ending} comes after {rounds} rounds, but there must be {}", allowed.least));
        }
        let Some(line) = terminator else { return Ok(()) };
        line.split(' ').try_for_each(|word| self.literal(word)).and_then(|()| self.line_end())
    }

    fn note_round(&mut self, list: Option<usize>, start: u64) {
        if let Some((outline, list)) = self.outline.as_mut().zip(list) {
            outline.note_round(list, start as usize..self.reader.offset() as usize);
        }
    }

    fn list_within_line(&mut self, list: &'a List, allowed: Span, tail: &str) -> Checked {
        self.tracker.enter(list, allowed.most.min(LONGEST_LIST) as usize);
        for round in 0..allowed.most {
            let rest = self.reader.ahead().iter().copied().take_while(|&byte| byte != b'\n');
            if round >= allowed.least && rest.filter(|byte| !byte.is_ascii_whitespace()).eq(tail.bytes()) {
                break;
            }
            if round > 0 {
                self.parts(&list.between)?;
            }
            self.parts(&list.body)?;
        }
        Ok(())
    }

    /// Whether these words come next. No words stand for the end of the input.
    fn is_at(&mut self, words: &str, is_whole_line: bool) -> bool {
        let ends_at_break = is_whole_line && !words.is_empty() && self.strictness != Strictness::Tokens;
        let ahead = self.reader.ahead();
        let ahead = if ends_at_break { ahead.split(|&byte| byte == b'\n').next().unwrap_or(ahead) } else { ahead };
        let mut tokens = ahead.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        let are_next = words.split_whitespace().all(|word| tokens.next() == Some(word.as_bytes()));
        are_next && (!(ends_at_break || words.is_empty()) || tokens.next().is_none())
    }

    /// Passes what stands before a value or a literal.
    #[inline]
    fn separator(&mut self, next: Option<VariableId>) -> Checked {
        let mut is_joined =
            next.is_some_and(|id| self.last == Some(next) && self.tracker.constraints.format.variables[id].is_unspaced);
        if self.joint != Joint::Usual {
            is_joined = std::mem::replace(&mut self.joint, Joint::Usual) == Joint::Glued;
            if !is_joined && self.reader.peek().is_some_and(|byte| !byte.is_ascii_whitespace()) {
                return Err(self.unexpected("a blank"));
            }
        }
        match self.strictness {
            _ if is_joined => {}
            Strictness::Spaces if self.last.is_some() => drop(self.reader.next_if(|byte| byte == b' ')),
            Strictness::Spaces => {}
            Strictness::Lines => self.reader.skip_blanks(),
            Strictness::Tokens => self.reader.skip_white_space(),
        }
        self.last = Some(next);
        Ok(())
    }

    fn literal(&mut self, word: &str) -> Checked {
        self.separator(None)?;
        if !self.reader.ahead().starts_with(word.as_bytes()) {
            return Err(self.unexpected(&format!("`{word}`")));
        }
        self.reader.skip(word.len());
        self.joint = Joint::Unchecked;
        Ok(())
    }

    fn line_end(&mut self) -> Checked {
        self.last = None;
        let is_amid_token = std::mem::replace(&mut self.joint, Joint::Usual) == Joint::Unchecked
            && self.reader.peek().is_some_and(|byte| !byte.is_ascii_whitespace());
        self.reader.skip_blanks();
        let has_ended = self.reader.next_if(|byte| byte == b'\n').is_some() || self.reader.peek().is_none();
        if has_ended || (self.strictness == Strictness::Tokens && !is_amid_token) {
            Ok(())
        } else {
            Err(self.unexpected("the end of the line"))
        }
    }

    fn value(&mut self, id: VariableId) -> Checked {
        let constraints = self.tracker.constraints;
        let (format, variable) = (constraints.format, &constraints.format.variables[id]);
        self.separator(Some(id))?;
        let start = self.reader.offset() as usize;
        let longest = if variable.kind.is_text() {
            constraints.of[id].range.most.min(LONGEST_LIST) as usize
        } else {
            LONGEST_TOKEN
        };
        match (&variable.kind, &variable.extent) {
            (_, Some(extent)) => self.read_within(extent, longest),
            _ if variable.is_unspaced => {
                self.token.clear();
                self.token.extend(self.reader.next_if(|byte| !byte.is_ascii_whitespace()));
            }
            (ValueKind::Text(TextKind::Alphabet(alphabet)), _) if alphabet[0] == b' ' => {
                self.reader.read_while(|byte| byte != b'\n', longest + 1, &mut self.token);
                self.token.truncate(self.token.trim_ascii_end().len());
            }
            _ => self.reader.read_while(|byte| !byte.is_ascii_whitespace(), longest + 1, &mut self.token),
        }
        if self.token.is_empty() {
            return Err(self.unexpected(&variable.name));
        }
        let value = match &variable.kind {
            ValueKind::Whole => match variable.padding {
                None => number(&self.token, 0).ok_or_else(|| "a plain whole number".into()),
                Some(width) => padded_number(&self.token, width).ok_or_else(|| format!("a number of {width} digits")),
            },
            ValueKind::Decimal(places) => {
                number(&self.token, *places).ok_or_else(|| format!("a number with up to {places} decimal places"))
            }
            // An unknown word breaks the rule that lists the known ones.
            ValueKind::Word => Ok(format
                .words
                .iter()
                .position(|word| word.as_bytes() == self.token)
                .map_or(-1, |index| index as Integer)),
            ValueKind::Text(kind) => kind.length_of(&self.token),
        };
        let subject = |token: &[u8]| format!("{} is {}", variable.name, shown(token));
        let value = value.map_err(|wanted| format!("{}, which is not {wanted}", subject(&self.token)))?;
        self.tracker.begin(id);
        self.tracker.tracks[id].value = value;
        if variable.kind.is_text() {
            self.tracker.tracks[id].text.clone_from(&self.token);
        }
        if let Some(rule) = self.tracker.broken_by(id) {
            return Err(format!("{}, which breaks {}", subject(&self.token), format.quote(rule)));
        }
        if let Some(gaps) = &mut self.gaps {
            gaps.note_value(&self.tracker, id);
        }
        if let Some(outline) = &mut self.outline {
            outline.note_value(id, value, start..start + self.token.len());
        }
        self.tracker.commit(id);
        Ok(())
    }

    /// Reads a token that need not end at a blank.
    fn read_within(&mut self, Extent { is_signed, characters, width }: &Extent, longest: usize) {
        self.token.clear();
        self.token.extend(self.reader.next_if(|byte| *is_signed && byte == b'-'));
        let next = std::iter::from_fn(|| self.reader.next_if(|byte| characters.contains(&byte)));
        self.token.extend(next.take(width.unwrap_or(longest + 1)));
        self.token.truncate(self.token.trim_ascii_end().len());
        self.joint = Joint::Unchecked;
    }

    #[cold]
    fn unexpected(&mut self, wanted: &str) -> String {
        let ahead = self.reader.ahead();
        let line = ahead.split(|&byte| byte == b'\n').next().unwrap_or(ahead).trim_ascii_end();
        let found = match line.first() {
            _ if ahead.trim_ascii().is_empty() => "the input ends".into(),
            None => "the line ends".into(),
            Some(b' ' | b'\t') => "found a spare blank".into(),
            Some(_) => format!("found `{}`", shown(line)),
        };
        format!("expected {wanted}, but {found}")
    }
}

impl TextKind {
    /// The length of a text of this kind, or what it should have been.
    fn length_of(&self, text: &[u8]) -> Checked<Integer> {
        let text = if matches!(self, Self::Digits { is_signed: true, .. }) && text != b"-0" {
            text.strip_prefix(b"-").unwrap_or(text)
        } else {
            text
        };
        match self {
            Self::Alphabet(alphabet) => {
                let mut is_known = [false; 256];
                alphabet.iter().for_each(|&byte| is_known[usize::from(byte)] = true);
                if let Some(&stray) = text.iter().find(|&&byte| !is_known[usize::from(byte)]) {
                    return Err(format!("text of its alphabet: it has `{}`", shown(&[stray])));
                }
            }
            Self::Digits { .. } if !is_plain_digits(text) => return Err("a plain whole number".into()),
            Self::Digits { base, .. } if text.iter().any(|digit| *digit >= b'0' + base) => {
                return Err(format!("a number in base {base}"));
            }
            Self::Digits { .. } => {}
            Self::Balanced(brackets) => {
                let mut open = Vec::new();
                let fits = text.iter().all(|byte| match brackets.iter().position(|bracket| bracket == byte) {
                    Some(opening) if opening % 2 == 0 => {
                        open.push(brackets[opening + 1]);
                        true
                    }
                    _ => open.pop() == Some(*byte),
                });
                if !fits || !open.is_empty() {
                    return Err("a balanced string of its brackets".into());
                }
            }
        }
        Ok(text.len() as Integer)
    }
}

fn is_plain_digits(text: &[u8]) -> bool {
    !matches!(text, [] | [b'0', _, ..]) && text.iter().all(u8::is_ascii_digit)
}

/// A number without a plus or zeros in front, multiplied by ten for each of `places`.
#[inline]
fn number(token: &[u8], places: u32) -> Option<Integer> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let point = if places == 0 { None } else { digits.iter().position(|&byte| byte == b'.') };
    let (whole, fraction) = point.map_or((digits, &[][..]), |point| (&digits[..point], &digits[point + 1..]));
    let missing = places.checked_sub(fraction.len() as u32)?;
    let is_plain =
        is_plain_digits(whole) && fraction.iter().all(u8::is_ascii_digit) && (point.is_none() || !fraction.is_empty());
    if !is_plain || whole.len() + places as usize > 37 || token == b"-0" {
        return None;
    }
    let value = whole.iter().chain(fraction).fold(0, |value, digit| value * 10 + Integer::from(digit - b'0'));
    Some(if digits.len() < token.len() { -value } else { value } * Integer::pow(10, missing))
}

fn padded_number(token: &[u8], width: usize) -> Option<Integer> {
    let is_padded = token.len() == width && token.iter().all(u8::is_ascii_digit);
    is_padded.then(|| token.iter().fold(0, |value, digit| value * 10 + Integer::from(digit - b'0')))
}

fn shown(bytes: &[u8]) -> String {
    let cut = &bytes[..bytes.len().min(SHOWN_BYTES)];
    text::from_bytes(cut) + if cut.len() < bytes.len() { "…" } else { "" }
}
