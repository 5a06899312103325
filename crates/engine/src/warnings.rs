//! What the engine warns of.

use judge_base::front_end::advice;
use judge_base::text;
use judge_model::ConfinementGap;
use judge_sandbox::TightLimits;
use thiserror::Error;

#[derive(Debug, Error)]
pub enum EngineWarning<'a> {
    #[error("programs are not fully confined: {}{}", .0, advice(" (--sandbox off hides this)", ""))]
    NotConfined(ConfinementGap),
    #[error("{0}, so some programs may get JE")]
    LowShellLimits(TightLimits),
    #[error("{program}: there is no main file, so {chosen} is judged, and not {}", .others.join(" or "))]
    NoMainFile { program: &'a str, chosen: &'a str, others: &'a [String] },
    #[error("{submission}: passed over what is named after no test: {}", text::first_line(&.files.join(", ")))]
    UnmatchedOutputs { submission: &'a str, files: &'a [String] },
    /// With the note that the build keeps in the cache.
    #[error("{0}")]
    BuiltWithFallback(String),
}
