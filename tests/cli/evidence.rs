//! What generated tests rest on, when a failure on one is `UNSURE`, and how a run makes them.

use serde_json::Value;

use crate::support::*;

/// The problem is to print the greatest of some numbers.
const FORMAT: &str = "N\nA[N]\nwhere\n1 <= N <= 2\n-2 <= A <= 2\n";
const STAMP: &str = "inferred 0\n";
const UNREAD: &str = "# not understood: No number is below zero.\n";

/// A program that reads the numbers into `a`, and prints `m` after these statements.
fn program(statements: &str) -> String {
    c(&format!(
        r#"int n, a[9], m; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i);
        {statements} printf("%d\n", m);"#
    ))
}

const FIRST: &str = "m = a[0]; if (a[n - 1] > m) m = a[n - 1];";
const SECOND: &str = "m = -99; while (n--) m = a[n] > m ? a[n] : m;";
const THIRD: &str = "m = a[a[0] < a[n - 1] ? n - 1 : 0];";
/// Wrong if all numbers are negative.
const FROM_ZERO: &str = "m = 0; for (int i = 0; i < n; i++) if (a[i] > m) m = a[i];";

fn problem(format: &str) -> Space {
    Space::new().with(&[
        ("judge.toml", ""),
        ("problems/99001/problem.toml", "basis = 'samples'\n"),
        ("problems/99001/input.format", format),
        ("problems/99001/tests/sample/1.in", "2\n1 2\n"),
        ("problems/99001/tests/sample/1.out", "2\n"),
        ("first.c", &program(FIRST)),
        ("second.c", &program(SECOND)),
        ("third.c", &program(THIRD)),
        ("zero.c", &program(FROM_ZERO)),
    ])
}

const SHELF: &str = "shelf/testcase/boj/99001";
const GENERATOR: &str = r#"int seed = atoi(argv[1]); printf("3\n%d %d %d\n", seed % 5, -1, seed % 3);"#;
const VALIDATOR: &str = "#include <cstdio>\nint main() { int n, a; scanf(\"%d\", &n); while (n--) if (scanf(\"%d\", &a) != 1 || a < -1) return 3; }\n";

/// With a collection whose validator forbids -2, which the inferred format allows.
fn covered() -> Space {
    problem(&format!("{STAMP}{FORMAT}{UNREAD}")).with(&[
        ("judge.toml", "collections = ['shelf']"),
        (
            &format!("{SHELF}/metadata.yaml"),
            "title: Greatest\ntimeLimitMs: 1000\nmemoryLimitMb: 256\nisSpecialJudge: false\n",
        ),
        (&format!("{SHELF}/correct_a.c"), &program(SECOND)),
        (&format!("{SHELF}/generator_a.c"), &c(GENERATOR)),
        (&format!("{SHELF}/validator.cpp"), VALIDATOR),
    ])
}

fn run(space: &Space, file: &str) -> Value {
    space.judge(&format!("run {file} -p 99001 --json")).json()
}

/// The kinds of doubt about the test that decides a report.
fn doubts(report: &Value) -> String {
    let deciding = report["tests"].as_array().unwrap().iter().find(|test| test["name"] == report["deciding_test"]);
    assert_eq!(report["verdict"], "UNSURE", "{report:#}");
    column(&deciding.unwrap()["unsure"]["doubts"], "kind")
}

#[test]
fn a_run_makes_tests_from_a_collections_generators_and_ours() {
    needs!("gcc", "g++");
    let space = covered().with(&[("sample.c", &program("m = 0;")), ("two.c", &program(FIRST))]);
    let before = space.snapshot("problems");
    space.judge("run sample.c -p 99001").exits(1).shows("Wrong answer on test sample/1");
    space.judge("run zero.c -p 99001 --samples").exits(0);
    assert!(space.snapshot("problems") == before);

    // Only the format makes an input with no positive number, and only the generator one with three numbers.
    let ran = space.judge("run zero.c -p 99001").exits(1).warns("tests generated").shows("Input\n 1\n -1\n");
    ran.shows("The input is checked by a validator. Answer from shelf/correct_a.c").shows("WA Wrong answer");
    expect(&space.submit("a.c", &program(&format!("{SECOND} m += a[1] == -1 && a[0] == 4;")), "-p 99001"), "WA", "");
    assert!(
        space
            .snapshot("problems/99001/tests/generated")
            .iter()
            .all(|(_, text)| !text.windows(2).any(|own| own == b"-2"))
    );

    // The tests are kept, and no longer need the collection.
    let made = space.snapshot("problems");
    assert!(!space.judge("run zero.c -p 99001").stderr.contains("generated"));
    std::fs::remove_dir_all(space.path("shelf")).unwrap();
    std::fs::remove_dir_all(space.path("problems/99001/tests/generated")).unwrap();
    space.judge("regen 99001").exits(0);
    assert!(space.snapshot("problems") == made);
}

#[test]
fn a_majority_outvotes_a_wrong_solution_and_new_evidence_makes_new_tests() {
    needs!("gcc", "g++");
    let space = covered().with(&[(&format!("{SHELF}/correct_a.c"), &program(FROM_ZERO))]);
    let other = "m = -9; for (int i = n; i--;) if (a[i] >= m) m = a[i];";
    space.judge("run zero.c -p 99001").exits(0).shows("This program wrote the answers").shows("on the samples only");

    space.write(format!("{SHELF}/correct_b.c"), program(SECOND));
    assert_eq!(doubts(&run(&space, "second.c")), "disagreement");

    space.write(format!("{SHELF}/correct_c.c"), program(other));
    space.judge("run zero.c -p 99001").exits(1).shows("Outvoted: shelf/correct_a.c").shows("WA Wrong answer");
    space.judge("run second.c -p 99001").exits(0).shows("shelf/correct_a.c disagrees on");
}

#[test]
fn a_validator_that_guesses_vouches_for_nothing() {
    needs!("gcc", "g++");
    let space =
        covered().with(&[(&format!("{SHELF}/validator.cpp"), &format!("// CHECK: -1 may be allowed.\n{VALIDATOR}"))]);
    space.judge("run zero.c -p 99001").exits(1).shows("Doubt: the validator guesses at a rule: -1 may be allowed.");
}

#[test]
fn a_guessed_input_is_unsure_until_a_person_settles_it() {
    needs!("gcc");
    let question = |space: &Space| {
        space.judge("generate 99001 --with first.c").exits(0);
        let ran = space.judge("run zero.c -p 99001").exits(1).shows("UNSURE").shows("Input\n 1\n -");
        let ran = ran.shows("Doubt: I could not read this sentence: No number is below zero.");
        ran.stdout.split("judge settle ").nth(1).unwrap()[..8].to_owned()
    };
    let format = format!("{STAMP}{FORMAT}{UNREAD}");

    let space = problem(&format);
    let name = question(&space);
    problem(&format).judge(&format!("settle {name} right")).refuses("there is no open question");
    space.judge(&format!("settle {name} right")).exits(0);
    space.judge(&format!("settle {name} wrong")).refuses("you have kept this input as test added-1");
    space.judge("generate 99001").exits(0);
    space.judge("run zero.c -p 99001").exits(1).shows("Wrong answer on test added-1").shows("WA Wrong answer");

    let space = problem(&format);
    space.judge(&format!("settle {} wrong", question(&space))).exits(0).shows("Set 6 tests of 99001 aside");
    space.judge("generate 99001 --with second.c").exits(0);
    space.judge("run zero.c -p 99001").exits(0).shows("You have set 6 inputs aside");

    // Confirming the format settles every input at once, and correcting it makes new tests.
    let space = problem(&format);
    question(&space);
    space.write("problems/99001/input.format", FORMAT);
    expect(&run(&space, "zero.c"), "WA", "");
    space.write("problems/99001/input.format", FORMAT.replace("-2", "0"));
    expect(&run(&space, "zero.c"), "AC", "");
}

#[test]
fn a_format_that_was_read_in_full_vouches_until_it_troubles_a_witness() {
    needs!("gcc");
    let format = format!("{STAMP}{FORMAT}# the statement was read in full\n");
    let space = problem(&format);
    space.judge("generate 99001 --with first.c").exits(0);
    expect(&run(&space, "zero.c"), "WA", "");

    let space = problem(&format).with(&[("fragile.c", &program(&format!("if (a[0] == 2) abort(); {FIRST}")))]);
    space.judge("generate 99001 --with fragile.c").exits(0);
    assert_eq!(doubts(&run(&space, "zero.c")), "troubled-witness");
}

#[test]
fn a_firm_failure_is_looked_for_after_an_unsure_one() {
    needs!("gcc");
    let space = problem(FORMAT).with(&[("odd.c", &program(&format!("{FIRST} m += n == 1;")))]);
    space.judge("generate 99001 --with first.c --with odd.c").exits(0).shows("odd.c disagrees on 5 tests");
    // It is wrong on every single number too, but shrinking must not trade the firm input for one of those.
    let report = space.submit("a.c", &program(&format!("{FIRST} m += n == 1 || m == -2;")), "-p 99001");
    assert_eq!([&report["verdict"], &report["tests"][0]["verdict"]], ["WA", "UNSURE"], "{report:#}");
    assert!(report["generated_failure"]["smallest"].is_null(), "{report:#}");
}

#[test]
fn new_evidence_joins_the_old_and_can_be_withdrawn() {
    needs!("gcc");
    let space = problem(FORMAT);
    space.judge("generate 99001 --with first.c").exits(0);
    space.judge("generate 99001 --with zero.c").exits(0).shows("Answers from first.c, zero.c");
    expect(&run(&space, "second.c"), "AC", "");
    assert_eq!(doubts(&run(&space, "zero.c")), "disagreement");

    space.judge("generate 99001 --without zeor.c").refuses("the programs are: first.c, zero.c");
    space.judge("generate 99001 --without zero.c").exits(0);
    assert!(!space.path("problems/99001/trusted/zero.c").exists());
    expect(&run(&space, "zero.c"), "WA", "");

    space.judge("generate 99001 --without first.c").exits(0).shows("no witness is left");
    assert_eq!(run(&space, "zero.c")["test_count"], 1);
}

#[test]
fn a_witness_is_no_match_for_its_own_fix() {
    needs!("gcc");
    let (wrong, fixed) = (program(FROM_ZERO), program(&FROM_ZERO.replace("m = 0", "m = a[0]")));
    let space = problem(FORMAT).with(&[("mine.c", &wrong)]);
    space.judge("generate 99001 --with mine.c").exits(0);
    assert_eq!(doubts(&space.submit("mine.c", &fixed, "-p 99001")), "own-answer");

    // A long program and its fix are near copies. Both are heard, and only the one that is named is withdrawn.
    let long =
        |text: &str| String::from_iter((0..40).map(|n| format!("int f{n}(int x) {{ return x + {n}; }}\n"))) + text;
    let space = problem(FORMAT).with(&[("old.c", &long(&wrong)), ("new.c", &long(&fixed))]);
    space.judge("generate 99001 --with old.c --with new.c").exits(0).shows("new.c disagrees on");
    assert_eq!(doubts(&run(&space, "second.c")), "disagreement");
    space.judge("generate 99001 --without old.c").exits(0).shows("Answers from new.c");
    expect(&run(&space, "second.c"), "AC", "");
}

#[test]
fn a_stranger_that_crashes_removes_no_test() {
    needs!("gcc");
    let fragile = program(&format!("if (n == 1) abort(); {THIRD}"));
    let space = problem(FORMAT).with(&[("judge.toml", "collections = ['ann']"), ("ann/99001.c", &fragile)]);
    space.judge("generate 99001 --with first.c").exits(0);
    expect(&run(&space, "ann/99001.c"), "RE", "");
}

#[test]
fn witnesses_that_often_differ_reveal_an_open_tie() {
    needs!("gcc");
    // Each prints one of the numbers, and they agree only where the two are equal, or on the sample.
    let (either, last) = (program("m = a[0] == 1 ? a[n - 1] : a[0];"), program("m = a[n - 1];"));
    let space = problem(FORMAT).with(&[("either.c", &either), ("last.c", &last)]);
    space.judge("generate 99001 --with last.c --with either.c").exits(0);
    let report = space.submit("a.c", &program("m = a[n - 1] + (n == 1);"), "-p 99001");
    assert_eq!(doubts(&report), "open-ties");
}

#[test]
fn copies_are_one_witness_and_one_stranger_is_not_enough() {
    needs!("gcc");
    let copy = format!("// My own work.\n{}", program(FIRST).replace("m = ", "best=").replace(" m", " best"));
    let space = problem(FORMAT).with(&[
        ("judge.toml", "collections = ['ann', 'bob']"),
        ("ann/99001.c", &program(FIRST)),
        ("ann/old/99001.c", "int main( {"),
        ("bob/99001.c", &copy),
        ("bob/later/99001.c", &program("m = 0;")),
    ]);
    space.judge("run first.c -p 99001").exits(0).warns("Not used: ann/old/99001.c");
    assert_eq!(doubts(&run(&space, "zero.c")), "one-solution");
    let made = space.judge("generate 99001").exits(0).shows("Not used: bob/99001.c: it is a copy of ann/99001.c");
    made.shows("bob/later/99001.c: it gets WA on test sample/1").shows("ann/old/99001.c does not compile");
    space.write("bob/99001.c", program(THIRD));
    expect(&run(&space, "zero.c"), "WA", "");
}

#[test]
fn several_right_answers_need_a_checker_but_a_crash_does_not() {
    needs!("gcc", "g++");
    let any = [
        ("problems/99001/statement.md", "## Output\nIf there are several, print any of them."),
        ("last.c", &program("m = a[0];")),
    ];
    let space = problem(FORMAT).with(&any);
    assert_eq!(doubts(&run(&space, "last.c")), "several-answers");
    space.judge("generate 99001 --with first.c").exits(0).shows("There is no checker");
    space.judge("run last.c -p 99001").exits(1).shows("UNSURE").shows("judge new 99001 --checker");
    expect(&space.submit("a.c", &program("m = a[0]; if (n == 1) abort();"), "-p 99001"), "RE", "");

    let checker = "#include <fstream>\nint main(int, char **f) { int n, a, m; std::ifstream in(f[1]); std::ifstream(f[2]) >> m; \
        for (in >> n; n--;) if (in >> a && a == m) return 0; return 1; }\n";
    let space = covered().with(&any).with(&[(&format!("{SHELF}/checker.cpp"), checker)]);
    expect(&run(&space, "last.c"), "AC", "");
    expect(&run(&space, "zero.c"), "WA", "");
}

#[test]
fn a_collections_checker_sees_no_blanks_at_the_ends_of_lines() {
    needs!("gcc", "g++");
    let same_bytes = "#include <fstream>\n#include <string>\nint main(int, char **f) { std::string a, b; \
        getline(std::ifstream(f[2]), a, '$'); getline(std::ifstream(f[3]), b, '$'); return a != b || isspace(a.back()); }\n";
    let space = covered().with(&[(&format!("{SHELF}/checker.cpp"), same_bytes)]);
    let printing = |format: &str| space.submit("a.c", &program(SECOND).replace("%d\\n", format), "-p 99001");
    let report = printing("%d \\r\\n\\n");
    assert_eq!([&report["verdict"], &report["test_count"]], [&Value::from("AC"), &35.into()], "{report:#}");
    expect(&printing("\\n%d"), "WA", "");
}

#[test]
fn a_slow_witness_gives_the_same_tests() {
    needs!("gcc");
    let tests = |pause: &str| {
        let space = problem(FORMAT).with(&[("a.c", &program(&format!("usleep({pause}); {FIRST}")))]);
        space.judge("generate 99001 --with a.c -j 2").exits(0);
        Vec::from_iter(space.snapshot("problems/99001/tests/generated").into_iter().map(|(_, text)| text))
    };
    assert_eq!(tests("0"), tests("120000"));
}

#[test]
fn tests_like_the_samples_are_not_called_generated() {
    needs!("gcc");
    let space = problem("");
    std::fs::remove_file(space.path("problems/99001/input.format")).unwrap();
    space.judge("generate 99001 --with first.c").exits(0).shows("none is larger than the samples");
    assert_eq!(run(&space, "second.c")["basis"], "samples");
}

#[test]
fn a_run_that_can_make_no_tests_says_why_and_judges_the_samples() {
    needs!("gcc");
    let only_sample = "N\nA[N]\nwhere\nN == 2\n1 <= A <= 2\nA is increasing";
    let space = problem(only_sample).with(&[("judge.toml", "collections = ['ann']"), ("ann/99001.c", &program(FIRST))]);
    for _ in 0..2 {
        space.judge("run zero.c -p 99001").exits(0).warns("no tests could be made: there is no input but the samples");
    }
}

#[test]
fn stress_is_unsure_of_a_guessed_input() {
    needs!("gcc");
    let space = problem(&format!("{STAMP}{FORMAT}{UNREAD}"));
    let found = space.judge("stress zero.c -p 99001 --against first.c --json").exits(1).json();
    assert_eq!([&found["verdict"], &found["unsure"]["doubts"][0]["kind"]], ["UNSURE", "unread-sentence"]);
    space.write("problems/99001/input.format", FORMAT);
    assert_eq!(space.judge("stress zero.c -p 99001 --against first.c --json").json()["verdict"], "WA");
}

#[test]
fn an_unsure_find_of_stress_is_settled_like_that_of_a_run() {
    needs!("gcc");
    let space = problem(&format!("{STAMP}{FORMAT}{UNREAD}"));
    let stress = "stress zero.c -p 99001 --against first.c";
    let find = || space.judge(&format!("{stress} --json")).exits(1).json();
    let settle = |find: &Value, ruling| space.judge(&format!("settle {} {ruling}", find["question"].as_str().unwrap()));
    space.judge(stress).exits(1).shows("If the test is wrong: judge settle ");

    let first = find();
    settle(&first, "wrong").exits(0).shows("Set that input of 99001 aside");
    let second = find();
    assert_ne!(first["input_file"], second["input_file"]);
    settle(&second, "right").exits(0);
    space.judge("run zero.c -p 99001").exits(1).shows("Wrong answer on test added-1");
    assert_eq!(find()["verdict"], "WA");
}

#[test]
fn to_confirm_a_crash_is_not_to_confirm_an_answer() {
    needs!("gcc");
    let space = problem(&format!("{STAMP}{FORMAT}{UNREAD}")).with(&[
        ("judge.toml", "collections = ['stranger']"),
        ("stranger/99001.c", &program(FROM_ZERO)),
        ("fragile.c", &program(&format!("{FIRST} if (m < 0) abort();"))),
    ]);
    let settle = |file: &str| {
        let question = run(&space, file)["question"].clone();
        space.judge(&format!("settle {} right", question.as_str().unwrap())).exits(0)
    };
    settle("fragile.c").shows("Added test added-1");
    expect(&run(&space, "fragile.c"), "RE", "");
    assert_eq!(doubts(&run(&space, "second.c")), "one-solution");
    settle("second.c").shows("That is test added-1");
    expect(&run(&space, "second.c"), "WA", "");
}

#[test]
fn an_unsure_subtask_beside_a_firm_failure_has_its_question() {
    needs!("gcc");
    let subtasks = "basis = 'samples'\n[[subtask]]\nname = '1'\npoints = 50\ntests = []\n[[subtask]]\nname = '2'\npoints = 50\ntests = []\n";
    let space = problem(&format!("{FORMAT}subtask 1: N == 1\nsubtask 2: N == 2\n")).with(&[
        ("problems/99001/problem.toml", subtasks),
        ("odd.c", &program(&format!("{FIRST} m += n == 1;"))),
        ("a.c", &program(&format!("{FIRST} m += n == 1 || m == -2;"))),
    ]);
    space.judge("generate 99001 --with first.c --with odd.c").exits(0);
    let ran = space.judge("run a.c -p 99001").exits(1).shows("WA Wrong answer");
    ran.shows("Unsure: wrong answer on test").shows("If the test is wrong: judge settle ");
}

#[test]
fn stress_goes_on_after_an_unsure_failure_to_find_a_firm_one() {
    needs!("gcc");
    let space = problem(&FORMAT.replace("N <= 2", "N <= 6")).with(&[
        ("odd.c", &program(&format!("int is_off = n == 1; {SECOND} m += is_off;"))),
        ("a.c", &program(&format!("int is_off = n == 1 || n == 6; {SECOND} m += is_off;"))),
    ]);
    space.judge("generate 99001 --with second.c --with odd.c").exits(0);
    let verdict = |flags: String| {
        space.judge(&format!("stress a.c -p 99001 --json --shrink-time 0 {flags}")).json()["verdict"].clone()
    };
    let unsure = (1..50).find(|seed| verdict(format!("--seed {seed} --runs 1")) == "UNSURE").unwrap();
    assert_eq!(verdict(format!("--seed {unsure}")), "WA");
}

#[test]
fn one_solution_does_not_decide_how_a_number_is_rounded() {
    needs!("gcc");
    let eighth = |value: &str| c(&format!(r#"int n; scanf("%d", &n); printf("%.2f\n", {value});"#));
    let space = problem("N\nwhere\n1 <= N <= 20\n").with(&[
        ("problems/99001/tests/sample/1.in", "8\n"),
        ("problems/99001/tests/sample/1.out", "1.00\n"),
        ("cut.c", &eighth("n * 100 / 8 / 100.0")),
        ("cut_too.c", &eighth("(double) (long) (12.5 * n) / 100")),
        ("round.c", &eighth("n / 8.0 + 1e-9")),
        ("far.c", &eighth("(double) (n / 8)")),
    ]);
    space.judge("generate 99001 --with cut.c").exits(0);
    assert_eq!(doubts(&run(&space, "round.c")), "rounding");
    expect(&run(&space, "far.c"), "WA", "");
    space.judge("generate 99001 --with cut_too.c").exits(0);
    expect(&run(&space, "round.c"), "WA", "");
}

#[test]
fn a_failure_on_small_generated_tests_is_not_said_to_be_on_the_samples() {
    needs!("gcc");
    let space = problem(&format!(
        "{STAMP}N\nA[N]\nwhere\n1 <= N <= 2\n1 <= A <= 2 # guessed: no bound was found\n# the statement was read in full\n"
    ));
    space.judge("generate 99001 --with first.c").exits(0);
    space.judge("run second.c -p 99001").exits(0).shows("on the samples only");
    space.write("last.c", program("m = a[n - 1];"));
    space.judge("run last.c -p 99001").exits(1).shows("on generated tests");
}

#[test]
fn a_collections_validator_is_not_trusted_with_an_unread_promise() {
    needs!("gcc", "g++");
    let promise = "It is guaranteed that the answer is good.";
    let space =
        covered().with(&[("problems/99001/input.format", &format!("{STAMP}{FORMAT}# not understood: {promise}\n"))]);
    space.judge("run zero.c -p 99001").exits(1).shows("UNSURE May be wrong").shows(promise);
    expect(&space.submit("a.c", &program(&format!("{SECOND} m += a[1] == -1 && a[0] == 4;")), "-p 99001"), "WA", "");
}

#[test]
fn a_crash_is_unsure_where_an_accepted_solution_crashes_too() {
    needs!("gcc", "g++");
    let fragile = |statements: &str| program(&format!("if (a[0] < 0) abort(); {statements}"));
    let space = covered().with(&[
        (&format!("{SHELF}/correct_b.c"), &fragile("m = -9; for (int i = n; i--;) if (a[i] >= m) m = a[i];")),
        ("a.c", &fragile("for (m = 9; n; ) { m = a[--n]; for (int i = n; i--;) m = a[i] > m ? a[i] : m; break; }")),
    ]);
    assert_eq!(doubts(&run(&space, "a.c")), "disagreement");
}
