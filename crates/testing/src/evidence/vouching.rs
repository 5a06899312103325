//! Who vouches for an input, and what is in doubt if nobody does.

use judge_format::InputFormat;
use judge_model::{Doubt, Problem, Voucher};

/// For an input that the problem's validators accept. `format` is given only if it accepts the input too.
pub fn voucher(problem: &Problem, format: Option<&InputFormat>) -> Voucher {
    let doubts = || problem.grounds.input_doubts.iter();
    let is_validator_sure = !doubts().any(|doubt| matches!(doubt, Doubt::ValidatorGuess(_)));
    let is_format_refuted = doubts().any(|doubt| matches!(doubt, Doubt::TroubledWitness(_)));
    match format {
        Some(format) if !unchecked_promises(problem, format).is_empty() => Voucher::Guess,
        _ if !problem.declared.validators.is_empty() && is_validator_sure => Voucher::Validator,
        Some(format) if !format.is_inferred => Voucher::Person,
        Some(format) if format.caveats.is_read_in_full && !is_format_refuted => Voucher::Format,
        _ => Voucher::Guess,
    }
}

/// A collection's validator often leaves out a promise such as "the answer is unique", which its generators keep by
/// design. Inputs from a format that has not read that promise then break it unnoticed.
pub fn unchecked_promises(problem: &Problem, format: &InputFormat) -> Vec<Doubt> {
    let unread = format.caveats.not_understood.iter().filter(|_| problem.grounds.validator.is_some());
    unread.filter(|sentence| judge_inference::is_promise(sentence)).cloned().map(Doubt::UnreadSentence).collect()
}

/// What an inferred format says that it may have got wrong.
pub fn doubts_about(InputFormat { caveats, .. }: &InputFormat) -> Vec<Doubt> {
    let unread = caveats.not_understood.iter().cloned().map(Doubt::UnreadSentence);
    unread.chain(caveats.doubt.clone().map(Doubt::DoubtfulFormat)).collect()
}
