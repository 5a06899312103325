//! The lines and branches of the reference that no test reaches, and inputs that do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::units::Bytes;
use judge_base::{caps, paths, text};
use judge_engine::build::Tracing;
use judge_engine::host::Host;
use judge_engine::served::{CodeSite, ForkEnd, ForkedRun, ServedProgram, SourceLine};
use judge_model::Problem;
use judge_storage::files;
use regex::Regex;

use super::outcome::{ReferenceCoverage, Unreached};
use crate::checks::validators::Validators;
use crate::generate::format::read_or_infer;
use crate::search::explore::explore;
use crate::search::guide::Guide;
use crate::stress::input::StressInput;

/// A traced build is many times slower, so the tests are followed from the smallest, for this long in all.
const FOLLOWING_TIME: Duration = Duration::from_secs(5);
const LARGEST_FOLLOWED: Bytes = Bytes::from_mib(32);

static BRANCHING: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\b(?:if|else|case|default)\b|=>"));

/// Where runs have been, in the author's own files.
struct Reach {
    lines: BTreeMap<CodeSite, Vec<SourceLine>>,
    sites: BTreeSet<CodeSite>,
    edges: BTreeSet<(CodeSite, CodeSite)>,
}

/// `None` if the reference's language gives no coverage, or the task is more than an input and an output.
pub fn of(host: &Host, problem: &Problem) -> Result<Option<ReferenceCoverage>> {
    let Some(reference) = &problem.making.reference else { return Ok(None) };
    let Some(served) = ServedProgram::solution(host, problem, reference, Tracing::Lines)? else { return Ok(None) };
    let validators = Validators::build(host, problem)?;
    // An inferred format alone is no ground for offering a test.
    let format = (!validators.is_empty()).then(|| read_or_infer(host, problem).ok()).flatten().map(|own| own.format);
    let mut guide = format.as_ref().map(|format| Guide::new(format, &[served.source_text()])).transpose()?;
    let mut reach = Reach { lines: served.lines()?, sites: BTreeSet::new(), edges: BTreeSet::new() };

    let (mut tests, mut unfollowed) = (Vec::from_iter(&problem.tests), 0);
    tests.sort_by_cached_key(|test| files::size(&test.input));
    let deadline = Instant::now() + FOLLOWING_TIME;
    for test in tests {
        let time = deadline.saturating_duration_since(Instant::now());
        let input = (!time.is_zero()).then(|| files::read(&test.input, LARGEST_FOLLOWED).ok()).flatten();
        let runs = [input.as_ref().map(|input| served.run(input, None, time)).unwrap_or_default()];
        host.cancellation.check()?;
        reach.add(&runs[0]);
        match input.zip(guide.as_mut()) {
            _ if runs[0].end != ForkEnd::Success || !runs[0].is_fully_traced() => unfollowed += 1,
            Some((input, guide)) if guide.novelty(&runs).is_some() => guide.learn(&input, &runs),
            _ => {}
        }
    }
    if unfollowed == problem.tests.len() {
        return Ok(None);
    }

    let touched = reach.touched_lines();
    let mut offers = BTreeMap::from_iter(reach.unreached_lines().into_iter().map(|line| (line, None)));
    let found = guide.as_mut().map(|guide| explore(host, problem, &validators, &served, guide)).transpose()?;
    for (input, run) in found.into_iter().flatten().filter(|(_, run)| run.end == ForkEnd::Success) {
        for line in reach.add(&run) {
            let offer = offers.entry(line).or_default();
            if offer.is_none() {
                let mut kept = StressInput::new(host, problem)?;
                files::write(&kept.test.input, &input)?;
                *offer = Some(paths::shown(&kept.keep(host)?));
            }
        }
    }
    let mut unreached = Vec::new();
    for (line, input_file) in offers {
        let content = text::from_bytes(&files::read(&line.file, caps::SOURCE_SIZE)?);
        let source = content.lines().nth(line.number.saturating_sub(1)).unwrap_or_default().trim();
        // A compiler adds code of its own: for unwinding at a closing brace, and for a failed check within a line.
        let is_branch = touched.contains(&line);
        let is_authors = input_file.is_some() || !is_branch || BRANCHING.is_match(source);
        if is_authors && source.contains(char::is_alphanumeric) {
            let file = paths::shown(&line.file);
            unreached.push(Unreached { file, line: line.number, source: source.into(), is_branch, input_file });
        }
    }
    Ok(Some(ReferenceCoverage { unreached, unfollowed }))
}

impl Reach {
    /// Returns the lines on which the run does something new: each new site, or else each site that it leaves in a new way.
    fn add(&mut self, run: &ForkedRun) -> Vec<SourceLine> {
        let is_own = |site: &CodeSite| self.lines.contains_key(site);
        let mut new =
            Vec::from_iter(run.edges.iter().map(|edge| edge.to).filter(is_own).filter(|&to| self.sites.insert(to)));
        let edges = run.edges.iter().map(|edge| (edge.from, edge.to)).filter(|(from, to)| is_own(from) && is_own(to));
        let branches = Vec::from_iter(edges.filter(|&edge| self.edges.insert(edge)).map(|(from, _)| from));
        if new.is_empty() {
            new = branches;
        }
        new.iter().map(|site| self.lines[site][0].clone()).collect()
    }

    /// The lines that have sites, none of which was reached.
    fn unreached_lines(&self) -> BTreeSet<SourceLine> {
        let reached = BTreeSet::from_iter(self.sites.iter().map(|site| &self.lines[site][0]));
        self.lines.values().map(|block| &block[0]).filter(|line| !reached.contains(line)).cloned().collect()
    }

    /// The lines of which some part has run.
    fn touched_lines(&self) -> BTreeSet<SourceLine> {
        self.sites.iter().flat_map(|site| &self.lines[site]).cloned().collect()
    }
}
