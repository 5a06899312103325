//! A finished draft as a syntax tree, with comments that say where each rule comes from and what was not understood.

use judge_base::text;
use judge_format::Relation;
use judge_format::stamp::{DOUBT, NO_BOUND, NOT_UNDERSTOOD, READ_IN_FULL};
use judge_format::syntax::{Clause, Commented, Expression, FormatTree, RuleLine};
use thiserror::Error;

use crate::doubt::FormatDoubt;
use crate::draft::{Draft, Ground};

/// The comment beside a rule.
#[derive(Clone, Debug, Error, PartialEq)]
enum Remark {
    #[error("the layout is read from the statement's drawing")]
    Drawn,
    #[error("read")]
    Read,
    #[error("guessed from the statement's words")]
    FromWords,
    #[error("guessed from the samples")]
    FromSamples,
    #[error("{NO_BOUND}")]
    NoBound,
    /// One end of a range was read, and the other was not.
    #[error("read; the lower end is guessed")]
    LowerEndGuessed,
    #[error("upper end {0}")]
    UpperEnd(Box<Remark>),
}

/// `1 <= a, b <= 9`. Each end says how the values relate to its limit.
struct RangeLine {
    values: Vec<Expression>,
    ends: [Option<(Relation, Expression)>; 2],
    remark: Remark,
}

pub fn tree(draft: &Draft<'_>, doubt: Option<&FormatDoubt>) -> FormatTree {
    let mut tree = FormatTree { layout: draft.layout(), ..FormatTree::default() };
    tree.layout[0].beside = draft.is_drawn().then(|| Remark::Drawn.to_string());
    let ranges = range_lines(draft).into_iter().map(|range| (vec![range.clause()], range.remark));
    let others = draft.rules.iter().filter(|rule| rule.bound.is_none());
    for (clauses, remark) in ranges.chain(others.map(|rule| (rule.clauses.clone(), Remark::on(rule.ground)))) {
        tree.rules.push(Commented { beside: Some(remark.to_string()), ..RuleLine { subtask: None, clauses }.into() });
    }
    // The comments on a subtask follow its line, and so stand above the next.
    let mut comments = Vec::new();
    for subtask in &draft.subtasks {
        let line = RuleLine { subtask: Some(subtask.name.clone()), clauses: subtask.clauses.clone() };
        tree.rules.push(Commented { above: comments, ..line.into() });
        let unread = subtask.unread.iter().map(String::as_str).chain(subtask.lacks_rules.then_some("its rules"));
        comments = unread.map(|what| format!("{NOT_UNDERSTOOD} in subtask {}: {what}", subtask.name)).collect();
    }
    let unread = draft.unread.iter().map(|&(_, number)| text::first_line(&draft.reading.sentences[number].text));
    comments.extend(unread.map(|sentence| format!("{NOT_UNDERSTOOD}: {sentence}")));
    comments.extend(doubt.map(|doubt| format!("{DOUBT}{doubt}")));
    comments.extend((doubt.is_none() && is_read_in_full(draft)).then(|| READ_IN_FULL.into()));
    FormatTree { last_comments: comments, ..tree }
}

fn is_read_in_full(draft: &Draft<'_>) -> bool {
    // The samples show all that matters of how many cases there are, and of which codes.
    let needs_bound = |&id: &usize| !draft.counts_tests(id) && !draft.fields[id].has_codes;
    draft.reading.is_complete()
        && draft.unread.is_empty()
        && !(0..draft.fields.len()).filter(needs_bound).any(|id| draft.has_upper_bound_from(id, Ground::Unstated))
        && draft.subtasks.iter().all(|subtask| subtask.unread.is_empty() && !subtask.lacks_rules)
}

/// Joins `N >= 1` and `N <= 9` into `1 <= N <= 9`, and puts neighbours that have the same bounds on one line.
fn range_lines(draft: &Draft<'_>) -> Vec<RangeLine> {
    let mut lines: Vec<RangeLine> = Vec::new();
    for (id, field) in draft.fields.iter().enumerate() {
        let all = draft.rules.iter().filter_map(|rule| Some((rule.bound.as_ref()?, Remark::on(rule.ground))));
        let (lower, mut others): (Vec<_>, Vec<_>) = all
            .filter(|(bound, _)| bound.field == id)
            .partition(|(bound, _)| matches!(bound.relation, Relation::AtLeast | Relation::Greater));
        others.sort_by_key(|(bound, _)| matches!(bound.relation, Relation::Equal | Relation::Unequal));
        for place in 0..lower.len().max(others.len()) {
            let pair = [lower.get(place), others.get(place)];
            let ends = pair.map(|end| end.map(|(bound, _)| (bound.relation, bound.limit.clone())));
            let remark = match pair.map(|end| end.map(|(_, remark)| remark.clone())) {
                [Some(Remark::Read), Some(high)] if high != Remark::Read => Remark::UpperEnd(Box::new(high)),
                [Some(low), Some(Remark::Read)] if low != Remark::Read => Remark::LowerEndGuessed,
                [low, high] => high.or(low).unwrap_or(Remark::Read),
            };
            match lines.last_mut() {
                Some(last) if last.ends == ends && last.remark == remark => last.values.push(field.measured()),
                _ => lines.push(RangeLine { values: vec![field.measured()], ends, remark }),
            }
        }
    }
    lines
}

impl RangeLine {
    fn clause(&self) -> Clause {
        let ([lower, upper], values) = (self.ends.clone(), self.values.clone());
        let mut links = Vec::from_iter(upper.map(|(relation, limit)| (relation.into(), vec![limit])));
        let Some((relation, limit)) = lower else { return Clause::Chain(values, links) };
        links.insert(0, (relation.reversed().into(), values));
        Clause::Chain(vec![limit], links)
    }
}

impl Remark {
    fn on(ground: Ground) -> Self {
        match ground {
            Ground::Read(_) => Self::Read,
            Ground::Hinted(_) => Self::FromWords,
            Ground::Samples => Self::FromSamples,
            Ground::Unstated => Self::NoBound,
        }
    }
}
