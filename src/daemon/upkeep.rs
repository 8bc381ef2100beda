//! What the daemon looks after beside the inbox's files: its two folders, its settings, course sites, and outputs that have gone.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use puzzledrop_core::budget::Budget;
use puzzledrop_files::RelPath;

use super::Daemon;
use super::plan::Event;
use super::watch::Root;
use crate::config::Settings;
use crate::outbox::{Lock, LockError};
use crate::results::Results;

impl Daemon<'_> {
    pub(super) fn check_folders(&mut self) -> Result<()> {
        self.check_outbox()?;
        if self.root.has_changed() {
            self.root = Root::find(self.executor.inbox.root());
            if self.root.exists() {
                self.executor.logger.note("the inbox is a new folder; reading it")
            } else {
                self.executor.logger.warn("the inbox is gone; waiting for it")
            }
            self.watch_afresh();
        }
        Ok(())
    }

    fn check_outbox(&mut self) -> Result<()> {
        let executor = Arc::clone(&self.executor);
        let held = self.lock.take();
        let was_locked = held.is_some();
        let taken = crate::execute::refuse_nesting(executor.inbox.root(), executor.outbox.root()).and_then(|()| {
            let held = held.filter(Lock::is_in_place);
            let is_new = held.is_none() || !executor.logger.is_log_in_place();
            Ok((held.map_or_else(|| Lock::take(executor.outbox.root()), Ok)?, is_new))
        });
        match taken {
            Ok((lock, is_new)) => {
                self.lock = Some(lock);
                if is_new {
                    executor.outbox.adopt();
                    executor.logger.open_log(executor.outbox.root());
                    executor.logger.note("the outbox was emptied or replaced; filling it again");
                    self.planner.handle(Event::OutboxReplaced, self.now());
                }
            }
            Err(why) if !executor.is_live || matches!(why.downcast_ref(), Some(LockError::Taken(..))) => {
                return Err(why);
            }
            Err(why) if was_locked => {
                executor.outbox.disown();
                executor.logger.close_log();
                executor.logger.warn(&why.to_string());
                self.budgets.values().for_each(Budget::cancel);
            }
            Err(_) => {}
        }
        Ok(())
    }

    pub(super) fn poll_sites(&mut self) {
        if self.executor.is_live && self.last_poll.elapsed().as_secs() >= self.executor.settings.watch.site_poll_s {
            self.last_poll = Instant::now();
            self.planner.poll_sites(self.now());
        }
    }

    /// Settings that differ from those in use, and that can be used.
    pub(super) fn new_settings(&mut self) -> Option<Settings> {
        let changed = self.settings_file.changed().filter(|_| self.executor.is_live)?;
        match changed.and_then(|settings| crate::execute::check_folders(&settings).map(|()| settings)) {
            Ok(settings) => Some(settings).filter(|settings| *settings != self.executor.settings),
            Err(why) => {
                let why = format!("{why:#}");
                let cause: Vec<&str> = why.lines().take(2).collect();
                self.executor.logger.warn(&format!("the settings stay as they were: {}", cause.join(": ")));
                None
            }
        }
    }

    /// Has the units done again that lack an output, or that waited for a file which is complete by now.
    pub(super) fn audit(&mut self) {
        if self.lock.is_none() || Instant::now() < self.next_audit {
            return;
        }
        self.next_audit = Instant::now() + self.executor.settings.rescan();
        let (inbox, census) = (&self.executor.inbox, self.executor.outbox.census());
        let is_closed =
            |path: &RelPath| inbox.items(&inbox.scan(path)).iter().all(|item| item.has_writer() != Some(true));
        let is_outdated = |results: &Results| {
            !census.has_all_of(results)
                || results.assignments.iter().flat_map(|graded| &graded.open_files).any(is_closed)
        };
        let units = self.planner.finished().filter(|(_, results)| is_outdated(results)).map(|(path, _)| path.clone());
        let event = Event::Outdated { units: units.collect(), is_overview_too: !census.has_overview() };
        self.planner.handle(event, self.now());
    }
}
