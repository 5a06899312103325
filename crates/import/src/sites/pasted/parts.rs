//! Cuts a pasted page at its headings.

use std::sync::LazyLock;

use judge_base::text::pattern;
use regex::Regex;

use super::head::LIMITS;
use super::samples;
use crate::sites::headings::{self, HINT, Heading, HeadingTracker, PROBLEM};
use crate::sites::site::JudgeSite;

/// A sample's heading, with the label of its copy button.
static SAMPLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"예제 ?(입력|출력) ?([0-9]*)\**(?: *복사)?[*:]*(?:\s|$)"));

pub struct PagePart<'a> {
    pub heading: Heading,
    /// Its heading is written as Markdown.
    pub is_marked_up: bool,
    /// One of the site's headings, or its foot, ends it. Otherwise somebody's own words may follow.
    pub is_closed: bool,
    pub lines: Vec<&'a str>,
}

/// The text before the first heading, and the parts. `site` is `None` for BOJ.
pub fn split<'a>(text: &'a str, site: Option<&JudgeSite>) -> (&'a str, Vec<PagePart<'a>>) {
    // Headings above BOJ's table of limits are the site's menu, and do not count.
    let start = if site.is_none() { LIMITS.find(text).map_or(0, |table| table.end()) } else { 0 };
    let is_sample_heading =
        |line: &str| is_side_by_side(line) || headings::elsewhere(line) == Some(Heading::SampleInput);
    let tracker = HeadingTracker::new(site.is_none(), site.is_none() || text.lines().any(is_sample_heading));
    let foot = site.filter(|site| !site.foot.is_empty()).map(|site| pattern(&format!("^(?:{})", site.foot)));
    let (mut splitter, mut head_end) = (Splitter { tracker, ..Splitter::default() }, start);
    for line in text[start..].split_inclusive('\n') {
        if splitter.is_below_samples() && foot.as_ref().is_some_and(|foot| foot.is_match(line.trim())) {
            splitter.close();
            break;
        }
        splitter.take(line.trim_end_matches('\n'));
        head_end += if splitter.parts.is_empty() { line.len() } else { 0 };
    }
    // A line of dashes below each heading is Markdown's other way to write one.
    let mut parts = splitter.parts;
    let is_underlined = |part: &PagePart<'_>| {
        part.lines.first().is_some_and(|line| line.len() > 2 && line.trim_matches(['-', '=', ' ']).is_empty())
    };
    if parts.first().is_some_and(is_underlined) {
        parts.iter_mut().filter(|part| is_underlined(part)).for_each(|part| part.lines[0] = "");
    }
    if site.is_some() {
        remove_copy_buttons(&mut parts);
    }
    (&text[..head_end], parts)
}

/// Whether a line heads a table of Kattis's, with the input on the left and the output on the right.
fn is_side_by_side(line: &str) -> bool {
    static BOTH: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\W*Sample Input ?[0-9]*[\s|*]+Sample Output ?[0-9]*\W*$"));
    BOTH.is_match(line)
}

/// A line `Copy` is a button if every sample starts with one.
fn remove_copy_buttons(parts: &mut [PagePart<'_>]) {
    let is_sample = |part: &&mut PagePart<'_>| matches!(part.heading, Heading::SampleInput | Heading::SampleOutput);
    let is_padding = |line: &&str| ["", "Copy"].contains(&line.trim());
    let mut samples = Vec::from_iter(parts.iter_mut().filter(is_sample));
    if samples.iter().all(|part| part.lines.iter().copied().take_while(is_padding).any(|line| line.contains("Copy"))) {
        samples.iter_mut().for_each(|part| part.lines = part.lines.iter().copied().skip_while(is_padding).collect());
    }
}

#[derive(Default)]
struct Splitter<'a> {
    parts: Vec<PagePart<'a>>,
    tracker: HeadingTracker,
    is_fenced: bool,
}

impl<'a> Splitter<'a> {
    fn take(&mut self, mut line: &'a str) {
        self.is_fenced ^= samples::is_fence(line);
        let (bare, is_marked_up) = (line.trim_matches(['#', '*', ':', ' ', '\t']), line.starts_with('#'));
        if self.is_fenced {
            return self.add(line);
        }
        if !self.tracker.is_boj && self.take_other_forms(line, is_marked_up) {
            return;
        }
        if bare.starts_with("예제") {
            let mut has_heading = false;
            // Flattening can put whole samples on their heading's line.
            while let Some((before, heading, after)) =
                self.next_sample(line).filter(|(before, ..)| has_heading || !before.contains(char::is_alphanumeric))
            {
                if has_heading {
                    self.add(before.trim());
                }
                self.start(heading, is_marked_up);
                (line, has_heading) = (after.trim(), true);
            }
            if has_heading && line.is_empty() {
                return;
            }
        }
        match self.heading(line, bare) {
            Some(heading) => self.start(heading, is_marked_up),
            None => self.add(line),
        }
    }

    /// Takes a heading of two columns, or one with its text on the same line, as in `Input: 3 4`. Returns whether it did.
    fn take_other_forms(&mut self, line: &'a str, is_marked_up: bool) -> bool {
        if is_side_by_side(line) {
            self.start(Heading::SideBySide, is_marked_up);
            return true;
        }
        let Some((label, rest)) = line.split_once(':') else { return false };
        let rest = rest.trim_start_matches(['*', '_']).trim();
        // `Note: …` is usually a remark within a section.
        let is_remark = |heading: &Heading| {
            matches!(heading, Heading::Section(HINT | PROBLEM) | Heading::Examples | Heading::Other)
        };
        let heading = self.tracker.read(label, false).filter(|heading| !rest.is_empty() && !is_remark(heading));
        heading.inspect(|&heading| {
            self.start(heading, is_marked_up);
            self.add(rest);
        });
        heading.is_some()
    }

    fn is_below_samples(&self) -> bool {
        self.tracker.outputs > 0 && !self.tracker.awaits_output
    }

    /// The text before a sample's heading, the heading, and the text after it. An explanation may mention `예제 입력 1` too,
    /// so within a line only the heading that is expected next counts.
    fn next_sample(&self, line: &'a str) -> Option<(&'a str, Heading, &'a str)> {
        let found = SAMPLE.captures(line)?;
        let heading = if &found[1] == "입력" { Heading::SampleInput } else { Heading::SampleOutput };
        let (before, after) = (&line[..found.get(0)?.start()], &line[found.get(0)?.end()..]);
        let is_numbered_next = found[2].parse() == Ok(self.tracker.outputs + 1);
        let is_due = (is_numbered_next && !(self.tracker.awaits_output && heading == Heading::SampleInput))
            || after.trim().is_empty();
        is_due.then_some((before, heading, after))
    }

    fn heading(&self, line: &str, bare: &str) -> Option<Heading> {
        // The author of a blog goes on below the samples.
        let is_authors = || self.is_below_samples() && is_any_heading(line) && self.is_after_a_gap();
        self.tracker.read(bare, is_any_heading(line)).or_else(|| is_authors().then_some(Heading::Other))
    }

    /// Whether a heading that is not the site's can come here. Within a bare sample, `# abc` is just a line.
    fn is_after_a_gap(&self) -> bool {
        let Some(part) = self.parts.last() else { return true };
        part.is_marked_up
            || !matches!(part.heading, Heading::SampleOutput | Heading::SideBySide)
            || part.lines.last().is_some_and(|line| line.trim().is_empty())
    }

    fn start(&mut self, heading: Heading, is_marked_up: bool) {
        self.tracker.pass(heading);
        if heading != Heading::Other {
            self.close();
        }
        self.parts.push(PagePart { heading, is_marked_up, is_closed: false, lines: Vec::new() });
    }

    fn close(&mut self) {
        self.parts.last_mut().into_iter().for_each(|part| part.is_closed = true);
    }

    fn add(&mut self, line: &'a str) {
        self.parts.last_mut().into_iter().for_each(|part| part.lines.push(line));
    }
}

/// Whether a line is a heading in Markdown, and no row of a grid.
fn is_any_heading(line: &str) -> bool {
    let words = line.strip_prefix('#').map_or("", |rest| rest.trim_start_matches('#'));
    words.starts_with(' ') && !words.contains('#') && words.matches(char::is_alphabetic).count() > 1
}
