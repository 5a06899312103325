//! Looks for small inputs that lead one program where no known input does.
//!
//! Every budget is a count, and none is a time. So a busy machine finds the same inputs.

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::host::Host;
use judge_engine::served::{ForkEnd, ForkedRun, ServedProgram};
use judge_model::{Problem, Test};
use judge_storage::files;

use super::guide::{self, Guide, InputScale, Novelty};
use crate::checks::validators::Validators;
use crate::generate::plans;

/// The search ends after so many runs in all, or in a row without a new branch. An interpreter gets a third of each.
const MOST_RUNS: u64 = 1_500;
const PATIENCE: u64 = 300;
/// It also ends once the program has passed so many blocks, or has been too slow so often.
const MOST_BLOCKS: u64 = 200_000_000;
const MOST_TIMEOUTS: usize = 2;
/// A traced line of Python takes as long as this many compiled blocks.
const BLOCKS_PER_LINE: u64 = 100;

/// The valid inputs that took a new branch or gave a new kind of answer, in the order in which they were found. The first
/// that made the program crash is among them too.
pub fn explore(
    host: &Host,
    problem: &Problem,
    validators: &Validators<'_>,
    program: &ServedProgram<'_>,
    guide: &mut Guide<'_>,
) -> Result<Vec<(Vec<u8>, ForkedRun)>> {
    let folder = host.cache.temporary()?;
    let test = Test::like_last_of(problem, folder.path().join("input"), folder.path().join("answer"));
    let (share, weight) = if program.is_native() { (1, 1) } else { (3, BLOCKS_PER_LINE) };
    let (mut found, mut last_find, mut blocks, mut timeouts) = (Vec::<(_, ForkedRun)>::new(), 0, 0, 0);
    for seed in 1..=MOST_RUNS / share {
        host.cancellation.check()?;
        if seed > last_find + PATIENCE / share || blocks > MOST_BLOCKS || timeouts >= MOST_TIMEOUTS {
            break;
        }
        let fresh =
            || plans::in_memory(&guide.constraints, &plans::sized(1 + seed / 4 % 12, seed), Bytes(guide::SMALL as u64));
        let mutation = (seed % 4 > 0).then(|| guide.mutation(InputScale::Small, seed)).flatten();
        let Some(input) = mutation.or_else(fresh) else { continue };
        let runs = [program.run(&input, None, program.limits.time)];
        blocks += weight * runs[0].edges.iter().map(|edge| u64::from(edge.count)).sum::<u64>();
        timeouts += usize::from(runs[0].end == ForkEnd::OutOfTime);
        let novelty = match runs[0].end {
            ForkEnd::Success => guide.novelty(&runs),
            ForkEnd::Failure => found.iter().all(|(_, run)| run.end == ForkEnd::Success).then_some(Novelty::Path),
            ForkEnd::OutOfTime => None,
        };
        let Some(novelty) = novelty else { continue };
        files::write(&test.input, &input)?;
        if validators.rejection(&test)?.is_some() {
            continue;
        }
        if runs[0].end == ForkEnd::Success {
            guide.learn(&input, &runs);
        }
        if let (Novelty::Path, [run]) = (novelty, runs) {
            found.push((input, run));
            last_find = seed;
        }
    }
    Ok(found)
}
