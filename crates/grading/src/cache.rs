//! What spares a regrade the work that has not changed, and keeps a class's pictures out of memory.

use puzzledrop_files::Key;
use serde::{Deserialize, Serialize};

/// Bytes that last from one grading to the next. Losing them costs only time, so no call reports an error.
pub trait Cache: Sync {
    /// Empty if there is no such entry.
    fn read(&self, key: &Key) -> Vec<u8>;
    fn size(&self, key: &Key) -> u64;
    fn write(&self, key: &Key, bytes: &[u8]);
    fn append(&self, key: &Key, bytes: &[u8]);
}

/// For a grading that is done once, and shows no pictures.
pub struct NoCache;

impl Cache for NoCache {
    fn read(&self, _: &Key) -> Vec<u8> {
        Vec::new()
    }

    fn size(&self, _: &Key) -> u64 {
        0
    }

    fn write(&self, _: &Key, _: &[u8]) {}

    fn append(&self, _: &Key, _: &[u8]) {}
}

/// An SVG in the cache. Answers that look alike share one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Picture {
    key: Key,
    bytes: u64,
}

impl Picture {
    /// A larger one is left out of the feedback.
    pub(crate) const MOST_BYTES: usize = 400_000;

    pub(crate) fn keep(svg: &str, cache: &dyn Cache) -> Self {
        let picture = Self { key: Key::of_bytes(svg.as_bytes()), bytes: svg.len() as u64 };
        if !picture.is_in(cache) {
            cache.write(&picture.key, svg.as_bytes());
        }
        picture
    }

    pub(crate) fn is_in(&self, cache: &dyn Cache) -> bool {
        cache.size(&self.key) == self.bytes
    }

    /// `None` if the cache has lost it.
    pub fn svg(&self, cache: &dyn Cache) -> Option<String> {
        String::from_utf8(cache.read(&self.key)).ok().filter(|svg| svg.len() as u64 == self.bytes)
    }
}
