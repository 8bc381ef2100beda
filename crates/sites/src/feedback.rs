//! `feedback.zip`, which returns each student's feedback through the site that the download came from.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Cursor, Write};

use puzzledrop_core::text::listed;
use puzzledrop_grading::{Gradebook, Student, StudentStatus};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::site::{FeedbackEntry, Label};

/// Who will see some feedback.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Student,
    /// A whole team, so it names no member.
    Team,
}

/// An entry that is in the `earlier` zip already is not compressed again.
pub fn feedback_zip(
    book: &Gradebook,
    labels: &[Vec<Label>],
    html: &dyn Fn(&Student, Reader) -> io::Result<Vec<u8>>,
    text: &dyn Fn(&Student, Reader) -> String,
    earlier: Option<Vec<u8>>,
) -> io::Result<Option<Vec<u8>>> {
    let readers = readers(book, labels);
    if readers.is_empty() {
        return Ok(None);
    }
    let files = readers.iter().map(|(entry, students)| {
        let reader = if students.len() > 1 { Reader::Team } else { Reader::Student };
        match entry {
            FeedbackEntry::Html(name) => (name.as_str(), html(students[0], reader)),
            FeedbackEntry::Text(name) => (name.as_str(), Ok(text(students[0], reader).into())),
        }
    });
    Ok(Some(pack(files, earlier)?))
}

/// `None` if the site takes no feedback back, or all who handed something in get theirs.
pub fn note_on_those_left_out(book: &Gradebook, labels: &[Vec<Label>]) -> Option<String> {
    labels.iter().find_map(|labels| entry_for(labels))?;
    let reached: HashSet<&String> = readers(book, labels).into_values().flatten().map(|student| &student.id).collect();
    let handed_in = book.students.iter().filter(|student| student.status != StudentStatus::Missing);
    let left_out: Vec<&String> = handed_in.map(|student| &student.id).filter(|id| !reached.contains(id)).collect();
    (!left_out.is_empty()).then(|| format!("feedback.zip has nothing for {}.", listed(left_out)))
}

fn readers<'b>(book: &'b Gradebook, labels: &[Vec<Label>]) -> BTreeMap<FeedbackEntry, Vec<&'b Student>> {
    let mut readers: BTreeMap<FeedbackEntry, Vec<&Student>> = BTreeMap::new();
    for (student, labels) in book.students.iter().zip(labels) {
        if let Some(entry) = entry_for(labels) {
            readers.entry(entry).or_default().push(student);
        }
    }
    readers.retain(|_, students| may_share_feedback(students));
    readers
}

/// The entry for the latest of a student's uploads that can take feedback.
fn entry_for(labels: &[Label]) -> Option<FeedbackEntry> {
    let entries = labels.iter().filter_map(|label| Some((&label.time, (label.site.feedback_entry)(label)?)));
    entries.max().map(|(_, entry)| entry)
}

/// A whole group reads the entry for its upload, so that entry must not tell what holds for one member only.
fn may_share_feedback(students: &[&Student]) -> bool {
    let outcome = |student: &Student| {
        let marks: Vec<_> = student.marks.iter().map(|mark| (mark.points, mark.comment.clone())).collect();
        (marks, student.arithmetic.clone(), student.comments.clone())
    };
    students.iter().all(|student| student.status == StudentStatus::Graded && outcome(student) == outcome(students[0]))
}

/// Every entry has the same fixed date, so that the same feedback gives the same bytes.
fn pack<'n>(
    files: impl Iterator<Item = (&'n str, io::Result<Vec<u8>>)>,
    earlier: Option<Vec<u8>>,
) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let mut archive = earlier.as_deref().and_then(|bytes| ZipArchive::new(Cursor::new(bytes)).ok());
    let (mut zip, mut is_unchanged, mut count) = (ZipWriter::new(Cursor::new(Vec::new())), true, 0);
    for (name, content) in files {
        let content = content?;
        let old = archive.as_mut().and_then(|archive| archive.by_index_raw(archive.index_for_name(name)?).ok());
        match old.filter(|old| (old.size(), old.crc32()) == (content.len() as u64, crc32fast::hash(&content))) {
            Some(same) => zip.raw_copy_file(same)?,
            None => {
                is_unchanged = false;
                zip.start_file(name, options)?;
                zip.write_all(&content)?;
            }
        }
        count += 1;
    }
    is_unchanged &= archive.is_some_and(|archive| archive.len() == count);
    earlier.filter(|_| is_unchanged).map_or_else(|| Ok(zip.finish()?.into_inner()), Ok)
}
