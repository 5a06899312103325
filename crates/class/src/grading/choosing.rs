//! Which of a student's programs for one problem are judged.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use judge_base::{caps, paths, text};
use judge_model::{Flag, Uncounted};

use super::candidate::CandidateProgram;
use super::row::GradedRow;

#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    Best,
    Latest,
}

/// Takes out the programs that are not to be judged.
pub fn choose(rows: &mut Vec<GradedRow>, counting: Counting) {
    if counting == Counting::Latest {
        keep_latest(rows);
    }
    // Of programs that do equally well, the first counts.
    let is_main = |candidate: &CandidateProgram| paths::stem(&candidate.label).eq_ignore_ascii_case("main");
    rows.iter_mut().for_each(|row| row.candidates.sort_by_key(|candidate| !is_main(candidate)));
    for row in rows.iter_mut().filter(|row| row.candidates.len() > caps::CANDIDATE_PROGRAMS) {
        row.candidates.sort_by_key(|candidate| Reverse((is_main(candidate), candidate.date)));
        row.unjudged
            .extend(row.candidates.drain(caps::CANDIDATE_PROGRAMS..).map(|candidate| text::from_os(candidate.label)));
    }
}

/// A student may have several rows for one problem, as with `ann.py` beside `ann.cpp`. Those left empty are removed.
fn keep_latest(rows: &mut Vec<GradedRow>) {
    let is_refused = Vec::from_iter(rows.iter().map(|row| row.candidates.is_empty()));
    let mut groups: HashMap<_, Vec<&mut GradedRow>> = HashMap::new();
    for row in rows.iter_mut().filter(|row| !row.candidates.is_empty()) {
        let problem = row.problem.as_ref().map(|prepared| Arc::as_ptr(&prepared.problem));
        groups.entry((row.student.name.clone(), problem)).or_default().push(row);
    }
    for mut group in groups.into_values() {
        let Some(latest) = group.iter().flat_map(|row| &row.candidates).map(|own| own.date).max() else { continue };
        let mut earlier = Vec::new();
        for row in &mut group {
            earlier.extend(row.candidates.extract_if(.., |candidate| candidate.date != latest));
        }
        let is_tied = group.iter().map(|row| row.candidates.len()).sum::<usize>() > 1;
        for row in group {
            for candidate in &earlier {
                let label = text::from_os(&candidate.label);
                row.hand_in.others.push(Uncounted::Earlier(label.clone()));
                // Copying a file changes its date. So if only the dates decided, the older file may be the one meant.
                row.unjudged.extend((candidate.date.0 == latest.0).then_some(label));
            }
            row.hand_in.flags.extend(is_tied.then_some(Flag::SameDates));
        }
    }
    let mut is_refused = is_refused.into_iter();
    rows.retain(|row| is_refused.next() == Some(true) || !row.candidates.is_empty());
}
