//! Results that were stored, and are to be shown again.

use super::{Report, Verification};

/// What one command gave.
pub enum StoredResults {
    Run(Box<Report>),
    Grade(Vec<Report>),
    Verify(Vec<Verification>),
}

impl StoredResults {
    /// One part stays as it is. Several become one list of reports, or of verifications if all are that.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Self {
        let merged = parts.into_iter().reduce(|merged, part| match (merged, part) {
            (Self::Verify(mut all), Self::Verify(more)) => {
                all.extend(more);
                Self::Verify(all)
            }
            (merged, part) => {
                let mut reports = merged.into_reports();
                reports.extend(part.into_reports());
                Self::Grade(reports)
            }
        });
        merged.unwrap_or(Self::Grade(Vec::new()))
    }

    pub fn into_reports(self) -> Vec<Report> {
        match self {
            Self::Run(report) => vec![*report],
            Self::Grade(reports) => reports,
            Self::Verify(all) => all.into_iter().flat_map(|verification| verification.solutions).collect(),
        }
    }

    /// What `verify` found that is in no report: invalid inputs, and what it could not check.
    pub fn problem_faults(&self) -> impl Iterator<Item = String> {
        let all = if let Self::Verify(all) = self { &all[..] } else { &[] };
        all.iter().flat_map(|Verification { problem, invalid, errors, .. }| {
            invalid.iter().map(move |invalid| format!("{problem}: {invalid}")).chain(errors.iter().cloned())
        })
    }
}
