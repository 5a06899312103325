//! Opens a class's and a student's archives. What is wrong with one entry costs only that entry.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use zip::result::ZipError;
use zip::{DateTime, ZipArchive};

use crate::cache::Cache;
use crate::config::Config;
use crate::paths::At;
use crate::platform::interrupt;
use crate::units::Bytes;
use crate::{caps, files, leftovers, package, paths, platform};

/// What an entry counts as, even if it is empty.
const ENTRY_SIZE: Bytes = Bytes::from_kib(2);
/// No source of more than this size packs so well. Refusing one keeps it from using up the room of a whole class.
const ANY_RATIO: Bytes = Bytes::from_kib(64);
const MOST_RATIO: u64 = 150;

/// Its folders last as long as it does.
pub struct Unpacker<'a> {
    pub config: &'a Config,
    /// The class hands in outputs, which may have any name.
    pub keeps_all: bool,
    cache: &'a Cache,
    root: Option<TempDir>,
}

pub struct Unpacked {
    pub folder: PathBuf,
    /// The entries that could not be unpacked: where each would be, and why.
    pub faults: Vec<(PathBuf, String)>,
}

impl<'a> Unpacker<'a> {
    pub fn new(config: &'a Config, cache: &'a Cache) -> Self {
        Self { config, keeps_all: false, cache, root: None }
    }

    pub fn new_folder(&mut self) -> Result<PathBuf> {
        let root = self.root.take().map_or_else(|| self.cache.temporary(), Ok)?;
        Ok(tempfile::tempdir_in(self.root.insert(root))?.keep())
    }

    /// Unless it keeps all, only sources, short texts and archives get their content. Of the rest, the names are enough.
    /// No more than `room` is unpacked.
    pub fn unzip(&mut self, archive: &Path, room: &mut Bytes) -> Result<Unpacked> {
        let mut zip = match ZipArchive::new(BufReader::new(files::open(archive)?)) {
            Err(ZipError::InvalidArchive(_)) => bail!("it is cut short, or is no zip"),
            opened => opened?,
        };
        ensure!(zip.len() <= caps::FILES, "holds more than {} files", caps::FILES);
        let for_entries = room.0.checked_sub(zip.len() as u64 * ENTRY_SIZE.0);
        room.0 = for_entries.context("it holds too many files")?;
        let mut unpacked = Unpacked { folder: self.new_folder()?, faults: Vec::new() };
        for index in 0..zip.len() {
            interrupt::check()?;
            let Some(name) = self.name_of(&mut zip, index) else { continue };
            let plain = name.components().take_while(|part| matches!(part, Component::Normal(_)));
            let place = unpacked.folder.join(PathBuf::from_iter(plain.take(caps::NESTING)));
            match self.write(&mut zip, index, &name, &unpacked.folder, room) {
                Err(error) if is_the_machines(&error) => return Err(error),
                Err(error) => {
                    // Its owner needs a row, even if this was all that they handed in.
                    let _ = std::fs::remove_file(&place);
                    let _ = std::fs::create_dir_all(&place);
                    unpacked.faults.push((place, format!("{}: {}", paths::name(&name), error.root_cause())));
                }
                Ok(()) => {}
            }
        }
        Ok(unpacked)
    }

    fn name_of(&self, zip: &mut ZipArchive<BufReader<File>>, index: usize) -> Option<PathBuf> {
        // An entry whose own header is damaged still has its name in the archive's directory.
        let raw = zip.by_index_raw(index).ok().map(|entry| entry.name_raw().to_vec());
        let raw = raw.or_else(|| Some(zip.name_for_index(index)?.ok()?.as_bytes().into()))?;
        // Archives made on Windows may have backslashes for slashes.
        Some(match self.config.legacy_encoding {
            Some(_) => self.config.decoded_name(&raw).replace('\\', "/").into(),
            None => {
                let parts = raw.split(|byte| b"/\\".contains(byte)).map(|part| self.config.decoded_name(part));
                Vec::from_iter(parts).join("/").into()
            }
        })
    }

    fn write(
        &self,
        zip: &mut ZipArchive<BufReader<File>>,
        index: usize,
        name: &Path,
        into: &Path,
        room: &mut Bytes,
    ) -> Result<()> {
        let is_folder = name.as_os_str().as_encoded_bytes().ends_with(b"/");
        let name = paths::normalized(name.strip_prefix("/").unwrap_or(name));
        if is_folder && name.as_os_str().is_empty() {
            return Ok(());
        }
        ensure!(paths::stays_inside(&name), "it would be written outside the archive's folder");
        ensure!(name.components().count() <= caps::NESTING, "folders are nested more than {} deep", caps::NESTING);
        // That a `.git` is there tells a repository, but nothing in it matters.
        let left = name.ancestors().filter(|part| leftovers::has_tools_name(part)).last();
        if let Some(folder) = left.or(is_folder.then_some(&name)) {
            return Ok(std::fs::create_dir_all(into.join(folder))?);
        }
        let (path, is_archive) = (into.join(&name), package::is_archive_name(&name));
        let is_code = self.config.language_of_handed_in(&name).is_some()
            || self.config.languages.iter().any(|own| own.is_header(&name));
        // A site may have put the student's name into `sum.py.txt` or `Cargo.toml`, so only the ending tells.
        let is_short_text = ["txt", "toml", "mod"].contains(&&*paths::extension(&name).to_lowercase())
            && zip.by_index_raw(index).is_ok_and(|entry| Bytes(entry.size()) <= ANY_RATIO);
        if !is_code && !is_archive && !is_short_text && !self.keeps_all {
            return files::create(&path).map(drop);
        }
        let mut entry = zip.by_index(index)?;
        let (size, most) = (Bytes(entry.size()), if is_archive { caps::ARCHIVE_SIZE } else { caps::SOURCE_SIZE });
        ensure!(!entry.is_symlink(), "it is a link");
        ensure!(size <= most, "it is larger than the limit of {most}");
        let is_plausible = size <= ANY_RATIO || size.0 / MOST_RATIO <= entry.compressed_size();
        ensure!(is_plausible, "it would grow more than {MOST_RATIO} times");
        ensure!(size <= *room, "with it, more than the limit would be unpacked");
        room.0 -= size.0;
        let (file, modified) = (files::create(&path)?, entry.last_modified());
        files::copy_stream(&mut entry.by_ref().take(size.0 + 1), &file)?;
        ensure!(file.metadata()?.len() == size.0, "it is not of the size that it declares");
        Ok(file.set_modified(modified.map_or(SystemTime::UNIX_EPOCH, as_time))?)
    }
}

/// Copies a file with its date, by which the latest is told.
pub fn copy_dated(from: &Path, to: &Path) -> Result<()> {
    files::copy(from, to)?;
    File::options().write(true).open(to).and_then(|copy| copy.set_modified(from.metadata()?.modified()?)).at(to)
}

/// Whether an error is no fault of what was handed in.
pub fn is_the_machines(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{PermissionDenied, QuotaExceeded, StorageFull};
    let is_shortage = |own: &io::Error| {
        platform::is_shortage(own) || [StorageFull, QuotaExceeded, PermissionDenied].contains(&own.kind())
    };
    error.is::<interrupt::Interrupted>() || error.chain().filter_map(|cause| cause.downcast_ref()).any(is_shortage)
}

/// A zip has no time zone, so UTC is taken.
fn as_time(date: DateTime) -> SystemTime {
    // With years that start in March, the leap day comes last.
    let (year, month) = (u64::from(date.year()) - u64::from(date.month() < 3), (u64::from(date.month()) + 9) % 12);
    let days =
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + u64::from(date.day()) - 719_469;
    let seconds =
        [date.hour(), date.minute(), date.second()].into_iter().fold(0, |sum, part| sum * 60 + u64::from(part));
    SystemTime::UNIX_EPOCH + Duration::from_secs(days * 86_400 + seconds)
}
