//! Where a pasted sample ends, whether it has kept its line breaks, and what stays in doubt.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use judge_base::text::{self, pattern};
use judge_model::SampleDoubt;
use judge_statement::{Statement, read, write};
use regex::Regex;

use crate::sites::imported::Side;
use crate::sites::page::SitePage;
use crate::warnings::ImportNote;

pub const SIDE_BY_SIDE: &str = "its samples stand side by side; put each output below its input";

/// How a statement says that a text has more than one line.
static SEVERAL_LINES: LazyLock<Regex> = LazyLock::new(|| {
    let korean = r"(둘째|두 ?번째|셋째|다음|마지막|각|개의?|[A-Za-z$]) ?(줄|행)|줄에 (걸쳐|하나씩)|줄 ?(부터|마다|씩)|테스트 ?케이스";
    pattern(&format!(r"{korean}|(?i)\b(second|next|following|each|separate|last|per) line|\blines\b|test cases"))
});
/// HTML, Markdown's escapes, or indentation from the first line on.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"</?(?:br|pre|code|span|div|p)\b[^>]*>|&(?:lt|gt|amp|nbsp);|\\[*#]|\A(?:(?:\t|    )[^\n]*(?:\n+|\z))+\z")
});

/// A sample's input or answer.
#[derive(Default)]
pub struct PastedSample {
    pub text: String,
    pub doubt: Option<SampleDoubt>,
}

pub fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") && line.matches("```").count() == 1
}

/// A sample's file with no explanation below it.
pub fn whole(lines: &[&str]) -> PastedSample {
    match code_block(lines) {
        Some((text, _)) => PastedSample { text, doubt: None },
        None => bare(lines),
    }
}

/// The answer, and the lines after it that explain the sample.
pub fn output<'a>(lines: &'a [&'a str], number: usize, page: &mut SitePage) -> (PastedSample, &'a [&'a str]) {
    if let Some((text, after)) = code_block(lines) {
        return (PastedSample { text, doubt: None }, after);
    }
    let opening = lines.iter().copied().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let is_english = page.site.is_some();
    // The explanation starts at the first line that reads as prose, unless the answer's own first line does too.
    let is_prose = |line: &&str| {
        (!line.is_ascii() && opening.is_ascii())
            || (line.matches('$').count() >= 2 && is_numbers(opening))
            || (words(line) >= 5 && words(opening) < 3)
            // A formula breaks the line, so what is left of a sentence may be short.
            || (is_english && line.ends_with(['.', ' ', ':']) && words(line) > words(opening).max(usize::from(!line.ends_with(' '))))
    };
    let (answer, explanation) = lines.split_at(lines.iter().position(is_prose).unwrap_or(lines.len()));
    if let Some(line) = explanation.first() {
        let start = text::first_line(line).chars().take(20).collect();
        page.notes.push(ImportNote::AnswerCut { sample: number, explanation: start });
    }
    let is_set_off = answer.last().is_some_and(|line| line.trim().is_empty());
    let mut answer = bare(answer);
    // An explanation may look like output. So the answer's end is doubted unless all its lines have one shape.
    let shape = |line: &str| (tokens(line), is_numbers(line), line.is_ascii(), line.contains(['$', '=', '(', '[']));
    let is_uniform = answer.text.lines().all(|line| shape(line) == shape(opening));
    let may_run_on =
        tokens(opening) > 1 && !is_numbers(opening) && (!opening.is_ascii() || answer.text.lines().count() == 1);
    let is_sentence = |line: &&str| {
        tokens(line) > 2
            && line.trim_end().ends_with('.')
            && if is_english { is_set_off && words(line) >= 5 } else { !line.is_ascii() }
    };
    if !is_uniform || may_run_on || !explanation.first().is_none_or(is_sentence) {
        answer.doubt.get_or_insert(SampleDoubt::End);
    }
    (answer, explanation)
}

/// Parts a sample that was copied from a table of two columns, where nothing may show where the input ends.
pub fn side_by_side(lines: &[&str], is_closed: bool, on_output: &str) -> Result<[PastedSample; 2]> {
    static ONE_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:single line|one line|single integer)\b"));
    static MORE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:each|every|whenever|then|followed|first line|per)\b"));
    let text = joined(lines);
    let lines = Vec::from_iter(text.lines());
    let has_columns =
        lines.first().is_some_and(|first| first.trim().contains(['\t', '|']) || first.trim().contains("    "));
    ensure!(!has_columns, SIDE_BY_SIDE);
    // An answer of several lines most often has one for each case, and all in one shape.
    let shape = |line: &str| (tokens(line), is_numbers(line), line.contains(['.', ':']));
    let alike =
        lines.iter().skip(1).rev().take_while(|line| Some(shape(line)) == lines.last().map(|last| shape(last))).count();
    let cases = lines.first().and_then(|first| first.trim().parse().ok()).filter(|cases| (1..=alike).contains(cases));
    let has_more = SEVERAL_LINES.is_match(on_output) || MORE.is_match(on_output);
    let (start, is_certain) = match lines.iter().position(|line| line.starts_with('\t')) {
        // Firefox copies the gap between the columns.
        Some(gap) => (gap, true),
        None if lines.len() == 2 => (1, true),
        None if has_more => (lines.len() - cases.unwrap_or(alike), false),
        None => (lines.len().saturating_sub(1), ONE_LINE.is_match(on_output) && (alike < 2 || cases != Some(alike))),
    };
    let answer = joined(&lines[start..]).trim_start_matches('\t').into();
    let may_run_on = !is_closed && lines.iter().any(|line| line.trim().is_empty());
    let doubt = (!is_certain || may_run_on).then_some(SampleDoubt::Boundary);
    Ok([PastedSample { text: joined(&lines[..start]), doubt }, PastedSample { text: answer, doubt: None }])
}

/// Puts back the line breaks of flattened inputs where only one way fits. Adds the doubts that need the whole page to see.
pub fn review(page: &mut SitePage, may_be_flattened: bool) {
    let statement = Statement::of_sections(&page.sections);
    let [on_input, on_output] = ["Input", "Output"].map(|name| page.section(name, write::markdown));
    let (inputs, answers): (Vec<&str>, Vec<&str>) =
        page.samples.iter().map(|(input, answer)| (&**input, &**answer)).unzip();
    let flat = if may_be_flattened { flattened(&statement, &on_input, &inputs) } else { Vec::new() };
    let whole = Vec::from_iter(inputs.iter().copied().filter(|input| input.contains('\n')));
    let flat_inputs = Vec::from_iter(flat.iter().map(|&sample| inputs[sample]));
    let restored =
        (!flat.is_empty()).then(|| judge_inference::restore_line_breaks(&statement, &whole, &flat_inputs)).flatten();

    // A flattened answer is not repaired: comparing by tokens makes its line breaks irrelevant.
    let may_have_lines = whole.is_empty() || SEVERAL_LINES.is_match(&on_output);
    let is_double_spaced = |doubt: &SampleDoubt| *doubt == SampleDoubt::DoubleSpaced;
    page.compares_tokens = !flat.is_empty()
        || (may_be_flattened && may_have_lines && !overlong(&answers).is_empty())
        || page.doubts.values().any(is_double_spaced);
    if page.compares_tokens {
        page.notes.push(ImportNote::ComparesTokens);
    }
    page.doubts.retain(|(_, side), doubt| *side == Side::Input || !is_double_spaced(doubt));

    let has_input = inputs.iter().any(|input| !input.is_empty())
        || SEVERAL_LINES.is_match(&on_input)
        || on_input.contains("주어진다");
    for (sample, (input, answer)) in page.samples.iter().enumerate() {
        if input.is_empty() && has_input {
            page.doubts.insert((sample, Side::Input), SampleDoubt::Empty);
        }
        if answer.is_empty() {
            page.doubts.insert((sample, Side::Answer), SampleDoubt::Empty);
        }
    }
    let Some(restored) = restored else {
        return page.doubts.extend(flat.into_iter().map(|sample| ((sample, Side::Input), SampleDoubt::Flattened)));
    };
    for (sample, input) in flat.into_iter().zip(restored.inputs) {
        page.samples[sample].0 = input;
        if restored.is_certain {
            page.notes.push(ImportNote::LinesRestored(sample + 1));
        } else {
            page.doubts.insert((sample, Side::Input), SampleDoubt::GuessedLines);
        }
    }
}

/// Doubts the samples that are likely to have had empty lines or leading blanks, where the paste shows none.
pub fn doubt_blanks(page: &mut SitePage) {
    static EMPTY_LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:빈|공백) ?(?:줄|행|라인)|(?i:(?:blank|empty) line)"));
    let lines = || page.samples.iter().flat_map(|(input, answer)| input.lines().chain(answer.lines()));
    let has_empty_line = lines().any(|line| line.trim().is_empty());
    let has_indentation = lines().any(|line| line.starts_with([' ', '\t']));
    let [in_input, in_answer] =
        ["Input", "Output"].map(|name| !has_empty_line && EMPTY_LINE.is_match(&page.section(name, write::plain)));
    for (sample, (input, answer)) in page.samples.iter().enumerate() {
        if in_input && input.contains('\n') {
            page.doubts.entry((sample, Side::Input)).or_insert(SampleDoubt::Blanks);
        }
        let is_picture = answer.contains(['*', '#', '/', '\\', '|', '_', '@']);
        if answer.contains('\n') && (in_answer || (is_picture && !has_indentation)) {
            let doubt = page.doubts.entry((sample, Side::Answer)).or_insert(SampleDoubt::Blanks);
            if *doubt == SampleDoubt::End {
                *doubt = SampleDoubt::Blanks;
            }
        }
    }
}

/// The indexes of the inputs that seem to have lost their line breaks.
fn flattened(statement: &Statement, on_input: &str, inputs: &[&str]) -> Vec<usize> {
    let mut suspects = overlong(inputs);
    if !suspects.is_empty() && judge_inference::is_one_line(statement, inputs) {
        suspects.clear();
    }
    // Lines may also have been joined with nothing between them.
    if SEVERAL_LINES.is_match(on_input) && inputs.iter().all(|input| tokens(input) == 1 && input.len() > 1) {
        suspects.extend(0..inputs.len());
    }
    suspects
}

/// The indexes of the one-line texts that have more tokens than the first line of any longer text. A shorter one may
/// be whole, such as the `0` of an input without items.
fn overlong(texts: &[&str]) -> Vec<usize> {
    let longest = texts.iter().filter_map(|text| Some(tokens(text.split_once('\n')?.0))).max().unwrap_or(1);
    (0..texts.len()).filter(|&index| !texts[index].contains('\n') && tokens(texts[index]) > longest.max(1)).collect()
}

/// What a block of Markdown or a `<pre>` holds, if the lines start with one, and what follows it.
fn code_block<'a>(lines: &'a [&'a str]) -> Option<(String, &'a [&'a str])> {
    let lines = &lines[lines.iter().position(|line| !line.trim().is_empty())?..];
    if is_fence(lines[0]) {
        let mut pieces = lines[1..].splitn(2, |line| is_fence(line));
        return Some((joined(pieces.next()?), pieces.next().unwrap_or_default()));
    }
    let end =
        lines.iter().position(|line| line.contains("</pre>")).filter(|_| lines[0].trim_start().starts_with("<pre"))?;
    let html = read::html_tree(&lines[..=end].join("\n").replace("<br>", "\n")).ok()?;
    let text = String::from_iter(html.root_element().text());
    Some((joined(&Vec::from_iter(text.lines())), &lines[end + 1..]))
}

/// A sample that is not in a block of code, so a blog may have added markup or empty lines to it.
fn bare(lines: &[&str]) -> PastedSample {
    let text = joined(lines);
    let is_double_spaced = text.contains('\n')
        && text.lines().zip(text.lines().skip(1)).all(|(line, next)| line.trim().is_empty() || next.trim().is_empty());
    let markup = MARKUP.is_match(&text).then_some(SampleDoubt::Markup);
    PastedSample { doubt: markup.or(is_double_spaced.then_some(SampleDoubt::DoubleSpaced)), text }
}

/// Without the empty lines around it, or the marks of inline code.
fn joined(lines: &[&str]) -> String {
    let text = Vec::from_iter(lines.iter().copied().skip_while(|line| line.trim().is_empty())).join("\n");
    let text = text.trim_end();
    let is_inline_code = text.len() > 2 && text.starts_with('`') && text.ends_with('`') && !text.contains('\n');
    if is_inline_code { text.trim_matches('`') } else { text }.into()
}

fn tokens(text: &str) -> usize {
    text.split_whitespace().count()
}

/// How many of its tokens have a letter in lower case.
fn words(line: &str) -> usize {
    line.split_whitespace().filter(|word| word.contains(char::is_lowercase)).count()
}

fn is_numbers(line: &str) -> bool {
    line.split_whitespace().all(|token| token.parse::<f64>().is_ok())
}
