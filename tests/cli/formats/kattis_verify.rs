//! What a Kattis package declares of its validators and its submissions.

use super::*;

const NEW: &str = "problem_format_version: 2025-09\n";

/// Crashes on an input that ends in `0`, and otherwise prints nothing.
fn crashes_on_zero() -> String {
    c("char s[99]; scanf(\"%s\", s); return s[strlen(s) - 1] == '0';")
}

fn grouped(tests: &[&str]) -> Space {
    kattis("type: scoring", tests).with(&[
        ("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"),
        ("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("p/data/secret/g1/testdata.yaml", "on_reject: break\naccept_score: 50\ngrader_flags: min"),
        ("p/data/secret/g2/testdata.yaml", "on_reject: break\naccept_score: 50\ngrader_flags: min"),
    ])
}

#[test]
fn declared_inputs_and_outputs_test_the_validators() {
    needs!("gcc");
    let sound = || {
        kattis(NEW, &["secret/1"]).with(&[
            ("p/input_validators/v.c", &c("return getchar() == (argc > 1 ? *argv[1] : 's') ? 42 : 43;")),
            ("p/data/invalid_input/a.in", "x"),
            ("p/data/invalid_input/b.in", "s"),
            ("p/data/invalid_input/b.yaml", "input_validator_args: [t]"),
            ("p/data/invalid_output/a.in", "s"),
            ("p/data/invalid_output/a.ans", "1"),
            ("p/data/invalid_output/a.out", "2"),
            ("p/data/valid_output/test_group.yaml", "output_validator_args: [float_tolerance, 0.1]"),
            ("p/data/valid_output/a.in", "s"),
            ("p/data/valid_output/a.ans", "1"),
            ("p/data/valid_output/a.out", "1.01"),
        ])
    };
    sound().judge("verify p").exits(0).shows("1 input valid");
    for (file, content, complaint) in [
        ("p/data/invalid_inputs/deep/c.in", "s", "invalid_inputs/deep/c: no validator rejects this input"),
        ("p/data/valid_output/lone.in", "s", "valid_output/lone: no expected output"),
        ("p/data/invalid_output/a.out", "1", "invalid_output/a: the output is accepted"),
        ("p/data/invalid_output/a.in", "x", "invalid_output/a: the input is invalid"),
        ("p/data/valid_output/a.out", "2", "valid_output/a: the output is rejected"),
        ("p/output_validator/v.c", &c("return 42;"), "invalid_output/a: the output is accepted"),
    ] {
        sound().with(&[(file, content)]).judge("verify p").exits(1).shows(complaint);
    }
    let shown =
        sound().with(&[("p/data/sample/1.in", "s"), ("p/data/sample/1.ans", "1"), ("p/data/sample/1.out", "2")]);
    shown.judge("verify p").exits(1).shows("sample/1: the output is rejected");
    let unknown = sound().with(&[("p/input_validators/v.ctd", ""), ("p/data/invalid_input/a.in", "s")]);
    unknown.judge("verify p").exits(0).warns("invalid_input/a is not checked");
}

#[test]
fn expected_grades_are_held_against_each_group() {
    needs!("gcc");
    let verified = |grades: &str| {
        let source = format!("/* @EXPECTED_GRADES@ {grades} */\n{}", echo());
        grouped(&["secret/g1/1", "secret/g2/1!"])
            .with(&[("p/submissions/partially_accepted/a.c", &source)])
            .judge("verify p")
    };
    verified("AC WA").exits(0);
    verified("AC TLE").exits(1).shows("expected TLE, got WA in secret/g2");
    verified("AC").exits(0).warns("has 1 grade for 2 groups");
}

#[test]
fn the_first_failure_is_the_first_by_name_in_its_own_group() {
    needs!("gcc");
    expect(&kattis("", &["secret/2", "secret/10"]).submit("a.c", &crashes_on_zero(), "-p p"), "RE", "");

    let space = grouped(&["secret/g1/1", "secret/g2/0"]);
    for extension in ["in", "ans"] {
        space.link(&format!("p/data/secret/g2/1.{extension}"), format!("../g1/1.{extension}"));
    }
    assert_eq!(column(&space.submit("a.c", &crashes_on_zero(), "-p p")["subtasks"], "verdict"), "WA RE");
}

#[test]
fn what_a_package_declares_in_vain_is_named() {
    let space = kattis(&format!("{NEW}type: scoring\nlimits: {{code: 1}}"), &["secret/a/b/1", "extra/1"]).with(&[
        ("p/data/secret/test_group.yaml", "accept_score: 5"),
        ("p/data/secret/a/b/test_group.yaml", "max_score: 5"),
        ("p/data/secret/a/b/1.yaml", "arg: [x]"),
        ("p/submissions/accepted/a.c", ""),
        ("p/submissions/accepted/README.md", ""),
        ("p/submissions/submissions.yaml", "acepted/*: {}\naccepted: {secrit: {permitted: [AC]}}"),
    ]);
    let ran = space
        .judge("list p")
        .shows("`accept_score` is ignored")
        .shows("groups do not nest")
        .shows("did you mean `args`");
    let ran =
        ran.shows("README.md is not a program").shows("`acepted/*` matches nothing").shows("`secrit` matches no test");
    ran.shows("misplaced input left out: data/extra/1.in").shows("`code` is not enforced");
    let misspelt = kattis("", &["secret/1"]).with(&[("p/data/testdata.yaml", "on_reject: contine")]);
    misspelt.judge("list p").refuses("`on_reject` is break or continue, not `contine`");
}

#[test]
fn old_packages_keep_their_scores_under_grading() {
    needs!("gcc");
    let space = kattis("type: scoring\ngrading: {accept_score: 7, on_reject: grade}", &["secret/1!", "secret/2"]);
    assert_eq!(scores(&space), "7 = 7/14");
}

#[test]
fn partially_accepted_keeps_its_old_meaning_unless_a_rule_gives_it_another() {
    needs!("gcc");
    let space = kattis(&format!("{NEW}type: scoring"), &["secret/1"]).with(&[
        ("p/submissions/partially_accepted/a.c", &echo()),
        ("p/submissions/submissions.yaml", "'*': {authors: A}"),
    ]);
    space.judge("verify p").exits(1).shows("got 100");
    space.with(&[("p/submissions/submissions.yaml", "partially_accepted: {score: 100}")]).judge("verify p").exits(0);
}
