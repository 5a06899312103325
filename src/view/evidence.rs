//! Why a test failed, on a terminal.

use anstyle::AnsiColor;

use super::style::{FAINT, STRONG, fitted, paint, safe, safe_lines};
use super::{diff, style};
use crate::model::{Explanation, Mismatch, Party, TestResult, Turn};

const COLUMNS: usize = 100;
const LINES: usize = 8;

pub fn failure(subject: &str, result: &TestResult, input_lines: usize) -> String {
    let verdict = paint(style::of(result.verdict), result.verdict.in_words());
    let mut text =
        format!("{verdict} on {}\n{}", paint(STRONG, &safe(subject)), block(&result.message, LINES, Keep::Start));
    let Some(evidence) = &result.evidence else { return text };
    let sections = [
        ("Input", block(&evidence.input, input_lines, Keep::Start)),
        ("Difference (- expected, + got)", evidence.mismatch.as_ref().map(difference).unwrap_or_default()),
        ("Output", block(&evidence.output, LINES, Keep::Start)),
        ("Conversation", block(&conversation(&evidence.conversation), 12, Keep::End)),
        ("Standard error", block(&evidence.stderr, LINES, Keep::End)),
    ];
    for (title, body) in sections.into_iter().filter(|(_, body)| !body.is_empty()) {
        text += &format!("{}\n{body}", paint(FAINT, title));
    }
    text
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
    let mut text = format!(
        "{} on test {test}\n{}",
        paint(style::BAD, &format!("Cause: {}", safe(cause))),
        block(&explanation.detail, 2, Keep::Start)
    );
    for frame in &explanation.frames {
        text += &format!(
            "  {}\n      {}\n",
            paint(STRONG, &safe(&format!("{}:{}", frame.file, frame.line))),
            fitted(&safe_lines(&frame.source), COLUMNS)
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
    let mut lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() > most + 1 {
        let dropped = match keep {
            Keep::Start => most..lines.len(),
            Keep::End => 0..lines.len() - most,
        };
        lines.splice(dropped, ["…"]);
    }
    lines.iter().map(|line| format!("  {}\n", fitted(&safe_lines(line), 2 * COLUMNS))).collect()
}

/// Each line with who said it, and to whom if the jury has several to talk to.
pub fn conversation(turns: &[Turn]) -> String {
    let lines = turns.iter().flat_map(|turn| {
        let speaker = match turn.to {
            Party::Process(_) => format!("{} to {}", turn.from, turn.to),
            Party::Jury | Party::Solution => turn.from.to_string(),
        };
        turn.text.lines().map(move |line| format!("{speaker}: {}\n", fitted(line, COLUMNS - 24)))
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
