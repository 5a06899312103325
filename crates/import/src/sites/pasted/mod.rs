//! The text of a Baekjoon Online Judge page, as a browser, a blog or a comment in a source has it.
//!
//! Only the headings tell where a part starts, and nothing tells where a sample ends. So each guess
//! becomes a note to the user, or a doubt on the sample.

mod comment;
mod head;
mod parts;
mod samples;

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use judge_base::text::pattern;
use judge_statement::{Statement, read};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use self::parts::PagePart;
use self::samples::PastedSample;
use super::boj;
use super::headings::Heading;
use super::imported::Side;
use super::page::SitePage;
use crate::warnings::ImportNote;

static OUTPUT_HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"예제\s*출력"));
static SIDE_BY_SIDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"예제 ?입력 ?1(?: *복사)?[ \t|*]+예제 ?출력 ?1[^\n]*\n[^\n]*[\t|]"));
static FIRST_OUTPUT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[#* ]*예제 ?출력 ?1(?: *복사)?[*: ]*$"));

pub fn is_from_boj(text: &str) -> bool {
    OUTPUT_HEADING.is_match(&text.nfc().collect::<String>())
}

/// Whether a text has a sample's heading, in any site's words, or the headings of a statement.
pub fn looks_like_page(text: &str) -> bool {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?im)^[^\w\n]*(?:예제\s*[입출]력|[입출]력\s*예[시제]|(?:sample|example) (?:in|out)put)[^\pL\n]*(?:복사|copy)?\s*$|예제\s*출력\s*1",
            r"|시간 ?제한[\s|*]*메모리 ?제한[\s|*]*제출|^[#* ]*문제[* \r]*$(?s:.*)^[#* ]*입력[* \r]*$"
        ))
    });
    if text.is_ascii() { HEADING.is_match(text) } else { HEADING.is_match(&text.nfc().collect::<String>()) }
}

/// The page without the source code around it, and without the invisible characters that pasting adds.
fn cleaned(pasted: &str) -> Result<String> {
    let is_invisible = |c: &char| matches!(c, '\u{200B}' | '\u{FEFF}');
    let text: String = pasted.nfc().filter(|c| !is_invisible(c)).map(|c| if c == '\u{A0}' { ' ' } else { c }).collect();
    let text = comment::uncommented(&text, |text| Some(OUTPUT_HEADING.find(text)?.start()));
    ensure!(!SIDE_BY_SIDE.is_match(&text), "its samples stand side by side; put each output below its input");
    ensure!(
        FIRST_OUTPUT.find_iter(&text).count() < 2,
        "it has `예제 출력 1` twice, as two problems would; give each a file of its own"
    );
    Ok(text)
}

pub fn parse(pasted: &str) -> Result<Option<SitePage>> {
    let text = cleaned(pasted)?;
    let (head, parts) = parts::split(&text);
    let is_markdown = parts.iter().any(|part| part.is_marked_up);
    let mut page = head::parse(head);
    let mut input = None;
    for PagePart { heading, lines, .. } in &parts {
        let title = match *heading {
            Heading::Section(title) => title.into(),
            Heading::Subtask(points) => {
                page.subtask_points.push(points);
                boj::subtask_heading(page.subtask_points.len(), points)
            }
            Heading::SampleInput => {
                let unanswered = input.replace(samples::input(lines));
                page.notes.extend(unanswered.map(left_out));
                continue;
            }
            Heading::SampleOutput => {
                let number = page.samples.len() + 1;
                let (answer, explanation) = samples::output(lines, number, &mut page.notes);
                let input = input.take().unwrap_or_default();
                let doubts = [(Side::Input, input.doubt), (Side::Answer, answer.doubt)];
                page.doubts.extend(doubts.into_iter().filter_map(|(side, doubt)| Some(((number - 1, side), doubt?))));
                page.samples.push((input.text, answer.text));
                page.sections.push((boj::explanation_heading(number), prose(explanation, is_markdown)?));
                continue;
            }
            Heading::LanguageTimes => {
                page.boj.language_times.extend(lines.iter().map(|line| line.trim().to_owned()));
                continue;
            }
            Heading::LanguageMemories => {
                page.boj.language_memories.extend(lines.iter().map(|line| line.trim().to_owned()));
                continue;
            }
            _ => continue,
        };
        if title == "Subtasks" {
            page.subtask_points = table_points(lines);
        }
        page.sections.push((title, prose(lines, is_markdown)?));
    }
    if page.samples.is_empty() {
        return Ok(None);
    }
    page.notes.extend(input.map(left_out));
    samples::review(&mut page);
    if !text.contains("```") && !text.contains("<pre") {
        samples::doubt_blanks(&mut page);
    }
    Ok(Some(page))
}

fn left_out(input: PastedSample) -> ImportNote {
    ImportNote::sample_without_output(&input.text)
}

fn prose(lines: &[&str], is_markdown: bool) -> Result<Statement> {
    let text = lines.join("\n");
    if is_markdown { read::markdown(text.trim()) } else { Ok(read::text(&text)) }
}

/// The second cell of the rows that are numbered 1, 2 and on.
fn table_points(lines: &[&str]) -> Vec<f64> {
    let mut points = Vec::new();
    for line in lines {
        let mut cells = line.split(['|', '\t', ' ']).filter(|cell| !cell.is_empty());
        if cells.next().and_then(|number| number.parse().ok()) == Some(points.len() + 1) {
            points.extend(cells.next().and_then(boj::points));
        }
    }
    points
}
