//! Writes text for a terminal, wrapped to its width.

use judge_view::style::{self, COLUMNS, STRONG, paint, safe_lines};
use judge_view::table::{Cell, Table};

use super::plain;
use crate::document::{
    Inline, Statement, TableCell, TextBlock, TextStyle, around_samples, flattened, is_format_block, item_marker,
    on_one_line,
};
use crate::formula;

/// What goes before the samples, and what goes after them.
pub fn terminal(statement: &Statement) -> [String; 2] {
    <[_; 2]>::from(around_samples(&statement.blocks)).map(|blocks| {
        let mut page = TextPage::default();
        page.add_blocks(blocks);
        page.text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect()
    })
}

/// The same as one text without colours, for a file.
pub fn text(statement: &Statement) -> String {
    let parts = Vec::from_iter(terminal(statement).into_iter().filter(|part| !part.is_empty()));
    style::unpainted(&parts.join("\n"))
}

#[derive(Default)]
struct TextPage {
    text: String,
    open_lists: usize,
    /// What the next paragraph starts with, if it is the first of an item.
    marker: Option<String>,
}

impl TextPage {
    fn add_blocks(&mut self, blocks: &[TextBlock]) {
        for block in blocks {
            match block {
                TextBlock::Heading(_, title) => self.text += &(paint(STRONG, &safe_lines(&inlines(title))) + "\n"),
                TextBlock::Paragraph(content) => self.add_paragraph(&inlines(content)),
                TextBlock::List(first, items) => {
                    self.open_lists += 1;
                    for (index, item) in items.iter().enumerate() {
                        self.marker = Some(item_marker(*first, index));
                        self.add_blocks(item);
                    }
                    (self.open_lists, self.marker) = (self.open_lists - 1, None);
                }
                TextBlock::Table(rows) => self.text += &table(rows),
                TextBlock::Code(code) => {
                    let code = if is_format_block(code) { plain::with_formulas(code) } else { code.clone() };
                    self.text.extend(code.lines().map(|line| format!("    {}\n", safe_lines(line))))
                }
                TextBlock::Quote(inner) => self.add_blocks(inner),
                TextBlock::Folded(label, inner) => {
                    self.add_paragraph(label);
                    self.add_blocks(inner);
                }
                TextBlock::Rule => continue,
            }
            if self.open_lists == 0 && !self.text.ends_with("\n\n") {
                self.text.push('\n');
            }
        }
    }

    fn add_paragraph(&mut self, text: &str) {
        let marker = self.marker.take().unwrap_or_else(|| "  ".repeat(self.open_lists.min(1)));
        let first = "  ".repeat(self.open_lists.saturating_sub(1)) + &marker;
        let later = " ".repeat(first.len());
        let options = textwrap::Options::new(COLUMNS).initial_indent(&first).subsequent_indent(&later);
        self.text += &(textwrap::fill(&safe_lines(text.trim()), options) + "\n");
    }
}

fn table(rows: &[Vec<TableCell>]) -> String {
    let texts =
        |row: &[TableCell]| Vec::from_iter(row.iter().map(|cell| on_one_line(&inlines(&flattened(&cell.content)))));
    let mut headings = texts(&rows[0]);
    headings.resize(rows.iter().map(Vec::len).max().unwrap_or(0), String::new());
    let mut table = Table::of_text(&headings);
    rows[1..].iter().for_each(|row| table.row(texts(row).iter().map(Cell::plain)));
    table.to_string()
}

fn inlines(content: &[Inline]) -> String {
    let one = |inline: &Inline| match inline {
        Inline::Text(text) | Inline::Code(text) => text.replace('\n', " "),
        Inline::LineBreak => "\n".into(),
        Inline::Formula(tex) | Inline::DisplayFormula(tex) => formula::plain(tex),
        Inline::Picture(picture) => format!("[picture {}] {}", picture.source, picture.description),
        Inline::Styled(TextStyle::Superscript, inner) => formula::script('^', &inlines(inner)),
        Inline::Styled(TextStyle::Subscript, inner) => formula::script('_', &inlines(inner)),
        Inline::Styled(TextStyle::Emphasis(mark), inner) => format!("{mark}{}{mark}", inlines(inner)),
        Inline::Styled(TextStyle::Struck, inner) => format!("~~{}~~", inlines(inner)),
        Inline::Styled(_, inner) | Inline::Link(_, inner) => inlines(inner),
    };
    content.iter().map(one).collect()
}
