//! The files that are about the whole inbox: the cross-checks and the index.

use std::collections::{BTreeMap, HashMap};

use puzzledrop_core::job::crosscheck::{self, CrossCheck};
use puzzledrop_core::puzzle::Role;
use puzzledrop_files::RelPath;

use super::names::{CROSSCHECKS, INDEX, mirror};
use super::{Durability, Outbox, WriteError};
use crate::json::pretty;
use crate::pages::{self, Index, STAMP_FILE};
use crate::results::{FileResult, OutputFile, Results};

/// What was last published of the overview.
#[derive(Default)]
pub(super) struct Overview {
    pub pages: Vec<RelPath>,
    /// The fingerprint of each of the index's further files.
    pub row_files: HashMap<RelPath, u64>,
}

/// The inbox, as the empty name, and each folder at its top, with the files that take part in its cross-check.
fn scopes(results: &Results) -> BTreeMap<&[u8], Vec<&FileResult>> {
    let mut scopes = BTreeMap::from([(&b""[..], Vec::new())]);
    for result in &results.files {
        let is_graded = || results.assignments.iter().any(|assignment| result.path.strip(&assignment.path).is_some());
        let takes_part = crosscheck::takes_part(&result.summary) && !is_graded();
        let mut names = result.path.names();
        for scope in names.next().filter(|_| names.next().is_some()).into_iter().chain([&b""[..]]) {
            scopes.entry(scope).or_default().extend(takes_part.then_some(&**result));
        }
    }
    scopes
}

impl Outbox {
    pub fn publish_overview(&self, results: &Results, with_crosschecks: bool, is_live: bool) -> Result<(), WriteError> {
        let (mut links, mut pages, mut crosschecked) = (Vec::new(), vec![RelPath::from(INDEX)], Ok(()));
        for (name, file_results) in scopes(results) {
            let folder = RelPath::root().join(name);
            let place = mirror(&folder);
            let is_wanted = file_results.iter().filter(|result| result.summary.role == Some(Role::Answer)).count() > 1;
            if with_crosschecks {
                let published = if is_wanted {
                    self.publish_crosscheck(&folder, &file_results)
                } else {
                    self.withdraw_crosscheck(&place)
                };
                // One folder that cannot be written must not keep the rest back.
                crosschecked = crosschecked.and(published);
            }
            if is_wanted {
                pages.extend(CROSSCHECKS.map(|name| place.join(name)));
                links.push((place.join(CROSSCHECKS[2]), folder));
            }
        }
        let index = Index::new(results, &links, is_live);
        let row_files = self.publish_rows(&index)?;
        let (page, stamp) = index.files();
        self.update(&INDEX.into(), Durability::Unsynced, page.as_bytes())?;
        // A page that is open from the daemon's time must learn of the last change too.
        if is_live || self.open(&STAMP_FILE.into()).is_ok() {
            self.update(&STAMP_FILE.into(), Durability::Unsynced, stamp.as_bytes())?;
        }
        if is_live {
            self.tell_progress("", None, is_live);
        }
        *self.overview.lock() = Overview { pages, row_files };
        crosschecked
    }

    /// Writes those of the index's further files that have changed, and returns the fingerprints of all.
    fn publish_rows(&self, index: &Index) -> Result<HashMap<RelPath, u64>, WriteError> {
        let (earlier, mut current) = (std::mem::take(&mut self.overview.lock().row_files), HashMap::new());
        for rows in index.row_files() {
            let path = RelPath::from(&*rows.name());
            if earlier.get(&path) != Some(&rows.fingerprint) || self.open(&path).is_err() {
                self.update(&path, Durability::Unsynced, rows.script().as_bytes())?;
            }
            current.insert(path, rows.fingerprint);
        }
        earlier.keys().filter(|path| !current.contains_key(path)).try_for_each(|path| self.remove(path))?;
        Ok(current)
    }

    fn publish_crosscheck(&self, folder: &RelPath, file_results: &[&FileResult]) -> Result<(), WriteError> {
        let place = mirror(folder);
        let files: Vec<_> = file_results.iter().map(|result| (result.path.parent(), &result.summary)).collect();
        let Some(check) = CrossCheck::new(&files) else { return self.withdraw_crosscheck(&place) };
        self.make_folder(&place)?;
        let places: HashMap<&str, &RelPath> =
            file_results.iter().filter_map(|file| Some((file.summary.input.as_str(), file.place.as_ref()?))).collect();
        let link = |file: &crosscheck::File| {
            let report = if file.verdict?.is_right() { OutputFile::Check } else { OutputFile::CheckPage };
            Some(places.get(file.input)?.strip(&place)?.with_ending(report.ending()).url())
        };
        let contents = [pretty(&check), check.to_string(), pages::crosscheck(&check, &folder.to_string(), &link)];
        for (name, content) in CROSSCHECKS.into_iter().zip(contents) {
            self.update(&place.join(name), Durability::Unsynced, content.as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn withdraw_crosscheck(&self, place: &RelPath) -> Result<(), WriteError> {
        let is_ours = place.names().count() <= 1 && self.has_folder(place);
        CROSSCHECKS.iter().rev().filter(|_| is_ours).try_for_each(|name| self.remove(&place.join(name)))
    }
}
