//! The keys of `problem.toml` that say how a test is run and checked.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use judge_base::paths;
use judge_engine::config;
use judge_model::{
    Batch, Communication, Comparison, Dialect, Grader, Interactive, Jury, Member, Note, OutputCheck, Problem, Scale,
    Scoring, Spacing, TaskKind, Tolerance,
};
use toml::Spanned;

use super::loader::NativeLoader;
use super::schema::{JuryTable, ProblemToml};
use crate::package::shared;

impl NativeLoader<'_> {
    pub fn task(&self, problem: &mut Problem) -> Result<()> {
        let (file, task) = (self.file, &mut problem.task);
        if let Some(tolerance) =
            file.tolerance.as_ref().filter(|tolerance| !(0.0..f64::INFINITY).contains(tolerance.get_ref()))
        {
            return Err(self.document.error(tolerance, "`tolerance` must be a number from 0 up, such as 1e-6"));
        }
        let tolerance = file.tolerance.as_ref().map(|value| Tolerance::either(*value.get_ref()));
        task.cleans_text = file.compare != Some(Spacing::Exact);
        task.allows_processes = file.allow_processes;
        let has_passes = file.checker.as_ref().is_some_and(|checker| checker.passes.is_some());
        if let Some(key) = file.output_only.as_ref().filter(|key| *key.get_ref())
            && (file.interactor.is_some() || has_passes)
        {
            return Err(self.document.error(key, "an output-only task can have no interactor and no `passes`"));
        }

        let mut read_jury = |table: &JuryTable, is_interactor: bool| {
            self.check_jury(table, is_interactor)?;
            task.jury_limits = config::overridden(task.jury_limits, table.time_limit, table.memory_limit, None);
            task.passes = table.passes.as_ref().map_or(task.passes, |passes| *passes.get_ref());
            let jury = shared::jury(self.path(&table.source)?, table.protocol);
            anyhow::Ok(Jury { arguments: table.arguments.0.clone(), ..jury })
        };
        let interactor = file.interactor.as_ref().map(|table| read_jury(table, true)).transpose()?;
        let checker = file.checker.as_ref().map(|table| read_jury(table, false)).transpose()?;
        let asks_for_group = !file.subtask.is_empty() && checker.as_ref().is_some_and(shared::asks_for_group);
        let usual_spacing =
            if self.generated.compares_tokens || file.any_spacing { Spacing::Tokens } else { Spacing::Lines };
        let spacing = file.compare.unwrap_or(usual_spacing);
        let comparison = Comparison { spacing, tolerance, ignores_case: file.ignore_case, keeps_bom: false };
        task.kind = match interactor.zip(file.interactor.as_ref()) {
            Some((manager, table)) if table.protocol == Dialect::Cms => TaskKind::Communication(Communication {
                manager,
                checker: None,
                processes: table.processes.as_ref().map_or(1, |processes| *processes.get_ref()),
                fifos: table.fifos.as_ref().is_some_and(|fifos| *fifos.get_ref()),
            }),
            Some((interactor, _)) => TaskKind::Interactive(Interactive { interactor, checker }),
            None => TaskKind::Batch(Batch {
                input_file: file.input_file.clone(),
                output_file: file.output_file.clone(),
                check: OutputCheck::new(checker, comparison),
            }),
        };
        if let Some(jury) = file.checker.as_ref().or(file.interactor.as_ref()) {
            set_scales(problem, jury);
        }
        // A test runs once, so a checker is told the first subtask that holds it.
        for (index, group) in Vec::from_iter(problem.scoring.subtasks().filter(|_| asks_for_group)).into_iter().rev() {
            for test in problem.scoring.tests_of(index) {
                problem.tests[test].options_mut().checker_arguments = vec!["--group".into(), group.name.clone()];
            }
        }
        self.note_doubtful_comparison(problem);
        Ok(())
    }

    fn note_doubtful_comparison(&self, problem: &mut Problem) {
        let ProblemToml { tolerance, compare, ignore_case, .. } = self.file;
        let note = match (tolerance.as_ref().map(|tolerance| *tolerance.get_ref()), problem.task.has_jury()) {
            (Some(_), true) => Note::IgnoredComparison { key: "tolerance" },
            (None, true) if compare.is_some_and(|own| own == Spacing::Tokens || own.is_unordered()) => {
                Note::IgnoredComparison { key: "compare" }
            }
            (None, true) if *ignore_case => Note::IgnoredComparison { key: "ignore_case" },
            // The tolerance is also relative, so from 1 up even 0 agrees with every number.
            (Some(tolerance @ 1.0..), false) => Note::HugeTolerance(tolerance),
            _ => return,
        };
        problem.notes.push(note);
    }

    /// Refuses the keys that a jury's protocol has no use for.
    fn check_jury(&self, jury: &JuryTable, is_interactor: bool) -> Result<()> {
        let is_manager = is_interactor && jury.protocol == Dialect::Cms;
        let error = |span: Range<usize>, message: &str| Err(self.document.error(&Spanned::new(span, ()), message));
        if let Some(passes) = &jury.passes
            && (jury.protocol != Dialect::Kattis || *passes.get_ref() == 0)
        {
            return error(passes.span(), "`passes` is a number from 1 up, and needs protocol = \"kattis\"");
        }
        if let Some(processes) = &jury.processes
            && !is_manager
        {
            return error(processes.span(), "`processes` needs an [interactor] with protocol = \"cms\"");
        }
        if let Some(fifos) = &jury.fifos
            && !is_manager
        {
            return error(fifos.span(), "`fifos` needs an [interactor] with protocol = \"cms\"");
        }
        if let Some(scale) = &jury.scale
            && scale.get_ref().0 == Scale::Open
            && !self.file.subtask.is_empty()
        {
            return error(scale.span(), "with an open `scale` the score is the sum of all points; remove the subtasks");
        }
        if is_interactor && jury.protocol != Dialect::Testlib && self.file.checker.is_some() {
            return error(jury.source.span(), "only a testlib interactor can be followed by a [checker]");
        }
        if is_interactor && (self.file.input_file.is_some() || self.file.output_file.is_some()) {
            return error(jury.source.span(), "with an interactor, a solution has no `input_file` or `output_file`");
        }
        Ok(())
    }

    pub fn graders(&self, problem: &mut Problem) -> Result<()> {
        for (language, grader) in &self.file.grader {
            let language = self.language(language)?;
            let placed =
                grader.files.iter().map(|file| self.path(file).map(|path| (PathBuf::from(paths::name(&path)), path)));
            let placed = placed.collect::<Result<Vec<_>, _>>()?;
            problem.build_context.graders.push(Grader {
                language: Some(language.name.clone()),
                entry: placed.first().map(|(name, _)| name.clone()).filter(|name| language.is_source(name)),
                files: placed,
                submission_name: grader.submission.clone(),
                flags: grader.flags.0.clone(),
            });
        }
        problem.build_context.needs_grader = !problem.build_context.graders.is_empty();
        Ok(())
    }
}

/// Gives each test the jury's scale. If none is stated, a Kattis validator scores out of what the test is worth.
fn set_scales(problem: &mut Problem, jury: &JuryTable) {
    let scale = jury.scale.as_ref().map(|scale| scale.get_ref().0);
    if scale == Some(Scale::Open) {
        problem.scoring = Scoring::open_sum(problem.tests.len());
    }
    if scale.is_none() && jury.protocol == Dialect::Kattis {
        problem.tests.iter_mut().for_each(|test| test.options_mut().scale = Scale::Ignored);
        for member in problem.scoring.groups.iter().rev().flat_map(|group| &group.members) {
            if let Member::Test { test, accept_score, .. } = *member {
                problem.tests[test].options_mut().scale = Scale::OutOf(accept_score);
            }
        }
    }
    if let Some(scale) = scale {
        problem.tests.iter_mut().for_each(|test| test.options_mut().scale = scale);
    }
}
