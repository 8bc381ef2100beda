//! Zips. An entry is inflated only when it is read.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};
use std::sync::Arc;

use lzma_rust2::XzReader;
use parking_lot::{Mutex, MutexGuard};
use puzzledrop_core::text::Finding;
use zip::{CompressionMethod, ZipArchive};

use super::{Entry, MAX_DECODER_KIB, MAX_ENTRIES, bad_archive, decoder_too_large, too_many};
use crate::item::{Origin, too_large};

/// What the zip library may read to list an archive. It bounds the memory of the listing.
const MAX_LISTING_BYTES: u64 = 32 << 20;

pub trait Store: Read + Seek + Send {}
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
pub struct ZipEntry {
    archive: ZipArchive<Shared>,
    index: usize,
}

fn broken(why: impl std::fmt::Display) -> Finding {
    bad_archive("zip", why)
}

impl ZipEntry {
    pub fn read(&self, size: u64, limit: u64) -> Result<Vec<u8>, Finding> {
        if size > limit {
            return Err(too_large(limit));
        }
        let mut archive = self.archive.clone();
        // The stated size may be false. Reading one byte past it shows that without inflating the rest.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        decoder(&mut archive, self.index)?.take(size + 1).read_to_end(&mut bytes).map_err(broken)?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(broken("an entry is not of its stated size")) }
    }
}

/// The zip library would give an LZMA or xz entry any dictionary that it asks for, up to 4 GiB.
fn decoder(archive: &mut ZipArchive<Shared>, index: usize) -> Result<Box<dyn Read + '_>, Finding> {
    let method = archive.by_index_data(index).map_err(broken)?.compression();
    if method == CompressionMethod::Xz {
        let packed = BufReader::new(archive.by_index_raw(index).map_err(broken)?);
        return Ok(Box::new(XzReader::new_mem_limit(packed, false, MAX_DECODER_KIB)));
    }
    if method == CompressionMethod::Lzma {
        let mut header = [0; 9];
        archive.by_index_raw(index).map_err(broken)?.read_exact(&mut header).map_err(broken)?;
        let [_, _, _, _, _, dictionary_bytes @ ..] = header;
        if u32::from_le_bytes(dictionary_bytes) >> 10 > MAX_DECODER_KIB {
            return Err(decoder_too_large());
        }
    }
    Ok(Box::new(archive.by_index(index).map_err(broken)?))
}

pub fn entries(store: Box<dyn Store>) -> Result<Vec<Entry>, Finding> {
    let shared = Shared { store: Arc::new(Mutex::new(store.take(MAX_LISTING_BYTES))), position: 0 };
    let archive = ZipArchive::new(shared.clone()).map_err(broken)?;
    if archive.len() > MAX_ENTRIES {
        return Err(too_many());
    }
    shared.at_position().map_err(broken)?.set_limit(u64::MAX);
    let mut entries = (0..archive.len()).map(|index| entry(&archive, index)).collect::<Result<Vec<_>, _>>()?;
    if archive.has_duplicate_names() {
        entries.extend(hidden_entries(&archive, shared).map_err(broken)?);
    }
    Ok(entries)
}

/// The zip library keeps only the last entry of each name. An earlier one with other content is listed
/// as refused, so that it reaches a person.
fn hidden_entries(archive: &ZipArchive<Shared>, store: Shared) -> io::Result<Vec<Entry>> {
    const SIGNATURE: &[u8] = b"PK\x01\x02";
    let (mut directory, mut header, mut hidden) = (BufReader::new(store), [0; 46], Vec::new());
    directory.seek(SeekFrom::Start(archive.central_directory_start()))?;
    while hidden.len() < MAX_ENTRIES && directory.read_exact(&mut header).is_ok() && header.starts_with(SIGNATURE) {
        let field = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let (crc, extra_bytes) = (&header[16..20], i64::from(field(30)) + i64::from(field(32)));
        let mut name = vec![0; field(28).into()];
        directory.read_exact(&mut name)?;
        directory.seek_relative(extra_bytes)?;
        let kept = archive.index_for_name_raw(&name).map(|index| archive.by_index_data(index)).transpose()?;
        if kept.is_some_and(|kept| kept.crc32().to_le_bytes() != crc) {
            let why =
                Finding::new("bad-archive", "the zip holds two different files of this name").hint("zip them again");
            hidden.push(Entry::new(&String::from_utf8_lossy(&name), 0, Origin::Refused(Box::new(why))));
        }
    }
    Ok(hidden)
}

fn entry(archive: &ZipArchive<Shared>, index: usize) -> Result<Entry, Finding> {
    let listed = archive.by_index_data(index).map_err(broken)?;
    // Finder writes UTF-8 without saying so. Whatever is not UTF-8 is in code page 437.
    let name = str::from_utf8(listed.name_raw()).map(Into::into).or_else(|_| listed.name()).map_err(broken)?;
    let origin = if name.ends_with(['/', '\\']) {
        Origin::Folder
    } else if listed.encrypted() {
        Origin::Refused(Box::new(broken("it has a password")))
    } else if listed.is_symlink() {
        Origin::link()
    } else {
        Origin::Zip(ZipEntry { archive: archive.clone(), index })
    };
    Ok(Entry::new(&name, listed.size(), origin))
}
