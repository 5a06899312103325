//! Writes inputs into a folder, from plans, from generators and from files. It skips those that were seen before.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::build::Executable;
use judge_engine::host::Host;
use judge_format::InputFormat;
use judge_model::{Generation, InputPlan, Problem, Test};
use judge_problems::generators::{NoRoom, generate, write_input};
use judge_problems::package::{GeneratedTest, SeededRun};
use judge_storage::files;

use super::outcome::DropCounts;
use super::plans;
use crate::checks::known::samples;
use crate::checks::reasons::DropReason;
use crate::evidence::panel::Poll;

pub const LARGEST_SMALL_INPUT: Bytes = Bytes::from_kib(200);

/// An input that may become a test.
pub struct MadeTest {
    pub test: Test,
    pub poll: Poll,
    /// What `generated.toml` will say of it.
    pub record: GeneratedTest,
}

impl MadeTest {
    pub fn size(&self) -> u64 {
        files::size(&self.test.input) + files::size(&self.test.answer)
    }

    pub fn stored_size(&self) -> u64 {
        if self.record.deferred.is_some() { files::size(&self.test.answer) } else { self.size() }
    }

    /// What it takes of the usual space for tests. Deferred ones have a space of their own.
    pub fn counted_size(&self) -> u64 {
        if self.record.deferred.is_some() { 0 } else { self.size() }
    }
}

pub enum WholeInput {
    New(Box<MadeTest>),
    Known,
    TooLarge,
    NotMade,
}

/// An input that a collection has, or can make.
pub enum BorrowedInput<'a> {
    File(&'a PathBuf),
    /// With the generator's name. Without a run, it takes no seed.
    Generated(&'a str, Arc<Executable>, Option<SeededRun>),
}

pub struct InputMaker<'a> {
    host: &'a Host,
    problem: &'a Problem,
    folder: &'a Path,
    files: usize,
    /// The digests of the samples, of the inputs that the user has ruled out, and of the inputs so far.
    seen: HashSet<String>,
    /// For each subtask, and under `None` for the whole problem: `Ok` once a plan has given an input, else the last error.
    has_input: BTreeMap<Option<String>, Result<()>>,
    pub tried: usize,
}

impl<'a> InputMaker<'a> {
    pub fn new(host: &'a Host, problem: &'a Problem, folder: &'a Path, mut seen: HashSet<String>) -> Result<Self> {
        for sample in samples(problem) {
            seen.insert(files::short_digest(&sample.input)?);
        }
        Ok(Self { host, problem, folder, files: 0, seen, has_input: BTreeMap::new(), tried: 0 })
    }

    /// Writes a plan's input, with at most `most` bytes. Returns `None` if it is not new, or cannot be made.
    pub fn planned(
        &mut self,
        format: &InputFormat,
        plan: &InputPlan,
        most: u64,
        dropped: &mut DropCounts,
    ) -> Result<Option<MadeTest>> {
        self.host.cancellation.check()?;
        let test = self.next_test();
        match write_input(format, plan, Bytes(most), &test.input) {
            Ok(plan) => {
                self.has_input.insert(plan.subtask.clone(), Ok(()));
                self.if_new(test, GeneratedTest { plan: Some(plan), ..GeneratedTest::default() })
            }
            Err(error) if error.is::<std::io::Error>() => Err(error),
            Err(error) => {
                // A subtask may allow only large inputs. That it has no small one is not worth reporting.
                if !error.is::<NoRoom>() {
                    self.tried += 1;
                    dropped.add(DropReason::NotMade(error.to_string()), None);
                }
                if self.has_input.get(&plan.subtask).is_none_or(Result::is_err) {
                    self.has_input.insert(plan.subtask.clone(), Err(error));
                }
                Ok(None)
            }
        }
    }

    /// Writes a plan's input at its full size, if that is at most `most`.
    pub fn whole(&mut self, format: &InputFormat, plan: &InputPlan, most: Bytes) -> Result<WholeInput> {
        self.host.cancellation.check()?;
        let test = self.next_test();
        match plans::write_whole(format, plan, most, &test.input) {
            Ok(true) => {}
            Ok(false) => return files::write(&test.input, "").map(|()| WholeInput::TooLarge),
            Err(_) => return Ok(WholeInput::NotMade),
        }
        self.has_input.insert(plan.subtask.clone(), Ok(()));
        let made = self.if_new(test, GeneratedTest { plan: Some(plan.clone()), ..GeneratedTest::default() })?;
        Ok(made.map_or(WholeInput::Known, |made| WholeInput::New(Box::new(made))))
    }

    /// For an input that a search has made from the format.
    pub fn found(&mut self, input: &[u8]) -> Result<Option<MadeTest>> {
        let test = self.next_test();
        files::write(&test.input, input)?;
        self.if_new(test, GeneratedTest { is_found: true, ..GeneratedTest::default() })
    }

    /// Writes the inputs in parallel, and returns those that are new.
    pub fn borrowed(&mut self, all: &[BorrowedInput<'_>], dropped: &mut DropCounts) -> Result<Vec<MadeTest>> {
        let (host, jobs) = (self.host, Vec::from_iter(all.iter().map(|input| (input, self.next_test()))));
        let failures = host.map(self.problem.limits.memory, &jobs, |(input, test)| match input {
            BorrowedInput::File(path) => files::copy(path, &test.input).map(|()| None),
            BorrowedInput::Generated(name, built, run) => {
                let how = run.map_or_else(Generation::default, |run| run.generation(0));
                let has_failed = generate(host, built, &how, &files::create(&test.input)?).is_err();
                Ok(has_failed.then(|| DropReason::FailedGenerator((*name).into())))
            }
        })?;
        host.cancellation.check()?;
        let mut made = Vec::new();
        for ((input, test), failure) in jobs.into_iter().zip(failures) {
            let run = if let BorrowedInput::Generated(_, _, run) = input { *run } else { None };
            match failure {
                Some(reason) => {
                    self.tried += 1;
                    dropped.add(reason, None);
                }
                None => made.extend(self.if_new(test, GeneratedTest { run, ..GeneratedTest::default() })?),
            }
        }
        Ok(made)
    }

    /// Fails if the format gave the problem, or one of its subtasks, no input at all.
    pub fn finish(&mut self) -> Result<()> {
        std::mem::take(&mut self.has_input).into_values().collect()
    }

    fn next_test(&mut self) -> Test {
        self.files += 1;
        let [input, answer] = ["in", "out"].map(|extension| self.folder.join(format!("{}.{extension}", self.files)));
        Test::like_last_of(self.problem, input, answer)
    }

    fn if_new(&mut self, test: Test, record: GeneratedTest) -> Result<Option<MadeTest>> {
        let is_new = self.seen.insert(files::short_digest(&test.input)?);
        self.tried += usize::from(is_new);
        Ok(is_new.then(|| MadeTest { test, poll: Poll::default(), record }))
    }
}
