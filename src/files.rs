//! Finding, reading and writing files without being trapped by what they turn out to be.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::caps;
use crate::units::Bytes;

/// Puts a file's name before an error.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).with_context(|| shown(path))
    }
}

/// A path as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let bytes = path.strip_prefix(here).unwrap_or(path).as_os_str().as_encoded_bytes();
    // Names in another encoding must still be told apart.
    if bytes.is_empty() { ".".into() } else { spelt_out(bytes) }
}

/// Text from any bytes, with those that are not UTF-8 written as `\xC7`.
pub fn spelt_out(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

pub fn name(path: &Path) -> String {
    lossy(path.file_name())
}

pub fn stem(path: &Path) -> String {
    lossy(path.file_stem())
}

pub fn extension(path: &Path) -> String {
    lossy(path.extension())
}

fn lossy(part: Option<&OsStr>) -> String {
    spelt_out(part.unwrap_or_default().as_encoded_bytes())
}

/// The text of `path` below `base`.
pub fn below(base: &Path, path: &Path) -> String {
    path.strip_prefix(base).unwrap_or(path).to_string_lossy().into_owned()
}

/// Natural order: 2 before 10.
pub fn natural(a: &str, b: &str) -> Ordering {
    natord::compare(a, b).then_with(|| a.cmp(b))
}

/// Resolves `.` and `..` without looking at the disk.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            part => result.push(part),
        }
    }
    result
}

/// Whether a name from outside stays below the folder that it is joined to.
pub fn stays_inside(path: &Path) -> bool {
    let path = normalized(path);
    path.file_name().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// What systems, editors and build tools leave in folders.
pub fn is_junk(name: &OsStr) -> bool {
    const NAMES: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 6] = ["~", ".bak", ".swp", ".orig", ".tmp", ":Zone.Identifier"];
    let name = name.to_string_lossy();
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || NAMES.contains(&&*name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// The entries of a folder in natural order; none if there is no such folder.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder).at(folder)? {
            let entry = entry.at(folder)?;
            if !is_junk(&entry.file_name()) {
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
    for (seen, entry) in walk.filter_entry(|entry| !is_junk(entry.file_name())).enumerate() {
        ensure!(seen < caps::FILES, "{}: holds more than {} files", shown(folder), caps::FILES);
        match entry {
            Ok(entry) if entry.depth() > caps::NESTING => {
                bail!("{}: folders are nested more than {} deep", shown(folder), caps::NESTING)
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => paths.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                match error.into_io_error() {
                    None => bail!("{}: this link makes a loop", shown(&path)),
                    Some(_) if path.is_symlink() => {
                        paths.extend(Some(path).filter(|path| !path.file_name().is_some_and(is_junk)));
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
    paths.sort_unstable_by(|a, b| natural(&a.to_string_lossy(), &b.to_string_lossy()));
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
    ensure!(bytes.len() as u64 <= cap.0, "{}: larger than the limit of {cap}", shown(path));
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
    let folder = folder_of(path);
    fs::create_dir_all(folder).at(folder)?;
    File::create(path).at(path)
}

/// Copies the content of a file, but not its permissions: packages are often read-only.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    io::copy(&mut open(from)?, &mut create(to)?).map(drop).at(to)
}

/// Copies a stream into a file, in pieces large enough to be quick.
pub fn pour(reader: &mut dyn Read, file: &File) -> io::Result<()> {
    let mut writer = io::BufWriter::with_capacity(256 << 10, file);
    io::copy(reader, &mut writer)?;
    writer.flush()
}

/// A hidden, complete copy of `content` beside `path`, to be renamed over it.
pub fn draft(path: &Path, mut content: impl Read) -> Result<NamedTempFile> {
    let folder = folder_of(path);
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

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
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
