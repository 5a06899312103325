//! The streaming comparison against its plain definition, and the wording of differences.

use std::io::Read;

use judge_model::{Comparison, Spacing, Tolerance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::compare;

const UNORDERED: [Spacing; 2] = [Spacing::UnorderedLines, Spacing::UnorderedTokens];

fn rules(spacing: Spacing) -> Comparison {
    Comparison { spacing, ..Comparison::default() }
}

fn within(tolerance: f64) -> Comparison {
    Comparison { tolerance: Some(Tolerance { absolute: tolerance, relative: tolerance }), ..Comparison::default() }
}

fn message(expected: &str, got: &str, rules: Comparison) -> Option<String> {
    compare(expected.as_bytes(), got.as_bytes(), rules).unwrap().map(|difference| difference.message)
}

/// What each mode keeps of a text, written the slow and obvious way.
fn essence(text: &str, spacing: Spacing) -> String {
    let text = &if spacing == Spacing::Exact { text.into() } else { text.replace('\u{A0}', " ") };
    let by_line =
        |keep: fn(&str) -> String| text.split('\n').map(keep).collect::<Vec<_>>().join("\n").trim_end().to_owned();
    let sorted = |mut items: Vec<&str>| {
        items.sort_unstable();
        items.join("\n").trim().to_owned()
    };
    match spacing {
        Spacing::UnorderedLines => sorted(essence(text, Spacing::Breaks).lines().collect()),
        Spacing::UnorderedTokens => sorted(text.split_whitespace().collect()),
        Spacing::Exact => text.into(),
        Spacing::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Spacing::Lines => by_line(|line| line.replace('\r', "").trim_end().into()),
        Spacing::Breaks => by_line(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")),
    }
}

/// Hands over its bytes a few at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}

/// Two texts that differ in one spot, made of runs long enough to cross every buffer.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let run = ("[ab \t\r\n\u{A0}]|[ \r\n]|a b\n", prop_oneof![8 => 0..3usize, 1 => 1000..9000usize])
        .prop_map(|(unit, times)| unit.repeat(times));
    let part = || prop::collection::vec(run.clone(), 0..5).prop_map(|runs| runs.concat());
    (part(), "[a \r\n\u{A0}]{0,2}", "[a \r\n\u{A0}]{0,2}", part())
        .prop_map(|(start, a, b, end)| (format!("{start}{a}{end}"), format!("{start}{b}{end}")))
}

/// Whether some order of the rows agrees with the expected ones to within 1, found by trying every order.
fn can_pair(expected: &[[i8; 2]], got: &[[i8; 2]]) -> bool {
    let Some((first, rest)) = expected.split_first() else { return got.is_empty() };
    let fits = |&row: &usize| first.iter().zip(got[row]).all(|(a, b)| a.abs_diff(b) <= 1);
    (0..got.len()).filter(fits).any(|row| can_pair(rest, &[&got[..row], &got[row + 1..]].concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn streaming_agrees_with_the_definition((expected, got) in similar_texts(), step in 1..6000usize) {
        for spacing in [Spacing::Lines, Spacing::Tokens, Spacing::Exact, Spacing::Breaks].into_iter().chain(UNORDERED.into_iter().filter(|_| step % 8 == 0)) {
            let difference = compare(expected.as_bytes(), Trickle(got.as_bytes(), step), rules(spacing)).unwrap();
            prop_assert_eq!(difference.is_none(), essence(&expected, spacing) == essence(&got, spacing), "{:?}", spacing);
        }
    }

    #[test]
    fn unordered_lines_within_a_tolerance_are_paired_if_they_can_be(rows in prop::collection::vec([[-2..2i8, -2..2i8], [-2..2i8, -2..2i8]], 0..8)) {
        let [expected, got] = [0, 1].map(|side| Vec::from_iter(rows.iter().map(|pair| pair[side])));
        let text = |rows: &[[i8; 2]]| String::from_iter(rows.iter().map(|[x, y]| format!("{x} at {y}\n")));
        let rules = Comparison { tolerance: Some(Tolerance { absolute: 1.0, relative: 0.0 }), ..rules(Spacing::UnorderedLines) };
        prop_assert_eq!(message(&text(&expected), &text(&got), rules).is_none(), can_pair(&expected, &got));
    }

    #[test]
    fn any_bytes_equal_themselves_and_none_cause_a_panic(a: Vec<u8>, b: Vec<u8>) {
        prop_assert!(compare(&a[..], &a[..], within(1e-6)).unwrap().is_none());
        prop_assert_eq!(compare(&a[..], &b[..], rules(Spacing::Exact)).unwrap().is_none(), a == b);
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative(value in -1e9..1e9f64, share in -0.9..0.9f64) {
        let allowed = 1e-6 * value.abs().max(1.0);
        let is_accepted = |error: f64| message(&format!("x {value}"), &format!("x {}", value + error), within(1e-6)).is_none();
        prop_assert!(is_accepted(allowed * share));
        prop_assert!(!is_accepted(allowed * 1.1) && !is_accepted(allowed * -1.1));
    }
}

#[test]
fn only_numbers_have_a_tolerance() {
    for got in ["nan", "inf", "-nan", "1.0x", "0x1", "", "1.1"] {
        assert!(message("1.0", got, within(1e-6)).is_some(), "{got}");
    }
    assert_eq!(message("0.3 nan", "0.4 nan", within(0.1)), None);
    assert!(message("2.5", "2.50", Comparison::default()).is_some());
    let long = "7".repeat(5000);
    assert!(message(&format!("{long}1.0"), &format!("{long}1.00"), within(1e-6)).is_some());
}

#[test]
fn says_what_differs() {
    let said = |expected, got| message(expected, got, Comparison::default()).unwrap();
    assert_eq!(said("1\n", "\n1\n"), "only white space differs, first on line 1");
    assert_eq!(said("1\n2 3\n", "1\n2 4\n"), "line 2, column 3: expected \"3\", got \"4\"");
    assert_eq!(said("1\n2\n", "1\n"), "the output ends early: expected \"2\" on line 2");
    assert_eq!(said("1\n", "1\n2\n"), "line 2: expected nothing more, got \"2\"");
    assert_eq!(said("a", "а"), "line 1: expected \"a\", got \"а\" (U+0430, not U+0061)");
}

#[test]
fn excerpts_are_short_and_numbered() {
    let start = "line\n".repeat(100_000) + &"12345 ".repeat(900_000);
    let difference =
        compare(format!("{start}yes 1").as_bytes(), format!("{start}no 1").as_bytes(), Comparison::default());
    let got = difference.unwrap().unwrap().mismatch.got;
    assert_eq!((got.line, got.column), (100_001, 5_400_001));
    assert_eq!(got.lines, [format!("…{}no 1", "12345 ".repeat(6))]);
}

#[test]
fn says_what_is_missing_or_extra_in_any_order() {
    let [lines, tokens] = UNORDERED.map(rules);
    assert_eq!(message("1 2\n3\n", "\u{FEFF}3\r\n\r\n 1\t2 ", lines), None);
    assert_eq!(message("1 2\n3\n", "3\n2 1\n", lines).unwrap(), "extra line \"2 1\" on line 2; missing line \"1 2\"");
    assert_eq!(message("a b a", "b\na", tokens).unwrap(), "missing token \"a\"");
    assert_eq!(message("a b", "b\na\nb", tokens).unwrap(), "extra token \"b\" on line 3");
    let loose = Comparison { spacing: Spacing::UnorderedTokens, ignores_case: true, ..within(1e-6) };
    assert_eq!(message("Yes 0.5 nan 2", "2.0000001 NaN 5e-1 YES", loose), None);
    assert_eq!(message("1 2", "2.1 1", loose).unwrap(), "extra token \"2.1\" on line 1");
    assert_eq!(message("1 2", "2", loose).unwrap(), "missing token \"1\"");
}

#[test]
fn an_output_in_any_order_is_read_only_while_it_can_be_right() {
    const LENGTH: u64 = 16 << 20;
    for (spacing, tolerance) in UNORDERED.into_iter().zip([None, within(1e-6).tolerance]) {
        let mut output = std::io::repeat(b'1').take(LENGTH);
        let difference = compare(&b"1\n2\n"[..], &mut output, Comparison { tolerance, ..rules(spacing) });
        assert!(difference.unwrap().unwrap().message.ends_with("1…\" on line 1"));
        assert!(LENGTH - output.limit() < 1 << 20);
    }
}
