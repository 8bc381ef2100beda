//! The names in an assignment's folder.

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
