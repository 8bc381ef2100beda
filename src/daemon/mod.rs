//! Working through the inbox, once or until stopped.
//!
//! One thread runs the loop: it scans, tells the pure planner what it saw and what the workers report,
//! and does what the planner says.

mod desk;
mod journal;
mod once;
mod plan;
pub mod status;
mod task;
mod watch;
mod workers;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender};
pub use journal::{Verbosity, progress_bar};
pub use once::grade;
pub use plan::Unfinished;

use self::desk::Desk;
use self::journal::Journal;
use self::plan::{Action, Event, Hint, Now, Planner, Rules};
use self::task::Report;
use self::watch::{Notice, Root};
use self::workers::Workers;
use crate::card::Results;
use crate::config::Settings;
use crate::core::budget::Budget;
use crate::inbox::{Node, RelPath};
use crate::outbox::{INDEX, Lock, LockError};
use crate::platform;

/// How often the two folders are checked for having been replaced.
const PULSE: Duration = Duration::from_millis(500);
/// A new folder is scanned again after this, for files that came before its watch was in place.
const SECOND_LOOK: Duration = Duration::from_millis(250);
/// How long a stop waits for the workers. Leaving without them is safe.
const GRACE: Duration = Duration::from_millis(700);
const SHORTEST_POLL: Duration = Duration::from_millis(50);
/// So that a flood of events cannot keep the loop from acting on them.
const MOST_MESSAGES_AT_ONCE: usize = 4096;

enum Message {
    Notice(Notice),
    Finished(RelPath, Report),
    Stop,
}

/// How things stand at the end.
pub struct Ending {
    pub results: Results,
    pub unfinished: Unfinished,
    pub was_stopped: bool,
}

struct Daemon {
    desk: Arc<Desk>,
    planner: Planner,
    workers: Workers,
    budgets: HashMap<RelPath, Budget>,
    messages: (Sender<Message>, Receiver<Message>),
    start: Instant,
    lock: Option<Lock>,
    root: Root,
    /// `None` while polling, and in a single run.
    watcher: Option<notify::RecommendedWatcher>,
    /// The scans that are to come. There is always one of the root.
    looks: BTreeMap<RelPath, Instant>,
    was_stopped: bool,
}

/// Works through the inbox, and then, if it `keeps_watching`, goes on until a signal comes.
pub fn run(settings: Settings, verbosity: Verbosity, keeps_watching: bool) -> Result<Ending> {
    let (desk, lock) = once::open(settings, Journal::new(verbosity, false), keeps_watching)?;
    let (desk, messages) = (Arc::new(desk), crossbeam_channel::unbounded());
    let (Desk { settings, journal, .. }, sender, mut signals) = (&*desk, messages.0.clone(), 0);
    let stop = move || {
        signals += 1;
        if sender.send(Message::Stop).is_err() || signals > 1 {
            std::process::exit(130);
        }
    };
    platform::on_stop_signal(stop).context("cannot handle signals")?;
    let (worker_desk, sender) = (Arc::clone(&desk), messages.0.clone());
    let perform = move |task: &task::Task, budget: &Budget| {
        _ = sender.send(Message::Finished(task.path.clone(), worker_desk.perform(task, budget)))
    };
    let workers =
        Workers::spawn(settings.workers(), settings.file_bytes(), perform).context("cannot start the workers")?;
    let index = std::path::absolute(settings.outbox.join(INDEX)).unwrap_or_default();
    let (inbox, outbox) = (settings.inbox.display(), settings.outbox.display());
    journal.note(&format!(
        "{} {inbox}; results go to {outbox}; open {}",
        if keeps_watching { "watching" } else { "reading" },
        index.display()
    ));

    let planner =
        Planner::new(Rules { settle: settings.settle(), rescan: settings.rescan(), persists: keeps_watching });
    let (root, start) = (Root::find(&settings.inbox), Instant::now());
    let looks = BTreeMap::new();
    let mut daemon = Daemon {
        desk,
        planner,
        workers,
        budgets: HashMap::new(),
        messages,
        start,
        lock: Some(lock),
        root,
        watcher: None,
        looks,
        was_stopped: false,
    };
    let worked = daemon.work();
    let ending = daemon.finish();
    worked.and(ending)
}

impl Daemon {
    fn now(&self) -> Now {
        Now { running: self.start.elapsed(), wall: platform::now() }
    }

    fn work(&mut self) -> Result<()> {
        self.watch_afresh();
        let (mut finished, mut next_pulse) = (0, Instant::now() + PULSE);
        loop {
            if Instant::now() >= next_pulse {
                self.check_folders()?;
                next_pulse = Instant::now() + PULSE;
            }
            let now = Instant::now();
            for (path, _) in self.looks.extract_if(.., |_, at| *at <= now).collect::<Vec<_>>() {
                self.scan(path, Hint::None);
            }
            let wants_another_turn = self.act();
            self.desk.journal.progress(std::mem::take(&mut finished), self.planner.pending());
            if self.planner.pending() == 0 {
                self.desk.outbox.end_burst();
            }
            if self.was_stopped || (!self.desk.is_live && self.planner.pending() == 0) {
                return Ok(());
            }
            let planned = self.planner.next_due().filter(|_| self.lock.is_some()).map(|due| self.start + due);
            let deadline = self
                .looks
                .values()
                .copied()
                .chain(planned)
                .chain(wants_another_turn.then_some(now))
                .fold(next_pulse, Instant::min);
            finished = self.receive(deadline);
        }
    }

    /// Returns whether the planner has heard something since, that it may want to act on.
    fn act(&mut self) -> bool {
        let (mut tasks, mut has_scanned) = (Vec::new(), false);
        // Nothing is written into an outbox that is not ours.
        let actions = if self.lock.is_some() { self.planner.actions(self.now()) } else { Vec::new() };
        for action in actions {
            match action {
                Action::Start(task) => {
                    let budget = crate::clock::budget();
                    self.budgets.insert(task.path.clone(), budget.clone());
                    tasks.push((task, budget));
                }
                Action::Cancel(path) => self.budgets.get(&path).map_or((), Budget::cancel),
                Action::Scan(path) => {
                    self.scan(path, Hint::None);
                    has_scanned = true;
                }
                Action::Warn(message) => self.desk.journal.warn(&message),
            }
        }
        self.workers.submit(tasks);
        has_scanned
    }

    /// Waits for messages, takes them in, and returns how many units were finished.
    fn receive(&mut self, deadline: Instant) -> usize {
        let receiver = self.messages.1.clone();
        let (mut noticed, mut finished, mut has_lost_events) = (BTreeMap::new(), 0, false);
        for message in
            receiver.recv_deadline(deadline).into_iter().chain(receiver.try_iter()).take(MOST_MESSAGES_AT_ONCE)
        {
            match message {
                // Of several events for one path, the last that says anything counts.
                Message::Notice(Notice::At(path, Hint::None)) => _ = noticed.entry(path).or_insert(Hint::None),
                Message::Notice(Notice::At(path, hint)) => _ = noticed.insert(path, hint),
                Message::Notice(Notice::Overflow) => has_lost_events = true,
                Message::Notice(Notice::Broken(why)) => {
                    if self.watcher.take().is_some() {
                        self.say_polling(&why);
                        self.scan(RelPath::root(), Hint::None);
                    }
                }
                Message::Finished(path, report) => {
                    finished += usize::from(
                        report.as_ref().is_ok_and(|results| results.files.iter().all(|card| card.place.is_some()))
                            && !path.is_root(),
                    );
                    self.budgets.remove(&path);
                    self.planner.handle(Event::Finished(path, report), self.now());
                }
                Message::Stop => self.was_stopped = true,
            }
        }
        for (path, hint) in noticed {
            if !self.was_stopped && !self.desk.inbox.ignores(&path) && self.scan(path.clone(), hint) {
                self.looks.insert(path, Instant::now() + SECOND_LOOK);
            }
        }
        if has_lost_events {
            self.desk.journal.note("too many events at once; scanning the whole inbox");
            self.watch_afresh();
        }
        finished
    }

    /// Returns whether there is a folder at `start`.
    fn scan(&mut self, start: RelPath, hint: Hint) -> bool {
        let listing = self.desk.inbox.scan(&start);
        let is_folder = listing.first() == Some(&(start.clone(), Node::Folder));
        if start.is_root() && self.desk.is_live {
            let settings = &self.desk.settings;
            let pause = if self.watcher.is_some() {
                settings.rescan()
            } else {
                settings.settle().max(SHORTEST_POLL).min(settings.rescan())
            };
            self.looks.insert(RelPath::root(), Instant::now() + pause);
        }
        self.planner.handle(Event::Scanned { start, listing, hint }, self.now());
        is_folder
    }

    /// The watch comes before the scan, so that no file falls between them.
    fn watch_afresh(&mut self) {
        self.watcher = None;
        if self.desk.is_live && !self.desk.settings.watch.poll && self.root.exists() {
            let sender = self.messages.0.clone();
            let watcher = watch::watch(self.desk.inbox.root(), move |notice| _ = sender.send(Message::Notice(notice)));
            self.watcher = watcher.inspect_err(|why| self.say_polling(why)).ok();
        }
        self.scan(RelPath::root(), Hint::None);
    }

    fn say_polling(&self, why: &notify::Error) {
        self.desk.journal.warn(&format!(
            "cannot watch the inbox ({why}); polling it every {} ms instead",
            self.desk.settings.watch.settle_ms
        ));
    }

    fn check_folders(&mut self) -> Result<()> {
        let (desk, was_locked) = (Arc::clone(&self.desk), self.lock.is_some());
        if !(self.lock.as_ref().is_some_and(Lock::is_in_place) && desk.journal.is_log_in_place()) {
            match self.lock.take().filter(Lock::is_in_place).map_or_else(|| Lock::take(desk.outbox.root()), Ok) {
                Ok(lock) => {
                    self.lock = Some(lock);
                    desk.outbox.end_burst();
                    desk.journal.open_log(desk.outbox.root());
                    desk.journal.note("the outbox was emptied or replaced; filling it again");
                    self.planner.handle(Event::OutboxReplaced, self.now());
                }
                Err(why @ LockError::Failed(..)) if desk.is_live && was_locked => desk.journal.warn(&why.to_string()),
                Err(LockError::Failed(..)) if desk.is_live => {}
                Err(why) => return Err(why.into()),
            }
        }
        if self.root.has_changed() {
            self.root = Root::find(desk.inbox.root());
            if self.root.exists() {
                desk.journal.note("the inbox is a new folder; reading it")
            } else {
                desk.journal.warn("the inbox is gone; waiting for it")
            }
            self.watch_afresh();
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Ending> {
        self.watcher = None;
        self.budgets.values().for_each(Budget::cancel);
        let deadline = Instant::now() + GRACE;
        while self.planner.has_started_tasks() && Instant::now() < deadline {
            self.receive(deadline);
        }
        self.desk.journal.progress(0, 0);
        let results = self.planner.results();
        if self.lock.as_ref().is_some_and(Lock::is_in_place) {
            // Files that were not reached yet would be missing from a cross-check.
            let written = self.desk.outbox.publish_overview(&results, self.planner.has_seen_every_file(), false);
            match written {
                Err(why) if self.desk.is_live => self.desk.journal.warn(&why.to_string()),
                written => written?,
            }
        }
        Ok(Ending { results, unfinished: self.planner.unfinished(), was_stopped: self.was_stopped })
    }
}
