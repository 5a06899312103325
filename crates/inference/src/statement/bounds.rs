//! The bounds that a sentence states, in symbols or in words.

use std::ops::Range;

use judge_format::Relation;
use regex::{Captures, Regex};

use super::formula::{Formula, Symbol};
use super::prose::Sentence;
use crate::cues::Cue;
use crate::patterns::regex;

/// The number of a sentence, and a byte offset in its coded text.
pub type Position = (usize, usize);

/// One thing that the statement says of a value, such as `N ≤ 100`.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub position: Position,
    /// The offset at which its words end.
    pub end: usize,
    /// `None` if the statement has only words for what is bounded.
    pub subject: Option<Formula>,
    /// Those words, or the ones before a name.
    pub phrase: String,
    pub measure: Measure,
    pub said: Said,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    Bound(Relation, Box<Formula>),
    OneOf(Vec<Formula>),
}

/// Which quantity of the subject is bounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Value,
    Absolute,
    Length,
    /// How many there are.
    Count,
    Sum,
}

impl Fact {
    /// What its subject is compared with.
    pub fn limit(&self) -> Option<&Formula> {
        if let Said::Bound(_, limit) = &self.said { Some(limit) } else { None }
    }

    /// Each name on either side.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.subject.iter().chain(self.limit()).flat_map(|formula| &formula.names)
    }

    /// Whether it bounds on the same side as `AtLeast` or `AtMost`.
    pub fn bounds_on(&self, side: Relation) -> bool {
        match self.said {
            Said::Bound(relation, _) => relation.bounds_on(side),
            Said::OneOf(_) => side == Relation::AtMost,
        }
    }
}

pub fn facts(sentence: &Sentence, number: usize) -> Vec<Fact> {
    let mut finder = FactFinder { sentence, number, facts: Vec::new() };
    finder.chains();
    finder.words();
    finder.facts
}

struct FactFinder<'a> {
    sentence: &'a Sentence,
    number: usize,
    facts: Vec<Fact>,
}

/// One side of a comparison. Where it has no formula, its words stand for one.
struct ChainLink<'a> {
    formulas: Vec<&'a Formula>,
    words: &'a str,
}

impl<'a> FactFinder<'a> {
    /// `1 ≤ a, b ≤ N`, `1 ≤ 금액 ≤ 100` and `(≤ 50)`.
    fn chains(&mut self) {
        let coded = &self.sentence.coded;
        let chain = regex!(
            r"(?:‹f›(?: ?, ?‹f›)* ?)?(?:(?:[≤<≥>] ?(?:‹n›의 )?[가-힣A-Za-z][^≤<≥>=≠,.()]{0,30}?[≤<≥>]|[≤<≥>≠=]) ?‹f›(?: ?, ?‹f›)* ?)+"
        );
        for found in chain.find_iter(coded) {
            let (before, after) = (&coded[..found.start()], &coded[found.end()..]);
            let signs = regex!("[≤<≥>≠=]");
            // In `1 ≤ A ≤ 9, i ≥ 2인 경우` only the last comparison is a case.
            let head = found.as_str().rsplit_once(',').map(|(head, _)| head);
            let head = head.filter(|head| signs.find_iter(head).count() > 1 && !is_condition(before, ""));
            let Some(stated) = (if is_condition(before, after) { head } else { Some(found.as_str()) }) else {
                continue;
            };
            let mut links = Vec::from_iter(
                signs.split(stated).map(|words| ChainLink { formulas: self.sentence.formulas_in(words), words }),
            );
            let relations = Vec::from_iter(signs.find_iter(stated).map(|sign| relation(sign.as_str())));
            let mut start = 0;
            for (index, &relation) in relations.iter().enumerate() {
                // The comma in `N ≤ 100, 1 ≤ M` ends a chain, and so does the one in `N ≤ 100, M is even`.
                let is_list = |link: &ChainLink<'_>| link.formulas.iter().all(|formula| !formula.names.is_empty());
                let opens_with_bound =
                    index == start && links[index].formulas.len() == 1 && relation != Relation::Unequal;
                let is_middle =
                    index + 1 < relations.len() || links[index].formulas.iter().all(|formula| formula.names.is_empty());
                let ends_here = links[index + 1].formulas.len() > 1
                    && !(is_list(&links[index + 1]) && opens_with_bound && is_middle);
                let rest = ends_here.then(|| links[index + 1].formulas.split_off(1));
                if !is_list(&links[index]) {
                    let first_kept = links[index].formulas.len().saturating_sub(1);
                    links[index].formulas.drain(..first_kept);
                }
                self.compare(&links[index], relation, &links[index + 1], found.start()..found.start() + stated.len());
                if let Some(rest) = rest {
                    (links[index + 1].formulas, start) = (rest, index + 1);
                }
            }
        }
    }

    fn compare(&mut self, left: &ChainLink<'_>, relation: Relation, right: &ChainLink<'_>, at: Range<usize>) {
        let before = &self.sentence.coded[..at.start];
        for (own, relation, other) in [(left, relation, right), (right, relation.reversed(), left)] {
            for &bound in other.formulas.iter().filter(|_| !is_phrase(other.words)) {
                let said = Said::Bound(relation, Box::new(bound.clone()));
                if is_phrase(own.words) {
                    self.add_for_phrase(&at, own.words, &said);
                } else if own.formulas.is_empty() {
                    self.add_for_phrase(&at, last_words(before), &said);
                }
                for &subject in own.formulas.iter().filter(|subject| !subject.names.is_empty() && !is_phrase(own.words))
                {
                    let is_sum = regex!(r"(?:Σ|sum of(?: all| the)?)[^,.]{0,12}$").is_match(before);
                    let measure = if is_sum || subject.summed().is_some() {
                        Measure::Sum
                    } else if subject.has_bars() {
                        Measure::Absolute
                    } else {
                        Measure::Value
                    };
                    let phrase = self.sentence.decoded(last_words(before));
                    self.facts.push(Fact {
                        position: (self.number, at.start),
                        end: at.end,
                        subject: Some(subject.summed().unwrap_or_else(|| subject.clone())),
                        phrase,
                        measure,
                        said: said.clone(),
                    });
                }
            }
        }
    }

    /// `100보다 작거나 같은 자연수`, `at most 100`, and the like.
    fn words(&mut self) {
        use Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        const UNIT: &str = " ?(?:개|자리|자|글자|명|줄|번|원|쌍|장|회|초|분|일|층|칸|점|마리|가지|권|대|미터)? ?";
        let single: [(&Regex, Relation); 6] = [
            (
                regex!(
                    "(‹f›)",
                    UNIT,
                    "(?:보다는? ?(?:[작적]거나(?: ?같)?|같거나 작|크지 않|많지 않)|이하|이내|[을를은는]? ?(?:넘지|초과하지) ?않)|최대 ?(?:(?:길이|크기|개수)[은는] )?(‹f›)|",
                    "(?i:at most|up to|not? (?:be )?(?:more|greater|larger|longer|bigger) than|(?:not|never|n't) exceed(?:ing|s)?|(?:less|smaller) than or equal to|maximum of|no(?:t|r) exceeds?) (‹f›)"
                ),
                AtMost,
            ),
            (
                regex!(
                    "(‹f›)",
                    UNIT,
                    "(?:보다는? ?(?:작[은다고으습]|적[은다고으])|미만)|(?:less|smaller|fewer) than (‹f›)"
                ),
                Less,
            ),
            (
                regex!(
                    "(‹f›)",
                    UNIT,
                    "(?:보다는? ?(?:[크많]거나(?: ?같)?|같거나 [크큰]|작지 않)|이상)|최소 ?(‹f›)|",
                    "(?i:at least|not? (?:be )?(?:less|smaller|fewer) than|(?:greater|larger) than or equal to) (‹f›)"
                ),
                AtLeast,
            ),
            (regex!("(‹f›)", UNIT, "보다는? ?(?:큰|크[고다며])|(?:greater|larger) than (‹f›)"), Greater),
            (regex!("항상 (‹c›)(?:이다|입니다)"), Equal),
            (
                regex!(
                    "(‹c›)[이가] (?:아니[다고며]|아닙|아닌 (?:. (?:개의 )?)?(?:정수|수))|not (?:be |equal to )?(‹c›)[.,]"
                ),
                Unequal,
            ),
        ];
        let mut taken: Vec<Range<usize>> = Vec::new();
        for (pattern, relation) in single {
            for found in pattern.captures_iter(&self.sentence.coded) {
                // `no less than` must not also be read as `less than`.
                let range = found.get_match().range();
                let is_negated = regex!("not? (?:be )?$").is_match(&self.sentence.coded[..range.start]);
                if !is_negated && !taken.iter().any(|other| other.contains(&range.start)) {
                    self.add_for_words(&found, self.bounds(&found, &[relation]));
                    taken.push(range);
                }
            }
        }
        let range = regex!(
            "(‹f›)",
            UNIT,
            "(?:부터|에서|[과와]) ?(‹f›)",
            UNIT,
            "(?:까지|사이)|(‹f›) ?(?:~|\\.\\.) ?(‹f›)|",
            "(?:between|from|range) (‹f›) (?:and|to|through) (‹f›)|(?:range|interval|∈) ?\\[(‹f›), ?(‹f›)\\]"
        );
        for found in range.captures_iter(&self.sentence.coded) {
            if !regex!("Lines? $").is_match(&self.sentence.coded[..found.get_match().start()]) {
                self.add_for_words(&found, self.bounds(&found, &[AtLeast, AtMost]));
            }
        }
        let signs = regex!(
            "(자연수 ?(?:또는|이거나|혹은) ?‹c›|‹c› ?(?:또는|혹은) ?(?:자연수|양의 정수)|음이 아닌|음수가 아닌|(?i:non-?negative))|자연수|양의 ?정수|양수|(?i:positive)"
        );
        for found in signs.captures_iter(&self.sentence.coded) {
            let least = Formula::constant(if found.get(1).is_some() { 0 } else { 1 });
            self.add_for_words(&found, vec![Said::Bound(AtLeast, Box::new(least))]);
        }
        let options = regex!(
            "‹c›(?: ?, ?‹c›)* ?(?:또는|혹은|이나|or) ?‹c›|‹c›(?: ?, ?‹c›)+ ?중(?:의|에)? ?하나|∈ ?\\{‹c›(?: ?, ?‹c›)+\\}"
        );
        for found in options.captures_iter(&self.sentence.coded) {
            self.add_for_words(
                &found,
                vec![Said::OneOf(self.sentence.formulas_in(&found[0]).into_iter().cloned().collect())],
            );
        }
    }

    fn bounds(&self, found: &Captures<'_>, relations: &[Relation]) -> Vec<Said> {
        let formulas = found.iter().skip(1).flatten().flat_map(|code| self.sentence.formulas_in(code.as_str()));
        formulas.zip(relations).map(|(formula, &relation)| Said::Bound(relation, Box::new(formula.clone()))).collect()
    }

    /// Finds what a bound in words is about: the name that it describes, or else the sentence's topic.
    fn add_for_words(&mut self, found: &Captures<'_>, all_said: Vec<Said>) {
        let (coded, range) = (&self.sentence.coded, found.get_match().range());
        let (before, after) = (&coded[..range.start], &coded[range.end..]);
        if is_condition(before, after) || regex!("^ ?(?:번째|째|줄)").is_match(after) {
            return;
        }
        let sums = regex!(r"\b(?:sum|total length) of (?:[a-z]+ ){0,4}(‹f›(?:(?:,| and)(?: the sum of)? ‹f›)*)[^,.]*$")
            .captures(before);
        if let Some(sums) = sums {
            for (summed, said) in self
                .sentence
                .formulas_in(&sums[1])
                .into_iter()
                .flat_map(|own| all_said.iter().map(move |said| (own, said)))
            {
                let (subject, said) = (Some(summed.clone()), said.clone());
                self.facts.push(Fact {
                    position: (self.number, range.start),
                    end: range.end,
                    subject,
                    phrase: "sum".into(),
                    measure: Measure::Sum,
                    said,
                });
            }
            return;
        }
        let described = regex!(r"^(?:[^,.()]{0,14}?(?:정수|자연수|수|integers?|numbers?))? ?(‹n›(?:(?:, ?|[와과] | and |, and )‹n›)*)(?:[^개번줄보이 ]|이[^하상]| [^이보개]|$)").captures(after);
        let is_adjective = regex!("수$|(?i:tive)$").is_match(&found[0])
            || regex!("^[^,.()]{0,14}?(?:수|integer|number)").is_match(after);
        let in_brackets = regex!(r"(‹n›|[가-힣A-Za-z]+(?: [가-힣A-Za-z]+)?) ?\([^()]*$").captures(before);
        let topics = regex!(r"((?:‹n›(?:, ?|[와과] ?))*(?:[^,.()\s]+ ){0,3}?[^,.()\s]+?) ?(?:은|는)[ ,]");
        let is_noun =
            |topic: &Captures<'_>| !regex!("(?:에|에서|부터|하|되|있|없|지|내|가|오|같|작|않|다)$").is_match(&topic[1]);
        let topic = topics.captures_iter(before).filter(is_noun).last().filter(|topic| {
            in_brackets
                .as_ref()
                .is_none_or(|owner| topic.get_match().start() > owner.get_match().start() + owner[1].len())
        });
        let subject = match (described.filter(|_| is_adjective), topic, &in_brackets) {
            (Some(names), ..) => names[1].to_owned(),
            (None, Some(topic), _) => topic[1].to_owned(),
            (None, None, Some(owner)) => owner[1].to_owned(),
            (None, None, None) => last_words(before).to_owned(),
        };
        let is_length = regex!("‹f› ?(?:자|글자)").is_match(&found[0])
            || regex!("^ ?(?:자|글자|(?:[A-Za-z]+ ){0,2}(?:characters|letters|digits))(?:[^연]|$)").is_match(after);
        let is_length =
            is_length || found[0].contains("길이") || regex!("(?:길이[가는]?|length(?: of| is)?) $").is_match(before);
        let is_count =
            regex!("‹f› ?(?:개|명|줄)").is_match(&found[0]) || regex!("^ ?(?:개|명|lines|test|cases)").is_match(after);
        let is_absolute = (regex!("절[댓대]값이? ?$").is_match(before) && !subject.contains('값'))
            || regex!("absolute value").is_match(coded);
        let subject = subject
            + if is_length {
                " 길이"
            } else if is_count {
                " 개수"
            } else if is_absolute {
                " 절댓값"
            } else {
                ""
            };
        all_said.iter().for_each(|said| self.add_for_phrase(&range, &subject, said));
    }

    /// Adds a fact for each name at the end of the coded phrase. Words that stand for a value get a fact without a subject.
    fn add_for_phrase(&mut self, at: &Range<usize>, phrase: &str, said: &Said) {
        let measure = match phrase {
            _ if Cue::Sum.is_in(phrase) => Measure::Sum,
            _ if Cue::Absolute.is_in(phrase) => Measure::Absolute,
            _ if Cue::Length.is_in(phrase) => Measure::Length,
            _ if Cue::NumberOf.is_in(phrase) => Measure::Count,
            _ => Measure::Value,
        };
        let names = regex!(
            "(‹n›(?:(?:, ?|[와과] ?| and |, and )‹n›)*)(?:의 ?(?:길이|크기|합|총합|값|범위|절[댓대]값|(?:각 )?원소))*(?: 길이| 개수| 절댓값)?(?: (?:is|are|will|does|do|must|can|over)\\b.*)? ?$"
        );
        let names = names.captures(phrase).map_or(Vec::new(), |names| self.sentence.formulas_in(&names[1]));
        let is_mixed = regex!("[가-힣][와과] ").is_match(phrase) && !names.is_empty();
        let subjects = Vec::from_iter(
            names.iter().map(|&name| Some(name.clone())).chain((names.is_empty() || is_mixed).then_some(None)),
        );
        let phrase = self.sentence.decoded(phrase);
        let fact = |subject| Fact {
            position: (self.number, at.start),
            end: at.end,
            subject,
            phrase: phrase.clone(),
            measure,
            said: said.clone(),
        };
        self.facts.extend(subjects.into_iter().map(fact));
    }
}

fn relation(sign: &str) -> Relation {
    match sign {
        "≤" => Relation::AtMost,
        "<" => Relation::Less,
        "≥" => Relation::AtLeast,
        ">" => Relation::Greater,
        "≠" => Relation::Unequal,
        _ => Relation::Equal,
    }
}

fn is_phrase(coded: &str) -> bool {
    coded.contains(char::is_alphabetic)
}

/// Whether the comparison between these two texts is a condition and no bound, as in `if N = 0`.
fn is_condition(before: &str, after: &str) -> bool {
    regex!(r"\b(?:[Ii]f|[Ww]hen)\b[^,]*$|만약[^,]*$").is_match(before)
        || regex!("^ ?(?:이?라?면|[인일] ?(?:경우|때))").is_match(after)
}

/// The end of a text, back to the start of its clause.
fn last_words(coded: &str) -> &str {
    regex!(r"(?:‹n›, ?)*(?:[^\s,.()]+ ?){0,8}\(?$")
        .find(coded)
        .map_or("", |words| words.as_str().trim_end_matches(['(', ' ']))
}
