//! `import --collection`: lists a folder as a collection, and counts what it covers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judge_base::paths::{self, At};
use judge_engine::host::Host;
use judge_problems::workspace::{Workspace, scaffold};

use crate::survey::{Find, FoundItem};
use crate::trail::ProblemId;
use crate::{identity, index, settings};

pub struct AddedCollection {
    pub folder: PathBuf,
    pub was_listed: bool,
    pub has_made_workspace: bool,
    /// By the site's name.
    pub sites: BTreeMap<&'static str, SiteCoverage>,
    /// How many problems the workspace has, and how many of those it covers.
    pub own_problems: usize,
    pub own_covered: usize,
}

/// Numbers of problems.
#[derive(Default)]
pub struct SiteCoverage {
    pub problems: usize,
    pub with_solutions: usize,
    pub with_generators: usize,
    pub with_validator: usize,
    pub with_checker: usize,
    /// Names that may be titles. Nothing tells whether they are, until a problem with such a title is judged.
    pub titles: usize,
}

pub fn add_collection(host: &Host, folder: &Path) -> Result<AddedCollection> {
    let (root, shown, workspace) = (folder.canonicalize().at(folder)?, paths::shown(folder), &host.config.root);
    ensure!(root.is_dir(), "{shown}: a collection is a folder, such as a clone of a repository");
    ensure!(
        root != *workspace,
        "{shown}: a workspace cannot be its own collection; keep your own work and the collection in two folders"
    );
    let finds = index::renew(host, &root)?.finds;
    ensure!(
        !finds.is_empty(),
        "{shown}: covers no problem, since no source in it is named after one, as 1753.cpp, 1234/A.cpp, abc123_a.py and \
         kattis/hello.c are"
    );
    let was_listed = host.config.collections.iter().any(|own| own.canonicalize().is_ok_and(|own| own == root));
    let has_made_workspace = scaffold::mark_workspace(workspace)?;
    if !was_listed {
        settings::list(workspace, &root)?;
    }
    let covered = HashSet::<&ProblemId>::from_iter(finds.iter().map(|find| &find.problem));
    let own = Workspace::new(workspace);
    let is_covered = |path: &Path| identity::of_problem(path, &paths::name(path)).iter().any(|id| covered.contains(id));
    Ok(AddedCollection {
        folder: folder.into(),
        was_listed,
        has_made_workspace,
        sites: by_site(&finds),
        own_problems: own.known().len(),
        own_covered: own.known().iter().filter(|(path, _)| is_covered(path)).count(),
    })
}

fn by_site(finds: &[Find]) -> BTreeMap<&'static str, SiteCoverage> {
    let mut by_problem = HashMap::<&ProblemId, Vec<&Find>>::new();
    finds.iter().for_each(|find| by_problem.entry(&find.problem).or_default().push(find));
    let mut sites = BTreeMap::<_, SiteCoverage>::new();
    for (problem, finds) in by_problem {
        let site = sites.entry(problem.site.name).or_default();
        if finds.iter().all(|find| find.is_by_title) {
            site.titles += 1;
            continue;
        }
        let curated = Vec::from_iter(finds.iter().filter_map(|find| match &find.item {
            FoundItem::Curated(folder) => Some(folder),
            FoundItem::Solution(_) => None,
        }));
        site.problems += 1;
        site.with_solutions +=
            usize::from(curated.len() < finds.len() || curated.iter().any(|own| !own.solutions.is_empty()));
        site.with_generators +=
            usize::from(curated.iter().any(|own| own.generators.len() + own.single_generators.len() > 0));
        site.with_validator += usize::from(curated.iter().any(|own| own.validator.is_some()));
        site.with_checker += usize::from(curated.iter().any(|own| own.checker.is_some()));
    }
    sites
}
