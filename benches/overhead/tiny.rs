//! Many tests that take no time, so that only the judge's own cost shows.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use crate::{Bench, median, row, run, side_by_side};

impl Bench {
    pub fn tiny_tests(&self) {
        for (tests, jobs, rounds) in [(3, 1, 101), (500, 1, 11), (500, 2, 11), (5_000, 1, 3), (50_000, 1, 1)] {
            let name =
                if tests == 3 { "3 tests, the whole command".into() } else { format!("{tests} tiny tests, -j {jobs}") };
            if !name.contains(&self.filter) {
                continue;
            }
            // Fills the cache with the build.
            run(&mut self.judge("sum.c", &self.sums(3)), 0);
            let problem = self.sums(tests);
            let mut judge = self.judge("sum.c", &problem);
            if tests > 3 {
                judge.args(["-j", &jobs.to_string()]);
            }
            let (baseline, ours) =
                side_by_side(rounds, || self.spawn_loop(&problem, tests, jobs), || run(&mut judge, 0));
            let also = if tests > 500 {
                let growth = self.peak_kib(&judge).zip(self.peak_kib(&self.judge("sum.c", &self.sums(3))));
                growth.map(|(many, few)| {
                    format!("{} bytes of memory a test", many.saturating_sub(few) * 1024 / tests as u64)
                })
            } else {
                self.oj(&problem, tests, jobs)
            };
            let per = if tests == 3 { 1 } else { tests as u32 };
            row(&name, baseline / per, ours / per, Some(if tests == 3 { 3.0 } else { 1.4 }), also);
        }
    }

    /// Only starts the program on each input, and waits for it.
    fn spawn_loop(&self, problem: &Path, tests: usize, jobs: usize) -> Duration {
        let share = |job: usize| {
            for test in (job..tests).step_by(jobs) {
                let input = File::open(problem.join(format!("test/{test}.in"))).unwrap();
                assert!(
                    Command::new(self.path("sum"))
                        .env_clear()
                        .stdin(input)
                        .stdout(Stdio::null())
                        .status()
                        .unwrap()
                        .success()
                );
            }
        };
        let started = Instant::now();
        std::thread::scope(|scope| {
            (1..jobs).for_each(|job| drop(scope.spawn(move || share(job))));
            share(0);
        });
        started.elapsed()
    }

    /// The time that online-judge-tools takes, if it is installed.
    fn oj(&self, problem: &Path, tests: usize, jobs: usize) -> Option<String> {
        // A fresh entry for each of its packages keeps its update check off the network.
        let now = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs();
        let entry = serde_json::json!({ "time": now, "version": "0.0.0" });
        let known = serde_json::json!({ "online-judge-tools": entry, "online-judge-api-client": entry });
        fs::create_dir_all(self.path("xdg/online-judge-tools")).ok()?;
        fs::write(self.path("xdg/online-judge-tools/pypi.json"), known.to_string()).ok()?;
        let mut oj = self.command("oj");
        oj.env("XDG_CACHE_HOME", self.path("xdg")).args(["test", "-c", "./sum", "-d"]).arg(problem.join("test"));
        oj.args(if jobs > 1 { vec!["-j".into(), jobs.to_string()] } else { Vec::new() });
        oj.status().ok().filter(|status| status.success())?;
        let median = median((0..3).map(|_| run(&mut oj, 0)).collect());
        Some(format!("oj: {:.2?}", median / if tests == 3 { 1 } else { tests as u32 }))
    }
}
