//! What the judge adds to the bare cost of running programs. docs/performance.md has the figures.
//!
//! `cargo bench --bench overhead [WORD]` runs the rows whose names hold the word.

mod class;
mod collection;
mod edits;
mod large;
mod stress;
mod tiny;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
const SUM_C: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
struct Bench {
    root: tempfile::TempDir,
    filter: String,
}

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let bench = Bench { root: tempfile::tempdir().expect("a temporary folder"), filter };
    for (name, source) in [("sum", SUM_C), ("flood", large::FLOOD_C), ("numbers", large::NUMBERS_C)] {
        fs::write(bench.path(&format!("{name}.c")), source).unwrap();
        // As the judge links them: a dynamically linked baseline would take longer to start.
        run(bench.command("gcc").args(["-O2", "-w", "-static", "-pthread", &format!("{name}.c"), "-o", name]), 0);
    }
    println!("| Work | Baseline | judge | Ratio | Target | Also |\n|---|---|---|---|---|---|");
    bench.first_runs();
    bench.edits();
    bench.class();
    bench.collection();
    bench.large_outputs();
    bench.large_inputs();
    bench.tiny_tests();
    bench.stress_trials();
}

impl Bench {
    /// A problem of so many tests of A + B.
    fn sums(&self, tests: usize) -> PathBuf {
        let problem = self.path(&format!("sums-{tests}"));
        if !problem.exists() {
            fs::create_dir_all(problem.join("test")).unwrap();
            for test in 0..tests {
                fs::write(problem.join(format!("test/{test}.in")), format!("{test} 1\n")).unwrap();
                fs::write(problem.join(format!("test/{test}.out")), format!("{}\n", test + 1)).unwrap();
            }
            run(&mut Command::new("sync"), 0);
        }
        problem
    }

    fn resident(&self, judge: &Command) -> Option<String> {
        self.peak_kib(judge).map(|kib| format!("{:.1} MiB resident", kib as f64 / 1024.0))
    }

    /// The largest resident size of the command or any process of its, by GNU time.
    fn peak_kib(&self, judge: &Command) -> Option<u64> {
        let report = self.path("peak");
        self.command("time").args(["-f", "%M", "-o"]).arg(&report).arg(JUDGE).args(judge.get_args()).status().ok()?;
        fs::read_to_string(report).ok()?.lines().last()?.parse().ok()
    }

    fn judge(&self, source: &str, problem: &Path) -> Command {
        let mut command = self.command(JUDGE);
        command.args(["run", "--sandbox", "required", source, "-p"]).arg(problem);
        command
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("JUDGE_CACHE_DIR", self.path("cache"))
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("JUDGE_NO_BACKGROUND");
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Waits until the judge's background process has ended, if it has one.
    fn wait_for_background(&self) {
        fs::File::open(self.path("cache/background")).iter().for_each(|file| file.lock().unwrap());
    }

    fn clear_cache(&self) {
        self.wait_for_background();
        let _ = fs::remove_dir_all(self.path("cache"));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }
}

fn run(command: &mut Command, code: i32) -> Duration {
    let started = Instant::now();
    assert_eq!(command.status().expect("the program starts").code(), Some(code), "{command:?}");
    started.elapsed()
}

/// The medians of two kinds of work, done by turns so that noise falls on both.
fn side_by_side(
    rounds: usize,
    mut baseline: impl FnMut() -> Duration,
    mut ours: impl FnMut() -> Duration,
) -> (Duration, Duration) {
    let (baselines, own) = (0..rounds).map(|_| (baseline(), ours())).unzip();
    (median(baselines), median(own))
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn row(name: &str, baseline: Duration, ours: Duration, target: Option<f64>, also: Option<String>) {
    let ratio = ours.div_duration_f64(baseline);
    let outcome = target.map(|target| format!("{target}×, {}", if ratio <= target { "met" } else { "MISSED" }));
    println!(
        "| {name} | {baseline:.2?} | {ours:.2?} | {ratio:.2}× | {} | {} |",
        outcome.unwrap_or_default(),
        also.unwrap_or_default()
    );
}
