//! Writes the words and the mathematics alone, for code that searches a statement or infers a format from it.

use crate::document::{Inline, Statement, TextBlock, TextStyle, flattened, item_marker, on_one_line};
use crate::{formula, read};

/// An empty line follows each heading, paragraph and item, and lines stay where the author broke them.
/// A table's row is one line, as in `| 1 | 30 | N ≤ 9 |`. Formulas are in plain symbols, and pictures are left out.
pub fn plain(statement: &Statement) -> String {
    let mut text = String::new();
    add_blocks(&statement.blocks, &mut text);
    text
}

fn add_blocks(blocks: &[TextBlock], to: &mut String) {
    for block in blocks {
        match block {
            TextBlock::Heading(_, content) | TextBlock::Paragraph(content) => *to += &(inlines(content) + "\n\n"),
            TextBlock::List(first, items) => {
                for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.is_empty()) {
                    *to += &item_marker(*first, index);
                    add_blocks(item, to);
                }
            }
            TextBlock::Table(rows) => {
                for row in rows {
                    let cells = Vec::from_iter(row.iter().map(|cell| on_one_line(&inlines(&flattened(&cell.content)))));
                    *to += &format!("| {} |\n", cells.join(" | "));
                }
                to.push('\n');
            }
            TextBlock::Code(code) => *to += &(with_formulas(code) + "\n\n"),
            TextBlock::Quote(inner) | TextBlock::Folded(_, inner) => add_blocks(inner, to),
            TextBlock::Rule => {}
        }
    }
}

fn inlines(content: &[Inline]) -> String {
    let one = |inline: &Inline| match inline {
        Inline::Text(text) | Inline::Code(text) => with_formulas(text),
        Inline::LineBreak => "\n".into(),
        Inline::Formula(tex) | Inline::DisplayFormula(tex) => symbols(tex),
        Inline::Picture(_) => String::new(),
        // With brackets, the 2 of `a<sub>i</sub>2` cannot be taken for a part of the subscript.
        Inline::Styled(TextStyle::Superscript, inner) => format!("^({})", inlines(inner)),
        Inline::Styled(TextStyle::Subscript, inner) => format!("_({})", inlines(inner)),
        Inline::Styled(TextStyle::Emphasis(mark), inner) => format!("{mark}{}{mark}", inlines(inner)),
        Inline::Styled(_, inner) | Inline::Link(_, inner) => inlines(inner),
    };
    content.iter().map(one).collect()
}

/// Authors also write formulas where Markdown sees none, as in a block of code that draws the input.
pub(super) fn with_formulas(text: &str) -> String {
    let one = |inline: Inline| match inline {
        Inline::Text(words) => words,
        other => inlines(&[other]),
    };
    read::inlines(text).into_iter().map(one).collect()
}

fn symbols(tex: &str) -> String {
    formula::plain(&tex.replace('\n', " ").replace(" _", "_"))
}
