//! What the inbox held when it was last seen, and how that divides into units of work.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use puzzledrop_files::{Listing, Node, RelPath};

use super::{Hint, Now};
use crate::course::layout::{MARKERS, SETTINGS_FILE, is_assignment};
use crate::outbox::clashing_input;
use crate::results::OutputFile;

#[derive(Debug, Clone, Copy)]
struct Seen {
    node: Node,
    /// When it will have been quiet for long enough.
    quiet_at: Duration,
    /// Written to, and not closed since.
    is_open: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnitKind {
    File,
    Archive,
    Assignment,
}

/// A file, a zip or an assignment, which is dealt with as a whole.
#[derive(Debug, Clone, Copy)]
pub struct UnitInfo {
    pub kind: UnitKind,
    pub size: u64,
    pub quiet_at: Duration,
}

/// What one scan of the inbox changed.
#[derive(Default)]
pub struct Changes {
    /// The units that must be done again, and the paths that have stopped being units.
    pub touched: BTreeSet<RelPath>,
    /// Links, pipes, devices and closed folders that were not there before.
    pub skipped: Listing,
}

#[derive(Default)]
pub struct Snapshot {
    settle: Duration,
    nodes: BTreeMap<RelPath, Seen>,
    /// Assignments do not nest. An inner folder is graded only once the outer one stops being an assignment.
    assignments: BTreeSet<RelPath>,
    /// The folders whose settings name a course site.
    pub connected: BTreeSet<RelPath>,
}

impl Snapshot {
    pub fn new(settle: Duration) -> Self {
        Self { settle, ..Self::default() }
    }

    fn at_and_below(&self, path: &RelPath) -> impl Iterator<Item = (&RelPath, &Seen)> {
        self.nodes.get_key_value(path).into_iter().chain(self.nodes.range(path.inside()))
    }

    /// `listing` is all that is at `start` and below it now, and `hint` is about `start` itself.
    pub fn update(&mut self, start: &RelPath, listing: Listing, hint: Hint, now: Now) -> Changes {
        let mut listed = listing.iter().map(|(path, _)| path).peekable();
        let is_gone = |path: &&RelPath| {
            while listed.next_if(|listed| listed < path).is_some() {}
            listed.peek() != Some(path)
        };
        let gone: Vec<RelPath> = self.at_and_below(start).map(|(path, _)| path).filter(is_gone).cloned().collect();
        let (mut changed, mut changes) = (Vec::new(), Changes::default());
        for path in gone {
            self.nodes.remove(&path);
            // Whoever is removing files from an assignment may not have finished.
            for folder in path.folders() {
                self.nodes.entry(folder).and_modify(|seen| seen.quiet_at = now.running + self.settle);
            }
            changed.push(path);
        }
        // The event for a folder may have been lost, while one for a file in it came.
        let above =
            start.folders().filter(|_| !listing.is_empty()).map(|folder| (folder, Node::Folder)).collect::<Vec<_>>();
        for (path, node) in above.into_iter().chain(listing) {
            let hint = if path == *start && matches!(node, Node::File(_)) { hint } else { Hint::None };
            let known = self.nodes.get(&path).copied();
            let is_same = known.is_some_and(|known| known.node == node);
            // A write within one tick of the file system's clock leaves the stamp as it was.
            if is_same && hint == Hint::None {
                continue;
            }
            let quiet_at = match node {
                Node::File(stamp) => now.running + self.settle.saturating_sub(stamp.quiet_for(now.wall)),
                _ => Duration::ZERO,
            };
            if matches!(node, Node::Special | Node::Closed(_)) {
                changes.skipped.push((path.clone(), node));
            }
            let is_open = hint == Hint::Written || (hint == Hint::None && known.is_some_and(|known| known.is_open));
            self.nodes.insert(path.clone(), Seen { node, quiet_at, is_open });
            changed.push(path);
        }
        for path in &changed {
            self.reconsider_folder_of(path, &mut changes.touched);
        }
        for path in changed {
            changes.touched.extend(clashing_input(&path).filter(|input| self.nodes.contains_key(input)));
            // The path itself is included, because this change may have ended its being a unit.
            changes.touched.extend(self.assignment_of(&path).into_iter().chain([path]));
        }
        changes
    }

    fn reconsider_folder_of(&mut self, path: &RelPath, touched: &mut BTreeSet<RelPath>) {
        let is_marker = MARKERS.as_flattened().iter().any(|(name, _)| path.name() == name.as_bytes());
        let Some(folder) = is_marker.then(|| path.parent()).filter(|folder| !folder.is_root()) else { return };
        let holds = |name: &str, is_folder| {
            self.node(&folder.join(name)).is_some_and(|node| matches!(node, Node::File(_)) != is_folder)
        };
        let has_flipped = if is_assignment(holds) || (self.connected.contains(&folder) && holds(SETTINGS_FILE, false)) {
            self.assignments.insert(folder.clone())
        } else {
            self.assignments.remove(&folder)
        };
        if has_flipped {
            touched.extend(self.nodes.range(folder.inside()).map(|(path, _)| path.clone()));
            touched.extend([folder, path.clone()]);
        }
    }

    /// The outermost one, since assignments do not nest.
    fn assignment_of(&self, path: &RelPath) -> Option<RelPath> {
        let candidates = (!self.assignments.is_empty()).then(|| path.steps());
        candidates?.find(|folder| self.assignments.contains(folder))
    }

    pub fn node(&self, path: &RelPath) -> Option<Node> {
        self.nodes.get(path).map(|seen| seen.node)
    }

    /// `None` if the path is no unit: a plain folder, a part of an assignment, or nothing at all.
    pub fn info(&self, path: &RelPath) -> Option<UnitInfo> {
        let kind = match (self.assignment_of(path), self.node(path)?) {
            (Some(assignment), _) => (assignment == *path).then_some(UnitKind::Assignment)?,
            (None, Node::File(_)) if path.is_archive() => UnitKind::Archive,
            (None, Node::File(_)) => UnitKind::File,
            (None, _) => return None,
        };
        let add = |info: UnitInfo, (_, seen): (_, &Seen)| {
            let size = if let Node::File(stamp) = seen.node { stamp.size } else { 0 };
            UnitInfo { size: info.size.saturating_add(size), quiet_at: info.quiet_at.max(seen.quiet_at), kind }
        };
        Some(self.at_and_below(path).fold(UnitInfo { kind, size: 0, quiet_at: Duration::ZERO }, add))
    }

    /// The file of a unit that will be quiet last, if it is not quiet yet.
    pub fn last_changed(&self, path: &RelPath, now: Now) -> Option<RelPath> {
        let (file, seen) = self.at_and_below(path).max_by_key(|(_, seen)| seen.quiet_at)?;
        (seen.quiet_at > now.running).then(|| file.clone())
    }

    pub fn listing(&self, path: &RelPath) -> Listing {
        self.at_and_below(path).map(|(path, seen)| (path.clone(), seen.node)).collect()
    }

    /// The files of a unit that were written to after `since`, and not closed.
    pub fn left_open(&self, path: &RelPath, since: Option<Duration>) -> Listing {
        let is_recent = |seen: &Seen| since.is_none_or(|since| seen.quiet_at > since + self.settle);
        self.at_and_below(path)
            .filter(|(_, seen)| seen.is_open && is_recent(seen))
            .map(|(path, seen)| (path.clone(), seen.node))
            .collect()
    }

    pub fn has_name_clash(&self, input: &RelPath) -> bool {
        // This quick test nearly always settles it: no other name begins with the input's.
        let has_namesake = self.nodes.range(input.with_ending(".")..input.with_ending("/")).next().is_some();
        has_namesake
            && OutputFile::ALL.iter().any(|(_, ending)| self.node(&input.with_ending(ending)) == Some(Node::Folder))
    }

    pub fn closed_folders(&self) -> usize {
        self.nodes.values().filter(|seen| matches!(seen.node, Node::Closed(_))).count()
    }
}
