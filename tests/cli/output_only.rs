//! Tasks for which outputs are handed in, and no program.

use crate::support::*;

fn problem() -> Space {
    Space::new().with(&[
        ("p/problem.toml", "output_only = true"),
        ("p/tests/sample/1.in", "0 0\n"),
        ("p/tests/sample/1.out", "0\n"),
        ("p/tests/1.in", "1 1\n"),
        ("p/tests/1.out", "2\n"),
        ("p/tests/2.in", "2 2\n"),
        ("p/tests/2.out", "4\n"),
    ])
}

#[test]
fn a_folder_or_a_zip_is_judged_and_a_missing_output_scores_nothing() {
    let space = problem().with(&[("mine/01.txt", "2\r\n"), ("mine/1.in", ""), ("mine/plan.txt", "")]);
    let ran = space.judge("run mine -p p --json").exits(1).warns("named after no test: mine/plan.txt");
    expect(&ran.json(), "WA", "no output was handed in, such as 2.out");
    assert_eq!(ran.json()["score"], 50);
    space.zip("all.zip", &[("x/1.out", &b"\xff\xfe2\0\r\0\n\0"[..]), ("x/2.ans", b"4")]);
    space.judge("run all.zip -p p").exits(0).shows("100/100");
    space.write("2.out", "5");
    let ran = space.judge("run 2.out mine/01.txt -p p").exits(1).shows("expected \"4\", got \"5\"").shows("50/100");
    assert!(!ran.stdout.contains("--explain"), "{}", ran.stdout);
}

#[test]
fn what_is_doubtful_is_refused() {
    let space = problem().with(&[("a.c", &c(ADD)), ("two/1.out", "2"), ("two/1.txt", "3"), ("bad.zip", "no zip")]);
    space.judge("run a.c -p p").refuses("this task is output-only");
    space.judge("run two -p p").refuses("both two/1.out and two/1.txt are for test 1");
    space.judge("run bad.zip -p p").refuses("bad.zip");
    space.link("cheat/1.out", space.path("p/tests/1.out"));
    space.judge("run cheat -p p").refuses("a link that leads out");
    let space = space.with(&[("q/problem.toml", "output_only = true"), ("q/tests/a/1.in", ""), ("q/tests/b/1.in", "")]);
    space.judge("run two/1.out -p q").refuses("may be for test a/1 or b/1");
}

#[test]
fn a_setter_has_programs_and_a_class_has_outputs() {
    needs!("gcc");
    let checker = c(r#"return fgetc(fopen(argv[2], "r")) != fgetc(fopen(argv[3], "r"));"#);
    let settings =
        "output_only = true\nreference = 'right.c'\nchecker.source = 'check.c'\n[expect]\nhalf = { score = 50 }";
    let space = problem().with(&[("p/problem.toml", settings), ("p/right.c", &c(ADD)), ("p/half/2.out", "4")]);
    space.write("p/check.c", checker);
    space.judge("regen p --check").exits(0);
    space.judge("verify p").exits(0).shows("2 of 2 solutions as declared");

    let space = space.with(&[("class/ann/1.out", "2"), ("class/ann/2.out", "4"), ("class/cy/main.c", &c(ADD))]);
    space.zip("class/bob.zip", &[("2.out", "4")]);
    space.link("class/dee/1.out", space.path("p/tests/1.out"));
    let results = &space.judge("grade class -p p --json").json()["results"];
    assert_eq!([column(results, "verdict"), column(results, "score")], ["AC WA CE CE", "100 50 0 0"]);
    space.zip("class.zip", &[("ann/1.out", "2"), ("ann/2.out", "4"), ("bob/2.out", "4")]);
    assert_eq!(column(&space.judge("grade class.zip -p p --json").json()["results"], "score"), "100 50");
}

#[test]
fn a_sample_that_scores_needs_its_output() {
    let settings = "output_only = true\nsubtask = [{ points = 90, tests = ['*'], scoring = 'sum' }]";
    let space = problem().with(&[("p/problem.toml", settings), ("mine/2.out", "4")]);
    space.zip("mine/more.zip", &[("1.out", "2")]);
    space.judge("run mine -p p").exits(1).shows("30/90").warns("named after no test: mine/more.zip");
    space.write("p/problem.toml", settings.replace("sum", "min"));
    assert_eq!(column(&space.judge("run mine -p p --json").json()["tests"], "verdict"), "WA AC AC");
}

#[test]
fn a_class_may_hand_in_twice_or_for_other_problems() {
    needs!("gcc");
    let space = problem().with(&[("judge.toml", ""), ("problems/sum/1.in", "1 2"), ("problems/sum/1.out", "3")]);
    std::fs::rename(space.path("p"), space.path("problems/cut")).unwrap();
    let space =
        space.with(&[("class/ann/cut/2.out", "4"), ("class/ann/sum/2.txt", ""), ("class/ann/sum/a.c", &c(ADD))]);
    space.judge("grade class --json").shows("it has outputs for cut; if that is output-only, pass -p cut");
    space.zip("class/bob/old.zip", &[("1.out", "3")]);
    space.zip("class/bob/new.zip", &[("1.out", "2"), ("2.out", "4")]);
    let ran = space.judge("grade class -p cut --json").shows("only one counts");
    assert_eq!(column(&ran.json()["results"], "score"), "50 100");
    space.judge("grade class/ann/cut -p cut --json").shows("need a folder or a zip");
}

#[test]
fn packages_name_their_outputs_in_their_own_ways() {
    let space = Space::new().with(&[
        ("cms/task.yaml", "output_only: True\nn_input: 2"),
        ("cms/input/input0.txt", ""),
        ("cms/input/input1.txt", ""),
        ("cms/output/output0.txt", "a\n"),
        ("cms/output/output1.txt", "b\n"),
        ("kattis/problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer"),
        ("kattis/data/sample/1.in", ""),
        ("kattis/data/sample/1.ans", "a\n"),
        ("kattis/data/secret/1.in", ""),
        ("kattis/data/secret/1.ans", "b\n"),
        ("mine/output_001.txt", "b\n"),
    ]);
    assert_eq!(space.judge("run mine -p cms").exits(1).shows("50/100").stderr, "");
    space.judge("run mine -p kattis").exits(0);
}
