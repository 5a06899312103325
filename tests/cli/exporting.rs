//! `export`, with problemtools' `verifyproblem` as the judge of what it writes.

use std::collections::BTreeMap;

use crate::support::*;

const STATEMENT: &str =
    "# 100% of A_1 & {B}\n\nAdd $A_i$ ≤ 10⁹<sup>2</sup> to `a\\b^~`.\n\n- [x](https://example.com/#1)\n";
const CHECKER: &str = r#"long got, wanted; fscanf(fopen(argv[3], "r"), "%ld", &wanted);
    if (fscanf(fopen(argv[2], "r"), "%ld", &got) != 1 || labs(got - wanted) > 1) return 1;
    if (got != wanted) { fputs("points 0.25 for points 3 of 12", stderr); return 7; }"#;
const INTERACTOR: &str = r#"long a, b, got; fscanf(fopen(argv[1], "r"), "%ld %ld", &a, &b);
    printf("%ld %ld\n", a, b); fflush(stdout); return scanf("%ld", &got) != 1 || got != a + b;"#;

/// A + B with a few solutions. `settings` goes on from its `[expect]`.
fn problem(settings: &str) -> Space {
    let solution = |sum: &str| c(&format!(r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", {sum});"#));
    let space = Space::new().with(&[
        ("p/problem.toml", &format!("reference = 'right.c'\n[expect]\n{settings}")),
        ("p/statement.md", STATEMENT),
        ("p/input.format", "A B\nwhere\n0 <= A, B <= 99"),
        ("p/right.c", &c(ADD)),
        ("p/small.c", &solution("(a + b) % 10")),
        ("p/near.c", &solution("a + b + (a > 50)")),
        ("p/crash.c", &c("abort();")),
        ("p/check.c", &c(CHECKER)),
        ("p/talk.c", &c(INTERACTOR)),
    ]);
    for (name, a) in [("sample/1", 1), ("1/a", 2), ("1/b", 3), ("2/a", 4), ("2/b", 20), ("2/c", 99), ("3/a", 5)] {
        space.write(format!("p/tests/{name}.in"), format!("{a} 1\r\n"));
        space.write(format!("p/tests/{name}.out"), format!("{}\n", a + 1));
    }
    space
}

/// Exports a problem, and has both problemtools and the judge give each solution the score that it had.
#[track_caller]
fn proves(space: &Space, problem: &str) {
    let scores = |problem: &str| -> BTreeMap<String, f64> {
        let all = space.judge(&format!("verify {problem} --json")).exits(0).json();
        let named = |own: &serde_json::Value| {
            let name = own["submission"].as_str().unwrap().rsplit('/').next().unwrap().into();
            (name, own["score"].as_f64().unwrap())
        };
        all["results"].as_array().unwrap().iter().map(named).collect()
    };
    let ours = scores(problem);
    space.judge(&format!("export {problem} --format kattis -o out.zip")).exits(0);
    assert_eq!(scores("out.zip"), ours);

    // The scripts start Python for each test, and a version manager's is many times slower to start.
    let ran = space
        .shell("unzip -q out.zip -d package && PATH=/usr/bin:$PATH verifyproblem package 2>&1")
        .exits(0)
        .shows(" 0 errors");
    let outcome = regex::Regex::new(r"(?m)^ +\w+/(\S+) \(.*\) OK[^:]*: (\w+)(?: \(([\d.]+)\))?").unwrap();
    let theirs = outcome.captures_iter(&ran.stdout).map(|found| {
        let score = found.get(3).map_or(100.0, |score| score.as_str().parse::<f64>().unwrap());
        (found[1].to_owned(), if &found[2] == "AC" { score } else { 0.0 })
    });
    assert_eq!(BTreeMap::from_iter(theirs), ours, "{}", ran.stdout);
}

#[test]
fn problemtools_accepts_queen() {
    needs!("g++", "unzip", "lualatex", "verifyproblem");
    proves(&Space::examples(), "queen");
}

#[test]
fn problemtools_accepts_pipe() {
    needs!("g++", "pypy3", "unzip", "lualatex", "verifyproblem");
    proves(&Space::examples().with(&[("judge.toml", "[languages.python]\nextra_time = 4")]), "pipe");
}

#[test]
fn problemtools_accepts_a_checker_with_partial_credit_and_required_subtasks() {
    needs!("gcc", "unzip", "lualatex", "verifyproblem");
    let settings = "'small.c' = { score = 40 }\n'near.c' = { score = 65 }\n'crash.c' = { score = 0 }
        [checker]\nsource = 'check.c'\n[[subtask]]\npoints = 20\n[[subtask]]\npoints = 60\nscoring = 'sum'
        [[subtask]]\npoints = 20\nrequires = [2]";
    let space = problem(settings);
    proves(&space, "p");

    space.judge("export p -o out.zip").exits(0).warns("for DOMjudge, pass --no-partial-credit");
    space.judge("export p -o whole.zip --no-partial-credit").exits(0);
    space.shell("unzip -p whole.zip problem.yaml").shows("validation: custom\n");
    assert_eq!(column(&space.judge("verify whole.zip --json").exits(0).json()["results"], "score"), "100 60 40 0");
}

#[test]
fn problemtools_accepts_an_interactive_problem() {
    needs!("gcc", "unzip", "lualatex", "verifyproblem");
    let space = problem("'small.c' = { score = 0 }\n'crash.c' = { verdict = 'RE' }\n[interactor]\nsource = 'talk.c'");
    proves(&space, "p");
}

#[test]
fn the_manuals_walk_ends_in_a_package_that_problemtools_accepts() {
    needs!("g++", "python3", "pypy3", "unzip", "lualatex", "verifyproblem");
    let space = Space::new();
    assert!(space.follow(include_str!("../../docs/setting.md")) > 8);
    assert!(space.path("signposts.zip").exists());
    proves(&space, "signposts");
}

#[test]
fn what_a_statement_loses_is_named() {
    needs!("gcc");
    let table = "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 |\n| 4 | $|S|$ |\n\n![x](a.gif) <center>";
    let ran = problem("").with(&[("p/statement.md", table)]).judge("export p -o p.zip").exits(0);
    let ran = ran.warns("the end of the row `| 4 | $|S|$ |` is lost").warns("a.gif is left out").warns("its HTML");
    assert_eq!(ran.stderr.lines().count(), 3, "{}", ran.stderr);
}

#[test]
fn what_cannot_be_exported_is_named_and_leaves_no_zip() {
    needs!("gcc");
    let refuses = |space: Space, error: &str| {
        space.write("old/p.zip", "an earlier export");
        let before = space.snapshot("old");
        space.judge("export p --format kattis -o old/p.zip").refuses(error);
        assert_eq!(space.snapshot("old"), before);
    };
    let without = |file: &str| {
        let space = problem("");
        std::fs::remove_file(space.path(file)).unwrap();
        space
    };
    for (settings, error) in [
        ("[grader.c]\nfiles = ['talk.c']", "a function grader"),
        ("[interactor]\nsource = 'talk.c'\nprotocol = 'cms'", "a manager"),
        ("[checker]\nsource = 'check.c'\nscale = 'open'", "an open `scale`"),
        ("'small.c' = { score = 100 }", "small.c: expected a score of 100"),
    ] {
        refuses(problem(settings), error);
    }
    refuses(problem("").with(&[("p/problem.toml", "input_file = 'a.in'")]), "`input_file`");
    refuses(problem("").with(&[("p/problem.toml", "")]), "needs a right solution");
    refuses(problem("").with(&[("p/statement.md", "![](../../secret.png)")]), "outside the problem");
    refuses(without("p/statement.md"), "needs a statement");
    refuses(without("p/input.format"), "needs a validator");
    problem("").judge("export p -o p/right.c").refuses("ends in .zip");
}
