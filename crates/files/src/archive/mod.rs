//! An archive as a folder. Nothing is unpacked on disk.

mod solid;
#[cfg(test)]
mod tests;
mod zip;

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::sync::Arc;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzle::past_limit;
use puzzledrop_core::text::Finding;

pub(super) use self::zip::ZipEntry;
use super::item::Origin;
use crate::item::{Item, ReadError};
use crate::path::archive_stem;

const MAX_DEPTH: usize = 3;
const MAX_ENTRIES: usize = 100_000;
const MAX_TOTAL_GIB: u64 = 4;
const MAX_NAME_BYTES: usize = 1024;
/// The memory of one decoder. The strongest presets of 7-Zip and xz have dictionaries of up to 256 MiB.
const MAX_DECODER_KIB: u32 = 320 << 10;

/// What an archive lists, whatever its format.
pub(super) struct Entry {
    pub name: String,
    pub size: u64,
    origin: Origin,
}

impl Entry {
    /// An entry whose name is too long is refused under the start of that name.
    fn new(name: &str, size: u64, mut origin: Origin) -> Self {
        if name.len() > MAX_NAME_BYTES && !matches!(origin, Origin::Folder) {
            let why = past_limit(format!("an entry's name is past the limit of {MAX_NAME_BYTES} bytes"));
            origin = Origin::Refused(Box::new(why));
        }
        let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace('\\', "/").replace('\0', "_");
        Self { name, size, origin }
    }

    pub fn read(&self, limit: u64) -> Result<Vec<u8>, Finding> {
        match &self.origin {
            Origin::Zip(entry) => entry.read(self.size, limit),
            Origin::Refused(why) => Err((**why).clone()),
            _ => Ok(Vec::new()),
        }
    }
}

/// The parts of a document or a workbook, which is a zip under another name.
pub(super) fn parts(bytes: Vec<u8>) -> Result<Vec<Entry>, Finding> {
    zip::entries(Box::new(Cursor::new(bytes)))
}

impl Item {
    /// Refuses a zipped workbook that unpacks to more than one file may hold. `bytes` is this file's content.
    pub fn check_unpacked_size(&self, bytes: &[u8]) -> Result<(), Finding> {
        if !bytes.starts_with(b"PK") {
            return Ok(());
        }
        let parts = parts(bytes.to_vec())?;
        if parts.iter().fold(0, |total: u64, part| total.saturating_add(part.size)) > self.rules.file_bytes {
            return Err(unpacks_past(self.rules.file_bytes));
        }
        // Only reading a part shows whether its stated size is true.
        parts.iter().try_for_each(|part| part.read(self.rules.file_bytes).map(drop))
    }

    /// The content tells the format, since people rename archives and course sites add to their names.
    fn entries(&self) -> Result<Vec<Entry>, ReadError> {
        if matches!(self.origin, Origin::Disk) {
            let mut start = Vec::new();
            let (mut file, _) = self.open()?;
            let read = file.by_ref().take(solid::BLOCK_BYTES as u64).read_to_end(&mut start);
            read.map_err(|error| self.failed(&error))?;
            // A zip on disk is read in place, so it may be larger than the limit on one file.
            if solid::Format::of(&start).is_none() && self.may_be_zip(&start) {
                return zip::entries(Box::new(file)).map_err(ReadError::Refused);
            }
        }
        let bytes = self.read()?;
        let name = String::from_utf8_lossy(self.path.name());
        let entries = match solid::Format::of(&bytes) {
            Some(format) => format.entries(bytes, archive_stem(&name), self.rules.file_bytes),
            None if self.may_be_zip(&bytes) => parts(bytes),
            None => Err(broken("its content is not what its name says")),
        };
        entries.map_err(ReadError::Refused)
    }

    /// A zip need not begin with its signature.
    fn may_be_zip(&self, start: &[u8]) -> bool {
        start.starts_with(b"PK") || self.path.name().to_ascii_lowercase().ends_with(b".zip")
    }

    fn refused(&self, why: Finding) -> Self {
        Self {
            origin: Origin::Unopened(Box::new(why), Box::new(self.clone())),
            size: 0,
            hash: Arc::default(),
            ..self.clone()
        }
    }

    /// The entries of one archive, under its path. Archives among them stay closed.
    pub fn open_archive(&self) -> Result<Vec<Item>, ReadError> {
        if self.depth >= MAX_DEPTH {
            let why = past_limit(format!("archives inside archives are opened to a depth of {MAX_DEPTH}"));
            return Err(ReadError::Refused(why));
        }
        let (mut items, mut taken) = (Vec::new(), HashSet::new());
        for (index, Entry { name, size, origin }) in self.entries()?.into_iter().enumerate() {
            let mut path = self.path.join(&name);
            if path == self.path || self.rules.ignores(&path, &self.path) {
                continue;
            }
            // Two entries may have one name, and neither may hide the other.
            if !matches!(origin, Origin::Folder) && !taken.insert(path.clone()) {
                path = path.parent().join(format!("entry {}", index + 1)).join(path.name());
            }
            items.push(Item { path, size, depth: self.depth + 1, origin, hash: Arc::default(), ..self.clone() });
        }
        within_limits(&items).and_then(|()| holds_something_readable(&items)).map_err(ReadError::Refused)?;
        items.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(items)
    }

    /// The item itself, or if it is an archive all that is in it. One that cannot be opened stays as a refused item.
    pub fn unfold(&self, budget: &Budget) -> Result<Vec<Item>, ReadError> {
        let (mut closed, mut items, mut in_memory) = (vec![self.clone()], Vec::new(), 0);
        while let Some(next) = closed.pop() {
            if !next.is_archive() {
                items.push(next);
                continue;
            }
            budget.check()?;
            match next.open_archive() {
                Ok(entries) => {
                    in_memory += if next.depth > self.depth { held_in_memory(&next, &entries) } else { 0 };
                    closed.extend(entries.into_iter().rev());
                }
                Err(ReadError::Refused(why)) => items.push(next.refused(why)),
                Err(other) => return Err(other),
            }
            if in_memory > self.rules.file_bytes {
                let limit = self.rules.file_bytes >> 20;
                let why =
                    past_limit(format!("the archives inside this one are together past the limit of {limit} MiB"));
                return Ok(vec![self.refused(why)]);
            }
            if items.len() + closed.len() > MAX_ENTRIES {
                return Ok(vec![self.refused(too_many())]);
            }
        }
        Ok(within_limits(&items).map_or_else(|why| vec![self.refused(why)], |()| items))
    }
}

/// An inner zip is held packed for as long as its entries are. Any other archive is held unpacked.
fn held_in_memory(archive: &Item, entries: &[Item]) -> u64 {
    let unpacked = entries.iter().filter(|entry| matches!(entry.origin, Origin::Memory(_))).map(|entry| entry.size);
    archive.size.max(unpacked.sum())
}

/// One bad entry is refused by itself. Where all are bad, as under a password, the archive is refused.
fn holds_something_readable(items: &[Item]) -> Result<(), Finding> {
    let mut refusals = items.iter().filter(|item| !item.is_folder()).map(Item::refusal);
    match refusals.next().flatten() {
        Some(why) if refusals.all(|other| other == Some(why)) => Err(why.clone()),
        _ => Ok(()),
    }
}

/// Entries past the limit on one file are refused singly, and cost nothing.
fn within_limits(items: &[Item]) -> Result<(), Finding> {
    let total: u64 = items.iter().filter(|item| item.is_within_limit()).map(|item| item.size).sum();
    if total > MAX_TOTAL_GIB << 30 {
        return Err(past_limit(format!("this archive unpacks to more than the limit of {MAX_TOTAL_GIB} GiB")));
    }
    Ok(())
}

fn bad_archive(noun: &str, why: impl Display) -> Finding {
    Finding::new("bad-archive", format!("this {noun} cannot be opened: {why}"))
        .hint("make or download it again, with no password")
}

fn broken(why: impl Display) -> Finding {
    bad_archive("archive", why)
}

fn too_many() -> Finding {
    past_limit(format!("this archive is past the limit of {MAX_ENTRIES} entries"))
}

fn unpacks_past(limit: u64) -> Finding {
    past_limit(format!("it unpacks to more than the limit of {} MiB", limit >> 20))
        .hint("raise `file_mib` under `[limits]`")
}

fn decoder_too_large() -> Finding {
    past_limit(format!("unpacking it needs more than the limit of {} MiB of memory", MAX_DECODER_KIB >> 10))
        .hint("pack it again with a smaller dictionary")
}
