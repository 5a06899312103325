//! Grading real C++ submissions from an empty cache, against compiling and running each on as many cores.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::{Bench, JUDGE, row, run, side_by_side};

/// Names a workspace with `solutions/PROBLEM/*.cpp`, such as one that a backup was imported into.
const VARIABLE: &str = "JUDGE_BENCH_CLASS";

impl Bench {
    pub fn class(&self) {
        let Some(workspace) = std::env::var_os(VARIABLE).map(PathBuf::from) else { return };
        let sources = files(&workspace.join("solutions"), "cpp");
        let name = format!("Grading {} real C++ submissions", sources.len());
        if name.contains(&self.filter) {
            let grade = || {
                self.clear_cache();
                run(self.command(JUDGE).current_dir(&workspace).args(["grade", "--all", "--sandbox", "required"]), 0)
            };
            let (baseline, ours) = side_by_side(1, || self.compile_and_run_all(&workspace, &sources), grade);
            row(&name, baseline, ours, Some(0.5), None);
        }
    }

    fn compile_and_run_all(&self, workspace: &Path, sources: &[PathBuf]) -> Duration {
        let (pending, started) = (&Mutex::new(sources.iter()), Instant::now());
        let next = || pending.lock().unwrap().next();
        let work = |binary: PathBuf| {
            while let Some(source) = next() {
                let compiled = self.command("g++").args(["-O2", "-std=gnu++20", "-o"]).args([&binary, source]).status();
                let problem = workspace.join("problems").join(source.parent().unwrap().file_name().unwrap());
                for input in if compiled.unwrap().success() { files(&problem, "in") } else { Vec::new() } {
                    self.command("timeout").arg("1").arg(&binary).stdin(File::open(input).unwrap()).status().unwrap();
                }
            }
        };
        std::thread::scope(|scope| {
            for core in 0..std::thread::available_parallelism().unwrap().get() {
                scope.spawn(move || work(self.path(&format!("plain-{core}"))));
            }
        });
        started.elapsed()
    }
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}
