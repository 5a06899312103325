//! One process that may outlive its command, and the lock by which measured runs make it pause.
//!
//! The judges that share a cache share both, through two files in its folder.

use std::fs::File;
use std::io;
use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use rustix::fs::{FlockOperation, fcntl_lock};
use rustix::process::{FlockType, fcntl_getlk};

use super::{keeper, os};
use crate::sync::locked;

/// The first argument with which the judge starts itself in the background.
pub const ARGUMENT: &str = "--background";
const FORBIDDING_VARIABLE: &str = "JUDGE_NO_BACKGROUND";
const LOWEST_PRIORITY: i32 = 19;

/// Returns the process's number. Fails if there is one already, or the user allows none.
pub fn start(folder: &Path, order: &[u8]) -> io::Result<u32> {
    if std::env::var_os(FORBIDDING_VARIABLE).is_some_and(|value| !value.is_empty()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // The file becomes the process's input, and so stays locked for as long as that lives.
    let mut file = open(&folder.join("background"))?;
    file.try_lock()?;
    file.set_len(0).and_then(|()| file.write_all(order)).and_then(|()| file.rewind())?;
    let mut command = Command::new(os::own_executable()?);
    let mut child =
        command.arg0("judge").arg(ARGUMENT).stdin(file).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let process = child.id();
    let _ = std::thread::Builder::new().spawn(move || child.wait());
    Ok(process)
}

/// The background process's first step: it lets go of the user's terminal and pipes. Returns its order.
pub fn enter() -> io::Result<Vec<u8>> {
    keeper::close_inherited_descriptors();
    rustix::process::setsid()?;
    rustix::process::setpriority_process(None, LOWEST_PRIORITY)?;
    super::interrupt::install()?;
    let mut order = Vec::new();
    io::stdin().read_to_end(&mut order).map(|_| order)
}

/// Held while any program of this judge's is being timed.
///
/// It is a record lock, since a keeper can ask for that kind without taking it. Such a lock belongs to the whole
/// process, so the runs are counted here.
pub struct MeasuringLock {
    pub path: PathBuf,
    runs: Mutex<(usize, Option<File>)>,
}

impl MeasuringLock {
    pub fn within(folder: &Path) -> Self {
        Self { path: folder.join("measuring"), runs: Mutex::default() }
    }

    /// On a file system without locks, the run only shares the machine.
    pub fn hold(&self) -> impl Drop + use<'_> {
        struct Held<'a>(&'a MeasuringLock);
        impl Drop for Held<'_> {
            fn drop(&mut self) {
                let (runs, file) = &mut *locked(&self.0.runs);
                *runs -= 1;
                file.take_if(|_| *runs == 0);
            }
        }
        let (runs, file) = &mut *locked(&self.runs);
        *runs += 1;
        if file.is_none() {
            *file = open(&self.path).ok().filter(|own| fcntl_lock(own, FlockOperation::NonBlockingLockShared).is_ok());
        }
        Held(self)
    }

    pub(super) fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(fcntl_getlk(file, &FlockType::WriteLock.into()), Ok(Some(_))))
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
