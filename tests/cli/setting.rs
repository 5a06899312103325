//! `regen`, `verify`, `init` and `new`.

use crate::support::*;

const SETTINGS: &str = "reference = 'right.c'\nvalidator = 'valid.c'
[[generator]]\nsource = 'gen.c'\ntests = { 'small/1' = '1', 'large/1' = '50' }
[[subtask]]\nname = 'small'\npoints = 40
[[subtask]]\nname = 'large'\npoints = 60\ntests = ['small/*', 'large/*']
[expect]\n'right.c' = { score = 100 }\n'two.c' = { score = 40, verdict = 'WA' }\n";

fn problem() -> Space {
    Space::new().with(&[
        ("problem.toml", SETTINGS),
        ("right.c", &c(ADD)),
        ("two.c", &c("puts(\"2\");")),
        ("gen.c", &c(r#"printf("%s 1\n", argv[1]);"#)),
        ("valid.c", &c(r#"int a; scanf("%d", &a); if (a > (argc > 1 && argv[1][0] == 's' ? 9 : 99)) { fputs("too large", stderr); return 1; }"#)),
        ("tests/sample/1.in", "1 2\n"),
        ("tests/sample/1.out", "3  \r\n"),
    ])
}

#[test]
fn regen_makes_inputs_and_answers_and_says_what_changed() {
    needs!("gcc");
    let space = problem();
    space.judge("run right.c").refuses("judge regen");
    let before = space.snapshot("");
    space.judge("regen --check").exits(1).shows("missing tests/large/1.in");
    assert_eq!(space.snapshot(""), before);
    space.judge("regen").exits(0).shows("created tests/small/1.out");
    assert_eq!([space.read("tests/large/1.out"), space.read("tests/sample/1.out")], ["51\n", "3  \r\n"]);
    space.judge("regen --check").exits(0).shows("4 files up to date");
    space.write("tests/large/1.out", "0\n");
    assert_eq!(
        space.judge("regen --json").exits(0).json()["problems"][0]["changed"],
        serde_json::json!(["tests/large/1.out"])
    );
    space.judge("run right.c").exits(0);
}

#[test]
fn regen_keeps_an_answer_that_was_given_for_a_generators_input() {
    needs!("gcc");
    let space = problem().with(&[("answer", "99\n")]);
    space.judge("regen").exits(0);
    std::fs::remove_file(space.path("tests/small/1.out")).unwrap();
    space.judge("add tests/small/1.in answer -p .").exits(0);
    space.judge("regen").refuses("never rewritten");
    assert_eq!(space.read("tests/small/1.out"), "99\n");
}

#[test]
fn regen_writes_no_answer_of_a_reference_that_was_edited_meanwhile() {
    needs!("python3");
    let space =
        Space::new().with(&[("problems/p/problem.toml", "reference = 'right.py'"), ("problems/p/tests/1.in", "1\n")]);
    let reference = space.path("problems/p/right.py");
    space.write("problems/p/right.py", format!("open({reference:?}, 'w').write('print(2)')\nprint(1)"));
    space.judge("regen p --sandbox off").refuses("changed meanwhile");
    assert!(!space.path("problems/p/tests/1.out").exists());
    space.judge("regen p").exits(0);
    assert_eq!(space.read("problems/p/tests/1.out"), "2\n");
}

#[test]
fn regen_is_all_or_nothing() {
    needs!("gcc");
    let late = |fault: &str| {
        c(&format!(r#"int a, b; scanf("%d %d", &a, &b); if (a == 50) {{ {fault} }} printf("%d\n", a + b);"#))
    };
    let faults = [
        ("right.c", late("abort();"), "large/1: the reference got RE"),
        ("right.c", late("for (;;);"), "large/1: the reference got TLE"),
        ("right.c", c("puts(\"4\");"), "never rewritten"),
        ("right.c", "no program".into(), "does not compile"),
        ("gen.c", c("puts(\"500 1\");"), "is invalid"),
        ("gen.c", c("puts(\"1 1\"); return argv[1][0] == '5';"), "the generator, given `50`, exited with code 1"),
    ];
    for (file, source, message) in faults {
        let space = problem().with(&[(file, &source), ("tests/small/1.in", "old"), ("tests/small/1.out", "old")]);
        let before = space.snapshot("");
        space.judge("regen").refuses(message);
        assert_eq!(space.snapshot(""), before);
    }
}

#[test]
fn verify_holds_inputs_to_their_subtasks_and_solutions_to_their_results() {
    needs!("gcc");
    let space = problem();
    space.judge("regen").exits(0);
    assert_eq!(space.judge("verify").exits(0).shows("3 inputs valid; 2 of 2 solutions as declared").stderr, "");
    assert_eq!(column(&space.judge("verify --json").json()["results"], "score"), "100 40");

    let space = space.with(&[("tests/large/2.in", "1 1"), ("tests/large/2.out", "2")]);
    space.judge("verify").exits(0).warns("test large/2 fits subtask small, which does not list it");
    space.write("tests/small/1.in", "10 -8");
    space.judge("verify").exits(1).shows("test small/1 is invalid for subtask small: too large");
    space.write("tests/small/1.in", "1 1");
    space.write("two.c", c(ADD));
    space.judge("verify").exits(1).shows("expected a score of 40, got 100; expected WA, got AC");
    std::fs::remove_file(space.path("two.c")).unwrap();
    space.judge("verify").refuses("there is no `two.c`");
    space.judge("run right.c").exits(0);
}

#[test]
fn verify_warns_of_a_result_near_the_time_limit() {
    needs!("gcc");
    for (seconds, verdict) in [(0.8, "AC"), (1.3, "TLE")] {
        let space = Space::sum().with(&[
            ("problem.toml", &format!("[expect]\n'a.c' = {{ verdict = '{verdict}' }}")),
            ("a.c", &c(&(burn(seconds) + ADD))),
        ]);
        space.judge("verify").exits(0).warns("too near the time limit");
    }
}

#[test]
fn a_new_problem_verifies_and_overwrites_nothing() {
    let space = Space::new();
    space.judge("init").exits(0);
    space.judge("new '두 수'").exits(0);
    space.judge("verify '두 수'").exits(0).shows("1 of 1 solution");
    space.judge("regen --check").exits(0);
    space.judge("stress 'problems/두 수/reference.rs' --runs 20").exits(0);

    let space = space.with(&[("judge.toml", "# mine"), ("problems/queen/problem.toml", "# mine")]);
    let before = space.snapshot("");
    space.judge("new '두 수'").refuses("exists already");
    ["../out", "/tmp/x", "a/b", "..", ".hidden", "''"]
        .iter()
        .for_each(|name| drop(space.judge(&format!("new {name}")).refuses("cannot name a problem")));
    space.judge("init").exits(0);
    assert_eq!(space.snapshot(""), before);
    space.judge("init --examples").exits(0);
    assert_eq!((space.read("judge.toml").as_str(), space.snapshot("problems/queen").len()), ("# mine", 1));
}

#[test]
fn a_new_problem_needs_only_generate_in_each_language() {
    needs!("g++", "python3");
    let space = Space::new().with(&[("judge.toml", "")]);
    for (language, extension) in [("cpp", "cpp"), ("python", "py"), ("rust", "rs")] {
        space.judge(&format!("new {language} --lang {language}")).exits(0);
        let names = space.shell(&format!("cd problems/{language}; find * -type f | sort | xargs")).stdout;
        let rest = "statement.md tests/sample/1.in tests/sample/1.out";
        assert_eq!(names, format!("input.format problem.toml reference.{extension} {rest}\n"));
        space.judge(&format!("generate {language}")).exits(0);
        assert_eq!(space.judge(&format!("verify {language}")).exits(0).stderr, "");
    }
    space.judge("new b --lang cobol").refuses("cpp, python, rust");
}

#[test]
fn a_range_of_seeds_stands_for_many_tests() {
    needs!("gcc");
    let space = problem();
    let with = |line: &str| space.write("problem.toml", SETTINGS.replace("'large/1' = '50'", line));
    with("'large/{08..11}' = '{}'");
    space.judge("regen").exits(0);
    assert_eq!(["08", "11"].map(|name| space.read(format!("tests/large/{name}.in"))), ["8 1\n", "11 1\n"]);
    for (line, error) in [
        ("'large/{1..3}' = '50'", "put `{}`"),
        ("'large/{3..1}' = '{}'", "from the lower number"),
        ("'large/{1..999999999999}' = '{}'", "may have 100000 tests"),
        ("'large/{1..3}' = '{}', 'large/2' = '5'", "two lines make the test `large/2`"),
    ] {
        with(line);
        space.judge("list .").refuses(error).warns("problem.toml:");
    }
}

#[test]
fn a_testlib_validator_and_checker_are_told_the_group() {
    needs!("gcc");
    let in_group = r#"argc > 2 && !strcmp(argv[argc - 2], "--group") && !strcmp(argv[argc - 1], "small")"#;
    let body = format!(r#"int n; scanf("%d", &n); return {in_group} && n > 9 ? 3 : 0;"#);
    let space = Space::new().with(&[("tests/small/1.in", "10"), ("tests/small/1.out", ""), ("testlib.h", "")]).with(&[
        ("included.c", &c_with("#include \"testlib.h\"", &body)),
        ("bare.c", &c(&body)),
        ("commented.c", &c_with("// no testlib.h here", "return argc == 2;")),
        ("reading.c", &c_with("#include \"testlib.h\"", "return argc == 2 && *argv[1] == 's';")),
        ("check.c", &c(&format!("return !({in_group});"))),
    ]);
    for (settings, code) in [
        ("validator = 'included.c'", 1),
        ("validator = 'bare.c'", 0),
        ("validator = 'commented.c'", 1),
        ("validator = 'reading.c'", 1),
        ("[validator]\nsource = 'bare.c'\nprotocol = 'testlib'", 1),
        ("[validator]\nsource = 'included.c'\nprotocol = 'plain'", 0),
        ("[validator]\nsource = 'bare.c'\nprotocl = 'testlib'", 2),
        ("reference = 'bare.c'\n[checker]\nsource = 'check.c'", 0),
    ] {
        space.write("problem.toml", format!("{settings}\n[[subtask]]\nname = 'small'\npoints = 100"));
        space.judge("verify .").exits(code);
    }
}

#[test]
fn a_tolerance_that_is_absurd_or_unused_is_named() {
    let space = Space::sum().with(&[("problem.toml", "tolerance = 1e6"), ("check.c", "")]);
    space.judge("list .").shows("almost any number is accepted");
    space.write("problem.toml", "tolerance = 1e-6\n[checker]\nsource = 'check.c'");
    space.judge("list .").shows("`tolerance` is ignored");
}

#[test]
fn problems_that_share_their_tests_folder_each_get_their_files() {
    needs!("gcc");
    let space = Space::new().with(&[("judge.toml", "follow_links = ['all']"), ("all/.keep", "")]);
    for name in ["a", "b"] {
        let settings = format!("reference = 'g.c'\n[[generator]]\nsource = 'g.c'\ntests = {{ {name} = '1' }}");
        space.write(format!("problems/{name}/problem.toml"), settings);
        space.write(format!("problems/{name}/g.c"), c("puts(\"1\");"));
        space.link(&format!("problems/{name}/tests"), "../../all");
    }
    space.judge("regen").exits(0);
    assert_eq!(["a.in", "a.out", "b.in", "b.out"].map(|name| space.read(format!("all/{name}"))), ["1\n"; 4]);
}
