//! Two classes whose folders have one name share a place in the outbox. Neither may replace the other's marks.

use std::fs;
use std::path::Path;

use puzzledrop_files::{RelPath, sha256};

use super::edits::EDITED;
use super::manifest::MANIFEST;
use super::{CHANGES, FEEDBACK, FEEDBACK_ZIP, GRADES_JSON, HISTORY, REPORT, REVIEW, SHEETS};
use crate::course::layout::PROBLEMS;
use crate::outbox::{Outbox, WriteError};

impl Outbox {
    /// Stands for the folder that is graded. It hashes the way there from the outbox, which stays the
    /// same when the two are moved together.
    pub fn source_id(&self, folder: &Path) -> String {
        let [outbox, folder] = [&self.root, folder].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        let way = outbox.ancestors().enumerate().find_map(|(up, above)| Some((up, folder.strip_prefix(above).ok()?)));
        let (up, down) = way.unwrap_or((0, &folder));
        sha256(format!("{up} {}", down.display()).as_bytes())
    }

    /// Whether the marks at `place` were made from another folder than `source`.
    pub fn has_other_source(&self, place: &RelPath, source: &str) -> bool {
        self.manifest(place).source.is_some_and(|earlier| earlier != source)
    }

    /// Moves a gradebook's files into a new folder beside them, and returns that folder's name.
    pub fn set_grades_aside(&self, place: &RelPath) -> Result<String, WriteError> {
        let is_there = |path: &RelPath| path.on_disk(&self.root).symlink_metadata().is_ok();
        let mut names = (1u64..).map(|number| format!("earlier-{number}"));
        let aside = names.find(|name| !is_there(&place.join(name))).unwrap_or_default();
        self.make_folder(&place.join(&aside))?;

        let entries = fs::read_dir(place.on_disk(&self.root)).map_err(self.failed(place))?;
        let mut ours: Vec<String> =
            entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        ours.retain(|name| belongs_to_a_gradebook(name));
        // The files that tell the class go last, so that after a crash the rest is moved aside too.
        ours.sort_by_key(|name| (name == MANIFEST, name == HISTORY, name == GRADES_JSON));
        for name in ours {
            let (from, to) = (place.join(&name), place.join(&aside).join(&name));
            fs::rename(from.on_disk(&self.root), to.on_disk(&self.root)).map_err(self.failed(&to))?;
        }
        Ok(aside)
    }
}

/// The place may be a folder of the grader's choice, so whatever else is in it stays.
fn belongs_to_a_gradebook(name: &str) -> bool {
    let stem = name.split_once(EDITED).map(|(stem, _)| stem).or(name.strip_suffix(".csv"));
    stem.is_some_and(|stem| SHEETS.contains(&stem))
        || [GRADES_JSON, HISTORY, CHANGES, REPORT, FEEDBACK, FEEDBACK_ZIP, REVIEW, PROBLEMS, MANIFEST].contains(&name)
}
