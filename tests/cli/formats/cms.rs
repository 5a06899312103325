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
