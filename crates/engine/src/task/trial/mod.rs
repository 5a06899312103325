//! Runs a solution on the user's own input. Nothing is checked, and all that it writes is passed on as it comes.

mod streams;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow};
use judge_base::paths::{self, At};
use judge_base::{caps, text};
use judge_model::{Evidence, Problem, TestResult, Verdict};
use judge_sandbox::{Launch, fs};
use judge_storage::files;

use self::streams::{echo, feed};
use super::hints::FailedRun;
use super::solution::{SolutionSetup, measured, place};
use super::test_run::{SOLUTIONS, SPOOL};
use super::{ExecutionOptions, TestFile, blame};
use crate::build::Executable;
use crate::host::Host;

pub enum TrialInput {
    File(PathBuf),
    /// A pipe or a keyboard, which the program reads while it is still being written.
    Stream(Box<dyn Read + Send>),
}

pub struct TrialOutput<'a> {
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut (dyn Write + Send),
}

/// The result is `AC` if the solution ends well within its limits.
pub fn run(
    host: &Host,
    problem: &Problem,
    solution: &Executable,
    options: ExecutionOptions,
    input: TrialInput,
    TrialOutput { stdout, stderr }: TrialOutput<'_>,
) -> Result<TestResult> {
    let (task, language, mut runner) = (&problem.task, solution.language(), host.runner()?);
    let _measuring = host.machine.measuring.hold();
    let (spool, folder) = (runner.scratch(SPOOL)?, runner.scratch(SOLUTIONS)?);
    let setup = SolutionSetup::new(problem, solution, options);
    let (mut launch, limits) = (setup.launch(task, &folder), setup.limits);
    let input_name = if let TrialInput::File(path) = &input { Some(paths::name(path)) } else { None };
    let input_size = Arc::new(AtomicU64::new(0));
    let stdin = connect(problem, solution, input, &spool, &mut launch, &input_size)?;
    let (signs, kept) = (launch.crash_signs.clone(), launch.limits.log.0 as usize);

    let (errors, errors_end) = io::pipe()?;
    let (mut outcome, stderr_end) = std::thread::scope(|scope| {
        let echo = std::thread::Builder::new().spawn_scoped(scope, || echo(errors, stderr, solution, kept))?;
        let copy = |output: &mut dyn Read| io::copy(output, stdout);
        let (_, mut finished) = runner.run_with_stderr(launch.into(), stdin, Some(errors_end), copy)?;
        anyhow::Ok((finished.outcomes.remove(0), echo.join().map_err(|_| anyhow!("lost standard error"))??))
    })?;
    let evidence = Evidence { stderr: text::from_bytes(&stderr_end), ..Evidence::default() };
    outcome.has_crashed_thread = signs.iter().any(|sign| evidence.stderr.contains(sign));
    outcome.stderr = stderr_end;
    if let Some(name) = task.named_files()[1]
        && let Some(mut written) = files::open_written(&folder.join(name))?
    {
        io::copy(&mut written, stdout)?;
    }

    let conditions =
        blame::RunConditions { limits, language, is_interactive: false, expected_size: None, is_answer_right: false };
    let fault = blame::solution_fault(std::slice::from_ref(&outcome), &conditions)?;
    let mut failed_run =
        FailedRun::new(task, solution, host.sandbox, &outcome, &folder, input_size.load(Ordering::SeqCst));
    failed_run.placed.extend(input_name);
    failed_run.is_trial = true;
    let crashed_at = solution.crash_place(fault.as_ref(), &evidence.stderr);
    let mut evidence = Evidence { crashed_at, ..evidence };
    failed_run.add_hints_to(&mut evidence);
    let result = TestResult { evidence: Some(Box::new(evidence)), ..fault.unwrap_or(TestResult::new(Verdict::Ac, "")) };
    Ok(measured(result, &[outcome]))
}

/// The program's standard input, unless the problem names a file for it. `input_size` counts the bytes that go there.
fn connect(
    problem: &Problem,
    solution: &Executable,
    input: TrialInput,
    spool: &Path,
    launch: &mut Launch,
    input_size: &Arc<AtomicU64>,
) -> Result<Option<File>> {
    let (named, typed) = (problem.task.named_files()[0], spool.join("typed"));
    let path = match input {
        TrialInput::File(path) => path,
        TrialInput::Stream(stream) if named.is_some() => {
            files::save(stream, &typed, caps::ADDED_SIZE).map(|()| typed)?
        }
        TrialInput::Stream(stream) => {
            let ((reader, writer), input_size) = (fs::input_pipe()?, input_size.clone());
            // Nobody waits for this thread, which may be waiting for a key when the program ends.
            std::thread::Builder::new()
                .spawn(move || feed(stream, writer, &input_size))
                .context("cannot start a thread")?;
            return Ok(Some(reader));
        }
    };
    let mut file = TestFile::open(&path, &spool.join("input"), &problem.task)?;
    input_size.store(file.path.metadata().at(&path)?.len(), Ordering::SeqCst);
    match named {
        Some(name) => place(launch, name.as_ref(), &file.path).map(|()| None),
        None => {
            // For `freopen("input.txt", "r", stdin)` under `#ifdef LOCAL`.
            if solution.source_text().contains(&paths::name(&path)) {
                place(launch, paths::name(&path).as_ref(), &file.path)?;
            }
            file.as_stdin(launch).map(Some)
        }
    }
}
