//! Colours, and text that is safe to put on a terminal.

use anstyle::{AnsiColor, Style};
use judge_model::Verdict;
use textwrap::WordSeparator;
use textwrap::core::Word;
use unicode_width::UnicodeWidthChar;

/// The width of tables and of running text.
pub const COLUMNS: usize = 80;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const NEAR: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Pc | Verdict::Unsure => NEAR,
        Verdict::Skip => FAINT,
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        _ => BAD,
    }
}

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub fn unpainted(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// One line of untrusted text, with the characters that could control a terminal written as escapes.
pub fn safe(text: &str) -> String {
    let is_control = |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_control) {
        return text.into();
    }
    text.chars().map(|c| if is_control(c) { escaped(c) } else { c.into() }).collect()
}

pub fn safe_lines(text: &str) -> String {
    text.lines().map(|line| safe(&line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

/// Like [`safe`], and with what is blank or has no width made visible too.
pub fn visible(text: &str) -> String {
    let shown = text.chars().map(|c| match c {
        ' ' => "·".into(),
        c if c.is_whitespace() || c.width().unwrap_or(0) == 0 => escaped(c),
        c => c.to_string(),
    });
    safe(&shown.collect::<String>())
}

fn escaped(c: char) -> String {
    match c {
        '\t' | '\r' | '\n' => c.escape_default().collect(),
        ..='\x7F' => format!("\\x{:02x}", c as u32),
        _ => format!("<U+{:04X}>", c as u32),
    }
}

/// A text in lines of at most so many columns. An empty text has none.
pub fn wrapped(text: &str, columns: usize) -> Vec<String> {
    // A path breaks after a folder, so that the file's name stays whole.
    let words = WordSeparator::Custom(|line| Box::new(line.split_inclusive([' ', '/']).map(Word::from)));
    textwrap::wrap(text, textwrap::Options::new(columns).word_separator(words))
        .into_iter()
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

/// As much of a line as fits in so many columns.
pub fn fitted(line: &str, columns: usize) -> String {
    let mut used = 0;
    let kept: String = line
        .chars()
        .take_while(|c| {
            used += c.width().unwrap_or(1).max(1);
            used < columns
        })
        .collect();
    if kept.len() < line.len() { kept + "…" } else { kept }
}
