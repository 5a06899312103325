//! The document that every statement is read into, and every output is written from.

use std::path::PathBuf;

use judge_base::{paths, text};
use percent_encoding::percent_decode_str;

/// How a heading starts under which a statement explains a sample, as in `Explanation of sample 2`.
pub const EXPLANATION: &str = "Explanation of sample";
/// A longer row of a table goes on in the next row. Outputs pad every row to the longest, which must stay cheap.
pub(crate) const MOST_COLUMNS: usize = 256;

/// The readers nest blocks and inlines about `caps::NESTING` deep at most, so code may walk them recursively.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    pub blocks: Vec<TextBlock>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextBlock {
    /// With its level, from 1 to 6.
    Heading(usize, Vec<Inline>),
    Paragraph(Vec<Inline>),
    /// With the number of its first item, if it is numbered.
    List(Option<u64>, Vec<Vec<TextBlock>>),
    /// Its rows, of which there is at least one. Where a table must have a row of headings, that is the first.
    Table(Vec<Vec<TableCell>>),
    Code(String),
    Quote(Vec<TextBlock>),
    /// A label, and the blocks that a reader unfolds by clicking on it.
    Folded(String, Vec<TextBlock>),
    Rule,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableCell {
    pub content: Vec<TextBlock>,
    pub is_heading: bool,
    pub alignment: Option<Alignment>,
    /// Only a web page can show a cell that spans several columns or rows.
    pub column_span: Option<u16>,
    pub row_span: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alignment {
    Left,
    Center,
    Right,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    /// A `\n` in it is only where the author's editor wrapped the line.
    Text(String),
    LineBreak,
    Code(String),
    /// TeX within the line.
    Formula(String),
    /// TeX on a line of its own.
    DisplayFormula(String),
    Styled(TextStyle, Vec<Inline>),
    /// Its target and its text.
    Link(String, Vec<Inline>),
    Picture(Picture),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextStyle {
    Italic,
    Bold,
    /// Markdown's `*a*` or `_a_`, with its mark. Text outputs keep the marks, since `a*b*c` is likelier a product.
    Emphasis(char),
    /// Markdown's `**a**`.
    Strong,
    Struck,
    Underlined,
    Monospace,
    Superscript,
    Subscript,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub source: String,
    pub description: String,
    /// As HTML gives it, such as `300` or `50%`.
    pub width: Option<String>,
}

impl Statement {
    /// Each body under its heading. An empty one is left out.
    pub fn of_sections(sections: &[(String, Self)]) -> Self {
        let mut blocks = Vec::new();
        for (heading, body) in sections.iter().filter(|(_, body)| !body.blocks.is_empty()) {
            blocks.push(TextBlock::Heading(2, vec![Inline::Text(heading.clone())]));
            blocks.extend_from_slice(&body.blocks);
        }
        Self { blocks }
    }

    pub fn with_title(mut self, title: Vec<Inline>) -> Self {
        self.blocks.insert(0, TextBlock::Heading(1, title));
        self
    }

    /// The heading at the very top, if there is one, and the blocks below it.
    pub(crate) fn title_and_body(&self) -> (Option<&[Inline]>, &[TextBlock]) {
        match &self.blocks[..] {
            [TextBlock::Heading(1, title), body @ ..] => (Some(title), body),
            body => (None, body),
        }
    }

    /// Replaces each inline with what `edit` makes of it, innermost first. A paragraph that is left empty goes.
    pub fn rewrite(&mut self, mut edit: impl FnMut(Inline) -> Vec<Inline>) {
        rewrite_blocks(&mut self.blocks, &mut edit);
    }

    /// The files that it shows or links to, relative to its folder.
    pub fn files(&self) -> Vec<PathBuf> {
        let (mut pending, mut files) = (flattened(&self.blocks), Vec::new());
        while let Some(inline) = pending.pop() {
            match inline {
                Inline::Picture(picture) => files.extend(local_path(&picture.source)),
                Inline::Link(target, content) => {
                    files.extend(local_path(&target));
                    pending.extend(content);
                }
                Inline::Styled(_, content) => pending.extend(content),
                _ => {}
            }
        }
        files
    }
}

impl TextBlock {
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Heading(_, inlines) | Self::Paragraph(inlines) => inlines.iter().all(Inline::is_blank),
            Self::Quote(blocks) | Self::Folded(_, blocks) => blocks.is_empty(),
            Self::List(_, items) => items.is_empty(),
            Self::Table(rows) => rows.is_empty(),
            Self::Code(code) => code.trim().is_empty(),
            Self::Rule => false,
        }
    }
}

impl Inline {
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Text(text) => text.trim().is_empty(),
            other => *other == Self::LineBreak,
        }
    }
}

impl TextStyle {
    /// Its element in HTML.
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::Italic | Self::Emphasis(_) => "em",
            Self::Bold | Self::Strong => "strong",
            Self::Struck => "del",
            Self::Underlined => "u",
            Self::Monospace => "code",
            Self::Superscript => "sup",
            Self::Subscript => "sub",
        }
    }
}

fn rewrite_blocks(blocks: &mut Vec<TextBlock>, edit: &mut dyn FnMut(Inline) -> Vec<Inline>) {
    for block in blocks.iter_mut() {
        match block {
            TextBlock::Heading(_, inlines) | TextBlock::Paragraph(inlines) => rewrite_inlines(inlines, edit),
            TextBlock::Quote(inner) | TextBlock::Folded(_, inner) => rewrite_blocks(inner, edit),
            TextBlock::List(_, items) => items.iter_mut().for_each(|item| rewrite_blocks(item, edit)),
            TextBlock::Table(rows) => {
                rows.iter_mut().flatten().for_each(|cell| rewrite_blocks(&mut cell.content, edit));
            }
            TextBlock::Code(_) | TextBlock::Rule => {}
        }
    }
    blocks.retain(|block| !block.is_empty());
}

fn rewrite_inlines(inlines: &mut Vec<Inline>, edit: &mut dyn FnMut(Inline) -> Vec<Inline>) {
    for mut inline in std::mem::take(inlines) {
        if let Inline::Styled(_, content) | Inline::Link(_, content) = &mut inline {
            rewrite_inlines(content, edit);
        }
        inlines.extend(edit(inline));
    }
}

/// The blocks that go before the samples, and those from the first explanation of a sample on.
pub(crate) fn around_samples(blocks: &[TextBlock]) -> (&[TextBlock], &[TextBlock]) {
    let is_explanation = |block: &TextBlock| match block {
        TextBlock::Heading(2, title) => bare_text(title).starts_with(&format!("{EXPLANATION} ")),
        _ => false,
    };
    blocks.split_at(blocks.iter().position(is_explanation).unwrap_or(blocks.len()))
}

/// Blocks as one run of inlines, for a table's cell in an output that allows no blocks there.
pub(crate) fn flattened(blocks: &[TextBlock]) -> Vec<Inline> {
    let text = |text: &str| vec![Inline::Text(text.into())];
    let mut runs = Vec::new();
    for block in blocks {
        match block {
            TextBlock::Heading(_, inlines) | TextBlock::Paragraph(inlines) => runs.push(inlines.clone()),
            TextBlock::Quote(inner) | TextBlock::Folded(_, inner) => runs.push(flattened(inner)),
            TextBlock::List(first, items) => {
                for (index, item) in items.iter().enumerate() {
                    runs.push([text(&item_marker(*first, index)), flattened(item)].concat());
                }
            }
            TextBlock::Table(rows) => runs.extend(rows.iter().flatten().map(|cell| flattened(&cell.content))),
            TextBlock::Code(code) => runs.push(vec![Inline::Code(code.clone())]),
            TextBlock::Rule => {}
        }
    }
    runs.join(&Inline::Text(" ".into()))
}

/// Whether a block of code draws the input with formulas, as AtCoder's do. A grid may have dollar signs too, and
/// one pair of them is too little to tell.
pub(crate) fn is_format_block(code: &str) -> bool {
    let first = code.strip_prefix('$').and_then(|rest| rest.split_once('$'));
    first.is_some_and(|(tex, rest)| {
        tex.starts_with(|c: char| c.is_alphabetic() || c == '\\') && !tex.contains('\n') && rest.contains('$')
    })
}

/// What starts an item of a list: `- `, or its number as in `3. `.
pub(crate) fn item_marker(first: Option<u64>, index: usize) -> String {
    first.map_or("- ".into(), |first| format!("{}. ", first.saturating_add(index as u64)))
}

/// The words alone, with formulas as their TeX.
pub(crate) fn bare_text(inlines: &[Inline]) -> String {
    let one = |inline: &Inline| match inline {
        Inline::Text(text) | Inline::Code(text) | Inline::Formula(text) | Inline::DisplayFormula(text) => text.clone(),
        Inline::Styled(_, content) | Inline::Link(_, content) => bare_text(content),
        Inline::Picture(picture) => picture.description.clone(),
        Inline::LineBreak => " ".into(),
    };
    inlines.iter().map(one).collect()
}

/// A text with one space for each run of blanks and line breaks.
pub(crate) fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// A text that stays text within an element of HTML, or within an attribute in double quotes.
pub(crate) fn html_escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The file that a link's target or a picture's source names, such as `a b.png` for `./a%20b.png?v=2`.
/// `None` for an address on the web, a path from a site's root, and a place within the page.
pub fn local_path(target: &str) -> Option<PathBuf> {
    let path = target.split(['?', '#']).next()?;
    let is_local = !path.is_empty() && !path.starts_with('/') && !path.contains(':');
    is_local.then(|| paths::normalized(text::from_bytes(&Vec::from_iter(percent_decode_str(path))).as_ref()))
}
