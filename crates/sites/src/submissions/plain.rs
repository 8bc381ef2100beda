//! The student's id in a name that no course site gave, such as `ana.zip` or `ana_maze1.txt`.

use std::collections::HashSet;

use puzzledrop_core::job::pairing::stem;
use puzzledrop_core::text::is_number;
use puzzledrop_files::archive_stem;
use puzzledrop_grading::{Assignment, Id};

/// The name itself and each beginning of it that `_` or `.` follows, the longest first.
pub fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(name.rmatch_indices(['_', '.']).map(|(at, _)| &name[..at]))
}

pub fn known_prefix<'n>(name: &'n str, known: &HashSet<Id>) -> Option<&'n str> {
    prefixes(name).find(|id| known.contains(&Id::new(id)))
}

pub fn names_a_problem(name: &str, assignment: &Assignment) -> bool {
    !assignment.parts.problems_named(stem(name)).is_empty()
}

/// What stands before a problem's name, if anything does.
pub fn before_problem<'n>(name: &'n str, assignment: &Assignment) -> Option<&'n str> {
    let problems = assignment.parts.problems_named(stem(name));
    if problems.is_empty() {
        return None;
    }
    let mut cuts = name.rmatch_indices(['_', '-', ' ', '.']).map(|(at, _)| at);
    let last_cut = cuts.find(|at| assignment.parts.problems_named(stem(&name[at + 1..])) == problems)?;
    Some(name[..last_cut].trim_end_matches(['_', '-', ' '])).filter(|id| !id.is_empty())
}

/// The name without its extension, and without the number that a browser gives to a second copy.
pub fn bare_name(name: &str) -> &str {
    let unpacked = archive_stem(name);
    // In `ana.txt.gz` one more extension is left, while the dot in `ana.lee.zip` is part of the id.
    let is_one_file = [".gz", ".bz2", ".xz"].iter().any(|ending| name[unpacked.len()..].eq_ignore_ascii_case(ending));
    let bare = if unpacked == name || is_one_file { stem(unpacked) } else { unpacked };
    match bare.strip_suffix(')').and_then(|open| open.rsplit_once('(')) {
        Some((id, copy)) if is_number(copy) && !id.trim().is_empty() => id.trim_end(),
        _ => bare,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extensions_and_copy_numbers_are_no_part_of_an_id() {
        for name in ["ana", "ana.txt", "ana.TAR.GZ", "ana.7z", "ana.txt.gz", "ana (1).zip", "ana(2).tgz"] {
            assert_eq!(bare_name(name), "ana", "{name}");
        }
        assert_eq!(["ana.lee.zip", "ana (late).zip", "(1).zip"].map(bare_name), ["ana.lee", "ana (late)", "(1)"]);
    }

    #[test]
    fn the_longest_known_id_wins() {
        let known = ["b", "b_x"].map(Id::new).into();
        let ids = ["B_x_maze1.txt", "b_y.txt", "bx.txt"].map(|name| known_prefix(name, &known));
        assert_eq!(ids, [Some("B_x"), Some("b"), None]);
    }
}
