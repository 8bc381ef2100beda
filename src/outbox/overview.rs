//! The files that are about the whole inbox: the cross-checks and the index.

use std::collections::BTreeMap;

use super::names::{CROSSCHECKS, INDEX, mirror};
use super::{Keep, Outbox, WriteError};
use crate::card::{Card, Results};
use crate::core::puzzles::Kind;
use crate::crosscheck::{CrossCheck, is_solution_file};
use crate::inbox::RelPath;
use crate::pages::{self, Index, STAMP_FILE};
use crate::record::pretty;

/// The inbox and each folder at its top, with their 15-Files and Solution-Files outside assignments.
fn scopes(results: &Results) -> BTreeMap<RelPath, Vec<&Card>> {
    let mut scopes = BTreeMap::from([(RelPath::root(), Vec::new())]);
    for card in &results.files {
        let is_graded = || results.assignments.iter().any(|assignment| card.path.strip(&assignment.path).is_some());
        let takes_part = card.record.kind == Some(Kind::Fifteen) && !is_graded();
        for scope in card.path.folders().take(1).chain([RelPath::root()]) {
            scopes.entry(scope).or_default().extend(takes_part.then_some(&**card));
        }
    }
    scopes
}

fn has_two(cards: &[&Card]) -> bool {
    cards.iter().filter(|card| is_solution_file(card)).nth(1).is_some()
}

impl Outbox {
    pub fn publish_overview(&self, results: &Results, with_crosschecks: bool, is_live: bool) -> Result<(), WriteError> {
        let scopes = scopes(results);
        let links = scopes
            .iter()
            .filter(|(_, cards)| has_two(cards))
            .map(|(folder, _)| (mirror(folder).join(CROSSCHECKS[2]), folder.clone()));
        // One folder that cannot be written must not keep the rest back.
        let crosschecked = scopes
            .iter()
            .filter(|_| with_crosschecks)
            .map(|(folder, cards)| self.publish_crosscheck(folder, cards))
            .fold(Ok(()), Result::and);
        let (page, stamp) = Index::new(results, &links.collect::<Vec<_>>(), is_live).files();
        self.update(&INDEX.into(), Keep::Remade, page.as_bytes())?;
        // A page that is open from the daemon's time must learn of the last change too.
        if is_live || self.open(&STAMP_FILE.into()).is_ok() {
            self.update(&STAMP_FILE.into(), Keep::Remade, stamp.as_bytes())?;
        }
        crosschecked
    }

    fn publish_crosscheck(&self, folder: &RelPath, cards: &[&Card]) -> Result<(), WriteError> {
        let place = mirror(folder);
        if !has_two(cards) {
            return self.withdraw_crosscheck(&place);
        }
        let check = CrossCheck::new(cards);
        self.make_folder(&place)?;
        for (name, content) in
            CROSSCHECKS.into_iter().zip([pretty(&check), check.to_string(), pages::crosscheck(&check, folder, &place)])
        {
            self.update(&place.join(name), Keep::Remade, content.as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn withdraw_crosscheck(&self, place: &RelPath) -> Result<(), WriteError> {
        let is_ours = place.names().count() <= 1 && self.has_folder(place);
        CROSSCHECKS.iter().rev().filter(|_| is_ours).try_for_each(|name| self.remove(&place.join(name)))
    }
}
