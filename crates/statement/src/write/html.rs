//! Writes HTML that is safe to put into a page: every tag is ours, and all of the statement's own text is escaped.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use math_core::MathDisplay;

use super::mathml::mathml;
use crate::document::{
    Alignment, Inline, Picture, Statement, TableCell, TextBlock, around_samples, html_escaped, is_format_block,
    local_path,
};
use crate::read;
use crate::screenshot::SCREENSHOT;

/// How a link may start, unless it leads to a file beside the statement.
const LINK_STARTS: [&str; 8] = ["https:", "http:", "ftp:", "mailto:", "tel:", "/", "?", "#"];

pub struct HtmlStatement {
    /// Empty if the statement does not start with one.
    pub title: String,
    pub before_samples: String,
    pub after_samples: String,
}

/// `files` is the address at which the site gives out the files beside the statement.
pub fn html(statement: &Statement, files: &str) -> HtmlStatement {
    let has_screenshot = statement.files().contains(&PathBuf::from(SCREENSHOT));
    let writer = HtmlWriter { files, has_screenshot, inline_formulas: RefCell::default() };
    let (title, body) = statement.title_and_body();
    let (before, after) = around_samples(body);
    HtmlStatement {
        title: writer.inlines(title.unwrap_or_default()),
        before_samples: writer.blocks(before),
        after_samples: writer.blocks(after),
    }
}

struct HtmlWriter<'a> {
    files: &'a str,
    has_screenshot: bool,
    /// A formula is slow to convert, and most come many times.
    inline_formulas: RefCell<HashMap<String, String>>,
}

impl HtmlWriter<'_> {
    fn blocks(&self, blocks: &[TextBlock]) -> String {
        blocks.iter().map(|block| self.block(block) + "\n").collect()
    }

    fn block(&self, block: &TextBlock) -> String {
        match block {
            TextBlock::Heading(level, title) => element(&format!("h{level}"), &[], &self.inlines(title)),
            TextBlock::Paragraph(content) => element("p", &[], &self.inlines(content)),
            TextBlock::List(first, items) => {
                let items = String::from_iter(items.iter().map(|item| element("li", &[], &self.compact(item)) + "\n"));
                let start = ("start", first.map(|number| number.to_string()));
                element(if first.is_some() { "ol" } else { "ul" }, &[start], &items)
            }
            TextBlock::Table(rows) => {
                let row = |row: &Vec<TableCell>| String::from_iter(row.iter().map(|cell| self.cell(cell) + "\n"));
                let part = |name: &str, rows: &[Vec<TableCell>]| {
                    element(name, &[], &String::from_iter(rows.iter().map(|cells| element("tr", &[], &row(cells)))))
                };
                // A cell cannot span from the head into the body.
                let has_head = rows[0].iter().all(|cell| cell.is_heading && cell.row_span.is_none());
                let (head, body) = rows.split_at(usize::from(has_head));
                element("table", &[], &(part("thead", head) + &part("tbody", body)))
            }
            TextBlock::Code(code) if is_format_block(code) => {
                let lines = Vec::from_iter(code.lines().map(|line| self.inlines(&read::inlines(line))));
                element("pre", &[], &lines.join("\n"))
            }
            TextBlock::Code(code) => element("pre", &[], &as_code(code)),
            TextBlock::Quote(inner) => element("blockquote", &[], &self.blocks(inner)),
            TextBlock::Folded(label, inner) => {
                let summary =
                    if label.is_empty() { String::new() } else { element("summary", &[], &html_escaped(label)) };
                element("details", &[], &(summary + &self.blocks(inner)))
            }
            TextBlock::Rule => "<hr>".into(),
        }
    }

    /// The content of an item or a cell. Its only paragraph gets no `<p>`, which would add space around it.
    fn compact(&self, blocks: &[TextBlock]) -> String {
        match blocks {
            [TextBlock::Paragraph(text), rest @ ..]
                if rest.iter().all(|block| matches!(block, TextBlock::List(..))) =>
            {
                self.inlines(text) + &self.blocks(rest)
            }
            _ => self.blocks(blocks),
        }
    }

    fn cell(&self, cell: &TableCell) -> String {
        let alignment = cell.alignment.map(|alignment| match alignment {
            Alignment::Left => "text-align:left",
            Alignment::Center => "text-align:center",
            Alignment::Right => "text-align:right",
        });
        let attributes = [
            ("style", alignment.map(String::from)),
            ("colspan", cell.column_span.map(|span| span.to_string())),
            ("rowspan", cell.row_span.map(|span| span.to_string())),
        ];
        element(if cell.is_heading { "th" } else { "td" }, &attributes, &self.compact(&cell.content))
    }

    fn inlines(&self, content: &[Inline]) -> String {
        let one = |inline: &Inline| match inline {
            Inline::Text(text) => html_escaped(text),
            Inline::LineBreak => "<br>\n".into(),
            Inline::Code(code) => as_code(code),
            Inline::Formula(tex) => {
                let mut known = self.inline_formulas.borrow_mut();
                known.entry(tex.clone()).or_insert_with(|| formula(tex, MathDisplay::Inline)).clone()
            }
            Inline::DisplayFormula(tex) => formula(tex, MathDisplay::Block),
            Inline::Styled(style, inner) => element(style.tag(), &[], &self.inlines(inner)),
            Inline::Link(target, inner) => self.link(target, &self.inlines(inner)),
            Inline::Picture(picture) => self.picture(picture),
        };
        content.iter().map(one).collect()
    }

    /// A link that could run a script, such as `javascript:…`, leaves only its text.
    fn link(&self, target: &str, text: &str) -> String {
        let is_allowed = LINK_STARTS.iter().any(|start| target.to_lowercase().starts_with(start));
        match self.address_of_file(target).or_else(|| is_allowed.then(|| target.into())) {
            Some(address) => {
                element("a", &[("href", Some(address)), ("rel", Some("noopener noreferrer".into()))], text)
            }
            None => text.into(),
        }
    }

    /// A picture from elsewhere becomes a link, since the site's pages fetch nothing.
    fn picture(&self, Picture { source, description, width }: &Picture) -> String {
        match self.address_of_file(source).or_else(|| source.starts_with("data:").then(|| source.clone())) {
            Some(address) => start_tag(
                "img",
                &[("src", Some(address)), ("alt", Some(description.clone())), ("width", width.clone())],
            ),
            None if self.has_screenshot => self.link(SCREENSHOT, "[See this picture in the saved page]"),
            None if source.contains("//") => self.link(source, "[A picture on the web]"),
            None => "[A picture that was not saved]".into(),
        }
    }

    fn address_of_file(&self, target: &str) -> Option<String> {
        local_path(target).map(|_| format!("{}{target}", self.files))
    }
}

fn formula(tex: &str, display: MathDisplay) -> String {
    mathml(tex, display).unwrap_or_else(|| as_code(tex))
}

fn as_code(text: &str) -> String {
    element("code", &[], &html_escaped(text))
}

fn element(name: &str, attributes: &[(&str, Option<String>)], html: &str) -> String {
    format!("{}{html}</{name}>", start_tag(name, attributes))
}

/// An attribute without a value is left out.
fn start_tag(name: &str, attributes: &[(&str, Option<String>)]) -> String {
    let pairs =
        attributes.iter().filter_map(|(key, value)| Some(format!(" {key}=\"{}\"", html_escaped(value.as_ref()?))));
    format!("<{name}{}>", String::from_iter(pairs))
}
