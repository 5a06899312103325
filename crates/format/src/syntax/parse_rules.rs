//! Parses the lines below `where`.

use judge_base::text;

use super::parse_expression::{self, ROUND, bare_name, expression, name};
use super::tokens::{Lexeme, TokenLine};
use super::tree::{Clause, Commented, Expression, Located, Mistake, Property, RuleLine, SourceSpot};
use crate::expr::Relation;
use crate::resolved::GraphKind;

/// The first word of each property, for the message about one that does not exist.
const PROPERTIES: &str = "increasing, nondecreasing, decreasing, nonincreasing, tree, rooted, ring, simple, connected, \
    acyclic, text, balanced, digits, signed, decimal, padded, distinct, permutation, symmetric, prime";

pub fn rule_line(mut line: TokenLine) -> Result<Commented<RuleLine>, Mistake> {
    let subtask = line.skip("subtask").then(|| subtask_name(&mut line)).transpose()?;
    let clauses = match &mut line.split("then")[..] {
        _ if subtask.is_some() && line.rest().eq(["all", ""]) => Vec::new(),
        [when, then] if when.is_at("if") => {
            when.take();
            vec![Clause::If(joined(when, chain)?, joined(then, chain)?)]
        }
        _ => joined(&line, clause)?,
    };
    Ok(line.commented(RuleLine { subtask, clauses }))
}

/// The rest of a line, as clauses with `and` between them.
fn joined(line: &TokenLine, one: fn(&mut TokenLine) -> Result<Clause, Mistake>) -> Result<Vec<Clause>, Mistake> {
    let whole = |mut piece: TokenLine| one(&mut piece).and_then(|clause| piece.expect_end().map(|()| clause));
    line.split("and").into_iter().map(whole).collect()
}

fn subtask_name(line: &mut TokenLine) -> Result<String, Mistake> {
    let name = match line.take() {
        (Lexeme::Quoted(name), _) => name,
        (Lexeme::Name | Lexeme::Number(..), at) => at.text,
        (_, at) => return Err(at.is_not("its name, as in `subtask 1: N <= 10`")),
    };
    line.expect(":")?;
    Ok(name)
}

fn clause(line: &mut TokenLine) -> Result<Clause, Mistake> {
    if line.skip_all(&["checked", "by"]) {
        return Ok(Clause::Program(line.peek().clone().with(line.quoted("valid.py")?)));
    }
    if line.rest().any(|token| token == "is" || token == "in") {
        return description(line);
    }
    // These rules have one sign, with one expression on each side of it.
    let subject = match parse_expression::next_function(line).filter(|function| function.starts_rule()) {
        Some(function) => parse_expression::call(line, function, 0)?,
        None if line.is_at("answer") => bare_name(line)?,
        None => return chain(line),
    };
    Ok(Clause::Chain(vec![subject], vec![(relation(line)?, vec![expression(line)?])]))
}

fn chain(line: &mut TokenLine) -> Result<Clause, Mistake> {
    let first = line.several(expression)?;
    let mut links = vec![(relation(line)?, line.several(expression)?)];
    while let Ok(sign) = relation(line) {
        links.push((sign, line.several(expression)?));
    }
    Ok(Clause::Chain(first, links))
}

fn relation(line: &mut TokenLine) -> Result<Located<Relation>, Mistake> {
    use Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    let at = line.peek().clone();
    match [Less, AtMost, Equal, Unequal, AtLeast, Greater].into_iter().find(|relation| line.skip(relation.symbol())) {
        Some(relation) => Ok(at.with(relation)),
        None => Err(at.is_not("a comparison such as `<=`, or `is` or `in`")),
    }
}

/// A clause with `is` or `in`.
fn description(line: &mut TokenLine) -> Result<Clause, Mistake> {
    let is_tuple = line.is_at("(");
    let names = if is_tuple { line.between(ROUND, |line| line.several(name))? } else { line.several(name)? };
    let is_tuple = is_tuple && names.len() > 1;
    let (_, verb) = line.take();
    match verb.text.as_str() {
        "is" if is_tuple => Ok(Clause::TupleIs(names, line.several(property)?)),
        "is" => Ok(Clause::Is(names, line.several(property)?)),
        "in" if !is_tuple && *line.next_kind() == Lexeme::Name => Ok(Clause::Among(names, name(line)?)),
        "in" if !is_tuple => Ok(Clause::In(names, line.several(option)?)),
        _ => Err(verb.is_not("`is`, or `in` after a single name")),
    }
}

fn option(line: &mut TokenLine) -> Result<Expression, Mistake> {
    if matches!(line.next_kind(), Lexeme::Number(..)) && line.peek().text.contains(',') {
        return Err(line.peek().mistake("this may be one number or several; drop the comma, or put a blank after it"));
    }
    expression(line)
}

fn property(line: &mut TokenLine) -> Result<Located<Property>, Mistake> {
    line.skip("a");
    let (_, word) = line.take();
    let property = match word.text.as_str() {
        "text" => {
            line.expect("of")?;
            Property::Text(line.peek().clone().with(line.quoted("a-z")?))
        }
        "balanced" => Property::Balanced(line.quoted("()[]")?),
        first @ ("digits" | "signed") => {
            let is_signed = first == "signed";
            if is_signed {
                line.expect("digits")?;
            }
            Property::Digits { is_signed, base: line.is_at("(").then(|| line.between(ROUND, expression)).transpose()? }
        }
        "decimal" => Property::Decimal(line.between(ROUND, expression)?),
        "padded" => Property::Padded(line.between(ROUND, expression)?),
        "increasing" => Property::Increasing,
        "nondecreasing" => Property::Nondecreasing,
        "decreasing" => Property::Decreasing,
        "nonincreasing" => Property::Nonincreasing,
        "tree" => Property::Graph(GraphKind::Tree),
        "rooted" => line.expect("tree").map(|()| Property::Graph(GraphKind::RootedTree))?,
        "ring" => Property::Graph(GraphKind::Ring),
        "simple" => Property::Graph(GraphKind::Simple),
        "connected" => Property::Graph(GraphKind::Connected),
        "acyclic" => Property::Graph(GraphKind::Acyclic),
        "distinct" if line.skip("overall") => Property::DistinctPer(None),
        "distinct" if line.skip("per") => Property::DistinctPer(Some(name(line)?)),
        "distinct" => Property::Distinct,
        "permutation" => Property::Permutation,
        "symmetric" => Property::Symmetric,
        "prime" => Property::Prime,
        _ => return Err(unknown_property(&word)),
    };
    Ok(word.with(property))
}

fn unknown_property(word: &SourceSpot) -> Mistake {
    let mut hint = text::suggestion(&word.text, PROPERTIES.split(", "));
    // `sorted` looks like `rooted`, but means one of the orders.
    if hint.is_empty() || word.text.starts_with("sort") {
        hint = format!("; there are {PROPERTIES}");
    }
    word.mistake(format!("there is no property `{}`{hint}", word.text))
}
