//! A zip as a folder. Nothing is unpacked on disk, and an entry is inflated only when it is read.

use std::collections::HashSet;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Take};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use zip::ZipArchive;

use super::item::{Origin, cannot_open, too_large};
use super::{Inbox, Item, ReadError};
use crate::core::budget::Budget;
use crate::core::puzzle::past_limit;
use crate::core::text::Finding;

const MAX_DEPTH: usize = 3;
const MAX_ENTRIES: usize = 100_000;
const MAX_TOTAL_GIB: u64 = 4;
const MAX_NAME_BYTES: usize = 1024;
/// What the zip library may read to list an archive. It bounds the memory of the listing.
const MAX_LISTING_BYTES: u64 = 32 << 20;

trait Store: Read + Seek + Send {}
impl<T: Read + Seek + Send> Store for T {}

/// A reader with a place of its own in a store that the entries of one archive share.
#[derive(Clone)]
struct Shared {
    store: Arc<Mutex<Take<Box<dyn Store>>>>,
    position: u64,
}

impl Shared {
    fn at_position(&self) -> io::Result<MutexGuard<'_, Take<Box<dyn Store>>>> {
        let mut store = self.store.lock();
        store.get_mut().seek(SeekFrom::Start(self.position))?;
        Ok(store)
    }
}

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.at_position()?.read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Shared {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = self.at_position()?.get_mut().seek(to)?;
        self.position = position;
        Ok(position)
    }
}

#[derive(Clone)]
pub(super) struct ZipEntry {
    archive: ZipArchive<Shared>,
    index: usize,
}

fn broken(why: impl std::fmt::Display) -> Finding {
    Finding::new("bad-archive", format!("this zip cannot be opened: {why}"))
        .mend("make or download it again, with no password")
}

impl ZipEntry {
    pub(super) fn read(&self, size: u64, limit: u64) -> Result<Vec<u8>, Finding> {
        if size > limit {
            return Err(too_large(limit));
        }
        let mut archive = self.archive.clone();
        // The stated size may be false. Reading one byte past it shows that without inflating the rest.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        archive.by_index(self.index).map_err(broken)?.take(size + 1).read_to_end(&mut bytes).map_err(broken)?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(broken("an entry is not of its stated size")) }
    }
}

impl Inbox {
    /// The entries of one zip, under its path. Zips among them stay closed.
    pub fn open_archive(&self, zip: &Item) -> Result<Vec<Item>, ReadError> {
        if zip.depth >= MAX_DEPTH {
            return Err(ReadError::Refused(past_limit(format!(
                "zips inside zips are opened to a depth of {MAX_DEPTH}"
            ))));
        }
        let store: Box<dyn Store> = match &zip.origin {
            Origin::Disk => Box::new(zip.open()?.0),
            _ => Box::new(Cursor::new(zip.read()?)),
        };
        self.entries(zip, store).map_err(ReadError::Refused)
    }

    fn entries(&self, zip: &Item, store: Box<dyn Store>) -> Result<Vec<Item>, Finding> {
        let shared = Shared { store: Arc::new(Mutex::new(store.take(MAX_LISTING_BYTES))), position: 0 };
        let archive = ZipArchive::new(shared.clone()).map_err(broken)?;
        if archive.len() > MAX_ENTRIES {
            return Err(too_many());
        }
        shared.at_position().map_err(broken)?.set_limit(u64::MAX);
        let (mut items, mut taken) = (Vec::new(), HashSet::new());
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(broken)?;
            // Finder writes UTF-8 without saying so. Whatever is not UTF-8 is in code page 437.
            let name = str::from_utf8(entry.name_raw())
                .map(Into::into)
                .or_else(|_| entry.name())
                .map_err(broken)?
                .replace('\\', "/")
                .replace('\0', "_");
            if name.len() > MAX_NAME_BYTES {
                return Err(past_limit(format!("an entry's name is past the limit of {MAX_NAME_BYTES} bytes")));
            }
            let mut path = zip.path.join(&name);
            if path == zip.path
                || self.ignores(&path.strip(&zip.path).unwrap_or_default())
                || (!self.ignored.is_empty() && self.ignores(&path))
            {
                continue;
            }
            let origin = match entry.encrypted() {
                true => return Err(broken("it has a password")),
                false if name.ends_with('/') => Origin::Folder,
                false if entry.is_symlink() => Origin::Refused(Box::new(cannot_open("links are not followed"))),
                false => Origin::Zip(ZipEntry { archive: archive.clone(), index }),
            };
            // Two entries may have one name, and neither may hide the other.
            if !matches!(origin, Origin::Folder) && !taken.insert(path.clone()) {
                path = path.parent().join(format!("entry {}", index + 1)).join(path.name());
            }
            items.push(Item { path, size: entry.size(), depth: zip.depth + 1, origin, ..zip.clone() });
        }
        within_limits(&items)?;
        items.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(items)
    }

    /// `item` itself, or if it is a zip all that is in it. A zip that cannot be opened stays as a refused item.
    pub fn unfold(&self, item: Item, budget: &Budget) -> Result<Vec<Item>, ReadError> {
        let refused = |zip: &Item, why| Item { origin: Origin::Refused(Box::new(why)), size: 0, ..zip.clone() };
        let (mut closed, mut items, mut in_memory) = (vec![item.clone()], Vec::new(), 0);
        while let Some(next) = closed.pop() {
            if !next.is_archive() {
                items.push(next);
                continue;
            }
            budget.check()?;
            // An inner zip is held inflated for as long as its entries are.
            in_memory += if next.depth > item.depth && next.is_within_limit() { next.size } else { 0 };
            if in_memory > self.file_bytes {
                let why = past_limit(format!(
                    "the zips inside this one are together past the limit of {} MiB",
                    self.file_bytes >> 20
                ));
                return Ok(vec![refused(&item, why)]);
            }
            match self.open_archive(&next) {
                Ok(entries) => closed.extend(entries.into_iter().rev()),
                Err(ReadError::Refused(why)) => items.push(refused(&next, why)),
                Err(other) => return Err(other),
            }
            if items.len() + closed.len() > MAX_ENTRIES {
                return Ok(vec![refused(&item, too_many())]);
            }
        }
        Ok(within_limits(&items).map_or_else(|why| vec![refused(&item, why)], |()| items))
    }
}

fn too_many() -> Finding {
    past_limit(format!("this zip is past the limit of {MAX_ENTRIES} entries"))
}

/// Entries past the limit on one file are refused singly, and cost nothing.
fn within_limits(items: &[Item]) -> Result<(), Finding> {
    let total: u64 = items.iter().filter(|item| item.is_within_limit()).map(|item| item.size).sum();
    if total > MAX_TOTAL_GIB << 30 {
        return Err(past_limit(format!("this zip unpacks to more than the limit of {MAX_TOTAL_GIB} GiB")));
    }
    Ok(())
}
