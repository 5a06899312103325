//! What a package cannot keep of a problem, and the words for it. Some of it refuses the export, and some only warns.

use judge_base::units::Time;
use judge_base::{paths, text};
use judge_model::{Program, Verdict};
use thiserror::Error;

/// A feature that the package format does not have. The export is refused.
#[derive(Debug, Error)]
pub enum MissingFeature {
    #[error("an output-only task")]
    OutputOnly,
    #[error("a manager with several processes or named pipes")]
    Communication,
    #[error("a function grader")]
    FunctionGrader,
    #[error("several passes")]
    SeveralPasses,
    #[error("`input_file` or `output_file`")]
    NamedFiles,
    #[error("`allow_processes`")]
    Processes,
    #[error("several checkers")]
    SeveralCheckers,
    #[error("an open `scale`")]
    OpenScale,
    #[error("arguments for a solution")]
    SolutionArguments,
    #[error("files that belong to one test")]
    TestFiles,
    #[error("a comparison for each test")]
    ComparisonPerTest,
    #[error("a `tolerance` on lines or tokens in any order, unless you write a checker")]
    UnorderedWithTolerance,
}

const ADVICE: &str = "for DOMjudge, pass --no-partial-credit with --format domjudge, so that every test must pass in full, \
    or use --format domjudge-scoring for its development version";

/// Something that Kattis would judge as we do, and DOMjudge would not. See `Target::differs_on_domjudge`.
#[derive(Debug, Error)]
pub enum DomjudgeGap<'a> {
    #[error("DOMjudge would run its interactor as a checker; {ADVICE}")]
    ScoringInteractor,
    #[error("DOMjudge 8.3 and 9.0 only pass or fail a solution, so its partial credit would be lost; {ADVICE}")]
    PartialCredit,
    #[error("DOMjudge 8.3 and 9.0 only pass or fail a solution, so its subtasks' points would be lost; {ADVICE}")]
    SubtaskPoints,
    #[error("DOMjudge cannot build {}, as it has no rustc; write it in C, C++ or Python", paths::shown(.0.path()))]
    JuryInRust(&'a Program),
    #[error("DOMjudge cannot build {}, as its sources are in several folders; put them in one", paths::shown(.0.path()))]
    JuryInFolders(&'a Program),
    #[error("DOMjudge would not tell the jury which copy of test {0} it runs, and they are scored differently")]
    RepeatedTest(&'a str),
}

/// Something that is left out of the package, or that may go wrong with it. The package is still written.
#[derive(Debug, Error)]
pub enum ExportLoss<'a> {
    #[error("{problem}: tests in no subtask are left out: {}", text::listing(.tests, 5))]
    UnscoredTests { problem: &'a str, tests: &'a [&'a String] },
    #[error("{problem}: a package has one limit for all languages, so those under [languages] are left out")]
    LanguageLimits { problem: &'a str },
    #[error("{problem}: its time limit is {own}, but Kattis derives its own, which would be {on_kattis} here")]
    TimeLimit { problem: &'a str, own: Time, on_kattis: Time },
    #[error("{problem}: {file} needs rustc on the machine that builds it")]
    NeedsRustc { problem: &'a str, file: &'a str },
    #[error("{file} is left out, as the package would need {language}; input.format validates it")]
    Validator { file: &'a str, language: &'a str },
    #[error("{solution} is left out, as the package has no language {language}")]
    SolutionLanguage { solution: &'a str, language: &'a str },
    #[error("{solution} is left out, as the package has no place for a solution in several folders")]
    SolutionInFolders { solution: &'a str },
    #[error("{solution} is left out, as the package has no folder for {verdict}")]
    SolutionVerdict { solution: &'a str, verdict: Verdict },
    #[error("{solution}: the contest system may not compile it, as {why}")]
    MayNotCompile { solution: &'a str, why: &'a str },
    #[error("{file}: it is left out, as only a statement in Markdown can be exported")]
    StatementForm { file: &'a str },
    #[error(
        "{file}: it is left out, as it seems to be a second statement in `{language}`; name its language, as in statement.fr.md"
    )]
    SecondStatement { file: &'a str, language: &'a str },
    #[error("{file}: the picture {} is left out, as it is no PNG or JPEG file", text::first_line(.picture))]
    Picture { file: &'a str, picture: &'a str },
    #[error("{problem}: this package is for Kattis. {gap}")]
    OnlyForKattis { problem: &'a str, gap: DomjudgeGap<'a> },
}
