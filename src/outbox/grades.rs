//! An assignment's files. Marks, their history and a grader's edits cannot be made again, so they
//! are synced, and each is safe before the next is touched.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::{Durability, Outbox, WriteError};
use crate::core::job::on_threads;
use crate::core::text::to_string;
use crate::grading::{Gradebook, PROBLEMS, PreviousGrades, Student, changes};
use crate::hash::sha256;
use crate::inbox::RelPath;
use crate::key::ResultKey;
use crate::results::OutputFile;
use crate::{pages, platform};

const GRADES: &str = "grades";
const UPLOAD: &str = "upload";
const GRADES_JSON: &str = "grades.json";
const ERROR: &str = "error.txt";
const FEEDBACK: &str = "feedback";

impl Outbox {
    /// A damaged `grades.json` counts as none. Then every sheet looks edited, which errs on the safe side.
    pub fn earlier_grading(&self, place: &RelPath) -> PreviousGrades {
        let earlier = self.read(&place.join(GRADES_JSON)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        PreviousGrades {
            has_sheet: self.open(&place.join(GRADES).with_ending(".csv")).is_ok(),
            ..earlier.unwrap_or_default()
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

    /// Returns whether anything in the gradebook is new.
    pub fn publish_grades(
        &self,
        place: &RelPath,
        book: &Gradebook,
        earlier: &PreviousGrades,
        key: ResultKey,
    ) -> Result<bool, WriteError> {
        self.make_folder(&place.join(FEEDBACK))?;
        let path = place.join("changes.txt");
        let history = to_string(self.read_if_there(&path)?.unwrap_or_default());
        let when = platform::local_time(platform::now(), "%Y-%m-%dT%H:%M:%S%:z");
        self.update(&path, Durability::Synced, changes::extend(&history, book, &when).as_bytes())?;

        let mut sheets = BTreeMap::new();
        for (name, content) in [(GRADES, Some(&book.csv())), (UPLOAD, book.upload.as_ref())] {
            self.replace_sheet(&place.join(name), content.map(Vec::as_slice), earlier.cache.sheets.get(name))?;
            sheets.extend(content.map(|content| (name.to_owned(), sha256(content))));
        }
        self.publish_feedback(&place.join(FEEDBACK), book)?;
        self.update(&place.join("report.html"), Durability::Unsynced, pages::report(book).as_bytes())?;
        let was_stopped = self.grading_error(place).is_some();
        self.remove(&place.join(ERROR))?;
        Ok(self.update(&place.join(GRADES_JSON), Durability::Synced, book.json(sheets, key).as_bytes())? || was_stopped)
    }

    /// A sheet that is not as we wrote it is copied before it is replaced or removed.
    fn replace_sheet(&self, stem: &RelPath, new: Option<&[u8]>, written: Option<&String>) -> Result<(), WriteError> {
        let path = stem.with_ending(".csv");
        let is_edited = |old: &Vec<u8>| Some(old.as_slice()) != new && Some(&sha256(old)) != written;
        if let Some(edited) = self.read_if_there(&path)?.filter(is_edited) {
            for copy in (1..).map(|number: u64| stem.with_ending(&format!(".edited-{number}.csv"))) {
                if self.read_if_there(&copy)?.is_none_or(|kept| kept == edited) {
                    self.update(&copy, Durability::Synced, &edited)?;
                    break;
                }
            }
        }
        new.map_or_else(|| self.remove(&path), |new| self.update(&path, Durability::Synced, new).map(drop))
    }

    fn publish_feedback(&self, folder: &RelPath, book: &Gradebook) -> Result<(), WriteError> {
        let publish = |student| {
            let page = folder.join(Student::page(student));
            self.update(&page, Durability::Unsynced, pages::feedback(book, student).as_bytes()).map(|_| page)
        };
        let current: HashSet<RelPath> = on_threads(book.assignment.settings.workers(), || {
            book.students.par_iter().map(publish).collect::<Result<_, _>>()
        })?;
        // A page of somebody who has left would be submitted out with a mark that no longer stands.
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
        let (inside, key) = (format!("{folder}/"), place.join(PROBLEMS));
        let records = self.files_in(place).filter(|path| path.strip(&key).is_none());
        let places = records.filter_map(|path| {
            Some(path.parent().join(path.name().strip_suffix(OutputFile::Record.ending().as_bytes())?))
        });
        let loose: Vec<RelPath> = places
            .filter(|place| self.stored_at(place).is_some_and(|stored| stored.summary.input.starts_with(&inside)))
            .collect();
        loose.iter().try_for_each(|place| self.withdraw(place))?;
        self.withdraw_crosscheck(place)
    }

    fn files_in(&self, folder: &RelPath) -> impl Iterator<Item = RelPath> {
        let walk =
            self.has_folder(folder).then(|| WalkDir::new(folder.on_disk(&self.root))).into_iter().flatten().flatten();
        walk.filter(|entry| entry.file_type().is_file()).filter_map(|entry| RelPath::below(&self.root, entry.path()))
    }
}
