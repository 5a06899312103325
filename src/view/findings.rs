//! What `add`, `generate`, `regen`, `export` and `stress` have done and found, on a terminal.

use super::evidence;
use super::evidence::{Keep, block};
use super::style::{FAINT, STRONG, paint, safe};
use crate::model::{
    AddedTest, Addition, Counterexample, DroppedInputs, Export, Regeneration, StressOutcome, TestGeneration, Usage,
};
use crate::units::Time;
use crate::{paths, text};

pub(super) const MOST_LISTED: usize = 20;

pub fn added_test(AddedTest { problem, folder, test, addition, lacks_answer }: &AddedTest) -> String {
    let (name, input) = (&test.name, paths::shown(&test.input));
    let done = match addition {
        Addition::Test => format!("Added test {name} to {problem}: {input}"),
        Addition::Answer => format!("Gave test {name} of {problem} its answer: {}", paths::shown(&test.answer)),
        Addition::Nothing => format!("That is test {name} of {problem} already; nothing was changed."),
    };
    let command = format!("judge add -p {} {} -", text::quoted(&paths::shown(folder)), text::quoted(&input));
    let advice = format!("It has no answer, so a run shows its output and cannot accept it. To give it one: {command}");
    [done].into_iter().chain(lacks_answer.then_some(advice)).map(|line| safe(&line) + "\n").collect()
}

/// A problem that got no tests prints nothing here, since that is an error.
pub fn generation(made: &TestGeneration) -> String {
    if made.error.is_some() {
        return String::new();
    }
    let (tests, file) = (text::count(made.tests, "test"), paths::shown(&made.format_file));
    let outcome = match made.tests {
        0 => "the format is ready, and no tests were made".into(),
        _ => format!("{tests} generated, {} in all; the largest input has {}", made.size, made.largest),
    };
    let trusted = (made.tests > 0).then(|| format!("Answers from {}", made.trusted.join(", ")));
    let dropped = made.dropped.iter().map(|DroppedInputs { reason, inputs, example }| {
        let example = example.as_ref().map(|input| format!(", as on `{}`", input.trim_end().replace('\n', " / ")));
        format!("Dropped {inputs} of {} inputs: {reason}{}", made.tried, example.unwrap_or_default())
    });
    let unbounded = made.unbounded.iter().map(|rule| format!("No stated bound, so guessed: {rule}"));
    let unread = made.not_understood.iter().map(|sentence| format!("Not understood: {sentence}"));
    let format = if made.is_inferred {
        format!("Format inferred; check it against the statement: {file}")
    } else {
        format!("Format: {file}")
    };
    let lines = trusted.into_iter().chain(dropped).chain([format]).chain(unbounded).chain(unread);
    format!(
        "{}: {outcome}\n{}",
        paint(STRONG, &safe(&made.problem)),
        block(&Vec::from_iter(lines).join("\n"), MOST_LISTED, Keep::Start)
    )
}

pub fn regeneration(regeneration: &Regeneration, is_written: bool) -> String {
    let Regeneration { problem, changes, unchanged, disputed } = regeneration;
    let [new, old] = if is_written { ["created", "changed"] } else { ["missing", "differs"] };
    let lines = changes
        .iter()
        .map(|change| format!("{} {}", if change.is_new { new } else { old }, paths::shown(&change.path)));
    let outcome = match (changes.len(), is_written) {
        (0, _) => format!("{} up to date", text::count(*unchanged, "file")),
        (count, true) => format!("{} written, {unchanged} unchanged", text::count(count, "file")),
        (count, false) => format!("{} out of date, {unchanged} up to date", text::count(count, "file")),
    };
    let lines: Vec<String> = disputed.iter().cloned().chain(lines).collect();
    format!("{}: {outcome}\n{}", paint(STRONG, &safe(problem)), block(&lines.join("\n"), MOST_LISTED, Keep::Start))
}

pub fn export(Export { problem, file, tests, solutions }: &Export) -> String {
    let (tests, solutions) = (text::count(*tests, "test"), text::count(*solutions, "solution"));
    format!("{}: wrote {}, with {tests} and {solutions}\n", paint(STRONG, &safe(problem)), safe(&paths::shown(file)))
}

/// A broken run prints nothing here, since it is an error.
pub fn stress(outcome: &StressOutcome) -> String {
    let Counterexample { seed, generated_size, size, result, input_file, saved_as } = match outcome {
        StressOutcome::Passed { runs, speed: None } => {
            return format!("No failure in {}.\n", text::count(*runs, "run"));
        }
        StressOutcome::Passed { runs, speed: Some(Usage { cpu, memory, .. }) } => {
            let caveat = "No output was checked, since there is no solution to trust; pass one with --against FILE.";
            let runs = text::count(*runs, "large input");
            return format!("Fast enough on {runs}: at most {} and {memory}.\n{}\n", Time(*cpu), paint(FAINT, caveat));
        }
        StressOutcome::Broken { .. } => return String::new(),
        StressOutcome::Failed(counterexample) => counterexample,
    };
    let shrunk =
        if size < generated_size { format!(", shrunk from {generated_size} to {size}") } else { String::new() };
    let failure = evidence::test(&format!("the input of seed {seed}{shrunk}"), result, false);
    let saved = match saved_as {
        Some(name) => format!("Saved as test {}", safe(name)),
        None => paint(FAINT, "Add --save to make it one of the problem's tests."),
    };
    format!("{failure}{} {}\n{saved}\n", paint(FAINT, "Input file:"), safe(&paths::shown(input_file)))
}
