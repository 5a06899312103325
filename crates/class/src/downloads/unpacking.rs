//! Opens a class's and a student's archives. What is wrong with one entry costs only that entry.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use jiff::civil;
use jiff::tz::Offset;
use judge_base::caps;
use judge_base::paths::{self, At};
use judge_base::units::Bytes;
use judge_engine::config::Config;
use judge_model::Flag;
use judge_sandbox::interrupt;
use judge_storage::archive;
use judge_storage::cache::Cache;
use judge_storage::{files, leftovers};
use tempfile::TempDir;
use zip::result::ZipError;
use zip::{DateTime, ZipArchive};

/// Each entry takes this much of the limit on unpacking, even if it is empty.
const ENTRY_SIZE: Bytes = Bytes::from_kib(2);
/// Unless a file is small, it may grow only `MOST_RATIO` times when it is unpacked. No real source packs better, and
/// one such file could use up the room of a whole class.
const SMALL_FILE: Bytes = Bytes::from_kib(64);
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
    pub faults: Vec<(PathBuf, Flag)>,
}

/// What an archive says of a file.
#[derive(Default)]
struct ArchiveEntry {
    size: u64,
    packed_size: u64,
    is_link: bool,
    /// In seconds since 1970.
    modified: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(config: &'a Config, cache: &'a Cache) -> Self {
        Self { config, keeps_all: false, cache, root: None }
    }

    pub fn new_folder(&mut self) -> Result<PathBuf> {
        let root = self.root.take().map_or_else(|| self.cache.temporary(), Ok)?;
        Ok(tempfile::tempdir_in(self.root.insert(root))?.keep())
    }

    /// Whether a path lies in one of its folders, and so is a copy that the user has never seen.
    pub fn has_made(&self, path: &Path) -> bool {
        self.root.as_ref().is_some_and(|root| paths::normalized(path).starts_with(paths::normalized(root.path())))
    }

    /// Unless it keeps all, only sources, short texts and archives get their content. Of the rest, the names are enough.
    /// No more than `room` is unpacked.
    pub fn unpack(&mut self, archive: &Path, room: &mut Bytes) -> Result<Unpacked> {
        let (file, mut unpacked) =
            (BufReader::new(files::open(archive)?), Unpacked { folder: self.new_folder()?, faults: Vec::new() });
        if archive::is_archive_name(archive) {
            self.unzip(file, &mut unpacked, room)?;
        } else {
            self.untar(file, &mut unpacked, room)?;
        }
        Ok(unpacked)
    }

    fn unzip(&self, file: BufReader<File>, unpacked: &mut Unpacked, room: &mut Bytes) -> Result<()> {
        let mut zip = match ZipArchive::new(file) {
            Err(ZipError::InvalidArchive(_)) => bail!("it is cut short, or is no zip"),
            opened => opened?,
        };
        ensure!(zip.len() <= caps::FILES, "holds more than {} files", caps::FILES);
        let for_entries = room.0.checked_sub(zip.len() as u64 * ENTRY_SIZE.0);
        room.0 = for_entries.context("it holds too many files")?;
        for index in 0..zip.len() {
            let (raw_name, entry) = match zip.by_index_raw(index) {
                Ok(own) => {
                    let (size, packed_size, is_link) = (own.size(), own.compressed_size(), own.is_symlink());
                    let modified = own.last_modified().and_then(seconds_since_1970).unwrap_or(0);
                    (Some(own.name_raw().to_vec()), ArchiveEntry { size, packed_size, is_link, modified })
                }
                Err(_) => (None, ArchiveEntry::default()),
            };
            // An entry whose own header is damaged still has its name in the archive's directory.
            let Some(name) = raw_name.or_else(|| Some(zip.name_for_index(index)?.ok()?.as_bytes().into())) else {
                continue;
            };
            let name = self.name_of(&name);
            let content = zip.by_index(index).map_err(Into::into);
            let written = self.write(&name, &entry, content, &unpacked.folder, room);
            unpacked.note(&name, written)?;
        }
        Ok(())
    }

    /// A tar has no directory, so all of it must be read, and all of it counts.
    fn untar(&self, mut file: BufReader<File>, unpacked: &mut Unpacked, room: &mut Bytes) -> Result<()> {
        let is_packed = file.fill_buf()?.starts_with(b"\x1F\x8B");
        let stream: Box<dyn Read> = if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut tar = tar::Archive::new(stream.take(room.0));
        let read = tar.entries()?.try_for_each(|own| {
            let own = own.map_err(|_| anyhow!("it is cut short, or is no tar"))?;
            room.0 = room.0.checked_sub(ENTRY_SIZE.0).context("it holds too many files")?;
            let (name, kind, size) = (self.name_of(&own.path_bytes()), own.header().entry_type(), own.size());
            if kind.is_dir() || kind.is_pax_global_extensions() {
                return Ok(());
            }
            let modified = own.header().mtime().unwrap_or(0).min(u32::MAX.into());
            let entry = ArchiveEntry { size, packed_size: size, is_link: !kind.is_file(), modified };
            let written = self.write(&name, &entry, Ok(own), &unpacked.folder, room);
            unpacked.note(&name, written)
        });
        let left = tar.into_inner().limit();
        room.0 = room.0.min(left);
        ensure!(left > 0, "with it, more than the limit would be unpacked");
        read
    }

    /// Archives made on Windows may have backslashes for slashes.
    fn name_of(&self, raw: &[u8]) -> PathBuf {
        match self.config.legacy_encoding {
            Some(_) => self.config.decoded_name(raw).replace('\\', "/").into(),
            None => {
                let parts = raw.split(|byte| b"/\\".contains(byte)).map(|part| self.config.decoded_name(part));
                Vec::from_iter(parts).join("/").into()
            }
        }
    }

    fn write(
        &self,
        name: &Path,
        entry: &ArchiveEntry,
        content: Result<impl Read>,
        into: &Path,
        room: &mut Bytes,
    ) -> Result<()> {
        interrupt::check()?;
        let is_folder = name.as_os_str().as_encoded_bytes().ends_with(b"/");
        let name = paths::normalized(name.strip_prefix("/").unwrap_or(name));
        if is_folder && name.as_os_str().is_empty() {
            return Ok(());
        }
        ensure!(paths::stays_inside(&name), "it would be written outside the archive's folder");
        ensure!(name.components().count() <= caps::NESTING, "folders are nested more than {} deep", caps::NESTING);
        // A folder like `.git` is made, since it shows that this is a repository, but its content is left out.
        let left = name.ancestors().filter(|part| leftovers::has_tools_name(part)).last();
        if let Some(folder) = left.or(is_folder.then_some(&name)) {
            return Ok(std::fs::create_dir_all(into.join(folder))?);
        }
        let (path, is_zip_or_tar) = (into.join(&name), has_zip_or_tar_name(&name));
        let is_code = self.config.language_of_handed_in(&name).is_some()
            || self.config.languages.iter().any(|own| own.is_header(&name));
        // A site may have put the student's name into `sum.py.txt` or `Cargo.toml`, so only the ending tells.
        let is_short_text = ["txt", "toml", "mod"].contains(&&*paths::extension(&name).to_lowercase())
            && Bytes(entry.size) <= SMALL_FILE;
        if !is_code && !is_zip_or_tar && !is_short_text && !self.keeps_all {
            return files::create(&path).map(drop);
        }
        let content = content?;
        let (size, most) = (Bytes(entry.size), if is_zip_or_tar { caps::ARCHIVE_SIZE } else { caps::SOURCE_SIZE });
        ensure!(!entry.is_link, "it is a link");
        ensure!(size <= most, "it is larger than the limit of {most}");
        let is_plausible = size <= SMALL_FILE || size.0 / MOST_RATIO <= entry.packed_size;
        ensure!(is_plausible, "it would grow more than {MOST_RATIO} times");
        ensure!(size <= *room, "with it, more than the limit would be unpacked");
        room.0 -= size.0;
        let file = files::create(&path)?;
        files::copy_stream(&mut content.take(size.0 + 1), &file)?;
        ensure!(file.metadata()?.len() == size.0, "it is not of the size that it declares");
        Ok(file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(entry.modified))?)
    }
}

impl Unpacked {
    fn note(&mut self, name: &Path, written: Result<()>) -> Result<()> {
        let Err(error) = written else { return Ok(()) };
        if is_system_failure(&error) {
            return Err(error);
        }
        let plain = name.components().filter(|part| *part != Component::CurDir);
        let plain = plain.take_while(|part| matches!(part, Component::Normal(_)));
        let place = self.folder.join(PathBuf::from_iter(plain.take(caps::NESTING)));
        // Its owner needs a row, even if this was all that they handed in.
        let _ = std::fs::remove_file(&place);
        let _ = std::fs::create_dir_all(&place);
        let cause = Flag::Worded(error.root_cause().to_string());
        self.faults.push((place, Flag::OfFile(paths::name(name), cause.into())));
        Ok(())
    }
}

pub fn is_zip_or_tar(path: &Path) -> bool {
    path.is_file() && has_zip_or_tar_name(path)
}

fn has_zip_or_tar_name(path: &Path) -> bool {
    let name = paths::name(path).to_lowercase();
    archive::is_archive_name(path) || [".tar", ".tgz", ".tar.gz"].iter().any(|ending| name.ends_with(ending))
}

/// Copies a file with its date, which `--count latest` needs.
pub fn copy_dated(from: &Path, to: &Path) -> Result<()> {
    files::copy(from, to)?;
    File::options().write(true).open(to).and_then(|copy| copy.set_modified(from.metadata()?.modified()?)).at(to)
}

/// Whether an error is the machine's fault, such as a full disk, and not the student's.
pub fn is_system_failure(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{PermissionDenied, QuotaExceeded, StorageFull};
    let is_shortage = |own: &io::Error| {
        judge_sandbox::is_shortage(own) || [StorageFull, QuotaExceeded, PermissionDenied].contains(&own.kind())
    };
    error.is::<interrupt::Interrupted>() || error.chain().filter_map(|cause| cause.downcast_ref()).any(is_shortage)
}

/// A zip has no time zone, so UTC is taken.
fn seconds_since_1970(date: DateTime) -> Option<u64> {
    let [month, day, hour, minute, second] =
        [date.month(), date.day(), date.hour(), date.minute(), date.second()].map(u8::cast_signed);
    let time = civil::DateTime::new(date.year().cast_signed(), month, day, hour, minute, second, 0).ok()?;
    Offset::UTC.to_timestamp(time).ok()?.as_second().try_into().ok()
}
