//! A problem page saved from Baekjoon Online Judge.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use judge_statement::read;
use scraper::{ElementRef, Selector};

use super::boj::{self, BojPage, leading_number, number_in};
use super::translations;
use crate::warnings::ImportNote;

pub fn parse(html: &str) -> Result<BojPage> {
    let page = read::html_tree(html)?;
    let all = |selector: &str| {
        Selector::parse(selector).map(|selector| page.select(&selector).collect::<Vec<_>>()).unwrap_or_default()
    };
    let texts = |selector: &str| Vec::from_iter(all(selector).into_iter().map(text_of));
    let first = |selector: &str| texts(selector).into_iter().next();
    let attribute = |selector: &str, name: &str| all(selector).first().and_then(|element| element.attr(name));

    let title = first("#problem_title")
        .context("neither a saved BOJ problem page (it has no #problem_title) nor Competitive Companion's JSON")?;
    let number = (attribute("meta[name='problem-id']", "content").and_then(leading_number))
        .or_else(|| leading_number(&first("title")?))
        .or_else(|| {
            number_in(attribute("meta[property='og:url']", "content").or(attribute("link[rel='canonical']", "href"))?)
        })
        .or_else(|| number_in(attribute(".problem-menu a[href*='/problem/']", "href")?));

    let is_cut_in_sample = html.rfind("id=\"sample-").is_some_and(|last| !html[last..].contains("</pre>"));
    ensure!(!is_cut_in_sample, "the page is cut short within a sample");
    let is_cut = html.contains("<body") && !html.contains("</body>");

    let blocks: HashMap<&str, ElementRef<'_>> =
        all("pre[id]").into_iter().filter_map(|block| Some((block.attr("id")?, block))).collect();
    let samples = (1..).map_while(|number| {
        let [input, answer] =
            ["input", "output"].map(|kind| blocks.get(&*format!("sample-{kind}-{number}")).copied().map(text_of));
        (input.is_some() || answer.is_some()).then(|| (input.unwrap_or_default(), answer.unwrap_or_default()))
    });
    // Subtasks are the rows of a table, or sections with the points in their headings.
    let points =
        texts("#problem_subtask tr[data-subtask-id] > :nth-child(2), section[id^='subtask']:not(#subtask) > .headline");
    let section = |part| Some((heading(part)?, boj::simplified(read::html_element(part))));
    let mut cells = texts("#problem-info tbody td").into_iter();
    let mut notes = Vec::from_iter(is_cut.then_some(ImportNote::PageCutShort));
    let translations = translations::parse(&first("#problem-lang-base64").unwrap_or_default(), title.trim());
    Ok(BojPage {
        translations: translations
            .map_err(|error| notes.push(ImportNote::TranslationsLeftOut(error)))
            .unwrap_or_default(),
        number,
        title: title.trim().into(),
        labels: boj::LABELS
            .iter()
            .filter(|label| !all(&format!(".problem-label-{}", label.class)).is_empty())
            .collect(),
        time: cells.next().unwrap_or_default(),
        memory: cells.next().unwrap_or_default(),
        language_times: texts("#problem-time-limit li"),
        language_memories: texts("#problem-memory-limit li"),
        sections: all("[id^='problem_']").into_iter().filter_map(section).collect(),
        samples: samples.collect(),
        subtask_points: points.iter().filter_map(|text| boj::points(text)).collect(),
        notes,
        ..BojPage::default()
    })
}

fn text_of(element: ElementRef<'_>) -> String {
    element.text().collect()
}

/// Our heading for a part of the page. `None` if the part does not belong to the statement, such as the user's memo.
fn heading(part: ElementRef<'_>) -> Option<String> {
    let id = part.attr("id")?.strip_prefix("problem_")?;
    let own = || part.prev_siblings().find_map(ElementRef::wrap).map(|headline| text_of(headline).trim().to_owned());
    Some(match id {
        "description" => "Problem".into(),
        "input" => "Input".into(),
        "output" => "Output".into(),
        "limit" => "Limits".into(),
        "subtask" => "Subtasks".into(),
        "hint" => "Hint".into(),
        _ if id.starts_with("custom_") => own().unwrap_or("More".into()),
        _ => match id.strip_prefix("subtask") {
            Some(number) => {
                boj::subtask_heading(number.parse().ok()?, own().as_deref().and_then(boj::points).unwrap_or(0.0))
            }
            None => boj::explanation_heading(id.strip_prefix("sample_explain_")?),
        },
    })
}
