//! What every kind of task needs to run one test: its open files, its folders and its evidence.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;
use judge_base::units::Bytes;
use judge_base::{caps, paths, text};
use judge_model::{Evidence, Task, Test, TestResult, Verdict};
use judge_sandbox::{Launch, Outcome, Runner};
use judge_storage::files;

use super::solution::{SolutionSetup, place_files};
use super::{PreparedProblem, TestFile, blame};
use crate::check::Difference;

/// How much of an input or an output is kept as evidence.
pub const SHOWN_BYTES: u64 = 2048;
/// An input with more lines is not shown whole.
const SHOWN_LINES: usize = 30;

/// A runner's scratch folders: the judge's own, the jury's, then one for each solution process.
pub const SPOOL: usize = 0;
pub const JURY: usize = 1;
pub const SOLUTIONS: usize = 2;

/// What becomes of a solution's output.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Judge,
    WriteAnswer,
    /// The test has no answer, so the output can only be shown.
    Show,
}

/// A way in which a wrong output is close to the answer, which a damaged sample could explain.
#[derive(Clone, Copy, PartialEq)]
pub enum SlightDifference {
    /// One is the start of the other.
    Length,
    /// They have the same tokens.
    Spacing,
}

/// A test whose files are open, and what has been found out while judging it.
pub struct TestRun<'a> {
    pub runner: &'a mut Runner,
    pub prepared: &'a PreparedProblem,
    pub test: &'a Test,
    pub input: TestFile,
    pub answer: TestFile,
    pub purpose: Purpose,
    /// A folder for the judge's own files, such as a saved output.
    pub spool: PathBuf,
    /// The jury's working folder.
    pub feedback: PathBuf,
    pub evidence: Evidence,
    pub slight_difference: Option<SlightDifference>,
}

impl<'a> TestRun<'a> {
    pub fn new(
        runner: &'a mut Runner,
        prepared: &'a PreparedProblem,
        test: &'a Test,
        writes_answer: bool,
    ) -> Result<Self> {
        let task = &prepared.problem.task;
        let spool = runner.scratch(SPOOL)?;
        // Without a jury the folder is never used, and need not be made.
        let feedback = if task.has_jury() { runner.scratch(JURY)? } else { spool.clone() };
        let input = TestFile::open(&test.input, &spool.join("input"), task)?;
        let has_answer = !writes_answer && test.answer.symlink_metadata().is_ok();
        let answer =
            if has_answer { TestFile::open_answer(task, test, &spool.join("answer"))? } else { TestFile::empty()? };
        let purpose = match (writes_answer, has_answer || !task.needs_answers()) {
            (true, _) => Purpose::WriteAnswer,
            (false, true) => Purpose::Judge,
            (false, false) => Purpose::Show,
        };
        let evidence = Evidence::default();
        Ok(Self { runner, prepared, test, input, answer, purpose, spool, feedback, evidence, slight_difference: None })
    }

    pub fn task(&self) -> &'a Task {
        &self.prepared.problem.task
    }

    /// The result for an output that differs from the answer. The difference becomes evidence.
    pub fn wrong_answer(&mut self, difference: Difference) -> TestResult {
        difference.hint.iter().for_each(|hint| hint.add_to(&mut self.evidence));
        self.evidence.mismatch = Some(difference.mismatch);
        TestResult { is_near_miss: difference.is_near_miss, ..TestResult::new(Verdict::Wa, difference.message) }
    }

    /// The result for a test that has no expected output.
    pub fn no_answer(&mut self) -> TestResult {
        let problem = &self.prepared.problem;
        let mut lack = "the package lacks it".into();
        if problem.storage.tests_folder.is_some() {
            lack = format!("{} is missing", paths::shown(&self.test.answer));
            self.evidence.terminal_hint = Some(match problem.making.reference {
                Some(_) => "Write the answer, or run `judge regen`.".into(),
                None => "Write the answer, use `judge add`, or run `judge regen --with SOLUTION`.".into(),
            });
        }
        TestResult { lacks_answer: true, ..TestResult::new(Verdict::Je, format!("no expected output: {lack}")) }
    }

    /// The evidence so far, with the input, and with the output and the answer where those are wanted.
    pub fn into_evidence(mut self, keeps_evidence: bool) -> Result<Box<Evidence>> {
        let most = if keeps_evidence { caps::SHOWN_SIZE.0 } else { SHOWN_BYTES };
        self.evidence.input = text::from_bytes(&files::head(self.input.reader()?, most)?);
        let is_large = files::size(&self.input.path) > most
            || (!keeps_evidence && self.evidence.input.lines().count() > SHOWN_LINES);
        self.evidence.input_file = is_large.then(|| paths::shown(&self.test.input));
        let marked = |file: &mut File| {
            let mark =
                if file.metadata()?.len() > most { format!("\n[cut at {}]", Bytes(most)) } else { String::new() };
            anyhow::Ok(text::from_bytes(&files::head(file, most)?) + &mark)
        };
        if (keeps_evidence || self.purpose == Purpose::Show)
            && let Some(mut output) = files::open_written(&self.saved_output())?
        {
            self.evidence.output = marked(&mut output)?;
        }
        if keeps_evidence {
            self.evidence.answer = marked(self.answer.reader()?)?;
        }
        Ok(Box::new(self.evidence))
    }

    /// Where an output is saved, if it is not compared while it is written.
    pub fn saved_output(&self) -> PathBuf {
        if self.purpose == Purpose::WriteAnswer { self.test.answer.clone() } else { self.spool.join("output") }
    }

    /// A run of one of the solution's processes, in a fresh folder that holds the test's own files.
    pub fn solution_launch(&mut self, solution: SolutionSetup<'_>, process: usize) -> Result<Launch> {
        let scratch = self.runner.scratch(SOLUTIONS + process)?;
        let mut launch = solution.launch(self.task(), &scratch);
        launch.command.extend(self.test.options().solution_arguments.iter().map(Into::into));
        place_files(&mut launch, self.task(), solution.executable, self.test)?;
        Ok(launch)
    }

    /// The result if the solution crashed or exceeded a limit. Its standard error becomes evidence.
    pub fn fault(
        &mut self,
        solution: SolutionSetup<'_>,
        processes: &[Outcome],
        is_answer_right: bool,
    ) -> Result<Option<TestResult>> {
        self.evidence.stderr =
            processes.iter().map(|process| solution.executable.clean_stderr(&process.stderr)).collect();
        let may_run_away =
            self.task().detects_runaway_output && self.purpose == Purpose::Judge && !self.task().has_jury();
        let conditions = blame::RunConditions {
            limits: solution.limits,
            language: solution.executable.language(),
            is_interactive: self.task().kind.is_interactive(),
            expected_size: may_run_away.then(|| files::size(&self.answer.path)),
            // An output that is not judged does not count as right.
            is_answer_right: is_answer_right && self.purpose == Purpose::Judge,
        };
        let fault = blame::solution_fault(processes, &conditions)?;
        self.evidence.crashed_at = solution.executable.crash_place(fault.as_ref(), &self.evidence.stderr);
        Ok(fault)
    }
}
