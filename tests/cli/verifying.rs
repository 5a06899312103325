//! What `verify` finds beyond valid inputs and declared scores.

use serde_json::json;

use crate::support::*;

const SETTINGS: &str = "reference = 'right.c'\ntime_limit = 5
[[generator]]\nsource = 'gen.c'\n[generator.tests]\n'a/{1..2}' = '{}'\n'b/9' = '9'\n";
const GENERATOR: &str = r#"printf("%s 1\n", argv[1]);"#;

fn problem() -> Space {
    let space = Space::new().with(&[("problem.toml", SETTINGS), ("right.c", &c(ADD)), ("gen.c", &c(GENERATOR))]);
    space.judge("regen").exits(0);
    space
}

/// None of them changes the exit code.
#[track_caller]
fn warnings(space: &Space) -> Vec<String> {
    let ran = space.judge("verify --json").exits(0);
    let all: Vec<String> = serde_json::from_value(ran.json()["problems"][0]["warnings"].clone()).unwrap();
    assert!(all.iter().all(|warning| ran.stderr.contains(warning)), "{}", ran.stderr);
    all
}

#[track_caller]
fn warns_only(space: &Space, start: &str, end: &str) {
    let all = warnings(space);
    assert!(matches!(&all[..], [only] if only.starts_with(start) && only.ends_with(end)), "{all:?}");
}

#[test]
fn a_changed_generator_is_told_from_one_that_is_not_repeatable() {
    needs!("gcc");
    let space = problem();
    assert_eq!(warnings(&space), [""; 0]);
    space.write("gen.c", c(r#"printf("%s %d\n", argv[1], 1 + (*argv[1] == '9'));"#));
    warns_only(&space, "stale tests", ": b/9");
    space.write("gen.c", c(r#"printf("%s %ld\n", argv[1], time(0));"#));
    warns_only(&space, "a generator is not repeatable", ": a/1, a/2, b/9");
    space.write("gen.c", "broken");
    assert!(warnings(&space)[0].starts_with("cannot check the generators"));
}

#[test]
fn a_deleted_line_leaves_tests_behind() {
    needs!("gcc");
    let space = problem().with(&[("tests/a/7.in", "7 7\n"), ("tests/a/7.out", "14\n")]);
    assert_eq!(warnings(&space), [""; 0]);
    space.write("problem.toml", SETTINGS.replace("'b/9' = '9'", "'c' = '8'"));
    space.judge("regen").exits(0);
    warns_only(&space, "tests that seem left behind", ": b/9");
    warns_only(&space.own_cache(), "tests that seem left behind", ": a/7");
}

#[test]
fn twins_and_undeclared_solutions_are_named() {
    needs!("gcc");
    let space = problem().with(&[("tests/sample/1.in", "9 1\n"), ("tests/sample/1.out", "10\n")]);
    assert_eq!(warnings(&space), [""; 0]);
    let space = space.with(&[("tests/mine.in", "2 1\n"), ("tests/mine.out", "3\n")]);
    warns_only(&space, "tests with the same input", ": a/2, mine");
    let space = space.with(&[("tests/mine.in", "1 2\n"), ("idea.c", ""), ("part.c", ""), ("notes.txt", "")]);
    space.write("right.c", c_with("#include \"part.c\"", ADD));
    warns_only(&space, "solutions with no declared result", ": idea.c");
}

#[test]
fn a_checker_is_tried_on_the_answer_and_on_spoilt_ones() {
    needs!("gcc");
    let space = problem().with(&[("problem.toml", &format!("{SETTINGS}[checker]\nsource = 'check.c'"))]);
    let checker = |verdict: &str| {
        let read = r#"long got, wanted; char more; FILE *out = fopen(argv[2], "r");
            int count = fscanf(out, "%ld %c", &got, &more); fscanf(fopen(argv[3], "r"), "%ld", &wanted);"#;
        space.write("check.c", c(&format!("{read} return {verdict};")));
    };
    checker("count != 1 || got != wanted");
    assert_eq!(warnings(&space), [""; 0]);
    checker("count < 1 || got != wanted");
    warns_only(&space, "the checker accepts the answer with a line of nonsense after it", "a/1, a/2, b/9");
    checker("count == 1 && got > 99 ? 3 : count != 1");
    warns_only(&space, "the checker fails on the answer with 987654321987", "of its own)");
    checker(r#"fputs("points 0.5", stderr), 7"#);
    space.judge("verify").warns("the checker gives partial credit to an empty output");
    checker("0");
    assert!(warnings(&space)[0].starts_with("the checker accepts an empty output"));
    space.write("tests/b/9.out", "10 10\n");
    assert!(warnings(&space).contains(&"the checker accepts the answer of test a/1, for b/9".into()));
    space.write("tests/b/9.out", "ten\n");
    checker("count != 1");
    assert!(warnings(&space).contains(&"the checker rejects the jury's answer, for b/9".into()));
}

#[test]
fn bounds_that_no_test_reaches_are_named() {
    needs!("gcc");
    let subtasks = "[[subtask]]\nname = 'a'\npoints = 1\n[[subtask]]\nname = 'b'\npoints = 1";
    let space = problem().with(&[("problem.toml", &format!("{SETTINGS}{subtasks}"))]);
    for (rules, missed) in [
        ("1 <= B <= A <= 9\nsubtask a: A < 3", None),
        ("1 <= A, B and B < A + 1", None),
        ("0 <= A <= 12", Some("`0 <= A <= 12` (input.format:3): A is at least 1, A is at most 9")),
        ("A * B < 12", Some(": the value is at most 9")),
        ("B <= A + 1", Some(": B is never as large as it may be")),
        (
            "subtask a: A <= 5",
            Some("of subtask a reaches a bound of `subtask a: A <= 5` (input.format:3): A is at most 2"),
        ),
    ] {
        space.write("input.format", format!("A B\nwhere\n{rules}"));
        match missed {
            Some(end) => warns_only(&space, "no test", end),
            None => assert_eq!(warnings(&space), [""; 0], "{rules}"),
        }
    }
    space.write("input.format", "A[2]\nwhere\nsum(A) <= 20");
    warns_only(&space, "no test", ": the sum is at most 10");
}

#[test]
fn declared_inputs_and_outputs_are_held_to_their_claims() {
    needs!("gcc");
    let space = problem().with(&[("input.format", "A B\nwhere\n1 <= A, B <= 9")]);
    let verify = |claims: &str| {
        space.write("problem.toml", format!("{SETTINGS}{claims}"));
        space.judge("verify")
    };
    verify("[invalid]\nzero = '0 1'\n[outputs.'b/9']\naccepted = ['10 ']\nrejected = ['', '11']").exits(0);
    verify("[invalid]\nfine = '1 1'").exits(1).shows("invalid.fine: no validator rejects this input");
    verify("[outputs.'b/9']\nrejected = ['3', '10']")
        .exits(1)
        .shows("output 2 under `rejected` for b/9: the output is accepted");
    verify("[outputs.'b/9']\naccepted = ['3']")
        .exits(1)
        .shows("output 1 under `accepted` for b/9: the output is rejected");
    verify("[outputs.'b/8']\naccepted = ['3']").refuses("there is no test `b/8`");
}

#[test]
fn a_package_that_cleans_no_text_has_its_declared_outputs_judged_as_they_are() {
    needs!("gcc");
    let space = Space::new().with(&[
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: { time_limit: 1 }"),
        ("output_validator/check.c", &c(r"getchar(); return getchar() == '\n' ? 42 : 43;")),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "3\n"),
        ("data/invalid_output/cr.in", "1\n"),
        ("data/invalid_output/cr.ans", "3\n"),
        ("data/invalid_output/cr.out", "3\r\n"),
    ]);
    space.judge("verify .").exits(0);
    space.write("data/invalid_output/cr.out", "3\n");
    space.judge("verify .").exits(1).shows("the output is accepted");
}

#[test]
fn a_result_may_be_declared_by_subtask_or_loosely() {
    needs!("gcc");
    let space = problem().with(&[("two.c", &c("puts(\"10\");"))]);
    let verify = |declared: &str| {
        let subtasks = "[[subtask]]\nname = 'a'\npoints = 70\n[[subtask]]\nname = 'b'\npoints = 30";
        space.write("problem.toml", format!("{SETTINGS}{subtasks}\n[expect]\n'two.c' = {{ {declared} }}"));
        space.judge("verify")
    };
    verify("score = [20, 30], verdict = ['TLE', 'WA'], subtasks = { a = ['WA', 'RE'], b = 'AC' }").exits(0);
    verify("score = [31, 99]").exits(1).shows("expected a score from 31 to 99, got 30");
    verify("subtasks = { b = ['WA', 'TLE'] }").exits(1).shows("expected WA or TLE, got AC in b");
    verify("subtasks = { c = 'AC' }").refuses("there is no subtask `c`");
    verify("score = [9, 1]").refuses("the least and the most");
    verify("verdict = 'wa'").refuses("`WA`");
    verify("").exits(0).warns("no declared result: two.c");
}

#[test]
fn each_wrong_solution_is_shown_with_the_tests_that_catch_it() {
    needs!("gcc");
    let expect = "[expect]\n'never.c' = { score = 0 }\n'nearly.c' = { score = 0 }";
    let nearly = c(r#"int a; scanf("%d", &a); printf("%d\n", (a + 1) % 10);"#);
    let space =
        problem().with(&[("problem.toml", &format!("{SETTINGS}{expect}")), ("never.c", &c("")), ("nearly.c", &nearly)]);
    space.judge("verify").exits(0).shows("never.c a/1, a/2, b/9\nnearly.c one test only: b/9");
    let ran = space.judge("verify --json");
    assert_eq!(ran.json()["problems"][0]["caught"][1]["by_one_test"], json!([["all", "b/9"]]));
    space.write("stored.json", ran.stdout);
    space.judge("report stored.json").shows("one test only: b/9").shows("Suggested time limit: 1 s");
}

#[test]
fn a_solution_that_may_go_either_way_says_nothing_of_the_time_limit() {
    needs!("gcc");
    let settings = "time_limit = 9\nreference = 'right.c'\n[expect]\n'slow.c' = { verdict = ['AC', 'TLE'] }";
    let space =
        Space::sum().with(&[("problem.toml", settings), ("right.c", &c(ADD)), ("slow.c", &c(&(burn(1.0) + ADD)))]);
    space.judge("verify").exits(0).shows("right.c on test 1\nSuggested time limit: 1 s");
}

#[test]
fn a_time_limit_is_suggested_between_right_and_too_slow() {
    needs!("gcc");
    let verify = |limit: f64, right: f64, slow: f64| {
        let settings =
            format!("time_limit = {limit}\nreference = 'right.c'\n[expect]\n'slow.c' = {{ verdict = 'TLE' }}");
        let [right, slow] = [right, slow].map(|seconds| c(&(burn(seconds) + ADD)));
        Space::sum().with(&[("problem.toml", &settings), ("right.c", &right), ("slow.c", &slow)]).judge("verify")
    };
    verify(0.2, 0.6, 20.0).exits(1).shows("too-slow run: at least").shows("time limit: 2 s, in place of 200 ms");
    verify(9.0, 0.0, 2.0).exits(1).shows("time limit: 1 s, in place of 9 s");
    verify(1.0, 0.7, 1.4).exits(0).shows("No time limit leaves room").warns("no room");
}
