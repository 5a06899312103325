//! Finds the line of the source that each site of a traced program belongs to.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use judge_base::text;
use judge_sandbox::Role;

use super::{CodeSite, ServedProgram};
use crate::task::blame;

/// Lists a program's instructions, each under its file and line. The program's path follows.
const DISASSEMBLER: [&str; 5] = ["/usr/bin/env", "objdump", "-d", "-l", "--no-show-raw-insn"];
const CALLBACK: &str = "<__sanitizer_cov_trace_pc>";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: PathBuf,
    pub number: usize,
}

impl ServedProgram<'_> {
    /// Each site in the author's own files, with the lines of its block, the first of which is its own. The program must have been built with `Tracing::Lines`.
    pub fn lines(&self) -> Result<BTreeMap<CodeSite, Vec<SourceLine>>> {
        let (limits, mut runner) = (self.host.config.compile_limits, self.host.runner()?);
        let mut launch = self.built.launch(Role::Jury, &runner.scratch(0)?, limits);
        launch.limits.output = judge_base::caps::ADDED_SIZE;
        if self.is_native() {
            launch.command.splice(..0, DISASSEMBLER.map(Into::into));
        } else {
            launch.command.push("--lines".into());
        }
        let read = |listing: &mut dyn Read| {
            let rows = BufReader::new(listing).split(b'\n').map_while(Result::ok).map(|row| text::from_bytes(&row));
            Ok(if self.is_native() { self.in_disassembly(rows) } else { self.in_numbers(rows) })
        };
        let (lines, finished) = self.host.beside_others(|| runner.run(launch.into(), None, read))?;
        let success = blame::jury_success(&finished.outcomes[0], self.built.language(), limits);
        success.map_err(|error| anyhow!("listing its lines {error}"))?;
        lines.filter(|all| !all.is_empty()).context("its compiler gave no lines")
    }

    fn in_numbers(&self, rows: impl Iterator<Item = String>) -> Option<BTreeMap<CodeSite, Vec<SourceLine>>> {
        let (file, sites) = (self.built.entry_origin()?, rows.filter_map(|row| row.parse::<CodeSite>().ok()));
        Some(sites.map(|site| (site, vec![SourceLine { file: file.clone(), number: site as usize }])).collect())
    }

    /// A site is the address after a call of the callback, less that of the callback.
    fn in_disassembly(&self, rows: impl Iterator<Item = String>) -> Option<BTreeMap<CodeSite, Vec<SourceLine>>> {
        let address = |digits: &str| i64::from_str_radix(digits.trim(), 16).ok();
        let (mut line, mut callback, mut blocks) = (None, None, Vec::<(Option<i64>, Vec<SourceLine>)>::new());
        for row in rows {
            if let Some((at, instruction)) = row.split_once(":\t") {
                if let Some((start, lines)) = blocks.last_mut().filter(|(_, lines)| !lines.is_empty()) {
                    *start = start.or(address(at));
                    lines.extend(line.clone().filter(|own| !instruction.ends_with(CALLBACK) && !lines.contains(own)));
                }
                if instruction.ends_with(CALLBACK) {
                    blocks.push((None, Vec::from_iter(line.clone())));
                }
            } else if let Some((at, name)) = row.strip_suffix(">:").and_then(|label| label.split_once(" <")) {
                callback = if CALLBACK.trim_matches(['<', '>']) == name { address(at) } else { callback };
                // A function's first instructions are no part of the block before.
                blocks.push((None, Vec::new()));
                line = None;
            } else if let Some((path, rest)) = row.rsplit_once(':').filter(|_| row.starts_with('/')) {
                line = self.own_line(Path::new(path), rest);
            }
        }
        let callback = callback?;
        Some(blocks.into_iter().filter_map(|(start, lines)| Some(((start? - callback) as CodeSite, lines))).collect())
    }

    fn own_line(&self, compiled: &Path, rest: &str) -> Option<SourceLine> {
        let in_cache = compiled.strip_prefix(&self.host.cache.root).ok()?;
        let matching = self.built.origins.iter().filter(|(name, _)| in_cache.ends_with(name));
        let (_, origin) = matching.max_by_key(|(name, _)| name.iter().count())?;
        Some(SourceLine { file: origin.clone(), number: rest.split(' ').next()?.parse().ok()? })
    }
}
