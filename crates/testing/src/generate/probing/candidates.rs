//! The promises that statements often make, written out for the values of one format.

use judge_format::syntax::{Clause, Commented, FormatTree, RuleLine};

use super::prober::resolved;

// `$x` is a value. In each table the weaker rules come first.
const OF_VALUE: [&str; 7] = ["$x != 0", "$x >= 0", "$x >= 1", "$x >= 2", "$x >= 3", "$x % 2 == 0", "$x % 2 == 1"];
const OF_LIST: [&str; 6] = [
    "$x is distinct",
    "$x is nondecreasing",
    "$x is nonincreasing",
    "$x is increasing",
    "$x is decreasing",
    "$x is a permutation",
];
const OF_GRID: [&str; 2] = ["diagonal($x) == 0", "$x is symmetric"];
/// `$y` is an earlier value.
const OF_TWO: [&str; 5] = ["$x != $y", "$x <= $y", "$y <= $x", "$x < $y", "$y < $x"];
/// `$y` is the value just before.
const OF_PAIRS: [&str; 6] = [
    "($y, $x) is distinct",
    "($y, $x) is simple",
    "($y, $x) is connected",
    "($y, $x) is acyclic",
    "($y, $x) is simple, connected",
    "($y, $x) is a tree",
];
/// `$y` is one of the few things that `$x` can be.
const OF_OPTION: [&str; 4] = ["count($x, $y) >= 1", "count($x, $y) == 1", "$x[1][1] == $y", "border($x) == $y"];
/// A value is compared with so many of those before it, and so many of its options are looked at.
const NEIGHBOURS: usize = 6;
const MOST_VALUES: usize = 16;

/// Many of them do not suit the kind of their value. Those do not resolve.
pub fn all(tree: &FormatTree) -> Vec<Commented<RuleLine>> {
    let Some(format) = resolved(tree) else { return Vec::new() };
    let (names, mut texts) = (Vec::from_iter(format.names()), String::new());
    let mut add = |table: &[&str], x: &str, y: &str| {
        texts.extend(table.iter().map(|rule| rule.replace("$x", x).replace("$y", y) + "\n"));
    };
    for (place, &x) in names.iter().enumerate().take(MOST_VALUES) {
        let earlier = || names[..place].iter().rev();
        [&OF_VALUE[..], &OF_LIST, &OF_GRID].into_iter().for_each(|table| add(table, x, ""));
        earlier().take(NEIGHBOURS).for_each(|y| add(&OF_TWO, x, y));
        earlier().take(1).for_each(|y| add(&OF_PAIRS, x, y));
        for clause in tree.rules.iter().flat_map(|rule| &rule.line.value.clauses).filter(|own| own.mentions(x)) {
            if let Clause::In(_, options) = clause {
                options.iter().take(NEIGHBOURS).for_each(|y| add(&OF_OPTION, x, &y.to_string()));
            }
        }
    }
    texts.lines().filter_map(|rule| FormatTree::parse(&format!("where\n{rule}")).ok()?.rules.pop()).collect()
}
