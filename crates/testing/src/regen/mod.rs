//! Remakes a problem's generated inputs and expected outputs: all of them, or none.

pub mod outcome;
pub mod view;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use judge_base::front_end::advice;
use judge_engine::Engine;
use judge_engine::build::{self, Executable, Sources};
use judge_engine::host::Host;
use judge_engine::task::package::Package;
use judge_engine::task::{ExecutionOptions, PreparedProblem, ProblemVersion};
use judge_model::{Phase, Problem, ProblemStorage, Program, Test, Verdict};
use judge_problems::generators::{Generators, make_answer};
use judge_problems::overrides::Overrides;
use judge_problems::package::{GeneratedTests, NATIVE_FILE};
use judge_problems::prepare;
use judge_problems::workspace::{Workspace, submissions};
use judge_sandbox::fs::Stamp;
use judge_storage::files;
use judge_storage::locks::FolderLock;
use judge_storage::transaction::Transaction;
use tempfile::TempDir;

use self::outcome::{Dispute, FileChange, Regeneration};
use crate::checks::validators::Validators;
use crate::origins::answers::{self, AnswerOrigins};
use crate::origins::inputs::InputOrigins;
use crate::warnings::TestingWarning;

pub struct RegenOptions<'a> {
    /// If empty: the problem that `with` solves, or else every problem that can be regenerated.
    pub problems: &'a [PathBuf],
    /// A solution to use in place of the reference.
    pub with: Option<&'a Path>,
    /// Whether to write the changes, or only to find them.
    pub writes: bool,
    pub overrides: Overrides,
}

/// One problem's new files, made and checked in a temporary folder. The problem itself is not changed yet.
pub struct PendingRegen {
    pub regeneration: Regeneration,
    root: PathBuf,
    tests_folder: PathBuf,
    /// What the new files were made from.
    version: ProblemVersion,
    recipe_files: Vec<(PathBuf, Stamp)>,
    /// The files of each test whose answer a person gave for an input that is now replaced.
    outdated: Vec<PathBuf>,
    /// The problem's tests, pointing to the new files.
    tests: Vec<Test>,
    /// The new file for each of `regeneration.changes`.
    new_files: Vec<PathBuf>,
    origins: InputOrigins,
    folder: TempDir,
}

/// Whether a file that is replaced is kept as `.bak`. One that is known to be a person's always is.
#[derive(Clone, Copy, PartialEq)]
pub enum OldFiles {
    Replaced,
    BackedUp,
}

/// Whether the problem's programs make any file of a test that `generate` did not make.
pub fn remakes_setters_tests(Problem { making, tests, storage, .. }: &Problem) -> bool {
    let is_answered =
        |test: &Test| making.reference.is_some() && !test.is_generated() && !(test.is_sample && test.answer.exists());
    storage.tests_folder.is_some()
        && (making.recipes.iter().any(|recipe| !tests[recipe.test].is_generated()) || tests.iter().any(is_answered))
}

pub fn regenerate(engine: &Engine, options: &RegenOptions<'_>) -> Result<Vec<Regeneration>> {
    let host = &engine.host;
    let workspace = Workspace::new(&host.config.root);
    let locations = match options.with {
        // A solution solves one problem, so it must not write the answers of all.
        Some(solution) if options.problems.is_empty() => vec![workspace.infer(solution)?],
        _ => workspace.at_least_one(options.problems)?,
    };
    let may_skip = options.problems.is_empty() && locations.len() > 1;
    let mut drafts = Vec::new();
    for location in &locations {
        let package = prepare::load_locked(host, location, &options.overrides)?;
        let problem = &package.problem;
        let has_no_recipe = problem.making.reference.is_none()
            && problem.declared.missing.is_empty()
            && problem.making.recipes.is_empty();
        if may_skip && (problem.storage.tests_folder.is_none() || has_no_recipe) {
            host.warn(TestingWarning::NothingToRegenerate { problem: &problem.name });
            continue;
        }
        let with = options.with.map(|path| submissions::program_at(problem, &[path.into()])).transpose()?;
        drafts.push(draft(engine, package, with.as_ref())?);
    }
    if options.writes {
        commit(host, &drafts, OldFiles::Replaced)?;
    }
    Ok(drafts.into_iter().map(|draft| draft.regeneration).collect())
}

pub fn draft(engine: &Engine, package: Package, with: Option<&Program>) -> Result<PendingRegen> {
    let Problem { name, storage: ProblemStorage { format, tests_folder, .. }, .. } = &package.problem;
    let Some(tests_folder) = tests_folder.clone() else {
        bail!("{name}: a {format} package is never written to; its tests are made in the cache when needed")
    };
    if let Some(staleness) = GeneratedTests::read(&package.problem)?.staleness(name) {
        bail!("{name}: {staleness}");
    }
    let host = &engine.host;
    let recipe_files = recipe_files(host, &package.problem, &tests_folder);
    let (version, answers) = (ProblemVersion::of(host, &package.problem), AnswerOrigins::read(&tests_folder)?);
    let prepared = PreparedProblem::new(host, package)?;
    let (problem, folder) = (&*prepared.problem, host.cache.temporary()?);
    let generators = Generators::build(host, problem)?;
    let reference = match with.or(problem.making.reference.as_ref()) {
        Some(program) => Some(build::solution(host, problem, program)?),
        None if !problem.task.needs_answers() => None,
        None => bail!(problem.lacks_reference("--with")),
    };

    let mut tests = problem.tests.clone();
    for recipe in problem.making.recipes.iter().filter(|recipe| recipe.makes_input()) {
        tests[recipe.test].input = folder.path().join(format!("{}.in", recipe.test));
    }
    let generating = host.begin(Phase::Generating, Some(problem.making.recipes.len()));
    host.map(problem.limits.memory, &problem.making.recipes, |recipe| {
        let test = &tests[recipe.test];
        generators.make_input(host, recipe, &test.input).with_context(|| named(problem, test))
    })?;
    drop(generating);
    let mut outdated = Vec::new();
    // An answer was given for an input, so this must wait until the inputs are made.
    for (index, (test, old)) in tests.iter_mut().zip(&problem.tests).enumerate() {
        let has_other_input = !test.is_sample
            && test.input != old.input
            && old.input.exists()
            && !files::are_equal(&old.input, &test.input);
        if has_other_input && !test.is_generated() && answers.is_given(old) {
            outdated.extend([old.input.clone(), old.answer.clone()]);
        }
        // A generated test's answer is always the reference's, even if an added test has the same input.
        if problem.task.needs_answers() && (test.is_generated() || has_other_input || !answers.is_given(test)) {
            test.answer = folder.path().join(format!("{index}.out"));
        }
    }
    if let Some(invalid) = Validators::build(host, problem)?.invalid_tests(&tests)?.first() {
        bail!("{}: {invalid}", problem.name);
    }
    let disputed = reference.map(|reference| answer_all(engine, &prepared, &reference, &tests)).transpose()?;

    let mut regeneration = Regeneration {
        problem: problem.name.clone(),
        changes: Vec::new(),
        unchanged: 0,
        disputed: disputed.unwrap_or_default(),
    };
    let mut new_files = Vec::new();
    let deferred = Vec::from_iter(problem.unstored_recipes().map(|recipe| &problem.tests[recipe.test].input));
    let pairs =
        problem.tests.iter().zip(&tests).flat_map(|(old, new)| [(&old.input, &new.input), (&old.answer, &new.answer)]);
    for (path, made) in pairs.filter(|(path, made)| path != made && !deferred.contains(path)) {
        let is_new = !path.exists();
        if is_new || files::digest(path)? != files::digest(made)? {
            regeneration.changes.push(FileChange { path: path.clone(), is_new });
            new_files.push(made.clone());
        } else {
            regeneration.unchanged += 1;
        }
    }
    let (root, origins) = (problem.root.clone(), InputOrigins::of(host, problem));
    Ok(PendingRegen {
        regeneration,
        root,
        tests_folder,
        version,
        recipe_files,
        outdated,
        tests,
        new_files,
        origins,
        folder,
    })
}

/// The files that say how the tests are made. A problem's version does not cover them, since they change no result.
fn recipe_files(host: &Host, problem: &Problem, tests_folder: &Path) -> Vec<(PathBuf, Stamp)> {
    let programs = problem.making.generators.iter().map(|own| &own.program).chain(&problem.making.reference);
    let sources = programs.flat_map(|program| Sources::gather(&host.config, &problem.build_context, program));
    let origins = sources.flat_map(|sources| sources.files.into_values()).map(|source| source.origin);
    let all = origins.chain([problem.root.join(NATIVE_FILE), tests_folder.join(answers::FILE)]);
    all.map(|file| (file.clone(), Stamp::of(&file))).collect()
}

/// Has the reference write each missing answer, and judges it on the answers that are kept.
fn answer_all(
    engine: &Engine,
    prepared: &PreparedProblem,
    reference: &Arc<Executable>,
    tests: &[Test],
) -> Result<Vec<Dispute>> {
    let _phase = engine.host.begin(Phase::Answering, Some(tests.len()));
    let disputes = engine.host.map(prepared.problem.limits.memory, tests, |test| {
        let name = || named(&prepared.problem, test);
        // In an interactive problem, only the samples' answer files are used for checking.
        if !(test.answer.exists() && (test.is_sample || prepared.problem.task.needs_answers())) {
            return make_answer(engine, prepared, reference, test, None).map(|()| None).with_context(name);
        }
        let result = engine.judge_one(prepared, reference, test, ExecutionOptions::default()).with_context(name)?;
        let (problem, verdict) = (prepared.problem.name.clone(), result.verdict);
        let dispute = Dispute { problem, test: test.name.clone(), verdict, message: result.message };
        // Only a wrong answer can be the answer file's fault.
        ensure!(verdict.is_pass() || verdict == Verdict::Wa, dispute);
        Ok(verdict.is_failure().then_some(dispute))
    })?;
    Ok(disputes.into_iter().flatten().collect())
}

/// Stages the changes of all problems before it commits any, so that a full disk leaves every problem as it was.
pub fn commit(host: &Host, drafts: &[PendingRegen], old_files: OldFiles) -> Result<()> {
    if let Some(disputed) = drafts.iter().find_map(|draft| draft.regeneration.disputed.first()) {
        bail!(
            "{disputed}\nAn answer from the statement or from you is never rewritten, and nothing was changed. \
             Correct the reference, or {} that answer if it is the one that is wrong.",
            advice("delete", "change")
        );
    }
    drafts.iter().try_for_each(|draft| draft.origins.note(host))?;
    // Problems may share a folder of tests through a link.
    let mut by_folder: BTreeMap<PathBuf, Vec<&PendingRegen>> = BTreeMap::new();
    for draft in drafts.iter().filter(|draft| !draft.new_files.is_empty()) {
        let real = draft.tests_folder.canonicalize().unwrap_or(draft.tests_folder.clone());
        by_folder.entry(real).or_default().push(draft);
    }
    let folders = by_folder.values().flatten().flat_map(|draft| [&draft.root, &draft.tests_folder]);
    let (lock, mut transactions) = (Rc::new(FolderLock::exclusive(&Vec::from_iter(folders))?), Vec::new());
    for (folder, sharing) in &by_folder {
        let transaction = Transaction::under(lock.clone(), folder)?;
        sharing.iter().try_for_each(|draft| draft.stage(host, &transaction, old_files))?;
        transactions.push(transaction);
    }
    transactions.into_iter().try_for_each(Transaction::commit)
}

impl PendingRegen {
    fn stage(&self, host: &Host, transaction: &Transaction, old_files: OldFiles) -> Result<()> {
        let name = &self.regeneration.problem;
        let is_current =
            self.version.is_current() && self.recipe_files.iter().all(|(file, old)| Stamp::of(file) == *old);
        ensure!(is_current, "{name}: its files were changed meanwhile; try again");
        for (change, made) in self.regeneration.changes.iter().zip(&self.new_files) {
            host.cancellation.check()?;
            let place = change.path.strip_prefix(&self.tests_folder)?;
            if old_files == OldFiles::BackedUp || self.outdated.contains(&change.path) {
                transaction.back_up(place)?;
            }
            transaction.write(place, files::open(made)?)?;
        }
        AnswerOrigins::update(transaction.folder(), transaction, |origins| {
            let answered = self.tests.iter().filter(|test| test.answer.starts_with(&self.folder));
            answered.filter(|test| !test.is_generated()).for_each(|test| origins.note_computed(test));
        })
    }
}

fn named(problem: &Problem, test: &Test) -> String {
    format!("{}: test {}", problem.name, test.name)
}
