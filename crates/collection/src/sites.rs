//! The sites whose problems people collect, and how each names a problem.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContestSite {
    pub name: &'static str,
    /// What people call it in the names of files and folders, in lower case and without separators.
    words: &'static str,
    pub scheme: NamingScheme,
    /// A part of each name of its host.
    pub hosts: &'static str,
    /// Finds a problem's code in its address, and then its letter if it has one.
    pub address: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NamingScheme {
    /// A number, from the first of these to the second.
    Number(u32, u32),
    /// A contest's number and a letter, as in `1234A`.
    NumberedContest,
    /// A contest's name and a letter, as in `abc123_a`.
    NamedContest,
    /// A word, as in `twostones`.
    Slug,
}

use NamingScheme::{NamedContest, Number, NumberedContest, Slug};

const fn site(
    name: &'static str,
    words: &'static str,
    scheme: NamingScheme,
    hosts: &'static str,
    address: &'static str,
) -> ContestSite {
    ContestSite { name, words, scheme, hosts, address }
}

pub static BOJ: ContestSite = site(
    "BOJ",
    "boj bj baekjoon baekjun backjoon backjun beakjoon baejoon acmicpc solvedac 백준",
    Number(1000, 99_999),
    "acmicpc.net boj.kr",
    r"(?:\.net/problem|\.kr)/(\d+)",
);
pub static CODEFORCES: ContestSite = site(
    "Codeforces",
    "cf codeforces codeforce 코드포스",
    NumberedContest,
    "codeforces.",
    r"/(?:contest|gym|problem)/(\d+)/(?:problem/)?([a-z]\d?)\b",
);
pub static ATCODER: ContestSite =
    site("AtCoder", "atcoder 앳코더", NamedContest, "atcoder.jp", r"/tasks/([\w-]+)_(\w+)");

pub static SITES: [&ContestSite; 10] = [
    &BOJ,
    &CODEFORCES,
    &ATCODER,
    &site("CSES", "cses", Number(1000, 9999), "cses.fi", r"/task/(\d+)"),
    &site("Timus", "timus ural", Number(1000, 9999), "timus.ru", r"num=(\d+)"),
    &site("yukicoder", "yukicoder", Number(1, 9999), "yukicoder.me", r"/no/(\d+)"),
    &site("Kattis", "kattis", Slug, "kattis.com", r"/problems/([\w.]+)"),
    &site("SPOJ", "spoj", Slug, "spoj.com", r"/problems/(\w+)"),
    &site("CodeChef", "codechef", Slug, "codechef.com", r"/problems/(\w+)"),
    &site("DMOJ", "dmoj", Slug, "dmoj.ca", r"/problem/(\w+)"),
];

/// All the sites that are known only so that their numbers are not taken for BOJ's.
pub static ELSEWHERE: ContestSite = site(
    "other sites",
    "programmers pgs prgms 프로그래머스 swea swexpert swexpertacademy leetcode leet lc 리트코드 jungol 정올 codeup \
     코드업 codetree 코드트리 softeer goorm goormlevel 구름 algospot hackerrank hackerearth topcoder projecteuler uva luogu 洛谷 \
     acwing poj hdu zoj bzoj loj uoj qoj aoj aizu lightoj eolymp acmp beecrowd uri codewars codejam kickstart hackercup adventofcode aoc geeksforgeeks gfg",
    Slug,
    "",
    "",
);

pub fn called(word: &str) -> Option<&'static ContestSite> {
    static BY_WORD: LazyLock<HashMap<&str, &ContestSite>> = LazyLock::new(|| {
        let all = SITES.into_iter().chain([&ELSEWHERE]);
        all.flat_map(|site| site.words.split(' ').map(move |word| (word, site))).collect()
    });
    BY_WORD.get(word).copied()
}
