//! Working through the inbox, once or until stopped.
//!
//! One thread runs the loop: it scans, tells the pure planner what it saw and what the workers report,
//! and does what the planner says.

mod perform;
mod plan;
mod reload;
pub mod status;
mod task;
mod upkeep;
mod watch;
mod workers;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender};
pub use plan::Unfinished;
use puzzledrop_core::budget::Budget;
use puzzledrop_files::platform::{self, shown};
use puzzledrop_files::{Node, RelPath};
pub use reload::SettingsFile;

use self::plan::{Action, Event, Hint, Now, Planner, Rules};
use self::task::TaskResult;
use self::watch::Root;
use self::workers::Workers;
use crate::config::Settings;
use crate::course::layout::{SETTINGS_FILE, names_a_site};
use crate::execute::Executor;
use crate::log::{Logger, Verbosity};
use crate::outbox::{INDEX, Lock};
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
    /// Something happened at this path.
    Noticed(RelPath, Hint),
    /// Events were lost, and folders made meanwhile are unwatched.
    Overflow,
    /// Events can no longer be relied on.
    Broken(notify::Error),
    Finished(RelPath, TaskResult),
    Stop,
}

/// What a run has done, and what it has left undone.
pub struct RunSummary {
    pub results: Results,
    pub unfinished: Unfinished,
    pub was_stopped: bool,
    /// False if nobody is reading standard error, so that a write to it would never end.
    pub is_heard: bool,
}

/// Works with one set of settings.
struct Daemon<'d> {
    settings_file: SettingsFile<'d>,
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
    next_audit: Instant,
    last_poll: Instant,
    was_stopped: bool,
}

/// Works through the inbox, and then, if it `keeps_watching`, goes on until a signal comes.
pub fn run(mut settings_file: SettingsFile, verbosity: Verbosity, keeps_watching: bool) -> Result<RunSummary> {
    let (logger, messages) = (Arc::new(Logger::new(verbosity)), crossbeam_channel::unbounded());
    let mut opened = Executor::open(settings_file.read()?, Arc::clone(&logger), keeps_watching)?;
    let (sender, mut signals) = (messages.0.clone(), 0);
    let stop = move || {
        signals += 1;
        if sender.send(Message::Stop).is_err() || signals > 1 {
            std::process::exit(130);
        }
    };
    platform::on_stop_signal(stop).context("cannot handle signals")?;
    loop {
        let mut daemon = Daemon::new(opened, settings_file, messages.clone())?;
        let worked = daemon.work();
        if let Ok(Some(new)) = &worked
            && daemon.stop_tasks(None)
        {
            let old = daemon.executor.settings.clone();
            daemon.lock = None;
            settings_file = daemon.settings_file;
            logger.note("the settings have changed; taking them up");
            opened = Executor::open(new.clone(), Arc::clone(&logger), true).or_else(|why| {
                logger.warn(&format!("the settings stay as they were: {why:#}"));
                Executor::open(old, Arc::clone(&logger), true)
            })?;
        } else {
            let ending = daemon.finish();
            return worked.and(ending);
        }
    }
}

impl<'d> Daemon<'d> {
    fn new(
        (executor, lock): (Executor, Lock),
        settings_file: SettingsFile<'d>,
        messages: (Sender<Message>, Receiver<Message>),
    ) -> Result<Self> {
        let executor = Arc::new(executor);
        let Executor { settings, logger, is_live, .. } = &*executor;
        let (shared_executor, sender) = (Arc::clone(&executor), messages.0.clone());
        let perform = move |task: &task::Task, budget: &Budget| {
            _ = sender.send(Message::Finished(task.path.clone(), shared_executor.perform(task, budget)))
        };
        let workers =
            Workers::spawn(settings.workers(), settings.file_bytes(), perform).context("cannot start the workers")?;
        let index = std::path::absolute(settings.outbox.join(INDEX)).unwrap_or_default();
        let (inbox, outbox) = (shown(&settings.inbox), shown(&settings.outbox));
        let doing = if *is_live { "watching" } else { "reading" };
        logger.note(&format!("{doing} {inbox}; results go to {outbox}; open {}", shown(&index)));

        Ok(Self {
            settings_file,
            planner: Planner::new(Rules { settle: settings.settle(), rescan: settings.rescan(), persists: *is_live }),
            workers,
            budgets: HashMap::new(),
            messages,
            start: Instant::now(),
            lock: Some(lock),
            root: Root::find(&settings.inbox),
            watcher: None,
            scans_due: BTreeMap::new(),
            next_audit: Instant::now(),
            last_poll: Instant::now(),
            was_stopped: false,
            executor,
        })
    }

    fn now(&self) -> Now {
        Now { running: self.start.elapsed(), wall: platform::now() }
    }

    /// Returns new settings if it ends in order to take them up.
    fn work(&mut self) -> Result<Option<Settings>> {
        self.watch_afresh();
        let (mut finished, mut next_folder_check) = (0, Instant::now() + FOLDER_CHECK_INTERVAL);
        loop {
            if Instant::now() >= next_folder_check {
                self.check_folders()?;
                self.poll_sites();
                if let Some(settings) = self.new_settings() {
                    return Ok(Some(settings));
                }
                next_folder_check = Instant::now() + FOLDER_CHECK_INTERVAL;
            }
            let now = Instant::now();
            for (path, _) in self.scans_due.extract_if(.., |_, at| *at <= now).collect::<Vec<_>>() {
                self.scan(path.clone(), Hint::None);
                if path.is_root() {
                    self.audit();
                }
            }
            let wants_another_turn = self.act();
            self.executor.logger.progress(std::mem::take(&mut finished), self.planner.pending());
            if self.planner.pending() == 0 {
                self.executor.outbox.end_burst();
            }
            if self.was_stopped || (!self.executor.is_live && self.planner.pending() == 0) {
                return Ok(None);
            }
            let planned = self.planner.next_due().filter(|_| self.lock.is_some()).map(|due| self.start + due);
            let due = self.scans_due.values().copied().chain(planned).chain(wants_another_turn.then_some(now));
            let deadline = due.fold(next_folder_check, Instant::min);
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
                    let budget = puzzledrop_files::clock::budget();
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
                Message::Noticed(path, Hint::None) => _ = noticed.entry(path).or_insert(Hint::None),
                Message::Noticed(path, hint) => _ = noticed.insert(path, hint),
                Message::Overflow => has_lost_events = true,
                Message::Broken(why) => {
                    if self.watcher.take().is_some() {
                        self.say_polling(&why);
                        self.scan(RelPath::root(), Hint::None);
                    }
                }
                Message::Finished(path, report) => {
                    let is_published = |results: &Results| results.files.iter().all(|result| result.place.is_some());
                    finished += usize::from(report.as_ref().is_ok_and(is_published) && !path.is_root());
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
        for (path, node) in listing.iter().filter(|(path, _)| path.name() == SETTINGS_FILE.as_bytes()) {
            if let Ok(settings) = self.executor.inbox.item(path.clone(), *node).read() {
                self.planner.set_connected(path.parent(), names_a_site(settings));
            }
        }
        self.planner.handle(Event::Scanned { start, listing, hint }, self.now());
        is_folder
    }

    /// The watch comes before the scan, so that no file falls between them.
    fn watch_afresh(&mut self) {
        self.watcher = None;
        if self.executor.is_live && !self.executor.settings.watch.poll && self.root.exists() {
            let watcher = watch::watch(self.executor.inbox.root(), self.messages.0.clone());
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

    /// Cancels the tasks, and waits until they have ended or the `deadline` passes. Without one, a signal ends the wait.
    ///
    /// Returns whether the daemon may go on.
    fn stop_tasks(&mut self, deadline: Option<Instant>) -> bool {
        self.watcher = None;
        self.budgets.values().for_each(Budget::cancel);
        while self.planner.has_started_tasks() && deadline.map_or(!self.was_stopped, |end| Instant::now() < end) {
            self.receive(deadline.unwrap_or_else(|| Instant::now() + FOLDER_CHECK_INTERVAL));
        }
        !self.was_stopped
    }

    fn finish(mut self) -> Result<RunSummary> {
        self.stop_tasks(Some(Instant::now() + STOP_TIMEOUT));
        let results = self.planner.results();
        let mut written = Ok(());
        if self.lock.as_ref().is_some_and(Lock::is_in_place) {
            // Files that were not reached yet would be missing from a cross-check.
            written = self.executor.outbox.publish_overview(&results, self.planner.has_seen_every_file(), false);
        }
        if let (Err(why), true) = (&written, self.executor.is_live) {
            self.executor.logger.warn(&why.to_string());
            written = Ok(());
        }
        let is_heard = self.executor.logger.finish();
        written?;
        Ok(RunSummary { results, unfinished: self.planner.unfinished(), was_stopped: self.was_stopped, is_heard })
    }
}
