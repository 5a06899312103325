//! Which problem a path is for. Each name on the way down adds to what the names above it have said, or replaces it.

use std::ops::RangeInclusive;

use judge_problems::workspace::naming;

use crate::sites::{ATCODER, BOJ, CODEFORCES, ELSEWHERE, NamingScheme, OnlineJudge};
use crate::words::{self, NameWord};

const YEARS: RangeInclusive<u32> = 2005..=2035;
/// With no site named, a number above these is BOJ's, whatever letter follows it.
const CODEFORCES_CONTESTS: RangeInclusive<u32> = 1..=2999;
const CODEFORCES_GYMS: RangeInclusive<u32> = 100_001..=109_999;
const ATCODER_SERIES: [&str; 3] = ["abc", "arc", "agc"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemId {
    pub site: &'static OnlineJudge,
    /// Its number, its contest, its slug or its title, as one word in lower case.
    pub code: String,
    /// Empty unless the code is a contest's.
    pub letter: String,
}

#[derive(Clone, Default)]
pub struct Trail {
    site: Option<&'static OnlineJudge>,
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
        if !is_repeated && !next.read_series(&words, &self.last) {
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
        let (contest, own) = (format!("{series}{number:03}"), words::letter(rest));
        // In `abc042/c/arc058_a.cpp` the folders have said it already.
        if self.letter.is_empty() || !self.is_firm() {
            self.set(contest, CodeKind::Firm);
            self.letter = own.map_or(String::new(), |(letter, _)| letter[..1].into());
        }
        true
    }

    /// With no site named, a number is BOJ's, unless a letter makes it Codeforces's.
    fn read_unknown(&mut self, name: &str, words: &[NameWord]) {
        let is_contest = |number: u32| CODEFORCES_CONTESTS.contains(&number) || CODEFORCES_GYMS.contains(&number);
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
            Some(number) if own.len() == 1 => Some((number, kind_of(number))),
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
            None => self.read_title(words),
        }
    }

    fn read_numbered_contest(&mut self, words: &[NameWord]) {
        let is_contest = |number: &u32| CODEFORCES_CONTESTS.contains(number) || CODEFORCES_GYMS.contains(number);
        // The number of a round or a division is not its contest's.
        let is_round =
            |word: &NameWord| matches!(&*word.text, "round" | "r" | "div" | "edu" | "educational" | "global");
        let first = words.iter().take_while(|word| !is_round(word)).position(|word| word.number().is_some());
        let number = first.and_then(|at| Some((at, words[at].number().filter(is_contest)?)));
        let (own, leads) = (words::letter(words), |at| words::without_fillers(&words[..at]).is_empty());
        match number.map(|(at, number)| (at, number, words::letter(&words[at + 1..]))) {
            Some((at, number, Some((letter, _)))) if letter != "s" && (leads(at) || !self.is_firm()) => {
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
                _ if self.letter.is_empty() && !words.iter().all(NameWord::is_filler) => {
                    self.set(words::title(words), CodeKind::Name);
                }
                _ => {}
            },
        }
    }

    fn read_named_contest(&mut self, words: &[NameWord]) {
        let own = words::without_fillers(words);
        match (words::letter(own), own) {
            _ if !self.letter.is_empty() || own.is_empty() => {}
            (Some((letter, title)), _) if self.is_firm() || title.is_empty() => self.take_letter(letter[..1].into()),
            (None, [contest @ .., last]) if words::letter(&own[contest.len()..]).is_some() && !last.is_joined => {
                if !self.is_firm() {
                    self.set(words::joined(contest), CodeKind::Name);
                }
                self.take_letter(last.text.clone());
            }
            _ => self.set(words::title(own), CodeKind::Name),
        }
    }

    fn read_slug(&mut self, words: &[NameWord]) {
        if !words.iter().all(NameWord::is_filler) {
            let names_site = words::site(&words[..1]).is_some();
            self.set(words::joined(&words[usize::from(names_site)..]), CodeKind::Name);
        }
    }

    /// A name with no code in it leaves a firm code alone. A doubtful one lasts only through names such as `src` and
    /// `Main`, and the ID of a submission.
    fn read_title(&mut self, words: &[NameWord]) {
        let says_nothing = |word: &NameWord| word.is_filler() || word.number().is_some_and(|id| id > 999_999);
        if !self.is_firm() && !words.iter().all(says_nothing) {
            self.set(words::title(words), CodeKind::Name);
        }
    }

    /// The first letter on the way counts, since `b/a.cpp` is for B.
    fn take_letter(&mut self, letter: String) {
        if self.letter.is_empty() {
            self.letter = letter;
        }
    }
}

fn kind_of(number: u32) -> CodeKind {
    if number.is_multiple_of(100) || YEARS.contains(&number) { CodeKind::Doubtful } else { CodeKind::Firm }
}
