use judge_base::units::Bytes;
use judge_model::{InputPlan, Shape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::examples::FORMATS;
use crate::{Clues, GenerationEnd, InputFormat, Strictness};

fn any_plan() -> impl Strategy<Value = InputPlan> {
    use Shape::*;
    let shapes = prop::sample::select(vec![
        Random, Ties, Least, Most, Ends, Equal, Rising, Falling, Wide, Spike, Mixed, Runs, Few, Periodic, Overflow,
        Planted, Maze, Bushy, Crowded, Local, Colliding, Composed,
    ]);
    let sizes = || prop::sample::select(vec![0, 1, 2, 5, 30, InputPlan::ANY]);
    (any::<u64>(), sizes(), sizes(), shapes, any::<bool>()).prop_map(|(seed, size, cases, shape, fills_case)| {
        InputPlan { seed, size, cases, shape, fills_case, subtask: None }
    })
}

fn generated(format: &str, plan: &InputPlan) -> Result<String, String> {
    let made =
        || InputFormat::parse(format, "f")?.constraints(None)?.generate(plan, Bytes::from_mib(1), || Ok(Vec::new()));
    match made().map_err(|error| error.to_string())? {
        GenerationEnd::Done(bytes) => Ok(String::from_utf8(bytes).unwrap()),
        GenerationEnd::TooLarge { .. } => Err("too large".into()),
    }
}

fn rejection(format: &str, input: &str) -> Option<String> {
    InputFormat::parse(format, "f")
        .unwrap()
        .constraints(None)
        .unwrap()
        .rejection(input.as_bytes(), Strictness::Spaces)
        .unwrap()
}

fn plan(seed: u64, size: u64, shape: Shape) -> InputPlan {
    InputPlan { seed, size, cases: 2, shape, fills_case: false, subtask: None }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn all_that_is_generated_is_valid(format in prop::sample::select(FORMATS), plan in any_plan()) {
        let input = generated(format, &plan).map_err(TestCaseError::fail)?;
        prop_assert_eq!(rejection(format, &input), None, "{}", input);
    }

    #[test]
    fn a_mutation_is_valid_and_within_its_room(format in prop::sample::select(FORMATS), seed in any::<u64>(), size in 0..9u64) {
        let (input, parsed) = (generated(format, &plan(seed, size, Shape::Mixed)).unwrap(), InputFormat::parse(format, "f").unwrap());
        let clues = Clues { numbers: &[0, 7, u64::MAX.into()], words: &[b"ab".into(), b" ".into()], operands: &[[1, i64::MIN], [97, 3], [49, 10]] };
        if let Some(changed) = parsed.constraints(None).unwrap().mutated(input.as_bytes(), clues, 2000, seed) {
            prop_assert!(changed.len() <= 2000);
            let changed = String::from_utf8(changed).unwrap();
            prop_assert_eq!(rejection(format, &changed), None);
            prop_assert!(changed.lines().all(|line| line == line.trim()) && changed.ends_with('\n'), "{}", changed);
            prop_assert!(changed.matches("\n\n").count() <= input.matches("\n\n").count(), "{}", changed);
        }
    }

    #[test]
    fn a_damaged_format_gives_an_error_or_valid_inputs(
        format in prop::sample::select(FORMATS),
        place in any::<prop::sample::Index>(),
        dropped in 0..4usize,
        added in prop::sample::select(&["", "0", "-", "N", "(", "]", "\n", " ", "^9", ",", "\"", "*N", "/0", "<", "~"][..]),
        seed in any::<u64>(),
    ) {
        let at = place.index(format.len());
        let damaged = format!("{}{added}{}", &format[..at], &format[format.len().min(at + dropped)..]);
        if let Ok(input) = generated(&damaged, &plan(seed, 4, Shape::Mixed)) {
            prop_assert_eq!(rejection(&damaged, &input), None, "{}\n{}", damaged, input);
        }
    }
}

/// `generated.toml` stores plans, so a release that changed these bytes would change users' tests.
#[test]
fn a_plan_always_gives_the_same_bytes() {
    let mut hasher = blake3::Hasher::new();
    for (format, seed) in FORMATS[..20].iter().flat_map(|format| (1..=20).map(move |seed| (format, seed))) {
        hasher.update(generated(format, &plan(seed, seed, Shape::Mixed)).unwrap().as_bytes());
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "d4d90544a6aa13a3");
}

#[test]
fn the_largest_input_reaches_its_bounds() {
    let input = generated(FORMATS[0], &plan(1, InputPlan::ANY, Shape::Most)).unwrap();
    assert_eq!(input, format!("1000 1000\n{}\n", ["1000000000000000000"; 1000].join(" ")));
    let spike = generated("A[50]\nwhere\n1 <= A <= 9", &plan(1, 5, Shape::Spike)).unwrap();
    assert_eq!([spike.matches('1').count(), spike.matches('9').count()], [49, 1]);
    assert_eq!(generated(FORMATS[4], &plan(1, 2, Shape::Rising)).unwrap(), "3\n1 2 0\n2 3 5\n");
}

#[test]
fn separators_stand_where_the_layout_has_them() {
    let date = "Y ~ \"-\" ~ M ~ D\nA[3] separated by \", \" ~ \".\"\nwhere\nY == 2000\nM, D is padded(2)\nM, D, A == 7";
    assert_eq!(generated(date, &plan(1, 2, Shape::Mixed)).unwrap(), "2000-0707\n7, 7, 7.\n");
}

/// Drawing again until the rules hold would give none of these, or only a small input.
#[test]
fn tight_rules_are_met_at_full_size() {
    for (layout, rules) in [
        ("repeat N: l r", "1 <= l < r <= 4000 and previous(r) < l"),
        ("repeat N: l r", "1 <= l <= r <= 10^9 and previous(r) < l"),
        ("A[N]", "1 <= A <= 10^9 and previous(A) > A and A % 2 == 0"),
        ("A[N]", "|A| <= 10^9 and |A - previous(A)| <= 1"),
        ("repeat N: A[2]", "1 <= A <= 4000 and A is distinct overall"),
        ("repeat N: a ~ \"/\" ~ b", "1 <= a, b <= 60 and (a, b) is distinct"),
        ("A[N]", "1 <= A < N and distinct(A) == N - 1"),
        ("S", "S is text of \"a-z*\" and len(S) == N and count(S, \"*\") == 1"),
        ("repeat N: S", "S is text of \"ab\" and len(S) <= 99 and len(S) % 2 == 0"),
        ("G[N][9]", "0 <= G <= 6 and count(G, 1, 2, 3, 4, 5) <= 8 and G[1][1] != 6"),
        ("repeat N: u v", "1 <= u, v <= N and (u, v) is a ring"),
    ] {
        let format = format!("N\n{layout}\nwhere\n1 <= N <= 2000\n{rules}");
        for shape in [Shape::Random, Shape::Most, Shape::Least, Shape::Ends] {
            let input = generated(&format, &plan(1, InputPlan::ANY, shape)).unwrap();
            assert!(input.starts_with("2000\n"), "{format}\n{shape:?}");
            assert_eq!(rejection(&format, &input), None, "{format}");
        }
    }
}

#[test]
fn the_only_case_of_a_large_input_is_full() {
    let format = "T\nrepeat T:\n    N\n    A[N]\nwhere\n1 <= T, N <= 500\n1 <= A <= 9";
    let is_full = |seed, fills_case| {
        let plan = InputPlan { cases: 0, fills_case, ..plan(seed, InputPlan::ANY, Shape::Random) };
        generated(format, &plan).unwrap().starts_with("1\n500\n")
    };
    assert!((0..20).all(|seed| is_full(seed, true)));
    // Plans that were stored without the key give the inputs that they always did.
    assert!(!(0..20).all(|seed| is_full(seed, false)));
}

#[test]
fn themes_give_what_chance_never_does() {
    let made =
        |format: &str, shape, seed| generated(format, &plan(seed, InputPlan::ANY, shape)).unwrap().replace('\n', "/");
    let routes = "N M\nrepeat M: u v w\ns t\nwhere\n2 <= N <= 4\n1 <= M <= 7\n1 <= u, v, s, t <= N\n1 <= w <= 7\n(u, v) is connected";
    assert_eq!(made(routes, Shape::Crowded, 1), "4 7/1 2 7/2 3 6/3 4 5/1 2 4/2 3 3/1 2 2/2 3 1/1 4/");
    let queue = "Q\nrepeat Q:\n  one of:\n    \"push\"\n    \"pop\"\nwhere\n1 <= Q <= 4";
    assert_eq!(made(queue, Shape::Runs, 0), "4/push/push/pop/pop/");
    let sorted = "Q\nrepeat Q:\n  one of:\n    \"pop\"\n    \"push\" x\nwhere\n1 <= Q <= 4\n7 <= x <= 7";
    assert_eq!(made(sorted, Shape::Runs, 0), "4/push 7/push 7/pop/pop/");
    let word = "S\nwhere\nS is text of \"a-z\"\nlen(S) <= 8";
    assert_eq!([0, 2, 3].map(|seed| made(word, Shape::Periodic, seed)), ["aaaaaaab/", "abbabaab/", "abaababa/"]);
    let two_words = "S\nT\nwhere\nS, T is text of \"a-z\"\nlen(S), len(T) <= 8";
    assert_eq!([0, 2].map(|seed| made(two_words, Shape::Periodic, seed)), ["aaaaaaab/aaab/", "abbabaab/baab/"]);
    let grid = "N\nG[N][N] unspaced\nwhere\n1 <= N <= 5\nG in \".\", \"#\"";
    assert_eq!(made(grid, Shape::Maze, 0), "5/...../####./...../.####/...../");
    assert_eq!(made(grid, Shape::Maze, 2), "5/...../####./...#./.###./...../");
    assert_eq!(made("N\nP[N]\nwhere\n1 <= N <= 7\n1 <= P <= index(P)", Shape::Bushy, 0), "7/1 1 2 2 3 3 4/");

    let list = "N X\nA[N]\nwhere\n1 <= N <= 1000\n1 <= X, A <= 10^9";
    let numbers =
        |shape| Vec::from_iter(made(list, shape, 0).split([' ', '/']).filter_map(|own| own.parse::<i64>().ok()));
    let planted = numbers(Shape::Planted);
    assert_eq!(planted[1000] + planted[1001], planted[1]);
    assert!(numbers(Shape::Colliding)[2..].iter().all(|key| key % 541 == 1));
}

#[test]
fn mutations_reach_constants_operands_and_other_lengths() {
    let format = InputFormat::parse("N X\nA[N]\nwhere\n1 <= N <= 99\n1 <= X, A <= 10^9", "f").unwrap();
    let (constraints, clues) =
        (format.constraints(None).unwrap(), Clues { numbers: &[86_400], words: &[], operands: &[[123_456, 7]] });
    let all = Vec::from_iter((0..2000).filter_map(|seed| constraints.mutated(b"2 7\n5 6\n", clues, 99, seed)));
    for wanted in ["2 86400\n5 6\n", "2 123456\n5 6\n", "3 7\n5 6 6\n", "1 7\n5\n", "2 7\n6 5\n"] {
        assert!(all.iter().any(|own| own == wanted.as_bytes()), "{wanted}");
    }
}

#[test]
fn mutations_reach_a_sum_that_needs_two_large_values_and_a_difference() {
    let format = InputFormat::parse("a b\nwhere\n1 <= a, b <= 1000", "f").unwrap();
    for (operands, wanted) in [([12, 1700], "700 1000\n"), ([-2, -500], "5 505\n")] {
        let (constraints, clues) =
            (format.constraints(None).unwrap(), Clues { operands: &[operands], ..Clues::default() });
        let mut all = (0..2000).filter_map(|seed| constraints.mutated(b"5 7\n", clues, 99, seed));
        assert!(all.any(|own| own == wanted.as_bytes()), "{wanted}");
    }
}

#[test]
fn a_rejection_names_the_line_the_value_and_the_rule() {
    for (format, input, why) in [
        (0, "2 3\n1 1\n", "line 1: K is 3, which breaks `1 <= K <= N <= 1000` (f:4)"),
        (0, "2 1\n1\n", "line 2: expected A, but the input ends"),
        (0, "2 1\n1  2\n", "line 2: expected A, but found a spare blank"),
        (0, "1 1\n01\n", "line 2: A is 01, which is not a plain whole number"),
        (0, "1 1\n1\n2\n", "line 3: expected the end of the input, but found `2`"),
        (1, "2\n1 1\n1 1\n", "line 2: A is 1, which breaks `A is a permutation` (f:6)"),
        (2, "2\n5\n5\n", "line 3: x is 5, which breaks `x is increasing` (f:6)"),
        (4, "3\n1 2 0\n2 1 0\n", "line 3: the edge 2 1 closes a cycle, which breaks `(u, v) is a tree` (f:6)"),
        (
            6,
            "4 3\n1 2\n1 3\n2 3\n",
            "line 4: the graph is in 2 parts, which breaks `(u, v) is simple, connected` (f:7)",
        ),
        (7, "2 2\n1 2\n2 1\n", "line 3: the edges have a cycle, which breaks `(u, v) is acyclic, distinct` (f:7)"),
        (10, "1 1\n", "line 2: expected `0 0` after 1 round, but the input ends"),
        (12, "1 1\n2 1 1\n", "line 2: expected 1 or sum, but found `2 1 1`"),
        (14, "2\n0 1\n2 0\n", "line 3: D is 2, which breaks `D is symmetric` (f:6)"),
        (15, "1 -1\n(]\n", "line 2: S is (], which is not a balanced string of its brackets"),
        (17, "1 1\nab\nb\n", "line 3: asked is b, which breaks `asked in name` (f:9)"),
        (18, "2 9\n", "line 1: M is 9, which breaks `M is prime` (f:6)"),
        (20, "4 6 1\n", "line 1: q is 6, which breaks `gcd(p, q) == 1` (f:4)"),
        (20, "1 2 12\n", "line 1: B is 12, which is not a number in base 2"),
        (19, "2\n30 31\n", "line 2: the sum is 61, which breaks `sum(A) == 60` (f:6)"),
        (21, "1\n9:05 a1\n", "line 2: H is 9, which is not a number of 2 digits"),
        (21, "1\n09 :05 a1\n", "line 2: expected `:`, but found a spare blank"),
        (22, "[1,2,]\na\n0\n", "line 1: expected A, but found `]`"),
        (22, "[]\na  b\n0\n", "line 2: expected W, but found a spare blank"),
        (23, "1\n(1,2)\n0000\n", "line 2: expected a blank, but found `2)`"),
        (25, "2 9\n1 2\n3 5\n", "line 3: l is 3, which breaks `previous(r) + 1 < l` (f:6)"),
        (27, "2 2\n#.\n.#\n", "line 3: G is ., which breaks `if above(G) != \".\" then G != \".\"` (f:6)"),
        (28, "1\n1 2 3\n3 2 2\n", "line 3: B is 2, which breaks `A <= B` (f:7)"),
        (29, "5 2\n0 1\n4 4\n1 1", "line 4: G is 1, which breaks `G[r + 1][c + 1] != 1` (f:9)"),
        (30, "1 #1\n", "line 1: S is #1, which breaks `count(S, \"#\", \"1\") == K` (f:7)"),
        (31, "3\n1 1 1\n", "line 2: the count is 1, which breaks `distinct(A) == N - 1` (f:6)"),
        (32, "2\n1 1 2\n1 3\n2 3 2\n1 1\n1 3\n", "line 6: A is 3, which breaks `a, b, A is distinct per N` (f:8)"),
        (34, "4\n1 2\n2 3\n3 1\n3 4\n", "line 5: vertex 3 has 3 edges, which breaks `(u, v) is a ring` (f:6)"),
    ] {
        assert_eq!(rejection(FORMATS[format], input).as_deref(), Some(why));
    }
    assert_eq!(rejection(FORMATS[0], "2 1 \r\n1 2\r\n\r\n"), None);
}

#[test]
fn a_mistake_has_its_line_its_column_and_a_remedy() {
    for (format, start) in [
        ("N\nA[M]", "f:2:3: no value above is called `M`; add it to the layout"),
        ("N\n1 <= N <= 5", "f:2:3: `<=` cannot be in the layout; rules go below a line `where`"),
        ("N, M", "f:1:2: the layout has blanks between its names"),
        ("N\nA[n]", "f:2:3: no value above is called `n`; did you mean `N`?"),
        ("N // count", "f:1:3: a comment starts with `#`"),
        ("N N", "f:1:3: line 1 has a `N` already; call this one `N2`"),
        ("N\nA[N]\nwhere\nA is distnct", "f:4:6: there is no property `distnct`; did you mean `distinct`?"),
        ("N M\nwhere\n1 <= N <= 5, 1 <= M <= 5", "f:3:16: this looks like a second rule; start a new line"),
        ("S\nwhere\nS is text of \"a-z\"\nS <= 5", "f:4:1: `S` is text; write `len(S)`"),
        ("repeat until end: a", "f:1:8: say how many rounds there may be"),
        ("H:M", "f:1:2: put `:` in quotes"),
        ("a ~ b", "f:1:1: what follows `a` could be part of it"),
        ("a ~", "f:1:3: `~` stands between two things"),
        ("A[1..9] b", "f:1:9: only fixed text can follow"),
        ("A[5]\nB[5]\nwhere\nprevious(A) < B", "f:4:13: `A` and `B` must be in one list"),
        ("A[5]\nwhere\nsum(A) < previous(A)", "f:3:10: `previous` is for comparing"),
        ("N\nwhere\nchecked by \"../a.py\"", "f:3:12: name a file in the problem's folder"),
    ] {
        let message = InputFormat::parse(format, "f").unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn rules_that_cannot_be_met_give_an_error() {
    for (format, cause) in [
        ("N\nwhere\n5 <= N <= 4", "no value of N meets `5 <= N <= 4`"),
        ("N\nA[N]\nwhere\n10 <= N <= 20\n1 <= A <= 5\nA is distinct", "`A is distinct`"),
        ("N\nrepeat N: u v\nwhere\n2 <= N <= 900\n1 <= u, v <= N\n(u, v) is a tree", "loosen"),
        ("a b\nwhere\n0 <= a, b <= 10^18\na < b and b < a", "loosen"),
        ("N\nwhere\n1 <= N <= 10^9\nN % 4 == 1 and N % 2 == 0", "24 tries found no value of N"),
        (
            "S\nwhere\nS is text of \"a-z\"\n50000 <= len(S) <= 99999\nlen(S) % 2 == 0 and len(S) % 4 == 1",
            "no value of S",
        ),
        ("N\nwhere\n1 <= N", "N has no upper bound"),
    ] {
        let message = generated(format, &plan(1, 5, Shape::Random)).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
