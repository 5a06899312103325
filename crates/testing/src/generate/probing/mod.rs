//! Improves an inferred format by asking a validator about its inputs, so that more of them get through.
//!
//! The `prober` makes the inputs and asks. `promises` looks among the `candidates` for a rule that the rejected ones
//! break, and `bounds` looks for each bound that inference did not find.

mod bounds;
mod candidates;
mod prober;
mod promises;

use anyhow::Result;
use judge_engine::host::Host;
use judge_format::stamp;
use judge_format::syntax::FormatTree;
use judge_model::{Phase, Problem};

use self::prober::Prober;
use super::format::FormatText;
use crate::assistant::format::is_model_written;
use crate::checks::validators::Validators;

/// A format that a person or the assistant has written stays as it is.
pub fn improve(host: &Host, problem: &Problem, validators: &Validators<'_>, own: FormatText) -> Result<FormatText> {
    if problem.declared.validators.is_empty() || !stamp::is_untouched(&own.text) || is_model_written(&own.format) {
        return Ok(own);
    }
    let _phase = host.begin(Phase::TryingInputs { problem: &problem.name }, None);
    let prober = Prober { host, problem, validators };
    let inferred = FormatTree::parse(&own.text).expect("it has been parsed before");
    let tree = bounds::widen(&prober, promises::add_missing(&prober, inferred.clone())?)?;
    host.cancellation.check()?;
    if tree == inferred { Ok(own) } else { FormatText::new(problem, stamp::stamped(tree).to_string()) }
}
