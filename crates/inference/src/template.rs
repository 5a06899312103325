//! Rules that are written in the syntax of `input.format`, with names such as `x` that stand for any value.

use judge_format::syntax::{Clause, Expression, FormatTree, Name, Term};

/// A name in a template, and what it stands for.
pub type Meaning = (&'static str, Expression);

pub fn filled(template: &str, meanings: &[Meaning]) -> Vec<Clause> {
    let tree = FormatTree::parse(&format!("where\n{template}")).expect("a valid template");
    let mut clauses = Vec::from_iter(tree.rules.into_iter().flat_map(|rule| rule.line.value.clauses));
    let meaning = |name: &str| meanings.iter().find(|(own, _)| *own == name).map(|(_, meaning)| meaning);
    clauses.iter_mut().for_each(|clause| fill(clause, &meaning));
    clauses
}

fn fill<'a>(clause: &mut Clause, meaning: &impl Fn(&str) -> Option<&'a Expression>) {
    let rename = |name: &mut String| {
        if let Some(new) = meaning(name).and_then(Expression::as_name) {
            *name = new.into();
        }
    };
    let rename_all = |names: &mut [Name]| names.iter_mut().for_each(|name| rename(&mut name.value));
    let mut replace = |part: &mut Expression| match (part.as_name().and_then(meaning), &mut part.term.value) {
        (Some(new), _) => *part = new.clone(),
        (None, Term::Name(list, _)) => rename(list),
        _ => {}
    };
    match clause {
        Clause::Chain(first, links) => {
            let rest = links.iter_mut().flat_map(|(_, group)| group);
            first.iter_mut().chain(rest).for_each(|own| own.rewrite(&mut replace));
        }
        Clause::In(names, _) | Clause::Is(names, _) | Clause::TupleIs(names, _) => rename_all(names),
        Clause::Among(names, list) => {
            rename_all(names);
            rename(&mut list.value);
        }
        Clause::If(when, then) => when.iter_mut().chain(then).for_each(|own| fill(own, meaning)),
        Clause::Program(_) => {}
    }
}
