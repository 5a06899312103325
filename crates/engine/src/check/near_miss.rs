//! Why two tokens that nearly agree may differ, and what to do about it.

use judge_model::Comparison;

use crate::hint::Hint;

/// A larger error is more likely a wrong method than a rounding.
const NEAR: f64 = 5e-3;
/// What most statements allow.
const USUAL_TOLERANCE: f64 = 1e-6;

/// Whether a number is close to a real answer, or off by one in its last decimal place. `expected` is the answer's text.
pub fn may_be_rounding(expected: &[u8], wanted: f64, found: f64) -> bool {
    let Some(places) = expected.iter().rev().position(|&byte| byte == b'.') else { return false };
    (wanted - found).abs() <= (NEAR * wanted.abs().max(1.0)).max(1.5 * 0.1f64.powi(places as i32))
}

pub fn hint(expected: &[u8], got: &[u8], rules: Comparison) -> Option<Hint> {
    let (expected, got) = (str::from_utf8(expected).ok()?, str::from_utf8(got).ok()?);
    if !rules.ignores_case && expected.eq_ignore_ascii_case(got) {
        return Some(Hint::OnlyCaseDiffers);
    }
    let (wanted, found) = (expected.parse::<f64>().ok()?, got.parse::<f64>().ok()?);
    if wanted == 0.0 && found == 0.0 && wanted.is_sign_negative() != found.is_sign_negative() {
        return Some(if found.is_sign_negative() { Hint::NegativeZeroPrinted } else { Hint::NegativeZeroExpected });
    }
    let error = (wanted - found).abs() / wanted.abs().max(1.0);
    let is_whole = |token: &str| !token.contains(['.', 'e', 'E']);
    // Two integers must be equal, however large they are.
    if !(0.0..=NEAR).contains(&error) || (is_whole(expected) && is_whole(got)) {
        return None;
    }
    Some(match rules.tolerance {
        Some(_) => Hint::AboveTolerance { error },
        None if got.contains(['e', 'E']) && !expected.contains(['e', 'E']) => Hint::ScientificNotation,
        None => Hint::NearlyEqual { tolerance: 10f64.powi(error.max(USUAL_TOLERANCE).log10().ceil() as i32) },
    })
}
