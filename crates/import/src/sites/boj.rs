//! What the parts of a Baekjoon Online Judge page mean, in whatever form the page was kept.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;

use judge_base::text::pattern;
use judge_base::units::{Bytes, Limit, Time};
use judge_model::{Lack, LanguageLimits};
use judge_problems::package::boj::{EXTRAS, extras};
use judge_statement::{EXPLANATION, Inline, Picture, Statement, TextStyle};
use regex::Regex;

/// A label beside a title, which says that the site judges with a program that the page does not have.
pub struct Label {
    pub class: &'static str,
    pub word: &'static str,
    pub lack: Lack,
}

pub static LABELS: [Label; 5] = [
    Label { class: "spj", word: "스페셜 저지", lack: Lack::Checker },
    Label { class: "func", word: "함수 구현", lack: Lack::Grader },
    Label { class: "interactive", word: "인터랙티브", lack: Lack::Interactor },
    Label { class: "two-steps", word: "투 스텝", lack: Lack::Manager },
    Label { class: "partial", word: "점수", lack: Lack::ScoringChecker },
];

/// Our languages, each with a pattern for the site's names of it.
const LANGUAGES: [(&str, &str); 16] = [
    ("c", r"C\d*( |$)"),
    ("cpp", r"C\+\+"),
    ("csharp", "C#"),
    ("python", "Python 3"),
    ("python2", "Python 2|PyPy2"),
    ("pypy", "PyPy3"),
    ("java", r"Java\b"),
    ("kotlin", "Kotlin"),
    ("javascript", r"node\.js"),
    ("rust", "Rust"),
    ("go", r"Go\b"),
    ("ruby", "Ruby"),
    ("haskell", "Haskell"),
    ("ocaml", "OCaml"),
    ("pascal", "Pascal"),
    ("text", "Text"),
];

/// What only this site's pages have.
#[derive(Default)]
pub struct BojDetails {
    pub number: Option<String>,
    /// Lines such as `Java 11: 2 초`.
    pub language_times: Vec<String>,
    pub language_memories: Vec<String>,
}

impl BojDetails {
    /// The site's usual extras for slow languages, unless the page denies them or lists limits of its own.
    pub fn language_limits(&self, time_cell: &str, memory_cell: &str) -> BTreeMap<&'static str, LanguageLimits> {
        let (time, memory) = (figure::<Time>(time_cell), figure::<Bytes>(memory_cell));
        let mut limits = extras(
            time.filter(|_| !time_cell.contains("추가 시간 없음")),
            memory.filter(|_| !memory_cell.contains("추가 메모리 없음")),
        );
        for (language, Time(time)) in greatest(&self.language_times) {
            limits.entry(language).or_default().time = Some(time);
        }
        for (language, memory) in greatest(&self.language_memories) {
            limits.entry(language).or_default().memory = Some(memory);
        }
        // Without a limit of its own, a language such as PyPy would inherit the one that the page gives to Python.
        if !self.language_times.is_empty() || !self.language_memories.is_empty() {
            for (language, ..) in EXTRAS {
                let own = limits.entry(language).or_default();
                *own = LanguageLimits { time: own.time.or(time.map(|time| time.0)), memory: own.memory.or(memory) };
            }
        }
        limits
    }
}

/// A part of a page as it is stored. Its links would lead nowhere outside the site, and tags for the italics of every
/// variable would make `statement.md` hard to read.
pub fn simplified(mut section: Statement) -> Statement {
    section.rewrite(|inline| match inline {
        Inline::Link(_, content) | Inline::Styled(TextStyle::Italic | TextStyle::Underlined, content) => content,
        Inline::Picture(Picture { source, .. }) => vec![Inline::Picture(Picture { source, ..Picture::default() })],
        other => vec![other],
    });
    section
}

/// Our name for one of the site's languages.
pub fn language(name: &str) -> Option<&'static str> {
    static PATTERNS: LazyLock<[Regex; 16]> =
        LazyLock::new(|| LANGUAGES.map(|(_, names)| pattern(&format!("^(?:{names})"))));
    PATTERNS.iter().position(|names| names.is_match(name)).map(|index| LANGUAGES[index].0)
}

/// Each language's limit, from lines such as `Java 11: 2 초`. Of several versions of a language, the greatest counts.
fn greatest<T: Copy + PartialOrd>(lines: &[String]) -> BTreeMap<&'static str, T>
where
    Limit<T>: FromStr,
{
    let mut limits = BTreeMap::new();
    let read = |line: &String| {
        let (name, value) = line.rsplit_once(':')?;
        language(name.trim_start_matches(['-', '*', ' '])).zip(figure::<T>(value))
    };
    for (language, value) in lines.iter().filter_map(read) {
        let most = limits.entry(language).or_insert(value);
        *most = if value > *most { value } else { *most };
    }
    limits
}

/// The limit at the start of a cell, which may hold no number at all.
pub fn figure<T>(cell: &str) -> Option<T>
where
    Limit<T>: FromStr,
{
    let words: String = cell.split('(').next()?.split_whitespace().take(2).collect();
    words.parse().ok().map(|Limit(limit)| limit)
}

pub fn address(number: &str) -> String {
    format!("https://www.acmicpc.net/problem/{number}")
}

pub fn leading_number(text: &str) -> Option<String> {
    Some(text.trim().chars().take_while(char::is_ascii_digit).collect::<String>()).filter(|number| !number.is_empty())
}

/// The number in an address that ends in `/problem/1000`.
pub fn number_in(address: &str) -> Option<String> {
    let number = address.rsplit_once("/problem/")?.1.split(['/', '?', '#']).next()?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then(|| number.into())
}

/// The points in a cell or a heading, such as `30` or `서브태스크 1 (30점)`.
pub fn points(text: &str) -> Option<f64> {
    let figure = text.rsplit('(').next()?.trim().trim_end_matches(|c: char| !c.is_ascii_digit());
    figure.parse().ok().filter(|points| (0.0..1e9).contains(points))
}

pub fn subtask_heading(number: usize, points: f64) -> String {
    format!("Subtask {number} ({points} points)")
}

pub fn explanation_heading(sample: impl std::fmt::Display) -> String {
    format!("{EXPLANATION} {sample}")
}
