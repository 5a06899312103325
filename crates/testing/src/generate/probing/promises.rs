//! Looks for the promise that a format's rejected inputs break, and adds it as a rule.
//!
//! A validator's acceptance refutes a rule that the input breaks. That of the witnesses does not, since right programs often
//! agree on a forbidden input. So for them the weakest rule is taken, and it must end all their trouble.

use std::cmp::Reverse;

use anyhow::Result;
use judge_base::units::Bytes;
use judge_format::Strictness;
use judge_format::syntax::{Clause, Commented, FormatTree, RuleLine};
use judge_inference::{FormatDoubt, LARGEST_SAMPLE, MOST_SAMPLES, common_promises};
use judge_storage::{encoding, files};

use super::prober::{Probe, Prober, resolved, with_rule};
use crate::checks::known::samples;
use crate::generate::plans;

const PROBES: usize = 24;
/// A rule that only goes with the real promise would cost valid tests, so more inputs get a chance to refute it.
const REFUTING_PROBES: usize = 144;
const LARGEST_PROBE: Bytes = Bytes::from_kib(20);
const MOST_RULES: usize = 3;
/// How many candidates are tried on fresh inputs, for each rule that is added.
const MOST_TRIED: usize = 6;
/// With less trouble than this, a witness more likely has a rare bug.
const FEWEST_TROUBLED: usize = 3;
const BY_VALIDATOR: &str = "guessed: the validator rejects inputs without it";
const BY_WITNESSES: &str = "guessed: right solutions fail or disagree on inputs without it";

/// A format, and how its inputs have fared.
struct RuleTrial {
    tree: FormatTree,
    probes: Vec<Probe>,
}

pub fn add_missing(prober: &Prober<'_>, tree: FormatTree) -> Result<FormatTree> {
    let mut best = RuleTrial::of(prober, tree)?;
    if !prober.has_validator() {
        return Ok(best.calmed(prober)?.unwrap_or(best.tree));
    }
    for _ in 0..MOST_RULES {
        let Some(better) = best.improved(prober)? else { break };
        best = better;
    }
    Ok(best.tree)
}

impl RuleTrial {
    fn of(prober: &Prober<'_>, tree: FormatTree) -> Result<Self> {
        let plans = Vec::from_iter(plans::probes().take(PROBES));
        Ok(Self { probes: prober.probe(&tree, &plans, LARGEST_PROBE)?, tree })
    }

    /// The plans that gave no valid input.
    fn losses(&self) -> usize {
        PROBES - inputs(&self.probes, true).count()
    }

    /// With the rule that loses the fewest inputs, if that is a third fewer. A smaller gain may be chance.
    fn improved(&self, prober: &Prober<'_>) -> Result<Option<Self>> {
        // One rule's inputs may refute another rule, as a valid list that is distinct but unsorted does `increasing`.
        let is_refuted = |tree: &FormatTree, known: &[Probe]| rejected(tree, inputs(known, true)) != Some(0);
        let (suspects, mut tried) = (self.suspects(prober)?, Vec::new());
        let plans = Vec::from_iter(plans::probes().take(if suspects.is_empty() { 0 } else { REFUTING_PROBES }));
        let mut known = prober.probe(&self.tree, &plans, LARGEST_PROBE)?;
        for tree in suspects {
            if tried.len() < MOST_TRIED && !is_refuted(&tree, &known) {
                let trial = Self::of(prober, tree)?;
                known.extend(trial.probes.iter().cloned());
                tried.push(trial);
            }
        }
        tried.retain(|trial| 3 * trial.losses() <= 2 * self.losses() && !is_refuted(&trial.tree, &known));
        Ok(tried.into_iter().min_by_key(Self::losses))
    }

    /// With the rule that forbids each input that troubles the witnesses, and the fewest of the others.
    fn calmed(&self, prober: &Prober<'_>) -> Result<Option<FormatTree>> {
        let troubled = inputs(&self.probes, false).count();
        let mut suspects = if troubled < FEWEST_TROUBLED { Vec::new() } else { self.suspects(prober)? };
        suspects.retain(|tree| rejected(tree, inputs(&self.probes, false)) == Some(troubled));
        suspects.sort_by_cached_key(|tree| rejected(tree, inputs(&self.probes, true)));
        for tree in suspects.into_iter().take(MOST_TRIED) {
            let trial = Self::of(prober, tree)?;
            let added = trial.tree.rules.iter().find(|rule| rule.beside.as_deref() == Some(BY_WITNESSES));
            if let Some(rule) = added.filter(|_| trial.losses() == 0).map(|rule| rule.line.value.to_string()) {
                return Ok(Some(FormatDoubt::TroubledWitnesses { rule }.noted_in(trial.tree)));
            }
        }
        Ok(None)
    }

    /// The format with each candidate that the samples obey and some invalid inputs break, those with the most first.
    fn suspects(&self, prober: &Prober<'_>) -> Result<Vec<FormatTree>> {
        if inputs(&self.probes, false).next().is_none() {
            return Ok(Vec::new());
        }
        let small = samples(prober.problem).filter(|test| files::size(&test.input) <= LARGEST_SAMPLE.0);
        let samples = small.take(MOST_SAMPLES).map(|test| encoding::read(&test.input)).collect::<Result<Vec<_>>>()?;
        let remark = if prober.has_validator() { BY_VALIDATOR } else { BY_WITNESSES };
        let suspect = |clauses: Vec<Clause>| {
            let rule = Commented { beside: Some(remark.into()), ..RuleLine { subtask: None, clauses }.into() };
            let tree = with_rule(&self.tree, rule);
            rejected(&tree, samples.iter().map(String::as_bytes)).filter(|&count| count == 0)?;
            Some((rejected(&tree, inputs(&self.probes, false)).filter(|&count| count > 0)?, tree))
        };
        // A witness that fails at the lower end of a range more likely has a bug.
        let candidates = resolved(&self.tree)
            .map(|format| common_promises(&self.tree, &format, prober.has_validator()))
            .unwrap_or_default();
        let mut all = Vec::from_iter(candidates.into_iter().filter_map(suspect));
        all.sort_by_key(|&(explained, _)| Reverse(explained));
        Ok(all.into_iter().map(|(_, tree)| tree).collect())
    }
}

/// How many of the inputs a format rejects. `None` if it makes no sense.
fn rejected<'a>(tree: &FormatTree, inputs: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    let format = resolved(tree)?;
    let constraints = format.constraints(None).ok()?;
    Some(inputs.filter(|&input| !matches!(constraints.rejection(input, Strictness::Lines), Ok(None))).count())
}

fn inputs(probes: &[Probe], are_valid: bool) -> impl Iterator<Item = &[u8]> {
    probes.iter().filter(move |probe| probe.is_valid == are_valid).map(|probe| &probe.input[..])
}
