//! Reads or infers a problem's `input.format`, and checks that it fits the problem.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_base::{caps, paths, text};
use judge_engine::host::Host;
use judge_engine::task::TestFile;
use judge_format::{InputFormat, Strictness, stamp};
use judge_inference::{FormatDoubt, InferredFormat, LARGEST_SAMPLE, MOST_SAMPLES, ProblemPage};
use judge_model::{Phase, Problem};
use judge_problems::format_file;
use judge_problems::package::NATIVE_FILE;
use judge_storage::{draft, encoding, files};

use super::outcome::TestGeneration;
use crate::checks::known::{samples, statement};
use crate::warnings::TestingWarning;

/// A format with its text, which need not be in its file yet.
pub struct FormatText {
    pub format: InputFormat,
    pub text: String,
    pub path: PathBuf,
    /// Why a person should check it first, if it was inferred just now.
    pub doubt: Option<FormatDoubt>,
}

impl FormatText {
    /// Nobody can have read a format that is not in its file yet.
    pub fn is_unreviewed(&self) -> bool {
        !self.path.exists()
    }

    /// Whether its file should be written. Not if the user has edited that file in the meantime.
    pub fn is_new(&self) -> Result<bool> {
        let stored = self.path.exists().then(|| format_file::read_text(&self.path)).transpose()?;
        Ok(stored.is_none_or(|stored| stored != self.text && stamp::is_untouched(&stored)))
    }
}

/// The problem's own format, or else an inferred one.
pub fn read_or_infer(host: &Host, problem: &Problem) -> Result<FormatText> {
    obtain(host, problem, |_| true)
}

/// The same, but a file that nobody has edited is inferred again, since the samples may have changed.
fn renew(host: &Host, problem: &Problem) -> Result<FormatText> {
    obtain(host, problem, |text| !stamp::is_untouched(text))
}

fn obtain(host: &Host, problem: &Problem, is_kept: impl Fn(&str) -> bool) -> Result<FormatText> {
    let path = problem.root.join(judge_format::FILE);
    let file = paths::shown(&path);
    let stored = problem.making.input_format.as_deref().map(format_file::read_text).transpose()?;
    let remedy = || format!("its input is not understood, so describe it in {file} (see docs/input-format.md)");
    let (text, doubt) = match stored.filter(|text| is_kept(text)) {
        Some(kept) => (kept, None),
        None => {
            infer(host, problem).map(|inferred| (inferred.tree.to_string(), inferred.doubt)).with_context(remedy)?
        }
    };
    Ok(FormatText { format: InputFormat::parse(&text, &file)?, text, path, doubt })
}

fn infer(host: &Host, problem: &Problem) -> Result<InferredFormat> {
    let _phase = host.begin(Phase::Inferring, None);
    ensure!(!problem.task.kind.is_interactive(), "the statement of an interactive problem does not describe its tests");
    let is_sample = |file: &Path| samples(problem).any(|test| test.input == file);
    if let Some((file, doubt)) = problem.doubts.samples.iter().find(|(file, _)| is_sample(file)) {
        bail!(doubt.advice(file));
    }
    let folder = host.cache.temporary()?;
    let read = |path: &Path| {
        if path.exists() {
            let mut sample = TestFile::open(path, &folder.path().join("clean"), &problem.task)?;
            encoding::read_from(sample.reader()?, &paths::shown(path), caps::SHOWN_SIZE)
        } else {
            Ok(String::new())
        }
    };
    let small = samples(problem).filter(|test| files::size(&test.input) <= LARGEST_SAMPLE.0).take(MOST_SAMPLES);
    let texts = small.map(|test| Ok([read(&test.input)?, read(&test.answer)?])).collect::<Result<Vec<_>>>()?;
    let [inputs, answers] = [0, 1].map(|side| Vec::from_iter(texts.iter().map(|sample| sample[side].as_str())));
    let mut subtasks = Vec::from_iter(problem.scoring.subtasks().map(|(_, group)| group.name.clone()));
    subtasks.retain(|name| name != "all");
    judge_inference::infer(&ProblemPage {
        statement: &statement(host, problem)?,
        inputs: &inputs,
        answers: &answers,
        subtasks: &subtasks,
    })
}

/// The format to make tests from.
pub fn for_tests(host: &Host, problem: &Problem) -> Result<FormatText> {
    let described = renew(host, problem)?;
    check(host, problem, &described.format)?;
    Ok(described)
}

/// All that `--format-only` does.
pub fn write(host: &Host, problem: &Problem) -> Result<TestGeneration> {
    ensure!(!problem.storage.is_packed, "it is an archive, which is never written to");
    let described = for_tests(host, problem)?;
    if let Some(doubt) = &described.doubt {
        host.warn(TestingWarning::DoubtfulFormat { problem: &problem.name, doubt });
    }
    if described.is_new()? {
        draft::replace(&described.path, described.text.as_bytes())?;
    }
    Ok(outcome(problem, Some(&described)))
}

pub fn needs_review(problem: &Problem, InputFormat { file, .. }: &InputFormat, doubt: impl Display) -> anyhow::Error {
    let name = text::quoted(&problem.name);
    anyhow!(
        "its input is not understood well enough: {doubt}. Run `judge generate {name} --format-only`, correct {file}, and generate again"
    )
}

/// The format must accept every sample, and may name only subtasks that the problem has.
fn check(host: &Host, problem: &Problem, format: &InputFormat) -> Result<()> {
    let (constraints, file) = (format.constraints(None)?, &format.file);
    for test in samples(problem) {
        if let Some(why) = constraints.rejection(encoding::decoded(files::open(&test.input)?), Strictness::Lines)? {
            bail!("{} does not fit the format: {why}", paths::shown(&test.input));
        }
    }
    let subtasks = Vec::from_iter(problem.scoring.subtasks().map(|(_, group)| &group.name));
    if let Some(unknown) = format.subtasks.iter().find(|name| !subtasks.contains(name)) {
        bail!("{file} has a subtask {unknown}, but {NATIVE_FILE} has none of that name");
    }
    for name in subtasks.iter().filter(|name| **name != "all" && !format.subtasks.contains(name)) {
        host.warn(TestingWarning::SubtaskWithoutTests { file, name });
    }
    Ok(())
}

/// The part of the outcome that is about the format.
pub fn outcome(problem: &Problem, described: Option<&FormatText>) -> TestGeneration {
    let mut made = TestGeneration { problem: problem.name.clone(), ..TestGeneration::default() };
    if let Some(FormatText { format, path, .. }) = described {
        (made.format_file, made.is_inferred) = (Some(path.clone()), format.is_inferred);
        (made.not_understood, made.unbounded) =
            (format.caveats.not_understood.clone(), format.caveats.unbounded.clone());
    }
    made
}
