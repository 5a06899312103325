//! Running a command of the user's own, such as `g++ --version` or their assistant.
//!
//! It does not go through a keeper: a version manager needs the user's environment and folder to
//! say which toolchain it would choose. Never use this for a submission or a problem's program, unless the
//! user has asked for it in a debugger.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use judge_base::units::{Bytes, Time};
use judge_base::{caps, text};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, setrlimit};
use wait_timeout::ChildExt;

use crate::{interrupt, shortage};

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// How often an inquiry is checked against its limits.
const GLANCE: Duration = Duration::from_millis(20);

pub struct CommandOutput {
    pub is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

/// The output goes to files in `folder`, since a daemon that the command starts would keep a pipe open.
pub fn run(program: &OsString, arguments: &[OsString], folder: &Path) -> Result<CommandOutput> {
    shortage::check_room(folder)?;
    let (stdout, stderr) = (tempfile::tempfile_in(folder)?, tempfile::tempfile_in(folder)?);
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", text::from_os(program)))?;
    let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        bail!("{} did not answer within {} s", text::from_os(program), TIME_LIMIT.as_secs());
    };
    read_back(status.success(), [stdout, stderr])
}

/// A command that is given a text, and prints another.
pub struct Inquiry<'a> {
    pub command: &'a [OsString],
    /// The folder that it runs in.
    pub folder: &'a Path,
    pub input: &'a str,
    pub time_limit: Duration,
    pub output_limit: Bytes,
}

/// Its streams are files in `work`. If it passes a limit or is cancelled, it is ended with all that it has started.
pub fn inquire(inquiry: &Inquiry<'_>, work: &Path, is_cancelled: impl Fn() -> bool) -> Result<CommandOutput> {
    let &Inquiry { command: words, folder, input, time_limit, output_limit } = inquiry;
    shortage::check_room(work)?;
    let file = || tempfile::tempfile_in(work);
    let (mut stdin, stdout, stderr) = (file()?, file()?, file()?);
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(folder).process_group(0);
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", text::from_os(&words[0])))?;

    let start = Instant::now();
    let mut watch = || loop {
        let status = child.wait_timeout(GLANCE)?;
        ensure!(!is_cancelled(), interrupt::Interrupted);
        ensure!(stdout.metadata()?.len() <= output_limit.0, "it printed more than {output_limit}");
        ensure!(stderr.metadata()?.len() <= caps::SHOWN_SIZE.0, "it logged more than {}", caps::SHOWN_SIZE);
        match status {
            Some(status) => return Ok(status),
            None => ensure!(start.elapsed() < time_limit, "it did not answer within {}", Time(time_limit)),
        }
    };
    let status = watch();
    if status.is_err() {
        // This fails only if they have all ended already.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        child.wait()?;
    }
    read_back(status?.success(), [stdout, stderr])
}

fn read_back(is_success: bool, streams: [File; 2]) -> Result<CommandOutput> {
    let [stdout, stderr] = streams.map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| text::from_bytes(&bytes))
    });
    Ok(CommandOutput { is_success, stdout: stdout?, stderr: stderr? })
}

/// Shows an address in the user's browser, without waiting for it.
pub fn open_in_browser(address: &str) -> Result<()> {
    let usual = match () {
        () if cfg!(target_os = "macos") => "open",
        () if std::env::var_os("WSL_DISTRO_NAME").is_some() => "wslview",
        () => "xdg-open",
    };
    let program = std::env::var_os("BROWSER").unwrap_or(usual.into());
    let mut command = Command::new(&program);
    // In a group of its own, it outlives the Ctrl-C that ends the judge.
    command.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", text::from_os(program)))?;
    std::thread::Builder::new().spawn(move || child.wait())?;
    Ok(())
}

/// Hands the terminal to a command, such as a debugger, and waits until the user leaves it. Returns whether it ended well.
pub fn run_in_terminal(command: &[OsString], env: &[(String, OsString)], stack: Bytes) -> Result<bool> {
    let maximum = getrlimit(Resource::Stack).maximum;
    setrlimit(Resource::Stack, Rlimit { current: Some(stack.0.min(maximum.unwrap_or(u64::MAX))), maximum })?;
    let started = Command::new(&command[0]).args(&command[1..]).envs(env.iter().cloned()).spawn();
    let mut child =
        started.with_context(|| format!("cannot start {}; is it installed?", text::from_os(&command[0])))?;
    interrupt::ignore();
    Ok(child.wait()?.success())
}
