//! Makes a failing input smaller while it stays valid, fails in the same way, and raises no new doubt.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use judge_base::units::Bytes;
use judge_model::{Event, Phase, TestResult, Verdict};
use judge_storage::files;

use super::edits::Tokenized;
use super::input::StressInput;
use super::runner::StressTest;

/// How many seeds each smaller generator size is given.
const SEEDS_PER_SIZE: usize = 200;
const LARGEST_EDITED: Bytes = Bytes::from_mib(16);

struct Shrinker<'a> {
    stress: &'a StressTest<'a>,
    best: StressInput,
    deadline: Instant,
    /// The input fits the format, and must go on doing so: a validator may let through what it never expected.
    keeps_to_format: bool,
    /// The search steered to the input, so each smaller one needs the same checks.
    is_steered: bool,
}

/// Tries more seeds of the first `sources` sources, and then edits the text. Returns the smallest failing input found.
/// An input that no seed gave has no sources.
/// Running out of time, an interruption or any other error only ends the search early.
pub fn shrink(stress: &StressTest<'_>, failing: StressInput, sources: usize, time: Duration) -> StressInput {
    let _phase = stress.engine.host.begin(Phase::Shrinking, None);
    // Without a validator, an edit could make an input that the problem forbids.
    let (started, may_edit) = (Instant::now(), stress.can_validate());
    let (deadline, keeps_to_format) = (started + if may_edit { time / 3 } else { time }, fits_format(stress, &failing));
    let mut shrinker = Shrinker { stress, best: failing, deadline, keeps_to_format, is_steered: sources == 0 };
    let _ = shrinker.try_smaller_sizes(sources);
    if may_edit {
        shrinker.deadline = started + time;
        let _ = shrinker.edit();
    }
    shrinker.best
}

impl Shrinker<'_> {
    /// Stops at the first source that gives a smaller failure. The source that failed is tried too, as its sizes vary.
    fn try_smaller_sizes(&mut self, sources: usize) -> Result<()> {
        for source in 0..sources {
            let mut tried = 0;
            while let Some(found) = self.first_failing(SEEDS_PER_SIZE - tried, |index, candidate| {
                self.stress.generate(source, (tried + index) as u64, &candidate.test.input)?;
                Ok(candidate.size() < self.best.size())
            })? {
                tried += self.keep(found) + 1;
            }
            if tried > 0 {
                break;
            }
        }
        Ok(())
    }

    /// Applies edits for as long as one of them keeps the failure.
    fn edit(&mut self) -> Result<()> {
        let mut seen = HashSet::new();
        let mut resume_at = 0;
        loop {
            let content = String::from_utf8(files::read(&self.best.test.input, LARGEST_EDITED)?)?;
            let text = Tokenized::new(&content);
            let edits = text.edits();
            let start = resume_at.min(edits.len());
            let edited = |index: usize| text.apply(&edits[(start + index) % edits.len()]);
            let found = self.first_failing(edits.len(), |index, candidate| {
                let edited = edited(index);
                let is_new = edited != content && !seen.contains(&blake3::hash(edited.as_bytes()));
                is_new.then(|| files::write(&candidate.test.input, &edited)).transpose().map(|_| is_new)
            })?;
            let Some(found) = found else { return Ok(()) };
            let index = self.keep(found);
            // Edits after the one that worked may not have been tried, so only those before it count as seen.
            seen.extend((0..index).map(|earlier| blake3::hash(edited(earlier).as_bytes())));
            resume_at = (start + index) % edits.len();
        }
    }

    /// The first of `count` inputs that fails in the same way as the best. `make` writes one, or returns false to skip it.
    fn first_failing(
        &self,
        count: usize,
        make: impl Fn(usize, &StressInput) -> Result<bool> + Sync,
    ) -> Result<Option<(usize, StressInput)>> {
        let judge = if self.is_steered { StressTest::judge_found } else { StressTest::judge };
        self.stress.engine.host.search(self.stress.workers, count, |index| {
            ensure!(Instant::now() < self.deadline, "out of time");
            let mut candidate = StressInput::new(&self.stress.engine.host, &self.stress.prepared.problem)?;
            let fails_alike = make(index, &candidate).unwrap_or(false)
                && (!self.keeps_to_format || fits_format(self.stress, &candidate))
                && matches!(judge(self.stress, &mut candidate), Ok(None))
                && failure_kind(&candidate.result) == failure_kind(&self.best.result)
                && candidate.result.doubts().iter().all(|doubt| self.best.result.doubts().contains(doubt));
            Ok(fails_alike.then_some((index, candidate)))
        })
    }

    fn keep(&mut self, (index, candidate): (usize, StressInput)) -> usize {
        self.stress.engine.host.emit(Event::Shrunk { size: candidate.size() });
        self.best = candidate;
        index
    }
}

fn fits_format(stress: &StressTest<'_>, input: &StressInput) -> bool {
    stress.misfit(&input.test).is_ok_and(|why| why.is_none())
}

/// What must stay the same while shrinking: the verdict, and for a crash its cause, apart from numbers such as an index.
fn failure_kind(result: &TestResult) -> impl PartialEq {
    let crash = result.crash.as_ref().filter(|_| result.apparent_verdict() == Verdict::Re);
    let cause =
        crash.and_then(|crash| crash.cause.as_ref()).map(|cause| cause.replace(|c: char| !c.is_alphabetic(), ""));
    (result.apparent_verdict(), crash.map(|crash| crash.signal), cause)
}
