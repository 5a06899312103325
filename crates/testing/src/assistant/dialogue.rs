//! Sends a request to the assistant, and sends the error back until a reply passes its check.

use std::path::Path;
use std::sync::{LazyLock, Once};

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::units::Bytes;
use judge_base::{caps, text};
use judge_engine::config::AssistantCommand;
use judge_engine::host::Host;
use judge_model::{Phase, Problem};
use judge_sandbox::trusted::{self, Inquiry};
use judge_statement::write;
use judge_storage::cache::CacheKey;
use judge_storage::{encoding, files};
use regex::Regex;

use crate::checks::known::{samples, statement};
use crate::warnings::TestingWarning;

/// The first request, and two chances to correct the reply.
const MOST_REQUESTS: usize = 3;
const SAMPLES_SENT: usize = 5;
/// A longer sample is cut short.
const SENT_OF_SAMPLE: Bytes = Bytes::from_kib(2);

static CODE_BLOCK: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(?ms)^```[^\n`]*\n(.*?)^```[ \t]*$"));

pub struct Assistant<'a> {
    pub(super) host: &'a Host,
    pub(super) problem: &'a Problem,
    command: &'a AssistantCommand,
}

impl<'a> Assistant<'a> {
    /// `None` unless the user has set one. A problem with tests of its own may be a secret, so it is never sent.
    pub fn of(host: &'a Host, problem: &'a Problem) -> Option<Self> {
        let is_suitable = problem.grounds.stand_in && !problem.task.kind.is_interactive();
        let command = host.config.assistant.as_ref().filter(|_| is_suitable)?;
        // The command is not confined, so a `judge.toml` that came with the problem must not name it.
        if problem.root.canonicalize().is_ok_and(|folder| host.config.root.starts_with(folder)) {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| host.warn(TestingWarning::AssistantOfPackage { problem: &problem.name }));
            return None;
        }
        Some(Self { host, problem, command })
    }

    /// Asks for a file, and returns what `check` makes of it. If no reply passes, the user is warned.
    pub(super) fn ask<T>(&self, wanted: &str, task: &str, check: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let outcome = self.converse(task, check);
        self.host.cancellation.check()?;
        let problem = &self.problem.name;
        Ok(outcome.inspect_err(|error| self.host.warn(TestingWarning::NoProposal { problem, wanted, error })).ok())
    }

    /// The command need not remember anything, since each request repeats all that was said before.
    fn converse<T>(&self, task: &str, check: impl Fn(&str) -> Result<T>) -> Result<T> {
        let (mut request, mut requests) = (format!("{task}\n{}", self.description()?), 1);
        loop {
            let file = file_in(&self.reply(&request)?);
            let error = match check(&file) {
                Err(error) if requests < MOST_REQUESTS => error,
                outcome => return outcome.with_context(|| format!("after {requests} replies")),
            };
            request += &format!(
                "\n# Your reply {requests}\n\n{}\nIt was refused with this error. Reply with the whole file, corrected.\n\n{}",
                code_block(&file),
                code_block(&format!("{error:#}"))
            );
            requests += 1;
        }
    }

    /// The statement and the samples.
    fn description(&self) -> Result<String> {
        let statement = write::markdown(&statement(self.host, self.problem)?);
        ensure!(!statement.trim().is_empty(), "there is no statement to send");
        let most = caps::ASSISTANT_TEXT;
        ensure!(statement.len() as u64 <= most.0, "the statement is longer than {most}");
        let mut all = format!("# The statement\n\n{statement}\n");
        for (test, number) in samples(self.problem).take(SAMPLES_SENT).zip(1..) {
            for (side, file) in [("input", &test.input), ("answer", &test.answer)] {
                if file.exists() {
                    all += &format!("\n# Sample {side} {number}\n\n{}", excerpt(file)?);
                }
            }
        }
        Ok(all)
    }

    /// A reply costs time or money, and the next may differ. So no request is sent twice.
    fn reply(&self, request: &str) -> Result<String> {
        let (host, AssistantCommand { words, time_limit }) = (self.host, self.command);
        host.cancellation.check()?;
        let key = CacheKey::new("assistant", &(host.config.root.as_os_str(), words, request));
        if let Some(known) = host.cache.recall(&key) {
            return Ok(known);
        }
        let _phase = host.begin(Phase::AskingAssistant, None);
        let (folder, output_limit) = (&host.config.root, caps::ASSISTANT_TEXT);
        let inquiry = Inquiry { command: words, folder, input: request, time_limit: *time_limit, output_limit };
        let output = trusted::inquire(&inquiry, host.cache.work()?, || host.cancellation.is_cancelled())?;
        if !output.is_success {
            let said = output.stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it did not say why");
            return Err(anyhow!("it failed: {}", text::first_line(said)));
        }
        host.cache.remember(&key, &output.stdout, Vec::new())?;
        Ok(output.stdout)
    }
}

/// The last code block of a reply, or all of it if it has none.
fn file_in(reply: &str) -> String {
    let is_text = |c: &char| matches!(c, '\n' | '\t') || !(c.is_control() || *c == '\u{FEFF}');
    let reply = String::from_iter(reply.chars().filter(is_text));
    CODE_BLOCK.captures_iter(&reply).last().map_or(reply.clone(), |block| block[1].into())
}

fn excerpt(file: &Path) -> Result<String> {
    let start = files::head(encoding::decoded(files::open(file)?), SENT_OF_SAMPLE.0)?;
    let remark = if start.len() as u64 == SENT_OF_SAMPLE.0 { "This is only its start.\n" } else { "" };
    Ok(code_block(&text::from_bytes(&start).replace('\r', "")) + remark)
}

pub(super) fn code_block(content: &str) -> String {
    format!("```\n{}\n```\n", content.trim_end())
}
