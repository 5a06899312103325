//! Several layouts may fit the samples. How a right solution reads its input shows which is meant, in any human language.
//!
//! Extra numbers are appended to an input. If that changes a witness's output, it has read past the end.

use std::io::Write;

use anyhow::Result;
use judge_base::units::Bytes;
use judge_format::syntax::FormatTree;
use judge_inference::{FormatDoubt, Inference, InferredFormat};
use judge_model::{Phase, Test, Voucher};
use judge_problems::generators::write_input;
use judge_storage::files;

use super::prober::{Prober, resolved};
use crate::checks::known::samples;
use crate::evidence::panel::output_of;
use crate::evidence::vouching;
use crate::generate::plans;

/// Chosen to change the output of any program that reads it, whether that program adds, compares or counts.
const TAIL: &str = "\n2 1 3\n1 2 1\n3 1 2\n99999 -7 0\n1 1\nx\n";
const SAMPLES_TRIED: usize = 2;
const INPUTS_TRIED: usize = 12;
const LAYOUTS_TRIED: usize = 8;
/// One or two inputs prove nothing: they may hold an empty list that the solution did not expect.
const TOO_MANY: usize = 3;
const LARGEST_INPUT: Bytes = Bytes::from_kib(20);

/// What programs make of a layout.
#[derive(PartialEq)]
enum Fit {
    /// Programs take its inputs without trouble. A witness would also do so if they were too long.
    Confirmed,
    /// The witnesses read to the end of any input, or take too long.
    Unknown,
    /// Most of its inputs are rejected, or crash the witnesses. A missing rule can do that too.
    Rejected,
    TooShort,
}

/// What the witnesses do with one input.
#[derive(PartialEq)]
enum Reaction {
    Answers,
    Crashes,
    PassesEnd,
    Overstrains,
}

/// The likeliest format, unless programs object to its layout and agree with another.
pub fn choose(prober: &Prober<'_>, inference: &Inference<'_>) -> Result<InferredFormat> {
    let _phase = prober.host.begin(Phase::TryingInputs { problem: &prober.problem.name }, None);
    let mut first = inference.format(0)?;
    let first_fit = fit(prober, &first.tree)?;
    if matches!(first_fit, Fit::Rejected | Fit::TooShort) {
        for rival in (1..inference.layouts().min(LAYOUTS_TRIED)).filter_map(|layout| inference.format(layout).ok()) {
            if !rival.doubt.as_ref().is_some_and(FormatDoubt::is_grave) && fit(prober, &rival.tree)? == Fit::Confirmed {
                return Ok(rival);
            }
        }
    }
    match first_fit {
        Fit::Confirmed => drop(first.doubt.take_if(|doubt| doubt.is_about_layout())),
        Fit::TooShort if !first.doubt.as_ref().is_some_and(FormatDoubt::is_grave) => {
            let doubt = too_short(prober);
            first = InferredFormat { tree: doubt.noted_in(first.tree), doubt: Some(doubt) };
        }
        _ => {}
    }
    Ok(first)
}

/// For a format that has no rivals.
pub fn doubt(prober: &Prober<'_>, tree: &FormatTree) -> Result<Option<FormatDoubt>> {
    Ok((fit(prober, tree)? == Fit::TooShort).then(|| too_short(prober)))
}

fn too_short(prober: &Prober<'_>) -> FormatDoubt {
    FormatDoubt::TooShort { witness: prober.panel.members[0].exhibit.name.clone() }
}

fn fit(prober: &Prober<'_>, tree: &FormatTree) -> Result<Fit> {
    // A validator that guesses at a rule may reject a right layout.
    if vouching::voucher(prober.problem, None) != Voucher::Validator {
        return fit_for_witnesses(prober, tree);
    }
    let probes = prober.probe(tree, &Vec::from_iter(plans::tiny().take(INPUTS_TRIED)), LARGEST_INPUT)?;
    let valid = probes.iter().filter(|probe| probe.is_valid).count();
    Ok(match valid {
        0 => Fit::Rejected,
        _ if 2 * valid > INPUTS_TRIED => Fit::Confirmed,
        _ => Fit::Unknown,
    })
}

fn fit_for_witnesses(prober: &Prober<'_>, tree: &FormatTree) -> Result<Fit> {
    let (problem, folder) = (prober.problem, prober.host.cache.temporary()?);
    let Some(format) = resolved(tree).filter(|_| problem.task.needs_answers()) else { return Ok(Fit::Unknown) };
    let test = Test::like_last_of(problem, folder.path().join("probe.in"), folder.path().join("probe.out"));
    for sample in samples(problem).take(SAMPLES_TRIED) {
        files::copy(&sample.input, &test.input)?;
        if reaction(prober, &test)? != Reaction::Answers {
            return Ok(Fit::Unknown);
        }
    }
    let mut all = Vec::new();
    let count = |all: &[Reaction], kind: Reaction| all.iter().filter(|own| **own == kind).count();
    for plan in plans::tiny().take(INPUTS_TRIED) {
        // If a plan gives no input, `choosing` reports why.
        if write_input(&format, &plan, LARGEST_INPUT, &test.input).is_ok() {
            all.push(reaction(prober, &test)?);
        }
        if all.last() == Some(&Reaction::Overstrains) {
            return Ok(Fit::Unknown);
        } else if count(&all, Reaction::PassesEnd) == TOO_MANY {
            return Ok(Fit::TooShort);
        }
    }
    Ok(match count(&all, Reaction::Answers) {
        INPUTS_TRIED => Fit::Confirmed,
        ..TOO_MANY => Fit::Rejected,
        _ => Fit::Unknown,
    })
}

fn reaction(prober: &Prober<'_>, test: &Test) -> Result<Reaction> {
    let output = || -> Result<_> {
        let witness = prober.panel.ask_for_answer(test)?.first_answer();
        Ok(witness.map(|witness| files::digest(&output_of(test, witness)).ok()))
    };
    let plain = output()?;
    if plain.as_ref().is_err_and(|reason| reason.is_about_size()) {
        return Ok(Reaction::Overstrains);
    }
    std::fs::OpenOptions::new().append(true).open(&test.input)?.write_all(TAIL.as_bytes())?;
    Ok(match output()? {
        longer if longer != plain => Reaction::PassesEnd,
        Ok(_) => Reaction::Answers,
        Err(_) => Reaction::Crashes,
    })
}
