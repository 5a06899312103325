//! Runs the programs of a stress test through fork servers. It only tells which inputs are worth judging.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::sync::locked;
use judge_engine::build::Tracing;
use judge_engine::check::compare;
use judge_engine::served::{ForkEnd, ForkedRun, ServedProgram};
use judge_model::{Batch, Comparison, OutputCheck, Phase, TaskKind};
use judge_problems::generators::GENERATOR_LIMITS;

use super::runner::StressTest;
use super::sources::InputSource;

/// A search gives up on an input of its own making that takes this much longer than a few of the quickest.
const SEARCH_PATIENCE: Duration = Duration::from_millis(250);
/// A fork has touched less memory than a whole run, so from this share of the limit on, the ordinary build measures it.
const NEAR_MEMORY_LIMIT: f64 = 0.9;
/// The servers are no longer used once false alarms have cost this much, and a quarter of all the time.
const MOST_WASTED: Duration = Duration::from_secs(1);

pub struct FastPath<'a> {
    /// The reference, and then the solution.
    programs: [ServedProgram<'a>; 2],
    /// One for each source of inputs, if that is a program with a server.
    generators: Vec<Option<ServedProgram<'a>>>,
    comparison: Option<Comparison>,
    started: Instant,
    times: Mutex<FastTimes>,
}

struct FastTimes {
    quickest: Duration,
    wasted: Duration,
}

pub enum FastEnd {
    /// With the runs of the reference and the solution.
    Agreed([ForkedRun; 2]),
    Differed([ForkedRun; 2]),
    SolutionFailed(ForkEnd),
    ReferenceFailed(ForkEnd),
}

impl<'a> FastPath<'a> {
    /// `None` unless both programs can have a server.
    pub fn build(stress: &'a StressTest<'a>) -> Result<Option<Self>> {
        let (host, problem) = (&stress.engine.host, &*stress.prepared.problem);
        let ([solution, reference], Some(built)) = (&stress.programs[..], &stress.reference) else { return Ok(None) };
        if ![&stress.solution, built].iter().all(|own| own.language().has_fork_server()) {
            return Ok(None);
        }
        let _phase = host.begin(Phase::Building, None);
        let tracing = if stress.format.is_some() { Tracing::Branches } else { Tracing::Off };
        let serve = |program: &&_| ServedProgram::solution(host, problem, program, tracing);
        let served = host.map(host.config.compile_limits.memory, &[reference, solution], serve)?;
        let Ok(programs) = Vec::from_iter(served.into_iter().flatten()).try_into() else { return Ok(None) };
        // A collection's generators take seconds to build, and each makes only a small share of the inputs.
        let generators = stress.sources.iter().map(|source| match source {
            InputSource::Program { program, size, .. } if stress.has_own_generator => {
                ServedProgram::generator(host, problem, program, size, GENERATOR_LIMITS)
            }
            _ => Ok(None),
        });
        let comparison = match &problem.task.kind {
            TaskKind::Batch(Batch { check: OutputCheck::Compare(comparison), .. }) => Some(*comparison),
            _ => None,
        };
        let generators = generators.collect::<Result<_>>()?;
        let times = Mutex::new(FastTimes { quickest: problem.limits.time, wasted: Duration::ZERO });
        Ok(Some(Self { programs, generators, comparison, started: Instant::now(), times }))
    }

    pub fn solution(&self) -> &ServedProgram<'a> {
        &self.programs[1]
    }

    /// The input of a source that has a server, unless its run fails.
    pub fn generate(&self, source: usize, seed: u64) -> Option<Vec<u8>> {
        let generator = self.generators[source].as_ref()?;
        let run = generator.run(&[], Some(seed), generator.limits.time);
        (run.end == ForkEnd::Success).then_some(run.output)
    }

    /// With `is_hasty`, a program gets only a little longer than usual.
    pub fn run(&self, input: &[u8], is_hasty: bool) -> FastEnd {
        let (started, hasty) = (Instant::now(), SEARCH_PATIENCE + 3 * locked(&self.times).quickest);
        let run = |program: &ServedProgram<'_>| {
            program.run(input, None, if is_hasty { hasty.min(program.limits.time) } else { program.limits.time })
        };
        let answer = run(&self.programs[0]);
        if answer.end != ForkEnd::Success {
            return FastEnd::ReferenceFailed(answer.end);
        }
        let output = run(&self.programs[1]);
        if output.end != ForkEnd::Success {
            return FastEnd::SolutionFailed(output.end);
        }
        if output.memory.0 as f64 > self.solution().limits.memory.0 as f64 * NEAR_MEMORY_LIMIT {
            return FastEnd::SolutionFailed(ForkEnd::Failure);
        }
        let mut times = locked(&self.times);
        times.quickest = times.quickest.min(started.elapsed());
        drop(times);
        if self.agree(&answer.output, &output.output) {
            FastEnd::Agreed([answer, output])
        } else {
            FastEnd::Differed([answer, output])
        }
    }

    /// Notes that a run failed here, and passed in the ordinary build.
    pub fn note_false_alarm(&self, cost: Duration) {
        locked(&self.times).wasted += cost;
    }

    pub fn is_worthwhile(&self) -> bool {
        locked(&self.times).wasted < MOST_WASTED + self.started.elapsed() / 4
    }

    /// An empty answer proves nothing, since both programs may write somewhere that a server does not look.
    fn agree(&self, answer: &[u8], output: &[u8]) -> bool {
        let is_alike = |rules: Comparison| matches!(compare(answer, output, rules), Ok(None));
        !answer.is_empty() && (answer == output || self.comparison.is_some_and(is_alike))
    }
}
