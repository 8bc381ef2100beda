//! A problem package as the zip that DOMjudge imports.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::Package;

const BINARY: &str = "output_validators/puzzledrop/puzzledrop";
/// DOMjudge keeps a validator as one value in a database that may take no more than 16 MB.
const MOST_VALIDATOR_BYTES: usize = 15_000_000;

pub fn packed(binary: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(binary)?;
    encoder.finish()
}

pub fn size_warning(packed: &[u8]) -> Option<String> {
    let why = "this puzzledrop may be too large for DOMjudge's database; name a release build with --binary";
    (packed.len() > MOST_VALIDATOR_BYTES).then(|| why.to_owned())
}

/// DOMjudge wants the package at the root of the zip, reads no LaTeX, and runs no input validator.
pub fn zip(kattis: &Package, statement: &str, packed_binary: &[u8]) -> io::Result<Vec<u8>> {
    let mut package = Package::default();
    let is_unused = |path: &str| {
        path == BINARY || ["input_validators/", "problem_statement/"].iter().any(|folder| path.starts_with(folder))
    };
    package.files.extend(kattis.files.iter().filter(|file| !is_unused(&file.path)).cloned());
    package.add("problem.txt", statement);
    package.add(format!("{BINARY}.gz"), packed_binary);
    package.zipped()
}
