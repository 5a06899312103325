//! A jury program that talks with one or more of the solution's processes.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::{SHOWN_BYTES, TestRun, blame, measured};
use crate::check::dialect::JuryFiles;
use crate::model::{Dialect, Interactor, TestResult, Turn};
use crate::paths::At;
use crate::platform::{Channel, End, Job, Launch, Message};
use crate::{files, platform, text};

/// What a testlib interactor writes for the checker.
const PROTOCOL_FILE: &str = "interactor.out";

impl TestRun<'_> {
    pub(super) fn run_interactive(&mut self, interactor: &Interactor) -> Result<TestResult> {
        let (program, dialect) = (self.contestant.prepared.built(&interactor.jury.program)?, interactor.jury.dialect);
        let (mut jury, protocol_file) = (self.jury_launch(program), self.feedback.join(PROTOCOL_FILE));
        let is_manager = dialect == Dialect::Cms;
        let stdin = if is_manager {
            platform::fs::symlink(&self.input.path, self.feedback.join("input.txt")).at(&self.feedback)?;
            Some(files::open(&self.input.path)?)
        } else {
            let jury_files = JuryFiles {
                input: &self.input.path,
                answer: &self.answer.path,
                output: &protocol_file,
                feedback: &self.feedback,
            };
            jury.command.extend(dialect.arguments(&jury_files));
            jury.command.extend(self.test.options().checker_arguments.iter().map(Into::into));
            None
        };

        let mut job = Job { launches: vec![jury], channels: Vec::new(), passing_codes: dialect.passing_codes() };
        for process in 0..interactor.processes {
            let mut solution = self.solution_launch(process)?;
            // Each side's pipes are in its own folder, so the two share nothing but what is said.
            let [jury_reads, jury_writes] = ends(&mut job.launches[0], 0, is_manager, process);
            let [reads, writes] = ends(&mut solution, process + 1, interactor.fifos, process);
            solution.command.extend((interactor.processes > 1).then(|| process.to_string().into()));
            job.launches.push(solution);
            job.channels.extend([Channel { from: jury_writes, to: reads }, Channel { from: writes, to: jury_reads }]);
        }

        let (stdout, finished) = self.runner.run(job, stdin, |stdout| files::head(stdout, SHOWN_BYTES))?;
        self.evidence.conversation = finished.conversation.iter().map(|speech| turn(speech, interactor)).collect();
        let (jury, processes) = (&finished.outcomes[0], &finished.outcomes[1..]);
        let decision = self.read_decision("interactor", program, dialect, jury, &stdout);
        let mut result = blame::after_interaction(dialect, jury, decision, processes, self.fault(processes)?)?;

        if result.verdict.is_pass() && !self.task.checkers.is_empty() {
            let output = self.saved_output();
            let copy = files::create(&output)?;
            if let Some(mut written) = files::open_written(&protocol_file) {
                files::copy_stream(&mut written, &copy).at(&output)?;
            }
            if self.keep.is_none() {
                let checked = self.ask_checkers(&output)?;
                result = if checked.score <= result.score { checked } else { result };
            }
        }
        Ok(measured(result, processes))
    }
}

/// Where a program reads and writes: its standard streams, or named pipes given as arguments.
fn ends(launch: &mut Launch, index: usize, has_fifos: bool, pair: usize) -> [End; 2] {
    ["read", "write"].map(|verb| {
        let fifo: Option<OsString> = has_fifos.then(|| Path::new(&launch.folder).join(format!("{verb}-{pair}")).into());
        launch.command.extend(fifo.clone());
        End { launch: index, fifo }
    })
}

fn turn(speech: &Message, interactor: &Interactor) -> Turn {
    let name = |launch: usize| match (launch, interactor.processes) {
        (0, _) => "jury".into(),
        (_, 1) => "solution".into(),
        _ => format!("solution {}", launch - 1),
    };
    Turn { from: name(speech.from), to: name(speech.to), text: text::from_bytes(&speech.bytes) }
}
