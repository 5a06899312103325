//! Checks inputs with a problem's validator programs and its `input.format`.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use judge_base::units::Bytes;
use judge_base::{paths, text};
use judge_engine::build::{self, Executable};
use judge_engine::host::Host;
use judge_engine::task::{TestFile, blame, place_files};
use judge_format::{InputFormat, Strictness};
use judge_model::{Phase, Problem, Test, Validation, Validator};
use judge_problems::format_file;
use judge_sandbox::{ExitStatus, Role, StopReason};
use judge_storage::{encoding, files};

use super::reasons::DropReason;

/// A validator that passes its limits on a smaller input is broken.
const LARGE: Bytes = Bytes::from_mib(1);

pub struct Validators<'a> {
    host: &'a Host,
    problem: &'a Problem,
    built: Vec<(&'a Validator, Executable)>,
    /// Only if a person wrote or confirmed it.
    pub format: Option<InputFormat>,
    /// The programs that the format names. Those of an inferred format see only new inputs, and no tests.
    rule_programs: Vec<(Validator, Executable)>,
}

/// One of a problem's tests, which a validator rejects.
#[derive(Debug, thiserror::Error)]
#[error("test {test} is invalid{}: {why}", .subtask.as_ref().map(|name| format!(" for subtask {name}")).unwrap_or_default())]
pub struct InvalidTest {
    test: String,
    subtask: Option<String>,
    why: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{name}: the validator {error}")]
struct ValidatorPastLimit {
    name: String,
    error: anyhow::Error,
}

/// What one validator, or the format, says of a test.
struct ValidatorReply {
    test: String,
    subtask: Option<String>,
    rejection: Option<String>,
}

impl<'a> Validators<'a> {
    pub fn build(host: &'a Host, problem: &'a Problem) -> Result<Self> {
        let build = |validator: &Validator| build::jury(host, problem, &validator.program);
        let built = host.map(host.config.compile_limits.memory, &problem.declared.validators, build)?;
        let (format, mut rule_programs) =
            (problem.making.input_format.as_deref().map(format_file::read).transpose()?, Vec::new());
        if let Some(format) = &format {
            for program in format_file::rule_programs(problem, format) {
                let built = build(&program).with_context(|| format!("{} has a rule `checked by`", format.file))?;
                rule_programs.push((program, built));
            }
        }
        let (built, format) =
            (problem.declared.validators.iter().zip(built).collect(), format.filter(|own| !own.is_inferred));
        Ok(Self { host, problem, built, format, rule_programs })
    }

    pub fn has_rule_programs(&self) -> bool {
        !self.rule_programs.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.built.is_empty() && self.format.is_none()
    }

    /// Why the format or a program rejects an input, by the rules of the whole problem.
    pub fn rejection(&self, test: &Test) -> Result<Option<String>> {
        let by_format =
            if self.format.is_some() { self.ask_format(test, None)? } else { self.ask_rule_programs(test)? };
        by_format.map_or_else(|| self.ask_programs(test, None), |why| Ok(Some(why)))
    }

    /// Why an input that the judge has made is of no use. A validator may not be meant for one as large.
    pub fn objection(&self, test: &Test) -> Result<Option<DropReason>> {
        match self.rejection(test) {
            Err(error) if files::size(&test.input) > LARGE.0 => {
                error.downcast().map(|ValidatorPastLimit { name, .. }| Some(DropReason::TooSlow(name)))
            }
            rejection => Ok(rejection?.map(|_| DropReason::Invalid)),
        }
    }

    pub fn ask_programs(&self, test: &Test, subtask: Option<&str>) -> Result<Option<String>> {
        self.ask_programs_with(test, self.built.iter().map(|(validator, _)| validator.arguments_for(subtask)))
    }

    /// The first rejection. `arguments` has an item for each validator.
    pub fn ask_programs_with<'w>(
        &self,
        test: &Test,
        arguments: impl Iterator<Item = &'w Vec<String>>,
    ) -> Result<Option<String>> {
        let asked = self.built.iter().zip(arguments);
        let mut rejections = asked.map(|((validator, built), arguments)| self.ask(validator, built, test, arguments));
        rejections.find_map(Result::transpose).transpose()
    }

    /// Checks each test against every subtask that holds it. `tests` are the problem's, perhaps with new files.
    pub fn invalid_tests(&self, tests: &[Test]) -> Result<Vec<InvalidTest>> {
        let replies = self.ask_all(tests, |case| case.tests.clone())?.into_iter();
        Ok(replies
            .filter_map(|own| Some(InvalidTest { why: own.rejection?, test: own.test, subtask: own.subtask }))
            .collect())
    }

    /// Each pair of a test and a subtask that the test is valid for, but that does not list it.
    pub fn unlisted_tests(&self) -> Result<Vec<(String, String)>> {
        let outside = |case: &Validation| case.probed_group.map(|group| self.tests_outside(group)).unwrap_or_default();
        let valid = self.ask_all(&self.problem.tests, outside)?.into_iter().filter(|reply| reply.rejection.is_none());
        // A program and the format may both find the same pair.
        let mut seen = HashSet::new();
        Ok(valid
            .filter_map(|reply| Some((reply.test, reply.subtask?)))
            .filter(|pair| seen.insert(pair.clone()))
            .collect())
    }

    /// Asks every validator, and the format, about the tests that `choose` picks for each of its cases.
    fn ask_all(&self, tests: &[Test], choose: impl Fn(&Validation) -> Vec<usize>) -> Result<Vec<ValidatorReply>> {
        let format_cases = self.format_cases();
        let programs = self.built.iter().map(|program| (Some(program), &program.0.cases));
        let mut questions = Vec::new();
        for (program, cases) in programs.chain([(None, &format_cases)]) {
            for case in cases {
                questions.extend(choose(case).into_iter().map(|test| (program, case, &tests[test])));
            }
        }
        let _phase = self.host.begin(Phase::Validating, Some(questions.len()));
        self.host.map(self.problem.task.jury_limits.memory, &questions, |(program, case, test)| {
            let rejection = match program {
                Some((validator, built)) => self.ask(validator, built, test, &case.arguments)?,
                None => self.ask_format(test, case.subtask.as_deref())?,
            };
            Ok(ValidatorReply { test: test.name.clone(), subtask: case.subtask.clone(), rejection })
        })
    }

    /// The format checks every test by the problem's rules, and the tests of each subtask by that subtask's.
    fn format_cases(&self) -> Vec<Validation> {
        let (Some(format), Problem { scoring, tests, .. }) = (&self.format, self.problem) else { return Vec::new() };
        let mut cases = vec![Validation::new(0..tests.len(), Vec::new(), None)];
        for (index, group) in scoring.subtasks().filter(|(_, group)| format.subtasks.contains(&group.name)) {
            let case = Validation::new(scoring.tests_of(index), Vec::new(), Some(group.name.clone()));
            cases.push(Validation { probed_group: Some(index), ..case });
        }
        cases
    }

    pub fn ask_format(&self, test: &Test, subtask: Option<&str>) -> Result<Option<String>> {
        let Some(format) = &self.format else { return Ok(None) };
        let strictness = if test.is_sample { Strictness::Lines } else { Strictness::Spaces };
        match format.constraints(subtask)?.rejection(encoding::decoded(files::open(&test.input)?), strictness)? {
            None => self.ask_rule_programs(test),
            why => Ok(why),
        }
    }

    fn ask_rule_programs(&self, test: &Test) -> Result<Option<String>> {
        for (validator, built) in &self.rule_programs {
            if let Some(why) = self.ask(validator, built, test, &[])? {
                return Ok(Some(format!("{}: {why}", paths::shown(validator.program.path()))));
            }
        }
        Ok(None)
    }

    /// The tests that are not samples, and are neither in a subtask nor in one that it requires.
    fn tests_outside(&self, group: usize) -> Vec<usize> {
        let Problem { scoring, tests, .. } = self.problem;
        let mut is_covered: Vec<bool> = tests.iter().map(|test| test.is_sample).collect();
        for covering in scoring.dependencies_of(group).into_iter().chain([group]) {
            scoring.tests_of(covering).into_iter().for_each(|test| is_covered[test] = true);
        }
        (0..tests.len()).filter(|&test| !is_covered[test]).collect()
    }

    fn ask(
        &self,
        validator: &Validator,
        built: &Executable,
        test: &Test,
        arguments: &[String],
    ) -> Result<Option<String>> {
        let (task, mut runner) = (&self.problem.task, self.host.runner()?);
        let mut input = TestFile::open(&test.input, &runner.scratch(0)?.join("input"), task)?;
        let mut launch = built.launch(Role::Jury, &runner.scratch(1)?, task.jury_limits);
        place_files(&mut launch, task, built, test)?;
        if validator.takes_path {
            launch.command.push(input.path.clone().into());
            launch.readable.push(input.path.clone().into());
        }
        launch.command.extend(arguments.iter().map(Into::into));
        let stdin = input.as_stdin(&mut launch)?;
        let (stdout, finished) =
            self.host.beside_others(|| runner.run(launch.into(), Some(stdin), |output| files::head(output, 1024)))?;

        let outcome = &finished.outcomes[0];
        // Validators commonly reject with a failed assertion, so a crash is a rejection too.
        if matches!(outcome.stop, Some(StopReason::Cpu | StopReason::Wall | StopReason::Memory))
            && let Err(error) = blame::jury_exit(outcome, built.language(), task.jury_limits)
        {
            bail!(ValidatorPastLimit { name: paths::shown(validator.program.path()), error });
        }
        if outcome.status == ExitStatus::Exit(validator.success) {
            return Ok(None);
        }
        let said = text::from_bytes(&[&outcome.stderr[..], &stdout].concat());
        let why = text::first_line(&built.language().crash_in(&outcome.stderr)?.unwrap_or(said));
        Ok(Some(if why.is_empty() { outcome.status.to_string() } else { why }))
    }
}
