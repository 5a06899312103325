use super::*;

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
