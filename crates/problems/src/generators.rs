//! Running generators and the reference to make a test's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use judge_base::paths::{self, At};
use judge_base::units::Bytes;
use judge_base::{caps, text};
use judge_engine::Engine;
use judge_engine::build::{self, Executable};
use judge_engine::host::Host;
use judge_engine::task::{ExecutionOptions, PreparedProblem, blame};
use judge_format::{Constraints, GenerationEnd, InputFormat};
use judge_model::{Generation, InputPart, InputPlan, Limits, Phase, Problem, Program, Recipe, Test, Verdict};
use judge_sandbox::Role;
use judge_sandbox::fs::Stamp;
use judge_storage::{encoding, files};
use serde::Serialize;
use thiserror::Error;

pub const GENERATOR_LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: Bytes::from_mib(4096), output: caps::GENERATED_SIZE };

/// Runs a generator and appends its output to `saved`. That is the file `how.file` if there is one.
pub fn generate(host: &Host, generator: &Executable, how: &Generation, saved: &File) -> Result<()> {
    let Generation { arguments, file, reads, .. } = how;
    let mut runner = host.runner()?;
    let scratch = runner.scratch(0)?;
    reads.iter().try_for_each(|(name, origin)| files::copy(origin, &scratch.join(name)))?;
    let mut launch = generator.launch(Role::Jury, &scratch, GENERATOR_LIMITS);
    launch.command.extend(arguments.iter().map(Into::into));

    let save = |output: &mut dyn Read| if file.is_some() { Ok(()) } else { files::copy_stream(output, saved) };
    let ((), finished) = host.beside_others(|| runner.run(launch.into(), None, save))?;
    let success = blame::jury_success(&finished.outcomes[0], generator.language(), GENERATOR_LIMITS);
    success.map_err(|error| anyhow!("the generator, given `{}`, {error}", arguments.join(" ")))?;
    let Some(name) = file else { return Ok(()) };
    // A generator that is to write `7` may call it `007`.
    let name = text::from_os(name);
    let is_it = |path: &PathBuf| paths::name(path).trim_start_matches('0') == name.trim_start_matches('0');
    let path = files::children(&scratch)?.into_iter().find(is_it);
    let written = path.map_or(Ok(None), |path| files::open_written(&path))?;
    let mut written = written.with_context(|| format!("the generator did not write {name}"))?;
    files::copy_stream(&mut written, saved).context("cannot save the input")
}

/// The error for a plan whose smallest input is too large.
#[derive(Debug, Error)]
#[error("even the smallest input is larger than {0}")]
pub struct NoRoom(Bytes);

/// Writes a plan's input. One that would be larger than `most` is scaled down, and the plan that was followed is returned.
pub fn write_input(format: &InputFormat, plan: &InputPlan, most: Bytes, to: &Path) -> Result<InputPlan> {
    let constraints = format.constraints(plan.subtask.as_deref())?;
    Ok(within_room(&constraints, plan, most, || files::create(to))?.0)
}

/// The same into any output, which is returned too.
pub fn within_room<W: Write>(
    constraints: &Constraints<'_>,
    plan: &InputPlan,
    most: Bytes,
    open: impl Fn() -> Result<W>,
) -> Result<(InputPlan, W)> {
    let mut plan = plan.clone();
    loop {
        match constraints.generate(&plan, most, &open)? {
            GenerationEnd::Done(output) => return Ok((plan, output)),
            GenerationEnd::TooLarge { cases, .. } if cases.min(plan.cases) > 0 => {
                plan.cases = cases.min(plan.cases) / 3
            }
            GenerationEnd::TooLarge { size, .. } if size.min(plan.size) > 0 => plan.size = size.min(plan.size) * 2 / 3,
            GenerationEnd::TooLarge { .. } => bail!(NoRoom(most)),
        }
    }
}

/// The built generators that a problem's recipes use, and its `input.format` if they use that.
pub struct Generators {
    built: BTreeMap<usize, Executable>,
    format: Option<InputFormat>,
}

impl Generators {
    pub fn build(host: &Host, problem: &Problem) -> Result<Self> {
        Self::for_recipes(host, problem, problem.making.recipes.iter())
    }

    pub(crate) fn for_recipes<'a>(
        host: &Host,
        problem: &Problem,
        recipes: impl Iterator<Item = &'a Recipe>,
    ) -> Result<Self> {
        let (making, mut used, mut has_plans) = (&problem.making, BTreeSet::new(), false);
        for part in recipes.flat_map(|recipe| &recipe.input) {
            match part {
                InputPart::Generated(how) => used.extend([how.generator]),
                InputPart::Planned(_) => has_plans = true,
                InputPart::File(_) => {}
            }
        }
        let _phase = host.begin(Phase::BuildingGenerators, Some(used.len()));
        let build = |&index: &usize| Ok((index, build::jury(host, problem, &making.generators[index].program)?));
        let built = host.map(host.config.compile_limits.memory, &Vec::from_iter(used), build)?.into_iter().collect();
        let format = making.input_format.as_deref().filter(|_| has_plans).map(crate::format_file::read).transpose()?;
        Ok(Self { built, format })
    }

    /// Makes a recipe's input at `to`, if it says how.
    pub fn make_input(&self, host: &Host, recipe: &Recipe, to: &Path) -> Result<()> {
        if !recipe.makes_input() {
            return Ok(());
        }
        let saved = files::create(to)?;
        recipe.input.iter().try_for_each(|part| match part {
            InputPart::File(path) => files::copy_stream(&mut files::open(path)?, &saved).at(to),
            InputPart::Generated(how) => generate(host, &self.built[&how.generator], how, &saved),
            InputPart::Planned(plan) => {
                let format = self.format.as_ref().context("there is no input.format")?;
                write_input(format, plan, caps::GENERATED_SIZE, to).map(drop)
            }
        })
    }

    /// All that a recipe's input depends on.
    pub(crate) fn identity(&self, recipe: &Recipe) -> impl Serialize {
        let identities = recipe.input.iter().map(|part| match part {
            InputPart::File(path) => (None, None, vec![Stamp::of(path)]),
            InputPart::Planned(plan) => (None, Some(plan), Vec::new()),
            InputPart::Generated(how) => {
                let run =
                    (self.built[&how.generator].identity(), &how.arguments, how.file.as_deref().map(Path::as_os_str));
                (Some(run), None, how.reads.iter().map(|(_, origin)| Stamp::of(origin)).collect())
            }
        });
        identities.collect::<Vec<_>>()
    }
}

/// What a program of the package prints, when it is given nothing.
pub(crate) fn output_of(host: &Host, problem: &Problem, program: &Program) -> Result<String> {
    host.check_machine()?;
    let (built, folder) = (build::jury(host, problem, program)?, host.cache.temporary()?);
    let output = folder.path().join("output");
    generate(host, &built, &Generation::default(), &files::create(&output)?).at(program.path())?;
    let name = format!("the output of {}", paths::shown(program.path()));
    encoding::read_from(files::open(&output)?, &name, caps::CONFIG_SIZE)
}

/// The error for a reference that was judged, and failed.
#[derive(Debug, Error)]
#[error("the reference got {verdict}: {message}{}", blame::stderr_tail(.stderr.as_bytes()))]
pub struct ReferenceFailure {
    verdict: Verdict,
    message: String,
    stderr: String,
}

impl ReferenceFailure {
    pub fn is_crash(&self) -> bool {
        self.verdict == Verdict::Re
    }
}

/// Has the reference write `test.answer`, under `limits` or else the problem's own.
pub fn make_answer(
    engine: &Engine,
    prepared: &PreparedProblem,
    reference: &Arc<Executable>,
    test: &Test,
    limits: Option<Limits>,
) -> Result<()> {
    let writes_answer = prepared.problem.task.needs_answers();
    let options = ExecutionOptions { limits, writes_answer, ..ExecutionOptions::default() };
    let result = engine.judge_one(prepared, reference, test, options)?;
    if result.verdict.is_pass() {
        return Ok(());
    }
    let mut stderr = result.evidence.map(|evidence| evidence.stderr).unwrap_or_default();
    // The message of a crash quotes its cause. If the program said nothing else, once is enough.
    if result.verdict == Verdict::Re
        && stderr.trim().lines().count() == 1
        && reference.language().crash_in(stderr.as_bytes())?.is_some()
    {
        stderr.clear();
    }
    bail!(ReferenceFailure { verdict: result.verdict, message: result.message, stderr })
}
