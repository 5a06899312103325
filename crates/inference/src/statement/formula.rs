//! The numbers, names and arithmetic in a sentence.

use judge_base::{caps, text};
use judge_format::syntax::{Expression, Function, Infix, Term};
use judge_format::{Integer, Span};
use regex::Regex;

use crate::cues::Cue;
use crate::patterns::{BLOCK, FIRST_CODE, regex};

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// As the statement has it.
    pub source: String,
    /// With the statement's names, which need not be those of the format.
    pub expression: Expression,
    /// Each name in it, from left to right.
    pub names: Vec<Symbol>,
    /// If it is a whole number.
    pub value: Option<Integer>,
}

/// A name in a statement. `x_1` is `x1`, and `A_i` is `A`.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub is_indexed: bool,
    /// 1 for `A_(i+1)`, and -1 for `A_(i-1)`.
    pub shift: Integer,
}

/// Whether two expressions differ only in the case of their names.
pub fn are_alike(a: &Expression, b: &Expression) -> bool {
    let [a, b] = [a, b].map(|expression| {
        let mut lowered = expression.clone();
        lowered.rewrite(&mut |part| {
            if let Term::Name(name, _) = &mut part.term.value {
                name.make_ascii_lowercase();
            }
        });
        lowered
    });
    a == b
}

/// Which formula of its sentence a character stands for, if it is a code.
pub fn index_of(code: char) -> Option<usize> {
    u32::from(code).checked_sub(FIRST_CODE).filter(|&offset| offset < 3 * BLOCK).map(|offset| (offset % BLOCK) as usize)
}

/// A text with a code for each formula, and those formulas. `long_names` are the English words that are names.
pub fn encode(text: &str, long_names: &[&str]) -> (String, Vec<Formula>) {
    let is_korean = text.contains(text::is_hangul);
    let (mut coded, mut formulas, mut rest) = (String::new(), Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_hyphen = first == '-' && coded.ends_with(|c: char| c.is_ascii_alphabetic() || index_of(c).is_some());
        let is_possessive = coded
            .strip_suffix(['\'', '’'])
            .is_some_and(|owner| owner.ends_with(|c: char| c.is_ascii_alphabetic() || index_of(c).is_some()));
        let is_compared = coded.trim_end().ends_with(['≤', '<', '≥', '>']);
        let mut scanner = Scanner { rest, takes_any_word: is_korean || is_compared, long_names, depth: 0 };
        if let Some(formula) = scanner.sum().filter(|_| !is_hyphen && !is_possessive) {
            let block = if formula.names.is_empty() { 0 } else { 1 + u32::from(!formula.is_name()) };
            coded.extend(char::from_u32(FIRST_CODE + block * BLOCK + formulas.len() as u32));
            formulas.push(Formula { source: rest[..rest.len() - scanner.rest.len()].into(), ..formula });
            rest = scanner.rest;
        } else {
            let length = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()).max(first.len_utf8());
            coded += if index_of(first).is_some() { " " } else { &rest[..length] };
            rest = &rest[length..];
        }
    }
    (coded, formulas)
}

impl Formula {
    fn new(expression: Expression, names: Vec<Symbol>) -> Self {
        Self { source: String::new(), expression, names, value: None }
    }

    /// A million and larger powers of ten are written as powers.
    pub fn constant(value: Integer) -> Self {
        let expression = match value.unsigned_abs().checked_ilog10() {
            Some(power @ 6..) if value.abs() == Integer::pow(10, power) => {
                let size = Expression::from(10).pow(Integer::from(power));
                if value < 0 { -size } else { size }
            }
            _ => value.into(),
        };
        Self { value: Some(value), ..Self::new(expression, Vec::new()) }
    }

    /// The name that it is, with or without the bars of a length or an absolute value.
    pub fn symbol(&self) -> Option<&Symbol> {
        self.names.first().filter(|_| self.is_name() || self.has_bars())
    }

    fn is_name(&self) -> bool {
        self.expression.as_name().is_some()
    }

    pub fn has_bars(&self) -> bool {
        matches!(&self.expression.term.value, Term::Absolute(inner) if inner.as_name().is_some())
    }

    /// The list that it adds up, if it is such a sum.
    pub fn summed(&self) -> Option<Self> {
        let Term::Call(Function::Sum, arguments) = &self.expression.term.value else { return None };
        let [list] = &arguments[..] else { return None };
        list.as_name().map(|_| Self { expression: list.clone(), ..self.clone() })
    }

    /// The exponent, if it is `10^K` or `10^K - 1` and too large to compute with.
    pub fn digits_of_huge(&self) -> Option<Integer> {
        let power = match &self.expression.term.value {
            Term::Binary(Infix::Subtract, sides) if sides[1] == 1.into() => &sides[0],
            _ => &self.expression,
        };
        let Term::Binary(Infix::Power, sides) = &power.term.value else { return None };
        match sides.each_ref().map(|side| &side.term.value) {
            [Term::Number(10, 0), &Term::Number(digits @ 10..10_000_000, 0)] if self.value.is_none() => Some(digits),
            _ => None,
        }
    }

    /// With each name replaced by its meaning, if each has one.
    pub fn written(&self, meaning: impl Fn(&Symbol) -> Option<Expression>) -> Option<Expression> {
        let mut meanings = self.names.iter().map(meaning).collect::<Option<Vec<_>>>()?.into_iter();
        let mut expression = self.expression.clone();
        expression.rewrite(&mut |part| match &part.term.value {
            Term::Name(..) => *part = meanings.next().unwrap_or_else(|| part.clone()),
            // The bars around a text mean its length, which the text's name has become already.
            Term::Absolute(inner) if matches!(inner.term.value, Term::Call(Function::Len, _)) => *part = *inner.clone(),
            _ => {}
        });
        Some(expression)
    }

    fn joined(self, sign: Infix, other: Self) -> Self {
        match self.value.zip(other.value).and_then(|(a, b)| sign.operator().apply(a, b)) {
            Some(value) if value.saturating_abs() <= Span::LIMIT => Self::constant(value),
            _ => Self::new(self.expression.binary(sign, other.expression), [self.names, other.names].concat()),
        }
    }

    /// A format's division rounds down, so `⌈N / 3⌉` becomes `-(-N / 3)`.
    pub fn rounded_up(self) -> Option<Self> {
        let Term::Binary(Infix::Divide, sides) = self.expression.term.value else { return None };
        let [above, below] = *sides;
        let is_simple = (above.as_name().is_some() || above.bracket.is_some())
            && matches!(below.term.value, Term::Name(..) | Term::Number(_, 0));
        is_simple.then(|| Self::new(-(-above / below), self.names))
    }

    fn wrapped(self, wrap: impl FnOnce(Expression) -> Expression) -> Self {
        Self::new(wrap(self.expression), self.names)
    }
}

struct Scanner<'a> {
    rest: &'a str,
    /// In English most words are not names.
    takes_any_word: bool,
    long_names: &'a [&'a str],
    depth: usize,
}

impl<'a> Scanner<'a> {
    /// Goes back to where it was if the attempt fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.rest;
        self.depth += 1;
        let outcome = (self.depth < caps::NESTING).then(|| read(self)).flatten();
        self.depth -= 1;
        self.rest = if outcome.is_some() { self.rest } else { start };
        outcome
    }

    fn take(&mut self, pattern: &Regex) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at(pattern.find(self.rest)?.end());
        self.rest = rest;
        Some(taken.trim())
    }

    fn sum(&mut self) -> Option<Formula> {
        let mut sum = self.product()?;
        // In `-1 -1` the second is a number of its own.
        while let Some((sign, term)) = self.attempt(|own| {
            own.take(regex!(r"^(?: ?\+ ?|- ?| - | -1(?-u:\b))")).and_then(|sign| own.term_after(sign, &sum))
        }) {
            sum = sum.joined(sign, term);
        }
        Some(sum)
    }

    fn term_after(&mut self, sign: &str, before: &Formula) -> Option<(Infix, Formula)> {
        match sign {
            "-1" => (before.value.is_none_or(|value| value > 1000)).then(|| (Infix::Subtract, Formula::constant(1))),
            "+" => Some((Infix::Add, self.product()?)),
            _ => Some((Infix::Subtract, self.product()?)),
        }
    }

    fn product(&mut self) -> Option<Formula> {
        let mut product = self.power()?;
        loop {
            let is_implied = self.rest.starts_with('(')
                || (product.value.is_some() && regex!("^[A-Za-z](?-u:\\b)").is_match(self.rest));
            let factor =
                self.attempt(|own| Some((own.take(regex!("^ ?[*/] ?")).or(is_implied.then_some("*"))?, own.power()?)));
            product = match factor {
                Some(("/", factor)) => product.joined(Infix::Divide, factor),
                Some((_, factor)) => product.joined(Infix::Multiply, factor),
                None => return Some(product),
            };
        }
    }

    fn power(&mut self) -> Option<Formula> {
        let base = self.attempt(Self::atom)?;
        let exponent = self.attempt(|own| own.take(regex!(r"^\^")).and_then(|_| own.atom()));
        Some(exponent.into_iter().fold(base, |base, exponent| base.joined(Infix::Power, exponent)))
    }

    fn atom(&mut self) -> Option<Formula> {
        if let Some(number) = self.take(regex!(r"^[0-9]+(?:\.[0-9]+)?(?:e[0-9]{1,2})?")) {
            let whole = regex!(r"\.0+$").replace(number, "");
            let (digits, zeros) = whole.split_once('e').unwrap_or((&whole, "0"));
            let value = format!("{digits}{}", "0".repeat(zeros.parse().ok()?)).parse().ok();
            // No rule is kept that has a number which a format cannot hold.
            let other = || Formula::new(Expression::number(number).unwrap_or(Integer::MAX.into()), Vec::new());
            return Some(value.map_or_else(other, Formula::constant));
        }
        if self.take(regex!("^-")).is_some() {
            let inner = self.power()?;
            return Some(inner.value.map_or_else(|| inner.wrapped(|own| -own), |value| Formula::constant(-value)));
        }
        let Some(opening) = self.take(regex!(r"^(?:[(⌊⌈|] ?|(?:min|max) ?[({] ?|sum\()")) else {
            return self.symbol().map(|symbol| Formula::new(Expression::name(&symbol.name), vec![symbol]));
        };
        let functions = [("min", Function::Min), ("max", Function::Max), ("sum", Function::Sum)];
        let mut inner = self.sum()?;
        if let Some((_, function)) = functions.into_iter().find(|(name, _)| opening.starts_with(name)) {
            let (mut arguments, mut names) = (vec![inner.expression], inner.names);
            while self.take(regex!("^ ?, ?")).is_some() {
                let next = self.sum()?;
                arguments.push(next.expression);
                names.extend(next.names);
            }
            inner = Formula::new(function.of(arguments), names);
        }
        self.take(regex!(r"^ ?[)}⌋⌉|]"))?;
        match opening {
            "⌈" => inner.rounded_up(),
            "|" => Some(inner.wrapped(Expression::abs)),
            "(" | "⌊" if inner.value.is_none() && !inner.is_name() => Some(inner.wrapped(Expression::bracketed)),
            _ => Some(inner),
        }
    }

    fn symbol(&mut self) -> Option<Symbol> {
        let word = self.take(regex!("^[A-Za-z]+[0-9]*"))?;
        let script = self
            .take(regex!(r"^(?:_\((?:[^()]|\([^()]*\))*\)|_-?[0-9]+|_ij|_[A-Za-z]|\[[^\[\]]*\])+"))
            .unwrap_or_default();
        let is_prose = match word {
            _ if !script.is_empty()
                || self.long_names.contains(&word)
                || word.ends_with(|c: char| c.is_ascii_digit())
                || regex!("^ ?[≤<≥>≠]").is_match(self.rest) =>
            {
                false
            }
            "a" | "A" | "I" => regex!("^ [a-z]{2}").is_match(self.rest) && !Cue::AfterName.is_in(self.rest),
            _ => {
                (word.len() > 1 && !self.takes_any_word && !regex!("^[A-Z]{2}$|^[A-Z][a-z]$").is_match(word))
                    || Cue::ShortWord.is_in(word)
            }
        };
        let parts =
            Vec::from_iter(regex!("[A-Za-z]+(?: ?[-+] ?[0-9])?|[0-9]+").find_iter(script).map(|part| part.as_str()));
        // Any letter in square brackets is an index, as in `A[r][c]`. After `_`, most are part of the name.
        let is_index = |part: &&str| {
            regex!("^(?:[ijknmNM](?: ?[-+] ?[0-9])?|ij|[a-z]+creasing)$").is_match(part)
                || (script.starts_with('[') && regex!("^[a-z]$").is_match(part))
        };
        let name =
            String::from_iter([word].into_iter().chain(
                parts.iter().copied().filter(|part| !is_index(part) && part.chars().all(char::is_alphanumeric)),
            ));
        let shift = regex!(r"^[_(\[]+[ij] ?([-+]) ?([0-9])[)\]]$").captures(script);
        let shift = shift.and_then(|found| format!("{}{}", &found[1], &found[2]).parse().ok()).unwrap_or(0);
        (!is_prose).then_some(Symbol { name, is_indexed: parts.iter().any(is_index), shift })
    }
}
