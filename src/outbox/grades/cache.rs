//! Grading's cache, as a folder beside the marks.

use std::collections::HashSet;
use std::fs::OpenOptions;
use std::io::Write;

use parking_lot::Mutex;
use puzzledrop_files::{Key, RelPath, platform};
use puzzledrop_grading::Cache;

use crate::outbox::Outbox;

const CACHE: &str = ".puzzledrop-cache";

pub struct CacheFolder<'o> {
    outbox: &'o Outbox,
    folder: RelPath,
    used: Mutex<HashSet<RelPath>>,
}

impl Outbox {
    pub fn grading_cache(&self, place: &RelPath) -> CacheFolder<'_> {
        CacheFolder { outbox: self, folder: place.join(CACHE), used: Mutex::default() }
    }
}

impl CacheFolder<'_> {
    /// Removes what this grading has not asked for.
    pub(super) fn clear_unused(&self) {
        let used = self.used.lock();
        self.outbox
            .files_in(&self.folder)
            .filter(|path| !used.contains(path))
            .for_each(|path| _ = self.outbox.remove(&path));
    }

    fn path(&self, key: &Key) -> RelPath {
        let path = self.folder.join(key.as_str());
        self.used.lock().insert(path.clone());
        path
    }

    fn put(&self, key: &Key, bytes: &[u8], options: &mut OpenOptions) {
        if self.outbox.make_folder(&self.folder).is_ok()
            && let Ok((mut file, _)) =
                platform::open_plain(&self.path(key).on_disk(&self.outbox.root), options.create(true))
        {
            _ = file.write_all(bytes);
        }
    }
}

impl Cache for CacheFolder<'_> {
    fn read(&self, key: &Key) -> Vec<u8> {
        self.outbox.read(&self.path(key)).unwrap_or_default()
    }

    fn size(&self, key: &Key) -> u64 {
        self.path(key).on_disk(&self.outbox.root).symlink_metadata().map_or(0, |found| found.len())
    }

    fn write(&self, key: &Key, bytes: &[u8]) {
        self.put(key, bytes, OpenOptions::new().write(true).truncate(true));
    }

    fn append(&self, key: &Key, bytes: &[u8]) {
        self.put(key, bytes, OpenOptions::new().append(true));
    }
}
