//! The promises that statements often make, as rules in which `x` stands for any value.
//!
//! Inference adds one where the statement has its words. Probing tries all of them on inputs that programs object to.

use judge_format::InputFormat;
use judge_format::syntax::{Clause, Expression, FormatTree};

use self::About::{Cell, Least, Pair, Segment, Two, Value};
use crate::cues::Cue;
use crate::template::{self, Meaning};

/// A value is compared with so many of those before it.
const NEIGHBOURS: usize = 6;
const MOST_OPTIONS: usize = 6;
const MOST_VALUES: usize = 16;

pub struct Promise {
    /// If it has words, it has a file of this name in `fixtures/`.
    pub name: &'static str,
    pub about: About,
    pub words: Option<Cue>,
    /// The ways to state it. One that does not suit the kind of its value is never kept.
    pub templates: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum About {
    /// The lower end of a value.
    Least,
    Value,
    /// `c` is one of the few things that `x` can be.
    Cell,
    /// `y` is an earlier value.
    Two,
    /// `y` is the value just before `x`.
    Pair,
    /// `v w y x` are two points.
    Segment,
}

const fn said(name: &'static str, about: About, words: Cue, templates: &'static [&'static str]) -> Promise {
    Promise { name, about, words: Some(words), templates }
}

/// Inference has a rule of its own for such a promise, or reads it as a bound.
const fn probed(name: &'static str, about: About, templates: &'static [&'static str]) -> Promise {
    Promise { name, about, words: None, templates }
}

/// The weaker come first.
pub const PROMISES: &[Promise] = &[
    probed("least", Least, &["x != 0", "x >= 0", "x >= 1", "x >= 2", "x >= 3", "sum(x) >= 1"]),
    said("even", Value, Cue::Even, &["x % 2 == 0"]),
    said("odd", Value, Cue::Odd, &["x % 2 == 1"]),
    said("even-length", Value, Cue::EvenLength, &["len(x) % 2 == 0"]),
    said("prime", Value, Cue::Prime, &["x is prime"]),
    said("two-digits", Value, Cue::TwoDigits, &["10 <= x <= 99"]),
    said("three-digits", Value, Cue::ThreeDigits, &["100 <= x <= 999"]),
    said("four-digits", Value, Cue::FourDigits, &["1000 <= x <= 9999"]),
    probed("distinct", Value, &["x is distinct"]),
    probed("order", Value, &["x is nondecreasing", "x is nonincreasing", "x is increasing", "x is decreasing"]),
    probed("permutation", Value, &["x is a permutation"]),
    probed("matrix", Value, &["diagonal(x) == 0", "x is symmetric"]),
    probed("comparison", Two, &["x != y", "x <= y", "y <= x", "x < y", "y < x", "sum(x) >= y", "x in y"]),
    said("coprime", Pair, Cue::Coprime, &["gcd(y, x) == 1"]),
    said("multiple", Pair, Cue::DivisorAndMultiple, &["x % y == 0"]),
    probed("distinct-pairs", Pair, &["(y, x) is distinct"]),
    probed("graph", Pair, &["(y, x) is simple", "(y, x) is connected", "(y, x) is acyclic"]),
    probed("connected-graph", Pair, &["(y, x) is simple, connected", "(y, x) is a tree"]),
    said("ring", Pair, Cue::Ring, &["(y, x) is a ring"]),
    said("matrix-chain", Pair, Cue::MatrixChain, &["previous(x) == y"]),
    said("ranges-apart", Pair, Cue::RangesApart, &["y <= x and previous(x) < y"]),
    said("neighbours", Segment, Cue::Adjacent, &["|v - y| + |w - x| == 1"]),
    said("along-axis", Segment, Cue::AlongAxis, &["min(|v - y|, |w - x|) == 0"]),
    said("segment", Segment, Cue::Segment, &["|v - y| + |w - x| > 0"]),
    probed("cells", Cell, &["count(x, c) >= 1", "count(x, c) == 1", "x[1][1] == c", "border(x) == c"]),
    said("nothing-floats", Cell, Cue::NothingFloats, &["if above(x) != c then x != c"]),
];

impl About {
    /// What the names of a template may stand for, if `x` is the last of some values and can be one of `options`.
    pub fn meanings(self, values: &[Expression], options: &[Expression]) -> Vec<Vec<Meaning>> {
        let Some((x, earlier)) = values.split_last() else { return Vec::new() };
        let with = |name| move |other: &Expression| vec![("x", x.clone()), (name, other.clone())];
        match self {
            Least | Value => vec![vec![("x", x.clone())]],
            Cell => options.iter().take(MOST_OPTIONS).map(with("c")).collect(),
            Two => earlier.iter().rev().take(NEIGHBOURS).map(with("y")).collect(),
            Pair => earlier.last().map(with("y")).into_iter().collect(),
            Segment => {
                let points = values.last_chunk::<4>().map(|all| ["v", "w", "y", "x"].into_iter().zip(all.clone()));
                points.map(Iterator::collect).into_iter().collect()
            }
        }
    }
}

/// Each promise, written out for each value of a format.
pub fn all_for(tree: &FormatTree, format: &InputFormat, with_lower_ends: bool) -> Vec<Vec<Clause>> {
    let (values, mut all) = (Vec::from_iter(format.names().take(MOST_VALUES).map(Expression::name)), Vec::new());
    for (place, name) in format.names().take(MOST_VALUES).enumerate() {
        let clauses = tree.rules.iter().flat_map(|rule| &rule.line.value.clauses).filter(|own| own.mentions(name));
        let lists = clauses.filter_map(|own| if let Clause::In(_, options) = own { Some(options) } else { None });
        let options = Vec::from_iter(lists.flatten().cloned());
        for Promise { about, templates, .. } in PROMISES.iter().filter(|own| with_lower_ends || own.about != Least) {
            for meanings in about.meanings(&values[..=place], &options) {
                all.extend(templates.iter().map(|own| template::filled(own, &meanings)));
            }
        }
    }
    all
}
