//! Writing a gradebook's files. One that cannot be written, such as a sheet that is open elsewhere, keeps no other back.

use std::collections::{BTreeMap, HashSet};

use puzzledrop_core::text::to_string;
use puzzledrop_files::{Key, RelPath, platform, sha256};

use super::edits::Replacer;
use super::manifest::Manifest;
use super::{CHANGES, ERROR, FEEDBACK_ZIP, GRADES, GRADES_JSON, GradingStore, REPORT, REVIEW, UPLOAD, copies};
use crate::grading::{self, Gradebook, PreviousGrades, Student, changes};
use crate::outbox::{Durability, Outbox, WriteError};
use crate::pages;

/// A finished grading.
pub struct Publication<'p> {
    pub place: &'p RelPath,
    pub book: &'p Gradebook,
    pub earlier: &'p PreviousGrades,
    pub store: &'p GradingStore<'p>,
    pub key: Key,
    /// The graded folder's [`Outbox::source_id`].
    pub source: String,
}

pub struct Published {
    /// Whether anything in the gradebook is new.
    pub is_news: bool,
    pub files: Vec<RelPath>,
}

struct Publisher<'p> {
    outbox: &'p Outbox,
    grading: &'p Publication<'p>,
    replacer: Replacer<'p>,
    files: Vec<RelPath>,
    first_error: Option<WriteError>,
}

impl Outbox {
    pub fn publish_grades(&self, grading: &Publication) -> Result<Published, WriteError> {
        self.make_folder(grading.place)?;
        let replacer = Replacer::new(self, grading.place)?;
        Publisher { outbox: self, grading, replacer, files: Vec::new(), first_error: None }.publish()
    }
}

impl Publisher<'_> {
    fn publish(mut self) -> Result<Published, WriteError> {
        let (outbox, Publication { place, book, store, .. }) = (self.outbox, self.grading);
        let changed = self.changes();
        self.note(changed, place.join(CHANGES));
        let sheets = self.sheets();
        self.feedback();

        let mut manifest = outbox.manifest(place);
        self.feedback_zip(&mut manifest);
        let copied = copies::publish(&self.replacer, place, book, &manifest.copies);
        let copies = self.pass_over(copied).map(|(copies, hashes)| {
            self.files.extend(hashes.keys().map(|below| place.join(REVIEW).join(below)));
            manifest.copies = hashes;
            copies
        });
        let report = pages::report(book, &copies.unwrap_or_default(), manifest.feedback_zip.is_some());
        self.note(outbox.update(&place.join(REPORT), Durability::Unsynced, report.as_bytes()), place.join(REPORT));
        self.pass_over(
            outbox.publish_manifest(place, &Manifest { source: Some(self.grading.source.clone()), ..manifest }),
        );
        store.clear_unused();

        let was_stopped = outbox.grading_error(place).is_some();
        self.pass_over(outbox.remove(&place.join(ERROR)));
        // Without its key, a gradebook counts as still to be done.
        let key = if self.first_error.is_none() { self.grading.key.clone() } else { Key::default() };
        let written = outbox.update(&place.join(GRADES_JSON), Durability::Synced, book.json(sheets, key).as_bytes());
        let is_news = self.note(written, place.join(GRADES_JSON)) == Some(true) || was_stopped;
        match self.first_error {
            Some(error) => Err(error),
            None => self.replacer.finish().map(|()| Published { is_news, files: self.files }),
        }
    }

    fn pass_over<T>(&mut self, result: Result<T, WriteError>) -> Option<T> {
        result.map_err(|error| _ = self.first_error.get_or_insert(error)).ok()
    }

    /// Takes the result of writing a file.
    fn note<T>(&mut self, result: Result<T, WriteError>, file: RelPath) -> Option<T> {
        self.files.push(file);
        self.pass_over(result)
    }

    fn changes(&self) -> Result<bool, WriteError> {
        let path = self.grading.place.join(CHANGES);
        let history = to_string(self.outbox.read_if_there(&path)?.unwrap_or_default());
        let when = platform::local_time(platform::now(), "%Y-%m-%dT%H:%M:%S%:z");
        self.outbox.update(&path, Durability::Synced, changes::extend(&history, self.grading.book, &when).as_bytes())
    }

    /// Returns the hash of each sheet as we last wrote it.
    fn sheets(&mut self) -> BTreeMap<String, String> {
        let Publication { place, book, earlier, .. } = self.grading;
        let (grades, review, mut hashes) = (book.csv(), book.review_csv(), BTreeMap::new());
        for (name, content) in [(GRADES, Some(&*grades)), (UPLOAD, book.upload.as_deref()), (REVIEW, Some(&*review))] {
            let (path, written) = (place.join(name).with_ending(".csv"), earlier.cache.sheets.get(name));
            let replaced = self.replacer.replace(&path, content, written, Durability::Synced);
            let hash = self.pass_over(replaced).map_or(written.cloned(), |()| content.map(sha256));
            hashes.extend(hash.map(|hash| (name.to_owned(), hash)));
            self.files.extend(content.and(Some(path)));
        }
        hashes
    }

    fn feedback(&mut self) {
        let (outbox, Publication { book, store, .. }) = (self.outbox, self.grading);
        let folder = &store.feedback;
        if self.pass_over(outbox.make_folder(folder)).is_none() {
            return;
        }
        for student in &book.students {
            self.note(store.publish_page(&book.assignment, student), folder.join(student.page()));
        }
        // A page of somebody who has left would be handed out with a mark that no longer stands.
        let key = |path: &RelPath| platform::names::key(path.as_bytes());
        let current: HashSet<_> = self.files.iter().map(key).collect();
        let is_a_page_of_ours = |path: &RelPath| outbox.read(path).is_ok_and(|page| pages::is_ours(&page));
        let is_stale =
            |path: &RelPath| !current.contains(&key(path)) && path.is_directly_in(folder) && is_a_page_of_ours(path);
        let removed = outbox.files_in(folder).filter(is_stale).try_for_each(|path| outbox.remove(&path));
        self.pass_over(removed);
    }

    /// It is made of the published pages, and only if the course site takes feedback back.
    fn feedback_zip(&mut self, manifest: &mut Manifest) {
        let (outbox, Publication { place, book, store, .. }) = (self.outbox, self.grading);
        let path = place.join(FEEDBACK_ZIP);
        let page = |student: &Student| outbox.read(&store.feedback.join(student.page()));
        let text = |student: &Student| pages::feedback_text(&book.assignment, student);
        let earlier = outbox.read(&path).ok().filter(|zip| Some(sha256(zip)) == manifest.feedback_zip);
        let packed = grading::feedback_zip(book, &page, &text, earlier).map_err(outbox.failed(&path));
        // A zip that we never wrote, and have nothing to put in place of, is somebody's own.
        let Some(zip) = self.pass_over(packed).filter(|zip| zip.is_some() || manifest.feedback_zip.is_some()) else {
            return;
        };
        let replaced =
            self.replacer.replace(&path, zip.as_deref(), manifest.feedback_zip.as_ref(), Durability::Unsynced);
        if self.pass_over(replaced).is_some() {
            manifest.feedback_zip = zip.as_deref().map(sha256);
            self.files.extend(zip.and(Some(path)));
        }
    }
}
