//! Reads HTML. An element that means nothing to a statement, such as a `<span>` or a `<form>`, leaves only its content.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use html5ever::tendril::TendrilSink;
use judge_base::caps;
use judge_base::text::pattern;
use regex::Regex;
use scraper::{ElementRef, Html, HtmlTreeSink};

use super::builder::BlockBuilder;
use super::math::{self, MathElement};
use super::text;
use crate::document::{
    Alignment, Inline, MOST_COLUMNS, Picture, Statement, TableCell, TextBlock, TextStyle, bare_text, flattened,
    on_one_line,
};
use crate::formula;

/// Elements whose content is not a part of the statement. The last two are MathJax's drawing of a formula.
const UNSEEN: [&str; 10] =
    ["script", "rp", "style", "title", "template", "noscript", "iframe", "button", "mjx-math", "mjx-assistive-mml"];
/// Polygon's classes for the limits and the samples, which the judge shows by itself, and buttons that copy a sample.
const UNSEEN_CLASSES: [&str; 4] = ["header", "sample-tests", "input-output-copier", "btn-copy"];
/// Polygon's other classes, each with the element that it stands for.
const CLASSES: [(&str, &str); 4] =
    [("section-title", "h2"), ("tex-font-style-it", "i"), ("tex-font-style-bf", "b"), ("tex-font-style-tt", "tt")];

pub fn html(html: &str) -> Result<Statement> {
    Ok(html_element(html_tree(html)?.root_element()))
}

/// The content of one element of a page.
pub fn html_element(element: ElementRef<'_>) -> Statement {
    let mut statement = Statement { blocks: HtmlReader { is_from_markdown: false, depth: 0 }.blocks(element) };
    // A formula may run across elements, so formulas are looked for only when the text has been joined.
    statement.rewrite(|inline| match inline {
        Inline::Text(words) => text::inlines(&words),
        other => vec![other],
    });
    statement
}

/// The HTML that the Markdown reader has made. It has elements named `md-…` for what HTML itself cannot say.
pub(super) fn from_markdown(html: &str) -> Result<Statement> {
    Ok(Statement { blocks: HtmlReader { is_from_markdown: true, depth: 0 }.blocks(html_tree(html)?.root_element()) })
}

/// Parses a page. Each tag takes the parser longer the deeper it lies, so the depth is checked as the page is read.
pub fn html_tree(mut html: &str) -> Result<Html> {
    const PIECE: usize = 2048;
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut checked = 0;
    while !html.is_empty() {
        let (piece, rest) = html.split_at(html.ceil_char_boundary(PIECE));
        parser.process(piece.into());
        let tree = &parser.tokenizer.sink.sink.0.borrow().tree;
        let mut new_nodes = tree.nodes().rev().take(tree.nodes().len() - checked);
        let is_too_deep = new_nodes.any(|node| node.ancestors().nth(caps::PAGE_NESTING).is_some());
        ensure!(!is_too_deep, "its elements are nested more than {} deep", caps::PAGE_NESTING);
        (html, checked) = (rest, tree.nodes().len());
    }
    Ok(parser.finish())
}

#[derive(Clone, Copy)]
struct HtmlReader {
    is_from_markdown: bool,
    /// How many blocks and inlines of the document are open.
    depth: usize,
}

impl HtmlReader {
    fn blocks(self, element: ElementRef<'_>) -> Vec<TextBlock> {
        self.content(element).finish()
    }

    fn content(self, element: ElementRef<'_>) -> BlockBuilder {
        let mut inner = BlockBuilder::default();
        Self { depth: self.depth + 1, ..self }.add_children(element, &mut inner);
        inner
    }

    fn add_children(self, element: ElementRef<'_>, to: &mut BlockBuilder) {
        static WRAP: LazyLock<Regex> = LazyLock::new(|| pattern(r" *[\n\t][ \n\t]*"));
        for child in element.children() {
            if let Some(found) = ElementRef::wrap(child).filter(|own| !is_hidden(*own)).and_then(math::read) {
                if let MathElement::Formula(formula) = found {
                    to.inline(formula);
                }
                continue;
            }
            match (child.value().as_text(), ElementRef::wrap(child).filter(is_shown)) {
                (Some(text), _) if self.is_from_markdown => to.text(text),
                (Some(text), _) => to.text(&WRAP.replace_all(text, " ")),
                (_, Some(inner)) if is_division(inner) => {
                    to.end_paragraph();
                    self.add_children(inner, to);
                    to.end_paragraph();
                }
                (_, Some(inner)) if !self.add_element(inner, to) => self.add_children(inner, to),
                _ => {}
            }
        }
    }

    /// Returns whether the document has a place for such an element.
    fn add_element(self, element: ElementRef<'_>, to: &mut BlockBuilder) -> bool {
        let attribute = |name: &str| element.attr(name).unwrap_or_default().trim().to_owned();
        match name_of(element) {
            "br" if self.is_from_markdown => to.inline(Inline::LineBreak),
            // It becomes a line break later, unless it turns out to lie within a formula.
            "br" => to.text("\n"),
            "hr" => to.block(TextBlock::Rule),
            "pre" => {
                to.block(TextBlock::Code(verbatim(element).trim_end().into()));
                // Code holds only text, so its pictures follow it.
                self.add_pictures(element, to);
                to.end_paragraph();
            }
            "img" | "md-picture" => to.inline(Inline::Picture(Picture {
                source: attribute("src"),
                description: element.attr("alt").map_or_else(|| verbatim(element), String::from),
                width: element.attr("width").map(String::from),
            })),
            "md-formula" => to.inline(Inline::Formula(verbatim(element))),
            "md-display-formula" => to.inline(Inline::DisplayFormula(verbatim(element))),
            _ if self.depth >= caps::NESTING => return false,
            "code" | "tt" | "kbd" | "samp" if !holds(element, &["sub", "sup", "br", "img", "a", "md-formula"]) => {
                to.inline(Inline::Code(verbatim(element)));
            }
            "a" if element.attr("href").is_some() => {
                // Of several paragraphs only the first gets the target, since a copy for each could be huge.
                let mut target = attribute("href");
                to.wrapped(self.content(element), |content| Inline::Link(std::mem::take(&mut target), content));
            }
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                to.block(TextBlock::Heading(name[1..].parse().unwrap_or(2), flattened(&self.blocks(element))));
            }
            "q" => self.add_between(["“", "”"], element, to),
            "rt" => self.add_between(["(", ")"], element, to),
            "blockquote" => to.block(TextBlock::Quote(self.blocks(element))),
            "details" => self.add_folded(element, to),
            "ul" | "ol" => self.add_list(element, to),
            "li" => to.item(self.blocks(element)),
            "table" => self.add_table(element, to),
            _ => match style_of(element) {
                Some(style) => to.wrapped(self.content(element), |content| Inline::Styled(style, content)),
                None => return false,
            },
        }
        true
    }

    fn add_pictures(self, element: ElementRef<'_>, to: &mut BlockBuilder) {
        for child in shown_children(element) {
            if name_of(child) == "img" {
                self.add_element(child, to);
            }
            self.add_pictures(child, to);
        }
    }

    fn add_between(self, [opening, closing]: [&str; 2], element: ElementRef<'_>, to: &mut BlockBuilder) {
        to.text(opening);
        self.add_children(element, to);
        to.text(closing);
    }

    fn add_folded(self, details: ElementRef<'_>, to: &mut BlockBuilder) {
        let summary = shown_children(details).next().filter(|first| name_of(*first) == "summary");
        let label = summary.map_or(String::new(), |summary| on_one_line(&verbatim(summary)));
        let mut blocks = self.blocks(details);
        // The label has been read as the first paragraph.
        if matches!(blocks.first(), Some(TextBlock::Paragraph(first)) if on_one_line(&bare_text(first)) == label) {
            blocks.remove(0);
        }
        to.block(TextBlock::Folded(label, blocks));
    }

    fn add_list(self, list: ElementRef<'_>, to: &mut BlockBuilder) {
        let start = list.attr("start").and_then(|number| number.parse().ok()).unwrap_or(1);
        for block in self.blocks(list) {
            to.block(match block {
                TextBlock::List(None, items) if name_of(list) == "ol" => TextBlock::List(Some(start), items),
                other => other,
            });
        }
    }

    fn add_table(self, table: ElementRef<'_>, to: &mut BlockBuilder) {
        let mut rows = Vec::new();
        for part in shown_children(table) {
            if name_of(part) == "caption" {
                self.blocks(part).into_iter().for_each(|block| to.block(block));
            }
            for row in shown_children(part).filter(|row| name_of(*row) == "tr") {
                let cells = Vec::from_iter(shown_children(row).map(|cell| self.cell(cell)));
                // Only a web page could show a table within a table, so the outer row is dissolved.
                if holds(row, &["table"]) {
                    to.block(TextBlock::Table(std::mem::take(&mut rows)));
                    cells.into_iter().flat_map(|cell| cell.content).for_each(|block| to.block(block));
                } else {
                    rows.extend(cells.chunks(MOST_COLUMNS).map(Vec::from));
                }
            }
        }
        to.block(TextBlock::Table(rows));
    }

    fn cell(self, cell: ElementRef<'_>) -> TableCell {
        let alignments = [("left", Alignment::Left), ("center", Alignment::Center), ("right", Alignment::Right)];
        let is_aligned =
            |word: &str| cell.attr("align") == Some(word) || has_style(cell, &format!("text-align:{word}"));
        let span = |name: &str| cell.attr(name)?.parse().ok();
        TableCell {
            content: self.blocks(cell),
            is_heading: name_of(cell) == "th",
            alignment: alignments.into_iter().find(|(word, _)| is_aligned(word)).map(|(_, alignment)| alignment),
            column_span: span("colspan"),
            row_span: span("rowspan"),
        }
    }
}

/// Its name, or the name of the element that its class stands for.
fn name_of(element: ElementRef<'_>) -> &str {
    let by_class = CLASSES.iter().find(|(class, _)| has_class(element, class));
    by_class.map_or(element.value().name(), |(_, name)| name)
}

/// Whether it only parts the text before it from the text in it and after it.
fn is_division(element: ElementRef<'_>) -> bool {
    let names = ["p", "div", "center", "section", "article", "figure", "figcaption", "summary", "dt", "dd", "tr", "td"];
    names.contains(&name_of(element))
}

fn style_of(element: ElementRef<'_>) -> Option<TextStyle> {
    Some(match name_of(element) {
        "i" | "em" | "var" | "cite" => TextStyle::Italic,
        "b" | "strong" => TextStyle::Bold,
        "md-emphasis" => TextStyle::Emphasis(if element.attr("mark") == Some("_") { '_' } else { '*' }),
        "md-strong" => TextStyle::Strong,
        "s" | "del" | "strike" => TextStyle::Struck,
        "u" | "ins" => TextStyle::Underlined,
        "code" | "tt" | "kbd" | "samp" => TextStyle::Monospace,
        "sup" => TextStyle::Superscript,
        "sub" => TextStyle::Subscript,
        _ => return None,
    })
}

fn is_shown(element: &ElementRef<'_>) -> bool {
    !UNSEEN.contains(&element.value().name())
        && !UNSEEN_CLASSES.iter().any(|class| has_class(*element, class))
        && !is_hidden(*element)
}

fn is_hidden(element: ElementRef<'_>) -> bool {
    element.attr("hidden").is_some() || has_style(element, "display:none")
}

fn has_class(element: ElementRef<'_>, class: &str) -> bool {
    ["div", "span"].contains(&element.value().name()) && element.value().classes().any(|own| own == class)
}

fn has_style(element: ElementRef<'_>, rule: &str) -> bool {
    element.attr("style").is_some_and(|style| style.replace(' ', "").to_lowercase().contains(rule))
}

fn shown_children(element: ElementRef<'_>) -> impl Iterator<Item = ElementRef<'_>> {
    element.child_elements().filter(is_shown)
}

fn holds(element: ElementRef<'_>, names: &[&str]) -> bool {
    element.descendent_elements().any(|inner| names.contains(&inner.value().name()))
}

/// An element's text with all its blanks, as in a `<pre>`.
fn verbatim(element: ElementRef<'_>) -> String {
    let mut text = String::new();
    for child in element.children() {
        text += child.value().as_text().map_or("", |own| own);
        let Some(inner) = ElementRef::wrap(child) else { continue };
        if let Some(found) = math::read(inner) {
            if let MathElement::Formula(formula) = found {
                text += &format!("${}$", bare_text(&[formula]));
            }
            continue;
        }
        text += &match inner.value().name() {
            _ if !is_shown(&inner) => continue,
            "br" => "\n".into(),
            // Codeforces has each line of a sample in an element of its own.
            "div" | "li" => verbatim(inner).trim_end_matches('\n').to_owned() + "\n",
            "sup" => formula::script('^', &verbatim(inner)),
            "sub" => formula::script('_', &verbatim(inner)),
            _ => verbatim(inner),
        };
    }
    text
}
