//! Asks programs for the upper bounds that inference did not find.
//!
//! Where a statement gives no bound, a validator makes one up, which may be too much for a right solution. So a bound
//! is widened only to a number that the statement has, and at which the validator draws the line. Without a validator, it
//! is widened to the size of an array or the limit of an assertion, if the witness copes with that and fails beyond it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use judge_base::text;
use judge_base::units::Bytes;
use judge_format::syntax::{Clause, Commented, Expression, FormatTree, LayoutLine, Rounds, RuleLine};
use judge_format::{Integer, Relation, Span, stamp};
use judge_statement::write;
use judge_storage::encoding;
use regex::Regex;

use super::prober::{Prober, with_rule};
use crate::checks::known::statement;
use crate::generate::checked::CheckedWitness;
use crate::generate::plans;

const LARGEST_PROBE: Bytes = Bytes::from_mib(8);
const MOST_BOUNDS: usize = 6;
const MOST_NUMBERS: usize = 24;

/// `100,000`, `2^31`, `3 × 10^5` or `10만`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?:([0-9])\s*(?:[×*·⋅])\s*)?([0-9]+(?:[, ]000|,[0-9]{3})*)(?:\^[{(]?([0-9]+)|([만억]))?")
});

/// `int a[100005]`, `MAX_N = 2e5 + 5` or `assert n <= 10**5`.
static SIZE: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"\[\s*|assert\b[^\n]*<=?\s*|(?i:\b(?:\w*max\w*|mx\w*|n|sz|size))\s*=?\s*";
    text::pattern(&format!(r"(?:{place})([0-9]+)(?:(e|\s?\*\*\s?)([0-9]+))?"))
});

/// Where to look for a bound, and who is asked about it.
struct Hints<'a> {
    numbers: BTreeSet<Integer>,
    /// The least value that must be objected to, if this is the bound.
    beyond: fn(Integer) -> Integer,
    checked: Option<CheckedWitness<'a>>,
    remark: String,
}

/// A value that is kept within the range of the samples, by a rule such as `1 <= a, b <= 7`.
struct GuessedBound {
    rule: usize,
    value: Expression,
    least: Option<(Expression, Relation)>,
    most: Expression,
}

pub fn widen(prober: &Prober<'_>, mut tree: FormatTree) -> Result<FormatTree> {
    let bounds = guessed_bounds(&tree, prober.has_validator());
    if bounds.is_empty() {
        return Ok(tree);
    }
    let hints = Hints::of(prober)?;
    // From the last to the first, since a rule that is split moves those below it.
    for bound in bounds.into_iter().take(MOST_BOUNDS).rev() {
        for &most in hints.numbers.iter().rev().take(MOST_NUMBERS) {
            if bound.is_allowed(prober, &hints, &tree, most)? == Some(true) {
                if bound.is_allowed(prober, &hints, &tree, (hints.beyond)(most))? == Some(false) {
                    tree = bound.moved(&tree, most, &hints.remark);
                }
                break;
            }
        }
    }
    Ok(tree)
}

impl<'a> Hints<'a> {
    fn of(prober: &Prober<'a>) -> Result<Self> {
        if prober.has_validator() {
            // The statement may say "at most" or "less than".
            let stated = numbers_in(&write::plain(&statement(prober.host, prober.problem)?));
            let numbers = stated.into_iter().flat_map(|number| [number, number - 1]).collect();
            let remark = "upper end found by asking the validator".into();
            return Ok(Self { numbers, beyond: |most| most + 1, checked: None, remark });
        }
        let witness = &prober.panel.members[0];
        let source = Some(witness.exhibit.program.path()).filter(|path| path.is_file());
        let numbers = sizes_in(&source.map(|path| encoding::read(path)).transpose()?.unwrap_or_default());
        // Only a checked build notices each index that is beyond an array.
        let is_wanted = !numbers.is_empty() && witness.built.language().has_checked_build();
        let checked = is_wanted.then(|| CheckedWitness::of(prober.panel, &witness.exhibit).ok()).flatten();
        let remark = format!("by a solution's arrays or assertions; {}", stamp::NO_BOUND);
        Ok(Self { numbers, beyond: |most| 2 * most, checked, remark })
    }
}

fn guessed_bounds(tree: &FormatTree, has_validator: bool) -> Vec<GuessedBound> {
    // Statements seldom bound the number of cases, and a validator then tends to borrow another value's bound.
    let counts_cases = |value: &Expression| {
        tree.layout
            .iter()
            .any(|line| matches!(&line.line.value, LayoutLine::Repeat(Rounds::Given(own), _) if own == value))
    };
    let mut all = Vec::new();
    for (rule, line) in tree.rules.iter().enumerate() {
        let is_guessed = line.beside.as_ref().is_some_and(|remark| remark.ends_with(stamp::NO_BOUND));
        let ([Clause::Chain(first, links)], true) = (&line.line.value.clauses[..], is_guessed) else { continue };
        let (least, values, (sign, limits)) = match (&first[..], &links[..]) {
            (_, [upper]) => (None, first, upper),
            ([least], [(sign, values), upper]) => (Some((least.clone(), sign.value)), values, upper),
            _ => continue,
        };
        if let (Relation::AtMost, [most]) = (sign.value, &limits[..]) {
            let bound = |value: &Expression| GuessedBound {
                rule,
                value: value.clone(),
                least: least.clone(),
                most: most.clone(),
            };
            all.extend(values.iter().filter(|value| !(has_validator && counts_cases(value))).map(bound));
        }
    }
    all
}

impl GuessedBound {
    /// Whether the programs accept an input that has just this value. `None` if it is no wider, or gives no input.
    fn is_allowed(
        &self,
        prober: &Prober<'_>,
        hints: &Hints<'_>,
        tree: &FormatTree,
        value: Integer,
    ) -> Result<Option<bool>> {
        let clauses =
            vec![self.value.clone().equals(value), self.value.clone().compared(Relation::Greater, self.most.clone())];
        let pinned = with_rule(&self.moved(tree, value, &hints.remark), RuleLine { subtask: None, clauses }.into());
        Ok(prober
            .probe_with(hints.checked.as_ref(), &pinned, &[plans::least()], LARGEST_PROBE)?
            .pop()
            .map(|probe| probe.is_valid))
    }

    /// The tree with another upper bound for the value. If that shares its rule with others, it gets a line below theirs.
    fn moved(&self, tree: &FormatTree, most: Integer, remark: &str) -> FormatTree {
        let (value, upper) = (vec![self.value.clone()], (Relation::AtMost.into(), vec![most.into()]));
        let clause = match self.least.clone() {
            Some((least, sign)) => Clause::Chain(vec![least], vec![(sign.into(), value), upper]),
            None => Clause::Chain(value, vec![upper]),
        };
        let own = Commented { beside: Some(remark.into()), ..RuleLine { subtask: None, clauses: vec![clause] }.into() };
        let mut tree = tree.clone();
        tree.rules.insert(self.rule + 1, own);
        if let [Clause::Chain(first, links)] = &mut tree.rules[self.rule].line.value.clauses[..] {
            let others = if self.least.is_some() { &mut links[0].1 } else { first };
            others.retain(|value| *value != self.value);
            if others.is_empty() {
                tree.rules.remove(self.rule);
            }
        }
        tree
    }
}

fn numbers_in(statement: &str) -> BTreeSet<Integer> {
    let value = |found: regex::Captures<'_>| {
        let part =
            |group: usize| found.get(group).map_or(Some(1), |own| own.as_str().replace([',', ' '], "").parse().ok());
        let unit = found.get(4).map_or(1, |unit| if unit.as_str() == "만" { 10_000 } else { 100_000_000 });
        let power = Integer::checked_pow(part(2)?, part(3)?.try_into().ok()?)?;
        power.checked_mul(part(1)? * unit).filter(|&number| number < Integer::MAX)
    };
    NUMBER.captures_iter(statement).filter_map(value).collect()
}

/// Programs add a few spare places to a bound, so each is rounded down to two digits.
fn sizes_in(source: &str) -> BTreeSet<Integer> {
    let value = |found: regex::Captures<'_>| {
        let (base, exponent): (Integer, _) =
            (found[1].parse().ok()?, found.get(3).and_then(|own| own.as_str().parse().ok()));
        let size = match (found.get(2).map(|sign| sign.as_str()), exponent) {
            (Some("e"), Some(zeros)) => base.checked_mul(Integer::checked_pow(10, zeros)?)?,
            (_, exponent) => base.checked_pow(exponent.unwrap_or(1))?,
        };
        let unit = Integer::pow(10, size.checked_ilog10()?.checked_sub(1)?);
        Some(size - size % unit).filter(|&size| size <= Span::LIMIT)
    };
    SIZE.captures_iter(source).filter_map(value).collect()
}
