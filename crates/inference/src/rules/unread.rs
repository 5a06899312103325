//! The sentences that may restrict the input and were not wholly understood.
//!
//! A sentence on the input is unread unless all of it is accounted for. A story can be about anything, so there a sentence is
//! unread only if it looks like a promise.

use judge_base::text;

use super::{claims, named};
use crate::draft::{Draft, Ground, RULING, WHOLE_STATEMENT};
use crate::fields::Field;
use crate::patterns::regex;
use crate::statement::{Fact, Section, vocabulary};

/// Why a sentence is unread, the likeliest to forbid an input first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    Promise,
    LostBound,
    LoadedWord,
    UnknownWord,
    Story,
}

/// The likeliest to forbid an input comes first.
pub fn sentences(draft: &Draft<'_>) -> Vec<String> {
    let mut unread = Vec::from_iter(draft.reading.within(WHOLE_STATEMENT).filter_map(|(number, sentence)| {
        let is_ruling = RULING.contains(&sentence.section);
        let suspicion = if is_ruling { on_input(draft, number) } else { in_story(draft, number) };
        Some((suspicion.filter(|_| !bounds_only_answer(draft, number))?, number))
    }));
    unread.sort();
    unread.into_iter().map(|(_, number)| text::first_line(&draft.reading.sentences[number].text)).collect()
}

/// Whether a sentence says in so many words that some inputs are never given.
pub fn is_promise(text: &str) -> bool {
    regex!(
        "보장[^이]|(?:경우|입력|것|데이터|크기)만 |경우[는가] (?:없|주어지지|입력)|주어지지 않|(?:항상|반드시|언제나) (?:존재|가능)|",
        "(?i:guarantee|assume|always (?:exists|possible))"
    )
    .is_match(text)
}

/// Whether a sentence has nothing but plain words and bounds.
pub fn is_plain(draft: &Draft<'_>, number: usize) -> bool {
    draft.reading.vocabulary.is_harmless(&rest_of(draft, number))
        && claims::uses_every_formula(draft, number, &claims::without_kept_properties(draft, number))
}

/// A sentence's coded text without what was read as a bound or a property.
fn rest_of(draft: &Draft<'_>, number: usize) -> String {
    claims::without_bounds(draft, number, &claims::without_kept_properties(draft, number))
}

fn has_lost_bound(draft: &Draft<'_>, number: usize) -> bool {
    draft.reading.facts_in(number).any(|fact| !claims::is_kept(draft, fact))
}

fn on_input(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let (rest, has_lost_bound) = (rest_of(draft, number), has_lost_bound(draft, number));
    let is_read = !has_lost_bound && (is_plain(draft, number) || is_aside(&rest));
    (!is_read).then(|| match () {
        () if is_promise(&rest) => Suspicion::Promise,
        () if has_lost_bound => Suspicion::LostBound,
        () if vocabulary::is_loaded(&rest) => Suspicion::LoadedWord,
        () => Suspicion::UnknownWord,
    })
}

/// Whether a sentence only allows something, or only says what the line before it means.
fn is_aside(coded: &str) -> bool {
    let allows = regex!(r"(?:수도|(?:있을|주어질|같을|아닐) 수) 있(?:다|습니다|음에 [유주]의한다)\.?$").is_match(coded);
    let explains = regex!(r"^(?:이는|이것은) .*(?:뜻이다|의미이다|의미한다|나타낸다)\.?$").is_match(coded);
    (allows || (explains && !vocabulary::is_loaded(coded))) && !regex!("[고며만],? ").is_match(coded)
}

/// The more structure an input has, the more ways a story has to restrict it.
fn in_story(draft: &Draft<'_>, number: usize) -> Option<Suspicion> {
    let (sentence, rest) = (&draft.reading.sentences[number], rest_of(draft, number));
    if is_promise(&rest) {
        return Some(Suspicion::Promise);
    }
    let states_bound = regex!(
        "[≤<≥>≠]|(?:이하|이상|자연수|정수|미만)이[다며고]|넘지 않(?:는다|으며)|[작크]거나 같다|보다 [작크]다|",
        "(?:not|never) exceed|(?:is|are) at (?:most|least)"
    );
    let is_on_input = |fact: &&Fact| fact.subject.is_none() || !named::subjects(draft, fact).is_empty();
    let mut facts = draft.reading.facts_in(number).filter(is_on_input);
    if states_bound.is_match(&sentence.text) && !is_hypothetical(&rest) && facts.any(|own| !claims::is_kept(draft, own))
    {
        return Some(Suspicion::LostBound);
    }
    let on_numbers = regex!(
        r"유일|[소홀짝]수 ?‹n›|입력은|(?:비트|int)[^.]*(?:않는|이내|안에|내에|들어)|(?i:\b(?:always|unique|fits?|it is known)\b)"
    );
    let on_lists = regex!(
        "(?:서로|모두) 다[른르]|[는은가이] 다르[다며고]|중복|겹[치쳐]|같은[^.]*(?:없|않)|순열|정렬[된되]|[오내][름림]차순(?:이|으로 [주놓])|순으로 |",
        "트리|하나씩[^.]*있[다고]|정확히|반드시|항상|언제나|가정|고유|존재하지 않는다|[은는도] 없[다으고]|",
        r"(?i:\b(?:distinct|different|no two|permutation|sorted|[a-z]+ing order|tree|exactly|never|at least one|overlap))"
    );
    let on_structures = regex!(
        "없[다으고]|않[는다으]|적어도|최소한|(?:하나|한 [개칸명]|[개칸] 이상)[^.]{0,6}(?:있|존재|이다)|뿐|오직|[로에]만 |모든|임의의|시작|출발|처음|가장자리|",
        r"(?i:\b(?:no|not|only|every|all|any|at most|start\w*|initial\w*|border)\b)"
    );
    let is_given = regex!("주어[졌질지진]|(?i:given)").is_match(&rest);
    let is_on_data = sentence.section == Section::Story && (is_given || !is_hypothetical(&rest));
    let is_suspect = on_numbers.is_match(&rest)
        || (is_on_data && has_field_as_topic(draft, number) && on_input(draft, number).is_some())
        || (is_on_data && draft.fields.iter().any(Field::is_listed) && on_lists.is_match(&rest))
        || (is_on_data && has_structure(draft) && on_structures.is_match(&rest));
    is_suspect.then_some(Suspicion::Story)
}

/// Whether a sentence of a story is an example, a definition, a rule of play or the task, and so tells nothing of the data.
fn is_hypothetical(coded: &str) -> bool {
    regex!(
        r"예를 들|예시|그림|^(?:만약|따라서|그러므로|즉|위의|이 경우)|때문에|(?:라고?|[어여아해]야|려고) ?(?:한다|하자|합니다|부른다)\.?$|정의|",
        r"(?:된다|시오|하라|여라|보자|\?)\.?$|(?i:for example|^(?:if|find|help|print|determine)\b|\b(?:called|wants?|your task)\b)"
    )
    .is_match(coded)
}

/// As in `N은 완전수이다`.
fn has_field_as_topic(draft: &Draft<'_>, number: usize) -> bool {
    let sentence = &draft.reading.sentences[number];
    let topics = regex!("‹n›(?:[은는]| is| are) ").find_iter(&sentence.coded);
    let names = topics.flat_map(|topic| sentence.formulas_in(topic.as_str()));
    names.flat_map(|name| &name.names).any(|symbol| !draft.called(symbol).is_empty())
}

/// Whether the input is more than amounts. A tree has no structure that its rule does not state.
fn has_structure(draft: &Draft<'_>) -> bool {
    (draft.has_graph() && !draft.has_tree())
        || draft.fields.iter().any(|field| !field.is_whole() || field.is_grid() || field.is_in_query)
}

/// Whether a sentence has one clause, which gave a bound on the answer.
fn bounds_only_answer(draft: &Draft<'_>, number: usize) -> bool {
    let is_from_here = |ground| [Ground::Read(number), Ground::Hinted(number)].contains(&ground);
    let sentence = &draft.reading.sentences[number].text;
    draft.rules.iter().any(|rule| is_from_here(rule.ground) && rule.clauses.iter().any(|own| own.mentions("answer")))
        && regex!("답|결과|출력|경우의 수|방법의 수|(?i:answer|result|output)").is_match(sentence)
        && !regex!("[고며],? | and ").is_match(sentence)
}
