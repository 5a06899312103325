//! Run, and what the editor is told about a failure.

use super::alone::{TOP, TOP_OR_ZERO, top};
use super::classroom::{course, lesson};
use super::{Client, Reply, serve};
use crate::support::{ADD, Space, c, has, needs};

fn run(me: &Client, problem: &str, [language, source, input]: [&str; 3]) -> Reply {
    let fields = [("language", language), ("source", source), ("input", input)];
    me.outcome(me.upload(&format!("/problems/{problem}/try"), &fields))
}

/// Each marked line, with its words.
fn marks(page: &Reply) -> Vec<String> {
    let lines = page.select("[data-line]", Some("data-line"));
    lines.iter().zip(page.select("[data-line]", None)).map(|(line, words)| format!("{line} {words}")).collect()
}

#[test]
fn a_compile_error_is_marked_at_its_line() {
    let space = Space::course();
    let (_site, me) = serve(&space, "");
    let all = [
        ("gcc", "c", "int main() {\n  int unused;\n  return oops;\n}", "oops"),
        ("g++", "cpp", "int main() {\n  int unused;\n  return oops;\n}", "oops"),
        ("rustc", "rust", "fn main() {\n  let unused = 1;\n  oops();\n}", "oops"),
        ("javac", "java", "public class Main {\n  public static void main(String[] a) {\n    oops();\n}}", "symbol"),
        ("go", "go", "package main\nfunc main() {\n  oops()\n}", "oops"),
        ("python3", "python", "a = 1\n\nb = = 2", "SyntaxError"),
        ("node", "javascript", "let a = 1;\n\nlet = = 2;", "SyntaxError"),
        ("ruby", "ruby", "a = 1\n\nb = = 2", "syntax error"),
        ("mcs", "csharp", "class A {\n  static void Main() {\n    oops();\n}}", "oops"),
        ("fpc", "pascal", "begin\n\n  oops;\nend.", "oops"),
        ("ocamlopt", "ocaml", "let a = 1\n\nlet () = oops", "oops"),
        ("ghc", "haskell", "main :: IO ()\n\nmain = oops", "oops"),
    ];
    for (_, language, source, words) in all.into_iter().filter(|(tool, ..)| has(tool)) {
        let page = run(&me, "sum", [language, source, ""]).shows("Compile error");
        let marks = marks(&page);
        let is_right =
            marks.iter().all(|own| own.starts_with("3 ")) && marks.first().is_some_and(|own| own.contains(words));
        assert!(is_right, "{language}: {marks:?} in {:?}", page.select("pre", None));
    }
    needs!("gcc");
    assert!(marks(&me.outcome(me.submit("sum", "c", all[0].2)))[0].starts_with("3 error"));
}

#[test]
fn a_crash_is_named_with_its_line_for_a_student_too() {
    needs!("confinement", "gcc", "g++", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let in_c = "#include <stdio.h>\nint a[3], i;\nint main() { scanf(\"%d\", &i);\n  a[i] = 1;\n}";
    for who in [&teacher, &students[0]] {
        for language in ["c", "cpp"] {
            let page = run(who, "sum", [language, in_c, "100000000"]).shows(&format!("main.{language}:4 a[i] = 1;"));
            assert_eq!(marks(&page), ["4 index out of bounds"]);
        }
        assert_eq!(marks(&run(who, "sum", ["python", "\n1 // int(input())", "0"])), ["2 division by zero"]);
    }
}

#[test]
fn a_crash_does_not_show_a_student_the_grader() {
    needs!("confinement", "gcc");
    let space = course().with(&[
        ("problems/sum/problem.toml", "[grader.c]\nfiles = ['grader.c']"),
        ("problems/sum/grader.c", "int f(int); int main() { return f(0) + 987654; }"),
    ]);
    let (_site, teacher, students) = lesson(&space);
    let fields = ["c", "int f(int a) {\n  return *(volatile int *)(long)a;\n}", ""];
    run(&students[0], "sum", fields).shows("Runtime error").shows("main.c:2").lacks("987654").lacks("grader.c");
    run(&teacher, "sum", fields).shows("main.c:2");
}

#[test]
fn a_failing_input_is_given_whole_and_can_be_run() {
    needs!("confinement", "gcc");
    let long = format!("123450 1{}\n", " ".repeat(2 << 20));
    let space = course().with(&[("problems/sum/tests/2/secret.in", &long)]);
    let (_site, teacher, students) = lesson(&space);
    let ann = &students[0];
    ann.outcome(ann.submit("sum", "c", &c("puts(\"7\");"))).lacks("Send to Run");
    let page = teacher.get("/submissions/1");
    let [input, answer] = ["data-input", "data-answer"].map(|name| page.select("[data-input]", Some(name)).remove(0));
    assert!(teacher.get(&input).body == long);
    assert_eq!(teacher.get(&answer).body, "123451\n");
    run(&teacher, "sum", ["c", &c(ADD), &long]).shows("Output 123451");
    for path in [&*input, &answer, "/submissions/1/failure/input?test=hidden%201", "/submissions/1/failure/input"] {
        ann.get(path).is(404);
    }

    let sample = ann.outcome(ann.submit("sum", "c", &c(""))).select("[data-input]", Some("data-input"));
    assert_eq!(Vec::from_iter(sample.iter().map(|path| ann.get(path).body)), ["3 4\n"]);
    students[1].get(&sample[0]).is(404);

    let own = teacher.outcome(teacher.submit("exam", "c", &c(""))).select("[data-input]", Some("data-input")).remove(0);
    space.write("problems/exam/1.in", "2\n");
    teacher.get(&own).is(400).shows("the problem has changed");
}

#[test]
fn a_shrunk_input_is_given_with_its_own_answer() {
    needs!("python3");
    let space = top()
        .with(&[("problems/top/problem.toml", "basis = 'samples'\nreference = 'a.py'"), ("problems/top/a.py", TOP)]);
    space.write("problems/top/input.format", "N\nA[N]\nwhere\n1 <= N <= 50\n-9 <= A <= 9\n");
    let (_site, me) = serve(&space, "");
    let wrong_when_long = format!("{}if int(n) > 35: print(1)\n", TOP_OR_ZERO.replace("input(), 0", "input(), -9"));
    me.outcome(me.submit("top", "python", &wrong_when_long)).shows("a smaller input than");
    let [input, answer] =
        ["input", "answer"].map(|side| me.get(&format!("/submissions/1/failure/{side}")).is(200).body);
    let largest = input.split_whitespace().skip(1).map(|own| own.parse::<i32>().unwrap()).max().unwrap();
    assert_eq!(answer, format!("{largest}\n"));
}

#[test]
fn run_talks_with_the_jury_or_says_why_not() {
    needs!("confinement", "python3");
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(sys.stdin.readline().strip() != str(2 * n))";
    let space = course().with(&[
        ("problems/talk/problem.toml", "[interactor]\nsource = 'jury.py'"),
        ("problems/talk/jury.py", interactor),
        ("problems/talk/tests/sample/1.in", "21\n"),
    ]);
    let (_site, teacher, students) = lesson(&space);
    teacher.post("/class/problems/talk/assign", "");
    teacher.get("/problems/talk").shows("The jury reads this as its test");
    let (ann, double) = (&students[0], "print(2 * int(input()))");
    run(&teacher, "talk", ["python", double, "617"]).shows("AC on your input").shows("1234");
    run(&teacher, "talk", ["python", "print(input())", "617"]).shows("Wrong answer");
    assert_eq!(marks(&run(&teacher, "talk", ["python", "\n1 // 0", "1"])), ["2 division by zero"]);
    run(&teacher, "talk", ["python", double, "x"]).lacks("Finished");
    run(ann, "talk", ["python", double, "21"]).shows("AC on your input").shows("42");
    run(ann, "talk", ["python", double, "617"]).shows("Run takes only a sample's input").lacks("1234");
}
