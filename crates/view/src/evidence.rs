//! What happened on a test, and why it failed, on a terminal.

use std::iter::repeat;

use anstyle::AnsiColor;
use judge_base::units::Time;
use judge_model::{Evidence, Explanation, Mismatch, Party, TestResult, Turn, Usage, Verdict};

use crate::diff;
use crate::style::{self, COLUMNS, FAINT, NEAR, STRONG, fitted, paint, safe, safe_lines, wrapped};

/// Where a line of untrusted text is cut.
const LONGEST_LINE: usize = 200;
const LINES: usize = 8;
const MOST_DOUBTS: usize = 6;
/// How many findings of one kind a command lists.
pub const MOST_LISTED: usize = 20;
/// The judge keeps an input whole only if it is shorter than this, but a stored report may hold anything.
pub const WHOLE_LINES: usize = 40;

/// What happened on a test, in brief or with every text whole.
pub fn test(subject: &str, result: &TestResult, is_whole: bool) -> String {
    let words = match result {
        TestResult { lacks_answer: true, .. } => "No answer to check by",
        TestResult { is_doubted: true, .. } => "No verdict",
        _ => result.apparent_verdict().in_words(),
    };
    let words =
        if result.verdict == Verdict::Unsure { format!("Unsure: {}", words.to_lowercase()) } else { words.into() };
    let mut text = format!("{} on {}", paint(style::of(result.verdict), &words), paint(STRONG, &safe(subject)));
    if let Some(Usage { cpu, memory, .. }) = result.usage.filter(|_| is_whole) {
        text += &paint(FAINT, &format!(" · {} · {memory}", Time(cpu)));
    }
    text +=
        &format!("\n{}", block(&if result.lacks_answer { String::new() } else { message(result) }, LINES, Keep::Start));
    let doubts = labelled("Doubt:", result.doubts().iter().take(MOST_DOUBTS).map(ToString::to_string));
    let Some(evidence) = &result.evidence else { return text + &doubts };
    let cut = |text: &str, most: usize, keep: Keep| if is_whole { whole(text) } else { block(text, most, keep) };
    let input = match &evidence.input_file {
        Some(file) => (format!("Input (the start of {})", safe(file)), cut(&evidence.input, LINES, Keep::Start)),
        None if evidence.input.lines().count() < WHOLE_LINES => ("Input".into(), whole(&evidence.input)),
        None => ("Input".into(), cut(&evidence.input, LINES, Keep::Start)),
    };
    let output_lines = if result.lacks_answer { WHOLE_LINES } else { LINES };
    let sections = [
        (&*input.0, input.1),
        (
            "Expected",
            if result.verdict == Verdict::Ac { String::new() } else { cut(&evidence.answer, LINES, Keep::Start) },
        ),
        ("Output", cut(&evidence.output, output_lines, Keep::Start)),
        ("Difference (- expected, + got)", evidence.mismatch.as_ref().map(difference).unwrap_or_default()),
        ("Conversation", cut(&conversation(&evidence.conversation), 12, Keep::End)),
        ("Standard error", cut(&evidence.stderr, LINES, Keep::End)),
    ];
    text.extend(sections.iter().map(|(title, body)| section(title, body)));
    // The judge error says how to get an answer.
    text + &if result.lacks_answer { String::new() } else { hints(evidence) } + &doubts
}

/// A crash's message starts with its place, if that is known.
pub fn message(result: &TestResult) -> String {
    match result.evidence.as_ref().and_then(|own| own.crashed_at.as_ref()) {
        Some(frame) => format!("{}: {}", frame.place(), result.message),
        None => result.message.clone(),
    }
}

/// The two commands that settle an unsure failure.
pub fn how_to_settle(result: &TestResult, question: &str) -> String {
    let [if_right, if_wrong] = match result.is_only_output_in_doubt() {
        true => {
            ["If the test is right, and your output is not:", "If the test is wrong, and your output is right too:"]
        }
        false => ["If the input is allowed, and your program fails it:", "If the test is wrong:"],
    };
    let line =
        |label: &str, ruling: &str| format!("{} judge settle {} {ruling}\n", paint(FAINT, label), safe(question));
    line(if_right, "right") + &line(if_wrong, "wrong")
}

/// Nothing, if the body is empty.
fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("{}\n{body}", paint(FAINT, title)) }
}

pub fn hints(evidence: &Evidence) -> String {
    labelled("Hint:", evidence.hints_for_reader().cloned())
}

/// Each text as a paragraph that hangs from the label.
fn labelled(label: &str, texts: impl Iterator<Item = String>) -> String {
    let indent = label.len() + 1;
    let lines = |text: &str| wrapped(&safe(text), COLUMNS - indent).join(&format!("\n{:indent$}", ""));
    texts.map(|text| format!("{} {}\n", paint(NEAR, label), lines(&text))).collect()
}

pub fn warnings(text: &str, is_whole: bool) -> String {
    section("Compiler's warnings", &if is_whole { whole(text) } else { block(text, 12, Keep::Start) })
}

pub fn whole(text: &str) -> String {
    text.trim_end().lines().flat_map(|line| ["  ".into(), safe_lines(line), "\n".into()]).collect()
}

pub fn explanation(explanation: &Explanation) -> String {
    let test = safe(&explanation.test);
    let Some(cause) = &explanation.cause else {
        let finding = if explanation.is_checked {
            "A checked build found no bad index, overflow or crash"
        } else {
            "There is no crash to trace"
        };
        return format!("{finding} on test {test}; `judge stress` can find a smaller input.\n");
    };
    cause_in(explanation, cause, &format!(" on test {test}"))
}

/// A cause with its lines in the source. `place` follows the cause.
pub fn cause_in(explanation: &Explanation, cause: &str, place: &str) -> String {
    let heading = paint(style::BAD, &format!("Cause: {}", safe(cause)));
    let mut text = format!("{heading}{place}\n{}", block(&explanation.detail, 2, Keep::Start));
    for (frame, words) in explanation.frames.iter().zip([cause].into_iter().chain(repeat("called from here"))) {
        text += &format!(
            "  {}: {}\n      {}\n",
            paint(STRONG, &safe(&frame.place())),
            safe(words),
            fitted(&safe_lines(&frame.source), LONGEST_LINE)
        );
    }
    text
}

pub enum Keep {
    Start,
    End,
}

/// Some lines of untrusted text, indented and cut to size.
pub fn block(text: &str, most: usize, keep: Keep) -> String {
    excerpt(text, most, keep).split_inclusive('\n').map(|line| format!("  {line}")).collect()
}

/// The same without the indent.
pub fn excerpt(text: &str, most: usize, keep: Keep) -> String {
    let mut lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() > most + 1 {
        let dropped = match keep {
            Keep::Start => most..lines.len(),
            Keep::End => 0..lines.len() - most,
        };
        lines.splice(dropped, ["…"]);
    }
    lines.iter().map(|line| fitted(&safe_lines(line), LONGEST_LINE) + "\n").collect()
}

/// Each line with who said it, and to whom if the jury has several to talk to.
pub fn conversation(turns: &[Turn]) -> String {
    let lines = turns.iter().flat_map(|turn| {
        let speaker = match turn.to {
            Party::Process(_) => format!("{} to {}", turn.from, turn.to),
            Party::Jury | Party::Solution => turn.from.to_string(),
        };
        turn.text.lines().map(move |line| format!("{speaker}: {}\n", fitted(line, COLUMNS - 4)))
    });
    lines.collect()
}

fn difference(mismatch: &Mismatch) -> String {
    let rows = diff::rows(mismatch);
    let digits = rows.iter().map(|row| row.line.to_string().len()).max().unwrap_or(1);
    let lines = rows.iter().map(|row| {
        let style = match row.sign {
            '-' => AnsiColor::Green.on_default(),
            '+' => AnsiColor::Red.on_default(),
            _ => style::PLAIN,
        };
        let spans: String = row
            .spans
            .iter()
            .map(|(differs, text)| paint(if *differs { style.invert() } else { style }, text))
            .collect();
        format!(
            "  {} {} {spans}\n",
            paint(FAINT, &format!("{:>digits$}", row.line)),
            paint(style, &row.sign.to_string())
        )
    });
    lines.collect()
}
