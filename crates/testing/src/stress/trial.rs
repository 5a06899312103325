//! One trial of a search: it makes an input, and has it judged unless the fast path shows that it passes.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Instant;

use anyhow::Result;
use judge_base::sync::locked;
use judge_base::units::Bytes;
use judge_engine::served::{ForkEnd, ForkedRun};
use judge_model::Usage;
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

pub enum TrialEnd {
    /// With the solution's usage, if it was measured.
    Passed(Option<Usage>),
    /// The input turned out to be doubtful.
    Dropped(DropReason),
    /// The search made an input that is invalid, or too much for the reference.
    Skipped,
    Failed(FoundInput),
    /// The generator, the reference or the jury failed.
    Broken(FoundInput, anyhow::Error),
}

pub struct FoundInput {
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
    /// From then on each input is validated first, since a program may hang on an invalid one.
    has_seen_invalid: AtomicBool,
}

impl<'a> Trials<'a> {
    /// At first, each trial takes its seed's input to the ordinary builds.
    pub fn new(stress: &'a StressTest<'a>) -> Self {
        let schedule = Mutex::new(TrialSchedule::blind());
        Self { stress, fast: None, guide: None, schedule, digests: Mutex::default(), has_seen_invalid: false.into() }
    }

    /// Builds the fast path, and lets the programs steer from now on.
    pub fn speed_up(&mut self) -> Result<()> {
        let stress = self.stress;
        self.fast = FastPath::build(stress)?;
        let Some((format, reference)) = stress.format.as_ref().zip(stress.reference.as_ref()) else { return Ok(()) };
        self.guide = Some(RwLock::new(Guide::new(format, &[stress.solution.source_text(), reference.source_text()])?));
        self.schedule = Mutex::new(TrialSchedule::guided());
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
        locked(&self.schedule).spend(kind, started.elapsed());
        Ok(end)
    }

    fn attempt(&self, kind: TrialKind, seed: u64) -> Result<TrialEnd> {
        let (is_seeded, fast) = (kind == TrialKind::Seeded, self.fast.as_ref().filter(|fast| fast.is_worthwhile()));
        // Only the fast path can give up on a brute force early.
        let is_too_large = kind.is_large() && fast.is_none() && self.stress.has_brute_force();
        let input = self.input(kind, seed, fast).filter(|_| !is_too_large);
        let (Some(input), Some(fast)) = (&input, fast) else {
            let is_possible = is_seeded || input.is_some();
            return if is_possible {
                self.judge(kind, seed, input.as_deref())
            } else {
                self.attempt(TrialKind::Seeded, seed)
            };
        };
        if self.has_seen_invalid.load(Ordering::Relaxed) && !self.is_valid(input)? {
            return Ok(TrialEnd::Dropped(DropReason::Invalid));
        }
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
        let sized = |size: u64, room: Bytes| plans::in_memory(&guide()?.constraints, &plans::sized(size, seed), room);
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
            Err(error) => TrialEnd::Broken(FoundInput { seed, input }, error),
            Ok(Some(reason)) => {
                self.has_seen_invalid.fetch_or(matches!(reason, DropReason::Rejected(_)), Ordering::Relaxed);
                if matches!(reason, DropReason::ReferenceFailed(_) | DropReason::TooSlow(_)) {
                    locked(&self.schedule).give_up(kind);
                }
                let is_told =
                    is_seeded || matches!(reason, DropReason::ReferenceFailed(_) | DropReason::FailedDebugBuild(_));
                if is_told { TrialEnd::Dropped(reason) } else { TrialEnd::Skipped }
            }
            Ok(None) if input.result.verdict.is_pass() => {
                // With no coverage, a new kind of answer is all that makes an input worth keeping.
                if let (Some(given), None, Ok(answer)) = (given, &self.fast, files::open(&input.test.answer)) {
                    self.learn(given, &[ForkedRun { output: files::head(answer, 1 << 10)?, ..ForkedRun::default() }])?;
                }
                TrialEnd::Passed(input.result.usage)
            }
            Ok(None) => TrialEnd::Failed(FoundInput { seed, input }),
        })
    }

    fn learn(&self, input: &[u8], runs: &[ForkedRun]) -> Result<()> {
        let Some(guide) = &self.guide else { return Ok(()) };
        let is_new = guide.read().unwrap_or_else(PoisonError::into_inner).novelty(runs).is_some();
        if is_new && self.is_valid(input)? {
            guide.write().unwrap_or_else(PoisonError::into_inner).learn(input, runs);
        }
        Ok(())
    }

    fn is_valid(&self, input: &[u8]) -> Result<bool> {
        let saved = StressInput::new(&self.stress.engine.host, &self.stress.prepared.problem)?;
        files::write(&saved.test.input, input)?;
        let is_valid = self.stress.validators.objection(&saved.test)?.is_none();
        self.has_seen_invalid.fetch_or(!is_valid, Ordering::Relaxed);
        Ok(is_valid)
    }

    fn note_digest(&self, is_seeded: bool, digest: impl FnOnce() -> Result<blake3::Hash>) -> Result<()> {
        if is_seeded && self.distinct() < ENOUGH_DISTINCT {
            let digest = digest()?;
            locked(&self.digests).insert(digest);
        }
        Ok(())
    }
}
