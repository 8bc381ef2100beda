//! `review/ID/`: copies of the files that a person must look at, out of whatever archives they came in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;

use puzzledrop_files::platform::names;
use puzzledrop_files::{Item, ReadError, RelPath, sha256};
use puzzledrop_grading::{Class, FileUse, Gradebook, Student, StudentStatus};

use super::REVIEW;
use super::edits::{Replacer, split_extension};
use crate::outbox::{Durability, Outbox, WriteError};
use crate::pages::{self, Copies, FileCopy};

/// A small archive can unpack to a great deal, which must not fill the grader's disk.
const MOST_FILES_OF_A_STUDENT: usize = 100;
const MOST_BYTES_OF_A_STUDENT: u64 = 64 << 20;
const MOST_BYTES_OF_A_CLASS: u64 = 2 << 30;
const MOST_NAME_BYTES: usize = 120;

/// A click on a file of these types would run what a student wrote, so its copy gains `.txt`.
const ACTIVE_EXTENSIONS: [&str; 30] = [
    "bat", "cmd", "com", "command", "desktop", "exe", "hta", "htm", "html", "jar", "js", "jse", "lnk", "mht", "mhtml",
    "msi", "pif", "ps1", "scf", "scr", "shtml", "svg", "svgz", "url", "vbe", "vbs", "wsf", "xht", "xhtml", "xml",
];

/// The hash of each copy, by its path below `review/`.
type Hashes = BTreeMap<String, String>;

/// Copies files for as long as the limits allow.
struct Copier<'c> {
    outbox: &'c Outbox,
    replacer: &'c Replacer<'c>,
    folder: RelPath,
    earlier: &'c Hashes,
    written: Hashes,
    bytes_left: u64,
}

/// Copies the files in question, and removes the `earlier` copies that are no longer needed.
pub(super) fn publish<'b>(
    replacer: &Replacer,
    place: &RelPath,
    class: &Class,
    book: &'b Gradebook,
    earlier: &Hashes,
) -> Result<(Copies<'b>, Hashes), WriteError> {
    let (folder, written, bytes_left) = (place.join(REVIEW), Hashes::new(), MOST_BYTES_OF_A_CLASS);
    let mut copier = Copier { outbox: replacer.outbox, replacer, folder, earlier, written, bytes_left };
    let mut copies = Copies::new();
    for (student, submission) in
        book.students.iter().zip(&class.submissions).filter(|(student, _)| student.status == StudentStatus::Review)
    {
        let budget = puzzledrop_files::clock::budget().within(book.assignment.options.time_limit);
        copies.insert(&student.id, copier.copy_files_of(student, &submission.items(&budget))?);
    }
    copier.remove_stale()?;
    Ok((copies, copier.written))
}

impl Copier<'_> {
    fn copy_files_of<'s>(
        &mut self,
        student: &'s Student,
        items: &HashMap<String, Item>,
    ) -> Result<Vec<FileCopy<'s>>, WriteError> {
        let page = pages::feedback_name(student);
        let (own_folder, _) = split_extension(&page);
        let (mut copies, mut taken, mut bytes_left) = (Vec::new(), HashSet::new(), MOST_BYTES_OF_A_STUDENT);
        for file in files_in_question(student) {
            let content = match items.get(&file.path).map(Item::as_handed_in) {
                _ if taken.len() == MOST_FILES_OF_A_STUDENT => Err("there are too many files".to_owned()),
                Some(item) if item.size > bytes_left.min(self.bytes_left) => Err("it is too large".to_owned()),
                Some(item) => item.read().map_err(why_unread),
                None => Err("its archive could not be opened again".to_owned()),
            };
            let link = match content {
                Ok(content) => {
                    bytes_left = bytes_left.saturating_sub(content.len() as u64);
                    let below = format!("{own_folder}/{}", unused_name(&safe_name(&file.name), &mut taken));
                    self.write(&below, &content)?;
                    Ok(RelPath::from(REVIEW).join(below))
                }
                Err(why) => Err(why),
            };
            copies.push(FileCopy { file, link });
        }
        Ok(copies)
    }

    fn write(&mut self, below: &str, content: &[u8]) -> Result<(), WriteError> {
        let path = self.folder.join(below);
        self.outbox.make_folder(&path.parent())?;
        self.replacer.replace(&path, Some(content), self.earlier.get(below), Durability::Unsynced)?;
        self.written.insert(below.to_owned(), sha256(content));
        self.bytes_left = self.bytes_left.saturating_sub(content.len() as u64);
        Ok(())
    }

    fn remove_stale(&self) -> Result<(), WriteError> {
        let written: HashSet<_> = self.written.keys().map(|below| names::key(below.as_bytes())).collect();
        for (below, hash) in self.earlier.iter().filter(|(below, _)| !written.contains(&names::key(below.as_bytes()))) {
            let path = self.folder.join(below);
            if !self.outbox.has_folder(&path.parent()) {
                continue;
            }
            self.replacer.replace(&path, None, Some(hash), Durability::Unsynced)?;
            for folder in [&path.parent(), &self.folder] {
                // This fails, as it should, while anything is left in the folder.
                let _ = fs::remove_dir(folder.on_disk(&self.outbox.root));
            }
        }
        Ok(())
    }
}

/// The files that the reviews name. A review that names none, such as a part marked by hand, is about them all.
fn files_in_question(student: &Student) -> Vec<&FileUse> {
    let named: HashSet<&str> = student.reviews.iter().flat_map(|review| review.reason.files()).collect();
    let (mut files, others): (Vec<_>, Vec<_>) = student.files.iter().partition(|file| named.contains(&*file.name));
    if files.is_empty() || student.reviews.iter().any(|review| review.reason.files().is_empty()) {
        files.extend(others);
    }
    files
}

fn why_unread(error: ReadError) -> String {
    match error {
        ReadError::Refused(why) => why.message,
        ReadError::Unavailable(why) => why,
        ReadError::Changed | ReadError::BeingWritten(_) | ReadError::Interrupted => "it is being changed".to_owned(),
    }
}

/// The last part of a student's name for a file, in a form that is harmless on any system.
fn safe_name(name: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || " ()+,-.=@_".contains(c);
    let last = name.rsplit('/').next().unwrap_or(name);
    let cleaned: String = last.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    // The end of a long name is kept, since it holds the extension.
    let shortened = &cleaned[cleaned.ceil_char_boundary(cleaned.len().saturating_sub(MOST_NAME_BYTES))..];
    let safe = names::as_stem(shortened.trim_matches(['.', ' ']));
    let extension = split_extension(&safe).1.trim_start_matches('.').to_ascii_lowercase();
    if safe.is_empty() {
        "file.txt".to_owned()
    } else if extension.is_empty() || ACTIVE_EXTENSIONS.contains(&extension.as_str()) {
        format!("{safe}.txt")
    } else {
        safe
    }
}

/// Numbers a name that is taken in any letter case, since the outbox may not tell those apart.
fn unused_name(name: &str, taken: &mut HashSet<String>) -> String {
    let (stem, extension) = split_extension(name);
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while !taken.insert(candidate.to_lowercase()) {
        number += 1;
        candidate = format!("{stem}~{number}{extension}");
    }
    candidate
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copys_name_is_plain_and_runs_nothing() {
        for (name, safe) in [
            ("hw.zip/out/Lösung 1.txt", "Lösung 1.txt"),
            ("..\\..\\a:b\n.pdf", "_.._a_b_.pdf"),
            ("page.HTML. ", "page.HTML.txt"),
            ("output", "output.txt"),
            ("..", "file.txt"),
        ] {
            assert_eq!(safe_name(name), safe);
        }
        assert_eq!(safe_name(&format!("{}.docx", "é".repeat(300))), format!("{}.docx", "é".repeat(57)));
    }

    #[test]
    fn no_copy_hides_another() {
        let mut taken = HashSet::new();
        let names = ["a.txt", "A.txt", "a.txt"].map(|name| unused_name(name, &mut taken));
        assert_eq!(names, ["a.txt", "A~2.txt", "a~3.txt"]);
    }
}
