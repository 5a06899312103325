//! The rules of each subtask. The samples cannot confirm these, so only what is stated by name is taken.

use judge_base::text;
use judge_format::syntax::Clause;

use super::named::{self, Phrased};
use super::unread;
use crate::cues::Cue;
use crate::draft::{Draft, DraftSubtask};
use crate::statement::{Fact, Section};

pub fn add(draft: &mut Draft<'_>) {
    draft.subtasks = draft.page.subtasks.iter().map(|name| read(draft, name)).collect();
}

fn read(draft: &Draft<'_>, name: &str) -> DraftSubtask {
    let mut subtask = DraftSubtask { name: name.into(), lacks_rules: true, ..DraftSubtask::default() };
    let sentences = draft.reading.sentences.iter().enumerate();
    for (number, sentence) in sentences.filter(|(_, sentence)| sentence.section == Section::Subtask(name.into())) {
        let facts = draft.reading.facts.iter().filter(|fact| {
            fact.position.0 == number
                && !named::is_end_of_index(draft, fact)
                && !(named::is_about_index(fact) && named::subjects(draft, fact).is_empty())
        });
        let read = Vec::from_iter(facts.map(|fact| clauses_of(draft, fact, name)));
        let says_nothing = Cue::NoFurtherRule.is_in(&sentence.text);
        let is_read = match &read[..] {
            [] => says_nothing,
            read => !read.iter().any(Vec::is_empty) && unread::in_words(draft, number).is_none(),
        };
        if !is_read {
            subtask.unread.push(text::first_line(&sentence.text));
        }
        subtask.clauses.extend(read.concat());
        subtask.lacks_rules = false;
    }
    subtask.clauses.dedup();
    if !subtask.clauses.is_empty() && !is_possible(draft, name, &subtask.clauses) {
        (subtask.clauses, subtask.lacks_rules) = (Vec::new(), true);
    }
    subtask
}

fn clauses_of(draft: &Draft<'_>, fact: &Fact, subtask: &str) -> Vec<Clause> {
    let rules = named::subjects(draft, fact).into_iter().flat_map(|id| named::phrased(draft, fact, id));
    let clauses = rules.map(|rule| match rule {
        Phrased::Bound(bound) => draft.clause_of(&bound),
        Phrased::Other(clause) => clause,
    });
    clauses.filter(|clause| is_possible(draft, subtask, std::slice::from_ref(clause))).collect()
}

fn is_possible(draft: &Draft<'_>, subtask: &str, clauses: &[Clause]) -> bool {
    draft.format_for(Some(subtask), clauses).is_some_and(|format| format.constraints(Some(subtask)).is_ok())
}
