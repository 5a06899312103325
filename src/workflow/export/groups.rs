//! From subtasks to the folders under `data/`, with the settings by which Kattis's default grader scores as the judge does.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::contents::{Contents, allowed_name};
use crate::host::Host;
use crate::model::{Aggregation, Group, Member, Problem, Report, Scoring, Verdict};
use crate::text;

pub struct TestData {
    /// Otherwise a solution passes or fails as a whole.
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
    path: String,
    /// Its lines for `testdata.yaml`.
    settings: String,
    /// There are none if it only holds other folders.
    pub tests: Vec<usize>,
    /// The subtask whose rules the tests obey.
    pub subtask: Option<String>,
    /// What a test earns.
    pub points: f64,
    /// A test must be passed in full, or else it fails.
    pub is_all_or_nothing: bool,
    /// Its tests add up, and otherwise the least counts.
    is_sum: bool,
}

impl TestData {
    pub fn of(host: &Host, problem: &Problem, has_scoring_jury: bool, keeps_partial_credit: bool) -> Result<Self> {
        let has_partial_credit = has_scoring_jury && keeps_partial_credit;
        let Problem { scoring, tests, .. } = problem;
        let subtasks = flat_subtasks(scoring)?;
        let (samples, secret): (Vec<usize>, Vec<usize>) = (0..tests.len()).partition(|&test| tests[test].is_sample);
        ensure!(!secret.is_empty(), "it has only samples; `judge generate` makes more tests");
        let folder =
            |path: &str, tests, subtask| TestFolder { path: path.into(), tests, subtask, ..TestFolder::default() };

        if let [(_, only)] = subtasks[..]
            && (only.points, only.members.len()) == (100.0, tests.len())
            && only.aggregation != Aggregation::Sum
            && !has_partial_credit
        {
            let own = [("sample", samples), ("secret", secret)].into_iter().filter(|(_, tests)| !tests.is_empty());
            let folders = own.map(|(path, tests)| TestFolder {
                is_all_or_nothing: true,
                ..folder(path, tests, Some(only.name.clone()))
            });
            return Ok(Self { is_scoring: false, has_partial_credit, has_scoring_jury, folders: folders.collect() });
        }

        let scored = scoring.tests_of(scoring.root);
        let unscored = Vec::from_iter(
            secret.iter().filter(|test| scored.binary_search(test).is_err()).map(|&own| &tests[own].name),
        );
        if !unscored.is_empty() {
            host.warn(format!("{}: tests in no subtask are left out: {}", problem.name, text::listing(&unscored, 5)));
        }
        let total = subtasks.iter().map(|(_, group)| rounded(group.points)).sum();
        let mut folders = vec![TestFolder::above("", settings("continue", "ignore_sample", total))];
        if !samples.is_empty() {
            folders.push(TestFolder {
                settings: settings("continue", "first_error", 0.0),
                ..folder("sample", samples, None)
            });
        }
        folders.push(TestFolder::above("secret", settings("continue", "first_error accept_if_any_accepted", total)));
        for (number, &(index, group)) in subtasks.iter().enumerate() {
            let path = format!("secret/{}", numbered(number, subtasks.len(), &group.name));
            folders.extend(subtask_folders(scoring, index, path));
        }
        folders.iter_mut().for_each(|folder| folder.is_all_or_nothing |= !has_partial_credit);
        Ok(Self { is_scoring: true, has_partial_credit, has_scoring_jury, folders })
    }

    /// The folders with tests, each with the word by which the validators know it.
    pub fn cases(&self) -> impl Iterator<Item = (&str, &TestFolder)> {
        self.folders.iter().filter(|folder| !folder.tests.is_empty()).map(|folder| (folder.path.as_str(), folder))
    }

    pub fn test_count(&self) -> usize {
        HashSet::<&usize>::from_iter(self.folders.iter().flat_map(|folder| &folder.tests)).len()
    }

    /// `is_wrapped` if the output validator is a script, which must be told the folder.
    pub fn add(&self, problem: &Problem, is_wrapped: bool, contents: &mut Contents) -> Result<()> {
        for TestFolder { path, settings, tests, points, .. } in &self.folders {
            let (mut settings, folder) = (settings.clone(), format!("data/{path}"));
            if !tests.is_empty() {
                settings.extend(self.is_scoring.then(|| format!("accept_score: {points}\n")));
                settings += &format!("input_validator_flags: {path}\n");
                settings.extend(is_wrapped.then(|| format!("output_validator_flags: {path}\n")));
            }
            contents.add(&format!("{}/testdata.yaml", folder.trim_end_matches('/')), settings)?;
            for (number, test) in tests.iter().map(|&test| &problem.tests[test]).enumerate() {
                let name = format!("{folder}/{}", numbered(number, tests.len(), &test.name));
                contents.add_test_file(&format!("{name}.in"), test.input.clone())?;
                match test.answer.exists() {
                    true => contents.add_test_file(&format!("{name}.ans"), test.answer.clone())?,
                    false => contents.add(&format!("{name}.ans"), "")?,
                }
            }
        }
        Ok(())
    }

    /// What Kattis makes of a report: `PC` where it accepts with less than the full score, and else the first failure.
    pub fn verdict(&self, report: &Report) -> Verdict {
        let deciding = self.cases().filter(|(path, _)| !self.is_scoring || *path != "sample");
        let deciding = Vec::from_iter(deciding.map(|(_, folder)| (folder, folder.verdicts(report))));
        let mut all = deciding.iter().flat_map(|(_, verdicts)| verdicts.iter().copied());
        if all.clone().all(|verdict| verdict == Verdict::Ac) {
            return Verdict::Ac;
        }
        let is_passed = |(folder, verdicts): &(&TestFolder, Vec<Verdict>)| {
            let passed = verdicts.iter().filter(|verdict| verdict.is_pass()).count();
            passed >= if folder.is_sum { 1 } else { verdicts.len() }
        };
        let mut subtasks = deciding.chunk_by(|(a, _), (b, _)| a.path.split('/').nth(1) == b.path.split('/').nth(1));
        if self.is_scoring && subtasks.any(|folders| folders.iter().all(is_passed)) {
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

    fn above(path: &str, settings: String) -> Self {
        Self { path: path.into(), settings, ..Self::default() }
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

/// Kattis has no `requires`, so the tests of the required subtasks come first, and the least score of all counts.
fn subtask_folders(scoring: &Scoring, index: usize, path: String) -> Vec<TestFolder> {
    let points = rounded(scoring.groups[index].points);
    let folder = |group: usize, path: String| {
        let (Group { name, aggregation, .. }, tests) = (&scoring.groups[group], scoring.tests_of(group));
        let is_sum = group == index && *aggregation == Aggregation::Sum;
        let (on_reject, flags) = if is_sum { ("continue", "sum accept_if_any_accepted") } else { ("break", "min") };
        TestFolder {
            path,
            settings: settings(on_reject, &format!("first_error {flags}"), points),
            subtask: Some(name.clone()),
            points: if is_sum { points / tests.len() as f64 } else { points },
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
    [TestFolder::above(&path, settings("break", "first_error min", points))].into_iter().chain(inner).collect()
}

fn settings(on_reject: &str, grader_flags: &str, most: f64) -> String {
    format!("on_reject: {on_reject}\ngrader_flags: {grader_flags}\nrange: 0 {}\n", rounded(most))
}

/// The default grader prints six decimal places, and a score above a group's range is an error.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

/// Kattis runs files in the order of their names. `place` counts from 0.
fn numbered(place: usize, count: usize, name: &str) -> String {
    allowed_name(&format!("{:0width$}-{}", place + 1, name.replace('/', "-"), width = count.to_string().len()))
}
