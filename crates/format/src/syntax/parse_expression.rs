//! Parses an expression. `depth` counts the brackets and signs around the current place.

use judge_base::caps;

use super::tokens::{Lexeme, TokenLine};
use super::tree::{Binding, Expression, Function, Infix, Mistake, Name, SourceSpot, Term};

pub const ROUND: [&str; 2] = ["(", ")"];
pub const SQUARE: [&str; 2] = ["[", "]"];
const VALUE: &str = "a name or a number";

pub fn expression(line: &mut TokenLine) -> Result<Expression, Mistake> {
    operand(line, Binding::Sum, 0)
}

pub fn name(line: &mut TokenLine) -> Result<Name, Mistake> {
    line.name(VALUE)
}

/// A name as an expression.
pub fn bare_name(line: &mut TokenLine) -> Result<Expression, Mistake> {
    name(line).map(|name| located(name.at, Term::Name(name.value, Vec::new())))
}

/// The function that is called next, if there is one.
pub fn next_function(line: &TokenLine) -> Option<Function> {
    Function::ALL.into_iter().find(|function| line.rest().take(2).eq([function.name(), "("]))
}

pub fn call(line: &mut TokenLine, function: Function, depth: usize) -> Result<Expression, Mistake> {
    let (_, at) = line.take();
    let argument = |line: &mut TokenLine| operand(line, Binding::Sum, depth);
    let arguments = line.between(ROUND, |line| match function {
        Function::Min | Function::Max | Function::Gcd => line.several(argument),
        Function::Sum => Ok(vec![argument(line)?]),
        Function::Count => {
            let list = bare_name(line)?;
            line.expect(",")?;
            Ok([vec![list], line.several(argument)?].concat())
        }
        _ => Ok(vec![bare_name(line)?]),
    })?;
    Ok(located(at, Term::Call(function, arguments)))
}

/// Reads on for as long as the signs bind at least as tightly as `loosest`.
fn operand(line: &mut TokenLine, loosest: Binding, depth: usize) -> Result<Expression, Mistake> {
    let mut left = atom(line, depth)?;
    while let Some(sign) = Infix::ALL.into_iter().find(|sign| line.is_at(sign.symbol()) && sign.binding() >= loosest) {
        let (_, at) = line.take();
        let right = operand(line, sign.binding().tighter(), depth)?;
        left = located(at, Term::Binary(sign, Box::new([left, right])));
    }
    Ok(left)
}

fn atom(line: &mut TokenLine, depth: usize) -> Result<Expression, Mistake> {
    if depth == caps::NESTING {
        return Err(line.peek().mistake(format!("brackets are nested more than {} deep", caps::NESTING)));
    }
    match next_function(line) {
        Some(function) if function.starts_rule() => return Err(function.misplaced(line.peek())),
        Some(function) => return call(line, function, depth + 1),
        None => {}
    }
    let inner = |line: &mut TokenLine| operand(line, Binding::Sum, depth + 1);
    let (kind, at) = line.take();
    let term = match (kind, at.text.as_str()) {
        (Lexeme::Number(digits, places), _) => Term::Number(digits, places),
        (Lexeme::Quoted(word), _) => Term::Word(word),
        (Lexeme::Name, name) if line.is_at("(") => {
            return Err(at.mistake(format!(
                "there is no function `{name}`; there are min, max, gcd, len, index, previous and above"
            )));
        }
        (Lexeme::Name, name) => {
            let mut indexes = Vec::new();
            while line.is_at("[") {
                indexes.push(line.between(SQUARE, inner)?);
            }
            Term::Name(name.into(), indexes)
        }
        (_, "-") => Term::Negated(Box::new(operand(line, Binding::Negation, depth + 1)?)),
        (_, "|") => {
            let within = inner(line)?;
            line.expect("|")?;
            Term::Absolute(Box::new(within))
        }
        (_, "(") => {
            let within = inner(line)?;
            line.expect(")")?;
            return Ok(Expression { bracket: Some(at), ..within });
        }
        _ => return Err(at.is_not(VALUE)),
    };
    Ok(located(at, term))
}

fn located(at: SourceSpot, term: Term) -> Expression {
    Expression { term: at.with(term), bracket: None }
}
