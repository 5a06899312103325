//! What a report tells a contestant beside its verdict.

use crate::support::*;

#[test]
fn a_pass_on_samples_says_so_once_and_still_after_a_test_is_added() {
    let space = Space::new().with(&[("sample-1.in", ""), ("sample-1.out", "3"), ("a.txt", "3"), ("a.sh", "echo 3")]);
    let basis = || space.judge("run a.txt --json").exits(0).json()["basis"].clone();
    for command in ["run a.txt", "grade a.sh a.sh -p ."] {
        let Ran { stdout, stderr, .. } = space.judge(command).exits(0);
        assert_eq!((stdout.matches("samples only").count(), &*stderr), (1, ""), "{stdout}");
    }
    ["added-1.in", "added-1.out"].iter().for_each(|name| space.write(name, "3"));
    assert_eq!(basis(), "samples");
    ["padded-1.in", "padded-1.out"].iter().for_each(|name| space.write(name, "3"));
    assert_eq!(basis(), "authored");
    space.write("problem.toml", "basis = 'samples'");
    assert_eq!(basis(), "samples");
    space.judge("run a.txt").shows("100/100 on the samples and added tests only");
}

#[test]
fn flags_say_how_an_output_is_checked() {
    let space = Space::new().with(&[("1.in", ""), ("1.out", "YES 0.5\n"), ("a.txt", "Yes\n0.5000001\n")]);
    let flags = ["--ignore-case", "--tolerance=1e-6", "--compare=tokens"];
    for left_out in flags {
        let others = flags.join(" ").replace(left_out, "");
        let ran = space.judge(&format!("run a.txt {others}")).exits(1);
        assert!(others.split_whitespace().all(|flag| ran.stdout.contains(flag)), "{}", ran.stdout);
    }
    space.shell("judge run a.txt --ignore-case; judge run --compare tokens; judge run --tolerance 1e-6").exits(0);
    space.write("a.sh", "echo Yes; echo 0.5000001");
    space.judge(&format!("grade a.sh -p . {}", flags.join(" "))).exits(0).shows("a.sh 100/100 AC");
    space.judge("run a.txt --tolerance 6").refuses("such as 1e-6");
    space.write("problem.toml", "ignore_case = true\ncompare = 'tokens'");
    space.judge("run a.txt --tolerance 1e-6").exits(0);
    space.judge("run a.txt --tolerance 1e-6 --compare lines").exits(1);
}

#[test]
fn a_checker_may_be_a_flag() {
    needs!("python3");
    let checker = "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2 != int(open(sys.argv[3]).read()) % 2)";
    let space = Space::sum().with(&[("class/check.py", checker), ("class/a.sh", "echo 5"), ("class/b.sh", "echo 4")]);
    let graded = space.judge("grade class -p . --checker class/check.py --json").exits(0).json();
    assert_eq!(column(&graded["results"], "verdict"), "AC WA");
    space.write("gen.py", "import sys\nprint(sys.argv[1])");
    space.judge("stress class/a.sh --gen gen.py --against 1.out --runs 1 --checker nowhere.py").refuses("nowhere.py");
    space.write("three.txt", "3");
    space.judge("stress class/a.sh --gen gen.py --against three.txt --runs 2 --checker class/check.py").exits(0);

    space.write("problem.toml", "[checker]\nsource = 'class/check.py'");
    space.judge("run class/a.sh --ignore-case").exits(1).warns("its checker is not used");
    space.write("problem.toml", "[interactor]\nsource = 'class/check.py'");
    space.judge("run class/a.sh --ignore-case").refuses("no flag can say how to check");
}

#[test]
fn a_checkers_own_points_are_shown_with_their_sum() {
    needs!("python3");
    let scorer = "import sys\nsys.stderr.write('points ' + open(sys.argv[1]).read())\nsys.exit(7)";
    let space = Space::new().with(&[("score.py", scorer), ("a.txt", ""), ("1.in", "1200"), ("2.in", "34.5")]);
    ["1.out", "2.out"].iter().for_each(|name| space.write(name, ""));
    let shows_points = |ran: Ran| ran.shows("1200\n2").shows("34.5\nSum 1234.5");
    shows_points(space.judge("run a.txt --checker score.py").exits(0));
    space.write("a.sh", "");
    space.judge("grade a.sh -p . --checker score.py").shows("1234.5 of the checker's points in all");
    let lone = Space::new().with(&[("score.py", scorer), ("gen.sh", "echo 50"), ("a.sh", "")]);
    lone.judge("stress a.sh --gen gen.sh --against a.sh --runs 1 --checker score.py").exits(0);
    let with_scale = |scale: &str| {
        space.write("problem.toml", format!("[checker]\nsource = 'score.py'\n{scale}"));
        space.judge("run a.txt")
    };
    with_scale("").refuses("\"open\"");
    shows_points(with_scale("scale = 10000").exits(1));
    shows_points(with_scale("scale = 'open'").exits(0).shows("AC Accepted 1234.5/∞"));
    with_scale("scale = 'open'\n[[subtask]]\npoints = 1\ntests = ['*']").refuses("problem.toml:3:9: with an open");
}

/// The hints on the first test, as one text.
fn hints(report: &serde_json::Value) -> String {
    assert_ne!(report["verdict"], "CE", "{report:#}");
    let evidence = &report["tests"][0]["evidence"];
    let all = evidence["hints"].as_array().into_iter().flatten().chain(evidence.get("terminal_hint"));
    all.map(|hint| hint.as_str().unwrap()).collect()
}

#[test]
fn a_near_miss_names_its_cure() {
    for (answer, output, flags, cure) in [
        ("3.141592653590", "3.141592653589793", "", "--tolerance 1e-6"),
        ("0.33333", "0.333", "", "--tolerance 1e-3"),
        ("0.33333", "0.333", "--tolerance 1e-6", "Print more digits"),
        ("1234567", "1.23457e+06", "", "scientific notation"),
        ("YES", "Yes", "", "--ignore-case"),
        ("1 2", "1\n2", "", "--compare tokens"),
        ("0.00", "-0.00", "", "printed a negative zero"),
        ("1 0", "1 -0", "", "printed a negative zero"),
        ("-0.0", "0.0", "", "answer file has a negative zero"),
        ("1000000007", "1000000008", "", ""),
        ("0.5", "0.6", "", ""),
        ("0.5", "nan", "", ""),
    ] {
        let found = hints(&Space::new().with(&[("1.in", ""), ("1.out", answer)]).submit("a.txt", output, flags));
        assert!(found.contains(cure) && found.is_empty() == cure.is_empty(), "{output}: {found}");
    }
}

#[test]
fn files_and_refused_calls_are_named_but_only_on_a_sign_from_the_run() {
    needs!("gcc", "python3", "node", "confinement");
    let space = Space::sum();
    let guarded =
        format!("#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\n// fork()\n{ADD} puts(\"0\");");
    for (name, source, cause) in [
        ("a.c", c(r#"freopen("cows.out", "w", stdout); puts("3");"#), "wrote to the file cows.out"),
        ("a.c", c(&format!(r#"freopen("input.txt", "r", stdin); {ADD} puts("0");"#)), "could not open input.txt"),
        ("a.c", c(r#"if (fork() == 0) puts("3"); wait(0);"#), "It uses fork"),
        ("a.c", c(&guarded), ""),
        ("a.py", "import subprocess\nfork = 0".into(), ""),
        ("a.py", "open('in' + 'put')".into(), "could not open a file"),
        ("a.py", "import socket\nsocket.socket()".into(), "Confinement refused"),
        ("a.js", "process.exit(require('child_process').spawnSync('true').status ?? 1)".into(), "allow_processes"),
        ("a.js", "require('fs').readFileSync(process.platform ? '/dev/stdin' : 'input.txt')".into(), ""),
    ] {
        let found = hints(&space.submit(name, &source, "--time-limit 20"));
        assert!(found.contains(cause) && found.is_empty() == cause.is_empty(), "{source}: {found}");
    }
    space.write("problem.toml", "output_file = 'sum.out'");
    assert!(hints(&space.submit("a.c", &c(ADD), "")).contains("wants the output in sum.out"));
}

/// Each source with its verdict, and a part of its hints. An empty part stands for no hint.
#[track_caller]
fn check_hints(space: &Space, cases: &[(&str, &str, &str, &str)]) {
    for (name, source, verdict, cause) in cases {
        let report = space.submit(name, source, "");
        let found = hints(&report);
        assert_eq!(report["verdict"], *verdict, "{source}");
        assert!(found.contains(cause) && found.is_empty() == cause.is_empty(), "{source}: {found}");
    }
}

fn two_lines() -> Space {
    Space::new().with(&[("problem.toml", "time_limit = 3"), ("1.in", "3\n4\n"), ("1.out", "7\n")])
}

fn java(members: &str, body: &str) -> String {
    format!(
        "import java.util.*; import java.io.*;\nclass A {{\n{members}\npublic static void main(String[] x) throws Exception {{\n{body}\n}} }}"
    )
}

#[test]
fn prompts_are_named_if_the_rest_is_right() {
    needs!("python3", "gcc", "g++", "javac");
    let in_c =
        c(r#"int s = 0, n; for (int i = 1; i < 3; i++) { printf("Enter number %d: ", i); scanf("%d", &n); s += n; }
                    printf("The sum of %d numbers is %d\n", 2, s);"#);
    let in_cpp = "#include <iostream>\nint main() { int a, b; std::cout << \"두 수를 입력하세요\" << std::endl; std::cin >> a >> b; std::cout << a + b; }";
    let in_java = java(
        "",
        r#"Scanner in = new Scanner(System.in); System.out.print("a? "); System.out.println("Sum = " + (in.nextInt() + in.nextInt()));"#,
    );
    check_hints(
        &two_lines(),
        &[
            ("a.py", "print(int(input('first')) + int(input('second')))", "WA", "labels such as \"first\""),
            ("a.py", "print(f'Sum: {int(input()) + int(input())} in all')", "WA", "such as \"Sum:\""),
            ("a.c", &in_c, "WA", "such as \"Enter number\""),
            ("a.cpp", in_cpp, "WA", "such as \"두 수를 입력하세요\""),
            ("a.java", &in_java, "WA", "such as \"a?\""),
            ("a.py", "print(int(input('First: ')) * int(input('Second: ')))", "WA", ""),
            ("a.py", "print('NO')\nprint(7)", "WA", ""),
            ("a.py", "print(3, 4, 7)", "WA", ""),
        ],
    );
}

#[test]
fn waiting_for_enter_is_named_if_the_answer_came_first() {
    needs!("python3", "gcc", "javac");
    let sum = "print(int(input()) + int(input()))";
    let in_java = "Scanner in = new Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); in.nextLine(); in.nextLine();";
    let in_c = c(&format!("{ADD} fflush(stdout); getchar(); while (getchar() != '\\n');"));
    check_hints(
        &two_lines(),
        &[
            ("a.py", &format!("{sum}\ninput()"), "RE", "waited for Enter"),
            ("a.py", &format!("{sum}\ninput('Press Enter to exit')"), "RE", "waited for Enter"),
            ("a.java", &java("", in_java), "RE", "waited for Enter"),
            ("a.c", &in_c, "TLE", "waited for Enter"),
            ("a.c", &in_c.replace("fflush(stdout);", ""), "TLE", "loop that waits for Enter"),
            ("a.c", &c("while (getchar() != '\\n'); for (volatile int i = 1; i;); puts(\"7\");"), "TLE", ""),
            ("a.py", &format!("input()\n{sum}"), "RE", ""),
            ("a.py", &format!("{sum}\n1 / 0"), "RE", ""),
        ],
    );
}

#[test]
fn an_exit_code_is_named_if_the_answer_is_right() {
    needs!("gcc");
    let printing = |answer: u32| c(&format!("puts(\"{answer}\"); return 2;"));
    check_hints(&two_lines(), &[("a.c", &printing(7), "RE", "declare `int main`"), ("a.c", &printing(8), "RE", "")]);
}

#[test]
fn a_second_reader_of_standard_input_is_named() {
    needs!("javac");
    let (read, buffered) = ("new Scanner(System.in).nextInt()", "new BufferedReader(new InputStreamReader(System.in))");
    let helper = format!("static int read() {{ return {read}; }}");
    let too_much = "Scanner in = new Scanner(System.in); for (int i = 0; i < 3; i++) in.nextInt();";
    let cases = [
        (java("", &format!("int a = {read}, b = {read};")), "one Scanner"),
        (java("", &format!("for (int i = 0; i < 2; i++)\n{read};")), "one Scanner"),
        (java(&helper, "read(); read();"), "one Scanner"),
        (java(&helper, "for (int i = 0; i < 2; i++) { read(); }"), "one Scanner"),
        (java("", &format!("Integer.parseInt({buffered}.readLine());\n").repeat(2)), "one BufferedReader"),
        (java("", &format!("// {read}\n{too_much}")), ""),
        (java(&format!("static void solve() {{ {too_much} }}"), "solve();"), ""),
    ];
    check_hints(&two_lines(), &Vec::from_iter(cases.iter().map(|(source, cause)| ("a.java", &**source, "RE", *cause))));
}

#[test]
fn standard_input_is_named_where_the_input_is_a_file() {
    needs!("python3", "gcc");
    let space = Space::sum().with(&[("problem.toml", "time_limit = 20\ninput_file = 'hay.in'")]);
    let unopened = c(&format!("#ifdef LOCAL\nfreopen(\"hay.in\", \"r\", stdin);\n#endif\n{ADD} puts(\"0\");"));
    check_hints(
        &space,
        &[
            ("a.py", ADD_PY, "RE", "in the file hay.in"),
            ("a.c", &unopened, "WA", "in the file hay.in"),
            (
                "a.c",
                &c(&format!("FILE *f = fopen(\"hay.in\", \"r\"); {ADD} puts(\"0\"); fclose(f);")),
                "WA",
                "in the file hay.in",
            ),
            ("a.py", "import sys\nf = open('hay.in')\nsys.stdin = f\nprint(input())", "WA", ""),
            ("a.py", "import sys\nsys.stdin = open('hay.in')\nprint(input())", "WA", ""),
            ("a.c", &c(&format!("freopen(\"hay.in\", \"r\", stdin); {ADD} puts(\"0\");")), "WA", ""),
            ("a.py", "import sys\nsys.stdin = open('hay' + '.in')\nprint(input())", "WA", ""),
        ],
    );
}

#[test]
fn warnings_are_shown_beside_a_failure_also_from_the_cache() {
    needs!("gcc");
    let printing = |value: &str| c(&format!(r#"long sum = 3; int unused; printf("%d\n", {value});"#));
    let space = Space::sum().with(&[("wrong.c", &printing("sum << 32")), ("right.c", &printing("sum"))]);
    for _ in 0..2 {
        assert!(!space.judge("run wrong.c").exits(1).shows("[-Wformat").stdout.contains("-Wunused"));
    }
    assert!(!space.judge("run right.c").exits(0).stdout.contains("warning"));
    space.judge("run right.c -v").exits(0).shows("[-Wformat");
}

#[test]
fn a_small_input_is_whole_a_large_one_has_its_path_and_verbose_shows_all() {
    needs!("gcc");
    let lines = |count: usize| (1..=count).map(|line| format!("line-{line}\n")).collect::<String>();
    let echo = c(r#"for (int c; (c = getchar()) > 0; putchar(c == '-' ? '>' : c)) putc(c == '-' ? '!' : c, stderr);"#);
    let space = Space::new().with(&[("1.in", &lines(25)), ("1.out", "no"), ("a.c", &echo)]);
    space.judge("run a.c").exits(1).shows("line-25");
    space.write("1.in", lines(20_000));
    assert!(!space.judge("run a.c").shows("Input (the start of 1.in)").stdout.contains("line-25"));
    space.write("2.in", "pass-ing");
    space.write("2.out", "pass>ing");
    let ran = space.judge("run a.c -v").exits(1).shows("Accepted on test 2").shows("pass!ing").shows("Expected\n no");
    ["-", ">", "!"].iter().for_each(|mark| assert_eq!(ran.stdout.matches(&format!("line{mark}10000\n")).count(), 1));
}

#[test]
fn a_failing_sample_is_shown_before_a_hidden_test() {
    let space = Space::new().with(&[("a.txt", "0")]);
    for test in ["1", "2", "sample-1", "sample-2"] {
        ["in", "out"].iter().for_each(|extension| space.write(format!("{test}.{extension}"), test));
    }
    space.judge("run a.txt").exits(1).shows("Wrong answer on test sample-1");
    assert_eq!(column(&space.judge("run a.txt --json").json()["tests"], "verdict"), "WA SKIP WA SKIP");
}

#[test]
fn a_test_without_an_answer_is_shown_never_passes_and_stops_nothing() {
    needs!("gcc");
    let space = Space::sum().with(&[("0.in", "31330 7\n"), ("a.c", &c(ADD))]);
    space.judge("run a.c").refuses("0.out is missing").shows("Output\n 31337").shows("1 of 2 passed");
    assert!(!space.path("0.out").exists());
    assert_eq!(column(&space.submit("b.txt", "4", "")["tests"], "verdict"), "JE WA");
    space.judge("run b.txt").exits(1).shows("Wrong answer on test 1").shows("WA Wrong answer 0/100");
    space.judge("grade a.c -p .").refuses("0.out is missing. Write the answer, use `judge add`");
    assert_eq!(space.submit("c.c", &c("abort();"), "")["verdict"], "RE");
}
