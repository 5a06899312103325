//! Columns that line up, in any script.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style;
use super::style::{FAINT, PLAIN, paint, safe};
use crate::model::Verdict;

#[derive(Clone)]
pub struct Cell(String, Style);

impl Cell {
    pub fn new(text: impl ToString, style: Style) -> Self {
        Self(safe(&text.to_string()), style)
    }

    pub fn plain(text: impl ToString) -> Self {
        Self::new(text, PLAIN)
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::new(verdict, style::of(verdict))
    }
}

pub struct Table {
    /// For each column, whether it is set to the right.
    is_numeric: Vec<bool>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A heading that starts with `>` is set to the right, with its column.
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let split =
            |heading: &str| (heading.starts_with('>'), Cell::new(heading.strip_prefix('>').unwrap_or(heading), FAINT));
        let (is_numeric, headings) = headings.into_iter().map(|heading| split(heading.as_ref())).unzip();
        Self { is_numeric, rows: vec![headings] }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl std::fmt::Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let width = |column: usize| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.0.width()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.is_numeric.len()).map(width).collect();
        for row in self.rows.iter().filter(|row| row.iter().any(|cell| !cell.0.is_empty())) {
            let cells =
                row.iter().zip(&widths).zip(&self.is_numeric).map(|((Cell(text, style), width), &is_numeric)| {
                    let (padding, text) = (
                        " ".repeat(width - text.width()),
                        if text.is_empty() { String::new() } else { paint(*style, text) },
                    );
                    if is_numeric { padding + &text } else { text + &padding }
                });
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}
