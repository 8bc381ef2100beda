//! The folders that this burst of work has made. They hold no old outputs, and looking for those is a good part of a
//! small job.

use std::collections::HashSet;

use puzzledrop_files::RelPath;
use puzzledrop_files::platform::names::folded;

#[derive(Default)]
pub struct NewFolders {
    folders: HashSet<RelPath>,
    /// The places published since the first was made, with their letter case folded as the outbox may fold it.
    published: HashSet<String>,
}

impl NewFolders {
    pub fn add(&mut self, folder: RelPath) {
        self.folders.insert(folder);
    }

    /// Whether there can be no output at `place`.
    pub fn is_vacant(&self, place: &RelPath) -> bool {
        self.folders.contains(&place.parent()) && !self.published.contains(&folded(&place.to_string()))
    }

    /// Returns whether it was vacant.
    pub fn occupy(&mut self, place: &RelPath) -> bool {
        !self.folders.is_empty()
            && self.published.insert(folded(&place.to_string()))
            && self.folders.contains(&place.parent())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_vacant_only_in_a_new_folder_and_until_any_namesake_is_published() {
        let mut new = NewFolders::default();
        new.add("Week".into());
        assert_eq!(["Week/a", "week/a", "a"].map(|place| new.is_vacant(&place.into())), [true, false, false]);
        assert!(!new.occupy(&"week/A".into()) && new.occupy(&"Week/b".into()));
        assert_eq!(["Week/a", "Week/b", "Week/c"].map(|place| new.is_vacant(&place.into())), [false, false, true]);
    }
}
