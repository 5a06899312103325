//! Why the site refuses a request.

use judge_base::units::Bytes;
use judge_base::{caps, text};
use thiserror::Error;

/// An error that the visitor may read. Any other error may reveal hidden tests, so only the owner sees it.
#[derive(Debug, Error)]
pub enum Denial {
    /// There is no such thing as this noun. What is hidden gets the same answer, so that it reveals nothing.
    #[error("There is no such {0}.")]
    Missing(&'static str),
    #[error("This page is only for a class.")]
    NoClass,
    #[error("There is no such run; only your last few are kept, until the site stops.")]
    JobForgotten,

    #[error("Only the teacher can do this.")]
    NotTheTeacher,
    #[error("You are signed out, so this was not taken. Sign in again.")]
    SignedOut,
    #[error("Open the whole address that the site gave when it started, with its key.")]
    NoKey,
    #[error("This is nobody's code. Check it, or ask your teacher for a new one.")]
    UnknownCode,
    #[error("This site does not go by that name. Use the address that it gave when it started.")]
    UnknownHost,
    #[error("Requests from other sites are refused.")]
    OtherSite,
    #[error("You are only looking at a student's pages, so this was not taken.")]
    OnlyLooking,

    #[error("A code has {digits} digits, and this has {typed}.")]
    CodeLength { digits: usize, typed: usize },
    #[error("Choose a language.")]
    NoLanguage,
    #[error("This was not taken, since the judge's machine has no tools for {0}.")]
    NotInstalled(String),
    #[error("There is no program: type one, or choose its files.")]
    NoProgram,
    #[error("None of these files is named as a source in a known language. Choose the sources themselves, and no zip.")]
    NoSourceAmongFiles,
    #[error("A program's file cannot be called `{0}`.")]
    BadFileName(String),
    #[error("`{file}` is no source in {language}; leave it out.")]
    NotASource { file: String, language: String },
    #[error("Two of these files have the same name.")]
    SameFileNames,
    #[error("{0:#}")]
    BadInputFile(anyhow::Error),
    #[error("The form did not arrive whole; send it again.")]
    BrokenForm,
    #[error("Paste a page, or choose a saved one.")]
    NoPage,
    #[error("No collection has the tests of problem {0}. Paste its page instead.")]
    NotCovered(u32),
    #[error("Nothing was added: {0:#}")]
    NotImported(anyhow::Error),
    #[error("`{0}` is no date and time; write it as 2030-01-31T09:00.")]
    BadTime(String),
    #[error("The roster stays as it was: {0:#}")]
    BadRoster(anyhow::Error),
    #[error("The roster's file has changed. Read it again under Codes first.")]
    RosterHasChanged,
    #[error("The gradebook cannot be filled in: {0:#}")]
    NoGradebook(anyhow::Error),
    #[error("The marks could go under {0}. Type which is meant.")]
    WhichColumn(String),
    #[error("Choose a contest, or type the names of some problems.")]
    NoContestProblems,
    #[error("There is no problem called `{0}`.")]
    UnknownProblem(String),
    #[error("A contest is under way. End it first.")]
    ContestUnderWay,
    #[error("A round needs a name.")]
    NoRoundName,
    #[error("Another round has this name.")]
    RoundNameTaken,
    #[error("The freeze must lie between the start and the end.")]
    FreezeOutside,
    #[error("With this change, {} will stop counting. Nothing is deleted.", text::count(*submissions, "submission"))]
    StopsCounting { round: usize, submissions: usize },
    #[error("The end must come after the start.")]
    EndBeforeStart,
    #[error("Tests are generated only from a submission that is accepted or unsure.")]
    NotAccepted,
    #[error("Only what was submitted here can be judged again.")]
    NotFromSite,
    #[error("The history does not have this submission's source.")]
    SourceNotStored,
    #[error("This input is no longer here, or the problem has changed since. Judge the program again.")]
    FailureIsOld,
    #[error(
        "This problem's jury reads the input, and may know a hidden test by it. So Run takes only a sample's input."
    )]
    JuryKeepsSecrets,
    #[error("This problem's jury needs an answer for each input, so Run takes only a sample's input.")]
    JuryNeedsAnswer,

    #[error("This problem is an archive or another judge's package, which is never written to.")]
    ForeignPackage,
    #[error("This cannot be edited here: {0:#}")]
    NotEditable(anyhow::Error),
    #[error("A program cannot be called `{0}`. Give it a name such as checker.py, which shows its language.")]
    NoProgramName(String),
    #[error("Nothing was removed, since a generator makes this test. First delete its name under Limits and settings.")]
    MadeByGenerator,
    #[error("Nothing was saved: {0:#}")]
    NotSaved(anyhow::Error),
    #[error("Nothing was saved, since this has changed on the disk or in another tab.")]
    ChangedSinceShown,
    #[error("Nothing was saved, since programs are still running on this problem. Try again when they have ended.")]
    ProblemInUse,
    #[error("Type the answer that a right program gives.")]
    NoAnswer,
    #[error("This problem is in {0}. Withdraw it there first.")]
    InRound(String),
    #[error("The site's machine has no folder `{0}`.")]
    NoFolder(String),
    #[error("This has {0} problems. Paste the page of one.")]
    SeveralPages(usize),

    #[error("A program may have {} files and {} at most.", caps::UPLOAD_FILES, caps::UPLOAD_SIZE)]
    ProgramTooLarge,
    #[error("An input may have {0} at most.")]
    InputTooLarge(Bytes),
    #[error("This was not taken, since a request may have {0} at most.")]
    RequestTooLarge(Bytes),

    #[error("You have {0} programs waiting; send this one when one of them is done.")]
    TooManyWaiting(usize),
    #[error("You can send {} programs a minute; try again in {wait_seconds} s.", caps::STUDENT_RUNS.0)]
    TooManyRuns { wait_seconds: u64 },
    #[error("Too many requests have come from you; try again in {wait_seconds} s.")]
    TooManyRequests { wait_seconds: u64 },
    #[error("Too many wrong codes have come from here, and this is another. Check it.")]
    TooManyWrongCodes,

    #[error("The judge cannot store this, so it was not taken")]
    CannotStore,
}
