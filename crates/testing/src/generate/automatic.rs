//! Makes a problem's tests when a solution is judged, if it has only samples or there is new evidence.

use anyhow::Result;
use judge_engine::host::Host;
use judge_engine::task::PreparedProblem;
use judge_engine::task::package::Package;
use judge_engine::{Engine, Request, Submission};
use judge_model::{Event, Phase, Problem, Verdict};
use judge_problems::overrides::Overrides;
use judge_problems::package::GeneratedTests;
use judge_problems::prepare::{self, borrowed};
use judge_problems::workspace::Location;
use judge_storage::cache::CacheKey;
use judge_storage::files;

use super::making::{NoGoodInput, check_suitable, generate, loosen_comparison};
use super::saving::ChangedMeanwhile;
use super::view;
use crate::checks::known::accepted_solutions;
use crate::evidence::materials::{self, EvidenceChange};
use crate::warnings::TestingWarning;

/// Like [`prepare::open`], but first makes the tests that are due. A submission that fails a sample does not wait for
/// that. If no tests can be made, the user is warned and the problem stays as it was.
pub fn open_with_tests(
    engine: &Engine,
    location: &Location,
    overrides: &Overrides,
    submission: impl FnOnce(&Problem) -> Result<Submission>,
) -> Result<PreparedProblem> {
    let host = &engine.host;
    let package = prepare::load_locked(host, location, overrides)?;
    let Some(evidence) = new_evidence(host, &package.problem)? else { return prepare::prepare(engine, package) };
    let name = package.problem.name.clone();
    let submission = submission(&package.problem)?;
    let has_samples = !package.problem.tests.is_empty();
    // A problem with no test at all needs some even for a compile error to be judged on.
    if passes_samples(engine, package, submission)? || !has_samples {
        let failure = host
            .cache
            .recall(&evidence)
            .map_or_else(|| try_to_generate(engine, location, &evidence), |known| Ok(Some(known)))?;
        if let Some(why) = failure {
            host.warn(TestingWarning::NoTestsMade { problem: &name, why: &why });
        }
    }
    prepare::open(engine, location, overrides)
}

/// A key for the evidence as it is now, if the problem should get tests from it.
fn new_evidence(host: &Host, problem: &Problem) -> Result<Option<CacheKey>> {
    if !problem.grounds.stand_in || check_suitable(problem).is_err() {
        return Ok(None);
    }
    let earlier = GeneratedTests::read(problem)?;
    // A setter may be in the middle of editing the reference, so their tests change only when they ask.
    if !earlier.tests.is_empty() && materials::own_reference(problem, &earlier).is_some() {
        return Ok(None);
    }
    let holdings = judge_collection::holdings(host, problem)?;
    if holdings.solutions.is_empty() && accepted_solutions(problem).is_empty() {
        return Ok(None);
    }
    let digests = materials::digests(problem, &holdings);
    let is_new = !digests.is_subset(&earlier.seen) || earlier.is_stale();
    let format = problem.making.input_format.as_deref().and_then(|file| files::short_digest(file).ok());
    let assistant = host.config.assistant.as_ref().map(|own| &own.words);
    Ok(is_new.then(|| CacheKey::new("no-tests", &(problem.root.as_os_str(), digests, format, earlier.seen, assistant))))
}

/// A differing output counts as a pass if a checker, which a collection may have, could accept it.
fn passes_samples(engine: &Engine, mut package: Package, submission: Submission) -> Result<bool> {
    borrowed::notice_several_answers(&engine.host, &mut package.problem)?;
    let earlier = GeneratedTests::read(&package.problem)?;
    loosen_comparison(&mut package.problem, &earlier)?;
    let tests = &package.problem.tests;
    let samples = Vec::from_iter((0..tests.len()).filter(|&test| tests[test].is_sample && tests[test].answer.exists()));
    let prepared = PreparedProblem::new(&engine.host, package)?;
    let request = Request { tests: samples, ..Request::of(prepared, submission, String::new()) };
    let verdict = engine.judge_all(Phase::Judging, vec![request])?[0].verdict;
    Ok(verdict.is_pass() || verdict == Verdict::Unsure)
}

/// Returns why no tests were made, if so.
fn try_to_generate(engine: &Engine, location: &Location, evidence: &CacheKey) -> Result<Option<String>> {
    // The tests are kept, so they must not depend on the flags of one run.
    let made = generate(engine, location, &Overrides::default(), &EvidenceChange::default());
    engine.host.cancellation.check()?;
    match made {
        Ok(made) => view::brief(&made).iter().for_each(|line| engine.host.emit(Event::Notice(line))),
        Err(error) if error.is::<ChangedMeanwhile>() => {}
        Err(error) => {
            let why = format!("{error:#}");
            // Finding this out takes seconds, so it is remembered until the evidence changes.
            if error.is::<NoGoodInput>() {
                engine.host.cache.remember(evidence, &why, Vec::new())?;
            }
            return Ok(Some(why));
        }
    }
    Ok(None)
}
