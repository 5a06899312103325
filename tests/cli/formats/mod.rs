//! Other tools' packages, as small as each feature allows.

mod archives;
mod cms;
mod ioi;
mod kattis;
mod kattis_programs;
mod kattis_verify;
mod loose;
mod polygon;

use self::polygon::POLYGON;
use crate::support::*;

fn echo() -> String {
    c("for (int c; (c = getchar()) != EOF;) putchar(c);")
}

/// Adds tests that the echoing solution passes, or fails if their name ends in `!`.
fn add_tests(space: &Space, names: &[&str], [input, answer]: [&str; 2]) {
    for name in names {
        let plain = name.trim_end_matches('!');
        space.write(input.replace('*', plain), format!("{plain}\n"));
        space.write(answer.replace('*', plain), format!("{name}\n"));
    }
}

fn kattis(settings: &str, tests: &[&str]) -> Space {
    let space = Space::new().with(&[("p/problem.yaml", settings), ("p/.timelimit", "5"), ("echo.c", &echo())]);
    add_tests(&space, tests, ["p/data/*.in", "p/data/*.ans"]);
    space
}

#[track_caller]
fn scores(space: &Space) -> String {
    let before = space.snapshot("p");
    let report = space.judge("run echo.c -p p --json").json();
    assert_eq!(space.snapshot("p"), before);
    format!("{} = {}/{}", column(&report["subtasks"], "score"), report["score"], report["max_score"])
}

#[test]
fn what_is_lacking_is_refused_by_name() {
    let cases = [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: [submit-answer, interactive]", "submit-answer"),
        ("problem.yaml", "type: scoring\ngrading: { objective: min }", "objective: min"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.xml", "<problem><judging run-count='2'/></problem>", "run-count"),
        ("task.yaml", "output_only_testcases: '0'", "output-only"),
        ("task.toml", "", "TOML layout"),
    ];
    for (file, content, feature) in cases {
        Space::new().with(&[(file, content)]).judge("list .").refuses(feature).warns("is not supported");
    }
    kattis("", &["secret/1"]).judge("regen p").refuses("never written to");
}

#[test]
fn library_checker_tests_are_held_to_their_hashes() {
    needs!("g++", "sha256sum");
    let space = Space::new().with(&[
        ("p/common/number.h", "#define FORMAT \"%lld\\n\""),
        ("p/math/echo/info.toml", "timelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'big.cpp'\nnumber = 1\n[[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n[params]\nMOST = 1_000"),
        ("p/math/echo/gen/example_00.in", "1\n"),
        ("p/math/echo/gen/big.cpp", "#include <cstdio>\n#include \"number.h\"\n#include \"../params.h\"\nint main() { printf(FORMAT, MOST); }"),
        ("p/math/echo/sol/correct.cpp", &echo().replace("#define _GNU_SOURCE", "")),
        ("p/math/echo/sol/wa.cpp", "int main() {}"),
        ("p/math/echo/verifier.cpp", "int main() {}"),
        ("p/math/echo/checker.cpp", "#include <cstdio>\nint main(int, char **a) { return getc(fopen(a[2], \"r\")) == '1' ? 0 : 3; }"),
    ]);
    let [one, thousand] =
        ["1", "1000"].map(|text| space.shell(&format!("echo {text} | sha256sum")).stdout[..64].to_owned());
    let hashes = |big: &str| {
        serde_json::json!({ "example_00.in": one, "example_00.out": one, "big_00.in": big, "big_00.out": big })
            .to_string()
    };
    space.write("p/math/echo/hash.json", hashes(&thousand));
    space.judge("verify p/math/echo").exits(0).shows("2 inputs valid; 2 of 2");
    space.write("p/math/echo/hash.json", hashes(&one));
    space.judge("verify p/math/echo").refuses("test big_00: its .in file came out with another hash");
}

#[test]
fn slips_in_a_package_are_not_passed_over_in_silence() {
    let space = kattis("validaton: custom\nlimits: {memroy: 9}", &["secret/1"]).with(&[
        ("p/data/testdata.yaml", "accept_scor: 7"),
        ("p/data/secret/test_group.yaml", ""),
        ("p/output_validators/v.c", ""),
    ]);
    let ran = space
        .judge("list p")
        .shows("did you mean `validation`")
        .shows("did you mean `memory`")
        .shows("did you mean `accept_score`");
    ran.shows("test_group.yaml is ignored").shows("output validator is not used");
    for (right, wrong, message) in [
        ("each-test", "each_test", "`each_test` is not supported"),
        ("<tests>", "<test-count>5</test-count><tests>", "<test-count> is 5"),
    ] {
        Space::new()
            .with(&[("problem.xml", &POLYGON.replacen(right, wrong, 1)), ("tests/01", ""), ("tests/02", "")])
            .judge("list .")
            .refuses(message);
    }
    let space = Space::new().with(&[("sample.in", ""), ("sample.out", ""), ("checker.py", "")]);
    add_tests(&space, &["1", "2"], ["input/*.txt", "output/*.txt"]);
    space.judge("list .").shows("Tests 2").shows("left out: sample.in").shows("checker.py is not used");
}

#[test]
fn a_packages_links_cannot_expose_the_users_files() {
    needs!("gcc");
    for (link, target) in [
        ("p/data/secret/2.in", "secret/2.in"),
        ("p/data/secret/more", "secret"),
        ("p/include/c/key.h", "secret/2.in"),
        ("p/data/secret/1.files", "secret"),
    ] {
        let space = kattis("", &["secret/1"]).with(&[
            ("secret/2.in", "key"),
            ("secret/2.ans", "key"),
            ("p/data/secret/2.ans", "key"),
        ]);
        space.link(link, space.path(target));
        space.judge("run echo.c -p p").refuses("leads out of the package");
        space.with(&[("judge.toml", "follow_links = ['secret']")]).judge("run echo.c -p p").exits(0);
    }
}

#[test]
fn tests_and_settings_that_a_package_does_not_use_are_named() {
    let new = "problem_format_version: 2025-09\n";
    for (settings, file, content, note) in [
        ("", "data/secret/2.IN", "", "left out: data/secret/2.IN"),
        ("", "data/secret/2.in.gz", "", "left out: data/secret/2.in.gz"),
        ("", "data/secret/1.yaml", "args: [a]", "unread settings file left out: data/secret/1.yaml"),
        ("", "data/testdata.yml", "", "left out: data/testdata.yml"),
        ("", "domjudge-problem.ini", "special_compare = float", "`special_compare` is ignored"),
        ("grading: {acept_score: 1}", "README", "", "did you mean `accept_score`"),
        ("type: scoring", "data/secret/b/testdata.yaml", "", "subtask secret/b has no tests"),
        (new, "data/secret/test_group.yaml", "max_score: 5", "is not `scoring`"),
        (new, "data/secret/test_group.yaml", "input_validator_args: {w: [1]}", "`w`, which is no input validator"),
        (new, "submissions/submissions.yaml", "accepted: {requried: [AC]}", "did you mean `required`"),
        (new, "submissions/submissions.yaml", "accepted: {secret/a: {score: 1}}", "`secret/a` is no group"),
    ] {
        let space = kattis(
            settings,
            &[if file.contains("/b/") || content.contains("secret/a") { "secret/a/1" } else { "secret/1" }],
        );
        space.with(&[(&format!("p/{file}"), content), ("p/submissions/accepted/a.c", "")]).judge("list p").shows(note);
    }
    let polygon =
        |xml: &str| Space::new().with(&[("problem.xml", xml), ("tests/01", ""), ("tests/02", ""), ("tests/09", "")]);
    polygon(POLYGON).judge("list .").shows("unlisted input left out: tests/09");
    polygon(&POLYGON.replace("name=\"1\" points-policy", "name=\"1\" points=\"7\" points-policy"))
        .judge("list .")
        .shows("states 7 points");
    polygon(&POLYGON.replace("<assets>", "<assets><interactor/>"))
        .judge("list .")
        .refuses("<interactor> has no <source>");
}
