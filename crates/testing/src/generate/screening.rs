//! Puts inputs before the validators and the witnesses, and keeps the good ones while there is space.

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::host::Host;
use judge_format::{InputFormat, Strictness};
use judge_model::{Problem, Test, Voucher};
use judge_storage::files;

use super::inputs::MadeTest;
use super::outcome::DropCounts;
use crate::checks::answers::AnswerCheck;
use crate::checks::reasons::DropReason;
use crate::checks::validators::Validators;
use crate::evidence::panel::{Panel, answered_by};
use crate::evidence::vouching;

/// The space for all inputs and answers that are stored.
const SPACE: Bytes = Bytes::from_mib(19);
/// The witnesses vote on this many inputs at a time.
const BATCH: usize = 12;
/// A kind of input is given up once this many have been too much for the witnesses.
const MOST_TOO_LARGE: usize = 4;

pub struct Screening<'a> {
    pub host: &'a Host,
    pub problem: &'a Problem,
    pub format: Option<&'a InputFormat>,
    pub validators: Validators<'a>,
    pub answers: AnswerCheck,
    pub panel: Panel<'a>,
    pub kept: Vec<MadeTest>,
    pub dropped: DropCounts,
}

impl Screening<'_> {
    /// Returns the inputs that are valid and that some witness answers. Each then has that answer.
    pub fn answer(&mut self, all: Vec<MadeTest>) -> Result<Vec<MadeTest>> {
        let outcomes = self.host.map(self.problem.limits.memory, &all, |made| {
            if let Some(reason) = self.validators.objection(&made.test)? {
                return Ok(Err(reason));
            }
            let (input, poll) = (self.voucher(made)?, self.panel.ask_for_answer(&made.test)?);
            let answered = match poll.first_answer() {
                Ok(witness) => answered_by(&made.test, witness),
                Err(reason) => return Ok(Err(reason)),
            };
            // An odd answer is a sign of a forbidden input, and a validator knows better.
            let doubt = match self.format.filter(|_| input != Voucher::Validator) {
                Some(format) => self.answers.doubt(&answered, format)?,
                None => None,
            };
            Ok(doubt.map_or(Ok((answered, poll, input)), Err))
        })?;
        Ok(self.sift(all, outcomes, |made, found| (made.test, made.poll, made.record.rests_on.input) = found))
    }

    /// Has all the witnesses vote on inputs that have an answer, and keeps those that fit.
    pub fn keep(&mut self, mut all: Vec<MadeTest>) -> Result<()> {
        while !all.is_empty() {
            let batch = Vec::from_iter(all.drain(..BATCH.min(all.len())));
            let outcomes = self.host.map(self.problem.limits.memory, &batch, |made| {
                self.panel.vote(&made.test, made.poll.clone(), made.record.rests_on.input)
            })?;
            for made in self.sift(batch, outcomes, |made, support| made.record.rests_on = support) {
                if made.counted_size() <= self.space_left() {
                    self.kept.push(made);
                } else {
                    self.dropped.add(DropReason::SetTooLarge(SPACE), None);
                }
            }
        }
        Ok(())
    }

    pub fn space_left(&self) -> u64 {
        SPACE.0.saturating_sub(self.kept.iter().map(MadeTest::counted_size).sum())
    }

    /// Whether too many inputs have been too much for the witnesses, since there were `before` of those.
    pub fn has_overstrained(&self, before: usize) -> bool {
        self.dropped.too_large() >= before + MOST_TOO_LARGE
    }

    /// Drops each test whose outcome is a reason to, and has `note` put the other outcomes into their tests.
    pub fn sift<T>(
        &mut self,
        all: Vec<MadeTest>,
        outcomes: Vec<Result<T, DropReason>>,
        note: impl Fn(&mut MadeTest, T),
    ) -> Vec<MadeTest> {
        self.panel.excuse_slow_witnesses();
        let mut good = Vec::new();
        for (mut made, outcome) in all.into_iter().zip(outcomes) {
            match outcome {
                Ok(found) => {
                    note(&mut made, found);
                    good.push(made);
                }
                Err(reason) => self.dropped.add(reason, Some(&made.test.input)),
            }
        }
        good
    }

    /// Whether the format allows an input, in one subtask or in the whole problem.
    pub fn fits_format(&self, test: &Test, subtask: Option<&str>) -> Result<bool> {
        let Some(format) = self.format else { return Ok(false) };
        Ok(format.constraints(subtask)?.rejection(files::open(&test.input)?, Strictness::Spaces)?.is_none())
    }

    fn voucher(&self, made: &MadeTest) -> Result<Voucher> {
        let without_format = vouching::voucher(self.problem, None);
        let fits =
            made.record.is_from_format() || (without_format == Voucher::Guess && self.fits_format(&made.test, None)?);
        Ok(if fits { vouching::voucher(self.problem, self.format) } else { without_format })
    }
}
