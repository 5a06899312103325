//! Turns each clause below `where` into constraints.

use judge_base::{caps, paths};

use super::expressions::NameScope;
use super::{comparisons, properties};
use crate::syntax::tokens::TokenLine;
use crate::syntax::{Clause, Commented, Located, Mistake, Property, RuleLine};
use crate::{Constraint, InputFormat, Integer, Rule, ValueKind, Variable};

/// `number` is that of the line before the first.
pub fn resolve(format: &mut InputFormat, lines: &[Commented<RuleLine>], mut number: usize) -> Result<(), Mistake> {
    let mut clauses = Vec::new();
    for Commented { line, .. } in lines {
        number = line.at.line.max(number + 1);
        format.subtasks.extend(line.value.subtask.clone().filter(|name| !format.subtasks.contains(name)));
        let text = text_of(line)?;
        clauses.extend(line.value.clauses.iter().map(|clause| (clause, line, number, text.clone())));
    }
    // The kind of a value, such as text, decides how the other rules on it are read. So kinds come first.
    clauses.sort_by_key(|(clause, ..)| {
        !(matches!(clause, Clause::In(..) | Clause::Among(..)) || clause.properties().any(Property::is_kind))
    });
    for (clause, Located { value: RuleLine { subtask, clauses }, at }, line, text) in clauses {
        for alternative in alternatives(format, clause) {
            let scope = &mut NameScope { format, alternative, has_neighbours: false };
            let constraints = match clause {
                Clause::Chain(first, links) => comparisons::resolve(scope, first, links, subtask.is_some())?,
                Clause::If(when, then) if clauses.len() == 1 => comparisons::conditional(scope, when, then, at)?,
                Clause::If(..) => return Err(at.mistake("a rule with `if` needs a line of its own")),
                Clause::Program(file) => add_program(format, file, subtask.is_some()).map(|()| Vec::new())?,
                _ => properties::resolve(scope, clause, subtask.is_some())?,
            };
            let rule = |constraint| Rule { line, text: text.clone(), subtask: subtask.clone(), constraint };
            format.rules.extend(constraints.into_iter().map(rule));
            if format.rules.len() > caps::FORMAT_RULES {
                return Err(at.mistake(format!("a format may have {} conditions", caps::FORMAT_RULES)));
            }
        }
    }
    format.rules.sort_by_key(|rule| rule.line);
    check_kinds(format)
}

fn add_program(format: &mut InputFormat, file: &Located<String>, is_for_subtask: bool) -> Result<(), Mistake> {
    if is_for_subtask {
        return Err(file.at.mistake("a program can only check the whole problem"));
    }
    if file.value.is_empty() || !paths::stays_inside(file.value.as_ref()) {
        return Err(file.at.mistake("name a file in the problem's folder, as in `checked by \"valid.py\"`"));
    }
    format.programs.push(file.value.clone());
    Ok(())
}

/// The line as messages quote it. One that was built is printed, and like any other it may not have too many tokens.
fn text_of(line: &Located<RuleLine>) -> Result<String, Mistake> {
    if !line.at.text.is_empty() {
        return Ok(line.at.text.clone());
    }
    let text = line.to_string();
    if text.len() > caps::FORMAT_LINE_TOKENS {
        TokenLine::new(&text, line.at.line)?;
    }
    Ok(text)
}

/// The lines of a `one of` that a clause is about. It is resolved once for each.
fn alternatives(format: &InputFormat, clause: &Clause) -> Vec<Option<usize>> {
    let named = format.variables.iter().filter(|own| own.alternative.is_some() && clause.mentions(&own.name));
    let mut lines = Vec::from_iter(named.map(|variable| variable.alternative));
    lines.dedup();
    if lines.is_empty() { vec![None] } else { lines }
}

/// The layout needs whole numbers as counts, and single characters as unspaced values. The rules must agree with that.
fn check_kinds(format: &InputFormat) -> Result<(), Mistake> {
    for (id, variable) in format.variables.iter().enumerate() {
        let is_counted = |other: &Variable| other.dimensions.iter().any(|count| count.variables().contains(&id));
        let is_one_character = |value: &Integer| match variable.kind {
            ValueKind::Word => format.words[*value as usize].len() == 1,
            _ => (0..10).contains(value),
        };
        let lists_characters = |rule: &Rule| match &rule.constraint {
            Constraint::Options(own, values) => {
                *own == id && rule.subtask.is_none() && values.iter().all(is_one_character)
            }
            _ => false,
        };
        let name = &variable.name;
        let message = if variable.kind != ValueKind::Whole && format.variables.iter().any(is_counted) {
            format!("`{name}` is a count, so it must be a whole number")
        } else if variable.padding.is_some() && (variable.kind != ValueKind::Whole || variable.is_unspaced) {
            format!("`{name}` is padded, so it must be a whole number, and not unspaced")
        } else if variable.is_unspaced && !format.rules.iter().any(lists_characters) {
            format!("`{name}` is unspaced, so it needs a rule that lists its characters: `{name} in \".\", \"#\"`")
        } else {
            continue;
        };
        return Err(Mistake { line: variable.line, column: 1, message });
    }
    Ok(())
}
