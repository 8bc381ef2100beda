//! The results of students' programs, kept so that a regrade runs only what changed.

use std::collections::HashSet;
use std::fs::OpenOptions;
use std::io::Write;

use crate::grading::JournalStore;
use crate::inbox::RelPath;
use crate::outbox::Outbox;
use crate::platform;

const FOLDER: &str = ".puzzledrop-programs";

pub struct Journals<'o> {
    outbox: &'o Outbox,
    folder: RelPath,
}

impl Outbox {
    /// Those of the assignment at `place`.
    pub fn journals(&self, place: &RelPath) -> Journals<'_> {
        Journals { outbox: self, folder: place.join(FOLDER) }
    }
}

impl Journals<'_> {
    pub(super) fn keep_only(&self, keys: &HashSet<String>) {
        let names = self.outbox.files_in(&self.folder).map(|path| String::from_utf8_lossy(path.name()).into_owned());
        names.filter(|key| !keys.contains(key)).for_each(|key| self.remove(&key));
    }
}

impl JournalStore for Journals<'_> {
    fn read(&self, key: &str) -> Vec<u8> {
        self.outbox.read(&self.folder.join(key)).unwrap_or_default()
    }

    fn append(&self, key: &str, bytes: &[u8]) {
        let path = self.folder.join(key).on_disk(&self.outbox.root);
        if self.outbox.make_folder(&self.folder).is_ok()
            && let Ok((mut file, _)) = platform::open_plain(&path, OpenOptions::new().append(true).create(true))
        {
            _ = file.write_all(bytes);
        }
    }

    fn remove(&self, key: &str) {
        _ = self.outbox.remove(&self.folder.join(key));
    }
}
