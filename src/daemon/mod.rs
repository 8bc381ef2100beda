//! Working through the inbox, once or until stopped.
//!
//! One thread runs the loop: it scans, tells the pure planner what it saw and what the workers report,
//! and does what the planner says.

mod execute;
mod logger;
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
pub use logger::{Verbosity, progress_bar};
pub use once::grade;
pub use plan::Unfinished;

use self::execute::Executor;
use self::logger::Logger;
use self::plan::{Action, Event, Hint, Now, Planner, Rules};
use self::task::TaskResult;
use self::watch::{Notice, Root};
use self::workers::Workers;
use crate::config::Settings;
use crate::core::budget::Budget;
use crate::inbox::{Node, RelPath};
use crate::outbox::{INDEX, Lock, LockError};
use crate::platform;
use crate::results::Results;

/// How often the two folders are checked for having been replaced.
const FOLDER_CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// A new folder is scanned again after this, for files that came before its watch was in place.
const NEW_FOLDER_RESCAN: Duration = Duration::from_millis(250);
/// How long a stop waits for the workers. Exiting earlier is safe, since every write is atomic.
const STOP_TIMEOUT: Duration = Duration::from_millis(700);
const SHORTEST_POLL: Duration = Duration::from_millis(50);
/// So that a flood of events cannot keep the loop from acting on them.
const MOST_MESSAGES_AT_ONCE: usize = 4096;

enum Message {
    Notice(Notice),
    Finished(RelPath, TaskResult),
    Stop,
}

/// What a run has done, and what it has left undone.
pub struct RunSummary {
    pub results: Results,
    pub unfinished: Unfinished,
    pub was_stopped: bool,
}

struct Daemon {
    executor: Arc<Executor>,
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
    scans_due: BTreeMap<RelPath, Instant>,
    was_stopped: bool,
}

/// Works through the inbox, and then, if it `keeps_watching`, goes on until a signal comes.
pub fn run(settings: Settings, verbosity: Verbosity, keeps_watching: bool) -> Result<RunSummary> {
    let (executor, lock) = once::open(settings, Logger::new(verbosity, false), keeps_watching)?;
    let (executor, messages) = (Arc::new(executor), crossbeam_channel::unbounded());
    let (Executor { settings, logger, .. }, sender, mut signals) = (&*executor, messages.0.clone(), 0);
    let stop = move || {
        signals += 1;
        if sender.send(Message::Stop).is_err() || signals > 1 {
            std::process::exit(130);
        }
    };
    platform::on_stop_signal(stop).context("cannot handle signals")?;
    let (shared_executor, sender) = (Arc::clone(&executor), messages.0.clone());
    let perform = move |task: &task::Task, budget: &Budget| {
        _ = sender.send(Message::Finished(task.path.clone(), shared_executor.perform(task, budget)))
    };
    let workers =
        Workers::spawn(settings.workers(), settings.file_bytes(), perform).context("cannot start the workers")?;
    let index = std::path::absolute(settings.outbox.join(INDEX)).unwrap_or_default();
    let (inbox, outbox) = (settings.inbox.display(), settings.outbox.display());
    logger.note(&format!(
        "{} {inbox}; results go to {outbox}; open {}",
        if keeps_watching { "watching" } else { "reading" },
        index.display()
    ));

    let planner =
        Planner::new(Rules { settle: settings.settle(), rescan: settings.rescan(), persists: keeps_watching });
    let (root, start) = (Root::find(&settings.inbox), Instant::now());
    let scans_due = BTreeMap::new();
    let mut daemon = Daemon {
        executor,
        planner,
        workers,
        budgets: HashMap::new(),
        messages,
        start,
        lock: Some(lock),
        root,
        watcher: None,
        scans_due,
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
        let (mut finished, mut next_folder_check) = (0, Instant::now() + FOLDER_CHECK_INTERVAL);
        loop {
            if Instant::now() >= next_folder_check {
                self.check_folders()?;
                next_folder_check = Instant::now() + FOLDER_CHECK_INTERVAL;
            }
            let now = Instant::now();
            for (path, _) in self.scans_due.extract_if(.., |_, at| *at <= now).collect::<Vec<_>>() {
                self.scan(path, Hint::None);
            }
            let wants_another_turn = self.act();
            self.executor.logger.progress(std::mem::take(&mut finished), self.planner.pending());
            if self.planner.pending() == 0 {
                self.executor.outbox.end_burst();
            }
            if self.was_stopped || (!self.executor.is_live && self.planner.pending() == 0) {
                return Ok(());
            }
            let planned = self.planner.next_due().filter(|_| self.lock.is_some()).map(|due| self.start + due);
            let deadline = self
                .scans_due
                .values()
                .copied()
                .chain(planned)
                .chain(wants_another_turn.then_some(now))
                .fold(next_folder_check, Instant::min);
            finished = self.receive(deadline);
        }
    }

    /// Returns whether the planner has heard something since, that it may want to act on.
    fn act(&mut self) -> bool {
        let (mut tasks, mut has_scanned) = (Vec::new(), false);
        // No task starts while we do not hold the outbox's lock.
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
                Action::Warn(message) => self.executor.logger.warn(&message),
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
                // Of several events for one path, the last one with a hint counts.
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
                        report.as_ref().is_ok_and(|results| results.files.iter().all(|result| result.place.is_some()))
                            && !path.is_root(),
                    );
                    self.budgets.remove(&path);
                    self.planner.handle(Event::Finished(path, report), self.now());
                }
                Message::Stop => self.was_stopped = true,
            }
        }
        for (path, hint) in noticed {
            if !self.was_stopped && !self.executor.inbox.ignores(&path) && self.scan(path.clone(), hint) {
                self.scans_due.insert(path, Instant::now() + NEW_FOLDER_RESCAN);
            }
        }
        if has_lost_events {
            self.executor.logger.note("too many events at once; scanning the whole inbox");
            self.watch_afresh();
        }
        finished
    }

    /// Returns whether there is a folder at `start`.
    fn scan(&mut self, start: RelPath, hint: Hint) -> bool {
        let listing = self.executor.inbox.scan(&start);
        let is_folder = listing.first() == Some(&(start.clone(), Node::Folder));
        if start.is_root() && self.executor.is_live {
            let settings = &self.executor.settings;
            let pause = if self.watcher.is_some() {
                settings.rescan()
            } else {
                settings.settle().max(SHORTEST_POLL).min(settings.rescan())
            };
            self.scans_due.insert(RelPath::root(), Instant::now() + pause);
        }
        self.planner.handle(Event::Scanned { start, listing, hint }, self.now());
        is_folder
    }

    /// The watch comes before the scan, so that no file falls between them.
    fn watch_afresh(&mut self) {
        self.watcher = None;
        if self.executor.is_live && !self.executor.settings.watch.poll && self.root.exists() {
            let sender = self.messages.0.clone();
            let watcher =
                watch::watch(self.executor.inbox.root(), move |notice| _ = sender.send(Message::Notice(notice)));
            self.watcher = watcher.inspect_err(|why| self.say_polling(why)).ok();
        }
        self.scan(RelPath::root(), Hint::None);
    }

    fn say_polling(&self, why: &notify::Error) {
        self.executor.logger.warn(&format!(
            "cannot watch the inbox ({why}); polling it every {} ms instead",
            self.executor.settings.watch.settle_ms
        ));
    }

    fn check_folders(&mut self) -> Result<()> {
        let (executor, was_locked) = (Arc::clone(&self.executor), self.lock.is_some());
        if !(self.lock.as_ref().is_some_and(Lock::is_in_place) && executor.logger.is_log_in_place()) {
            match self.lock.take().filter(Lock::is_in_place).map_or_else(|| Lock::take(executor.outbox.root()), Ok) {
                Ok(lock) => {
                    self.lock = Some(lock);
                    executor.outbox.end_burst();
                    executor.logger.open_log(executor.outbox.root());
                    executor.logger.note("the outbox was emptied or replaced; filling it again");
                    self.planner.handle(Event::OutboxReplaced, self.now());
                }
                Err(why @ LockError::Failed(..)) if executor.is_live && was_locked => {
                    executor.logger.warn(&why.to_string())
                }
                Err(LockError::Failed(..)) if executor.is_live => {}
                Err(why) => return Err(why.into()),
            }
        }
        if self.root.has_changed() {
            self.root = Root::find(executor.inbox.root());
            if self.root.exists() {
                executor.logger.note("the inbox is a new folder; reading it")
            } else {
                executor.logger.warn("the inbox is gone; waiting for it")
            }
            self.watch_afresh();
        }
        Ok(())
    }

    fn finish(mut self) -> Result<RunSummary> {
        self.watcher = None;
        self.budgets.values().for_each(Budget::cancel);
        let deadline = Instant::now() + STOP_TIMEOUT;
        while self.planner.has_started_tasks() && Instant::now() < deadline {
            self.receive(deadline);
        }
        self.executor.logger.progress(0, 0);
        let results = self.planner.results();
        if self.lock.as_ref().is_some_and(Lock::is_in_place) {
            // Files that were not reached yet would be missing from a cross-check.
            let written = self.executor.outbox.publish_overview(&results, self.planner.has_seen_every_file(), false);
            match written {
                Err(why) if self.executor.is_live => self.executor.logger.warn(&why.to_string()),
                written => written?,
            }
        }
        Ok(RunSummary { results, unfinished: self.planner.unfinished(), was_stopped: self.was_stopped })
    }
}
