//! A flat list of paths, seen as what lies side by side in one folder.

use std::collections::BTreeMap;

use puzzledrop_files::{Folder, InputError, Item, RelPath};

/// A file or a folder, with all that is in it.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub path: RelPath,
    /// An archive may list the files of a folder without the folder itself.
    pub items: Vec<Item>,
}

/// What lies directly in `root`, sorted by name.
pub fn entries(root: &RelPath, items: impl IntoIterator<Item = Item>) -> Vec<Entry> {
    let mut by_name: BTreeMap<RelPath, Vec<Item>> = BTreeMap::new();
    for item in items {
        if let Some(name) = item.path.strip(root).and_then(|below| below.steps().next()) {
            by_name.entry(name).or_default().push(item);
        }
    }
    let entry = |(name, items): (RelPath, _)| Entry { name: name.to_string(), path: root.join(name.as_bytes()), items };
    by_name.into_iter().map(entry).collect()
}

/// What lies directly in one of the assignment's own folders. The grading stops if that cannot be listed.
pub fn entries_of_folder(folder: &Folder, name: &str) -> Result<Vec<Entry>, InputError> {
    let root = folder.path.join(name);
    match folder.below(name).filter(|item| item.path == root).find_map(Item::refusal) {
        Some(why) => Err(InputError::invalid(&root, why, None)),
        None => Ok(entries(&root, folder.below(name).cloned())),
    }
}

impl Entry {
    /// The entry itself, unless it is a folder that can be listed.
    pub fn as_file(&self) -> Option<&Item> {
        match &self.items[..] {
            [item] if item.path == self.path && !item.is_folder() => Some(item),
            _ => None,
        }
    }

    pub fn holds_files(&self) -> bool {
        self.as_file().is_none_or(Item::is_archive)
    }

    pub fn children(&self) -> Vec<Entry> {
        entries(&self.path, self.items.iter().cloned())
    }

    /// Each file with its path below the entry, which is empty if the entry is that file.
    pub fn files(&self) -> impl Iterator<Item = (String, &Item)> {
        let files = self.items.iter().filter(|item| !item.is_folder());
        files.map(|item| (item.path.strip(&self.path).unwrap_or_default().to_string(), item))
    }
}
