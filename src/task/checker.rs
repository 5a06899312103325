//! Asking checkers about an output.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Dialect, JURY, SHOWN_BYTES, TestResult, TestRun, Verdict};
use crate::model::Jury;
use crate::{files, text};

impl TestRun<'_> {
    /// The checker that gives the lowest score decides.
    pub(super) fn ask_checkers(&mut self, checkers: &[Jury], output: &Path) -> Result<TestResult> {
        let mut lowest = TestResult::new(Verdict::Ac, "");
        for (index, checker) in checkers.iter().enumerate() {
            if index > 0 {
                self.feedback = self.runner.scratch(JURY)?;
            }
            let mut launch = self.jury_launch(checker)?;
            launch.command.extend(self.jury_arguments(checker, output));
            launch.command.extend(self.test.options().checker_arguments.iter().map(Into::into));
            let stdin = (checker.dialect == Dialect::Kattis).then(|| files::open(output)).transpose()?;

            let (stdout, finished) =
                self.runner.run(launch.into(), stdin, |stdout| files::head(stdout, SHOWN_BYTES))?;
            let decision = self.read_decision("checker", checker, &finished.outcomes[0], &stdout)?;
            if decision.score < lowest.score || index == 0 {
                lowest = decision;
            }
            if lowest.verdict != Verdict::Ac {
                self.evidence.output = text::from_bytes(
                    &files::head(files::open(output)?, SHOWN_BYTES).context("cannot read the output")?,
                );
            }
        }
        Ok(lowest)
    }
}
