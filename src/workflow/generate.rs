//! Running generators and the reference to make a test's files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use crate::build::{
    Executable, {self},
};
use crate::host::Host;
use crate::model::{Generation, Limits, Problem, Recipe, Test};
use crate::paths::At;
use crate::platform::Role;
use crate::task::{Contestant, blame};
use crate::units::Bytes;
use crate::{caps, files, paths, text};

pub const GENERATOR_LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: Bytes::from_mib(4096), output: caps::GENERATED_SIZE };

/// Runs a generator, and saves at `to` its output, or else the file that it was to write.
pub fn generate(host: &Host, generator: &Executable, how: &Generation, to: &Path) -> Result<()> {
    let Generation { arguments, file, reads, .. } = how;
    let mut runner = host.runner()?;
    let scratch = runner.scratch(0)?;
    reads.iter().try_for_each(|(name, origin)| files::copy(origin, &scratch.join(name)))?;
    let mut launch = generator.launch(Role::Jury, &scratch, GENERATOR_LIMITS);
    launch.command.extend(arguments.iter().map(Into::into));
    let saved = files::create(to)?;
    let ((), finished) = {
        let _shared = host.quiet.read();
        runner.run(
            launch.into(),
            None,
            |output| if file.is_some() { Ok(()) } else { files::copy_stream(output, &saved) },
        )?
    };
    let success = blame::jury_success(&finished.outcomes[0], generator.language(), GENERATOR_LIMITS);
    success.map_err(|error| anyhow!("the generator, given `{}`, {error}", arguments.join(" ")))?;
    let Some(name) = file else { return Ok(()) };
    // A test's number may come with zeros in front.
    let is_it =
        |path: &PathBuf| paths::name(path).trim_start_matches('0') == text::from_os(name).trim_start_matches('0');
    let written = files::children(&scratch)?.into_iter().find(is_it).and_then(|path| files::open_written(&path));
    files::copy_stream(
        &mut written.with_context(|| format!("the generator did not write {}", text::from_os(name)))?,
        &saved,
    )
    .at(to)
}

/// Builds the generators that the recipes use, by their number.
pub fn build_generators(host: &Host, problem: &Problem, recipes: &[&Recipe]) -> Result<BTreeMap<usize, Executable>> {
    let mut used: Vec<usize> = recipes.iter().filter_map(|recipe| Some(recipe.input.as_ref()?.generator)).collect();
    used.sort_unstable();
    used.dedup();
    let _phase = host.begin("Building generators", Some(used.len()));
    let build = |&index: &usize| Ok((index, build::jury(host, problem, &problem.generators[index].program)?));
    Ok(host.map(host.config.compile_limits.memory, &used, build)?.into_iter().collect())
}

/// Makes a recipe's input at `to`, if it says how.
pub fn make_input(host: &Host, generators: &BTreeMap<usize, Executable>, recipe: &Recipe, to: &Path) -> Result<()> {
    let Some(how) = &recipe.input else { return Ok(()) };
    generate(host, &generators[&how.generator], how, to)
}

/// Has the reference write `test.answer`.
pub fn make_answer(reference: Contestant<'_>, test: &Test) -> Result<()> {
    let result = reference.answer(&mut *reference.host.runner()?, test)?;
    let stderr =
        result.evidence.as_ref().map(|evidence| blame::stderr_tail(evidence.stderr.as_bytes())).unwrap_or_default();
    let stderr = if result.message.contains(stderr.trim_start_matches(": ")) { "" } else { &stderr };
    ensure!(result.verdict.is_pass(), "the reference got {}: {}{stderr}", result.verdict, result.message);
    Ok(())
}
