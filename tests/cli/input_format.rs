//! The parts of `input.format` that need more than its own crate: rules that a program checks, and shrinking.

use crate::support::*;

const READ: &str = r#"int n, a, s = 0; scanf("%d", &n); while (n--) scanf("%d", &a), s += a;"#;

/// The sum is even, and is to be halved. `other.c` differs from `right.c` only on an odd sum.
fn halving() -> Space {
    Space::new().with(&[
        ("p/problem.toml", "reference = 'right.c'\n"),
        ("p/statement.md", "# Half\n\nHalve the sum.\n"),
        ("p/input.format", "N\nA[N]\nwhere\n1 <= N <= 3\n1 <= A <= 3\nchecked by \"even.c\"\n"),
        ("p/even.c", &c(&format!(r#"{READ} if (s % 2) {{ puts("the sum is odd"); return 1; }}"#))),
        ("p/right.c", &c(&format!(r#"{READ} printf("%d\n", s / 2);"#))),
        ("p/tests/sample/1.in", "2\n1 3\n"),
        ("p/tests/sample/1.out", "2\n"),
        ("other.c", &c(&format!(r#"{READ} printf("%d\n", (s + 1) / 2);"#))),
    ])
}

#[test]
fn a_program_filters_generated_inputs_and_checks_tests() {
    needs!("gcc");
    let space = halving();
    space.judge("stress other.c -p p --runs 20").exits(0).warns("the sum is odd");
    space.judge("generate p").exits(0);
    space.judge("run other.c -p p").exits(0);
    space.judge("verify p").exits(0).shows("inputs valid");
    space.write("p/tests/odd.in", "1\n3\n");
    space.write("p/tests/odd.out", "1\n");
    space.judge("verify p").exits(1).shows("test odd is invalid: p/even.c: the sum is odd");
    space.write("p/input.format", "N\nA[N]\nwhere\nchecked by \"gone.c\"\n");
    space.judge("verify p").refuses("p/input.format has a rule `checked by`: p/gone.c");
}

#[test]
fn the_exported_validator_asks_the_program_too() {
    needs!("gcc", "g++", "python3", "unzip");
    let space = halving();
    space.write("p/tests/secret/1.in", "1\n2\n");
    space.write("p/tests/secret/1.out", "1\n");
    space.judge("export p --format kattis -o out.zip").exits(0);
    space.shell("unzip -q out.zip -d out && cd out/input_validators/validator && sh build").exits(0);
    let validated = |input: &str| space.shell(&format!("printf '{input}' | sh out/input_validators/validator/run"));
    validated(r"1\n2\n").exits(42);
    validated(r"1\n3\n").exits(43);
}

#[test]
fn an_input_with_separators_stays_valid_as_it_shrinks() {
    needs!("gcc");
    let summing = |bug: &str| {
        c(&format!(
            r#"int n, h, m, s = 0; scanf("%d", &n); while (n--) scanf("%d:%d", &h, &m), s += {bug} 60 * h + m; printf("%d\n", s);"#
        ))
    };
    let format =
        "N\nrepeat N: H ~ \":\" ~ M\nwhere\n1 <= N <= 40\nH, M is padded(2)\nH <= 23 and M <= 59\nprevious(H) <= H\n";
    let space = Space::new().with(&[
        ("p/input.format", format),
        ("p/tests/1.in", "1\n00:01\n"),
        ("p/tests/1.out", "1\n"),
        ("right.c", &summing("")),
        ("wrong.c", &summing("(n == 2) +")),
    ]);
    let found = space.judge("stress wrong.c -p p --against right.c --json").exits(1).json();
    let input = space.read(found["input_file"].as_str().unwrap());
    assert!(regex::Regex::new(r"^3\n(\d\d:\d\d\n){3}$").unwrap().is_match(&input), "{input}");
}
