//! A tree as text.

use std::fmt::{self, Display, Formatter};

use super::tree::{
    ArraySpacing, Binding, Clause, Commented, Expression, FormatTree, Infix, LayoutLine, LineItem, Located, Property,
    Rounds, RuleLine, Term,
};
use crate::resolved::GraphKind;

const INDENT: usize = 4;
const COMMENT_COLUMN: usize = 35;

impl Display for FormatTree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(stamp) = &self.stamp {
            writeln!(f, "{stamp}\n")?;
        }
        layout(f, &self.layout, 0)?;
        writeln!(f, "\nwhere")?;
        for rule in &self.rules {
            line(f, rule, &rule.line.to_string(), 0)?;
        }
        self.last_comments.iter().try_for_each(|comment| writeln!(f, "# {comment}"))
    }
}

fn layout(f: &mut Formatter<'_>, lines: &[Commented<LayoutLine>], indent: usize) -> fmt::Result {
    for own in lines {
        let (text, below) = layout_line(&own.line.value);
        line(f, own, &text, indent)?;
        layout(f, below, indent + INDENT)?;
    }
    Ok(())
}

/// Its own text, and the lines to indent below it.
fn layout_line(line: &LayoutLine) -> (String, &[Commented<LayoutLine>]) {
    match line {
        LayoutLine::Values(items) => (joined(items, " "), &[]),
        LayoutLine::Grid { name, sides: [rows, columns], spacing } => {
            (format!("{name}[{rows}][{columns}]{spacing}"), &[])
        }
        LayoutLine::OneOf(lines) => ("one of:".into(), lines),
        LayoutLine::Repeat(rounds, body) => match &body[..] {
            [Commented { above, line: Located { value: LayoutLine::Values(items), .. }, beside: None }]
                if above.is_empty() =>
            {
                (format!("repeat {rounds}: {}", joined(items, " ")), &[])
            }
            _ => (format!("repeat {rounds}:"), body),
        },
    }
}

fn line<T>(f: &mut Formatter<'_>, comments: &Commented<T>, text: &str, indent: usize) -> fmt::Result {
    let margin = " ".repeat(indent);
    comments.above.iter().try_for_each(|comment| writeln!(f, "{margin}# {comment}"))?;
    match &comments.beside {
        Some(comment) => writeln!(f, "{:COMMENT_COLUMN$} # {comment}", margin + text),
        None => writeln!(f, "{margin}{text}"),
    }
}

impl<T: Display> Display for Located<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl Display for LineItem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(number) if is_small_number(number) => write!(f, "{number}"),
            Self::Literal(words) => write!(f, "{}", quoted(words)),
            Self::Value(name) => write!(f, "{name}"),
            Self::Glue => write!(f, "~"),
            Self::Array { items, count, up_to, spacing } => {
                match &items[..] {
                    [Located { value: Self::Value(name), .. }] => write!(f, "{name}[{count}")?,
                    _ => write!(f, "({})[{count}", joined(items, " "))?,
                }
                up_to.iter().try_for_each(|most| write!(f, "..{most}"))?;
                write!(f, "]{spacing}")
            }
        }
    }
}

impl Display for ArraySpacing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Unspaced => write!(f, " unspaced"),
            Self::Separator(separator) => write!(f, " separated by {}", quoted(separator)),
        }
    }
}

impl Display for Rounds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given(count) => write!(f, "{count}"),
            Self::Until { least, most, terminator } => {
                write!(f, "{least}..{most} until {}", terminator.as_deref().map_or("end".into(), quoted))
            }
        }
    }
}

impl Display for RuleLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.subtask {
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            write!(f, "subtask {}: ", if is_word || is_small_number(name) { name.clone() } else { quoted(name) })?;
        }
        if self.clauses.is_empty() { write!(f, "all") } else { write!(f, "{}", joined(&self.clauses, " and ")) }
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chain(first, links) => {
                write!(f, "{}", listed(first))?;
                links.iter().try_for_each(|(sign, group)| write!(f, " {} {}", sign.value.symbol(), listed(group)))
            }
            Self::In(names, values) => write!(f, "{} in {}", listed(names), listed(values)),
            Self::Among(names, list) => write!(f, "{} in {list}", listed(names)),
            Self::Is(names, properties) => write!(f, "{} is {}", listed(names), listed(properties)),
            Self::TupleIs(names, properties) => write!(f, "({}) is {}", listed(names), listed(properties)),
            Self::If(when, then) => write!(f, "if {} then {}", joined(when, " and "), joined(then, " and ")),
            Self::Program(file) => write!(f, "checked by {}", quoted(&file.value)),
        }
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text(alphabet) => return write!(f, "text of {}", quoted(&alphabet.value)),
            Self::Balanced(brackets) => return write!(f, "balanced {}", quoted(brackets)),
            Self::Decimal(places) => return write!(f, "decimal({places})"),
            Self::Padded(width) => return write!(f, "padded({width})"),
            Self::Digits { is_signed, base } => {
                f.write_str(if *is_signed { "signed digits" } else { "digits" })?;
                return base.iter().try_for_each(|base| write!(f, "({base})"));
            }
            Self::Increasing => "increasing",
            Self::Nondecreasing => "nondecreasing",
            Self::Decreasing => "decreasing",
            Self::Nonincreasing => "nonincreasing",
            Self::Graph(GraphKind::Tree) => "a tree",
            Self::Graph(GraphKind::RootedTree) => "a rooted tree",
            Self::Graph(GraphKind::Ring) => "a ring",
            Self::Graph(GraphKind::Simple) => "simple",
            Self::Graph(GraphKind::Connected) => "connected",
            Self::Graph(GraphKind::Acyclic) => "acyclic",
            Self::Distinct => "distinct",
            Self::DistinctPer(None) => "distinct overall",
            Self::DistinctPer(Some(name)) => return write!(f, "distinct per {name}"),
            Self::Permutation => "a permutation",
            Self::Symmetric => "symmetric",
            Self::Prime => "prime",
        })
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&operand(self, Binding::Sum))
    }
}

/// An expression in a place where anything that binds more loosely than `needed` must have brackets.
fn operand(expression: &Expression, needed: Binding) -> String {
    let (text, binding) = match &expression.term.value {
        &Term::Number(digits, 0) => (digits.to_string(), Binding::Atom),
        &Term::Number(digits, places) => {
            let mut text = format!("{digits:00$}", places as usize + 1);
            text.insert(text.len() - places as usize, '.');
            (text, Binding::Atom)
        }
        Term::Word(word) => (quoted(word), Binding::Atom),
        Term::Name(name, indexes) => {
            (indexes.iter().fold(name.clone(), |text, index| format!("{text}[{index}]")), Binding::Atom)
        }
        Term::Absolute(inner) => (format!("|{inner}|"), Binding::Atom),
        Term::Call(function, arguments) => (format!("{}({})", function.name(), listed(arguments)), Binding::Atom),
        Term::Negated(inner) => (format!("-{}", operand(inner, Binding::Negation)), Binding::Negation),
        Term::Binary(sign, sides) => {
            let (binding, blank) = (sign.binding(), if *sign == Infix::Power { "" } else { " " });
            let (left, right) = (operand(&sides[0], binding), operand(&sides[1], binding.tighter()));
            (format!("{left}{blank}{}{blank}{right}", sign.symbol()), binding)
        }
    };
    if expression.bracket.is_some() || binding < needed { format!("({text})") } else { text }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn is_small_number(text: &str) -> bool {
    (1..=6).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn listed(all: &[impl Display]) -> String {
    joined(all, ", ")
}

fn joined(all: &[impl Display], between: &str) -> String {
    Vec::from_iter(all.iter().map(ToString::to_string)).join(between)
}
