//! How many wrong solutions the generated tests catch, and how many right ones they fail. docs/generating.md has the figures.
//!
//! `cargo bench --bench catches -- PROBLEMS [COLLECTION]` measures each folder in `PROBLEMS`, which holds:
//!
//! - `page`, or a file such as `page.html`, for `judge import`;
//! - `witness.*`, an accepted solution, unless there is a collection;
//! - the folders `accepted`, `wrong` and `slow`, with other solutions, by the site's verdict.
//!
//! With a collection, `stress` also gets a turn at each solution that has not failed firmly. The workspaces stay in `target/tmp/catches`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use serde_json::Value;

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

#[derive(Clone, Copy, Debug, PartialEq)]
enum SiteVerdict {
    Accepted,
    Wrong,
    Slow,
}

/// Of two outcomes for one solution, the later in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Passed,
    NoVerdict,
    Unsure,
    Failed,
}

struct Judged {
    site: SiteVerdict,
    by_run: Outcome,
    after_stress: Outcome,
}

struct MeasuredProblem {
    has_tests: bool,
    solutions: Vec<Judged>,
}

fn main() {
    let arguments = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let folders = Vec::from_iter(arguments.map(|path| fs::canonicalize(&path).expect(&path)));
    let Some(problems) = folders.first() else { return println!("No folder of problems was given.") };
    let (waiting, measured) = (Mutex::new(children(problems).into_iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(problem) = next() {
                    let own = measure(&problem, folders.get(1));
                    measured.lock().unwrap().push(own);
                }
            });
        }
    });
    print_rows(&measured.into_inner().unwrap(), folders.len() > 1);
}

fn measure(problem: &Path, collection: Option<&PathBuf>) -> MeasuredProblem {
    let name = problem.file_name().unwrap().to_str().unwrap();
    let workspace = Path::new(env!("CARGO_TARGET_TMPDIR")).join("catches").join(name);
    let _ = fs::remove_dir_all(&workspace);
    fs::create_dir_all(&workspace).unwrap();
    let settings =
        toml::Table::from_iter(collection.map(|path| ("collections".into(), vec![path.to_str().unwrap()].into())));
    fs::write(workspace.join("judge.toml"), settings.to_string()).unwrap();
    let judge = |words: &[&str], file: Option<&PathBuf>| -> Value {
        let mut command = Command::new(JUDGE);
        command.current_dir(&workspace).env("JUDGE_NO_BACKGROUND", "1").args(words).args(file);
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap_or_default()
    };
    let files = children(problem);
    let [page, witness] = ["page", "witness"].map(|stem| files.iter().find(|file| file.file_stem().unwrap() == stem));
    judge(&["import", "--name", name], page);
    assert!(workspace.join("problems").join(name).exists(), "{name} could not be imported");
    let generate = Vec::from_iter(["generate", name, "--json", "-j", "1"].into_iter().chain(witness.map(|_| "--with")));
    let has_tests = judge(&generate, witness)["problems"][0]["tests"].as_u64() > Some(0);

    let mut solutions = Vec::new();
    for (folder, site) in
        [("accepted", SiteVerdict::Accepted), ("wrong", SiteVerdict::Wrong), ("slow", SiteVerdict::Slow)]
    {
        for file in children(&problem.join(folder)) {
            let by_run = outcome(&judge(&["run", "--json", "-p", name, "-j", "1"], Some(&file)));
            let stress = ["stress", "--json", "-p", name, "-j", "1", "--duration", "10s", "--shrink-time", "1s"];
            let after_stress = match by_run {
                Outcome::Passed | Outcome::Unsure if collection.is_some() => {
                    by_run.max(outcome(&judge(&stress, Some(&file))))
                }
                _ => by_run,
            };
            if (site == SiteVerdict::Accepted) != (after_stress == Outcome::Passed) || after_stress != by_run {
                println!("{}: {by_run:?}, and in the end {after_stress:?}", judge_base::text::from_os(&file));
            }
            solutions.push(Judged { site, by_run, after_stress });
        }
    }
    // The tests can be made again, and would fill the disk.
    let _ = fs::remove_dir_all(workspace.join("problems").join(name).join("tests/generated"));
    MeasuredProblem { has_tests, solutions }
}

fn outcome(report: &Value) -> Outcome {
    match report["verdict"].as_str() {
        _ if report["found"] == false => Outcome::Passed,
        None | Some("CE" | "JE") => Outcome::NoVerdict,
        Some("AC") => Outcome::Passed,
        Some("UNSURE") => Outcome::Unsure,
        Some(_) => Outcome::Failed,
    }
}

fn print_rows(problems: &[MeasuredProblem], has_stress: bool) {
    use Outcome::{Failed, NoVerdict, Unsure};
    use SiteVerdict::{Accepted, Slow, Wrong};
    let share = |part: usize, all: usize| format!("{part} of {all}, {:.0}%", 100.0 * part as f64 / all.max(1) as f64);
    let with_tests = problems.iter().filter(|own| own.has_tests).count();
    println!("| | `run` | And `stress` |\n|---|---|---|");
    println!("| Problems that get tests | {} | |", share(with_tests, problems.len()));
    let (judged, left_out): (Vec<_>, Vec<_>) =
        problems.iter().flat_map(|own| &own.solutions).partition(|own| own.by_run != NoVerdict);
    let rows: [(&str, &[SiteVerdict], &[Outcome]); 6] = [
        ("Rejected submissions that fail", &[Wrong, Slow], &[Failed, Unsure]),
        ("Those that fail firmly", &[Wrong, Slow], &[Failed]),
        ("Too slow submissions that fail", &[Slow], &[Failed, Unsure]),
        ("Those that fail firmly", &[Slow], &[Failed]),
        ("Accepted solutions that fail firmly", &[Accepted], &[Failed]),
        ("Accepted solutions that are `UNSURE`", &[Accepted], &[Unsure]),
    ];
    for (name, sites, outcomes) in rows {
        let all = Vec::from_iter(judged.iter().filter(|own| sites.contains(&own.site)));
        let cell =
            |of: fn(&Judged) -> Outcome| share(all.iter().filter(|own| outcomes.contains(&of(own))).count(), all.len());
        let after_stress = if has_stress { cell(|own| own.after_stress) } else { String::new() };
        println!("| {name} | {} | {after_stress} |", cell(|own| own.by_run));
    }
    let stress_errors = judged.iter().filter(|own| own.after_stress == NoVerdict).count();
    println!("| Solutions without a verdict, as after a compile error | {} | {stress_errors} |", left_out.len());
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut all = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()));
    all.sort();
    all
}
