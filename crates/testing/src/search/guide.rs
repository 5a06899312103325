//! Keeps the inputs on which a program did something new, and makes more from them.

use std::collections::HashSet;

use anyhow::Result;
use judge_engine::served::{CodeSite, ForkedRun};
use judge_format::{Clues, Constraints, InputFormat, Integer, Random, Strictness};

use super::constants;

/// A search has most of its runs on inputs of at most this many bytes, and keeps none that is larger than the other.
pub const SMALL: usize = 2 << 10;
pub const LARGEST: usize = 256 << 10;
/// If a program gives more kinds of answer, its answers are data, such as names.
const MOST_ANSWER_KINDS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum InputScale {
    Small,
    Large,
}

/// How a run differs from all before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    /// It takes a known branch twice as often, or half as often, as any did.
    Count,
    /// It takes a new branch, or gives a new kind of answer.
    Path,
}

pub struct Guide<'a> {
    pub constraints: Constraints<'a>,
    numbers: Vec<Integer>,
    words: Vec<Vec<u8>>,
    /// Each edge of each program, with the logarithm of a count, or with `None` for any count.
    edges: HashSet<(usize, CodeSite, CodeSite, Option<u32>)>,
    answers: HashSet<AnswerKind>,
    /// By their scale.
    kept: [Vec<KeptInput>; 2],
}

struct KeptInput {
    input: Vec<u8>,
    operands: Vec<[i64; 2]>,
}

/// An answer's first word, or the sign and digits of its first number, with the logarithm of its length.
#[derive(PartialEq, Eq, Hash)]
struct AnswerKind(Vec<u8>, u32);

impl<'a> Guide<'a> {
    pub fn new(format: &'a InputFormat, sources: &[&str]) -> Result<Self> {
        let (numbers, words) = (constants::numbers(sources), constants::words(sources));
        let (edges, answers, kept) = Default::default();
        Ok(Self { constraints: format.constraints(None)?, numbers, words, edges, answers, kept })
    }

    /// `runs` has one run of each program, always in the same order. The first gave the answer.
    pub fn novelty(&self, runs: &[ForkedRun]) -> Option<Novelty> {
        let is_new_answer =
            self.answers.len() < MOST_ANSWER_KINDS && !self.answers.contains(&AnswerKind::of(&runs[0].output));
        let new_edges = edges_of(runs).filter(|edge| !self.edges.contains(edge));
        let novelties = new_edges.map(|(.., count)| if count.is_some() { Novelty::Count } else { Novelty::Path });
        novelties.chain(is_new_answer.then_some(Novelty::Path)).max()
    }

    /// The statement must allow the input.
    pub fn learn(&mut self, input: &[u8], runs: &[ForkedRun]) {
        self.edges.extend(edges_of(runs));
        self.answers.insert(AnswerKind::of(&runs[0].output));
        if input.len() <= LARGEST && matches!(self.constraints.rejection(input, Strictness::Spaces), Ok(None)) {
            let operands = runs.iter().flat_map(|run| &run.operands).copied().collect();
            self.kept[usize::from(input.len() > SMALL)].push(KeptInput { input: input.into(), operands });
        }
    }

    /// A valid change to a kept input. The later an input was kept, the likelier it is taken.
    pub fn mutation(&self, scale: InputScale, seed: u64) -> Option<Vec<u8>> {
        let (kept, mut random) = (&self.kept[scale as usize], Random::new(seed));
        let KeptInput { input, operands } = kept.get(random.below(kept.len()).max(random.below(kept.len())))?;
        let clues = Clues { numbers: &self.numbers, words: &self.words, operands };
        self.constraints.mutated(input, clues, if scale == InputScale::Small { SMALL } else { LARGEST }, random.bits())
    }
}

fn edges_of(runs: &[ForkedRun]) -> impl Iterator<Item = (usize, CodeSite, CodeSite, Option<u32>)> {
    let edges = runs.iter().enumerate().flat_map(|(program, run)| run.edges.iter().map(move |edge| (program, edge)));
    edges.flat_map(|(program, edge)| {
        [None, edge.count.checked_ilog2()].map(|count| (program, edge.from, edge.to, count))
    })
}

impl AnswerKind {
    fn of(answer: &[u8]) -> Self {
        let first = answer.trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default();
        let outline = |&byte: &u8| if byte.is_ascii_digit() && first != b"0" { b'1' } else { byte };
        Self(first.iter().take(20).map(outline).collect(), answer.len().checked_ilog(4).unwrap_or(0))
    }
}
