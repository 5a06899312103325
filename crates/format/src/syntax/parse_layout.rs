//! Parses the lines above `where`. `depth` counts the repeats around the current line.

use judge_base::caps;

use super::parse_expression::{SQUARE, expression};
use super::tokens::{Lexeme, TokenLine};
use super::tree::{ArraySpacing, Commented, LayoutLine, LineItem, Located, Mistake, Rounds, SourceSpot};

pub fn block(mut lines: &[TokenLine], depth: usize) -> Result<Vec<Commented<LayoutLine>>, Mistake> {
    let (mut parsed, indent) = (Vec::new(), lines.first().map(|first| first.indent));
    while let Some((first, rest)) = lines.split_first() {
        if Some(first.indent) != indent {
            return Err(first.peek().mistake("this line is not in step with those above; indent it as they are"));
        }
        let (inner, after) = rest.split_at(rest.iter().take_while(|line| line.indent > first.indent).count());
        parsed.push(first.commented(statement(first.clone(), inner, depth)?));
        lines = after;
    }
    Ok(parsed)
}

pub fn too_deep(at: &SourceSpot) -> Mistake {
    at.mistake(format!("lists are nested more than {} deep", caps::NESTING))
}

/// A line with the lines that are indented below it.
fn statement(mut line: TokenLine, inner: &[TokenLine], depth: usize) -> Result<LayoutLine, Mistake> {
    let start = line.peek().clone();
    if line.skip("repeat") {
        let rounds = rounds(&mut line)?;
        line.expect(":")?;
        if line.is_done() && inner.is_empty() {
            return Err(line.peek().mistake("nothing is repeated; write it after the colon, or indented below"));
        }
        if depth == caps::NESTING {
            return Err(too_deep(&start));
        }
        if line.is_done() {
            return Ok(LayoutLine::Repeat(rounds, block(inner, depth + 1)?));
        }
        let body = line.peek().clone().with(statement(line, inner, depth + 1)?);
        return Ok(LayoutLine::Repeat(rounds, vec![Commented { above: Vec::new(), line: body, beside: None }]));
    }
    if line.skip("one") {
        line.expect("of")?;
        line.expect(":")?;
        line.expect_end()?;
        let choices = inner.iter().map(|choice| Ok(choice.commented(values(choice.clone())?)));
        return choices.collect::<Result<_, _>>().map(LayoutLine::OneOf);
    }
    match inner.first() {
        Some(stray) => Err(stray.peek().mistake("only lines below `repeat` or `one of` are indented")),
        None => values(line),
    }
}

fn rounds(line: &mut TokenLine) -> Result<Rounds, Mistake> {
    if !line.rest().take_while(|&token| token != ":").any(|token| token == "until") {
        return expression(line).map(Rounds::Given);
    }
    if !line.rest().any(|token| token == "..") {
        return Err(line.peek().mistake("say how many rounds there may be, as in `repeat 1..100 until end:`"));
    }
    let least = expression(line)?;
    line.expect("..")?;
    let most = expression(line)?;
    line.expect("until")?;
    let terminator = if line.skip("end") { None } else { Some(line.quoted("0 0")?) };
    Ok(Rounds::Until { least, most, terminator })
}

/// One line of the input, or a grid.
fn values(mut line: TokenLine) -> Result<LayoutLine, Mistake> {
    let mut all = Vec::new();
    while !line.is_done() {
        let at = line.peek().clone();
        let items = if line.skip("(") {
            tuple(&mut line)?
        } else {
            let single = item(&mut line)?;
            if !(matches!(single.value, LineItem::Value(_)) && line.is_at("[")) {
                all.push(single);
                continue;
            }
            vec![single]
        };
        let (count, up_to) = line
            .between(SQUARE, |line| Ok((expression(line)?, line.skip("..").then(|| expression(line)).transpose()?)))?;
        if let ([Located { value: LineItem::Value(name), at: named }], None, true) =
            (&items[..], &up_to, line.is_at("["))
        {
            let sides = [count, line.between(SQUARE, expression)?];
            let spacing = spacing(&mut line, &items)?;
            if !all.is_empty() || !line.is_done() {
                return Err(at.mistake("a grid has lines of its own; move the other values"));
            }
            return Ok(LayoutLine::Grid { name: named.clone().with(name.clone()), sides, spacing });
        }
        let spacing = spacing(&mut line, &items)?;
        all.push(at.with(LineItem::Array { items, count, up_to, spacing }));
    }
    Ok(LayoutLine::Values(all))
}

/// An item that is not an array.
fn item(line: &mut TokenLine) -> Result<Located<LineItem>, Mistake> {
    let (kind, at) = line.take();
    let item = match (kind, at.text.as_str()) {
        (Lexeme::Number(..), number) => LineItem::Literal(number.into()),
        (Lexeme::Quoted(words), _) => LineItem::Literal(words),
        (Lexeme::Name, name) => LineItem::Value(name.into()),
        (_, "~") => LineItem::Glue,
        (Lexeme::End, _) | (_, ")") => return Err(at.is_not("a name, as in `(x y)[N]`")),
        (_, ",") => return Err(at.mistake("the layout has blanks between its names; drop the comma")),
        (_, sign @ (":" | "/" | "." | "-")) => {
            return Err(at.mistake(format!("put `{sign}` in quotes, as in `a ~ \"{sign}\" ~ b`")));
        }
        (_, text) => return Err(at.mistake(format!("`{text}` cannot be in the layout; rules go below a line `where`"))),
    };
    Ok(at.with(item))
}

/// The items of `(x y)[N]`, after the opening bracket.
fn tuple(line: &mut TokenLine) -> Result<Vec<Located<LineItem>>, Mistake> {
    let mut items = Vec::new();
    while items.is_empty() || !line.skip(")") {
        items.push(item(line)?);
    }
    Ok(items)
}

fn spacing(line: &mut TokenLine, items: &[Located<LineItem>]) -> Result<ArraySpacing, Mistake> {
    if line.skip_all(&["separated", "by"]) {
        return line.quoted(",").map(ArraySpacing::Separator);
    }
    Ok(if items.len() == 1 && line.skip("unspaced") { ArraySpacing::Unspaced } else { ArraySpacing::Blank })
}
