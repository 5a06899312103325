//! Joins the lines that a browser breaks when it copies a formula drawn by KaTeX or MathJax.

use std::sync::LazyLock;

use judge_base::text::pattern;
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

/// A longer formula is not looked for twice.
const MOST_SYMBOLS: usize = 80;

/// How a text's formulas were broken.
#[derive(Clone, Copy)]
pub struct BrokenFormulas {
    /// KaTeX's subscripts and powers are on lines of their own.
    at_scripts: bool,
    /// Each symbol is, as a browser copies MathML.
    at_symbols: bool,
}

impl BrokenFormulas {
    pub fn of(pasted: &str) -> Self {
        static POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"10 \n[-−]?[0-9]+\n[ \u{A0}]"));
        Self {
            at_scripts: pasted.contains("\n\u{200B}\n") || POWER.is_match(pasted),
            at_symbols: pasted.contains("\n≤\n") || pasted.contains("\n≦\n"),
        }
    }

    pub fn rejoined(self, prose: &str) -> String {
        static EXPONENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)([≤≦<×⋅] ?10) ?\n([-−]?[0-9]{1,2})$"));
        static BEFORE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([ (])\n([^\n])"));
        static AFTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"([^\n])\n( [^ \n]|[,;:)]|\.(?: |\n|$)|-th)"));
        // Some browsers copy a variable as a mathematical letter, such as 𝑛.
        let is_mathematical = |c: char| matches!(c, '\u{1D400}'..='\u{1D7FF}' | 'ℎ');
        let mut text: String =
            prose.chars().map(|c| c.nfkc().next().filter(|_| is_mathematical(c)).unwrap_or(c)).collect();
        if self.at_scripts {
            text = with_scripts(&text);
        }
        if self.at_symbols {
            text = without_repeats(&text);
        }
        if self.at_symbols && !self.at_scripts && Self::of(&text).at_symbols {
            text = with_symbols_joined(&text);
        }
        if self.at_scripts || self.at_symbols {
            text = BEFORE.replace_all(&text, "$1$2").into();
        }
        AFTER.replace_all(&EXPONENT.replace_all(&text, "$1^$2"), "$1$2").into()
    }
}

/// KaTeX has an empty line below a subscript, and starts the line after any script with a blank.
fn with_scripts(text: &str) -> String {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r" \n(\S[^\n]{0,24})\n(\n)? "));
    let script = |found: &Captures<'_>| {
        let (sign, words) = (if found.get(2).is_some() { '_' } else { '^' }, &found[1]);
        if is_symbol(words) { format!("{sign}{words}") } else { format!("{sign}{{{words}}}") }
    };
    SCRIPT.replace_all(text, script).into()
}

fn is_symbol(line: &str) -> bool {
    let is_number = !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_number || line.chars().count() == 1 || ["min", "max", "mod", "log", "gcd"].contains(&line)
}

/// KaTeX's formulas may come twice: first symbol by symbol, and then as they are drawn.
fn without_repeats(text: &str) -> String {
    let (lines, mut kept) = (Vec::from_iter(text.lines()), Vec::new());
    let mut rest = &lines[..];
    while let Some((&line, after)) = rest.split_first() {
        let symbols = rest.iter().take(MOST_SYMBOLS).take_while(|own| is_symbol(own)).count().min(rest.len() - 1);
        let is_repeated = |&count: &usize| {
            let is_shown = |c: &char| !c.is_whitespace() && !"^_{}".contains(*c);
            let mut drawn = rest[count].chars().filter(is_shown);
            let mut spelled = rest[..count].iter().flat_map(|own| own.chars()).filter(is_shown).peekable();
            !rest[count].starts_with(' ') && spelled.peek().is_some() && spelled.all(|c| drawn.next() == Some(c))
        };
        match (1..=symbols).rev().find(is_repeated) {
            Some(count) => {
                kept.push(rest[count]);
                rest = &rest[count + 1..];
            }
            None => {
                kept.push(line);
                rest = after;
            }
        }
    }
    kept.join("\n")
}

/// What follows a letter at once is taken for its subscript, and a number after a number for its exponent.
fn with_symbols_joined(text: &str) -> String {
    let (mut joined, mut last, mut is_in_script) = (String::new(), "", false);
    for line in text.lines() {
        let starts_with = |is_wanted: fn(char) -> bool| line.starts_with(is_wanted);
        let glue = match last.chars().last() {
            Some(end) if line.is_empty() || !(is_symbol(last) || end == ',') => "\n",
            Some(_) if is_in_script && starts_with(char::is_alphanumeric) => "\n",
            Some(end) if end.is_alphabetic() && starts_with(char::is_alphanumeric) => "_",
            Some(end) if end.is_numeric() && starts_with(char::is_numeric) => "^",
            Some(_) => "",
            None => "\n",
        };
        joined.extend([glue, line]);
        (last, is_in_script) = (line, ["_", "^"].contains(&glue) && is_symbol(line));
    }
    joined
}
