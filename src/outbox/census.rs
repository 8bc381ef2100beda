//! Which files the outbox holds, to notice the outputs that somebody has deleted.

use std::collections::HashSet;

use puzzledrop_files::RelPath;
use puzzledrop_files::platform::names::FOLDS_CASE;
use walkdir::WalkDir;

use super::Outbox;
use crate::results::{FileResult, OutputFile, Results};

pub struct Census<'o> {
    outbox: &'o Outbox,
    /// `None` if some folder could not be read, so that nothing is known to be missing.
    files: Option<HashSet<RelPath>>,
}

impl Outbox {
    /// Listing the folders is far quicker than asking for each file.
    pub fn census(&self) -> Census<'_> {
        let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".puzzledrop");
        let entries = WalkDir::new(&self.root).min_depth(1).into_iter().filter_entry(is_shown);
        // A folder that we may not read is somebody else's.
        let is_closed = |error: &walkdir::Error| {
            error.io_error().is_some_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
        };
        let paths = entries
            .filter(|entry| !entry.as_ref().is_err_and(is_closed))
            .map(|entry| RelPath::below(&self.root, entry.ok()?.path()));
        Census { outbox: self, files: paths.collect() }
    }
}

impl Census<'_> {
    fn has(&self, path: &RelPath) -> bool {
        // It may be listed in another letter case.
        let is_there = || FOLDS_CASE && path.on_disk(&self.outbox.root).exists();
        self.files.as_ref().is_none_or(|files| files.contains(path) || is_there())
    }

    pub fn has_all_of(&self, results: &Results) -> bool {
        let has_outputs = |result: &FileResult| {
            let mut endings = result.outputs.iter().chain([&OutputFile::Record]).map(|file| file.ending());
            result.place.as_ref().is_none_or(|place| endings.all(|ending| self.has(&place.with_ending(ending))))
        };
        results.files.iter().all(|result| has_outputs(result))
            && results.assignments.iter().flat_map(|graded| graded.outputs.iter()).all(|path| self.has(path))
    }

    /// Whether the index and the cross-checks are there.
    pub fn has_overview(&self) -> bool {
        let overview = self.outbox.overview.lock();
        overview.pages.iter().chain(overview.row_files.keys()).all(|path| self.has(path))
    }
}
