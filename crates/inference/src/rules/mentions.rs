//! Whether the numbers and names in a clause are those of the layout. Any other may be part of a rule.

use judge_format::Relation;

use super::claims;
use crate::cues::Cue;
use crate::draft::Draft;
use crate::fields::{Field, FieldKind};
use crate::patterns::regex;
use crate::statement::Sentence;
use crate::statement::formula::{Formula, are_alike};
use crate::statement::roles::{ClauseRole, SentenceClause};
use crate::structure::{self, Count};

pub fn are_known(draft: &Draft<'_>, sentence: &Sentence, SentenceClause { coded, role }: &SentenceClause) -> bool {
    let is_known = |code: regex::Match<'_>| {
        sentence.formulas_in(code.as_str()).into_iter().all(|formula| match role {
            // A description may have any numbers, as in `the number of cycles of length 3`.
            ClauseRole::Allows | ClauseRole::Explains | ClauseRole::Describes => true,
            _ => is_code(draft, formula) || is_layout(draft, sentence, formula, &coded[code.end()..]),
        })
    };
    let has_comparison = *role != ClauseRole::Allows && coded.contains(['≤', '<', '≥', '>', '≠', '∣', '|', '\\', '▯']);
    !has_comparison && regex!("‹f›").find_iter(coded).all(is_known)
}

/// Whether each list that is written as `a_1 < … < a_n` has its order.
pub fn are_orders_kept(draft: &Draft<'_>, sentence: &Sentence) -> bool {
    let mut lists = sentence.formulas_in(&sentence.coded).into_iter().filter(|own| own.source.contains("creasing"));
    lists.all(|list| list.names.iter().flat_map(|symbol| draft.called(symbol)).any(|id| claims::has_order(draft, id)))
}

/// Whether it is a digit that a text may have, or one of the codes of a field.
fn is_code(draft: &Draft<'_>, formula: &Formula) -> bool {
    let has_it = |field: &Field<'_>| {
        (field.has_codes || !field.is_whole()) && field.tokens.iter().any(|token| token.contains(&formula.source))
    };
    formula.names.is_empty() && formula.source.len() <= 2 && draft.fields.iter().any(has_it)
}

/// Whether a formula names a value, has a bound, numbers a line, ends a list, or counts what the layout counts.
fn is_layout(draft: &Draft<'_>, sentence: &Sentence, formula: &Formula, after: &str) -> bool {
    let rows = structure::rows(&draft.blocks);
    let mut counts = rows
        .iter()
        .flat_map(|placed| placed.row.array.iter().map(|(count, _)| count).chain(placed.repeat).chain(placed.cases));
    let is_count = Cue::AfterCount.is_in(after) && !after.starts_with(" are ");
    if Cue::AfterOrdinal.is_in(after) || (is_count && formula.names.is_empty()) {
        return true;
    }
    if is_count {
        let mut expression = formula.expression.clone();
        expression.bracket = None;
        let widths = draft.fields.iter().enumerate().filter_map(|(id, field)| match &field.kind {
            FieldKind::Cells(width) => Some(width.clone()),
            _ => draft.bounds(id, Relation::AtMost).next().filter(|_| !field.is_whole()).map(|(own, _)| own.clone()),
        });
        let names = draft.names();
        return counts.filter_map(|count| count.written(&names)).chain(widths).any(|own| are_alike(&own, &expression));
    }
    let ends_list =
        |count: &Count| matches!(count, Count::Until(line) if line.split(' ').any(|own| own == formula.source));
    let is_bounded = draft.kept_facts.iter().any(|fact| fact.subject.as_ref() == Some(formula));
    formula.symbol().is_some() || is_bounded || (Cue::End.is_in(&sentence.text) && counts.any(ends_list))
}
