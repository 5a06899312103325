//! Tries one seed after another, in parallel, until the solution fails or the runs or the time are used up.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use judge_base::sync::locked;
use judge_model::{Event, Phase, Usage, Verdict, Voucher};
use judge_storage::files;

use super::input::StressInput;
use super::runner::StressTest;
use crate::warnings::TestingWarning;

/// These apply when the user sets neither a number of runs nor a time.
const DEFAULT_RUNS: usize = 1000;
const DEFAULT_LARGE_RUNS: usize = 12;
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// After an unsure failure, so many more seeds are tried for a firm one.
const RUNS_FOR_FIRM_FAILURE: usize = 200;
/// With fewer runs than this for each source, the inputs could all be equal by chance.
const RUNS_TO_SEE_VARIETY: usize = 5;

pub enum SearchEnd {
    Passed { runs: usize, usage: Option<Usage> },
    Failed { seed: u64, input: StressInput },
    Broken { seed: u64, input: StressInput, error: anyhow::Error },
}

pub fn search(
    stress: &StressTest<'_>,
    first_seed: u64,
    runs: Option<usize>,
    time: Option<Duration>,
) -> Result<SearchEnd> {
    let (runs, time) = match (runs, time) {
        (None, None) if stress.is_speed_only() => (Some(DEFAULT_LARGE_RUNS), Some(DEFAULT_TIME)),
        (None, None) => (Some(DEFAULT_RUNS), Some(DEFAULT_TIME)),
        given => given,
    };
    let (host, sources) = (&stress.engine.host, stress.sources.len());
    let (_phase, started) = (host.begin(Phase::StressTesting, runs), Instant::now());
    let (digests, worst, dropped) = (Mutex::new(HashSet::new()), Mutex::new(None), Mutex::new(Vec::new()));
    let try_seed = |seed: u64, input: &mut StressInput| {
        stress.generate(stress.source_of(seed), seed, &input.test.input)?;
        // Once there are more distinct inputs than sources, the seed is known to matter, so stop hashing.
        if locked(&digests).len() <= sources {
            let digest = files::digest(&input.test.input)?;
            locked(&digests).insert(digest);
        }
        stress.judge(input)
    };
    let most_runs = runs.unwrap_or(usize::MAX);
    let run = |index: usize| {
        if time.is_some_and(|time| started.elapsed() > time) {
            return Ok(Some(SearchEnd::Passed { runs: index, usage: None }));
        }
        let (seed, mut input) =
            (first_seed.wrapping_add(index as u64), StressInput::new(host, &stress.prepared.problem)?);
        let judged = try_seed(seed, &mut input);
        host.cancellation.check()?;
        host.emit(Event::Advanced);
        match judged {
            Err(error) => return Ok(Some(SearchEnd::Broken { seed, input, error })),
            Ok(None) if !input.result.verdict.is_pass() => return Ok(Some(SearchEnd::Failed { seed, input })),
            Ok(None) => {
                let mut worst = locked(&worst);
                *worst = Usage::worst(worst.iter().copied().chain(input.result.usage));
            }
            Ok(Some(reason)) => locked(&dropped).push(reason),
        }
        Ok(None)
    };
    let mut runs = match host.search(stress.workers, most_runs, run)? {
        None => most_runs,
        Some(SearchEnd::Passed { runs, .. }) => runs,
        // Where nobody vouches for the inputs, no failure can be firm.
        Some(SearchEnd::Failed { seed, input }) if is_unsure(&input) && !is_guess(&input) => {
            let next = seed.wrapping_sub(first_seed) as usize + 1;
            let is_firm = |end: &SearchEnd| matches!(end, SearchEnd::Failed { input, .. } if !is_unsure(input));
            let more = RUNS_FOR_FIRM_FAILURE.min(most_runs - next);
            let firm = host.search(stress.workers, more, |index| Ok(run(next + index)?.filter(is_firm)))?;
            return Ok(firm.unwrap_or(SearchEnd::Failed { seed, input }));
        }
        Some(failure) => return Ok(failure),
    };

    if let all @ [first, ..] = &locked(&dropped)[..] {
        ensure!(all.len() < runs, "no input from the format could be trusted: {first}");
        host.warn(TestingWarning::DoubtfulInputs { dropped: all.len(), runs, first });
        runs -= all.len();
    }
    let distinct = locked(&digests).len();
    if distinct <= sources
        && runs >= RUNS_TO_SEE_VARIETY * sources
        && let Some(cause) = stress.sources[0].why_inputs_repeat()
    {
        host.warn(TestingWarning::FewDistinctInputs { runs, distinct, cause });
    }
    Ok(SearchEnd::Passed { runs, usage: *locked(&worst) })
}

fn is_unsure(input: &StressInput) -> bool {
    input.result.verdict == Verdict::Unsure
}

fn is_guess(input: &StressInput) -> bool {
    input.test.support.as_ref().is_some_and(|support| support.input == Voucher::Guess)
}
