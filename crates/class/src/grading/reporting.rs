//! Makes one report for a row from those of its programs, and flags what the teacher should check.

use std::collections::HashSet;

use judge_base::{paths, text};
use judge_model::{Flag, Report, Sandbox, Uncounted, Verdict};
use judge_view::summary;

use super::candidate::CandidateProgram;
use super::row::GradedRow;
use super::toolchain;

const MANY_FOLDERS: usize = 3;

/// `reports` has one for each of the row's candidates, or one for its refusal, or none if the row has no problem.
pub fn report(mut row: GradedRow, mut reports: Vec<Report>, sandbox: Sandbox) -> Report {
    let (verdict, reason) = &row.refusal;
    if reports.is_empty() {
        reports.push(Report::bare(row.name.clone(), *verdict, reason.to_string(), sandbox));
    }
    let best =
        (0..reports.len()).fold(0, |best, other| if reports[other].outranks(&reports[best]) { other } else { best });
    let digest = &reports[best].submission.source_digest;
    let mut has_only_copies = reports.len() > 1;
    for (index, (candidate, other)) in row.candidates.iter().zip(&reports).enumerate() {
        // A copy, such as a zip beside its own content, is not worth listing.
        let is_copy = digest.is_some() && other.submission.source_digest == *digest;
        if index != best && !is_copy {
            row.hand_in.others.push(Uncounted::Outranked(text::from_os(&candidate.label), other.verdict));
            has_only_copies = false;
        }
    }
    row.is_guess &= !has_only_copies;

    let mut report = reports.swap_remove(best);
    if let Some(candidate) = row.candidates.get(best) {
        name_files(&mut report, candidate);
        row.hand_in.flags.extend(flags(&row, candidate, &report));
        // No compiler has seen it, since its files are too large, say, or in no known language.
        if report.verdict == Verdict::Ce && report.submission.language.is_none() {
            row.hand_in.flag_refusal(Flag::Worded(summary::reason(&report)));
        }
    } else if *verdict == Verdict::Ce {
        row.hand_in.flag_refusal(reason.clone());
    }
    row.hand_in.flags.extend(toolchain::flags(&report).into_iter().chain(report.unsure_flag()));
    report.submission.student = row.student;
    report.submission.hand_in = Some(Box::new(row.hand_in));
    report
}

/// What is doubtful about the candidate that counts.
fn flags(row: &GradedRow, candidate: &CandidateProgram, report: &Report) -> Vec<Flag> {
    let (mut flags, label) = (Vec::new(), || text::from_os(&candidate.label));
    if row.is_guess {
        flags.push(Flag::Guessed(label()));
    }
    if candidate.is_saved_as_c() && report.submission.language.as_deref() == Some("cpp") {
        flags.push(Flag::JudgedAsCpp(label()));
    }
    // With one helper, both ways to build it have been tried.
    if candidate.helpers.len() > 1 && report.verdict == Verdict::Ce {
        flags.push(Flag::HelpersDoNotCompile(label()));
    }
    if !row.unjudged.is_empty() && report.score < report.max_score {
        flags.push(Flag::OthersNotJudged { judged: label(), others: text::first_line(&row.unjudged.join(", ")) });
    }
    let folders = HashSet::<_>::from_iter(row.candidates.iter().filter_map(|own| own.label.parent()));
    if folders.len() >= MANY_FOLDERS && !row.hand_in.is_from_download {
        flags.push(Flag::ManyFolders);
    }
    flags
}

/// The files of a folder that was judged where it lies are listed as within it: `main.py`, not `class/ann/main.py`.
fn name_files(report: &mut Report, candidate: &CandidateProgram) {
    let Some((place, label)) = &candidate.folder else { return };
    let (place, label) = (paths::shown(place) + "/", text::from_os(label.join("")));
    for file in &mut report.submission.files {
        file.name = file.name.strip_prefix(&place).map_or(file.name.clone(), |rest| format!("{label}{rest}"));
    }
}
