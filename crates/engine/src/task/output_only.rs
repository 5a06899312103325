//! An output-only task: finds the file that was handed in for each test, and judges it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge_base::paths::{self, At};
use judge_model::{
    Aggregation, Comparison, JudgedFile, OutputCheck, Problem, Spacing, Task, TaskKind, Test, TestResult, Verdict,
};
use judge_storage::cache::CacheEntry;
use judge_storage::{archive, files};

use super::test_run::{Purpose, TestRun};
use super::{PreparedProblem, TestFile};
use crate::check::compare;
use crate::host::Host;

const EXTENSIONS: [&str; 5] = ["out", "ans", "txt", "output", ""];

#[derive(Default)]
pub struct HandedInOutputs {
    /// By the index of their test.
    found: BTreeMap<usize, OutputFile>,
    /// The files that are for no test.
    pub unmatched: Vec<String>,
    unpacked: Vec<CacheEntry>,
}

struct OutputFile {
    path: PathBuf,
    shown: String,
    /// How many parts of its path agree with the test's name.
    fit: usize,
}

impl HandedInOutputs {
    /// Reads files, folders and zips. An error is the fault of whoever handed them in.
    pub fn gather(host: &Host, tests: &[Test], given: &[PathBuf]) -> Result<Self> {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, test) in tests.iter().enumerate() {
            by_name.entry(without_prefix(&paths::name(test.name.as_ref()))).or_default().push(index);
        }
        let mut own = Self::default();
        for path in given {
            for (file, shown) in own.files_at(host, path)? {
                let same_name = by_name.get(&without_prefix(&paths::stem(&file))).filter(|_| is_output(&file));
                match same_name {
                    Some(same_name) => own.add(tests, same_name, file, shown)?,
                    None if paths::extension(&file) == "in" => {}
                    None => own.unmatched.push(shown),
                }
            }
        }
        let example = tests.iter().find(|test| !test.is_sample).map_or("1", |test| &test.name);
        ensure!(
            !own.found.is_empty() || own.unmatched.is_empty(),
            "this task is output-only: hand in a folder or a zip with a file for each test, such as {example}.out"
        );
        Ok(own)
    }

    /// Each file, with what messages call it.
    fn files_at(&mut self, host: &Host, given: &Path) -> Result<Vec<(PathBuf, String)>> {
        let mut folder = given.canonicalize().at(given)?;
        if archive::is_archive(given) {
            let entry = archive::unpack(&host.cache, &folder, |_| Ok(())).at(given)?;
            folder = entry.path.canonicalize()?;
            self.unpacked.push(entry);
        } else if !folder.is_dir() {
            return Ok(vec![(given.into(), paths::shown(given))]);
        }
        let named = files::descendants(&folder)?.into_iter().map(|file| {
            let shown = paths::shown(&given.join(file.strip_prefix(&folder)?));
            // A link could lead to the expected outputs.
            let is_inside = file.canonicalize().is_ok_and(|real| real.starts_with(&folder));
            ensure!(is_inside, "{shown} is a link that leads out of its folder");
            Ok((file, shown))
        });
        named.collect()
    }

    /// Assigns a file to one of the tests that have its name: the one whose folders agree best with the file's.
    fn add(&mut self, tests: &[Test], same_name: &[usize], path: PathBuf, shown: String) -> Result<()> {
        let rank = |&index: &usize| {
            let Test { name, is_sample, .. } = &tests[index];
            let folders = name.rsplit('/').zip(shown.rsplit('/')).skip(1);
            let is_exact = paths::name(name.as_ref()) == paths::stem(&path);
            ((folders.take_while(|(theirs, own)| theirs == own).count(), !is_sample, is_exact), index)
        };
        let mut ranked = Vec::from_iter(same_name.iter().map(rank));
        ranked.sort_by_key(|&(rank, _)| std::cmp::Reverse(rank));
        let (best @ (fit, ..), test) = ranked[0];
        let name = &tests[test].name;
        if let Some(&(rank, other)) = ranked.get(1) {
            let other = &tests[other].name;
            ensure!(rank < best, "{shown} may be for test {name} or {other}; put it in a folder, as in {name}.out");
        }
        let mut new = OutputFile { path, shown, fit };
        if let Some(mut old) = self.found.remove(&test) {
            ensure!(old.fit != fit, "both {} and {} are for test {name}; remove one", old.shown, new.shown);
            if old.fit > fit {
                std::mem::swap(&mut old, &mut new);
            }
            self.unmatched.push(old.shown);
        }
        self.found.insert(test, new);
        Ok(())
    }

    pub fn judged_files(&self) -> Vec<JudgedFile> {
        self.found.values().map(|own| JudgedFile { name: own.shown.clone(), text: None }).collect()
    }

    /// A digest of the outputs, and of which test each is for.
    pub fn digest(&self) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        for (test, output) in &self.found {
            hasher.update(&test.to_le_bytes()).update(files::digest(&output.path)?.as_bytes());
        }
        Ok(hasher.finalize().to_hex()[..16].into())
    }

    pub fn judge(&self, host: &Host, prepared: &PreparedProblem, index: usize) -> Result<TestResult> {
        let (test, most) = (&prepared.problem.tests[index], prepared.problem.limits.output);
        Ok(match self.found.get(&index) {
            None if test.is_sample && !earns_points(&prepared.problem, index) => {
                TestResult::new(Verdict::Ac, "a sample needs no output")
            }
            None => TestResult::new(Verdict::Wa, format!("no output was handed in, such as {}.out", test.name)),
            Some(own) if files::size(&own.path) > most.0 => {
                TestResult::new(Verdict::Ole, format!("the output has more than {most}"))
            }
            Some(own) => judge_output(host, prepared, test, &own.path)?.context("the task has no single output")?,
        })
    }
}

/// Judges a stored output as if a solution had printed it. `None` if the task has no single output.
pub fn judge_output(host: &Host, prepared: &PreparedProblem, test: &Test, output: &Path) -> Result<Option<TestResult>> {
    let task = &prepared.problem.task;
    let Task { kind: TaskKind::Batch(batch), passes: ..=1, .. } = task else { return Ok(None) };
    let mut runner = host.runner()?;
    let mut run = TestRun::new(&mut runner, prepared, test, false)?;
    ensure!(run.purpose == Purpose::Judge, run.no_answer().message);
    // Contestants save outputs with their system's line ends. A package's own files follow the package's rule.
    let is_exact = matches!(batch.check, OutputCheck::Compare(Comparison { spacing: Spacing::Exact, .. }));
    let cleans_text = (task.is_output_only || task.cleans_text) && !is_exact;
    let (path, spare) = (output.canonicalize().at(output)?, run.spool.join("stored"));
    let mut output = if cleans_text { TestFile::cleaned(&path, &spare, task) } else { TestFile::as_saved(&path) }?;
    let mut result = match &batch.check {
        OutputCheck::Checkers(checkers) => host.beside_others(|| run.ask_checkers(checkers, &output.path))?,
        OutputCheck::Compare(usual) => {
            let rules = test.options().comparison.unwrap_or(*usual);
            let difference = compare(run.answer.reader()?, output.reader()?, rules).at(&output.path)?;
            difference.map_or(TestResult::new(Verdict::Ac, ""), |difference| run.wrong_answer(difference))
        }
    };
    if result.verdict != Verdict::Ac {
        result.evidence = Some(run.into_evidence(false)?);
    }
    Ok(Some(result))
}

/// Whether passing a sample is worth something even if no other test is passed.
fn earns_points(Problem { scoring, tests, .. }: &Problem, sample: usize) -> bool {
    scoring.subtasks().filter(|(_, group)| group.points > 0.0).any(|(index, group)| {
        let own = scoring.tests_of(index);
        own.contains(&sample)
            && (group.aggregation == Aggregation::Sum || own.iter().all(|&test| tests[test].is_sample))
    })
}

fn is_output(file: &Path) -> bool {
    EXTENSIONS.contains(&&*paths::extension(file).to_lowercase())
}

/// Reduces a numbered name to its number, so that CMS's `output_007` matches the test `7`.
fn without_prefix(name: &str) -> String {
    let number = name.strip_prefix("output").map_or(name, |rest| rest.trim_start_matches(['_', '-']));
    number.parse::<u64>().map_or(name.into(), |number| number.to_string())
}
