//! Problems with several right answers: the unordered comparisons, and `new --checker`.

use crate::support::*;

/// An imported problem whose answer is two lines, which the site checks with a program.
fn imported(settings: impl AsRef<[u8]>) -> Space {
    let space = Space::new().with(&[
        ("judge.toml", ""),
        ("problems/p/tests/sample/1.in", "5\n"),
        ("problems/p/tests/sample/1.out", "1 4\r\n2 3\r\n"),
        ("same.txt", "1 4\n2 3\n"),
        ("lines.txt", "2 3\n1 4\n"),
        ("tokens.txt", "4 3 2 1\n"),
        ("wrong.txt", "2 3\n2 3\n"),
    ]);
    space.write("problems/p/problem.toml", settings);
    space
}

fn verdicts(space: &Space, flags: &str) -> String {
    let verdict = |name| space.judge(&format!("run {name}.txt -p p --json {flags}")).json()["verdict"].to_string();
    ["same", "lines", "tokens", "wrong"].map(verdict).join(" ").replace('"', "")
}

#[test]
fn a_stated_comparison_stands_in_for_the_checker() {
    let lacking = "lacks = ['checker']\n";
    assert_eq!(verdicts(&imported(lacking), ""), "AC UNSURE UNSURE UNSURE");
    for (mode, wanted) in
        [("tokens", "AC WA WA WA"), ("unordered-lines", "AC AC WA WA"), ("unordered-tokens", "AC AC AC WA")]
    {
        assert_eq!(verdicts(&imported(format!("{lacking}compare = '{mode}'")), ""), wanted);
        assert_eq!(verdicts(&imported(lacking), &format!("--compare {mode}")), wanted);
    }
}

#[test]
fn a_comparison_that_an_import_chose_does_not() {
    let warning = "warning = 'it needs a checker, which the import could not bring; add [checker] to problem.toml'";
    for settings in ["lacks = ['checker']\nany_spacing = true".into(), format!("{warning}\ncompare = 'tokens'")] {
        let space = imported(settings).with(&[("same.txt", "1 4 2 3")]);
        assert_eq!(verdicts(&space, ""), "AC UNSURE UNSURE UNSURE");
    }
}

#[test]
fn a_reordering_names_its_comparison_and_the_rerun_repeats_it() {
    let space = imported("");
    space.judge("run lines.txt -p p").exits(1).shows("--compare unordered-lines");
    space.judge("run tokens.txt -p p").exits(1).shows("--compare unordered-tokens");
    let ran = space.judge("run wrong.txt -p p --compare unordered-lines").exits(1);
    ran.shows("extra line \"2 3\" on line 2; missing line \"1 4\"").shows("--compare=unordered-lines");
}

#[test]
fn a_new_problem_with_a_checker_works_at_once_in_each_language() {
    needs!("g++", "python3", "rustc");
    let space = Space::new().with(&[("judge.toml", ""), ("wrong.txt", "4")]);
    for (language, checker) in [("cpp", "checker.cpp"), ("python", "checker.py"), ("rust", "checker.rs")] {
        space.judge(&format!("new {language} --lang {language} --checker")).exits(0);
        assert!(space.read(format!("problems/{language}/problem.toml")).contains(checker));
        if language == "cpp" {
            space.judge("generate cpp").exits(0);
        }
        let verified = space.judge(&format!("verify {language}")).exits(0);
        assert!(!verified.stderr.contains("checker"), "{}", verified.stderr);
        space.judge(&format!("run wrong.txt -p {language}")).exits(1).shows("differs from the answer");
    }
    space.judge("new plain --lang cpp").exits(0);
    assert!(!space.path("problems/plain/checker.cpp").exists());
}

#[test]
fn a_checker_for_an_existing_problem_gives_no_verdict_until_it_is_finished() {
    needs!("g++", "python3", "rustc");
    let settings = "# Mine\r\nlacks = ['checker']\r\n[languages]\r\npython = { time_limit = 9 }";
    for (flags, checker) in [("", "checker.py"), ("--lang cpp", "checker.cpp"), ("--lang rust", "checker.rs")] {
        let space = imported(settings);
        space.judge(&format!("new p --checker {flags}")).exits(0).shows(&format!("Added problems/p/{checker}"));
        let table = format!("\r\n[checker]\r\nsource = \"{checker}\"\r\n");
        assert_eq!(space.read("problems/p/problem.toml"), format!("{settings}{table}"));
        assert_eq!(verdicts(&space, ""), "AC JE JE JE");
        space.judge("run lines.txt -p p").exits(2).shows(&format!("finish the problem's {checker}"));
    }
    let utf16 = Vec::from_iter(format!("\u{FEFF}{settings}").encode_utf16().flat_map(u16::to_le_bytes));
    let space = imported(utf16);
    space.judge("new p --checker").exits(0);
    let source = space.read("problems/p/checker.py");
    let finished = "return (ACCEPTED if sorted(output) == sorted(answer) else WRONG), ''  #";
    space.write("problems/p/checker.py", source.replace("return FAILED,", finished));
    assert_eq!(verdicts(&space, ""), "AC AC AC WA");
    space.write("problems/p/checker.py", source.replace("return FAILED,", "return output[9], ''  #"));
    assert_eq!(verdicts(&space, ""), "AC JE JE JE");
}

#[test]
fn a_new_checker_overwrites_nothing_and_supplies_no_interactor() {
    needs!("python3");
    for (settings, file, complaint) in [
        ("checker = { source = 'mine.py' }", "mine.py", "names its checker already"),
        ("", "checker.py", "checker.py exists already"),
        ("title = ", "mine.py", "problem.toml:1"),
    ] {
        let space = imported(settings).with(&[(&format!("problems/p/{file}"), "pass")]);
        let before = space.snapshot("");
        space.judge("new p --checker").refuses(complaint);
        assert_eq!(space.snapshot(""), before);
    }
    let space = imported("lacks = ['interactor']").with(&[("crash.py", "exit(1)")]);
    space.judge("new p --checker").exits(0);
    space.judge("run crash.py -p p").exits(2).shows("needs an interactor");
}

fn settle(space: &Space, file: &str, ruling: &str) -> Ran {
    let question = space.judge(&format!("run {file} -p p --json")).json()["question"].as_str().unwrap().to_owned();
    let shown = format!("judge settle {question} {ruling}");
    space.judge(&format!("run {file} -p p")).exits(1).shows("your output is right too").shows(&shown);
    space.judge(&format!("settle {question} {ruling}")).exits(0)
}

#[test]
fn a_ruling_on_an_output_holds_for_that_output_alone() {
    for lack in ["checker", "tolerance"] {
        let space = imported(format!("lacks = ['{lack}']"));
        settle(&space, "lines.txt", "wrong").shows("Accepted 1 output for p");
        settle(&space, "wrong.txt", "right").shows("That output is a wrong answer from now on");
        assert_eq!(verdicts(&space, ""), "AC AC UNSURE WA");
    }
}

#[test]
fn rulings_on_outputs_cover_generated_tests_and_outlast_them() {
    needs!("gcc");
    let split = |first: &str| c(&format!(r#"int n; scanf("%d", &n); printf("%d %d\n", {first}, n - {first});"#));
    let space = imported("basis = 'samples'\nlacks = ['checker']").with(&[
        ("problems/p/input.format", "N\nwhere\n2 <= N <= 20\n"),
        ("problems/p/tests/sample/1.out", "1 4\n"),
        ("one.c", &split("1")),
        ("late.c", &split("(1 + n / 10)")),
        ("zero.c", &split("(n < 15)")),
    ]);
    space.judge("generate p --with one.c").exits(0);
    settle(&space, "late.c", "wrong").shows("Accepted 11 outputs");
    settle(&space, "zero.c", "right").shows("Added test added-1");
    space.judge("generate p").exits(0);
    space.judge("run late.c -p p").exits(0).shows("this output was ruled right").shows("You have accepted 11 outputs");
    space.judge("run zero.c -p p").exits(1).shows("Wrong answer on test added-1").shows("WA Wrong answer");
}

#[test]
fn ruling_a_guessed_input_out_accepts_no_output() {
    needs!("gcc");
    let print = |first: &str| c(&format!(r#"int n; scanf("%d", &n); printf("%d 4\n", {first});"#));
    let space = imported("basis = 'samples'\nlacks = ['checker']").with(&[
        ("problems/p/input.format", "inferred 0\nN\nwhere\n2 <= N <= 20\n"),
        ("problems/p/tests/sample/1.out", "1 4\n"),
        ("one.c", &print("1")),
        ("late.c", &print("1 + n / 10")),
    ]);
    space.judge("generate p --with one.c").exits(0);
    let question = space.judge("run late.c -p p --json").json()["question"].clone();
    space.judge(&format!("settle {} wrong", question.as_str().unwrap())).exits(0).shows("Set 11 tests of p aside");
    assert_eq!(space.judge("run late.c -p p --json").json()["worth"]["accepted_outputs"], 0);
}

#[test]
fn another_right_answer_stays_unsure_when_it_is_shrunk_or_found_by_stress() {
    needs!("gcc");
    let print = |order: &str| {
        c(&format!(
            r#"int n, a[99]; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i); printf("%d %d\n", {order});"#
        ))
    };
    let space = imported("basis = 'samples'\nlacks = ['checker']").with(&[
        ("problems/p/input.format", "N\nA[N]\nwhere\n12 <= N <= 30\n1 <= A <= 999999\n"),
        ("problems/p/tests/sample/1.in", "12\n1 4 1 1 1 1 1 1 1 1 1 1\n"),
        ("problems/p/tests/sample/1.out", "1 4\n"),
        ("one.c", &print("a[0], a[1]")),
        ("other.c", &print("a[a[0] % 1000 > 499 && a[0] % 1000 < 999], a[a[0] % 1000 <= 499 || a[0] % 1000 == 999]")),
    ]);
    space.judge("generate p --with one.c").exits(0);
    space
        .judge("run other.c -p p")
        .exits(1)
        .shows("shrunk")
        .shows("UNSURE May be wrong")
        .shows("your output is right too");
    let found = space.judge("stress other.c -p p --json --shrink-time 0").json();
    assert_eq!(column(&found["unsure"]["doubts"], "kind"), "several-answers");
}
