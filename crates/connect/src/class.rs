//! From a site's roll to submissions, with their files on our own disk.

use std::fs;
use std::io::{self, Write};
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use puzzledrop_core::budget::Budget;
use puzzledrop_files::platform::{self, names};
use puzzledrop_files::{Inbox, Item, Node, RelPath, Stamp, sha256};
use puzzledrop_grading::{Content, Id, Schedule, Submission, SubmissionTime, SubmittedFile};

use crate::site::{Entry, RemoteFile, Result, Roll, Site, SiteError};

const TYPED_NAME: &str = "online text.html";
const MOST_NAME_BYTES: usize = 150;

/// A site, and what it held when it was read.
#[derive(Clone)]
pub struct Connection {
    pub site: Arc<dyn Site>,
    pub roll: Arc<Roll>,
}

/// Where fetched files are kept, so that each is fetched once.
pub struct Store {
    pub folder: Inbox,
    pub most_file_bytes: u64,
}

impl Connection {
    pub fn read(site: Arc<dyn Site>, budget: &Budget) -> Result<Self> {
        Ok(Self { roll: site.roll(budget)?.into(), site })
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.roll.entries.iter().find(|entry| entry.id == id)
    }

    /// Gives the schedule the site's dates where it has none. Returns a note if its penalty had to go.
    pub fn complete(&self, schedule: &mut Schedule) -> Option<String> {
        let zone = schedule.zone.get_or_insert_with(TimeZone::system);
        let [due, closes] = [self.roll.due, self.roll.closes].map(|time| time.map(|time| zone.to_datetime(time)));
        (schedule.due, schedule.closes) = (schedule.due.or(due), schedule.closes.or(closes));
        let dropped = schedule.late_per_day.take_if(|_| self.roll.takes_off_for_lateness);
        dropped.map(|_| "The site has a late policy of its own, so `late_per_day` is not applied as well.".to_owned())
    }

    /// Sorted by key.
    pub fn submissions(&self, schedule: &Schedule, store: &Store, budget: &Budget) -> Result<Vec<Submission>> {
        let zone = schedule.zone.clone().unwrap_or_else(TimeZone::system);
        let on_clock = |time: Timestamp| zone.to_datetime(time);
        let mut submissions = Vec::new();
        for entry in &self.roll.entries {
            let mut deadline = schedule.deadline(entry.due.map(on_clock));
            deadline.due = entry.due.map(on_clock).or(deadline.due);
            deadline.closes =
                entry.closes.max(entry.due.filter(|_| entry.closes.is_some())).map(on_clock).or(deadline.closes);
            submissions.push(Submission {
                key: Id::new(&entry.id),
                id: entry.id.clone(),
                name: entry.name.clone(),
                group: entry.team.clone(),
                is_excused_on_site: entry.is_excused,
                files: self.files_of(entry, store, budget)?,
                time: entry
                    .work
                    .as_ref()
                    .map_or(SubmissionTime::Unknown, |work| SubmissionTime::At(on_clock(work.time))),
                deadline,
                doubts: entry.doubt.clone().into_iter().collect(),
                ..Submission::default()
            });
        }
        submissions.sort_by(|a, b| a.key.cmp(&b.key));
        submissions.dedup_by(|a, b| a.key == b.key);
        Ok(submissions)
    }

    fn files_of(&self, entry: &Entry, store: &Store, budget: &Budget) -> Result<Vec<SubmittedFile>> {
        let Some(work) = &entry.work else { return Ok(Vec::new()) };
        let mut files = Vec::new();
        for RemoteFile { name, matched_name, url, size, identity } in &work.files {
            let item = store.keep(identity, name, *size, || self.site.download(url, *size, budget))?;
            files.push(SubmittedFile::new(&item, name.clone(), matched_name.clone()));
        }
        if let Some(html) = &work.typed {
            let item = store.keep(html, TYPED_NAME, html.len() as u64, || Ok(html.clone().into()))?;
            files.push(SubmittedFile {
                content: Content::TypedPage,
                ..SubmittedFile::new(&item, TYPED_NAME.to_owned(), String::new())
            });
        }
        Ok(files)
    }
}

impl Store {
    /// The site's name for the file decides only the last name of its path, and cannot lead out of the store.
    fn keep(&self, identity: &str, name: &str, size: u64, fetch: impl FnOnce() -> Result<Vec<u8>>) -> Result<Item> {
        let last = name.rsplit(['/', '\\']).next().unwrap_or(name).replace(char::is_control, "_");
        let last = names::as_stem(&last[last.ceil_char_boundary(last.len().saturating_sub(MOST_NAME_BYTES))..]);
        let last = if last.trim_matches('.').is_empty() { "file" } else { &last };
        let path = RelPath::from(&sha256(identity.as_bytes())[..16]).join(last);
        if size > self.most_file_bytes {
            return Ok(self.folder.item(path, Node::Closed(io::ErrorKind::FileTooLarge)));
        }
        let file = path.on_disk(self.folder.root());
        let failed = |why: io::Error| {
            SiteError(format!("cannot keep a fetched file in {}: {why}", platform::shown(self.folder.root())))
        };
        if !file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == size) {
            let bytes = fetch()?;
            let write = || {
                fs::create_dir_all(path.parent().on_disk(self.folder.root()))?;
                let mut temporary = tempfile::NamedTempFile::new_in(self.folder.root())?;
                temporary.write_all(&bytes)?;
                temporary.as_file().sync_all()?;
                platform::put_in_place(temporary.into_temp_path(), &file)
            };
            write().map_err(failed)?;
        }
        Ok(self.folder.item(path, Node::File(Stamp::of(&file.symlink_metadata().map_err(failed)?))))
    }
}
