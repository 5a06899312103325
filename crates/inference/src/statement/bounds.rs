//! The bounds that a sentence states, in symbols or in words.

use std::ops::Range;

use judge_format::Relation;
use regex::Captures;

use super::formula::{Formula, Symbol};
use super::prose::Sentence;
use crate::cues::words::{first_group, groups};
use crate::cues::{BoundCue, Cue};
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
        for found in BoundCue::Chain.pattern().find_iter(coded) {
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
                    self.add_for_phrase(&at, own.words, Measure::Value, &said);
                } else if own.formulas.is_empty() {
                    self.add_for_phrase(&at, last_words(before), Measure::Value, &said);
                }
                for &subject in own.formulas.iter().filter(|subject| !subject.names.is_empty() && !is_phrase(own.words))
                {
                    let is_sum = BoundCue::BeforeSum.is_in(before);
                    let measure = if is_sum || subject.summed().is_some() {
                        Measure::Sum
                    } else if subject.has_bars() {
                        Measure::Absolute
                    } else {
                        Measure::Value
                    };
                    let subject = subject.summed().unwrap_or_else(|| subject.clone());
                    self.add(&at, Some(subject), last_words(before), measure, &said);
                }
            }
        }
    }

    /// `100보다 작거나 같은 자연수`, `at most 100`, and the like.
    fn words(&mut self) {
        use Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        let single = [
            (BoundCue::AtMost, AtMost),
            (BoundCue::Less, Less),
            (BoundCue::AtLeast, AtLeast),
            (BoundCue::Greater, Greater),
            (BoundCue::Equal, Equal),
            (BoundCue::Unequal, Unequal),
        ];
        let (coded, mut taken) = (&self.sentence.coded, Vec::<Range<usize>>::new());
        for (cue, relation) in single {
            for found in cue.pattern().captures_iter(coded) {
                // `no less than` must not also be read as `less than`.
                let range = found.get_match().range();
                let is_negated = BoundCue::Negation.is_in(&coded[..range.start]);
                if !is_negated && !taken.iter().any(|other| other.contains(&range.start)) {
                    self.add_for_words(&found, self.bounds(&found, &[relation]));
                    taken.push(range);
                }
            }
        }
        for found in BoundCue::Range.pattern().captures_iter(coded) {
            if !BoundCue::BeforeLineNumber.is_in(&coded[..found.get_match().start()]) {
                self.add_for_words(&found, self.bounds(&found, &[AtLeast, AtMost]));
            }
        }
        for found in BoundCue::Positive.pattern().captures_iter(coded) {
            let least = Formula::constant(groups(&found).next().is_none().into());
            self.add_for_words(&found, vec![Said::Bound(AtLeast, Box::new(least))]);
        }
        for found in BoundCue::Options.pattern().captures_iter(coded) {
            let options = self.sentence.formulas_in(&found[0]).into_iter().cloned().collect();
            self.add_for_words(&found, vec![Said::OneOf(options)]);
        }
    }

    fn bounds(&self, found: &Captures<'_>, relations: &[Relation]) -> Vec<Said> {
        let formulas = groups(found).flat_map(|code| self.sentence.formulas_in(code));
        formulas.zip(relations).map(|(formula, &relation)| Said::Bound(relation, Box::new(formula.clone()))).collect()
    }

    fn add_for_words(&mut self, found: &Captures<'_>, all_said: Vec<Said>) {
        let (coded, range) = (&self.sentence.coded, found.get_match().range());
        let (before, after) = (&coded[..range.start], &coded[range.end..]);
        if is_condition(before, after) || BoundCue::AfterLineNumber.is_in(after) {
            return;
        }
        if let Some(sums) = BoundCue::Summed.pattern().captures(before) {
            for summed in self.sentence.formulas_in(&sums[1]) {
                all_said.iter().for_each(|said| self.add(&range, Some(summed.clone()), "", Measure::Sum, said));
            }
            return;
        }
        let (subject, own) = (subject_of(before, &found[0], after), &found[0]);
        let measure = if BoundCue::WithLength.is_in(own)
            || BoundCue::BeforeLength.is_in(before)
            || BoundCue::AfterLength.is_in(after)
        {
            Measure::Length
        } else if BoundCue::WithCount.is_in(own) || BoundCue::AfterCount.is_in(after) {
            Measure::Count
        } else if BoundCue::BeforeAbsolute.is_in(before) || BoundCue::InAbsoluteValue.is_in(coded) {
            Measure::Absolute
        } else {
            Measure::Value
        };
        all_said.iter().for_each(|said| self.add_for_phrase(&range, subject, measure, said));
    }

    /// Adds a fact for each name at the end of the coded phrase. Words that stand for a value get a fact without a subject.
    /// `beside` is the measure that the words around the bound give, and the phrase may give another.
    fn add_for_phrase(&mut self, at: &Range<usize>, phrase: &str, beside: Measure, said: &Said) {
        let measures = [
            (Cue::Sum, Measure::Sum),
            (Cue::Absolute, Measure::Absolute),
            (Cue::Length, Measure::Length),
            (Cue::NumberOf, Measure::Count),
        ];
        let measure = measures.into_iter().find(|&(cue, own)| own == beside || cue.is_in(phrase));
        let names = BoundCue::LastNames.pattern().captures(phrase);
        let names = names.map_or(Vec::new(), |names| self.sentence.formulas_in(&names[1]));
        let has_words = names.is_empty() || BoundCue::NounAnd.is_in(phrase);
        for subject in names.into_iter().cloned().map(Some).chain(has_words.then_some(None)) {
            self.add(at, subject, phrase, measure.map_or(Measure::Value, |(_, own)| own), said);
        }
    }

    fn add(&mut self, at: &Range<usize>, subject: Option<Formula>, phrase: &str, measure: Measure, said: &Said) {
        let (position, phrase) = ((self.number, at.start), self.sentence.decoded(phrase));
        self.facts.push(Fact { position, end: at.end, subject, phrase, measure, said: said.clone() });
    }
}

/// What a bound in words is about: the name that it describes, or else the sentence's topic.
fn subject_of<'a>(before: &'a str, bound: &str, after: &'a str) -> &'a str {
    let is_adjective = BoundCue::Adjective.is_in(bound) || BoundCue::NumberNoun.is_in(after);
    let described = BoundCue::DescribedNames.pattern().captures(after).filter(|_| is_adjective);
    let owner = BoundCue::BracketOwner.pattern().captures(before);
    let topics = BoundCue::Topic.pattern().captures_iter(before).filter(|topic| !BoundCue::NoNoun.is_in(&topic[1]));
    let topic = topics.last().filter(|topic| {
        owner.as_ref().is_none_or(|owner| topic.get_match().start() > owner.get_match().start() + owner[1].len())
    });
    described.or(topic).or(owner).map_or_else(|| last_words(before), |found| first_group(&found))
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
    BoundCue::BeforeCondition.is_in(before) || BoundCue::AfterCondition.is_in(after)
}

/// The end of a text, back to the start of its clause.
fn last_words(coded: &str) -> &str {
    regex!(r"(?:‹n›, ?)*(?:[^\s,.()]+ ?){0,8}\(?$")
        .find(coded)
        .map_or("", |words| words.as_str().trim_end_matches(['(', ' ']))
}
