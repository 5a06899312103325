//! Turns subtasks into the folders under `data/`, with settings that make Kattis and DOMjudge score as we do.
//!
//! Kattis gives a group's `accept_score` for each test, and DOMjudge gives it once. DOMjudge also overlooks a failed
//! test among tests that have a `score.txt`. Both agree on a group of one test, so a test with a score of its own gets one.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use judge_engine::host::Host;
use judge_model::{Aggregation, Group, Member, Problem, Report, Scoring, Verdict};

use crate::Target;
use crate::contents::{Contents, allowed_name};
use crate::losses::ExportLoss;

/// Grader flags that DOMjudge does not know. They affect only the verdict, not the score.
const KATTIS_FLAGS: [&str; 2] = ["first_error", "accept_if_any_accepted"];

pub struct TestData {
    pub target: Target,
    /// If false, a solution passes or fails as a whole.
    pub is_scoring: bool,
    pub has_partial_credit: bool,
    /// The jury may give partial credit, whether or not the package passes it on.
    pub has_scoring_jury: bool,
    /// In the order in which they are run.
    pub folders: Vec<TestFolder>,
}

#[derive(Default)]
pub struct TestFolder {
    /// Below `data/`.
    pub path: String,
    /// Whether its remaining tests or folders are still run after one has failed.
    goes_on: bool,
    grader_flags: &'static str,
    /// Empty if it only holds other folders.
    pub tests: Vec<usize>,
    /// The subtask whose rules the tests obey.
    pub subtask: Option<String>,
    /// Full marks.
    points: f64,
    /// A test must be passed in full, or else it fails.
    pub is_all_or_nothing: bool,
    /// Whether its tests' scores add up. If not, the lowest counts.
    is_sum: bool,
}

/// A folder in the package that holds tests.
pub struct Leaf<'a> {
    pub path: String,
    pub tests: &'a [usize],
    /// What each of them earns.
    pub points: f64,
}

impl TestData {
    pub fn of(
        host: &Host,
        problem: &Problem,
        target: Target,
        has_scoring_jury: bool,
        keeps_partial_credit: bool,
    ) -> Result<Self> {
        let has_partial_credit = has_scoring_jury && keeps_partial_credit;
        let Problem { scoring, tests, .. } = problem;
        let subtasks = flat_subtasks(scoring)?;
        let (samples, mut secret): (Vec<usize>, Vec<usize>) = (0..tests.len()).partition(|&test| tests[test].is_sample);
        ensure!(!secret.is_empty(), "it has only samples; `judge generate` makes more tests");
        let scored = scoring.tests_of(scoring.root);
        let unscored = secret.extract_if(.., |test| scored.binary_search(test).is_err());
        let unscored = Vec::from_iter(unscored.map(|test| &tests[test].name));
        if !unscored.is_empty() {
            host.warn(ExportLoss::UnscoredTests { problem: &problem.name, tests: &unscored });
        }

        // A problem is undivided if one subtask holds every test and can only be passed or failed.
        let only = if let [(_, only)] = subtasks[..] { Some(only) } else { None };
        let whole = only.filter(|only| only.members.len() == tests.len());
        let undivided = whole.filter(|whole| whole.aggregation != Aggregation::Sum && !has_partial_credit);
        let is_scoring = match target {
            Target::Kattis => undivided.is_none_or(|whole| whole.points != 100.0),
            Target::Domjudge => undivided.is_none() && keeps_partial_credit,
            // A scoring contest takes no other kind of problem.
            Target::DomjudgeScoring => true,
        };
        let data = |folders| Self { target, is_scoring, has_partial_credit, has_scoring_jury, folders };
        if !is_scoring {
            let own = [("sample", samples), ("secret", secret)].into_iter().filter(|(_, tests)| !tests.is_empty());
            return Ok(data(Vec::from_iter(own.map(|(path, tests)| TestFolder {
                path: path.into(),
                tests,
                subtask: whole.map(|whole| whole.name.clone()),
                is_all_or_nothing: true,
                ..TestFolder::default()
            }))));
        }

        let total = subtasks.iter().map(|(_, group)| rounded(group.points)).sum();
        let mut folders = vec![TestFolder::parent("", "ignore_sample", total)];
        if !samples.is_empty() {
            folders.push(TestFolder { tests: samples, ..TestFolder::parent("sample", "first_error sum", 0.0) });
        }
        folders.push(TestFolder::parent("secret", "first_error sum accept_if_any_accepted", total));
        for (number, &(index, group)) in subtasks.iter().enumerate() {
            let path = format!("secret/{}", numbered(number, subtasks.len(), &group.name));
            folders.extend(subtask_folders(scoring, index, path));
        }
        folders.iter_mut().for_each(|folder| folder.is_all_or_nothing |= !has_partial_credit);
        Ok(data(folders))
    }

    pub fn with_tests(&self) -> impl Iterator<Item = &TestFolder> {
        self.folders.iter().filter(|folder| !folder.tests.is_empty())
    }

    /// Whether a folder's tests affect the result. Samples do so only in a pass-fail problem.
    pub fn counts(&self, folder: &TestFolder) -> bool {
        !self.is_scoring || folder.subtask.is_some()
    }

    pub fn test_count(&self) -> usize {
        HashSet::<&usize>::from_iter(self.folders.iter().flat_map(|folder| &folder.tests)).len()
    }

    /// Where a folder's tests go: in the folder itself, or each in a subfolder if it has a score of its own.
    pub fn leaves<'a>(&self, problem: &Problem, folder: &'a TestFolder) -> Vec<Leaf<'a>> {
        let &TestFolder { ref path, ref tests, points, is_sum, .. } = folder;
        if !(is_sum || (self.has_partial_credit && self.counts(folder))) {
            return vec![Leaf { path: path.clone(), tests, points }];
        }
        // Rounded shares must still add up to the points.
        let of_first = |count: usize| rounded(points * count as f64 / tests.len() as f64);
        Vec::from_iter(tests.chunks(1).enumerate().map(|(place, test)| Leaf {
            path: format!("{path}/{}", numbered(place, tests.len(), &problem.tests[test[0]].name)),
            tests: test,
            points: if is_sum { rounded(of_first(place + 1) - of_first(place)) } else { points },
        }))
    }

    /// `is_wrapped` says that the output validator is our script, which needs the folder's name as an argument.
    pub fn add(&self, problem: &Problem, is_wrapped: bool, contents: &mut Contents) -> Result<()> {
        for folder in &self.folders {
            let leaves = if folder.tests.is_empty() { Vec::new() } else { self.leaves(problem, folder) };
            if leaves.iter().all(|leaf| leaf.path != folder.path) {
                contents.add(&settings_file(&folder.path), self.grading(folder, folder.points))?;
            }
            for Leaf { path, tests, points } in leaves {
                let mut settings = format!("input_validator_flags: {}\n", folder.path);
                settings.extend(is_wrapped.then(|| format!("output_validator_flags: {path}\n")));
                settings.extend(
                    self.is_scoring.then(|| format!("accept_score: {points}\n{}", self.grading(folder, points))),
                );
                contents.add(&settings_file(&path), settings)?;
                for (number, &test) in tests.iter().enumerate() {
                    let name = numbered(number, tests.len(), &problem.tests[test].name);
                    contents.add_test(&format!("data/{path}/{name}"), test)?;
                }
            }
        }
        Ok(())
    }

    /// The lines of `testdata.yaml` that say how scores are combined.
    fn grading(&self, folder: &TestFolder, most: f64) -> String {
        let is_known = |flag: &&str| self.target == Target::Kattis || !KATTIS_FLAGS.contains(flag);
        let flags = Vec::from_iter(folder.grader_flags.split(' ').filter(is_known)).join(" ");
        let on_reject = if folder.goes_on { "continue" } else { "break" };
        format!("on_reject: {on_reject}\ngrader_flags: {flags}\nrange: 0 {}\n", rounded(most))
    }

    /// The verdict that the target would give: `PC` if it accepts with less than the full score, else the first failure.
    pub fn verdict(&self, report: &Report) -> Verdict {
        let deciding = self.with_tests().filter(|folder| self.counts(folder));
        let deciding = Vec::from_iter(deciding.map(|folder| (folder, folder.verdicts(report))));
        let mut all = deciding.iter().flat_map(|(_, verdicts)| verdicts.iter().copied());
        if all.clone().all(|verdict| verdict == Verdict::Ac) {
            return Verdict::Ac;
        }
        let is_passed = |(folder, verdicts): &(&TestFolder, Vec<Verdict>)| {
            let passed = verdicts.iter().filter(|verdict| verdict.is_pass()).count();
            passed >= if folder.is_sum { 1 } else { verdicts.len() }
        };
        let mut subtasks = deciding.chunk_by(|(a, _), (b, _)| a.path.split('/').nth(1) == b.path.split('/').nth(1));
        if self.is_scoring && self.target == Target::Kattis && subtasks.any(|folders| folders.iter().all(is_passed)) {
            return Verdict::Pc;
        }
        all.find(|verdict| verdict.is_failure()).unwrap_or(report.verdict)
    }
}

impl TestFolder {
    fn verdicts(&self, report: &Report) -> Vec<Verdict> {
        let own = report.results_of(&self.tests).map(|(_, result)| result.verdict);
        own.map(|verdict| if verdict == Verdict::Pc && self.is_all_or_nothing { Verdict::Wa } else { verdict })
            .collect()
    }

    fn parent(path: &str, grader_flags: &'static str, points: f64) -> Self {
        Self { path: path.into(), goes_on: true, grader_flags, points, ..Self::default() }
    }
}

/// Fails unless the score is a sum of subtasks, in each of which all tests are worth the same.
fn flat_subtasks(scoring: &Scoring) -> Result<Vec<(usize, &Group)>> {
    let (subtasks, root) = (Vec::from_iter(scoring.subtasks()), &scoring.groups[scoring.root]);
    let is_flat = root.members.iter().copied().eq(subtasks.iter().map(|&(index, _)| Member::Group(index)));
    ensure!(
        is_flat && root.aggregation == Aggregation::Sum,
        "its groups are nested, or do not simply add up; only plain subtasks can be exported"
    );
    for (index, Group { name, points, members, aggregation, .. }) in subtasks.iter().copied() {
        ensure!(!members.is_empty(), "subtask {name} has no tests");
        let usual = Group::subtask(name, *points, aggregation.clone(), &scoring.tests_as_listed(index));
        ensure!(
            [Aggregation::Min, Aggregation::Sum, Aggregation::AllOrNothing].contains(aggregation)
                && (*aggregation == Aggregation::AllOrNothing || usual.members == *members),
            "subtask {name} is scored neither by its least test nor by equal shares"
        );
    }
    Ok(subtasks)
}

/// The format has no `requires`, so the tests of the required subtasks come first, and the least score of all counts.
fn subtask_folders(scoring: &Scoring, index: usize, path: String) -> Vec<TestFolder> {
    let points = rounded(scoring.groups[index].points);
    let folder = |group: usize, path: String| {
        let (Group { name, aggregation, .. }, tests) = (&scoring.groups[group], scoring.tests_of(group));
        let is_sum = group == index && *aggregation == Aggregation::Sum;
        TestFolder {
            path,
            goes_on: is_sum,
            grader_flags: if is_sum { "first_error sum accept_if_any_accepted" } else { "first_error min" },
            subtask: Some(name.clone()),
            points,
            is_all_or_nothing: group != index || *aggregation == Aggregation::AllOrNothing,
            is_sum,
            tests,
        }
    };
    let parts = Vec::from_iter(scoring.dependencies_of(index).into_iter().chain([index]));
    if parts.len() == 1 {
        return vec![folder(index, path)];
    }
    let inner = parts.iter().enumerate().map(|(number, &part)| {
        folder(part, format!("{path}/{}", numbered(number, parts.len(), &scoring.groups[part].name)))
    });
    // DOMjudge runs tests side by side, and under `break` it could score a sum before a required subtask has failed.
    [TestFolder::parent(&path, "first_error min", points)].into_iter().chain(inner).collect()
}

fn settings_file(folder: &str) -> String {
    format!("data/{folder}/testdata.yaml").replace("//", "/")
}

/// The default grader prints six decimal places, and a score above a group's range is an error.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

/// Kattis runs files in the order of their names. `place` counts from 0.
fn numbered(place: usize, count: usize, name: &str) -> String {
    allowed_name(&format!("{:0width$}-{}", place + 1, name.replace('/', "-"), width = count.to_string().len()))
}
