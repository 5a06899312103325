//! Measures how a solution's time grows with the size of one shape of input.

use std::time::Duration;

use anyhow::Result;
use judge_base::caps;
use judge_format::{InputFormat, Integer};
use judge_model::{InputPlan, Shape, Verdict};
use judge_problems::generators::write_input;
use judge_storage::files;

use super::input::StressInput;
use super::runner::StressTest;

/// Sizes double until a run takes this share of the time limit.
const LONG_ENOUGH: f64 = 0.25;
/// A shorter time is mostly noise.
const MEASURABLE: Duration = Duration::from_millis(4);

pub struct Growth {
    /// The input's greatest length, such as `N`, and its value in the failing input.
    pub name: String,
    pub length: Integer,
    pub rate: GrowthRate,
}

pub enum GrowthRate {
    /// The time grows as the length to this power, which is whole, or 1.5. It comes to this on the failing input.
    Power(f64, Duration),
    /// One doubling takes it from little to past the limit, at this length.
    Explosive(Integer),
}

/// `None` unless the solution is too slow, and its time follows from a length. With colliding keys it does not.
pub fn measure(
    stress: &StressTest<'_>,
    format: &InputFormat,
    plan: &InputPlan,
    failing: &StressInput,
) -> Result<Option<Growth>> {
    if failing.result.apparent_verdict() != Verdict::Tle || plan.shape == Shape::Colliding {
        return Ok(None);
    }
    let (problem, constraints) = (&*stress.prepared.problem, format.constraints(None)?);
    let Some((name, length)) = constraints.greatest_length(files::open(&failing.test.input)?) else { return Ok(None) };
    let (input, limit) =
        (StressInput::new(&stress.engine.host, problem)?, stress.solution.language().limits_for(problem).time);
    let (mut start_up, mut before) = (limit, None);
    for size in (0..u32::BITS).map(|power| 1 << power) {
        write_input(format, &InputPlan { size, ..plan.clone() }, caps::PLANNED_SIZE, &input.test.input)?;
        let Some((_, own)) = constraints.greatest_length(files::open(&input.test.input)?) else { break };
        let result = stress.time(&input.test)?;
        let cpu = result.cpu().unwrap_or_default();
        start_up = start_up.min(cpu);
        let time = cpu - start_up;
        if time < limit.mul_f64(LONG_ENOUGH) && own < length && result.verdict.is_pass() {
            before = Some((own, time));
            continue;
        }
        let rate = match before.filter(|&(shorter, _)| 0 < shorter && shorter < own) {
            Some(_) if result.apparent_verdict() == Verdict::Tle && !result.is_barely_slow => {
                GrowthRate::Explosive(own)
            }
            Some((shorter, earlier)) if earlier >= MEASURABLE => {
                // A larger input fits the processor's caches less well, so the measured power is a little too high.
                let power = match time.div_duration_f64(earlier).log(own as f64 / shorter as f64) {
                    1.4..1.7 => 1.5,
                    measured => (measured + 0.3).floor().max(1.0),
                };
                let seconds = time.as_secs_f64() * (length as f64 / own as f64).powf(power);
                let predicted = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
                GrowthRate::Power(power, predicted.max(failing.result.cpu().unwrap_or_default()))
            }
            _ => break,
        };
        return Ok(Some(Growth { name, length, rate }));
    }
    Ok(None)
}
