//! `feedback.zip`, which returns each student's feedback through the site that the download came from.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::grading::{Gradebook, Student, StudentStatus};

/// Where a site looks for one student's feedback in the zip, and in which form it shows it best.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeedbackEntry {
    Html(String),
    Text(String),
}

/// The feedback of the graded students. `None` if the site takes none back.
pub fn feedback_zip(
    book: &Gradebook,
    html: &dyn Fn(&Student) -> String,
    text: &dyn Fn(&Student) -> String,
) -> Option<Vec<u8>> {
    let mut readers: BTreeMap<FeedbackEntry, Vec<&Student>> = BTreeMap::new();
    for student in &book.students {
        if let Some(entry) = entry_for(student) {
            readers.entry(entry).or_default().push(student);
        }
    }
    readers.retain(|_, students| may_share_feedback(students));
    if readers.is_empty() {
        return None;
    }
    let files = readers.iter().map(|(entry, students)| match entry {
        FeedbackEntry::Html(name) => (name.as_str(), html(students[0])),
        FeedbackEntry::Text(name) => (name.as_str(), text(students[0])),
    });
    // The names are distinct and the zip is written to memory, so this cannot fail.
    pack(files).ok()
}

/// The entry for the latest of the student's uploads that can take feedback.
fn entry_for(student: &Student) -> Option<FeedbackEntry> {
    let entries =
        student.labels.iter().filter_map(|label| Some((&label.time, label.site.feedback_entry(student, label)?)));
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
fn pack<'n>(files: impl Iterator<Item = (&'n str, String)>) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, options)?;
        zip.write_all(content.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
