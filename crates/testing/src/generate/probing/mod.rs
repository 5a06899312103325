//! Corrects an inferred format by what programs make of its inputs.
//!
//! The `prober` makes the inputs, and asks a validator or else the witnesses. `layouts` finds the layout that they read,
//! `promises` looks for a rule that the inputs which they object to break, and `bounds` for each bound that is missing.

mod bounds;
pub mod layouts;
mod prober;
mod promises;

use anyhow::Result;
use judge_format::stamp;
use judge_format::syntax::FormatTree;
use judge_model::Phase;

pub use self::prober::Prober;
use super::format::FormatText;
use crate::assistant::format::is_model_written;

/// A format that a person or the assistant has written stays as it is. So does one that was read in full, unless there is
/// a validator: a rule that only a witness speaks for would make each of its inputs a guess.
pub fn improve(prober: &Prober<'_>, own: FormatText) -> Result<FormatText> {
    let (host, problem) = (prober.host, prober.problem);
    let may_ask = prober.has_validator() || (problem.task.needs_answers() && !own.format.caveats.is_read_in_full);
    if !may_ask || !stamp::is_untouched(&own.text) || is_model_written(&own.format) {
        return Ok(own);
    }
    let _phase = host.begin(Phase::TryingInputs { problem: &problem.name }, None);
    let inferred = FormatTree::parse(&own.text).expect("it has been parsed before");
    let tree = bounds::widen(prober, promises::add_missing(prober, inferred.clone())?)?;
    host.cancellation.check()?;
    if tree == inferred { Ok(own) } else { FormatText::new(problem, stamp::stamped(tree).to_string()) }
}
