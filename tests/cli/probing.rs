//! A collection's validator settles what inference has had to guess.

use crate::support::*;

/// The format that `generate` ends with, and what it prints. The problem is to add up some numbers. The statement's
/// `story` is in Finnish, which inference does not read, and the validator rejects a number `a[i]` if `is_forbidden`.
fn probed(bounds: &str, story: &str, is_forbidden: &str) -> (String, String) {
    let statement = format!(
        "{story}\n\n# Input\n\nThe first line contains an integer N (1 ≤ N ≤ 30). \
         The second line contains N integers $A_i${bounds}.\n"
    );
    let read = r#"int n, a[99], sum = 0; scanf("%d", &n); for (int i = 0; i < n; i++) { scanf("%d", a + i);"#;
    let validator = format!(
        "#include <cstdio>\nint main() {{ {read} int seen = 0; for (int j = 0; j < i; j++) seen |= a[j] == a[i];
         if ({is_forbidden}) return 3; }} }}"
    );
    let space = Space::new().with(&[
        ("judge.toml", "collections = ['shelf']"),
        ("problems/99001/problem.toml", "basis = 'samples'\n"),
        ("problems/99001/statement.md", &statement),
        ("problems/99001/tests/sample/1.in", "3\n2 5 7\n"),
        ("problems/99001/tests/sample/1.out", "14\n"),
        ("shelf/testcase/boj/99001/metadata.yaml", "title: Sum\n"),
        ("shelf/testcase/boj/99001/correct_a.c", &c(&format!(r#"{read} sum += a[i]; }} printf("%d\n", sum);"#))),
        ("shelf/testcase/boj/99001/validator.cpp", &validator),
    ]);
    let said = space.judge("generate 99001").exits(0).stdout;
    (space.read("problems/99001/input.format"), said)
}

#[test]
fn the_weakest_rule_that_satisfies_the_validator_is_added() {
    needs!("gcc", "g++");
    for (is_forbidden, rule) in [("seen", "A is distinct"), ("i && a[i] < a[i - 1]", "A is nondecreasing")] {
        let (format, said) = probed(r" ($1 \le A_i \le 50$)", "", is_forbidden);
        let added = Vec::from_iter(format.lines().filter(|line| line.contains("the validator rejects")));
        assert!(matches!(added[..], [only] if only.starts_with(rule)), "{format}");
        assert!(!said.contains("the validator objects"), "{said}");
    }
}

#[test]
fn a_missing_bound_is_widened_only_to_a_number_that_the_statement_has() {
    needs!("gcc", "g++");
    let story = "Taulukossa on 900 lukua, 20,000 euroa ja 10^6 syytä.";
    for (most, wanted) in [(19_999, Some("A <= 19999")), (5000, None)] {
        let (format, said) = probed("", story, &format!("a[i] > {most}"));
        let widened = format.lines().find(|line| line.contains("by asking the validator"));
        assert_eq!(widened.map(|line| line.contains(wanted.unwrap_or("?"))), wanted.map(|_| true), "{format}");
        assert_eq!(said.contains("No stated bound"), wanted.is_none(), "{said}");
    }
}

/// The format that `generate` ends with, if there is no validator but only these solutions.
fn witnessed(input_section: &str, [input, answer]: [&str; 2], solutions: &[&str]) -> String {
    let space = Space::new().with(&[
        ("problems/p/problem.toml", "basis = 'samples'\n"),
        ("problems/p/statement.md", &format!("# Input\n\n{input_section}\n")),
        ("problems/p/tests/sample/1.in", input),
        ("problems/p/tests/sample/1.out", answer),
    ]);
    let mut command = String::from("generate p");
    for (number, body) in solutions.iter().enumerate() {
        space.write(format!("right{number}.c"), c(body));
        command += &format!(" --with right{number}.c");
    }
    // The second time, the format is in its file already.
    let formats = [(); 2].map(|()| {
        space.judge(&command).exits(0);
        space.read("problems/p/input.format")
    });
    assert_eq!(formats[0], formats[1]);
    formats[0].clone()
}

#[test]
fn a_solution_shows_which_layout_is_meant() {
    needs!("gcc");
    let reads_by_second = r#"int k, n, a, sum = 0; scanf("%d %d", &k, &n);
        while (n--) if (scanf("%d", &a) == 1) sum += a * k; else sum = -1; printf("%d\n", sum);"#;
    let format = witnessed("Kaksi lukua, ja sitten lista.", ["9 9\n1 2 3 4 5 6 7 8 1\n", "333\n"], &[reads_by_second]);
    assert!(format.contains("\na N\nA[N]\n"), "{format}");
}

#[test]
fn solutions_that_disagree_show_a_promise() {
    needs!("gcc");
    let takes_last = r#"int n, a; scanf("%d", &n); while (n--) scanf("%d", &a); printf("%d\n", a);"#;
    let compares = r#"long count, best = -5, all[200]; if (scanf("%ld", &count) != 1) return 1;
        for (long i = 0; i < count; i++) { scanf("%ld", all + i); if (all[i] > best) best = all[i]; }
        printf("%ld\n", best);"#;
    let section = "The first line contains N (1 ≤ N ≤ 30). The second line contains N integers $A_i$ ($1 \\le A_i \\le 50$). \
        The list is tidy.";
    let format = witnessed(section, ["3\n2 5 7\n", "7\n"], &[takes_last, compares]);
    let added = Vec::from_iter(format.lines().filter(|line| line.contains("right solutions fail or disagree")));
    assert!(matches!(added[..], [only] if only.starts_with("A is nondecreasing")), "{format}");
}

#[test]
fn an_array_of_a_solution_hints_at_a_missing_bound() {
    needs!("gcc");
    let section = "The first line contains N. The second line contains N integers $A_i$ ($1 \\le A_i \\le 50$).";
    let stores = r#"static int a[3005]; int n, sum = 0; scanf("%d", &n);
        for (int i = 0; i < n; i++) { scanf("%d", &a[i]); sum += a[i]; } printf("%d\n", sum);"#;
    let format = witnessed(section, ["3\n2 5 7\n", "14\n"], &[stores]);
    assert!(format.lines().any(|line| line.contains("N <= 3000") && line.contains("a solution's arrays")), "{format}");

    // Here the array has nothing to do with N.
    let format = witnessed(section, ["3\n2 5 7\n", "14\n"], &[&stores.replace("a[i]", "a[0]")]);
    assert!(!format.contains("a solution's arrays"), "{format}");
}
