//! Puts each solution in the folder that stands for what Kattis will say of it.

use anyhow::{Result, ensure};

use super::contents::{Contents, allowed_name};
use super::groups::TestData;
use crate::build::Sources;
use crate::host::Host;
use crate::model::{Problem, Report, Verdict};
use crate::{paths, text};

/// The judge's names for those that problemtools has.
const LANGUAGES: &str = "c cpp csharp go haskell java javascript kotlin ocaml pascal pypy python python2 ruby rust";

/// `reports` are those of the problem's solutions, in order. Returns how many were added.
pub fn add(
    host: &Host,
    problem: &Problem,
    data: &TestData,
    reports: &[Report],
    contents: &mut Contents,
) -> Result<usize> {
    let mut added = 0;
    for (solution, report) in problem.solutions.iter().zip(reports) {
        let sources = Sources::gather(&host.config, &problem.build_context, &solution.program)?;
        let category = match (data.verdict(report), &sources.language.name) {
            (_, language) if !LANGUAGES.split(' ').any(|own| own == language) => Err(format!("language {language}")),
            (Verdict::Ac, _) => Ok("accepted"),
            (Verdict::Pc, _) => Ok("partially_accepted"),
            (Verdict::Wa, _) => Ok("wrong_answer"),
            (Verdict::Tle, _) => Ok("time_limit_exceeded"),
            (Verdict::Re | Verdict::Mle, _) => Ok("run_time_error"),
            (other, _) => Err(format!("folder for {other}")),
        };
        match category {
            Ok(category) => add_one(contents, &format!("submissions/{category}"), &sources).map(|()| added += 1)?,
            Err(lack) => host.warn(format!("{} is left out, as the package has no {lack}", report.submission)),
        }
    }
    ensure!(contents.has("submissions/accepted"), "a Kattis package needs a right solution; set `reference`");
    Ok(added)
}

/// A program is one file, unless it has several or its name is taken.
fn add_one(contents: &mut Contents, category: &str, sources: &Sources) -> Result<()> {
    let file = format!("{category}/{}", allowed_name(&paths::name(&sources.entry)));
    if sources.files.len() == 1 && !contents.has(&file) {
        return contents.add(&file, sources.files[&sources.entry].content.clone());
    }
    let mut folder = format!("{category}/{}", allowed_name(&paths::stem(&sources.entry)));
    while contents.has(&folder) {
        folder.push('_');
    }
    add_folder(contents, &folder, sources)
}

/// Among several files, Kattis starts from the one called main.
pub fn add_folder(contents: &mut Contents, folder: &str, sources: &Sources) -> Result<()> {
    sources.files.iter().try_for_each(|(name, source)| {
        let is_start = *name == sources.entry && sources.language.starts_from_one_file();
        let name =
            if is_start { name.with_file_name(format!("main.{}", paths::extension(name))) } else { name.clone() };
        contents.add(&format!("{folder}/{}", text::from_os(name)), source.content.clone())
    })
}
