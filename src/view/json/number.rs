//! Numbers as the JSON documents have them.

use std::time::Duration;

use serde::{Serialize, Serializer};

/// Whole numbers are written without a fraction, and an unbounded one as `null`.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Sums of decimals would otherwise show their last binary digit.
        match (self.0 * 1e9).round() / 1e9 {
            whole if whole.fract() == 0.0 && whole.abs() < 1e15 => serializer.serialize_i64(whole as i64),
            other => serializer.serialize_f64(other),
        }
    }
}

pub fn milliseconds(time: Duration) -> Number {
    Number(time.as_micros() as f64 / 1000.0)
}
