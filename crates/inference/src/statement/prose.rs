//! Cuts a statement's plain text into sections and sentences, with one spelling for mathematics.

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use super::drawing::{self, DrawnLine, DrawnPart};
use super::formula::{self, Formula, Symbol};
use crate::cues::{Cue, words};
use crate::patterns::regex;

/// No real statement comes near these limits. They are needed since the work grows faster than the length.
const MOST_SENTENCES: usize = 600;
const MOST_DRAWN_LINES: usize = 60;
const LONGEST_SENTENCE: usize = 1_000;

/// Stands for the remark on a restored power until its sentence is known. No text has this character.
const GUESSED_POWER: &str = "\u{FDD0}";

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SPELLINGS: [(&str, &str); 36] = [
    ("---", "—"),
    ("* * *", "…"),
    (" ^", "^"),
    ("\\not=", "≠"),
    ("\\not =", "≠"),
    ("<=", "≤"),
    ("=<", "≤"),
    ("≦", "≤"),
    ("⩽", "≤"),
    (">=", "≥"),
    ("≧", "≥"),
    ("⩾", "≥"),
    ("!=", "≠"),
    ("−", "-"),
    ("–", "-"),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("⋯", "…"),
    ("...", "…"),
    ("***", "…"),
    ("∼", "~"),
    ("\u{200B}", " "),
    ("\\leqslant", "≤"),
    ("\\geqslant", "≥"),
    // Pasted text may have TeX without its dollar signs.
    ("\\leq", "≤"),
    ("\\le ", "≤ "),
    ("\\geq", "≥"),
    ("\\ge ", "≥ "),
    ("\\neq", "≠"),
    ("\\ne ", "≠ "),
    ("\\cdots", "…"),
    ("\\ldots", "…"),
    ("\\dots", "…"),
    ("\\cdot", "*"),
    ("\\times", "*"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Section {
    Story,
    Input,
    Output,
    Limits,
    Subtask(String),
}

pub struct Sentence {
    pub section: Section,
    pub text: String,
    /// The same text with one private character in place of each formula, so that a pattern can match a whole formula.
    pub coded: String,
    /// It stands for a line of the drawing.
    pub is_drawn: bool,
    /// It had the remark that an import leaves where a power may have been flattened: `10^5 (pasted as 105)`.
    pub has_guessed_power: bool,
    formulas: Vec<Formula>,
}

impl Sentence {
    /// The formulas in a part of the coded text.
    pub fn formulas_in(&self, coded: &str) -> Vec<&Formula> {
        coded.chars().filter_map(|code| self.formulas.get(formula::index_of(code)?)).collect()
    }

    /// Each name that it has.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.formulas.iter().flat_map(|formula| &formula.names)
    }

    /// Its text with each formula in angle brackets.
    pub fn marked(&self) -> String {
        self.decoded(&regex!("‹f›").replace_all(&self.coded, "⟨$0⟩"))
    }

    pub fn decoded(&self, coded: &str) -> String {
        let source = |code: char| Some(self.formulas.get(formula::index_of(code)?)?.source.clone());
        coded.chars().map(|c| source(c).unwrap_or(c.into())).collect()
    }
}

/// `statement` is what `judge_statement::write::plain` gives.
pub fn sentences(statement: &str) -> (Vec<Sentence>, Vec<DrawnPart>) {
    let (statement, drawing) = with_drawing_in_words(statement);
    let (mut section, mut all) = (Some(Section::Story), Vec::new());
    // In English, a word is a name only if the statement bounds it.
    let signs = spelled(&statement);
    let bounded = regex!("[0-9)] ?[≤<] ?((?:[a-z]+, ?)*[a-z]+) ?[≤<]").captures_iter(&signs);
    let words = bounded.filter_map(|found| found.get(1)).flat_map(|names| names.as_str().split([',', ' ']));
    let long_names = Vec::from_iter(words.filter(|word| word.len() > 1 && !Cue::PlainNoun.is_in(word)));
    let drawn_lines = Vec::from_iter(drawing.iter().flat_map(DrawnPart::in_words));
    for paragraph in paragraphs(&statement) {
        if let Some(next) = heading(&paragraph) {
            section = next;
            continue;
        }
        let row = Cue::SubtaskRow.pattern().captures(&paragraph);
        let row = row.filter(|_| matches!(section, None | Some(Section::Limits)));
        let (own, text) = row.map_or((section.clone(), &*paragraph), |row| {
            (Some(Section::Subtask(row[1].into())), row.get(2).map_or("", |cell| cell.as_str()))
        });
        let Some(own) = own else { continue };
        let text = normalized(&regex!(r" ?\(pasted(?: as|, may be) [0-9^]+\)").replace_all(text, GUESSED_POWER));
        let marked = Cue::SentenceBreak.pattern().replace_all(&text, "$1\n$2");
        for text in marked
            .lines()
            .map(str::trim)
            .filter(|text| !text.is_empty() && !Cue::Boilerplate.is_in(text))
            .take(MOST_SENTENCES - all.len())
        {
            let has_guessed_power = text.contains(GUESSED_POWER);
            let text = String::from_iter(text.replace(GUESSED_POWER, "").chars().take(LONGEST_SENTENCE));
            let (coded, formulas) = formula::encode(&text, &long_names);
            all.push(Sentence {
                section: own.clone(),
                text,
                coded,
                formulas,
                has_guessed_power,
                is_drawn: drawn_lines.contains(&paragraph),
            });
        }
    }
    (all, drawing)
}

/// The statement with a paragraph for each line or list that its section on the input draws, and those parts.
fn with_drawing_in_words(statement: &str) -> (String, Vec<DrawnPart>) {
    let (mut is_on_input, mut room) = (false, 0..MOST_DRAWN_LINES);
    let lines = Vec::from_iter(statement.lines().map(|line| {
        is_on_input = heading(line.trim()).map_or(is_on_input, |section| section == Some(Section::Input));
        (line, is_on_input.then(|| DrawnLine::parse(&spelled(line))).flatten().filter(|_| room.next().is_some()))
    }));
    let (mut text, mut all, mut rest) = (String::new(), Vec::new(), &lines[..]);
    while let Some((line, drawn)) = rest.first() {
        let is_part =
            |(line, own): &&(&str, Option<DrawnLine>)| drawn.is_some() && (own.is_some() || line.trim().is_empty());
        let (run, after) = rest.split_at(rest.iter().take_while(is_part).count().max(1));
        match drawing::parts(&Vec::from_iter(run.iter().filter_map(|(_, own)| own.clone()))) {
            Some(parts) if drawn.is_some() => {
                text.extend(parts.iter().flat_map(DrawnPart::in_words).map(|words| format!("\n{words}\n\n")));
                all.extend(parts);
            }
            _ if drawn.is_some() => text.extend(run.iter().map(|(line, _)| format!("\n{line}\n\n"))),
            _ => text.extend([line, "\n"]),
        }
        rest = after;
    }
    (text, all)
}

pub fn are_cut_short(sentences: &[Sentence]) -> bool {
    sentences.len() == MOST_SENTENCES || sentences.iter().any(|own| own.text.chars().count() == LONGEST_SENTENCE)
}

/// Lines that were only wrapped are joined. A heading, an item and a row of a table stand alone.
fn paragraphs(statement: &str) -> Vec<String> {
    let (mut all, mut is_open) = (Vec::<String>::new(), false);
    for line in statement.lines().map(str::trim) {
        let item = regex!(r"^(?:[-*•]\s|\d+\.\s)").find(line);
        let is_alone = line.is_empty() || line.starts_with('|') || heading(line).is_some();
        match all.last_mut() {
            Some(last) if is_open && !is_alone && item.is_none() && !last.ends_with('.') => {
                *last += &format!(" {line}")
            }
            _ => all.push(line[item.map_or(0, |marker| marker.end())..].trim().into()),
        }
        is_open = !is_alone;
    }
    all
}

/// `None` unless the line is a heading, and `Some(None)` for a section that says nothing of the input, such as a hint.
/// Only the words count, since pasted text and many pages do not mark their headings.
fn heading(line: &str) -> Option<Option<Section>> {
    let title = regex!(r"^#+|[*:=]").replace_all(line, "").trim().to_lowercase();
    if let Some(found) = Cue::SubtaskHeading.pattern().captures(&title) {
        return Some(Some(Section::Subtask(words::first_group(&found).into())));
    }
    let sections = [
        (words::STORY, Section::Story),
        (words::INPUT, Section::Input),
        (words::OUTPUT, Section::Output),
        (words::LIMITS, Section::Limits),
    ];
    let section = sections.into_iter().find(|(titles, _)| titles.contains(&&*title)).map(|(_, section)| section);
    (section.is_some() || Cue::OtherHeading.is_in(&title)).then_some(section)
}

/// One spelling for each sign.
fn spelled(text: &str) -> String {
    let raised = |c: char| SUPERSCRIPTS.chars().position(|digit| digit == c).map(|digit| digit.to_string());
    let text = regex!("[", SUPERSCRIPTS, "]+").replace_all(text, |found: &Captures<'_>| {
        format!("^{}", String::from_iter(found[0].chars().filter_map(raised)))
    });
    let text = SPELLINGS.iter().fold(String::from_iter(text.nfkc()), |text, (other, own)| text.replace(other, own));
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// One spelling for each sign, number and list.
fn normalized(text: &str) -> String {
    let text = spelled(text);
    let text = regex!("([(,;≤<] ?)- ([0-9])").replace_all(&text, "$1-$2");
    // A bound may be given twice, as in `500000 (= 5 * 10^5)`. A character may have both quotes and the style of code.
    let text = regex!(r" ?\(= ?[0-9][^()]*\)").replace_all(&text, "");
    let text = regex!(r#"["'‘“«]'(.)'["'’”»]"#).replace_all(&text, "'$1'");
    // `x = 0 or x = 1` is a choice, and no two equations.
    let text = Cue::TwoEquations.pattern().replace_all(&text, "$1 ∈ {$2, $3}$4");
    // `1,000` and `1 000` are numbers, but `1, 200` and `[1,200]` are lists.
    let text = regex!(r"(\[-?[0-9]+,)([1-9][0-9]{2}\])").replace_all(&text, "$1 $2");
    let text = regex!(r"(?-u:\b)[0-9]{1,3}(?:(?:,[0-9]{3})+|(?:,? [0-9]{3})+)(?-u:\b)").replace_all(
        &text,
        |found: &Captures<'_>| {
            let is_list = found[0].contains(", ") && !found[0].contains(" 000");
            if is_list { found[0].into() } else { found[0].replace([',', ' '], "") }
        },
    );
    // `A_1 + A_2 + … + A_N` is the sum of the list A.
    let text = regex!(r"([A-Za-z]+)_\(?1\)?(?: ?\+ ?[A-Za-z]+_\(?2\)?(?: ?\+ ?[A-Za-z]+_\(?3\)?)?)? ?\+ ?… ?\+ ?[A-Za-z]+_\(?[NnMm]\)?")
        .replace_all(&text, "sum(${1}_i)");
    // `K_iT_i` and `c x d ≤ 9` are products.
    let text =
        regex!(r"(_[ij]|_\([ij]\))([A-Za-z]_)|\b([A-Za-z]) x ([A-Za-z] ?[≤<])").replace_all(&text, "$1$3 * $2$4");
    // In `5kg`, the unit would be read as a factor.
    let text = Cue::WithUnit.pattern().replace_all(&text, "$1$2");
    // `A_1, A_2, …, A_N` is the list A, and with `<` it is a sorted one.
    let text = regex!(r"([A-Za-z]+?)(?:_\(?[0-9][^() ]*?\)?|[0-9]|\[[0-9]\])(?: ?[,<≤>≥ ] ?[A-Za-z]+(?:_\(?[0-9]\)?|[0-9]|\[[0-9]\]))* ?([,<≤>≥]?) ?… ?[,<≤>≥]? ?(?:", r"[A-Za-z]+(?:_\([^()]*\)|_?[0-9]|_[A-Za-z]|\[[^\]]*\])(?:_\(?-1\)?)?", r"|[A-Za-z]{2}(?-u:\b))")
        .replace_all(&text, |found: &Captures<'_>| {
            let orders = [("<", "(i,increasing)"), ("≤", "(i,nondecreasing)"), (">", "(i,decreasing)"), ("≥", "(i,nonincreasing)")];
            format!("{}_{}", &found[1], orders.into_iter().find(|(sign, _)| *sign == &found[2]).map_or("i", |(_, order)| order))
        });
    numerals(&text)
}

/// `10만` and `one million` in digits.
fn numerals(text: &str) -> String {
    let in_digits = |found: &Captures<'_>, one: &str, words: &str| {
        found.get(1).map_or(one, |digits| digits.as_str()).to_owned() + &"0".repeat(words::zeros(words))
    };
    let text = Cue::KoreanNumeral.pattern().replace_all(text, |found: &Captures<'_>| {
        in_digits(found, " 1", found.get(2).or(found.get(3)).map_or("", |powers| powers.as_str())) + &found[4]
    });
    let text =
        Cue::EnglishNumeral.pattern().replace_all(&text, |found: &Captures<'_>| in_digits(found, "1", &found[0]));
    Cue::EnglishZero.pattern().replace_all(&text, "0").into()
}
