//! One input's outputs and record: whether they are current, and replacing them.

use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;

use parking_lot::{Condvar, Mutex};
use unicode_normalization::UnicodeNormalization;

use super::{Keep, Outbox, WriteError, names};
use crate::core::job::Outcome;
use crate::inbox::RelPath;
use crate::record::{Part, Record, sha256};

/// Where an input's results are or will be, and the record that is there.
pub struct Slot {
    pub place: RelPath,
    pub record: Option<Record>,
}

fn folded(input: &str) -> String {
    input.nfc().flat_map(char::to_lowercase).collect()
}

/// Inputs whose names differ only in case take turns, in case the outbox folds them into one.
#[derive(Default)]
pub(super) struct Turns {
    taken: Mutex<HashSet<String>>,
    freed: Condvar,
}

struct Turn<'t>(&'t Turns, String);

impl Turns {
    fn take(&self, name: String) -> Turn<'_> {
        let mut taken = self.taken.lock();
        self.freed.wait_while(&mut taken, |taken| taken.contains(&name));
        taken.insert(name.clone());
        Turn(self, name)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.taken.lock().remove(&self.1);
        self.0.freed.notify_all();
    }
}

impl Outbox {
    pub(super) fn record_at(&self, place: &RelPath) -> Option<Record> {
        Record::from_json(&self.read(&place.with_ending(Part::Record.ending())).ok()?)
    }

    /// `is_crowded` when a folder beside the input has a name that one of its outputs would take.
    pub fn slot(&self, input: &RelPath, is_crowded: bool) -> Slot {
        let name = input.to_string();
        let at = |place: RelPath| Slot { record: self.record_at(&place), place };
        let is_ours = |slot: &Slot| slot.record.as_ref().is_some_and(|record| record.input == name);
        // In an outbox that folds letter case, the first to come keeps the plain name.
        let is_a_namesakes =
            |slot: &Slot| slot.record.as_ref().is_some_and(|record| folded(&record.input) == folded(&name));
        let plain = match names::plain_place(input).filter(|_| !is_crowded).map(at) {
            Some(plain) if is_ours(&plain) => return plain,
            plain => plain.filter(|plain| !is_a_namesakes(plain)),
        };
        match (at(names::aliased_place(input)), plain) {
            (aliased, _) if is_ours(&aliased) => aliased,
            (aliased, plain) => Slot { place: plain.unwrap_or(aliased).place, record: None },
        }
    }

    /// Whether every output is as the record says it was written.
    pub fn is_whole(&self, place: &RelPath, record: &Record) -> bool {
        record
            .cache
            .hashes
            .iter()
            .all(|(part, hash)| self.hash(&place.with_ending(part.ending())).is_ok_and(|found| found == *hash))
    }

    /// One output as it was written, if it is still whole.
    pub fn output(&self, slot: &Slot, part: Part) -> Option<Vec<u8>> {
        let hash = slot.record.as_ref()?.cache.hashes.get(&part)?;
        self.read(&slot.place.with_ending(part.ending())).ok().filter(|bytes| sha256(bytes) == *hash)
    }

    /// Replaces the input's results, completes the record with what was written, and returns their place.
    pub fn publish(&self, input: &RelPath, is_crowded: bool, outcome: &mut Outcome) -> Result<RelPath, WriteError> {
        let _turn = self.turns.take(folded(&outcome.record.input));
        let place = self.slot(input, is_crowded).place;
        self.make_folder(&place.parent())?;
        if let Some(plain) = names::plain_place(input).filter(|_| is_crowded) {
            self.withdraw(&plain)?;
        }
        match self.publish_at(&place, outcome) {
            // A folder has taken one of the names, or this file system allows only shorter ones.
            Err(error) if matches!(error.cause.kind(), ErrorKind::IsADirectory | ErrorKind::InvalidFilename) => {
                let aliased = names::aliased_place(input);
                self.withdraw(&place)?;
                self.publish_at(&aliased, outcome).map(|()| aliased)
            }
            published => published.map(|()| place),
        }
    }

    /// The old record goes first and the new one comes last, so a record always describes what lies beside it.
    fn publish_at(&self, place: &RelPath, outcome: &mut Outcome) -> Result<(), WriteError> {
        let (parts, path) = (outcome.parts(), |part: Part| place.with_ending(part.ending()));
        let is_untouched =
            self.new_folders.lock().get_mut(&place.parent()).is_some_and(|published| published.insert(place.clone()));
        let remove = |part: Part| if is_untouched { Ok(()) } else { self.remove(&path(part)) };
        remove(Part::Record)?;
        let mut hashes = BTreeMap::new();
        for &part in &parts {
            // A generated problem is the one output that a later version could not make again.
            let keep = if part == Part::Problem { Keep::Synced } else { Keep::Remade };
            hashes.insert(part, self.put(&path(part), keep, |out| outcome.write(part, out))?);
        }
        for (part, _) in Part::ALL.into_iter().filter(|(part, _)| !parts.contains(part) && *part != Part::Record) {
            remove(part)?;
        }
        outcome.record.outputs =
            parts.iter().map(|&part| RelPath::root().join(path(part).name()).to_string()).collect();
        outcome.record.cache.hashes = hashes;
        let keep = if parts.contains(&Part::Problem) { Keep::Synced } else { Keep::Remade };
        self.put(&path(Part::Record), keep, |out| out.write_all(outcome.record.to_json().as_bytes())).map(drop)
    }

    /// The record goes last here: a stop halfway must leave the sign that there is more to remove.
    pub(super) fn withdraw(&self, place: &RelPath) -> Result<(), WriteError> {
        Part::ALL.iter().try_for_each(|(_, ending)| self.remove(&place.with_ending(ending)))
    }

    /// Removes the results of an input that no longer gets any of its own.
    pub fn withdraw_input(&self, input: &RelPath) -> Result<(), WriteError> {
        let slot = self.slot(input, false);
        if slot.record.is_some() && self.has_folder(&slot.place.parent()) { self.withdraw(&slot.place) } else { Ok(()) }
    }
}
