//! Takes a failure back if the problem may have caused it.
//!
//! It becomes a judge error if the problem needs mending, such as a damaged sample. It becomes `UNSURE` if the evidence
//! for the test is too weak.

use std::path::PathBuf;

use judge_base::text;
use judge_model::{Dialect, Doubt, Jury, Lack, SampleDoubt, TestResult, Verdict};
use judge_storage::files;

use super::test_run::{SlightDifference, TestRun};
use crate::hint::Hint;

impl TestRun<'_> {
    /// A wrong answer passes if a model's checker accepts it, unless the user has ruled on that output. Otherwise it
    /// stays in as much doubt as without that checker, which may be wrong or may crash.
    pub(super) fn unless_model_accepts(&mut self, result: TestResult) -> TestResult {
        let grounds = &self.prepared.problem.grounds;
        let Some(program) = grounds.model_checker.as_ref().filter(|_| result.verdict == Verdict::Wa) else {
            return result;
        };
        if self.output_digest().is_none_or(|output| grounds.rulings.outputs.contains_key(&output)) {
            return result;
        }
        let objection = match self.ask_checkers(&[Jury::new(program.clone(), Dialect::Testlib)], &self.saved_output()) {
            Ok(decision) if decision.verdict == Verdict::Ac => {
                let accepted = TestResult::new(Verdict::Ac, "it differs, but a model-written checker accepts it");
                (self.evidence.mismatch, self.evidence.hints, self.evidence.terminal_hint) = (None, Vec::new(), None);
                return TestResult { usage: result.usage, is_model_checked: true, ..accepted };
            }
            Ok(decision) => decision.message,
            Err(error) => error.to_string(),
        };
        Hint::ModelCheckerObjects(text::first_line(&objection)).add_to(&mut self.evidence);
        result
    }

    /// The result, unless a right solution might fail in the same way.
    pub(super) fn unless_doubted(&mut self, result: TestResult, has_own_limits: bool) -> TestResult {
        let (doubts, verdict) = (&self.prepared.problem.doubts, result.verdict);
        if !Verdict::FAULTS.contains(&verdict) {
            return result;
        }
        let samples = Vec::from_iter(doubts.samples.iter().filter(|sample| self.may_explain(sample, verdict)));
        let applies = |lack: &Lack| lack.may_cause(verdict) && !(*lack == Lack::TimeLimit && has_own_limits);
        let lacks = Vec::from_iter(doubts.lacks.iter().copied().filter(applies));
        let of_output: Option<Vec<Doubt>> = lacks.iter().map(|lack| lack.doubt()).collect();
        if let Some(of_output) = of_output.filter(|_| samples.is_empty()) {
            return self.weigh(result, of_output);
        }
        let advice =
            Vec::from_iter(samples.iter().map(|(file, doubt)| doubt.advice(file)).chain(Lack::warning(&lacks)));
        let hint = Hint::Doubted {
            samples: samples.iter().map(|(_, doubt)| *doubt).collect(),
            has_lacks: !lacks.is_empty(),
            has_old_keys: doubts.has_old_keys,
            verdict,
            message: result.message,
        };
        hint.add_to(&mut self.evidence);
        TestResult { usage: result.usage, is_doubted: true, ..TestResult::new(Verdict::Je, advice.join(". Also, ")) }
    }

    /// Adds the doubts about the test to those about the output, unless the user has ruled on that output.
    fn weigh(&self, mut result: TestResult, mut doubts: Vec<Doubt>) -> TestResult {
        let grounds = &self.prepared.problem.grounds;
        let output = if doubts.is_empty() { None } else { self.output_digest() };
        match output.as_ref().and_then(|output| grounds.rulings.outputs.get(output)) {
            Some(Verdict::Ac) => {
                return TestResult {
                    usage: result.usage,
                    ..TestResult::new(Verdict::Ac, "this output was ruled right")
                };
            }
            // The input was kept as a test then, and deleting that test takes the ruling back.
            Some(_) if self.test.support.is_none() => {
                result.message += "; this output was ruled wrong";
                return result;
            }
            _ => doubts.dedup(),
        }
        if let Some(support) = &self.test.support {
            doubts.extend(grounds.doubts(support, &result));
        } else if result.verdict == Verdict::Wa && !grounds.rulings.doubted_answers.is_empty() {
            let input = files::short_digest(&self.test.input).unwrap_or_default();
            doubts.extend(grounds.rulings.doubted_answers.get(&input).into_iter().flatten().cloned());
        }
        result.set_doubts(doubts);
        if let Some(unsure) = &mut result.unsure {
            unsure.output = output;
        }
        result
    }

    /// `None` if the program wrote no output file.
    fn output_digest(&self) -> Option<String> {
        let [input, output] = [&self.test.input, &self.saved_output()].map(|file| files::short_digest(file).ok());
        Some(format!("{}-{}", input?, output?))
    }

    fn may_explain(&self, (file, doubt): &(PathBuf, SampleDoubt), verdict: Verdict) -> bool {
        let explains_output = match doubt {
            SampleDoubt::End => self.slight_difference == Some(SlightDifference::Length),
            SampleDoubt::Blanks => self.slight_difference.is_some(),
            _ => true,
        };
        *file == self.test.input || (*file == self.test.answer && verdict == Verdict::Wa && explains_output)
    }
}
