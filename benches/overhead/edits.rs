//! From a saved edit to its verdict on three tests, against only compiling it.

use std::fs;
use std::time::Duration;

use crate::{Bench, row, run, side_by_side};

const CPP: &str = "int main() { std::vector<int> v(2); std::cin >> v[0] >> v[1]; std::sort(v.begin(), v.end()); \
                   std::cout << v[0] + v[1] << '\\n'; }\n";
const ALL_HEADERS: &str = "#include <bits/stdc++.h>\n";
const PRAGMA: &str = "#pragma GCC optimize(\"O3,unroll-loops\")\n#define _CRT_SECURE_NO_WARNINGS\n";
const SINGLE_HEADERS: &str = "#include <iostream>\n#include <vector>\n#include <algorithm>\n#include <string>\n#include <queue>\n#include <map>\n";
const JAVA: &str = "import java.io.*;\nimport java.util.*;\npublic class Main { public static void main(String[] a) throws IOException {\n\
                    StringTokenizer words = new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine());\n\
                    System.out.println(Integer.parseInt(words.nextToken()) + Integer.parseInt(words.nextToken())); } }\n";
const KOTLIN: &str = "fun main() { println(readLine()!!.split(\" \").map { it.toInt() }.sum()) }\n";
const RUST: &str = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                    println!(\"{}\", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>()); }\n";
const GO: &str = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";
const PYTHON: &str = "print(sum(map(int, input().split())))\n";
const PLAIN_CPP: &str = "g++ -O2 -std=gnu++20 Main.cpp -o plain";

struct Edit<'a> {
    file: &'a str,
    source: String,
    /// A shell command.
    baseline: &'a str,
    /// Of the baseline and of the judge.
    exit_code: i32,
}

impl Bench {
    pub fn edits(&self) {
        let edit = |file, parts: &[&str], baseline| Edit { file, source: parts.concat(), baseline, exit_code: 0 };
        let cpp = |parts: &[&str]| edit("Main.cpp", parts, PLAIN_CPP);
        let misspelt = Edit { exit_code: 1, ..cpp(&[ALL_HEADERS, &CPP.replace("v.end()", "w.end()")]) };
        let three_runs = "for test in sums-3/test/*.in; do python3 Main.py < $test; done";
        let rows = [
            ("C++ with `<bits/stdc++.h>`", cpp(&[ALL_HEADERS, CPP]), Some(0.25)),
            ("C++ with a pragma and a macro before that", cpp(&[PRAGMA, ALL_HEADERS, CPP]), Some(0.35)),
            ("C++ with six single headers", cpp(&[SINGLE_HEADERS, CPP]), Some(0.5)),
            ("C++ with a compile error", misspelt, Some(0.3)),
            ("Java", edit("Main.java", &[JAVA], "javac Main.java"), Some(0.9)),
            ("Kotlin", edit("Main.kt", &[KOTLIN], "kotlinc Main.kt -include-runtime -d plain.jar"), None),
            ("Rust", edit("Main.rs", &[RUST], "rustc -O --edition 2021 Main.rs -o plain"), None),
            ("Go", edit("Main.go", &[GO], "go build -o plain Main.go"), None),
            ("Python", edit("Main.py", &[PYTHON], three_runs), None),
        ];
        for (kind, edit, target) in rows {
            let name = format!("Edit to verdict, {kind}");
            if !name.contains(&self.filter) {
                continue;
            }
            self.sums(3);
            self.save(&edit);
            if self.command("sh").args(["-c", edit.baseline]).status().unwrap().code() != Some(edit.exit_code) {
                println!("| {name} | | | | | Its toolchain is missing |");
                continue;
            }
            for _ in 0..2 {
                self.judge_edit(&edit);
                self.wait_for_background();
            }
            let (baseline, ours) = side_by_side(9, || self.compile_edit(&edit), || self.judge_edit(&edit));
            row(&name, baseline, ours, target, None);
        }
    }

    /// From an empty cache, with no pause between the runs.
    pub fn first_runs(&self) {
        let name = "The slowest of the first three C++ edits";
        if name.contains(&self.filter) {
            let edit =
                Edit { file: "Main.cpp", source: [ALL_HEADERS, CPP].concat(), baseline: PLAIN_CPP, exit_code: 0 };
            let slowest = || {
                let times = [(); 3].map(|()| self.judge_edit(&edit));
                self.clear_cache();
                times.into_iter().max().unwrap()
            };
            let (baseline, ours) = side_by_side(3, || self.compile_edit(&edit), slowest);
            row(name, baseline, ours, Some(1.5), None);
        }
    }

    fn compile_edit(&self, edit: &Edit<'_>) -> Duration {
        self.save(edit);
        run(self.command("sh").args(["-c", edit.baseline]), edit.exit_code)
    }

    fn judge_edit(&self, edit: &Edit<'_>) -> Duration {
        self.save(edit);
        run(&mut self.judge(edit.file, &self.sums(3)), edit.exit_code)
    }

    /// Each time with another comment, so that no cache has it.
    fn save(&self, Edit { file, source, .. }: &Edit<'_>) {
        let comment = if file.ends_with(".py") { "#" } else { "//" };
        fs::write(self.path(file), format!("{source}{comment} {:?}\n", std::time::Instant::now())).unwrap();
    }
}
