//! Where an input's outputs go.

use puzzledrop_files::platform::names::{FOLDS_CASE, as_stem, can_stand};
use puzzledrop_files::{RelPath, sha256};

use crate::results::OutputFile;

pub const INDEX: &str = "index.html";
pub const LOG: &str = "puzzledrop.log";
pub const OLD_LOG: &str = "puzzledrop.log.1";

pub const CROSSCHECKS: [&str; 3] = ["crosscheck.json", "crosscheck.txt", "crosscheck.html"];

/// What most file systems allow.
const LONGEST_NAME: usize = 255;
const KEPT_BYTES: usize = 80;

/// The start of a name, `~`, and a hash of the whole path.
fn alias(path: &RelPath) -> String {
    let name =
        String::from_utf8_lossy(path.name()).replace(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER, "_");
    format!("{}~{}", as_stem(&name[..name.floor_char_boundary(KEPT_BYTES)]), &sha256(path.as_bytes())[..12])
}

/// The outbox's folder for a folder of the inbox: the same, unless a name is ours, or the system would not take it.
pub fn mirror(folder: &RelPath) -> RelPath {
    folder.steps().enumerate().fold(RelPath::root(), |mirrored, (depth, step)| {
        let is_among = |ours: &[&str]| ours.iter().any(|name| step.name().eq_ignore_ascii_case(name.as_bytes()));
        let is_ours = (depth == 0 && is_among(&[INDEX, LOG, OLD_LOG])) || (depth <= 1 && is_among(&CROSSCHECKS));
        if is_ours || step.name().len() > LONGEST_NAME || !can_stand(step.name()) {
            mirrored.join(alias(&step))
        } else {
            mirrored.join(step.name())
        }
    })
}

/// An input's own NAME in the outbox, unless the system would not take it.
pub fn plain_place(input: &RelPath) -> Option<RelPath> {
    let fits = OutputFile::ALL.iter().all(|(_, ending)| input.name().len() + ending.len() <= LONGEST_NAME);
    (fits && can_stand(input.name())).then(|| mirror(&input.parent()).join(input.name()))
}

pub fn aliased_place(input: &RelPath) -> RelPath {
    mirror(&input.parent()).join(alias(input))
}

/// The input with an output that would clash with this folder: `a.txt` for the folder `a.txt.svg`.
pub fn clashing_input(folder: &RelPath) -> Option<RelPath> {
    let name = OutputFile::ALL.iter().find_map(|(_, ending)| {
        let (name, own) = folder.name().split_at(folder.name().len().checked_sub(ending.len())?);
        (own == ending.as_bytes() || (FOLDS_CASE && own.eq_ignore_ascii_case(ending.as_bytes()))).then_some(name)
    })?;
    Some(folder.parent().join(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_cannot_stand_are_changed() {
        assert_eq!(plain_place(&"week 1/index.html/a.txt".into()), Some("week 1/index.html/a.txt".into()));
        assert!(mirror(&"Index.html/a".into()).to_string().starts_with("Index.html~"));
        let [a, b] = ["a", "b"].map(|last| RelPath::from(format!("{}{last}", "é".repeat(125)).as_str()));
        assert_eq!(plain_place(&a), None);
        assert!(aliased_place(&a) != aliased_place(&b) && aliased_place(&a).name().len() < 100);
    }
}
