//! Input in, output out; then a comparison, or the checkers.

use std::fs::File;
use std::io::{
    Read, {self},
};
use std::path::Path;

use anyhow::{Context, Result};

use super::{JURY, SHOWN_BYTES, TestRun, measured, place};
use crate::check::dialect::JuryFiles;
use crate::check::{Difference, compare};
use crate::model::{Comparison, Dialect, TestResult, Verdict};
use crate::paths::At;
use crate::{files, paths, text};

/// Where an output goes as it is written.
enum Destination<'a> {
    Compared(&'a mut File, Comparison),
    Saved(File),
}

impl Destination<'_> {
    fn take(&mut self, output: &mut dyn Read) -> io::Result<Option<Difference>> {
        match self {
            Self::Compared(answer, rules) => compare(answer, output, *rules),
            Self::Saved(file) => files::copy_stream(output, file).map(|()| None),
        }
    }
}

impl TestRun<'_> {
    pub(super) fn run_batch(&mut self) -> Result<TestResult> {
        let mut launch = self.solution_launch(0)?;
        let stdin = match &self.task.input_file {
            Some(name) => {
                place(&mut launch, name.as_ref(), &self.input.path)?;
                None
            }
            None => Some(self.input.as_stdin(&mut launch)?),
        };
        let named_output = self.task.output_file.as_ref().map(|name| Path::new(&launch.folder).join(name));
        let saved = self.saved_output();
        let mut destination = if self.keep.is_none() && self.task.checkers.is_empty() {
            Destination::Compared(self.answer.reader()?, self.test.options().comparison.unwrap_or(self.task.comparison))
        } else {
            Destination::Saved(files::create(&saved)?)
        };

        let consume = |output: &mut dyn Read| if named_output.is_some() { Ok(None) } else { destination.take(output) };
        let (mut difference, mut finished) = self.runner.run(launch.into(), stdin, consume)?;
        let mut missing = None;
        if let Some(path) = &named_output {
            match files::open_written(path) {
                Some(_) if files::size(path) > self.contestant.limits.output.0 => {
                    finished.outcomes[0].stop = Some(crate::platform::StopReason::Output)
                }
                Some(mut file) => difference = destination.take(&mut file).at(path)?,
                None => {
                    missing =
                        Some(TestResult::new(Verdict::Wa, format!("did not write the file {}", paths::name(path))))
                }
            }
        }

        let result = match (self.fault(&finished.outcomes)?.or(missing), difference) {
            (Some(fault), _) => fault,
            (None, Some(Difference { message, mismatch })) => {
                self.evidence.mismatch = Some(mismatch);
                TestResult::new(Verdict::Wa, message)
            }
            (None, None) if self.keep.is_some() => TestResult::new(Verdict::Ac, ""),
            (None, None) => self.ask_checkers(&saved)?,
        };
        Ok(measured(result, &finished.outcomes))
    }

    /// The least generous checker decides.
    pub(super) fn ask_checkers(&mut self, output: &Path) -> Result<TestResult> {
        let mut least = TestResult::new(Verdict::Ac, "");
        for (index, checker) in self.task.checkers.iter().enumerate() {
            if index > 0 {
                self.feedback = self.runner.scratch(JURY)?;
            }
            let program = self.contestant.prepared.built(&checker.program)?;
            let mut launch = self.jury_launch(program);
            let jury_files =
                JuryFiles { input: &self.input.path, answer: &self.answer.path, output, feedback: &self.feedback };
            launch.command.extend(checker.dialect.arguments(&jury_files));
            launch.command.extend(self.test.options().checker_arguments.iter().map(Into::into));
            let stdin = (checker.dialect == Dialect::Kattis).then(|| files::open(output)).transpose()?;

            let (stdout, finished) =
                self.runner.run(launch.into(), stdin, |stdout| files::head(stdout, SHOWN_BYTES))?;
            let decision = self.read_decision("checker", program, checker.dialect, &finished.outcomes[0], &stdout)?;
            if decision.score < least.score || index == 0 {
                least = decision;
            }
            if least.verdict != Verdict::Ac {
                self.evidence.output = text::from_bytes(
                    &files::head(files::open(output)?, SHOWN_BYTES).context("cannot read the output")?,
                );
            }
        }
        Ok(least)
    }
}
