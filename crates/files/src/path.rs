//! A path below the inbox or the outbox.

use std::fmt::{self, Display, Formatter};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::platform::{self, names};

/// Names joined by `/`, none of them empty, `.` or `..`, so it cannot lead out of its folder. It is
/// cheap to clone, and a folder's contents sort together.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RelPath(Arc<[u8]>);

impl RelPath {
    /// The folder itself.
    pub fn root() -> Self {
        Self::default()
    }

    pub fn below(root: &Path, path: &Path) -> Option<Self> {
        let parts = path.strip_prefix(root).ok()?.components().filter_map(|component| match component {
            Component::Normal(name) => Some(names::to_bytes(name)),
            _ => None,
        });
        Some(Self(parts.collect::<Vec<_>>().join(&b'/').into()))
    }

    /// Appends the names in `more`, leaving out empty ones, `.` and `..`.
    #[must_use]
    pub fn join(&self, more: impl AsRef<[u8]>) -> Self {
        let more = more.as_ref().split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b"." | b".."));
        Self(self.names().chain(more).collect::<Vec<_>>().join(&b'/').into())
    }

    /// The same path with more at the end of its last name.
    #[must_use]
    pub fn with_ending(&self, ending: &str) -> Self {
        Self([&self.0, ending.as_bytes()].concat().into())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.0.split(|&byte| byte == b'/').filter(|name| !name.is_empty())
    }

    pub fn name(&self) -> &[u8] {
        self.names().next_back().unwrap_or_default()
    }

    #[must_use]
    pub fn parent(&self) -> Self {
        Self(self.0[..memchr::memrchr(b'/', &self.0).unwrap_or(0)].into())
    }

    pub fn is_directly_in(&self, folder: &Self) -> bool {
        self.0[..memchr::memrchr(b'/', &self.0).unwrap_or(0)] == *folder.0
    }

    /// The folders above it, outermost first, without the root.
    pub fn folders(&self) -> impl Iterator<Item = Self> {
        memchr::memchr_iter(b'/', &self.0).map(|end| Self(self.0[..end].into()))
    }

    /// The folders above it and then itself, without the root.
    pub fn steps(&self) -> impl Iterator<Item = Self> {
        self.folders().chain((!self.is_root()).then(|| self.clone()))
    }

    /// What is left below `folder`, if this is that folder or lies in it.
    pub fn strip(&self, folder: &Self) -> Option<Self> {
        let rest = self.0.strip_prefix(&*folder.0)?;
        let rest = if folder.is_root() || rest.is_empty() { rest } else { rest.strip_prefix(b"/")? };
        Some(Self(rest.into()))
    }

    /// The range of all paths inside this folder, for a sorted map.
    pub fn inside(&self) -> (Bound<Self>, Bound<Self>) {
        if self.is_root() {
            return (Bound::Excluded(Self::root()), Bound::Unbounded);
        }
        // `0` is the byte after `/`.
        (Bound::Excluded(self.with_ending("/")), Bound::Excluded(self.with_ending("0")))
    }

    /// Whether its name is that of an archive that is read as a folder.
    pub fn is_archive(&self) -> bool {
        archive_ending(&self.0).is_some()
    }

    pub fn on_disk(&self, root: &Path) -> PathBuf {
        let mut path = PathBuf::with_capacity(root.as_os_str().len() + 1 + self.0.len());
        path.push(root);
        self.names().for_each(|name| names::push(&mut path, name));
        path
    }

    /// As a relative link.
    pub fn url(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
        percent_encode(&self.0, ESCAPED).to_string()
    }
}

fn archive_ending(name: &[u8]) -> Option<&'static str> {
    const ENDINGS: [&str; 13] = [
        ".zip", ".7z", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tbz", ".tbz2", ".txz", ".gz", ".bz2", ".xz",
    ];
    ENDINGS.into_iter().find(|ending| {
        name.len() >= ending.len() && name[name.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
    })
}

/// An archive's name without its ending: `ana` for `ana.tar.gz`. Any other name comes back whole.
pub fn archive_stem(name: &str) -> &str {
    &name[..name.len() - archive_ending(name.as_bytes()).map_or(0, str::len)]
}

/// Any path, as a record names it.
pub fn escaped(path: &Path) -> String {
    if cfg!(windows) { platform::shown(path) } else { RelPath(names::to_bytes(path.as_os_str()).into()).to_string() }
}

/// Bytes that are not UTF-8 are shown as `\xE9`.
impl Display for RelPath {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.utf8_chunks().try_for_each(|chunk| {
            f.write_str(chunk.valid())?;
            chunk.invalid().iter().try_for_each(|byte| write!(f, "\\x{byte:02X}"))
        })
    }
}

impl From<&str> for RelPath {
    fn from(path: &str) -> Self {
        Self::root().join(path)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_path_leads_out_of_its_folder() {
        assert_eq!(RelPath::from("a.zip").join("/../../b/./c//d"), "a.zip/b/c/d".into());
    }

    #[test]
    fn a_folder_holds_its_own_paths_and_not_its_neighbours() {
        let paths: BTreeSet<RelPath> = ["a", "a.txt", "a/b", "a/b/c", "a0", "ab"].map(RelPath::from).into();
        assert_eq!(
            paths.range(RelPath::from("a").inside()).map(ToString::to_string).collect::<Vec<_>>(),
            ["a/b", "a/b/c"]
        );
        assert_eq!(RelPath::from("ab/c").strip(&"a".into()), None);
    }

    #[test]
    fn odd_bytes_are_escaped() {
        let path = RelPath::root().join(b"caf\xe9 #1:?.txt");
        assert_eq!(
            (path.to_string(), path.url()),
            ("caf\\xE9 #1:?.txt".to_owned(), "caf%E9%20%231%3A%3F.txt".to_owned())
        );
    }
}
