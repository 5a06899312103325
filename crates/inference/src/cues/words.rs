//! Single words, and what each stands for.

use regex::Captures;

/// The words for each number from 1 on.
pub const NUMBERS: [&str; 12] = [
    "하나의|한|one|single",
    "두|two",
    "세|three",
    "네|넷|four",
    "다섯|five",
    "여섯|six",
    "일곱|seven",
    "여덟|eight",
    "아홉|nine",
    "열|ten",
    "열한|eleven",
    "열두|twelve",
];

/// The words for powers of ten, with their zeros.
const POWERS: [(&str, usize); 11] = [
    ("십", 1),
    ("백", 2),
    ("천", 3),
    ("만", 4),
    ("억", 8),
    ("조", 12),
    ("ten", 1),
    ("hundred", 2),
    ("thousand", 3),
    ("million", 6),
    ("billion", 9),
];

/// The headings of each section, in small letters.
pub const STORY: &[&str] = &["description", "problem", "problem statement", "문제"];
pub const INPUT: &[&str] = &["input", "input format", "input specification", "입력", "입력 형식"];
pub const OUTPUT: &[&str] = &["output", "output format", "output specification", "출력", "출력 형식"];
pub const LIMITS: &[&str] = &["limits", "constraints", "제한", "제약 조건", "제한 사항", "제약 사항"];

pub fn number(word: &str) -> Option<usize> {
    Some(NUMBERS.iter().position(|all| all.split('|').any(|own| own == word))? + 1)
}

/// The zeros of all the powers in some words: five for `십만`.
pub fn zeros(words: &str) -> usize {
    POWERS.iter().map(|(power, zeros)| words.matches(power).count() * zeros).sum()
}

/// What the groups of a match hold. Each language has its own, so most are empty.
pub fn groups<'a>(found: &Captures<'a>) -> impl Iterator<Item = &'a str> {
    found.iter().skip(1).flatten().map(|group| group.as_str())
}

pub fn first_group<'a>(found: &Captures<'a>) -> &'a str {
    groups(found).next().unwrap_or_default()
}
