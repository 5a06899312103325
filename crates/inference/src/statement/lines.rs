//! What the section on the input says of each of its lines.

use std::collections::HashSet;
use std::ops::Range;

use super::bounds::{Fact, Position};
use super::formula::Formula;
use super::prose::{Section, Sentence};
use crate::cues::{BoundCue, Cue, LineCue, words};
use crate::patterns::regex;

/// What is said of one line, or of one run of like lines.
#[derive(Debug, Default)]
pub struct Passage {
    pub range: Range<Position>,
    /// The names that are new in it, in order.
    pub names: Vec<String>,
    /// Those of them that the statement bounds.
    pub bounded_names: Vec<String>,
    /// Its first sentence, cut at each `and` and comma, each piece with its name if it has one.
    pub phrases: Vec<(String, Option<String>)>,
    /// It is about several lines.
    pub is_repeated: bool,
    /// What is said to count its lines, and the values on a line.
    pub line_counts: Vec<Formula>,
    pub value_counts: Vec<Formula>,
    /// As in `three integers`.
    pub width: Option<usize>,
    /// It speaks of a list of values.
    pub has_list: bool,
    /// It speaks of a board or a map.
    pub has_grid: bool,
    /// It speaks of a text with blanks in it.
    pub has_blanks: bool,
}

pub fn passages(sentences: &[Sentence], facts: &[Fact]) -> Vec<Passage> {
    let subjects = facts.iter().filter_map(|fact| fact.subject.as_ref()).flat_map(|subject| &subject.names);
    let bounded: HashSet<&String> = subjects.map(|symbol| &symbol.name).collect();
    // A Korean statement has English words, such as `Queue`, that are no names.
    let is_word = |name: &String| regex!("^[A-Za-z]{3,}$").is_match(name) && !bounded.contains(name);
    let subscripts = Vec::from_iter(["i", "j", "k"].into_iter().filter(|index| {
        sentences
            .iter()
            .any(|sentence| ["_", "_(", "["].iter().any(|mark| sentence.text.contains(&format!("{mark}{index}"))))
    }));
    let (mut known, mut all) = (HashSet::new(), Vec::new());
    for pieces in pieces(sentences) {
        let [first, last] = [&pieces[0], &pieces[pieces.len() - 1]];
        let mut passage = Passage { range: (first.0, first.1.start)..(last.0, last.1.end), ..Passage::default() };
        let texts = Vec::from_iter(
            pieces.iter().map(|(number, range)| (&sentences[*number], &sentences[*number].coded[range.clone()])),
        );
        for (index, &(sentence, coded)) in texts.iter().enumerate() {
            passage.read_counts(sentence, coded, index == 0);
        }
        let is_new = |name: &String| !known.contains(name) && (*name == "k" || !subscripts.contains(&&**name));
        // After the first sentence, `its length L` no longer brings in a value of the input.
        let introducing =
            || texts.iter().enumerate().filter(|(index, (_, coded))| *index == 0 || !LineCue::Length.is_in(coded));
        let named = |takes_bounds: bool| {
            introducing().map(move |(_, &(sentence, coded))| new_names(sentence, coded, takes_bounds, &is_new))
        };
        let mut lists = Vec::from_iter(named(false).chain(named(true)).filter(|names| !names.is_empty()));
        passage.names = if lists.is_empty() { Vec::new() } else { lists.swap_remove(0) };
        // A line may use a name again, as in `three integers x, y and v` after an earlier x.
        let counted_names = |&(sentence, coded): &(&Sentence, &str)| {
            let names = new_names(sentence, coded, false, &|_| true);
            (LineCue::IsGiven.is_in(coded) && width(sentence, coded) == Some(names.len())).then_some(names)
        };
        if let Some(names) = texts.iter().find_map(counted_names).filter(|own| passage.names.len() < own.len()) {
            passage.names = names;
        }
        if passage.names.iter().any(|name| bounded.contains(name)) {
            passage.names.retain(|name| !is_word(name) || subscripted(sentences, name));
        }
        passage.bounded_names = Vec::from_iter(passage.names.iter().filter(|name| bounded.contains(name)).cloned());
        passage.phrases = phrases(texts[0].0, texts[0].1, &passage.names);
        known.extend(passage.names.iter().cloned());
        all.push(passage);
    }
    all
}

fn subscripted(sentences: &[Sentence], name: &str) -> bool {
    sentences.iter().any(|sentence| sentence.text.contains(&format!("{name}_")))
}

/// Each passage as pieces of sentences.
fn pieces(sentences: &[Sentence]) -> Vec<Vec<(usize, Range<usize>)>> {
    let (mut all, mut has_content) = (Vec::<Vec<_>>::new(), false);
    for (number, sentence) in sentences.iter().enumerate().filter(|(_, sentence)| sentence.section == Section::Input) {
        let (coded, mut start) = (&sentence.coded, 0);
        let gives = |text: &str| LineCue::Gives.is_in(text);
        for found in LineCue::Turn.pattern().find_iter(coded) {
            let (before, rest) = coded.split_at(found.start());
            let is_aside = LineCue::Aside.is_in(rest) || LineCue::BeforeAside.is_in(before);
            let is_first_here = start == 0 && !gives(before);
            if !is_aside && (all.is_empty() || has_content && is_first_here || gives(&coded[start..found.start()])) {
                let cut = if is_first_here { 0 } else { found.start() };
                all.last_mut().filter(|_| cut > start).into_iter().for_each(|last| last.push((number, start..cut)));
                all.push(Vec::new());
                (start, has_content) = (cut, false);
            }
        }
        // Some statements show each line as its bare names.
        if all.is_empty() || LineCue::Drawn.is_in(coded) {
            all.push(Vec::new());
        }
        // `The input has several test cases.` only leads up to the first line.
        has_content |= !(Cue::SeveralCases.is_in(coded) && sentence.symbols().next().is_none());
        all.last_mut().into_iter().for_each(|last| last.push((number, start..coded.len())));
    }
    all.retain(|pieces| !pieces.is_empty());
    all
}

impl Passage {
    fn read_counts(&mut self, sentence: &Sentence, coded: &str, is_first: bool) {
        let counts = |cue: LineCue| {
            let found = cue.pattern().find_iter(coded);
            Vec::from_iter(found.flat_map(|found| sentence.formulas_in(found.as_str())).cloned())
        };
        let (lines, values) = (counts(LineCue::CountOfLines), counts(LineCue::CountOfValues));
        self.has_list |= is_first && (values.iter().any(|count| count.value.is_none()) || Cue::Sequence.is_in(coded));
        self.has_grid |= is_first && Cue::Board.is_in(coded);
        self.has_blanks |= Cue::TextWithBlanks.is_in(coded);
        self.is_repeated |= is_first && (!lines.is_empty() || Cue::SeveralLines.is_in(coded));
        self.line_counts
            .extend(lines.into_iter().filter(|_| is_first || self.line_counts.is_empty()).collect::<Vec<_>>());
        self.width = self.width.or(width(sentence, coded).filter(|_| is_first));
        self.value_counts.extend(values);
    }
}

/// How many values a line is said to have.
fn width(sentence: &Sentence, coded: &str) -> Option<usize> {
    let all = LineCue::Width.pattern().captures_iter(coded).filter_map(|found| {
        let number = words::first_group(&found);
        words::number(number).or_else(|| sentence.formulas_in(number).first()?.value?.try_into().ok())
    });
    all.max()
}

/// The names that a piece of text gives to values. Counts and ordinals are not those, and usually bounds are not.
fn new_names(sentence: &Sentence, coded: &str, takes_bounds: bool, is_new: &impl Fn(&String) -> bool) -> Vec<String> {
    let without_uses = LineCue::Use.pattern().replace_all(coded, " ");
    let without_bounds = BoundCue::InWords.pattern().replace_all(&without_uses, " ");
    let text = if takes_bounds { &without_uses } else { &without_bounds };
    let mut names = Vec::new();
    for symbol in sentence.formulas_in(text).into_iter().filter_map(Formula::symbol) {
        if is_new(&symbol.name) && !names.contains(&symbol.name) {
            names.push(symbol.name.clone());
        }
    }
    names
}

fn phrases(sentence: &Sentence, coded: &str, names: &[String]) -> Vec<(String, Option<String>)> {
    let plain = LineCue::LeadIn.pattern().replace_all(coded, "");
    let pieces = LineCue::And.pattern().split(&plain).map(|piece| {
        let own = sentence
            .formulas_in(piece)
            .into_iter()
            .filter_map(Formula::symbol)
            .rfind(|symbol| names.contains(&symbol.name));
        (sentence.decoded(piece), own.map(|symbol| symbol.name.clone()))
    });
    pieces.collect()
}
