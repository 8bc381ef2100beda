//! The inbox, which is only ever read: scanning it, bounded reads, archives as folders, and the text in documents.

mod archive;
mod extract;
mod item;
mod path;

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::GlobSet;
pub use item::{Item, ReadError, cannot_open, read_bounded};
pub use path::{RelPath, archive_stem, escaped};
use walkdir::WalkDir;

use crate::config::Settings;
use crate::platform;

/// What a scan compares. Times are in nanoseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub modified: i64,
    pub status_changed: i64,
    pub inode: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let (modified, status_changed) = (platform::modified(metadata), platform::status_changed(metadata));
        Self { size: metadata.len(), modified, status_changed, inode: platform::inode(metadata) }
    }

    pub fn last_change(&self) -> i64 {
        self.modified.max(self.status_changed)
    }

    /// How long the file has been quiet; nothing if its times lie in the future.
    pub fn quiet_for(&self, now: i64) -> Duration {
        Duration::from_nanos(now.saturating_sub(self.last_change()).max(0) as u64)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Node {
    File(Stamp),
    Folder,
    /// A link, a pipe or a device, which is neither followed nor opened.
    Special,
    /// Something that we may not look into.
    Closed(ErrorKind),
}

/// Sorted by path.
pub type Listing = Vec<(RelPath, Node)>;

pub struct Inbox {
    root: PathBuf,
    ignored: GlobSet,
    file_bytes: u64,
}

impl Inbox {
    pub fn new(root: PathBuf, settings: &Settings) -> Result<Self, globset::Error> {
        let ignored = GlobSet::new(settings.watch.ignore.iter().map(|glob| &glob.0))?;
        Ok(Self { root, ignored, file_bytes: settings.file_bytes() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether the path, or a folder above it, is passed over.
    pub fn ignores(&self, path: &RelPath) -> bool {
        self.ignores_last_name(path) || path.folders().any(|folder| self.ignores_last_name(&folder))
    }

    fn ignores_last_name(&self, path: &RelPath) -> bool {
        const ENDINGS: [&str; 5] = ["~", ".tmp", ".part", ".crdownload", ".swp"];
        let name = path.name();
        let ends_with = |ending: &&str| {
            name.len() >= ending.len() && name[name.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
        };
        let matches = |bytes| self.ignored.is_match(&*platform::names::from_bytes(bytes));
        name.starts_with(b".")
            || name.starts_with(b"~$")
            || ENDINGS.iter().any(ends_with)
            || ["Thumbs.db", "desktop.ini", "__MACOSX", "@eaDir"]
                .iter()
                .any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
            || (!self.ignored.is_empty() && (matches(name) || matches(path.as_bytes())))
    }

    /// What is at `start` and below it now. The root itself is not listed.
    pub fn scan(&self, start: &RelPath) -> Listing {
        self.walk(start, usize::MAX)
    }

    /// What is directly in the root.
    pub fn scan_top(&self) -> Listing {
        self.walk(&RelPath::root(), 1)
    }

    /// A folder that stays unreadable is listed as closed.
    fn walk(&self, start: &RelPath, depth: usize) -> Listing {
        let mut listing = Listing::new();
        _ = platform::retrying(|| {
            let mut passing_error = None;
            listing = self.walk_once(start, depth, &mut passing_error);
            passing_error.map_or(Ok(()), Err)
        });
        listing
    }

    fn walk_once(&self, start: &RelPath, depth: usize, passing_error: &mut Option<io::Error>) -> Listing {
        let is_real_folder =
            |folder: RelPath| fs::symlink_metadata(folder.on_disk(&self.root)).is_ok_and(|found| found.is_dir());
        if !start.folders().all(is_real_folder) {
            return Listing::new();
        }
        let mut listing = Listing::new();
        let mut walk =
            WalkDir::new(start.on_disk(&self.root)).follow_root_links(start.is_root()).max_depth(depth).into_iter();
        while let Some(entry) = walk.next() {
            let found = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()));
            let Some(path) = found.and_then(|found| RelPath::below(&self.root, found)) else { continue };
            if path != *start && self.ignores_last_name(&path) {
                if entry.is_ok_and(|entry| entry.file_type().is_dir()) {
                    walk.skip_current_dir();
                }
                continue;
            }
            let node = entry.map_err(|error| error.into_io_error().unwrap_or_else(|| ErrorKind::Other.into()));
            let node = node.and_then(|entry| match entry.file_type() {
                sort if sort.is_dir() || path.is_root() => Ok(Node::Folder),
                sort if sort.is_file() => fs::symlink_metadata(entry.path()).map(|found| Node::File(Stamp::of(&found))),
                _ => Ok(Node::Special),
            });
            let node = node.map_err(|error| {
                let kind = error.kind();
                *passing_error = passing_error.take().or(platform::may_pass(&error).then_some(error));
                kind
            });
            match node {
                Ok(_) if path.is_root() => {}
                Ok(node) => listing.push((path, node)),
                Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(why) => {
                    // A folder is listed first, and only then fails to open.
                    listing.pop_if(|(last, _)| *last == path);
                    listing.push((path, Node::Closed(why)));
                }
            }
        }
        listing.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        listing
    }

    pub fn item(&self, path: RelPath, node: Node) -> Item {
        Item::on_disk(path.on_disk(&self.root), path, node, self.file_bytes)
    }

    pub fn items(&self, listing: &[(RelPath, Node)]) -> Vec<Item> {
        listing.iter().map(|(path, node)| self.item(path.clone(), *node)).collect()
    }
}
