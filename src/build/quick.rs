//! Compiles with all that only makes things faster. If that fails, and the source is not plainly at fault, a plain build decides.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::compile::{Compiled, compile};
use super::executable::CommandBuilder;
use super::preamble::Preamble;
use super::precompiled::{self, Precompilation};
use super::sources::Sources;
use crate::cache::{CacheEntry, CacheKey};
use crate::config::{Language, SampleBuild};
use crate::host::Host;
use crate::model::Event;
use crate::platform::Role;
use crate::{files, paths, platform, text};

/// A message with one of these may be about a shortcut, although it names a line of the source.
const DOUBTFUL: [&str; 4] = ["-Werror", "PCH", "precompiled", "internal compiler error"];

/// What a build takes from earlier work.
#[derive(Default)]
struct Shortcuts {
    flags: Vec<OsString>,
    entries: Vec<Arc<CacheEntry>>,
    /// The files whose preamble is precompiled.
    preambles: Vec<(PathBuf, Preamble)>,
}

pub fn compile_quickly(host: &Host, commands: &CommandBuilder, sources: &Sources) -> Result<Compiled> {
    let language = &commands.language;
    let mut commands = commands.clone();
    let uses_cache = language.compile.0.iter().chain(language.env.values()).any(|word| word.contains("{cache}"));
    let own_cache = uses_cache
        .then(|| host.cache.open_entry(&CacheKey::new("tool", &commands.toolchain.identity())))
        .transpose()?;
    commands.cache = own_cache.as_ref().map(|entry| entry.path.clone()).unwrap_or_default();

    let unsupported = verdict_key("flags-unsupported", &commands, &[]);
    let has_optional = !language.optional_flags.0.is_empty() && host.cache.recall::<()>(&unsupported).is_none();
    let optional = if has_optional { &language.optional_flags.0[..] } else { &[] };
    let linker = if linker_works(host, &commands, optional)? { &language.linker.flags.0[..] } else { &[] };
    let mut shortcuts = Shortcuts::find(host, &commands, sources)?;
    shortcuts.flags.extend([optional, linker, &language.warning_flags.0].concat().into_iter().map(OsString::from));

    host.emit(Event::Compiling { file: &paths::name(&sources.entry) });
    match shortcuts.compile(host, &commands, sources)? {
        Compiled::Rejected(messages) if is_about_source(language, &messages)? => {
            let has_asked = !language.warning_flags.0.is_empty();
            return Ok(Compiled::Rejected(if has_asked { without_warnings(&messages) } else { messages }));
        }
        Compiled::Rejected(_) if !shortcuts.flags.is_empty() => {}
        compiled => return Ok(compiled),
    }
    let plain = compile(host, &commands, sources, &[], &[])?;
    if matches!(plain, Compiled::Done { .. }) && has_optional && !supports_optional_flags(host, &commands)? {
        host.cache.remember(&unsupported, &(), Vec::new()).context("cannot write to the cache")?;
    }
    Ok(plain)
}

impl Shortcuts {
    fn find(host: &Host, commands: &CommandBuilder, sources: &Sources) -> Result<Self> {
        let (language, mut found) = (&commands.language, Self::default());
        if !language.precompile || !language.compile.0.iter().any(|word| word == "{flags}") {
            return Ok(found);
        }
        if let Some(warm_up) = class_archive(language) {
            if let Some((_, entry)) = precompiled::find(host, commands, &[warm_up])? {
                let fill = |flag: &String| flag.replace("{archive}", &text::from_os(&entry.path)).into();
                found.flags.extend(language.archive_flags.0.iter().map(fill));
                found.entries.push(entry);
            }
        // Clang, which is `g++` on macOS, looks for no precompiled header behind an `#include`.
        } else if commands.toolchain.version.contains("Free Software Foundation") {
            for (unit, _) in sources.units() {
                let mut preambles = Preamble::all_of(sources, unit);
                let candidates = Vec::from_iter(preambles.iter().map(|own| own.precompilation(sources)));
                let Some((place, entry)) = precompiled::find(host, commands, &candidates)? else { continue };
                found.flags.extend(["-fpch-deps".into(), "-iquote".into(), entry.path.clone().into()]);
                found.entries.push(entry);
                found.preambles.push((unit.clone(), preambles.swap_remove(place)));
            }
        }
        Ok(found)
    }

    /// The files and the messages that come back show nothing of the precompiled headers.
    fn compile(&self, host: &Host, commands: &CommandBuilder, sources: &Sources) -> Result<Compiled> {
        let mut changed = sources.clone();
        for (unit, preamble) in &self.preambles {
            changed.files.entry(unit.clone()).and_modify(|own| own.content = preamble.replaced_in(&own.content));
        }
        let folders = Vec::from_iter(self.entries.iter().map(|entry| entry.path.clone()));
        let mut compiled = compile(host, commands, &changed, &self.flags, &folders)?;
        for (unit, preamble) in &self.preambles {
            let original = &sources.files[unit].content;
            if let Compiled::Done { folder, .. } = &compiled {
                files::write(&folder.path().join(unit), original)?;
            }
            let (Compiled::Done { messages, .. } | Compiled::Rejected(messages) | Compiled::Stopped(messages)) =
                &mut compiled;
            *messages = preamble.restore_places(messages, unit, original);
        }
        Ok(compiled)
    }
}

/// A compiler that runs on the JVM starts faster from an archive of its own classes.
fn class_archive(language: &Language) -> Option<Precompilation> {
    let SampleBuild { flags, source } = &language.archive;
    let entry = format!("Main.{}", language.extensions.first().filter(|_| !source.is_empty())?);
    Some(Precompilation {
        title: format!("the classes of {}", language.tools().first()?),
        files: vec![(entry.clone().into(), source.clone().into())],
        surroundings: Vec::new(),
        flags: flags.0.clone(),
        precompiled_header: None,
        entry,
    })
}

/// Whether a build without any shortcut would fail as well.
fn is_about_source(language: &Language, messages: &str) -> Result<bool> {
    let error = language.source_error.as_ref().map(|pattern| pattern.find(messages.as_bytes())).transpose()?;
    Ok(error.flatten().is_some() && !DOUBTFUL.iter().any(|sign| messages.contains(sign)))
}

/// Warnings would push the errors out of sight. Each diagnostic of GCC's has lines that lead to it, and notes after it.
fn without_warnings(messages: &str) -> String {
    let (mut kept, mut lead, mut is_shown) = (String::new(), String::new(), true);
    for line in messages.split_inclusive('\n') {
        let is_quotation = line.starts_with(' ');
        let kinds = [": warning: ", ": error: ", ": fatal error: ", ": note: "];
        let kind = kinds.into_iter().filter_map(|kind| Some((line.find(kind)?, kind))).min();
        match kind.filter(|_| !is_quotation) {
            Some((_, ": note: ")) => {}
            Some((_, kind)) => is_shown = kind != ": warning: ",
            None if is_quotation && lead.is_empty() => {}
            None => {
                lead += line;
                continue;
            }
        }
        let whole = std::mem::take(&mut lead) + line;
        kept.extend(is_shown.then_some(whole));
    }
    kept + &lead
}

/// Only the language's sample can tell: a submission may clash with the flags, as its own `malloc` does with `-static`.
fn supports_optional_flags(host: &Host, commands: &CommandBuilder) -> Result<bool> {
    let Some(sample) = Sources::sample(&commands.language) else { return Ok(true) };
    let flags: Vec<OsString> = commands.language.optional_flags.0.iter().map(OsString::from).collect();
    Ok(matches!(compile(host, &commands.for_only(&sample.entry), &sample, &flags, &[])?, Compiled::Done { .. }))
}

/// A faster linker may be missing, or too old for the system's libraries. So a program that it has linked must run, once.
fn linker_works(host: &Host, commands: &CommandBuilder, optional: &[String]) -> Result<bool> {
    let language = &commands.language;
    let Some(mut trial) = Sources::sample(language).filter(|_| !language.linker.flags.0.is_empty()) else {
        return Ok(false);
    };
    trial.flags = [optional, &language.linker.flags.0].concat();
    let key = verdict_key("linker", commands, &trial.flags);
    if let Some(works) = host.cache.recall(&key) {
        return Ok(works);
    }
    trial.files.values_mut().for_each(|own| own.content = language.linker.source.clone().into());
    let works = match compile(host, &commands.for_only(&trial.entry), &trial, &[], &[])? {
        Compiled::Done { folder, messages, .. } if messages.is_empty() => {
            let limits = host.config.compile_limits;
            let command = commands.expand(&language.run.0, folder.path(), &[], limits.memory);
            let launch = commands.launch(Role::Solution, command, folder.path(), limits);
            host.beside_others(|| host.runner()?.run(launch.into(), None, |_| Ok(())))?.1.outcomes[0].is_clean()
        }
        _ => false,
    };
    host.cache.remember(&key, &works, Vec::new()).map(|()| works)
}

/// The name of what has been found out about a toolchain and some flags.
fn verdict_key(kind: &str, commands: &CommandBuilder, flags: &[String]) -> CacheKey {
    let language = &commands.language;
    let settings = (&language.compile.0, &language.optional_flags.0, flags);
    CacheKey::new(kind, &(commands.toolchain.identity(), settings, platform::tight_limits()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_keep_their_context_and_warnings_go_with_theirs() {
        let warning = "In file included from x.h:1,\n    from a.cpp:1:\nx.h:2:1: warning: odd\n    2 | \": error: \"\nx.h:1:1: note: here\n";
        let error = "a.cpp: In function 'f':\na.cpp:4:1: error: no\n    4 | \": warning: \"\nIn file y.h:\ny.h:1:1: note: see\n";
        assert_eq!(without_warnings(&[warning, error, warning].concat()), error);
    }
}
