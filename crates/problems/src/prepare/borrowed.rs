//! What a problem lacks of a setter's work: it borrows a collection's validator and checker, or notes that it needs one.

use anyhow::Result;
use judge_base::paths;
use judge_engine::host::Host;
use judge_model::{Dialect, Jury, Lack, Note, OutputCheck, Problem, TaskKind, Validation, Validator};
use judge_statement::source;
use judge_storage::cache::CacheKey;
use judge_storage::files;

use crate::warnings::ProblemWarning;

/// Puts the programs of the problem's `grounds` to use, unless it has its own.
pub fn adopt(problem: &mut Problem) {
    if let Some(program) = problem.grounds.validator.clone().filter(|_| problem.declared.validators.is_empty()) {
        // A site's samples often have blanks that a validator rejects, so it is asked only about generated tests.
        let generated = (0..problem.tests.len()).filter(|&test| problem.tests[test].support.is_some());
        problem.declared.validators.push(Validator::new(program, vec![Validation::new(generated, Vec::new(), None)]));
    }
    if let Some(program) = problem.grounds.checker.clone().filter(|_| wants_checker(problem))
        && let TaskKind::Batch(batch) = &mut problem.task.kind
    {
        // testcase.ac trims outputs, so many of its checkers reject a space at the end of a line.
        let checker = Jury { needs_trimmed_text: true, ..Jury::new(program, Dialect::Testlib) };
        batch.check = OutputCheck::Checkers(vec![checker]);
        problem.doubts.lacks.retain(|lack| !lack.is_about_output());
        problem.notes.retain(|note| !matches!(note, Note::Lacks(_)));
        if !problem.doubts.lacks.is_empty() {
            problem.notes.push(Note::Lacks(problem.doubts.lacks.clone()));
        }
    }
}

/// Tells the user, and every report, if a model's checker has a say.
pub(super) fn note_model_checker(host: &Host, problem: &mut Problem) {
    if let Some(checker) = problem.grounds.model_checker.as_ref().filter(|_| problem.lacks_checker()) {
        let note = Note::ModelChecker { file: paths::below(&problem.root, checker.path()) };
        host.warn(ProblemWarning::Noted { problem: &problem.name, note: &note });
        problem.notes.push(note);
    }
}

/// Whether nobody has said how the problem's outputs are checked.
pub fn wants_checker(problem: &Problem) -> bool {
    !problem.task.has_jury() && !problem.states_spacing
}

/// A page may allow several answers without the label that an import looks for.
pub fn notice_several_answers(host: &Host, problem: &mut Problem) -> Result<()> {
    if !problem.grounds.stand_in || !wants_checker(problem) || problem.doubts.lacks.contains(&Lack::Checker) {
        return Ok(());
    }
    let Some(file) = source::find(&problem.root)? else { return Ok(()) };
    host.config.check_within(&problem.build_context.bounds, &file.path)?;
    // Reading a statement takes longer than judging its samples.
    let key = CacheKey::new("several-answers", &files::short_digest(&file.path)?);
    let allows_several = host.cache.recall(&key).unwrap_or_else(|| {
        // A statement that cannot be read, such as a PDF, must not keep the problem from being judged.
        let allows = file.read().is_ok_and(|read| judge_inference::allows_several_answers(&read.into_document()));
        let _ = host.cache.remember(&key, &allows, Vec::new());
        allows
    });
    if allows_several {
        problem.doubts.lacks.push(Lack::Checker);
    }
    Ok(())
}
