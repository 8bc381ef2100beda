//! What lets a regrade judge only the students whose work has changed, and keeps a class's pictures out of memory.

use puzzledrop_files::{ContentId, Item, Key, ReadError, sha256};
use serde::{Deserialize, Serialize};

use super::policy::Policy;
use super::submissions::Submission;
use super::{Assignment, Folder, InputError, SETTINGS_FILE, Student};

/// A place on disk that lasts from one grading to the next. It only saves time and memory, so it reports no errors.
pub trait Store: Sync {
    /// Whatever a grading does not read is cleared after it.
    fn read(&self, key: &str) -> Vec<u8>;
    fn append(&self, key: &str, bytes: &[u8]);
    fn remove(&self, key: &str);

    /// Makes a student's feedback, to be published with the marks. `None` if that failed.
    fn prepare_feedback(&self, assignment: &Assignment, student: &Student) -> Option<Checksum>;
    /// Whether the student's published feedback has this checksum, and so will be kept.
    fn keep_feedback(&self, student: &Student, checksum: Checksum) -> bool;
}

/// Tells a page from a changed or damaged one, at far less cost than a hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    pub length: u64,
    pub crc32: u32,
}

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        let mut crc = flate2::Crc::new();
        crc.update(bytes);
        Self { length: bytes.len() as u64, crc32: crc.sum() }
    }
}

/// Marks students through a store.
pub struct Memory<'m> {
    store: &'m dyn Store,
    assignment: &'m Assignment,
    /// Stands for all that the marks depend on, apart from each student's own. `None` where nothing is remembered.
    terms: Option<Key>,
}

impl<'m> Memory<'m> {
    /// An assignment with programs is not remembered here, since their journals are finer.
    pub fn new(store: &'m dyn Store, folder: &Folder, assignment: &'m Assignment) -> Self {
        let files: Vec<Item> = folder.file(SETTINGS_FILE).into_iter().chain(&assignment.handouts).cloned().collect();
        let terms = assignment
            .programs
            .is_empty()
            .then(|| crate::key::of_assignment(folder.path, &files, &assignment.settings));
        Self { store, assignment, terms }
    }

    pub fn student(&self, policy: &Policy, submission: &Submission) -> Result<Student, InputError> {
        let key = self.key(policy, submission);
        if let Some(student) = key.as_ref().and_then(|key| self.recall(key, submission)) {
            return Ok(student);
        }
        let mut student = policy.student(submission)?;
        let Some(checksum) = self.store.prepare_feedback(self.assignment, &student) else { return Ok(student) };
        student.drop_pictures();
        if let Some((key, entry)) =
            key.filter(|_| !student.is_provisional).zip(serde_json::to_vec(&(checksum, &student)).ok())
        {
            self.store.append(&key, &entry);
        }
        Ok(student)
    }

    fn recall(&self, key: &str, submission: &Submission) -> Option<Student> {
        let entry = self.store.read(key);
        let stored = serde_json::from_slice::<(Checksum, Student)>(&entry).ok();
        let current = stored.filter(|(checksum, student)| self.store.keep_feedback(student, *checksum));
        if current.is_none() && !entry.is_empty() {
            self.store.remove(key);
        }
        current.map(|(_, student)| student.with_uploads_of(submission))
    }

    /// `None` while one of the student's files cannot be read.
    fn key(&self, policy: &Policy, submission: &Submission) -> Option<String> {
        let Submission { id, name, is_on_roster, notes, doubts, group, time, is_excused_on_site, .. } = submission;
        let (assignment, terms) = (self.assignment, self.terms.as_ref()?);
        let mut everything = format!(
            "{:?}",
            (
                (terms, &assignment.title, assignment.settings.file_bytes()),
                (id, name, is_on_roster, notes, doubts, group, time, is_excused_on_site),
                policy.rules_for(submission),
            )
        );
        for file in &submission.files {
            let content = match file.item.hash() {
                Ok(hash) => ContentId::Hash(hash),
                // A zip on disk may be past the limit on one file and still be opened.
                Err(ReadError::Refused(why)) if !file.item.is_archive() => ContentId::Refused(why.message),
                Err(_) => return None,
            };
            let about = (&file.item.path, &file.name, &file.matched_name, file.origin, &file.content, content);
            everything += &format!("{about:?}");
        }
        Some(sha256(everything.as_bytes()))
    }
}
