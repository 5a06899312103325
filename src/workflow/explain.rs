//! Reruns a failing test on a checked build, and finds the cause and the user's own line.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use regex::{Regex, RegexSet};
use serde::Serialize;

use crate::build::{
    Executable, Sources, {self},
};
use crate::engine::Request;
use crate::host::Host;
use crate::model::{Limits, Report, Test, Verdict};
use crate::task::Contestant;
use crate::units::Bytes;
use crate::{files, paths, text};

const FRAMES_SHOWN: usize = 5;
/// Checks make a program this much slower, at worst.
const SLOWDOWN: u32 = 10;

/// What the runtimes and sanitizers call each kind of fault.
const CAUSES: [(&str, &str); 8] = [
    (
        "stack overflow",
        "stack-overflow|overflowed its stack|StackOverflowError|RecursionError|Maximum call stack|stack exceeds",
    ),
    ("division by zero", "(?i)divi(de|sion) by zero|divisor of zero|/ by zero|ZeroDivisionError|AddressSanitizer: FPE"),
    ("signed overflow", "signed integer overflow|negation of .* cannot be represented"),
    ("integer overflow", r"attempt to .* with overflow|runtime error: (left )?shift"),
    (
        "index out of bounds",
        r"(?i)out[ _]?of[ _]?(bounds|range)|_M_range_check|buffer-(over|under)flow|IndexError|Assertion '.*(size\(\)|empty\(\)).*' failed|insufficient space",
    ),
    ("use after free", "use-after-|double-free"),
    ("null pointer", "null pointer|NullPointerException|nil pointer"),
    ("bad memory access", "AddressSanitizer: SEGV"),
];

#[derive(Serialize)]
pub struct Explanation {
    pub test: String,
    /// `None` when the checked build finds nothing wrong.
    pub cause: Option<String>,
    /// Whether the language has a build with more checks than the usual one.
    pub is_checked: bool,
    /// In the runtime's own words.
    pub detail: String,
    /// The user's own, innermost first.
    pub frames: Vec<Frame>,
}

#[derive(PartialEq, Serialize)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub source: String,
}

/// Explains the smallest failing test of a report, if there is one.
pub fn explain(host: &Host, entry: &Request, report: &Report) -> Result<Option<Explanation>> {
    let _phase = host.begin("Explaining", None);
    let Some(test) = smallest_failing(host, entry, report)? else { return Ok(None) };
    let problem = &entry.prepared.problem;
    let mut sources = Sources::gather(&host.config, &problem.build_context, &entry.program)?;
    sources.language = Arc::new(sources.language.checked());
    let checked = build::submission(host, problem, sources)?
        .map_err(|messages| anyhow::anyhow!("the checked build failed:\n{messages}"))?;

    // Sanitizers take memory of their own; the stack is the one that a recursion must overflow.
    let Limits { time, memory, .. } = report.limits;
    let limits = Limits { time: time * SLOWDOWN, memory: Bytes(memory.0 * 3) + Bytes::from_mib(512), ..report.limits };
    let contestant = Contestant { limits, stack: Some(memory), ..Contestant::new(host, &entry.prepared, &checked) };
    let result = contestant.judge(&mut *host.runner()?, test)?;

    let mut explanation = Explanation {
        test: test.name.clone(),
        cause: None,
        is_checked: !checked.language().explain.compile.0.is_empty(),
        detail: String::new(),
        frames: Vec::new(),
    };
    // An interactor may have rejected first, but the solution's trace is there all the same.
    let stderr = result.evidence.map(|evidence| evidence.stderr).unwrap_or_default();
    let words = checked.language().crash_in(stderr.as_bytes())?.or_else(|| sanitizer_message(&stderr));
    if let Some(words) = words.or((result.verdict == Verdict::Re).then_some(result.message)) {
        explanation.detail = text::first_line(&words);
        let found = RegexSet::new(CAUSES.map(|(_, signs)| signs))?.matches(&words).into_iter().next();
        explanation.cause = Some(found.map_or("crash", |index| CAUSES[index].0).into());
        explanation.frames = frames(&stderr, &checked)?;
    }
    Ok(Some(explanation))
}

/// Tests that were skipped may be smaller than any that is known to fail, so those are tried first.
fn smallest_failing<'a>(host: &Host, entry: &Request, report: &'a Report) -> Result<Option<&'a Test>> {
    let is_fault = |verdict: Verdict| Verdict::FAULTS.contains(&verdict);
    let Some(wanted) = report.deciding_test().map(|(_, result)| result.verdict).filter(|&verdict| is_fault(verdict))
    else {
        return Ok(None);
    };
    let mut tests: Vec<_> =
        report.tests().filter(|(_, result)| [wanted, Verdict::Skip].contains(&result.verdict)).collect();
    tests.sort_by_cached_key(|(test, _)| files::size(&test.input));
    let solution = build::solution(host, &report.problem, &entry.program)?;
    let contestant = Contestant::new(host, &entry.prepared, &solution);
    host.search(host.workers(report.limits.memory), tests.len(), |index| {
        let (test, result) = tests[index];
        let fails = result.verdict == wanted
            || contestant.judge(&mut *host.runner()?, test).is_ok_and(|result| result.verdict == wanted);
        Ok(fails.then_some(test))
    })
}

fn sanitizer_message(stderr: &str) -> Option<String> {
    let pattern = Regex::new(r"runtime error: .*|AddressSanitizer: [\w-]+").ok()?;
    pattern.find(stderr).map(|found| found.as_str().into())
}

/// The places in the user's files that a trace names, as `a.cpp:7`, `(A.java:7)` or `"a.py", line 7`.
fn frames(stderr: &str, checked: &Executable) -> Result<Vec<Frame>> {
    // Python prints the exceptions that were handled first, and each trace from the outside in.
    let python_trace = stderr.rsplit_once("most recent call last").map(|(_, last)| last);
    let stderr = python_trace.unwrap_or(stderr);
    let mut places: Vec<(usize, &PathBuf, usize)> = Vec::new();
    for (name, origin) in &checked.origins {
        let (full, short) = (regex::escape(&text::from_os(name)), regex::escape(&paths::name(name)));
        let pattern = Regex::new(&format!(
            r#"(?m)(?:(?:^|[\s("]|file://|/work/judge-[^/]+/[^/]+/)(?:\./)?{full}|\({short})(?::|", line )(\d+)"#
        ))?;
        let found = pattern
            .captures_iter(stderr)
            .filter_map(|found| Some((found.get(0)?.start(), origin, found[1].parse().ok()?)));
        places.extend(found);
    }
    places.sort();
    if python_trace.is_some() {
        places.reverse();
    }
    let mut frames = Vec::new();
    for (_, origin, line) in places {
        let content = text::from_bytes(&files::read(origin, crate::caps::SOURCE_SIZE)?);
        let source = content.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim().into();
        let frame = Frame { file: paths::shown(origin), line, source };
        if !frames.contains(&frame) {
            frames.push(frame);
        }
        if frames.len() == FRAMES_SHOWN {
            break;
        }
    }
    Ok(frames)
}
