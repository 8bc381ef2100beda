use std::io::Write;

use proptest::prelude::*;
use puzzledrop_testing::{damaged, damages, seeded};

use super::*;
use crate::{Inbox, ReadRules, RelPath};

const LIMIT: u64 = 1 << 20;
const FILES: [(&str, &[u8]); 4] = [("./hw/zoë.txt", b"1 2"), ("../up.txt", b"3"), ("hw/._junk", b"4"), ("empty", b"")];

fn tar_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, *content).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn seven_zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    writer.set_content_methods(vec![sevenz_rust2::encoder_options::Lzma2Options::from_level(0).into()]);
    for (name, content) in files {
        writer.push_archive_entry(sevenz_rust2::ArchiveEntry::new_file(name), Some(*content)).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn zip_of(files: &[(&str, &[u8])], method: ::zip::CompressionMethod) -> Vec<u8> {
    let mut zip = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, ::zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each file in the archive with its content, or with the code under which it is refused.
fn unfolded(name: &str, bytes: &[u8]) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::write(scratch.path().join(name), bytes).unwrap();
    let inbox = Inbox::new(scratch.path().to_owned(), ReadRules::new(LIMIT, &[]));
    let archive = inbox.items(&inbox.scan(&RelPath::root())).remove(0);
    let shown = |item: &Item| match item.read() {
        Ok(content) => format!("{}={}", item.path, String::from_utf8_lossy(&content)),
        Err(ReadError::Refused(why)) => format!("{}: {}", item.path, why.code),
        Err(other) => panic!("{other:?}"),
    };
    archive.unfold(&crate::clock::budget()).unwrap().iter().map(shown).collect()
}

#[test]
fn every_format_gives_the_same_files_whatever_its_name() {
    let tar = tar_of(&FILES);
    let (first, second) = tar.split_at(700);
    for (name, bytes) in [
        ("a.tar", tar.clone()),
        ("a.TGZ", gzip(&tar)),
        ("a.tar-1.gz", [gzip(first), gzip(second), vec![0; 99]].concat()),
        ("a.tar.bz2", [bzip(first), bzip(second)].concat()),
        ("a.tar.xz", xz(&tar)),
        ("a.7z", seven_zip(&FILES)),
        ("renamed.zip", gzip(&tar)),
        ("renamed.7z", zip_of(&FILES, ::zip::CompressionMethod::Bzip2)),
        ("a.zip", zip_of(&FILES, ::zip::CompressionMethod::Xz)),
    ] {
        assert_eq!(
            unfolded(name, &bytes),
            ["empty=", "hw/zoë.txt=1 2", "up.txt=3"].map(|file| format!("{name}/{file}"))
        );
    }
}

#[test]
fn a_compressed_file_is_a_folder_of_one() {
    assert_eq!(unfolded("maze.txt.gz", &gzip(b"+-+")), ["maze.txt.gz/maze.txt=+-+"]);
}

#[test]
fn what_is_really_unpacked_counts_against_the_limit() {
    let half = vec![b'0'; LIMIT as usize / 2 + 1];
    let both: [(&str, &[u8]); 2] = [("a", &half), ("b", &half)];
    let inner = gzip(&tar_of(&both[..1]));
    let nested = tar_of(&[("a.tgz", &inner), ("b.tgz", &inner)]);
    for (name, bytes) in [("a.tgz", gzip(&tar_of(&both))), ("a.7z", seven_zip(&both)), ("a.tar", nested)] {
        assert_eq!(unfolded(name, &bytes), [format!("{name}: too-large")]);
    }
}

#[test]
fn formats_share_one_limit_on_depth() {
    let third = gzip(&tar_of(&[("c.txt", b"1"), ("d.gz", &gzip(b"2"))]));
    let bytes = tar_of(&[("b.7z", &seven_zip(&[("c.tgz", &third)]))]);
    assert_eq!(unfolded("a.tar", &bytes), ["a.tar/b.7z/c.tgz/c.txt=1", "a.tar/b.7z/c.tgz/d.gz: too-large"]);
}

#[test]
fn a_zip_entry_cannot_ask_for_a_huge_dictionary() {
    const LZMA: u8 = 14;
    let mut zip = zip_of(&[("a", b"\x09\x04\x05\x00\x5d\xff\xff\xff\xff\0\0\0\0\0")], ::zip::CompressionMethod::Stored);
    let listing = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap();
    (zip[8], zip[listing + 10]) = (LZMA, LZMA);
    assert_eq!(unfolded("a.zip", &zip), ["a.zip/a: too-large"]);
}

#[test]
fn a_bad_entry_is_refused_alone_unless_all_are_bad() {
    let long = "n".repeat(MAX_NAME_BYTES + 1);
    let zip_with_first_encrypted = |files: &[(&str, &[u8])]| {
        let mut zip = zip_of(files, ::zip::CompressionMethod::Stored);
        let flags = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap() + 8;
        zip[flags] |= 1;
        zip
    };
    assert_eq!(
        unfolded("a.zip", &zip_with_first_encrypted(&[("a", b"1"), ("b", b"2"), (&long, b"3")])),
        ["a.zip/a: bad-archive", "a.zip/b=2", &format!("a.zip/{}: too-large", &long[1..])]
    );
    assert_eq!(unfolded("a.zip", &zip_with_first_encrypted(&[("a", b"1")])), ["a.zip: bad-archive"]);
}

#[test]
fn an_archive_that_is_cut_short_is_refused_whole() {
    let tar = tar_of(&FILES);
    for whole in [gzip(&tar), bzip(&tar), xz(&tar), seven_zip(&FILES), tar[..517].to_vec()] {
        assert_eq!(unfolded("a.tar", &whole[..whole.len() - 3]), ["a.tar: bad-archive"]);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_damaged_archive_keeps_its_entries_in_its_folder(damage in damages()) {
        let tar = tar_of(&FILES);
        for bytes in [gzip(&damaged(&tar, &damage)), damaged(&xz(&tar), &damage), damaged(&seven_zip(&FILES), &damage)] {
            for file in unfolded("a.tgz", &bytes) {
                prop_assert!(file.starts_with("a.tgz/") || file.starts_with("a.tgz: "), "{file}");
            }
        }
    }
}
