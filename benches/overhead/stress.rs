//! One trial of `stress`, against the shell loop that contestants write for themselves.

use std::fs;

use crate::{Bench, SUM_C, row, run, side_by_side};

const GENERATOR_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) { srand(atoi(words[1])); printf("%d %d\n", rand() % 1000, rand() % 1000); }
"#;
const GENERATOR_PY: &str =
    "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randrange(1000), random.randrange(1000))\n";
const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

impl Bench {
    pub fn stress_trials(&self) {
        for (name, source) in [("gen.c", GENERATOR_C), ("gen.py", GENERATOR_PY), ("sum.py", SUM_PY), ("sum.c", SUM_C)] {
            fs::write(self.path(name), source).unwrap();
        }
        for name in ["gen", "sum"] {
            run(self.command("gcc").args(["-O2", "-w", &format!("{name}.c"), "-o", &format!("{name}.bin")]), 0);
        }
        // The interpreter itself, since a version manager's shim would make the loop look slow.
        let python = "python=$(python3 -c 'import sys; print(sys.executable)');";
        for (language, extension, setup, start, trials, target) in
            [("C", "c", "", "./NAME.bin", 1_000, 0.25), ("Python", "py", python, "$python NAME.py", 100, 0.1)]
        {
            let name = format!("A trial of stress, {language}");
            if !name.contains(&self.filter) {
                continue;
            }
            let [generator, sum] = ["gen", "sum"].map(|program| start.replace("NAME", program));
            let trial = format!("{generator} $seed > in; {sum} < in > a; {sum} < in > b; cmp a b || exit");
            let mut shell = self.command("taskset");
            shell.args(["-c", "0", "bash", "-c", &format!("{setup} for seed in $(seq {trials}); do {trial}; done")]);
            let [generator, sum] = ["gen", "sum"].map(|program| format!("{program}.{extension}"));
            // As many trials as take about as long, with all of the judge's start-up included.
            let (runs, mut judge) = (10 * trials, self.command("taskset"));
            judge.args(["-c", "0", crate::JUDGE, "stress", &sum, "--gen", &generator, "--against", &sum, "-j", "1"]);
            run(judge.args(["--sandbox", "required", "--runs", &runs.to_string()]), 0);
            let (baseline, ours) = side_by_side(3, || run(&mut shell, 0) / trials, || run(&mut judge, 0) / runs);
            row(&name, baseline, ours, Some(target), None);
        }
    }
}
