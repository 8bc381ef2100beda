//! Replacing a file that the grader may have edited, without losing the edit.

use crate::hash::sha256;
use crate::inbox::RelPath;
use crate::outbox::{Durability, Outbox, WriteError};

pub const EDITED: &str = ".edited-";

impl Outbox {
    /// Writes `new`, or removes the file if there is none. `written` is the file's hash as we last
    /// wrote it, and a file that differs from that is first copied to `NAME.edited-N.EXTENSION`.
    pub(super) fn replace_keeping_edits(
        &self,
        path: &RelPath,
        new: Option<&[u8]>,
        written: Option<&String>,
        durability: Durability,
    ) -> Result<(), WriteError> {
        let is_edited = |old: &Vec<u8>| Some(old.as_slice()) != new && Some(&sha256(old)) != written;
        if let Some(edited) = self.read_if_there(path)?.filter(is_edited) {
            self.keep_edited(path, &edited)?;
        }
        match new {
            Some(new) => self.update(path, durability, new).map(drop),
            None => self.remove(path),
        }
    }

    fn keep_edited(&self, path: &RelPath, edited: &[u8]) -> Result<(), WriteError> {
        let name = String::from_utf8_lossy(path.name());
        let (stem, extension) = split_extension(&name);
        for number in 1u64.. {
            let copy = path.parent().join(format!("{stem}{EDITED}{number}{extension}"));
            if self.read_if_there(&copy)?.is_none_or(|kept| kept == edited) {
                self.update(&copy, Durability::Synced, edited)?;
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
