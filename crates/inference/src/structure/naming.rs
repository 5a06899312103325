//! Lines a structure up with what the statement says of each line. That names its fields, and shows how well it fits.

use judge_format::syntax::{Infix, Term};

use super::{Block, Count, FieldLabel, ONE_LESS, PlacedRow, SAME, Tokens, drawn, rows, search};
use crate::cues::words::first_group;
use crate::cues::{Cue, LineCue};
use crate::patterns::regex;
use crate::statement::formula::{Formula, are_alike};
use crate::statement::{Passage, Reading, Section};

/// A structure with its fields' names.
pub struct NamedLayout {
    pub blocks: Vec<Block>,
    pub labels: Vec<FieldLabel>,
}

/// The structures that fit the samples. The one that the statement draws comes first, and then those that are simplest
/// and agree best with the statement.
pub fn likeliest(samples: &[Tokens<'_>], reading: &Reading) -> Vec<NamedLayout> {
    if let Some((blocks, labels)) = drawn::structure(samples, reading) {
        return vec![NamedLayout { blocks, labels }];
    }
    let mut scored = Vec::from_iter(search::candidates(samples).into_iter().map(|(blocks, cost)| {
        let (labels, agreement) = name(&blocks, reading);
        (cost.cast_signed() - agreement, NamedLayout { blocks, labels })
    }));
    scored.sort_by_key(|(score, _)| *score);
    scored.into_iter().map(|(_, layout)| layout).collect()
}

/// Also returns how well the statement agrees, in the units of a structure's cost.
fn name(blocks: &[Block], reading: &Reading) -> (Vec<FieldLabel>, i32) {
    let (rows, passages) = (rows(blocks), &reading.passages);
    let mut labels = vec![FieldLabel::default(); rows.iter().map(|placed| placed.row.fields().end).max().unwrap_or(0)];
    // The rows of a `one of` are described together.
    let lines = Vec::from_iter(rows.chunk_by(|a, b| {
        a.keyword.is_some()
            && b.keyword.is_some()
            && std::ptr::eq(a.repeat.unwrap_or(&Count::UntilEnd), b.repeat.unwrap_or(&Count::UntilEnd))
    }));
    let lines =
        Vec::from_iter(lines.into_iter().filter(|line| line[0].keyword.is_some() || !line[0].row.fields().is_empty()));
    let (matches, mut agreement) = align(&lines, passages);
    for (index, (line, &own)) in lines.iter().zip(&matches).enumerate() {
        let Some(passage) = passages.get(own) else { continue };
        let next = matches[index..].iter().copied().find(|&other| other > own).unwrap_or(passages.len());
        let range = passages[if index == 0 { 0 } else { own }].range.start..passages[next - 1].range.end;
        line.iter()
            .flat_map(|placed| placed.row.fields())
            .for_each(|field| (labels[field].passage, labels[field].start) = (range.clone(), passage.range.start));
        if line[0].keyword.is_some() {
            let has_kinds = Cue::KindsOfLine.is_in(&reading.text(&passage.range));
            agreement += if has_kinds { name_queries(line, passage, reading, &mut labels) } else { -60 };
            continue;
        }
        let sharing = lines.iter().zip(&matches).filter(|&(line, &other)| other == own && line[0].keyword.is_none());
        let fields = Vec::from_iter(sharing.flat_map(|(line, _)| line[0].row.fields()));
        name_fields(&fields, passage, &mut labels);
    }
    for (line, passage) in lines.iter().zip(&matches).filter_map(|(line, &own)| Some((&line[0], passages.get(own)?))) {
        let array = line.row.array.as_ref().map(|(count, _)| count);
        agreement += check_count(line.repeat, &passage.line_counts, &mut labels)
            + check_count(array, &passage.value_counts, &mut labels);
    }
    let counts =
        rows.iter().flat_map(|placed| placed.repeat.into_iter().chain(placed.row.array.iter().map(|(count, _)| count)));
    let is_no_count = |field: &usize| {
        let FieldLabel { name, passage, .. } = &labels[*field];
        name.is_none() && !passage.is_empty() && !Cue::Size.is_in(&reading.text(passage))
    };
    agreement -= 25 * counts.flat_map(Count::fields).filter(is_no_count).count() as i32;
    agreement -= 40 * unspoken_counts(&rows, &labels, reading);
    (labels, agreement + overall_agreement(&rows, reading))
}

/// How many counts such as `M - 1` the statement does not have. Unless they count a tree's edges, they fit only by chance.
fn unspoken_counts(rows: &[PlacedRow<'_>], labels: &[FieldLabel], reading: &Reading) -> i32 {
    let names = Vec::from_iter(labels.iter().map(|label| label.name.clone().unwrap_or_default()));
    let is_unspoken = |count: &&Count| {
        let is_named = count.fields().iter().all(|&field| !names[field].is_empty());
        count.is_derived() && is_named && count.written(&names).is_some_and(|own| !reading.has_formula(&own))
    };
    let counts = rows.iter().flat_map(|placed| {
        let may_be_edges = matches!(placed.repeat, Some(Count::Of(_, ONE_LESS))) && placed.row.array.is_none();
        let has_tree = reading.sentences.iter().any(|sentence| Cue::Tree.is_in(&sentence.text));
        placed.repeat.filter(|_| !(may_be_edges && has_tree && placed.keyword.is_none()))
    });
    counts.filter(is_unspoken).count() as i32
}

/// The passage of each line, in order. Passages may be passed over, and lines may share one.
fn align(lines: &[&[PlacedRow<'_>]], passages: &[Passage]) -> (Vec<usize>, i32) {
    let passing = |passages: &[Passage]| {
        passages.iter().map(|passage| if passage.names.is_empty() { -6 } else { -22 }).sum::<i32>()
    };
    let mut best: Vec<(Vec<usize>, i32)> = vec![(Vec::new(), 0)];
    for (index, line) in lines.iter().enumerate() {
        let ending_at = |own: usize| {
            let extended =
                best.iter().filter(|(path, _)| path.last().is_none_or(|&last| last <= own)).map(|(path, score)| {
                    let step = match path.last() {
                        Some(&last) if last == own => {
                            let sharing = (0..index)
                                .filter(|&earlier| path[earlier] == own)
                                .map(|earlier| lines[earlier][0].row.fields().len());
                            let before = sharing.sum::<usize>();
                            let [old, new] = [before, before + line[0].row.fields().len()]
                                .map(|width| names_fit(width, &passages[own]));
                            new - old - 16
                        }
                        last => {
                            passing(&passages[last.map_or(0, |last| last + 1)..own]) + fit(&line[0], &passages[own])
                        }
                    };
                    ([&path[..], &[own]].concat(), score + step)
                });
            extended.rev().max_by_key(|(_, score)| *score)
        };
        best = (0..passages.len()).filter_map(ending_at).collect();
    }
    let finished = best.into_iter().map(|(path, score)| {
        let rest = passing(&passages[path.last().map_or(0, |last| last + 1)..]);
        (path, score + rest)
    });
    finished.rev().max_by_key(|(_, score)| *score).unwrap_or_default()
}

fn names_fit(width: usize, passage: &Passage) -> i32 {
    match passage.names.len() {
        0 => 0,
        names if names == width => 14 + 10 * width as i32,
        _ if passage.phrases.len() == width => 14,
        _ => -10,
    }
}

fn fit(line: &PlacedRow<'_>, passage: &Passage) -> i32 {
    let (width, has_array) = (line.row.fields().len(), line.row.array.is_some());
    let agree = |a: bool, b: bool, weight: i32| if a == b { weight } else { -weight };
    let repeats = if line.repeat.is_some() || passage.is_repeated {
        agree(line.repeat.is_some(), passage.is_repeated, 18)
    } else {
        6
    };
    if line.keyword.is_some() {
        return repeats + if passage.names.len() == width + 1 { 10 * (width as i32 + 2) } else { 0 };
    }
    let stated =
        passage.width.filter(|&width| width > 1).map_or(0, |stated| agree(stated == width && !has_array, true, 12));
    let phrased = if passage.names.is_empty() && width > 1 && passage.phrases.len() == width { 8 } else { 0 };
    let listed = if has_array && passage.has_list { 12 } else { 0 };
    let is_grid = has_array && line.repeat.is_some() && passage.has_grid && passage.width.is_none_or(|width| width < 2);
    let is_text = line.row.is_free_text && passage.has_blanks;
    names_fit(width, passage) + repeats + stated + phrased + listed + 20 * i32::from(is_grid) + 30 * i32::from(is_text)
}

fn name_fields(fields: &[usize], passage: &Passage, labels: &mut [FieldLabel]) {
    if passage.phrases.len() == fields.len() && fields.len() > 1 {
        for (&field, (phrase, name)) in fields.iter().zip(&passage.phrases) {
            (labels[field].phrase, labels[field].name) = (Some(phrase.clone()), name.clone());
        }
    }
    let is_phrased = fields.iter().all(|&field| labels[field].name.is_some());
    if passage.names.len() == fields.len() || (passage.names.len() > fields.len() && !is_phrased) {
        let names = if passage.bounded_names.len() == fields.len() { &passage.bounded_names } else { &passage.names };
        fields.iter().zip(names).for_each(|(&field, name)| labels[field].name = Some(name.clone()));
    }
}

/// Where the first value of a line is said to decide what the others mean, the line's names serve each kind.
fn name_queries(kinds: &[PlacedRow<'_>], passage: &Passage, reading: &Reading, labels: &mut [FieldLabel]) -> i32 {
    let scores = Vec::from_iter(kinds.iter().map(|placed| name_query(placed, reading, labels)));
    // Among several kinds, one may seem to be described by chance.
    let is_chance = kinds.len() > 2 && scores.iter().filter(|&&score| score > 0).count() < 2;
    let described: i32 = if is_chance { 0 } else { scores.iter().sum() };
    let text = reading.text(&passage.range);
    // In `r c d`, where `d가 1인 경우`, the kinds are those of d.
    let decider = LineCue::Decider.pattern().captures(&text).map(|found| first_group(&found));
    if described == 0 && passage.names.iter().skip(1).any(|name| Some(&**name) == decider) {
        return -60;
    }
    let cases = Vec::from_iter(LineCue::Case.pattern().captures_iter(&text).map(|found| first_group(&found)));
    if described > 0 {
        return described;
    }
    if !kinds.iter().all(|placed| placed.keyword.is_some_and(|own| cases.contains(&own))) {
        // Lines of one width whose values all have names need no kinds.
        let is_named = |placed: &PlacedRow<'_>| placed.row.singles.len() + 1 == passage.names.len();
        return if kinds.iter().all(is_named)
            && kinds.iter().all(|placed| placed.keyword.is_some_and(|own| own.parse::<u8>().is_ok()))
        {
            -70
        } else {
            0
        };
    }
    for placed in kinds.iter().filter(|placed| passage.names.len() > placed.row.singles.len()) {
        placed.row.fields().zip(&passage.names[1..]).for_each(|(field, name)| labels[field].name = Some(name.clone()));
    }
    45
}

/// A kind of query is described anywhere in the statement, as in `2 l r: print the sum`.
fn name_query(placed: &PlacedRow<'_>, reading: &Reading, labels: &mut [FieldLabel]) -> i32 {
    let keyword = placed.keyword.unwrap_or_default();
    for (number, sentence) in reading.within(&[Section::Story, Section::Input]) {
        for found in regex!(r#"(?:^|[ ("'“‘])([^\s"'“‘(]+)((?: ‹n›)+)"#).captures_iter(&sentence.coded) {
            let names = Vec::from_iter(sentence.formulas_in(&found[2]).into_iter().filter_map(Formula::symbol));
            if sentence.decoded(&found[1]) == keyword && names.len() == placed.row.singles.len() {
                for (field, symbol) in placed.row.fields().zip(names) {
                    let passage = (number, 0)..(number, sentence.coded.len());
                    labels[field] = FieldLabel {
                        name: Some(symbol.name.clone()),
                        start: passage.start,
                        passage,
                        ..FieldLabel::default()
                    };
                }
                return 20;
            }
        }
    }
    0
}

/// Compares a count with those that its passage names. A field that has no name yet gets the one that is used there.
fn check_count(count: Option<&Count>, said: &[Formula], labels: &mut [FieldLabel]) -> i32 {
    let is_given = |labels: &[FieldLabel], name: &String| labels.iter().any(|label| label.name.as_ref() == Some(name));
    let mentioned = Vec::from_iter(said.iter().flat_map(|formula| &formula.names).map(|symbol| &symbol.name));
    let Some(count) = count.filter(|_| !said.is_empty()) else { return 0 };
    if let (&Count::Of(field, _), Some(&name)) = (count, mentioned.first())
        && labels[field].name.is_none()
        && !is_given(labels, name)
    {
        labels[field].name = Some(name.clone());
    }
    let names = Vec::from_iter(labels.iter().map(|label| label.name.clone().unwrap_or_default()));
    let is_sum_of_names = |formula: &Formula| match &formula.expression.term.value {
        Term::Binary(Infix::Add, sides) => {
            sides.iter().all(|side| side.as_name().is_some_and(|name| name.chars().all(char::is_alphabetic)))
        }
        _ => false,
    };
    let is_mentioned = |field: &usize| mentioned.iter().any(|name| name.eq_ignore_ascii_case(&names[*field]));
    match count.fields() {
        _ if count.written(&names).is_some_and(|own| said.iter().any(|other| are_alike(&own, &other.expression))) => 45,
        // One list of `M + K` lines is not two lists.
        _ if said.iter().all(is_sum_of_names) => -30,
        fields if matches!(count, Count::Of(_, SAME)) && fields.iter().all(is_mentioned) => 25,
        fields if !fields.is_empty() && fields.iter().all(is_mentioned) => 5,
        _ if mentioned.iter().any(|name| is_given(labels, name)) => -30,
        _ => 0,
    }
}

/// What the section says of the input as a whole.
fn overall_agreement(rows: &[PlacedRow<'_>], reading: &Reading) -> i32 {
    let says = |cue: Cue| reading.within(&[Section::Input]).any(|(_, sentence)| cue.is_in(&sentence.text));
    let counts = || rows.iter().flat_map(|placed| placed.repeat.into_iter().chain(placed.cases));
    let has_cases = rows.iter().any(|placed| placed.cases.is_some())
        || (rows.len() <= 2 && rows.last().is_some_and(|last| last.repeat.is_some()));
    let says_of_lines = |cue: LineCue| reading.within(&[Section::Input]).any(|(_, own)| cue.is_in(&own.coded));
    let lines_of_case = rows.iter().filter(|placed| placed.cases.is_some() && !placed.row.fields().is_empty());
    let signs = [
        (counts().any(|count| *count == Count::Of(0, SAME)), says_of_lines(LineCue::NumberOfCases), 45),
        (lines_of_case.count() > 1, says(Cue::TestCases) && !says_of_lines(LineCue::Further), -80),
        (has_cases, says(Cue::TestCases), 45),
        (counts().any(|count| *count == Count::UntilEnd), says(Cue::EndOfFile), 20),
        (counts().any(|count| matches!(count, Count::Until(_))), says(Cue::End), 12),
        (rows.iter().any(|placed| placed.keyword.is_some()), says(Cue::Queries), 18),
    ];
    signs.iter().map(|&(is_there, is_said, weight)| if is_there && is_said { weight } else { 0 }).sum()
}
