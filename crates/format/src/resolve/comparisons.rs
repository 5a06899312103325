//! The clauses that compare: `1 <= a, b < c`, also after `if`, and those that start with `answer` or a function such as `sum`.

use super::expressions::{NameScope, Typed};
use crate::expr::{Expr, Inequality};
use crate::syntax::{Clause, Expression, Function, Located, Mistake, SourceSpot, Term};
use crate::{
    Cells, Constraint, Guarded, Integer, Occurrences, Operator, Relation, Span, TextKind, ValueKind, Variable,
    VariableId,
};

pub fn resolve(
    scope: &mut NameScope<'_>,
    first: &[Expression],
    links: &[(Located<Relation>, Vec<Expression>)],
    is_for_subtask: bool,
) -> Result<Vec<Constraint>, Mistake> {
    let ([left], [(sign, group)]) = (first, links) else { return chain(scope, first, links) };
    let ([right], at, relation) = (&group[..], &left.term.at, sign.value) else { return chain(scope, first, links) };
    if left.as_name() == Some("answer") && !is_for_subtask {
        if relation == Relation::Unequal {
            return Err(at.mistake("an answer can only be bounded, as in `answer >= 0`"));
        }
        let allowed = relation.allowed(Span::only(scope.constant(right)?));
        scope.format.answers = scope.format.answers.and(allowed);
        return Ok(Vec::new());
    }
    let Term::Call(function, arguments) = &left.term.value else { return chain(scope, first, links) };
    Ok(vec![match (function, &arguments[..], relation) {
        (Function::Sum, [term], _) => total(scope, term, relation, right, at)?,
        (Function::Count, [list, values @ ..], _) if !values.is_empty() => {
            let (variable, times) = (scope.argument(list)?, scope.whole_number(right)?);
            if scope.format.variables[variable].kind.is_text() {
                let values = values.iter().map(|value| character(scope, variable, value)).collect::<Result<_, _>>()?;
                check_before(scope, &times, variable, &scope.format.variables[variable].lists, at)?;
                return Ok(vec![Constraint::Characters(Occurrences { variable, values, relation, times })]);
            }
            check_before_list(scope, &times, variable, at)?;
            let fixed = |value| match scope.value_for(variable, value)? {
                Expr::Constant(value) => Ok(value),
                _ => Err(at.mistake("only a fixed value can be counted, as in `count(G, \"S\") == 1`")),
            };
            let values = values.iter().map(fixed).collect::<Result<_, _>>()?;
            Constraint::Occurs(Occurrences { variable, values, relation, times })
        }
        (Function::Distinct, [list], _) => {
            let (variable, times) = (scope.argument(list)?, scope.whole_number(right)?);
            check_before_list(scope, &times, variable, at)?;
            Constraint::Variety { variable, relation, times }
        }
        (Function::Border | Function::Diagonal, [grid], _) => {
            let variable = scope.argument(grid)?;
            scope.check_grid(variable, at)?;
            let value = scope.value_for(variable, right)?;
            check_order(&scope.format.variables[variable].kind, relation, &sign.at)?;
            check_before_list(scope, &value, variable, at)?;
            let cells = if *function == Function::Border { Cells::Border } else { Cells::Diagonal };
            Constraint::Fixed { variable, cells, relation, value }
        }
        _ => return chain(scope, first, links),
    }])
}

/// `if WHEN then THEN`
pub fn conditional(
    scope: &mut NameScope<'_>,
    when: &[Clause],
    then: &[Clause],
    at: &SourceSpot,
) -> Result<Vec<Constraint>, Mistake> {
    let [when, then] = [when, then].map(|clauses| {
        let each = clauses.iter().map(|clause| match clause {
            Clause::Chain(first, links) => comparisons(scope, first, links),
            _ => Err(at.mistake("`if` and `then` take only comparisons")),
        });
        each.collect::<Result<Vec<_>, _>>().map(|all| all.concat())
    });
    let when = Vec::from_iter(when?.into_iter().map(|condition| condition.value));
    then?.into_iter().filter_map(|own| placed(scope, when.clone(), own.value, &own.at).transpose()).collect()
}

fn chain(
    scope: &mut NameScope<'_>,
    first: &[Expression],
    links: &[(Located<Relation>, Vec<Expression>)],
) -> Result<Vec<Constraint>, Mistake> {
    let all = comparisons(scope, first, links)?;
    all.into_iter().filter_map(|own| placed(scope, Vec::new(), own.value, &own.at).transpose()).collect()
}

/// Compares each expression of a group with each of the next.
fn comparisons(
    scope: &mut NameScope<'_>,
    first: &[Expression],
    links: &[(Located<Relation>, Vec<Expression>)],
) -> Result<Vec<Located<Inequality>>, Mistake> {
    scope.has_neighbours = true;
    let typed = |scope: &mut NameScope<'_>, group: &[Expression]| {
        group.iter().map(|expression| scope.typed(expression)).collect::<Result<Vec<_>, _>>()
    };
    let (mut left, mut all) = (typed(scope, first)?, Vec::new());
    for (place, (Located { value: relation, at }, group)) in links.iter().enumerate() {
        // As in `1 <= N <= 5, 1 <= M <= 5`.
        if place > 0 && left.len() > 1 && left.iter().any(|side| matches!(side.expr, Expr::Constant(_))) {
            return Err(at.mistake("this looks like a second rule; start a new line for it, or write `and`"));
        }
        let right = typed(scope, group)?;
        for a in &left {
            for b in &right {
                all.push(at.clone().with(compared(a.clone(), *relation, b.clone(), at)?));
            }
        }
        left = right;
    }
    Ok(all)
}

/// One of the characters that a text may have.
fn character(scope: &NameScope<'_>, text: VariableId, value: &Expression) -> Result<Integer, Mistake> {
    match (&scope.format.variables[text].kind, &value.term.value) {
        (ValueKind::Text(TextKind::Alphabet(alphabet)), Term::Word(word)) if matches!(word.as_bytes(), [own] if *own != b' ' && alphabet.contains(own)) => {
            Ok(word.as_bytes()[0].into())
        }
        _ => Err(value.start().is_not("one character in quotes, which follows `text of` and is not a blank")),
    }
}

fn total(
    scope: &mut NameScope<'_>,
    term: &Expression,
    relation: Relation,
    bound: &Expression,
    at: &SourceSpot,
) -> Result<Constraint, Mistake> {
    let total = compared(scope.typed(term)?, relation, scope.typed(bound)?, at)?;
    let subject = total.left.variables().into_iter().max().ok_or_else(|| at.mistake("name the value to add up"))?;
    check_before_list(scope, &total.right, subject, at)?;
    let term = Inequality { right: Expr::Constant(0), relation: Relation::AtLeast, ..total.clone() };
    match placed(scope, Vec::new(), term, at)? {
        Some(Constraint::Holds(term)) => Ok(Constraint::Total(Inequality { left: term.left, ..total })),
        _ => Err(at.mistake("add up the values of one line of the layout")),
    }
}

fn compared(left: Typed, relation: Relation, right: Typed, sign: &SourceSpot) -> Result<Inequality, Mistake> {
    let is_word = left.kind == ValueKind::Word;
    if is_word != (right.kind == ValueKind::Word) {
        return Err(sign.mistake("this compares a word with a number; list a value's words, as in `c in \"U\", \"D\"`"));
    }
    check_order(&left.kind, relation, sign)?;
    let (left, right, _) = left.aligned(right);
    Ok(Inequality { left, relation, right })
}

fn check_order(kind: &ValueKind, relation: Relation, sign: &SourceSpot) -> Result<(), Mistake> {
    if *kind == ValueKind::Word && ![Relation::Equal, Relation::Unequal].contains(&relation) {
        return Err(sign.mistake("words can only be compared with `==` or `!=`"));
    }
    Ok(())
}

/// A comparison is checked when the last of its values is read. This makes sure that the others are known then.
/// `None` if it is always true, or is about another line of a `one of`.
fn placed(
    scope: &NameScope<'_>,
    mut when: Vec<Inequality>,
    mut inequality: Inequality,
    sign: &SourceSpot,
) -> Result<Option<Constraint>, Mistake> {
    let all = || when.iter().chain([&inequality]);
    let (variables, ids) = (&scope.format.variables, Vec::from_iter(all().flat_map(Inequality::variables)));
    let mut sides = Vec::from_iter(all().flat_map(Inequality::neighbours).map(|(_, side)| side));
    sides.dedup();
    let is_guarded = !(when.is_empty() && sides.is_empty());
    let Some(&subject) = ids.iter().max() else {
        if is_guarded {
            return Err(sign.mistake("this rule needs a value of the current line, as in `previous(A) < A`"));
        }
        let is_true = inequality.may_hold(&|_| Span::ALL);
        return if is_true { Ok(None) } else { Err(sign.mistake("this is never true; check the two numbers")) };
    };
    if ids.iter().any(|&id| ![None, scope.alternative].contains(&variables[id].alternative)) {
        let has_name = |line: Option<usize>, name: &str| {
            variables.iter().any(|own| own.name == name && [None, line].contains(&own.alternative))
        };
        let has_all_names = |line: Option<usize>| ids.iter().all(|&id| has_name(line, &variables[id].name));
        if !variables.iter().any(|variable| has_all_names(variable.alternative)) {
            return Err(sign.mistake("these values are never on one line; give each a rule"));
        }
        return Ok(None);
    }
    let Inequality { left, relation, right } = &inequality;
    for (cell, relation, value) in [(left, *relation, right), (right, relation.reversed(), left)] {
        if let Expr::Element(variable, indexes) = cell
            && *variable == subject
            && !is_guarded
        {
            check_before_list(scope, value, subject, sign)?;
            let cells = cells_at(scope, indexes, subject, sign)?;
            return Ok(Some(Constraint::Fixed { variable: subject, cells, relation, value: value.clone() }));
        }
    }
    for side in when.iter_mut().chain([&mut inequality]).flat_map(|own| [&mut own.left, &mut own.right]) {
        side.try_rewrite(&mut |part| pin_down(variables, part, subject, sign))?;
    }
    Ok(Some(match is_guarded {
        true => Constraint::Guarded(Guarded { subject, sides, when, then: inequality }),
        false => Constraint::Holds(inequality),
    }))
}

/// The cells that indexes such as `[r][c]` lead to. If `r` and `c` are in an earlier list, those are many.
fn cells_at(scope: &NameScope<'_>, indexes: &[Expr], grid: VariableId, sign: &SourceSpot) -> Result<Cells, Mistake> {
    let (variables, mut listed) = (&scope.format.variables, Vec::<VariableId>::new());
    for part in indexes.iter().flat_map(Expr::parts) {
        if let Expr::Value(id) = *part
            && let Some((_, outer)) = variables[id].lists.split_last()
            && variables[grid].lists.starts_with(outer)
            && !variables[grid].lists.starts_with(&variables[id].lists)
            && listed.iter().all(|&other| variables[other].lists == variables[id].lists)
        {
            listed.push(id);
        } else if !matches!(part, Expr::Binary(..)) {
            check_before_list(scope, part, grid, sign)?;
        }
    }
    Ok(if listed.is_empty() { Cells::At(indexes.into()) } else { Cells::Listed(listed, indexes.into()) })
}

/// Makes sure that a part of an expression has one value when `subject` is read. In `B <= A` over two lists or grids of the
/// same size, `A` becomes the element at the same index.
fn pin_down(variables: &[Variable], part: &mut Expr, subject: VariableId, sign: &SourceSpot) -> Result<(), Mistake> {
    if let Expr::Neighbour { of, beside, .. } = part {
        let (own, last) = (&variables[*of], &variables[subject]);
        if own.lists != last.lists || own.alternative.or(last.alternative).is_some() {
            let message = format!("`{}` and `{}` must be in one list, and not in a `one of`", own.name, last.name);
            return Err(sign.mistake(message));
        }
        *beside = subject;
    }
    let (Expr::Value(id) | Expr::Index(id) | Expr::Element(id, _)) = *part else { return Ok(()) };
    let (own, name, last) = (&variables[id], &variables[id].name, &variables[subject]);
    let is_around = last.lists.starts_with(&own.lists);
    let is_finished = !is_around && last.lists.starts_with(&own.lists[..own.lists.len() - 1]);
    let is_parallel = is_finished && !own.dimensions.is_empty() && own.dimensions == last.dimensions;
    match part {
        Expr::Element(..) if is_finished => {}
        Expr::Element(..) => {
            return Err(
                sign.mistake(format!("within its own list, `{name}[…]` can only be compared with a fixed value"))
            );
        }
        _ if is_around => {}
        Expr::Value(_) if is_parallel => *part = Expr::Element(id, current_indexes(last, subject)),
        _ => {
            let message = format!("`{name}` has many values when `{}` is read; pick one with `{name}[…]`", last.name);
            return Err(sign.mistake(message));
        }
    }
    Ok(())
}

/// The place of a variable's current value in its list, or its row and column.
fn current_indexes(variable: &Variable, id: VariableId) -> Vec<Expr> {
    let Some(columns) = variable.dimensions.get(1) else { return vec![Expr::Index(id)] };
    let index = |operator| Expr::binary(operator, Expr::Index(id).plus(-1), columns.clone()).plus(1);
    vec![index(Operator::Divide), index(Operator::Remainder)]
}

/// Makes sure that an expression keeps one value throughout the list that `member` is in.
fn check_before_list(scope: &NameScope<'_>, expr: &Expr, member: VariableId, at: &SourceSpot) -> Result<(), Mistake> {
    let variables = &scope.format.variables;
    let Some((_, outer)) = variables[member].lists.split_last() else {
        return Err(at.mistake(format!("`{}` has only one value, and this rule is for lists", variables[member].name)));
    };
    check_before(scope, expr, member, outer, at)
}

/// Makes sure that an expression has one value within `lists`, and has it by the time that `last` is read.
fn check_before(
    scope: &NameScope<'_>,
    expr: &Expr,
    last: VariableId,
    lists: &[usize],
    at: &SourceSpot,
) -> Result<(), Mistake> {
    let variables = &scope.format.variables;
    match expr.variables().into_iter().find(|&id| id > last || !lists.starts_with(&variables[id].lists)) {
        Some(id) => {
            let (name, last) = (&variables[id].name, &variables[last].name);
            Err(at.mistake(format!("`{name}` must have one value before `{last}` for this rule")))
        }
        None => Ok(()),
    }
}
