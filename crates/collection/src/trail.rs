//! Which problem a path is for. Each name on the way down adds to what the names above it have said, or replaces it.

use std::ops::RangeInclusive;

use judge_problems::workspace::naming;

use crate::sites::{ATCODER, BOJ, CODEFORCES, ContestSite, ELSEWHERE, NamingScheme};
use crate::words::{self, NameWord};

const YEARS: RangeInclusive<u32> = 2005..=2035;
const ATCODER_SERIES: [&str; 3] = ["abc", "arc", "agc"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemId {
    pub site: &'static ContestSite,
    /// Its number, its contest, its slug or its title, as one word in lower case.
    pub code: String,
    /// Empty unless the code is a contest's.
    pub letter: String,
}

#[derive(Clone, Default)]
pub struct Trail {
    site: Option<&'static ContestSite>,
    code: String,
    kind: CodeKind,
    letter: String,
    /// The last name, as one word.
    last: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum CodeKind {
    /// Any name, which may turn out to be a title.
    #[default]
    Name,
    /// A number that may as well be a year, a rating or the start of a range.
    Doubtful,
    Firm,
}

impl Trail {
    /// The start of a trail, below folders of which only a site's name counts.
    pub fn below(folders: impl IntoIterator<Item = String>) -> Self {
        Self {
            site: folders.into_iter().filter_map(|name| words::site(&words::split(&name))).last(),
            ..Self::default()
        }
    }

    /// The trail one folder further down, or at a file with this stem.
    pub fn enter(&self, name: &str) -> Self {
        let words = words::split(name);
        let mut next = match words::site(&words) {
            Some(site) if self.site.is_some_and(|own| own != site) => Self { site: Some(site), ..Self::default() },
            site => Self { site: site.or(self.site), ..self.clone() },
        };
        next.last = words::joined(&words);
        // In `12100. 2048 (Easy)/2048 (Easy).cpp`, the file only repeats the title.
        let is_repeated = self.kind != CodeKind::Name && !next.last.is_empty() && {
            let title = self.last.split_once(&self.code).map_or("", |(_, title)| title);
            title.trim_start_matches('번') == next.last
        };
        // Such as `src`, `Main`, or `Accepted (2)` in a problem's folder.
        let says_nothing = match words::without_fillers(&words) {
            [] => true,
            [only] => {
                only.is_submission_id()
                    || (words.len() > 1 && !self.code.is_empty() && only.number().is_some_and(|n| n < 10))
            }
            _ => false,
        };
        if !is_repeated && !says_nothing && !next.read_series(&words, &self.last) {
            match next.site.map(|site| site.scheme) {
                None => next.read_unknown(name, &words),
                Some(NamingScheme::Number(first, last)) => next.read_number(name, &words, first..=last),
                Some(NamingScheme::NumberedContest) => next.read_numbered_contest(&words),
                Some(NamingScheme::NamedContest) => next.read_named_contest(&words),
                Some(NamingScheme::Slug) => next.read_slug(&words),
            }
        }
        next
    }

    /// The problem of a file at the end of this trail.
    pub fn problem(&self) -> Option<ProblemId> {
        let (has_letter, is_name) = (!self.letter.is_empty(), self.kind == CodeKind::Name);
        let site = self.site.unwrap_or(if has_letter { &CODEFORCES } else { &BOJ });
        let is_whole = match site.scheme {
            // Many of BOJ's problems share a title, and differ only in their bounds.
            NamingScheme::Number(first, last) if *site == BOJ => {
                !is_name && self.code.parse().is_ok_and(|number| (first..=last).contains(&number))
            }
            NamingScheme::NumberedContest => has_letter != is_name,
            NamingScheme::NamedContest => has_letter || is_name,
            NamingScheme::Number(..) | NamingScheme::Slug => *site != ELSEWHERE,
        };
        (is_whole && !self.code.is_empty()).then(|| ProblemId {
            site,
            code: self.code.clone(),
            letter: self.letter.clone(),
        })
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    /// Whether it is in the folder of a site whose problems cannot be told apart.
    pub fn is_elsewhere(&self) -> bool {
        self.site == Some(&ELSEWHERE)
    }

    pub fn names_site(&self) -> bool {
        self.site.is_some()
    }

    /// Whether its code is a problem's or a contest's beyond doubt.
    pub fn is_firm(&self) -> bool {
        self.kind == CodeKind::Firm
    }

    /// Whether nothing but a title tells the problem.
    pub fn is_by_title(&self) -> bool {
        let has_slugs = self.site.is_some_and(|site| site.scheme == NamingScheme::Slug);
        self.kind == CodeKind::Name && self.letter.is_empty() && !has_slugs
    }

    fn set(&mut self, code: impl ToString, kind: CodeKind) {
        (self.code, self.kind, self.letter) = (code.to_string(), kind, String::new());
    }

    /// Reads `abc123_a`, or the `123` of `ABC/123`, which name their site by themselves.
    fn read_series(&mut self, words: &[NameWord], above: &str) -> bool {
        let series = words.iter().position(|word| ATCODER_SERIES.contains(&&*word.text));
        let (series, rest) = series.map_or((above, words), |at| (&words[at].text, &words[at + 1..]));
        let Some((number, rest)) = rest.split_first().filter(|_| ATCODER_SERIES.contains(&series)) else {
            return false;
        };
        let fits = number.text.len() == 3 || (number.text.len() < 3 && self.site == Some(&ATCODER));
        let Some(number) = number.number().filter(|_| fits) else { return false };
        // `ABC/001-100/` is a range.
        if rest.first().is_some_and(|word| word.text.len() == 3 && word.number().is_some()) {
            self.last = series.into();
            return true;
        }
        self.site = Some(&ATCODER);
        // In `abc042/c/arc058_a.cpp` the folders have said it already.
        if self.letter.is_empty() || !self.is_firm() {
            self.set(format!("{series}{number:03}"), CodeKind::Firm);
            self.letter = words::task_letter(rest).unwrap_or_default();
        }
        true
    }

    /// With no site named, a number is BOJ's, unless a letter makes it Codeforces's.
    fn read_unknown(&mut self, name: &str, words: &[NameWord]) {
        // The `A` of `1000 A+B` is no letter.
        let letter =
            |words| words::letter(words).filter(|(_, rest)| rest.first().is_none_or(|word| word.text.len() > 1));
        let own = words::without_fillers(words);
        if let [first, rest @ ..] = own
            && let Some(number) = first.number().filter(|&number| is_contest(number))
        {
            let is_letter =
                |(_, title): &(String, &[NameWord])| rest[0].is_joined || (title.is_empty() && number >= 100);
            // `1000s` and `100x` are ranges.
            if let Some((letter, _)) = letter(rest).filter(is_letter).filter(|(letter, _)| letter.as_str() < "o") {
                self.set(number, CodeKind::Firm);
                self.letter = letter;
                return;
            }
            if rest.is_empty() && number >= 100 && !self.is_firm() {
                return self.set(number, kind_of(number));
            }
        }
        let is_in_contest = self.kind != CodeKind::Name && self.code.parse().is_ok_and(is_contest);
        match letter(words).filter(|(_, rest)| is_in_contest && rest.iter().all(|word| word.number().is_none())) {
            Some((letter, title)) if self.is_firm() || title.is_empty() => self.take_letter(letter),
            _ => self.read_number(name, words, 1000..=99_999),
        }
    }

    fn read_number(&mut self, name: &str, words: &[NameWord], range: RangeInclusive<u32>) {
        let numbers = Vec::from_iter(words.iter().filter_map(NameWord::number).filter(|number| range.contains(number)));
        let own = words::without_fillers(words);
        let leading = own.first().and_then(NameWord::number).filter(|number| range.contains(number));
        let is_labelled = naming::number_before_title(name).is_some() || words::site(words).is_some();
        let is_range = matches!(numbers[..], [first, last] if first % 100 <= 1 && last >= first + 99);
        let found = match leading {
            _ if is_range => Some((numbers[0], CodeKind::Doubtful)),
            Some(number) if is_labelled => Some((number, CodeKind::Firm)),
            Some(number) if own.len() == 1 || !YEARS.contains(&number) => Some((number, kind_of(number))),
            // What a folder has said outweighs a number that only stands somewhere in a name.
            None if self.is_firm() => None,
            _ => {
                let firm = numbers.iter().copied().find(|&number| kind_of(number) == CodeKind::Firm);
                let any =
                    leading.or(numbers.first().copied().filter(|number| !YEARS.contains(number) || words.len() == 2));
                firm.or(any).map(|number| (number, kind_of(number)))
            }
        };
        match found {
            Some((number, _)) if self.is_firm() && self.code == number.to_string() => {}
            Some((number, kind)) => self.set(number, kind),
            None if self.is_firm() => {}
            // In `12100/a.cpp` the letter is only a name, but in `2020/a.cpp` it is a problem of that year's contest.
            None if own.len() == 1 && words::letter(own).is_some() && self.code.ends_with("00") => {}
            None => self.set(words::title(words), CodeKind::Name),
        }
    }

    fn read_numbered_contest(&mut self, words: &[NameWord]) {
        // The number of a round or a division is not its contest's.
        let is_round =
            |word: &NameWord| matches!(&*word.text, "round" | "r" | "div" | "edu" | "educational" | "global");
        let first = words.iter().take_while(|word| !is_round(word)).position(|word| word.number().is_some());
        let number = first.and_then(|at| Some((at, words[at].number().filter(|&number| is_contest(number))?)));
        let (own, leads) = (words::letter(words), |at| words::without_fillers(&words[..at]).is_empty());
        match number.map(|(at, number)| (at, number, words::letter(&words[at + 1..]))) {
            Some((at, number, Some((letter, _))))
                if letter != "s" && (leads(at) || (number >= 100 && !self.is_firm())) =>
            {
                self.set(number, CodeKind::Firm);
                self.letter = letter;
            }
            Some((at, number, _)) if leads(at) && (self.letter.is_empty() || !self.is_firm()) => {
                let is_range = words.get(at + 1).is_some_and(|word| word.number().is_some());
                self.set(number, if is_range { CodeKind::Doubtful } else { kind_of(number) });
            }
            _ => match own {
                Some((letter, title)) if self.is_firm() || (self.kind == CodeKind::Doubtful && title.is_empty()) => {
                    self.take_letter(letter);
                }
                // In `1234/Title.cpp`, only the title tells which of the contest's problems it is.
                _ if self.letter.is_empty() => {
                    self.set(words::title(words), CodeKind::Name);
                }
                _ => {}
            },
        }
    }

    fn read_named_contest(&mut self, words: &[NameWord]) {
        let own = words::without_fillers(words);
        let in_contest = words::after(&self.code, words);
        match (words::letter(in_contest.unwrap_or(own)), own) {
            _ if !self.letter.is_empty() => {}
            (Some((letter, title)), _) if self.is_firm() || in_contest.is_some() || title.is_empty() => {
                self.take_letter(letter[..1].into());
            }
            (None, [contest @ .., last]) if !last.is_joined && words::letter(&own[contest.len()..]).is_some() => {
                if !self.is_firm() {
                    self.set(words::joined(contest), CodeKind::Name);
                }
                self.take_letter(last.text.clone());
            }
            _ => self.set(words::title(own), CodeKind::Name),
        }
    }

    fn read_slug(&mut self, words: &[NameWord]) {
        let names_site = words::site(&words[..1]).is_some();
        self.set(words::joined(&words[usize::from(names_site)..]), CodeKind::Name);
    }

    /// The first letter on the way counts, since `b/a.cpp` is for B.
    fn take_letter(&mut self, letter: String) {
        if self.letter.is_empty() {
            self.letter = letter;
        }
    }
}

/// Whether Codeforces may have a contest or a gym with this number.
fn is_contest(number: u32) -> bool {
    matches!(number, 1..=2999 | 100_001..=109_999)
}

fn kind_of(number: u32) -> CodeKind {
    if number.is_multiple_of(100) || YEARS.contains(&number) { CodeKind::Doubtful } else { CodeKind::Firm }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem_of(path: &str) -> String {
        let found = path.split('/').fold(Trail::default(), |trail, name| trail.enter(name)).problem();
        found.map_or(String::new(), |id| format!("{} {}{}", id.site.name, id.code, id.letter))
    }

    #[test]
    fn paths_are_read_as_people_write_them() {
        let cases = [
            ("BOJ 1753", "01xxx/01753 | 1700/1753 | 1001-2000/1753 | 1753/source | 1753/90930664 | BOJ_1753/src/Main"),
            (
                "BOJ 1753",
                "백준/Gold/1753.\u{2005}최단경로/최단경로 | 1753번： 최단경로/홍길동 | 2024/1015/1753 | graphs/Boj1753",
            ),
            (
                "BOJ 1753",
                "Main_G4_1753_최단경로 | 2024-03-15_1753 | leetcode/boj/b1753/Main | 1753/Solution2 | boj/1753/a | 1753/dp_1024",
            ),
            ("BOJ 12100", "Gold/12100. 2048 (Easy)/2048 (Easy) | 12100_2048 | 12100/Main | 12100/a"),
            ("BOJ 1000", "1000 | 1000 A+B | Bronze/1000. A＋B/A＋B | 1000/src/Main | 1000s/1000 | 1000/67788990"),
            ("BOJ 2020", "2020 | 2020/main | boj2020 | 2020. 제목/제목"),
            ("Codeforces 1234a", "1234/A | cf1234a | 1234A | 1234_a | 1234/A/Main | 1200/30/1234a | 1234A-SomeTitle"),
            ("Codeforces 1234a", "Code Forces/800/1234A - Title | cf/1234 - Round 590 (Div. 3)/A. Title/main"),
            ("Codeforces 1234b2", "1234/B2 | codeforces/1234B2 | codeforces/1234/b2/a"),
            ("Codeforces sometitle", "codeforces/Round 632 (Div. 2)/A_Some_Title | cf/800/A. Some Title/Accepted (2)"),
            ("AtCoder abc123a", "abc123/a | abc123_a | ABC/123/A | abc123/src/bin/a | abc123/a2 | ABC123A | abc123_1"),
            ("AtCoder abc123a", "atcoder/abc/101-200/abc123/abc123_a/12345678 | abc123/a/arc058_c | abc123/A - Title"),
            ("AtCoder dpa", "atcoder/dp/a | atcoder/dp_a | atcoder/dp/dp_a/main"),
            ("Kattis twostones", "Kattis/twostones | kattis/src/Take Two Stones/two_stones | kattis/twostones/Main"),
            ("CSES 1068", "cses/1068 | CSES/Introductory/1068 - Weird Algorithm"),
            ("CSES weirdalgorithm", "cses/Introductory/01_weird_algorithm | CSES/Weird Algorithm/main"),
            (
                "",
                "프로그래머스/1/12901. 2016년/2016년 | SWEA/D2/1204. 제목/제목 | boj/LeetCode/1753 | boj/Solution_1204_SWEA",
            ),
            (
                "",
                "2020/day1/main | kakao_2020_1 | 1700/notes | week1/main | boj/최단경로 | codeforces/Round 632/A | abc123/main",
            ),
        ];
        for (expected, paths) in cases {
            paths.split(" | ").for_each(|path| assert_eq!(problem_of(path), expected, "{path}"));
        }
    }
}
