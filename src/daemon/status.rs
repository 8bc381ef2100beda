//! How things stand, from the inbox and the records alone. It changes nothing and takes no lock.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};
use serde::Serialize;

use super::desk::{contents, inputs_hash, partition};
use crate::card::AssignmentCard;
use crate::config::Settings;
use crate::grading::Earlier;
use crate::inbox::{Inbox, Item, RelPath, Unread};
use crate::outbox::{Lock, Outbox, mirror};
use crate::record::{Record, SCHEMA, VERSION, sha256};

#[derive(Serialize)]
pub struct Standing {
    schema: u32,
    version: &'static str,
    /// Whether some process holds the outbox.
    pub running: bool,
    pub process: Option<u32>,
    /// How many files have each status.
    pub files: BTreeMap<String, usize>,
    /// The files and assignments that have no current result.
    pub waiting: Vec<String>,
    pub needs_a_person: Vec<Line>,
    pub assignments: Vec<Line>,
}

#[derive(Clone, Serialize)]
pub struct Line {
    pub input: String,
    pub status: String,
    pub summary: String,
}

pub fn look(settings: &Settings) -> Result<Standing> {
    if !settings.inbox.is_dir() {
        bail!("there is no inbox at {}; `puzzledrop init` makes one", settings.inbox.display());
    }
    let (inbox, outbox) = (Inbox::new(settings.inbox.clone(), settings)?, Outbox::new(settings.outbox.clone()));
    let holder = Lock::holder(&settings.outbox);
    let (running, process, files) = (holder.is_some(), holder.flatten(), BTreeMap::new());
    let mut standing = Standing {
        schema: SCHEMA,
        version: VERSION,
        running,
        process,
        files,
        waiting: vec![],
        needs_a_person: vec![],
        assignments: vec![],
    };

    let (mut assignments, on_disk) = partition(inbox.items(&inbox.scan(&RelPath::root())));
    let mut loose = Vec::new();
    for item in on_disk.into_iter().filter(|item| item.refusal().is_none()) {
        match contents(&inbox, &item, &crate::clock::budget()) {
            Ok((inner, files)) => {
                assignments.extend(inner);
                loose.extend(files.into_iter().filter(|item| !item.is_folder()));
            }
            Err(_) => standing.waiting.push(item.path.to_string()),
        }
    }
    for (path, items) in &assignments {
        standing.add_assignment(&outbox, path, &inputs_hash(path, items, settings));
    }
    let records: Vec<(String, Option<Record>)> =
        loose.iter().map(|item| (item.path.to_string(), current_record(item, &outbox, settings))).collect();
    let hashes: HashMap<&str, _> =
        records.iter().filter_map(|(input, record)| Some((input.as_str(), &record.as_ref()?.sha256))).collect();
    let has_its_problem = |record: &&Record| {
        record.problem.as_ref().is_none_or(|problem| hashes.get(problem.input.as_str()) == Some(&&problem.sha256))
    };
    for (input, record) in &records {
        let Some(Record { status, summary, .. }) = record.as_ref().filter(has_its_problem) else {
            standing.waiting.push(input.clone());
            continue;
        };
        *standing.files.entry(status.to_string()).or_default() += 1;
        standing.needs_a_person.extend(status.needs_a_person().then(|| Line {
            input: input.clone(),
            status: status.to_string(),
            summary: summary.clone(),
        }));
    }
    Ok(standing)
}

fn current_record(item: &Item, outbox: &Outbox, settings: &Settings) -> Option<Record> {
    let hash = match item.read() {
        Ok(bytes) => Some(sha256(&bytes)),
        Err(Unread::Refused(_)) => None,
        Err(_) => return None,
    };
    let slot = outbox.slot(&item.path, false);
    let is_current = |record: &Record| {
        record.sha256 == hash
            && record.is_by_this_version()
            && record.cache.settings == settings.bearing_on(record.kind)
    };
    slot.record.filter(|record| is_current(record) && outbox.is_whole(&slot.place, record))
}

impl Standing {
    fn add_assignment(&mut self, outbox: &Outbox, path: &RelPath, inputs: &str) {
        let place = mirror(path);
        let Earlier { cache: memory, has_sheet } = outbox.earlier_grading(&place);
        let (summary, review) = match outbox.grading_error(&place) {
            Some(message) if message.contains(inputs) => (message.lines().take(2).collect::<Vec<_>>().join(": "), None),
            None if memory.inputs == inputs && has_sheet => (memory.summary, Some(memory.review)),
            _ => return self.waiting.push(path.to_string()),
        };
        let card = AssignmentCard { path: path.clone(), place, summary, review };
        let line = Line { input: path.to_string(), status: card.outcome().to_owned(), summary: card.summary.clone() };
        self.needs_a_person.extend(card.needs_a_person().then(|| line.clone()));
        self.assignments.push(line);
    }
}
