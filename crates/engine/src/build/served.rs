//! Builds a program with a fork server, and with coverage if that is wanted. Such a build never gives a verdict.

use std::sync::Arc;

use anyhow::Result;
use judge_base::caps;
use judge_sandbox::fork_server;
use judge_storage::files;

use super::cached::build;
use super::commands::BINARY;
use super::sources::{Source, Sources};
use crate::config::{ServerKind, Words};
use crate::host::Host;

const OBJECT: &str = ".server.o";
const SCRIPT: &str = ".server.py";
/// Tracing makes Python twenty times slower, so a search follows only this many lines of a run.
const TRACED_LINES: u64 = 50_000;

/// What a run tells of its way through the program.
#[derive(Clone, Copy, PartialEq)]
pub enum Tracing {
    Off,
    Branches,
    /// The same, but slower, since each site must have a line of the source.
    Lines,
}

/// `None` if the language has no fork server, or the machine no C compiler to build it.
pub fn with_server(host: &Host, mut sources: Sources, tracing: Tracing) -> Result<Option<Sources>> {
    let language = Arc::make_mut(&mut sources.language);
    let search = language.search.clone();
    let (name, content, is_unit) = match search.server {
        ServerKind::Python if language.run.has("{source}") => {
            let place = language.run.0.iter().take_while(|word| *word != "{source}").count();
            language.run.0.insert(place, format!("{{dir}}/{SCRIPT}"));
            let lines = match tracing {
                Tracing::Off => 0,
                Tracing::Branches => TRACED_LINES,
                Tracing::Lines => u64::MAX,
            };
            language.env.insert("JUDGE_TRACE".into(), lines.to_string());
            (SCRIPT, fork_server::PYTHON_SOURCE.into(), false)
        }
        ServerKind::Linked if language.compile.has("{flags}") => {
            let Some(object) = server_object(host)? else { return Ok(None) };
            if tracing == Tracing::Lines {
                // These strip the program, or link whole libraries into it.
                (language.optional_flags, language.linker, language.precompile) = Default::default();
                sources.flags.extend(search.line_flags.0);
            }
            // As optional flags they leave the usual precompiled header in use.
            language.optional_flags.0.extend(search.trace_flags.0.into_iter().filter(|_| tracing != Tracing::Off));
            sources.flags.extend_from_slice(&search.link_flags.0);
            (OBJECT, object, search.link_flags.0.is_empty())
        }
        _ => return Ok(None),
    };
    sources.files.insert(name.into(), Source { is_unit, ..Source::from_judge(name, content) });
    Ok(Some(sources))
}

fn server_object(host: &Host) -> Result<Option<Vec<u8>>> {
    let mut language = host.config.language("c")?.clone();
    let own = Arc::make_mut(&mut language);
    (own.optional_flags, own.warning_flags) = (Words::default(), Words::default());
    let flags = own.object_flags.0.iter().cloned().chain(["-fPIC".into()]).collect();
    let sources = Sources { flags, ..Sources::single(language, "server.c", fork_server::C_SOURCE) };
    let Ok(Ok(built)) = build(host, &[], &sources) else { return Ok(None) };
    files::read(&built.entry.path.join(BINARY), caps::SOURCE_SIZE).map(Some)
}
