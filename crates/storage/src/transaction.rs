//! Changing many of the user's files in one folder: all of them or none, however the judge is stopped.
//!
//! The new files are written below a hidden journal in that folder. One rename marks them as ready, and they are
//! then moved to their places. Whoever finds a journal left behind finishes it if it is ready, and else removes it.
//!
//! A change waits until no judge is reading the problem, so a run sees the old tests or the new ones.

use std::cell::Cell;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use judge_base::paths::{self, At};
use judge_sandbox::fs::remove_tree;

use crate::locks::FolderLock;
use crate::{draft, files};

const JOURNAL: &str = ".judge-change";
const STAGED: &str = "staged";
const READY: &str = "ready";
/// Holds an empty file for each file that is to be removed.
const REMOVED: &str = "removed";

/// Past this many files, one flush of the whole file system is quicker than one for each.
const MOST_FLUSHED_SINGLY: usize = 100;

/// A change in the making. Dropping it leaves the folder as it was.
pub struct Transaction {
    folder: PathBuf,
    lock: Rc<FolderLock>,
    written: Cell<usize>,
}

impl Transaction {
    /// Waits until no judge is reading or changing the folder.
    pub fn begin(folder: &Path) -> Result<Self> {
        Self::begin_within(folder, folder)
    }

    /// The same for the tests of the problem at `root`.
    pub fn begin_within(root: &Path, folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).at(folder)?;
        Self::under(Rc::new(FolderLock::exclusive(&[root, folder])?), folder)
    }

    /// For a caller that has locked the folder, with others.
    pub fn under(lock: Rc<FolderLock>, folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).at(folder)?;
        settle(folder, &lock, &|place| check_below(folder, place))?;
        Ok(Self { folder: folder.into(), lock, written: Cell::new(0) })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Stages a file's new content. `name` is its path in the folder.
    pub fn write(&self, name: &Path, mut content: impl Read) -> Result<()> {
        let place = self.folder.join(name);
        let mut file = files::create(&self.folder.join(JOURNAL).join(STAGED).join(name))?;
        io::copy(&mut content, &mut file).at(&place)?;
        if let Ok(old) = place.metadata() {
            file.set_permissions(old.permissions()).at(&place)?;
        }
        self.written.update(|count| count + 1);
        if self.written.get() <= MOST_FLUSHED_SINGLY {
            file.sync_all().at(&place)?;
        }
        self.check_place(&place)
    }

    /// For a file that the user may have edited. If it has other content, that is kept as a backup.
    pub fn write_with_backup(&self, name: &Path, content: &[u8]) -> Result<()> {
        let old = self.folder.join(name);
        if old.exists() && files::digest(&old)? != blake3::hash(content) {
            self.back_up(name)?;
        }
        self.write(name, content)
    }

    pub fn remove_with_backup(&self, name: &Path) -> Result<()> {
        self.back_up(name).and_then(|()| self.remove(name))
    }

    /// Stages a copy of a file, if it exists, as `NAME.bak` or else as `NAME.2.bak` and so on.
    pub fn back_up(&self, name: &Path) -> Result<()> {
        let old = self.folder.join(name);
        let mut endings = ["bak".into()].into_iter().chain((2..).map(|number: u32| format!("{number}.bak")));
        let ending = endings.find(|ending| !old.with_added_extension(ending).exists()).unwrap_or_default();
        if old.exists() { self.write(&name.with_added_extension(ending), files::open(&old)?) } else { Ok(()) }
    }

    /// A change that is marked as ready cannot be undone. So this checks beforehand that the file can be moved there.
    fn check_place(&self, place: &Path) -> Result<()> {
        let home = place.ancestors().skip(1).find(|above| above.symlink_metadata().is_ok()).unwrap_or(&self.folder);
        ensure!(home.is_dir(), "{} is in the way of a folder; move it", paths::shown(home));
        ensure!(!is_real_folder(place), "{} is in the way of a file; move it", paths::shown(place));
        judge_sandbox::fs::check_movable(&self.folder, home).at(home)
    }

    /// Stages a file's removal.
    pub fn remove(&self, name: &Path) -> Result<()> {
        let place = self.folder.join(name);
        if !place.exists() {
            return Ok(());
        }
        check_below(&self.folder, paths::folder_of(&place))?;
        self.check_place(&place)?;
        files::create(&self.folder.join(JOURNAL).join(REMOVED).join(name)).map(drop)
    }

    pub fn commit(self) -> Result<()> {
        let journal = self.folder.join(JOURNAL);
        if self.written.get() > MOST_FLUSHED_SINGLY {
            judge_sandbox::flush_file_system(&fs::File::open(&self.folder).at(&self.folder)?).at(&self.folder)?;
        }
        if journal.exists() {
            let staged = journal.join(STAGED);
            fs::create_dir_all(&staged).and_then(|()| fs::rename(&staged, journal.join(READY))).at(&journal)?;
        }
        settle(&self.folder, &self.lock, &|_| Ok(()))
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        let journal = self.folder.join(JOURNAL);
        if !journal.join(READY).exists() {
            remove_tree(&journal);
        }
    }
}

/// Finishes or undoes the change that a stopped judge left in a folder, if there is one. The caller must hold a
/// lock on it. A journal may also have come with a downloaded package, so `check` is asked before a folder is written to.
pub fn recover(folder: &Path, held: &FolderLock, check: impl Fn(&Path) -> Result<()>) -> Result<()> {
    draft::clear_abandoned(folder);
    let journal = folder.join(JOURNAL);
    if !is_real_folder(&journal) {
        return Ok(());
    }
    // Two readers may find it at once. The second finds it gone.
    let _alone = FolderLock::exclusive(&[&journal]);
    settle(folder, held, &check)
}

/// Like [`recover`], but it neither waits nor fails. What it cannot finish is left for the next change there.
pub fn tidy(folder: &Path, check: impl Fn(&Path) -> Result<()>) {
    draft::clear_abandoned(folder);
    if let Some(lock) = is_real_folder(&folder.join(JOURNAL)).then(|| FolderLock::if_idle(folder)).flatten() {
        let _ = recover(folder, &lock, check);
    }
}

/// Fails if a link takes `place` out of `folder`.
pub fn check_below(folder: &Path, place: &Path) -> Result<()> {
    let is_below = place.canonicalize().at(place)?.starts_with(folder.canonicalize().at(folder)?);
    ensure!(is_below, "{} is not in {}", paths::shown(place), paths::shown(folder));
    Ok(())
}

/// Finishes the folder's journal if it is ready, and removes it.
fn settle(folder: &Path, held: &FolderLock, check: &dyn Fn(&Path) -> Result<()>) -> Result<()> {
    let journal = folder.join(JOURNAL);
    if is_real_folder(&journal) && is_real_folder(&journal.join(READY)) {
        let moved = remove_content(&journal.join(REMOVED), folder, check)
            .and_then(|()| move_content(&journal.join(READY), folder, check, Some(held)));
        moved.with_context(|| format!("{}: cannot finish the change that waits in {JOURNAL}", paths::shown(folder)))?;
    }
    remove_tree(&journal);
    Ok(())
}

fn remove_content(listed: &Path, folder: &Path, check: &dyn Fn(&Path) -> Result<()>) -> Result<()> {
    for stand_in in if is_real_folder(listed) { files::descendants(listed)? } else { Vec::new() } {
        let place = folder.join(stand_in.strip_prefix(listed)?);
        if place.is_file() {
            check(paths::folder_of(&place))?;
            fs::remove_file(&place).at(&place)?;
        }
    }
    Ok(())
}

/// A new folder is moved in one step, so that nobody sees half of it. `held` is given only at the top level.
fn move_content(from: &Path, to: &Path, check: &dyn Fn(&Path) -> Result<()>, held: Option<&FolderLock>) -> Result<()> {
    check(to)?;
    for entry in fs::read_dir(from).and_then(Iterator::collect::<io::Result<Vec<_>>>).at(from)? {
        let (new, place) = (entry.path(), to.join(entry.file_name()));
        if is_real_folder(&new) && place.is_dir() {
            check(&place)?;
            // In `problems/`, this is a problem that an import completes, and it may be in use.
            let _lock =
                held.filter(|held| !held.holds(&place)).map(|_| FolderLock::exclusive(&[&place])).transpose()?;
            move_content(&new, &place, check, None)?;
        } else {
            fs::rename(&new, &place).at(&place)?;
        }
    }
    Ok(())
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_dir())
}
