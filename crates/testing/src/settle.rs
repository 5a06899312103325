//! Lets a person decide whether a test that gave `UNSURE` is right.
//!
//! A run leaves the question in the cache, under a short name that it prints: the input that it showed, that input's
//! answer, and the other tests that were unsure in the same run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use judge_base::{paths, text};
use judge_engine::host::Host;
use judge_model::{Problem, Report, Test, Verdict};
use judge_problems::overrides::Overrides;
use judge_problems::package::GeneratedTests;
use judge_problems::prepare;
use judge_problems::workspace::Workspace;
use judge_storage::cache::CacheKey;
use judge_storage::document::Document;
use judge_storage::files;
use serde::{Deserialize, Serialize};

use crate::add::{self, AddedTest};
use crate::generate::saving::Replacement;

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const QUESTION: &str = "question.toml";

#[derive(Clone, Copy)]
pub enum Ruling {
    /// The statement allows the input, and the answer is the only right one.
    Right,
    Wrong,
}

pub enum Settlement {
    /// The input is now a test of the user's, on which a failure is firm.
    Confirmed(Box<AddedTest>),
    SetAside {
        problem: String,
        tests: usize,
    },
}

#[derive(Serialize, Deserialize)]
struct OpenQuestion {
    problem: PathBuf,
    /// The digests of the unsure tests' inputs, and of the one shown. Names would change when tests are made again.
    inputs: Vec<String>,
}

/// Keeps the question about the test that an unsure report shows, and returns its name.
pub(crate) fn ask(host: &Host, problem: &Problem, report: &Report, shown: &Test) -> Result<String> {
    // After an unsure timeout, the tests that would only time out again are skipped.
    let is_unsure = |verdict: Verdict| {
        verdict == Verdict::Unsure || (verdict == Verdict::Skip && report.verdict == Verdict::Unsure)
    };
    let unsure = problem.tests.iter().zip(&report.tests).filter(|(test, row)| {
        test.support.is_some() && row.result.as_ref().is_some_and(|result| is_unsure(result.verdict))
    });
    let inputs = unsure
        .map(|(test, _)| test)
        .chain([shown])
        .map(|test| files::short_digest(&test.input))
        .collect::<Result<_>>()?;
    let question = toml::to_string(&OpenQuestion { problem: problem.root.clone(), inputs })?;

    let (folder, mut hasher) = (host.cache.temporary()?, blake3::Hasher::new());
    files::write(&folder.path().join(QUESTION), &question)?;
    for (file, name) in [(&shown.input, INPUT), (&shown.answer, ANSWER)].into_iter().filter(|(file, _)| file.exists()) {
        hasher.update(files::digest(file)?.as_bytes());
        files::copy(file, &folder.path().join(name))?;
    }
    let name = hasher.update(question.as_bytes()).finalize().to_hex()[..8].to_owned();
    let entry =
        host.cache.get(&key(host, &name)).map_or_else(|| host.cache.put(&key(host, &name), folder, Vec::new()), Ok)?;
    host.cache.spare(&entry);
    Ok(name)
}

pub fn settle(host: &Host, name: &str, ruling: Ruling) -> Result<Settlement> {
    let unknown =
        || format!("there is no open question `{name}`; judge the solution again, and use the name that is printed");
    let entry = host.cache.get(&key(host, name)).with_context(unknown)?;
    let OpenQuestion { problem, inputs } = Document::read(&entry.path.join(QUESTION))?.parse()?;
    let location = Workspace::new(&host.config.root).resolve(&problem)?;
    let problem = prepare::load(host, &location, &Overrides::default())?.problem;
    match ruling {
        Ruling::Right => {
            let answer = Some(entry.path.join(ANSWER)).filter(|file| file.exists());
            Ok(Settlement::Confirmed(Box::new(add::add(host, &problem, &entry.path.join(INPUT), answer.as_deref())?)))
        }
        Ruling::Wrong => set_aside(host, &problem, &inputs),
    }
}

/// The tests that one program fails unsure are likely to have the same flaw, so they all go.
fn set_aside(host: &Host, problem: &Problem, inputs: &[String]) -> Result<Settlement> {
    let earlier = GeneratedTests::read(problem)?;
    let is_named = |input: &Path| files::short_digest(input).is_ok_and(|digest| inputs.contains(&digest));
    if let Some(own) = problem.tests.iter().find(|test| test.is_added() && is_named(&test.input)) {
        bail!(
            "you have kept this input as test {}; to take that back, delete {} and its answer first",
            own.name,
            paths::shown(&own.input)
        );
    }
    let mut new = earlier.clone();
    new.set_aside.extend(inputs.iter().cloned());
    for test in problem.tests.iter().filter(|test| test.support.is_some() && is_named(&test.input)) {
        new.tests.remove(test.name.trim_start_matches(Test::GENERATED));
    }
    let tests = earlier.tests.len() - new.tests.len();
    let mut replacement = Replacement::begin(host, problem, &earlier, new)?;
    replacement.keep_the_rest();
    replacement.commit()?;
    Ok(Settlement::SetAside { problem: problem.name.clone(), tests })
}

/// A copy of a workspace has questions of its own.
fn key(host: &Host, name: &str) -> CacheKey {
    CacheKey::new("question", &(host.config.root.as_os_str(), name))
}

pub fn terminal(settlement: &Settlement) -> String {
    match settlement {
        Settlement::Confirmed(added) => add::view::terminal(added) + "A failure on it is firm from now on.\n",
        Settlement::SetAside { problem, tests } => format!(
            "Set {} of {} aside for good: those on which that run was unsure.\n\
             If you know the rule that they break, add it to the problem's input.format, and the next run makes better tests.\n",
            text::count(*tests, "test"),
            judge_view::style::safe(problem)
        ),
    }
}
