//! Replacing a file that the grader may have edited, without losing the edit.

use std::fs::OpenOptions;
use std::io::Write;

use puzzledrop_files::{RelPath, platform, sha256};

use crate::outbox::{Durability, Outbox, WriteError};

pub const EDITED: &str = ".edited-";
const LEDGER: &str = ".puzzledrop-unfinished";

/// Replaces the files of one gradebook.
///
/// A gradebook records the hashes of its files only once all are written. Until then each hash is noted in a
/// ledger before its file is written, so that after a kill no file of ours is taken for an edited one.
pub(super) struct Replacer<'o> {
    pub outbox: &'o Outbox,
    ledger: RelPath,
    /// The hashes that an unfinished grading left.
    noted: String,
}

impl<'o> Replacer<'o> {
    pub fn new(outbox: &'o Outbox, place: &RelPath) -> Result<Self, WriteError> {
        let ledger = place.join(LEDGER);
        let noted = String::from_utf8_lossy(&outbox.read_if_there(&ledger)?.unwrap_or_default()).into_owned();
        Ok(Self { outbox, ledger, noted })
    }

    /// Writes `new`, or removes the file if there is none. `written` is the file's hash as we last
    /// wrote it, and a file that differs from that is first copied to `NAME.edited-N.EXTENSION`.
    pub fn replace(
        &self,
        path: &RelPath,
        new: Option<&[u8]>,
        written: Option<&String>,
        durability: Durability,
    ) -> Result<(), WriteError> {
        let old = self.outbox.read_if_there(path)?;
        if old.as_deref() == new {
            return Ok(());
        }
        let is_ours = |hash: String| Some(&hash) == written || self.noted.contains(&hash);
        if let Some(edited) = old.filter(|old| !is_ours(sha256(old))) {
            self.keep_edited(path, &edited)?;
        }
        let Some(new) = new else { return self.outbox.remove(path) };
        self.note(&sha256(new), durability)?;
        self.outbox.put(path, durability, |out| out.write_all(new)).map(drop)
    }

    /// To be called once every hash is recorded.
    pub fn finish(self) -> Result<(), WriteError> {
        self.outbox.remove(&self.ledger)
    }

    fn note(&self, hash: &str, durability: Durability) -> Result<(), WriteError> {
        let append = || {
            let path = self.ledger.on_disk(&self.outbox.root);
            let (mut file, _) = platform::open_plain(&path, OpenOptions::new().append(true).create(true))?;
            file.write_all(format!("{hash}\n").as_bytes())?;
            if durability == Durability::Synced { file.sync_all() } else { Ok(()) }
        };
        append().map_err(self.outbox.failed(&self.ledger))
    }

    fn keep_edited(&self, path: &RelPath, edited: &[u8]) -> Result<(), WriteError> {
        let name = String::from_utf8_lossy(path.name());
        let (stem, extension) = split_extension(&name);
        for number in 1u64.. {
            let copy = path.parent().join(format!("{stem}{EDITED}{number}{extension}"));
            if self.outbox.read_if_there(&copy)?.is_none_or(|kept| kept == edited) {
                self.outbox.update(&copy, Durability::Synced, edited)?;
                break;
            }
        }
        Ok(())
    }
}

/// The extension keeps its dot, and is empty if there is none.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').unwrap_or(name.len()))
}
