//! Which step a free worker is given.

use std::time::Duration;

use judge_base::units::Bytes;
use judge_model::{RequestId, Usage};

use super::*;
use crate::host::{Cancellation, Capacity};
use crate::queue::schedule::{Schedule, Step, StepKind};

/// Each request has three tests in one subtask, and needs so much of 100 bytes of memory.
fn schedule(memories: &[u64]) -> Schedule<()> {
    let mut schedule = Schedule::new(Capacity { workers: 4, memory: Some(Bytes(100)) });
    for (id, &memory) in (0..).zip(memories) {
        schedule.add(RequestId(id), (), tally(&[3]), Cancellation::default(), Bytes(memory));
    }
    schedule
}

#[track_caller]
fn take(schedule: &mut Schedule<()>, expected: &str) -> Step {
    let step = schedule.next().unwrap_or_else(|| panic!("no step, where `{expected}` was due"));
    let what = match step.kind {
        StepKind::Build => "build".into(),
        StepKind::Test { test, .. } => format!("test {test}"),
    };
    assert_eq!(format!("{}: {what}", step.id.0), expected);
    step
}

/// Ends a step. A build is good if the verdict is AC.
fn end(schedule: &mut Schedule<()>, step: &Step, verdict: Verdict) {
    let request = schedule.get(step.id).unwrap();
    match step.kind {
        StepKind::Build => request.built(verdict == Verdict::Ac),
        StepKind::Test { position, .. } => request.tested(position, result(verdict)),
    }
    request.settle(|_, _, _| {});
    schedule.release(step);
}

#[test]
fn every_request_gets_a_worker_before_any_gets_a_second() {
    let mut schedule = schedule(&[1, 1]);
    let build = take(&mut schedule, "0: build");
    end(&mut schedule, &build, Verdict::Ac);
    take(&mut schedule, "0: test 0");
    let build = take(&mut schedule, "1: build");
    take(&mut schedule, "0: test 1");
    end(&mut schedule, &build, Verdict::Ac);
    for step in ["1: test 0", "1: test 1", "0: test 2", "1: test 2"] {
        take(&mut schedule, step);
    }
    assert!(schedule.next().is_none());
}

#[test]
fn a_slow_request_lets_a_later_one_pass() {
    let mut schedule = schedule(&[1, 1]);
    let build = take(&mut schedule, "0: build");
    end(&mut schedule, &build, Verdict::Ac);
    let slow = take(&mut schedule, "0: test 0");
    let usage = Some(Usage { wall: Duration::from_secs(1), ..Usage::default() });
    schedule.get(slow.id).unwrap().tested(0, TestResult { usage, ..result(Verdict::Ac) });
    for step in ["1: build", "1: test 0", "1: test 1", "1: test 2"] {
        let step = take(&mut schedule, step);
        end(&mut schedule, &step, Verdict::Ac);
    }
    take(&mut schedule, "0: test 1");
}

#[test]
fn no_test_runs_before_its_build_or_after_a_failed_one() {
    let mut schedule = schedule(&[1]);
    let build = take(&mut schedule, "0: build");
    assert!(schedule.next().is_none());
    end(&mut schedule, &build, Verdict::Ce);
    assert!(schedule.next().is_none());
    assert_eq!(verdicts(&schedule.remove(build.id).unwrap().tally.into_results()), "SKIP SKIP SKIP");
}

#[test]
fn a_failure_stops_the_runs_that_it_makes_pointless() {
    let mut schedule = schedule(&[1]);
    let build = take(&mut schedule, "0: build");
    end(&mut schedule, &build, Verdict::Ac);
    let [first, second, third] = ["0: test 0", "0: test 1", "0: test 2"].map(|step| take(&mut schedule, step));
    let is_stopped = || matches!(&third.kind, StepKind::Test { cancellation, .. } if cancellation.is_cancelled());
    end(&mut schedule, &first, Verdict::Ac);
    assert!(!is_stopped());
    end(&mut schedule, &second, Verdict::Wa);
    assert!(is_stopped());
}

#[test]
fn a_step_waits_until_its_memory_fits_and_is_not_overtaken() {
    let mut schedule = schedule(&[60, 500, 1]);
    let first = take(&mut schedule, "0: build");
    assert!(schedule.next().is_none());
    end(&mut schedule, &first, Verdict::Ce);
    // More than the machine has still runs, alone.
    let second = take(&mut schedule, "1: build");
    assert!(schedule.next().is_none());
    end(&mut schedule, &second, Verdict::Ce);
    take(&mut schedule, "2: build");
}

#[test]
fn it_asks_for_no_more_workers_than_it_has_tests() {
    assert_eq!([0, 1, 2].map(|requests| schedule(&vec![1; requests]).useful_workers()), [0, 3, 4]);
}
