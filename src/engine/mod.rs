//! Judges submissions: builds them and runs their tests on a pool of workers.

mod schedule;
mod tally;

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use anyhow::{Result, anyhow};

use self::schedule::{Schedule, Work};
use crate::build::{
    Executable, Sources, {self},
};
use crate::host::{Event, Host, in_parallel, locked};
use crate::model::{Program, Report, TestResult, Verdict};
use crate::platform::interrupt;
use crate::task::{Contestant, OVERTIME, PreparedProblem};
use crate::{paths, score};

/// One submission to one problem, and how thoroughly to judge it.
#[derive(Clone)]
pub struct Request {
    pub prepared: PreparedProblem,
    pub program: Program,
    /// The tests to run, in the order to run them.
    pub tests: Vec<usize>,
    /// Whether to run also those that can change no score.
    pub runs_all: bool,
    pub overtime: f64,
    /// The verdict for files that are no program at all: unknown, unreadable or too large.
    pub if_unusable: Verdict,
    /// Why they are unusable, if that is known beforehand.
    pub defect: Option<String>,
    pub student: Option<String>,
}

impl Request {
    pub fn new(prepared: &PreparedProblem, program: Program) -> Self {
        let tests = (0..prepared.problem.tests.len()).collect();
        Self {
            prepared: prepared.clone(),
            program,
            tests,
            runs_all: false,
            overtime: OVERTIME,
            if_unusable: Verdict::Je,
            defect: None,
            student: None,
        }
    }
}

/// What came of building an entry.
struct BuildOutcome {
    language: Option<Arc<crate::config::Language>>,
    /// Or the verdict and message that it gets without running.
    solution: Result<Executable, (Verdict, String)>,
}

/// A report for each entry. Only an interruption is an error: all else is some entry's verdict.
pub fn judge(host: &Host, title: &str, entries: &[Request]) -> Result<Vec<Report>> {
    let _phase = host.begin(title, Some(entries.iter().map(|entry| entry.tests.len()).sum()));
    let memory = entries.iter().map(|entry| entry.prepared.problem.limits.memory).max().unwrap_or_default();
    let steps: usize = entries.iter().map(|entry| entry.tests.len().max(1)).sum();
    let (schedule, changed) = (Mutex::new(Schedule::new(entries)), Condvar::new());
    in_parallel(host.workers(memory).min(steps), || {
        work(host, entries, &schedule, &changed);
        changed.notify_all();
    });
    interrupt::check()?;
    let tallies = schedule.into_inner().unwrap_or_else(PoisonError::into_inner).into_tallies();
    entries.iter().zip(tallies).map(|(entry, tally)| report(host, entry, tally)).collect()
}

fn work<'a>(host: &Host, entries: &'a [Request], schedule: &Mutex<Schedule<'a>>, changed: &Condvar) {
    // Asked for early, a keeper starts up while there is still building to do.
    drop(host.runner());
    while interrupt::check().is_ok() {
        let runner = host.runner();
        let mut guard = locked(schedule);
        let settled = match guard.next(runner.as_ref().ok().map(|runner| runner.abort_handle())) {
            Work::None => return,
            Work::Wait => {
                drop(runner);
                drop(changed.wait(guard));
                continue;
            }
            Work::Build(index) => {
                drop((guard, runner));
                let preparation = prepare(host, &entries[index]);
                locked(schedule).built(index, preparation)
            }
            Work::Test { index, position, solution } => {
                drop(guard);
                let Request { prepared, tests, overtime, .. } = &entries[index];
                let contestant = Contestant { overtime: *overtime, ..Contestant::new(host, prepared, &solution) };
                let mut runner = runner;
                let result = match &mut runner {
                    Ok(runner) => contestant
                        .judge(runner, &prepared.problem.tests[tests[position]])
                        .map_err(|error| format!("{error:#}")),
                    Err(error) => Err(format!("{error:#}")),
                };
                // The runner goes back only now, when the schedule can no longer abort it.
                locked(schedule).tested(
                    index,
                    position,
                    result.unwrap_or_else(|message| TestResult::new(Verdict::Je, message)),
                )
            }
        };
        host.emit(Event::Advanced(settled));
        changed.notify_all();
    }
}

fn prepare(host: &Host, entry: &Request) -> BuildOutcome {
    let problem = &entry.prepared.problem;
    let gather = || Sources::gather(&host.config, &problem.build_context, &entry.program);
    let sources = match entry.defect.clone().map_or_else(gather, |defect| Err(anyhow!(defect))) {
        Ok(sources) => sources,
        Err(error) => return BuildOutcome { language: None, solution: Err((entry.if_unusable, format!("{error:#}"))) },
    };
    let others = sources.other_entry_candidates();
    if !others.is_empty() && entry.program.entry.is_none() && problem.graders.is_empty() {
        let (folder, chosen) = (paths::shown(entry.program.path()), paths::name(&sources.entry));
        host.warn(format!("{folder}: there is no main file, so {chosen} is judged, and not {}", others.join(" or ")));
    }
    let language = Some(sources.language.clone());
    let solution = match build::submission(host, problem, sources) {
        Ok(built) => built.map_err(|messages| (Verdict::Ce, messages)),
        Err(error) => Err((Verdict::Je, format!("{error:#}"))),
    };
    host.emit(Event::Status(paths::name(entry.program.path())));
    BuildOutcome { language, solution }
}

fn report(host: &Host, entry: &Request, tally: tally::Tally<'_>) -> Result<Report> {
    let problem = entry.prepared.problem.clone();
    let (scoring, results) = (&problem.scoring, tally.results);
    let graded = score::score_groups(scoring, &results, &mut |program, arguments, members| {
        entry.prepared.grade(host, program, arguments, members)
    });
    interrupt::check()?;
    let refusal = tally.refusal.or(graded.as_ref().err().map(|error| (Verdict::Je, format!("{error:#}"))));
    let grades =
        graded.ok().filter(|_| refusal.is_none()).unwrap_or_else(|| vec![Default::default(); scoring.groups.len()]);

    let (score, deciding_test) = (grades[scoring.root].score, score::deciding_test(scoring, &results));
    let (verdict, message) =
        refusal.unwrap_or_else(|| (score::verdict(scoring, &results, deciding_test, score), String::new()));
    Ok(Report {
        submission: entry.program.paths.iter().map(|path| paths::shown(path)).collect::<Vec<_>>().join(" "),
        student: entry.student.clone(),
        language: tally.language.as_ref().map(|language| language.name.clone()).unwrap_or_default(),
        limits: tally.language.map_or(problem.limits, |language| language.extend(problem.limits)),
        subtasks: score::subtasks(scoring, &results, &grades),
        verdict,
        score,
        message,
        grades,
        results,
        deciding_test,
        problem,
    })
}
