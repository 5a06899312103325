//! One trial of a search: it makes an input, and has it judged unless the fast path shows that it passes.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::sync::locked;
use judge_base::units::Bytes;
use judge_engine::served::{ForkEnd, ForkedRun};
use judge_model::Usage;
use judge_problems::generators::within_room;
use judge_storage::files;

use super::fast::{FastEnd, FastPath};
use super::input::StressInput;
use super::runner::StressTest;
use super::schedule::{TrialKind, TrialSchedule};
use super::sources::{InputSource, LARGEST_SIZED};
use crate::checks::known::samples;
use crate::checks::reasons::DropReason;
use crate::generate::plans;
use crate::search::guide::{self, Guide, InputScale};

/// Inputs are told apart only until there are this many.
const ENOUGH_DISTINCT: usize = 1_000;
/// What a trial costs that finds nothing to try.
const EMPTY_TRIAL: Duration = Duration::from_millis(1);

pub enum TrialEnd {
    /// With the solution's usage, if it was measured.
    Passed(Option<Usage>),
    /// A seed's input turned out to be doubtful.
    Dropped(DropReason),
    /// There was no input to try, or the search made one that is of no use.
    Skipped,
    Failed(Find),
    /// The generator, the reference or the jury failed.
    Broken(Find, anyhow::Error),
}

pub struct Find {
    /// `None` if the search steered to the input.
    pub seed: Option<u64>,
    pub input: StressInput,
}

pub struct Trials<'a> {
    stress: &'a StressTest<'a>,
    pub fast: Option<FastPath<'a>>,
    guide: Option<RwLock<Guide<'a>>>,
    schedule: Mutex<TrialSchedule>,
    digests: Mutex<HashSet<blake3::Hash>>,
}

impl<'a> Trials<'a> {
    /// At first, each trial takes its seed's input to the ordinary builds.
    pub fn new(stress: &'a StressTest<'a>) -> Self {
        let schedule = Mutex::new(TrialSchedule::new(false, false));
        Self { stress, fast: None, guide: None, schedule, digests: Mutex::default() }
    }

    /// Builds the fast path, and lets the programs steer from now on.
    pub fn speed_up(&mut self) -> Result<()> {
        let stress = self.stress;
        self.fast = FastPath::build(stress)?;
        let Some((format, reference)) = stress.format.as_ref().zip(stress.reference.as_ref()) else { return Ok(()) };
        self.guide = Some(RwLock::new(Guide::new(format, &[stress.solution.source_text(), reference.source_text()])?));
        // Only the fast path can give up on a brute force early.
        self.schedule = Mutex::new(TrialSchedule::new(true, self.fast.is_some() || !stress.has_brute_force()));
        for sample in samples(&stress.prepared.problem) {
            if let Ok(input) = files::read(&sample.input, Bytes(guide::SMALL as u64))
                && let Some(FastEnd::Agreed(runs)) = self.fast.as_ref().map(|fast| fast.run(&input, true))
            {
                self.learn(&input, &runs)?;
            }
        }
        Ok(())
    }

    /// How many different inputs the seeds have given, as far as that is counted.
    pub fn distinct(&self) -> usize {
        locked(&self.digests).len()
    }

    pub fn run(&self, seed: u64) -> Result<TrialEnd> {
        let (kind, started) = (locked(&self.schedule).next(), Instant::now());
        let end = self.attempt(kind, seed)?;
        let least = if matches!(end, TrialEnd::Skipped) { EMPTY_TRIAL } else { Duration::ZERO };
        locked(&self.schedule).spend(kind, started.elapsed().max(least));
        Ok(end)
    }

    fn attempt(&self, kind: TrialKind, seed: u64) -> Result<TrialEnd> {
        let (is_seeded, fast) = (kind == TrialKind::Seeded, self.fast.as_ref().filter(|fast| fast.is_worthwhile()));
        let input = self.input(kind, seed, fast);
        let (Some(input), Some(fast)) = (&input, fast) else {
            return if is_seeded || input.is_some() {
                self.judge(kind, seed, input.as_deref())
            } else {
                Ok(TrialEnd::Skipped)
            };
        };
        let (started, end) = (Instant::now(), fast.run(input, !is_seeded));
        let cost = started.elapsed();
        match &end {
            FastEnd::Agreed(runs) => {
                self.note_digest(is_seeded, || Ok(blake3::hash(input)))?;
                return self.learn(input, runs).map(|()| TrialEnd::Passed(None));
            }
            FastEnd::Differed(runs) => self.learn(input, runs)?,
            FastEnd::ReferenceFailed(ForkEnd::OutOfTime) if !is_seeded => {
                locked(&self.schedule).give_up(kind);
                return Ok(TrialEnd::Skipped);
            }
            FastEnd::SolutionFailed(ForkEnd::OutOfTime) => locked(&self.schedule).give_up(kind),
            FastEnd::SolutionFailed(_) | FastEnd::ReferenceFailed(_) => {}
        }
        let judged = self.judge(kind, seed, Some(input))?;
        if is_seeded && matches!(judged, TrialEnd::Passed(_)) && !matches!(end, FastEnd::Differed(_)) {
            fast.note_false_alarm(cost);
        }
        Ok(judged)
    }

    /// `None` if it cannot be made in memory. A seed's input is then made in the ordinary way, which says why if that fails too.
    fn input(&self, kind: TrialKind, seed: u64, fast: Option<&FastPath<'_>>) -> Option<Vec<u8>> {
        let (stress, source) = (self.stress, self.stress.source_of(seed));
        let guide = || Some(self.guide.as_ref()?.read().unwrap_or_else(PoisonError::into_inner));
        let sized = |size: u64, room: Bytes| {
            let made = within_room(&guide()?.constraints, &plans::sized(size, seed), room, || Ok(Vec::new()));
            made.ok().map(|(_, input)| input)
        };
        match (kind, &stress.sources[source]) {
            (TrialKind::Mutated, _) => guide()?.mutation(InputScale::Small, seed),
            (TrialKind::MutatedLarge, _) => guide()?.mutation(InputScale::Large, seed),
            (TrialKind::Large(size), _) => sized(size, Bytes(guide::LARGEST as u64)),
            (TrialKind::Seeded, &InputSource::Sized(size)) => sized(size, LARGEST_SIZED),
            (TrialKind::Seeded, _) if stress.has_own_generator => fast?.generate(source, seed),
            (TrialKind::Seeded, _) => {
                let made =
                    StressInput::new(&stress.engine.host, &stress.prepared.problem).ok().filter(|_| fast.is_some())?;
                stress.generate(source, seed, &made.test.input).ok()?;
                files::read(&made.test.input, Bytes(guide::LARGEST as u64)).ok()
            }
        }
    }

    /// Takes an input to the ordinary builds. Without one, it takes the seed's.
    fn judge(&self, kind: TrialKind, seed: u64, given: Option<&[u8]>) -> Result<TrialEnd> {
        let (stress, is_seeded) = (self.stress, kind == TrialKind::Seeded);
        let mut input = StressInput::new(&stress.engine.host, &stress.prepared.problem)?;
        let mut judge = || {
            let path = &input.test.input;
            given.map_or_else(|| stress.generate(stress.source_of(seed), seed, path), |own| files::write(path, own))?;
            self.note_digest(is_seeded, || files::digest(path))?;
            if is_seeded { stress.judge(&mut input) } else { stress.judge_found(&mut input) }
        };
        let (judged, seed) = (judge(), is_seeded.then_some(seed));
        stress.engine.host.cancellation.check()?;
        Ok(match judged {
            Err(error) => TrialEnd::Broken(Find { seed, input }, error),
            Ok(Some(reason)) if is_seeded => TrialEnd::Dropped(reason),
            Ok(Some(reason)) => {
                if matches!(reason, DropReason::ReferenceFailed(_)) {
                    locked(&self.schedule).give_up(kind);
                }
                TrialEnd::Skipped
            }
            Ok(None) if input.result.verdict.is_pass() => {
                // With no coverage, a new kind of answer is all that makes an input worth keeping.
                if let (Some(given), None, Ok(answer)) = (given, &self.fast, files::open(&input.test.answer)) {
                    self.learn(given, &[ForkedRun { output: files::head(answer, 1 << 10)?, ..ForkedRun::default() }])?;
                }
                TrialEnd::Passed(input.result.usage)
            }
            Ok(None) => TrialEnd::Failed(Find { seed, input }),
        })
    }

    /// An input is validated only if it is to be kept, or to be judged.
    fn learn(&self, input: &[u8], runs: &[ForkedRun]) -> Result<()> {
        let (stress, Some(guide)) = (self.stress, &self.guide) else { return Ok(()) };
        if guide.read().unwrap_or_else(PoisonError::into_inner).novelty(runs).is_none() {
            return Ok(());
        }
        let saved = StressInput::new(&stress.engine.host, &stress.prepared.problem)?;
        files::write(&saved.test.input, input)?;
        if stress.validators.rejection(&saved.test)?.is_none() {
            guide.write().unwrap_or_else(PoisonError::into_inner).learn(input, runs);
        }
        Ok(())
    }

    fn note_digest(&self, is_seeded: bool, digest: impl FnOnce() -> Result<blake3::Hash>) -> Result<()> {
        if is_seeded && self.distinct() < ENOUGH_DISTINCT {
            let digest = digest()?;
            locked(&self.digests).insert(digest);
        }
        Ok(())
    }
}
