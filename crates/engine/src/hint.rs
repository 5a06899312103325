//! The hints that come with a failed test: each a likely cause, and what to do about it. A hint changes no verdict.
//!
//! Hints are stored, and may then be read on the site. So their words name settings, and their flags are kept apart.

use judge_model::{Evidence, SampleDoubt, Spacing, Verdict};
use thiserror::Error;

#[derive(Debug, Error)]
pub enum Hint {
    // What the output and the answer show.
    #[error("If the statement allows any spacing, {}.", how_to_compare(Spacing::Tokens))]
    OnlySpacingDiffers,
    #[error("If the statement allows any order, {}.", how_to_compare(*.0))]
    OnlyOrderDiffers(Spacing),
    #[error("The model-written checker does not accept it either{}.", in_brackets(.0))]
    ModelCheckerObjects(String),
    #[error(
        "Here only the letter case differs. If the statement allows any case, {}.",
        how_to_set("ignore_case = true")
    )]
    OnlyCaseDiffers,
    #[error(
        "It printed a negative zero: a number just below 0 keeps its minus sign when it is rounded. \
         If a number rounds to zero, print 0 in its place."
    )]
    NegativeZeroPrinted,
    #[error(
        "The answer file has a negative zero, which is probably a slip of its author's. \
         Take its minus sign away, or {}.",
        how_to_set("tolerance = 1e-6")
    )]
    NegativeZeroExpected,
    #[error("The error is {error:.1e}, which is above the tolerance. Print more digits, or compute with more.")]
    AboveTolerance { error: f64 },
    #[error("The number came out in scientific notation. Print it with a fixed number of digits.")]
    ScientificNotation,
    #[error(
        "The numbers nearly agree. If the statement allows an error, {}; otherwise print as many digits as the answer has.",
        how_to_set(&format!("tolerance = {tolerance:e}"))
    )]
    NearlyEqual { tolerance: f64 },

    // What the run and the source show.
    #[error(
        "The output is right but for prompts or labels such as \"{first}\". All that a program prints is \
         compared, so print only what the statement asks for."
    )]
    PrintsPrompts { first: String },
    #[error(
        "It printed the right answer, but any exit code other than 0 counts as a crash. In C, declare \
         `int main`, and end it with `return 0;`."
    )]
    RightButExitCode,
    #[error(
        "It printed the right answer, and then waited for Enter or for more input. Nobody types here: end the \
         program when the answer is printed, or when the input ends."
    )]
    RightButWaits,
    #[error(
        "It ends with a loop that waits for Enter, which goes on for ever once the input has ended. Nobody \
         types here: delete that loop."
    )]
    EndsByWaiting,
    #[error(
        "It makes more than one {class} for standard input. The first reads ahead and keeps what it has read, \
         so the next finds nothing. Make one {class}, and use it everywhere."
    )]
    SeveralReaders { class: String },
    #[error("It reads standard input, which is empty: this problem's input is in the file {wanted}.")]
    IgnoresInputFile { wanted: String },
    #[error("It printed to standard output, but this problem wants the output in {wanted}.")]
    IgnoresOutputFile { wanted: String },
    #[error(
        "It wrote to the file {name}, and printed nothing. Print to standard output, or set `output_file` in \
         problem.toml if the statement names a file."
    )]
    WroteToFile { name: String },
    #[error(
        "It could not open {}: a program runs in an empty folder, without your files. {}",
        unopened(.file.as_deref()), where_to_read(.input_file.as_deref(), *.is_trial)
    )]
    CannotOpen { file: Option<String>, input_file: Option<String>, is_trial: bool },
    #[error(
        "It uses {call}, and confinement refuses child processes. Use a thread, or set \
         `allow_processes = true` in problem.toml."
    )]
    ProcessRefused { call: String },
    #[error(
        "Confinement refused it a call: a program gets no network, no child process and no file outside its folder."
    )]
    CallRefused,

    // How to clear the doubts that have replaced this verdict with `JE`.
    #[error(
        "{}The verdict is then {verdict}{}.",
        how_to_clear(.samples, *.has_lacks, *.has_old_keys), in_brackets(.message)
    )]
    Doubted { samples: Vec<SampleDoubt>, has_lacks: bool, has_old_keys: bool, verdict: Verdict, message: String },
}

impl Hint {
    pub fn add_to(&self, evidence: &mut Evidence) {
        evidence.hints.push(self.to_string());
        evidence.terminal_hint = self.for_terminal().or(evidence.terminal_hint.take());
    }

    fn for_terminal(&self) -> Option<String> {
        let for_one_run = |what: &str, flag: &str| format!("To allow {what} for one run, pass {flag}.");
        Some(match self {
            Self::OnlySpacingDiffers => for_one_run("any spacing", "--compare tokens"),
            Self::OnlyOrderDiffers(spacing) => for_one_run("any order", &format!("--compare {}", spacing.name())),
            Self::OnlyCaseDiffers => for_one_run("any case", "--ignore-case"),
            Self::NegativeZeroExpected => for_one_run("an error", "--tolerance 1e-6"),
            Self::NearlyEqual { tolerance } => for_one_run("an error", &format!("--tolerance {tolerance:e}")),
            Self::CannotOpen { input_file: None, is_trial: true, .. } => {
                "To give it a file as standard input, pass that as --input.".into()
            }
            Self::CallRefused => "If you trust it, pass --sandbox off.".into(),
            _ => return None,
        })
    }
}

fn how_to_set(setting: &str) -> String {
    format!("set `{setting}` in problem.toml")
}

fn how_to_compare(spacing: Spacing) -> String {
    how_to_set(&format!("compare = \"{}\"", spacing.name()))
}

fn unopened(file: Option<&str>) -> String {
    match file {
        // The source builds the name, as in `name + ".in"`.
        Some(ending) if ending.starts_with('.') && !ending.contains('/') => format!("its {ending} file"),
        name => name.unwrap_or("a file").into(),
    }
}

fn where_to_read(input_file: Option<&str>, is_trial: bool) -> String {
    match input_file {
        Some(input) => format!("This problem's input is in {input}."),
        None if is_trial => "Read standard input.".into(),
        None => "Read standard input, or set `input_file` in problem.toml if the statement names a file.".into(),
    }
}

fn how_to_clear(samples: &[SampleDoubt], has_lacks: bool, has_old_keys: bool) -> String {
    let mut entries = Vec::from_iter(samples.iter().map(|doubt| match doubt {
        _ if !has_old_keys => "its line under [doubts]",
        SampleDoubt::End => "`pasted`",
        _ => "`warning`",
    }));
    entries.dedup();
    let mut advice = String::new();
    if !entries.is_empty() {
        advice += &format!("If the file is right, delete {} in problem.toml. ", entries.join(" and "));
    }
    if has_lacks {
        let entry = if has_old_keys { "`warning`" } else { "it from `lacks`" };
        advice += &format!("If the problem does not need what is missing, delete {entry} in problem.toml. ");
    }
    advice
}

fn in_brackets(message: &str) -> String {
    if message.is_empty() { String::new() } else { format!(" ({message})") }
}
