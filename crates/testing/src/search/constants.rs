//! The numbers and strings in programs' sources. A bug often sits at one of them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use judge_base::text;
use judge_format::Integer;
use regex::{Captures, Regex};

/// Of each kind. A table of answers would otherwise drown the others.
const MOST: usize = 200;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"\b(?:0x([0-9a-fA-F]+)|([0-9][0-9_']*)(?:[uUlL]* ?(e|<<|\*\*) ?([0-9]+))?)"));
static STRING: LazyLock<Regex> = LazyLock::new(|| text::pattern(r#""([^"\\%\n]{1,24})"|'([^'\\%\n]{1,24})'"#));

pub fn numbers(sources: &[&str]) -> Vec<Integer> {
    distinct(sources.iter().flat_map(|source| NUMBER.captures_iter(source)).filter_map(|found| value(&found)))
}

pub fn words(sources: &[&str]) -> Vec<Vec<u8>> {
    let quoted = sources.iter().flat_map(|source| STRING.captures_iter(source));
    distinct(quoted.map(|found| found.extract::<1>().1[0].into()))
}

fn value(found: &Captures<'_>) -> Option<Integer> {
    if let Some(digits) = found.get(1) {
        return u64::from_str_radix(digits.as_str(), 16).ok().map(Integer::from);
    }
    let base: u64 = found[2].replace(['_', '\''], "").parse().ok()?;
    let Some((sign, power)) = found.get(3).zip(found.get(4)) else { return Some(base.into()) };
    let power = power.as_str().parse().ok()?;
    let value = match sign.as_str() {
        "e" => base.checked_mul(10u64.checked_pow(power)?),
        "<<" => base.checked_mul(2u64.checked_pow(power)?),
        _ => base.checked_pow(power),
    };
    value.map(Integer::from)
}

fn distinct<T: Clone + Ord>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    all.filter(|own| seen.insert(own.clone())).take(MOST).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_constants_as_contestants_write_them() {
        let source = "x1 == 86_400 || 1'000 < 1e9 + (1LL << 20) - 10**6 + 0xFF";
        assert_eq!(super::numbers(&[source]), [86_400, 1000, 1_000_000_000, 1 << 20, 1_000_000, 255]);
        assert_eq!(super::words(&["s == \"YES\" || c == '#' || \"%d\""]), [&b"YES"[..], b"#"]);
    }
}
