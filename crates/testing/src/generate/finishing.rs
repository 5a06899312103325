//! Turns the kept inputs into a set of tests: one witness's outputs become the answers, and each test gets its subtasks.

use std::cmp::Reverse;

use anyhow::Result;
use judge_model::{Doubt, Phase, Standing, Voucher};
use judge_storage::files;

use super::checked::CheckedWitness;
use super::inputs::{LARGEST_SMALL_INPUT, MadeTest};
use super::outcome::DroppedInputs;
use super::screening::Screening;
use crate::checks::known::samples;
use crate::evidence::exhibit::Exhibit;
use crate::evidence::panel::output_of;
use crate::evidence::vouching;
use crate::warnings::TestingWarning;

/// A checked build is many times slower, so it sees only the first few large inputs.
const LARGE_CHECKED: usize = 3;

pub struct TestSet {
    /// From the smallest input to the largest.
    pub tests: Vec<MadeTest>,
    /// The witness whose outputs are the answers.
    pub author: usize,
    /// Why an input that nobody vouches for may be forbidden.
    pub doubts: Vec<Doubt>,
    /// No input is larger than the samples.
    pub is_small: bool,
    pub dropped: Vec<DroppedInputs>,
}

impl Screening<'_> {
    pub fn finish(mut self) -> Result<TestSet> {
        let author = self.choose_author();
        if self.panel.members[author].built.language().has_checked_build() {
            self.check_lone_answers(&self.panel.members[author].exhibit.clone())?;
        }
        let (doubts, is_small) = (self.weigh_format(), self.is_small());
        let mut tests = std::mem::take(&mut self.kept);
        tests.sort_by_cached_key(|made| files::size(&made.test.input));
        for MadeTest { test, record, .. } in &mut tests {
            for name in self.format.iter().flat_map(|format| &format.subtasks) {
                if self.fits_format(test, Some(name))? && self.validators.ask_programs(test, Some(name))?.is_none() {
                    record.subtasks.push(name.clone());
                }
            }
        }
        Ok(TestSet { tests, author, doubts, is_small, dropped: self.dropped.into_sorted() })
    }

    /// `regen` and `stress` need one solution that gives every answer. It is the one that is most often in the
    /// majority, and the tests on which it is not are dropped.
    fn choose_author(&mut self) -> usize {
        let agreements =
            |witness: usize| self.kept.iter().filter(|made| made.record.rests_on.agree.contains(&witness)).count();
        let rank = |&witness: &usize| {
            (self.panel.members[witness].exhibit.standing == Standing::Reference, agreements(witness))
        };
        let author = (0..self.panel.members.len()).min_by_key(|witness| Reverse(rank(witness))).unwrap_or(0);
        let all = std::mem::take(&mut self.kept);
        let outcomes = all.iter().map(|made| match made.record.rests_on.agree.contains(&author) {
            true => Ok(output_of(&made.test, author)),
            false => Err(self.panel.dissent(&made.poll, author)),
        });
        let outcomes = outcomes.collect();
        self.kept = self.sift(all, outcomes, |made, answer| made.test.answer = answer);
        author
    }

    fn check_lone_answers(&mut self, author: &Exhibit) -> Result<()> {
        let mut large = 0..LARGE_CHECKED;
        let (lone, others): (Vec<_>, Vec<_>) = std::mem::take(&mut self.kept).into_iter().partition(|made| {
            let is_small =
                made.record.plan.as_ref().is_none_or(|plan| !plan.fills_case) && made.size() <= LARGEST_SMALL_INPUT.0;
            made.record.rests_on.agree.len() == 1 && (is_small || large.next().is_some())
        });
        self.kept = others;
        let _phase = self.host.begin(Phase::TryingInputs { problem: &self.problem.name }, Some(lone.len()));
        let built = (!lone.is_empty()).then(|| CheckedWitness::of(&self.panel, author));
        self.host.cancellation.check()?;
        if let Some(Err(error)) = &built {
            let (problem, solution) = (&*self.problem.name, &*author.name);
            self.host.warn(TestingWarning::CheckedBuildNotUsed { problem, solution, error });
        }
        let checked = built.and_then(Result::ok);
        let outcomes = self.host.map(self.problem.limits.memory, &lone, |made| match &checked {
            Some(checked) => Ok(checked.objection(&made.test)?.map_or(Ok(()), Err)),
            None => Ok(Ok(())),
        })?;
        let good = self.sift(lone, outcomes, |_, ()| {});
        self.kept.extend(good);
        Ok(())
    }

    /// If some of a format's inputs trouble a right solution, it misses a rule, even if it seemed to be read in full.
    /// It then vouches for none. Returns the doubts about the inputs that nobody vouches for.
    fn weigh_format(&mut self) -> Vec<Doubt> {
        let mut doubts = self.problem.grounds.input_doubts.clone();
        let has_validator = !self.problem.declared.validators.is_empty();
        let is_validator_sure = vouching::voucher(self.problem, None) == Voucher::Validator;
        if let Some(reason) = self.dropped.sign_of_forbidden_input().filter(|_| !is_validator_sure) {
            doubts.push(Doubt::TroubledWitness(reason.to_string()));
            let supports = self.kept.iter_mut().map(|made| &mut made.record.rests_on);
            supports
                .filter(|support| support.input == Voucher::Format)
                .for_each(|support| support.input = Voucher::Guess);
        }
        doubts.extend(self.format.iter().flat_map(|format| vouching::unchecked_promises(self.problem, format)));
        if !has_validator {
            doubts.splice(..0, self.format.map(vouching::doubts_about).unwrap_or_default());
            let is_unchecked =
                |made: &MadeTest| !made.record.is_from_format() && made.record.rests_on.input == Voucher::Guess;
            doubts.extend(self.kept.iter().any(is_unchecked).then_some(Doubt::NoValidator));
        }
        doubts
    }

    /// Whether the tests are no larger than the samples, although the problem may allow larger ones.
    fn is_small(&self) -> bool {
        let largest_sample = samples(self.problem).map(|test| files::size(&test.input)).max().unwrap_or(0);
        let lacks_bounds = self.format.is_some_and(|format| !format.caveats.unbounded.is_empty());
        self.kept.iter().all(|made| match made.record.is_from_format() {
            // Without a bound, a format keeps to the samples' range. As many values can have a few more digits.
            true => lacks_bounds && files::size(&made.test.input) <= 2 * largest_sample,
            false => files::size(&made.test.input) <= largest_sample,
        })
    }
}
