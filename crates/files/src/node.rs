//! What a scan finds at a path.

use std::fs::Metadata;
use std::io::ErrorKind;
use std::time::Duration;

use crate::platform;

/// What a scan compares. Times are in nanoseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub modified: i64,
    pub status_changed: i64,
    pub inode: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let (modified, status_changed) = (platform::modified(metadata), platform::status_changed(metadata));
        Self { size: metadata.len(), modified, status_changed, inode: platform::inode(metadata) }
    }

    pub fn last_change(&self) -> i64 {
        self.modified.max(self.status_changed)
    }

    /// How long the file has been quiet; nothing if its times lie in the future.
    pub fn quiet_for(&self, now: i64) -> Duration {
        Duration::from_nanos(now.saturating_sub(self.last_change()).max(0) as u64)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Node {
    File(Stamp),
    Folder,
    /// A link, a pipe or a device, which is neither followed nor opened.
    Special,
    /// Something that we may not look into.
    Closed(ErrorKind),
}
