//! `generate`, `input.format`, and what `run`, `stress`, `verify` and `regen` make of them.

use crate::support::*;

const STATEMENT: &str = "## Input\n\n첫째 줄에 수의 개수 N이 주어진다. (1 ≤ N ≤ 200,000)\n\n\
    둘째 줄에 N개의 정수 A_i가 주어진다. (1 ≤ A_i ≤ 1,000,000,000)\n\n## Output\n\n합을 출력한다.\n";
const FORMAT: &str = "N\nA[N]\nwhere\n1 <= N <= 50\n1 <= A <= 1000\n";

/// A program that reads the numbers into `a`, has their sum in `s`, and then does something more.
fn summing(more: &str) -> String {
    c(&format!(
        r#"static long a[200000]; long n, s = 0; scanf("%ld", &n);
        for (int i = 0; i < n; i++) {{ scanf("%ld", a + i); s += a[i]; }} {more} printf("%ld\n", s);"#
    ))
}

/// A problem as an import leaves it, with a right solution.
fn imported() -> Space {
    Space::new().with(&[
        ("judge.toml", ""),
        ("problems/sum/problem.toml", "basis = 'samples'\ntime_limit = '2s'\n"),
        ("problems/sum/statement.md", STATEMENT),
        ("problems/sum/tests/sample/1.in", "3\n10 4 7\n"),
        ("problems/sum/tests/sample/1.out", "21\n"),
        ("right.c", &summing("")),
    ])
}

/// The same with a format of a person's, whose inputs are small.
fn described() -> Space {
    imported().with(&[("problems/sum/input.format", FORMAT)])
}

#[test]
fn generated_tests_catch_what_the_samples_let_through() {
    needs!("gcc");
    let space = imported();
    let overflows = summing("s = (int)s;");
    let quadratic = summing("volatile long w = 0; for (long i = 0; i < n * n && i < 30000000000; i++) w++;");
    expect(&space.submit("overflows.c", &overflows, "-p sum"), "AC", "");

    let made = space.judge("generate sum --with right.c --json").exits(0).json()["problems"][0].clone();
    assert!(made["inferred"] == true && made["bytes"].as_u64().unwrap() < 20 << 20, "{made}");
    assert!(space.read("problems/sum/input.format").contains("\nN\nA[N]\n"));
    let report = space.submit(
        "other.c",
        &c(r#"long s = 0, x; scanf("%*d"); while (scanf("%ld", &x) > 0) s += x; printf("%ld\n", s);"#),
        "-p sum",
    );
    assert_eq!([&report["verdict"], &report["basis"]], ["AC", "generated"]);
    expect(&space.submit("quadratic.c", &quadratic, "-p sum"), "TLE", "");
    let ran = space.judge("run overflows.c -p sum").exits(1).shows("Wrong answer on test generated/");
    ran.shows("a statement that was read in full").shows("WA Wrong answer 0/100 on generated tests");
}

#[test]
fn a_failure_is_shown_on_a_smaller_valid_input() {
    needs!("gcc");
    let space = imported().with(&[("problems/sum/input.format", "N\nA[N]\nwhere\n3 <= N <= 50\n4 <= A <= 1000\n")]);
    space.judge("generate sum --with right.c").exits(0);
    let report = space.submit("wrong.c", &summing("s += n > 3 && s > 1000;"), "-p sum");
    let failure = &report["generated_failure"];
    let shrunk = space.read(failure["smallest"]["input_file"].as_str().unwrap());
    let original = space.read(format!("problems/sum/tests/{}.in", failure["test"].as_str().unwrap()));
    assert!(shrunk.len() < original.len() && failure["inferred_format"].is_null(), "{report:#}");
    space.write("problems/sum/tests/shrunk.in", shrunk);
    space.judge("regen sum").exits(0);
    space.judge("verify sum").exits(0).shows("inputs valid");
    space.judge("run wrong.c -p sum --test shrunk").exits(1).shows("Wrong answer");
}

/// The solution that fails on every input leaves the shrinker nothing but the format to hold it back.
#[test]
fn all_that_is_shrunk_is_valid() {
    needs!("gcc");
    let space = Space::new().with(&[("one.c", &c("puts(\"1\");")), ("two.c", &c("puts(\"2\");"))]);
    for (index, format) in [
        "N\nA[N]\nwhere\n4 <= N <= 50\nA is a permutation\nA[1] == 3",
        "N\nrepeat N - 1: u v w\nwhere\n4 <= N <= 30\n1 <= u, v <= N\n(u, v) is a tree\n5 <= w <= 99\nw is increasing",
        "R C\nG[R][C] unspaced\nwhere\n3 <= R, C <= 20\nG in \".\", \"#\", \"S\"\ncount(G, \"S\") == 1\nborder(G) == \"#\"",
        "repeat 2..9 until \"0\": S\nwhere\nS is balanced \"()\"\n4 <= len(S) <= 20\nS is distinct",
    ].iter().enumerate() {
        space.write(format!("p{index}/input.format"), format);
        for seed in [5, 6, 7, 14] {
            space.judge(&format!("stress two.c -p p{index} --against one.c --seed {seed} --save")).exits(1);
        }
        space.judge(&format!("verify p{index}")).exits(0).shows("4 inputs valid");
    }
}

#[test]
fn regen_makes_the_same_files_without_the_users_solution() {
    needs!("gcc");
    let space = described();
    space.judge("generate sum --with right.c").exits(0).shows("Format: problems/sum/input.format");
    let before = space.snapshot("problems");
    space.write("right.c", summing("s++;"));
    std::fs::remove_dir_all(space.path("problems/sum/tests/generated")).unwrap();
    space.judge("run right.c -p sum").refuses("run `judge regen sum`");
    space.judge("regen sum").exits(0);
    assert!(space.snapshot("problems") == before);
    assert_eq!(space.judge("list sum --json").json()["problems"][0]["basis"], "authored");
}

#[test]
fn an_edited_format_is_kept_and_its_tests_replace_the_old_ones() {
    needs!("gcc");
    let space = imported().with(&[("problems/sum/statement.md", &STATEMENT.replace("200,000", "30"))]);
    space.judge("generate sum --format-only").exits(0);
    space.write("problems/sum/statement.md", STATEMENT.replace("200,000", "40"));
    space.judge("generate sum --with right.c").exits(0);
    let edited =
        space.read("problems/sum/input.format").replace("N <= 40", "N <= 3").replace("1 <= A <= 10^9", "A in 4, 7, 10");
    assert!(edited.contains("N <= 3 "), "{edited}");
    space.write("problems/sum/input.format", &edited);
    space.judge("verify sum").exits(0).warns("input.format has changed since the tests were made");

    space.judge("regen sum").refuses("input.format has changed");
    let made = space.judge("generate sum --json").exits(0).json()["problems"][0]["tests"].as_u64().unwrap();
    assert_eq!(space.read("problems/sum/input.format"), edited);
    assert!(made < 40 && space.snapshot("problems/sum/tests/generated").len() as u64 == 2 * made);
}

#[test]
fn doubtful_inputs_are_dropped_with_the_reason() {
    needs!("gcc");
    let has_none = |space: &Space, count: &[u8]| {
        let mut files = space.snapshot("problems/sum/tests/generated").into_iter();
        files.all(|(path, content)| path.extension().unwrap() == "out" || !content.starts_with(count))
    };
    let fragile = summing("if (n == 1) abort(); if (n == 2) { volatile int big = 2147483647; big += (int)n; }");
    let space = described().with(&[("fragile.c", &fragile)]);
    let ran = space.judge("generate sum --with fragile.c").exits(0);
    ran.shows("fragile.c crashes").shows("fragile.c trips the checks of its debug build");
    assert!(has_none(&space, b"1\n") && has_none(&space, b"2\n"));

    // A setter's reference is not put to the vote.
    let space = described().with(&[
        ("problems/sum/problem.toml", "reference = 'reference.c'"),
        ("problems/sum/reference.c", &summing("")),
        ("other.c", &summing("s += n == 4;")),
    ]);
    space.judge("generate sum --with other.c").exits(0).shows("other.c gives another answer");
    assert!(has_none(&space, b"4\n"));
}

#[test]
fn a_solutions_own_infinity_is_no_answer() {
    needs!("gcc");
    let space = imported().with(&[("lost.c", &summing("if (n == 1 && s < 99) s = 54321;"))]);
    space.judge("generate sum --with lost.c").exits(0).shows("the answer has 54321, which may stand for infinity");

    let table = summing("long ready[] = {1, 20, 300, 54321}; if (n == 1 && s < 99) s = ready[3];");
    let ran = imported().with(&[("table.c", &table)]).judge("generate sum --with table.c").exits(0);
    assert!(!ran.stdout.contains("54321"), "{}", ran.stdout);
}

#[test]
fn a_solutions_complaint_is_no_answer() {
    needs!("gcc");
    let space = imported().with(&[("fussy.c", &summing(r#"if (n == 1) return puts("Unexpected input") < 0;"#))]);
    space.judge("generate sum --with fussy.c").exits(0).shows("the answer has the word Unexpected");
}

#[test]
fn a_doubt_is_told_with_the_format_too() {
    let space =
        imported().with(&[("problems/sum/statement.md", "## Input\n첫째 줄에 N, 둘째 줄에 점수 N개가 주어진다.")]);
    let ran = space.judge("generate sum --format-only").exits(0);
    assert!(ran.stderr.contains("check the format with care, since no bound was found for A"), "{}", ran.stderr);
}

#[test]
fn a_layout_that_fits_by_chance_is_found_out_by_the_solution() {
    needs!("gcc");
    // The sample's list is as long as N, but the solution reads K values.
    let statement = "## Input\nThe first line has N and K (1 ≤ N, K ≤ 50). The next line has numbers from 1 to 99.";
    let adding = |more: &str| {
        c(&format!(
            r#"int n, k, s = 0, x; scanf("%d %d", &n, &k); while ({more} && scanf("%d", &x) == 1) s += x; printf("%d\n", s);"#
        ))
    };
    let space = imported().with(&[
        ("problems/sum/statement.md", statement),
        ("problems/sum/tests/sample/1.in", "3 3\n10 4 7\n"),
        ("counting.c", &adding("k--")),
        ("longer.c", &adding("(k == 3 && n-- > 0 || k != 3)")),
        ("greedy.c", &adding("k")),
    ]);
    // No layout satisfies one that stops at the end of the sample, but reads on in other inputs.
    space.judge("generate sum --with longer.c").refuses("longer.c reads more values than the inferred layout has");
    space.judge("generate sum --with counting.c").exits(0);
    assert!(space.read("problems/sum/input.format").contains("\nN K\nA[K]\n"));
    // One that reads to the end of any input says nothing of the layout.
    space.judge("generate sum --with greedy.c --without counting.c").exits(0);
    assert!(space.read("problems/sum/input.format").contains("\nN K\nA[N]\n"));
}

#[test]
fn a_problem_that_cannot_have_good_tests_gets_none() {
    needs!("gcc");
    let refused = |files: &[(&str, &str)], with: &str, cause: &str| {
        let space = imported().with(files);
        let before = space.snapshot("problems");
        space.judge(&format!("generate sum {with}")).refuses(cause);
        assert!(space.snapshot("problems") == before, "{cause}");
    };
    let with = "--with right.c";
    refused(
        &[("problems/sum/input.format", FORMAT), ("problems/sum/trusted", "")],
        with,
        "trusted is in the way of a folder",
    );
    refused(
        &[("problems/sum/generated.toml", "trusted = ['statement.md']")],
        with,
        "names a file or a program that the judge cannot have saved",
    );
    refused(
        &[("problems/sum/input.format", &format!("{FORMAT}subtask all: N % 2 == 0 and N % 4 == 1"))],
        with,
        "found no value of N",
    );
    refused(&[], "", "there is no solution to trust; pass an accepted one with --with FILE");
    refused(&[("right.c", &summing("s++;"))], with, "right.c cannot be trusted: it gets WA on test sample/1");
    refused(&[("problems/sum/problem.toml", "lacks = ['interactor']")], with, "it needs a program of the jury's");
    refused(
        &[("problems/sum/tests/sample/1.in", "3*(4+3)\n"), ("right.c", &c("puts(\"21\");"))],
        with,
        "its input is not understood",
    );
    refused(
        &[("problems/sum/statement.md", &STATEMENT.replace("둘째 줄에", "둘째 줄에 전위 순회한"))],
        with,
        "a traversal of a tree",
    );
    refused(
        &[("problems/sum/input.format", "N\nA[M]\n")],
        with,
        "problems/sum/input.format:2:3: no value above is called `M`",
    );
    refused(
        &[("problems/sum/input.format", &FORMAT.replace("1000", "9"))],
        with,
        "line 2: A is 10, which breaks `1 <= A <= 9`",
    );
    refused(
        &[("problems/sum/input.format", FORMAT), ("right.c", &summing("if (s != 21 || n != 3) abort();"))],
        with,
        "no input could be trusted",
    );
    refused(
        &[("problems/sum/input.format", FORMAT), ("problems/sum/tests/generated/01.in", "1\n7\n")],
        with,
        "01.in is in the way",
    );
}

#[test]
fn a_copied_solution_that_the_user_has_edited_stays() {
    needs!("gcc");
    let space = described().with(&[("other.c", &summing("s += 0;"))]);
    space.judge("generate sum --with right.c").exits(0);
    space.judge("generate sum --with other.c --without right.c").exits(0);
    assert!(!space.path("problems/sum/trusted/right.c").exists());
    space.write("problems/sum/trusted/other.c", summing("s += 0; /* mine */"));
    space.judge("generate sum").exits(0);
    space.judge("generate sum --with other.c").exits(0);
    space.judge("generate sum --with right.c --without other.c").exits(0);
    assert!(space.read("problems/sum/trusted/other.c").contains("mine"));
}

#[test]
fn a_setters_validator_reference_and_comparison_hold() {
    needs!("gcc");
    let settings = "basis = 'samples'\ncompare = 'lines'\nreference = 'reference.c'\nvalidator = 'validator.c'\n[[subtask]]\npoints = 9\n";
    let space = imported().with(&[
        ("problems/sum/problem.toml", settings),
        (
            "problems/sum/input.format",
            "N\nA[N]\nwhere\n1 <= N <= 90000\n1 <= A <= 1000\nsubtask 1: N == 90000\nsubtask 1: A >= 100",
        ),
        ("problems/sum/reference.c", &summing("if (n == 2) abort();")),
        ("problems/sum/validator.c", &c(r#"int n; scanf("%d", &n); return n == 1;"#)),
    ]);
    space
        .judge("generate sum --with right.c")
        .exits(0)
        .shows("the validator objects, as on `1 / ")
        .shows("reference.c crashes");
    space.judge("regen sum --check").exits(0);
    assert_eq!(space.submit("a.c", &summing(""), "-p sum")["score"], 9);
    expect(&space.submit("a.c", &summing("puts(\"\");"), "-p sum"), "WA", "");
}

#[test]
fn subtasks_get_their_tests_from_the_statement() {
    needs!("gcc");
    let subtasks = "\n## Subtasks\n\n| Number | Points | Limit |\n|---|---|---|\n| 1 | 30 | N ≤ 5 |\n| 2 | 70 | 추가 제약 조건 없음 |\n";
    let space = imported().with(&[
        ("problems/sum/statement.md", &(STATEMENT.replace("200,000", "90") + subtasks)),
        (
            "problems/sum/problem.toml",
            "basis = 'samples'\n[[subtask]]\npoints = 30\ntests = []\n[[subtask]]\npoints = 70\ntests = []\n",
        ),
    ]);
    space.judge("generate sum --with right.c").exits(0);
    assert_eq!(space.submit("a.c", &summing("s += n > 5;"), "-p sum")["score"], 30);
    assert_eq!(space.submit("a.c", &summing("s += n == 5;"), "-p sum")["score"], 0);
}

#[test]
fn a_backup_needs_no_argument() {
    needs!("gcc");
    let space = described().with(&[
        ("problems/sum/submissions.toml", "[[submission]]\nfile = '1.c'\nlanguage = 'c'\nverdict = 'AC'\n[[submission]]\nfile = '2.c'\nlanguage = 'c'\nverdict = 'WA'\n"),
        ("solutions/sum/1.c", &summing("")),
        ("solutions/sum/2.c", &summing("s += n == 1;")),
        ("problems/unsolved/problem.toml", "basis = 'samples'"),
    ]);
    space.judge("verify sum").exits(1);
    space.judge("generate").exits(0).shows("Answers from solutions/sum/1.c").warns("passed over 1 problem");
    space.judge("verify sum").exits(0);
}

#[test]
fn stress_needs_only_samples() {
    needs!("gcc");
    let space = Space::new().with(&[
        ("1.in", "4\n10 4 7 4\n"),
        ("1.out", "25\n"),
        ("right.c", &summing("")),
        ("wrong.c", &summing("s += a[0] == a[1];")),
    ]);
    let before = space.snapshot("");
    let ran = space.judge("stress wrong.c --against right.c").exits(1).warns("inferred format").warns("A[N]");
    ran.shows("Input\n 2\n 4 4\n");
    assert!(space.snapshot("") == before);
    space.write("checker.c", c("return 3;"));
    space.judge("stress right.c --against right.c --checker checker.c").refuses("checker");
}

#[test]
fn without_a_reference_stress_tries_the_speed() {
    needs!("gcc");
    let space = imported();
    space.write("slow.c", summing("volatile long w = 0; for (long i = 0; i < n * n && i < 30000000000; i++) w++;"));
    space
        .judge("stress right.c -p sum --runs 3")
        .exits(0)
        .shows("Fast enough on 3 large inputs")
        .shows("No output was checked");
    space.judge("stress right.c -p sum --save").refuses("--save needs a solution that writes the answer");
    let found = space.judge("stress slow.c -p sum --json").exits(1).json();
    assert_eq!(found["verdict"], "TLE");
    assert!(space.read(found["input_file"].as_str().unwrap()).starts_with("200000\n"));
}

#[test]
fn the_bundled_tests_pass_their_formats() {
    let space = Space::examples();
    for name in ["queen", "pipe"] {
        // The format alone is to decide, so the validator and the solutions go.
        let path = format!("problems/{name}/problem.toml");
        let old = space.read(&path);
        let kept = old.find("[[subtask]]").map_or("", |start| &old[start..old.find("[expect]").unwrap()]);
        space.write(&path, kept);
        space.judge(&format!("verify {name}")).exits(0).shows("inputs valid");
    }
    space.write("problems/queen/tests/1/bad.in", "1 2 2\n.#\n1 1\n1 2\n");
    let ran = space.judge("verify queen").exits(1).shows("test 1/bad is invalid: line 4: Ce is 2, which breaks");
    ran.shows("test 1/bad is invalid for subtask 1: line 1: K is 2, which breaks `subtask 1: K == 1` (problems/queen/input.format:13)");
}

#[test]
fn the_manuals_walk_and_formats_work() {
    needs!("g++");
    assert!(Space::new().follow(include_str!("../../docs/generating.md")) >= 5);
    let formats = include_str!("../../docs/input-format.md").split("```format\n").skip(1);
    let space = Space::new().with(&[("idle.c", &c(""))]);
    for format in formats.map(|rest| rest.split("```").next().unwrap()) {
        space.write("p/input.format", format);
        space.judge("stress idle.c -p p --runs 1").exits(0).shows("Fast enough");
    }
}
