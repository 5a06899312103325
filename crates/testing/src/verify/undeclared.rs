//! Finds solutions in a problem's folders that have no declared result.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use judge_base::paths;
use judge_engine::build::Sources;
use judge_engine::host::Host;
use judge_model::Problem;
use judge_problems::format_file;
use judge_problems::workspace::Workspace;
use judge_storage::files;

use super::finding::Finding;
use crate::confirmed_format;

/// Looks at the problem's folder under solutions/, and beside each declared solution.
pub fn solutions(host: &Host, problem: &Problem) -> Result<Vec<Finding>> {
    let home = Workspace::new(&host.config.root).solutions().join(&problem.name);
    // For a package in another judge's format, that folder holds a contestant's solutions and not the setter's.
    let is_its_own = home.canonicalize().is_ok_and(|real| problem.build_context.bounds.contains(&real));
    let mut candidates = BTreeSet::from_iter(if is_its_own { files::descendants(&home)? } else { Vec::new() });
    for folder in BTreeSet::from_iter(problem.declared.solutions.iter().map(|own| paths::folder_of(own.program.path())))
    {
        candidates.extend(files::children(folder)?);
    }

    let rule_programs = confirmed_format(problem)?.map(|format| format_file::rule_programs(problem, &format));
    let declared = problem.declared.solutions.iter().filter(|own| !own.expectations.is_empty()).map(|own| &own.program);
    let programs = (declared.chain(problem.making.generators.iter().map(|own| &own.program)))
        .chain(problem.declared.validators.iter().chain(rule_programs.iter().flatten()).map(|own| &own.program))
        .chain(problem.grounds.witnesses.iter().flat_map(|own| &own.program))
        .chain(problem.task.juries().into_iter().map(|own| &own.program));
    let mut used: Vec<PathBuf> =
        problem.build_context.graders.iter().flat_map(|own| &own.files).map(|(_, path)| path.clone()).collect();
    for program in programs {
        let sources = Sources::gather(&host.config, &problem.build_context, program).into_iter();
        used.extend(sources.flat_map(|own| own.files.into_values()).map(|source| source.origin));
        used.extend(program.paths.iter().cloned());
    }
    let mut known: HashSet<PathBuf> = used.iter().filter_map(|path| path.canonicalize().ok()).collect();

    candidates.retain(|path| path.is_file() && host.config.language_of(path).is_some());
    let unknown = candidates.iter().filter(|path| path.canonicalize().is_ok_and(|real| known.insert(real)));
    let names = Vec::from_iter(unknown.map(|path| paths::shown(path)));
    Ok(Vec::from_iter((!names.is_empty()).then_some(Finding::Undeclared(names))))
}
