//! Whose fault it was, as pure functions of how the programs ended.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::config::Language;
use crate::model::{Dialect, Limits, TestResult, Verdict};
use crate::platform::{ExitStatus, Outcome, StopReason};
use crate::text;
use crate::units::Time;

/// Past twice the answer and this much, an output cannot be on its way to being right.
const RUNAWAY_OUTPUT: u64 = 256 << 10;

pub struct RunConditions<'a> {
    pub limits: Limits,
    pub language: &'a Language,
    pub is_interactive: bool,
    /// The size of the answer, when the output must match it.
    pub expected_size: Option<u64>,
}

/// What a solution did wrong, apart from its answer. Limits outrank signals: the judge sent those.
pub fn solution_fault(processes: &[Outcome], conditions: &RunConditions<'_>) -> Result<Option<TestResult>> {
    let RunConditions { limits, language, is_interactive, expected_size } = *conditions;
    let stopped = |stop: StopReason| processes.iter().any(|process| process.stop == Some(stop));
    let is_late =
        stopped(StopReason::Cpu) || processes.iter().map(|process| process.cpu).sum::<Duration>() > limits.time;
    // Otherwise printing for ever would be TLE or OLE by the speed of the machine.
    let runs_away = |size: u64| is_late && processes.iter().any(|process| process.output.0 > 2 * size + RUNAWAY_OUTPUT);
    let crashed = processes.iter().position(|process| process.stop.is_none() && process.status != ExitStatus::Exit(0));

    let (verdict, message) = if stopped(StopReason::Memory) {
        (Verdict::Mle, format!("used more than {} of memory", limits.memory))
    } else if stopped(StopReason::Output) {
        (Verdict::Ole, format!("wrote more than {} of output", limits.output))
    } else if stopped(StopReason::Disk) {
        (Verdict::Ole, "wrote too much to files".into())
    } else if stopped(StopReason::Processes) {
        (Verdict::Re, "started too many processes".into())
    } else if expected_size.is_some_and(runs_away) {
        (Verdict::Ole, "kept writing output until its time ran out".into())
    } else if is_late {
        (Verdict::Tle, format!("used more than {} of CPU time", Time(limits.time)))
    } else if let Some(index) = crashed {
        let (verdict, cause) = crash(&processes[index], language)?;
        (verdict, if processes.len() > 1 { format!("process {index}: {cause}") } else { cause })
    } else if stopped(StopReason::Wall) && is_interactive {
        (Verdict::Tle, "wall time ran out while both sides were waiting: flush your output after each line".into())
    } else if stopped(StopReason::Wall) {
        (Verdict::Tle, "wall time ran out while it was sleeping or waiting".into())
    } else {
        return Ok(None);
    };
    Ok(Some(TestResult::new(verdict, message)))
}

fn crash(process: &Outcome, language: &Language) -> Result<(Verdict, String)> {
    let stderr = text::from_bytes(&process.stderr);
    if let Some(line) = stderr.lines().find(|line| language.out_of_memory.iter().any(|sign| line.contains(sign))) {
        return Ok((Verdict::Mle, format!("ran out of memory: {}", text::first_line(line))));
    }
    Ok(match language.crash_in(&process.stderr)? {
        Some(cause) => (Verdict::Re, format!("{}: {}", process.status, text::first_line(&cause))),
        None => (Verdict::Re, process.status.to_string()),
    })
}

/// The exit code of a jury program that ended of its own will. An error reads on from its name.
pub fn jury_exit(outcome: &Outcome, language: &Language, limits: Limits) -> Result<i32> {
    // A verdict may quote the output, and that may look like anything.
    let is_verdict = outcome.stderr.starts_with(b"wrong ");
    match (outcome.stop, outcome.status) {
        (Some(StopReason::Cpu), _) => bail!("used more than {} of CPU time", Time(limits.time)),
        (Some(StopReason::Wall | StopReason::NotNeeded), _) => bail!("hung"),
        (Some(StopReason::Memory), _) => bail!("used more than {} of memory", limits.memory),
        (Some(StopReason::Output | StopReason::Disk), _) => bail!("wrote more than {}", limits.output),
        (Some(StopReason::Processes), _) => bail!("started too many processes"),
        (None, signal @ ExitStatus::Signal(_)) => bail!("crashed: {signal}"),
        // An uncaught exception exits with a code that testlib uses for a wrong answer.
        (None, ExitStatus::Exit(code @ (1 | 2))) if !is_verdict => match language.crash_in(&outcome.stderr)? {
            Some(cause) => bail!("crashed ({})", text::first_line(&cause)),
            None => Ok(code),
        },
        (None, ExitStatus::Exit(code)) => Ok(code),
    }
}

/// Demands that a jury program exited with 0. An error reads on from its name.
pub fn jury_success(outcome: &Outcome, language: &Language, limits: Limits) -> Result<()> {
    let exit = jury_exit(outcome, language, limits).and_then(|code| {
        ensure!(code == 0, "exited with code {code}");
        Ok(())
    });
    exit.or_else(|error| bail!("{error}{}", stderr_tail(&outcome.stderr)))
}

/// The end of a program's standard error, to go after a sentence.
pub fn stderr_tail(stderr: &[u8]) -> String {
    let stderr = text::from_bytes(stderr);
    let lines: Vec<String> = stderr.lines().filter(|line| !line.trim().is_empty()).map(text::first_line).collect();
    match &lines[lines.len().saturating_sub(4)..] {
        [] => String::new(),
        [line] => format!(": {line}"),
        lines => format!(":\n{}", lines.join("\n")),
    }
}

/// The result of an interaction, from the jury's decision and the solution's fault.
pub fn after_interaction(
    dialect: Dialect,
    jury: &Outcome,
    decision: Result<TestResult>,
    processes: &[Outcome],
    fault: Option<TestResult>,
) -> Result<TestResult> {
    let Some(fault) = fault else { return decision };
    let left_jury_waiting = processes.iter().any(|process| process.left_jury_waiting && !process.exited_with(0));
    // The judge stopped the solution mid-conversation. Only CMS holds a jury to surviving that.
    let was_cut_off = left_jury_waiting && fault.verdict != Verdict::Re && jury.stop.is_none();
    match decision {
        // The jury rejected what was said; whatever the solution did next follows from that.
        Ok(decision) if decision.verdict.is_failure() && !left_jury_waiting => Ok(decision),
        Ok(_) => Ok(fault),
        Err(_) if was_cut_off && dialect != Dialect::Cms => Ok(fault),
        Err(error) => Err(error),
    }
}
