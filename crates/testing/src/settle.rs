//! Lets a person decide whether a test that gave `UNSURE` is right.
//!
//! A run leaves the question in the cache, under a short name that it prints: the input that it showed, that input's
//! answer, and what else was unsure in the same run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use judge_base::{paths, text};
use judge_engine::host::Host;
use judge_model::{Doubt, Problem, Report, Support, Test, TestResult, Verdict, Voucher};
use judge_problems::overrides::Overrides;
use judge_problems::package::{GeneratedTest, GeneratedTests};
use judge_problems::prepare;
use judge_problems::workspace::Workspace;
use judge_storage::cache::CacheKey;
use judge_storage::document::Document;
use judge_storage::files;
use judge_view::style::safe;
use serde::{Deserialize, Serialize};

use crate::add::{self, AddedTest};
use crate::generate::making::check_suitable;
use crate::generate::saving::Replacement;

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const QUESTION: &str = "question.toml";

#[derive(Clone, Copy)]
pub enum Ruling {
    /// The statement allows the input, and the program is wrong on it.
    Right,
    Wrong,
}

pub enum Settlement {
    /// The input is now a test of the user's, on which that failure is firm.
    Confirmed {
        added: Box<AddedTest>,
        is_about_output: bool,
    },
    SetAside {
        problem: String,
        tests: usize,
    },
    Accepted {
        problem: String,
        outputs: usize,
    },
}

/// What either ruling would record, with the digests of inputs and outputs.
#[derive(Default, Serialize, Deserialize)]
struct OpenQuestion {
    problem: PathBuf,
    /// If the test is right: the output that is then wrong, and why the answer stays in doubt.
    wrong_output: Option<String>,
    answer_doubts: Vec<Doubt>,
    /// If the test is wrong: either these inputs are set aside, or these outputs are right too.
    inputs: BTreeSet<String>,
    outputs: BTreeSet<String>,
}

/// A test, and how a program has fared on it.
pub(crate) type TestWithResult<'a> = (&'a Test, &'a TestResult);

/// The tests that a ruling against an unsure report applies to.
pub(crate) fn unsure_tests<'a>(problem: &'a Problem, report: &'a Report) -> impl Iterator<Item = TestWithResult<'a>> {
    // After an unsure timeout, the tests that would only time out again are skipped.
    let is_unsure = |(test, result): &TestWithResult<'_>| match result.verdict {
        Verdict::Skip => report.verdict == Verdict::Unsure && test.support.is_some(),
        verdict => verdict == Verdict::Unsure,
    };
    problem
        .tests
        .iter()
        .zip(&report.tests)
        .filter_map(|(test, row)| Some((test, row.result.as_ref()?)))
        .filter(is_unsure)
}

/// Keeps the question about a failure that is shown, and returns its name. There is none if the failure is firm, or
/// if the problem has no place for a ruling.
pub(crate) fn ask(
    host: &Host,
    problem: &Problem,
    shown: TestWithResult<'_>,
    others: &[TestWithResult<'_>],
) -> Result<Option<String>> {
    let (test, result) = shown;
    if result.verdict != Verdict::Unsure || check_suitable(problem).is_err() {
        return Ok(None);
    }
    let wrong_output = result.doubted_output().cloned();
    let mut question = OpenQuestion { problem: problem.root.clone(), wrong_output, ..OpenQuestion::default() };
    // After a crash, the person is shown no answer, and so vouches only for the input.
    if let Some(support) = test.support.as_deref().filter(|_| result.apparent_verdict() != Verdict::Wa) {
        let vouched = Support { input: support.input.max(Voucher::Person), ..support.clone() };
        question.answer_doubts = problem.grounds.doubts(&vouched, &TestResult::new(Verdict::Wa, ""));
    }
    for (test, other) in others.iter().chain([&shown]) {
        if result.is_only_output_in_doubt() {
            question.outputs.extend(other.doubted_output().cloned());
        } else if !other.is_only_output_in_doubt() {
            question.inputs.insert(files::short_digest(&test.input)?);
        }
    }
    let question = toml::to_string(&question)?;

    let (folder, mut hasher) = (host.cache.temporary()?, blake3::Hasher::new());
    files::write(&folder.path().join(QUESTION), &question)?;
    for (file, name) in [(&test.input, INPUT), (&test.answer, ANSWER)].into_iter().filter(|(file, _)| file.exists()) {
        hasher.update(files::digest(file)?.as_bytes());
        files::copy(file, &folder.path().join(name))?;
    }
    let name = hasher.update(question.as_bytes()).finalize().to_hex()[..8].to_owned();
    let entry =
        host.cache.get(&key(host, &name)).map_or_else(|| host.cache.put(&key(host, &name), folder, Vec::new()), Ok)?;
    host.cache.spare(&entry);
    Ok(Some(name))
}

pub fn settle(host: &Host, name: &str, ruling: Ruling) -> Result<Settlement> {
    let unknown =
        || format!("there is no open question `{name}`; judge the solution again, and use the name that is printed");
    let entry = host.cache.get(&key(host, name)).with_context(unknown)?;
    let question: OpenQuestion = Document::read(&entry.path.join(QUESTION))?.parse()?;
    let location = Workspace::new(&host.config.root).resolve(&question.problem)?;
    let problem = prepare::load(host, &location, &Overrides::default())?.problem;
    match ruling {
        Ruling::Right => confirm(host, &problem, &entry.path, question),
        Ruling::Wrong if question.outputs.is_empty() => set_aside(host, &problem, question.inputs),
        Ruling::Wrong => accept(host, &problem, question),
    }
}

fn confirm(host: &Host, problem: &Problem, folder: &Path, question: OpenQuestion) -> Result<Settlement> {
    let (input, answer) = (folder.join(INPUT), Some(folder.join(ANSWER)).filter(|file| file.exists()));
    let (digest, is_about_output) = (files::short_digest(&input)?, question.wrong_output.is_some());
    // The doubts are recorded first, so that the test never exists without them.
    amend(host, problem, |GeneratedTests { rulings, .. }| {
        // Another output may still be right, so the ruling is on this one alone.
        rulings.outputs.extend(question.wrong_output.map(|output| (output, Verdict::Wa)));
        rulings.doubted_answers.insert(digest, question.answer_doubts);
        rulings.doubted_answers.retain(|_, doubts| !doubts.is_empty());
    })?;
    Ok(Settlement::Confirmed { added: Box::new(add::add(host, problem, &input, answer.as_deref())?), is_about_output })
}

/// The tests that one program fails unsure are likely to have the same flaw, so they all go.
fn set_aside(host: &Host, problem: &Problem, inputs: BTreeSet<String>) -> Result<Settlement> {
    let is_named = |test: &&Test| files::short_digest(&test.input).is_ok_and(|digest| inputs.contains(&digest));
    let named = Vec::from_iter(problem.tests.iter().filter(is_named));
    if let Some(own) = named.iter().find(|test| test.is_added()) {
        bail!(
            "you have kept this input as test {}; to take that back, delete {} and its answer first",
            own.name,
            paths::shown(&own.input)
        );
    }
    let gone = Vec::from_iter(named.iter().filter_map(|test| test.name.strip_prefix(Test::GENERATED)));
    let mut removed = 0;
    amend(host, problem, |GeneratedTests { rulings, tests, .. }| {
        let is_gone = |name: &String, test: &mut GeneratedTest| {
            gone.contains(&name.as_str()) || test.deferred.as_ref().is_some_and(|digest| inputs.contains(digest))
        };
        removed = tests.extract_if(.., is_gone).count();
        rulings.set_aside.extend(inputs);
        rulings.had_open_ties = problem.grounds.has_open_ties;
    })?;
    Ok(Settlement::SetAside { problem: problem.name.clone(), tests: removed })
}

/// Of the earlier rulings, only that on the output which was shown is overturned.
fn accept(host: &Host, problem: &Problem, question: OpenQuestion) -> Result<Settlement> {
    let outputs = question.outputs.len();
    amend(host, problem, |GeneratedTests { rulings, .. }| {
        rulings.outputs.retain(|output, _| Some(output) != question.wrong_output.as_ref());
        for output in question.outputs {
            rulings.outputs.entry(output).or_insert(Verdict::Ac);
        }
    })?;
    Ok(Settlement::Accepted { problem: problem.name.clone(), outputs })
}

/// Changes `generated.toml`, and removes the tests that it then no longer has.
fn amend(host: &Host, problem: &Problem, change: impl FnOnce(&mut GeneratedTests)) -> Result<()> {
    let earlier = GeneratedTests::read(problem)?;
    let mut new = earlier.clone();
    change(&mut new);
    if new == earlier {
        return Ok(());
    }
    let mut replacement = Replacement::begin(host, problem, &earlier, new)?;
    replacement.keep_the_rest();
    replacement.commit()
}

/// A copy of a workspace has questions of its own.
fn key(host: &Host, name: &str) -> CacheKey {
    CacheKey::new("question", &(host.config.root.as_os_str(), name))
}

pub fn terminal(settlement: &Settlement) -> String {
    match settlement {
        Settlement::Confirmed { added, is_about_output } => {
            let failure = if *is_about_output { "That output is a wrong answer" } else { "A failure on it is firm" };
            format!("{}{failure} from now on.\n", add::view::terminal(added))
        }
        Settlement::SetAside { problem, tests } => {
            let what = match tests {
                0 => format!("that input of {} aside for good", safe(problem)),
                _ => format!(
                    "{} of {} aside for good: those on which that run was unsure",
                    text::count(*tests, "test"),
                    safe(problem)
                ),
            };
            format!(
                "Set {what}.\n\
                 If you know the rule that was broken, add it to the problem's input.format, and the next run makes better tests.\n"
            )
        }
        Settlement::Accepted { problem, outputs } => format!(
            "Accepted {} for {} for good: those of that run that differ from the answer.\n\
             Any other output that differs is still UNSURE. Only a checker can judge them all.\n",
            text::count(*outputs, "output"),
            safe(problem)
        ),
    }
}
