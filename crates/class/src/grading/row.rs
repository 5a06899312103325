//! One row of the results, before it is judged.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::{paths, text};
use judge_engine::task::PreparedProblem;
use judge_engine::{Request, Submission};
use judge_model::{Flag, HandIn, Imports, Program, Student, Uncounted, Verdict};

use super::candidate::CandidateProgram;
use super::spare::SpareFile;
use crate::downloads::student_work::{StudentWork, WorkFolder};
use crate::downloads::unpacking::is_zip_or_tar;

pub struct GradedRow {
    pub name: String,
    pub student: Student,
    pub hand_in: HandIn,
    pub problem: Option<PreparedProblem>,
    /// The programs that are judged, of which the best counts.
    pub candidates: Vec<CandidateProgram>,
    /// No name says that they are for this problem.
    pub is_guess: bool,
    /// Other programs that might have been meant.
    pub unjudged: Vec<String>,
    /// The verdict and its reason, if there are no programs.
    pub refusal: (Verdict, Flag),
}

impl GradedRow {
    pub fn new(work: &StudentWork, problem: Option<PreparedProblem>) -> Self {
        let mut hand_in = work.hand_in.clone();
        hand_in.flags.extend(work.faults.iter().cloned());
        Self {
            name: work.shown.clone(),
            student: Student { name: work.student.clone(), is_on_scoreboard: false },
            hand_in,
            problem,
            candidates: Vec::new(),
            is_guess: false,
            unjudged: Vec::new(),
            refusal: (Verdict::Skip, Flag::NothingHandedIn),
        }
    }

    /// A row for one of the problem's own solutions.
    pub fn of_own(work: &StudentWork, problem: &PreparedProblem, program: Program) -> Self {
        let name = Request::new(problem, program.clone()).name;
        Self {
            student: Student::called_after(&name),
            name,
            candidates: vec![CandidateProgram::alone(program)],
            ..Self::new(work, Some(problem.clone()))
        }
    }

    /// For an output-only task, each folder or zip is a candidate. One with a folder named after the problem has them there.
    pub fn with_outputs(mut self, work: &StudentWork, folders: &[WorkFolder], problem: &str) -> Self {
        if folders.iter().any(|folder| !folder.links_out.is_empty()) {
            return self.refused(Flag::LinkOut);
        }
        for folder in folders {
            let own = Some(folder.path.join(problem)).filter(|own| own.is_dir()).unwrap_or(folder.path.clone());
            let files = folder.files.iter().filter(|file| file.starts_with(&own) && !is_zip_or_tar(file));
            let program = Program { paths: files.cloned().collect(), imports: Imports::Headers, ..Program::default() };
            if !program.paths.is_empty() {
                self.candidates.push(CandidateProgram::in_folder(work, folder, program));
            }
        }
        self.hand_in.flags.extend((self.candidates.len() > 1).then_some(Flag::OutputsInSeveralPlaces));
        if self.candidates.is_empty() { self.without_program(work, &[], &[]) } else { self }
    }

    /// If the part is to stand alone, the row is named after it: `class/ann/sum.py` instead of `class/ann`.
    pub fn at(self, part: &Path, stands_alone: bool) -> Self {
        if stands_alone { Self { name: format!("{}/{}", self.name, text::from_os(part)), ..self } } else { self }
    }

    /// Programs and other files that are not judged, although they might have been meant.
    pub fn passing_over(mut self, programs: &[CandidateProgram], files: &[String]) -> Self {
        let labels = programs.iter().map(|own| text::from_os(&own.label));
        self.hand_in.others.extend(labels.clone().map(Uncounted::NotJudged));
        self.unjudged.extend(labels.chain(files.iter().cloned()));
        self
    }

    pub fn refused(self, reason: Flag) -> Self {
        Self { refusal: (Verdict::Ce, reason), ..self }
    }

    /// Flags whatever was handed in instead of a program. `for_others` are the programs for other problems.
    pub fn without_program(mut self, work: &StudentWork, rest: &[(PathBuf, SpareFile)], for_others: &[String]) -> Self {
        let suspect = rest.iter().min_by_key(|(_, kind)| *kind);
        // With programs for other problems, an odd file is probably not meant for this one.
        let suspect = suspect.filter(|(_, kind)| for_others.is_empty() || *kind == SpareFile::LinkOut);
        let suspect =
            suspect.and_then(|(label, kind)| Some(Flag::OfFile(text::from_os(label), kind.refusal()?.into())));
        if let Some(reason) = work.faults.first().cloned().or(suspect) {
            return self.refused(reason);
        }
        let all = Vec::from_iter(for_others.iter().cloned().chain(rest.iter().map(|(label, _)| text::from_os(label))));
        if !all.is_empty() {
            self.refusal.1 = Flag::NoProgram { only: text::first_line(&all.join(", ")) };
            self.hand_in.flag_refusal(self.refusal.1.clone());
        }
        self
    }

    pub fn is_for(&self, prepared: &PreparedProblem) -> bool {
        self.problem.as_ref().is_some_and(|own| Arc::ptr_eq(&own.problem, &prepared.problem))
    }

    pub fn has_same_problem(&self, other: &Self) -> bool {
        other.problem.as_ref().is_some_and(|prepared| self.is_for(prepared))
    }

    /// One for each candidate, or else for the refusal. There are none without a problem.
    pub fn requests(&self) -> Vec<Request> {
        let refusal = self.problem.clone().filter(|_| self.candidates.is_empty()).map(|problem| {
            Request::of(problem, Submission::Refused(self.refusal.0, self.refusal.1.to_string()), self.name.clone())
        });
        self.candidates.iter().filter_map(|candidate| self.request(candidate.program.clone())).chain(refusal).collect()
    }

    pub fn request(&self, program: Program) -> Option<Request> {
        // What is wrong with one of the problem's own solutions is the problem's fault.
        let submission = match program.imports {
            Imports::Package => Submission::Named(program),
            _ => Submission::HandedIn(program),
        };
        Some(Request::of(self.problem.clone()?, submission, self.name.clone()))
    }

    pub fn leave_out_helpers(&mut self, candidate: usize) {
        let helpers = self.candidates[candidate].helpers.drain(..);
        self.hand_in.others.extend(helpers.map(|helper| Uncounted::NotNeeded(paths::name(&helper))));
    }
}
