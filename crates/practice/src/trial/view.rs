//! What `try` shows around a program's own output.

use std::io::{self, IsTerminal, Write};

use judge_base::units::Time;
use judge_model::{Usage, Verdict};
use judge_view::evidence::{self, Keep, block};
use judge_view::style::{self, FAINT, paint, safe};
use judge_view::terminal;

use super::Trial;

/// Passes the program's output to our own stdout or stderr unchanged, colours included.
pub struct Passthrough {
    stream: Box<dyn Write + Send>,
    /// Whether our own messages appear on the same screen, so that an unfinished line must be ended first.
    is_seen: bool,
    is_within_line: bool,
}

impl Passthrough {
    pub fn stdout() -> Self {
        Self { stream: Box::new(io::stdout()), is_seen: io::stdout().is_terminal(), is_within_line: false }
    }

    pub fn stderr() -> Self {
        Self { stream: Box::new(io::stderr()), is_seen: true, is_within_line: false }
    }

    pub fn end_line(self) {
        terminal::eprint(if self.is_seen && self.is_within_line { "\n" } else { "" });
    }
}

impl Write for Passthrough {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_within_line = bytes.last().map_or(self.is_within_line, |&last| last != b'\n');
        match self.stream.write_all(bytes).and_then(|()| self.stream.flush()) {
            // The reader may have gone, as `head` does.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn compile_error(messages: &str) -> String {
    format!("{}{}\n", block(messages, 30, Keep::Start), paint(style::BAD, "CE Compile error"))
}

pub fn warnings(messages: &str) -> String {
    evidence::warnings(messages, false)
}

pub fn ending(Trial { result, limits, problem, explanation }: &Trial) -> String {
    let Usage { cpu, memory, .. } = result.usage.unwrap_or_default();
    let owner = problem.as_ref().map(|name| format!(" · {}", safe(name))).unwrap_or_default();
    let figures = format!("· {} of {} · {memory} of {}{owner}", Time(cpu), Time(limits.time), limits.memory);
    let words = match result.verdict {
        Verdict::Ac => "Finished".into(),
        verdict => format!("{verdict} {}", verdict.in_words()),
    };
    let hints = result.evidence.as_deref().map(evidence::hints).unwrap_or_default();
    let has_place = result.evidence.as_ref().is_some_and(|evidence| evidence.crashed_at.is_some());
    let detail = match explanation.as_ref().and_then(|found| Some((found, found.cause.as_ref()?))) {
        Some((explanation, cause)) => evidence::cause_in(explanation, cause, ""),
        None if explanation.is_none() && hints.is_empty() && result.verdict == Verdict::Re && !has_place => {
            block(&evidence::message(result), 2, Keep::Start)
                + &paint(FAINT, "Add --debug to look for the line at fault.")
                + "\n"
        }
        None => block(&evidence::message(result), 2, Keep::Start),
    };
    format!("{} {}\n{detail}{hints}", paint(style::of(result.verdict), &words), paint(FAINT, &figures))
}
