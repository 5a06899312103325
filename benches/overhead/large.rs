//! Outputs and inputs of 50 MB.

use std::fs::{self, File};
use std::io::Write;

use crate::{Bench, JUDGE, row, run, side_by_side};

/// Prints 50 MB of one number, with the separator that its input names.
pub const FLOOD_C: &str = "#include <stdio.h>\n#include <string.h>\nstatic char block[1000000];\nint main(void) { int separator = getchar();\n\
                       for (int i = 0; i < 1000000; i += 10) { memcpy(block + i, \"1234.5678\", 9); block[i + 9] = separator; }\n\
                       for (int i = 0; i < 50; i++) fwrite(block, 1, sizeof block, stdout); }\n";

/// Prints a count and that many numbers, 50 MB in all; or with an argument, scans them.
pub const NUMBERS_C: &str = "#include <stdio.h>\nint main(int argc, char **argv) { unsigned n = 5000000, x = 1;\n\
                         if (argc > 1) { while (scanf(\"%u\", &x) == 1) {} return 0; }\n\
                         printf(\"%u\\n\", n); while (n--) printf(n ? \"%u \" : \"%u\\n\", (x = x * 1664525 + 1013904223) % 1000000000); }\n";

impl Bench {
    pub fn large_outputs(&self) {
        let kinds = [
            ("equal", '\n', "", "1234.5678"),
            ("differing at the end", '\n', "", "1234.5679"),
            ("one line, tokens", ' ', "compare = 'tokens'", "1234.5678"),
            ("one line, tolerance", ' ', "tolerance = 1e-6", "1234.5679"),
        ];
        for (kind, separator, settings, last) in kinds {
            let name = format!("50 MB of output, {kind}");
            if !name.contains(&self.filter) {
                continue;
            }
            let problem = self.path("large");
            fs::create_dir_all(&problem).unwrap();
            fs::write(problem.join("problem.toml"), settings).unwrap();
            fs::write(problem.join("1.in"), separator.to_string()).unwrap();
            let mut answer = File::create(problem.join("1.out")).unwrap();
            write!(answer, "{}{last}{separator}", format!("1234.5678{separator}").repeat(4_999_999)).unwrap();
            answer.sync_all().unwrap();

            let mut judge = self.judge("flood.c", &problem);
            let differs = last.ends_with('9');
            let cmp =
                || run(self.command("sh").args(["-c", "./flood < large/1.in | cmp -s - large/1.out"]), differs.into());
            let (baseline, ours) = side_by_side(15, cmp, || run(&mut judge, (differs && settings.is_empty()).into()));
            row(&name, baseline, ours, Some(0.8), self.resident(&judge));
        }
    }

    /// No command only generates, so the second row holds the validation and a run of A + B too.
    pub fn large_inputs(&self) {
        let (print, scan) = ("./numbers > described/1.in", "./numbers scan < described/1.in");
        let rows = [
            ("validated", scan, "verify described"),
            ("generated and validated", print, "stress sum.c -p described --runs 1"),
        ];
        for (kind, baseline, arguments) in rows {
            let name = format!("50 MB of input, {kind}");
            if !name.contains(&self.filter) {
                continue;
            }
            fs::create_dir_all(self.path("described")).unwrap();
            fs::write(self.path("described/input.format"), "N\nA[N]\nwhere\n1 <= N <= 5000000\n0 <= A <= 10^9\n")
                .unwrap();
            let shell = |script: &str| run(self.command("sh").args(["-c", script]), 0);
            shell(print);
            let mut judge = self.command(JUDGE);
            judge.args(arguments.split(' '));
            let (baseline, ours) = side_by_side(7, || shell(baseline), || run(&mut judge, 0));
            row(&name, baseline, ours, Some(3.0), self.resident(&judge));
        }
    }
}
