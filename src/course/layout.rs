//! The names in an assignment's folder.

use puzzledrop_core::text::to_string;
use puzzledrop_files::{Item, RelPath};
pub use puzzledrop_sites::layout::*;

pub const SETTINGS_FILE: &str = "assignment.toml";
pub const PROBLEMS: &str = "problems";
pub const CASES: &str = "cases";
pub const MODEL: &str = "model";
pub const HANDOUT: &str = "handout";
pub const OVERRIDES: &str = "overrides";
/// Stands for a student's total wherever a part's name may stand.
pub const TOTAL: &str = "*";

/// The names whose presence makes a folder an assignment, and whether each must be a folder.
pub const MARKERS: [[(&str, bool); 2]; 2] =
    [[(SUBMISSIONS, true), (SUBMISSIONS_ZIP, false)], [(PROBLEMS, true), (SETTINGS_FILE, false)]];

/// `holds` tells whether there is a folder, or a file, of that name in it.
pub fn is_assignment(holds: impl Fn(&str, bool) -> bool) -> bool {
    MARKERS.iter().all(|either| either.iter().any(|&(name, is_folder)| holds(name, is_folder)))
}

/// Whether an assignment.toml names a course site. That makes its folder an assignment, with no submissions in it.
///
/// It goes by the line alone, so that a mistake elsewhere in the file is reported as the assignment's.
pub fn names_a_site(settings: Vec<u8>) -> bool {
    to_string(settings).lines().any(|line| line.split_once('=').is_some_and(|(key, _)| key.trim() == "site"))
}

/// The folders of those of the items that are such a file.
pub fn connected_folders(items: &[Item]) -> impl Iterator<Item = RelPath> {
    let settings =
        items.iter().filter(|item| item.path.name() == SETTINGS_FILE.as_bytes() && !item.path.parent().is_root());
    settings.filter(|item| item.read().is_ok_and(names_a_site)).map(|item| item.path.parent())
}
