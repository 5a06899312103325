//! What it costs a run to look for its problem in a large collection.

use std::fs;

use crate::{Bench, row, run, side_by_side};

const FOLDERS: usize = 25_000;
const FILES_IN_EACH: usize = 4;

impl Bench {
    pub fn collection(&self) {
        let name = "A run beside a collection of 100,000 files";
        if !name.contains(&self.filter) {
            return;
        }
        for number in 1000..1000 + FOLDERS {
            let folder = self.path(&format!("clone/baekjoon/{number}"));
            fs::create_dir_all(&folder).unwrap();
            (0..FILES_IN_EACH).for_each(|file| fs::write(folder.join(format!("v{file}.py")), "print(3)\n").unwrap());
        }
        let [mut without, mut with] =
            [("alone", ""), ("beside", "collections = ['../clone']")].map(|(folder, settings)| {
                let (workspace, problem) = (self.path(folder), self.path(folder).join("problems/99999"));
                fs::create_dir_all(problem.join("tests/sample")).unwrap();
                fs::write(workspace.join("judge.toml"), settings).unwrap();
                for (file, text) in
                    [("problem.toml", ""), ("tests/sample/1.in", "1 2\n"), ("tests/sample/1.out", "3\n")]
                {
                    fs::write(problem.join(file), text).unwrap();
                }
                let mut judge = self.judge("../sum.c", &problem);
                // The first run builds the program and the index.
                run(judge.current_dir(workspace), 0);
                judge
            });
        let (baseline, ours) = side_by_side(31, || run(&mut without, 0), || run(&mut with, 0));
        row(name, baseline, ours, None, Some(format!("{:.1?} more", ours.saturating_sub(baseline))));
    }
}
