//! Finds hints for failures that come from where a solution ran: its files, its confinement, and the lack of a
//! keyboard.
//!
//! Each hint needs a sign in the run itself, and not only in the source, since templates are full of code that never
//! runs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_base::paths;
use judge_base::text::{self, pattern};
use judge_model::{Evidence, Sandbox, Task};
use judge_sandbox::{ExitStatus, Outcome, StopReason};
use judge_storage::files;
use regex::Regex;

use super::habits::{self, RightOutput};
use crate::build::Executable;
use crate::hint::Hint;

/// What runtimes say of a file that is not there, and of anything that is refused.
static NOT_FOUND: LazyLock<Regex> =
    LazyLock::new(|| pattern("No such file|FileNotFound|NoSuchFile|ENOENT|Runtime error 2 at"));
static REFUSED: LazyLock<Regex> =
    LazyLock::new(|| pattern("Operation not permitted|Permission denied|PermissionError|EPERM|EACCES"));
static END_OF_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"EOFError|NoSuchElementException(?s:.*)java\.util\.Scanner|ReadAfterEOF|End_of_file|end of file|panic: EOF",
        r#"|NumberFormatException: (?:Cannot parse )?null|BufferedReader\.readLine\(\)" is null|Cannot read keys"#
    ))
});
/// In a source: the name of a data file, and a call that starts a process. In C, both fail silently.
static DATA_FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["']([^"'\s]*\.(?:txt|in|inp|dat))["']"#));
static STARTS_A_PROCESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^[^/#\n]*\b(?:(v?fork|popen|posix_spawn|spawnSync|execSync|ProcessBuilder)|(subprocess|multiprocessing)\.\w+)\s*\(",
    )
});

/// A run that went wrong.
pub struct FailedRun<'a> {
    solution: &'a Executable,
    outcome: &'a Outcome,
    /// Its working folder, and the names of what the judge put there.
    folder: &'a Path,
    pub placed: Vec<String>,
    /// The names of the problem's input and output files, if it has such.
    named_files: [Option<&'a String>; 2],
    /// It was run by `try`, and not on a test.
    pub is_trial: bool,
    /// Set if it has printed the right answer, whatever else it did.
    pub right_output: Option<RightOutput>,
    has_ignored_input: bool,
    is_confined: bool,
    may_fork: bool,
}

impl<'a> FailedRun<'a> {
    pub fn new(
        task: &'a Task,
        solution: &'a Executable,
        sandbox: Sandbox,
        outcome: &'a Outcome,
        folder: &'a Path,
        input_size: u64,
    ) -> Self {
        let (named_files, own) = (task.named_files(), solution.several_files().map(|(name, _)| paths::name(&name)));
        Self {
            solution,
            outcome,
            folder,
            placed: own.chain(named_files[0].cloned()).collect(),
            named_files,
            is_trial: false,
            right_output: None,
            has_ignored_input: input_size > 0 && outcome.unread.0 == input_size,
            is_confined: sandbox.seccomp,
            may_fork: task.allows_processes || solution.language().allow_processes,
        }
    }

    pub fn add_hints_to(&self, evidence: &mut Evidence) {
        let stderr = text::from_bytes(&self.outcome.stderr);
        let first = self.unopened_file(&stderr).or_else(|| self.refused_call(&stderr));
        let first = first.or_else(|| self.misplaced_input()).or_else(|| self.read_past_the_end(&stderr));
        let first = first.or_else(|| self.stray_exit_code());
        let prompt = self.right_output.as_ref().and_then(|output| output.prompt.clone());
        let all = [first, prompt.map(|first| Hint::PrintsPrompts { first }), self.misplaced_output()];
        all.iter().flatten().for_each(|hint| hint.add_to(evidence));
    }

    fn stray_exit_code(&self) -> Option<Hint> {
        let is_quiet = self.outcome.stop.is_none() && self.outcome.stderr.is_empty();
        let is_code = matches!(self.outcome.status, ExitStatus::Exit(1..));
        (self.right_output.is_some() && is_quiet && is_code).then_some(Hint::RightButExitCode)
    }

    fn read_past_the_end(&self, stderr: &str) -> Option<Hint> {
        let (source, has_crashed) = (self.solution.source_text(), END_OF_INPUT.is_match(stderr));
        let spins = self.outcome.stop == Some(StopReason::Cpu) && habits::loops_until_enter(source);
        if self.right_output.is_some() && (has_crashed || spins) {
            return Some(Hint::RightButWaits);
        }
        // What it printed is still in its buffer, so nothing tells whether that was right.
        if spins && self.outcome.output.0 == 0 && self.outcome.unread.0 == 0 && habits::ends_by_waiting(source) {
            return Some(Hint::EndsByWaiting);
        }
        let class = if has_crashed { habits::repeated_reader(source) } else { None };
        class.map(|class| Hint::SeveralReaders { class })
    }

    fn misplaced_input(&self) -> Option<Hint> {
        let is_one_file = self.solution.several_files().next().is_none();
        let name = self.named_files[0].filter(|_| is_one_file && self.right_output.is_none())?;
        habits::reads_standard_input_for(self.solution.source_text(), name)
            .then(|| Hint::IgnoresInputFile { wanted: name.clone() })
    }

    fn unopened_file(&self, stderr: &str) -> Option<Hint> {
        let source = self.solution.source_text();
        let mut names = DATA_FILE.captures_iter(source).filter_map(|found| Some(found.get(1)?.as_str()));
        let is_missing =
            |name: &&str| !self.folder.join(name).starts_with(self.folder) || !self.folder.join(name).exists();
        let name = names.find(is_missing);
        // A program that opens /dev/stdin gets a position of its own in the file, so its input looks unread.
        let is_unread = self.has_ignored_input && !source.contains("/dev/stdin");
        let is_shown = name.is_some_and(|name| is_unread || stderr.contains(name)) || NOT_FOUND.is_match(stderr);
        let (file, input_file) = (name.map(Into::into), self.named_files[0].cloned());
        is_shown.then_some(Hint::CannotOpen { file, input_file, is_trial: self.is_trial })
    }

    fn refused_call(&self, stderr: &str) -> Option<Hint> {
        let is_refused = REFUSED.is_match(stderr);
        let is_silent = self.outcome.output.0 == 0 && self.outcome.stop.is_none();
        if !self.is_confined || !(is_refused || is_silent) {
            return None;
        }
        let call =
            STARTS_A_PROCESS.captures(self.solution.source_text()).and_then(|found| found.get(1).or(found.get(2)));
        match call.filter(|_| !self.may_fork) {
            Some(call) => Some(Hint::ProcessRefused { call: call.as_str().into() }),
            None => is_refused.then_some(Hint::CallRefused),
        }
    }

    fn misplaced_output(&self) -> Option<Hint> {
        let is_own =
            |path: &&PathBuf| !path.is_symlink() && path.is_file() && !self.placed.contains(&paths::name(path));
        let written = || files::children(self.folder).ok()?.iter().find(is_own).map(|path| paths::name(path));
        match (self.named_files[1], self.outcome.output.0) {
            (None, 0) if self.outcome.is_clean() => written().map(|name| Hint::WroteToFile { name }),
            (Some(wanted), 1..) if !self.folder.join(wanted).exists() => {
                Some(Hint::IgnoresOutputFile { wanted: wanted.clone() })
            }
            _ => None,
        }
    }
}
