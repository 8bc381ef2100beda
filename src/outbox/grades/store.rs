//! What a grading keeps in the outbox while it works: its cache, and the feedback pages that wait to be published.

use std::collections::{HashMap, HashSet};
use std::fs::OpenOptions;
use std::io::Write;

use parking_lot::Mutex;
use puzzledrop_files::{RelPath, platform};
use tempfile::TempPath;

use super::FEEDBACK;
use crate::grading::{Assignment, Checksum, Store, Student};
use crate::outbox::{Durability, Outbox, WriteError};
use crate::pages;

const CACHE: &str = ".puzzledrop-cache";

pub struct GradingStore<'o> {
    outbox: &'o Outbox,
    cache: RelPath,
    pub(super) feedback: RelPath,
    /// False where the pages that are there belong to another class.
    owns_pages: bool,
    /// By its path, each page that is ready: in a temporary file, or else published already.
    pages: Mutex<HashMap<RelPath, Option<TempPath>>>,
    used_keys: Mutex<HashSet<String>>,
}

impl Outbox {
    pub fn grading_store(&self, place: &RelPath, owns_pages: bool) -> GradingStore<'_> {
        let (cache, feedback) = (place.join(CACHE), place.join(FEEDBACK));
        GradingStore { outbox: self, cache, feedback, owns_pages, pages: Mutex::default(), used_keys: Mutex::default() }
    }
}

impl GradingStore<'_> {
    pub(super) fn publish_page(&self, assignment: &Assignment, student: &Student) -> Result<(), WriteError> {
        let (outbox, path) = (self.outbox, self.feedback.join(student.page()));
        let staged = self.pages.lock().remove(&path);
        match staged {
            Some(None) => Ok(()),
            Some(Some(aside)) => {
                platform::put_in_place(aside, &path.on_disk(&outbox.root)).map_err(outbox.failed(&path))
            }
            None => {
                outbox.update(&path, Durability::Unsynced, pages::feedback(assignment, student).as_bytes()).map(drop)
            }
        }
    }

    /// Removes from the cache what this grading has not asked for.
    pub(super) fn clear_unused(&self) {
        let used = self.used_keys.lock();
        let names = self.outbox.files_in(&self.cache).map(|path| String::from_utf8_lossy(path.name()).into_owned());
        names.filter(|key| !used.contains(key)).for_each(|key| self.remove(&key));
    }
}

impl Store for GradingStore<'_> {
    fn read(&self, key: &str) -> Vec<u8> {
        self.used_keys.lock().insert(key.to_owned());
        self.outbox.read(&self.cache.join(key)).unwrap_or_default()
    }

    fn append(&self, key: &str, bytes: &[u8]) {
        let path = self.cache.join(key).on_disk(&self.outbox.root);
        if self.outbox.make_folder(&self.cache).is_ok()
            && let Ok((mut file, _)) = platform::open_plain(&path, OpenOptions::new().append(true).create(true))
        {
            _ = file.write_all(bytes);
        }
    }

    fn remove(&self, key: &str) {
        _ = self.outbox.remove(&self.cache.join(key));
    }

    fn prepare_feedback(&self, assignment: &Assignment, student: &Student) -> Option<Checksum> {
        let page = pages::feedback(assignment, student);
        let checksum = Checksum::of(page.as_bytes());
        if !self.keep_feedback(student, checksum) {
            self.outbox.make_folder(&self.cache).ok()?;
            let mut aside = self.outbox.file_aside(&self.cache).ok()?;
            aside.write_all(page.as_bytes()).ok()?;
            self.pages.lock().insert(self.feedback.join(student.page()), Some(aside.into_temp_path()));
        }
        Some(checksum)
    }

    fn keep_feedback(&self, student: &Student, checksum: Checksum) -> bool {
        let path = self.feedback.join(student.page());
        let is_there = self.owns_pages && self.outbox.read(&path).is_ok_and(|page| Checksum::of(&page) == checksum);
        if is_there {
            self.pages.lock().insert(path, None);
        }
        is_there
    }
}
