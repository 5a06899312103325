//! Finding a language's real programs, once, behind whatever shims stand in front of them.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::io::{Read, Seek};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use crate::cache::{Key, Stamp};
use crate::config::{
    Language, {self},
};
use crate::host::Host;
use crate::process::{Reach, interrupt};
use crate::text;

const PROBE_LIMIT: Duration = Duration::from_secs(60);
const SYSTEM_PATH: [&str; 3] = ["/usr/bin", "/bin", "/usr/local/bin"];

/// What version managers look at to choose a toolchain: variables, and files at or above the
/// current folder or in the home folder.
const SELECTING_VARIABLES: [&str; 8] =
    ["PATH", "HOME", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "PYENV_VERSION", "PYTHONUSERBASE", "JAVA_HOME", "GOROOT"];
const SELECTING_FILES: [&str; 7] = [
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".java-version",
    ".node-version",
    ".tool-versions",
    "mise.toml",
];
const SELECTING_FILES_IN_HOME: [&str; 5] =
    [".rustup/settings.toml", ".pyenv/version", ".jenv/version", ".tool-versions", ".config/mise/config.toml"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    /// The real program for each word that starts a command.
    pub tools: BTreeMap<String, OsString>,
    pub version: String,
    /// Changes when any of the tools does, even if its version reads the same.
    stamps: Vec<Stamp>,
    pub env: Vec<(String, OsString)>,
    pub reach: Reach,
}

impl Toolchain {
    pub fn find(host: &Host, language: &Language) -> Result<Self> {
        let mut tools = BTreeMap::new();
        for name in language.tools() {
            let found = which(&host.config.root, name).ok_or_else(|| anyhow!("`{name}` was not found"));
            tools.insert(name.to_owned(), found.with_context(|| missing(language))?);
        }
        tools.extend(language.needs.iter().filter_map(|name| Some((name.clone(), which(&host.config.root, name)?))));

        let key = key(host, language, &tools);
        if let Some(toolchain) = host.cache.recall(&key) {
            return Ok(toolchain);
        }
        let (toolchain, inputs) = Self::probe(host, language, tools).with_context(|| missing(language))?;
        host.cache.remember(&key, &toolchain, inputs)?;
        Ok(toolchain)
    }

    /// What a build depends on.
    pub fn identity(&self) -> impl Serialize {
        (&self.tools, &self.version, &self.stamps)
    }

    /// Also returns the files whose change makes the answer stale.
    fn probe(host: &Host, language: &Language, mut tools: BTreeMap<String, PathBuf>) -> Result<(Self, Vec<PathBuf>)> {
        let mut toolchain = Self { reach: Reach::system(), ..Self::default() };
        let mut inputs: Vec<PathBuf> =
            language.read.iter().map(|path| config::resolve(&host.config.root, path)).collect();
        inputs.iter().for_each(|path| toolchain.reach.add(path));

        if let Some(&first) = language.tools().first() {
            let fill =
                |word: &String| if word == "{tool}" { tools[first].clone().into() } else { OsString::from(word) };
            let locate: Vec<OsString> = language.locate.0.iter().map(fill).collect();
            let (is_located, lines) = ask(host, &locate, false)?;
            ensure!(is_located, "`{first}` does not work: {}", text::first_line(&ask(host, &locate, true)?.1));
            for line in lines.lines() {
                let path = Path::new(line);
                match line.split_once('=') {
                    Some((name, value)) if !path.is_absolute() => toolchain.env.push((name.into(), value.into())),
                    _ if is_program(path) => drop(tools.insert(first.into(), path.into())),
                    _ => {
                        toolchain.reach.add(path);
                        inputs.push(path.into());
                        for (name, tool) in
                            tools.iter_mut().filter(|(name, _)| is_program(&path.join("bin").join(name)))
                        {
                            *tool = path.join("bin").join(name);
                        }
                    }
                }
            }
            let arguments = language.version.as_ref().map_or(vec!["--version".into()], |words| words.0.clone());
            if !arguments.is_empty() {
                let command: Vec<OsString> =
                    [tools[first].clone().into()].into_iter().chain(arguments.iter().map(Into::into)).collect();
                let (is_known, version) = ask(host, &command, true)?;
                toolchain.version = if is_known { version } else { String::new() };
            }
        }

        let folders = tools.values().filter_map(|tool| tool.parent()).chain(SYSTEM_PATH.map(Path::new));
        toolchain.env.extend([("PATH".into(), env::join_paths(folders)?), ("LANG".into(), "C.UTF-8".into())]);
        for (name, tool) in tools {
            toolchain.reach.add_program(&tool);
            toolchain.stamps.push(Stamp::of(&tool));
            inputs.push(tool.clone());
            toolchain.tools.insert(name, tool.into());
        }
        Ok((toolchain, inputs))
    }
}

fn missing(language: &Language) -> String {
    let what = language.install.clone().unwrap_or_else(|| format!("`{}`", language.tools().join("` and `")));
    format!("no toolchain for {}: install {what}", language.name)
}

fn key(host: &Host, language: &Language, tools: &BTreeMap<String, PathBuf>) -> Key {
    let (here, home) = (env::current_dir().unwrap_or_default(), env::home_dir().unwrap_or_default());
    let nearby = here.ancestors().flat_map(|folder| SELECTING_FILES.map(|name| folder.join(name)));
    let selectors = nearby.chain(SELECTING_FILES_IN_HOME.map(|name| home.join(name))).filter(|file| file.exists());
    let read = language.read.iter().map(|path| config::resolve(&host.config.root, path));
    let stamped =
        tools.values().cloned().chain(selectors).chain(read).map(|file| (Stamp::of(&file), file.into_os_string()));
    let settings = (&language.locate.0, language.version.as_ref().map(|words| &words.0), language.tools());
    Key::new("toolchain", &(stamped.collect::<Vec<_>>(), SELECTING_VARIABLES.map(env::var_os), settings))
}

fn which(root: &Path, name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(config::resolve(root, name)).filter(|path| is_program(path));
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|path| is_program(path))
}

fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Runs a toolchain's own command as the user would. Returns whether it succeeded, and its output.
fn ask(host: &Host, command: &[OsString], with_errors: bool) -> Result<(bool, String)> {
    let Some((program, arguments)) = command.split_first() else { return Ok((true, String::new())) };
    let mut output = tempfile::tempfile_in(&host.cache.work)?;
    let errors = if with_errors { output.try_clone()?.into() } else { Stdio::null() };
    let child =
        Command::new(program).args(arguments).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors).spawn();
    let mut child = child.with_context(|| format!("cannot start {}", text::from_os(program)))?;
    let Some(status) = child.wait_timeout(PROBE_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        bail!("{} did not answer within {} s", text::from_os(program), PROBE_LIMIT.as_secs());
    };
    interrupt::check()?;
    let mut bytes = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut bytes)?;
    Ok((status.success(), text::from_bytes(&bytes)))
}
