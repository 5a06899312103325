//! Which of a problem's stored tests its generators have made. `regen` notes that in the cache.

use std::collections::BTreeSet;

use anyhow::Result;
use judge_engine::host::Host;
use judge_model::{InputPart, Problem};
use judge_storage::cache::CacheKey;

pub struct InputOrigins {
    key: CacheKey,
    /// The tests that a generator line of the problem makes now.
    planned: BTreeSet<String>,
    /// The existing tests that `regen` has ever made. `None` if it has not run on this machine.
    noted: Option<BTreeSet<String>>,
    /// The planned names without their numbers, such as `random-` for `random-12`.
    patterns: BTreeSet<String>,
}

impl InputOrigins {
    pub fn of(host: &Host, problem: &Problem) -> Self {
        let recipes = problem.making.recipes.iter().filter(|_| problem.storage.tests_folder.is_some());
        let recipes = recipes.filter(|recipe| !problem.tests[recipe.test].is_generated());
        let by_program = recipes.filter(|own| own.input.iter().any(|part| matches!(part, InputPart::Generated(_))));
        let planned = BTreeSet::from_iter(by_program.map(|recipe| problem.tests[recipe.test].name.clone()));
        let key = CacheKey::new("made-tests", &problem.root.as_os_str());
        let still_there = |noted: BTreeSet<String>| {
            problem.tests.iter().map(|test| &test.name).filter(|name| noted.contains(*name)).cloned().collect()
        };
        let noted = host.cache.recall(&key).map(still_there);
        Self { key, patterns: planned.iter().map(|name| pattern(name)).collect(), planned, noted }
    }

    /// Whether a generator line made the test and has since been deleted. Without a note, this guesses from the name.
    pub fn is_left_behind(&self, name: &str) -> bool {
        let was_made = || self.noted.as_ref().map_or(self.patterns.contains(&pattern(name)), |all| all.contains(name));
        !self.planned.contains(name) && was_made()
    }

    /// Notes that the planned tests have been made.
    pub fn note(&self, host: &Host) -> Result<()> {
        let all = BTreeSet::from_iter(self.planned.iter().chain(self.noted.iter().flatten()));
        host.cache.remember(&self.key, &all, Vec::new())
    }
}

fn pattern(name: &str) -> String {
    name.trim_end_matches(|c: char| c.is_ascii_digit()).into()
}
