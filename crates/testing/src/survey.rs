//! How well inference does on one real problem, by other people's validators and inputs. `examples/survey.rs` sums that up.

use anyhow::Result;
use judge_base::text;
use judge_base::units::Bytes;
use judge_engine::build;
use judge_engine::host::Host;
use judge_format::{InputFormat, Strictness};
use judge_model::{Generation, Problem, Test};
use judge_problems::generators::{generate, write_input};
use judge_problems::overrides::Overrides;
use judge_problems::package::GeneratedTests;
use judge_problems::prepare::{self, borrowed};
use judge_problems::workspace::Location;
use judge_storage::{encoding, files};
use serde::{Deserialize, Serialize};

use crate::checks::validators::Validators;
use crate::evidence::materials::{EvidenceChange, Materials};
use crate::generate::format::{read_or_infer, stages};
use crate::generate::plans;

const SMALL_INPUTS: usize = 24;
const MEDIUM_INPUTS: usize = 2;
const SEEDS: u64 = 8;
const LARGEST_INPUT: Bytes = Bytes::from_kib(200);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SurveyEntry {
    pub grade: FormatGrade,
    /// The format without its stamp, or why there is none.
    pub text: String,
    /// Whether a validator accepts our inputs.
    pub allowed: SurveyCheck,
    /// Whether the format accepts other people's inputs.
    pub wide_enough: SurveyCheck,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum FormatGrade {
    Interactive,
    #[default]
    NoTests,
    Guess,
    ReadInFull,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum SurveyCheck {
    /// There is nothing to check it with.
    #[default]
    Unknown,
    /// Somebody else's program does not build or run.
    Broken(String),
    Passed,
    Failed(String),
}

impl SurveyCheck {
    pub fn is_done(&self) -> bool {
        matches!(self, Self::Passed | Self::Failed(_))
    }
}

/// What each stage of inference makes of a problem.
pub fn explain(host: &Host, location: &Location) -> Result<String> {
    stages(host, &prepare::load_without_borrowed(host, location, &Overrides::default())?.problem)
}

/// If the format is that of the `earlier` entry, no program is run again.
pub fn survey(host: &Host, location: &Location, earlier: Option<&SurveyEntry>) -> Result<SurveyEntry> {
    let mut problem = prepare::load_without_borrowed(host, location, &Overrides::default())?.problem;
    if problem.task.kind.is_interactive() || problem.lacks_jury() {
        return Ok(SurveyEntry { grade: FormatGrade::Interactive, ..SurveyEntry::default() });
    }
    let described = match read_or_infer(host, &problem) {
        Ok(described) => described,
        Err(error) => return Ok(SurveyEntry { text: format!("{}\n", error.root_cause()), ..SurveyEntry::default() }),
    };
    let (format, text) = (&described.format, String::from_iter(described.text.split_inclusive('\n').skip(1)));
    let grade = match described.doubt {
        Some(doubt) if doubt.is_grave() => return Ok(SurveyEntry { text, ..SurveyEntry::default() }),
        _ if format.caveats.is_read_in_full => FormatGrade::ReadInFull,
        _ => FormatGrade::Guess,
    };
    // A comment changes no input.
    let meaning = judge_format::stamp::digest_of_meaning;
    if let Some(same) = earlier.filter(|own| own.grade != FormatGrade::NoTests && meaning(&own.text) == meaning(&text))
    {
        return Ok(SurveyEntry { grade, text, ..same.clone() });
    }

    let holdings = judge_collection::holdings(host, &problem)?;
    problem.build_context.bounds.extend(holdings.roots.iter().chain(&holdings.include).cloned());
    problem.build_context.include.extend(holdings.include.iter().cloned());
    let materials =
        Materials::collect(host, &problem, &GeneratedTests::default(), holdings, &EvidenceChange::default())?;
    problem.grounds.validator = materials.validator.as_ref().map(|own| own.program.clone());
    borrowed::adopt(&mut problem);
    let folder = host.cache.temporary()?;
    let test = Test::new("", folder.path().join("input"), folder.path().join("answer"));
    let broken = |error| SurveyCheck::Broken(text::first_line(&format!("{error:#}")));
    let allowed = check_ours(host, &problem, format, &test).unwrap_or_else(broken);
    let wide_enough = check_theirs(host, &problem, &materials, format, &test).unwrap_or_else(broken);
    Ok(SurveyEntry { grade, text, allowed, wide_enough })
}

fn check_ours(host: &Host, problem: &Problem, format: &InputFormat, test: &Test) -> Result<SurveyCheck> {
    if problem.declared.validators.is_empty() {
        return Ok(SurveyCheck::Unknown);
    }
    let validators = Validators::build(host, problem)?;
    for plan in plans::small(None).take(SMALL_INPUTS).chain(plans::medium().take(MEDIUM_INPUTS)) {
        if write_input(format, &plan, LARGEST_INPUT, &test.input).is_ok()
            && let Some(why) = validators.ask_programs(test, None)?
        {
            return failed(&why, test);
        }
    }
    Ok(SurveyCheck::Passed)
}

/// Their inputs are the problem's tests, and those of a collection's first generator.
fn check_theirs(
    host: &Host,
    problem: &Problem,
    materials: &Materials,
    format: &InputFormat,
    made: &Test,
) -> Result<SurveyCheck> {
    let (constraints, mut outcome) = (format.constraints(None)?, SurveyCheck::Unknown);
    let check =
        |test: &Test| match constraints.rejection(encoding::decoded(files::open(&test.input)?), Strictness::Lines)? {
            Some(why) => failed(&why, test),
            None => Ok(SurveyCheck::Passed),
        };
    for test in problem.tests.iter().filter(|test| !test.is_sample && test.input.exists()) {
        outcome = check(test)?;
        if outcome != SurveyCheck::Passed {
            return Ok(outcome);
        }
    }
    let Some(generator) = materials.generators.first() else { return Ok(outcome) };
    let generator = build::jury(host, problem, &generator.program)?;
    for seed in 1..=SEEDS {
        let how = Generation { arguments: vec![seed.to_string()], ..Generation::default() };
        generate(host, &generator, &how, &files::create(&made.input)?)?;
        outcome = check(made)?;
        if outcome != SurveyCheck::Passed {
            break;
        }
    }
    Ok(outcome)
}

fn failed(why: &str, test: &Test) -> Result<SurveyCheck> {
    let start = text::from_bytes(&files::head(files::open(&test.input)?, 60)?);
    Ok(SurveyCheck::Failed(format!("{why}, on {start:?}")))
}
