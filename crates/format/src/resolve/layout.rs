//! Declares the variables of the layout, and makes its parts.

use judge_base::caps;

use super::expressions::NameScope;
use crate::expr::Expr;
use crate::syntax::parse_layout::too_deep;
use crate::syntax::{
    ArraySpacing, Commented, Expression, LayoutLine, LineItem, Located, Mistake, Name, Rounds, SourceSpot,
};
use crate::{InputFormat, Length, List, Part, Span, Variable, VariableId};

const KEYWORDS: [&str; 10] = ["repeat", "until", "one", "where", "subtask", "answer", "unspaced", "is", "in", "and"];

struct LayoutResolver<'a> {
    scope: NameScope<'a>,
    /// The ids of the lists around the current line, each with its length if the input states it.
    open: Vec<(usize, Option<Expr>)>,
    lists_begun: usize,
    /// The number of the current line. A tree that was built has no numbers, so its lines are counted.
    line: usize,
    /// The variables from this one on belong to the current `one of`.
    first_in_choice: VariableId,
}

/// Returns the number of the layout's last line.
pub fn resolve(format: &mut InputFormat, lines: &[Commented<LayoutLine>]) -> Result<usize, Mistake> {
    if lines.is_empty() {
        let message = "there is no layout; start with a line such as `N M`".into();
        return Err(Mistake { line: 1, column: 1, message });
    }
    let scope = NameScope { format, alternative: None, has_neighbours: false };
    let mut resolver = LayoutResolver { scope, open: Vec::new(), lists_begun: 0, line: 0, first_in_choice: 0 };
    resolver.scope.format.layout = resolver.block(lines)?;
    Ok(resolver.line)
}

impl LayoutResolver<'_> {
    fn block(&mut self, lines: &[Commented<LayoutLine>]) -> Result<Vec<Part>, Mistake> {
        let mut parts = Vec::new();
        for Commented { line: Located { value, at }, .. } in lines {
            if let Some(Part::List(List { length: Length::Until { terminator: None, .. }, .. })) = parts.last() {
                return Err(at.mistake("nothing can follow `until end`; give the repeat a count"));
            }
            match value {
                LayoutLine::Values(items) => {
                    self.begin_line(at);
                    parts.extend(self.values(items)?);
                }
                LayoutLine::Grid { name, sides, spacing } => {
                    self.begin_line(at);
                    parts.push(self.grid(name, sides, spacing)?);
                }
                LayoutLine::Repeat(rounds, body) => {
                    let length = self.length(rounds)?;
                    parts.push(Part::List(self.list(at, length, |own| own.block(body))?));
                }
                LayoutLine::OneOf(choices) => parts.push(self.one_of(choices, at)?),
            }
        }
        Ok(parts)
    }

    fn begin_line(&mut self, at: &SourceSpot) {
        self.line = at.line.max(self.line + 1);
    }

    fn length(&mut self, rounds: &Rounds) -> Result<Length, Mistake> {
        let (least, most, terminator) = match rounds {
            Rounds::Given(count) => return self.count(count).map(Length::Given),
            Rounds::Until { least, most, terminator } => (least, most, terminator),
        };
        let start = least.start();
        if !self.open.is_empty() && terminator.is_none() {
            return Err(start.mistake("`until end` cannot be inside another repeat; give it a count or a last line"));
        }
        let rounds = self.rounds(least, most)?;
        let terminator = terminator.as_ref().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
        if terminator.as_ref().is_some_and(String::is_empty) {
            return Err(start.mistake("write a last line that is not empty"));
        }
        Ok(Length::Until { rounds, terminator })
    }

    fn rounds(&mut self, least: &Expression, most: &Expression) -> Result<Span, Mistake> {
        let rounds = Span::new(self.scope.constant(least)?, self.scope.constant(most)?);
        if rounds.is_empty() || rounds.least < 0 {
            return Err(least.start().mistake("write the smaller count first, and none below 0"));
        }
        Ok(rounds)
    }

    /// A count may only use values that have exactly one value where the list starts.
    fn count(&mut self, expression: &Expression) -> Result<Expr, Mistake> {
        let (count, lists) = (self.scope.whole_number(expression)?, self.lists());
        for part in count.parts() {
            let Expr::Value(id) = *part else { continue };
            let Variable { name, lists: own_lists, alternative, .. } = &self.scope.format.variables[id];
            if !lists.starts_with(own_lists) || ![None, self.scope.alternative].contains(alternative) {
                let message = format!("`{name}` has many values here, so it cannot be a count");
                return Err(expression.start().mistake(message));
            }
        }
        Ok(count)
    }

    fn lists(&self) -> Vec<usize> {
        self.open.iter().map(|(list, _)| *list).collect()
    }

    fn list(
        &mut self,
        at: &SourceSpot,
        length: Length,
        body: impl FnOnce(&mut Self) -> Result<Vec<Part>, Mistake>,
    ) -> Result<List, Mistake> {
        if self.open.len() == caps::NESTING {
            return Err(too_deep(at));
        }
        self.lists_begun += 1;
        self.open.push((self.lists_begun, if let Length::Given(count) = &length { Some(count.clone()) } else { None }));
        let (body, lists) = (body(self)?, self.lists());
        self.open.pop();
        let variables = &self.scope.format.variables;
        let members = (0..variables.len()).filter(|&id| variables[id].lists == lists).collect();
        Ok(List { length, members, body, between: Vec::new() })
    }

    fn one_of(&mut self, choices: &[Commented<LayoutLine>], at: &SourceSpot) -> Result<Part, Mistake> {
        if choices.is_empty() {
            return Err(at.mistake("write the lines to choose from below, indented"));
        }
        self.first_in_choice = self.scope.format.variables.len();
        let (mut all, mut keywords) = (Vec::new(), Vec::new());
        for Commented { line: Located { value, at }, .. } in choices {
            self.begin_line(at);
            self.scope.alternative = Some(self.line);
            let parts = if let LayoutLine::Values(items) = value { self.values(items)? } else { Vec::new() };
            match parts.first() {
                Some(Part::Literal(word)) if !keywords.contains(word) => keywords.push(word.clone()),
                _ => return Err(at.mistake("start each of these lines with a number or a \"word\" of its own")),
            }
            all.push(parts);
        }
        for (word, _) in keywords.iter().zip(&all).filter(|(_, line)| line.iter().any(Part::is_glue)) {
            if let Some(longer) = keywords.iter().find(|other| *other != word && other.starts_with(word)) {
                return Err(
                    at.mistake(format!("with `~`, a line that starts with `{word}` could be taken for `{longer}`"))
                );
            }
        }
        self.scope.alternative = None;
        Ok(Part::OneOf(all))
    }

    fn values(&mut self, items: &[Located<LineItem>]) -> Result<Vec<Part>, Mistake> {
        Ok(self.items(items)?.into_iter().chain([Part::LineEnd]).collect())
    }

    fn items(&mut self, items: &[Located<LineItem>]) -> Result<Vec<Part>, Mistake> {
        let mut parts = Vec::new();
        for (place, Located { value, at }) in items.iter().enumerate() {
            let (before, after) = (&items[..place], &items[place + 1..]);
            match value {
                LineItem::Literal(words) => parts.extend(literals(words)),
                LineItem::Value(name) => match (self.declare(name, at)?, parts.last_mut()) {
                    (id, Some(Part::Values(before))) => before.push(id),
                    (id, _) => parts.push(Part::Values(vec![id])),
                },
                LineItem::Glue => match (before.last().map(|own| &own.value), after.first().map(|own| &own.value)) {
                    (None, _) | (_, None | Some(LineItem::Glue)) => {
                        return Err(at.mistake("`~` stands between two things, as in `a ~ \":\" ~ b`"));
                    }
                    // The blank in `a ~ ", " ~ b` stays.
                    (Some(LineItem::Literal(words)), _) if words.ends_with(' ') => {}
                    (_, Some(LineItem::Literal(words))) if words.starts_with(' ') => {}
                    _ => parts.push(Part::Glue),
                },
                LineItem::Array { items, count, up_to, spacing } => {
                    let length = match up_to {
                        Some(most) => Length::WithinLine { rounds: self.rounds(count, most)?, tail: tail(after)? },
                        None => Length::Given(self.count(count)?),
                    };
                    let list = self.list(at, length, |own| own.items(items))?;
                    if list.members.is_empty() {
                        return Err(at.mistake("an array needs a name, as in `(x y)[N]`"));
                    }
                    for &id in &list.members {
                        self.scope.format.variables[id].is_unspaced = *spacing == ArraySpacing::Unspaced;
                    }
                    parts.push(Part::List(List { between: between(spacing), ..list }));
                }
            }
        }
        Ok(parts)
    }

    fn grid(
        &mut self,
        name: &Name,
        [rows, columns]: &[Expression; 2],
        spacing: &ArraySpacing,
    ) -> Result<Part, Mistake> {
        let (rows, columns) = (self.count(rows)?, self.count(columns)?);
        let grid = self.list(&name.at, Length::Given(rows), |own| {
            let id = own.declare(&name.value, &name.at)?;
            let variable = &mut own.scope.format.variables[id];
            variable.dimensions.push(columns.clone());
            variable.is_unspaced = *spacing == ArraySpacing::Unspaced;
            let (length, body) = (Length::Given(columns), vec![Part::Values(vec![id])]);
            Ok(vec![Part::List(List { length, members: Vec::new(), body, between: between(spacing) }), Part::LineEnd])
        });
        grid.map(Part::List)
    }

    fn declare(&mut self, name: &str, at: &SourceSpot) -> Result<VariableId, Mistake> {
        let (variables, alternative) = (&self.scope.format.variables, self.scope.alternative);
        // The lines of one `one of` may use the same names.
        let is_in_earlier_choice =
            |id: VariableId| alternative.is_some() && id >= self.first_in_choice && variables[id].line != self.line;
        if let Some(id) = (0..variables.len()).find(|&id| variables[id].name == name && !is_in_earlier_choice(id)) {
            let line = variables[id].line;
            return Err(at.mistake(format!("line {line} has a `{name}` already; call this one `{name}2`")));
        }
        if KEYWORDS.contains(&name) {
            return Err(at.mistake(format!("`{name}` cannot name a value; rules go below a line `where`")));
        }
        if variables.len() == caps::FORMAT_VALUES {
            return Err(at.mistake(format!("a format may name {} values; use an array", caps::FORMAT_VALUES)));
        }
        let variable = Variable {
            name: name.into(),
            line: self.line,
            lists: self.lists(),
            dimensions: Vec::from_iter(self.open.last().and_then(|(_, length)| length.clone())),
            alternative,
            ..Variable::default()
        };
        self.scope.format.variables.push(variable);
        Ok(self.scope.format.variables.len() - 1)
    }
}

fn literals(words: &str) -> impl Iterator<Item = Part> {
    words.split_whitespace().map(|word| Part::Literal(word.into()))
}

fn between(spacing: &ArraySpacing) -> Vec<Part> {
    let ArraySpacing::Separator(separator) = spacing else { return Vec::new() };
    let [before, after] =
        [separator.starts_with(' '), separator.ends_with(' ')].map(|is_blank| (!is_blank).then_some(Part::Glue));
    before.into_iter().chain(literals(separator)).chain(after).collect()
}

/// What follows an array that has no count, without blanks.
fn tail(items: &[Located<LineItem>]) -> Result<String, Mistake> {
    let text = |Located { value, at }: &Located<LineItem>| match value {
        LineItem::Literal(words) => Ok(String::from_iter(words.split_whitespace())),
        LineItem::Glue => Ok(String::new()),
        _ => Err(at.mistake("only fixed text can follow an array that has no count")),
    };
    items.iter().map(text).collect()
}
