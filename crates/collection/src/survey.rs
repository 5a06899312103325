//! A walk through a collection, or through one place in it, that finds what it has for each problem.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judge_base::paths::{self, At};
use judge_base::{caps, text};
use judge_engine::host::Host;

use crate::curated::CuratedFolder;
use crate::trail::{ProblemId, Trail};
use crate::{address, words};

/// Folders that build tools fill with sources of their own.
const BUILT: [&str; 5] = ["target", "obj", "venv", "CMakeFiles", "site-packages"];

pub struct Find {
    pub problem: ProblemId,
    pub is_by_title: bool,
    pub item: FoundItem,
}

pub enum FoundItem {
    Solution(PathBuf),
    Curated(Box<CuratedFolder>),
}

pub struct Survey<'a> {
    host: &'a Host,
    /// The collection, with no link in its path.
    root: &'a Path,
    seen: usize,
    pub finds: Vec<Find>,
    /// Each code, with a file or a whole folder that is about that code alone.
    pub places: Vec<(String, PathBuf)>,
    /// While none of these changes, there is no new place. What is inside a place is not watched, since looking at
    /// every problem's folder would take too long.
    pub watched: Vec<PathBuf>,
}

impl<'a> Survey<'a> {
    pub fn of(host: &'a Host, root: &'a Path, place: &Path) -> Result<Self> {
        let mut survey = Self { host, root, seen: 0, finds: Vec::new(), places: Vec::new(), watched: Vec::new() };
        // The user may have named only a part of a clone, as in `Codeforces/src`.
        let mut trail = Trail::below([paths::folder_of(root), root].map(|folder| survey.decoded(folder.file_name())));
        let folder = if place.is_dir() { place } else { paths::folder_of(place) };
        for name in folder.strip_prefix(root)? {
            trail = trail.enter(&survey.decoded(Some(name)));
        }
        if folder == place {
            fs::read_dir(folder).at(folder)?;
            survey.folder(folder, &trail, 0)?;
        } else if survey.is_own_file(place) {
            survey.file(place.into(), &trail);
        }
        Ok(survey)
    }

    fn folder(&mut self, folder: &Path, trail: &Trail, depth: usize) -> Result<()> {
        self.host.cancellation.check()?;
        let (places, watched) = (self.places.len(), self.watched.len());
        self.watched.push(folder.into());
        let (mut files, folders) = self.list(folder)?;
        let curated = CuratedFolder::take(&self.host.config, folder, &mut files);
        let is_curated = curated.is_some();
        // Under `testcase/`, a number is BOJ's only if its folder says so.
        if let Some(curated) = curated.filter(|own| trail.names_site() || own.clone_root().is_none()) {
            self.note(trail, None, FoundItem::Curated(curated.into()));
        }
        files.into_iter().for_each(|file| self.file(file, trail));
        for below in folders.into_iter().filter(|_| depth < caps::NESTING) {
            let name = self.decoded(below.file_name());
            // The user's own attempts are in the workspace, and must not vouch for each other.
            let is_left_out = below == self.host.config.root || BUILT.contains(&&*name);
            if !is_left_out && !words::is_marked_wrong(&words::split(&name)) {
                self.folder(&below, &trail.enter(&name), depth + 1)?;
            }
        }
        let within = &self.places[places..];
        let is_named = trail.is_firm() || is_curated || (trail.names_site() && !within.is_empty());
        if is_named && !trail.code().is_empty() && within.iter().all(|(code, _)| code == trail.code()) {
            self.places.truncate(places);
            self.watched.truncate(watched);
            self.places.push((trail.code().into(), folder.into()));
        }
        Ok(())
    }

    /// A folder's files and folders, in natural order. One that cannot be read has none.
    fn list(&mut self, folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut entries =
            Vec::from_iter(entries.take(caps::FILES + 1).map(|entry| (text::from_os(entry.file_name()), entry)));
        self.seen += entries.len();
        ensure!(self.seen <= caps::FILES, "{}: holds more than {} files", paths::shown(self.root), caps::FILES);
        entries.sort_by(|(a, _), (b, _)| text::natural_order(a, b));
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (name, entry) in entries {
            match entry.file_type() {
                // Git adds a line to this file whenever it changes the others.
                _ if name == ".git" => self.watched.push(entry.path().join("logs/HEAD")),
                _ if paths::is_junk(name.as_ref()) => {}
                Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                Ok(kind) if kind.is_file() || self.is_own_file(&entry.path()) => files.push(entry.path()),
                _ => {}
            }
        }
        Ok((files, folders))
    }

    /// A link counts only if it leads to a file of the collection.
    fn is_own_file(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real.starts_with(self.root) && real.is_file())
    }

    fn file(&mut self, file: PathBuf, above: &Trail) {
        // A shell script in such a folder builds or runs a solution.
        if self.host.config.language_of(&file).is_some_and(|language| language.name != "bash") {
            let stem = self.decoded(file.file_stem());
            let words = words::split(&stem);
            if !words::is_marked_wrong(&words) && !words::is_tool(&words) {
                let trail = above.enter(&stem);
                let is_unnamed = !trail.is_elsewhere() && (trail.is_by_title() || trail.problem().is_none());
                self.note(&trail, is_unnamed.then(|| address::in_source(&file)).flatten(), FoundItem::Solution(file));
            }
        }
    }

    /// `cited` is the problem whose address the item gives.
    fn note(&mut self, trail: &Trail, cited: Option<ProblemId>, item: FoundItem) {
        let is_by_title = cited.is_none() && trail.is_by_title();
        let problem = cited.or_else(|| trail.problem());
        self.places.push((problem.as_ref().map_or(trail.code(), |own| &own.code).into(), item.path().into()));
        self.finds.extend(problem.map(|problem| Find { problem, is_by_title, item }));
    }

    fn decoded(&self, name: Option<&OsStr>) -> String {
        self.host.config.decoded_name(name.unwrap_or_default().as_encoded_bytes())
    }
}

impl FoundItem {
    pub fn path(&self) -> &Path {
        match self {
            Self::Solution(path) => path,
            Self::Curated(folder) => &folder.path,
        }
    }
}
