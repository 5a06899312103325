//! The words in the name of a file or a folder, and what some of them mean.

use crate::sites::{self, ContestSite, ELSEWHERE};

/// A run of letters or of digits, in lower case.
pub struct NameWord {
    pub text: String,
    /// Nothing stands between it and the word before it.
    pub is_joined: bool,
}

/// `BOJ1753_shortestPath` has the words `boj`, `1753`, `shortest` and `path`.
pub fn split(name: &str) -> Vec<NameWord> {
    let is_latin = |c: char| c < '\u{250}';
    let (mut words, mut last) = (Vec::<NameWord>::new(), ' ');
    for c in name.chars() {
        if c.is_alphanumeric() {
            let is_joined = last.is_alphanumeric();
            let is_same_kind = c.is_numeric() == last.is_numeric() && is_latin(c) == is_latin(last);
            match words.last_mut() {
                Some(word) if is_joined && is_same_kind && !(last.is_lowercase() && c.is_uppercase()) => {
                    word.text.extend(c.to_lowercase());
                }
                _ => words.push(NameWord { text: c.to_lowercase().collect(), is_joined }),
            }
        }
        last = c;
    }
    words
}

/// The words as one, so that `Two Stones`, `two_stones` and `TwoStones` are the same.
pub fn joined(words: &[NameWord]) -> String {
    words.iter().map(|word| word.text.as_str()).collect()
}

impl NameWord {
    pub fn number(&self) -> Option<u32> {
        self.text.parse().ok()
    }

    /// Whether it could stand in the name of any solution, or of any folder of them.
    #[rustfmt::skip]
    pub fn is_filler(&self) -> bool {
        matches!(
            &*self.text,
            "main" | "source" | "sources" | "src" | "bin" | "code" | "sol" | "solution" | "solutions" | "solve" | "answer"
                | "program" | "index" | "app" | "problem" | "prob" | "task" | "contest" | "gym" | "ac" | "accepted" | "correct"
                | "cpp" | "java" | "py" | "python" | "rust" | "kotlin" | "js"
        ) || sites::called(&self.text).is_some()
    }

    pub fn is_submission_id(&self) -> bool {
        self.text.len() >= 7 && self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    #[rustfmt::skip]
    fn means_wrong(&self) -> bool {
        matches!(
            &*self.text,
            "wa" | "tle" | "mle" | "re" | "rte" | "wrong" | "rejected" | "incorrect" | "fail" | "fails" | "failed" | "timeout"
                | "limitexceeded" | "runtimeerror" | "compileerror" | "compilationerror"
                | "hacked" | "wip" | "todo" | "unsolved" | "notsolved" | "unfinished" | "incomplete" | "unaccepted"
                | "attempted" | "attempting" | "실패" | "오답" | "틀림" | "틀렸습니다" | "시간초과"
                | "메모리초과" | "런타임에러" | "미해결" | "미완" | "미완성" | "못품" | "못푼" | "푸는중"
        )
    }

    #[rustfmt::skip]
    fn means_tool(&self) -> bool {
        matches!(
            &*self.text,
            "gen" | "generator" | "generate" | "singlegen" | "checker" | "validator" | "interactor" | "grader" | "stress"
                | "test" | "tests" | "tester" | "template" | "brute" | "naive" | "slow" | "partial"
        )
    }
}

/// Each word, and each two neighbours as one, since people write both `Codeforces` and `code-forces`.
fn with_pairs(words: &[NameWord]) -> impl Iterator<Item = NameWord> {
    let runs = words.windows(1).chain(words.windows(2));
    runs.map(|run| NameWord { text: joined(run), is_joined: false })
}

/// The site that the words name. Of several, one whose problems can be told apart goes first.
pub fn site(words: &[NameWord]) -> Option<&'static ContestSite> {
    with_pairs(words).filter_map(|word| sites::called(&word.text)).min_by_key(|&site| *site == ELSEWHERE)
}

/// Whether its author has marked it as wrong or unfinished.
pub fn is_marked_wrong(words: &[NameWord]) -> bool {
    with_pairs(words).any(|word| word.means_wrong())
}

/// Whether a file is one of the tools that people keep beside a solution.
pub fn is_tool(words: &[NameWord]) -> bool {
    words.last().is_some_and(NameWord::means_tool) || matches!(words, [first, _] if first.means_tool())
}

pub fn without_fillers(words: &[NameWord]) -> &[NameWord] {
    &words[words.iter().take_while(|word| word.is_filler()).count()..]
}

/// The problem's letter that the words start with, such as `a` or `c2`, and the words after it.
pub fn letter(words: &[NameWord]) -> Option<(String, &[NameWord])> {
    let (first, rest) = without_fillers(words).split_first()?;
    let is_part = |word: &NameWord| word.is_joined && word.text.len() == 1 && word.number().is_some();
    match rest {
        // AtCoder's pages have `Ex` where its addresses have `h`.
        _ if first.text == "ex" => Some(("h".into(), rest)),
        _ if first.text.len() > 1 || first.number().is_some() => None,
        [part, rest @ ..] if is_part(part) => Some((format!("{}{}", first.text, part.text), rest)),
        _ => Some((first.text.clone(), rest)),
    }
}

/// The letter of one of AtCoder's tasks. Its first contests have `1` for A, and a number after a letter is a second try.
pub fn task_letter(words: &[NameWord]) -> Option<String> {
    match words.first().and_then(NameWord::number) {
        Some(number @ 1..=8) => char::from_digit(9 + number, 36).map(String::from),
        _ => letter(words).map(|(letter, _)| letter[..1].into()),
    }
}

/// The words that follow `start`, if they begin with it.
pub fn after<'a>(start: &str, words: &'a [NameWord]) -> Option<&'a [NameWord]> {
    (1..words.len()).find(|&count| joined(&words[..count]) == start).map(|count| &words[count..])
}

/// A title as one word, without the letter or the place in a list that may stand before it.
pub fn title(words: &[NameWord]) -> String {
    let words = without_fillers(words);
    let words = &words[words.iter().take_while(|word| word.number().is_some()).count()..];
    joined(letter(words).map_or(words, |(_, rest)| rest))
}
