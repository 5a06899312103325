//! What `import`, `listen` and `add` have put into a workspace.

use std::path::PathBuf;

use crate::warnings::{ImportNote, Unfinished};

/// A problem that has just been imported.
pub struct ImportedProblem {
    pub outcome: ImportOutcome,
    pub folder: PathBuf,
    pub title: String,
    pub contest: Option<String>,
    /// The shortest way to name it: its letter, or else its name.
    pub handle: String,
    pub samples: usize,
    /// It came with more tests than its samples.
    pub has_tests: bool,
    /// It was there already, with samples that differ from those that have come now.
    pub has_other_samples: bool,
    /// The source files that the user's templates were copied to.
    pub sources: Vec<PathBuf>,
    pub unfinished: Option<Unfinished>,
    pub notes: Vec<ImportNote>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ImportOutcome {
    Created,
    /// It was there without samples or limits, and now has them.
    Completed,
    /// Its page has joined what Competitive Companion sent, or the other way round.
    Joined,
    /// It was there, and is untouched.
    Present,
}

/// The result of importing a folder.
#[derive(Default)]
pub struct BulkImport {
    pub problems: Vec<ImportedProblem>,
    pub has_made_workspace: bool,
    /// The files with problems of other sites, which cannot be read.
    pub foreign: Vec<String>,
    pub submissions: usize,
    /// Submissions that are listed, but whose source is missing.
    pub sourceless: usize,
    pub errors: Vec<String>,
}
