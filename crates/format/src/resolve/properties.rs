//! The clauses with `is` and `in`.

use judge_base::caps;

use super::expressions::NameScope;
use crate::expr::{Expr, Inequality};
use crate::syntax::{Clause, Expression, Located, Mistake, Name, Property, SourceSpot, Term};
use crate::{Constraint, Integer, Relation, Span, TextKind, ValueKind, Variable, VariableId};

pub fn resolve(scope: &mut NameScope<'_>, clause: &Clause, is_for_subtask: bool) -> Result<Vec<Constraint>, Mistake> {
    let ids = clause.subjects().iter().map(|name| scope.look_up(&name.value, &name.at));
    let ids = ids.collect::<Result<Vec<_>, _>>()?;
    let mut tuples = Vec::from_iter(ids.chunks(if matches!(clause, Clause::TupleIs(..)) { ids.len() } else { 1 }));
    // A subject on another line of a `one of` has its turn with that line.
    let is_here = |tuple: &&[VariableId]| {
        tuple.iter().all(|&id| [None, scope.alternative].contains(&scope.format.variables[id].alternative))
    };
    if tuples.iter().any(is_here) {
        tuples.retain(is_here);
    }
    let mut constraints = Vec::new();
    for &tuple in &tuples {
        match clause {
            Clause::In(_, values) => constraints.push(options(scope, tuple[0], values, is_for_subtask)?),
            Clause::Among(_, list) => constraints.push(among(scope, tuple[0], list)?),
            Clause::Is(_, properties) | Clause::TupleIs(_, properties) => {
                for Located { value: property, at } in properties {
                    if (property.is_kind() || matches!(property, Property::Padded(_)))
                        && (is_for_subtask || tuple.len() > 1)
                    {
                        return Err(at.mistake("say this of single values, and for the whole problem"));
                    }
                    match kind(scope, property, at)? {
                        Some(kind) => scope.format.variables[tuple[0]].kind = kind,
                        None => constraints.extend(described(scope, tuple, property, at)?),
                    }
                }
            }
            Clause::Chain(..) | Clause::If(..) | Clause::Program(_) => {}
        }
    }
    for property in clause.properties() {
        if let Property::DistinctPer(per) = property {
            let set = scope.format.rules.len() + constraints.len();
            constraints.extend(unique(scope, tuples.clone(), per.as_ref(), set, &clause.subjects()[0].at)?);
        }
    }
    Ok(constraints)
}

/// The constraints by which some values, or one tuple, share the set with this number.
fn unique(
    scope: &NameScope<'_>,
    mut tuples: Vec<&[VariableId]>,
    per: Option<&Name>,
    set: usize,
    at: &SourceSpot,
) -> Result<Vec<Constraint>, Mistake> {
    tuples.sort_unstable();
    tuples.dedup();
    let (variables, ids) = (&scope.format.variables, tuples.concat());
    let (first, per) = (&variables[ids[0]], per.map(|name| scope.look_up(&name.value, &name.at)).transpose()?);
    let is_alike = |own: &Variable| own.kind == first.kind || (own.kind.is_text() && first.kind.is_text());
    if scope.alternative.is_some() {
        return Err(at.mistake("this rule cannot be about a line of a `one of`"));
    }
    if per.is_some_and(|per| ids.iter().any(|&id| id <= per)) {
        return Err(at.mistake("the name after `per` must come before these values, as a test case's `N` does"));
    }
    if !ids
        .iter()
        .all(|&id| if tuples.len() == 1 { variables[id].lists == first.lists } else { is_alike(&variables[id]) })
    {
        return Err(at.mistake("name values of one kind, or in brackets the values of one list"));
    }
    let each = tuples.iter().enumerate().map(|(place, &tuple)| Constraint::Unique {
        variables: tuple.into(),
        set,
        others: tuples[..place].concat(),
        per,
    });
    Ok(each.chain(per.map(|per| Constraint::Forget(per, set))).collect())
}

fn among(scope: &mut NameScope<'_>, id: VariableId, list: &Name) -> Result<Constraint, Mistake> {
    let source = scope.look_up(&list.value, &list.at)?;
    let variables = &mut scope.format.variables;
    let (own, other) = (&variables[id].lists, &variables[source].lists);
    let is_finished = other.split_last().is_some_and(|(_, outer)| own.starts_with(outer)) && !own.starts_with(other);
    if source >= id || !is_finished {
        return Err(list.at.mistake("`in` takes a list that comes earlier, or values with commas between them"));
    }
    variables[id].kind = variables[source].kind.clone();
    Ok(Constraint::Among { variable: id, source })
}

fn options(
    scope: &mut NameScope<'_>,
    id: VariableId,
    values: &[Expression],
    is_for_subtask: bool,
) -> Result<Constraint, Mistake> {
    let first = values.first().ok_or_else(|| SourceSpot::default().is_not("a fixed number or a word"))?;
    if matches!(first.term.value, Term::Word(_)) && !is_for_subtask {
        scope.format.variables[id].kind = ValueKind::Word;
    }
    let option = |value: &Expression| match (&value.term.value, scope.value_for(id, value)?) {
        (Term::Word(word), _) if word.is_empty() || word.contains(char::is_whitespace) => {
            Err(first.start().mistake("a word cannot be empty or hold a blank; use `one of` in the layout"))
        }
        (_, Expr::Constant(value)) => Ok(value),
        _ => Err(value.start().is_not("a fixed number or a word")),
    };
    Ok(Constraint::Options(id, values.iter().map(option).collect::<Result<_, _>>()?))
}

/// The constraints for a property that is not a kind of value, and is about each subject by itself.
fn described(
    scope: &mut NameScope<'_>,
    tuple: &[VariableId],
    property: &Property,
    at: &SourceSpot,
) -> Result<Vec<Constraint>, Mistake> {
    match property {
        Property::Padded(width) => return padded(scope, tuple[0], width),
        Property::DistinctPer(_) => return Ok(Vec::new()),
        _ => {}
    }
    let (variables, id) = (&scope.format.variables, tuple[0]);
    let (first, refusal) = (&variables[id], |message: &str| Err(at.mistake(message)));
    let are_whole = tuple.iter().all(|&id| variables[id].kind == ValueKind::Whole);
    let are_one_list = !first.lists.is_empty() && tuple.iter().all(|&other| variables[other].lists == first.lists);
    Ok(vec![match (property, tuple) {
        (Property::Prime, [_]) if are_whole => Constraint::Prime(id),
        (Property::Prime, _) => return refusal("only a whole number can be prime"),
        _ if !are_one_list => {
            return refusal(&format!("`{}` is for the values of one list; to compare two, use `<` or `!=`", at.text));
        }
        (Property::Distinct, _) => Constraint::Distinct(tuple.into()),
        (&Property::Graph(kind), &[from, to]) if from != to && are_whole && first.alternative.is_none() => {
            Constraint::Graph([from, to], kind)
        }
        (Property::Graph(_), _) => return refusal("a graph is a pair of whole numbers in a list: `(u, v) is a tree`"),
        (_, [_, _, ..]) => return refusal("this is a property of one value; drop the brackets"),
        _ if first.kind.is_text() => return refusal("a list of texts can only be `distinct`"),
        (Property::Symmetric, _) => scope.check_grid(id, at).map(|()| Constraint::Symmetric(id))?,
        _ if first.kind == ValueKind::Word => return refusal("words have no order; they can be `distinct`"),
        (Property::Increasing, _) => Constraint::Sorted(id, Relation::Less),
        (Property::Nondecreasing, _) => Constraint::Sorted(id, Relation::AtMost),
        (Property::Decreasing, _) => Constraint::Sorted(id, Relation::Greater),
        (Property::Nonincreasing, _) => Constraint::Sorted(id, Relation::AtLeast),
        _ => {
            let Some(length) = first.list_length() else {
                return refusal("a permutation needs a count; write `distinct` and its bounds");
            };
            let [lower, upper] = bounds(id, 1, length);
            return Ok(vec![lower, upper, Constraint::Distinct(vec![id])]);
        }
    }])
}

fn padded(scope: &mut NameScope<'_>, id: VariableId, width: &Expression) -> Result<Vec<Constraint>, Mistake> {
    let digits =
        u32::try_from(scope.constant(width)?).ok().filter(|digits| (1..=Span::LIMIT.ilog10()).contains(digits));
    let digits = digits.ok_or_else(|| width.start().is_not("a number of digits from 1 to 36"))?;
    scope.format.variables[id].padding = Some(digits as usize);
    Ok(bounds(id, 0, Expr::Constant(Integer::pow(10, digits) - 1)).into())
}

fn bounds(id: VariableId, least: Integer, most: Expr) -> [Constraint; 2] {
    [(Relation::AtLeast, Expr::Constant(least)), (Relation::AtMost, most)]
        .map(|(relation, right)| Constraint::Holds(Inequality { left: Expr::Value(id), relation, right }))
}

/// The kind of value that a property declares, if it declares one.
fn kind(scope: &mut NameScope<'_>, property: &Property, at: &SourceSpot) -> Result<Option<ValueKind>, Mistake> {
    Ok(Some(match property {
        Property::Decimal(places) => match u32::try_from(scope.constant(places)?) {
            Ok(places @ 1..=caps::DECIMAL_PLACES) => ValueKind::Decimal(places),
            _ => {
                let most = caps::DECIMAL_PLACES;
                return Err(at.mistake(format!("a decimal has 1 to {most} places, as in `decimal(2)`")));
            }
        },
        Property::Digits { is_signed, base } => match base.as_ref().map_or(Ok(10), |base| scope.constant(base))? {
            base @ 2..=10 => ValueKind::Text(TextKind::Digits { is_signed: *is_signed, base: base as u8 }),
            _ => return Err(at.mistake("a base is from 2 to 10, as in `digits(2)`")),
        },
        Property::Balanced(listed) => {
            let brackets = listed.as_bytes();
            let is_new = |(at, bracket): (usize, &u8)| bracket.is_ascii_graphic() && !brackets[..at].contains(bracket);
            if brackets.is_empty() || brackets.len() % 2 == 1 || !brackets.iter().enumerate().all(is_new) {
                return Err(at.mistake("list pairs of different brackets, as in \"()[]\""));
            }
            ValueKind::Text(TextKind::Balanced(brackets.into()))
        }
        Property::Text(listed) => {
            let message = "an alphabet is ASCII characters and rising ranges, such as \"a-z0-9_\"; put a hyphen last";
            let letters = alphabet(listed.value.as_bytes()).ok_or_else(|| listed.at.mistake(message))?;
            ValueKind::Text(TextKind::Alphabet(letters))
        }
        _ => return Ok(None),
    }))
}

/// The characters that a list such as `a-z_` stands for, in order.
fn alphabet(mut listed: &[u8]) -> Option<Vec<u8>> {
    let mut all = Vec::new();
    while let [first, rest @ ..] = listed {
        let (last, rest) = if let [b'-', last, rest @ ..] = rest { (last, rest) } else { (first, rest) };
        if first > last || *first < b' ' || *last > b'~' {
            return None;
        }
        all.extend(*first..=*last);
        listed = rest;
    }
    all.sort_unstable();
    all.dedup();
    all.iter().any(u8::is_ascii_graphic).then_some(all)
}
