//! Catches an inferred layout that fits the samples only by chance, and so makes inputs that are too short.
//!
//! Extra numbers are appended to an input. If that changes a witness's output, it has read past the end.

use std::io::Write;

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::host::Host;
use judge_format::InputFormat;
use judge_model::{Phase, Problem, Test};
use judge_problems::generators::write_input;
use judge_storage::files;

use super::{format, plans};
use crate::checks::known::samples;
use crate::evidence::panel::{Panel, output_of};

/// Chosen to change the output of any program that reads it, whether that program adds, compares or counts.
const TAIL: &str = "\n2 1 3\n1 2 1\n3 1 2\n99999 -7 0\n1 1\nx\n";
const SAMPLES_TRIED: usize = 2;
const INPUTS_TRIED: usize = 12;
/// One or two inputs prove nothing: they may hold an empty list that the solution did not expect.
const TOO_MANY: usize = 3;
const LARGEST_INPUT: Bytes = Bytes::from_kib(20);

/// Fails if the witnesses read past the end of generated inputs, but not past the end of the samples.
pub fn check(host: &Host, problem: &Problem, format: &InputFormat, panel: &Panel<'_>) -> Result<()> {
    if !problem.task.needs_answers() {
        return Ok(());
    }
    let (_phase, folder) = (host.begin(Phase::TryingInputs { problem: &problem.name }, None), host.cache.temporary()?);
    let test = Test::like_last_of(problem, folder.path().join("probe.in"), folder.path().join("probe.out"));
    let output = || -> Result<_> {
        let witness = panel.ask_for_answer(&test)?.first_answer();
        Ok(witness.map(|witness| files::digest(&output_of(&test, witness)).ok()))
    };
    // `None` if the input is too much for the witnesses. More of those would only take long.
    let reads_tail = || -> Result<Option<bool>> {
        let plain = output()?;
        if plain.as_ref().is_err_and(|reason| reason.is_about_size()) {
            return Ok(None);
        }
        std::fs::OpenOptions::new().append(true).open(&test.input)?.write_all(TAIL.as_bytes())?;
        Ok(Some(output()? != plain))
    };
    for sample in samples(problem).take(SAMPLES_TRIED) {
        files::copy(&sample.input, &test.input)?;
        if reads_tail()? != Some(false) {
            return Ok(());
        }
    }
    let mut overread = 0;
    for plan in plans::tiny().take(INPUTS_TRIED) {
        // If a plan gives no input, `choosing` reports why.
        if write_input(format, &plan, LARGEST_INPUT, &test.input).is_ok() {
            let Some(has_read) = reads_tail()? else { break };
            overread += usize::from(has_read);
        }
        if overread == TOO_MANY {
            let doubt = format!("{} reads more values than the inferred layout has", panel.members[0].exhibit.name);
            return Err(format::needs_review(problem, format, doubt));
        }
    }
    Ok(())
}
