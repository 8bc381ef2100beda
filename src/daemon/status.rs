//! What is done and what waits, from the inbox and the records alone. It changes nothing and takes no lock.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail};
use puzzledrop_core::job::Summary;
use puzzledrop_core::version::{SCHEMA, VERSION};
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Inbox, Item, Key, RelPath};
use serde::Serialize;

use crate::config::Settings;
use crate::execute::{contents, partition};
use crate::key::FileInputs;
use crate::outbox::{Lock, Outbox, mirror};
use crate::results::{AssignmentResult, FileResult, Results, stale_answers};

#[derive(Default, Serialize)]
pub struct StatusReport {
    schema: u32,
    version: &'static str,
    /// Whether some process holds the outbox.
    pub running: bool,
    pub process: Option<u32>,
    /// How far the gradings that are under way have come.
    pub progress: Option<String>,
    /// How many files have each status.
    pub files: BTreeMap<String, usize>,
    /// The files and assignments that have no current result.
    pub waiting: Vec<String>,
    /// For those of them that wait for a file, the cause.
    pub held_up: Vec<Line>,
    pub needs_a_person: Vec<Line>,
    pub assignments: Vec<Line>,
    /// What the index would show.
    #[serde(skip)]
    pub results: Results,
}

#[derive(Clone, Serialize)]
pub struct Line {
    pub input: String,
    pub status: String,
    pub summary: String,
}

pub fn look(settings: &Settings) -> Result<StatusReport> {
    if !settings.inbox.is_dir() {
        bail!("there is no inbox at {}; `puzzledrop init` makes one", shown(&settings.inbox));
    }
    let (inbox, outbox) =
        (Inbox::new(settings.inbox.clone(), settings.read_rules()), Outbox::new(settings.outbox.clone()));
    let holder = Lock::holder(&settings.outbox);
    let (running, process) = (holder.is_some(), holder.flatten());
    let mut report = StatusReport { schema: SCHEMA, version: VERSION, running, process, ..StatusReport::default() };

    report.progress = outbox.progress_told().filter(|_| running);

    let all = inbox.items(&inbox.scan(&RelPath::root()));
    let (mut assignments, on_disk) = partition(all.clone());
    let mut loose = Vec::new();
    for item in on_disk.into_iter().filter(|item| item.refusal().is_none()) {
        match contents(&item, &puzzledrop_files::clock::budget()) {
            Ok((inner, files)) => {
                assignments.extend(inner);
                loose.extend(files.into_iter().filter(|item| !item.is_folder()));
            }
            Err(_) => report.waiting.push(item.path.to_string()),
        }
    }
    for (path, items) in &assignments {
        report.add_assignment(&outbox, path, &crate::key::of_assignment(path, items, settings));
    }
    report.add_files(&outbox, loose, settings);
    report.held_up = report.waiting.iter().filter_map(|input| cause_of_wait(input, &all, settings)).collect();
    Ok(report)
}

/// `items` are sorted by path.
fn cause_of_wait(input: &str, items: &[Item], settings: &Settings) -> Option<Line> {
    let path = RelPath::from(input);
    let from_there = items[items.partition_point(|item| item.path < path)..].iter();
    let alike = from_there.take_while(|item| item.path.as_bytes().starts_with(path.as_bytes()));
    let summary = alike.filter(|item| item.path.strip(&path).is_some()).find_map(|item| {
        if item.has_writer() == Some(true) {
            return Some(format!("{} is still being written", item.path));
        }
        (item.quiet_for() < settings.settle()).then(|| format!("{} has just changed", item.path))
    })?;
    Some(Line { input: input.to_owned(), status: "waiting".to_owned(), summary })
}

/// The file's published result, if it is current for the problem that it names.
fn current_result(item: &Item, outbox: &Outbox, settings: &Settings) -> Option<FileResult> {
    let (content, slot) = (item.content_id().ok()?, outbox.slot(&item.path, false));
    let stored = outbox.current(&slot, |stored| {
        let inputs = FileInputs { content: &content, problem: stored.problem.as_ref(), is_given_as_problem: false };
        crate::key::of_file(&inputs, stored.kind, settings)
    })?;
    let (path, place, summary) = (item.path.clone(), Some(slot.place.clone()), stored.summary.clone());
    Some(FileResult { path, place, outputs: stored.files(), arrived: item.arrived(), summary, weight: 0 })
}

impl StatusReport {
    fn add_files(&mut self, outbox: &Outbox, mut items: Vec<Item>, settings: &Settings) {
        items.sort_by(|a, b| a.path.cmp(&b.path));
        let results: Vec<Arc<FileResult>> =
            items.iter().filter_map(|item| current_result(item, outbox, settings)).map(Arc::new).collect();
        let mut current: BTreeMap<&RelPath, &Summary> =
            results.iter().map(|file| (&file.path, &file.summary)).collect();
        for stale in stale_answers(&results) {
            current.remove(&results[stale.answer].path);
        }
        for item in &items {
            let Some(Summary { input, status, headline, .. }) = current.get(&item.path) else {
                self.waiting.push(item.path.to_string());
                continue;
            };
            *self.files.entry(status.to_string()).or_default() += 1;
            if status.needs_a_person() {
                let line = Line { input: input.clone(), status: status.to_string(), summary: headline.clone() };
                self.needs_a_person.push(line);
            }
        }
        self.results.files = results.iter().filter(|file| current.contains_key(&file.path)).cloned().collect();
    }

    fn add_assignment(&mut self, outbox: &Outbox, path: &RelPath, key: &Key) {
        let place = mirror(path);
        let cache = outbox.grades_cache(&place);
        let (summary, review) = match outbox.grading_error(&place) {
            Some(message) if message.contains(key.as_str()) => {
                (message.lines().take(2).collect::<Vec<_>>().join(": "), None)
            }
            None if cache.inputs == *key && outbox.has_grades_sheet(&place) => (cache.summary, Some(cache.review)),
            _ => return self.waiting.push(path.to_string()),
        };
        let result = AssignmentResult { path: path.clone(), place, summary, review, ..AssignmentResult::default() };
        let line = Line { input: path.to_string(), status: result.label().to_owned(), summary: result.summary.clone() };
        self.needs_a_person.extend(result.needs_a_person().then(|| line.clone()));
        self.assignments.push(line);
        self.results.assignments.push(result);
    }
}
