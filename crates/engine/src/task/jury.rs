//! Starting a checker, an interactor or a manager, and reading its decision.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::paths::At;
use judge_base::text;
use judge_model::{Dialect, Jury, Scale, TestResult, Verdict};
use judge_sandbox::{Launch, Outcome, Role};
use judge_storage::files;

use super::test_run::{JURY, SHOWN_BYTES, TestRun};
use super::{TestFile, blame};
use crate::check::dialect::{self, JuryFiles, JuryReply};

/// The file that a Kattis jury program leaves to ask for another pass.
pub const NEXT_PASS: &str = "nextpass.in";

impl TestRun<'_> {
    /// A run of a jury program that can read the test's files.
    pub(super) fn jury_launch(&self, jury: &Jury) -> Result<Launch> {
        let program = self.prepared.built(&jury.program)?;
        let mut launch = program.launch(Role::Jury, &self.feedback, self.task().jury_limits);
        launch.readable.extend([&self.input.path, &self.answer.path, &self.spool].map(Into::into));
        Ok(launch)
    }

    /// The test's files in the order of the jury's dialect, then its own arguments.
    pub(super) fn jury_arguments(&self, jury: &Jury, output: &Path) -> Vec<OsString> {
        let files = JuryFiles { input: &self.input.path, answer: &self.answer.path, output, feedback: &self.feedback };
        let own = jury.arguments.iter().map(Into::into);
        dialect::arguments(jury.dialect, &files).into_iter().chain(own).collect()
    }

    /// What a jury program has decided. Errors call it by its `role`.
    pub(super) fn read_decision(
        &self,
        role: &str,
        jury: &Jury,
        outcome: &Outcome,
        stdout: &[u8],
    ) -> Result<TestResult> {
        let (program, dialect) = (self.prepared.built(&jury.program)?, jury.dialect);
        let (stdout, stderr) = (text::from_bytes(stdout), text::from_bytes(&outcome.stderr));
        let code = blame::jury_exit(outcome, program.language(), self.task().jury_limits);
        let asks_for_more = self.feedback.join(NEXT_PASS).exists();
        // Only the last pass is scored.
        let scale = if asks_for_more { Scale::Ignored } else { jury.scale.unwrap_or(self.test.options().scale) };
        let reply = |code| JuryReply { code, stdout: &stdout, stderr: &stderr, feedback: &self.feedback };
        let decision = code.and_then(|code| dialect::interpret(dialect, &reply(code), scale));
        let decision = decision.map_err(|error| {
            anyhow!("the {role} {error}{}", blame::stderr_tail(program.clean_stderr(&outcome.stderr).as_bytes()))
        })?;
        ensure!(decision.verdict.is_pass() || !asks_for_more, "the {role} rejected, but also asked for another pass");
        Ok(decision)
    }

    /// The checker that gives the lowest score decides.
    pub(super) fn ask_checkers(&mut self, checkers: &[Jury], output: &Path) -> Result<TestResult> {
        let [trimmed_output, trimmed_answer] = ["trimmed-output", "trimmed-answer"].map(|name| self.spool.join(name));
        let needs_trimming = checkers.iter().any(|checker| checker.needs_trimmed_text);
        if needs_trimming {
            trim_lines(output, &trimmed_output)?;
            trim_lines(&self.answer.path, &trimmed_answer)?;
            self.answer = TestFile::as_saved(&trimmed_answer)?;
        }
        let output = if needs_trimming { &trimmed_output } else { output };
        let mut lowest = TestResult::new(Verdict::Ac, "");
        for (index, checker) in checkers.iter().enumerate() {
            if index > 0 {
                self.feedback = self.runner.scratch(JURY)?;
            }
            let mut launch = self.jury_launch(checker)?;
            launch.readable.push(output.into());
            launch.command.extend(self.jury_arguments(checker, output));
            launch.command.extend(self.test.options().checker_arguments.iter().map(Into::into));
            let stdin = (checker.dialect == Dialect::Kattis).then(|| files::open(output)).transpose()?;

            let (stdout, finished) =
                self.runner.run(launch.into(), stdin, |stdout| files::head(stdout, SHOWN_BYTES))?;
            let decision = self.read_decision("checker", checker, &finished.outcomes[0], &stdout)?;
            if decision.score < lowest.score || index == 0 {
                lowest = decision;
            }
            if lowest.verdict != Verdict::Ac {
                let start = files::head(files::open(output)?, SHOWN_BYTES).context("cannot read the output")?;
                self.evidence.output = text::from_bytes(&start);
            }
        }
        Ok(lowest)
    }
}

/// Copies a text without the blanks at the end of each line, and with nothing after its last token.
fn trim_lines(from: &Path, to: &Path) -> Result<()> {
    let (mut trimmed, mut line_breaks) = (BufWriter::new(files::create(to)?), 0);
    for line in BufReader::new(std::fs::File::open(from).at(from)?).split(b'\n') {
        let line = line.at(from)?;
        if !line.trim_ascii_end().is_empty() {
            let breaks = io::repeat(b'\n').take(std::mem::take(&mut line_breaks));
            io::copy(&mut breaks.chain(line.trim_ascii_end()), &mut trimmed).at(to)?;
        }
        line_breaks += 1;
    }
    trimmed.flush().at(to)
}
