//! Runs a lone witness's checked build, such as one with sanitizers, where no other witness confirms its answer.
//!
//! An overflow or a bad index shows that the answer is wrong, or that the input is one that the statement forbids.

use std::sync::Arc;

use anyhow::{Result, ensure};
use judge_engine::Engine;
use judge_engine::build::Executable;
use judge_engine::explain::{checked_build, checked_options};
use judge_engine::task::{ExecutionOptions, PreparedProblem};
use judge_model::{Program, Test, Verdict};

use crate::checks::known::answered_samples;
use crate::checks::reasons::DropReason;
use crate::evidence::exhibit::Exhibit;
use crate::evidence::panel::Panel;

pub struct CheckedWitness<'a> {
    pub engine: &'a Engine,
    pub prepared: &'a PreparedProblem,
    pub name: String,
    pub built: Arc<Executable>,
}

impl<'a> CheckedWitness<'a> {
    pub fn of(panel: &Panel<'a>, witness: &Exhibit) -> Result<Self> {
        Self::build(panel.engine, panel.prepared, witness.name.clone(), &witness.program)
    }

    /// Fails if the build does, or if it trips on a sample.
    pub fn build(engine: &'a Engine, prepared: &'a PreparedProblem, name: String, program: &Program) -> Result<Self> {
        let checked = Self { engine, prepared, name, built: checked_build(&engine.host, &prepared.problem, program)? };
        for test in answered_samples(&prepared.problem) {
            ensure!(checked.objection(test)?.is_none(), "it fails on test {}", test.name);
        }
        Ok(checked)
    }

    /// For a test without an answer. Its output becomes that.
    pub fn crashes(&self, test: &Test) -> Result<bool> {
        let limits = self.built.language().limits_for(&self.prepared.problem);
        let options = ExecutionOptions { writes_answer: true, ..checked_options(limits) };
        Ok(self.engine.judge_one(self.prepared, &self.built, test, options)?.verdict == Verdict::Re)
    }

    /// The test must have its answer.
    pub fn objection(&self, test: &Test) -> Result<Option<DropReason>> {
        let problem = &*self.prepared.problem;
        let options = checked_options(self.built.language().limits_for(problem));
        let has_tripped = match self.engine.judge_one(self.prepared, &self.built, test, options)?.verdict {
            Verdict::Wa => !problem.lacks_checker(),
            verdict => verdict == Verdict::Re,
        };
        Ok(has_tripped.then(|| DropReason::FailedDebugBuild(self.name.clone())))
    }
}
