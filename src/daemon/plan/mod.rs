//! The planner decides what is done when. It is pure: its state, an event and the time go in, and
//! actions come out.
//!
//! It keeps two things true. Every unit's results follow from what the survey last saw of it. And every
//! answer has been checked against the problem that pairing picks from its folder now.

mod finish;
mod pairs;
#[cfg(test)]
mod simulation;
mod snapshot;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use puzzledrop_core::job::crosscheck;
use puzzledrop_files::{Listing, Node, RelPath};

use self::pairs::Pairs;
use self::snapshot::{Snapshot, UnitInfo, UnitKind};
use super::task::{FIRST_TRY_BYTES, FileMode, Partner, Task, TaskError, TaskResult, Work};
use crate::results::{FileResult, Results};

const SHORTEST_RETRY: Duration = Duration::from_millis(10);
/// After the time for quiet, a unit may wait so long before the cause is named.
const LONGEST_SILENT_WAIT: Duration = Duration::from_millis(500);
const OVERVIEW_PAUSE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy)]
pub struct Now {
    /// The time since the start, on a monotonic clock.
    pub running: Duration,
    /// In nanoseconds since 1970, to compare with files' times.
    pub wall: i64,
}

/// What an event said of a file. Events can be late or lost, so the planner acts only on what a scan confirms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    None,
    Written,
    /// Closed after writing, or renamed in.
    Complete,
}

#[derive(Debug)]
pub enum Event {
    Scanned {
        start: RelPath,
        listing: Listing,
        hint: Hint,
    },
    Finished(RelPath, TaskResult),
    /// The outbox is another one, so nothing is known of what it holds.
    OutboxReplaced,
    /// These units must be done again, though the inbox has not changed.
    Outdated {
        units: Vec<RelPath>,
        is_overview_too: bool,
    },
}

#[derive(Debug, PartialEq)]
pub enum Action {
    Start(Box<Task>),
    Cancel(RelPath),
    Scan(RelPath),
    Warn(String),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Rules {
    pub settle: Duration,
    pub rescan: Duration,
    /// False for `run`, which leaves a unit unfinished where the daemon would try again.
    pub persists: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum State {
    Due(Duration),
    Running,
    Done,
    GivenUp(TaskError),
}

struct Unit {
    info: UnitInfo,
    state: State,
    partner: Partner,
    is_long: bool,
    retries: u32,
    /// When it last stopped being done.
    waiting_since: Duration,
    /// What the file is, once its present content has been looked at.
    identity: Option<Arc<FileResult>>,
    /// What the outbox holds for it, which may be about an earlier content.
    results: Results,
}

/// A task that a worker has, or will take.
struct Started {
    at: Duration,
    is_long: bool,
}

/// What a run leaves undone.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Unfinished {
    pub being_written: usize,
    pub failed_writes: usize,
    pub closed_folders: usize,
}

#[derive(Default)]
pub struct Planner {
    rules: Rules,
    snapshot: Snapshot,
    units: BTreeMap<RelPath, Unit>,
    due: BTreeSet<(Duration, RelPath)>,
    /// A task stays here until its worker reports, even if its unit has changed or gone.
    started: BTreeMap<RelPath, Started>,
    pairs: Pairs,
    /// The units that have waited for long, each with the cause.
    held_up: BTreeMap<RelPath, String>,
    is_index_stale: bool,
    are_crosschecks_stale: bool,
    overview_at: Duration,
    actions: Vec<Action>,
}

impl Planner {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            snapshot: Snapshot::new(rules.settle),
            is_index_stale: true,
            are_crosschecks_stale: true,
            overview_at: OVERVIEW_PAUSE,
            ..Self::default()
        }
    }

    pub fn handle(&mut self, event: Event, now: Now) {
        match event {
            Event::Scanned { start, listing, hint } => {
                let changes = self.snapshot.update(&start, listing, hint, now);
                for (path, node) in changes.skipped {
                    let why = match node {
                        Node::Closed(why) => format!("cannot look into it: {why}"),
                        _ => "a link, pipe or device is not followed".to_owned(),
                    };
                    self.actions.push(Action::Warn(format!("{path}: passed over: {why}")));
                }
                for path in changes.touched {
                    self.redo(&path, (path == start && hint == Hint::Complete).then_some(now.running), now);
                }
            }
            Event::Finished(path, report) => self.finish(&path, report, now),
            Event::OutboxReplaced => {
                let units = self.units.keys().cloned().collect();
                self.handle(Event::Outdated { units, is_overview_too: true }, now);
            }
            Event::Outdated { units, is_overview_too } => {
                units.iter().for_each(|path| self.redo(path, None, now));
                self.is_index_stale |= is_overview_too;
                self.are_crosschecks_stale |= is_overview_too;
            }
        }
    }

    /// Takes what a folder's settings say, before the scan that has found them.
    pub fn set_connected(&mut self, folder: RelPath, is_connected: bool) {
        _ = if is_connected { self.snapshot.connected.insert(folder) } else { self.snapshot.connected.remove(&folder) };
    }

    /// Has every assignment done again that may have news on its course site.
    pub fn poll_sites(&mut self, now: Now) {
        let units = self
            .finished()
            .map(|(path, _)| path)
            .filter(|path| self.snapshot.connected.contains(path))
            .cloned()
            .collect();
        self.handle(Event::Outdated { units, is_overview_too: false }, now);
    }

    /// Forgets what was known of a unit. A file that is known to be complete starts `at_once`, without waiting.
    fn redo(&mut self, path: &RelPath, at_once: Option<Duration>, now: Now) {
        let old = self.units.remove(path);
        self.pairs.forget(path);
        match old.as_ref().map(|unit| &unit.state) {
            Some(&State::Due(at)) => _ = self.due.remove(&(at, path.clone())),
            Some(State::Running) => self.actions.push(Action::Cancel(path.clone())),
            _ => {}
        }
        let waiting_since =
            old.as_ref().filter(|unit| unit.state != State::Done).map_or(now.running, |unit| unit.waiting_since);
        let results = old.map(|unit| unit.results);
        let Some(info) = self.snapshot.info(path) else {
            if let Some(results) = results {
                self.note_change(&results);
                self.pairs.unsettle(path);
                self.held_up.remove(path);
            }
            return;
        };
        let (is_long, results) = (info.size > FIRST_TRY_BYTES, results.unwrap_or_default());
        let unit = Unit {
            info,
            state: State::Done,
            partner: Partner::NotPairedYet,
            is_long,
            retries: 0,
            waiting_since,
            identity: None,
            results,
        };
        self.units.insert(path.clone(), unit);
        self.schedule(path, at_once.filter(|_| info.kind == UnitKind::File).unwrap_or(info.quiet_at));
        if let Some(file) = self.is_overdue(waiting_since, now).then(|| self.snapshot.last_changed(path, now)).flatten()
        {
            self.hold_up(path, format!("{file} keeps changing"));
        }
    }

    fn is_overdue(&self, waiting_since: Duration, now: Now) -> bool {
        now.running > waiting_since + self.rules.settle + LONGEST_SILENT_WAIT
    }

    /// Names what a unit waits for, in the index and once in the log.
    fn hold_up(&mut self, path: &RelPath, why: String) {
        if !self.held_up.contains_key(path) {
            self.actions.push(Action::Warn(format!("{path} waits, since {why}")));
        }
        self.is_index_stale |= self.held_up.insert(path.clone(), why.clone()) != Some(why);
    }

    fn schedule(&mut self, path: &RelPath, at: Duration) {
        if let Some(unit) = self.units.get_mut(path) {
            unit.state = State::Due(at);
            self.due.insert((at, path.clone()));
        }
    }

    fn note_change(&mut self, results: &Results) {
        self.is_index_stale = true;
        self.are_crosschecks_stale |= results.files.iter().any(|result| crosscheck::takes_part(&result.summary));
    }

    /// When the file, and for an answer its problem too, will have been unchanged for long enough.
    fn quiet_at(&self, path: &RelPath) -> Duration {
        let own = |path| self.units.get(path).map_or(Duration::ZERO, |unit| unit.info.quiet_at);
        match self.units.get(path).map(|unit| &unit.partner) {
            Some(Partner::Problem(problem, _)) => own(path).max(own(&problem.path)),
            _ => own(path),
        }
    }

    /// What is to be done now.
    pub fn actions(&mut self, now: Now) -> Vec<Action> {
        self.start_what_is_due(now);
        self.pair_answers(now);
        self.start_what_is_due(now);
        if self.overview_due().is_some_and(|at| at <= now.running) {
            // In the middle of a burst, a cross-check would show a part of the files as if it were all.
            let with_crosschecks = self.are_crosschecks_stale && self.started.values().all(|started| started.is_long);
            self.are_crosschecks_stale &= !with_crosschecks;
            self.is_index_stale = self.are_crosschecks_stale;
            let work = Work::Overview { results: self.results(), with_crosschecks };
            self.start(Task { path: RelPath::root(), work, size: 0, is_long: false, left_open: Vec::new() }, now);
        }
        std::mem::take(&mut self.actions)
    }

    fn start_what_is_due(&mut self, now: Now) {
        while self.due.first().is_some_and(|(at, _)| *at <= now.running) {
            let Some((_, path)) = self.due.pop_first() else { break };
            // Two tasks never write the same outputs: a cancelled one is first waited for.
            let is_in_the_way = |other: &RelPath| self.started.contains_key(other);
            if is_in_the_way(&path)
                || path.folders().any(|folder| is_in_the_way(&folder))
                || self.started.range(path.inside()).next().is_some()
            {
                self.schedule(&path, now.running + SHORTEST_RETRY);
            } else if let Some(task) = self.task(&path, now) {
                self.start(task, now);
            }
        }
    }

    fn task(&self, path: &RelPath, now: Now) -> Option<Task> {
        let (unit, node) = (self.units.get(path)?, self.snapshot.node(path)?);
        let work = match unit.info.kind {
            UnitKind::File => {
                let (is_early, has_name_clash) =
                    (now.running < self.quiet_at(path), self.snapshot.has_name_clash(path));
                Work::File { node, mode: FileMode { partner: unit.partner.clone(), is_early, has_name_clash } }
            }
            UnitKind::Archive => Work::Archive(node),
            UnitKind::Assignment => Work::Assignment(self.snapshot.listing(path)),
        };
        let beside = match &unit.partner {
            Partner::Problem(problem, Node::File(stamp)) => stamp.size.max(problem.weight),
            _ => unit.identity.as_ref().map_or(0, |identity| identity.weight),
        };
        let size = unit.info.size.saturating_add(beside);
        let left_open = self.snapshot.left_open(path, now.running.checked_sub(self.rules.rescan));
        Some(Task { path: path.clone(), work, size, is_long: unit.is_long || size > FIRST_TRY_BYTES, left_open })
    }

    fn start(&mut self, task: Task, now: Now) {
        if let Some(unit) = self.units.get_mut(&task.path) {
            unit.state = State::Running;
            if unit.info.kind == UnitKind::File && unit.identity.is_none() && !task.is_long {
                self.pairs.begin_examining(&task.path);
            }
        }
        self.started.insert(task.path.clone(), Started { at: now.running, is_long: task.is_long });
        self.actions.push(Action::Start(Box::new(task)));
    }

    fn overview_due(&self) -> Option<Duration> {
        (self.is_index_stale && !self.started.contains_key(&RelPath::root())).then_some(self.overview_at)
    }

    /// When [`Planner::actions`] will next have something, if no event comes first.
    pub fn next_due(&self) -> Option<Duration> {
        self.due.first().map(|(at, _)| *at).into_iter().chain(self.overview_due()).min()
    }

    /// How many units wait or are being worked on.
    pub fn pending(&self) -> usize {
        self.due.len() + self.started.len() - usize::from(self.started.contains_key(&RelPath::root()))
    }

    /// Whether every unit has results, even old ones, or has been given up.
    pub fn has_seen_every_file(&self) -> bool {
        self.units.values().all(|unit| {
            unit.results != Results::default() || unit.is_long || matches!(unit.state, State::Done | State::GivenUp(_))
        })
    }

    pub fn has_started_tasks(&self) -> bool {
        !self.started.is_empty()
    }

    /// In the order of their paths.
    pub fn results(&self) -> Results {
        let mut all = Results { waiting: self.held_up.clone().into_iter().collect(), ..Results::default() };
        self.units.values().for_each(|unit| all.extend(&unit.results));
        all
    }

    /// The units that are done, with what was published for them.
    pub fn finished(&self) -> impl Iterator<Item = (&RelPath, &Results)> {
        self.units.iter().filter(|(_, unit)| unit.state == State::Done).map(|(path, unit)| (path, &unit.results))
    }

    pub fn unfinished(&self) -> Unfinished {
        let mut unfinished = Unfinished { closed_folders: self.snapshot.closed_folders(), ..Unfinished::default() };
        for unit in self.units.values() {
            match unit.state {
                State::GivenUp(TaskError::Failed(_)) => unfinished.failed_writes += 1,
                State::GivenUp(_) => unfinished.being_written += 1,
                _ => {}
            }
        }
        unfinished
    }
}
