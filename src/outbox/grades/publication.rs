//! Writing a gradebook's files. One that cannot be written, such as a sheet that is open elsewhere, keeps no other back.

use std::collections::BTreeMap;

use puzzledrop_core::text::to_string;
use puzzledrop_files::{Key, RelPath, platform, sha256};
use puzzledrop_grading::{Gradebook, Student};
use puzzledrop_sites::Reader;

use super::cache::CacheFolder;
use super::edits::Replacer;
use super::manifest::Manifest;
use super::{CHANGES, ERROR, FEEDBACK, FEEDBACK_ZIP, GRADES_JSON, HISTORY, REPORT, REVIEW, SHEETS, copies, feedback};
use crate::course::Course;
use crate::json::pretty;
use crate::outbox::{Durability, Outbox, WriteError};
use crate::pages::{self, Feedback};
use crate::sheets::{self, changes};

/// A finished grading.
pub struct Publication<'p> {
    pub place: &'p RelPath,
    pub book: &'p Gradebook,
    pub course: &'p Course,
    pub upload: Option<&'p [u8]>,
    pub cache: &'p CacheFolder<'p>,
    pub key: Key,
    /// The graded folder's [`Outbox::source_id`].
    pub source: String,
}

impl Publication<'_> {
    fn page_of(&self, student: &Student) -> RelPath {
        self.place.join(FEEDBACK).join(pages::feedback_name(student))
    }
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
        let replacer = Replacer::new(self, grading.place)?;
        Publisher { outbox: self, grading, replacer, files: Vec::new(), first_error: None }.publish()
    }
}

impl Publisher<'_> {
    fn publish(mut self) -> Result<Published, WriteError> {
        let (outbox, Publication { place, book, course, cache, upload, .. }) = (self.outbox, self.grading);
        // No mark may be seen before the history that it rests on is safe.
        outbox.update(&place.join(HISTORY), Durability::Synced, pretty(&book.history).as_bytes())?;
        self.files.push(place.join(HISTORY));
        let changed = self.changes();
        self.note(changed, place.join(CHANGES));
        let hashes = self.sheets();

        let mut manifest = outbox.manifest(place);
        self.pass_over(feedback::publish(outbox, &place.join(FEEDBACK), book, *cache, &mut manifest.pages));
        self.files.extend(book.students.iter().map(|student| self.grading.page_of(student)));
        self.feedback_zip(&mut manifest);
        let copied = copies::publish(&self.replacer, place, &course.class, book, &manifest.copies);
        let copies = self.pass_over(copied).map(|(copies, written)| {
            self.files.extend(written.keys().map(|below| place.join(REVIEW).join(below)));
            manifest.copies = written;
            copies
        });
        let report =
            pages::report(book, &copies.unwrap_or_default(), upload.is_some(), manifest.feedback_zip.is_some());
        self.note(outbox.update(&place.join(REPORT), Durability::Unsynced, report.as_bytes()), place.join(REPORT));
        self.pass_over(
            outbox.publish_manifest(place, &Manifest { source: Some(self.grading.source.clone()), ..manifest }),
        );
        cache.clear_unused();

        let was_stopped = outbox.grading_error(place).is_some();
        self.pass_over(outbox.remove(&place.join(ERROR)));
        // Without its key, a gradebook counts as still to be done.
        let key = if self.first_error.is_none() { self.grading.key.clone() } else { Key::default() };
        let written = outbox.update(
            &place.join(GRADES_JSON),
            Durability::Synced,
            sheets::grades_json(book, hashes, key).as_bytes(),
        );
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
        let (Publication { place, book, upload, .. }, earlier) =
            (self.grading, self.outbox.grades_cache(self.grading.place));
        let (grades, review, mut hashes) = (sheets::grades_csv(book), sheets::review_csv(book), BTreeMap::new());
        let withdrawn = sheets::withdrawn_csv(book);
        let contents = [Some(&*grades), *upload, Some(&*review), withdrawn.as_deref()];
        for (name, content) in SHEETS.into_iter().zip(contents) {
            let (path, written) = (place.join(name).with_ending(".csv"), earlier.sheets.get(name));
            let replaced = self.replacer.replace(&path, content, written, Durability::Synced);
            let hash = self.pass_over(replaced).map_or(written.cloned(), |()| content.map(sha256));
            hashes.extend(hash.map(|hash| (name.to_owned(), hash)));
            self.files.extend(content.and(Some(path)));
        }
        hashes
    }

    /// It is made of the published pages, and only if the course site takes feedback back.
    fn feedback_zip(&mut self, manifest: &mut Manifest) {
        let (outbox, Publication { place, book, course, cache, .. }) = (self.outbox, self.grading);
        let path = place.join(FEEDBACK_ZIP);
        let page = |student: &Student, reader| match reader {
            Reader::Student => outbox.read(&self.grading.page_of(student)),
            Reader::Team => Ok(Feedback::new(&book.assignment, student).read_by(reader).page(*cache).0.into()),
        };
        let text = |student: &Student, reader| Feedback::new(&book.assignment, student).read_by(reader).text();
        let earlier = outbox.read(&path).ok().filter(|zip| Some(sha256(zip)) == manifest.feedback_zip);
        let packed = course.download.feedback_zip(book, &page, &text, earlier).map_err(outbox.failed(&path));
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
