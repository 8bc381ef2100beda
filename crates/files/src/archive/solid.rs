//! Archives whose entries are packed as one stream: tar, with or without compression, and 7z.
//!
//! An entry can be reached only by unpacking all that precedes it. So such an archive is unpacked once, into
//! memory, and the limit on one file holds for the whole of it.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use puzzledrop_core::text::Finding;
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};

use super::{Entry, MAX_DECODER_KIB, MAX_ENTRIES, broken, decoder_too_large, too_many, unpacks_past};
use crate::item::Origin;

/// The size of a tar's header, which is enough to tell every format.
pub const BLOCK_BYTES: usize = 512;

#[derive(Clone, Copy)]
pub enum Format {
    Tar,
    Compressed(Decoder),
    SevenZip,
}

type Decoder = fn(&mut dyn BufRead) -> Box<dyn Read + '_>;

impl Format {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            _ if is_tar(start) => Some(Self::Tar),
            [0x1f, 0x8b, ..] => Some(Self::Compressed(|packed| Box::new(GzDecoder::new(packed)))),
            [b'B', b'Z', b'h', ..] => Some(Self::Compressed(|packed| Box::new(BzDecoder::new(packed)))),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
                Some(Self::Compressed(|packed| Box::new(XzReader::new_mem_limit(packed, true, MAX_DECODER_KIB))))
            }
            [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => Some(Self::SevenZip),
            _ => None,
        }
    }

    /// A compressed file that is no tar has one entry, which is named `stem`.
    pub fn entries(self, bytes: Vec<u8>, stem: &str, limit: u64) -> Result<Vec<Entry>, Finding> {
        match self {
            Self::Tar => tar_entries(&bytes, limit),
            Self::SevenZip => seven_zip_entries(&bytes, limit),
            Self::Compressed(decoder) => {
                let unpacked = unpack(decoder, &bytes, limit)?;
                drop(bytes);
                if is_tar(&unpacked) { tar_entries(&unpacked, limit) } else { Ok(vec![file(stem, unpacked)]) }
            }
        }
    }
}

fn unpack(decoder: Decoder, mut packed: &[u8], limit: u64) -> Result<Vec<u8>, Finding> {
    let mut unpacked = Vec::new();
    // Parallel compressors write several streams, and some tars pad the last with zeros.
    while packed.iter().any(|&byte| byte != 0) {
        decoder(&mut packed).take(limit + 1 - unpacked.len() as u64).read_to_end(&mut unpacked).map_err(damaged)?;
        if unpacked.len() as u64 > limit {
            return Err(unpacks_past(limit));
        }
    }
    Ok(unpacked)
}

/// Old tars have no signature, but every header has a checksum.
fn is_tar(start: &[u8]) -> bool {
    start.get(..BLOCK_BYTES).map(tar::Header::from_byte_slice).is_some_and(|header| {
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().is_ok_and(|stated| summed.cksum().is_ok_and(|sum| sum == stated))
    })
}

fn tar_entries(bytes: &[u8], limit: u64) -> Result<Vec<Entry>, Finding> {
    let (mut entries, mut room) = (Vec::new(), limit);
    for listed in tar::Archive::new(bytes).entries().map_err(damaged)? {
        let mut listed = listed.map_err(damaged)?;
        let name = String::from_utf8_lossy(&listed.path_bytes()).into_owned();
        let sort = listed.header().entry_type();
        if sort.is_pax_global_extensions() {
            continue;
        }
        let entry = if sort.is_dir() || name.ends_with('/') {
            Entry::new(&name, 0, Origin::Folder)
        } else if sort.is_file() || sort.is_contiguous() || sort.is_gnu_sparse() {
            // A sparse file is larger than the room that it takes in the tar.
            let size = listed.size();
            room = room.checked_sub(size).ok_or_else(|| unpacks_past(limit))?;
            file(&name, read_whole(&mut listed, size).map_err(damaged)?)
        } else {
            Entry::new(&name, 0, Origin::link())
        };
        entries.push(entry);
        if entries.len() > MAX_ENTRIES {
            return Err(too_many());
        }
    }
    Ok(entries)
}

fn seven_zip_entries(bytes: &[u8], limit: u64) -> Result<Vec<Entry>, Finding> {
    let mut reader =
        ArchiveReader::new_with_memory_limit(Cursor::new(bytes), Password::empty(), MAX_DECODER_KIB as usize)
            .map_err(seven_zip_fault)?;
    // Each thread would take a dictionary of its own.
    reader.set_thread_count(1);
    let listing = &reader.archive().files;
    if listing.len() > MAX_ENTRIES {
        return Err(too_many());
    }
    if listing.iter().fold(0, |total: u64, listed| total.saturating_add(listed.size)) > limit {
        return Err(unpacks_past(limit));
    }
    let mut entries = Vec::new();
    let unpacking = reader.for_each_entries(|listed, content| {
        entries.push(match listed {
            _ if listed.is_directory => Entry::new(&listed.name, 0, Origin::Folder),
            _ if is_link(listed) => Entry::new(&listed.name, 0, Origin::link()),
            _ => file(&listed.name, read_whole(content, listed.size)?),
        });
        Ok(true)
    });
    unpacking.map_err(seven_zip_fault)?;
    Ok(entries)
}

/// On Unix, 7-Zip keeps a file's mode in the upper half of its attributes.
fn is_link(listed: &ArchiveEntry) -> bool {
    const TYPE_BITS: u32 = 0o170_000;
    const LINK: u32 = 0o120_000;
    (listed.windows_attributes >> 16) & TYPE_BITS == LINK
}

fn read_whole(reader: &mut dyn Read, size: u64) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    reader.take(size).read_to_end(&mut content)?;
    if content.len() as u64 == size { Ok(content) } else { Err(ErrorKind::UnexpectedEof.into()) }
}

fn file(name: &str, content: Vec<u8>) -> Entry {
    Entry::new(name, content.len() as u64, Origin::Memory(content.into()))
}

fn damaged(error: io::Error) -> Finding {
    match error.kind() {
        ErrorKind::OutOfMemory => decoder_too_large(),
        ErrorKind::UnexpectedEof => broken("it is cut short"),
        _ => broken(format!("it is damaged ({error})")),
    }
}

fn seven_zip_fault(error: sevenz_rust2::Error) -> Finding {
    use sevenz_rust2::Error;
    match error {
        Error::Io(error, _) => damaged(error),
        Error::MaxMemLimited { .. } => decoder_too_large(),
        Error::PasswordRequired | Error::MaybeBadPassword(_) => broken("it has a password"),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => broken("it has a password"),
        Error::UnsupportedCompressionMethod(method) => broken(format!("its method, {method}, is not supported")),
        _ => broken("it is damaged"),
    }
}
