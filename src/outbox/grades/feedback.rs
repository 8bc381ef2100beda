//! `feedback/`: a page for each student. Only those are made again whose marks have changed, or that are damaged.

use std::collections::{BTreeMap, HashSet};

use puzzledrop_files::platform::names;
use puzzledrop_files::{Key, RelPath};
use puzzledrop_grading::{Cache, Gradebook, Student};
use rayon::prelude::*;

use crate::outbox::{Durability, Outbox, WriteError};
use crate::pages;

/// `known` is the manifest's record of the pages, which is brought up to date even if some cannot be written.
pub(super) fn publish(
    outbox: &Outbox,
    folder: &RelPath,
    book: &Gradebook,
    cache: &dyn Cache,
    known: &mut BTreeMap<String, (Key, u32)>,
) -> Result<(), WriteError> {
    outbox.make_folder(folder)?;
    let (terms, earlier) = (pages::feedback_terms(&book.assignment), std::mem::take(known));
    let publish_page = |student: &Student| {
        let (name, key) = (pages::feedback_name(student), Key::of(&(&terms, student)));
        let is_intact =
            |checksum| outbox.read(&folder.join(&name)).is_ok_and(|page| crc32fast::hash(&page) == checksum);
        if let Some(current) = earlier.get(&name).filter(|(then, checksum)| *then == key && is_intact(*checksum)) {
            return Ok((name, current.clone()));
        }
        let (page, is_whole) = pages::Feedback::new(&book.assignment, student).page(cache);
        outbox.update(&folder.join(&name), Durability::Unsynced, page.as_bytes())?;
        Ok((name, (if is_whole { key } else { Key::default() }, crc32fast::hash(page.as_bytes()))))
    };
    let published: Vec<Result<_, WriteError>> = book.students.par_iter().map(publish_page).collect();
    known.extend(published.iter().flatten().cloned());

    // A page of somebody who has left would be handed out with a mark that no longer stands.
    let current: HashSet<_> =
        book.students.iter().map(|student| names::key(pages::feedback_name(student).as_bytes())).collect();
    let is_stale = |path: &RelPath| {
        let is_ours = || outbox.read(path).is_ok_and(|page| pages::is_ours(&page));
        !current.contains(&names::key(path.name())) && path.is_directly_in(folder) && is_ours()
    };
    outbox.files_in(folder).filter(is_stale).try_for_each(|path| outbox.remove(&path))?;
    published.into_iter().try_for_each(|page| page.map(drop))
}
