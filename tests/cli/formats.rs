//! Other tools' packages, as small as each feature allows.

use std::io::Write;

use zip::write::SimpleFileOptions;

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
fn kattis_default_validator_has_its_own_rules() {
    needs!("gcc");
    let cases = [
        ("", "Yes  1\n", "yES\n1", "AC"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a b", "A  b", "WA"),
        ("", "2.5", "2.50", "WA"),
        ("float_relative_tolerance 0.01", "200", "2.01e2", "AC"),
        ("float_absolute_tolerance 0.01", "200", "201", "WA"),
    ];
    for (flags, answer, output, verdict) in cases {
        let space = kattis(&format!("validator_flags: {flags}"), &[])
            .with(&[("p/data/secret/1.in", output), ("p/data/secret/1.ans", answer)]);
        expect(&space.judge("run echo.c -p p --json").json(), verdict, "");
    }
}

#[test]
fn kattis_calls_slow_endless_output_tle_and_notes_missing_inputs() {
    needs!("gcc");
    let space = kattis("", &["secret/1"]).with(&[("p/data/secret/2.ans", "")]);
    let source = c(r#"static char b[1 << 20]; write(1, b, sizeof b); for (;;);"#);
    expect(&space.submit("a.c", &source, "-p p --time-limit 0.3"), "TLE", "");
    space.judge("list p").shows("1 unpaired file left out: data/secret/2.ans");
}

#[test]
fn kattis_legacy_groups_share_linked_tests_and_verify() {
    needs!("gcc");
    let space = kattis("type: scoring", &["sample/1", "secret/g1/1", "secret/g2/2!", "secret/g2/3"]).with(&[
        ("p/data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        (
            "p/data/secret/g1/testdata.yaml",
            "on_reject: break\naccept_score: 30\ngrader_flags: min\ninput_validator_flags: g1",
        ),
        ("p/data/secret/g2/testdata.yaml", "on_reject: break\naccept_score: 70\ngrader_flags: min"),
        (
            "p/input_validators/v.c",
            &c(r#"char s[99]; scanf("%s", s); return argc < 2 || strstr(s, argv[1]) ? 42 : 43;"#),
        ),
        ("p/submissions/partially_accepted/echo.c", &echo()),
        ("p/submissions/run_time_error/crash.c", &c("abort();")),
    ]);
    ["in", "ans"]
        .iter()
        .for_each(|extension| space.link(&format!("p/data/secret/g2/1.{extension}"), format!("../g1/1.{extension}")));
    assert_eq!(scores(&space), "30 0 = 30/100");
    assert_eq!(column(&space.judge("run echo.c -p p --json").json()["tests"], "verdict"), "AC AC WA SKIP");
    space.judge("verify p").exits(0).shows("4 inputs valid; 2 of 2");
    assert_eq!(column(&space.judge("grade p/submissions -p p --json").json()["results"], "score"), "30 0");
    space
        .with(&[("p/submissions/accepted/echo.c", &echo())])
        .judge("verify p")
        .exits(1)
        .shows("expected a score of 100, got 30");
}

#[test]
fn kattis_custom_scores_graders_and_scripts() {
    needs!("gcc");
    let space = kattis("type: scoring\nvalidation: custom score\nvalidator_flags: 7.5", &["secret/1", "secret/2"])
        .with(&[
            ("p/data/testdata.yaml", "range: 0 40"),
            ("p/output_validators/v/build", "#!/bin/sh\nset -e\ncp template run\nchmod +x run"),
            ("p/output_validators/v/template", "#!/bin/sh\necho $4 > $3/score.txt\nexit 42"),
        ]);
    assert_eq!(scores(&space), "15 = 15/40");
    expect(&space.judge("run echo.c -p p --json").json(), "PC", "");
    let grader =
        c(r#"double s, sum = 0; while (scanf("%*s %lf", &s) == 1) sum += s; printf("AC %f", sum * atof(argv[1]));"#);
    let space =
        space.with(&[("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 2"), ("p/graders/g.c", &grader)]);
    assert_eq!(scores(&space), "30 = 30/40");
    space
        .with(&[("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 9")])
        .judge("run echo.c -p p")
        .refuses("above its maximum");
}

#[test]
fn kattis_2025_groups_rules_and_constants() {
    needs!("gcc");
    let settings = "problem_format_version: 2025-09\ntype: scoring\nconstants: { most: 50 }";
    let space = kattis(settings, &["sample/1", "secret/a/1", "secret/b/1!", "secret/c/1", "secret/c/2!", "secret/d/1"])
        .with(&[
            ("p/data/secret/a/test_group.yaml", "max_score: 10\nrequire_pass: sample"),
            ("p/data/secret/b/test_group.yaml", "max_score: 20"),
            ("p/data/secret/c/test_group.yaml", "max_score: {{most}}\nscore_aggregation: sum"),
            ("p/data/secret/d/test_group.yaml", "max_score: 20\nrequire_pass: [secret/b]"),
            ("p/submissions/some/echo.c", &echo()),
            (
                "p/submissions/submissions.yaml",
                "some/*.{c,py}:\n  score: [30, 40]\n  secret/a:\n    permitted: [AC]\n  secret/b:\n    required: [WA]",
            ),
        ]);
    assert_eq!(scores(&space), "10 0 25 0 = 35/100");
    space.judge("verify p").exits(0).shows("1 of 1");
    space.write("p/data/secret/a/test_group.yaml", "max_score: 10\nrequire_pass: secret");
    space.judge("verify p").refuses("depends on itself");
    space.write("p/data/secret/a/test_group.yaml", "max_score: 10");
    space
        .with(&[("p/submissions/submissions.yaml", "some:\n  secret/c:\n    permitted: [AC]")])
        .judge("verify p")
        .exits(1)
        .shows("got WA on test secret/c/2");
}

#[test]
fn kattis_2025_arguments_files_and_included_code() {
    needs!("gcc");
    let space = kattis("problem_format_version: 2025-09", &[]).with(&[
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "word x 7"),
        ("p/data/secret/1.yaml", "args: [word]"),
        ("p/data/secret/1.files/extra", "x"),
        (
            "p/include/c/main.c",
            &c_with("int seven(void);", r#"printf("%s %c %d", argv[1], getc(fopen("extra", "r")), seven());"#),
        ),
    ]);
    expect(&space.submit("a.c", "int seven(void) { return 7; }", "-p p"), "AC", "");
}

#[test]
fn kattis_interaction_in_several_passes() {
    needs!("gcc");
    let validator = r#"int pass = getc(fopen(argv[1], "r")); printf("%c\n", pass); fclose(stdout); if (getchar() != pass) return 43;
                       if (pass != '2') fputs("2", fopen(strcat(strcpy(malloc(9999), argv[3]), "nextpass.in"), "w")); return 42;"#;
    let space = kattis("problem_format_version: 2025-09\ntype: [interactive, multi-pass]", &["secret/1"])
        .with(&[("p/output_validator/v.c", &c(validator))]);
    assert_eq!(scores(&space), "100 = 100/100");
    expect(&space.submit("a.c", &c("puts(\"s\");"), "-p p"), "WA", "pass 2");
}

#[test]
fn kattis_time_limits_are_stored_or_derived() {
    needs!("gcc");
    let space = kattis("limits: { time_multiplier: 10, time_resolution: 10 }", &["secret/1"])
        .with(&[("p/submissions/accepted/slow.c", &c(&(burn(1.001) + "puts(\"secret/1\");")))]);
    let limit = || space.judge("run echo.c -p p --json").json()["time_limit_ms"].clone();
    assert_eq!(limit(), 5000);
    std::fs::remove_file(space.path("p/.timelimit")).unwrap();
    assert_eq!(limit(), 20_000);
    // By default it is rounded up to whole seconds.
    space.write("p/problem.yaml", "limits: { time_multiplier: 1 }");
    assert_eq!(limit(), 2000);
    space.write("p/domjudge-problem.ini", "; timelimit=9\ntimelimit = '2.5'");
    assert_eq!(limit(), 2500);
}

#[test]
fn what_is_lacking_is_refused_by_name() {
    let cases = [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer", "submit-answer"),
        ("problem.yaml", "type: scoring\ngrading: { objective: min }", "objective: min"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.xml", "<problem><judging run-count='2'/></problem>", "run-count"),
        ("task.yaml", "output_only: True", "output-only"),
        ("task.toml", "", "TOML layout"),
    ];
    for (file, content, feature) in cases {
        Space::new().with(&[(file, content)]).judge("list .").refuses(feature).warns("is not supported");
    }
    kattis("", &["secret/1"]).judge("regen p").refuses("never written to");
}

const POLYGON: &str = r#"<problem short-name="echo"><judging input-file="" output-file=""><testset name="tests">
  <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test method="manual" points="10" group="1"/><test method="manual" points="15" group="1"/>
    <test method="generated" cmd="gen 'a b'" points="25" group="2"/><test method="generated" cmd="gen c" from-file="4" points="50" group="3"/></tests>
  <groups><group name="1" points-policy="each-test"/><group name="2" points-policy="complete-group"/>
    <group name="3" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group></groups>
  </testset></judging>
  <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
  <assets><checker><source path="files/check.c" type="c.gcc"/><testset><tests><test/></tests></testset></checker>
    <solutions><solution tag="main"><source path="solutions/main.c"/></solution>
      <solution tag="wrong-answer"><source path="solutions/echo.c"/></solution></solutions></assets></problem>"#;

#[test]
fn polygon_groups_generators_and_tags() {
    needs!("gcc");
    let space = Space::new().own_cache().with(&[
        ("p/problem.xml", POLYGON),
        ("p/files/gen.c", &c(r#"puts(argv[1]); fputs("filed", fopen("04", "w"));"#)),
        ("p/files/check.c", &c(r#"char a[99], b[99]; return !fgets(a, 99, fopen(argv[2], "r")) || strcmp(a, fgets(b, 99, fopen(argv[3], "r")));"#)),
        ("p/solutions/main.c", &c(r#"char s[99]; fputs(*fgets(s, 99, stdin) == 'y' ? "z\n" : s, stdout);"#)),
        ("p/solutions/echo.c", &echo()),
        ("p/tests/01", "x\r\n"),
        ("p/tests/01.a", "x\r\n"),
        ("p/tests/02", "y\r\n"),
        ("echo.c", &echo()),
    ]);
    assert_eq!(scores(&space), "10 25 0 = 35/100");
    let generated =
        || space.shell("cd ../cache/entries/tests-*/files; cat 2.in 3.in; stat -c %y 2.in").shows("a b\nfiled").stdout;
    let first = generated();
    space.judge("verify p").exits(0).shows("2 of 2");
    assert_eq!(generated(), first);
    space.judge("list p").shows("Format Polygon").shows("2 s, 256 MB").shows("3 50 1 min 1");

    space.write("p/solutions/main.c", "#include <windows.h>");
    space.judge("run echo.c -p p").refuses("main.c does not compile");
    space.write("p/problem.xml", POLYGON.replace("wrong-answer", "accepted"));
    space.judge("run echo.c -p p").exits(0).warns("missing answers come from echo.c");
}

#[test]
fn cms_subtasks_files_and_graders() {
    needs!("gcc");
    let space = Space::new().with(&[
        ("p/task.yaml", "name: twice\ntimeout: 2\nmemlimit: 64"),
        ("p/gen/GEN", "# sizes\n#ST: 0\n#COPY: text/example.txt\n# ST: 40\n2 # small\n#ST: 60\n#STDEP: 2\ntext/large.txt\n"),
("p/text/large.txt", "30"),
        ("p/text/example.txt", "2"),
        ("p/gen/generatore.c", &c(r#"FILE *f = fopen(argv[1], "r"); puts(f ? fgets(malloc(9), 9, f) : argv[1]);"#)),
        ("p/sol/grader.c", &c_with("#include \"twice.h\"", r#"int n; fscanf(fopen("input.txt", "r"), "%d", &n); fprintf(fopen("output.txt", "w"), "%d", twice(n) * EVAL);"#)),
        ("p/sol/twice.h", "int twice(int);"),
        ("p/sol/soluzione.c", "int twice(int n) { return 2 * n; }"),
        ("p/sol/square.c", "// @check-accepted: 2\n// @check-wrong-answer: 3\nint twice(int n) { return n * n; }"),
        ("echo.c", "int twice(int n) { return 4; }"),
    ]);
    assert_eq!(scores(&space), "0 40 0 = 40/100");
    space.judge("verify p").exits(0).shows("2 of 2");
}

#[test]
fn cms_score_types_and_managers() {
    needs!("gcc");
    let space = Space::new().with(&[
        ("echo.c", &echo()),
        ("p/check/checker.c", &c(r#"puts(getc(fopen(argv[1], "r")) == '0' ? "1" : "0.5");"#)),
    ]);
    add_tests(&space, &["0", "1", "2"], ["p/input/input*.txt", "p/output/output*.txt"]);
    let cases = [
        ("total_value: 30", "20 = 20/30"),
        ("score_type: GroupMul\nscore_type_parameters: [[20, 1], [80, 2]]", "20 20 = 40/100"),
        ("score_type: GroupMin\nscore_type_parameters: [[100, '00[01]']]", "50 = 50/100"),
        ("score_type: GroupThreshold\nscore_type_parameters: [[20, 1, 0.6], [80, 2, 0.6]]", "0 80 = 80/100"),
    ];
    for (settings, earned) in cases {
        space.write("p/task.yaml", format!("infile: ''\noutfile: ''\nn_input: 3\n{settings}"));
        assert_eq!(scores(&space), earned);
    }
    let manager = r#"FILE *to = fopen(argv[2], "w"), *from = fopen(argv[1], "r"); fputs("x", to); fclose(to); printf("%d", getc(from) == 'x');"#;
    assert_eq!(
        scores(&space.with(&[("p/task.yaml", "n_input: 3"), ("p/cor/manager.c", &c(manager))])),
        "100 = 100/100"
    );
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
fn loose_archives_say_what_was_inferred() {
    needs!("gcc");
    let space = Space::new().with(&[("echo.c", &echo()), ("p/out/09-01.txt", "")]);
    add_tests(&space, &["sample-01", "01-01", "01-02", "02-01!", "03-01"], ["p/in/*.txt", "p/out/*.txt"]);
    let report = space
        .judge("run echo.c -p p --json")
        .warns("3 subtasks inferred")
        .warns("1 unpaired file left out: out/09-01.txt")
        .json();
    assert_eq!((column(&report["subtasks"], "verdict").as_str(), &report["score"]), ("AC WA AC", &0.into()));

    let space = Space::new();
    add_tests(&space, &["1", "2a", "2b", "3"], ["p/task.in.*", "p/task.out.*"]);
    add_tests(&space, &["1"], ["p/task.dummy.in.*", "p/task.dummy.out.*"]);
    assert_eq!(column(&space.judge("list p --json").json()["problems"][0]["subtasks"], "name"), "1 2 3");
}

#[test]
fn ioi_subtasks_come_from_their_files() {
    needs!("gcc");
    let space = Space::new().with(&[
        ("echo.c", &echo()),
        ("p/problem.json", r#"{"time_limit": 1.5, "memory_limit": 268435456}"#),
        ("p/subtasks/01-small.json", r#"{"score": 30, "testcases": ["1-01"]}"#),
        ("p/subtasks/02-all.json", r#"{"score": 70, "testcases": ["1-01", "2-01"]}"#),
    ]);
    add_tests(&space, &["1-01", "2-01!"], ["p/tests/*.in", "p/tests/*.out"]);
    assert_eq!(scores(&space), "30 0 = 30/100");
    space.judge("list p").shows("1.5 s, 256 MB");
}

/// An entry whose content starts with `->` is a link.
fn zipped(entries: &[(&str, &str)]) -> Space {
    let space = Space::new().own_cache().with(&[("echo.c", &echo())]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(space.path("p.zip")).unwrap());
    for (name, content) in entries {
        match content.strip_prefix("->") {
            Some(target) => zip.add_symlink(*name, target, SimpleFileOptions::default()).unwrap(),
            None => zip
                .start_file(*name, SimpleFileOptions::default())
                .map(|()| zip.write_all(content.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    zip.finish().unwrap();
    space
}

#[test]
fn an_archive_is_judged_as_it_is() {
    needs!("gcc");
    let space = zipped(&[
        ("p/problem.yaml", "limits: {time_limit: 1}"),
        ("p\\data\\secret\\1.in", "x"),
        ("p/data/secret/1.ans", "->1.in"),
        ("__MACOSX/p/._problem.yaml", ""),
    ]);
    space.write("judge.toml", "cache_size = '1KB'");
    space.judge("run echo.c -p p.zip").exits(0);
    // It is not unpacked again by the next command, although it does not fit in the cache.
    space.shell("ls ../cache/entries").shows("archive-");
    space.write("p.zip", "not one");
    space.judge("list p.zip").refuses("p.zip");
}

#[test]
fn packages_are_found_inside_folders_and_archives() {
    let package = [("problem.yaml", "limits: {time_limit: 7}"), ("data/secret/1.in", ""), ("data/secret/1.ans", "")];
    let [a, b] =
        ["contest/a", "contest/b"].map(|folder| package.map(|(name, content)| (format!("{folder}/{name}"), content)));
    let entries: Vec<(&str, &str)> = a.iter().chain(&b).map(|(name, content)| (name.as_str(), *content)).collect();
    zipped(&[&entries[..3], &[("contest/README", "")]].concat()).judge("list p.zip").shows("Format Kattis");
    let space = Space::new().with(&entries).with(&[("a.rs", "")]);
    assert_eq!(column(&space.judge("verify contest --json").exits(0).json()["problems"], "problem"), "a b");
    space.judge("run a.rs -p contest").refuses("holds 2 packages; name one of them (a, b)");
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
fn an_archive_cannot_escape_or_explode() {
    zipped(&[("../../../../escaped", "x")]).judge("list p.zip").refuses("outside the archive's folder");
    zipped(&[("1.in", "->../../../../../work/echo.c"), ("1.out", "")]).judge("list p.zip").refuses("leads out");
    zipped(&[("a/up", "->../b"), ("a/up/1.in", "->x")]).judge("list p.zip").refuses("leads out");

    let space = zipped(&[("1.in", &"0".repeat(1000))]);
    let honest = std::fs::read(space.path("p.zip")).unwrap();
    let size_at = honest.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (declared, message) in [(4_000_000_000u32, "would unpack to"), (10, "1.in")] {
        space.write("p.zip", [&honest[..size_at], &declared.to_le_bytes(), &honest[size_at + 4..]].concat());
        space.judge("list p.zip").refuses(message);
    }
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
