//! `verify` on a backup, and on failures that are unsure.

use serde_json::json;

use crate::support::*;

/// Adds a problem whose answer is 3, with submissions that each print a text and had a verdict on the site.
fn add_problem(space: &Space, name: &str, settings: &str, submissions: &[(&str, &str)]) {
    space.write(format!("problems/{name}/problem.toml"), format!("basis = 'samples'\n{settings}"));
    space.write(format!("problems/{name}/tests/sample/1.in"), "1 2\n");
    space.write(format!("problems/{name}/tests/sample/1.out"), "3\n");
    let mut records = String::new();
    for (index, (output, verdict)) in submissions.iter().enumerate() {
        space.write(format!("solutions/{name}/{index}.txt"), output);
        records += &format!("[[submission]]\nfile = '{index}.txt'\nlanguage = 'text'\nverdict = '{verdict}'\n");
    }
    space.write(format!("problems/{name}/submissions.toml"), records);
}

#[test]
fn one_table_sets_our_verdicts_against_the_sites() {
    let space = Space::new().with(&[("judge.toml", "")]);
    add_problem(&space, "firm", "", &[("3", "AC"), ("4", "WA"), ("3", "WA"), ("4", "TLE")]);
    add_problem(&space, "open", "lacks = ['checker']", &[("4", "AC"), ("4", "WA")]);
    add_problem(&space, "testless", "", &[("4", "WA")]);
    std::fs::remove_dir_all(space.path("problems/testless/tests")).unwrap();
    let table = "AC 2 1 0 0 1 0\nWA 4 1 1 0 1 1\nTLE 1 0 0 1 0 0
Rejected: 2 of 5 (40.0%) fail firmly, 3 of 5 (60.0%) firmly or UNSURE
Accepted, and no witness: 0 of 2 (0.0%) fail firmly, 1 of 2 (50.0%) get UNSURE\n";
    let ran = space.judge("verify").exits(2).shows(table);
    assert_eq!(ran.stdout.matches("On the site").count(), 1);
    assert!(!ran.stdout.contains("Caught by"));
    space.judge("verify firm --all").exits(1).shows("Caught by");

    let stored = space.judge("verify --json");
    let rejected =
        json!({ "total": 5, "passed": 1, "same_failure": 1, "other_failure": 1, "unsure": 1, "no_verdict": 1 });
    assert_eq!(stored.json()["agreement"]["rejected"], rejected);
    space.write("verify.json", stored.stdout);
    space.judge("report verify.json").shows(table);
}

#[test]
fn an_unsure_failure_bears_out_a_recorded_rejection_and_nothing_else() {
    let space = Space::new().with(&[("judge.toml", "")]);
    for (verdict, code) in [("WA", 0), ("RE", 1), ("AC", 1)] {
        add_problem(&space, "p", "lacks = ['checker']", &[("4", verdict)]);
        assert!(!space.judge("verify").exits(code).shows("unsure solutions/p/0.txt").stdout.contains("FAIL"));
    }
    for declared in ["verdict = 'WA'", "verdict = 'UNSURE'", "score = 0"] {
        add_problem(&space, "p", &format!("lacks = ['checker']\n[expect]\n'0.txt' = {{ {declared} }}"), &[("4", "WA")]);
        space.judge("verify").exits(1).shows("unsure solutions/p/0.txt");
    }
}

#[test]
fn a_witness_and_its_copies_are_counted_apart() {
    needs!("gcc");
    let space = Space::new().with(&[
        ("judge.toml", ""),
        ("problems/p/input.format", "A B\nwhere\n1 <= A, B <= 100\n"),
        ("solutions/p/a.c", &c(ADD)),
        ("solutions/p/copy.c", &format!("// Again.\n{}", c(ADD))),
    ]);
    add_problem(&space, "p", "", &[("3", "WA")]);
    let record = |file: &str| {
        let accepted = format!("[[submission]]\nfile = '{file}'\nlanguage = 'c'\nverdict = 'AC'\n");
        space.write("problems/p/submissions.toml", accepted + &space.read("problems/p/submissions.toml"));
    };
    ["copy.c", "a.c"].into_iter().for_each(record);
    space.judge("generate p").exits(0);
    space.write(
        "solutions/p/later.c",
        c(r#"int x, sum = 0; while (scanf("%d", &x) == 1) sum += x; printf("%d", sum);"#),
    );
    record("later.c");
    let ran = space.judge("verify").exits(0).shows("5 of 5 solutions as declared");
    let ran = ran.shows("AC 1 1 0 0 0 0\nAC, a witness 2 2 0 0 0 0\nWA 1 0 1 0 0 0\n").shows("no witness: 0 of 1 ");
    assert!(!ran.stdout.contains("Suggested time limit"), "{}", ran.stdout);

    // The first report is now a witness's own, which claims only the samples.
    let records = space.read("problems/p/submissions.toml");
    space.write("problems/p/submissions.toml", records.replace("later.c", "a.c"));
    assert!(!space.judge("verify").exits(0).stdout.contains("on the samples only"));
}
