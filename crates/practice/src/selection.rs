//! Which of a problem's tests the user wants run.

use anyhow::{Context, Result, ensure};
use globset::{Glob, GlobMatcher};
use judge_base::text;
use judge_model::Problem;

/// A test is run if it passes every kind of filter that is given.
#[derive(Default)]
pub struct TestSelection {
    /// The subtasks that these require are run too.
    pub subtasks: Vec<String>,
    /// Globs over the tests' names.
    pub patterns: Vec<String>,
    pub only_samples: bool,
}

impl TestSelection {
    pub fn is_whole(&self) -> bool {
        self.subtasks.is_empty() && self.patterns.is_empty() && !self.only_samples
    }

    pub fn tests_of(&self, problem: &Problem) -> Result<Vec<usize>> {
        let mut in_subtasks = vec![self.subtasks.is_empty(); problem.tests.len()];
        for name in &self.subtasks {
            subtask_tests(problem, name)?.for_each(|test| in_subtasks[test] = true);
        }
        let globs = self.patterns.iter().map(|pattern| matcher(problem, pattern)).collect::<Result<Vec<_>>>()?;
        let is_chosen = |&index: &usize| {
            let test = &problem.tests[index];
            in_subtasks[index]
                && (test.is_sample || !self.only_samples)
                && (globs.is_empty() || globs.iter().any(|glob| glob.is_match(&test.name)))
        };
        let chosen: Vec<usize> = (0..problem.tests.len()).filter(is_chosen).collect();
        let noun = if self.only_samples { "samples" } else { "tests" };
        ensure!(!chosen.is_empty(), "{} has no such {noun}", problem.name);
        Ok(chosen)
    }
}

fn subtask_tests(problem: &Problem, name: &str) -> Result<impl Iterator<Item = usize>> {
    let scoring = &problem.scoring;
    let found = scoring.subtasks().find(|(_, group)| group.name == name || group.name.ends_with(&format!("/{name}")));
    let known = || scoring.subtasks().map(|(_, group)| group.name.as_str()).collect::<Vec<_>>().join(", ");
    let (group, _) = found.with_context(|| format!("{} has no subtask `{name}`, only {}", problem.name, known()))?;
    Ok(scoring.dependencies_of(group).into_iter().chain([group]).flat_map(|group| scoring.tests_of(group)))
}

/// A pattern that matches no test is an error.
fn matcher(problem: &Problem, pattern: &str) -> Result<GlobMatcher> {
    let glob = Glob::new(pattern)?.compile_matcher();
    let names = || problem.tests.iter().map(|test| test.name.as_str());
    ensure!(
        names().any(|name| glob.is_match(name)),
        "no test of {} matches `{pattern}`{}",
        problem.name,
        text::suggestion(pattern, names())
    );
    Ok(glob)
}
