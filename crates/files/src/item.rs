//! Something to read, on disk or inside an archive.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use puzzledrop_core::budget::{Budget, OutOfTime};
use puzzledrop_core::job::{Document, JobOptions};
use puzzledrop_core::text::Finding;

use super::archive::ZipEntry;
use crate::key::{ContentId, sha256};
use crate::node::{Node, Stamp};
use crate::path::RelPath;
use crate::platform;
use crate::rules::ReadRules;

/// Why a file could not be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ReadError {
    /// It is no longer the file that was scanned.
    Changed,
    /// Somebody has it open for writing.
    BeingWritten(RelPath),
    /// The system failed in a way that may pass, which says nothing about the file.
    Unavailable(String),
    /// The task was cancelled or ran out of time before the file was read.
    Interrupted,
    Refused(Finding),
}

impl From<OutOfTime> for ReadError {
    fn from(OutOfTime: OutOfTime) -> Self {
        Self::Interrupted
    }
}

#[derive(Clone)]
pub struct Item {
    pub path: RelPath,
    pub size: u64,
    /// The file on disk that it is, or lies in, as it was scanned.
    pub(super) file: Option<Arc<(PathBuf, Stamp)>>,
    pub(super) rules: Arc<ReadRules>,
    /// How many archives are around it.
    pub(super) depth: usize,
    pub(super) origin: Origin,
    pub(super) hash: Arc<OnceLock<String>>,
}

#[derive(Clone)]
pub(super) enum Origin {
    Disk,
    Zip(ZipEntry),
    /// An entry of an archive that had to be unpacked whole.
    Memory(Arc<[u8]>),
    Folder,
    Refused(Box<Finding>),
    /// An archive that could not be opened, with the file that it is.
    Unopened(Box<Finding>, Box<Item>),
}

impl Origin {
    pub(super) fn link() -> Self {
        Self::Refused(Box::new(cannot_open("links are not followed")))
    }
}

pub(super) fn too_large(limit: u64) -> Finding {
    Finding::new("too-large", format!("this file is past the limit of {} MiB", limit >> 20))
        .hint("split it, or raise `file_mib` under `[limits]`")
}

pub fn cannot_open(why: impl std::fmt::Display) -> Finding {
    Finding::new("cannot-open", format!("it cannot be read: {why}"))
}

/// Reads to the end, but never more than `limit` bytes. `size` is what is expected.
pub fn read_bounded(reader: impl Read, size: u64, limit: u64) -> Result<Vec<u8>, Finding> {
    read_up_to(reader, size, limit).map_err(cannot_open)?.ok_or_else(|| too_large(limit))
}

/// `None` if there is more than `limit`.
fn read_up_to(reader: impl Read, size: u64, limit: u64) -> io::Result<Option<Vec<u8>>> {
    if size > limit {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize + 1)?;
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

impl Item {
    pub(super) fn on_disk(file: PathBuf, path: RelPath, node: Node, rules: Arc<ReadRules>) -> Self {
        let refused = |why| (None, Origin::Refused(Box::new(why)));
        let (stamp, origin) = match node {
            Node::File(stamp) => (Some(stamp), Origin::Disk),
            Node::Folder => (None, Origin::Folder),
            Node::Special => refused(cannot_open("links, pipes and devices are not followed")),
            Node::Closed(why) => refused(cannot_open(why)),
        };
        let size = stamp.map_or(0, |stamp| stamp.size);
        Self {
            path,
            size,
            file: stamp.map(|stamp| Arc::new((file, stamp))),
            rules,
            depth: 0,
            origin,
            hash: Arc::default(),
        }
    }

    /// When it, or the archive around it, last changed.
    pub fn arrived(&self) -> i64 {
        self.file.as_ref().map_or(0, |file| file.1.last_change())
    }

    /// How long it, or the archive around it, has been unchanged.
    pub fn quiet_for(&self) -> Duration {
        self.file.as_ref().map_or(Duration::MAX, |file| file.1.quiet_for(platform::now()))
    }

    /// Whether it is still what was scanned.
    pub fn is_unchanged(&self) -> bool {
        self.file
            .as_deref()
            .is_none_or(|(path, stamp)| path.symlink_metadata().is_ok_and(|found| Stamp::of(&found) == *stamp))
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.origin, Origin::Folder)
    }

    pub fn is_archive(&self) -> bool {
        self.path.is_archive() && matches!(self.origin, Origin::Disk | Origin::Zip(_) | Origin::Memory(_))
    }

    /// Why it can never be read, where the scan showed that already.
    pub fn refusal(&self) -> Option<&Finding> {
        match &self.origin {
            Origin::Refused(why) | Origin::Unopened(why, _) => Some(why),
            _ => None,
        }
    }

    /// For an archive that could not be opened, the file whose bytes can still be read. Else the item itself.
    pub fn as_handed_in(&self) -> &Self {
        match &self.origin {
            Origin::Unopened(_, file) => file,
            _ => self,
        }
    }

    /// Whether it is small enough to be read. A larger file is refused at no cost.
    pub fn is_within_limit(&self) -> bool {
        self.size <= self.rules.file_bytes
    }

    /// Whether some process has it open for writing; `None` where that cannot be told.
    pub fn has_writer(&self) -> Option<bool> {
        let (path, _) = self.file.as_deref()?;
        platform::has_writer(&platform::open_plain(path, OpenOptions::new().read(true)).ok()?.0)
    }

    pub(super) fn open(&self) -> Result<(File, Stamp), ReadError> {
        let &(ref path, stamp) = self.file.as_deref().ok_or(ReadError::Changed)?;
        let gone = |error: &io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        let (file, metadata) = platform::open_plain(path, OpenOptions::new().read(true))
            .map_err(|error| if gone(&error) { ReadError::Changed } else { self.failed(&error) })?;
        if Stamp::of(&metadata) != stamp {
            return Err(ReadError::Changed);
        }
        if platform::has_writer(&file) == Some(true) {
            return Err(ReadError::BeingWritten(self.path.clone()));
        }
        Ok((file, stamp))
    }

    pub(super) fn failed(&self, error: &io::Error) -> ReadError {
        if platform::may_pass(error) {
            ReadError::Unavailable(format!("cannot read {} for now: {error}", self.path))
        } else {
            ReadError::Refused(cannot_open(error))
        }
    }

    /// The SHA-256 of its content. It is worked out once for an item and all its clones.
    pub fn hash(&self) -> Result<String, ReadError> {
        if let Some(hash) = self.hash.get() {
            return Ok(hash.clone());
        }
        let hash = sha256(&self.read()?);
        Ok(self.hash.get_or_init(|| hash).clone())
    }

    /// Fails only while the file is changing.
    pub fn content_id(&self) -> Result<ContentId, ReadError> {
        match self.hash() {
            // A zip on disk may be past the limit on one file and still be opened, so its refusal says too little.
            Err(ReadError::Refused(why)) if self.is_archive() => {
                Ok(ContentId::Refused(format!("{} {}", why.message, self.arrived())))
            }
            Err(ReadError::Refused(why)) => Ok(ContentId::Refused(why.message)),
            hash => hash.map(ContentId::Hash),
        }
    }

    /// Reads the whole file, and fails if it has changed since the scan.
    pub fn read(&self) -> Result<Vec<u8>, ReadError> {
        match &self.origin {
            Origin::Disk => {
                let (file, stamp) = self.open()?;
                let bytes = read_up_to(&file, self.size, self.rules.file_bytes).map_err(|error| self.failed(&error));
                let is_unchanged = file.metadata().is_ok_and(|metadata| Stamp::of(&metadata) == stamp);
                if is_unchanged {
                    bytes?.ok_or_else(|| ReadError::Refused(too_large(self.rules.file_bytes)))
                } else {
                    Err(ReadError::Changed)
                }
            }
            Origin::Zip(entry) => entry.read(self.size, self.rules.file_bytes).map_err(ReadError::Refused),
            Origin::Memory(bytes) => Ok(bytes.to_vec()),
            Origin::Folder => Err(ReadError::Refused(cannot_open("it is a folder"))),
            Origin::Refused(why) | Origin::Unopened(why, _) => Err(ReadError::Refused((**why).clone())),
        }
    }

    /// Reads, hashes and identifies the file. `input` is the name that it is shown under.
    pub fn document(&self, input: String, options: &JobOptions, budget: &Budget) -> Result<Document, ReadError> {
        let bytes = self.read()?;
        Ok(Document::new(input, Some(sha256(&bytes)), bytes, options, &budget.within(options.time_limit)))
    }
}
