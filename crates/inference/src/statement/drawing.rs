//! Some statements draw the input: each line as its bare names, and a list as its first items, dots, and its last item.

use judge_format::Integer;
use judge_format::syntax::Expression;
use judge_statement::{read, write};

use super::formula;
use crate::patterns::regex;

/// No line of a drawing is longer.
const LONGEST_LINE: usize = 200;
/// A list's round may take this many lines.
const LONGEST_ROUND: usize = 3;

#[derive(Clone)]
pub enum DrawnLine {
    Dots,
    Values(Vec<DrawnItem>),
}

#[derive(Clone, PartialEq)]
pub enum DrawnItem {
    Dots,
    /// A name with its subscript, which may be empty.
    Value(String, String),
}

/// A line, or a list of lines.
#[derive(Clone)]
pub struct DrawnPart {
    pub rounds: Option<Expression>,
    pub rows: Vec<DrawnRow>,
}

#[derive(Clone)]
pub struct DrawnRow {
    pub singles: Vec<String>,
    /// The names that repeat along the line, and how often.
    pub array: Option<(Vec<String>, Expression)>,
}

impl DrawnLine {
    /// `None` for a line of prose. The line has our spelling of each sign already.
    pub fn parse(line: &str) -> Option<Self> {
        if line.len() > LONGEST_LINE || line.is_empty() {
            return None;
        }
        // TeX may stand in a block of code without its dollar signs.
        let line =
            if line.contains(['\\', '{']) { write::plain(&read::text(&format!("$${line}$$"))) } else { line.into() };
        if regex!(r"^[\s:⋮…・.]+$").is_match(&line) {
            return Some(Self::Dots);
        }
        let item = regex!(
            r"^\s*(?:[…⋮・]+|\.(?: ?\.)+|([A-Za-z]+'?|[0-9]+)(?: ?_ ?(\((?:[^()]|\([^()]*\))*\)|[0-9]+|[A-Za-z])|((?:\[[^\]]*\])+)|([0-9]+))?),?"
        );
        let (mut rest, mut items) = (line.trim_end(), Vec::new());
        while !rest.is_empty() {
            let found = item.captures(rest)?;
            rest = &rest[found[0].len()..];
            let subscript = found.iter().skip(2).flatten().next().map_or("", |own| own.as_str());
            let subscript = unbracketed(unbracketed(&subscript.replace("][", ",").replace(' ', ""))).to_owned();
            items.push(found.get(1).map_or(DrawnItem::Dots, |name| DrawnItem::Value(name.as_str().into(), subscript)));
        }
        let is_word =
            |item: &DrawnItem| matches!(item, DrawnItem::Value(name, own) if own.is_empty() && name.len() > 2);
        let has_name =
            items.iter().any(|item| matches!(item, DrawnItem::Value(name, _) if name.starts_with(char::is_alphabetic)));
        (has_name && !items.iter().any(is_word)).then_some(Self::Values(items))
    }

    fn items(&self) -> &[DrawnItem] {
        if let Self::Values(items) = self { items } else { &[] }
    }

    /// Lines that have the same names are rounds of one list.
    fn names(&self) -> Vec<&String> {
        let mut names = Vec::new();
        for (name, _) in values(self.items()) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }

    /// The subscript of its first value that tells the line from the others of its list.
    fn place(&self) -> Option<String> {
        let (name, subscript) = values(self.items()).find(|(_, subscript)| !subscript.is_empty())?;
        let is_in_array =
            self.items().contains(&DrawnItem::Dots) && values(self.items()).filter(|own| own.0 == name).count() > 1;
        Some(indexes(subscript, is_in_array).swap_remove(0))
    }

    fn row(&self, is_in_list: bool) -> Option<DrawnRow> {
        let all = Vec::from_iter(values(self.items()));
        let has_dots = self.items().contains(&DrawnItem::Dots);
        let repeats = |name: &String| has_dots && all.iter().filter(|own| own.0 == name).count() > 1;
        let (singles, listed) = all.split_at(all.iter().position(|own| repeats(own.0)).unwrap_or(all.len()));
        // `x_1 x_2` are two values, and so are `a_(i,1) a_(i,2)` in a list.
        let single = |&(name, subscript): &(&String, &String)| {
            let own = indexes(subscript, false).split_off(usize::from(is_in_list)).concat();
            name.replace('\'', "2") + if own.chars().all(char::is_alphanumeric) { &own } else { "" }
        };
        let mut row = DrawnRow { singles: singles.iter().map(single).collect(), array: None };
        if let Some((first, last)) = listed.first().zip(listed.last()) {
            let [first, last] = [first.1, last.1].map(|subscript| indexes(subscript, is_in_list).pop());
            let names = self.names().into_iter().filter(|name| repeats(name)).cloned().collect();
            row.array = Some((names, extent(&first?, &last?)?));
        }
        (has_dots == row.array.is_some()).then_some(row)
    }
}

/// `None` if some dots stand for no list that is understood.
pub fn parts(lines: &[DrawnLine]) -> Option<Vec<DrawnPart>> {
    let lines = with_attached_subscripts(lines);
    let is_dots = |line: &DrawnLine| matches!(line, DrawnLine::Dots);
    let (mut rest, mut parts) = (&lines[..], Vec::new());
    while let Some(first) = rest.first() {
        // The list that starts here: rounds of the same names, with dots between them.
        let list = (1..=LONGEST_ROUND).find_map(|size| {
            let (round, mut last, mut end) = (rest.get(..size).filter(|own| !own.iter().any(is_dots))?, 0, size);
            loop {
                let next = end + rest[end..].iter().take_while(|line| is_dots(line)).count();
                match rest.get(next..next + size) {
                    Some(own) if own.iter().map(DrawnLine::names).eq(round.iter().map(DrawnLine::names)) => {
                        (last, end) = (next, next + size)
                    }
                    _ => return rest[..end].iter().any(is_dots).then(|| (&rest[last..end], end)),
                }
            }
        });
        let (round, length) = list.unwrap_or((&rest[..1], 1));
        let rounds = if list.is_some() { Some(extent(&first.place()?, &round[0].place()?)?) } else { None };
        let rows = round.iter().map(|line| line.row(list.is_some()).filter(|_| !is_dots(line)));
        parts.push(DrawnPart { rounds, rows: rows.collect::<Option<_>>()? });
        rest = &rest[length..];
    }
    Some(parts)
}

impl DrawnPart {
    /// The same in the words that a statement would use, with a sentence for each line.
    pub fn in_words(&self) -> Vec<String> {
        let mark = if self.rounds.is_some() { "_i" } else { "" };
        let names = |row: &DrawnRow| {
            let listed = row.array.iter().flat_map(|(names, _)| names).map(|name| format!("{name}_i"));
            Vec::from_iter(row.singles.iter().map(|name| format!("{name}{mark}")).chain(listed)).join(" ")
        };
        match (&self.rounds, &self.rows[..]) {
            (Some(rounds), [row]) => vec![format!("next {rounds} rows: {}", names(row))],
            (_, rows) => rows.iter().map(names).collect(),
        }
    }
}

fn values(items: &[DrawnItem]) -> impl Iterator<Item = (&String, &String)> {
    items
        .iter()
        .filter_map(|item| if let DrawnItem::Value(name, subscript) = item { Some((name, subscript)) } else { None })
}

/// Pasting turns `S_1 … S_N` into `S1 … SN`. The first of those shows where the name of the last ends.
fn with_attached_subscripts(lines: &[DrawnLine]) -> Vec<DrawnLine> {
    let (mut lines, mut listed) = (lines.to_vec(), Vec::<String>::new());
    for line in &mut lines {
        let DrawnLine::Values(items) = line else { continue };
        for item in items {
            let DrawnItem::Value(name, subscript) = item else { continue };
            if !subscript.is_empty() {
                listed.push(name.clone());
            } else if let Some(own) = listed.iter().find(|own| name.len() == own.len() + 1 && name.starts_with(*own)) {
                *subscript = name.split_off(own.len());
            }
        }
    }
    lines
}

/// The indexes in a subscript. Where two are expected, they need no comma, as in `c_(1W)`.
fn indexes(subscript: &str, has_two: bool) -> Vec<String> {
    let unparted = regex!(r"^(\([^()]*\)|\w)(.+)$").captures(subscript).filter(|_| has_two && !subscript.contains(','));
    let all = unparted.map_or_else(|| subscript.split(',').collect(), |found| found.extract::<2>().1.to_vec());
    all.into_iter().map(|index| unbracketed(index).to_owned()).collect()
}

fn unbracketed(text: &str) -> &str {
    let inner = text.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    inner.filter(|inner| inner.find(')').is_none_or(|close| inner[..close].contains('('))).unwrap_or(text)
}

/// How many indexes there are from the first to the last.
fn extent(first: &str, last: &str) -> Option<Expression> {
    // The sign makes any word a name.
    let (_, formulas) = formula::encode(&format!("≤{last}"), &[]);
    let [last] = &formulas[..] else { return None };
    let last = last.expression.clone();
    Some(match first.parse::<Integer>().ok()? {
        1 => last,
        0 => last + 1,
        first => last - (first - 1),
    })
}
