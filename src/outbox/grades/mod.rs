//! An assignment's files. Marks, their history and a grader's edits cannot be made again, so they
//! are synced, and each is safe before the next is touched.

mod copies;
mod edits;
mod journals;
mod manifest;
mod other_class;

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use self::manifest::Manifest;
use super::{Durability, Outbox, WriteError};
use crate::core::job::on_threads;
use crate::core::text::to_string;
use crate::grading::{self, Gradebook, PROBLEMS, PreviousGrades, Student, changes};
use crate::hash::sha256;
use crate::inbox::RelPath;
use crate::key::ResultKey;
use crate::results::OutputFile;
use crate::{pages, platform};

const GRADES: &str = "grades";
const UPLOAD: &str = "upload";
/// The name of a sheet, and of the folder with the files that its rows are about.
const REVIEW: &str = "review";
const SHEETS: [&str; 3] = [GRADES, UPLOAD, REVIEW];
const GRADES_JSON: &str = "grades.json";
const CHANGES: &str = "changes.txt";
const REPORT: &str = "report.html";
const ERROR: &str = "error.txt";
const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";

impl Outbox {
    /// A damaged `grades.json` counts as none. Then every sheet looks edited, which errs on the safe side.
    pub fn earlier_grading(&self, place: &RelPath) -> PreviousGrades {
        PreviousGrades {
            has_sheet: self.open(&place.join(GRADES).with_ending(".csv")).is_ok(),
            ..self.read_json(&place.join(GRADES_JSON)).unwrap_or_default()
        }
    }

    /// The message of a grading that stopped.
    pub fn grading_error(&self, place: &RelPath) -> Option<String> {
        self.read(&place.join(ERROR)).ok().map(|message| String::from_utf8_lossy(&message).into_owned())
    }

    /// Leaves the earlier marks as they were. Returns whether the error is new.
    pub fn publish_stop(&self, place: &RelPath, message: &str, key: &ResultKey) -> Result<bool, WriteError> {
        self.make_folder(place)?;
        let message = format!(
            "{message}\nThe grading stopped, and any earlier marks are as they were.\nInputs: {}\n",
            key.as_str()
        );
        self.update(&place.join(ERROR), Durability::Unsynced, message.as_bytes())
    }

    /// Returns whether anything in the gradebook is new. `source` is the graded folder's [`Self::source_id`].
    pub fn publish_grades(
        &self,
        place: &RelPath,
        book: &Gradebook,
        earlier: &PreviousGrades,
        key: ResultKey,
        source: String,
    ) -> Result<bool, WriteError> {
        self.make_folder(&place.join(FEEDBACK))?;
        self.publish_changes(&place.join(CHANGES), book)?;
        let sheets = self.publish_sheets(place, book, earlier)?;
        self.publish_feedback(&place.join(FEEDBACK), book)?;

        let manifest = self.manifest(place);
        let feedback_zip = self.publish_feedback_zip(&place.join(FEEDBACK_ZIP), book, &manifest)?;
        let (copies, copy_hashes) = self.publish_copies(place, book, &manifest.copies)?;
        let report = pages::report(book, &copies, feedback_zip.is_some());
        self.update(&place.join(REPORT), Durability::Unsynced, report.as_bytes())?;
        self.publish_manifest(place, &Manifest { source: Some(source), copies: copy_hashes, feedback_zip })?;

        self.journals(place).keep_only(&book.journals);

        let was_stopped = self.grading_error(place).is_some();
        self.remove(&place.join(ERROR))?;
        Ok(self.update(&place.join(GRADES_JSON), Durability::Synced, book.json(sheets, key).as_bytes())? || was_stopped)
    }

    fn publish_changes(&self, path: &RelPath, book: &Gradebook) -> Result<(), WriteError> {
        let history = to_string(self.read_if_there(path)?.unwrap_or_default());
        let when = platform::local_time(platform::now(), "%Y-%m-%dT%H:%M:%S%:z");
        self.update(path, Durability::Synced, changes::extend(&history, book, &when).as_bytes()).map(drop)
    }

    /// Returns the hash of each sheet that there is.
    fn publish_sheets(
        &self,
        place: &RelPath,
        book: &Gradebook,
        earlier: &PreviousGrades,
    ) -> Result<BTreeMap<String, String>, WriteError> {
        let (grades, review) = (book.csv(), book.review_csv());
        let mut hashes = BTreeMap::new();
        for (name, content) in [(GRADES, Some(&*grades)), (UPLOAD, book.upload.as_deref()), (REVIEW, Some(&*review))] {
            let path = place.join(name).with_ending(".csv");
            self.replace_keeping_edits(&path, content, earlier.cache.sheets.get(name), Durability::Synced)?;
            hashes.extend(content.map(|content| (name.to_owned(), sha256(content))));
        }
        Ok(hashes)
    }

    /// Returns the zip's hash, if the course site takes feedback back.
    fn publish_feedback_zip(
        &self,
        path: &RelPath,
        book: &Gradebook,
        earlier: &Manifest,
    ) -> Result<Option<String>, WriteError> {
        let page = |student: &Student| pages::feedback(book, student);
        let text = |student: &Student| pages::feedback_text(book, student);
        let zip = grading::feedback_zip(book, &page, &text);
        // A zip that we never wrote, and have nothing to put in place of, is somebody's own.
        if zip.is_some() || earlier.feedback_zip.is_some() {
            self.replace_keeping_edits(path, zip.as_deref(), earlier.feedback_zip.as_ref(), Durability::Unsynced)?;
        }
        Ok(zip.as_deref().map(sha256))
    }

    fn publish_feedback(&self, folder: &RelPath, book: &Gradebook) -> Result<(), WriteError> {
        let publish = |student| {
            let page = folder.join(Student::page(student));
            self.update(&page, Durability::Unsynced, pages::feedback(book, student).as_bytes()).map(|_| page)
        };
        let current: HashSet<RelPath> = on_threads(book.assignment.settings.workers(), || {
            book.students.par_iter().map(publish).collect::<Result<_, _>>()
        })?;
        // A page of somebody who has left would be handed out with a mark that no longer stands.
        let is_a_page_of_ours = |path: &RelPath| self.read(path).is_ok_and(|page| pages::is_ours(&page));
        self.files_in(folder)
            .filter(|path| !current.contains(path) && path.is_directly_in(folder) && is_a_page_of_ours(path))
            .try_for_each(|path| self.remove(&path))
    }

    /// Removes the results that an assignment's files got before it became one.
    pub fn withdraw_loose_results(&self, folder: &RelPath, place: &RelPath) -> Result<(), WriteError> {
        // At the root, the folder is the grader's choice and may hold anybody's results.
        if folder.is_root() {
            return Ok(());
        }
        let (inside, problems) = (format!("{folder}/"), format!("{}/", folder.join(PROBLEMS)));
        let is_loose = |input: &str| input.starts_with(&inside) && !input.starts_with(&problems);
        let key = place.join(PROBLEMS);
        let records = self.files_in(place).filter(|path| path.strip(&key).is_none());
        let places = records.filter_map(|path| {
            Some(path.parent().join(path.name().strip_suffix(OutputFile::Record.ending().as_bytes())?))
        });
        let loose: Vec<RelPath> = places
            .filter(|place| self.stored_at(place).is_some_and(|stored| is_loose(&stored.summary.input)))
            .collect();
        loose.iter().try_for_each(|place| self.withdraw(place))?;
        self.withdraw_crosscheck(place)
    }

    fn read_json<T: DeserializeOwned>(&self, path: &RelPath) -> Option<T> {
        serde_json::from_slice(&self.read(path).ok()?).ok()
    }

    fn files_in(&self, folder: &RelPath) -> impl Iterator<Item = RelPath> {
        let walk =
            self.has_folder(folder).then(|| WalkDir::new(folder.on_disk(&self.root))).into_iter().flatten().flatten();
        walk.filter(|entry| entry.file_type().is_file()).filter_map(|entry| RelPath::below(&self.root, entry.path()))
    }
}
