//! What the user gives in place of a problem's own settings.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Result, bail};
use judge_base::units::Bytes;
use judge_engine::host::Host;
use judge_model::{
    Comparison, Dialect, Jury, Lack, OutputCheck, Problem, Program, Scale, Spacing, TaskKind, Tolerance,
};
use judge_storage::files;
use serde::{Deserialize, Serialize};

use crate::warnings::ProblemWarning;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub check: Option<CheckOverride>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum CheckOverride {
    /// What is not given stays as the problem has it.
    Compare { spacing: Option<Spacing>, tolerance: Option<f64>, ignores_case: bool },
    /// The path of a checker in testlib's dialect.
    Checker(OsString),
}

impl Overrides {
    /// Takes from `others` whatever these do not give.
    pub fn or(self, others: Self) -> Self {
        use CheckOverride::Compare;
        let mut check = self.check.or(others.check.clone());
        if let Some(Compare { spacing, tolerance, ignores_case }) = &mut check
            && let Some(Compare { spacing: other_spacing, tolerance: other_tolerance, ignores_case: other_case }) =
                others.check
        {
            *spacing = spacing.or(other_spacing);
            *tolerance = tolerance.or(other_tolerance);
            *ignores_case |= other_case;
        }
        Self { time: self.time.or(others.time), memory: self.memory.or(others.memory), check }
    }

    pub fn apply(&self, host: &Host, problem: &mut Problem) -> Result<()> {
        problem.limits.time = self.time.unwrap_or(problem.limits.time);
        problem.limits.memory = self.memory.unwrap_or(problem.limits.memory);
        problem.time_rule.take_if(|_| self.time.is_some());
        for own in problem.language_limits.values_mut() {
            own.time.take_if(|_| self.time.is_some());
            own.memory.take_if(|_| self.memory.is_some());
        }
        problem.doubts.lacks.retain(|lack| match lack {
            Lack::TimeLimit => self.time.is_none(),
            Lack::Checker | Lack::ScoringChecker | Lack::Tolerance => self.check.is_none(),
            _ => true,
        });
        problem.states_spacing |= matches!(self.check, Some(CheckOverride::Compare { spacing: Some(_), .. }));
        self.check.as_ref().map_or(Ok(()), |check| check.apply(host, problem))
    }
}

impl CheckOverride {
    fn apply(&self, host: &Host, Problem { name, task, tests, .. }: &mut Problem) -> Result<()> {
        let (TaskKind::Batch(batch), ..=1) = (&mut task.kind, task.passes) else {
            bail!("{name}: its jury talks with the solution, so no flag can say how to check an output");
        };
        match self {
            Self::Checker(source) => {
                let program = Program { paths: vec![source.into()], ..Program::default() };
                files::check_exist(&program.paths)?;
                // The scale that the problem has for its own checker holds for this one too.
                let scale = matches!(batch.check, OutputCheck::Compare(_)).then_some(Scale::Unstated);
                batch.check = OutputCheck::Checkers(vec![Jury { scale, ..Jury::new(program, Dialect::Testlib) }]);
                tests.iter_mut().filter_map(|test| test.options.as_mut()).for_each(|own| own.checker_arguments.clear());
            }
            &Self::Compare { spacing, tolerance, ignores_case } => {
                let changed = |own: Comparison| Comparison {
                    spacing: spacing.unwrap_or(own.spacing),
                    tolerance: tolerance.map(Tolerance::either).or(own.tolerance),
                    ignores_case: ignores_case || own.ignores_case,
                    ..own
                };
                batch.check = OutputCheck::Compare(changed(match batch.check {
                    OutputCheck::Compare(own) => own,
                    OutputCheck::Checkers(_) => {
                        host.warn(ProblemWarning::CheckerNotUsed { problem: name });
                        Comparison::default()
                    }
                }));
                let own_rules = tests.iter_mut().filter_map(|test| test.options.as_mut()?.comparison.as_mut());
                own_rules.for_each(|own| *own = changed(*own));
                task.cleans_text = spacing.map_or(task.cleans_text, |spacing| spacing != Spacing::Exact);
            }
        }
        Ok(())
    }
}
