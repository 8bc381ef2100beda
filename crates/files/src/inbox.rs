//! Scanning a folder that is only ever read.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::item::Item;
use crate::node::{Node, Stamp};
use crate::path::RelPath;
use crate::platform;
use crate::rules::ReadRules;

/// Sorted by path.
pub type Listing = Vec<(RelPath, Node)>;

pub struct Inbox {
    root: PathBuf,
    rules: Arc<ReadRules>,
}

impl Inbox {
    pub fn new(root: PathBuf, rules: ReadRules) -> Self {
        Self { root, rules: Arc::new(rules) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn ignores(&self, path: &RelPath) -> bool {
        self.rules.ignores(path, &RelPath::root())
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
            if path != *start && self.rules.ignores_last_name(&path) {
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
        Item::on_disk(path.on_disk(&self.root), path, node, self.rules.clone())
    }

    pub fn items(&self, listing: &[(RelPath, Node)]) -> Vec<Item> {
        listing.iter().map(|(path, node)| self.item(path.clone(), *node)).collect()
    }
}
