//! A batch task: the solution reads the input and writes an output, which is then compared or checked.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::paths::{self, At};
use judge_model::{Batch, Comparison, OutputCheck, Spacing, TestResult, Verdict};
use judge_sandbox::{Outcome, StopReason, fs};
use judge_storage::files;

use super::hints::FailedRun;
use super::solution::{SolutionSetup, measured, place};
use super::test_run::{Purpose, SlightDifference, TestRun};
use super::{TestFile, habits};
use crate::build::Executable;
use crate::check::{Difference, compare};
use crate::hint::Hint;

/// Where an output goes as it is written.
enum Destination<'a> {
    Compared(&'a mut File, Comparison),
    Saved(File),
}

impl<'a> Destination<'a> {
    /// Without rules to compare by, the output is saved.
    fn new(answer: &'a mut TestFile, rules: Option<Comparison>, saved: &Path) -> Result<Self> {
        Ok(match rules {
            Some(rules) => Self::Compared(answer.reader()?, rules),
            None => Self::Saved(files::create(saved)?),
        })
    }

    /// Compares or saves an output. Its first bytes are also copied to `start`, for the hints.
    fn take(&mut self, output: &mut dyn Read, start: &mut Vec<u8>) -> io::Result<Option<Difference>> {
        *start = files::head(&mut *output, habits::LONGEST_OUTPUT + 1)?;
        let output = &mut start.as_slice().chain(output);
        match self {
            Self::Compared(answer, rules) => compare(answer, output, *rules),
            Self::Saved(file) => files::copy_stream(output, file).map(|()| None),
        }
    }
}

impl TestRun<'_> {
    pub(super) fn run_batch(&mut self, solution: SolutionSetup<'_>, batch: &Batch) -> Result<TestResult> {
        let mut launch = self.solution_launch(solution, 0)?;
        let stdin = match &batch.input_file {
            Some(name) => {
                place(&mut launch, name.as_ref(), &self.input.path)?;
                None
            }
            None => Some(self.input.as_stdin(&mut launch)?),
        };
        let folder = PathBuf::from(&launch.folder);
        let [input_alias, output_alias] =
            self.task().stream_names.map_or([None, None], |names| names.map(|name| Some(folder.join(name))));
        if let Some(link) = input_alias.filter(|_| batch.input_file.is_none()) {
            fs::symlink(fs::STANDARD_INPUT, &link).at(&link)?;
        }
        let named_output = batch.output_file.as_ref().map(|name| folder.join(name));
        let saved = self.saved_output();
        let rules = match (&batch.check, self.purpose) {
            (OutputCheck::Compare(usual), Purpose::Judge) => Some(self.test.options().comparison.unwrap_or(*usual)),
            _ => None,
        };

        // An output that is to be shown, or that a person may rule on, is saved first and compared afterwards.
        let is_open = self.prepared.problem.lacks_checker() || self.prepared.problem.grounds.model_checker.is_some();
        let streaming_rules = rules.filter(|_| !solution.options.keeps_evidence && !is_open);
        let mut destination = Destination::new(&mut self.answer, streaming_rules, &saved)?;
        let mut start = Vec::new();
        let consume = |output: &mut dyn Read| {
            if named_output.is_some() { Ok(None) } else { destination.take(output, &mut start) }
        };
        let (mut difference, mut finished) = self.runner.run(launch.into(), stdin, consume)?;
        let mut missing_file = None;
        if let Some(path) = &named_output.or(output_alias.filter(|path| files::size(path) > 0)) {
            if let Some(mut file) = files::open_written(path)? {
                if files::size(path) > solution.limits.output.0 {
                    finished.outcomes[0].stop = Some(StopReason::Output);
                } else {
                    let mut destination = Destination::new(&mut self.answer, streaming_rules, &saved)?;
                    difference = destination.take(&mut file, &mut start).at(path)?;
                }
            } else {
                let message = format!("did not write the file {}", paths::name(path));
                missing_file = Some(TestResult::new(Verdict::Wa, message));
            }
        }
        if let Some(rules) = rules.filter(|_| streaming_rules.is_none()) {
            difference = compare(self.answer.reader()?, files::open(&saved)?, rules).at(&saved)?;
        }

        let outcomes = &finished.outcomes;
        let mut result = match (self.fault(solution, outcomes, true)?.or(missing_file), difference, &batch.check) {
            (Some(fault), ..) => fault,
            (None, Some(difference), _) => {
                let is_slight = difference.is_only_in_length && outcomes[0].output.0 > 0;
                self.slight_difference = is_slight.then_some(SlightDifference::Length);
                self.wrong_answer(difference)
            }
            (None, None, OutputCheck::Checkers(checkers)) if self.purpose == Purpose::Judge => {
                self.ask_checkers(checkers, &saved)?
            }
            (None, None, _) => TestResult::new(Verdict::Ac, ""),
        };
        // With a wrong answer, a crashed thread counts after all.
        if result.verdict == Verdict::Wa {
            result = self.fault(solution, outcomes, false)?.unwrap_or(result);
        }
        if result.verdict.is_failure() {
            self.add_hints(solution.executable, &outcomes[0], &folder, &start, rules)?;
        }
        Ok(measured(result, outcomes))
    }

    fn add_hints(
        &mut self,
        solution: &Executable,
        outcome: &Outcome,
        folder: &Path,
        output: &[u8],
        rules: Option<Comparison>,
    ) -> Result<()> {
        let answer = files::head(self.answer.reader()?, habits::LONGEST_OUTPUT + 1).at(&self.answer.path)?;
        let input_size = files::size(&self.input.path);
        let mut failed_run = FailedRun::new(self.task(), solution, self.runner.sandbox, outcome, folder, input_size);
        failed_run.placed.extend(self.test.options().files.iter().map(|(name, _)| paths::name(name)));
        failed_run.right_output = habits::right_output(solution.source_text(), output, &answer, rules);
        failed_run.add_hints_to(&mut self.evidence);
        if failed_run.right_output.is_some_and(|output| output.prompt.is_none()) {
            self.slight_difference.get_or_insert(SlightDifference::Spacing);
        }
        if self.evidence.mismatch.is_some() && self.evidence.hints.is_empty() {
            let hint = rules.and_then(|rules| reordering(&answer, output, rules)).map(Hint::OnlyOrderDiffers);
            hint.iter().for_each(|hint| hint.add_to(&mut self.evidence));
        }
        Ok(())
    }
}

/// The unordered comparison that would accept a rejected output. Only short texts are here whole.
fn reordering(answer: &[u8], output: &[u8], rules: Comparison) -> Option<Spacing> {
    let is_whole = answer.len().max(output.len()) as u64 <= habits::LONGEST_OUTPUT;
    let accepts =
        |spacing: &Spacing| matches!(compare(answer, output, Comparison { spacing: *spacing, ..rules }), Ok(None));
    [Spacing::UnorderedLines, Spacing::UnorderedTokens].into_iter().filter(|_| is_whole).find(accepts)
}
