//! Looks up the names in an expression, and checks its types.

use judge_base::text;

use crate::expr::{Direction, Expr};
use crate::syntax::tokens::TOO_LARGE;
use crate::syntax::{Expression, Function, Mistake, SourceSpot, Term};
use crate::{InputFormat, Integer, Operator, Span, ValueKind, VariableId};

#[derive(Clone)]
pub struct Typed {
    pub expr: Expr,
    /// Never text, since a rule can only speak of a text's length.
    pub kind: ValueKind,
}

/// The names that an expression can use.
pub struct NameScope<'a> {
    pub format: &'a mut InputFormat,
    /// Several lines of a `one of` may use the same name. This is the line whose variable is meant.
    pub alternative: Option<usize>,
    /// Whether `previous` and `above` can be used.
    pub has_neighbours: bool,
}

impl Typed {
    fn whole(expr: Expr) -> Self {
        Self { expr, kind: ValueKind::Whole }
    }

    /// Both expressions scaled to the same number of decimal places, and that number.
    pub fn aligned(self, other: Self) -> (Expr, Expr, u32) {
        let places = self.kind.places().max(other.kind.places());
        (self.in_places(places), other.in_places(places), places)
    }

    fn in_places(self, places: u32) -> Expr {
        match places.saturating_sub(self.kind.places()) {
            0 => self.expr,
            more => Expr::binary(Operator::Multiply, self.expr, Expr::Constant(Integer::saturating_pow(10, more))),
        }
    }
}

impl NameScope<'_> {
    pub fn typed(&mut self, expression: &Expression) -> Result<Typed, Mistake> {
        let typed = self.term(expression)?;
        match typed.expr {
            Expr::Constant(value) if value.saturating_abs() > Span::LIMIT => {
                Err(expression.start_within_brackets().mistake(TOO_LARGE))
            }
            _ => Ok(typed),
        }
    }

    pub fn whole_number(&mut self, expression: &Expression) -> Result<Expr, Mistake> {
        match self.typed(expression)? {
            Typed { expr, kind: ValueKind::Whole } => Ok(expr),
            _ => Err(expression.start().is_not("a whole number")),
        }
    }

    pub fn constant(&mut self, expression: &Expression) -> Result<Integer, Mistake> {
        match self.whole_number(expression)? {
            Expr::Constant(value) => Ok(value),
            _ => Err(expression.start().is_not("a fixed number")),
        }
    }

    /// An expression that a variable could equal, scaled to that variable's decimal places.
    pub fn value_for(&mut self, id: VariableId, expression: &Expression) -> Result<Expr, Mistake> {
        let value = self.typed(expression)?;
        let (name, kind) = (&self.format.variables[id].name, &self.format.variables[id].kind);
        let are_alike = (*kind == ValueKind::Word) == (value.kind == ValueKind::Word);
        if kind.is_text() || !are_alike || value.kind.places() > kind.places() {
            return Err(expression.start().mistake(format!("`{name}` cannot have this value; see its other rules")));
        }
        Ok(value.in_places(kind.places()))
    }

    /// The variable that a function such as `len` is called with.
    pub fn argument(&self, expression: &Expression) -> Result<VariableId, Mistake> {
        let at = expression.start();
        self.look_up(expression.as_name().ok_or_else(|| at.is_not("a name"))?, at)
    }

    pub fn look_up(&self, name: &str, at: &SourceSpot) -> Result<VariableId, Mistake> {
        let variables = &self.format.variables;
        let namesakes = || (0..variables.len()).filter(|&id| variables[id].name == name);
        if let Some(id) = namesakes().find(|&id| variables[id].alternative == self.alternative).or(namesakes().next()) {
            return Ok(id);
        }
        let known = || variables.iter().map(|variable| variable.name.as_str());
        let mut hint = match known().find(|other| other.eq_ignore_ascii_case(name)) {
            Some(other) => format!("; did you mean `{other}`?"),
            None => text::suggestion(name, known()),
        };
        if hint.is_empty() {
            hint = "; add it to the layout, or put a word in quotes".into();
        }
        Err(at.mistake(format!("no value above is called `{name}`{hint}")))
    }

    pub fn check_grid(&self, id: VariableId, at: &SourceSpot) -> Result<(), Mistake> {
        let variable = &self.format.variables[id];
        let message = format!("this rule is for a grid; lay it out as `{}[N][M]`", variable.name);
        if variable.dimensions.len() == 2 { Ok(()) } else { Err(at.mistake(message)) }
    }

    /// The side of a sign may be too large on its own, as in `2^120 / 4`, unless it is in brackets.
    fn operand(&mut self, expression: &Expression) -> Result<Typed, Mistake> {
        if expression.bracket.is_some() { self.typed(expression) } else { self.term(expression) }
    }

    fn term(&mut self, expression: &Expression) -> Result<Typed, Mistake> {
        let (at, zero) = (&expression.term.at, Typed::whole(Expr::Constant(0)));
        match &expression.term.value {
            &Term::Number(digits, _) if digits > Span::LIMIT => Err(at.mistake(TOO_LARGE)),
            &Term::Number(digits, places) => Ok(Typed { expr: Expr::Constant(digits), kind: number_kind(places) }),
            Term::Word(word) => Ok(Typed { expr: Expr::Constant(self.intern(word)), kind: ValueKind::Word }),
            Term::Name(name, indexes) => self.named(name, indexes, at),
            Term::Negated(inner) => combined(Operator::Subtract, zero, self.operand(inner)?, at),
            Term::Absolute(inner) => combined(Operator::Distance, self.typed(inner)?, zero, at),
            Term::Binary(sign, sides) => {
                combined(sign.operator(), self.operand(&sides[0])?, self.operand(&sides[1])?, at)
            }
            Term::Call(function, arguments) => self.call(*function, arguments, at),
        }
    }

    fn intern(&mut self, word: &str) -> Integer {
        let words = &mut self.format.words;
        let index = words.iter().position(|known| known == word).unwrap_or_else(|| {
            words.push(word.into());
            words.len() - 1
        });
        index as Integer
    }

    fn call(&mut self, function: Function, arguments: &[Expression], at: &SourceSpot) -> Result<Typed, Mistake> {
        let (operator, first, rest) = match (function, arguments) {
            (Function::Min, [first, rest @ ..]) => (Operator::Min, first, rest),
            (Function::Max, [first, rest @ ..]) => (Operator::Max, first, rest),
            (Function::Gcd, [first, rest @ ..]) => (Operator::Gcd, first, rest),
            (Function::Index, [name]) => {
                let id = self.argument(name)?;
                if self.format.variables[id].lists.is_empty() {
                    return Err(at.mistake("only a value in a list has an index"));
                }
                return Ok(Typed::whole(Expr::Index(id)));
            }
            (Function::Len, [name]) => {
                let id = self.argument(name)?;
                if !self.format.variables[id].kind.is_text() {
                    return Err(at.mistake("only text has a length; declare it, as in `S is text of \"a-z\"`"));
                }
                return Ok(Typed::whole(Expr::Value(id)));
            }
            (Function::Previous | Function::Above, [name]) => return self.neighbour(function, name, at),
            _ => return Err(function.misplaced(at)),
        };
        let first = self.typed(first)?;
        rest.iter().try_fold(first, |left, right| combined(operator, left, self.typed(right)?, at))
    }

    fn neighbour(&self, function: Function, name: &Expression, at: &SourceSpot) -> Result<Typed, Mistake> {
        let of = self.argument(name)?;
        let variable = &self.format.variables[of];
        if !self.has_neighbours || variable.lists.is_empty() || variable.kind.is_text() {
            return Err(at.mistake(format!("`{}` is for comparing the numbers or words of a list", function.name())));
        }
        let side = if function == Function::Previous && variable.dimensions.len() == 2 {
            Direction::Left
        } else {
            Direction::Above
        };
        Ok(Typed { expr: Expr::Neighbour { of, beside: of, side }, kind: variable.kind.clone() })
    }

    fn named(&mut self, name: &str, indexes: &[Expression], at: &SourceSpot) -> Result<Typed, Mistake> {
        let id = self.look_up(name, at)?;
        let indexes = indexes.iter().map(|index| self.whole_number(index)).collect::<Result<Vec<_>, _>>()?;
        let variable = &self.format.variables[id];
        let expr = match (indexes.len(), variable.dimensions.len()) {
            _ if variable.kind.is_text() => return Err(at.mistake(format!("`{name}` is text; write `len({name})`"))),
            (0, _) => Expr::Value(id),
            (given, needed) if given == needed => Expr::Element(id, indexes),
            (_, needed) => return Err(at.mistake(format!("write `{name}{}`", "[…]".repeat(needed)))),
        };
        Ok(Typed { expr, kind: variable.kind.clone() })
    }
}

fn number_kind(places: u32) -> ValueKind {
    if places == 0 { ValueKind::Whole } else { ValueKind::Decimal(places) }
}

fn combined(operator: Operator, left: Typed, right: Typed, sign: &SourceSpot) -> Result<Typed, Mistake> {
    let (left_places, right_places) = (left.kind.places(), right.kind.places());
    let (left, right, places) = match operator {
        _ if left.kind == ValueKind::Word || right.kind == ValueKind::Word => {
            return Err(sign.mistake("words can only be compared, with `==` or `!=`"));
        }
        Operator::Multiply => (left.expr, right.expr, left_places + right_places),
        Operator::Divide | Operator::Remainder | Operator::Power | Operator::Gcd if left_places + right_places > 0 => {
            return Err(sign.mistake(format!("`{}` needs whole numbers; multiply the other side instead", sign.text)));
        }
        _ => left.aligned(right),
    };
    match Expr::binary(operator, left, right) {
        // Two constants are folded into one, unless they have no value.
        Expr::Binary(_, sides) if matches!(*sides, [Expr::Constant(_), Expr::Constant(_)]) => {
            Err(sign.mistake("this divides by zero or has a negative power; write a small number out, as in 0.001"))
        }
        expr => Ok(Typed { expr, kind: number_kind(places) }),
    }
}
