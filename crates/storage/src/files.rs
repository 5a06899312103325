//! Listing, reading and writing files, safe from loops of links, FIFOs and files of any size.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use judge_base::paths::{self, At};
use judge_base::units::Bytes;
use judge_base::{caps, text};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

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

/// All the files below a folder, in natural order. Links are followed, and broken ones kept.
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
    paths.sort_unstable_by(|a, b| match a.to_str().zip(b.to_str()) {
        // The same order as below, without a copy of each name for each comparison.
        Some((a, b)) => text::natural_order(a, b),
        None => text::natural_order(&text::from_os(a), &text::from_os(b)),
    });
}

pub fn check_exist(paths: &[PathBuf]) -> Result<()> {
    paths.iter().try_for_each(|path| path.metadata().map(drop).at(path))
}

/// Opens a regular file. A FIFO or a device is an error, not a wait.
pub fn open(path: &Path) -> Result<File> {
    judge_sandbox::fs::open_regular(path).at(path)
}

/// Opens a file that an untrusted program was to write. A link in its place counts as no file.
pub fn open_written(path: &Path) -> Result<Option<File>> {
    match judge_sandbox::fs::open_without_following(path) {
        Err(error) if judge_sandbox::is_shortage(&error) => Err(error).at(path),
        opened => Ok(opened.ok()),
    }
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
    if bytes.len() as u64 > cap.0 {
        return Err(anyhow!("larger than the limit of {cap}")).at(path);
    }
    Ok(bytes)
}

pub fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

/// A hash of a file's content.
pub fn digest(path: &Path) -> Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(open(path)?).at(path)?.finalize())
}

/// The start of that hash, as the judge's own records keep it.
pub fn short_digest(path: &Path) -> Result<String> {
    Ok(digest(path)?.to_hex()[..16].into())
}

/// Whether two files have the same content.
pub fn are_equal(a: &Path, b: &Path) -> bool {
    size(a) == size(b) && digest(a).ok() == digest(b).ok()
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

/// Writes a stream to a new file, and refuses one that is longer than `cap`.
pub fn save(reader: impl Read, path: &Path, cap: Bytes) -> Result<()> {
    copy_stream(&mut reader.take(cap.0 + 1), &create(path)?)?;
    ensure!(size(path) <= cap.0, "larger than the limit of {cap}");
    Ok(())
}

/// In hexadecimal, as packages state it.
pub fn sha256(mut reader: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 64 << 10]);
    while let length @ 1.. = reader.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
