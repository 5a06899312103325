//! Writes a problem as a package in the legacy Kattis format, which DOMjudge, Kattis and problemtools all read.

mod contents;
mod groups;
mod losses;
mod programs;
mod statement;
mod submissions;
mod target;
#[cfg(test)]
mod tests;
pub mod view;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_base::units::Time;
use judge_base::{paths, text};
use judge_engine::Engine;
use judge_engine::host::Host;
use judge_model::{Batch, OutputCheck, Phase, Problem, Report, Scale, TaskKind, Verdict};
use judge_problems::overrides::Overrides;
use judge_problems::prepare;
use judge_problems::workspace::Workspace;
use judge_storage::draft;
use judge_testing::verify;
use judge_testing::verify::outcome::Verification;
use judge_view::summary;
use serde_json::json;

use self::contents::Contents;
use self::groups::TestData;
use self::losses::{DomjudgeGap, ExportLoss, MissingFeature};
pub use self::target::Target;

/// Kattis sets the time limit to the slowest right solution's time, times this, rounded up to whole seconds.
const USUAL_MULTIPLIER: f64 = 5.0;
/// With a larger multiplier, small differences between machines would change the limit.
const LARGEST_MULTIPLIER: f64 = 10.0;

pub struct ExportOptions<'a> {
    pub problem: &'a Path,
    pub zip: &'a Path,
    pub target: Target,
    /// If false, a test with partial credit fails, and in a pass-fail contest a solution must pass every subtask.
    pub keeps_partial_credit: bool,
    pub overrides: Overrides,
}

/// The problem must pass `verify`. The zip is written whole or not at all.
pub fn export(engine: &Engine, options: &ExportOptions<'_>) -> Result<Export> {
    let (host, &ExportOptions { problem, zip, target, keeps_partial_credit, ref overrides }) = (&engine.host, options);
    let package = prepare::load_locked(host, &Workspace::new(&host.config.root).resolve(problem)?, overrides)?;
    let name = package.problem.name.clone();
    let exported = || {
        check_features(&package.problem)?;
        let (prepared, mut contents) = (prepare::prepare(engine, package)?, Contents::default());
        let problem = &*prepared.problem;
        statement::add(host, problem, &mut contents)?;
        let reports = verified_reports(verify::check_declared(engine, &prepared, false)?)?;

        let _phase = host.begin(Phase::Exporting, None);
        let has_scoring_jury = programs::gives_partial_credit(host, problem, &reports)?;
        let data = TestData::of(host, problem, target, has_scoring_jury, keeps_partial_credit)?;
        check_target(host, problem, &data)?;
        data.add(problem, programs::is_wrapped(problem, &data), &mut contents)?;
        programs::add_input_validator(host, problem, &data, &mut contents)?;
        programs::add_output_validator(host, problem, &data, &mut contents)?;
        let solutions = submissions::add(host, problem, &data, &reports, &mut contents)?;
        contents.add("problem.yaml", settings(host, problem, &data, &reports))?;
        contents.add(".timelimit", format!("{}\n", problem.limits.time.as_secs_f64()))?;
        draft::replace_with(zip, |file| contents.write(host, problem, file).with_context(|| paths::shown(zip)))?;
        anyhow::Ok(Export { problem: problem.name.clone(), file: zip.into(), tests: data.test_count(), solutions })
    };
    exported().with_context(|| format!("cannot export {name}"))
}

fn check_features(problem: &Problem) -> Result<()> {
    let (task, options) = (&problem.task, || problem.tests.iter().map(|test| test.options()));
    let first_comparison = options().next().and_then(|first| first.comparison);
    let is_unordered_with_tolerance = matches!(
        task.kind,
        TaskKind::Batch(Batch { check: OutputCheck::Compare(rules), .. })
            if rules.spacing.is_unordered() && rules.tolerance.is_some()
    );
    let features = [
        (task.is_output_only, MissingFeature::OutputOnly),
        (matches!(task.kind, TaskKind::Communication(_)), MissingFeature::Communication),
        (!problem.build_context.graders.is_empty(), MissingFeature::FunctionGrader),
        (task.passes > 1, MissingFeature::SeveralPasses),
        (task.named_files().iter().any(Option::is_some), MissingFeature::NamedFiles),
        (task.allows_processes, MissingFeature::Processes),
        (!task.kind.is_interactive() && task.juries().len() > 1, MissingFeature::SeveralCheckers),
        (options().any(|own| own.scale == Scale::Open), MissingFeature::OpenScale),
        (options().any(|own| !own.solution_arguments.is_empty()), MissingFeature::SolutionArguments),
        (options().any(|own| !own.files.is_empty()), MissingFeature::TestFiles),
        (options().any(|own| own.comparison != first_comparison), MissingFeature::ComparisonPerTest),
        (is_unordered_with_tolerance, MissingFeature::UnorderedWithTolerance),
    ];
    let used = Vec::from_iter(features.iter().filter(|(is_used, _)| *is_used).map(|(_, feature)| feature.to_string()));
    ensure!(used.is_empty(), "the package cannot express {}", used.join(", nor "));
    Ok(())
}

/// The reports of the solutions. Fails with the first fault that `verify` found.
fn verified_reports(verification: Verification) -> Result<Vec<Report>> {
    let Verification { problem, errors: mut faults, invalid, solutions, validated, .. } = verification;
    faults.extend(summary::judge_errors(&solutions));
    faults.extend(invalid.iter().map(ToString::to_string));
    for report in &solutions {
        faults.extend(report.follow_up.unmet.iter().flatten().map(|why| format!("{}: {why}", report.submission.name)));
    }
    ensure!(faults.is_empty(), "`judge verify {}` fails: {}", text::quoted(&problem), faults[0]);
    ensure!(validated.is_some(), "the package needs a validator; write or confirm an input.format, or set `validator`");
    Ok(solutions)
}

/// Refuses, or warns of, scores and limits that the contest system would not keep.
fn check_target(host: &Host, problem: &Problem, data: &TestData) -> Result<()> {
    let &TestData { target, is_scoring, has_partial_credit, .. } = data;
    if is_scoring && target != Target::DomjudgeScoring {
        let gap = match has_partial_credit {
            true if target == Target::Kattis && problem.task.kind.is_interactive() => DomjudgeGap::ScoringInteractor,
            true => DomjudgeGap::PartialCredit,
            false => DomjudgeGap::SubtaskPoints,
        };
        target.differs_on_domjudge(host, problem, gap)?;
    }
    if !problem.language_limits.is_empty() {
        ensure!(
            target == Target::Kattis,
            "a package has one limit for all languages; remove [languages] from problem.toml, and set each language's time factor in DOMjudge"
        );
        host.warn(ExportLoss::LanguageLimits { problem: &problem.name });
    }
    Ok(())
}

/// The text of problem.yaml. The title is quoted as a JSON string, which is valid YAML too.
fn settings(host: &Host, problem: &Problem, data: &TestData, reports: &[Report]) -> String {
    let mut lines = vec![format!("name: {}", json!(statement::title(problem)))];
    let interactive = if problem.task.kind.is_interactive() { " interactive" } else { "" };
    if data.is_scoring {
        // DOMjudge does not understand `custom interactive score`, and Kattis takes only one word here.
        let more = if data.target == Target::Kattis { "" } else { interactive };
        lines.push(format!("type: scoring{more}\ngrading:\n  show_test_data_groups: true"));
    }
    lines.push(format!("validation: custom{interactive}{}", if data.has_partial_credit { " score" } else { "" }));
    let [memory, output] = [problem.limits.memory, problem.limits.output].map(|size| size.0.div_ceil(1 << 20));
    lines.push(format!("limits:\n  memory: {memory}\n  output: {output}"));
    if data.target == Target::Kattis {
        lines.push(format!("  time_multiplier: {:.1}", time_multiplier(host, problem, reports)));
    }
    lines.join("\n") + "\n"
}

/// The multiplier with which Kattis comes closest to the problem's time limit.
fn time_multiplier(host: &Host, problem: &Problem, reports: &[Report]) -> f64 {
    let right = reports.iter().filter(|report| report.verdict == Verdict::Ac);
    let slowest = right.filter_map(|report| Some(report.worst_usage()?.cpu)).max().unwrap_or_default().as_secs_f64();
    let limit = problem.limits.time.as_secs_f64().ceil();
    let derived = |multiplier: f64| (slowest * multiplier).ceil().max(1.0);
    let fitted = ((limit - 0.5) / slowest).clamp(1.0, LARGEST_MULTIPLIER);
    let multiplier = if derived(USUAL_MULTIPLIER) == limit { USUAL_MULTIPLIER } else { fitted };
    let on_kattis = Duration::from_secs_f64(derived(multiplier));
    if on_kattis != problem.limits.time {
        let (own, on_kattis) = (Time(problem.limits.time), Time(on_kattis));
        host.warn(ExportLoss::TimeLimit { problem: &problem.name, own, on_kattis });
    }
    multiplier
}

/// What `export` has written.
pub struct Export {
    pub problem: String,
    pub file: PathBuf,
    pub tests: usize,
    pub solutions: usize,
}
