//! Shows what each stage of inference has found. The snapshots of the fixtures hold this text.

use judge_format::syntax::RuleLine;

use crate::doubt::FormatDoubt;
use crate::draft::{Draft, Proposal};
use crate::statement::{Fact, Reading, Said, roles};
use crate::{rules, writing};

/// Each sentence with its formulas marked, and the facts that it states.
pub fn of_reading(reading: &Reading) -> String {
    let mut lines = vec!["Sentences".to_owned()];
    for (number, sentence) in reading.sentences.iter().enumerate() {
        lines.push(format!("  {number} {:?}: {}", sentence.section, sentence.marked()));
        lines.extend(reading.facts_in(number).map(|fact| format!("      {}", fact_text(fact))));
    }
    lines.join("\n") + "\n"
}

pub fn of_draft(draft: &Draft<'_>, doubt: Option<&FormatDoubt>) -> String {
    let mut lines = vec!["Proposals".to_owned()];
    for (outcome, proposals) in [("kept", &draft.rules), ("refused", &draft.refused)] {
        lines.extend(proposals.iter().map(|own| format!("  {outcome} {}", proposal_text(own))));
    }
    lines.extend(draft.unread.iter().map(|(suspicion, number)| {
        let parts = roles::parts(&rules::rest_of(draft, *number)).into_iter();
        let sentence = &draft.reading.sentences[*number];
        let parts = Vec::from_iter(parts.map(|part| format!("{:?} `{}`", part.role, sentence.decoded(&part.coded))));
        format!("Unread: {number}, {suspicion:?}: {}", parts.join(", "))
    }));
    format!("{}\nFormat\n{}", lines.join("\n"), writing::tree(draft, doubt))
}

fn fact_text(Fact { subject, phrase, measure, said, .. }: &Fact) -> String {
    let subject = subject.as_ref().map_or(format!("`{phrase}`"), |own| own.source.clone());
    match said {
        Said::Bound(relation, limit) => format!("{measure:?} of {subject} {relation:?} {}", limit.expression),
        Said::OneOf(options) => {
            let options = Vec::from_iter(options.iter().map(|own| own.expression.to_string()));
            format!("{measure:?} of {subject} in {}", options.join(", "))
        }
    }
}

fn proposal_text(Proposal { proposer, clauses, ground, .. }: &Proposal) -> String {
    format!("{proposer}: {}, {ground:?}", RuleLine { subtask: None, clauses: clauses.clone() })
}
