//! The flags that say how an output is checked.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use judge_model::Spacing;
use judge_problems::overrides::{CheckOverride, Overrides};

#[derive(Args)]
#[command(next_help_heading = "Checking")]
pub struct CheckingArgs {
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "X", value_parser = tolerance)]
    tolerance: Option<f64>,
    /// How much white space and order matter
    #[arg(long, value_name = "MODE")]
    compare: Option<CompareMode>,
    /// Take upper and lower case for the same
    #[arg(long)]
    ignore_case: bool,
    /// A program that is given the input, the output and the answer, and exits with 0 to accept or 1 to reject
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tolerance", "compare", "ignore_case"])]
    checker: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum CompareMode {
    Lines,
    Tokens,
    Exact,
    UnorderedLines,
    UnorderedTokens,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    // It is relative too, so from 1 up even 0 would agree with every number.
    text.parse().ok().filter(|bound| (0.0..1.0).contains(bound)).ok_or("give a number from 0 to below 1, such as 1e-6")
}

impl CheckingArgs {
    pub fn add_to(&self, overrides: Overrides) -> Overrides {
        let spacing = self.compare.map(|mode| match mode {
            CompareMode::Lines => Spacing::Lines,
            CompareMode::Tokens => Spacing::Tokens,
            CompareMode::Exact => Spacing::Exact,
            CompareMode::UnorderedLines => Spacing::UnorderedLines,
            CompareMode::UnorderedTokens => Spacing::UnorderedTokens,
        });
        let (tolerance, ignores_case) = (self.tolerance, self.ignore_case);
        let compares = spacing.is_some() || tolerance.is_some() || ignores_case;
        let comparison = compares.then_some(CheckOverride::Compare { spacing, tolerance, ignores_case });
        Overrides {
            check: self.checker.clone().map(|source| CheckOverride::Checker(source.into())).or(comparison),
            ..overrides
        }
    }
}
