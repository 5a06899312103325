//! A structure as the layout of a syntax tree.

use judge_format::Integer;
use judge_format::syntax::{ArraySpacing, Commented, LayoutLine, LineItem, Rounds};

use crate::fields::{Field, FieldKind};
use crate::structure::{Block, Count, Row};

/// `open_rounds` is how many rounds a list without a count may have.
pub fn lines(blocks: &[Block], fields: &[Field<'_>], open_rounds: Integer) -> Vec<Commented<LayoutLine>> {
    let names = Vec::from_iter(fields.iter().map(|field| field.name.clone()));
    let rounds = |count: &Count| match count.written(&names) {
        Some(given) => Rounds::Given(given),
        None => {
            let terminator = if let Count::Until(last_line) = count { Some(last_line.clone()) } else { None };
            Rounds::Until { least: 1.into(), most: open_rounds.into(), terminator }
        }
    };
    let line = |block: &Block| match block {
        Block::Row(row) => values(row.fields().is_empty().then_some(""), row, fields, &names),
        Block::OneOf(rows) => LayoutLine::OneOf(
            rows.iter().map(|(keyword, row)| values(Some(keyword), row, fields, &names).into()).collect(),
        ),
        Block::Repeat(count, body) => grid(body, fields, &names)
            .unwrap_or_else(|| LayoutLine::Repeat(rounds(count), lines(body, fields, open_rounds))),
    };
    blocks.iter().map(|block| line(block).into()).collect()
}

/// A repeated line as `G[R][C]`, if it is a grid.
fn grid(body: &[Block], fields: &[Field<'_>], names: &[String]) -> Option<LayoutLine> {
    let [Block::Row(row)] = body else { return None };
    let field = &fields[row.fields().start];
    let spacing = if matches!(field.kind, FieldKind::Cells(_)) { ArraySpacing::Unspaced } else { spacing(field) };
    Some(LayoutLine::Grid { name: field.name.clone().into(), sides: field.grid_sides(names)?, spacing })
}

fn values(literal: Option<&str>, row: &Row, fields: &[Field<'_>], names: &[String]) -> LayoutLine {
    let mut items = Vec::from_iter(literal.map(|word| LineItem::Literal(word.into())));
    for Field { name, spelling, .. } in &fields[row.singles.clone()] {
        let joint = spelling.separator.map(|sign| [LineItem::Glue, LineItem::Literal(sign.into()), LineItem::Glue]);
        items.extend(joint.into_iter().flatten().chain([LineItem::Value(name.clone())]));
    }
    items.extend(row.array.as_ref().and_then(|(count, members)| {
        Some(LineItem::array(&names[members.clone()], count.written(names)?).spaced(spacing(&fields[members.start])))
    }));
    LayoutLine::Values(items.into_iter().map(Into::into).collect())
}

fn spacing(field: &Field<'_>) -> ArraySpacing {
    field.spelling.separator.map_or(ArraySpacing::Blank, |sign| ArraySpacing::Separator(sign.into()))
}
