//! Why a teacher should look at a student's work before its mark is handed out.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{CompileNote, Doubt};

/// A stored report has only the text of each flag. So what is read back is [`Flag::Worded`].
#[derive(Clone, Debug, Error, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum Flag {
    /// Worded elsewhere: in a stored report, or by an error that kept the work from being judged.
    #[error("{0}")]
    Worded(String),
    /// A flag about one file of the work.
    #[error("{0}: {1}")]
    OfFile(String, Box<Flag>),

    // The download.
    #[error("its name is not UTF-8; set legacy_encoding in judge.toml, such as \"cp949\"")]
    NameNotUtf8,
    #[error("its name does not say whose it is")]
    NoStudentInName,
    #[error("{0} may be a namesake's")]
    MayBeNamesakes(String),
    #[error("its date cannot be read, so its attempts may be in the wrong order")]
    UnreadableDate,
    #[error("there are more than {0} archives")]
    TooManyArchives(usize),
    #[error("{name} cannot be opened: {cause}")]
    BrokenArchive { name: String, cause: String },
    #[error("only zip and tar archives can be opened")]
    OtherArchive,
    #[error("it is a link that leads out of its folder")]
    LinkOut,

    // Finding the program.
    #[error("nothing handed in")]
    NothingHandedIn,
    #[error("no program for this problem, only {only}")]
    NoProgram { only: String },
    #[error("unknown language")]
    UnknownLanguage,
    #[error("its name does not say which problem it is for")]
    NoProblemInName,
    #[error("{0} may be for another problem")]
    MayBeForOtherProblem(String),
    #[error("{0} has no program beside it")]
    DocumentWithoutProgram(String),
    #[error("it has outputs for {0}; if that is output-only, pass -p {0}")]
    OutputsForProblem(String),
    #[error("each student's outputs need a folder or a zip")]
    OutputsNeedFolder,
    #[error("its outputs lie in several zips or folders, of which only one counts")]
    OutputsInSeveralPlaces,
    #[error("no program is called after the problem, so {0} is a guess")]
    Guessed(String),
    #[error("several programs have the latest date, so the best of them counts")]
    SameDates,
    #[error("{judged} is judged, and not {others}")]
    OthersNotJudged { judged: String, others: String },
    #[error("it has programs in many folders, and may hold the work of several students")]
    ManyFolders,

    // Building it.
    #[error("{0} is not C, so it is judged as C++")]
    JudgedAsCpp(String),
    #[error("it does not compile as C, and could not be tried as C++")]
    NotTriedAsCpp,
    #[error("{0} does not compile with all the sources near it, nor with none")]
    HelpersDoNotCompile(String),
    #[error("{0}")]
    Compile(CompileNote),
    #[error("{0} is included with other capitals, which Linux does not allow")]
    IncludedWithOtherCase(String),
    #[error("it lacks an #include that other compilers may do without")]
    MissingInclude,
    #[error("it uses a package or a file that is not here, or not in the folder where it is looked for")]
    MissingPackage,
    #[error("Mono lacks newer C#, such as implicit usings and top-level statements")]
    NeedsNewerCSharp,
    #[error("it may need a newer Java than this machine has")]
    NeedsNewerJava,
    #[error("it may need a newer Python than this machine has")]
    NeedsNewerPython,
    #[error("it needs a newer Rust")]
    NeedsNewerRust,

    // Judging it.
    #[error("the score may be too low, since a test that it fails may be at fault: {0}")]
    Unsure(Doubt),

    // Merging stored reports.
    #[error("the reports differ, and do not say which is later; give only the latest, or grade it again")]
    UnknownOrder,
    #[error("it was judged on another version of the problem; grade it again")]
    NeedsRegrading,
    /// The student has a later result with other points than these.
    #[error("an earlier result of {points} points {1}", points = to_hundredths(*.0))]
    EarlierResult(f64, LaterResult),
}

/// What a later result means for an earlier one of the same student.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum LaterResult {
    /// The earlier one was stale already.
    #[error("is stale")]
    AfterStale,
    #[error("was for another version of the problem")]
    OtherVersion,
    #[error("was judged again: {changes}")]
    SameSubmission { changes: String },
    #[error("competes with {name} from a later report; the better counts")]
    OtherSubmission { name: String },
}

fn to_hundredths(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

impl From<Flag> for String {
    fn from(flag: Flag) -> Self {
        flag.to_string()
    }
}

impl From<String> for Flag {
    fn from(text: String) -> Self {
        Self::Worded(text)
    }
}
