//! Asking a course site for new work without reading the whole class, and returning early feedback.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use parking_lot::Mutex;
use puzzledrop_connect::{Connection, Link, Site, SiteError};
use puzzledrop_core::budget::Budget;
use puzzledrop_files::{Folder, Key, RelPath, sha256};
use puzzledrop_grading::{History, NoCache, Submission};

use super::batch::Batch;
use crate::course::{Course, Setup};
use crate::pages::Feedback;
use crate::results::Results;

/// A poll shows only new work, so everything is read again after this, for changed dates and teams.
const LONGEST_TRUST: Duration = Duration::from_secs(3600);
/// The site's clock may be so far behind ours.
const CLOCK_SLACK: Duration = Duration::from_secs(600);
const MOST_COMMENT_BYTES: usize = 12_000;

/// By assignment.
#[derive(Default)]
pub struct Polls(Mutex<HashMap<RelPath, Poll>>);

#[derive(Clone)]
struct Poll {
    link: Link,
    site: Arc<dyn Site>,
    opened: Instant,
    /// What the site had to tell since that time, just before it was last read.
    seen: (Timestamp, String),
    /// The folder's key and its results, once that reading has been dealt with in full.
    done: Option<(Key, Results)>,
    /// Each student and work that has its early feedback.
    answered: Arc<Mutex<HashSet<(String, String)>>>,
}

impl Polls {
    /// The last results, if neither the folder nor the site has anything new.
    pub fn unchanged(&self, path: &RelPath, key: &Key, budget: &Budget) -> Option<Results> {
        let poll = self.0.lock().get(path).filter(|poll| poll.opened.elapsed() < LONGEST_TRUST)?.clone();
        let (_, results) = poll.done.filter(|(then, _)| then == key)?;
        poll.site.activity(poll.seen.0, budget).is_ok_and(|now| now == poll.seen.1).then_some(results)
    }

    pub fn connect(&self, path: &RelPath, link: &Link, budget: &Budget) -> Result<Connection, SiteError> {
        let known = self.0.lock().remove(path).filter(|poll| poll.link == *link);
        let answered = known.as_ref().map(|poll| poll.answered.clone()).unwrap_or_default();
        let (site, opened) = match known.filter(|poll| poll.opened.elapsed() < LONGEST_TRUST) {
            Some(poll) => (poll.site, poll.opened),
            None => (link.open(budget)?, Instant::now()),
        };
        let since = Timestamp::now().saturating_sub(CLOCK_SLACK).unwrap_or_default();
        let seen = (since, site.activity(since, budget)?);
        let connection = Connection::read(site.clone(), budget)?;
        self.0.lock().insert(path.clone(), Poll { link: link.clone(), site, opened, seen, done: None, answered });
        Ok(connection)
    }

    pub fn finish(&self, path: &RelPath, key: Key, results: &Results) {
        self.0.lock().entry(path.clone()).and_modify(|poll| poll.done = Some((key, results.clone())));
    }
}

impl Batch<'_> {
    /// Gives each new submission its automatic feedback, if the assignment asks for that.
    pub(super) fn return_early_feedback(&self, folder: &Folder, course: &Course, history: &History) -> Result<()> {
        let (executor, stopped) = (self.executor, |_| anyhow!("the work could not be judged at present"));
        let answered = executor.polls.0.lock().get(folder.path).map(|poll| poll.answered.clone());
        let Some((connection, answered)) = course.connection.as_ref().zip(answered) else { return Ok(()) };
        let setup = Setup::read(folder, &executor.settings, self.budget).map_err(stopped)?;
        let work_of = |id: &str| connection.entry(id).and_then(|entry| Some((entry, entry.work_mark()?)));
        let is_new = |student: &Submission| {
            work_of(&student.id).is_some_and(|(_, mark)| !answered.lock().contains(&(student.id.clone(), mark)))
        };
        if !setup.early_feedback || !course.class.submissions.iter().any(is_new) {
            return Ok(());
        }
        // The marked cases' seeds cannot be worked out from this one, and handing in again brings the same cases.
        let seeds: Vec<u64> =
            setup.assignment.parts.programs().map(|(_, task)| task.generated.seed).chain(history.seed).collect();
        let seed = u64::from_str_radix(&sha256(format!("early {seeds:?}").as_bytes())[..15], 16).ok();
        let (rehearsal, private) =
            (course.rehearsal(setup.assignment, is_new), [executor.inbox.root(), executor.outbox.root()]);
        let book = rehearsal
            .grade(&History { seed, ..History::default() }, &NoCache, &private, self.budget, &|_, _| ())
            .map_err(stopped)?;
        for student in &book.students {
            let Some((entry, mark)) = work_of(&student.id) else { continue };
            let text = Feedback::new(&book.assignment, student).early().without_points();
            let text = format!(
                "Automatic feedback ({mark}). It is no grade.\n\n{}",
                &text[..text.floor_char_boundary(MOST_COMMENT_BYTES)]
            );
            connection.site.comment_once(entry, &mark, &text, self.budget)?;
            answered.lock().insert((student.id.clone(), mark));
        }
        Ok(())
    }
}
