use super::*;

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

const MANAGER: &str = r#"int x, right = 1; scanf("%d", &x);
    for (int i = 0; i < 2; i++) {
        FILE *to = fopen(argv[2 + 2 * i], "w"), *from = fopen(argv[1 + 2 * i], "r");
        int y = -1; fprintf(to, "%d\n", x), fflush(to), fscanf(from, "%d", &y);
        right &= y == 2 * x;
    }
    printf("%d\n", right);"#;
const STUB: &str = r#"int x; fscanf(in, "%d", &x); fprintf(out, "%d\n", twice(x));"#;
const TWICE: &str = "int twice(int x) { return 2 * x; }";

#[test]
fn both_protocols_of_the_export_and_both_kinds_of_stub_are_read() {
    needs!("gcc");
    let [streams, pipes] = ["*in = stdin, *out = stdout", r#"*in = fopen(argv[1], "r"), *out = fopen(argv[2], "w")"#]
        .map(|files| c_with("int twice(int);", &format!("FILE {files}; {STUB}")));
    let first = r#""{\"task_type_parameters_Communication_num_processes\": 2}""#;
    for (parameters, stub) in [
        (first, &streams),
        (first, &pipes),
        (r#"[2, "stub", "fifo_io"]"#, &pipes),
        (r#"[2, "stub", "std_io"]"#, &streams),
    ] {
        let space = Space::new().with(&[
            ("p/problem.json", &format!(r#"{{"task_type": "communication", "task_type_params": {parameters}}}"#)),
            ("p/graders/manager.c", &c(MANAGER)),
            ("p/graders/stub.c", stub),
            ("p/tests/1.in", "5"),
            ("echo.c", TWICE),
        ]);
        assert_eq!(scores(&space), "100 = 100/100");
    }
    let batch = r#"{"task_type": "Batch", "task_type_params": ["alone", ["a.txt", ""], "diff"]}"#;
    Space::sum().with(&[("problem.json", batch)]).judge("list .").shows("Input file a.txt");
}

#[test]
fn a_task_is_judged_and_verified_from_its_sources() {
    needs!("gcc", "python3");
    let data = "@subtask samples\nmanual one.in\n@testset few\ngen 2\n@subtask small\n@include few samples\n@subtask full\n@include small\ngen 30";
    let space = Space::new().with(&[
        ("p/problem.json", r#"{"name": "twice", "type": "Batch", "time_limit": 3.0, "memory_limit": 256}"#),
        ("p/subtasks.json", r#"{"subtask_sensitive_validators": ["v.c {subtask}"], "subtasks": {
            "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 40}, "full": {"index": 2, "score": 60}}}"#),
        ("p/solutions.json", r#"{"model.c": {"verdict": "model_solution"},
            "square.c": {"verdict": "correct", "except": {"full": "incorrect"}}}"#),
        ("p/gen/data", data),
        ("p/gen/gen.c", &c("puts(argv[1]);")),
        ("p/gen/input.header", "secret\n"),
        ("p/gen/manual/one.in", "0\r\n"),
        ("p/validator/v.c", &c(r#"int n = 99; scanf("secret %d", &n); return n > (strcmp(argv[1], "full") ? 9 : 50);"#)),
        ("p/grader/c/grader.c", &c_with("int twice(int);", r#"int n; scanf("secret %d", &n); printf("%d", twice(n));"#)),
        ("p/solution/model.c", TWICE),
        ("p/solution/square.c", "int twice(int x) { return x * x; }"),
        ("echo.c", "int twice(int x) { return x * x; }"),
    ]);
    assert_eq!(scores(&space), "0 40 0 = 40/100");
    space.judge("verify p").exits(0).shows("3 inputs valid; 2 of 2");
    space.write("p/gen/data.py", format!("print({:?})", data.replace("gen 2", "gen 10")));
    space.judge("verify p").exits(1).shows("few-01 is invalid for subtask small").shows("got WA in small");

    // A manager that only passes the answer on, for a checker to judge.
    let manager = r#"FILE *to = fopen(argv[2], "w"), *from = fopen(argv[1], "r"); int n; scanf("secret %d", &n);
        fprintf(to, "secret %d\n", n), fclose(to), fscanf(from, "%d", &n), printf("%d", n);"#;
    let checker = r#"int a, b; fscanf(fopen(argv[2], "r"), "%d", &a), fscanf(fopen(argv[3], "r"), "%d", &b); printf("%d", a == b);"#;
    std::fs::remove_file(space.path("p/gen/data.py")).unwrap();
    let space = space.with(&[
        ("p/problem.json", r#"{"type": "Communication", "has_checker": true}"#),
        ("p/grader/manager.c", &c(manager)),
        ("p/checker/checker.c", &c(checker)),
    ]);
    assert_eq!(scores(&space), "0 40 0 = 40/100");
}

#[test]
fn ioi_sources_use_the_grader_that_they_name() {
    needs!("gcc");
    let space = |name: &str| {
        Space::new().with(&[
            ("problem.json", &format!(r#"{{"type": "Batch", "has_checker": false, "grader_name": "{name}"}}"#)),
            ("subtasks.json", r#"{"subtasks": {"all": {"index": 0, "score": 100}}}"#),
            ("solutions.json", r#"{"right.c": {"verdict": "model_solution"}}"#),
            ("gen/data", "@subtask all\ngen #. x\n"),
            ("gen/gen.c", &c(r#"printf("%d", argc);"#)),
            ("grader/c/driver.c", &c_with("int f(int);", r#"printf("%d", f(getchar() - '0'));"#)),
            ("solution/right.c", "int f(int n) { return n; }"),
            ("tests/old.in", ""),
        ])
    };
    expect(&space("driver").submit("a.c", "int f(int n) { return 3; }", "-p ."), "AC", "");
    space("driver").judge("list .").shows("unlisted input left out: tests/old.in");
    space("other").judge("list .").refuses("there is no grader called `other`");
}
