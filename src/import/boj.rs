//! What the parts of a Baekjoon Online Judge page mean, in whatever form the page was kept.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::Imported;
use crate::model::{EXPLANATION, LanguageLimits};
use crate::text::pattern;
use crate::units::{Bytes, Limit, Time};

/// A label beside a title that stands for a program of the site's.
pub struct Label {
    pub class: &'static str,
    pub word: &'static str,
    lack: &'static str,
}

pub static LABELS: [Label; 5] = [
    Label { class: "spj", word: "스페셜 저지", lack: CHECKER },
    Label { class: "func", word: "함수 구현", lack: "a grader" },
    Label { class: "interactive", word: "인터랙티브", lack: "an interactor" },
    Label { class: "two-steps", word: "투 스텝", lack: "a manager for its two runs" },
    Label { class: "partial", word: "점수", lack: "a checker that gives partial scores" },
];
const CHECKER: &str = "a checker";

/// The site doubles the memory of each of these languages. Then come the factor of the time, extra seconds and extra MB.
const EXTRAS: [(&str, u32, u64, u64); 6] = [
    ("python", 3, 2, 32),
    ("python2", 3, 2, 32),
    ("pypy", 3, 2, 128),
    ("java", 2, 1, 16),
    ("kotlin", 2, 1, 16),
    ("javascript", 3, 2, 0),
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

#[derive(Default)]
pub struct BojPage {
    pub number: Option<String>,
    pub title: String,
    pub labels: Vec<&'static Label>,
    /// The cells of the table of limits, such as `1 초 (추가 시간 없음)` and `512 MB`.
    pub time: String,
    pub memory: String,
    /// Lines such as `Java 11: 2 초`.
    pub language_times: Vec<String>,
    pub language_memories: Vec<String>,
    /// Each heading, with its Markdown.
    pub sections: Vec<(String, String)>,
    pub translations: BTreeMap<&'static str, String>,
    pub samples: Vec<(String, String)>,
    pub is_pasted: bool,
    pub flattened: Vec<usize>,
    pub is_restored: bool,
    pub subtask_points: Vec<f64>,
    pub guesses: Vec<String>,
}

impl BojPage {
    pub fn section(&self, heading: &str) -> &str {
        self.sections.iter().find(|(own, _)| own == heading).map_or("", |(_, text)| text)
    }

    pub fn into_problem(mut self, file_stem: &str) -> Imported {
        let (time_limit, memory_limit) = (figure::<Time>(&self.time), figure::<Bytes>(&self.memory));
        let extra_time = time_limit.filter(|_| !self.time.contains("추가 시간 없음"));
        let mut language_limits =
            extras(extra_time, memory_limit.filter(|_| !self.memory.contains("추가 메모리 없음")));
        for (language, Time(time)) in greatest(&self.language_times) {
            language_limits.entry(language).or_default().time = Some(time);
        }
        for (language, memory) in greatest(&self.language_memories) {
            language_limits.entry(language).or_default().memory = Some(memory);
        }
        // A language would otherwise take the limit of the one that it is like.
        if !self.language_times.is_empty() || !self.language_memories.is_empty() {
            for (language, ..) in EXTRAS {
                let own = language_limits.entry(language).or_default();
                *own = LanguageLimits {
                    time: own.time.or(time_limit.map(|time| time.0)),
                    memory: own.memory.or(memory_limit),
                };
            }
        }

        let tolerance = tolerance(self.section("Output"));
        let has_several_answers = ["아무", "여러"].iter().any(|word| self.section("Output").contains(word));
        let lacks = self.labels.iter().map(|label| label.lack);
        let lacks = lacks.filter(|&lack| lack != CHECKER || tolerance.is_none() || has_several_answers);
        let number = self.number.clone().or_else(|| leading_number(file_stem));
        if let Some(guessed) = number.as_ref().filter(|&number| self.number.is_none() && number != file_stem) {
            self.guesses.push(format!("its number is taken to be {guessed}, by the file's name"));
        }
        Imported {
            title: [self.title, file_stem.into(), "Untitled".into()]
                .into_iter()
                .find(|title| !title.is_empty())
                .unwrap_or_default(),
            url: number.as_deref().map(address),
            number,
            time_limit,
            memory_limit,
            language_limits,
            tolerance,
            statement: statement(&self.sections),
            translations: self.translations,
            samples: self.samples,
            is_pasted: self.is_pasted,
            flattened: self.flattened,
            is_restored: self.is_restored,
            subtask_points: self.subtask_points,
            lacks: lacks.chain(time_limit.is_none().then_some("a time limit")).collect(),
            guesses: self.guesses,
            ..Imported::default()
        }
    }
}

pub fn statement(sections: &[(String, String)]) -> String {
    let sections = sections.iter().filter(|(_, text)| !text.is_empty());
    Vec::from_iter(sections.map(|(heading, text)| format!("## {heading}\n\n{text}\n"))).join("\n")
}

/// The limits that the site gives slower languages. A limit that is `None` gets no extra.
pub fn extras(time: Option<Time>, memory: Option<Bytes>) -> BTreeMap<&'static str, LanguageLimits> {
    let each = EXTRAS.iter().map(|&(language, factor, seconds, mib)| {
        let time = time.map(|Time(time)| time * factor + Duration::from_secs(seconds));
        (language, LanguageLimits { time, memory: memory.map(|memory| memory + memory + Bytes::from_mib(mib)) })
    });
    each.filter(|(_, own)| *own != LanguageLimits::default()).collect()
}

/// Our name for one of the site's languages.
pub fn language(name: &str) -> Option<&'static str> {
    static PATTERNS: LazyLock<[Regex; 16]> =
        LazyLock::new(|| LANGUAGES.map(|(_, names)| pattern(&format!("^(?:{names})"))));
    PATTERNS.iter().position(|names| names.is_match(name)).map(|index| LANGUAGES[index].0)
}

/// The site has several versions of a language, and the most generous of their limits is taken.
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
fn figure<T>(cell: &str) -> Option<T>
where
    Limit<T>: FromStr,
{
    let words: String = cell.split('(').next()?.split_whitespace().take(2).collect();
    words.parse().ok().map(|Limit(limit)| limit)
}

/// The error that a statement allows, as in `절대/상대 오차는 10<sup>-9</sup>까지 허용한다`.
fn tolerance(output: &str) -> Option<f64> {
    static BOUND: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:\b|[^0-9.])(?:10(?:<sup>|\^[{(]?)?|1[eE])\s*[-−–](\d{1,2})|\b0\.(0+1)(?:\D|$)"));
    let mut sentences = output.lines().filter(|line| line.contains("오차") || line.contains(" error"));
    let found = sentences.find_map(|line| BOUND.captures(line))?;
    let digits = found.get(1).map_or_else(|| Some(found[2].len()), |exponent| exponent.as_str().parse().ok());
    format!("1e-{}", digits.filter(|&digits| digits > 0)?).parse().ok()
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
