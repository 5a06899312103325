//! Runs a solution on a test in the way that its kind of task needs, once or as often as the jury asks.

use anyhow::{Result, ensure};
use judge_base::paths::At;
use judge_model::{TaskKind, TestResult, Usage, Verdict};
use judge_storage::files;

use super::TestFile;
use super::jury::NEXT_PASS;
use super::solution::{SITE_SPEED, SolutionSetup};
use super::test_run::{Purpose, TestRun};

impl TestRun<'_> {
    pub(super) fn judge(mut self, solution: SolutionSetup<'_>) -> Result<TestResult> {
        let mut result = self.all_passes(solution)?;
        if result.verdict == Verdict::Tle && solution.options.is_generated {
            let time = solution.limits.time;
            result.is_barely_slow = result.cpu().is_some_and(|cpu| (time..time.mul_f64(SITE_SPEED)).contains(&cpu));
        }
        result = self.unless_model_accepts(result);
        result = self.unless_doubted(result, solution.options.limits.is_some());
        if self.purpose == Purpose::Show && result.verdict.is_pass() {
            result = TestResult { usage: result.usage, ..self.no_answer() };
        }
        if result.verdict != Verdict::Ac || solution.options.keeps_evidence {
            result.evidence = Some(self.into_evidence(solution.options.keeps_evidence)?);
        }
        Ok(result)
    }

    fn all_passes(&mut self, solution: SolutionSetup<'_>) -> Result<TestResult> {
        let mut result = self.one_pass(solution)?;
        let mut pass = 1;
        while result.verdict.is_pass() && self.take_next_input(pass)? {
            pass += 1;
            let before = std::mem::replace(&mut result, self.one_pass(solution)?);
            // Limits hold for each pass, so the figures are those of the worst.
            result.usage = Usage::worst(before.usage.into_iter().chain(result.usage));
            if result.verdict.is_failure() {
                let colon = if result.message.is_empty() { "" } else { ": " };
                result.message = format!("pass {pass}{colon}{}", result.message);
            }
        }
        Ok(result)
    }

    fn one_pass(&mut self, solution: SolutionSetup<'_>) -> Result<TestResult> {
        match &self.task().kind {
            TaskKind::Batch(batch) => self.run_batch(solution, batch),
            TaskKind::Interactive(interactive) => self.run_interactive(solution, interactive),
            TaskKind::Communication(communication) => self.run_communication(solution, communication),
        }
    }

    /// If the jury has left the input for another pass, makes that the input.
    fn take_next_input(&mut self, passes_done: u32) -> Result<bool> {
        if !self.task().has_jury() {
            return Ok(false);
        }
        let request = self.feedback.join(NEXT_PASS);
        let Some(mut next) = files::open_written(&request)? else { return Ok(false) };
        let allowed = self.task().passes;
        ensure!(passes_done < allowed, "the jury asked for pass {}, but `passes` allows {allowed}", passes_done + 1);
        let path = self.spool.join(format!("pass-{passes_done}"));
        files::copy_stream(&mut next, &files::create(&path)?).at(&path)?;
        std::fs::remove_file(&request).at(&request)?;
        self.input = TestFile::as_saved(&path)?;
        Ok(true)
    }
}
