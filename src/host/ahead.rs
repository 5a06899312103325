//! Keeps count of the work that would be worth doing ahead, and hands one piece of it to the background when a session ends.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::Listener;
use crate::cache::{Cache, CacheEntry, CacheKey};
use crate::model::Event;
use crate::platform::{background, interrupt};
use crate::sync::locked;

/// A session with more builds than this is no contestant's edit, and will not be repeated.
const FEW_BUILDS: usize = 3;
/// A judge that lives long forgets its counts when it has so many.
const MOST_COUNTED: usize = 10_000;

pub struct WorkAhead {
    /// For all sessions, how many builds have lacked each entry. `None` while a worker is making it.
    misses: Arc<Mutex<HashMap<CacheKey, Option<usize>>>>,
    cache: Arc<Cache>,
    /// The command's own, since a session's may be a web page's.
    listener: Listener,
    session: Mutex<SessionWork>,
}

#[derive(Default)]
struct SessionWork {
    builds: usize,
    /// Held, so that a small cache does not drop them between two builds.
    made: Vec<Arc<CacheEntry>>,
    /// What the user is told, and what the background process is.
    order: Option<(String, Vec<u8>)>,
}

impl WorkAhead {
    pub(super) fn new(cache: Arc<Cache>, listener: Listener) -> Self {
        Self { misses: Arc::default(), cache, listener, session: Mutex::default() }
    }

    pub(super) fn next_session(&self) -> Self {
        let (misses, cache, listener) = (self.misses.clone(), self.cache.clone(), self.listener.clone());
        Self { misses, cache, listener, session: Mutex::default() }
    }

    /// Counts a build that lacked these entries. Returns the first that has now been missed `enough` times, which the
    /// caller must make, and then [`Self::finish`].
    pub fn count_misses(&self, keys: &[CacheKey], enough: usize) -> Option<usize> {
        locked(&self.session).builds += 1;
        let mut misses = locked(&self.misses);
        if misses.len() > MOST_COUNTED {
            misses.clear();
        }
        for (place, key) in keys.iter().enumerate() {
            let count = misses.entry(key.clone()).or_insert(Some(0));
            *count = Some((*count)? + 1).filter(|&count| count < enough);
            if count.is_none() {
                return Some(place);
            }
        }
        None
    }

    pub fn finish(&self, key: &CacheKey, made: Option<Arc<CacheEntry>>) {
        locked(&self.misses).remove(key);
        let mut session = locked(&self.session);
        session.made.extend(made);
        session.order = None;
    }

    /// Replaces any earlier order of this session.
    pub fn order(&self, title: String, order: Vec<u8>) {
        locked(&self.session).order = Some((title, order));
    }
}

impl Drop for WorkAhead {
    fn drop(&mut self) {
        let SessionWork { builds, order, .. } = std::mem::take(&mut *locked(&self.session));
        if let Some((title, order)) = order.filter(|_| builds <= FEW_BUILDS && !interrupt::by_user())
            && let Ok(process) = background::start(&self.cache.root, &order)
        {
            let notice = format!("{title} in the background, once, to speed up later builds (process {process}).");
            (self.listener)(Event::Notice(&notice));
        }
    }
}
