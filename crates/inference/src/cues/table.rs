//! Defines a table of cues: a row for each meaning, and a column for each language.
//!
//! An entry is a regular expression, as `patterns` describes. An English one ignores case, and never matches from the middle
//! of a word, so that `sum` is not found in `assume`. The column `signs` is taken as it is, for any language.

macro_rules! cues {
    ($table:ident: $($name:ident { $($language:ident: $words:expr),+ })*) => {
        #[derive(Clone, Copy)]
        pub enum $table { $($name),* }

        impl $table {
            pub fn pattern(self) -> &'static regex::Regex {
                use std::sync::OnceLock;
                const ROWS: &[&[&str]] = &[$(&[$(cues!(@$language $words)),+]),*];
                static PATTERNS: [OnceLock<regex::Regex>; ROWS.len()] = [const { OnceLock::new() }; ROWS.len()];
                PATTERNS[self as usize].get_or_init(|| $crate::patterns::compile(&[&ROWS[self as usize].join("|")]))
            }

            pub fn is_in(self, text: &str) -> bool {
                self.pattern().is_match(text)
            }
        }
    };
    (@ko $words:expr) => { $words };
    (@en $words:expr) => { concat!(r"(?-u:\b{start-half}|\b{end-half})(?i:", $words, ")") };
    (@signs $words:expr) => { $words };
}
pub(super) use cues;
