//! One input's outputs and record: whether they are current, and replacing them.

use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;

use parking_lot::{Condvar, Mutex};
use puzzledrop_core::job::Summary;
use puzzledrop_files::platform::names::folded;
use puzzledrop_files::{Key, RelPath, sha256};

use super::record::{Record, StoredResult};
use super::{Durability, Outbox, Outputs, WriteError, names};
use crate::results::OutputFile;

/// Where an input's results are or will be, and the record that is there.
pub struct Slot {
    pub place: RelPath,
    pub stored: Option<StoredResult>,
}

/// Inputs whose names differ only in letter case are published one at a time, since the outbox may treat them as one.
#[derive(Default)]
pub(super) struct NameLocks {
    taken: Mutex<HashSet<String>>,
    freed: Condvar,
}

struct NameLock<'t>(&'t NameLocks, String);

impl NameLocks {
    fn take(&self, name: String) -> NameLock<'_> {
        let mut taken = self.taken.lock();
        self.freed.wait_while(&mut taken, |taken| taken.contains(&name));
        taken.insert(name.clone());
        NameLock(self, name)
    }
}

impl Drop for NameLock<'_> {
    fn drop(&mut self) {
        self.0.taken.lock().remove(&self.1);
        self.0.freed.notify_all();
    }
}

impl Outbox {
    pub(super) fn stored_at(&self, place: &RelPath) -> Option<StoredResult> {
        if self.new_folders.lock().is_vacant(place) {
            return None;
        }
        StoredResult::from_json(&self.read(&place.with_ending(OutputFile::Record.ending())).ok()?)
    }

    /// `has_name_clash` when a folder beside the input has a name that one of its outputs would take.
    pub fn slot(&self, input: &RelPath, has_name_clash: bool) -> Slot {
        let name = input.to_string();
        let at = |place: RelPath| Slot { stored: self.stored_at(&place), place };
        let is_ours = |slot: &Slot| slot.stored.as_ref().is_some_and(|stored| stored.summary.input == name);
        // In an outbox that folds letter case, the first to come keeps the plain name.
        let is_taken_by_namesake =
            |slot: &Slot| slot.stored.as_ref().is_some_and(|stored| folded(&stored.summary.input) == folded(&name));
        let plain = match names::plain_place(input).filter(|_| !has_name_clash).map(at) {
            Some(plain) if is_ours(&plain) => return plain,
            plain => plain.filter(|plain| !is_taken_by_namesake(plain)),
        };
        match (at(names::aliased_place(input)), plain) {
            (aliased, _) if is_ours(&aliased) => aliased,
            (aliased, plain) => Slot { place: plain.unwrap_or(aliased).place, stored: None },
        }
    }

    /// The slot's result, if it has the key that `key_for` gives for it and none of its outputs is damaged.
    pub fn current<'s>(&self, slot: &'s Slot, key_for: impl FnOnce(&Summary) -> Key) -> Option<&'s StoredResult> {
        let stored = slot.stored.as_ref().filter(|stored| stored.key == key_for(&stored.summary))?;
        let is_intact = |(file, hash): (&OutputFile, &String)| {
            self.hash(&slot.place.with_ending(file.ending())).is_ok_and(|found| found == *hash)
        };
        stored.hashes.iter().all(is_intact).then_some(stored)
    }

    /// One output as it was written, if it is still whole.
    pub fn output(&self, slot: &Slot, file: OutputFile) -> Option<Vec<u8>> {
        let hash = slot.stored.as_ref()?.hashes.get(&file)?;
        self.read(&slot.place.with_ending(file.ending())).ok().filter(|bytes| sha256(bytes) == *hash)
    }

    /// Replaces the input's results, and returns their place.
    pub fn publish(
        &self,
        input: &RelPath,
        has_name_clash: bool,
        outputs: &Outputs,
        key: &Key,
    ) -> Result<RelPath, WriteError> {
        let _lock = self.name_locks.take(folded(&outputs.summary.input));
        let place = self.slot(input, has_name_clash).place;
        self.make_folder(&place.parent())?;
        if let Some(plain) = names::plain_place(input).filter(|_| has_name_clash) {
            self.withdraw(&plain)?;
        }
        match self.publish_at(&place, outputs, key) {
            // A folder has taken one of the names, or this file system allows only shorter ones.
            Err(error) if matches!(error.cause.kind(), ErrorKind::IsADirectory | ErrorKind::InvalidFilename) => {
                let aliased = names::aliased_place(input);
                self.withdraw(&place)?;
                self.publish_at(&aliased, outputs, key).map(|()| aliased)
            }
            published => published.map(|()| place),
        }
    }

    /// The old record goes first and the new one comes last, so a record always describes what lies beside it.
    fn publish_at(&self, place: &RelPath, outputs: &Outputs, key: &Key) -> Result<(), WriteError> {
        let (files, path) = (outputs.files(), |file: OutputFile| place.with_ending(file.ending()));
        let is_untouched = self.new_folders.lock().occupy(place);
        let remove = |file: OutputFile| if is_untouched { Ok(()) } else { self.remove(&path(file)) };
        remove(OutputFile::Record)?;
        let mut hashes = BTreeMap::new();
        for &file in &files {
            // A generated problem is the one output that a later version could not make again.
            let durability = if file == OutputFile::Problem { Durability::Synced } else { Durability::Unsynced };
            hashes.insert(file, self.put(&path(file), durability, |out| outputs.write(file, out))?);
        }
        for (file, _) in
            OutputFile::ALL.into_iter().filter(|(file, _)| !files.contains(file) && *file != OutputFile::Record)
        {
            remove(file)?;
        }
        let names = files.iter().map(|&file| RelPath::root().join(path(file).name()).to_string()).collect();
        let record = Record::new(outputs, names, hashes, key.clone());
        let durability = if files.contains(&OutputFile::Problem) { Durability::Synced } else { Durability::Unsynced };
        self.put(&path(OutputFile::Record), durability, |out| out.write_all(record.to_json().as_bytes())).map(drop)
    }

    /// The record is removed last, so that after a crash it shows that there is more to remove.
    pub(super) fn withdraw(&self, place: &RelPath) -> Result<(), WriteError> {
        OutputFile::ALL.iter().try_for_each(|(_, ending)| self.remove(&place.with_ending(ending)))
    }

    /// Removes the results of an input that no longer gets any of its own.
    pub fn withdraw_input(&self, input: &RelPath) -> Result<(), WriteError> {
        let slot = self.slot(input, false);
        if slot.stored.is_some() && self.has_folder(&slot.place.parent()) { self.withdraw(&slot.place) } else { Ok(()) }
    }
}
