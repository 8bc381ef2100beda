//! What lies in an assignment's folder beside the files that the grading reads: handouts, and mistakes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use puzzledrop_core::job::pairing::stem;
use puzzledrop_files::sheet::Sheet;
use puzzledrop_files::{Folder, Item, RelPath};
use puzzledrop_grading::{Handout, Part, Warning};

use super::layout::{
    EXTENSIONS, MENDED, MODEL, OVERRIDES, PROBLEMS, ROSTER, SETTINGS_FILE, SUBMISSIONS, SUBMISSIONS_ZIP,
};

const FOLDERS: [&str; 5] = [PROBLEMS, SUBMISSIONS, MENDED, OVERRIDES, MODEL];
const SHEETS: [&str; 3] = [ROSTER, OVERRIDES, EXTENSIONS];
const SHEET_ENDINGS: [&str; 6] = [".csv", ".tsv", ".xls", ".xlsx", ".ods", ".numbers"];
/// The most letters by which a word may differ from one of ours and still be taken for it.
const MOST_TYPOS: usize = 1;

/// Why something that is not read was probably meant to be.
enum Mistake {
    SecondDownload,
    /// Its name is close to this one, and nothing has that name.
    Misnamed(&'static str),
    /// Its name is close to this one, which another file has.
    Copy(&'static str),
    UnknownSheet,
}

/// Every file that is neither a student's nor one of the grader's sheets and settings.
pub fn handouts(folder: &Folder, parts: &[Part]) -> Vec<Handout> {
    let is_private = |top: &&Item| {
        let is_read = is_read(top) && top.path.name() != PROBLEMS.as_bytes();
        is_read || matches!(mistake(folder, top), Some(Mistake::SecondDownload))
    };
    let private: Vec<&RelPath> = folder.top().filter(is_private).map(|top| &top.path).collect();
    let is_handout = |item: &&Item| !item.is_folder() && private.iter().all(|top| item.path.strip(top).is_none());
    let handout = |item: &Item| Handout {
        name: item.path.strip(folder.path).unwrap_or_default().to_string(),
        item: item.clone(),
    };
    // A second download, and a key under the very name that students give their answers, were not handed out.
    let is_graders_own = |Handout { name, .. }: &Handout| {
        let is_key = name.starts_with(&format!("{PROBLEMS}/")) && parts.iter().any(|part| part.name == stem(name));
        is_key || name.to_lowercase().starts_with(SUBMISSIONS)
    };
    folder.items.iter().filter(is_handout).map(handout).filter(|handout| !is_graders_own(handout)).collect()
}

pub fn warnings(folder: &Folder) -> Vec<Warning> {
    let warning = |item: &Item| {
        let (advice, needs_a_person) = match mistake(folder, item)? {
            Mistake::SecondDownload => {
                (format!("It looks like a second download: put it in place of {SUBMISSIONS_ZIP}, or remove it."), true)
            }
            Mistake::Misnamed(name) => (format!("Did you mean to name it `{name}`?"), true),
            Mistake::Copy(OVERRIDES) => (format!("To have its decisions count, move it into {OVERRIDES}/."), true),
            Mistake::Copy(name) => (format!("It looks like another version of `{name}`."), false),
            Mistake::UnknownSheet => ("A sheet must be named `roster`, `overrides` or `extensions`.".to_owned(), false),
        };
        Some(Warning { message: format!("{} is not used. {advice}", name_of(item)), needs_a_person })
    };
    folder.top().filter_map(warning).collect()
}

fn name_of(item: &Item) -> String {
    String::from_utf8_lossy(item.path.name()).into_owned()
}

fn is_read(item: &Item) -> bool {
    FOLDERS.iter().chain(&SHEETS).chain(&[SETTINGS_FILE, SUBMISSIONS_ZIP]).any(|name| serves_as(item, name))
}

fn serves_as(item: &Item, name: &str) -> bool {
    if FOLDERS.contains(&name) && (item.is_folder() || !SHEETS.contains(&name)) {
        item.path.name() == name.as_bytes()
    } else if SHEETS.contains(&name) {
        !item.is_folder() && Sheet::is_named(item.path.name(), name)
    } else {
        !item.is_folder() && item.path.name().eq_ignore_ascii_case(name.as_bytes())
    }
}

fn mistake(folder: &Folder, item: &Item) -> Option<Mistake> {
    if is_read(item) {
        return None;
    }
    let name = name_of(item).to_lowercase();
    let words = || name.split(|c: char| !c.is_alphabetic());
    let resembles = |ours: &str| words().any(|word| strsim::osa_distance(word, ours) <= MOST_TYPOS);
    let in_place_of = |ours: &'static str| {
        if folder.top().any(|other| serves_as(other, ours)) { Mistake::Copy(ours) } else { Mistake::Misnamed(ours) }
    };
    if item.is_folder() || item.is_archive() {
        // The singular is left out, since a handout may well be named "sample submission".
        if words().any(|word| word == SUBMISSIONS) || holds_a_sites_names(folder, item) {
            return Some(Mistake::SecondDownload);
        }
        let meant = words().any(|word| word == MENDED).then_some(MENDED).or(resembles(OVERRIDES).then_some(OVERRIDES));
        return meant.map(in_place_of);
    }
    if words().any(|word| word == "toml") && resembles("assignment") {
        return Some(in_place_of(SETTINGS_FILE));
    }
    if !SHEET_ENDINGS.iter().any(|ending| name.contains(ending)) {
        return None;
    }
    // A filled-in review.csv does nothing until it is saved as the overrides.
    let meant = SHEETS.into_iter().find(|sheet| resembles(sheet)).or(resembles("review").then_some(OVERRIDES));
    Some(meant.map_or(Mistake::UnknownSheet, in_place_of))
}

/// Whether most names at the top of a folder or archive are those of a course site's download.
fn holds_a_sites_names(folder: &Folder, item: &Item) -> bool {
    let opened = if item.is_archive() { item.open_archive().unwrap_or_default() } else { Vec::new() };
    let below: Vec<RelPath> =
        folder.items.iter().chain(&opened).filter_map(|entry| entry.path.strip(&item.path)).collect();
    let names: BTreeSet<Cow<str>> =
        below.iter().filter_map(|path| path.names().next()).map(String::from_utf8_lossy).collect();
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    puzzledrop_sites::are_of_a_download(&name_of(item), &names)
}
