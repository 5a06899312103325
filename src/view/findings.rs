//! What `add`, `generate`, `regen`, `verify` and `stress` have done and found, on a terminal.

use super::evidence::{Keep, block};
use super::grade::summary;
use super::style::{BAD, FAINT, GOOD, STRONG, paint, safe};
use super::table::{Cell, Table};
use super::{caveat, evidence, out_of};
use crate::model::{
    AddedTest, Addition, Counterexample, DroppedInputs, Regeneration, StressOutcome, TestGeneration, Usage,
    Verification,
};
use crate::units::Time;
use crate::{paths, text};

const MOST_LISTED: usize = 20;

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

pub fn verification(verification: &Verification) -> String {
    let mut table = Table::new(["", "Solution", ">Score", "Verdict", ">Time"]);
    for report in &verification.solutions {
        let unmet = report.unmet.as_deref().unwrap_or_default();
        let (mark, why) = match unmet.first() {
            _ if report.has_judge_error() => (Cell::new("error", BAD), summary(report)),
            Some(_) if report.verdict.is_failure() => {
                (Cell::new("FAIL", BAD), format!("{} ({})", unmet.join("; "), summary(report)))
            }
            Some(_) => (Cell::new("FAIL", BAD), unmet.join("; ")),
            None => (Cell::new("ok", GOOD), String::new()),
        };
        let [time, _] = super::run::figures(report.worst_usage());
        let score = Cell::plain(out_of(report.score, report.max_score));
        table.row([
            mark,
            Cell::plain(&report.submission),
            score,
            Cell::verdict(report.verdict),
            time,
            Cell::plain(why),
        ]);
    }
    let inputs = match (verification.validated, verification.invalid.len()) {
        (None, 0) => "inputs not validated".into(),
        (Some(count), 0) => format!("{} valid", text::count(count, "input")),
        (_, count) => paint(BAD, &format!("{} failed", text::count(count, "validation"))),
    };
    let solutions = &verification.solutions;
    let agreeing = solutions
        .iter()
        .filter(|report| report.unmet.as_ref().is_none_or(Vec::is_empty) && !report.has_judge_error())
        .count();
    let caveat = solutions.first().and_then(caveat).map(|caveat| format!(", {caveat}")).unwrap_or_default();
    let heading = format!(
        "{}: {inputs}; {agreeing} of {} as declared{caveat}\n",
        paint(STRONG, &safe(&verification.problem)),
        text::count(solutions.len(), "solution")
    );
    heading
        + &block(&verification.invalid.join("\n"), MOST_LISTED, Keep::Start)
        + &if solutions.is_empty() { String::new() } else { table.to_string() }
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
