//! An assignment as a package for a system that grades on many machines. It returns files, and writes nothing.

pub mod gradescope;
pub mod kattis;

use std::borrow::Cow;

/// A file of a package.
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
    fn add(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.files.push(PackageFile { path: path.into(), content: Cow::Owned(content.into()), is_executable: false });
    }

    fn add_executable(&mut self, path: impl Into<String>, content: impl Into<Cow<'p, [u8]>>) {
        self.files.push(PackageFile { path: path.into(), content: content.into(), is_executable: true });
    }
}
