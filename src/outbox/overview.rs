//! The files that are about the whole inbox: the cross-checks and the index.

use std::collections::BTreeMap;

use super::names::{CROSSCHECKS, INDEX, mirror};
use super::{Durability, Outbox, WriteError};
use crate::core::job::crosscheck::{self, CrossCheck};
use crate::core::puzzle::Role;
use crate::inbox::RelPath;
use crate::json::pretty;
use crate::pages::{self, Index, STAMP_FILE};
use crate::results::{FileResult, Results};

/// The inbox and each folder at its top, with the files that take part in its cross-check.
fn scopes(results: &Results) -> BTreeMap<RelPath, Vec<&FileResult>> {
    let mut scopes = BTreeMap::from([(RelPath::root(), Vec::new())]);
    for result in &results.files {
        let is_graded = || results.assignments.iter().any(|assignment| result.path.strip(&assignment.path).is_some());
        let takes_part = crosscheck::takes_part(&result.summary) && !is_graded();
        for scope in result.path.folders().take(1).chain([RelPath::root()]) {
            scopes.entry(scope).or_default().extend(takes_part.then_some(&**result));
        }
    }
    scopes
}

fn has_two_answers(file_results: &[&FileResult]) -> bool {
    file_results.iter().filter(|result| result.summary.role == Some(Role::Answer)).nth(1).is_some()
}

impl Outbox {
    pub fn publish_overview(&self, results: &Results, with_crosschecks: bool, is_live: bool) -> Result<(), WriteError> {
        let scopes = scopes(results);
        let links = scopes
            .iter()
            .filter(|(_, file_results)| has_two_answers(file_results))
            .map(|(folder, _)| (mirror(folder).join(CROSSCHECKS[2]), folder.clone()));
        // One folder that cannot be written must not keep the rest back.
        let crosschecked = scopes
            .iter()
            .filter(|_| with_crosschecks)
            .map(|(folder, file_results)| self.publish_crosscheck(folder, file_results))
            .fold(Ok(()), Result::and);
        let (page, stamp) = Index::new(results, &links.collect::<Vec<_>>(), is_live).files();
        self.update(&INDEX.into(), Durability::Unsynced, page.as_bytes())?;
        // A page that is open from the daemon's time must learn of the last change too.
        if is_live || self.open(&STAMP_FILE.into()).is_ok() {
            self.update(&STAMP_FILE.into(), Durability::Unsynced, stamp.as_bytes())?;
        }
        crosschecked
    }

    fn publish_crosscheck(&self, folder: &RelPath, file_results: &[&FileResult]) -> Result<(), WriteError> {
        let place = mirror(folder);
        let files: Vec<_> = file_results.iter().map(|result| (result.path.parent(), &result.summary)).collect();
        let Some(check) = CrossCheck::new(&files).filter(|_| has_two_answers(file_results)) else {
            return self.withdraw_crosscheck(&place);
        };
        self.make_folder(&place)?;
        for (name, content) in CROSSCHECKS.into_iter().zip([
            pretty(&check),
            check.to_string(),
            pages::crosscheck(&check, file_results, folder, &place),
        ]) {
            self.update(&place.join(name), Durability::Unsynced, content.as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn withdraw_crosscheck(&self, place: &RelPath) -> Result<(), WriteError> {
        let is_ours = place.names().count() <= 1 && self.has_folder(place);
        CROSSCHECKS.iter().rev().filter(|_| is_ours).try_for_each(|name| self.remove(&place.join(name)))
    }
}
