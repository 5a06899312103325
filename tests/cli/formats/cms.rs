use super::*;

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

fn task(settings: &str, tests: &[&str]) -> Space {
    let space =
        Space::new().with(&[("echo.c", &echo()), ("p/task.yaml", &format!("infile: ''\noutfile: ''\n{settings}"))]);
    add_tests(&space, tests, ["p/input/input*.txt", "p/output/output*.txt"]);
    space
}

#[test]
fn a_cms_threshold_bounds_what_the_checker_prints() {
    needs!("gcc");
    let settings = "n_input: 3\nscore_type: GroupThreshold\nscore_type_parameters: [[10, 1, 7], [20, 1, 6], [0, 1, 1]]";
    let space = task(settings, &["0", "1", "2"]);
    assert_eq!(scores(&space), "10 20 0 = 30/30");
    assert_eq!(scores(&space.with(&[("p/check/checker.c", &c(r#"puts("7");"#))])), "10 0 0 = 10/30");
}

#[test]
fn cms_subtasks_include_others_in_any_order() {
    needs!("gcc");
    let lines = "#ST: 1\n#STDEP: *\na\n#ST: 9\n#STDEP: last\nb\n#ST: 20\n#STDEP: 2\nc\n#ST: 70\n#STNAME: last\nd\n";
    assert_eq!(scores(&task("", &["0", "1", "2", "3!"]).with(&[("p/gen/GEN", lines)])), "1 0 0 0 = 1/100");
}

#[test]
fn cases_gen_uses_its_first_programs_and_counts_subtasks_from_zero() {
    needs!("gcc");
    let lines = ":GEN g gen/g.c\n:VAL v gen/v.c $INPUT $ST_NAME $ST_NUM\n:SUBTASK 100 small\n5\n";
    let space = task("", &[]).with(&[
        ("p/gen/cases.gen", lines),
        ("p/gen/g.c", &c("puts(argv[1]);")),
        ("p/gen/v.c", &c(r#"return strcmp(argv[2], "small") || strcmp(argv[3], "0") || !fopen(argv[1], "r");"#)),
        ("p/sol/solution.c", &echo()),
    ]);
    space.judge("verify p").exits(0).shows("1 input valid; 1 of 1");
}

#[test]
fn cms_settings_and_inputs_that_do_not_count_are_named() {
    let space = task("score_type: GroupMin\ntime_limt: 3\ntitle: no", &["0", "2"]);
    let ran = space.judge("list p").shows("`score_type` is ignored").shows("did you mean `time_limit`");
    ran.shows("1 unlisted input left out: input/input2.txt").shows("p no").shows("states no time limit");
    task("n_input: 2", &["0"]).with(&[("p/gen/GEN", "a")]).judge("list p").shows("`n_input` is 2, but");
    task("", &["0"]).with(&[("p/cor/checker.py", "")]).judge("list p").shows("cor/checker.py is not used");
    task("user_io: fifo", &[]).judge("list p").refuses("fifo_io");
    task("output_only_testcases: '0'", &[]).judge("list p").refuses("output-only");
}

#[test]
fn a_cms_solution_may_open_its_streams_by_their_usual_names() {
    needs!("gcc");
    let reopening = c(r#"freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout); putchar(getchar());"#);
    let opening = c(r#"putc(getc(fopen("input.txt", "r")), fopen("output.txt", "w"));"#);
    let both = c(r#"putc(putchar(getchar()), fopen("output.txt", "w"));"#);
    for source in [reopening, opening, both] {
        expect(&task("", &["0", "1"]).submit("a.c", &source, "-p p"), "AC", "");
    }
}
