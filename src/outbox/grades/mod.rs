//! An assignment's files. Marks, their history and a grader's edits cannot be made again, so they
//! are synced, and each is safe before the next is touched.

mod cache;
mod copies;
mod edits;
mod feedback;
mod history;
mod manifest;
mod other_class;
mod publication;

use std::path::PathBuf;

use puzzledrop_files::platform::users;
use puzzledrop_files::{Key, RelPath};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

pub use self::publication::{Publication, Published};
use super::{Durability, Outbox, WriteError};
use crate::course::layout::PROBLEMS;
use crate::results::OutputFile;
use crate::sheets::GradesCache;

const GRADES: &str = "grades";
const UPLOAD: &str = "upload";
/// The name of a sheet, and of the folder with the files that its rows are about.
const REVIEW: &str = "review";
const WITHDRAWN: &str = "withdrawn";
const SHEETS: [&str; 4] = [GRADES, UPLOAD, REVIEW, WITHDRAWN];
const GRADES_JSON: &str = "grades.json";
const HISTORY: &str = "history.json";
const FETCHED: &str = ".puzzledrop-fetched";
const LEDGER: &str = "published.jsonl";
const CHANGES: &str = "changes.txt";
const REPORT: &str = "report.html";
const ERROR: &str = "error.txt";
const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";

impl Outbox {
    /// A damaged `grades.json` counts as none. Then every sheet looks edited, which errs on the safe side.
    pub fn grades_cache(&self, place: &RelPath) -> GradesCache {
        #[derive(Deserialize)]
        struct Grades {
            cache: GradesCache,
        }
        self.read_json(&place.join(GRADES_JSON)).map_or_else(GradesCache::default, |Grades { cache }| cache)
    }

    /// Makes the folder for an assignment's results, which only the staff may read.
    pub fn make_private(&self, place: &RelPath) -> Result<(), WriteError> {
        self.make_folder(place)?;
        users::close_to_others(&place.on_disk(&self.root)).map_err(self.failed(place))
    }

    /// The folder for the files that come from a course site.
    pub fn fetched_files(&self, place: &RelPath) -> PathBuf {
        place.join(FETCHED).on_disk(&self.root)
    }

    pub fn ledger(&self, place: &RelPath) -> PathBuf {
        place.join(LEDGER).on_disk(&self.root)
    }

    pub fn has_grades_sheet(&self, place: &RelPath) -> bool {
        self.open(&place.join(GRADES).with_ending(".csv")).is_ok()
    }

    /// The message of a grading that stopped.
    pub fn grading_error(&self, place: &RelPath) -> Option<String> {
        self.read(&place.join(ERROR)).ok().map(|message| String::from_utf8_lossy(&message).into_owned())
    }

    /// Leaves the earlier marks as they were.
    pub fn publish_stop(&self, place: &RelPath, message: &str, key: &Key) -> Result<Published, WriteError> {
        if self.open(&place.join(REPORT)).is_ok() {
            self.update(&place.join(REPORT), Durability::Unsynced, crate::pages::stopped_report(message).as_bytes())?;
        }
        let message = format!(
            "{message}\nThe grading stopped, and any earlier marks are as they were.\nInputs: {}\n",
            key.as_str()
        );
        let is_news = self.update(&place.join(ERROR), Durability::Unsynced, message.as_bytes())?;
        Ok(Published { is_news, files: vec![place.join(ERROR)] })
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
