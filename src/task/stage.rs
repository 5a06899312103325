//! A problem with its jury built.

use std::io::{Seek, Write};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::blame;
use crate::build::{self, Executable};
use crate::host::Host;
use crate::model::{Grade, Problem, Program, Verdict};
use crate::process::Role;
use crate::{files, text};

/// What grading programs call the verdicts.
const GRADER_WORDS: [(&str, Verdict); 7] = [
    ("AC", Verdict::Ac),
    ("WA", Verdict::Wa),
    ("TLE", Verdict::Tle),
    ("RTE", Verdict::Re),
    ("RTE", Verdict::Mle),
    ("RTE", Verdict::Ole),
    ("JE", Verdict::Je),
];

#[derive(Clone)]
pub struct Stage {
    pub problem: Arc<Problem>,
    jury: Arc<Vec<(Program, Executable)>>,
}

impl Stage {
    pub fn new(host: &Host, problem: Problem) -> Result<Self> {
        let judges =
            problem.task.checkers.iter().chain(problem.task.interactor.iter().map(|interactor| &interactor.jury));
        let mut programs: Vec<&Program> = judges.map(|jury| &jury.program).chain(problem.scoring.programs()).collect();
        programs.dedup();
        let build = |&program: &&Program| Ok((program.clone(), build::jury(host, &problem, program)?));
        let jury = host.map(host.config.compile_limits.memory, &programs, build)?;
        Ok(Self { problem: Arc::new(problem), jury: Arc::new(jury) })
    }

    pub(super) fn built(&self, program: &Program) -> Result<&Executable> {
        let found = self.jury.iter().find(|(built, _)| built == program);
        found.map(|(_, executable)| executable).context("a jury program was not built")
    }

    /// Has a grading program fold the grades of a group's members.
    pub fn grade(
        &self,
        host: &Host,
        program: &Program,
        arguments: &[String],
        members: &[Grade],
    ) -> Result<(Verdict, f64)> {
        let mut input = tempfile::tempfile_in(&host.cache.work)?;
        for member in members {
            let word =
                GRADER_WORDS.iter().find(|(_, verdict)| *verdict == member.verdict).map_or("JE", |(word, _)| word);
            writeln!(input, "{word} {}", member.score)?;
        }
        input.rewind()?;

        let (grader, limits, mut runner) = (self.built(program)?, self.problem.task.jury_limits, host.runner()?);
        let mut launch = grader.launch(Role::Jury, &runner.scratch(0)?, limits);
        launch.command.extend(arguments.iter().map(Into::into));
        let input = crate::process::sealed_copy(&mut input, host.protection)?;
        let (stdout, finished) = runner.run(launch.into(), Some(input), |output| files::head(output, 1024))?;
        blame::jury_success(&finished.outcomes[0], grader.language(), limits)
            .map_err(|error| anyhow!("the grader {error}"))?;

        let stdout = text::lossy(&stdout);
        let understood = match stdout.split_whitespace().collect::<Vec<_>>()[..] {
            [word, score] => GRADER_WORDS.iter().find(|(known, _)| *known == word).zip(score.parse::<f64>().ok()),
            _ => None,
        };
        match understood {
            Some((&(_, verdict), score)) if score.is_finite() && verdict != Verdict::Je => Ok((verdict, score)),
            _ => bail!("the grader answered \"{}\", not a verdict and a score", text::first_line(&stdout)),
        }
    }
}
