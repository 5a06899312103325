//! The `README.md` that the BaekjoonHub extension writes beside each solution. It has no limits and no samples.

use std::sync::LazyLock;

use anyhow::Result;
use judge_base::text::pattern;
use judge_statement::read;
use regex::Regex;

use super::boj;
use super::page::SitePage;

/// `# [Gold V] Title - 12865`, and a link that tells this site from the others that the extension serves.
static START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\A\s*# \[[^\]\n]*\] (.*) - (\d+)\s*\n\[문제 링크\]\(https://www\.acmicpc\.net/"));

const SECTIONS: [(&str, &str); 3] = [("문제 설명", "Problem"), ("입력", "Input"), ("출력", "Output")];

pub fn is_readme(text: &str) -> bool {
    START.is_match(text)
}

/// `None` for any other text.
pub fn parse(readme: &str) -> Result<Option<SitePage>> {
    let Some(start) = START.captures(readme) else { return Ok(None) };
    let mut page = SitePage { title: start[1].trim().into(), ..SitePage::default() };
    page.boj.number = Some(start[2].into());
    for (theirs, ours) in SECTIONS {
        page.sections.push((ours.into(), boj::simplified(read::html(section(readme, theirs).unwrap_or_default())?)));
    }
    Ok(Some(page))
}

pub fn section<'a>(readme: &'a str, heading: &str) -> Option<&'a str> {
    let mut parts = readme.split("\n### ").filter_map(|part| part.split_once('\n'));
    parts.find(|(own, _)| own.trim() == heading).map(|(_, text)| text.trim())
}
