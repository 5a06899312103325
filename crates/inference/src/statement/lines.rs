//! What the section on the input says of each of its lines.

use std::collections::HashSet;
use std::ops::Range;

use super::bounds::{Fact, Position};
use super::formula::Formula;
use super::prose::{Section, Sentence};
use crate::cues::Cue;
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
        let introducing = || {
            texts
                .iter()
                .enumerate()
                .filter(|(index, (_, coded))| *index == 0 || !regex!("길이 ‹n›|length").is_match(coded))
        };
        let named = |takes_bounds: bool| {
            introducing().map(move |(_, &(sentence, coded))| new_names(sentence, coded, takes_bounds, &is_new))
        };
        let mut lists = Vec::from_iter(named(false).chain(named(true)).filter(|names| !names.is_empty()));
        passage.names = if lists.is_empty() { Vec::new() } else { lists.swap_remove(0) };
        // A line may use a name again, as in `three integers x, y and v` after an earlier x.
        let all_names = new_names(texts[0].0, texts[0].1, false, &|_| true);
        if passage.width == Some(all_names.len()) && passage.names.len() < all_names.len() {
            passage.names = all_names;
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
    let turn = regex!(
        "(?:첫|둘|두|셋|세|넷|네|다섯|여섯|일곱|마지막|다음|‹c›|\\(?‹f›\\)?) ?번?째? ?(?:줄|행|라인)|‹f› ?개의? ?(?:각 )?(?:줄|행|라인)|(?:그 ?다음|다음|마지막)(?:에는|으로|부터)|각 ?테스트 ?(?:케이스|데이터)[는의에마]|테스트 ?케이스마다|",
        r"(?i:(?:first|second|third|fourth|fifth|next|following|last|final|subsequent|remaining|‹f›) (?:‹f› |\w+ )?(?:lines?|rows)\b|\blines? ‹f›|\bthen\b|\bfollowed by a line|each (?:test ?)?case|^the (?:second|third|next|last) (?:one )?(?:has|contains|holds))"
    );
    // These speak of the lines that are being described, or of no line at all.
    let aside = regex!("^‹n› ?번째|^Line ‹f› (?:descr|cont)");
    let (mut all, mut has_content) = (Vec::<Vec<_>>::new(), false);
    for (number, sentence) in sentences.iter().enumerate().filter(|(_, sentence)| sentence.section == Section::Input) {
        let (coded, mut start) = (&sentence.coded, 0);
        let gives = |text: &str| {
            regex!("주어|입력[된되으]|있[고다으]|나[타온]|‹n›[,(]|[가-힣],|contain|given|has |with |consist|hold|: ")
                .is_match(text)
        };
        for found in turn.find_iter(coded) {
            let is_aside = aside.is_match(&coded[found.start()..])
                || regex!("(?:경우|입력은|입력은 총|즉,|[이그] ?중 [^가-힣]*|[≤<]) ?$")
                    .is_match(&coded[..found.start()]);
            let is_first_here = start == 0 && !gives(&coded[..found.start()]);
            if !is_aside && (all.is_empty() || has_content && is_first_here || gives(&coded[start..found.start()])) {
                let cut = if is_first_here { 0 } else { found.start() };
                all.last_mut().filter(|_| cut > start).into_iter().for_each(|last| last.push((number, start..cut)));
                all.push(Vec::new());
                (start, has_content) = (cut, false);
            }
        }
        // Some statements show each line as its bare names.
        if all.is_empty() || regex!("^‹n›(?: ‹n›)*$").is_match(coded) {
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
        let counts = |pattern: &regex::Regex| {
            Vec::from_iter(pattern.find_iter(coded).flat_map(|found| sentence.formulas_in(found.as_str())).cloned())
        };
        let lines = counts(regex!(
            r"‹f› ?(?:개의? ?(?:각 )?)?(?:줄|행|라인)|‹f›\)? ?번?째? ?줄 ?까지|‹f› (?:\w+ )?(?:lines|rows)|Lines ‹f› ?(?:\.\.|…|to) ?‹f›"
        ));
        let values = counts(regex!(
            r"‹f› ?(?:개|명)(?:[^의 ]|의? ?[^줄행라각의 ])|길이[가는] ‹f›|(?:^|[^의] )길이 ‹f›|‹f› (?:[\w-]+ ){0,3}?(?:integers|numbers|characters|values)"
        ));
        self.has_list |= is_first && (values.iter().any(|count| count.value.is_none()) || Cue::Sequence.is_in(coded));
        self.has_grid |= is_first && Cue::Board.is_in(coded);
        self.has_blanks |= Cue::TextWithBlanks.is_in(coded);
        self.is_repeated |= is_first && (!lines.is_empty() || Cue::SeveralLines.is_in(coded));
        self.line_counts
            .extend(lines.into_iter().filter(|_| is_first || self.line_counts.is_empty()).collect::<Vec<_>>());
        let width = regex!(
            r"(?:^| )(하나의|한|두|세|네|다섯|여섯|‹c›|one|single|two|three|four|five|six) ?(?:개의 )?(?:양의 |[a-z-]+ ){0,2}?(?:정수|자연수|수[가는 ]|숫자|개씩|integers?|numbers?)"
        );
        let widths = width.captures_iter(coded).filter_map(|found| {
            let words = ["하나의 한 one single", "두 two", "세 three", "네 four", "다섯 five", "여섯 six"];
            let by_word =
                words.iter().position(|words| words.split(' ').any(|word| word == &found[1])).map(|index| index + 1);
            by_word.or_else(|| sentence.formulas_in(&found[1]).first()?.value?.try_into().ok())
        });
        self.width = self.width.or(widths.max().filter(|_| is_first));
        self.value_counts.extend(values);
    }
}

/// The names that a piece of text gives to values. Counts and ordinals are not those, and usually bounds are not.
fn new_names(sentence: &Sentence, coded: &str, takes_bounds: bool, is_new: &impl Fn(&String) -> bool) -> Vec<String> {
    let uses = regex!(
        r"‹n› ?(?:개|줄|명|번|행|-?th\b|lines|rows|[\w-]+ lines|(?:[\w-]+ )?(?:integers|numbers))|길이가 ‹n›|(?:length|size) of (?:the )?(?:[a-z]+ )?‹n›|‹n›''|‹n›이면|(?:‹n›, ?)*‹n›의 (?:길이|크기|양|각)|Lines? ‹f›(?: ?\.\. ?‹f›)?|['‘\x22“]‹n›['’\x22”]"
    );
    let without_uses = uses.replace_all(coded, " ");
    let bounds =
        regex!(r"\([^()]*(?:[≤<≥>≠=]|이하|이상)[^()]*\)|(?:‹f›, ?)*‹f› ?[≤<≥>≠=] ?|‹f› ?(?:보다|이하|이상|까지)");
    let text = if takes_bounds { without_uses.clone() } else { bounds.replace_all(&without_uses, " ") };
    let mut names = Vec::new();
    for symbol in sentence.formulas_in(&text).into_iter().filter_map(Formula::symbol) {
        if is_new(&symbol.name) && !names.contains(&symbol.name) {
            names.push(symbol.name.clone());
        }
    }
    names
}

fn phrases(sentence: &Sentence, coded: &str, names: &[String]) -> Vec<(String, Option<String>)> {
    let plain =
        regex!(r"\([^()]*\)|^.*(?:줄|라인)(?:에는|에|은|마다|부터|까지)?(?: 걸쳐서?)?,? ").replace_all(coded, "");
    let pieces = regex!(",? 그리고 |,? and |, ?|[와과],? ").split(&plain).map(|piece| {
        let own = sentence
            .formulas_in(piece)
            .into_iter()
            .filter_map(Formula::symbol)
            .rfind(|symbol| names.contains(&symbol.name));
        (sentence.decoded(piece), own.map(|symbol| symbol.name.clone()))
    });
    pieces.collect()
}
