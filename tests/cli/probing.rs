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
