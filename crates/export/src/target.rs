//! The contest systems that a package can be written for.

use anyhow::{Result, bail};
use judge_engine::host::Host;
use judge_model::Problem;

use crate::losses::{DomjudgeGap, ExportLoss};

/// All read the same layout, but DOMjudge ignores parts of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Kattis,
    /// A pass-fail contest, which is the only kind in 8.3 and 9.0.
    Domjudge,
    /// A scoring contest, which came after 9.0.
    DomjudgeScoring,
}

impl Target {
    /// Refuses the export if it is for DOMjudge. A package for Kattis gets a warning, since DOMjudge can import it too.
    pub(super) fn differs_on_domjudge(self, host: &Host, problem: &Problem, gap: DomjudgeGap<'_>) -> Result<()> {
        if self != Self::Kattis {
            bail!("{gap}");
        }
        host.warn(ExportLoss::OnlyForKattis { problem: &problem.name, gap });
        Ok(())
    }
}
