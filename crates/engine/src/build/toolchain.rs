//! Finds a language's real programs behind the shims of version managers such as rustup and pyenv. The answer is
//! cached.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::text;
use judge_sandbox::Allowlist;
use judge_sandbox::fs::{Stamp, is_executable};
use judge_sandbox::trusted::{self, CommandOutput};
use judge_storage::cache::CacheKey;
use serde::{Deserialize, Serialize};

use crate::config::{self, Language};
use crate::host::Host;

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
    pub readable: Allowlist,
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
        let (toolchain, inputs) = Self::probe(host, language, tools).map_err(|error| {
            // If the machine kept the tool from running, advice to install it would mislead.
            let is_system_failure =
                judge_sandbox::tight_limits().is_some() || error.downcast_ref::<std::io::Error>().is_some();
            let cannot_run = || format!("cannot run the toolchain for {}", language.name);
            error.context(if is_system_failure { cannot_run() } else { missing(language) })
        })?;
        host.cache.remember(&key, &toolchain, inputs)?;
        Ok(toolchain)
    }

    /// Whether its tools are there at all. This runs none of them.
    pub fn is_installed(root: &Path, language: &Language) -> bool {
        language.tools().iter().all(|name| which(root, name).is_some())
    }

    /// Whether its tool says that it cannot run, as a version manager's shim or macOS's stand-in for Java does.
    /// A tool that the machine keeps from running is not broken.
    pub fn is_broken(host: &Host, language: &Language) -> bool {
        let Some(tool) = language.tools().first().and_then(|name| which(&host.config.root, name)) else { return false };
        // Not every tool knows `--version`, so only a language's own way to ask counts.
        let version = language.version.iter().filter(|words| !words.0.is_empty());
        let version =
            version.map(|words| [tool.clone().into()].into_iter().chain(words.0.iter().map(Into::into)).collect());
        let fails = |command: Vec<OsString>| {
            command
                .split_first()
                .is_some_and(|(program, rest)| ask(host, program, rest).is_ok_and(|own| !own.is_success))
        };
        judge_sandbox::tight_limits().is_none() && version.chain([locating(language, &tool)]).any(fails)
    }

    /// What a build depends on.
    pub fn identity(&self) -> impl Serialize {
        (&self.tools, &self.version, &self.stamps)
    }

    /// Asks the tools where they are and which version they have. Also returns the files whose change makes that stale.
    fn probe(host: &Host, language: &Language, mut tools: BTreeMap<String, PathBuf>) -> Result<(Self, Vec<PathBuf>)> {
        let mut toolchain = Self { readable: Allowlist::system(), ..Self::default() };
        let mut inputs: Vec<PathBuf> =
            language.read.iter().map(|path| config::resolve(&host.config.root, path)).collect();

        if let Some(&first) = language.tools().first() {
            for line in locate(host, language, first, &tools[first])?.lines() {
                let path = Path::new(line);
                match line.split_once('=') {
                    Some((name, value)) if !path.is_absolute() => toolchain.env.push((name.into(), value.into())),
                    _ if is_executable(path) => drop(tools.insert(first.into(), path.into())),
                    _ => {
                        inputs.push(path.into());
                        let installed = |name: &String| path.join("bin").join(name);
                        for (name, tool) in tools.iter_mut().filter(|(name, _)| is_executable(&installed(name))) {
                            *tool = installed(name);
                        }
                    }
                }
            }
            toolchain.version = version(host, language, &tools[first])?;
        }
        // A toolchain under another prefix than /usr keeps its settings there.
        let settings =
            language.read.iter().filter_map(|path| path.strip_prefix('/')).filter(|own| own.starts_with("etc/"));
        let prefixes = tools.values().filter_map(|tool| Some(tool.canonicalize().ok()?.ancestors().nth(2)?.to_owned()));
        inputs.extend(prefixes.flat_map(|prefix| settings.clone().map(move |path| prefix.join(path))));
        inputs.iter().for_each(|path| toolchain.readable.add(path));

        let folders = tools.values().filter_map(|tool| tool.parent()).chain(SYSTEM_PATH.map(Path::new));
        toolchain.env.extend([("PATH".into(), env::join_paths(folders)?), ("LANG".into(), "C.UTF-8".into())]);
        for (name, tool) in tools {
            toolchain.readable.add_program(&tool);
            toolchain.stamps.push(Stamp::of(&tool));
            inputs.push(tool.clone());
            toolchain.tools.insert(name, tool.into());
        }
        Ok((toolchain, inputs))
    }
}

fn locating(language: &Language, tool: &Path) -> Vec<OsString> {
    language.locate.0.iter().map(|word| if word == "{tool}" { tool.into() } else { word.into() }).collect()
}

/// What the language's `locate` command prints: programs, folders and `NAME=value`, one to a line.
fn locate(host: &Host, language: &Language, name: &str, tool: &Path) -> Result<String> {
    let command = locating(language, tool);
    let Some((program, arguments)) = command.split_first() else { return Ok(String::new()) };
    let CommandOutput { is_success, stdout, stderr } = ask(host, program, arguments)?;
    ensure!(is_success, "`{name}` does not work: {}", text::first_line(&(stderr + &stdout)));
    Ok(stdout)
}

/// What the tool says of its version; nothing if it cannot say.
fn version(host: &Host, language: &Language, tool: &Path) -> Result<String> {
    let arguments: Vec<OsString> = match &language.version {
        Some(words) if words.0.is_empty() => return Ok(String::new()),
        Some(words) => words.0.iter().map(Into::into).collect(),
        None => vec!["--version".into()],
    };
    let CommandOutput { is_success, stdout, stderr } = ask(host, &tool.into(), &arguments)?;
    Ok(if is_success { stdout + &stderr } else { String::new() })
}

fn missing(language: &Language) -> String {
    let what = language.install.clone().unwrap_or_else(|| format!("`{}`", language.tools().join("` and `")));
    format!("no toolchain for {}: install {what}", language.name)
}

fn key(host: &Host, language: &Language, tools: &BTreeMap<String, PathBuf>) -> CacheKey {
    let (here, home) = (env::current_dir().unwrap_or_default(), env::home_dir().unwrap_or_default());
    let nearby = here.ancestors().flat_map(|folder| SELECTING_FILES.map(|name| folder.join(name)));
    let selectors = nearby.chain(SELECTING_FILES_IN_HOME.map(|name| home.join(name))).filter(|file| file.exists());
    let read = language.read.iter().map(|path| config::resolve(&host.config.root, path));
    let stamped =
        tools.values().cloned().chain(selectors).chain(read).map(|file| (Stamp::of(&file), file.into_os_string()));
    let settings = (&language.locate.0, language.version.as_ref().map(|words| &words.0), language.tools());
    // Under the shell's limits, a tool may give only a part of its answer.
    let environment = (SELECTING_VARIABLES.map(env::var_os), judge_sandbox::tight_limits());
    CacheKey::new("toolchain", &(stamped.collect::<Vec<_>>(), environment, settings))
}

fn which(root: &Path, name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(config::resolve(root, name)).filter(|path| is_executable(path));
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|path| is_executable(path))
}

fn ask(host: &Host, program: &OsString, arguments: &[OsString]) -> Result<CommandOutput> {
    let output = trusted::run(program, arguments, host.cache.work()?)?;
    host.cancellation.check()?;
    Ok(output)
}
