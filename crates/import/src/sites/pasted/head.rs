//! What stands above a pasted statement: the number, the title, the labels and the limits.

use std::sync::LazyLock;

use judge_base::text::pattern;
use regex::Regex;

use crate::sites::boj::{self, BojDetails};
use crate::sites::page::SitePage;

/// The headings of the table of limits, which a paste may have run together.
pub static LIMITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"시간 ?제한[\s|*]*메모리 ?제한"));
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9.]+ ?초(?: *\([^)]*\))*"));
static MEMORY: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+ ?MB(?: *\([^)]*\))*"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)acmicpc\.net/problem/([0-9]+)|\b([0-9]{4,5}) ?번|\[([0-9]{4,5})\]|^#* *([0-9]{4,5})(?:[.:]| -) ")
});
/// In a title's line: pictures, tags, the targets of links, and the number with what goes with it.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"!\[[^\]]*\]|<[a-z/][^>]*>|\(?https?://\S+|\[(?:BOJ|백준)\]|\b[0-9]{4,5} ?번 *[-:：]?|\[[0-9]{4,5}\]|^#* *[0-9]{4,5}(?:[.:]| -) ",
    )
});
/// A line between the title and the limits: the statement's language, a tier, or a part of the table.
static NO_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:한국어|영어|English)$|\||-+$|(?:Bronze|Silver|Gold|Platinum|Diamond|Ruby|브론즈|실버|골드|플래티넘|다이아몬드|루비) ?[IV1-5]+$|티어|제출$|시간 ?제한|메모리 ?제한)",
    )
});

/// Labels that say nothing about judging.
const OTHER_LABELS: [&str; 10] =
    ["부분 성공", "성공", "실패", "서브태스크", "다국어", "언어 제한", "전체 채점", "번외", "출처", "분류"];
/// A title may end in one of these words too, so they count as labels only next to another label.
const ALSO_WORDS: [&str; 3] = ["점수", "출처", "분류"];

pub fn parse(head: &str) -> SitePage {
    let (above, limits) = head.split_at(LIMITS.find(head).map_or(0, |table| table.start()));
    let above = if above.is_empty() && !LIMITS.is_match(head) { head } else { above };
    let cell = |figure: &Regex| figure.find(limits).map_or(String::new(), |found| found.as_str().into());
    let number = NUMBER.captures(above).and_then(|found| Some(found.iter().skip(1).flatten().next()?.as_str().into()));
    let lines = above.lines().map(|line| MARKUP.replace_all(line.trim(), "").trim_matches(['#', '*', ' ']).to_owned());
    // A line that has the number beside other words is the title, whatever follows it.
    let numbered = above
        .lines()
        .zip(lines.clone())
        .find(|(whole, rest)| NUMBER.is_match(whole) && !whole.contains("://") && is_title(rest));
    let line = numbered.map(|(_, rest)| rest).or_else(|| lines.rev().find(|line| is_title(line))).unwrap_or_default();
    let (title, words) =
        without_labels(line.strip_prefix('[').and_then(|line| line.strip_suffix(']')).unwrap_or(&line));
    SitePage {
        boj: BojDetails { number, ..BojDetails::default() },
        title: title.into(),
        lacks: boj::LABELS.iter().filter(|label| words.contains(&label.word)).map(|label| label.lack).collect(),
        time: cell(&TIME),
        memory: cell(&MEMORY),
        ..SitePage::default()
    }
}

fn is_title(line: &str) -> bool {
    line.contains(char::is_alphanumeric) && !NO_TITLE.is_match(line)
}

/// A title, and the labels that follow it, with or without blanks between them.
fn without_labels(line: &str) -> (&str, Vec<&'static str>) {
    let known = || OTHER_LABELS.into_iter().chain(boj::LABELS.iter().map(|label| label.word));
    let (mut title, mut words) = (line, Vec::new());
    while let Some((word, rest)) = known().find_map(|word| Some((word, title.trim_end().strip_suffix(word)?))) {
        let is_joined = (!words.is_empty() && !title.ends_with(' ')) || known().any(|other| rest.ends_with(other));
        if rest.trim().is_empty() || (ALSO_WORDS.contains(&word) && !is_joined) {
            break;
        }
        words.push(word);
        title = rest;
    }
    (title.trim_end(), words)
}
