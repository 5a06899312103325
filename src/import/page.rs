//! A problem page saved from Baekjoon Online Judge.

use anyhow::{Context, Result, ensure};
use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink, Node, Selector};

use super::Imported;
use crate::caps;
use crate::units::Limit;

const SECTIONS: [(&str, &str); 6] = [
    ("#problem_description", "Problem"),
    ("#problem_input", "Input"),
    ("#problem_output", "Output"),
    ("#problem_limit", "Limits"),
    ("#problem_subtask", "Subtasks"),
    ("#problem_hint", "Hint"),
];

const LABELS: [(&str, &str); 4] = [
    (".problem-label-spj", "a checker"),
    (".problem-label-func", "a grader"),
    (".problem-label-interactive", "an interactor"),
    (".problem-label-two-steps", "a manager for its two runs"),
];

pub fn parse(html: &str, file_stem: &str) -> Result<Imported> {
    let page = document(html)?;
    let all = |selector: &str| {
        Selector::parse(selector).map(|selector| page.select(&selector).collect::<Vec<_>>()).unwrap_or_default()
    };
    let text_of = |selector: &str| all(selector).first().map(|element| element.text().collect::<String>());
    let title = text_of("#problem_title")
        .context("neither a saved BOJ problem page (it has no #problem_title) nor Competitive Companion's JSON")?;

    // `1 초 (추가 시간 없음)`, `512 MB`; a cell may hold no number at all.
    let cells: Vec<String> = all("#problem-info tbody td").iter().map(|cell| cell.text().collect()).collect();
    let figure = |cell: usize| {
        cells.get(cell).map_or(String::new(), |text| {
            text.split('(').next().unwrap_or_default().split_whitespace().take(2).collect()
        })
    };
    let (time_limit, memory_limit) =
        (figure(0).parse().ok().map(|Limit(time)| time), figure(1).parse().ok().map(|Limit(memory)| memory));

    let samples = (1..).map_while(|number| {
        let [input, answer] = ["input", "output"].map(|kind| text_of(&format!("pre#sample-{kind}-{number}")));
        (input.is_some() || answer.is_some()).then(|| (input.unwrap_or_default(), answer.unwrap_or_default()))
    });
    let points = all("#problem_subtask tr[data-subtask-id]").into_iter().filter_map(|row| {
        let cell: String = row.child_elements().nth(1)?.text().collect();
        cell.trim()
            .trim_end_matches(|c: char| !c.is_ascii_digit())
            .parse()
            .ok()
            .filter(|points: &f64| (0.0..1e9).contains(points))
    });
    let sections = SECTIONS.iter().filter_map(|(selector, heading)| {
        let text = markdown(*all(selector).first()?, 0);
        let lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
        let kept = lines.iter().enumerate().filter(|&(index, line)| !line.is_empty() || !lines[index - 1].is_empty());
        (!lines.is_empty())
            .then(|| format!("## {heading}\n\n{}\n", kept.map(|(_, line)| *line).collect::<Vec<_>>().join("\n")))
    });

    let attribute =
        |selector: &str, name: &str| all(selector).first().and_then(|element| element.attr(name)).map(String::from);
    let leading_number = |text: &str| {
        Some(text.trim().chars().take_while(char::is_ascii_digit).collect::<String>())
            .filter(|number| !number.is_empty())
    };
    let number = (attribute("meta[name='problem-id']", "content").as_deref().and_then(leading_number))
        .or_else(|| leading_number(&text_of("title")?))
        .or_else(|| {
            number_in(&attribute("meta[property='og:url']", "content").or(attribute("link[rel='canonical']", "href"))?)
        })
        .or_else(|| number_in(&attribute(".problem-menu a[href*='/problem/']", "href")?))
        .or_else(|| leading_number(file_stem));
    let lacks = LABELS.iter().filter(|(selector, _)| !all(selector).is_empty()).map(|(_, what)| *what);
    Ok(Imported {
        title: title.trim().into(),
        number,
        statement: sections.collect::<Vec<_>>().join("\n"),
        samples: samples.collect(),
        subtask_points: points.collect(),
        lacks: lacks.chain(time_limit.is_none().then_some("a time limit")).collect(),
        time_limit,
        memory_limit,
        ..Imported::default()
    })
}

/// Each tag takes the parser longer the deeper it lies, so the depth is checked as the page is read.
fn document(mut html: &str) -> Result<Html> {
    const PIECE: usize = 2048;
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    while !html.is_empty() {
        let (piece, rest) = html.split_at(html.ceil_char_boundary(PIECE));
        parser.process(piece.into());
        let page = parser.tokenizer.sink.sink.0.borrow();
        let depth = page.tree.nodes().next_back().map_or(0, |latest| latest.ancestors().count());
        ensure!(depth <= caps::PAGE_NESTING, "its elements are nested more than {} deep", caps::PAGE_NESTING);
        html = rest;
    }
    Ok(parser.finish())
}

/// The number in an address that ends in `/problem/1000`.
pub fn number_in(address: &str) -> Option<String> {
    let number = address.rsplit_once("/problem/")?.1.split(['/', '?', '#']).next()?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then(|| number.into())
}

/// Enough of Markdown to read a statement by.
fn markdown(element: ElementRef<'_>, depth: usize) -> String {
    let name = element.value().name();
    if name == "pre" || depth > caps::NESTING {
        return format!("\n\n```\n{}\n```\n\n", element.text().collect::<String>().trim_end());
    }
    let parts = element.children().map(|child| match (child.value(), ElementRef::wrap(child)) {
        (Node::Text(text), _) if text.trim().is_empty() && text.contains('\n') => String::new(),
        (Node::Text(text), _) => text.replace(['\n', '\t', '\u{A0}'], " ").replace('<', "\\<").replace("\\< ", "< "),
        (_, Some(inner)) => markdown(inner, depth + 1),
        _ => String::new(),
    });
    let inner: String = parts.collect();
    match name {
        "script" | "style" | "button" | "mjx-math" | "mjx-assistive-mml" => String::new(),
        "p" | "div" | "ul" | "ol" | "table" | "h2" | "h3" | "blockquote" => format!("\n\n{}\n\n", inner.trim()),
        "li" => format!("- {}\n", inner.trim()),
        "tr" if element.prev_siblings().all(|before| !before.value().is_element())
            && element.child_elements().any(|cell| cell.value().name() == "th") =>
        {
            format!("{inner}|\n{}|\n", "|---".repeat(element.child_elements().count()))
        }
        "tr" => format!("{inner}|\n"),
        "td" | "th" => format!("| {} ", inner.split_whitespace().collect::<Vec<_>>().join(" ")),
        "br" => "\n".into(),
        "sup" | "sub" => format!("<{name}>{inner}</{name}>"),
        "code" => format!("`{inner}`"),
        "b" | "strong" => format!("**{inner}**"),
        "img" => format!("![]({})", element.attr("src").unwrap_or_default()),
        _ => inner,
    }
}
