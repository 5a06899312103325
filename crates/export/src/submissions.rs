//! Puts each solution in the folder for the verdict that the target will give it, such as `wrong_answer`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use judge_base::{paths, text};
use judge_engine::build::{self, Sources};
use judge_engine::host::Host;
use judge_model::{Problem, Report, Solution, Verdict};

use crate::Target;
use crate::contents::{Contents, allowed_name};
use crate::groups::TestData;
use crate::losses::ExportLoss;

/// The languages that problemtools supports, by our names for them.
const LANGUAGES: &str = "c cpp csharp go haskell java javascript kotlin ocaml pascal pypy python python2 ruby rust";

/// `reports` are those of the problem's solutions, in order. Returns how many were added.
pub fn add(
    host: &Host,
    problem: &Problem,
    data: &TestData,
    reports: &[Report],
    contents: &mut Contents,
) -> Result<usize> {
    let (mut added, is_for_kattis) = (Vec::new(), data.target == Target::Kattis);
    for (Solution { program, .. }, report) in problem.declared.solutions.iter().zip(reports) {
        let mut sources = Sources::gather(&host.config, &problem.build_context, program)?;
        define_macros(&mut sources);
        let (verdict, solution, language) = (data.verdict(report), &report.submission.name, &sources.language.name);
        let category = match verdict {
            _ if !LANGUAGES.split(' ').any(|known| known == language) => {
                Err(ExportLoss::SolutionLanguage { solution, language })
            }
            _ if !is_for_kattis && has_folders(&sources) => Err(ExportLoss::SolutionInFolders { solution }),
            Verdict::Pc if is_for_kattis => Ok("partially_accepted"),
            Verdict::Ac | Verdict::Pc => Ok("accepted"),
            Verdict::Wa => Ok("wrong_answer"),
            Verdict::Tle => Ok("time_limit_exceeded"),
            Verdict::Re | Verdict::Mle => Ok("run_time_error"),
            _ => Err(ExportLoss::SolutionVerdict { solution, verdict }),
        };
        match category {
            Ok(category) => {
                if let Some(why) = &build::solution(host, problem, program)?.fallback_note() {
                    host.warn(ExportLoss::MayNotCompile { solution, why });
                }
                add_one(contents, &format!("submissions/{category}"), &sources)?;
                added.push(verdict);
            }
            Err(loss) => host.warn(loss),
        }
    }
    ensure!(added.contains(&Verdict::Ac), "the package needs a right solution; set `reference`");
    Ok(added.len())
}

pub fn has_folders(sources: &Sources) -> bool {
    sources.files.keys().any(|name| name.iter().count() > 1)
}

/// A contest system compiles without our `-D` flags. So each such macro that a solution uses is defined in its source.
fn define_macros(sources: &mut Sources) {
    let mut macros = BTreeMap::new();
    for word in sources.language.compile.0.iter().chain(&sources.flags) {
        if let Some(definition) = word.strip_prefix("-D") {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            macros.insert(name, value);
        } else if let Some(name) = word.strip_prefix("-U") {
            macros.remove(name);
        }
    }
    macros.retain(|name, _| sources.files.values().any(|source| text::from_bytes(&source.content).contains(name)));
    let lines = String::from_iter(macros.iter().map(|(name, value)| format!("#define {name} {value}\n")));
    if ["c", "cpp"].contains(&sources.language.name.as_str()) {
        for source in sources.files.values_mut().filter(|source| source.is_unit) {
            source.content.splice(..0, lines.bytes());
        }
    }
}

/// A solution gets a folder of its own if it has several files, or if its file name is taken.
fn add_one(contents: &mut Contents, category: &str, sources: &Sources) -> Result<()> {
    let file = format!("{category}/{}", allowed_name(&paths::name(&sources.entry)));
    if sources.files.len() == 1 && !contents.has(&file) {
        return contents.add(&file, sources.files[&sources.entry].content.clone());
    }
    let mut folder = format!("{category}/{}", allowed_name(&paths::stem(&sources.entry)));
    while contents.has(&folder) {
        folder.push('_');
    }
    // Among several files, Kattis starts from the one called main.
    sources.files.iter().try_for_each(|(name, source)| {
        let is_start = *name == sources.entry && sources.language.starts_from_one_file();
        let name =
            if is_start { name.with_file_name(format!("main.{}", paths::extension(name))) } else { name.clone() };
        contents.add(&format!("{folder}/{}", text::from_os(name)), source.content.clone())
    })
}
