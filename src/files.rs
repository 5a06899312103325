//! Finding, reading and writing files without being trapped by what they turn out to be.

use std::fs::{
    File, {self},
};
use std::io::{
    Read, Write, {self},
};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::paths::At;
use crate::units::Bytes;
use crate::{caps, paths, text};

/// The entries of a folder in natural order; none if there is no such folder.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder).at(folder)? {
            let entry = entry.at(folder)?;
            if !paths::is_junk(&entry.file_name()) {
                paths.push(entry.path());
            }
        }
    }
    sort(&mut paths);
    Ok(paths)
}

/// Everything below a folder but folders, in natural order. Links are followed, and broken ones kept.
pub fn descendants(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    for (seen, entry) in walk.filter_entry(|entry| !paths::is_junk(entry.file_name())).enumerate() {
        ensure!(seen < caps::FILES, "{}: holds more than {} files", paths::shown(folder), caps::FILES);
        match entry {
            Ok(entry) if entry.depth() > caps::NESTING => {
                bail!("{}: folders are nested more than {} deep", paths::shown(folder), caps::NESTING)
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => paths.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                match error.into_io_error() {
                    None => bail!("{}: this link makes a loop", paths::shown(&path)),
                    Some(_) if path.is_symlink() => {
                        paths.extend(Some(path).filter(|path| !path.file_name().is_some_and(paths::is_junk)));
                    }
                    Some(error) => return Err(error).at(&path),
                }
            }
        }
    }
    sort(&mut paths);
    Ok(paths)
}

fn sort(paths: &mut [PathBuf]) {
    paths.sort_unstable_by(|a, b| text::natural_order(&text::from_os(a), &text::from_os(b)));
}

/// Opens a regular file. A FIFO or a device is an error, not a wait.
pub fn open(path: &Path) -> Result<File> {
    open_regular(path, 0).at(path)
}

/// Opens a file that an untrusted program was to write. A link in its place counts as no file.
pub fn open_written(path: &Path) -> Option<File> {
    open_regular(path, libc::O_NOFOLLOW).ok()
}

fn open_regular(path: &Path, flags: i32) -> io::Result<File> {
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK | flags).open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("not a regular file")) }
}

/// Up to `most` bytes from the start.
pub fn head(reader: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A whole file, refused if it is larger than `cap`.
pub fn read(path: &Path, cap: Bytes) -> Result<Vec<u8>> {
    let bytes = head(open(path)?, cap.0 + 1).at(path)?;
    ensure!(bytes.len() as u64 <= cap.0, "{}: larger than the limit of {cap}", paths::shown(path));
    Ok(bytes)
}

pub fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

/// Writes a file, making its folder first.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    create(path)?.write_all(content.as_ref()).at(path)
}

/// Creates a file, making its folder first.
pub fn create(path: &Path) -> Result<File> {
    let folder = paths::folder_of(path);
    fs::create_dir_all(folder).at(folder)?;
    File::create(path).at(path)
}

/// Copies the content of a file, but not its permissions: packages are often read-only.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    io::copy(&mut open(from)?, &mut create(to)?).map(drop).at(to)
}

/// Copies a stream into a file, in pieces large enough to be quick.
pub fn copy_stream(reader: &mut dyn Read, file: &File) -> io::Result<()> {
    let mut writer = io::BufWriter::with_capacity(256 << 10, file);
    io::copy(reader, &mut writer)?;
    writer.flush()
}

/// A hidden, complete copy of `content` beside `path`, to be renamed over it.
pub fn draft(path: &Path, mut content: impl Read) -> Result<NamedTempFile> {
    let folder = paths::folder_of(path);
    fs::create_dir_all(folder).at(folder)?;
    let permissions = path.metadata().map_or(fs::Permissions::from_mode(0o666), |old| old.permissions());
    let mut draft = tempfile::Builder::new().permissions(permissions).tempfile_in(folder).at(path)?;
    io::copy(&mut content, &mut draft).at(path)?;
    draft.as_file().sync_all().at(path)?;
    Ok(draft)
}

/// Replaces a file whole or not at all.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    // Renaming would put a plain file in the place of a link such as /dev/stdout.
    if path.symlink_metadata().is_ok_and(|old| !old.is_file()) {
        return fs::write(path, content).at(path);
    }
    draft(path, content)?.persist(path).map(drop).map_err(|failed| failed.error).at(path)
}

/// Removes a tree, whatever permissions and depth a program gave it.
pub fn remove_tree(root: &Path) {
    if fs::remove_dir_all(root).is_ok() {
        return;
    }
    let unlock = |path: &Path| drop(fs::set_permissions(path, fs::Permissions::from_mode(0o700)));
    unlock(root);
    // Moving every folder to the top keeps paths short and needs no open descriptor a level.
    let (mut pending, mut moved) = (vec![root.to_owned()], 0);
    while let Some(folder) = pending.pop() {
        let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        for entry in entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
            unlock(&entry.path());
            moved += 1;
            let top = root.join(format!(".removed-{}-{moved}", std::process::id()));
            if fs::rename(entry.path(), &top).is_ok() {
                pending.push(top);
            }
        }
    }
    let _ = fs::remove_dir_all(root);
}
