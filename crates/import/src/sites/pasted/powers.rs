//! Powers that pasting has flattened: a browser copies 10⁹ as `109`.
//!
//! Statements hardly ever have a bound of 103 to 109, or of 1010 to 1018, so such a bound is taken for a power.
//! That is a guess, so a remark stands beside it, which inference doubts until the user deletes it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use judge_base::text::pattern;
use judge_statement::{Inline, Statement};
use regex::{Captures, Regex};

use crate::warnings::ImportNote;

/// The powers of two that are met as bounds, and whether the flattened number is unlikely to be meant as it stands.
const OF_TWO: [(u32, bool); 9] =
    [(15, false), (16, false), (18, false), (20, false), (30, false), (31, true), (32, true), (60, false), (63, true)];

/// The numbers of one page that may be powers. Each is kept as the base and the exponent.
#[derive(Default)]
pub struct FlatPowers {
    /// The text has other powers, so its numbers may well be meant as they stand.
    has_whole_powers: bool,
    restored: BTreeSet<(u32, u32)>,
    suspected: BTreeSet<(u32, u32)>,
}

impl FlatPowers {
    pub fn of(text: &str) -> Self {
        static POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"10 ?(?:\^|\*\*|<sup>|[²³¹⁴-⁹])"));
        Self { has_whole_powers: POWER.is_match(text), ..Self::default() }
    }

    pub fn restore(&mut self, section: &mut Statement) {
        // The comma of `[1,109]` is no part of a number.
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[0-9]+,|[0-9]+(?:[.,][0-9]+)*"));
        section.rewrite(|inline| match inline {
            Inline::Text(text) => {
                vec![Inline::Text(NUMBER.replace_all(&text, |found: &Captures<'_>| self.mended(&text, found)).into())]
            }
            other => vec![other],
        });
    }

    pub fn notes(self) -> impl Iterator<Item = ImportNote> {
        let listed = |powers: BTreeSet<(u32, u32)>| (!powers.is_empty()).then(|| Vec::from_iter(powers));
        let restored = listed(self.restored).map(ImportNote::PowersRestored);
        restored.into_iter().chain(listed(self.suspected).map(ImportNote::PowersSuspected))
    }

    fn mended(&mut self, text: &str, found: &Captures<'_>) -> String {
        let (number, place) = (&found[0], found.get_match().range());
        let before = &text[text.floor_char_boundary(place.start.saturating_sub(60))..place.start];
        let after = &text[place.end..text.ceil_char_boundary(place.end + 30)];
        let Some((base, exponent, is_likely)) = as_power(number).filter(|_| is_bound(before, after)) else {
            return number.into();
        };
        let may_be_meant = self.has_whole_powers || ends_narrow_range(before, number);
        let is_restored = is_likely && !may_be_meant;
        (if is_restored { &mut self.restored } else { &mut self.suspected }).insert((base, exponent));
        match (is_restored, may_be_meant) {
            (true, _) => format!("{base}^{exponent} (pasted as {number})"),
            (false, false) => format!("{number} (pasted, may be {base}^{exponent})"),
            (false, true) => number.into(),
        }
    }
}

/// The base, the exponent, and whether the power is far likelier than the number. 100, 101 and 1000 are none.
fn as_power(number: &str) -> Option<(u32, u32, bool)> {
    let exponent = |base: &str| number.strip_prefix(base).filter(|rest| !rest.starts_with('0'))?.parse::<u32>().ok();
    match (exponent("10"), exponent("2")) {
        (Some(exponent @ 3..=18), _) => Some((10, exponent, true)),
        (Some(exponent @ (2 | 100 | 1000 | 10_000 | 100_000)), _) => Some((10, exponent, false)),
        (_, Some(own)) => {
            OF_TWO.iter().find(|(exponent, _)| *exponent == own).map(|&(_, is_likely)| (2, own, is_likely))
        }
        _ => None,
    }
}

/// Whether the lower bound is a plain number of the same length, as in `101 ≤ N ≤ 109`.
fn ends_narrow_range(before: &str, number: &str) -> bool {
    static LOWER: LazyLock<Regex> = LazyLock::new(|| {
        let between = r"[≤≦⩽<][^≤≦⩽<]{1,20}[≤≦⩽<]=?|to|~|\.\.|이상";
        pattern(&format!(r"(?:(?:^|[^-−0-9^])([0-9]+)\s*(?:{between})|between ([0-9]+) and)\s*$"))
    });
    let lower = LOWER.captures(before).map(|found| found.extract::<1>().1[0]);
    lower.is_some_and(|lower| lower.len() == number.len() && !matches!(as_power(lower), Some((.., true))))
}

/// Whether the words around a number make it a bound or a modulus.
fn is_bound(before: &str, after: &str) -> bool {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        let words = r"at most|up to|than|exceeds?|exceeding|equal to|modulo|mod|maximum of|(?:between|from) \S+ (?:and|to)|최대";
        pattern(&format!(r"(?:[≤≦⩽<]=?|[0-9]\s*[×⋅·*x]|\.\.|…|~|{words}|[\[(]\s*[-−]?[0-9]+,)\s*(?:[-−]\s*)?$"))
    });
    static AFTER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^\s*(?:[≤≦⩽<]|\+\s*[79]\b|[-−]\s*1\b|개? ?(?:이하|미만|이내|보다|까지|[을를] 넘)|以下)")
    });
    let is_exponent = before.ends_with(['^', '_', '{']) || after.starts_with('^');
    !is_exponent && (BEFORE.is_match(before) || AFTER.is_match(after))
}
