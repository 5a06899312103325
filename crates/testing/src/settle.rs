//! Lets a person decide whether a test that gave `UNSURE` is right.
//!
//! A run leaves the question in the cache, under a short name that it prints: the input that it showed, that input's
//! answer, and what else was unsure in the same run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use judge_base::{paths, text};
use judge_engine::host::Host;
use judge_model::{Problem, Report, Test, TestResult, Verdict};
use judge_problems::overrides::Overrides;
use judge_problems::package::GeneratedTests;
use judge_problems::prepare;
use judge_problems::workspace::Workspace;
use judge_storage::cache::CacheKey;
use judge_storage::document::Document;
use judge_storage::files;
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
    Excused {
        problem: String,
        tests_set_aside: usize,
        outputs_accepted: usize,
    },
}

/// It holds digests, since names would change when tests are made again.
#[derive(Default, Serialize, Deserialize)]
struct OpenQuestion {
    problem: PathBuf,
    /// The inputs that may be forbidden, or whose answers may be wrong.
    inputs: Vec<String>,
    /// The outputs that only a checker could judge.
    outputs: Vec<String>,
    /// The output on the input that was shown, if it is one of those.
    shown_output: Option<String>,
}

/// A test, and how a program has fared on it.
pub(crate) type Outcome<'a> = (&'a Test, &'a TestResult);

/// The tests that a ruling against an unsure report applies to.
pub(crate) fn unsure_tests<'a>(problem: &'a Problem, report: &'a Report) -> impl Iterator<Item = Outcome<'a>> {
    // After an unsure timeout, the tests that would only time out again are skipped.
    let is_unsure = |(test, result): &Outcome<'_>| match result.verdict {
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
    shown: Outcome<'_>,
    others: &[Outcome<'_>],
) -> Result<Option<String>> {
    if shown.1.verdict != Verdict::Unsure || check_suitable(problem).is_err() {
        return Ok(None);
    }
    let shown_output = shown.1.doubted_output().cloned();
    let mut question = OpenQuestion { problem: problem.root.clone(), shown_output, ..OpenQuestion::default() };
    for (test, result) in others.iter().chain([&shown]) {
        match result.doubted_output() {
            Some(output) => question.outputs.push(output.clone()),
            None => question.inputs.push(files::short_digest(&test.input)?),
        }
    }
    let (question, shown) = (toml::to_string(&question)?, shown.0);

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
        Ruling::Right => confirm(host, &problem, &entry.path, question.shown_output),
        Ruling::Wrong => excuse(host, &problem, question),
    }
}

fn confirm(host: &Host, problem: &Problem, folder: &Path, output: Option<String>) -> Result<Settlement> {
    let answer = Some(folder.join(ANSWER)).filter(|file| file.exists());
    let added = Box::new(add::add(host, problem, &folder.join(INPUT), answer.as_deref())?);
    let is_about_output = output.is_some();
    // Another output may still be right, so the ruling is on this one alone.
    if let Some(output) = output {
        amend(host, problem, |record| record.ruled_outputs.extend([(output, Verdict::Wa)]))?;
    }
    Ok(Settlement::Confirmed { added, is_about_output })
}

/// The tests that one program fails unsure are likely to have the same flaw, so the ruling is on them all.
fn excuse(
    host: &Host,
    problem: &Problem,
    OpenQuestion { inputs, mut outputs, .. }: OpenQuestion,
) -> Result<Settlement> {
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
    outputs.sort_unstable();
    outputs.dedup();
    let (tests_set_aside, outputs_accepted) = (gone.len(), outputs.len());
    amend(host, problem, |record| {
        record.set_aside.extend(inputs.iter().cloned());
        record.tests.retain(|name, _| !gone.contains(&name.as_str()));
        record.ruled_outputs.extend(outputs.into_iter().map(|output| (output, Verdict::Ac)));
    })?;
    Ok(Settlement::Excused { problem: problem.name.clone(), tests_set_aside, outputs_accepted })
}

/// Changes `generated.toml`, and removes the tests that it then no longer has.
fn amend(host: &Host, problem: &Problem, change: impl FnOnce(&mut GeneratedTests)) -> Result<()> {
    let earlier = GeneratedTests::read(problem)?;
    let mut new = earlier.clone();
    change(&mut new);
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
        Settlement::Excused { problem, tests_set_aside, outputs_accepted } => {
            let (tests, outputs) = (text::count(*tests_set_aside, "test"), text::count(*outputs_accepted, "output"));
            let problem = judge_view::style::safe(problem);
            let set_aside = match tests_set_aside {
                0 => format!("Set that input of {problem} aside for good."),
                _ => format!("Set {tests} of {problem} aside for good: those on which that run was unsure."),
            };
            let set_aside = format!(
                "{set_aside}\nIf you know the rule that was broken, add it to the problem's input.format, and the next run makes better tests.\n"
            );
            let accepted = format!(
                "Accepted {outputs} for {problem} for good: those of that run that differ from the answer.\n\
                 Any other output that differs is still UNSURE. Only a checker can judge them all.\n"
            );
            let parts =
                [(*tests_set_aside > 0 || *outputs_accepted == 0, set_aside), (*outputs_accepted > 0, accepted)];
            parts.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
        }
    }
}
