//! An assignment as a package for a system that grades on many machines. It returns files, and writes nothing.

mod domjudge;
pub mod gradescope;
pub mod kattis;

use std::borrow::Cow;
use std::io::{self, Cursor, Write};

use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

/// A file of a package.
#[derive(Clone)]
pub struct PackageFile<'p> {
    /// With `/` between its names.
    pub path: String,
    pub content: Cow<'p, [u8]>,
    pub is_executable: bool,
}

#[derive(Default)]
pub struct Package<'p> {
    pub files: Vec<PackageFile<'p>>,
    /// What the assignment asks for that the other system will not do.
    pub warnings: Vec<String>,
}

impl<'p> Package<'p> {
    pub fn zipped(&self) -> io::Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for file in &self.files {
            let mode = if file.is_executable { 0o755 } else { 0o644 };
            let method = if file.path.ends_with(".gz") { Stored } else { Deflated };
            zip.start_file(&file.path, SimpleFileOptions::default().unix_permissions(mode).compression_method(method))?;
            zip.write_all(&file.content)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    fn add(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.files.push(PackageFile { path: path.into(), content: Cow::Owned(content.into()), is_executable: false });
    }

    fn add_executable(&mut self, path: impl Into<String>, content: impl Into<Cow<'p, [u8]>>) {
        self.files.push(PackageFile { path: path.into(), content: content.into(), is_executable: true });
    }
}
